"""The settings that a parquet file carries, which are enough to play any of its rows again."""

import base64
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from simbattle.bots.interface import Bot
from simbattle.bots.options import spelt
from simbattle.bots.strategy import parse_built_in
from simbattle.files import digest
from simbattle.game.rules import Rules
from simbattle.runs import migrate
from simbattle.runs.setup import Fleets, Run, Setup
from simbattle.user_bots.forms.absent import AbsentBot
from simbattle.version import ENGINE_VERSION, VERSION

PARQUET_FORMAT = 3
SETTINGS_KEY, FLEETS_KEY = b"simbattle", b"simbattle.fleets"


class RefusedError(Exception):
    """What is wrong with a file, to follow its name."""


class _Stored(BaseModel):
    model_config = ConfigDict(strict=True)


class _Strategy(_Stored):
    label: str
    bot: str | None = None
    options: dict[str, bool | int | float] = {}
    spec: str = ""
    """Of a user's bot, in place of `bot`."""


class _Fleets(_Stored):
    path: str
    key: str
    """The digest of the fleets, which stand under `FLEETS_KEY`."""
    chosen: bool = False


class _Settings(_Stored):
    format: int
    engine: int
    version: str
    rules: dict[str, Any]
    strategy: _Strategy
    games: int
    seed: int
    fleets: _Fleets | None

    @model_validator(mode="wrap")
    @classmethod
    def _is_sound(cls, stored: dict[str, Any], validate: Any) -> Self:
        if stored["format"] > PARQUET_FORMAT:
            raise RefusedError(f"is from a newer simbattle ({stored['version']}); upgrade")
        if stored.pop("checksum") != digest(stored):
            raise RefusedError("is damaged: its settings don't match their checksum")
        return validate(stored)


def settings_text(run: Run) -> str:
    setup, fleets = run.setup, run.setup.fleets
    settings = {
        "format": PARQUET_FORMAT,
        "engine": ENGINE_VERSION,
        "version": VERSION,
        "rules": setup.rules.to_dict(),
        "strategy": {"label": run.label} | setup.bot.to_dict(),
        "games": run.games,
        "seed": setup.seed,
        "fleets": fleets and {"path": fleets.path, "key": fleets.key, "chosen": fleets.chosen},
    }
    return json.dumps(settings | {"checksum": digest(settings)})


def packed(fleets: Fleets) -> bytes:
    return base64.b64encode(fleets.numbers.data)


def read_settings(metadata: Mapping[bytes, bytes], path: Path) -> tuple[Run, int]:
    """The run, and the version of the engine that played it."""
    if SETTINGS_KEY not in metadata:
        raise RefusedError("is a parquet file, but not one of simbattle's")
    metadata = migrate.parquet_metadata(metadata)
    stored = _Settings.model_validate(json.loads(metadata[SETTINGS_KEY]))
    rules, strategy, fleets = Rules.from_dict(stored.rules), stored.strategy, None
    bot: Bot = AbsentBot(strategy.spec, str(path))
    if strategy.bot:
        bot = parse_built_in(spelt(strategy.bot, strategy.options), rules.preset)
    if stored.fleets:
        numbers = np.frombuffer(base64.b64decode(metadata[FLEETS_KEY]), "<u2")
        fleets = Fleets.of(numbers.reshape(-1, len(rules.fleet)), stored.fleets.path)
        fleets = replace(fleets, chosen=stored.fleets.chosen)
        if fleets.key != stored.fleets.key:
            raise RefusedError("is damaged: its fleets don't match their checksum")
    return Run(Setup(rules, bot, stored.seed, fleets), strategy.label, stored.games), stored.engine

"""The commands that show a game again, for a message or a table."""

import os
from pathlib import Path

from simbattle.analysis.summary import Summary
from simbattle.bots.interface import BOT_TIMEOUT
from simbattle.game.rules import rule_text
from simbattle.reports.wording.shell import command_line
from simbattle.runs.setup import Fleets, Setup


def replay_command(setup: Setup, game: int) -> str | None:
    """None if no command could name the bot or the fleets."""
    named, fleets = setup.bot.invocation, setup.fleets
    if named is None or (fleets and not _can_be_read_again(fleets)):
        return None
    words = ["replay", "--strategy", named.spec, "--rules", setup.rules.preset]
    for name, value in setup.rules.overrides.items():
        flag = name.replace("_", "-")
        switch = [f"--{'' if value else 'no-'}{flag}"]
        words += switch if isinstance(value, bool) else [f"--{flag}", rule_text(value)]
    if fleets:
        words += [word for path in fleets.sources for word in ("--fleets", os.path.relpath(path))]
        words += ["--coordinates", fleets.coordinates] if fleets.coordinates else []
        words += ["--lengths", fleets.lengths] if fleets.lengths else []
    if named.timeout != BOT_TIMEOUT:
        words += ["--bot-timeout", f"{named.timeout:g}"]
    if named.folder != ".":
        words += ["--bot-folder", named.folder]
    return command_line(["simbattle", *words, "--seed", str(setup.seed), "--game", str(game)])


def _can_be_read_again(fleets: Fleets) -> bool:
    paths = map(Path, fleets.sources)
    return bool(fleets.sources) and all(path.is_file() or path.is_dir() for path in paths)


def replay_of(summary: Summary, game: int) -> str | None:
    if summary.path is None:
        return replay_command(summary.run.setup, game)
    return command_line(["simbattle", "replay", _as_argument(summary.path), "--game", str(game)])


def match_command(folder: Path, entrant: str, opponent: str, game: int) -> str:
    sides = ["--entrant", entrant, "--against", opponent]
    return command_line(["simbattle", "replay", _as_argument(folder), *sides, "--game", str(game)])


def _as_argument(path: Path) -> str:
    """Spelt so that it is taken for no option, bot or home folder."""
    text = str(path)
    is_plain = text[0] not in "-~" and ":" not in text and path.suffix == ".parquet"
    return text if is_plain or path.is_absolute() else f"{os.curdir}{os.sep}{text}"

"""What `compare` is given, sorted out: strategies, saved games, tables, labels and a baseline."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from simbattle.api.running import is_played
from simbattle.errors import InputError, listed, some_text, unknown_name
from simbattle.files import as_path
from simbattle.readers.shot_tables import TEXT_ENDINGS, ShotCounts, read_table, shot_counts
from simbattle.runs.storage.metadata import SETTINGS_KEY


@dataclass(frozen=True, eq=False)
class Contestant:
    given: Any
    label: str | None
    """None for a strategy or saved games that go by their own name."""
    counts: ShotCounts | None = None
    """Its games, if it is from a table."""

    @property
    def source(self) -> str:
        return "the table" if _is_frame(self.given) else os.fspath(self.given)

    def is_given_as(self, given: object) -> bool:
        if _is_frame(given) or _is_frame(self.given):
            return given is self.given
        return bool(given == self.given)


def entries_and_labels(strategies: object, label: object) -> tuple[list[Any], list[str]]:
    labels = [label] if isinstance(label, str) else label or []
    if isinstance(strategies, Mapping):
        strategies, labels = list(strategies.values()), labels or list(strategies)
    entries = [] if strategies is None else strategies
    if not isinstance(entries, list | tuple) or not isinstance(labels, list | tuple):
        raise InputError(
            "give the strategies, and any labels, as lists such as ['normal', 'hard']."
        )
    if len(labels) > len(entries):
        raise InputError(
            "there are more labels than strategies. Give a `label` for each, in order."
        )
    return list(entries), [some_text("a label", each) for each in labels]


def lined_up(
    entries: list[Any], labels: list[str], baseline: object, by: object
) -> tuple[list[Contestant], Contestant | None]:
    """All of them, and the baseline, which joins the rest if it isn't among them."""
    column = None if by is None else some_text("`by`", by)
    everyone = [c for entry in zip_longest(entries, labels) for c in _contestants(*entry, column)]
    if baseline is None:
        return everyone, None
    labelled = {each.label: each for each in reversed(everyone)}
    if isinstance(baseline, str) and baseline in labelled:
        return everyone, labelled[baseline]
    found = [each for each in everyone if each.is_given_as(baseline)]
    if not found:
        if isinstance(baseline, str) and baseline.lower() in map(str.lower, labels):
            raise unknown_name("baseline", baseline, labels)
        found = _contestants(baseline, None, column)
        everyone += found
    if found[0].counts and len(found) > 1:
        raise InputError(
            f"{found[0].source} has {listed(str(each.label) for each in found)}. Make one of them "
            'the `baseline`, or pool them with `by=""`.'
        )
    return everyone, found[0]


def _contestants(given: Any, label: str | None, by: str | None) -> list[Contestant]:
    """A table gives one for each of its series."""
    table = given if _is_frame(given) else _table_in(given)
    if table is None:
        return [Contestant(given, label)]
    series = shot_counts(table, Contestant(given, label).source, by)
    if label is not None and len(series) == 1:
        return [Contestant(given, label, *series)]
    prefix = "" if label is None else f"{label}: "
    return [Contestant(given, prefix + each.name, each) for each in series]


def _is_frame(given: object) -> bool:
    pandas = sys.modules.get("pandas")  # which is slow to import, and no DataFrame is without it
    return pandas is not None and isinstance(given, pandas.DataFrame)


def _table_in(given: object) -> Any:
    """None for anything but a table's file. A bot's command or option may end as a file does."""
    if not isinstance(given, str | os.PathLike):
        return None
    text = os.fspath(given)
    is_text = text.lower().endswith(TEXT_ENDINGS) and (":" not in text or os.path.isfile(text))  # noqa: PTH113
    if is_text or is_played(given):
        return read_table(as_path("a table", given), SETTINGS_KEY)
    return None

"""Telling the rows that sum a table up from those that are games."""

import re
from collections import Counter, deque
from itertools import pairwise

from simbattle.readers.tables import Row, as_whole

_TOTAL = re.compile(r"(?i)(?:(?:grand|(.*\S))\s+)?(?:sub)?totals?[\s:]*")
_FIGURES = r"total|sum|mean|average|avg|median|min|max|sd|std|all|count"
_FIGURE_FIRST = re.compile(rf"(?i)({_FIGURES})\b")
_FIGURE_LAST = re.compile(rf"(?i)(.*\S)\s+({_FIGURES})[\s:]*")
_LABELS = 3  # the first columns, where a row says what it is


class SummaryRows:
    """It is shown each row in turn. `naming` is the column of the players' names, if any."""

    def __init__(self, naming: int | None) -> None:
        self._naming, self._first = naming, 0
        self._last = deque[Row](maxlen=8)
        self._plain = {""}  # labels that say nothing of a summary
        self._suspects: list[tuple[int, int, str]] = []
        self._times = Counter[str]()

    def is_total(self, row: Row) -> bool:
        """Whether it is plainly one: `Total`, or `Ann Total` below games of Ann."""
        number, _, fields = row
        for column, label in enumerate(fields[:_LABELS]):
            if label in self._plain or label.isdigit():
                continue
            if (total := _TOTAL.fullmatch(label)) and (total[1] or "") in self._plain:
                return True
            if _FIGURE_FIRST.match(label) or self._is_about_a_name(label):
                self._times[label] += 1
                if self._times[label] == 1:
                    self._suspects.append((number, column, label))
            else:
                self._plain.add(label)
        self._first = self._first or number
        self._last.append(row)
        return False

    @property
    def last(self) -> int:
        return self._last[-1][0]

    def doubtful(self) -> int | None:
        """The number of a row that is called `Mean` or the like, or that breaks the numbering.

        A level may be called `average` too, and a player `Max`; but those come again, or stand
        among the games.
        """
        for number, column, label in self._suspects:
            could_be_a_name = column == self._naming and number not in (self._first, self.last)
            is_alone = self._times[label] == 1 and not could_be_a_name
            among_numbers = any(
                row[2][column].isdigit() for row in self._last if column < len(row[2])
            )
            if is_alone or among_numbers or self._is_about_a_name(label):
                return number
        for place, ((_, _, above), (number, _, fields)) in enumerate(pairwise(self._last)):
            is_numbered = as_whole(above[0]) == (as_whole(self._last[0][2][0]) or 0) + place
            if place and is_numbered and not re.search("[0-9#]", fields[0]):
                return number
        return None

    def _is_about_a_name(self, label: str) -> bool:
        found = _FIGURE_LAST.fullmatch(label)
        return found is not None and found[1] in self._plain

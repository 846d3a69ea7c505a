"""What a marker asks for: a chart, a table or a part of one, or a single figure."""

import re
import shlex
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

from simbattle.errors import InputError, unknown_name
from simbattle.reports.moves import Record, figure_in, figure_text, read_records
from simbattle.reports.tables import Formatted, Table, html_text, markdown_text
from simbattle.stats import Estimate

_FIGURE = re.compile(r"(-?)(\w+)(\.value)?(?::([0-6]))?")


@dataclass(frozen=True)
class Quote:
    """`[EXPERIMENT/]NAME`, then `chart`, or any of `COLUMN=VALUE` and `COLUMN`."""

    experiment: str
    name: str
    wants_chart: bool
    rows: dict[str, list[str]]
    """By column, the values that a row may have."""
    columns: list[str]
    is_negated: bool = False
    is_bare: bool = False
    """Without its interval."""
    decimals: int | None = None

    @classmethod
    def parse(cls, text: str) -> "Quote":
        try:
            first, *words = shlex.split(text)
        except ValueError:
            fix = "close its quotation marks" if text else "name a table or a chart"
            raise InputError(f"this marker can't be read; {fix}.") from None
        experiment, _, name = first.rpartition("/")
        if words == ["chart"]:
            return cls(experiment, name, True, {}, [])
        rows: dict[str, list[str]] = {}
        for column, _, value in (word.partition("=") for word in words if "=" in word):
            rows.setdefault(column, []).append(value)
        columns = [word for word in words if "=" not in word]
        if len(columns) != 1:
            return cls(experiment, name, False, rows, columns)
        if not (figure := _FIGURE.fullmatch(columns[0])):
            raise InputError(
                f"{columns[0]!r} is no figure. Write mean, mean.value, -mean, or mean:1 with from "
                "0 to 6 decimals."
            )
        minus, column, bare, digits = figure.groups()
        decimals = int(digits) if digits else None
        return cls(experiment, name, False, rows, [column], bool(minus), bool(bare), decimals)

    @property
    def is_figure(self) -> bool:
        return len(self.columns) == 1

    def takes(self, record: Record) -> bool:
        return all(
            any(_is_alike(record.get(column, ""), value) for value in values)
            for column, values in self.rows.items()
        )

    def finds_all_in(self, records: list[Record]) -> bool:
        """Whether each value that it names is in a row that it takes."""
        taken = list(filter(self.takes, records))
        return all(
            any(_is_alike(record[column], value) for record in taken)
            for column, values in self.rows.items()
            for value in values
        )

    def _on_offer(self, table: Table) -> Table:
        """With its pairs from both sides, unless the rows as they stand give all that is asked."""
        if self.finds_all_in(read_records(table.csv())):
            return table
        return replace(table, rows=table.rows + table.turned())

    def part_of(self, table: Table) -> Table:
        """The rows asked for, with the columns asked for in that order."""
        known = read_records(table.csv())[0]
        for column in [*self.rows, *self.columns]:
            if column not in known:
                raise unknown_name("column", column, known)
        table = self._on_offer(table)
        records = read_records(table.csv())
        for column, values in self.rows.items():
            for value in values:
                if not any(_is_alike(record[column], value) for record in records):
                    raise unknown_name(column, value, dict.fromkeys(r[column] for r in records))
        rows = [row for row, record in zip(table.rows, records, strict=True) if self.takes(record)]
        if not rows:
            raise InputError(f"no row of {self.name} has all those values; leave one out.")
        if self.rows:  # one that is asked for is shown, even if it is `OnlyInCsv`
            rows = list(map(dict, rows))
        if not self.columns:
            return replace(table, rows=rows)
        headings = {name: key for row in table.rows for key in row for name in _names(row, key)}
        kept = [headings[column] for column in self.columns]
        rows = [type(row)({heading: row.get(heading) for heading in kept}) for row in rows]
        return replace(table, rows=rows, only_in_csv=())

    def text(self, table: Table, as_html: bool = False) -> str:
        """A single figure depends on the CSV file alone, so it can be checked against that."""
        part = self.part_of(table)
        if not self.is_figure:
            return part.html() if as_html else part.markdown()
        records = read_records(self._on_offer(table).csv())
        [column], (record, *others) = self.columns, filter(self.takes, records)
        if others:
            telling = [key for key in record if any(each[key] != record[key] for each in others)]
            example = f", such as {telling[0]}={shlex.quote(record[telling[0]])}" if telling else ""
            raise InputError(f"{len(others) + 1} rows fit this single figure; say which{example}.")
        if isinstance(cell := part.records()[0].get(column), str):
            shown = part.rows[0].get(column)
            cell = shown.text if isinstance(shown, Formatted) else cell
            return html_text(cell) if as_html else markdown_text(cell)
        if (figure := figure_in(record, column)) is None:
            raise InputError(f"that row has no {column}; choose another row or column.")
        if isinstance(figure, Estimate) and self.is_bare:
            figure = figure.value
        if self.is_negated and isinstance(figure, Estimate):
            figure = figure.negated()
        elif self.is_negated and isinstance(figure, float):
            figure = -figure
        return figure_text(figure, self.decimals)


def _names(row: dict[str, Any], heading: str) -> list[str]:
    """The CSV columns that a cell fills."""
    return list(Table("", [{heading: row[heading]}]).records()[0])


def _is_alike(cell: str, value: str) -> bool:
    cell, value = (normalize("NFC", " ".join(text.split())) for text in (cell, value))
    return cell in (value, f"'{value}")  # CSV puts an apostrophe before what looks like a formula

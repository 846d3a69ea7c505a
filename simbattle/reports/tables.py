"""A table of results, as aligned text, Markdown, HTML, LaTeX, CSV or a DataFrame."""

import csv
import html
import io
import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from simbattle.reports import latex
from simbattle.stats import Estimate

if TYPE_CHECKING:
    import pandas as pd

_NUMERIC = re.compile(
    r"(median )?(about )?[-+]?[0-9][0-9.,%]*( ± .*| \(.*\)| (to|within) [0-9]+)?|"
)
_HTML_STYLES = {  # by whether a column is of numbers
    False: "padding-inline: 0.5em; text-align: left",
    True: "padding-inline: 0.5em; text-align: right; white-space: nowrap",
}


@dataclass(frozen=True)
class Formatted:
    """A cell whose text for people differs from its value for programs."""

    value: Any
    text: str


class OnlyInCsv(dict[str, Any]):
    """A row that people are spared, unless the table has no other."""


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[dict[str, Any]]
    """Values by column. An `Estimate` becomes three columns in CSV."""
    note: str = ""
    only_in_csv: tuple[str, ...] = ()
    """Columns that people are spared."""
    turned: Callable[[], list[dict[str, Any]]] = field(default=list, compare=False)
    """Makes the rows of its pairs as the other side sees them, for a marker that asks so."""

    def without(self, *columns: str) -> "Table":
        """With these columns only in its CSV."""
        return replace(self, only_in_csv=(*self.only_in_csv, *columns))

    def with_turned(self, make_rows: Callable[[], Iterable[dict[str, Any]]]) -> "Table":
        """The rows are made once, if at all, and keep only the table's own columns."""
        own = {heading for row in self.rows for heading in row}

        def turned() -> list[dict[str, Any]]:
            return [{name: row[name] for name in row if name in own} for row in make_rows()]

        return replace(self, turned=cache(turned))

    def text(self) -> str:
        header, *body = self._aligned()
        lines = ["  ".join(cells).rstrip() for cells in (header, *body)]
        lines.insert(1, "  ".join("-" * cell_len(cell) for cell in header))
        return (
            "\n".join(filter(None, [plain_text(self.title), *lines, textwrap.fill(self.note, 80)]))
            + "\n"
        )

    def markdown(self) -> str:
        header, *body = ([markdown_text(cell) for cell in row] for row in self._cells())
        rule = ["--:" if numeric else "---" for numeric in self._numeric_columns()]
        lines = "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *body))
        note = f"\n{markdown_text(self.note)}\n" if self.note else ""
        return f"**{markdown_text(self.title)}**\n\n{lines}{note}"

    def html(self) -> str:
        styles = [_HTML_STYLES[numeric] for numeric in self._numeric_columns()]

        def row(tag: str, cells: list[str]) -> str:
            aligned = (
                f'<{tag} style="{style}">{html_text(cell)}</{tag}>'
                for cell, style in zip(cells, styles, strict=True)
            )
            return f"<tr>{''.join(aligned)}</tr>\n"

        header, *body = self._cells()
        note = f"<p>{html_text(self.note)}</p>\n" if self.note else ""
        return (
            f"<table>\n<caption>{html_text(self.title)}</caption>\n"
            f"<thead>\n{row('th', header)}</thead>\n"
            f"<tbody>\n{''.join(row('td', cells) for cells in body)}</tbody>\n</table>\n{note}"
        )

    def latex(self) -> str:
        cells = [[plain_text(cell) for cell in row] for row in self._cells()]
        title, note = plain_text(self.title), plain_text(self.note)
        return latex.table(title, cells, self._numeric_columns(), note)

    def records(self) -> list[dict[str, Any]]:
        """The rows' values, for programs."""
        return [_record(row) for row in self.rows]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.records())

    def csv(self) -> str:
        records = [
            {name: _csv_value(value) for name, value in row.items()} for row in self.records()
        ]
        output = io.StringIO()
        columns = dict.fromkeys(name for record in records for name in record)
        writer = csv.DictWriter(output, list(columns), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
        return output.getvalue()

    def _cells(self) -> list[list[str]]:
        header = list(dict.fromkeys(name for row in self.rows for name in row))
        header = [name for name in header if name not in self.only_in_csv]
        rows = [row for row in self.rows if not isinstance(row, OnlyInCsv)] or self.rows
        return [header, *([_shown(row.get(name)) for name in header] for row in rows)]

    def _numeric_columns(self) -> list[bool]:
        return [
            all(map(_NUMERIC.fullmatch, column)) for column in zip(*self._cells()[1:], strict=True)
        ]

    def _aligned(self) -> list[list[str]]:
        cells = [[plain_text(cell) for cell in row] for row in self._cells()]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

        def padded(cell: str, width: int, numeric: bool) -> str:
            padding = " " * (width - cell_len(cell))
            return padding + cell if numeric else cell + padding

        numeric = self._numeric_columns()
        return [list(map(padded, row, widths, numeric)) for row in cells]


def plain_text(text: str) -> str:
    """On one line, and without characters that would steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def html_text(text: str) -> str:
    """Text that HTML shows as it is, in an element or between double quotation marks."""
    return html.escape(plain_text(text), quote=False).replace('"', "&quot;")


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is."""
    escaped = re.sub(r"([\\`*\[\]<>|$~&]|(?<!\w)_|_(?!\w))", r"\\\1", plain_text(text))
    return re.sub(r"^(\s*)([#=]|[-+](?![0-9]))", r"\1\\\2", escaped)


def _shown(value: Any) -> str:
    if isinstance(value, Formatted):
        return value.text
    if isinstance(value, Estimate):
        return value.text()
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def estimate_columns(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip([name, f"{name}_low", f"{name}_high"], estimate, strict=True))


def _record(row: dict[str, Any]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for heading, cell in row.items():
        name = re.sub(r"\W+", "_", heading.replace("%", "percent")).strip("_")
        value = cell.value if isinstance(cell, Formatted) else cell
        if isinstance(value, Estimate):
            value = estimate_columns(name, value)
        record |= value if isinstance(value, dict) else {name: value}
    return record


def _csv_value(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 6)
    # A spreadsheet would run text that starts like a formula.
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[-=+@]", value) else value

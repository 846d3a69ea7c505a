"""A result's parts as a command prints them, in each format."""

import textwrap
from collections.abc import Callable, Iterable
from typing import NamedTuple

from simbattle.reports import latex
from simbattle.reports.report import Part
from simbattle.reports.tables import Table, html_text, markdown_text, plain_text


class _Format(NamedTuple):
    table: Callable[[Table], str]
    paragraph: Callable[[str], str]
    heading: Callable[[str], str]
    between_remarks: str = "\n"


def _latex(text: str) -> str:
    return latex.text(plain_text(text))


_FORMATS = {
    "text": _Format(
        Table.text,
        lambda text: f"{textwrap.fill(plain_text(text), 80)}\n",
        lambda text: f"== {plain_text(text)}\n",
        between_remarks="",
    ),
    "markdown": _Format(
        Table.markdown,
        lambda text: f"{markdown_text(text)}\n",
        lambda text: f"## {markdown_text(text)}\n",
    ),
    "html": _Format(
        Table.html,
        lambda text: f"<p>{html_text(text)}</p>\n",
        lambda text: f"<h3>{html_text(text)}</h3>\n",
    ),
    "latex": _Format(
        Table.latex,
        lambda text: f"{_latex(text)}\n",
        lambda text: f"\\subsection*{{{_latex(text)}}}\n",
    ),
    "csv": _Format(Table.csv, lambda _text: "", lambda _text: "", between_remarks=""),
}


def printed(parts: Iterable[Part], format: str) -> str:
    form, blocks = _FORMATS[format], []
    for part in parts:
        if part.title and part.tables and "claims" not in part.tables:
            blocks.append(form.heading(part.title))
        if part.lead:
            blocks.append(form.paragraph(part.lead))
        blocks += map(form.table, part.tables.values())
        blocks.append(form.between_remarks.join(map(form.paragraph, part.remarks)))
    whole = "\n".join(filter(None, blocks))
    return latex.standing_alone(whole) if format == "latex" else whole

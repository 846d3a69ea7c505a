"""What the commands print as HTML and as LaTeX."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest

import simbattle
from simbattle.reports import latex
from simbattle.reports.tables import Table

LABEL = '[<b>*a_1 & "b" | 5%'
SMALL = "--rules classic --board 4x4 --fleet 3,2"


def elements(fragment):
    return ElementTree.fromstring(f"<body>{fragment}</body>")


def cells(table):
    return [[cell.text or "" for cell in row] for row in table.iter("tr")]


@pytest.mark.parametrize(
    "command",
    [
        "run --games 9 --worst 1",
        "compare --games 9",
        "tune --target 44 --games 50",
        f"count {SMALL}",
        f"odds {SMALL} --placement uniform",
    ],
)
def test_every_format_has_the_same_tables(cli, command):
    page, source, markdown = (
        cli(f"{command} --format {name}").out for name in ("HTML", "latex", "markdown")
    )
    tables = [cells(table) for table in elements(page).iter("table")]
    rows = [row for table in tables for row in table]
    assert rows and source.count(r"\toprule") == len(tables) == markdown.count("\n| --")
    in_latex = [line.split(" & ") for line in source.splitlines() if line.endswith(r" \\")]
    assert list(map(len, in_latex)) == list(map(len, rows))
    assert re.findall(r"\d+\.\d+", " ".join(cell for row in in_latex for cell in row)) == (
        re.findall(r"\d+\.\d+", " ".join(cell for row in rows for cell in row))
    )
    assert source.isascii()


def test_a_count_as_csv(cli):
    [row] = csv.DictReader(io.StringIO(cli("count --board 3x3 --fleet 3 --format csv").out))
    assert row == {"layouts": "6", "told_apart": "6", "exact": "True"}


def test_a_label_stays_text():
    result = simbattle.run("hard", games=9, label=LABEL)
    page = elements(result.text("html"))
    assert cells(page.find("table"))[1][0] == LABEL
    escaped = r"{[}\textless{}b\textgreater{}{*}a\_1 \& \texttt{\char34}b"
    assert f"\n{escaped}" in result.text("latex")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("-1.5 ± 0.2 (-2 to −1)", "$-$1.5 $\\pm$ 0.2 ($-$2 to $-$1)"),
        ("9×9 sea-battle a-1 --games", "9$\\times$9 sea-battle a-1 -{}-games"),
        ("\\x{$#}^~", r"\textbackslash{}x\{\$\#\}\textasciicircum{}\textasciitilde{}"),
        ("ε-tre\u0300s", "$\\epsilon$-très"),
    ],
)
def test_latex_spellings(text, source):
    assert latex.text(text) == source == latex.standing_alone(source)


def test_a_letter_that_pdflatex_may_lack_brings_its_definition():
    source = latex.standing_alone(latex.text("Я"))
    assert source.startswith(r"\providecommand{\simbattleletter}")
    assert source.endswith(r"\simbattleletter{Я}{042F}")


def test_a_latex_table_keeps_to_the_page():
    long = Table("T", [{"n": n} for n in range(100)]).latex()
    assert long.count(r"\begin{table}") == 3
    assert re.findall(r"(?m)^(\d+) \\\\", long) == list(map(str, range(100)))
    wide = Table("T", [{"n": 1, "name": "a", "message": "word " * 60}]).latex()
    assert re.search(r"\{@\{\}rlp\{[0-9.]+em\}@\{\}\}", wide)

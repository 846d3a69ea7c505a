"""The docs followed literally, their figures against results/, and the built wheel."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import textwrap
import tomllib

import pandas as pd
import pytest

from simbattle import make_rules
from simbattle.api.experiment_file import read_experiment
from simbattle.game.cells import parse_cell
from simbattle.game.layouts import parse_layout
from simbattle.reports.documents.markers import Document
from simbattle.reports.documents.quotes import Quote
from simbattle.reports.tables import Table
from tests import naive_bots
from tests.naive_referee import NaiveGame
from tests.processes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "results/README.md"]
STUDIES = sorted((ROOT / "experiments").glob("*.toml"))
EXAMPLES = ROOT / "docs/examples"
FILE_NAME = re.compile(r"(?:#|<!--) ([\w/]+\.(?:toml|txt|md|py|html))(?: -->)?\n")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def blocks(page):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, textwrap.dedent(code)) for language, code in found]


def files_shown(page):
    """A block that starts with a file's name, in a comment, is that file."""
    named = (FILE_NAME.match(code) for _, code in blocks(page))
    return {name[1]: name.string[name.end() :] for name in named if name}


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if {"sh", "console", "python"} & {language for language, _ in blocks(page)}
    ],
    ids=name_of,
)
@pytest.mark.slow
def test_the_quick_examples_run(page, cli, folder, capsys):
    """Blocks marked `bash` are slow or need a person. Those marked `console` quote the output."""

    def output_of(program, *words):
        if program == "simbattle":
            done = cli(*words)
            return done.out + done.err
        if program == "grep":
            return (folder / words[-1]).read_text()
        assert program == "python"
        runpy.run_path(*words, run_name="__main__")
        return capsys.readouterr().out

    if page.parent.name == "reference":  # a guide must work with just the files that it shows
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    for name, text in files_shown(page).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    for language, code in blocks(page):
        if language == "python" and not FILE_NAME.match(code):
            exec(code, {})
        elif language == "console":
            for session in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
                command, *quoted = session.splitlines()
                output = output_of(*shlex.split(command))
                printed = iter(output.splitlines())
                assert all(line == "..." or line in printed for line in quoted), output
        elif language == "sh":
            for words in filter(
                None, (shlex.split(line, comments=True) for line in code.split("\n"))
            ):
                assert words[0] == "simbattle"
                if shutil.which("node") or "exec:node bot.js" not in words:
                    assert cli(*words[1:]).out


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for target in re.findall(r'(?:\]\(|src="|srcset=")(?!https?:)([^)"]+)', prose):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


@each_page
def test_every_figure_with_an_interval_comes_from_a_marker(page):
    document = Document(page)
    prose = document.refilled(dict.fromkeys(document.places, "")).decode()
    prose = re.sub(r"```console\n.*?```", "", prose, flags=re.DOTALL)  # held to the real output
    assert re.findall(r".*[0-9]%?\s*±\s*[0-9].*", prose) == []
    assert not document.places or page in {path for study in STUDIES for path in documents(study)}
    figures = [place for place in document.places if Quote.parse(place.words).is_figure]
    # Markdown takes a line that starts with a comment for HTML.
    assert [place.line for place in figures if place.starts_its_line] == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text()
    assert [name for name in map(name_of, PAGES[1:]) if f"({name})" not in readme] == []


def test_a_guide_shows_the_example_files_as_they_are():
    shown = files_shown(ROOT / "docs/guides/test-a-bot.md")
    assert shown == {name: (EXAMPLES / name).read_text() for name in ("bot.py", "tunable.py")}


def worked_example(heading, layout, shots, rules):
    """The game, and the cells of the table under the heading."""
    game = NaiveGame(rules, parse_layout(layout, rules))
    for shot in shots.split():
        game.fire(parse_cell(shot, rules.width, rules.height))
    page = (ROOT / "docs/reference/strategies.md").read_text()
    section = page.split(f"## {heading}\n")[1].split("## ")[0]
    rows = [row.split(" | ") for row in re.findall(r"^\| \d \| (.*) \|", section, re.MULTILINE)]
    return game, {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}


def test_the_worked_example_of_heat():
    rules = make_rules("classic", board="4x3", fleet="3,2")
    game, shown = worked_example("Heat", "B1-B3 D1-D2", "B2 C2", rules)
    heat = naive_bots.heat(game, 50, game.open)
    assert shown == {cell: str(heat[cell]) for cell in game.open} | {(1, 1): "hit", (1, 2): "miss"}


def test_the_worked_example_of_reading():
    rules = make_rules("battlesweeper", board="5x3", fleet="2,1")
    game, shown = worked_example("Reading", "D2-D3 A3", "A1 C2 E1", rules)
    gains, water, _ = naive_bots._read(game, set(), set())
    heat = naive_bots.heat(game, 1, game.open - water)
    scores = {cell: f"{gains[cell] + heat[cell] / max(heat.values()):.2f}" for cell in game.open}
    numbers = {cell: f"**{number}**" for cell, number in game.numbers.items()}
    assert shown == scores | dict.fromkeys(water, "water") | numbers
    assert naive_bots.reader(game, 1, 1, False, False) == {(1, 3)}


def documents(study):
    return read_experiment(study).documents.paths.values()


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.stem)
def test_single_figures_are_those_of_the_stored_tables(study):
    """This is all that guards the slow studies' markers, which `make check-results` leaves out."""
    targets = dict(re.findall(r"(\w+)_STUDIES := (.*)", (ROOT / "Makefile").read_text()))
    file, is_quick = read_experiment(study), study.stem in targets["QUICK"].split()
    assert is_quick or study.stem in targets["SLOW"].split()
    for document in map(Document, file.documents.paths.values()):
        for place, quote in file.documents.quotes(document).items():
            assert is_quick or quote.is_figure
            if quote.is_figure:
                rows = pd.read_csv(file.out / f"{quote.name}.csv", dtype=str, na_filter=False)
                stored = Table("", [dict(map(typed, row.items())) for _, row in rows.iterrows()])
                assert document.content(place) == quote.text(stored), place


def typed(item):
    column, cell = item
    return column, json.loads(cell) if re.fullmatch(r"-?[0-9.]+(e-[0-9]+)?", cell) else cell


def test_the_architecture_page_lists_the_layers_in_order():
    page = (ROOT / "docs/architecture.md").read_text().partition("## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    assert [" | ".join(re.findall(r"`(\w+)", row)) for row in rows] == contract["contracts"][0][
        "layers"
    ]


@pytest.mark.slow
def test_a_built_wheel_verifies_in_an_empty_folder(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    (tmp_path / "empty").mkdir()
    code = """
import simbattle.cli.main
assert "installed" in simbattle.__file__
simbattle.cli.main.main()
"""
    done = subprocess.run(
        [sys.executable, "-c", code, "verify", "--seed", "1"],
        cwd=tmp_path / "empty",
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "11 of 11 claims pass" in done.stdout
    assert "Compiling" in done.stderr

"""Filling a document loses nothing that its author wrote, and passes over no marker."""

import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import simbattle
from simbattle import InputError
from simbattle.reports.documents.filling import LONGEST_PLACEHOLDER
from tests.reports.test_documents import FIGURE, STUDY, contents, hard, marked

MINE = "A paragraph that took a week to write."
PLACE = marked(FIGURE, "999")


@pytest.fixture
def readme(folder):
    (folder / "study.toml").write_text(STUDY)
    return folder / "README.md"


@pytest.mark.parametrize(
    "rest",
    [
        f"\n\n# Chapter 2\n\n{MINE}\n\nIts median is <!-- simbatle: ranking -->39",
        f"\n\n{MINE} <!-- simbattle ranking -->39",
        f"\n\n# Chapter 2\n\n{MINE}",
        f"\n\n{MINE}\n\nAnd so on.",
    ],
)
def test_an_unclosed_marker_swallows_nothing(cli, readme, folder, rest):
    readme.write_text(text := f"Hard needs {marked(FIGURE, f' shots.{rest}')}.")
    assert "README.md, line 1: " in cli("experiment study.toml", status=2).err
    assert readme.read_text() == text
    assert not (folder / "figures").exists()


@pytest.mark.parametrize(
    "text",
    [
        f"!!! note\n\n    In an admonition, {PLACE}.",
        f'???+ tip "Title"\n\n    === "Tab"\n\n        Nested, {PLACE}.',
        f"A note.[^1]\n\n[^1]: First.\n\n    In a footnote, {PLACE}.",
        f"Term\n:   First.\n\n    In a definition, {PLACE}.",
        f"> In a quotation, {PLACE.replace('ranking ', 'ranking' + chr(10) + '> ')}.",
        f"<div>\n    A ` tick, {PLACE}, and ` another.\n</div>",
        f"| a | b | c |\n|---|---|---|\n| ` | {PLACE} | ` |",
        f"---\ntitle: A\nabstract: |\n  ```\n---\nAfter front matter, {PLACE}.",
        f"+++\ntitle = '`'\n+++\nAfter front matter, {PLACE} `.",
    ],
)
def test_no_marker_is_passed_over(cli, readme, text):
    readme.write_text(text)
    cli("experiment study.toml")
    assert readme.read_text() == text.replace("999", hard().text())
    cli("experiment study.toml --check")
    readme.write_text(text)
    cli("experiment study.toml --check", status=1)


@pytest.mark.parametrize(
    "text",
    [
        f"<details>\n\n    Indented, {PLACE}.\n\n</details>",
        f"```{{note}}\nIn MyST,\n{PLACE}.\n```",
        f":::note\n\n    Indented, {PLACE}.\n\n:::",
        f"---\ntitle: A\nabout: {PLACE}\n---\n",
    ],
)
def test_a_marker_that_may_be_only_text_is_refused(cli, readme, text):
    readme.write_text(text)
    assert "README.md, line 3: " in cli("experiment study.toml --check", status=2).err


def test_a_table_stays_in_its_admonition_and_code_there_stays_code(cli, readme):
    code = "        <!-- simbattle: nonsense -->"
    readme.write_text(f"!!! note\n\n    See {marked('ranking')}\n\n    So {PLACE}.\n\n{code}\n")
    cli("experiment study.toml")
    assert all(line.startswith("    ") for line in readme.read_text().splitlines()[1:] if line)
    assert contents(readme.read_text())[1] == hard().text()
    cli("experiment study.toml --check")


@pytest.mark.parametrize("name", ["page.tex", "page.RST"])
def test_markdown_goes_into_no_other_kind_of_file(cli, folder, name):
    (folder / "study.toml").write_text(STUDY.replace("README.md", name))
    (folder / name).write_text(marked("ranking"))
    assert f"{name} is not Markdown" in cli("experiment study.toml", status=2).err
    assert (folder / name).read_text() == marked("ranking")


def test_an_edited_table_is_refused_or_kept(cli, readme, folder):
    readme.write_text(f"Title\n\n{marked('ranking')}")
    cli("experiment study.toml")
    filled = readme.read_text()
    readme.write_text(edited := filled.replace("| hard |", "| hard, our best |"))
    assert re.search("line 3: .*--force", cli("experiment study.toml", status=2).err)
    assert readme.read_text() == edited
    assert "README.earlier-1.md" in cli("experiment study.toml --force").err
    assert ((folder / "README.earlier-1.md").read_text(), readme.read_text()) == (edited, filled)


def test_our_table_is_known_under_another_marker_or_without_the_folder(cli, readme, folder):
    readme.write_text(marked("ranking"))
    cli("experiment study.toml")
    readme.write_text(readme.read_text().replace(": ranking", ": differences"))
    cli("experiment study.toml")
    shutil.rmtree(folder / "figures")
    cli("experiment study.toml")
    assert not list(folder.glob("*.earlier-*"))
    shutil.rmtree(folder / "figures")
    before = readme.read_text()
    cli("experiment study.toml --seed 1")
    assert (folder / "README.earlier-1.md").read_text() == before


def test_a_linked_document_gets_paths_from_where_it_is(cli, readme, folder):
    (folder / "study.toml").write_text(STUDY.replace("charts = []", 'charts = "means"'))
    (folder / "docs").mkdir()
    (folder / "docs/index.md").write_text(marked("means"))
    (folder / "twin.md").hardlink_to(folder / "docs/index.md")
    readme.symlink_to("docs/index.md")
    cli("experiment study.toml")
    assert "](../figures/means.svg)" in (folder / "twin.md").read_text()


_PROSE = st.sampled_from(
    [
        *("\n", "\n\n", "\r\n", "\r", " ", "\t", "    ", "> ", "- ", "1. ", "# ", "é", "\\", "|"),
        *("`", "```\n", "<div>", "</div>", "!!! note\n", "[^1]: ", "---\n", "a: b\n", "<!-- x -->"),
        *("Some words.", MINE, "**Bold** | a | --- |"),
    ]
)
_TEXT = st.lists(_PROSE, max_size=4).map("".join)
_PLACES = st.tuples(_TEXT, st.sampled_from([FIGURE, "ranking"]), _TEXT)


@given(st.lists(_PLACES, min_size=1, max_size=3), _TEXT, st.booleans())
def test_no_byte_changes_outside_the_places_and_none_is_lost_inside(
    tmp_path_factory, places, end, force
):
    folder = tmp_path_factory.mktemp("filling")
    (folder / "study.toml").write_text(STUDY)
    readme = folder / "README.md"
    text = "".join(before + marked(words, inside) for before, words, inside in places) + end
    readme.write_bytes(text.encode())
    try:
        simbattle.experiment(folder / "study.toml", force=force, workers=1)
    except InputError as error:
        assert ", line " in str(error)
        assert readme.read_bytes() == text.encode()
        return
    filled = readme.read_bytes().decode()
    outside = "".join(re.escape(marked(w, "\0").join([b, ""])) for b, w, _ in places)
    found = re.fullmatch(outside.replace("\0", "(.*?)") + re.escape(end), filled, re.DOTALL)
    assert found
    for (_, _, was), now in zip(places, found.groups(), strict=True):
        if was != now and len(re.sub(r"[\s>]", "", was)) > LONGEST_PLACEHOLDER:
            assert (folder / "README.earlier-1.md").read_bytes() == text.encode()
    assert simbattle.experiment(folder / "study.toml", check=True, workers=1).ok

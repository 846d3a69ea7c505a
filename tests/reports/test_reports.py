"""A report can be read alone, and says nothing that doesn't apply."""

import re
from dataclasses import replace
from itertools import pairwise

import pandas as pd
import pytest

import simbattle
from simbattle import make_rules
from simbattle.bots.registry import BOTS
from simbattle.game.rules import NUMBERS, PLACEMENTS, PRESETS, RULE_OPTIONS, SUNK
from simbattle.reports.folder.contents import REPORT, Folder
from simbattle.reports.wording.glossary import rules_in_words

EIGHT = ["random", "stack", "hunt", "parity", *(f"density:weight={n}" for n in (1, 2, 3, 5))]


def report_of(result):
    """As its folder would have it, without the time that drawing takes."""
    return (
        Folder(result.folder, result.chart_options).files(result._report)[REPORT].content().decode()
    )


def test_a_comparison_opens_with_the_answer_and_the_means_and_names_who_is_better():
    result = simbattle.compare({"Ann": "hunt", "Bo": "density:weight=9"}, games=100)
    _, _, answer, picture, *rest = report_of(result).split("\n\n")
    assert answer.startswith("Bo is better than Ann") and picture.endswith("(means.svg)")
    assert (
        "| Bo is better |" in "".join(rest) and "Bo is better" in result.text().split("finding")[1]
    )
    assert "Ann is hunt. Bo is density:weight=9." in "".join(rest)
    assert "Its option weight (50 by default)" in "".join(rest)
    [row] = result.tables["differences"].to_dict("records")
    assert (row["finding"], row["better"]) == ("b is better", "Bo")


def test_verify_says_what_its_rules_and_bots_are():
    report = report_of(simbattle.verify(games=20))
    for preset in ("sea-battle", "sea-battle-touching", "battlesweeper"):
        assert f"- **{preset}**: {rules_in_words(PRESETS[preset])}" in report
    for bot in ("random", "hunt", "density", "reader"):
        assert report.count(f"- {bot} {BOTS[bot].summary}.") == 1
    assert "formula is measured with easy under sea-battle-touching" in report
    assert "luck" not in report


def test_every_setting_of_the_rules_shows_in_their_words():
    changes = {
        "board": ["9x10", "10x9"],
        "fleet": ["5,4", "3"],
        "sunk": SUNK,
        "numbers": NUMBERS,
        "placement": PLACEMENTS,
        "max_shots": [60, 70],
    }
    usual = make_rules("sea-battle", numbers="misses")
    variants = {
        make_rules(usual, **{option: value})
        for option in RULE_OPTIONS
        for value in changes.get(option, [True, False])
    }
    assert len(set(map(rules_in_words, variants))) == len(variants) > 20
    assert "9 cells wide and 10 high" in rules_in_words(replace(usual, width=9))


def test_a_match_against_itself_is_left_out_but_can_be_quoted(folder):
    (folder / "study.toml").write_text(
        'games = 50\nstrategies = ["normal", "hard"]\ntables = ["matches"]\ncharts = []\n'
        'out = "figures"\ndocuments = ["page.md"]'
    )
    markers = ("matches a=hard b=hard starts:1", "matches a=hard b=hard")
    (folder / "page.md").write_text(
        "\n\n".join(f"See <!-- simbattle: {each} --><!-- /simbattle -->" for each in markers)
    )
    result = simbattle.experiment("study.toml")
    assert "| hard | hard |" not in (report := result.report.read_text())
    assert "| hard | normal |" in report
    starts = pd.read_csv("figures/matches.csv").set_index(["a", "b"]).starts["hard", "hard"]
    page = (folder / "page.md").read_text()
    assert f"-->{starts:.1f} " in page and f"| hard | hard | {starts:.1f} " in page
    cells = simbattle.compare(["normal", "hard"], games=50).plot("matches").axes[0].texts
    assert [bool(cell.get_text()) for cell in cells] == [False, True, True, False]


def test_among_many_only_neighbours_are_shown_and_every_pair_is_kept():
    result = simbattle.compare(EIGHT, rules="classic", games=50)
    ranked, report = list(result.tables["ranking"].strategy), report_of(result)
    neighbours = [set(pair) for pair in pairwise(ranked)]
    shown = re.findall(r"^\| ([a-z]\S*) \| ([a-z]\S*) \| [-+0-9]", report, re.MULTILINE)
    assert list(map(set, shown)) == 2 * neighbours  # the differences, and the matches
    assert len(result.plot("differences").axes[0].get_yticklabels()) == 7
    assert (
        len(result.tables["differences"]) == len(result._report.charts["differences"].data()) == 28
    )
    assert "widened to allow for 28 comparisons" in report


def test_the_luck_is_not_said_to_be_out_where_that_changed_nothing(monkeypatch):
    monkeypatch.setattr("simbattle.analysis.luck.regression._fit", lambda *_: (0.0, float("inf")))
    result = simbattle.compare(["normal", "hard"], games=50, adjust=True)
    run = simbattle.run("hard", games=50, adjust=True)
    said = [result.text(), report_of(result), run.text(), result.plot("means").axes[0].get_xlabel()]
    assert not re.search("luck|plain|worth", " ".join(said))
    ranking = result.tables["ranking"]
    assert list(ranking["adjusted"]) == pytest.approx(list(ranking["plain"]))
    assert {row["estimate"] for row in result._report.charts["means"].data()} == {"adjusted"}
    assert run.to_dict()["adjusted"]["mean"] == pytest.approx(run.mean)


def test_a_note_explains_only_the_intervals_that_are_there():
    assert "widened" not in report_of(simbattle.compare(["normal", "hard"], games=50))
    assert "±" not in simbattle.run("hard", games=1).text()


def test_a_table_has_the_column_that_it_is_sorted_by_next_to_the_name():
    tables = simbattle.compare(["normal", "hard"], games=50, worst=5).tables
    tables["plot"] = simbattle.plot(
        pd.DataFrame({"player": [*"abab"], "shots": [9, 5, 8, 6]})
    ).tables["ranking"]
    for name, sign in (("ranking", 1), ("plot", 1), ("worst", -1)):
        beside = tables[name].iloc[:, tables[name].columns.get_loc("strategy") + 1]
        assert (sign * beside).is_monotonic_increasing and beside.nunique() > 1


def test_standings_have_no_defence_where_all_hide_alike():
    result = simbattle.tournament(["random", "density"], games=100, seed=1)
    assert not re.search("defence|extra|could be", result.text(), re.IGNORECASE)
    assert "defence" in result.tables["standings"]
    assert result.plot("standings").get_suptitle().startswith("density wins")
    assert rules_in_words(PRESETS["sea-battle"]).split(". ")[1] in report_of(result)

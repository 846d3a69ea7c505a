"""What a result says is what its intervals show, and it has one figure wherever it is shown."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest

import simbattle
from simbattle.analysis.comparison import Comparison
from simbattle.bots.built_in import BuiltIn
from simbattle.reports.wording.headlines import of_comparison
from simbattle.stats import Estimate
from tests.analysis.made_up import Drawn, summary_of
from tests.processes import ROOT


def headline(*shots):
    bots = map(BuiltIn, ["density", "hunt", "parity"])
    return of_comparison(Comparison(list(map(summary_of, map(Drawn, shots), bots))))


def test_no_best_is_named_until_it_is_ahead_of_every_other():
    rng = np.random.default_rng(0)
    first = rng.integers(30, 60, 200)
    second = first + (rng.random(200) < 0.3)  # behind by little, but surely
    third = rng.permutation(first) + 1  # behind by more, which may be chance
    assert headline(first, second, third).startswith(
        "None of the 3 is shown to be ahead of all the others. density and parity can't be told"
    )
    assert headline(first, second, third + 9).startswith("density is the best of 3, ahead of hunt")


def test_among_equal_bots_a_best_is_seldom_named():
    rng, named = np.random.default_rng(0), 0
    for _ in range(300):
        first, third = rng.integers(30, 60, (2, 200))
        named += "the best of" in headline(first, first + (rng.random(200) < 0.3), third)
    assert named <= 0.05 * 300


STUDY = """
rules = "classic"
games = 200
out = "figures"
documents = ["page.md"]
[[sections]]
title = "Adjusted"
adjust = true
strategies = ["normal", "hard"]
tables = ["ranking", "differences"]
charts = ["means", "distribution"]
[[sections]]
title = "Unasked"
strategies = ["hard", "parity"]
tables = ["ranking"]
charts = []
[[claims]]
strategy = "hard"
published = 44.7
tolerance = 1
"""


def test_a_strategy_has_one_mean_throughout_a_report(cli, folder):
    (folder / "study.toml").write_text(STUDY)
    marker = "It needs <!-- simbattle: adjusted-ranking strategy=hard mean --><!-- /simbattle -->."
    (folder / "page.md").write_text(marker)
    found = cli("experiment study.toml --json").json
    hard = found["comparisons"][0]["strategies"][1]
    mean = hard["adjusted"]["mean"]
    assert hard["mean"] == simbattle.simulate("classic", "hard", 200).shots.mean()
    assert abs(mean - hard["mean"]) > 0.1
    assert hard["headline"]["mean"] == found["claims"][0]["measured"] == mean
    for name in ("adjusted-ranking", "unasked-ranking", "adjusted-means"):
        rows = pd.read_csv(folder / f"figures/{name}.csv").set_index("strategy")
        assert rows["mean"]["hard"] == pytest.approx(mean)
    for name in ("page.md", "figures/adjusted-distribution.svg"):
        assert f"{mean:.2f} ±" in (folder / name).read_text()
        assert f"{hard['mean']:.2f} ±" not in (folder / name).read_text()
    ranking = pd.read_csv(folder / "figures/adjusted-ranking.csv").set_index("strategy")
    assert ranking["plain"]["hard"] == pytest.approx(hard["mean"])
    [pair] = pd.read_csv(folder / "figures/adjusted-differences.csv")["difference"]
    assert pair == pytest.approx(found["comparisons"][0]["pairs"][0]["adjusted"]["difference"])


def test_a_runs_table_has_the_figure_of_its_headline():
    result = simbattle.run("hard", rules="classic", games=200, adjust=True)
    [stated] = re.findall(r"needs ([0-9.]+)", result.text())
    assert f"{result.tables['summary']['mean'][0]:.2f}" == stated
    assert result.text().count(stated) == 2


def test_a_level_is_named_with_its_bot_and_with_what_that_ignores(cli):
    for command in ("run hard --games 9", "compare --games 9", "hide --games 200"):
        shown = " ".join(cli(f"{command} --numbers misses").out.split())
        assert "hard is density." in shown
        assert re.search(r"density ignores? the numbers", shown)
    assert "ignore" not in cli("run hard --games 9").out
    assert "hard (density) under" in cli("replay hard --transcript").out
    shown = " ".join(cli("verify --games 9", status=1).out.split())
    assert "Under battlesweeper, blind is random, easy is hunt" in shown


def test_plot_gives_the_means_that_compare_gave(cli, folder):
    shutil.copy(ROOT / "docs/examples/bot.py", folder)
    cli("compare bot.py:shoot hard --rules classic --games 60 --out report")
    cli("plot --kind means --out means.svg", *sorted(folder.glob("report/games/*.parquet")))
    plotted, compared = (pd.read_csv(name)["mean"] for name in ("means.csv", "report/ranking.csv"))
    assert sorted(plotted) == sorted(compared)


def test_every_interval_allows_for_stopping_when_decided():
    decided, fixed = (
        simbattle.compare(["hunt", "density"], within=40, **more).to_dict()
        for more in ({"until_decided": True}, {"games": 100})
    )
    assert decided["pairs"][0]["games"] == 100
    wide, narrow = (
        np.diff([found["pairs"][0]["win_first_ci95"], found["strategies"][1]["within"]["ci95"]])
        for found in (decided, fixed)
    )
    assert (wide > 1.5 * narrow).all()


def test_an_interval_that_leaves_out_0_is_printed_so():
    assert Estimate.around(0.163, 0.158).text() == "0.163 ± 0.158"

import csv
import io
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from simbattle import InputError, compare, plot, simulate
from tests.processes import ROOT


def test_the_figures_are_those_of_the_saved_games(cli):
    result = cli("compare --rules russian --games 400 --json").json
    assert [each["strategy"] for each in result["strategies"]] == ["easy", "normal", "hard"]
    games = {each["strategy"]: pd.read_parquet(each["path"]) for each in result["strategies"]}
    assert len(result["pairs"]) == 3
    for pair in result["pairs"]:
        a, b = games[pair["a"]], games[pair["b"]]
        interval = stats.ttest_rel(a.shots, b.shots).confidence_interval(1 - 0.05 / 3)
        assert pair["difference"] == pytest.approx((a.shots - b.shots).mean())
        assert pair["ci95"] == pytest.approx(interval)
        lead = np.subtract.outer(a.turns.to_numpy(), b.turns.to_numpy())
        assert pair["win_first"] == pytest.approx((lead <= 0).mean())
        assert pair["win_second"] == pytest.approx((lead < 0).mean())


def test_says_when_a_difference_is_not_established(cli):
    shown = cli(
        "compare density:weight=10 density:weight=11 normal hard hard --touching --games 300"
    ).out
    assert "games would tell" in shown
    assert "equal in every game" in shown
    assert "hard (2)" in shown
    assert "is better" in shown


def test_says_when_two_names_are_one_bot(cli):
    assert cli("compare hard density --games 9").out.startswith("hard and density are the same bot")


def test_names_a_folder_that_looks_like_a_chart_and_what_is_left_in_it(cli):
    first = cli("compare easy normal --games 9 --out o.png --misses").err
    assert "o.png will be a folder" in first
    assert "--chart-format png" in first
    assert "earlier run" not in first
    assert "not updated: misses.csv." in cli("compare easy normal --games 9 --out o.png").err


def test_a_label_may_hold_an_equals_sign_but_is_not_by_name():
    result = compare(["easy", "normal"], games=9, label=["depth=1", "easy:x=2"])
    assert list(result.runs) == ["depth=1", "easy:x=2"]
    with pytest.raises(InputError, match="`labels`"):
        plot(list(result.runs.values()), label="depth=1=One")


def test_colors_serves_for_colours():
    result = compare(["easy", "normal"], games=9, colors={"easy": "teal"})
    lines = result.plot("finished", colors={"normal": "gold"}).axes[0].lines
    assert {"teal", "gold"} <= {line.get_color() for line in lines}


def test_tables_come_as_markdown_and_csv(cli, folder):
    assert "| hard | " in cli("compare --games 50 --format markdown --out c").out
    printed = cli("compare --games 50 --format csv --out c").out
    ranking = (folder / "c/ranking.csv").read_text()
    assert printed.startswith(ranking)
    best = next(csv.DictReader(io.StringIO(ranking)))
    assert best["strategy"] == "hard"
    assert float(best["mean_low"]) < float(best["mean"]) < float(best["mean_high"])


def test_saved_games_give_the_others_their_settings_and_need_no_bot(cli, folder):
    shutil.copy(ROOT / "docs/examples/bot.py", folder)
    before = cli(
        "run --level bot.py:shoot --rules classic --seed 4 --games 12 --out before.parquet --json"
    ).json
    (folder / "bot.py").write_text(
        "def shoot(view, rng): return divmod(int(view.open.argmax()), 10)"
    )
    old, new = cli("compare before.parquet bot.py:shoot --json").json["strategies"]
    assert (old["strategy"], old["mean"]) == ("before.parquet", before["mean"])
    assert new["mean"] == simulate("classic", "bot.py:shoot", 12, 4).shots.mean()
    assert "holds other games" in cli("compare before.parquet hard --seed 1", status=2).err
    assert "holds only 12" in cli("compare before.parquet hard --games 13", status=2).err


def test_a_baseline_and_labels(cli):
    result = cli("compare easy normal hard --label a --label b --baseline b --games 30 --json").json
    assert [(pair["a"], pair["b"]) for pair in result["pairs"]] == [("a", "b"), ("hard", "b")]
    joined = cli("compare hard --baseline parity --games 30 --json").json
    assert [(pair["a"], pair["b"]) for pair in joined["pairs"]] == [("hard", "parity")]


def test_the_worst_games_come_with_commands_that_replay_them(cli):
    normal, hard = (simulate(strategy=level, games=80).shots for level in ("normal", "hard"))
    alone = cli("run --strategy normal --games 80 --worst 3 --json").json["worst"]
    assert [each["game"] for each in alone] == normal.nlargest(3).index.tolist()
    behind = cli("compare normal hard --games 80 --worst 3 --json").json["worst"]
    assert [each["game"] for each in behind] == (normal - hard).nlargest(3).index.tolist()
    assert behind[0]["its_shots"] == hard[behind[0]["game"]]
    for each in (alone[0], behind[0]):
        assert cli(*shlex.split(each["replay"])[1:], "--json").json["shots"] == each["shots"]


def test_the_share_finished_within_so_many_shots(cli):
    within = cli("run --games 300 --within 38 --json").json["within"]
    finished = int((simulate(games=300).shots <= 38).sum())
    assert (within["shots"], within["share"]) == (38, finished / 300)
    assert within["ci95"] == pytest.approx(
        stats.binomtest(finished, 300).proportion_ci(method="wilson")
    )


def test_a_long_sweep_pairs_only_neighbours(cli, folder):
    sweep = f'sweep = {{ option = "weight", values = {list(range(2, 104))} }}'
    (folder / "study.toml").write_text(f'games = 2\nstrategies = "density"\ncharts = []\n{sweep}')
    assert len(cli("experiment study.toml --json").json["comparisons"][0]["pairs"]) == 101

"""Files that released versions wrote must keep opening. Never regenerate these samples."""

import shutil

import pandas as pd
import pytest

from simbattle import simulate
from tests.processes import ROOT

SAMPLES = ROOT / "tests/samples"


def test_games_1(cli):
    sample = SAMPLES / "games-1.parquet"
    assert cli("replay --game 39 --json", sample).json["shots"] == pd.read_parquet(sample).shots[39]
    cli("plot --out chart.svg", sample)


def test_unfinished_run_1(cli, folder):
    for path in (SAMPLES / "unfinished-1").iterdir():
        shutil.copy(path, folder)
    assert "Going on from 60" in cli("run --games 100 --out games.parquet").err
    pd.testing.assert_frame_equal(pd.read_parquet("games.parquet"), simulate(games=100))


def test_experiment_1_and_its_folder(cli, folder):
    shutil.copytree(SAMPLES / "experiment-1", folder, dirs_exist_ok=True)
    result = cli("experiment study.toml --json").json
    assert [claim["verdict"] for claim in result["claims"]] == ["pass"]
    assert len(result["comparisons"]) == 3


def test_a_released_folder_passes_the_check_with_or_without_its_games(cli, folder):
    shutil.copytree(SAMPLES / "experiment-1-charts", folder, dirs_exist_ok=True)
    assert cli("experiment study.toml --check --reuse --json").json["stale"] == []
    shutil.rmtree(folder / "figures/games")
    assert cli("experiment study.toml --check --json").json["stale"] == []
    stale = cli("experiment study.toml --check --seed 1 --json", status=1).json["stale"]
    assert {path.name for path in folder.glob("figures/*means.*")} < set(stale)


def test_a_released_folder_of_a_users_bot_keeps_its_games_and_gets_true_intervals(cli, folder):
    shutil.copytree(SAMPLES / "experiment-1-own-bot", folder, dirs_exist_ok=True)
    (folder / "bot.py").write_text("def shoot(view, rng): raise SystemExit")
    stored = [pd.read_csv(f"figures/{name}-ranking.csv") for name in ("drawn", "listed")]
    assert "moved from" in cli("experiment study.toml --check --reuse", status=1).out
    groups = cli("experiment study.toml --reuse --json").json["comparisons"]
    for table, group in zip(stored, groups, strict=True):
        means = {each["strategy"]: round(each["mean"], 6) for each in group["strategies"]}
        assert means == dict(zip(table["strategy"], table["mean"], strict=True))
    cli("experiment study.toml --check --reuse")


def test_a_released_folder_outlasts_a_new_wording(cli, folder, upgrade):
    shutil.copytree(SAMPLES / "experiment-1-charts", folder, dirs_exist_ok=True)
    upgrade()
    cli("experiment study.toml --check --reuse")


@pytest.mark.parametrize(
    ("name", "old", "new", "stale"),
    [
        ("figures/sweep-sweep.csv", "22.133333", "22.233333", "sweep-sweep.csv"),
        ("figures/claims.csv", "pass", "fail", "claims.csv"),
        ("figures/placements-fleets.svg", "edges", "sides", "placements-fleets.svg"),
        ("study.toml", '"easy",', '"easy", "blind",', "placements-ranking.csv"),
        ("study.toml", "format = 1", 'chart_format = "pdf"', "claims.pdf"),
    ],
)
def test_a_released_folder_fails_the_check_once_edited(cli, folder, name, old, new, stale):
    shutil.copytree(SAMPLES / "experiment-1-charts", folder, dirs_exist_ok=True)
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    assert stale in cli("experiment study.toml --check --reuse --json", status=1).json["stale"]


def test_a_released_table_may_have_columns_that_are_gone(cli, folder):
    shutil.copytree(SAMPLES / "experiment-1-charts", folder, dirs_exist_ok=True)
    table = folder / "figures/placements-ranking.csv"
    pd.read_csv(table).drop(columns="sd").assign(gone=1.5).to_csv(table, index=False)
    cli("experiment study.toml --check")


def test_every_released_chart_goes_out_of_date(cli, folder):
    shutil.copytree(SAMPLES / "experiment-1-charts", folder, dirs_exist_ok=True)
    charts = {path.name for path in folder.glob("figures/*.svg")}
    assert charts < set(
        cli("experiment study.toml --check --seed 1 --json", status=1).json["stale"]
    )


@pytest.mark.parametrize(
    ("sample", "documents"),
    [("experiment-2", {"article.md"}), ("experiment-both-themes", {"article.md", "page.html"})],
)
def test_a_folder_and_its_documents(cli, folder, upgrade, sample, documents):
    shutil.copytree(SAMPLES / sample, folder, dirs_exist_ok=True)
    cli("experiment study.toml --check")
    stale = cli("experiment study.toml --check --seed 1 --json", status=1).json["stale"]
    made = {path.name for path in folder.glob("figures/*")} - {"manifest.json"}
    assert set(stale) >= made | documents
    upgrade()
    cli("experiment study.toml --check")


def test_play_1(cli, folder):
    (folder / "home").mkdir()
    shutil.copy(SAMPLES / "play-1.json", folder / "home/play.json")
    assert "sea-battle  easy" in cli("play --records").out
    shown = cli("play", typed="y\nj10\n").out
    assert "battlesweeper against hard (reader), 3 shots in" in shown
    assert "4 shots" in shown


def test_play_1_with_named_hits(cli, folder):
    (folder / "home").mkdir()
    shutil.copy(SAMPLES / "play-1-hasbro.json", folder / "home/play.json")
    assert "hasbro against easy (random), 2 shots in" in cli("play", typed="y\n").out


def test_play_2_with_wasted_shots(cli, folder):
    (folder / "home").mkdir()
    shutil.copy(SAMPLES / "play-2.json", folder / "home/play.json")
    shown = " ".join(cli("play", typed="y\nb2\n").out.split())
    assert "classic corners=yes repeats=yes max_shots=150 against b.py:lazy, 3 shots in" in shown
    assert "You: B2 wasted. b.py:lazy: H10 hit." in shown


def test_hardest_fleets_1_are_read_and_known_as_ours(cli, folder):
    shutil.copy(SAMPLES / "hardest-1.txt", folder)
    rules = "--board 5x4 --fleet 3,2,1"
    replayed = cli(f"replay {rules} --fleets hardest-1.txt --game 4 --json").json
    assert replayed["fleet"] == ["A1-A3", "D3-D4", "E1"]
    cli(f"hide hunt {rules} --games 2000 --workers 1 --out hardest-1.txt")


def test_a_charts_data_is_known_as_ours(cli, folder):
    shutil.copytree(SAMPLES / "chart-1", folder, dirs_exist_ok=True)
    replaced = cli("plot --kind finished --out means.svg --json", SAMPLES / "games-1.parquet").json
    assert replaced["data"] == "means.csv"


def test_tournament_1_is_replayed_and_goes_on_without_its_bots_playing(cli, folder):
    shutil.copytree(SAMPLES / "tournament-1", folder, dirs_exist_ok=True)
    (folder / "bots/a.py").write_text("def shoot(view, rng): raise SystemExit")
    sides = cli("replay report --entrant a --against random --json").json["sides"]
    assert (sides[0]["failure"]["cause"], sides[1]["points"]) == ("illegal-fleet", 1)
    stored = pd.read_csv("report/standings.csv")
    rules = "--rules classic --board 5x4 --fleet 3,2"
    again = cli(f"tournament bots random {rules} --out report --reuse --json").json
    assert again["seed"] == 1
    for key, column in (("mean", "attack"), ("mean_against", "defence"), ("forfeited",) * 2):
        assert [round(row[key], 6) for row in again["standings"]] == list(stored[column])

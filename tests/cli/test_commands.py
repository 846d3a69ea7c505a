"""verify, run, plot, list, tune and bench, end to end; and bad input to any command."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from simbattle import simulate
from simbattle.bots.registry import BOTS
from simbattle.cli.main import app
from tests.processes import finish, start

COMMANDS = [command.name for command in app.registered_commands]


def verdicts(result):
    return {claim["id"]: claim["verdict"] for claim in result["claims"]}


def test_verify_passes_and_writes_its_evidence(cli, folder):
    result = cli("verify --json --out checked").json
    assert result["ok"]
    assert list(verdicts(result).values()) == ["pass"] * 11
    calibrated = [claim["id"] for claim in result["claims"] if claim["basis"] == "calibrated"]
    assert calibrated == ["sea-battle/hard", "battlesweeper/normal", "battlesweeper/hard"]
    assert len(list(folder.glob("checked/games/*.parquet"))) == 10
    assert len(list(folder.glob("checked/*.svg"))) == 7
    report = (folder / "checked/report.md").read_text()
    assert "no independent confirmation" in report
    assert "loosest match" in report

    claims = {claim["id"]: claim for claim in result["claims"]}
    for name, rules, level, tolerance in [
        (
            "sea-battle/hard",
            "sea-battle",
            "hard",
            lambda s: 0.05 + 3 * s * (1 / 2e3 + 1 / 2e4) ** 0.5,
        ),
        ("battlesweeper/easy", "battlesweeper", "easy", lambda s: 1 + 3 * s / 2e4**0.5),
        ("formula", "sea-battle-touching", "random", lambda s: 4 * s / 2e4**0.5),
    ]:
        shots = simulate(rules, level).shots
        assert claims[name]["measured"] == pytest.approx(shots.mean())
        assert claims[name]["tolerance"] == pytest.approx(tolerance(shots.std()))


def test_verify_can_fail(cli):
    result = cli("verify --placement uniform --games 6000 --json", status=1).json
    assert not result["ok"]
    assert verdicts(result)["sea-battle/hard"] == "fail"


def test_too_few_games_are_inconclusive(cli):
    assert set(verdicts(cli("verify --games 1 --json", status=1).json).values()) == {"inconclusive"}


def test_run_saves_what_simulate_returns(cli):
    result = cli("run --rules russian --level normal --board 12x9 --games 300 --seed 2 --json").json
    games = pd.read_parquet(result["path"])
    pd.testing.assert_frame_equal(games, simulate("russian", "normal", 300, 2, board="12x9"))
    assert result["path"].startswith("results/local/")
    assert Path("results/local/.gitignore").read_text() == "*\n"
    assert [
        result[key] for key in ("games", "mean", "sd", "median", "min", "max")
    ] == pytest.approx(games.shots.agg(["count", "mean", "std", "median", "min", "max"]).tolist())


def test_default_files_never_collide(cli):
    changes = ["", "--seed 1", "--touching", "--strategy density:weight=2", "--shoot-again"]
    assert len({cli(f"run --games 5 --json {change}").json["path"] for change in changes}) == 5


def test_a_name_that_starts_with_a_tilde(cli, folder):
    cli("run --games 5 --out ~draft.parquet")
    assert (folder / "~draft.parquet").exists()


def test_a_users_own_chart_is_not_replaced(cli, folder):
    (folder / "finished.svg").write_text("mine")
    assert "finished.svg exists" in cli("compare --games 5 --out .", status=2).err
    assert (folder / "finished.svg").read_text() == "mine"
    cli("compare --games 5 --out . --force")
    cli("compare --games 6 --out .")


def test_control_characters_never_reach_the_terminal(cli, folder):
    claim = '[[claims]]\nid = "a\\u001b[2Jb"\nstrategy = "hard"\npublished = 1\nnote = "n"'
    (folder / "study.toml").write_text(f"games = 5\n{claim}")
    results = [
        cli(f"experiment study.toml {more}", status=1) for more in ("", "--check", "--format csv")
    ]
    results += [
        cli("run --games 5 --out", "\x1b]0;x\x07.parquet"),
        cli("plot", "\x1b[2J", status=2),
    ]
    assert not {"\x1b", "\x07"} & set("".join(result.out + result.err for result in results))


@pytest.mark.parametrize(
    ("variable", "value", "status"),
    [("MPLBACKEND", "no_such_backend_here", 0), ("NUMBA_DISABLE_JIT", "1", 2)],
)
@pytest.mark.slow
def test_other_peoples_environments(folder, variable, value, status):
    finish(start("compare --games 5", env=os.environ | {variable: value}), status)


def test_one_game_gives_no_nan(cli):
    assert cli("run --games 1 --json").json["ci95"] == [17, 100]
    assert "nan" not in cli("run --games 1").out + cli("compare hard hard --games 1").out


def test_only_force_replaces_other_files(cli, folder):
    saved = folder / "games.parquet"
    saved.write_text("my thesis")
    assert "--force" in cli("run --games 5 --out", saved, status=2).err
    assert saved.read_text() == "my thesis"
    cli("run --games 5 --force --out", saved)
    written = saved.stat().st_mtime_ns
    cli("run --games 5 --out", saved)
    assert "other games" in cli("run --games 5 --seed 1 --out", saved, status=2).err
    assert saved.stat().st_mtime_ns == written

    (folder / "report.md").write_text("my report")
    assert "didn't write it" in cli("compare --games 5 --out .", status=2).err
    assert (folder / "report.md").read_text() == "my report"


def test_damage_is_noticed(cli, folder):
    saved = folder / "games.parquet"
    cli("run --out", saved)
    whole = saved.read_bytes()
    flipped = whole[:20_000] + bytes([whole[20_000] ^ 1]) + whole[20_001:]
    for content in (b"", whole[:5000], flipped):
        saved.write_bytes(content)
        assert "damaged" in cli("plot --out chart.svg", saved, status=2).err
    cli("run --out", saved)
    assert saved.read_bytes() == whole
    pd.DataFrame({"shots": [1]}).to_parquet(saved)
    assert "not one of simbattle's" in cli("replay", saved, status=2).err


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
@pytest.mark.slow
def test_plot_gives_the_same_bytes_whatever_the_users_settings(cli, folder, suffix, start):
    cli("run --rules sea-battle-touching --strategy easy --games 500 --out a.parquet")
    cli(f"plot a.parquet --out one.{suffix}")
    (folder / "matplotlibrc").write_text("font.size: 30\nlines.linewidth: 9\nsavefig.bbox: tight\n")
    again = [sys.executable, "-m", "simbattle", "plot", "a.parquet", "--out", f"two.{suffix}"]
    subprocess.run(again, check=True)
    chart = Path(f"one.{suffix}").read_bytes()
    assert chart.startswith(start)
    assert chart == Path(f"two.{suffix}").read_bytes()
    if suffix == "svg":
        assert b"sea-battle-touching, 500 games, seed 0" in chart
        assert b"random fire, exact" in chart


def test_tune_finds_a_strategy_that_run_confirms(cli):
    tuned = cli("tune --strategy hard --target 44 --games 5000 --json").json
    assert tuned["seed"] == 1
    assert tuned["mean"] == pytest.approx(44, abs=0.6)
    assert (
        cli("run --games 5000 --seed 1 --json --strategy", tuned["strategy"]).json["mean"]
        == tuned["mean"]
    )
    assert "from 38." in cli("tune --target 20 --games 5000", status=2).err


def test_tune_reaches_a_target_that_lies_below_both_ends(cli):
    tuned = cli("tune --strategy density:weight=1 --target 47 --games 3000 --json").json
    assert tuned["mean"] == pytest.approx(47, abs=0.6)


def test_plot_tells_two_files_of_one_strategy_apart(cli):
    for name in ("before", "after"):
        cli(f"run --games 9 --out {name}.parquet")
    cli("plot before.parquet after.parquet --out both.svg")
    assert all(f"hard, {name}:" in Path("both.svg").read_text() for name in ("before", "after"))


def test_bench_times_every_quick_bot(cli):
    bots = cli("bench --seconds 0.02 --workers 1 --json").json["bots"]
    assert {bot["strategy"] for bot in bots} == set(BOTS) - {"expert", "optimal"}
    shots = {
        bot["strategy"]: 1e9 / bot["games_per_second"] / bot["nanoseconds_per_shot"] for bot in bots
    }
    assert shots["random"] == pytest.approx(95.4, abs=2)


def test_help_and_list_load_nothing_heavy():
    code = f"""
import sys
from simbattle.bots.built_in import BuiltIn
from simbattle.cli.main import app
for words in [["--help"], ["list"], *([name, "--help"] for name in {COMMANDS})]:
    app(words, standalone_mode=False)
assert not {{"numba", "pandas", "numpy", "matplotlib"}} & set(sys.modules)
"""
    shown = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert shown.count("Examples:") == len(COMMANDS) + 1
    assert all(name in shown for name in BOTS)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --rules seabattle", "Did you mean 'sea-battle'"),
        ("run --strategy densty", "Did you mean 'density'"),
        ("run --strategy density:wieght=2", "Did you mean 'weight'"),
        ("run --strategy density:weight=0", "from 1 to 1,000"),
        ("run --strategy density:weight=2.5", "whole number"),
        ("run --strategy density:attention=nan", "from 0 to 1"),
        ("run --strategy density:weight", "weight must be"),
        ("run --strategy reader:fit=0.123", "steps of 0.01"),
        ("run --strategy hunt:weight=2", "no options"),
        ("run --board 27x5", "from 1 to 26"),
        ("run --board big", "such as 12x7"),
        ("run --fleet 5,x", "such as 5,4,3,3,2"),
        (f"run --fleet {'1,' * 33}", "1 to 32 ships"),
        ("run --board 4x4", "can't fit"),
        ("run --sunk lenght", "Did you mean 'length'"),
        ("run --sunk lengthy", "Did you mean 'length'"),
        ("run --numbers misses --sunk no", "setting 'no'. Choose"),
        ("plot file --kind median", "'median'. Choose"),
        ("run --out a\0b", "--out must be"),
        ("run --bot-timeout 0", "--bot-timeout must be"),
        ("run --games 0", "games must be"),
        ("run --seed -1", "seed must be"),
        ("run --workers 0", "workers must be"),
        ("run --out file/games.parquet", "can't write"),
        ("run --out .", "is a folder"),
        ("run --fleet 5 --fleets file --placement edges", "leave out the placement"),
        ("run --out games.csv", "games.parquet"),
        ("run --strategy bot.js", "exec:node bot.js"),
        ("verify --out file", "can't write"),
        ("verify --placement unifrom", "Did you mean 'uniform'"),
        ("compare hard", "two or more"),
        ("compare --theme drak", "Did you mean 'dark'"),
        ("tune --option weight --range 1:1.4 --target 40", "wider --range"),
        ("tune --strategy hunt --target 50", "no attention"),
        ("plot nothing.parquet", "can't read"),
        ("experiment nothing.toml", "can't read"),
        ("replay --game best", "give a parquet file"),
        ("replay --game -1", "--game must be"),
        ("replay --out game.txt", ".gif"),
        ("play --level impossible", "unknown strategy"),
        ("bench --seconds 0", "--seconds"),
        ("compare normal hard --label hard=Hard", "Give 'hard=Hard' to --labels"),
        ("compare easy density:weight=5 --label density:weight=5=Five", "to --labels"),
        ("odds E5,miss", "with --shots"),
        ("run hard --fleets 5,4,3", "use --fleet."),
        ("run hard --fleet fleets.txt", "use --fleets."),
        ("run before.parquet", "compare, plot or replay"),
        ("replay hard --strategy normal", "one strategy, not hard and normal"),
        ("play hard --level normal", "one strategy, not hard and normal"),
        ("count classic --rules hasbro", "one preset, not classic and hasbro"),
    ],
)
def test_bad_input_gets_one_message(cli, folder, command, message):
    (folder / "file").write_text("A1-A5")
    result = cli(command, status=2)
    assert message in result.err
    assert result.err.count("Error:") == 1
    assert not result.out
    assert not list(folder.rglob("*.parquet"))

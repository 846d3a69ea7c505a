"""The Python functions, against the commands and from the places where people call them."""

import inspect
import multiprocessing
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
import typer.main
from jupyter_client.manager import run_kernel
from matplotlib.figure import Figure

import simbattle
from simbattle import InputError, Rules, make_rules, simulate
from simbattle.cli.main import app
from tests.processes import ROOT

STUDY = 'games = 30\nstrategies = ["normal", "hard"]'
CALLS = {
    "run --strategy normal --games 30 --shoot-again --within 50 --misses": lambda: simbattle.run(
        "normal", games=30, shoot_again=True, within=50, misses=True
    ),
    "compare normal hard --games 30": lambda: simbattle.compare(["normal", "hard"], games=30),
    "verify --games 2000 --seed 2": lambda: simbattle.verify(games=2000, seed=2),
    "tune --target 44 --games 99": lambda: simbattle.tune("hard", target=44, games=99),
    "hide --games 300": lambda: simbattle.hide("hard", games=300),
    "experiment study.toml": lambda: simbattle.experiment("study.toml"),
    "count --board 4x5 --fleet 3,2": lambda: simbattle.count(board=(4, 5), fleet=np.array([3, 2])),
    "odds --board 5 --fleet 3 --shots B2:hit": lambda: simbattle.odds("B2 hit", board=5, fleet=[3]),
    "replay --strategy normal --game 3": lambda: simbattle.replay("normal", game=3),
}


def without_paths(value):
    if isinstance(value, list):
        return list(map(without_paths, value))
    if isinstance(value, dict):
        return {key: without_paths(v) for key, v in value.items() if key not in ("path", "report")}
    return value


@pytest.mark.parametrize("command", CALLS)
def test_a_function_gives_what_its_command_does_and_writes_nothing(cli, folder, capfd, command):
    (folder / "study.toml").write_text(STUDY)
    result = CALLS[command]()
    found, tables = result.to_dict(), result.tables
    assert all(isinstance(table, pd.DataFrame) and len(table) for table in tables.values())
    assert "±" not in "".join(table.to_csv() for table in tables.values())
    assert "<table" in result._repr_html_()
    assert command.startswith("count") or isinstance(result.plot(), Figure)
    assert [path.name for path in folder.iterdir()] == ["study.toml"]
    assert capfd.readouterr() == ("", "")
    assert found == without_paths(cli(command, "--json").json)


def test_every_option_of_a_command_is_a_keyword():
    of_printing = {"json", "quiet", "format", "transcript", "step"}
    for name, command in typer.main.get_command(app).commands.items():
        if name not in ("play", "list", "bench"):
            options = (each.opts[0] for each in command.params if each.opts[0].startswith("--"))
            flags = {flag.lstrip("-").replace("-", "_") for flag in options}
            flags -= {"strategy"} if name == "compare" else set()  # its first argument
            assert flags - of_printing <= set(
                inspect.signature(getattr(simbattle, name)).parameters
            )


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("run", {"games": 5}),
        ("compare", {"games": 5}),
        ("verify", {"games": 5}),
        ("tune", {"games": 5, "target": 44}),
        ("hide", {"games": 200}),
        ("experiment", {"file": "study.toml"}),
        ("count", {"board": 4, "fleet": [2]}),
        ("odds", {"board": 4, "fleet": [2]}),
        ("replay", {}),
        ("plot", {"files": ROOT / "tests/samples/games-1.parquet"}),
        ("load", {"path": ROOT / "tests/samples/games-1.parquet"}),
    ],
)
def test_any_bad_value_is_an_input_error_that_names_no_flag(folder, function, arguments):
    (folder / "study.toml").write_text(STUDY)
    call = getattr(simbattle, function)
    for name in [*inspect.signature(call).parameters, "no_such_option"]:
        for value in (-1.5j, [{}]):
            with pytest.raises(InputError) as raised:
                call(**arguments | {name: value})
            assert " --" not in str(raised.value), name


def test_rules_by_name_are_that_preset():
    assert Rules("battlesweeper") == make_rules("battlesweeper")
    assert (Rules("battlesweeper").numbers, len(Rules("battlesweeper").fleet)) == ("opened", 10)
    assert Rules("classic", width=8).name == "classic board=8x10"


def test_saved_games_open_with_their_moves(folder):
    played = simbattle.run("normal", games=20, out="games.parquet")
    loaded = simbattle.load("games.parquet")
    assert loaded.to_dict() == played.to_dict()
    assert loaded.to_frame().equals(pd.read_parquet("games.parquet"))
    assert loaded.moves().groupby("game").shot.max().tolist() == loaded.to_frame().shots.tolist()


def test_charts_go_on_the_callers_axes():
    result, figure = simbattle.compare({"a": "normal", "b": "hard"}, games=20), Figure()
    left, right = figure.subplots(1, 2)
    assert result.plot("finished", ax=left) is figure
    assert result.plot("first-shot", right) is figure
    best_first = [text.get_text()[0] for text in left.get_legend().get_texts()][:2]
    assert best_first == ["b", "a"]


def test_one_thread_leaves_anothers_bot_alone(folder):
    shutil.copy(ROOT / "docs/examples/bot.py", folder)
    with ThreadPoolExecutor() as threads:
        long = threads.submit(simulate, strategy="bot.py:shoot", games=60, workers=1)
        while not long.done():
            simulate(games=5)
        assert len(long.result()) == 60


def test_inside_a_worker_of_the_callers_own_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(simulate, kwds={"games": 99, "workers": 2}).equals(simulate(games=99))


@pytest.mark.slow
def test_in_a_jupyter_kernel(folder):
    shown = []

    def keep(message):
        if message["msg_type"] in ("execute_result", "error"):
            shown.append(message["content"].get("data") or message["content"])

    with run_kernel() as kernel:
        for code in (
            "import simbattle; result = simbattle.compare(games=200, workers=2); result",
            "result.plot()",
            "simbattle.plot(result.runs['hard'])",
        ):
            kernel.execute_interactive(code, output_hook=keep, timeout=200)
    assert "<table" in shown[0]["text/html"]
    assert all("image/png" in each for each in shown[1:]) and len(shown) == 3


class Sweeper:
    def __init__(self, start=0):
        self.start = start

    def __call__(self, view, rng):
        return divmod(int(np.roll(view.open, -self.start).argmax() + self.start) % 100, 10)


def test_functions_of_one_name_keep_their_own_saved_games(folder):
    bots = {f"from {start}": partial(Sweeper, start=start) for start in (0, 50)}
    options = {"games": 5, "out": "saved", "workers": 1}
    first = simbattle.compare(bots, **options).runs
    again = simbattle.compare(dict(reversed(bots.items())), reuse=True, **options).runs
    assert not first["from 0"].to_frame().shots.equals(first["from 50"].to_frame().shots)
    assert all(again[label].to_frame().equals(first[label].to_frame()) for label in bots)


def test_a_tuned_class_is_ready_to_run():
    target = simbattle.run(Sweeper, games=5).to_dict()["mean"]
    tuned = simbattle.tune(Sweeper, option="start", range=(0, 3), target=target, games=5)
    assert simbattle.run(tuned.strategy, games=5, seed=1).to_frame().equals(tuned.to_frame())

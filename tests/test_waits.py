"""Work that is left out when it isn't needed, and waits that show that they are alive."""

import logging
import sys
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

import simbattle
from simbattle import waits
from simbattle.analysis.summary import Summary
from simbattle.reports.charts import chart, figures
from simbattle.runs.execution import ahead
from simbattle.runs.execution.workers import Workers
from simbattle.runs.storage import parquet
from tests.processes import finish, start, wait_until

STUDY = 'out = "figures"\ngames = 200\nstrategies = ["easy", "normal"]\n'
BOTH = ["Intervals", "Curves"]


def test_an_unchanged_verify_loads_no_compiler_and_no_charts_and_writes_nothing(
    cli, folder, monkeypatch
):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*.*")}

    shown, before = cli("verify --games 2000 --out checked").out, stamps()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    out, err = finish(start("verify --games 2000 --out checked"))
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "numpy" in imported
    assert not imported & {"numba", "matplotlib", "pandas"}
    assert (out, stamps()) == (shown, before)


@pytest.fixture
def redrawn(folder, monkeypatch):
    """Runs a study with two charts, and gives the kinds of those that it drew."""
    drawn, render = [], figures.render
    monkeypatch.setattr(
        figures, "render", lambda *a: drawn.append(type(a[0]).__name__) or render(*a)
    )

    def run(more="", means="", **options):
        drawn.clear()
        charts = f'charts = [{{kind = "means"{means}}}, "finished"]\n'
        (folder / "study.toml").write_text(STUDY + charts + more)
        simbattle.experiment("study.toml", **options)
        return list(drawn)

    assert run() == BOTH
    return run


def test_only_the_charts_that_changed_are_drawn(redrawn, folder):
    assert redrawn() == redrawn('description = "New"') == redrawn(force=True) == []
    (means := folder / "figures/means.svg").write_text((first := means.read_text()) + " ")
    assert redrawn(force=True) == ["Intervals"]
    assert means.read_text() == first
    (folder / "figures/finished.svg").unlink()
    assert redrawn() == ["Curves"]
    assert redrawn(means=', title = "Mine"') == ["Intervals"]
    assert "Mine" in means.read_text()


@pytest.mark.parametrize("change", [{"seed": 1}, {"theme": "dark"}, {"labels": {"easy": "E"}}])
def test_other_games_or_another_look_redraw_the_charts(redrawn, change):
    assert redrawn(**change) == BOTH


def test_an_edited_style_or_an_upgrade_redraws_the_charts(redrawn, folder, monkeypatch):
    for size, drawn in [(8, BOTH), (8, []), (9, BOTH)]:
        (folder / "own.mplstyle").write_text(f"font.size: {size}")
        assert redrawn(style="own.mplstyle") == drawn
    monkeypatch.setattr(chart, "_drawing_code", chart._drawing_code.__wrapped__)
    monkeypatch.setattr(chart, "version", lambda _package: "99")
    assert redrawn(style="own.mplstyle") == BOTH


def test_force_redraws_the_charts_that_have_a_style(redrawn):
    styled = ', style = "ggplot"'
    assert redrawn(means=styled) == redrawn(means=styled, force=True) == ["Intervals"]
    assert redrawn(style="bmh") == redrawn(style="bmh", force=True) == BOTH


def test_a_failure_to_play_is_not_one_to_write(folder, monkeypatch):
    play = Workers.stretches

    def failing(*arguments):
        yield next(play(*arguments))
        raise OSError("no more processes")

    monkeypatch.setattr(Workers, "stretches", failing)
    with pytest.raises(OSError, match="no more processes"):
        simbattle.run("normal", games=9000, workers=1, out="games.parquet")
    assert not [*folder.glob("*.parquet"), *folder.glob(".*.tmp")]


def test_a_new_file_is_written_during_play_and_never_read_back(folder, monkeypatch):
    play, sizes = Workers.stretches, []

    def watched(*arguments):
        for batch in play(*arguments):
            sizes.append(sum(path.stat().st_size for path in folder.glob(".*.tmp")))
            yield batch

    with monkeypatch.context() as patch:
        patch.setattr(Workers, "stretches", watched)
        patch.setattr(parquet, "_ROW_GROUP", 1 << 14)
        patch.delattr(parquet.SavedGames, "_stored")
        played = simbattle.run("normal", games=400_000, workers=1, out="games.parquet").to_dict()
    assert sizes[-1] > 0
    saved = simbattle.load("games.parquet")
    assert saved.to_dict() == played
    assert np.array_equal(
        saved.to_frame().shots, simbattle.simulate("sea-battle", "normal", 400_000).shots
    )


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(waits, "_GLANCE_SECONDS", 0.001)


def test_a_wait_ticks_on_a_terminal_and_is_wiped_before_any_result(
    hurried, capsys, caplog, monkeypatch
):
    caplog.set_level(logging.INFO, "simbattle")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with waits.ticking():
        with waits.waiting("Counting"):
            for seconds in (30, 40):
                waits._under_way[-1].began = time.monotonic() - seconds
                wait_until(lambda s=seconds: waits._line._text == f"Counting: {s} s")
        *drawn, last = filter(None, capsys.readouterr().err.replace("\x1b[K", "").split("\r"))
    assert {"Counting: 30 s", "Counting: 40 s"} <= set(drawn)
    assert last == " " * len("Counting: 40 s")


def test_a_wait_is_told_seldom_in_a_pipe_and_never_when_quiet(caplog, capsys, monkeypatch):
    with waits.waiting("Counting"):
        wait = waits._under_way[-1]
        for level, seconds in [(logging.INFO, range(100)), (logging.ERROR, range(100, 500))]:
            caplog.set_level(level, "simbattle")
            monkeypatch.setattr(sys.stderr, "isatty", lambda level=level: level == logging.ERROR)
            for second in seconds:
                wait.began = time.monotonic() - second
                waits._tick(wait)
    assert caplog.messages == [f"Counting: {second} s so far..." for second in (15, 30, 60)]
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "activity"),
    [
        ("count --board 4 --fleet 2", "Counting layouts"),
        ("odds --board 4 --fleet 2", "Working out the odds"),
        ("run optimal --board 4x2 --fleet 2 --games 1", "Solving the game"),
    ],
)
def test_exact_work_is_a_wait_that_the_commands_show(hurried, cli, monkeypatch, command, activity):
    class Held(list):
        """Keeps the work from starting until it has been seen."""

        def append(self, wait):
            super().append(wait)
            assert wait.activity != activity or seen.wait(timeout=60)

    seen = threading.Event()
    monkeypatch.setattr(waits, "_under_way", Held())
    monkeypatch.setattr(waits, "_tick", lambda wait: wait.activity == activity and seen.set())
    cli(command)
    assert seen.is_set()


@pytest.mark.parametrize("compiles", [False, True])
def test_a_second_core_is_used_only_when_the_first_has_to_compile(hurried, monkeypatch, compiles):
    jobs = []
    monkeypatch.setattr(ahead, "usable_cores", lambda: 2)
    monkeypatch.setattr(ahead.Pool, "start", lambda _pool, job: jobs.append(job.args[0].bot.spec))
    played = [simbattle.run(name, games=1).summary.run.setup for name in ("easy", "normal", "hard")]
    with ahead.compiling(played, []), waits.waiting("Working", compiles):
        seen = []
        with waits.watching(seen.append):
            wait_until(lambda: len(seen) > 20 and (jobs or not compiles))
    assert jobs == ["density", "hunt"] * compiles


@pytest.mark.parametrize("has_worker", [False, True])
def test_a_compiling_worker_lasts_until_the_luck_is_taken_out(monkeypatch, has_worker):
    @contextmanager
    def compiling(*_arguments):
        yield SimpleNamespace(is_set=lambda: has_worker)
        steps.append("end")

    steps = []
    monkeypatch.setattr(ahead, "compiling", compiling)
    monkeypatch.setattr(Summary, "adjusted", property(lambda _summary: steps.append("luck")))
    simbattle.run("easy", games=9, adjust=True)
    simbattle.compare(["easy", "normal"], games=9, adjust=True)
    assert steps == (["luck", "end", "luck", "luck", "end"] if has_worker else ["end", "end"])

"""Outcomes and failures are stored whole, and games may be stored in any order."""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import simbattle
from simbattle import make_rules
from simbattle.game.outcomes import Cause, Failure, Outcome
from simbattle.runs.batches import Batch, Stretch, joined
from simbattle.runs.games import Games
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage import parquet
from simbattle.runs.storage.journal import Journal
from simbattle.runs.storage.store import Store
from simbattle.user_bots.parsing import parse_strategy
from tests.runs.test_growth import SAMPLES, SWEEP, numbers

FINISHED, UNFINISHED, FORFEITED = Outcome
RULES = make_rules("classic", board="4x4", fleet="3,2")
FAILURES = (
    Failure(1, Cause.TIMEOUT, "it took too long."),
    Failure(3, Cause.RAISED, 'it raised "½"\n\0.', "Traceback\n  é"),
    Failure(4, Cause.TIMEOUT, "it took too long again."),
)
GAMES = Batch(
    np.array([7, 0, 16, 3, 0, 16], np.int16),
    np.concatenate([np.arange(shots, dtype=np.uint16) for shots in (7, 16, 3, 16)]),
    np.array([FINISHED, FORFEITED, UNFINISHED, FORFEITED, FORFEITED, FINISHED], np.uint8),
    FAILURES,
)
EACH_GAME = [Stretch(0, GAMES).within(range(game, game + 1)) for game in range(6)]


@pytest.fixture
def run(folder):
    (folder / "bot.py").write_text(SWEEP)
    return Run(Setup(RULES, parse_strategy("bot.py:shoot", "classic").bot), "mine", 6)


def check_all_there(batches):
    found = joined(list(batches))
    assert found.is_like(GAMES)
    assert found.failures == FAILURES


def store(run, stretches):
    held = Store(Path(), "games.parquet", reuse=True).games_of(run)
    with held.opened():
        held.extend(stretches, run.games)
    return held


@pytest.mark.parametrize("in_memory", [0, 100])
def test_a_file_keeps_outcomes_failures_and_the_shots_really_fired(run, monkeypatch, in_memory):
    monkeypatch.setattr(parquet, "IN_MEMORY", in_memory)
    monkeypatch.setattr(parquet, "_ROW_GROUP_WITH_CELLS", 2)
    check_all_there(store(run, [Stretch(0, GAMES)]).batches(with_cells=True))
    rows = pd.read_parquet("games.parquet")
    assert rows.shots.tolist() == [7, 16, 16, 16, 16, 16]
    assert rows.outcome.tolist() == [Outcome(each).name.lower() for each in GAMES.outcomes]
    assert rows.cause.dropna().to_dict() == {1: "timeout", 3: "raised", 4: "timeout"}
    loaded = simbattle.load("games.parquet")
    assert loaded.to_frame().equals(rows.loc[:, :"outcome"])
    found = loaded.to_dict()
    assert (found["mean"], found["unfinished"], found["forfeited"]) == (14.5, 1, 3)
    assert found["failures"] == [
        {"cause": "timeout", "games": 2, "game": 1, "message": FAILURES[0].message},
        {"cause": "raised", "games": 1, "game": 3, "message": FAILURES[1].message},
    ]


def test_games_that_all_failed_before_a_shot_still_have_their_cells(run):
    batch = EACH_GAME[1].batch._replace(failures=(FAILURES[0]._replace(game=0),))
    run = replace(run, games=1)
    assert Games(run, store(run, [Stretch(0, batch)])).has_logs


def test_the_file_is_the_same_in_whatever_order_the_games_came(run, folder):
    files = set()
    for seed in range(4):
        store(run, random.Random(seed).sample(EACH_GAME, 6))
        files.add((folder / "games.parquet").read_bytes())
        (folder / "games.parquet").unlink()
    assert len(files) == 1


@given(order=st.permutations(range(6)), kept=st.integers(0, 6), start=st.integers(0, 6))
def test_a_journal_knows_its_gaps(run, folder, order, kept, start):
    def reopened():
        return Journal(folder / "games.parquet", run.setup)

    journal = reopened()
    journal.restart(0)
    for game in order[:kept]:
        journal.add(EACH_GAME[game])
    for each in (journal, reopened()):
        assert [game for gap in each.missing(6) for game in gap] == sorted(order[kept:])
        assert sum(batch.games for batch in each.batches()) == min(order[kept:], default=6)
    for game in order[kept:]:
        reopened().add(EACH_GAME[game])
    check_all_there(reopened().batches())
    reopened().start_at(start)
    assert [each.start for each in reopened().stretches()] == list(range(start, 6))


@pytest.mark.parametrize(("theirs", "is_merged"), [([1, 3], True), ([3, 4], False)])
def test_journals_are_merged_only_if_shared_games_show_that_they_agree(
    run, folder, theirs, is_merged
):
    ours, other = (Journal(folder / name, run.setup) for name in ("ours", "other"))
    for journal, games in ((ours, [1, 5]), (other, theirs)):
        for game in games:
            journal.add(EACH_GAME[game])
    ours.take_over(other.path, 0, other.stretches)
    assert [each.start for each in ours.stretches()] == ([1, 3, 5] if is_merged else [1, 5])
    assert other.path.exists() != is_merged


@pytest.mark.parametrize("strategy", ["bot.py:shoot", "hunt"])
def test_a_run_plays_only_its_journals_gaps_and_loses_no_later_game(
    cli, run, folder, played, strategy
):
    whole = simbattle.run(strategy, rules=RULES, games=9, workers=1)
    games, journal = whole.summary.games, Journal(folder / "g.parquet", whole.summary.run.setup)
    everything = Stretch(0, joined(list(games.batches(with_cells=True))))
    for game in (7, 2, 1, 5):
        journal.add(everything.within(range(game, game + 1)))
    played.clear()
    command = f"run {strategy} --rules classic --board 4x4 --fleet 3,2 --reuse --out g.parquet"
    assert "Going on from 2 finished games" in cli(command, "--games", 4).err
    assert numbers(played) == [0, 3]
    cli(command, "--games", 9)
    assert numbers(played) == [4, 6, 8]
    assert simbattle.load("g.parquet").to_frame().equals(whole.to_frame())
    assert not list(folder.glob("*.unfinished"))


def test_a_journal_of_format_2_is_changed_only_to_add_to_it(cli, folder):
    shutil.copytree(SAMPLES / "games-2", folder, dirs_exist_ok=True)
    [path] = folder.glob("*.unfinished")
    for name in ("bot.py", "fleets.txt"):
        shutil.copy(SAMPLES / "experiment-1-own-bot" / name, folder)
    options = {"board": "5x4", "fleet": "3,2,1", "fleets": "fleets.txt", "games": 9}
    games = simbattle.run("bot.py:shoot", **options).summary.games
    journal = Journal(folder / "games.parquet", games.run.setup)
    assert (journal.start, journal.stop) == (4, 7)
    assert path.read_bytes() == (SAMPLES / "games-2" / path.name).read_bytes()
    journal.add(Stretch(7, joined(list(games.batches(True, start=7)))))
    kept = Journal(folder / "games.parquet", games.run.setup).batches()
    assert joined(list(kept)).is_like(joined(list(games.batches(True, start=4))))


def test_the_samples_of_format_3(cli, folder, played):
    shutil.copytree(SAMPLES / "games-3", folder, dirs_exist_ok=True)
    saved = simbattle.load("games.parquet").to_dict()
    command = "run bot.py:shoot --board 5x4 --fleet 3,2,1 --max-shots 12 --on-failure forfeit"
    fresh = cli(f"{command} --games 8 --json --out fresh.parquet").json
    assert saved | {"path": ""} == fresh | {"path": ""}
    assert saved["unfinished"] > 0 < saved["forfeited"]
    played.clear()
    cli(f"{command} --games 16 --reuse --out games.parquet")  # the journal has 8, 9 and 12 to 14
    assert numbers(played) == [10, 11, 15]
    cli(f"{command} --games 16 --out unbroken.parquet")
    grown, unbroken = (pd.read_parquet(f"{name}.parquet") for name in ("games", "unbroken"))
    assert grown.loc[:, :"cause"].equals(unbroken.loc[:, :"cause"])

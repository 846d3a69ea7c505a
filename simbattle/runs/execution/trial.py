"""Finding out whether a user's bot plays the same games in every process.

Before a run, a fresh copy of the bot plays a little of it. Those shots are then held against the
run's own. That shows up chance that isn't seeded, and whatever a process keeps from game to game.
"""

import logging
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np

from simbattle.bots.interface import Bot
from simbattle.runs.batches import Batch, Stretch
from simbattle.runs.execution.chunks import Chunk
from simbattle.runs.setup import Run, Setup

FEWEST_GAMES = 10
_MOST_GAMES = 10
_passed: WeakSet[Any] = WeakSet()
"""The caller's objects that repeated. A notebook or a training loop plays the same one often."""
_log = logging.getLogger(__name__)


class Trial(NamedTuple):
    chunk: Chunk
    played: Batch


def is_due(bot: Bot, games: int) -> bool:
    with suppress(TypeError):  # not every object can be hashed
        if _object_of(bot) in _passed:
            return False
    return not bot.traits.fixed and games >= FEWEST_GAMES


def chunk_for(setup: Setup, games: range, early: bool) -> Chunk:
    """About a hundredth of these games' shots: of the last games, or of those after the first."""
    cells, at_once = setup.rules.cells, setup.bot.terms.concurrency
    allowed = math.ceil(len(games) * cells / 200)  # a game takes about half of the cells
    tried = min(max(len(games) // 100, 1), _MOST_GAMES)
    shots = min(allowed, cells)
    if at_once > 1:  # side by side, they take far less time than one long game
        tried = min(at_once, _MOST_GAMES, len(games) - 1, allowed)
        shots = min(allowed // tried, cells)
    first = games.start + 1 if early else games.stop - tried
    return Chunk(setup.narrowed(first, first + tried), first, first + tried, True, shots)


def judged(stretches: Iterable[Stretch], run: Run, trial: Trial) -> Iterator[Stretch]:
    """The same games, with a warning if the trial went otherwise."""
    tried = dict(enumerate(_games(trial.played), trial.chunk.start))
    repeats = True
    for stretch in stretches:
        for game in filter(range(stretch.start, stretch.stop).__contains__, tried):
            [played] = _games(stretch.within(range(game, game + 1)).batch)
            shots = min(len(played), len(tried[game]))
            differing = np.flatnonzero(played[:shots] != tried[game][:shots])
            if repeats and len(differing):
                repeats = False
                _warn(run, game, differing[0] + 1)
        yield stretch
    if repeats:
        with suppress(TypeError):
            _passed.add(_object_of(run.setup.bot))


def _object_of(bot: Bot) -> Any:
    return getattr(bot, "target", None)


def _games(batch: Batch) -> list[Any]:
    assert batch.cells is not None
    return np.split(batch.cells, np.cumsum(batch.shots)[:-1])


def _warn(run: Run, game: int, shot: int) -> None:
    advice = "Take all randomness from the given rng or seed, and keep nothing between games."
    if run.setup.bot.traits.live:
        advice += " If it goes through a set, sort that first: its order differs in each process."
    _log.warning(
        "%s doesn't repeat its games: a second copy of it fired elsewhere in game %s, shot %s. So "
        "another run, a replay or a check of an experiment will give other results, and they may "
        "differ by more than the intervals say. %s",
        run.label,
        game,
        shot,
        advice,
    )

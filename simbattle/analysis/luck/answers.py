"""Replaying games as questions to one ship at a time, with every answer that it might have given.

A shot asks each ship "do you cover this cell?", and a number asks "how many of these eight cells?".
With the other ships held in place, those answers settle all that the referee says, under any rules.
An answer's *surprise* is 1 if it was given, else 0, less its chance, and so has mean 0.
Those of one question add up to 0, so the answer "none" would say nothing new, and is left out.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from simbattle.analysis.luck.chances import (
    answering,
    chance_of,
    how_many,
    is_in_doubt,
    list_candidates,
    listed,
    meeting,
    narrow,
    without,
)
from simbattle.analysis.luck.descriptions import (
    FEATURES,
    NEARNESS,
    NUMBER,
    SHOT,
    Situation,
    describe,
    survey,
)
from simbattle.engine.geometry import around, kept_clear
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.referee import Secret, fire, sink, start_game
from simbattle.engine.tables import CompiledRules, Tables, tables_for
from simbattle.game.rules import Rules
from simbattle.jit.bits import Bits, count, first, nothing, only, stride
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.structs import Struct
from simbattle.jit.tuples import write_at

_MOST_COVERED = 3  # of a water cell's neighbours, by a straight ship
_MOST_ANSWERS = 1 + 1 + _MOST_COVERED  # by one ship about one cell: shot, nearness, number
_BATCH = 8192  # answers; they stay in the CPU's cache


class Answers(NamedTuple):
    """A row for each possible answer, in whole games. Game g's rows end at `ends[g]`."""

    surprises: NDArray[np.float64]
    descriptions: NDArray[np.float32]
    ends: NDArray[np.int64]

    def sum_by_game(self, worth: NDArray) -> NDArray[np.float64]:
        """Games × columns: the surprises times their rows of `worth`, summed."""
        rows = len(self.surprises)
        by_game = self.surprises, np.arange(rows), np.append(0, self.ends)
        return csr_array(by_game, shape=(len(self.ends), rows)) @ worth


class Replay(Struct):
    def __init__(self, tables: Tables, rows: int) -> None:
        self.situation = Situation(tables)
        self.rows = 0
        self.surprises = np.zeros(rows)
        self.descriptions = np.zeros(rows * FEATURES, np.float32)
        super().__init__(tables.grid)


def possible_answers(
    rules: Rules, fleets: NDArray, shots: NDArray, cells: NDArray
) -> Iterator[Answers]:
    """Those of all the games, in batches. The next batch overwrites the last."""
    tables = tables_for(rules)
    most_in_a_game = rules.cells * len(rules.fleet) * _MOST_ANSWERS
    replay = Replay(tables, _BATCH + most_in_a_game)
    structs = tables.struct, Secret(tables.grid), Knowledge(tables.grid), replay
    # Copies of one type, so that one compiled kernel serves every caller.
    games = [np.array(part, np.int32, order="C") for part in (fleets, shots, cells)]
    ends, done = np.zeros(len(shots), np.int64), 0
    while done < len(shots):
        start, done = done, _REPLAY_BATCH(*structs, *games, ends, done)
        descriptions = replay.descriptions.reshape(-1, FEATURES)
        yield Answers(
            replay.surprises[: replay.rows], descriptions[: replay.rows], ends[start:done]
        )


def _replay_batch(
    rules: CompiledRules,
    secret: Secret,
    view: Knowledge,
    replay: Replay,
    fleets: Any,
    shots: Any,
    cells: Any,
    ends: Any,
    game: int,
) -> int:
    """Fill a batch from this game on, and return the first game that is left."""
    situation, replay.rows = replay.situation, 0
    while game < len(shots) and replay.rows < _BATCH:
        fleet = fleets[game]
        start_game(rules, secret, view, fleet)
        list_candidates(rules, situation.candidates, fleet)
        for ship in range(rules.ships):
            situation.hits[ship], situation.unhit[ship] = nothing(view.open), rules.lengths[ship]
            situation.sensed[ship] = False
        for shot in range(shots[game]):
            row, column = divmod(cells[game, shot], rules.width)
            target = only(view.open, row * stride(view.open) + column)
            if not target & view.open:  # a wasted shot asks nothing
                continue
            situation.open, numbered = view.open & ~target, view.numbered
            _focus(rules, situation, fleet, target, numbered, secret.cells & view.open)
            _ask(rules, replay, fleet, SHOT, target)
            if target & secret.cells:
                _note_hit(rules, situation, fleet, target)
            if fire(rules, secret, view, target):
                sink(rules, secret, view)
            # The view now gives these numbers away, so the situation takes them one at a time.
            while numbered != view.numbered:
                cell = only(numbered, first(view.numbered & ~numbered))
                situation.open &= ~cell
                _focus(rules, situation, fleet, cell, numbered, secret.cells & view.open)
                _ask(rules, replay, fleet, NUMBER, around(cell))
                numbered |= cell
        ends[game] = replay.rows
        game += 1
    return game


_REPLAY_BATCH = Kernel(_replay_batch, label="the luck adjustment")


@inlined
def _focus(
    rules: CompiledRules, situation: Situation, fleet: Any, cell: Bits, numbered: Bits, unhit: Bits
) -> None:
    """Before a question about `cell`. A number is spent when its ship cells have all been hit."""
    situation.unsure = situation.open & ~around(numbered & ~around(unhit))
    situation.clued = situation.unsure & around(numbered)
    situation.nearby = around(cell)
    for ship in range(rules.ships):
        situation.unhit_nearby[ship] = count(rules.covers[fleet[ship]] & unhit & situation.nearby)


@routine
def _ask(rules: CompiledRules, replay: Replay, fleet: Any, kind: int, asked: Bits) -> None:
    """How many of the `asked` cells does each ship cover?"""
    situation, candidates = replay.situation, replay.situation.candidates
    for ship in range(rules.ships):
        situation.met[ship] = 0
        if asked & candidates.reach[ship]:
            met = how_many(meeting(candidates, ship, asked))
            situation.met[ship] = met / how_many(listed(candidates, ship))
    for ship in range(rules.ships):
        if situation.met[ship]:
            _add_answers(rules, replay, ship, kind, asked, rules.covers[fleet[ship]])
        if kind == SHOT and situation.unhit[ship] and not rules.touching:
            _add_nearness(rules, replay, ship, rules.covers[fleet[ship]])
    for ship in range(rules.ships):
        if situation.met[ship]:
            given = count(rules.covers[fleet[ship]] & asked)
            situation.sensed[ship] |= given > 0
            narrow(candidates, ship, answering(candidates, ship, asked, given))


@inlined
def _add_answers(
    rules: CompiledRules, replay: Replay, ship: int, kind: int, asked: Bits, truth: Bits
) -> None:
    situation, candidates = replay.situation, replay.situation.candidates
    for answer in range(1, 2 if kind == SHOT else _MOST_COVERED + 1):
        left = answering(candidates, ship, asked, answer)
        if is_in_doubt(candidates, ship, left):
            others, chance = survey(rules, situation, ship), chance_of(candidates, ship, left)
            hit = asked if kind == SHOT else nothing(asked)
            features = describe(rules, situation, others, ship, kind, answer, hit, left, chance)
            _add(replay, (count(truth & asked) == answer) - chance, features)


@inlined
def _add_nearness(rules: CompiledRules, replay: Replay, ship: int, truth: Bits) -> None:
    """Does the ship lie next to the shot? Nobody is told, so this narrows nothing.

    If it does, the other ships' chances at that cell are 0, which the player couldn't know. That
    puts noise into their surprises, and this surprise takes it out again.
    """
    situation, candidates = replay.situation, replay.situation.candidates
    near = meeting(candidates, ship, situation.nearby)
    if is_in_doubt(candidates, ship, near):
        others = survey(rules, situation, ship)
        if others.stake:
            chance, no_hit = chance_of(candidates, ship, near), nothing(situation.open)
            features = describe(rules, situation, others, ship, NEARNESS, 1, no_hit, near, chance)
            _add(replay, bool(truth & situation.nearby) - chance, features)


@inlined
def _add(replay: Replay, surprise: float, features: tuple[float, ...]) -> None:
    write_at(replay.descriptions, replay.rows * FEATURES, features)
    replay.surprises[replay.rows] = surprise
    replay.rows += 1


@inlined
def _note_hit(rules: CompiledRules, situation: Situation, fleet: Any, target: Bits) -> None:
    candidates = situation.candidates
    for ship in range(rules.ships):
        if rules.covers[fleet[ship]] & target:
            situation.hits[ship] |= target
            situation.unhit[ship] -= 1
            if not situation.unhit[ship]:
                candidates.reach[ship] = nothing(target)  # so that it is asked no more
        elif kept_clear(rules, target) & candidates.reach[ship]:
            too_near = meeting(candidates, ship, kept_clear(rules, target))
            narrow(candidates, ship, without(listed(candidates, ship), too_near))

"""`density`: the cell that the most ship positions cover, favouring those through hits."""

from functools import partial

import numpy as np

from simbattle.bots import hunt
from simbattle.bots.heat import (
    Heat,
    best_through_hits,
    clear_of_hits,
    heat_of,
    heat_through_hits,
    hitless_heat,
    in_reach,
    room_for_ships,
    sole_run,
)
from simbattle.bots.tally import Tally, most_covered
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.lockstep import GAMES, InLockstep, LockstepView
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, first, prefer, rest, stride, unfolded
from simbattle.jit.grid import ONE_WORD
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import highest, top_cells
from simbattle.jit.lockstep_bits import lanes_for, occupied_lanes, put, take
from simbattle.jit.streams import CERTAIN, RandomBits
from simbattle.jit.structs import Fixed, Struct, local


class Survey(Struct):
    """The games in lockstep, by group, where they can be read one at a time."""

    def __init__(self, tables: Tables) -> None:
        grid, lanes = tables.grid, lanes_for(tables.grid)
        self.lanes = Fixed(lanes)
        self.with_hits = 0  # a bit for each game
        self.room, self.hits, self.rows, self.columns = (
            grid.bits_array(GAMES // lanes, lanes) for _ in range(4)
        )
        # A word for each game: its ships, each `sole_run`, and what `best_through_hits` gave.
        words = partial(ONE_WORD.bits_array, GAMES // lanes, lanes)
        self.afloat = words()
        self.row, self.row_start, self.in_row = words(), words(), words()
        self.column, self.column_start, self.in_column = words(), words(), words()
        super().__init__(grid)


class State(Struct):
    def __init__(self, tables: Tables, weight: int, attention: float) -> None:
        self.attention = hunt.attention_threshold(attention)
        self.heat = Heat(tables, weight)
        # No cell lies in more positions than this, so one more hit outweighs any number of them.
        self.hits_decide = weight > 2 * sum(tables.rules.fleet) and not tables.rules.named_hits
        self.keeps_scores = False  # the short cuts below never work out every score
        self.survey = Survey(tables)
        self.tally = Tally(tables)
        super().__init__(tables.grid)


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    if hunt.is_distracted(state.attention, random_bits):
        return hunt.targets(rules, view, state, random_bits)
    heat, hits = state.heat, view.unresolved
    allowed = room_for_ships(heat, view, view.open)
    if not hits and not state.keeps_scores:
        scores = hitless_heat(heat, allowed, hits, view.afloat)
        return (scores == highest(scores)) & view.open
    if state.hits_decide and not state.keeps_scores:
        row, column = in_reach(heat, allowed, hits)
        runs = sole_run(row, hits, 1), sole_run(column, hits, stride(hits))
        in_row, in_column = best_through_hits(heat, runs[0], runs[1], view.afloat)
        best = unfolded(in_row, row) | unfolded(in_column, column)
        if rest(best):
            return top_cells(hitless_heat(heat, allowed, hits, view.afloat), best)
        if best:
            return best
    return top_cells(heat_of(rules, heat, view, allowed), view.open)


@inlined
def _survey(rules: CompiledRules, view: LockstepView, state: State) -> None:
    survey, group, hits = state.survey, view.group, view.unresolved
    room = room_for_ships(state.heat, view, view.open)
    row, column = in_reach(state.heat, room, hits)
    survey.room[group], survey.hits[group], survey.afloat[group] = room, hits, view.afloat
    survey.rows[group], survey.columns[group] = row, column
    survey.row[group], survey.row_start[group] = sole_run(row, hits, 1)
    survey.column[group], survey.column_start[group] = sole_run(column, hits, stride(hits))
    survey.with_hits |= occupied_lanes(hits) << group * survey.lanes


@inlined
def _follow_hits(state: State) -> None:
    """Narrow each game with hits down to the cells that gain most from them.

    Each step is taken for all the games that need it, so that the CPU can foresee it.
    """
    heat, survey = state.heat, local(state.survey)
    games, unsettled, state.survey.with_hits = survey.with_hits, 0, 0
    while games:
        game, games = first(games), rest(games)
        row = take(survey.row, 0, game), take(survey.row_start, 0, game)
        column = take(survey.column, 0, game), take(survey.column_start, 0, game)
        in_row, in_column = best_through_hits(heat, row, column, take(survey.afloat, 0, game))
        put(survey.in_row, 0, game, in_row)
        put(survey.in_column, 0, game, in_column)
        unsettled |= (not in_row | in_column) << game
    while unsettled:
        game, unsettled = first(unsettled), rest(unsettled)
        group, lane = divmod(game, survey.lanes)
        room, hits = take(survey.room, group, lane), take(survey.hits, group, lane)
        scores = heat_through_hits(heat, room, hits, take(survey.afloat, group, lane))
        put(survey.room, group, lane, top_cells(scores, room))


@inlined
def targets_in_lockstep(
    rules: CompiledRules, view: LockstepView, state: State, random_bits: RandomBits
) -> Bits:
    """Of the cells that `_follow_hits` left, those in most positions that cover no hit."""
    survey, group = state.survey, view.group
    best = unfolded(survey.in_row[group], survey.rows[group])
    best |= unfolded(survey.in_column[group], survey.columns[group])
    clear = clear_of_hits(state.heat, room_for_ships(state.heat, view, view.open), view.unresolved)
    return most_covered(rules, state.tally, clear, view.afloat, prefer(best, survey.room[group]))


def _in_lockstep(state: State) -> InLockstep | None:
    if not state.hits_decide or state.attention < CERTAIN:
        return None
    return InLockstep(
        targets_in_lockstep,
        reads_sinkings=True,
        reads_afloat=True,
        survey=_survey,
        settle=_follow_hits,
    )


def _watch_scores(state: State) -> np.ndarray:
    state.keeps_scores = True
    return state.heat.scores


POLICY = Policy(targets, State, _watch_scores, _in_lockstep)

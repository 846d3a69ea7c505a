"""`expert`: the odds over whole fleets, bent towards shots that make the later ones cheaper.

Its choice depends on the rules, the view and the shot's random bits; it remembers nothing.
"""

import numpy as np

from simbattle.bots import hunt
from simbattle.bots.expert.endgame import is_endgame, plan_last_search
from simbattle.bots.expert.lookahead import look_ahead
from simbattle.bots.expert.reading import score_information, score_reading
from simbattle.bots.expert.search import lateness, ships_to_find, value_search
from simbattle.bots.expert.state import State
from simbattle.engine.geometry import beside
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules
from simbattle.exact.sampling import sample_layouts
from simbattle.jit.bits import Bits, count, first, nothing, only, rest, size
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.routines import only_with_field
from simbattle.jit.streams import RandomBits, draw, pick
from simbattle.jit.structs import local

_SURE = 0.9999
_TELLING_WEIGHT = 2 * (1 - _SURE)  # a sample that rules out as sure the cells that it lacks
_LOOKAHEAD_BITS = -3  # an index in a shot's stream that nothing else draws
_SCORE_UNITS = 1 << 24  # scores are compared as integers, so that rounding splits no ties
# While it chases a hit, a cell's worth in the search counts this much beside its odds.
_SEARCH_IF_APART, _SEARCH_IF_TOUCHING, _SEARCH_BY_LATENESS = 0.3, 0.65, -0.5
_NEXT_TO_HITS = 0.2
# What a hit is worth beside information: where only misses show numbers, and in an opening.
_BITS_PER_HIT, _TIE_BREAKING_BITS = 5.0, 0.001


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    best = nothing(view.open)
    if not hunt.is_distracted(state.attention, random_bits):
        best = _best_cells(rules, view, state, random_bits)
        best = _reconsidered(rules, view, state, best, random_bits)
    # Also when no sample fits the view, which takes a very tight or tangled position.
    return best or hunt.targets(rules, view, state, random_bits)


@only_with_field("lookahead", otherwise=lambda rules, view, state, best, random_bits: best)
def _reconsidered(
    rules: CompiledRules, view: Knowledge, state: State, best: Bits, random_bits: RandomBits
) -> Bits:
    if not best or view.shots < state.informative or state.odds[first(best)] > _SURE:
        return best
    favourite, key = pick(best, random_bits), draw(random_bits, _LOOKAHEAD_BITS)
    return look_ahead(rules, view, state.lookahead, favourite, state.scores, key)


@routine
def _best_cells(
    rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits
) -> Bits:
    for cell in range(size(view.open)):
        state.scores[cell] = state.odds[cell] = state.called_odds[cell] = 0
    opening = view.shots < state.informative
    if not (opening or state.greedy or rules.shows_numbers or view.unresolved):
        value_search(rules, view, state.search, view.afloat, ships_to_find(view))
        best = _top_cells(state, state.search.worth, view.open)
        if is_endgame(view, state.search):
            return plan_last_search(rules, state.search, state.endgame, random_bits)
        return best
    sample_layouts(rules, view, state.sampler, random_bits)
    is_chase = rules.shows_length or (rules.shows_sinkings and not rules.touching)
    is_chase = is_chase and not (opening or state.greedy or rules.shows_numbers)
    possible, sure = _tally(view, state, is_chase)
    if not possible:
        return possible
    if opening:
        score_information(rules, state, view.open, _TIE_BREAKING_BITS)
        return _top_cells(state, state.scores, view.open)
    if sure or state.greedy:
        return _top_cells(state, state.odds, possible)
    if is_chase:
        return _top_cells(state, state.scores, _score_chase(rules, view, state))
    if not rules.shows_numbers:
        _score_chase_or_search(rules, view, state)
        return _top_cells(state, state.scores, view.open)
    if rules.numbers_opened_water:
        return _top_cells(state, state.scores, score_reading(view, state, possible))
    score_information(rules, state, possible, _BITS_PER_HIT)
    return _top_cells(state, state.scores, possible)


@inlined
def _tally(view: Knowledge, state: State, is_chase: bool) -> tuple[Bits, bool]:
    """Turn the samples into odds. Returns the open cells that have any, and whether one is sure.

    A chase goes by `called_odds`, so there `odds` are left at 0 unless a cell may be sure.
    """
    sampler, total, possible, sure = local(state.sampler), 0.0, nothing(view.open), False
    for sample in range(sampler.size):
        total += sampler.weights[sample]
    if not total > 0:
        return possible, sure
    maybe_sure = open_cells = view.open
    odds, called_odds = state.odds, state.called_odds
    for sample in range(sampler.size):
        sampler.weights[sample] /= total
        _add_to(called_odds, sampler.called_for[sample] & open_cells, sampler.weights[sample])
        possible |= sampler.cells[sample] & open_cells
        if sampler.weights[sample] > _TELLING_WEIGHT:
            maybe_sure &= sampler.cells[sample]
    if maybe_sure or not is_chase:
        for sample in range(sampler.size):
            _add_to(odds, sampler.cells[sample] & open_cells, sampler.weights[sample])
        for cell in range(size(possible)):
            sure |= odds[cell] > _SURE
    return possible, sure


@inlined
def _add_to(odds: np.ndarray, cells: Bits, weight: float) -> None:
    while cells:
        odds[first(cells)] += weight
        cells = rest(cells)


@inlined
def _score_chase(rules: CompiledRules, view: Knowledge, state: State) -> Bits:
    """Score and return the cells where a hit ship may go on. A miss should help the search."""
    several_hits = count(view.unresolved) > 1
    next_to_hits = beside(view.unresolved) if several_hits else nothing(view.open)
    searching = _SEARCH_IF_TOUCHING if rules.touching else _SEARCH_IF_APART
    searching += _SEARCH_BY_LATENESS * lateness(ships_to_find(view))
    if several_hits and not rules.touching:
        searching = 0.0
    value_search(rules, view, state.search, view.afloat, ships_to_find(view) if searching else 0)
    candidates = nothing(view.open)
    for cell in range(size(candidates)):
        if state.called_odds[cell] > 0:
            candidates |= only(candidates, cell)
            state.scores[cell] = state.called_odds[cell] + searching * state.search.worth[cell]
    _add_to(state.scores, candidates & next_to_hits, _NEXT_TO_HITS)
    return candidates


@inlined
def _score_chase_or_search(rules: CompiledRules, view: Knowledge, state: State) -> None:
    """Where a hit may be on a ship that has sunk, following it up must compete with the search."""
    explanations, unfound, likeliest, best_search = state.sampler.explanations, 0, 0.0, 0.0
    for index in range(explanations.found.size):
        if explanations.found.unlaid[index] and explanations.promise[index] > likeliest:
            unfound, likeliest = explanations.found.unlaid[index], explanations.promise[index]
    value_search(rules, view, state.search, unfound, count(unfound))
    for cell in range(size(view.open)):
        best_search = max(best_search, state.odds[cell] - state.called_odds[cell])
    for cell in range(size(view.open)):
        state.scores[cell] = state.called_odds[cell] + best_search * state.search.worth[cell]


@routine
def _top_cells(state: State, scores: np.ndarray, cells: Bits) -> Bits:
    """The best of `cells`. Their scores are left as the heat map."""
    best, top = nothing(cells), -np.inf
    while cells:
        cell = first(cells)
        state.scores[cell] = scores[cell]
        score = np.rint(scores[cell] * _SCORE_UNITS)
        if score > top:
            best, top = nothing(cells), score
        if score == top:
            best |= only(cells, cell)
        cells = rest(cells)
    return best


POLICY = Policy(targets, State, lambda state: state.scores)

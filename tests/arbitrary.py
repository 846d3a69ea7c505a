"""Random rules and fleets for the property tests."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from simbattle.engine.fit import has_room
from simbattle.engine.placement import draw_fleets
from simbattle.engine.tables import tables_for
from simbattle.game.rules import NUMBERS, SUNK, Rules, make_rules

seeds = st.integers(0, 2**63 - 1)


def _is_roomy(rules):
    return has_room(rules) and len(draw_fleets(tables_for(rules), 0, 0, 20, 200_000)) == 20


@st.composite
def tellings(draw):
    """Whether ships touch, and any combination of what the referee tells that makes sense."""
    touching, sunk = draw(st.booleans()), draw(st.sampled_from(SUNK))
    numbers, tells_length = draw(st.sampled_from(NUMBERS)), sunk in ("outline", "length")
    return {
        "touching": touching,
        "corners": not touching and draw(st.booleans()),
        "sunk": sunk,
        "numbers": numbers,
        "named_hits": tells_length and draw(st.booleans()),
        "open_water": tells_length and not touching and draw(st.booleans()),
        "zeros_open": numbers != "none" and draw(st.booleans()),
    }


@st.composite
def small_rules(draw):
    width, height = draw(st.integers(1, 10)), draw(st.integers(1, 11))
    lengths = st.integers(1, min(max(width, height), 7))
    rules = Rules(
        width=width,
        height=height,
        fleet=tuple(draw(st.lists(lengths, min_size=2, max_size=8))),
        shoot_again=draw(st.booleans()),
        **draw(tellings()),
    )
    while not _is_roomy(rules):
        rules = replace(rules, fleet=rules.fleet[1:] or (1,))
    return rules


@st.composite
def limited_rules(draw):
    """Small rules that may allow repeats, and may have a limit that some games reach."""
    rules = draw(small_rules())
    limits = st.none() | st.integers(sum(rules.fleet), 2 * rules.cells)
    return make_rules(rules, repeats=draw(st.booleans()), max_shots=draw(limits))


def fleets(rules, seed, games=1):
    return draw_fleets(tables_for(rules), seed, 0, games)


def layout(rules, seed):
    return tables_for(rules).layout(fleets(rules, seed)[0])


def cells_of(board):
    return {tuple(cell) for cell in np.argwhere(board).tolist()}

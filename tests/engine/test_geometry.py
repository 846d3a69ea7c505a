"""The cells that a ship keeps others off are stated for Python and for bitboards. They agree."""

import pytest

from simbattle import make_rules
from simbattle.engine.geometry import kept_clear
from simbattle.engine.tables import tables_for
from simbattle.jit.kernels import Kernel


@Kernel
def agrees(rules, position):
    covers = rules.covers[position]
    return (covers | kept_clear(rules, covers)) & rules.board == rules.blocks[position]


@pytest.mark.parametrize("spacing", [{}, {"touching": True}, {"corners": True}])
def test_kept_clear_is_what_the_rules_block(spacing):
    tables = tables_for(make_rules(board="10x4", fleet="3,2,1", **spacing))
    assert all(agrees(tables.struct, position) for position in range(len(tables.positions)))

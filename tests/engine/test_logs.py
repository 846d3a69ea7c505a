import numpy as np
import pytest

from simbattle import make_rules
from simbattle.engine.logs import cells_fired
from simbattle.engine.tables import grid_for
from simbattle.game.cells import Cell


@pytest.mark.parametrize("board", ["7x9", "10x10", "15x15", "16x18", "20x20", "26x26"])
def test_every_cell_of_a_log_gets_its_number(board):
    rules = make_rules("classic", board=board)
    cells = [Cell(*divmod(number, rules.width)) for number in range(rules.cells)]
    log = np.array([[*map(grid_for(rules).index, cells), -1]] * 3, np.int16)
    fired = cells_fired(rules, log, np.array([2, 0, rules.cells + 1], np.int16))
    assert fired.tolist() == [0, 1, *range(rules.cells + 1)]

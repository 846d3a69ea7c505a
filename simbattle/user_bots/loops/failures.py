"""The failures that a referee finds, as errors that name their row of the buffer."""

from collections.abc import Sequence

from simbattle.engine.game import refusal
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError, ClosedCellError, InputError
from simbattle.game.cells import Cell
from simbattle.game.outcomes import Cause
from simbattle.user_bots.loops.buffer import GameBuffer


def refused(error: InputError, row: int, shots: int) -> BotError:
    kind = Cause.CLOSED_CELL if isinstance(error, ClosedCellError) else Cause.OFF_BOARD
    return BotError(str(error), int(row), int(shots) + 1, kind)


def illegal_shot(buffer: GameBuffer, row: int, shots: int, cell: Sequence[int]) -> BotError:
    tables = tables_for(buffer.rules)
    fired = set(map(tables.grid.cell, buffer.log[row, :shots]))
    layout = tables.layout(buffer.fleets[row])
    return refused(refusal(buffer.rules, layout, fired, Cell(*map(int, cell))), row, shots)


def over_budget(budget: float, row: int, shots: int) -> BotError:
    cause = f"it used up its {budget:g} s for the game."
    return BotError(cause, int(row), shots + 1, Cause.TIMEOUT)

"""The positions that one ship can take among some free cells, as bitboards of first cells."""

from simbattle.engine.tables import CompiledRules
from simbattle.jit.bits import Bits, count, earlier, first, nothing, nth, stride
from simbattle.jit.kernels import inlined


@inlined
def one_longer(starts: Bits, step: int) -> Bits:
    """From where a ship can start, lying along `step`, to where one a cell longer can."""
    return starts & earlier(starts, step)


@inlined
def starts_within(free: Bits, length: int) -> tuple[Bits, Bits]:
    """Where a ship can start, lying across and lying down. A one-cell ship lies across."""
    across = down = free
    for _ in range(length - 1):
        across, down = one_longer(across, 1), one_longer(down, stride(free))
    return across, down if length > 1 else nothing(free)


@inlined
def room_within(free: Bits, length: int) -> int:
    """How many positions a ship has."""
    across, down = starts_within(free, length)
    return count(across) + count(down)


@inlined
def position_at(rules: CompiledRules, ship: int, start: int, upright: bool) -> int:
    """The number that the rules' tables give the ship's position from the cell `start`."""
    row, column = divmod(start, stride(rules.board))
    per_row = max(0, rules.width - rules.lengths[ship] + 1)
    if upright:
        return rules.first_position[ship] + per_row * rules.height + row * rules.width + column
    return rules.first_position[ship] + row * per_row + column


@inlined
def nth_position(rules: CompiledRules, ship: int, across: Bits, down: Bits, rank: int) -> int:
    """The position that has `rank` of these before it."""
    upright = rank >= count(across)
    start = nth(down if upright else across, rank - count(across) if upright else rank)
    return position_at(rules, ship, first(start), upright)

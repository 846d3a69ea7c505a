"""`coverage` for games in lockstep. A count is kept as a bitboard for each of its binary digits."""

from simbattle.engine.starts import one_longer
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, later, nothing, prefer, stride, where
from simbattle.jit.kernels import inlined
from simbattle.jit.lockstep_bits import lanes_for
from simbattle.jit.structs import Struct


class Tally(Struct):
    def __init__(self, tables: Tables) -> None:
        cells, grid, lanes = sum(tables.rules.fleet), tables.grid, lanes_for(tables.grid)
        self.carries = grid.bits_array(cells, lanes)
        self.digits = grid.bits_array(cells.bit_length() + 1, lanes)
        super().__init__(grid)


@inlined
def most_covered(rules: CompiledRules, tally: Tally, free: Bits, afloat: Bits, among: Bits) -> Bits:
    """The cells of `among` that are in most positions of the ships afloat, on `free` cells."""
    carries, digits, pending = tally.carries, tally.digits, 0
    across, down, length, total = free, free, 1, nothing(free)
    for ship in range(rules.ships - 1, -1, -1):
        while length < rules.lengths[ship]:
            across, down, length = one_longer(across, 1), one_longer(down, stride(free)), length + 1
        row, column = where(afloat & 1 << ship, across), where(afloat & 1 << ship, down)
        if length == 1:  # it lies across
            column = nothing(free)
        for _ in range(length):
            total, carries[pending] = _added(total, row, column)
            row, column, pending = later(row, 1), later(column, stride(free)), pending + 1
    digits[0], place = total, 0  # each round adds up the last one's carries, for the next digit
    while pending:
        total = carries[pending - 1] if pending & 1 else nothing(free)
        place, pending = place + 1, pending >> 1
        for pair in range(pending):
            total, carries[pair] = _added(total, carries[2 * pair], carries[2 * pair + 1])
        digits[place] = total
    for digit in range(place, -1, -1):
        among = prefer(among & digits[digit], among)
    return among


@inlined
def _added(one: Bits, two: Bits, three: Bits) -> tuple[Bits, Bits]:
    """For each cell, the low and the high digit of how many of these boards have it."""
    either = two ^ three
    return one ^ either, one & either | two & three

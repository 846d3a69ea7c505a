"""Neighbours and lines on bitboards. Results may stray off the board; callers mask them."""

from typing import Any

from simbattle.jit.bits import Bits, earlier, later, nothing, stride
from simbattle.jit.kernels import inlined


@inlined
def sideways(cells: Bits, step: int) -> Bits:
    """The cells one step before or after: 1 across, the stride down."""
    return later(cells, step) | earlier(cells, step)


@inlined
def beside(cells: Bits) -> Bits:
    """The cells that share a side with one of `cells`."""
    return sideways(cells, 1) | sideways(cells, stride(cells))


@inlined
def around(cells: Bits) -> Bits:
    """The cells that share a side or a corner with one of `cells`."""
    return sideways(cells, 1) | sideways(cells | sideways(cells, 1), stride(cells))


@inlined
def flanking(rules: Any, cells: Bits, along: int, across: int) -> Bits:
    """Where ships can't touch: what these ship cells keep clear in the two neighbouring lines."""
    return sideways(cells if rules.corners else cells | sideways(cells, along), across)


@inlined
def kept_clear(rules: Any, cells: Bits) -> Bits:
    """Where no other ship may lie, besides on these ship cells: `Rules.blocked_by`, for any cells.

    `rules` is any struct that has the rules' `touching` and `corners`.
    """
    if rules.touching:
        return nothing(cells)
    return sideways(cells, 1) | flanking(rules, cells, 1, stride(cells))

"""Finding out, before any game, whether fleets can be drawn under some rules."""

from functools import lru_cache

from simbattle.engine.placement import draw_fleets
from simbattle.engine.tables import Tables, tables_for
from simbattle.errors import InputError
from simbattle.game.rules import Rules, rule_text

_TRIAL_FLEETS = 20
_TRIAL_STEPS = 100_000_000  # under a second
_SEARCH_STEPS = 10_000_000  # a second or two


@lru_cache(maxsize=256)
def check_drawable(rules: Rules) -> None:
    """Refuse a fleet that can't fit, or that random placement would too seldom find room for."""
    fits: bool | None = False
    if has_room(rules):
        tables = tables_for(rules)
        drawn = len(draw_fleets(tables, 0, 0, _TRIAL_FLEETS, _TRIAL_STEPS))
        if drawn == _TRIAL_FLEETS:
            return
        fits = drawn > 0 or _search_for_layout(tables)
    fleet = f"the fleet {rule_text(rules.fleet)}"
    board = f"a {rules.board} board" + ("" if rules.touching else f" with {rules.spacing}")
    fixes = ["a larger board", "fewer or shorter ships"] + ([] if rules.touching else ["touching"])
    if fits is False:
        raise InputError(f"{fleet} can't fit on {board}. Try {', or '.join(fixes)}.")
    fixes += [] if rules.placement == "sequential" else ["sequential placement"]
    doubt = "" if fits else " (and may not fit at all)"
    raise InputError(
        f"{fleet} {'fits' if fits else 'was not placed'} on {board}{', but' if fits else ':'} it "
        f"is too tight to draw by {rules.placement} placement{doubt}. Try {', or '.join(fixes)}."
    )


def has_room(rules: Rules) -> bool:
    """False if lengths and areas alone show that the fleet can't fit."""
    # Ships that can't touch each own half a cell of margin all round.
    margin = rules.corner_margin
    needed = sum((length + margin) * (1 + margin) for length in rules.fleet)
    available = (rules.width + margin) * (rules.height + margin)
    return rules.fleet[0] <= max(rules.width, rules.height) and needed <= available


def _search_for_layout(tables: Tables) -> bool | None:
    """Whether any layout exists, by backtracking; None if the search ran out of steps."""
    struct, fleet = tables.struct, tables.rules.fleet
    covers, blocks = (
        [int.from_bytes(bits.tobytes(), "little") for bits in boards]
        for boards in (struct.covers, struct.blocks)
    )
    starts = struct.first_position.tolist()
    ends = (struct.first_position + struct.position_count).tolist()
    steps_left = _SEARCH_STEPS

    def place(ship: int, blocked: int, previous: int) -> bool | None:
        nonlocal steps_left
        if ship == len(fleet):
            return True
        # Ships of one length are interchangeable, so they take positions in rising order.
        positions = range(max(starts[ship], previous + 1), ends[ship])
        steps_left -= len(positions) + 20
        if steps_left < 0:
            return None
        for position in positions:
            if not covers[position] & blocked:
                found = place(ship + 1, blocked | blocks[position], position)
                if found is not False:
                    return found
        return False

    return place(0, 0, -1)

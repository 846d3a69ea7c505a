"""Perfect play on small boards: the least mean shots under the rules' placement."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from simbattle.engine.fit import check_drawable
from simbattle.engine.game import RefereedGame
from simbattle.engine.tables import grid_for
from simbattle.errors import InputError, counted
from simbattle.exact.counting import count_layouts
from simbattle.exact.optimal.layouts import EXACT_PLACEMENTS, Layouts, layout_weights, mask_of
from simbattle.exact.optimal.search import UNBOUNDED, MemoFull, Solver
from simbattle.game.cells import Cell, Layout
from simbattle.game.rules import Rules
from simbattle.waits import waiting

MAX_LAYOUTS, MAX_SHIPS = 1_000, 4
MAX_CELLS, MAX_CELLS_IF_EASY = 20, 25
_MAX_SLOTS = 1 << 25  # half a gigabyte, which takes a few minutes to fill
_LIMIT = (
    f"optimal solves at most {MAX_LAYOUTS:,} layouts of at most {MAX_SHIPS} ships, on at most "
    f"{MAX_CELLS} cells ({MAX_CELLS_IF_EASY} for one ship, or if the longest is 3 or more and "
    "sinkings are announced)"
)
_FIX = 'Try a smaller game, such as `board="4x4"` with `fleet="3,2"`, or the expert bot.'


@dataclass(frozen=True)
class PerfectPlay:
    mean: Fraction
    shots: dict[Layout, list[Cell]]  # one perfect strategy: its game against each layout


def exact_mean(rules: Rules) -> Fraction:
    """The least mean shots that any strategy can have."""
    return perfect_play(rules).mean


@lru_cache(maxsize=8)
@waiting("Solving the game")
def perfect_play(rules: Rules) -> PerfectPlay:
    check_solvable(rules)
    weights = layout_weights(rules)
    if sum(weights.values()) * rules.cells >= UNBOUNDED:
        raise InputError(
            f"{rules.placement} placement gives these layouts chances too fine for optimal to add "
            'exactly. Try `placement="uniform"`.'
        )
    solver = Solver(Layouts(rules, weights), grid_for(rules))
    games = [RefereedGame(rules, layout) for layout in weights]
    pending = [list(range(len(games)))]
    while pending:
        alike = pending.pop()  # the games that have all had the same answers
        cell = _best_shot(solver, alike, games[alike[0]])
        by_view = defaultdict(list)
        for index in alike:
            games[index].fire(cell)
            if not games[index].over:
                by_view[games[index].view].append(index)
        pending += by_view.values()
    shots = {
        layout: [shot.cell for shot in game.view.history]
        for layout, game in zip(weights, games, strict=True)
    }
    total = sum(weight * len(shots[layout]) for layout, weight in weights.items())
    return PerfectPlay(Fraction(total, sum(weights.values())), shots)


def check_solvable(rules: Rules) -> None:
    """Refuse, without searching, rules that are past the limit."""
    ships = len(rules.fleet)
    easy = ships == 1 or (rules.fleet[0] >= 3 and rules.shows_sinkings)
    if rules.cells > (MAX_CELLS_IF_EASY if easy else MAX_CELLS) or ships > MAX_SHIPS:
        raise InputError(f"{_LIMIT}, not {counted(ships, 'ship')} on {rules.cells} cells. {_FIX}")
    if rules.placement not in EXACT_PLACEMENTS:
        raise InputError(
            f"optimal needs every layout's exact chance, which it has for the placements "
            f'{", ".join(EXACT_PLACEMENTS)}, but not {rules.placement}. Try `placement="uniform"`.'
        )
    if rules.cuts_games_short:
        raise InputError(
            "optimal finds the least mean of games that are played to the end, which a limit of "
            f"{rules.most_shots} shots would change. Leave out `max_shots`, or try the expert bot."
        )
    check_drawable(rules)
    if (layouts := count_layouts(rules).layouts) > MAX_LAYOUTS:
        raise InputError(f"{_LIMIT}, and these rules have {layouts:,} layouts. {_FIX}")


def _best_shot(solver: Solver, layouts: list[int], game: RefereedGame) -> Cell:
    while True:
        try:
            index = solver.best_shot(layouts, mask_of(game.view.open))
            return Cell(*divmod(index, game.rules.width))
        except MemoFull:
            if solver.slots >= _MAX_SLOTS:
                raise InputError(
                    f"optimal gave up after {solver.remembered:,} positions. {_FIX}"
                ) from None
            solver.grow()

"""A position's odds in words, as a table and as a chart."""

from typing import TYPE_CHECKING

from simbattle.analysis.position import Position
from simbattle.errors import listed
from simbattle.game.cells import HIT, MISS, OPEN, SUNK, Cell
from simbattle.game.view import Shot
from simbattle.reports.charts.options import Name
from simbattle.reports.tables import Formatted, Table

if TYPE_CHECKING:
    from simbattle.reports.charts.chart import Chart

_MOST_NAMED = 7


def marks(position: Position) -> dict[Cell, str]:
    return {shot.cell: _mark(shot) for shot in position.shots}


def _mark(shot: Shot) -> str:
    if shot.is_hit:
        return SUNK if shot.result == "sunk" else HIT
    return MISS if shot.number is None else f"({shot.number})"


def _percent(chance: float) -> str:
    """Whole percents, with 0 and 100 kept for certainty."""
    if 0 < chance < 0.005:
        return "<1"
    return ">99" if 0.995 <= chance < 1 - 1e-9 else f"{100 * chance:.0f}"


def cell_texts(position: Position) -> list[list[str]]:
    texts = [[_percent(chance) for chance in row] for row in position.odds.chances]
    for cell, mark in marks(position).items():
        texts[cell.row][cell.column] = mark
    if best := position.odds.best:
        texts[best.row][best.column] = f"[{texts[best.row][best.column]}]"
    return texts


def best_shot(position: Position) -> str:
    if (best := position.odds.best) is None:
        return "Every ship is sunk."
    return f"Best shot: {best}, with a {position.odds.chances[best]:.1%} chance of a hit."


def notes(position: Position) -> list[str]:
    odds, rules = position.odds, position.rules
    if odds.exact:
        method = f"Exact, over the {odds.layouts:,} layouts that fit."
        method = "Exact: one layout fits." if odds.layouts == 1 else method
    else:
        method = (
            f"Sampled, from {odds.samples:,} layouts: each cell's 95% interval is within "
            f"±{100 * odds.error:.2f} points."
        )
    if rules.placement == "uniform":
        assumption = "Placement is uniform: every layout is equally likely."
    else:
        assumption = f"Layouts count as often as {rules.placement} placement draws them."
    return [*_as_good(position), method, assumption]


def _as_good(position: Position) -> list[str]:
    if not (rivals := position.rivals):
        return []
    cells = listed(map(str, rivals)) if len(rivals) <= _MOST_NAMED else f"{len(rivals)} other cells"
    if not position.odds.exact:
        return [f"{cells} may be as likely."]
    return [f"{cells} {'is' if len(rivals) == 1 else 'are'} as likely."]


def legend(position: Position) -> str:
    meanings, used = {HIT: "hit", SUNK: "sank a ship", MISS: "miss"}, marks(position).values()
    keys = [f"{mark} {meaning}" for mark, meaning in meanings.items() if mark in used]
    keys += ["( ) a number shown"] if any(mark not in meanings for mark in used) else []
    return "  ".join((["[ ] best shot"] if position.odds.best else []) + keys)


def odds_table(position: Position) -> Table:
    texts = cell_texts(position)
    rows = [
        {"row": row + 1}
        | {str(Cell(0, i))[0]: Formatted(chance, texts[row][i]) for i, chance in enumerate(chances)}
        for row, chances in enumerate(position.odds.chances.tolist())
    ]
    return Table(
        best_shot(position), rows, " ".join([*notes(position), "Chances are in per cent."])
    )


def odds_chart(position: Position) -> "Chart":
    from simbattle.reports.charts.game import BoardInPlay

    chances = position.odds.chances.tolist()
    seen = {cell: mark.strip("()") for cell, mark in marks(position).items()}
    seen |= {cell: SUNK for shot in position.shots if shot.ship for cell in shot.ship.cells}
    board = [
        "".join(seen.get(Cell(row, column), OPEN) for column in range(len(line)))
        for row, line in enumerate(chances)
    ]
    best, words = position.odds.best, " ".join([".", *notes(position), "Chances are in per cent."])
    return BoardInPlay(
        best_shot(position),
        (Name(position.rules.name), words),
        board,
        frozenset(seen.values()),
        chances,
        "chance of a ship",
        [[_percent(chance) for chance in line] for line in chances],
        top=(position.odds.chances[best] if best else 0) or 1,
        pointer=(best, ("best shot" if best else "")),
    )

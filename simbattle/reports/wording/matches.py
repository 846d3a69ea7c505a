"""Telling of one match of a tournament."""

from collections.abc import Sequence

from simbattle.analysis.tournament.match import Side
from simbattle.reports.tables import plain_text


def heading(side: Side) -> str:
    order = "starts" if side.starts else "goes second"
    return f"{side.entrant} {order}, and fires at the fleet of {side.opponent}."


def verdict(sides: Sequence[Side]) -> list[str]:
    """Any failures, and who won; line by line."""
    lines = []
    for side in sides:
        if failure := side.failure:
            lines.append(f"{side.entrant} forfeits ({failure.cause.value}): {failure.message}")
            lines += [f"  | {line}" for line in failure.last_lines.splitlines()]
    winner = next((side for side in sides if side.points == 1), None)
    lines.append(f"{winner.entrant} wins the match." if winner else "The match is a draw.")
    return list(map(plain_text, lines))

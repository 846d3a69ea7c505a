"""What the tests of `Game`, `bot` and the environments share."""

import pytest

import simbattle
from simbattle.game.rules import PRESETS

KINDS_OF_RULES = {
    **{preset: {"rules": preset} for preset in PRESETS},
    "no sinkings": {"rules": "classic", "sunk": "none", "board": "7x9"},
    "bare, apart": {"sunk": "bare", "board": "9x6", "fleet": "3,3,2,1"},
    "closed water": {"open_water": False, "placement": "edges"},
    "zeros open": {"rules": "battlesweeper", "zeros_open": True},
    "numbers and names": {"rules": "hasbro", "numbers": "misses", "placement": "spread"},
    "corners": {"corners": True},
    "repeats": {"rules": "classic", "repeats": True},
    "a limit": {"rules": "classic", "max_shots": 45},
    "listed fleets": {"board": "5x4", "fleet": "3,2", "fleets": ["A1-C1 E3-E4", "B2-B4 D1-E1"]},
}
each_kind_of_rules = pytest.mark.parametrize("options", KINDS_OF_RULES.values(), ids=KINDS_OF_RULES)


def shots_of_run(strategy, games, seed, **options):
    """For each game, the (row, column) of every shot."""
    moves = simbattle.run(strategy, games=games, seed=seed, workers=1, **options).moves()
    return [list(zip(game.row, game.column, strict=True)) for _, game in moves.groupby("game")]


def played_by(bot, game):
    while not game.over:
        game.fire(bot.move(game.view))
    return [shot.cell for shot in game.view.history]

"""What a bot says that it ignores, against how it plays."""

import pytest

from simbattle import make_rules
from simbattle.bots.interface import Traits
from simbattle.bots.registry import BOTS, NAMES, NUMBERS, SINKINGS
from simbattle.bots.strategy import parse_built_in
from tests import arbitrary
from tests.bots.test_bots import player, shots_against

# With touching ships, none of these settings opens water, so only a bot that reads it can differ.
TOLD_AND_UNTOLD = {
    NUMBERS: ({"numbers": "misses"}, {}),
    NAMES: ({"named_hits": True}, {}),
    SINKINGS: ({}, {"sunk": "none"}),
}
QUICK = [name for name, bot in BOTS.items() if not bot.slow]
WITH_OPTIONS = ["random:skip_diagonals", "density:attention=0", "reader:fit=0"]
SLOW = [pytest.param(name, marks=pytest.mark.slow) for name, bot in BOTS.items() if bot.slow]


def games(rules, spec):
    bot = player(rules, spec)
    return [shots_against(bot, arbitrary.layout(rules, seed), seed, 0) for seed in range(60)]


@pytest.mark.parametrize("spec", [*QUICK, *WITH_OPTIONS, *SLOW])
def test_a_bot_plays_the_same_games_without_just_what_it_ignores(spec):
    traits = parse_built_in(spec, "classic").traits
    board, fleet = ("4x3", "3,2") if traits.perfect else ("6x6", "4,3,2,2")
    usual = make_rules("sea-battle-touching", board=board, fleet=fleet)
    for what, settings in TOLD_AND_UNTOLD.items():
        told, untold = (make_rules(usual, **each) for each in settings)
        assert (games(told, spec) == games(untold, spec)) == (what in traits.ignores(told)), what
        assert what not in traits.ignores(untold)


def test_nothing_is_claimed_of_a_users_bot():
    assert Traits().ignores(make_rules("hasbro", numbers="misses")) == []

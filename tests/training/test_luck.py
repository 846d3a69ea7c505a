"""Fitting the networks that take luck out. The other trainers' tests are beside their bots'."""

import numpy as np
import pytest

from experiments.training import luck
from simbattle import make_rules
from simbattle.analysis.luck.answers import possible_answers
from simbattle.bots.built_in import BuiltIn


@pytest.mark.slow
def test_a_short_fit_already_finds_luck_in_other_games(monkeypatch):
    rules = make_rules("classic", board="6x6", fleet="3,2")
    monkeypatch.setitem(luck.RULES, "touching", {rules: 1.0})
    monkeypatch.setitem(luck.BOTS, "touching", ("hunt",))
    network = luck.fit("touching", games=2_000, steps=200)
    fleets, shots, cells = luck.record(BuiltIn("hunt").player(rules), 0, 200)
    scores = np.concatenate(
        [network.scores(each) for each in possible_answers(rules, fleets, shots, cells)]
    )
    assert (shots - scores[:, 0]).var() < shots.var() / 2

"""Scores against a naive twin, and their intervals against a truth that is known."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simbattle.analysis.tournament.standings import Attack, Matches
from simbattle.game.outcomes import Outcome

FEWEST, MOST = 3, 12


def naive_match(matches, starter, second, round):
    """The starter's points, with the sides firing in turn."""
    games = {starter: 2 * round, second: 2 * round + 1}
    sides = [(starter, second), (second, starter)]
    failed = [
        matches.unplaced[side][games[other]]
        or matches.attacks[side, other].outcomes[games[side]] != Outcome.FINISHED
        for side, other in sides
    ]
    if any(failed):
        return 0.5 if all(failed) else float(failed[1])
    for turn in range(1, MOST + 1):
        for side, other in sides:
            if matches.attacks[side, other].shots[games[side]] == turn:
                return float(side == starter)
    raise AssertionError("nobody won")


def attack(shots, outcomes):
    return Attack(np.where(outcomes == 0, shots, MOST).astype(np.int16), outcomes.astype(np.uint8))


@given(st.integers(2, 5), st.integers(1, 6), st.integers(0, 10**6))
def test_scores_are_those_of_playing_match_by_match(entrants, rounds, seed):
    rng, names, games = np.random.default_rng(seed), "abcde"[:entrants], 2 * rounds
    attacks = {
        meeting: attack(rng.integers(FEWEST, 7, games), rng.choice(3, games, p=[0.7, 0.1, 0.2]))
        for meeting in permutations(names, 2)
    }
    matches = Matches(attacks, {name: rng.random(games) < 0.2 for name in names}, (FEWEST, MOST))
    naive = {
        (a, b): sum(
            naive_match(matches, a, b, round) + 1 - naive_match(matches, b, a, round)
            for round in range(rounds)
        )
        / games
        for a, b in attacks
    }
    assert {pair: matches.score(*pair).value for pair in naive} == pytest.approx(naive)
    scores = {a: np.mean([naive[a, b] for b in names if b != a]) for a in names}
    assert {row.entrant: row.score.value for row in matches.standings} == pytest.approx(scores)
    for row in matches.standings:
        assert row.place == 1 + sum(each > row.score.value + 1e-9 for each in scores.values())
        assert row.places[0] <= row.place <= row.places[1]
    assert [row.place for row in matches.standings] == sorted(r.place for r in matches.standings)


def test_attack_and_defence_are_never_helped_by_failing():
    attacks = {
        ("a", "b"): attack(np.array([4, 5, 6, 3]), np.array([0, 0, 1, 2])),
        ("b", "a"): attack(np.array([7, 8, 9, 10]), np.zeros(4)),
    }
    unplaced = {"a": np.array([True, False, False, False]), "b": np.zeros(4, bool)}
    b, a = Matches(attacks, unplaced, (FEWEST, MOST)).standings
    assert (a.attack.value, a.defence.value) == ((4 + 5 + 24) / 4, (FEWEST + 8 + 9 + 10) / 4)
    assert (b.attack.value, b.defence.value) == (8.5, a.attack.value)
    assert (a.forfeited, a.unfinished, b.forfeited, b.opponents_failed) == (2, 1, 0, 2)


def test_the_extra_defence_is_free_of_the_opponents_skill():
    skill, hardness = {"a": 3, "b": 5, "c": 8}, {"a": 0, "b": 0, "c": 4}
    attacks = {
        (one, other): attack(np.full(2, skill[one] + hardness[other]), np.zeros(2))
        for one, other in permutations(skill, 2)
    }
    matches = Matches(attacks, dict.fromkeys(skill, np.zeros(2, bool)), (FEWEST, MOST))
    found = {row.entrant: (row.defence.value, row.extra_defence.value) for row in matches.standings}
    assert found == {"a": (6.5, -1), "b": (5.5, -1), "c": (8, 2)}


# Each shoots as its skill and a fleet's hardness add up, and fails in a share of its games.
FIELDS = {
    "equals": [(0, 0)] * 5,
    "spread": [(0, 0), (1, 0), (1, 0.1), (3, 0), (5, 0)],
    "rare failures": [(0, 0.02), (5, 0.005), (5, 0), (0, 1)],
}


def true_score(ours, theirs):
    """Shots are 3 + skill + two draws from 0 to 2."""
    luck = np.add.outer(range(3), range(3)).ravel()
    lead = np.subtract.outer(theirs[0] + luck, ours[0] + luck)
    both_finish = (lead > 0).mean() + (lead == 0).mean() / 2
    return (1 - ours[1]) * ((1 - theirs[1]) * both_finish + theirs[1]) + ours[1] * theirs[1] / 2


def on_shared_fleets(field, games, rng):
    hardness = rng.integers(0, 3, games)
    own = {
        name: attack(3 + skill + hardness + rng.integers(0, 3, games), 2 * (rng.random(games) < p))
        for name, (skill, p) in field.items()
    }
    attacks = {(a, b): own[a] for a, b in permutations(field, 2)}
    return Matches(attacks, dict.fromkeys(field, np.zeros(games, bool)), (FEWEST, MOST))


@pytest.mark.parametrize("games", [10, 40, 200])
@pytest.mark.parametrize("name", FIELDS)
@pytest.mark.slow
def test_intervals_and_places_hold(name, games):
    field, rng, trials = (
        dict(zip("abcde", FIELDS[name], strict=False)),
        np.random.default_rng(1),
        400,
    )
    truth = {a: np.mean([true_score(field[a], field[b]) for b in field if b != a]) for a in field}
    means = {a: (1 - fails) * (5 + skill) + fails * MOST for a, (skill, fails) in field.items()}
    held = []
    for _ in range(trials):
        matches = on_shared_fleets(field, games, rng)
        rows = {row.entrant: row for row in matches.standings}
        places_hold = all(
            row.places[0] <= 1 + sum(each > truth[a] + 1e-9 for each in truth.values())
            and row.places[1] >= sum(each >= truth[a] - 1e-9 for each in truth.values())
            for a, row in rows.items()
        )
        held.append(
            [
                places_hold,
                matches.score("a", "b").holds(true_score(field["a"], field["b"])),
                rows["a"].attack.holds(means["a"]),
                rows["a"].defence.holds(np.mean([means[b] for b in field if b != "a"])),
                rows["a"].extra_defence.holds(0),
                *(rows[a].score.holds(truth[a]) for a in field),
            ]
        )
    assert np.mean(held, axis=0).min() >= 0.95 - 2.5 * np.sqrt(0.95 * 0.05 / trials)


def test_clear_gaps_settle_places_and_equals_stay_open():
    field = {"a": (0, 0), "b": (2, 0), "c": (2, 0), "d": (5, 0)}
    standings = on_shared_fleets(field, 200, np.random.default_rng(0)).standings
    assert [row.places for row in standings] == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert max(row.score.margin for row in standings) < 0.05

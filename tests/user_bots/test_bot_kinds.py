"""Plain, batched and compiled bots as objects: what they see, their chance and their failures."""

import copy
import random
import threading
import time
from contextlib import closing
from functools import partial
from itertools import pairwise

import numba
import numpy as np
import pytest
from scipy import stats

import simbattle
from simbattle import BotError, InputError, Rules, View, make_rules, simulate
from simbattle.engine.tables import tables_for
from simbattle.game.outcomes import Outcome
from simbattle.user_bots.parsing import parse_strategy
from tests import arbitrary

CLASSIC = Rules("classic")
SMALL = make_rules("classic", board="4x3", fleet="2,1")


def play(bot, rules=CLASSIC, games=5, batches=None):
    """Each game's shots, played in batches of these sizes."""
    fleets, log = arbitrary.fleets(rules, 0, games), np.zeros((games, rules.cells), np.int16)
    ends, shots = np.cumsum([0, *(batches or [games])]).tolist(), []
    with closing(parse_strategy(bot, rules.preset).bot.player(rules)) as player:
        for start, stop in pairwise(ends):
            results = player.play(0, start, fleets[start:stop], log[start:stop])
            assert (results.outcomes == Outcome.FINISHED).all()
            shots += results.shots.tolist()
    cell = tables_for(rules).grid.cell
    return [list(map(cell, row[:count])) for row, count in zip(log, shots, strict=True)]


def first_open(view, rng):
    return divmod(view.open.argmax(), view.width)


def best_of(views, scores):
    best = np.where(views.open, scores, -np.inf).reshape(len(views), -1).argmax(axis=1)
    return np.column_stack(np.divmod(best, views.width))


@numba.njit
def by_digest(arrays, numbers, struck, afloat, fired):
    """An open cell that depends on all that a view holds."""
    digest = 0
    for array in arrays:
        for value in array.flat:
            digest = (digest * 31 + value) % 1_000_003
    for values in (numbers, struck):
        for value in values.flat:
            digest = (digest * 31 + value) % 1_000_003
    for value in afloat:
        digest = (digest * 31 + value) % 1_000_003
    for row, column in fired:
        digest = (digest * 31 + 26 * row + column) % 1_000_003
    places = np.flatnonzero(arrays[0])
    return divmod(places[digest % len(places)], numbers.shape[1])


def digest_plain(view, rng):
    view = View(view.rules, view.board, view.history, view.afloat)
    arrays = view.open, view.hits, view.unresolved, view.sunk, view.water
    fired = np.array([shot.cell for shot in view.history], np.int64).reshape(-1, 2)
    return by_digest(arrays, view.numbers, view.struck, np.array(view.afloat), fired)


@simbattle.batched
def digest_batched(views, rng):
    def answer(i):
        arrays = views.open[i], views.hits[i], views.unresolved[i], views.sunk[i], views.water[i]
        afloat, struck = np.trim_zeros(views.afloat[i], "b"), views.struck[i]
        return by_digest(arrays, views.numbers[i], struck, afloat, views.history[i])

    return [answer(i) for i in range(len(views))]


@simbattle.compiled
def digest_compiled(view, rng):
    if view.memory[7] != len(view.history) or view.rules.fleet[0] != 3:
        raise AssertionError
    view.memory[7] += 1
    arrays = view.open, view.hits, view.unresolved, view.sunk, view.water
    return by_digest(arrays, view.numbers, view.struck, view.afloat, view.history)


@pytest.mark.parametrize(
    "settings",
    [
        {"rules": "hasbro", "numbers": "misses", "zeros_open": True},
        {"rules": "sploosh"},
        *(
            pytest.param(settings, marks=pytest.mark.slow)
            for settings in [
                {"rules": "classic"},
                {"rules": "classic", "sunk": "none"},
                {"rules": "battlesweeper", "board": "14x3"},
            ]
        ),
    ],
    ids=str,
)
def test_every_kind_is_shown_the_same(settings):
    settings = {"board": "6x5", "fleet": "3,2,2,1"} | settings
    rules = make_rules(settings.pop("rules"), **settings)
    expected = play(digest_plain, rules, 30)
    assert play(digest_batched, rules, 30) == expected
    assert play(digest_compiled, rules, 30) == expected


@simbattle.batched
def drawing(views, rng):
    noise = rng.normal(size=views.open.shape) + rng.gumbel(size=views.open.shape)
    favoured = rng.integers(views.open.sum(axis=(1, 2)))
    return best_of(views, noise + np.roll(noise, 1, axis=1) * favoured[:, None, None])


def test_a_batched_game_is_the_same_in_any_batch():
    assert play(drawing, SMALL, 600) == play(drawing, SMALL, 600, [1, 2, 64, 533])


@pytest.mark.parametrize(
    ("method", "arguments", "law"),
    [
        ("random", (), stats.uniform()),
        ("uniform", (2, 5), stats.uniform(2, 3)),
        ("normal", (1, 2), stats.norm(1, 2)),
        ("exponential", (3,), stats.expon(0, 3)),
        ("gumbel", (1, 2), stats.gumbel_r(1, 2)),
    ],
)
def test_batched_draws_follow_their_laws_and_never_repeat(method, arguments, law):
    drawn = []

    def bot(views, rng):
        drawn.extend(getattr(rng, method)(*arguments, size=(len(views), 9)) for _ in range(2))
        return best_of(views, 0)

    play(simbattle.batched(bot), SMALL, 40)
    values = np.concatenate(drawn).ravel()
    assert len(set(values)) == len(values)
    assert stats.kstest(values, law.cdf).pvalue > 0.001


def sometimes(views, rng):
    if views.unresolved.any():
        rng.random(len(views))
    return rng.random(views.open.shape)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (lambda views, rng: rng.random(), "first axis must be len"),
        (lambda views, rng: rng.integers(5, size=(10, 10)), "first axis must be len"),
        (lambda views, rng: rng.choice(5), "has no choice"),
        (lambda views, rng: np.random.random(views.open.shape), "global generator"),
        (sometimes, "same draws in every call"),
    ],
)
def test_chance_that_would_depend_on_the_batch_is_refused(scores, message):
    with pytest.raises(BotError, match=message):
        play(simbattle.batched(lambda views, rng: best_of(views, scores(views, rng))))


def test_a_global_draw_is_refused_in_a_later_batch_too():
    def late(views, rng):
        if len(views) == 8 and views.open.all():
            random.random()
        return best_of(views, 0)

    with pytest.raises(BotError, match=r"game 512, .*global generator"):
        play(simbattle.batched(late), SMALL, 520)


def test_a_failure_in_a_batch_is_traced_to_the_first_game_that_fails_alone():
    def plain(view, rng):
        assert not view.hits[1, 3]
        return first_open(view, rng)

    def many(views, rng):
        assert not views.hits[:, 1, 3].any()
        return best_of(views, 0)

    places = []
    for bot in plain, simbattle.batched(many):
        with pytest.raises(BotError) as caught:
            play(bot, games=60)
        assert isinstance(caught.value.__cause__, AssertionError)
        places.append((caught.value.game, caught.value.shot))
    assert places[0] == places[1]
    assert places[0][0] > 0
    alone = simbattle.batched(lambda views, rng: best_of(views, 0)[:1])
    with pytest.raises(BotError, match=r"only when asked about 5 games at once, .*\(5, 2\)"):
        play(alone)


def test_a_compiled_bot_draws_evenly_and_the_same_in_any_batch():
    @simbattle.compiled
    def anywhere(view, rng, sides=2):
        cells = np.argwhere(view.open)
        if rng.integers(sides) == 0:
            return cells[rng.integers(0, len(cells))]
        return cells[np.random.randint(len(cells))]

    @numba.njit
    def numbas_next(seed):
        if seed:
            np.random.seed(seed)
        return np.random.random()

    numbas_next(1)
    expected, _ = numbas_next(0), numbas_next(1)
    games = play(anywhere, SMALL, 1200)
    assert numbas_next(0) == expected
    assert games == play(anywhere, SMALL, 1200, [1, 600, 599])
    firsts = np.bincount([4 * game[0].row + game[0].column for game in games], minlength=12)
    assert stats.chisquare(firsts).pvalue > 0.001


@pytest.mark.slow
def test_argmax_in_a_compiled_bot_is_numpys():
    flags = np.arange(19) >= np.arange(20)[:, np.newaxis]
    across, heights = flags.argmax(axis=1), np.array([1, 5, 9, 2])

    @simbattle.compiled
    def bot(view, rng):
        for row in range(20):
            if not flags[row].argmax() == np.argmax(flags[row][::-1][::-1]) == across[row]:
                raise AssertionError
        if heights.argmax() != 2 or (flags.argmax(axis=1) != across).any():
            raise AssertionError
        return view.open.argmax()

    assert play(bot) == play(first_open)


@pytest.mark.parametrize("keep", [lambda views: views, copy.copy], ids=["itself", "a copy"])
def test_a_batched_bots_views_stay_as_they_were(keep):
    kept = []

    def bot(views, rng):
        kept.append(keep(views))
        return best_of(views, np.arange(12).reshape(3, 4) * (len(kept) % 3 - 1))

    games = play(simbattle.batched(bot), SMALL, 600)
    for shots, views in enumerate(kept[: max(map(len, games[:512]))]):
        expected = [list(map(list, game[:shots])) for game in games[:512] if len(game) > shots]
        assert views.history.tolist() == expected
        assert (views.open.sum(axis=(1, 2)) == 12 - shots).all()
        assert views.games.tolist() == [kept[0].games[n] for n in range(512) if games[n][shots:]]
    assert (kept[0].afloat == [2, 1]).all()


def past_the_edge(view, rng):
    return 0, len(view.history) + view.numbers[0, 5 * len(view.history)] * 0


def asking_too_much(view, rng):
    row = 0
    return row, view.shape


@pytest.mark.parametrize(
    ("bot", "error", "message"),
    [
        (past_the_edge, BotError, "game 0, shot 3: it raised IndexError"),
        (lambda view, rng: (0, 0), BotError, "game 0, shot 2: A1 is closed: it was shot"),
        (lambda view, rng: (0.5, 0), InputError, "whole numbers"),
        (
            asking_too_much,
            InputError,
            r"test_bot_kinds.py:\n    return row, view.shape\n.*'shape'.*$",
        ),
    ],
)
def test_a_faulty_compiled_bot(bot, error, message):
    with pytest.raises(error, match=message):
        play(simbattle.compiled(bot))


def test_global_generators_are_seeded_for_each_game_and_then_put_back():
    def careless(view, rng):
        cells = np.argwhere(view.open)
        return cells[(random.randrange(99) + np.random.randint(99)) % len(cells)]

    random.seed(1), np.random.seed(1)
    expected = random.random(), np.random.random()
    random.seed(1), np.random.seed(1)
    games = play(careless, games=4)
    assert (random.random(), np.random.random()) == expected
    assert play(careless, games=4, batches=[3, 1]) == games
    assert len({tuple(game[:5]) for game in games}) == 4


def test_an_object_plays_in_the_callers_thread_and_need_not_be_picklable():
    lock, threads, views = threading.Lock(), set(), []

    def bot(view, rng):
        with lock:
            threads.add(threading.current_thread()), views.append(view)
        return first_open(view, rng)

    simulate("classic", bot, 3, workers=1)
    assert threads == {threading.current_thread()}
    assert [view.open.sum() for view in views[:3]] == [100, 99, 98]  # kept views don't change
    with pytest.raises(InputError, match="can't be sent to workers"):
        simulate("classic", bot, 3, workers=2)
    with pytest.raises(BotError, match="ZeroDivisionError at line") as caught:
        simulate("classic", lambda view, rng: 1 / 0, 3, workers=1)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_objects_have_short_names_that_no_built_in_bot_has():
    def hard(view, rng, depth=1): ...

    class Mine: ...

    named = [hard, Mine, lambda view, rng: 0, partial(first_open)]
    bots = [parse_strategy(bot, "classic").bot for bot in named]
    assert [bot.spec for bot in bots] == ["hard()", "Mine", "lambda", "first_open"]
    assert bots[0].with_option("depth", 2).spec == "hard():depth=2"
    with pytest.raises(InputError, match="Did you mean 'depth'"):
        bots[0].with_option("dept", 2)


def test_a_batched_bot_with_slow_calls_gets_full_batches():
    sizes = set()

    def bot(views, rng):
        sizes.add(len(views))
        time.sleep(0.03)
        return best_of(views, 0)

    simulate(SMALL, simbattle.batched(bot), 520, workers=1)
    assert 512 in sizes

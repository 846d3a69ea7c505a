import copy
import pickle
import runpy

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import simbattle
from simbattle import Game, InputError
from simbattle.envs import observe, plane_names
from tests.processes import ROOT
from tests.stepped import KINDS_OF_RULES, each_kind_of_rules, shots_of_run

NAME = "simbattle.envs:Battleship-v0"
SMALL = {"board": "4x3", "fleet": "2,1", "fleets": ["A1-A2 D3"]}


def check_shows(game, observation, mask, terminated=False, truncated=False):
    assert np.array_equal(observation, observe(game.view))
    assert np.array_equal(mask, game.view.open.ravel())
    assert observation.dtype == mask.dtype == np.int8
    assert (terminated, truncated) == (game.outcome == "finished", game.outcome == "unfinished")


def check_single_plays_a_run(options):
    env = gymnasium.make(NAME, **options)
    for index, cells in enumerate(shots_of_run("hunt", 4, 3, **options)):
        game = Game(seed=3, index=index, **options)
        observation, info = env.reset(seed=None if index else 3)
        check_shows(game, observation, info["action_mask"])
        for row, column in cells:
            game.fire((row, column))
            observation, reward, *ended, info = env.step(row * game.rules.width + column)
            check_shows(game, observation, info["action_mask"], *ended)
            assert (reward, info["game"]) == (-1, index)
            assert observation in env.observation_space
            assert np.array_equal(env.action_masks(), info["action_mask"])
        assert game.over
        assert env.view.history == game.view.history


@each_kind_of_rules
def test_the_single_environment_plays_the_games_of_a_run(options):
    check_single_plays_a_run(options)


@pytest.mark.slow
@pytest.mark.parametrize("board", ["16x15", "26x26"])
def test_so_it_does_on_larger_grids(board):
    check_single_plays_a_run(KINDS_OF_RULES["numbers and names"] | {"board": board})


@each_kind_of_rules
def test_the_vector_environment_plays_the_games_of_a_run(options):
    envs, run = gymnasium.make_vec(NAME, 3, **options), shots_of_run("hunt", 20, 3, **options)
    (_, info), games = envs.reset(seed=3), [Game(seed=3, index=i, **options) for i in range(3)]
    indexes, width = [0, 1, 2], envs.rules.width
    while max(indexes) < 8:
        cells = [
            (0, 0) if game.over else run[index][game.shots]
            for game, index in zip(games, indexes, strict=True)
        ]
        observations, rewards, *ended, info = envs.step([r * width + c for r, c in cells])
        for row, game in enumerate(games):
            assert rewards[row] == (0 if game.over else -1)
            if game.over:
                indexes[row] = max(indexes) + 1
                games[row] = game = Game(seed=3, index=indexes[row], **options)
            else:
                game.fire(cells[row])
            flags = (each[row] for each in ended)
            check_shows(game, observations[row], info["action_mask"][row], *flags)
        assert info["game"].tolist() == indexes
        assert observations in envs.observation_space
        assert np.array_equal(envs.action_masks(), info["action_mask"])


@pytest.mark.parametrize("kind", ["sea-battle", "numbers and names", "no sinkings", "zeros open"])
@pytest.mark.slow
def test_a_policy_scores_in_a_run_what_it_scored_in_the_environment(kind):
    """It hashes the whole observation, so that any difference sends it elsewhere."""
    options, count = KINDS_OF_RULES[kind], 150
    envs = RecordEpisodeStatistics(gymnasium.make_vec(NAME, 16, **options))
    shape = np.prod(envs.single_observation_space.shape), envs.single_action_space.n
    weights = np.random.default_rng(0).integers(1000, size=shape)

    def policy(observations):
        scores = 1 + observations.reshape(len(observations), -1) @ weights % 997
        return (scores * observations[:, 0].reshape(scores.shape)).argmax(axis=1)

    @simbattle.batched
    def shoot(views, rng):
        return policy(observe(views))

    (observations, _), returns = envs.reset(seed=9), {}
    while not returns.keys() >= set(range(count)):
        observations, _, ended, _, info = envs.step(policy(observations))
        if ended.any():
            returns |= zip(info["game"][ended], info["episode"]["r"][ended], strict=True)
    run = simbattle.run(shoot, games=count, seed=9, workers=1, **options)
    assert run.to_frame().shots.tolist() == [-returns[game] for game in range(count)]


def test_the_planes_hold_what_their_names_say():
    game = Game("hasbro", board="4x2", fleet="2,2,1", numbers="misses", layout="A1-A2 C1-D1 D2")
    for cell in ("A1", "B2", "D2"):
        game.fire(cell)
    assert dict(zip(plane_names(game.rules), observe(game.view).tolist(), strict=True)) == {
        "open": [[0, 1, 1, 1], [1, 0, 1, 0]],
        "water": [[0, 0, 0, 0], [0, 1, 0, 0]],
        "unresolved": [[1, 0, 0, 0], [0, 0, 0, 0]],
        "sunk": [[0, 0, 0, 0], [0, 0, 0, 1]],
        "numbers": [[-1, -1, -1, -1], [-1, 3, -1, -1]],
        "struck": [[0, -1, -1, -1], [-1, -1, -1, 2]],
        "afloat 2": [[2] * 4] * 2,
        "afloat 1": [[0] * 4] * 2,
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["battlesweeper", "hasbro", "listed fleets"])
def test_gymnasiums_checker_has_no_complaint(kind):
    check_env(gymnasium.make(NAME, **KINDS_OF_RULES[kind]))


def test_a_closed_cell_is_a_wasted_shot_until_the_limit():
    env, envs = gymnasium.make(NAME, **SMALL), gymnasium.make_vec(NAME, 1, **SMALL)
    env.reset()
    envs.reset()
    first, *_ = env.step(0)
    envs.step([0])
    for shot in range(2, 241):
        observation, *told, _ = env.step(0)
        observations, *batched, _ = envs.step([0])
        assert told == [each[0] for each in batched] == [-1, False, shot == 20 * 12]
        assert np.array_equal(observation, first)
        assert np.array_equal(observations[0], first)
    with pytest.raises(ResetNeeded):
        env.step(1)


def test_what_was_returned_stays_as_it_was():
    envs = gymnasium.make_vec(NAME, 2, **SMALL)
    first = envs.reset(seed=0)
    kept = copy.deepcopy(first)
    for action in (0, 4, 11, 0):
        envs.step([action, action])
    np.testing.assert_equal(first, kept)


def test_a_reset_without_a_seed_takes_the_next_games():
    envs = gymnasium.make_vec(NAME, 2)
    games = [envs.reset(seed=seed)[1]["game"].tolist() for seed in (4, None, 4)]
    assert games == [[0, 1], [2, 3], [0, 1]]
    assert envs.np_random_seed == 4


def test_bad_actions_are_refused_and_change_nothing():
    env, envs = gymnasium.make(NAME, **SMALL), gymnasium.make_vec(NAME, 2, **SMALL)
    for unstarted, action in ((env, 0), (envs, [0, 0])):
        with pytest.raises(ResetNeeded):
            unstarted.step(action)
        unstarted.reset()
    for action in (12, -1, 0.5, "A1"):
        with pytest.raises(InputError, match="from 0 to 11"):
            env.step(action)
        with pytest.raises(InputError, match=r"from 0 to 11|whole number"):
            envs.step([0, action])
    assert env.step(1)[-1]["action_mask"].sum() == 11
    assert envs.step([1, 1])[-1]["action_mask"].sum() == 22


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_by_itself(copied):
    env = gymnasium.make(NAME, **SMALL)
    env.reset()
    env.step(0)
    other = copied(env)
    assert [other.step(action)[2] for action in (4, 11)] == [False, True]
    assert env.step(1)[-1]["action_mask"].sum() == 10


def test_it_renders_as_text_and_as_frames_of_one_size():
    text, image = (gymnasium.make(NAME, render_mode=m, **SMALL) for m in ("ansi", "rgb_array"))
    text.reset()
    image.reset()
    blank = image.render()
    for env in (text, image):
        env.step(11)
    assert text.render().splitlines()[1:4] == [" 1 . . . .", " 2 . . ~ ~", " 3 . . ~ #"]
    frame = image.render()
    assert frame.shape == blank.shape
    sunk = [(each == (0xD5, 0x5E, 0)).all(axis=2).sum() for each in (blank, frame)]
    assert sunk[1] > sunk[0] + 1000


@pytest.mark.slow
def test_the_trained_example_beats_hunt():
    result = runpy.run_path(str(ROOT / "docs/examples/train.py"), run_name="__main__")["result"]
    assert result.runs["trained"].ci95[1] < result.runs["hunt"].ci95[0]

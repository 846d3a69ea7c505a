"""Train a small network to predict hits, in NumPy, and compare it with the built-in bots.

Run it with `python train.py`. It needs `pip install "simbattle[gym]"`.
"""

import gymnasium
import numpy as np

import simbattle
from simbattle.envs import observe

RULES = simbattle.make_rules("classic", board="6x6", fleet="4,3,2")
TRAINING_SEED, TEST_SEED = 1, 2
GAMES_AT_ONCE, STEPS, HIDDEN, LEARNING_RATE = 512, 10_000, 128, 0.004


class Network:
    """One hidden layer, from an observation to each cell's log-odds of being a hit."""

    def __init__(self, inputs, cells, rng):
        self.first = rng.normal(0, inputs**-0.5, (inputs, HIDDEN)).astype(np.float32)
        self.second = np.zeros((HIDDEN, cells), np.float32)

    def __call__(self, observations):
        self.inputs = observations.reshape(len(observations), -1).astype(np.float32)
        self.hidden = np.maximum(self.inputs @ self.first, 0)
        return self.hidden @ self.second

    def gradients(self, errors):
        """For the last call, given the loss's gradient in its outputs."""
        hidden_errors = errors @ self.second.T * (self.hidden > 0)
        return self.inputs.T @ hidden_errors, self.hidden.T @ errors


class Adam:
    def __init__(self, weights):
        self.weights, self.mean, self.square = weights, 0, 0

    def descend(self, gradient, rate):
        self.mean = 0.9 * self.mean + 0.1 * gradient
        self.square = 0.99 * self.square + 0.01 * gradient**2
        self.weights -= rate * self.mean / (np.sqrt(self.square) + 1e-8)


def best_open(scores, is_open):
    return np.where(is_open, scores, -np.inf).argmax(axis=1)


def count_hits(observations):
    return observations[:, 2:4].sum(axis=(1, 2, 3))  # the planes `unresolved` and `sunk`


def train():
    envs = gymnasium.make_vec("simbattle.envs:Battleship-v0", GAMES_AT_ONCE, rules=RULES)
    observations, info = envs.reset(seed=TRAINING_SEED)
    rng, games = np.random.default_rng(TRAINING_SEED), np.arange(GAMES_AT_ONCE)
    network = Network(observations[0].size, RULES.cells, rng)
    optimisers = Adam(network.first), Adam(network.second)
    for step in range(STEPS):
        scores, hits_before = network(observations), count_hits(observations)
        actions = best_open(scores + rng.random(scores.shape), info["action_mask"])
        observations, rewards, _, _, info = envs.step(actions)

        was_hit = count_hits(observations) > hits_before
        predicted = 0.5 + 0.5 * np.tanh(scores[games, actions] / 2)
        errors = np.zeros_like(scores)
        # A step that only starts the next game has no reward, and teaches nothing.
        errors[games, actions] = np.where(rewards < 0, predicted - was_hit, 0)
        for optimiser, gradient in zip(optimisers, network.gradients(errors), strict=True):
            optimiser.descend(gradient, LEARNING_RATE * (1 - step / STEPS))
    return network


def as_bot(network):
    @simbattle.batched
    def shoot(views, rng):
        return best_open(network(observe(views)), views.open.reshape(len(views), -1))

    return shoot


if __name__ == "__main__":
    strategies = {"trained": as_bot(train()), "hunt": "hunt", "density": "density"}
    result = simbattle.compare(strategies, rules=RULES, games=5000, seed=TEST_SEED, workers=1)
    print(result)

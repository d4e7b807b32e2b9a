"""What native PPO learns from, and whom a pool plays as, on networks whose outputs are known."""

import math

import numpy as np
import pytest
import torch

from llgym.agents.checkpoints import Checkpoint
from llgym.agents.networks import Architecture
from llgym.train.algorithms.native_ppo import Learner
from llgym.train.common.checkpoint_pool import CheckpointPool
from llgym.train.config import GameConfig, PPOConfig, RunConfig
from llgym.train.network import Network
from llgym.train.run import Progress
from tests.support.env_play import vector

VALUE = 0.8


def constant_network():
    """It plays each legal action equally often, and gives every position the same value."""
    network = Network(Architecture("mlp", 2, "compressed"), "uint8")
    network.head_weight.data[:] = 0
    network.head_bias.data[-1] = VALUE
    return network


def collected(opponent="heuristic", **settings):
    envs = vector(4, opponent=opponent, autoreset_mode="same_step", num_threads=1)
    learner = Learner([envs], constant_network(), PPOConfig(**settings), compile=False)
    learner.reset(lambda count: list(range(count)))
    return learner, *learner.collect()


@pytest.mark.parametrize(("gae_lambda", "steps_ahead"), [(0, [1, 1, 1]), (1, [3, 2, 1])])
def test_with_no_reward_a_value_target_is_the_discounted_later_value(gae_lambda, steps_ahead):
    *_, targets = collected(rollout_steps=3, gamma=0.5, gae_lambda=gae_lambda)
    wanted = [[VALUE * 0.5**ahead] * 4 for ahead in steps_ahead]
    np.testing.assert_allclose(targets, wanted, rtol=1e-5)


def test_a_value_target_changes_sign_where_the_mover_changes():
    *_, targets = collected("self", rollout_steps=12, gae_lambda=0)
    assert sorted(set(targets.numpy().round(4).ravel())) == pytest.approx([-VALUE, VALUE])


@pytest.mark.parametrize(
    ("ratio", "advantage", "gain"),
    [(1, 1, 1), (1.1, 1, 1.1), (2, 1, 1.2), (2, -1, -2), (0.5, -1, -0.8), (0.5, 1, 0.5)],
)
def test_the_ratio_is_to_the_policy_that_played_and_is_clipped(ratio, advantage, gain):
    learner, (step,), _, targets = collected(rollout_steps=1, entropy_bonus=0, value_weight=0)
    played_earlier = step._replace(log_probs=step.log_probs - math.log(ratio))
    figures = learner.loss(played_earlier, torch.full((4,), advantage), targets[0])
    assert -figures["loss"].item() == pytest.approx(gain, rel=1e-5)
    assert figures["clip_fraction"] == (abs(ratio - 1) > 0.2)


def test_a_pool_plays_as_its_latest_members_and_not_as_the_learner(tmp_path):
    learner = constant_network()
    blank = Checkpoint({}, (512,), 448)
    settings = blank, RunConfig(steps=1, folder=tmp_path), GameConfig(pool_size=2, pool_every=10)
    pool = CheckpointPool(learner, *settings)

    def learn_to_play(action):
        learner.head_bias.data[:] = 0
        learner.head_bias.data[action] = 100

    def actions_of(pool):
        played = set()
        for iteration in range(12):
            pool.before_iteration(Progress(steps=25, iterations=iteration))
            played |= set(pool(np.zeros((1, 512), np.uint8), np.ones((1, 448), np.int8)).tolist())
        return played

    for steps, action in ((0, 5), (10, 6), (20, 7)):
        learn_to_play(action)
        pool.before_iteration(Progress(steps=steps))
    learn_to_play(8)
    assert actions_of(pool) == {6, 7}
    assert actions_of(CheckpointPool(learner, *settings)) == {6, 7}, "after resuming"

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from llgym.train.advantages import advantages

STEPS, ENVS = 24, 16


def random_batch(seed):
    random = np.random.default_rng(seed)
    shape, longer = (STEPS, ENVS), (STEPS + 1, ENVS)
    return {
        "rewards": random.normal(size=shape),
        "values": random.normal(size=longer),
        "terminated": random.random(shape) < 0.1,
        "truncated": random.random(shape) < 0.1,
        "final_values": random.normal(size=shape),
        "players": random.integers(2, size=longer),
        "final_players": random.integers(2, size=shape),
        "ratios": random.lognormal(sigma=0.5, size=shape),
    }


def slow_advantages(batch, gamma, gae_lambda, rho_clip, c_clip):
    """V-trace's forward sum for each step, with everything seen from player 0's side."""
    side = 1 - 2 * batch["players"]
    values, rewards = side * batch["values"], side[:-1] * batch["rewards"]
    final_values = (1 - 2 * batch["final_players"]) * batch["final_values"]
    following = np.where(batch["truncated"], final_values, values[1:])
    errors = rewards + gamma * np.where(batch["terminated"], 0, following) - values[:-1]
    result = np.zeros((STEPS, ENVS))
    for start, env in np.ndindex(STEPS, ENVS):
        weight = 1.0
        for step in range(start, STEPS):
            ratio = batch["ratios"][step, env]
            result[start, env] += weight * min(ratio, rho_clip) * errors[step, env]
            if batch["terminated"][step, env] or batch["truncated"][step, env]:
                break
            weight *= gamma * gae_lambda * min(ratio, c_clip)
    return side[:-1] * result


@pytest.mark.parametrize(
    "settings", [(0.99, 0.95, 1, 1), (1, 1, 1.5, 0.7), (0.9, 0, 0.8, 2), (0.9, 0.8, np.inf, np.inf)]
)
def test_every_step_matches_the_slow_reference(settings):
    batch = random_batch(0)
    options = dict(zip(["gamma", "gae_lambda", "rho_clip", "c_clip"], settings, strict=True))
    expected = slow_advantages(batch, **options)
    np.testing.assert_allclose(advantages(**batch, **options), expected, atol=1e-4)


def test_defaults_give_plain_gae_up_to_the_bootstrap_value():
    result = advantages([[1], [2]], [[3], [4], [5]], [[0], [0]], gamma=0.5, gae_lambda=0.5)
    last = 2 + 0.5 * 5 - 4
    assert result[:, 0].tolist() == [1 + 0.5 * 4 - 3 + 0.25 * last, last]


def test_a_win_changes_sign_only_where_the_mover_changes():
    players = np.array([[0, 1, 1, 0, 0, 1]]).T
    wins = np.array([[0, 0, 0, 0, 1]]).T
    result = advantages(wins, np.zeros((6, 1)), wins, players=players, gamma=1, gae_lambda=1)
    assert result[:, 0].tolist() == [1, -1, -1, 1, 1]


def test_nothing_leaks_back_across_an_ending():
    values = [[0, 0], [np.nan, np.nan], [np.nan, np.nan]]
    result = advantages(
        [[1, 1], [np.nan, np.nan]],
        values,
        [[True, False], [False, False]],
        truncated=[[True, True], [False, False]],
        final_values=[[np.nan, 4], [np.nan, np.nan]],
        gamma=0.5,
    )
    assert result[0].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"values": np.zeros((STEPS, ENVS))}, r"values must have the shape \(25, 16\)"),
        ({"rewards": np.zeros(STEPS)}, r"\(steps, envs\)"),
        ({"final_values": None}, "final_values is needed"),
        ({"final_players": None}, "final_players is needed"),
        ({"players": None}, "final_players needs players"),
        ({"gamma": 1.5}, r"\[0, 1\]"),
        ({"c_clip": -1}, "0 or more"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        advantages(**random_batch(0) | change)


def test_advantages_and_checkpoints_work_without_torch(tmp_path):
    script = """
import sys
sys.modules["torch"] = None
import numpy as np
from llgym.agents.checkpoints import Checkpoint
from llgym.train.advantages import advantages
Checkpoint({"w": advantages([[1]], [[0], [0]], [[True]])}, (1,), 2).save(sys.argv[1])
assert Checkpoint.load(sys.argv[1]).weights["w"] == 1
"""
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", script, tmp_path / "c.npz"], cwd=root, check=True)

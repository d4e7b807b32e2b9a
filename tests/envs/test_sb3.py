import re
import runpy
import sys
from functools import partial

import gymnasium as gym
import numpy as np
import pytest

from tests.support.env_play import ROOT, SMALL, pick, single

pytest.importorskip("sb3_contrib")

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from llgym.sb3 import make_vec_env

STRICT = SMALL | {"illegal_action": "raise"}
make_strict = partial(gym.make, "llgym:LoveLive-v0", **STRICT)


@pytest.fixture(autouse=True)
def one_torch_thread():
    torch.set_num_threads(1)


def test_pitfall_1_check_env_and_plain_ppo_work_with_default_arguments():
    check_env(gym.make("LoveLive-v0"))
    model = PPO("MlpPolicy", "LoveLive-v0", n_epochs=1).learn(2048)
    assert len(model.ep_info_buffer) > 5


@pytest.mark.parametrize(
    "make",
    [
        lambda: DummyVecEnv([make_strict] * 2),
        lambda: SubprocVecEnv([make_strict] * 2, start_method="fork"),
        lambda: make_vec_env(2, **STRICT),
    ],
    ids=["dummy", "subprocess", "adapter"],
)
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_pitfalls_2_and_4_maskable_ppo_takes_no_illegal_action_and_stays_finite(make):
    envs = make()
    model = MaskablePPO("MlpPolicy", envs, n_steps=128, n_epochs=1, seed=0).learn(256)
    envs.close()
    assert np.isfinite(model.logger.name_to_value["train/loss"])
    one_legal = np.eye(448, dtype=np.int8)[[300]]
    assert model.predict(np.zeros((1, 512), np.uint8), action_masks=one_legal)[0] == [300]


@pytest.mark.parametrize("forms", [{}, {"mask_in_obs": True, "fixed_info": True}])
def test_the_adapter_equals_monitored_single_envs(forms):
    options = {"max_steps": 70, "opponent": ["random", "solitaire"], **forms}
    ours = make_vec_env(3, seed=5, **SMALL, **options)
    dummy = DummyVecEnv([lambda: Monitor(single(**options))] * 3)
    dummy.seed(5)
    for envs in (ours, dummy):
        envs.set_options([{"deck": ["muse", "liella"]}, {}, {"opponent": 0}])
    assert ours.observation_space == dummy.observation_space
    np.testing.assert_equal(ours.reset(), dummy.reset())
    endings = set()
    for step in range(400):
        masks = np.stack(ours.env_method("action_masks"))
        np.testing.assert_equal(masks, np.stack(dummy.env_method("action_masks")))
        (*result, infos), (*expected, expected_infos) = (
            e.step(pick(masks, step)) for e in (ours, dummy)
        )
        np.testing.assert_equal(result, expected)
        np.testing.assert_equal(ours.get_attr("action_masks", 1)[0](), infos[1]["action_mask"])
        for info, expected_info in zip(ours.reset_infos, dummy.reset_infos, strict=True):
            np.testing.assert_equal({key: info[key] for key in expected_info}, expected_info)
        for info, expected_info in zip(infos, expected_infos, strict=True):
            if "episode" in expected_info:
                endings.add(info["TimeLimit.truncated"])
                expected_info["episode"]["t"] = info["episode"]["t"]
                # The adapter's mask goes with its observation, which is the next game's.
                del expected_info["action_mask"]
            np.testing.assert_equal({key: info[key] for key in expected_info}, expected_info)
    assert endings == {False, True}


def test_pitfall_20_the_rollout_buffer_equals_an_independent_recording():
    model = MaskablePPO("MlpPolicy", make_vec_env(2, max_steps=20, **SMALL), n_steps=64, seed=0)
    model.train = lambda: None
    buffer = model.learn(128).rollout_buffer
    replay = DummyVecEnv([lambda: single(max_steps=20)] * 2)
    replay.seed(0)
    observations, starts = replay.reset(), np.ones(2)
    for step in range(64):
        np.testing.assert_equal(buffer.observations[step], observations)
        np.testing.assert_equal(buffer.episode_starts[step], starts)
        observations, _, starts, _ = replay.step(buffer.actions[step, :, 0].astype(int))


def test_attributes_rendering_and_self_play():
    envs = make_vec_env(2, render_mode="rgb_array")
    envs.reset()
    assert envs.has_attr("action_masks") and not envs.has_attr("goal")
    assert envs.render().ndim == 3
    with pytest.warns(UserWarning, match="self-play"):
        make_vec_env(2, opponent="self")


def win_rates(example, steps, games, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [example, "--steps", str(steps), "--games", str(games)])
    runpy.run_path(str(ROOT / "examples" / example), run_name="__main__")
    out, bars = capsys.readouterr()
    assert bars.count("%|") < 10  # This is no terminal.
    return [float(rate) for rate in re.findall(r"training:? +([\d.]+)%", out)]


def test_the_plain_ppo_example_runs(monkeypatch, capsys):
    assert len(win_rates("ppo.py", 1, 20, monkeypatch, capsys)) == 2


def test_pitfalls_3_and_13_a_short_run_of_the_maskable_example_beats_random(monkeypatch, capsys):
    before, after = win_rates("maskable_ppo.py", 80_000, 400, monkeypatch, capsys)
    assert before < 58 and after > 66  # always sending action 1 wins 64%

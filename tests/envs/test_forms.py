"""The forms that other libraries need: masks in observations, fixed infos, and a loud warning."""

import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import llgym
from tests.support.env_play import SMALL, episode, last_legal, pick, play, single, vector


def types(info):
    return {
        key: types(value) if isinstance(value, dict) else (value.dtype, value.shape)
        for key, value in info.items()
    }


def test_the_mask_in_the_observation_is_that_of_info():
    env, plain = single(mask_in_obs=True), single()
    assert env.observation_space == llgym.aec_env(**SMALL).observation_space("player_0")
    steps = [episode(e, e.reset(seed=0)[1]) for e in (env, plain)]
    for (observed, *_), (values, *_, info) in zip(*steps, strict=True):
        np.testing.assert_equal(
            observed, {"observation": values, "action_mask": info["action_mask"]}
        )
    check_env(single(mask_in_obs=True, fixed_info=True), skip_render_check=True)


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_batch_with_both_options_equals_sync_vector_env(mode, copy):
    options = {"mask_in_obs": True, "fixed_info": True, "max_steps": 7, "deck": ["muse", "liella"]}
    ours = vector(3, autoreset_mode=mode, copy=copy, **options)
    sync = SyncVectorEnv([lambda: single(**options)] * 3, autoreset_mode=mode)
    assert ours.observation_space == sync.observation_space
    first = types(ours.reset(seed=1)[1])
    sync.reset(seed=1)
    for step in range(30):
        actions = pick(ours.action_masks(), step) + step % 2
        (*result, info), (*expected, theirs) = ours.step(actions), sync.step(actions)
        np.testing.assert_equal(result, expected)
        assert types(info) == first and result[0] in ours.observation_space
        if "final_info" in theirs:
            final = {name: rows[0] for name, rows in info["final_obs"].items()}
            np.testing.assert_equal(final, theirs["final_obs"][0])
            info, theirs = info["final_info"], theirs["final_info"]
        for key in theirs.keys() - {"action_mask"}:
            if not key.startswith("_"):
                np.testing.assert_array_equal(info[key], theirs[key], key, strict=True)


@pytest.mark.parametrize("opponent", ["heuristic", "self", last_legal])
def test_fixed_info_has_the_action_that_was_played(opponent):
    sloppy, exact = (single(fixed_info=True, opponent=opponent) for _ in range(2))
    info = sloppy.reset(seed=0)[1]
    exact.reset(seed=0)
    first, rng, ended = types(info), np.random.default_rng(0), False
    assert info["played_action"] == info["winner"] == -1
    while not ended:
        mask = info["action_mask"]
        observation, _, *endings, info = sloppy.step(rng.choice([pick(mask), rng.integers(448)]))
        assert types(info) == first and mask[info["played_action"]]
        np.testing.assert_equal(exact.step(info["played_action"])[0], observation)
        ended = any(endings)
        assert (info["episode_length"] > 0) == ended


def test_the_aec_envs_fixed_info():
    env = llgym.aec_env(fixed_info=True, max_turns=2, **SMALL)
    env.reset(seed=0)
    first = types(env.infos)
    while not any(env.truncations.values()):
        agent, action = env.agent_selection, pick(env.last()[0]["action_mask"])
        env.step(action)
        assert types(env.infos) == first and env.infos[agent]["played_action"] == action


def test_an_env_warns_once_when_nearly_every_action_is_replaced():
    env, envs, aec = single(), vector(64), llgym.aec_env(**SMALL)

    def step_single():
        if any(env.step(447)[2:4]):
            env.reset()

    def step_aec():
        aec.step(447)
        if any(aec.terminations.values()) or any(aec.truncations.values()):
            aec.reset()

    for made, step in ((env, step_single), (envs, lambda: envs.step([447] * 64)), (aec, step_aec)):
        made.reset(seed=0)
        with pytest.warns(UserWarning, match="mask_in_obs=True") as caught:
            for _ in range(1500):
                step()
        assert [warning.filename for warning in caught] == [__file__]


def test_legal_actions_give_no_warning():
    envs = vector(64)
    envs.reset(seed=0)
    with warnings.catch_warnings(action="error"):
        for _ in range(20):
            envs.step(envs.sample_actions())


def test_an_unknown_option_is_a_value_error_and_reads_as_pythons_own():
    with pytest.raises(ValueError, match="unexpected keyword argument 'frameskip'") as caught:
        single(frameskip=1)
    assert isinstance(caught.value, TypeError)


@pytest.mark.parametrize("name", ["LoveLive-v0", "LoveLiveVec-v0"])
def test_make_vec_takes_gymnasiums_own_arguments(name):
    wrappers = [gym.wrappers.RecordEpisodeStatistics]
    ours = gym.make_vec(name, 2, max_episode_steps=5, **SMALL)
    sync = gym.make_vec(name, 2, "sync", wrappers=wrappers, max_episode_steps=5, **SMALL)
    np.testing.assert_equal(ours.reset(seed=0)[0], sync.reset(seed=0)[0])
    assert [step[3].all() for step in play(ours, 5)] == [False] * 4 + [True]
    assert [sync.step([0, 0]) for _ in range(5)][-1][-1]["episode"]["l"].tolist() == [5, 5]
    assert gym.make("LoveLiveVec-v0").num_envs == 1

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import llgym
from tests.support.env_play import episode, run_python, single


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("obs_dtype", ["float32", "uint8"])
@pytest.mark.parametrize("obs_mode", ["standard", "compressed", "attention", "imax"])
def test_pitfall_1_gymnasium_check_env(obs_mode, obs_dtype):
    env = gym.make("LoveLive-v0", obs_mode=obs_mode, obs_dtype=obs_dtype)
    check_env(env, skip_render_check=obs_mode != "standard")
    assert all(step[0] in env.observation_space for step in episode(env, env.reset(seed=0)[1]))


def test_pitfall_1_strict_mode_raises_and_leaves_the_game_unchanged():
    env = single(illegal_action="raise")
    _, info = env.reset(seed=0)
    untouched = copy.deepcopy(env)
    with pytest.raises(ValueError, match="not legal"):
        env.step(info["action_mask"].argmin())
    np.testing.assert_equal(episode(env, info), episode(untouched, info))


@pytest.mark.filterwarnings("ignore:.*actions were illegal")
def test_pitfall_3_repeating_one_illegal_action_still_finishes_every_game():
    env = single()
    for seed in range(20):
        env.reset(seed=seed)
        for _ in range(400):
            _, _, terminated, truncated, info = env.step(447)
            assert info["illegal_action"] is True
            if terminated or truncated:
                break
        assert terminated


def test_forfeit_loses_at_once():
    env = single(illegal_action="forfeit")
    env.reset(seed=0)
    _, reward, terminated, truncated, info = env.step(447)
    assert (reward, terminated, truncated, info["illegal_action"]) == (-1, True, False, True)


@pytest.mark.parametrize("action", [-1, 448, 2**70, 1.0, "pass", None, np.array([0, 0])])
def test_an_action_outside_the_space_always_raises(action):
    env = single()
    env.reset(seed=0)
    with pytest.raises((ValueError, TypeError), match="action"):
        env.step(action)


def test_calls_out_of_order_raise():
    env = single()
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)
    episode(env, env.reset(seed=np.int64(0))[1])
    with pytest.raises(RuntimeError, match="has ended"):
        env.step(0)


def test_pitfall_10_options_survive_resets_and_a_reseeded_env_equals_a_fresh_one():
    options = {"deck": "aqours", "opponent": "solitaire", "rewards": llgym.Rewards(win=7)}
    used, fresh = single(**options), single(**options)
    for seed in (1, None, None):
        assert episode(used, used.reset(seed=seed)[1])[-1][1] == 7
        hand = used.game().position()["players"][0]["hand"]
        assert set(hand) <= set(llgym.Deck.load("aqours").cards)
    np.testing.assert_equal(*(episode(env, env.reset(seed=5)[1]) for env in (used, fresh)))


def test_unseeded_envs_differ():
    assert len({single().reset()[0].tobytes() for _ in range(3)}) == 3


@pytest.mark.parametrize("backend", ["python", "numba"])
def test_pitfall_11_a_copy_at_the_end_of_a_game_deals_the_same_next_one(backend):
    env = single(backend=backend, max_steps=12)
    episode(env, env.reset(seed=0)[1])
    envs = env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    first, *others = (episode(each, each.reset()[1]) for each in envs)
    np.testing.assert_equal(others, [first, first])


@pytest.mark.parametrize("first_player", ["agent", "opponent"])
def test_pitfall_13_the_result_is_paid_from_the_agents_side(first_player):
    env, paid = single(opponent="random", first_player=first_player), set()
    for seed in range(20):
        *earlier, last = episode(env, env.reset(seed=seed)[1])
        assert not any(step[1] for step in earlier)
        paid.add((env.game().winner, last[1]))
    assert paid - {(None, 0)} == {(0, 1), (1, -1)}


def test_pitfall_13_in_self_play_a_reward_belongs_to_the_player_who_acted():
    env, paid = single(opponent="self"), set()
    for seed in range(40):
        *_, before, last = episode(env, env.reset(seed=seed)[1])
        paid.add((before[-1]["player"], env.game().winner, last[1]))
    assert {entry for entry in paid if entry[1] is not None} == {
        (0, 0, 1), (0, 1, -1), (1, 1, 1), (1, 0, -1)
    }  # fmt: skip


def test_rendering(capsys):
    frames = {}
    for mode in (None, "ansi", "rgb_array", "human"):
        env = single(render_mode=mode)
        env.reset(seed=0)
        frames[mode] = env.render()
    assert frames[None] is None and frames["human"] is None
    assert capsys.readouterr().out == 2 * (frames["ansi"] + "\n")
    assert frames["rgb_array"].shape[2] == 3 and frames["rgb_array"].dtype == np.uint8


def test_pitfall_27_a_fresh_process_makes_the_env_by_its_module_name():
    script = """
import sys, gymnasium as gym
gym.make("llgym:LoveLive-v0", backend="python").reset()
gym.make_vec("llgym:LoveLiveVec-v0", num_envs=2, backend="python").reset()
print(sorted({"numba", "torch", "cupy", "ray"} & set(sys.modules)))
"""
    assert run_python("-c", script).stdout == "[]\n"

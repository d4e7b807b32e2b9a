import copy
import pickle

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import llgym
from tests.support.env_play import SMALL, pick


def finish(env):
    """Play the game out, and return each agent's turns as (agent, observation, reward, ended)."""
    turns = []
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        turns.append((agent, observation, reward, terminated or truncated))
        env.step(None if turns[-1][-1] else pick(observation["action_mask"], len(turns)))
    return turns


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_conformance():
    api_test(pettingzoo.make("aec", "LoveLive-v0"), num_cycles=300)
    seed_test(llgym.aec_env)
    render_test(llgym.aec_env)


@pytest.mark.parametrize("limit", [{}, {"max_steps": 9}])
def test_pitfall_14_each_agent_gets_its_final_reward_once_and_in_order(limit):
    env = llgym.aec_env(rewards=llgym.Rewards(win=3, loss=-2, draw=1), **SMALL, **limit)
    winners = set()
    for seed in range(150):
        env.reset(seed=seed)
        *earlier, first, second = finish(env)
        assert not any(reward or ended for _, _, reward, ended in earlier)
        assert (first[0], second[0]) == ("player_0", "player_1")
        winners.add(winner := env.game().winner)
        expected = (0, 0) if limit else {0: (3, -2), 1: (-2, 3), None: (1, 1)}[winner]
        assert (first[2], second[2]) == expected
    assert winners >= ({None} if limit else {0, 1})
    with pytest.raises(RuntimeError, match="has ended"):
        env.step(None)


def test_shaped_rewards_reach_the_agent_who_is_not_acting():
    env = llgym.aec_env(rewards=llgym.Rewards(win=0, loss=0, live=1), **SMALL)
    env.reset(seed=1)
    turns = finish(env)
    scores = [len(player["success"]) for player in env.game().position()["players"]]
    totals = [sum(turn[2] for turn in turns if turn[0] == agent) for agent in env.possible_agents]
    assert totals == [scores[0] - scores[1], scores[1] - scores[0]] != [0, 0]


def test_observing_the_waiting_agent_changes_nothing():
    env = llgym.aec_env(first_player="agent")
    env.reset(seed=0)
    before, waiting = env.observe("player_0"), env.observe("player_1")
    assert not waiting["action_mask"].any()
    np.testing.assert_equal(waiting["observation"], env.game().observe(1))
    np.testing.assert_equal(env.observe("player_0"), before)


def test_pitfall_11_copies_go_on_alike():
    env = llgym.aec_env(**SMALL)
    env.reset(seed=0)
    for step in range(25):
        env.step(pick(env.last()[0]["action_mask"], step))
    first, *others = map(finish, (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env))
    np.testing.assert_equal(others, [first, first])

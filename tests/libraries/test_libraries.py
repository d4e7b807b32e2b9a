"""Other RL libraries, used as their own tutorials use them. One file, so that one worker pays
for their imports."""

import inspect
import re
import runpy
import sys
import warnings

import gymnasium as gym
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test
from pettingzoo.test.state_test import state_test
from pettingzoo.utils import turn_based_aec_to_parallel

import llgym
from tests.support.env_play import ROOT, SMALL, episode, single, vector
from tests.test_docs import LIBRARIES, snippets

STRICT = {"illegal_action": "raise", "obs_mode": "compressed"}


@pytest.fixture
def run_example(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_manuals_snippets_run():
    page = (ROOT / "docs" / "environments.md").read_text("utf-8")
    exec("\n".join(snippets(page.split(LIBRARIES)[1])), {})


def masked(env):
    import torch
    from torchrl.envs import ActionMask, Compose, DTypeCastTransform

    cast = DTypeCastTransform(torch.int8, torch.bool, in_keys=["action_mask"])
    return env.append_transform(Compose(cast, ActionMask()))


def test_torchrl_makes_a_single_env_and_reads_its_info():
    from torchrl.envs import GymEnv, check_env_specs

    with warnings.catch_warnings(action="ignore"):
        check_env_specs(GymEnv("LoveLive-v0"))
    env = GymEnv("LoveLive-v0", fixed_info=True, **STRICT | {"illegal_action": "substitute"})
    env = masked(env.auto_register_info_dict())
    env.set_seed(0)
    steps = env.rollout(1000)
    after = steps["next"]
    assert after["done"][-1] and not after["illegal_action"].any()
    assert after["played_action"].tolist() == steps["action"].argmax(-1).tolist()
    assert after["reward"].sum() == after["episode_return"][-1] == 1 - 2 * after["winner"][-1]


@pytest.mark.parametrize(
    ("mode", "forms"),
    [("disabled", {"mask_in_obs": True}), ("same_step", {}), ("same_step", {"fixed_info": True})],
)
def test_torchrl_sees_the_same_games_in_the_vector_env_as_in_gymnasiums_own(mode, forms):
    import torch
    from torchrl.envs import GymWrapper

    def rollout(games):
        env = GymWrapper(games, categorical_action_encoding=True)
        env.set_seed(7)
        torch.manual_seed(0)
        return env.rollout(12, break_when_any_done=False)

    options = {"max_steps": 5, **SMALL, **forms}
    mode = gym.vector.AutoresetMode[mode.upper()]
    ours = rollout(vector(3, autoreset_mode=mode, **options))
    sync = rollout(gym.vector.SyncVectorEnv([lambda: single(**options)] * 3, autoreset_mode=mode))
    assert ours["next", "truncated"].sum() == 6
    for key in ("observation", "action_mask", ("next", "observation"), ("next", "truncated")):
        assert ours[key].equal(sync[key]), key


def test_torchrl_wraps_the_aec_env_with_its_state():
    from torchrl.envs import PettingZooWrapper

    aec = llgym.aec_env(fixed_info=True, **STRICT)
    env = PettingZooWrapper(aec, use_mask=True, categorical_actions=True, return_state=True, seed=0)
    after = env.rollout(1000)["next"]
    assert after["done"][-1] and after["state"].shape[1:] == (1024,)
    rewards = [after[agent, "reward"].sum().item() for agent in aec.possible_agents]
    assert rewards == {0: [1, -1], 1: [-1, 1]}[aec.game().winner]


def test_the_torchrl_example_runs(run_example):
    assert re.search(
        r"Update 2: won [\d.]+% of [1-9]", run_example("torchrl_ppo.py", "--updates", 2)
    )


@pytest.fixture
def uncompiled_tianshou(monkeypatch):
    """Its few Numba functions take far longer to compile than these tests take to run them."""
    import tianshou  # noqa: F401

    for module in [sys.modules[name] for name in sys.modules if name.startswith("tianshou.")]:
        for name, value in vars(module).items():
            if inspect.isfunction(plain := getattr(value, "py_func", None)):
                monkeypatch.setattr(module, name, plain)


def test_the_tianshou_example_trains_without_an_illegal_action(run_example, uncompiled_tianshou):
    assert "test_reward" in run_example("tianshou_dqn.py", "--steps", 512, "--games", 8)


def test_tianshou_plays_both_seats_of_the_aec_env(uncompiled_tianshou):
    from tianshou.algorithm import MultiAgentOffPolicyAlgorithm
    from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm as Random
    from tianshou.data import Collector
    from tianshou.env import DummyVectorEnv, PettingZooEnv

    env = PettingZooEnv(llgym.aec_env(fixed_info=True, **STRICT))
    env.reset(seed=0)
    players = [Random(action_space=env.action_space) for _ in range(2)]
    both = MultiAgentOffPolicyAlgorithm(algorithms=players, env=env)
    result = Collector(both, DummyVectorEnv([lambda: env])).collect(
        n_episode=1, reset_before_collect=True
    )
    assert result.returns.tolist() in ([[1, -1]], [[-1, 1]], [[0, 0]]) and result.lens[0] > 20


@pytest.fixture
def minari(tmp_path, monkeypatch):
    import minari

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    # It asks for an author and a link.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`.*` is set to None")
        yield minari


@pytest.mark.parametrize("mask_in_obs", [False, True])
def test_minari_records_masks_and_recovers_the_env(minari, mask_in_obs):
    made = single(
        deck=[llgym.Deck.load("aqours"), "liella"],
        rewards=llgym.Rewards(win=3, live=0.5),
        fixed_info=True,
        mask_in_obs=mask_in_obs,
    )
    env = minari.DataCollector(made, record_infos=True)
    for _ in range(2):
        episode(env, env.reset()[1])
    env.create_dataset("lovelive/test-v0")

    dataset = minari.load_dataset("lovelive/test-v0")
    recovered = dataset.recover_environment()
    for stored, about in zip(dataset, dataset.storage.get_episode_metadata([0, 1]), strict=True):
        info = recovered.reset(seed=int(about["seed"]))[1]
        steps = [recovered.step(action) for action in stored.actions]
        assert [step[1] for step in steps] == stored.rewards.tolist() and steps[-1][2]
        masks = [info["action_mask"], *(step[-1]["action_mask"] for step in steps)]
        np.testing.assert_equal(stored.infos["action_mask"], masks)


def test_the_minari_example_runs(minari, run_example):
    assert "2 games" in run_example("minari_dataset.py", "--games", 2)


def test_pettingzoos_parallel_conversion_and_state():
    aec, parallel = llgym.aec_env(**SMALL), turn_based_aec_to_parallel(llgym.aec_env(**STRICT))
    with pytest.warns(UserWarning, match="unknown option 'options'"):
        parallel_api_test(parallel)
    state_test(aec, parallel)
    views = [aec.game().observe(player, **SMALL) for player in (0, 1)]
    np.testing.assert_equal(aec.state(), np.concatenate(views))


@pytest.fixture
def pyspiel():
    import pyspiel

    import llgym.openspiel  # noqa: F401

    return pyspiel


def dealt(game, seed):
    state = game.new_initial_state()
    for byte in seed.to_bytes(4):
        state.apply_action(byte)
    return state


def test_openspiels_own_check_of_a_game(pyspiel):
    game = pyspiel.load_game("love_live(obs_mode=compressed,max_moves=25)")
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    with pytest.raises((ValueError, OSError), match="no such deck"):
        pyspiel.load_game("love_live", {"deck": "no such deck"})


def test_an_openspiel_state_is_the_game_of_its_seed(pyspiel):
    state = dealt(pyspiel.load_game("love_live", {"opponent_deck": "aqours"}), 70_000)
    game, heuristic = llgym.Game("muse", "aqours", 70_000), llgym.agent("heuristic")
    while not game.done:
        action = heuristic.act(game)
        assert state.legal_actions() == [legal.id for legal in game.legal_actions()]
        assert state.string_to_action(action.key) == action.id
        np.testing.assert_equal(state.observation_tensor(), game.observe(game.to_move))
        state.apply_action(action.id)
        game.step(action)
    assert state.is_terminal() and state.returns()[game.winner] == 1


def test_openspiels_ismcts_bot_searches_worlds_that_hide_the_other_hand(pyspiel):
    from open_spiel.python.algorithms import ismcts, mcts

    game = pyspiel.load_game("love_live", {"max_moves": 40})
    state = dealt(game, 1)
    for _ in range(14):
        state.apply_action(state.legal_actions()[-1])
    me, sampler = state.current_player(), pyspiel.UniformProbabilitySampler(3, 0.0, 1.0)
    worlds = [state.resample_from_infostate(me, sampler) for _ in range(4)]
    assert {world.information_state_string(me) for world in worlds} == {
        state.information_state_string(me)
    }
    assert len({world.observation_string(1 - me) for world in [state, *worlds]}) == 5
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(), uct_c=1.0, max_simulations=40)
    assert bot.step(state) in state.legal_actions()


def test_the_openspiel_example_runs(run_example):
    assert " of 1 games" in run_example("openspiel_ismcts.py", "--games", 1, "--simulations", 3)

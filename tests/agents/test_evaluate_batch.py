"""An agent's policy and win chances for a whole batch are those that it gives game by game."""

import numpy as np
import pytest
import torch
from stable_baselines3 import DQN, PPO

import llgym
import llgym.sb3
from llgym.agents.records import legal_masks
from tests.support.menus import LastRow, Linear, long_menu


def sb3(algorithm, policy, **settings):
    return algorithm(policy, llgym.sb3.make_vec_env(2, menu=True), seed=0, **settings)


MAKERS = {
    "champion": lambda: "champion-2",
    "card network": lambda: "champion-1",
    "random": lambda: "random",
    "module": Linear,
    "PPO": lambda: sb3(PPO, "MlpPolicy"),
    "MenuPolicy": lambda: sb3(PPO, llgym.sb3.MenuPolicy),
    "DQN": lambda: sb3(DQN, "MlpPolicy", buffer_size=10),
}


@pytest.fixture(scope="module")
def games():
    """Of one, two and three pages, and last a finished one."""
    game, player, seen = llgym.Game("heartbeat", "aqours", 1), llgym.agent("heuristic"), []
    while not game.done:
        seen.append(game.copy())
        game.step(player.act(game))
    return llgym.GameBatch([*seen[::9], long_menu(3), seen[1], long_menu(6), game])


@pytest.mark.parametrize("kind", MAKERS)
def test_a_batch_has_each_games_probabilities_and_win_chance(kind, games):
    torch.manual_seed(0)
    player = llgym.agent(MAKERS[kind]())
    policies, chances = player.evaluate_batch(games)
    assert policies.shape == (len(games), 448) and not policies[-1].any() and np.isnan(chances[-1])
    assert policies[:-1].sum(axis=1) == pytest.approx(1)
    assert not policies[~legal_masks(games.snapshot())].any()
    for game, policy, chance in zip(games[:-1], policies, chances, strict=False):
        alone = player.probabilities(game)
        assert policy[list(alone)] == pytest.approx(list(alone.values()), abs=1e-5)
        if kind in ("card network", "random", "DQN"):
            assert np.isnan(chance) and player.win_chance(game) is None
        else:
            assert chance == pytest.approx(player.win_chance(game), abs=1e-5)


def test_a_module_is_called_once_a_page_and_its_value_runs_from_loss_to_win(games):
    sizes = []

    class Counted(Linear):
        def forward(self, menus):
            sizes.append(len(menus))
            return super().forward(menus)[0], torch.linspace(-2, 2, len(menus))

    _, chances = llgym.agent(Counted()).evaluate_batch(games[[-3, -3, -4, -3, -2]])
    assert sizes == [5, 2, 1] and chances.tolist() == [0, 0, 0.5, 1, 1]


@pytest.mark.parametrize("given", ["heuristic", LastRow()])
def test_an_agent_with_no_policy_is_certain_of_its_action(given, games):
    player = llgym.agent(given)
    policies, chances = player.evaluate_batch(games[:-1])
    assert (policies == np.eye(448)[player.act_batch(games[:-1].snapshot())]).all()
    assert np.isnan(chances).all()


def test_only_a_batch_is_taken_and_it_may_be_empty(games):
    assert llgym.agent("champion-2").evaluate_batch(games[:0])[0].shape == (0, 448)
    with pytest.raises(TypeError, match="expected a GameBatch"):
        llgym.agent("champion-2").evaluate_batch(games.snapshot())

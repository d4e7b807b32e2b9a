import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import llgym
from llgym.agents.card_network.agent import CHAMPION_1
from llgym.agents.checkpoints import Checkpoint, CheckpointError
from tests.support.env_play import vector

NAMES = [
    "random",
    "heuristic",
    "search",
    "champion-1",
    "champion-2",
    "champion-3",
    "champion",
    "master",
]


def quick(name, seed=0, **options):
    return llgym.agent(name, seed, rollouts=4 if name == "master" else 48, **options)


def make(num_envs, **options):
    strict = {"num_threads": 1, "illegal_action": "raise", "obs_dtype": "float32"}
    return vector(num_envs, **strict | options)


def winners(agent, seeds, **options):
    """The winner and the length of the first game of each seed."""
    envs = make(len(seeds), **options)
    envs.reset(seed=list(seeds))
    results = np.full((len(seeds), 2), -2)
    while (playing := results[:, 0] == -2).any():
        actions = envs.sample_actions()
        actions[playing] = agent.act_batch(envs.snapshot()[playing])
        _, _, terminated, truncated, info = envs.step(actions)
        ended = playing & (terminated | truncated)
        results[ended] = np.stack([info["winner"], info["episode_length"]], axis=1)[ended]
    return results


def win_rate(agent, games, **options):
    return (winners(agent, range(games), **options)[:, 0] == 0).mean()


def decisions(seed, deck="muse"):
    game, player = llgym.Game(deck, deck, seed=seed), llgym.agent("heuristic")
    while not game.done:
        yield game
        game.step(player.act(game))


@pytest.mark.parametrize("name", NAMES)
def test_an_agent_plays_a_whole_game_legally_and_repeats_it_under_its_seed(name):
    def play(agent):
        game, actions = llgym.Game("random", "aqours", seed=3, card_pool="bp8"), []
        while not game.done:
            before = bytes(game)
            actions.append(agent.act(game))
            assert actions[-1] in game.legal_actions() and bytes(game) == before
            game.step(actions[-1])
        with pytest.raises(ValueError, match="the game is over"):
            agent.act(game)
        return actions

    assert play(quick(name)) == play(pickle.loads(pickle.dumps(quick(name))))
    assert (play(quick(name)) == play(quick(name, seed=1))) == (name == "heuristic")


@pytest.mark.parametrize("name", NAMES)
def test_a_game_does_not_depend_on_its_batch(name):
    agent = quick(name)
    together = winners(agent, [5, 6, 7], opponent=agent)
    assert winners(agent, [7], opponent=agent).tolist() == together[2:].tolist()


@pytest.mark.parametrize("name", NAMES)
def test_no_agent_uses_hidden_cards_or_the_deck_order(name):
    changed = 0
    for number, game in enumerate(decisions(seed=1)):
        redealt = game.determinize(game.to_move, seed=number)
        changed += game.position()["players"] != redealt.position()["players"]
        assert quick(name).act(game) == quick(name).act(redealt)
        records = np.frombuffer(bytes(game) + bytes(redealt), np.uint8).reshape(2, -1)
        assert len(set(quick(name).act_batch(records))) == 1
    assert changed > 30


def test_the_heuristic_agent_is_the_envs_heuristic():
    player = quick("random")
    built_in = winners(player, range(16), opponent="heuristic")
    assert (winners(player, range(16), opponent=quick("heuristic")) == built_in).all()


@pytest.mark.parametrize("name", ["random", "champion-1"])
def test_actions_follow_the_probabilities_unless_greedy(name):
    agent = quick(name)
    game = min(
        (game.copy() for game in decisions(0)), key=lambda g: max(agent.probabilities(g).values())
    )
    chances = agent.probabilities(game)
    assert list(chances) == [action.id for action in game.legal_actions()]
    assert sum(chances.values()) == pytest.approx(1)
    counts = Counter(agent.act(game).id for _ in range(600))
    assert {action: counts[action] / 600 for action in chances} == pytest.approx(chances, abs=0.07)
    if name == "champion-1":
        greedy = quick(name, greedy=True)
        assert {greedy.act(game).id for _ in range(20)} == {max(chances, key=chances.get)}


def test_agents_without_a_policy_give_no_probabilities():
    assert [quick(name).probabilities(llgym.Game()) for name in NAMES[1:3]] == [None, None]


def test_a_win_chance_is_the_movers_or_none():
    *_, last = (game.copy() for game in decisions(0))
    assert {quick(name).win_chance(last) for name in ("random", "heuristic", "champion-1")} == {
        None
    }
    errors = []
    for seed in range(12):
        games = [game.copy() for game in decisions(seed)]
        end = games[-1].copy()
        end.step(quick("heuristic").act(end))
        for game in games[-12::4] if end.winner is not None else ():
            errors.append(abs(quick("search").win_chance(game) - (end.winner == game.to_move)))
    assert np.mean(errors) < 0.35


def test_search_beats_the_heuristic():
    assert win_rate(llgym.agent("search", rollouts=100), 40) > 0.55


def test_the_champion_beats_the_heuristic():
    assert win_rate(quick("champion"), 300) > 0.55


def test_the_champion_is_even_with_itself_as_an_opponent():
    results = winners(quick("champion-1", seed=1), range(300), opponent=str(CHAMPION_1))[:, 0]
    assert (results == 0).mean() == pytest.approx((results == 1).mean(), abs=0.17)


def test_the_champion_is_small_and_plays_without_torch():
    assert CHAMPION_1.stat().st_size <= 5_000_000
    script = (
        "import sys, gymnasium, llgym;"
        "gymnasium.make('LoveLive-v0', opponent='champion', first_player='opponent').reset(seed=0);"
        "print('torch' in sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert output.stdout == "False\n", output.stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"config": {}}, "holds no network"),
        ({"config": {"network": {"version": 99}}}, "network version 1, not 99"),
        ({"config": {"network": {"width": 7}}}, "does not fit this network"),
        ({"num_actions": 3}, "does not fit this env"),
    ],
)
def test_a_checkpoint_that_cannot_play_is_refused(tmp_path, changes, message):
    replace(Checkpoint.load(CHAMPION_1), **changes).save(tmp_path / "other.npz")
    with pytest.raises(CheckpointError, match=message):
        llgym.agent(tmp_path / "other.npz")


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="unknown agent 'chanpion'; choose from random, heuristic"):
        llgym.agent("chanpion")
    with pytest.raises(ValueError, match="rollouts must be from 1"):
        llgym.agent("search", rollouts=0)
    with pytest.raises(ValueError, match="expected uint8 records"):
        quick("random").act_batch(np.zeros((2, 512), np.float32))

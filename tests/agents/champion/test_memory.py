"""What the network keeps between decisions never changes what it thinks."""

import ctypes
import random

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym.agents.champion.agent import network_policy
from llgym.agents.champion.packing import packed
from llgym.agents.champion.weights import SHAPES
from llgym.backends import Settings, backend_class
from llgym.core.primitives import LOCAL_BYTES
from llgym.core.vectors import INT16_MAX, INT16_MIN, take_changes
from llgym.decks.choices import deck_ids
from llgym.engine.batch import Command
from llgym.engine.policies.link import consult
from llgym.engine.policies.memory import forget
from llgym.engine.policies.network import trunk
from llgym.engine.policies.opinion import Opinion
from llgym.engine.policies.search import searched_action
from llgym.engine.rules.advance import NO_ACTION
from llgym.game.records.one_record import tables
from tests.support.sampled_games import random_step, sampled_games


def drawn_weights(seed, spread=0.1):
    """They read every input, the list's too, with the whole trunk."""
    rng = np.random.default_rng(seed)
    return {name: rng.uniform(-spread, spread, shape) for name, shape in SHAPES.items()}


@pytest.fixture(params=["python", "numba"])
def code(request):
    return backend_class(request.param).machine_code("network")


@pytest.fixture
def memory():
    """As on a stack, it starts with whatever was there."""
    held = np.random.default_rng(0).integers(256, size=LOCAL_BYTES, dtype=np.uint8)
    forget(held.ctypes.data)
    yield held.ctypes.data


def assert_same_opinions(code, memory, games, networks):
    for number, game in enumerate(games):
        weights, opinions = networks[number % len(networks)].ctypes.data, (Opinion(), Opinion())
        for opinion, kept in zip(opinions, (memory, 0), strict=True):
            consult(code, game.state, tables(), weights, 0, 0, ctypes.addressof(opinion), kept)
        assert bytes(opinions[0]) == bytes(opinions[1]), number


def one_game(decisions):
    game, rng = llgym.Game("muse", "aqours", seed=0), random.Random(0)
    for _ in range(decisions):
        yield game
        random_step(game, rng)


def test_through_one_game(code, memory):
    assert_same_opinions(code, memory, one_game(40), [packed(drawn_weights(0))])


def test_from_any_game_and_list_to_any_other(code, memory):
    games = sampled_games(2)
    random.Random(0).shuffle(games)
    assert_same_opinions(code, memory, games, [packed(drawn_weights(0))])


def test_with_other_weights_at_each_decision(code, memory):
    networks = [packed(drawn_weights(0)), packed(llgym.agent("champion-2").weights)]
    assert_same_opinions(code, memory, one_game(20), networks)


def test_where_a_change_is_too_large_for_an_input(code, memory, monkeypatch):
    wraps = []

    def watched(*arguments):
        wraps.append(take_changes(*arguments))
        return wraps[-1]

    if not code:
        monkeypatch.setattr(trunk, "take_changes", watched)
    weights = drawn_weights(0)
    weights["tags"] = np.random.default_rng(0).choice([INT16_MIN, INT16_MAX], SHAPES["tags"]) / 100
    assert_same_opinions(code, memory, one_game(20), [packed(weights)])
    assert code or any(wraps)


def test_in_the_worlds_of_a_search(memory):
    code = backend_class("numba").machine_code("network")
    network = packed(drawn_weights(0))
    for key, game in enumerate(one_game(4)):
        arguments = game.state, tables(), code, network.ctypes.data, 1, key
        assert searched_action(*arguments, memory) == searched_action(*arguments, 0)


def batch_of(weights, backend, games, threads=1):
    settings = Settings(
        decks=((deck_ids("deck", "muse"),), (deck_ids("deck", "aqours"),)),
        obs_mode="compressed",
        seats=(network_policy(weights, 0),),
        max_steps=30,
        num_threads=threads,
    )
    batch = backend_class(backend)(settings, games)
    batch.seeds[:], batch.actions[:] = np.arange(games), NO_ACTION
    batch.run(Command.DEAL)
    return batch


@pytest.mark.parametrize("backend", ["python", "numba"])
def test_weights_may_be_overwritten_between_commands(backend):
    reused, fresh = (batch_of(drawn_weights(seed), backend, 1) for seed in range(2))
    reused.run(Command.SUGGEST)
    reused.seat_data[0][:] = fresh.seat_data[0]
    for batch in (reused, fresh):
        batch.run(Command.ROLLOUT)
    assert reused.games.tobytes() == fresh.games.tobytes()


def test_threads_share_none_of_it():
    alone, threaded = (batch_of(drawn_weights(0), "numba", 256, threads) for threads in (1, 4))
    for batch in (alone, threaded):
        batch.run(Command.ROLLOUT)
    assert alone.games.tobytes() == threaded.games.tobytes()


def test_an_opponents_replies_are_those_of_a_game_that_is_stepped_alone():
    options = {"opponent": "champion", "deck": "random", "opponent_deck": "random"}
    together, alone = (gym.make_vec("LoveLiveVec-v0", games, **options) for games in (4, 1))
    together.reset(seed=0)
    alone.reset(seed=3)
    for _ in range(80):
        for envs in (together, alone):
            envs.step(envs.sample_actions())
    assert together.snapshot()[3].tobytes() == alone.snapshot().tobytes()

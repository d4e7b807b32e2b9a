"""Seeded games, their observations and the agents' choices are those of earlier releases."""

import functools

import numpy as np
import pytest

import llgym
from tests.compat.record import (
    ENV_OPTIONS,
    MODES,
    SECOND,
    choices,
    legal_ids,
    new_game,
    played_in_env,
    policy,
    read,
    read_bytes,
)

RELEASED_CHAMPION, SECOND_CHAMPION = "champion-1", "champion-2"
SIZES = dict(zip(MODES, (2304, 512, 2240, 8192), strict=True))


@functools.cache
def stored_observations():
    values = np.frombuffer(read_bytes("observations.bin"), np.uint8)
    return values.reshape(-1, 2, sum(SIZES.values()))


def decisions(seed):
    """Plays a stored game again, and stops at each decision with what was noted there."""
    stored = read("games")[seed]
    game = new_game(stored)
    for at, step in enumerate(stored["steps"]):
        assert legal_ids(game) == step["legal"], f"the legal actions at step {at}"
        yield f"step {at}: {game.prompt}", game, step
        game.step(step["action"])
    assert [game.done, game.winner, game.turn] == stored["end"]


def changed_fields(now, then, mode):
    now, then = (llgym.observation_views(values, mode) for values in (now, then))
    return [
        f"{block}.{name}"
        for block, fields in then.items()
        for name, values in fields.items()
        if not np.array_equal(values, now[block][name])
    ]


def test_card_ids_and_built_in_decks_are_unchanged():
    assert {number: llgym.card(number).id for number in read("card_ids")} == read("card_ids")
    assert {name: llgym.Deck.load(name).cards for name in read("decks")} == read("decks")


@pytest.mark.parametrize("seed", read("games"))
def test_games_go_and_look_the_same(seed):
    starts = np.cumsum(list(SIZES.values()))[:-1]
    for where, game, step in decisions(seed):
        for player, row in enumerate(
            stored_observations()[step["observed"]] if "observed" in step else ()
        ):
            for mode, then in zip(MODES, np.split(row, starts), strict=True):
                now = game.observe(player, mode, "uint8")
                assert np.array_equal(now, then), (where, mode, changed_fields(now, then, mode))


@pytest.mark.parametrize("seed", read("games"))
def test_agents_choose_as_they_did(seed):
    heuristic, champion = llgym.agent("heuristic"), llgym.agent(RELEASED_CHAMPION)
    for where, game, step in decisions(seed):
        assert heuristic.act(game).id == step["heuristic"], where
        if "champion" in step:
            assert policy(champion, game) == pytest.approx(step["champion"], abs=1e-3), where
        if "search" in step:
            sampled = llgym.agent(RELEASED_CHAMPION, int(seed)).act(game)
            assert sampled.id == step["champion_samples"], where
            searched = llgym.agent("search", int(seed), rollouts=48).act(game)
            assert searched.id == step["search"], where


def test_the_second_champion_chooses_as_it_did():
    assert choices(llgym.agent(SECOND_CHAMPION, 1)) == read("champion", SECOND)["choices"]


@pytest.mark.parametrize("index", range(len(ENV_OPTIONS)))
def test_envs_take_the_same_options_and_return_the_same(index):
    steps, info_keys, log = played_in_env(ENV_OPTIONS[index])
    old_steps, old_info_keys, old_log = read("envs")[str(index)]
    np.testing.assert_allclose(steps, old_steps, atol=2e-3)
    assert set(old_info_keys) <= set(info_keys)
    assert {name: log[name] for name in old_log} == pytest.approx(old_log, nan_ok=True)

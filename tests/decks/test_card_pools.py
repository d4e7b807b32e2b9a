"""Card pools that are named by a set."""

import hashlib
from itertools import pairwise

import gymnasium as gym
import pytest

import llgym
from llgym.cards.catalogue import catalogue
from llgym.decks.choices import SETS, pool_ids


def test_bp7_deals_the_random_decks_of_the_first_release():
    decks = {"deck": "random", "opponent_deck": "random", "card_pool": "bp7"}
    envs = gym.make_vec("LoveLiveVec-v0", 16, opponent="self", **decks)
    envs.reset(seed=0)
    ids = [[list(p.ids) for p in envs.game(index).state.players] for index in range(16)]
    assert hashlib.sha256(repr(ids).encode()).hexdigest()[:16] == "b737b28a02bcccf5"
    assert [list(p.ids) for p in llgym.Game(**decks).state.players] == ids[0]


# Recorded at commit 2df6bfa, whose default pool is "bp8". The last row came with its cards.
@pytest.mark.parametrize(
    ("pool", "random", "constructed"),
    [
        ("bp2", "a0b1cd437592f97c", "297766828a5414cb"),
        ("bp6", "0c28c83d4b3793c6", "438d9e3d244f3a6d"),
        ("bp7", "32f9355189ec6344", "51cec89295dd0666"),
        ("PL!-pb2", "5149560f9443d459", "021e3e8259ff8e89"),
        ("bp8", "b3d786add82ecc96", "25c78d82581f3885"),
        ("2026-12", "5579cf4eb54b7a30", "6c408fe82e5a0ed3"),
    ],
)
def test_a_named_pool_keeps_dealing_the_same_decks(pool, random, constructed):
    for kind, digest in (("random", random), ("constructed", constructed)):
        games = [llgym.Game(kind, kind, seed=seed, card_pool=pool) for seed in range(4)]
        ids = [[list(p.ids) for p in game.state.players] for game in games]
        assert hashlib.sha256(repr(ids).encode()).hexdigest()[:16] == digest


def test_each_set_adds_to_the_pool_before_it():
    pools = {name: {*members, *lives} for name in SETS for members, lives in [pool_ids(name)]}
    assert all(earlier <= later for earlier, later in pairwise(pools.values()))
    assert pools["bp7"] == set(range(1, 1142))
    assert pools["bp8"] == set(range(1, 1265))
    assert pools[SETS[-1]] == {card.id for card in llgym.playable_cards()}
    products = {catalogue().by_id[card].number.split("-")[1] for card in pools["bp2"]}
    assert products == {"bp1", "bp2"}

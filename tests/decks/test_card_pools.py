"""Card pools that are named by a set."""

import hashlib
from itertools import pairwise

import gymnasium as gym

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


def test_each_set_adds_to_the_pool_before_it():
    pools = {name: {*members, *lives} for name in SETS for members, lives in [pool_ids(name)]}
    assert all(earlier <= later for earlier, later in pairwise(pools.values()))
    assert pools["bp7"] == set(range(1, 1142))
    assert pools[SETS[-1]] == {card.id for card in llgym.playable_cards()}
    products = {catalogue().by_id[card].number.split("-")[1] for card in pools["bp2"]}
    assert products == {"bp1", "bp2"}

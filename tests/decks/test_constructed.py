"""Constructed decks: legal, varied and coherent, and bred into fitter ones."""

from collections import Counter
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym import Deck, card
from llgym.cards.catalogue import Catalogue, catalogue, use_catalogue
from llgym.decks.breeding import breed
from llgym.decks.requirements import Scripts
from llgym.game.constructed import constructed_decks
from llgym.game.records.one_record import tables

MUSE = Deck.load("muse")


@pytest.fixture(scope="module")
def drawn():
    return constructed_decks(6000, seed=1)


def column(value):
    """A value of each card, by id."""
    values = np.zeros(max(catalogue().by_id) + 1, int)
    values[list(catalogue().by_id)] = [value(entry) for entry in catalogue().by_id.values()]
    return values


def assert_legal(decks):
    assert decks.dtype == np.int16 and decks.shape[1] == 60
    assert (np.diff(decks) >= 0).all() and (decks[:, 4:] != decks[:, :-4]).all()
    assert (column(lambda entry: entry.kind == "live")[decks].sum(axis=1) == 12).all()


def test_decks_are_legal_all_different_and_cover_every_card(drawn):
    assert_legal(drawn)
    assert len(np.unique(drawn, axis=0)) == len(drawn)
    every = np.union1d(drawn, constructed_decks(14_000, seed=2))
    assert every.tolist() == [entry.id for entry in llgym.playable_cards()]


def test_every_deck_has_a_curve(drawn):
    costs = column(lambda entry: entry.cost or 0)[drawn]
    assert ((costs > 0) & (costs <= 5)).sum(axis=1).min() >= 16
    assert (costs >= 11).sum(axis=1).min() >= 4


def test_decks_are_near_level_with_players_lists_and_far_above_random_ones():
    result = llgym.arena(["constructed", "hasunosora_cup", "random"], games=400, num_threads=1)
    assert 0.35 < result.pairing("constructed", "hasunosora_cup").win_rate < 0.65
    assert result.pairing("constructed", "random").win_rate > 0.7


def test_a_seed_gives_one_deck_wherever_it_is_dealt():
    decks = {"deck": "constructed", "opponent_deck": "random"}
    envs = gym.make_vec("LoveLiveVec-v0", 1, opponent="self", **decks)
    envs.reset(seed=3)
    game = llgym.Game(**decks, seed=3, backend="python")
    assert list(envs.game(0).state.players[0].ids) == list(game.state.players[0].ids)


def test_the_smallest_pool_gives_its_one_deck():
    by_kind = {kind: [n for n in MUSE.cards if card(n).kind == kind] for kind in ("member", "live")}
    pool = by_kind["member"][:12] + by_kind["live"][:3]
    only = Deck(dict.fromkeys(pool, 4)).card_ids()
    assert constructed_decks(301, card_pool=pool).tolist() == [only] * 301


@pytest.mark.parametrize(
    ("number", "requirements"),
    [
        ("PL!HS-bp2-005", [lambda c: "Mira-Cra Park!" in c.units or "counts as" in c.text]),
        ("PL!N-bp7-008", [lambda c: c.kind == "member" and not c.yell]),
        ("PL!SP-bp2-002", [lambda c: (c.cost or 0) >= 11]),
        ("PL!SP-PR-021", []),  # the cost that it names is of the opponent's member
    ],
)
def test_a_script_says_which_cards_it_asks_for(number, requirements):
    cards = [entry for entry in llgym.playable_cards() if entry.id <= 1141]
    found = Scripts(tables(), [entry.id for entry in cards]).requirements(cards.index(card(number)))
    assert [requirement.tolist() for requirement in found] == [
        list(map(requirement, cards)) for requirement in requirements
    ]


def test_a_users_card_gets_the_partner_that_it_asks_for():
    cards = [card(number) for name in ("muse", "aqours") for number in Deck.load(name).cards]
    plain = [replace(entry, abilities=()) for entry in cards]
    blank = replace(card("PL!-sd1-010"), groups=(), units=())
    requirement = ("on enter: take 1 Hana Mine member from your waiting room",)
    own = [
        replace(blank, id=3500, number="MY-1", name="Aki Mine", cost=15, abilities=requirement),
        replace(blank, id=3501, number="MY-2", name="Hana Mine"),
        replace(blank, id=3502, number="MY-3", name="Yuki Mine"),
    ]
    use_catalogue(Catalogue(plain + own))
    try:
        decks = constructed_decks(4000)
    finally:
        use_catalogue(None)
    beside = Counter(decks[(decks == 3500).any(axis=1)].ravel().tolist())
    assert beside[3501] > 1.3 * beside[3502] > 0


def test_children_are_legal_new_and_take_after_the_fit(drawn):
    is_aqours = column(lambda entry: "Aqours" in entry.groups)
    decks, rng = drawn[:300], np.random.default_rng(0)
    shares = [is_aqours[decks].mean()]
    for _ in range(3):
        parents, decks = decks, breed(decks, is_aqours[decks].sum(axis=1), 300, rng)
        assert_legal(decks)
        assert len(np.unique(np.vstack([parents, decks]), axis=0)) > 590
        shares.append(is_aqours[decks].mean())
    assert shares == sorted(shares) and shares[0] < 0.3 < 0.7 < shares[-1]


def test_children_stay_in_the_pool_which_must_hold_their_parents():
    parents, rng = np.array([MUSE.card_ids()], np.int16), np.random.default_rng(0)
    pool = [*MUSE.cards, *Deck.load("aqours").cards]
    children = breed(parents, np.zeros(1), 50, rng, pool)
    assert_legal(children)
    assert set(parents[0]) < set(children.ravel()) <= {card(number).id for number in pool}
    with pytest.raises(ValueError, match="not in card_pool"):
        breed(parents, np.zeros(1), 1, rng, "bp2")

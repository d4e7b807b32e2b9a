"""The Deck class and the rules of deck building."""

import dataclasses
import pickle
import subprocess
import sys
from collections import Counter

import pytest

import llgym
from llgym import Deck, DeckError
from llgym.cards.catalogue import Catalogue, official, use_catalogue

MUSE = Deck.load("muse").cards


def problems_of(cards):
    with pytest.raises(DeckError) as caught:
        Deck(cards)
    return caught.value.problems


@pytest.mark.parametrize("name", Deck.built_in())
def test_built_in_decks_hold_48_members_and_12_lives(name):
    deck = Deck.load(name)
    ids = deck.card_ids()
    assert deck.name == name
    assert ids == sorted(ids)
    assert Counter(official().by_id[i].kind for i in ids) == {"member": 48, "live": 12}
    assert Counter(official().by_id[i].number for i in ids) == deck.cards


def test_a_deck_is_a_value():
    deck = Deck(MUSE, "mine")
    deck.cards.clear()
    assert deck.cards == MUSE
    with pytest.raises(dataclasses.FrozenInstanceError):
        deck.name = "yours"
    assert len({deck, Deck(dict(reversed(MUSE.items()))), Deck.load("aqours")}) == 2
    copy = pickle.loads(pickle.dumps(deck))
    assert (copy, copy.name) == (deck, "mine")


def test_numbers_are_made_canonical_and_energy_is_dropped():
    spelled = {f"{number.upper()}-R＋": copies for number, copies in MUSE.items()}
    extras = {"LL-E-001-SD": 6, "PL!-sd1-023-P": 6, "PL!S-sd1-001": 0}
    assert Deck(spelled | extras).cards == MUSE


def test_one_error_lists_every_problem():
    cards = MUSE | {"PL!-sd1-001-P": 1, "PL!-sd1-019": 3, "PL!-sd1-O20": 1, "LL-E-001": 11}
    unknown, copies, members, lives, energy = problems_of(cards)
    assert '"PL!-sd1-O20"' in unknown and "(PL!-sd1-020)" in unknown
    assert copies.startswith("5 copies of Honoka Kosaka (PL!-sd1-001)")
    assert members.startswith("49 member cards")
    assert lives.startswith("11 live cards")
    assert energy.startswith("11 energy cards")


def test_a_mistyped_energy_number_suggests_an_energy_card():
    assert "the energy card LL-E-003" in problems_of(MUSE | {"LL-E-0003": 12})[0]


@pytest.mark.parametrize("copies", [-1, 2.5, True, None, "four", 10**30, float("nan")])
def test_a_count_must_be_a_whole_number(copies):
    assert "PL!-sd1-001 needs a count" in problems_of(MUSE | {"PL!-sd1-001": copies})[0]


def test_a_name_in_place_of_cards_points_to_load():
    with pytest.raises(TypeError, match=r"Deck\.load"):
        Deck("muse")


def test_an_unknown_name_lists_the_built_in_decks():
    with pytest.raises(DeckError, match=r"mews: no such file.*aqours_cup"):
        Deck.load("mews")


def test_errors_cross_process_boundaries():
    error = pickle.loads(pickle.dumps(DeckError(["one", "two"], "deck.txt")))
    assert isinstance(error, ValueError)
    assert str(error) == "deck.txt: 2 problems\n  - one\n  - two"


@pytest.fixture
def own_cards():
    """A catalogue in which only two cards of our own have points or lack a script."""
    cards = [dataclasses.replace(c, unscripted=False, points=0) for c in official().by_id.values()]
    for serial, points in ((1, 3), (2, 1)):
        own = {"id": 4000 + serial, "number": f"FAN-00{serial}", "points": points}
        cards.append(dataclasses.replace(llgym.card("PL!-sd1-001"), **own, unscripted=True))
    use_catalogue(Catalogue(cards))
    yield
    use_catalogue(None)


def test_unscripted_cards_load_but_are_not_playable(own_cards, tmp_path):
    Deck(MUSE).check_playable()
    Deck(MUSE | {"PL!-sd1-001": 0, "FAN-001": 3, "FAN-002": 1}).save(tmp_path / "fan.txt")
    deck = Deck.load(tmp_path / "fan.txt")
    with pytest.raises(DeckError) as caught:
        deck.check_playable()
    first, second = caught.value.problems
    assert "FAN-001" in first and "FAN-002" in second


def test_the_point_limit_is_enforced_only_on_request(own_cards, tmp_path):
    path = tmp_path / "deck.txt"
    Deck(MUSE | {"PL!-sd1-001": 1, "FAN-001": 3}).save(path)
    assert Deck.load(path, enforce_points=True).points == 9
    Deck(MUSE | {"PL!-sd1-001": 0, "FAN-001": 3, "FAN-002": 1}).save(path)
    assert Deck.load(path).points == 10
    with pytest.raises(DeckError, match=r"10 points, at most 9.*FAN-001 x 3"):
        Deck.load(path, enforce_points=True)


@pytest.mark.parametrize(
    "name", ["μ's ＃１", "4 x PL!-sd1-001", "a\n4 x LL-E-001", "\x1b[2J", '"card_number":']
)
def test_a_saved_deck_loads_back(name, tmp_path):
    deck = Deck(Deck.load("liella_cup").cards, name)
    deck.save(tmp_path / "deck.json")
    loaded = Deck.load(tmp_path / "deck.json")
    assert (loaded, loaded.name) == (deck, deck.name)
    assert deck.name.isprintable()


def test_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "deck.txt"
    Deck(MUSE).save(path)
    path.write_text(path.read_text("utf-8").replace("format 1", "format 2"), "utf-8")
    with pytest.raises(DeckError, match=r'format "2".*upgrade llgym'):
        Deck.load(path)


def test_loading_a_deck_imports_nothing_heavy():
    code = "import sys, llgym; llgym.Deck.load('muse'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "torch", "cupy", "ray"} & set(modules)

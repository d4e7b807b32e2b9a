"""The players' lists that ship, and the archetypes that are held out."""

from collections import Counter
from itertools import chain

import llgym
from llgym import Deck
from llgym.decks.deck import shipped_files
from llgym.decks.field import split_field, title_of, tournament
from tests.support.reference_files import SHARED, needs_shared

FIELD = llgym.field()


def test_the_field_is_every_shipped_list_but_the_starters_each_once():
    others = {"hasunosora_bp6"} | {name for name in Deck.built_in() if not name.endswith("_cup")}
    assert [deck.name for deck in FIELD] == sorted(shipped_files().keys() - others)
    assert len(set(FIELD)) == len(FIELD) == 49


@needs_shared
def test_the_field_has_the_cards_that_players_published():
    files = [*(SHARED / "decks/players").iterdir(), *(SHARED / "decks/field").iterdir()]
    event = set(map(Deck.load, (SHARED / "decks/event").iterdir()))
    assert event == set(tournament())
    assert set(map(Deck.load, files)) - {Deck.load("hasunosora_bp6")} == set(FIELD) - event


def test_ten_of_the_tournaments_legal_lists_are_held_out():
    assert [len(tournament(split)) for split in (None, "train", "test")] == [25, 15, 10]
    assert max(deck.points for deck in tournament()) <= 9


def test_each_shipped_deck_has_a_title_of_its_own_and_no_other_deck_borrows_one():
    for lang in ("en", "ja"):
        titles = {title_of(Deck.load(name), lang) for name in shipped_files()}
        assert len(titles - shipped_files().keys()) == len(shipped_files())
    assert title_of(Deck(Deck.load("aqours").cards, "muse"), "ja") == "muse"


def test_no_held_out_list_is_like_one_that_training_may_see():
    training, held_out = split_field()
    assert len(held_out) >= 6
    seen = [*chain(*training.values()), *map(Deck.load, Deck.built_in())]
    for deck in chain(*held_out.values()):
        # Cheap members that suit any list of their series can fill a quarter of it.
        assert max((Counter(deck.cards) & Counter(other.cards)).total() for other in seen) <= 15


def test_a_list_is_named_like_any_deck_unless_a_file_has_its_name(tmp_path, monkeypatch):
    def dealt():
        return list(llgym.Game("margarete", backend="python").state.players[0].ids)

    margarete = next(deck for deck in FIELD if deck.name == "margarete")
    assert dealt() == margarete.card_ids()
    monkeypatch.chdir(tmp_path)
    Deck.load("muse").save("margarete")
    assert dealt() == Deck.load("muse").card_ids()
    assert margarete in llgym.field()

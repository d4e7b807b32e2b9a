"""The decks and card pools that callers name, as the card ids that the engine deals from."""

import functools
import os
from collections import OrderedDict
from collections.abc import Iterable

from llgym.cards.card import Card
from llgym.cards.catalogue import Catalogue, card, catalogue, playable_cards
from llgym.core.card_tables import Ids
from llgym.core.codes import DECK_SIZE, MAX_COPIES
from llgym.core.deck_tables import CONSTRUCTED
from llgym.decks.deck import Deck, shipped_file
from llgym.utils.messages import Message

DeckChoice = str | os.PathLike[str] | Deck
PoolChoice = str | Iterable[str | Card] | None
# The ids that stand for a deck which the engine makes afresh for each game.
FRESH_DECKS: dict[DeckChoice, Ids] = {"random": (), "constructed": CONSTRUCTED}
# The names of the card pools, oldest first: sets, then the month of a list with sets in part.
SETS = ("bp1", "bp2", "bp3", "bp4", "bp5", "bp6", "bp7", "PL!-pb2", "bp8", "2026-12")
# A later card never joins these pools or those before them, whatever its number.
_LAST_IDS = {"bp7": 1141, "bp8": 1264, "2026-12": 1323}
_NAMES_KEPT = 1024
_names: OrderedDict[Ids, str] = OrderedDict()


def deck_ids(option: str, deck: DeckChoice) -> Ids:
    if not isinstance(deck, str | os.PathLike | Deck):
        raise TypeError(
            f'{option} takes a name, a path, a Deck, "random" or "constructed", not {deck!r}'
        )
    if deck in FRESH_DECKS:
        return FRESH_DECKS[deck]
    if isinstance(deck, Deck) or (isinstance(deck, str) and shipped_file(deck)):
        ids = _playable_ids(deck, catalogue())
    else:
        # A file may have changed, so it is read every time.
        ids = _playable_ids(deck := Deck.load(deck), catalogue())
    name_deck(ids, deck.name if isinstance(deck, Deck) else str(deck))
    return ids


def name_deck(ids: Ids, name: str) -> None:
    """Keep a list's name for messages, since a game holds only its ids."""
    if name:
        _names[ids] = name
        if len(_names) > _NAMES_KEPT:
            _names.popitem(last=False)


def name_of_deck(ids: Ids) -> str | None:
    return _names.get(ids)


def list_ids(option: str, deck: DeckChoice) -> Ids:
    """The ids of a deck that may not be a fresh one."""
    ids = deck_ids(option, deck)
    if deck in FRESH_DECKS:
        raise ValueError(Message("one_list", option=option, given=repr(deck)))
    return ids


def guessed_list(deck: DeckChoice | None) -> Ids:
    """The ids of a list that stands in for the opponent's, or none for their true one."""
    return () if deck is None else list_ids("opponent_deck", deck)


@functools.lru_cache(maxsize=256)
def _playable_ids(deck: Deck | str, cards: Catalogue) -> Ids:
    loaded = deck if isinstance(deck, Deck) else Deck.load(deck)
    loaded.check_playable()
    return tuple(loaded.card_ids())


def _first_pool(entry: Card) -> int:
    """The place in SETS of the first pool that has a card, or a place after them all."""
    product = entry.number.rpartition("-")[0]
    for name in (product.partition("-")[2], product):
        if name in SETS and entry.id <= _LAST_IDS["bp8"]:
            return SETS.index(name)
    # The card data do not date starter decks, promotional cards or the earlier premium boosters.
    holding = (SETS.index(name) for name, last in _LAST_IDS.items() if entry.id <= last)
    return min(holding, default=len(SETS))


@functools.lru_cache(maxsize=4)
def _pool_up_to(last_set: str | None, cards: Catalogue) -> tuple[Ids, Ids]:
    if last_set not in (None, *SETS):
        raise ValueError(
            f"card_pool takes a list of card numbers or a set ({', '.join(SETS)}), not {last_set!r}"
        )
    last = (*SETS, None).index(last_set)
    return pool_ids([entry for entry in playable_cards() if _first_pool(entry) <= last])


def pool_ids(given: PoolChoice) -> tuple[Ids, Ids]:
    """The members and the lives of fresh decks; by default, every playable card."""
    if given is None or isinstance(given, str):
        return _pool_up_to(given, catalogue())
    cards = [entry if isinstance(entry, Card) else card(entry) for entry in given]
    if unscripted := [str(entry) for entry in cards if entry.unscripted]:
        raise ValueError(f"card_pool has cards without scripts: {', '.join(unscripted)}")
    ids = {kind: sorted({entry.id for entry in cards if entry.kind == kind}) for kind in DECK_SIZE}
    for kind, size in DECK_SIZE.items():
        if len(ids[kind]) * MAX_COPIES < size:
            raise ValueError(
                f"card_pool has {len(ids[kind])} different {kind} cards; "
                f"a legal deck needs at least {size // MAX_COPIES}"
            )
    return tuple(ids["member"]), tuple(ids["live"])


def pool_for(decks: Iterable[Ids], given: PoolChoice) -> tuple[Ids, Ids]:
    """The pool that these decks draw on, which is empty if they are all fixed lists."""
    if any(deck in FRESH_DECKS.values() for deck in decks):
        return pool_ids(given)
    if given is not None:
        raise ValueError('card_pool has no effect unless a deck is "random" or "constructed"')
    return (), ()

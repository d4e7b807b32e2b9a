"""The decks and card pools that callers name, as the card ids that the engine deals from."""

import functools
import os
from collections.abc import Iterable

from llgym.cards.card import Card
from llgym.cards.catalogue import Catalogue, card, catalogue, playable_cards
from llgym.core.card_tables import Ids
from llgym.core.codes import DECK_SIZE
from llgym.decks.deck import Deck
from llgym.decks.legality import MAX_COPIES

DeckChoice = str | os.PathLike[str] | Deck
_built_in_names = functools.cache(Deck.built_in)


def deck_ids(option: str, deck: DeckChoice) -> Ids:
    """The engine takes no ids to mean a random deck."""
    if not isinstance(deck, str | os.PathLike | Deck):
        raise TypeError(f'{option} takes a built-in name, a path, a Deck or "random", not {deck!r}')
    if deck == "random":
        return ()
    if not isinstance(deck, Deck) and deck not in _built_in_names():
        deck = Deck.load(deck)  # a file may have changed, so it is read every time
    return _playable_ids(deck, catalogue())


@functools.lru_cache(maxsize=256)
def _playable_ids(deck: DeckChoice, cards: Catalogue) -> Ids:
    loaded = deck if isinstance(deck, Deck) else Deck.load(deck)
    loaded.check_playable()
    return tuple(loaded.card_ids())


@functools.lru_cache(maxsize=1)
def _whole_pool(cards: Catalogue) -> tuple[Ids, Ids]:
    return pool_ids(playable_cards())


def pool_ids(given: Iterable[str | Card] | None) -> tuple[Ids, Ids]:
    """The members and the lives of random decks; by default, every playable card."""
    if given is None:
        return _whole_pool(catalogue())
    if isinstance(given, str):
        raise TypeError(f"card_pool takes a list of card numbers, not {given!r}")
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

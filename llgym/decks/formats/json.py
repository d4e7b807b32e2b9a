"""Decks in the JSON that Deck Log and fan-made deck tools save."""

import html
import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any

from llgym.decks.formats.typed import plain
from llgym.decks.legality import ENERGY_DECK_SIZE, MAX_ENTRIES, DeckError, Entry, Listed
from llgym.utils.messages import Message
from llgym.utils.printable import quoted

MAX_DECKS = 200
MAX_CONTAINERS = 500_000
# Where each tool keeps the main deck, and then any energy deck.
_SECTIONS = (
    ("list", "sub_list"),
    ("main_deck", "energy_deck"),
    ("main", "energy"),
    ("deck",),
    ("cards",),
)
_OWNED_SECTIONS = ("inventory", "collection")
_NUMBER_KEYS = ("card_number", "card_code", "baseCardId", "cardId", "card_no", "number")
_COUNT_KEYS = ("num", "quantity", "count", "copies", "qty", "owned")


def parsed(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise DeckError(Message("over_containers", limit=MAX_CONTAINERS))
    try:
        return json.loads(text, object_pairs_hook=_object)
    except DeckError:
        raise
    except RecursionError:
        raise DeckError(Message("deep_deck")) from None
    except json.JSONDecodeError as error:
        place = Message("near", nth=error.lineno, count=error.colno)
        raise DeckError(Message("not_json", why=place)) from None
    except ValueError:
        raise DeckError(Message("not_json", why=Message("long_number"))) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep only the last entry of a card that is listed twice."""
    if len(fields := dict(pairs)) < len(pairs):
        for key, times in Counter(key for key, _ in pairs).items():
            if times > 1 and "-" in key:
                raise DeckError(Message("listed_twice", number=quoted(key)))
    return fields


def read_json(text: str) -> list[Listed]:
    # One more than the limit tells that there are too many.
    decks = [
        Listed(name, [*islice(cards, MAX_ENTRIES + 1)]) for name, cards in _decks(parsed(text))
    ]
    # Tools save the decks that a player has made and not yet filled.
    return [deck for deck in decks if deck.entries] or [Listed("", [])]


def read_owned(text: str) -> Iterator[Entry]:
    """The collection of an export that has one, or else the cards of all its decks."""
    document = parsed(text)
    for key in _OWNED_SECTIONS:
        if isinstance(document, dict) and document.get(key):
            return _entries(key, document[key])
    return chain.from_iterable(deck.entries for deck in _decks(document))


def is_one_deck(text: str) -> bool:
    """Whether there is no other deck, and no other list of cards beside the deck."""
    document = parsed(text)
    beside = isinstance(document, dict) and any(map(document.get, (*_OWNED_SECTIONS, "candidates")))
    return len(_decks(document)) == 1 and not beside


def _decks(document: Any) -> list[Listed]:
    if isinstance(document, dict):
        document = document["decks"] if isinstance(document.get("decks"), list) else [document]
    if isinstance(document, list) and any(map(_is_card, document[:1])):
        document = [{"list": document}]
    if not isinstance(document, list) or not all(isinstance(deck, dict) for deck in document):
        raise DeckError(Message("deck_object"))
    if len(document) > MAX_DECKS:
        raise DeckError(Message("too_many_decks", limit=MAX_DECKS))
    return [_deck(deck) for deck in document]


def _is_card(item: object) -> bool:
    fields = item if isinstance(item, dict) else {}
    return any("-" in str(fields.get(key)) for key in _NUMBER_KEYS)


def _deck(deck: dict[str, Any]) -> Listed:
    name = deck.get("title") or deck.get("name")
    name = html.unescape(name[:1000]) if isinstance(name, str) else ""
    for sections in _SECTIONS:
        if sections[0] in deck:
            parts = (_entries(key, deck.get(key)) for key in sections)
            return Listed(name, chain(*parts))
    if not any("-" in key for key in deck):  # as every card number has
        raise DeckError(Message("no_deck_in_json"))
    return Listed(name, _entries("", {key: deck[key] for key in deck if key != "name"}))


def _entries(section: str, cards: object) -> Iterator[Entry]:
    if isinstance(cards, dict):
        yield from (_counted(section, number, copies) for number, copies in cards.items())
    elif isinstance(cards, list):
        yield from (
            _entry(Message("list_entry", section=section, nth=n), item)
            for n, item in enumerate(cards, 1)
        )
    elif cards:
        raise DeckError(Message("section_list", section=section))


def _entry(place: str, item: object) -> Entry:
    if isinstance(item, str):
        return _counted(place, item, 1)
    fields = item if isinstance(item, dict) else {}
    match [[fields[key] for key in keys if key in fields] for keys in (_NUMBER_KEYS, _COUNT_KEYS)]:
        case [[str(number), *_], [int() | float() | str() | None as copies, *_]]:
            return _counted(place, number, copies)
    return Entry(place, problem=Message("number_and_count"))


def _counted(place: str, number: str, copies: object) -> Entry:
    return Entry(place, plain(number), "" if copies is None else copies)


def write_decklist(name: str, cards: dict[str, int]) -> str:
    """The `decklist.v0` of loveca-simulator, which wants an energy deck too."""
    main, energy = (
        [{"card_code": n, "quantity": c, "preferred_printing_id": None} for n, c in part.items()]
        for part in (cards, {"LL-E-001": ENERGY_DECK_SIZE})
    )
    return _dumped(version="decklist.v0", name=name, main_deck=main, energy_deck=energy)


def write_card_list(name: str, cards: dict[str, int]) -> str:
    """An export of loveca-card-list. Version 2 has no collection that an import would replace."""
    entries = [{"baseCardId": number, "count": copies} for number, copies in cards.items()]
    return _dumped(
        format="loveca-card-list-state",
        version=2,
        exportedAt=datetime.now(UTC).isoformat(timespec="seconds"),
        activeDeckId="llgym",
        decks=[{"id": "llgym", "name": name or "deck", "cards": entries}],
        candidates=[],
    )


def _dumped(**document: object) -> str:
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"

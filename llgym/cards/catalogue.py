"""Every card that the package knows, found by number or by id."""

import difflib
import functools
import hashlib
import re
import unicodedata
from collections.abc import Iterable

import msgspec

from llgym.cards.card import Card, CardError, read_cards
from llgym.utils.cache import read_cached, store_cached
from llgym.utils.messages import Message
from llgym.utils.paths import DATA, PACKAGE, cache_folder

# A serial such as the E01 of an energy card is not a rarity.
_RARITY = re.compile(r"(?<=\d)-(?![a-z]\d\d)[a-z][a-z0-9+!]*$")


def number_key(number: str) -> str:
    """A card number without its rarity, case or character width."""
    return _RARITY.sub("", unicodedata.normalize("NFKC", number).strip().lower())


def nearest_key(number: str, keys: Iterable[str]) -> str | None:
    """The key most like a mistyped number."""
    typed = number_key(number)[:40]

    def likeness(key: str) -> tuple[float, int]:
        # The numbers of a set often tie, so letters in the same place decide.
        return difflib.SequenceMatcher(None, key, typed).ratio(), sum(map(str.__eq__, key, typed))

    return max(
        difflib.get_close_matches(typed, keys, n=100, cutoff=0.5), key=likeness, default=None
    )


class Catalogue:
    """A fixed set of cards. Adding cards makes a new catalogue."""

    def __init__(self, cards: list[Card]) -> None:
        self.by_id: dict[int, Card] = {}
        self.by_key: dict[str, Card] = {}
        for entry in sorted(cards, key=lambda entry: entry.id):
            key = number_key(entry.number)
            if twin := self.by_id.get(entry.id) or self.by_key.get(key):
                raise CardError(Message("twin", card=entry, other=twin))
            self.by_id[entry.id] = self.by_key[key] = entry
        self._by_number = {entry.number: entry for entry in cards}  # spares most look-ups a key

    def find(self, number: str) -> Card | None:
        return self._by_number.get(number) or self.by_key.get(number_key(number))

    def nearest(self, number: str) -> Card | None:
        """The card whose number is most like an unknown one."""
        key = nearest_key(number, self.by_key)
        return self.by_key[key] if key else None


@functools.cache
def official() -> Catalogue:
    """The cards that ship with the package."""
    files = sorted((DATA / "cards").glob("*.toml"))
    sources = [*files, PACKAGE / "cards" / "card.py"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    # JSON is read far faster than TOML.
    cached = cache_folder() / f"catalogue-{digest[:16]}.json"
    if stored := read_cached(cached):
        return Catalogue(msgspec.json.decode(stored, type=list[Card]))
    cards = [entry for path in files for entry in read_cards(path)]
    store_cached(cached, msgspec.json.encode(cards))
    return Catalogue(cards)


_extended: Catalogue | None = None


def catalogue() -> Catalogue:
    """The official cards and those that the user has added."""
    return _extended or official()


def use_catalogue(cards: Catalogue | None) -> None:
    """Make `cards` the catalogue of this process; None restores the official one."""
    global _extended
    _extended = cards


def card(number: str) -> Card:
    """The card with this number, which may carry a rarity."""
    found = catalogue().find(number)
    if found is None:
        nearest = catalogue().nearest(number)
        unknown = Message("unknown_number", number=repr(number))
        raise CardError(Message("nearest_card", why=unknown, card=nearest) if nearest else unknown)
    return found


def playable_cards() -> list[Card]:
    """Every card that the engine plays in full, in id order."""
    return [entry for entry in catalogue().by_id.values() if not entry.unscripted]

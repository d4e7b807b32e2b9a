"""A legal main deck."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from llgym.cards.catalogue import card
from llgym.decks.formats.text import write_list
from llgym.decks.legality import DeckError, Entry, legal_cards, points
from llgym.paths import DATA
from llgym.printable import printable

__all__ = ["Deck", "DeckError"]

_BUILT_IN = DATA / "decks"
FIELD = DATA / "field"
_MAX_NAME_LENGTH = 100


@functools.cache
def shipped_files() -> dict[str, Path]:
    return {
        file.stem: file for folder in (_BUILT_IN, FIELD) for file in sorted(folder.glob("*.txt"))
    }


def shipped_file(name: str | os.PathLike[str]) -> Path | None:
    """The deck that a name stands for. A user's file wins over a list of the field."""
    file = shipped_files().get(name) if isinstance(name, str) else None
    return None if file and file.parent == FIELD and os.path.isfile(name) else file


@dataclass(frozen=True, init=False, repr=False)
class Deck:
    """48 members and 12 lives. Decks with the same cards are equal, whatever their names.

    `cards` maps numbers, with or without a rarity, to copies. Energy cards are all alike, so they
    are counted and dropped. An illegal deck raises a `DeckError` that lists every problem.
    """

    name: str = field(compare=False)
    _copies: tuple[tuple[str, int], ...]

    def __init__(self, cards: Mapping[str, int], name: str = "") -> None:
        if not isinstance(cards, Mapping):
            raise TypeError("Deck takes {number: copies}; Deck.load takes a name or a path")
        legal = legal_cards(Entry("", str(number), copies) for number, copies in cards.items())
        object.__setattr__(self, "name", printable(name)[:_MAX_NAME_LENGTH].rstrip())
        object.__setattr__(self, "_copies", tuple(sorted(legal.items())))

    @classmethod
    def load(cls, name_or_path: str | os.PathLike[str], enforce_points: bool = False) -> "Deck":
        """A deck that ships, or a deck file. `enforce_points` applies the 9-point limit."""
        # The readers' libraries would slow down `import llgym`.
        from llgym.decks.files import read_deck_file

        path = shipped_file(name_or_path) or Path(os.path.expanduser(name_or_path))
        try:
            if not os.path.exists(path):
                raise DeckError(f"no such file or built-in deck ({', '.join(shipped_files())})")
            name, entries = read_deck_file(path)
            return cls(legal_cards(entries, enforce_points), name.strip() or path.stem)
        except DeckError as error:
            raise DeckError(error.problems, os.fspath(name_or_path)) from None

    @staticmethod
    def built_in() -> list[str]:
        """The names of the starter decks and the `_cup` decks. `llgym.field()` has more lists."""
        return [name for name, path in shipped_files().items() if path.parent == _BUILT_IN]

    @property
    def cards(self) -> dict[str, int]:
        """A new {number: copies}, by numbers without a rarity."""
        return dict(self._copies)

    @property
    def points(self) -> int:
        """The total on the deck point list. Tournaments allow 9."""
        return points(self.cards)

    def card_ids(self) -> list[int]:
        """The ids of the 60 cards, sorted."""
        return sorted(card(number).id for number, copies in self._copies for _ in range(copies))

    def check_playable(self) -> None:
        """Raise a `DeckError` that names every card whose abilities have no script."""
        unscripted = [card(number) for number in self.cards if card(number).unscripted]
        if unscripted:
            problems = [f"the abilities of {entry} have no script" for entry in unscripted]
            raise DeckError(problems, self.name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the deck as a text list that `load` reads back."""
        Path(os.path.expanduser(path)).write_text(write_list(self.name, self.cards), "utf-8")

    def __repr__(self) -> str:
        return f"<Deck {self.name!r} of {len(self._copies)} different cards>"

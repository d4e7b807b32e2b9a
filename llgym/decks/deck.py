"""A legal main deck."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from llgym.cards.catalogue import card
from llgym.decks.formats.json import write_card_list, write_decklist
from llgym.decks.formats.text import write_list
from llgym.decks.legality import DeckError, Draft, Entry, Listed, draft_of, legal_cards, points
from llgym.utils.messages import Message
from llgym.utils.paths import DATA
from llgym.utils.printable import printable, quoted
from llgym.utils.saving import write_whole

__all__ = ["Deck", "DeckError"]

_BUILT_IN = DATA / "decks"
FIELD = DATA / "field"
FORMS = {"text": write_list, "decklist": write_decklist, "card-list": write_card_list}
_MAX_NAME_LENGTH = 100
_MENU_LENGTH = 30
T = TypeVar("T")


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
        """A deck that ships, a deck file, or "-" for standard input.

        Of a file of several decks, "file#2" or "file#name" chooses one. `enforce_points` applies
        the 9-point limit.
        """
        if not enforce_points and cls is Deck and (file := shipped_file(name_or_path)):
            return _shipped(file)
        with _naming(name_or_path):
            listed = _listed(name_or_path)
            if len(listed) > 1:
                raise DeckError(Message("several_decks", decks=_menu(listed), file=name_or_path))
            return cls(legal_cards(listed[0].entries, enforce_points), listed[0].name)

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
            problems = [Message("unscripted", card=entry) for entry in unscripted]
            raise DeckError(problems, self.name)

    def save(self, path: str | os.PathLike[str], form: str = "text") -> None:
        """Write the deck as a text list, or in another of `FORMS`. `load` reads them all back."""
        if form not in FORMS:
            raise ValueError(f"unknown form {form!r}; choose from {', '.join(FORMS)}")
        write_whole(path, FORMS[form](self.name, self.cards))

    def __repr__(self) -> str:
        return f"<Deck {self.name!r} of {len(self._copies)} different cards>"


def load_all(name_or_path: str | os.PathLike[str]) -> list[Deck]:
    """Like `Deck.load`, but a file of several decks gives them all."""
    if file := shipped_file(name_or_path):
        return [_shipped(file)]
    with _naming(name_or_path):
        listed = _listed(name_or_path)
    return _each(lambda deck: Deck(legal_cards(deck.entries), deck.name), listed, name_or_path)


@functools.cache
def _shipped(file: Path) -> Deck:
    return load_all(file)[0]


def drafts_in(data: bytes, file_name: str) -> list[Draft]:
    """The decks of a file of this name and content, whether or not they are finished."""
    from llgym.decks.files import decks_in

    with _naming(file_name):
        listed = _named(decks_in(data), Path(file_name).stem)
    return _each(draft_of, listed, file_name)


def _each(
    read: Callable[[Listed], T], listed: list[Listed], source: str | os.PathLike[str]
) -> list[T]:
    decks = []
    for number, deck in enumerate(listed, 1):
        with _naming(f"{source}#{number}" if len(listed) > 1 else source):
            decks.append(read(deck))
    return decks


@contextlib.contextmanager
def _naming(source: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except DeckError as error:
        raise DeckError(error.problems, os.fspath(source)) from None


def fills_its_file(name_or_path: str | os.PathLike[str]) -> bool:
    """Whether the deck's file holds no other deck, not even an empty one, and no collection."""
    from llgym.decks.files import holds_one_deck

    with _naming(name_or_path):
        return holds_one_deck(_located(name_or_path)[0])


def _located(name_or_path: str | os.PathLike[str]) -> tuple[Path | None, str]:
    """The file, or None for standard input, and what follows its "#"."""
    given = os.path.expanduser(shipped_file(name_or_path) or name_or_path)
    # A "#" may be part of the file's name or of the deck's, so the longest path that exists wins.
    ends = [len(given), *(end for end in reversed(range(len(given))) if given[end] == "#")]
    end = next((end for end in ends if os.path.exists(given[:end]) or given[:end] == "-"), None)
    if end is None:
        raise DeckError(Message("no_such_deck", decks=", ".join(shipped_files())))
    return Path(given[:end]) if os.path.exists(given[:end]) else None, given[end + 1 :]


def _listed(name_or_path: str | os.PathLike[str]) -> list[Listed]:
    """The decks that a name stands for, each with a name."""
    # The readers' libraries would slow down `import llgym`.
    from llgym.decks.files import read_decks

    path, wanted = _located(name_or_path)
    listed = _named(read_decks(path), path.stem if path else "stdin")
    if not wanted:
        return listed
    chosen = [deck for number, deck in enumerate(listed, 1) if wanted == str(number)]
    chosen = chosen or [deck for deck in listed if deck.name == wanted]
    if not chosen:
        raise DeckError(Message("no_deck_called", name=quoted(wanted), decks=_menu(listed)))
    if len(chosen) > 1:
        raise DeckError(
            Message("decks_called", count=len(chosen), name=quoted(wanted), decks=_menu(listed))
        )
    return chosen


def _named(found: list[Listed], stem: str) -> list[Listed]:
    return [
        Listed(name.strip() or (f"{stem}#{number}" if len(found) > 1 else stem), entries)
        for number, (name, entries) in enumerate(found, 1)
    ]


def _menu(listed: list[Listed]) -> str:
    names = [f"#{number} {quoted(deck.name)}" for number, deck in enumerate(listed, 1)]
    return ", ".join(names[:_MENU_LENGTH] + ["..."] * (len(names) > _MENU_LENGTH))

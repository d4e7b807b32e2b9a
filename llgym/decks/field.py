"""The lists that players published, and which of them are kept from training."""

import functools
import os
import tomllib
from typing import NamedTuple

from llgym.decks.deck import FIELD, Deck, load_all, shipped_files
from llgym.decks.legality import MAX_POINTS
from llgym.utils.paths import DATA


class Split(NamedTuple):
    """Lists by archetype. Strength is measured on `held_out`, so nothing may learn from those."""

    training: dict[str, list[Deck]]
    held_out: dict[str, list[Deck]]


def field(path: str | os.PathLike[str] | None = None, *, split: str | None = None) -> list[Deck]:
    """The players' lists that ship with the package, in order of name; or all a file's decks.

    `split` is "train" or "test". No agent that ships has learnt from the lists of "test".
    """
    if split not in (None, "train", "test") or (split and path is not None):
        raise ValueError(f'split is "train" or "test" of the lists that ship, not {split!r}')
    return _joined(split_field(), split) if path is None else load_all(path)


def split_field(kinds: tuple[str, ...] = ("lists", "tournament")) -> Split:
    split = Split({}, {})
    for name, archetype in tomllib.loads((FIELD / "archetypes.toml").read_text("utf-8")).items():
        part = split.held_out if archetype["held_out"] else split.training
        names = [deck for kind in kinds for deck in archetype.get(kind, ())]
        part[name] = [Deck.load(shipped_files()[deck]) for deck in names]
    return split


def tournament(split: str | None = None) -> list[Deck]:
    """The field's lists from a tournament that are within today's point limit."""
    decks = _joined(split_field(("tournament",)), split)
    return [deck for deck in decks if deck.points <= MAX_POINTS]


def title_of(deck: Deck, lang: str) -> str:
    """What players call a deck that ships. Any other deck has only its name."""
    file = shipped_files().get(deck.name)
    return shipped_titles()[deck.name][lang] if file and Deck.load(file) == deck else deck.name


def _joined(lists: Split, split: str | None) -> list[Deck]:
    parts = [p for name, p in zip(("train", "test"), lists, strict=True) if split in (None, name)]
    decks = [deck for part in parts for archetype in part.values() for deck in archetype]
    return sorted(decks, key=lambda deck: deck.name)


@functools.cache
def shipped_titles() -> dict[str, dict[str, str]]:
    return tomllib.loads((DATA / "deck_titles.toml").read_text("utf-8"))

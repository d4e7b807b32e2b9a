"""The lists that players published, and which of them are kept from training."""

import os
import tomllib
from typing import NamedTuple

from llgym.decks.deck import FIELD, Deck, load_all, shipped_files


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
    if path is not None:
        return load_all(path)
    parts = [
        p for name, p in zip(("train", "test"), split_field(), strict=True) if split in (None, name)
    ]
    decks = [deck for part in parts for lists in part.values() for deck in lists]
    return sorted(decks, key=lambda deck: deck.name)


def split_field() -> Split:
    split = Split({}, {})
    for name, archetype in tomllib.loads((FIELD / "archetypes.toml").read_text("utf-8")).items():
        part = split.held_out if archetype["held_out"] else split.training
        part[name] = [Deck.load(shipped_files()[deck]) for deck in archetype["lists"]]
    return split

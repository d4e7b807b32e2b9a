"""The compiled cards of this process: cached on disk, and extended with users' own cards."""

import contextlib
import functools
import hashlib
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from llgym.cards.catalogue import Catalogue, catalogue, official, use_catalogue
from llgym.cards.facts import FIRST_USER_ID, MAX_CARD_ID, Card, CardError, read_cards
from llgym.paths import DATA, PACKAGE, cache_folder


class Compiled(NamedTuple):
    tables: np.ndarray
    texts: list[str]
    options: dict[str, list[str]]


def card_tables() -> np.ndarray:
    """The bytes of `llgym.cards.tables.Tables` for the current catalogue."""
    return _compiled(catalogue()).tables


def ability_text(ability_id: int) -> str:
    return _compiled(catalogue()).texts[ability_id]


def option_texts(pc: int) -> list[str]:
    """The options of the question that an ability stopped at, or none if they have no words."""
    return _compiled(catalogue()).options.get(str(pc), [])


def add_cards(path: str | os.PathLike[str]) -> list[Card]:
    """Add the cards of a file to this process. Environments made before do not deal them."""
    cards = read_cards(Path(path))
    for card in cards:
        if card.id < FIRST_USER_ID:
            raise CardError(f"{card}: expected an id from {FIRST_USER_ID} to {MAX_CARD_ID}")
    adopt_cards(cards)
    return cards


def added_cards() -> list[Card]:
    """The user's own cards. A pickled game carries them to `adopt_cards` in another process."""
    return [card for card in catalogue().by_id.values() if card.id >= FIRST_USER_ID]


def adopt_cards(cards: Sequence[Card]) -> None:
    """Add those of the cards that this process lacks: all of them or, after an error, none."""
    known = catalogue().by_id
    if new := [card for card in cards if known.get(card.id) != card]:
        extended = Catalogue([*known.values(), *new])
        _compiled(extended)
        use_catalogue(extended)


@functools.lru_cache(maxsize=4)
def _compiled(cards: Catalogue) -> Compiled:
    sources = sorted([*(PACKAGE / "cards").rglob("*.py"), *(DATA / "cards").glob("*.toml")])
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    changed = [card for card in cards.by_id.values() if official().by_id.get(card.id) is not card]
    digest.update(repr((len(cards.by_id), changed)).encode())
    path = cache_folder() / f"cards-{digest.hexdigest()[:16]}.npz"
    try:
        with np.load(path) as stored:
            return Compiled(stored["tables"], *json.loads(stored["words"].tobytes()))
    except (OSError, ValueError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
        compiled = _compile(cards)
    _store(compiled, path)
    return compiled


def _compile(cards: Catalogue) -> Compiled:
    from llgym.cards.assembler import Assembler  # a start from the cache needs no parser

    assembler = Assembler(cards)
    assembler.assemble()
    options = {str(pc): list(texts) for pc, texts in assembler.options.items()}
    return Compiled(assembler.memory, assembler.texts, options)


def _store(compiled: Compiled, path: Path) -> None:
    words = np.frombuffer(json.dumps(compiled[1:]).encode(), np.uint8)
    # Without a writable folder, the cards compile again at the next start.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.savez_compressed(file, tables=compiled.tables, words=words)
        os.replace(file.name, path)

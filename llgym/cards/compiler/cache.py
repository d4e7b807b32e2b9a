"""Compiles a catalogue, and keeps the result on disk."""

import contextlib
import functools
import hashlib
import json
import os
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from llgym.cards.catalogue import Catalogue, official
from llgym.paths import DATA, PACKAGE, cache_folder


class Compiled(NamedTuple):
    tables: np.ndarray
    texts: list[str]
    options: dict[str, list[str]]
    registers: list[dict[str, int]]


@functools.lru_cache(maxsize=4)
def compiled_cards(cards: Catalogue) -> Compiled:
    code = [path for folder in ("core", "cards") for path in (PACKAGE / folder).rglob("*.py")]
    sources = sorted([*code, *(DATA / "cards").glob("*.toml")])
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
    from llgym.cards.compiler.assembler import Assembler  # a start from the cache needs no parser

    assembler = Assembler(cards)
    assembler.assemble()
    options = {str(pc): list(texts) for pc, texts in assembler.options.items()}
    return Compiled(assembler.memory, assembler.texts, options, assembler.registers)


def _store(compiled: Compiled, path: Path) -> None:
    words = np.frombuffer(json.dumps(compiled[1:]).encode(), np.uint8)
    # Without a writable folder, the cards compile again at the next start.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.savez_compressed(file, tables=compiled.tables, words=words)
        os.replace(file.name, path)

"""Compiles a catalogue, and keeps the result on disk."""

import functools
import hashlib
import io
import json
from typing import NamedTuple

import numpy as np

from llgym.cards.catalogue import Catalogue, official
from llgym.cards.compiler.foresight import add_foresight
from llgym.utils.cache import read_cached, store_cached
from llgym.utils.paths import DATA, PACKAGE, cache_folder


class Compiled(NamedTuple):
    tables: np.ndarray
    texts: list[str]
    options: dict[str, list[str]]
    registers: list[dict[str, int]]
    steps: dict[str, list[str]]


@functools.lru_cache(maxsize=4)
def compiled_cards(cards: Catalogue) -> Compiled:
    code = [path for folder in ("core", "cards") for path in (PACKAGE / folder).rglob("*.py")]
    sources = sorted([*code, *(DATA / "cards").glob("*.toml")])
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    changed = [card for card in cards.by_id.values() if official().by_id.get(card.id) is not card]
    digest.update(repr((len(cards.by_id), changed)).encode())
    path = cache_folder() / f"cards-{digest.hexdigest()[:16]}.npz"
    if data := read_cached(path):
        with np.load(io.BytesIO(data)) as stored:
            return Compiled(stored["tables"], *json.loads(stored["words"].tobytes()))
    compiled, archive = _compile(cards), io.BytesIO()
    words = np.frombuffer(json.dumps(compiled[1:]).encode(), np.uint8)
    np.savez_compressed(archive, tables=compiled.tables, words=words)
    store_cached(path, archive.getvalue())
    return compiled


def _compile(cards: Catalogue) -> Compiled:
    from llgym.cards.compiler.assembler import Assembler  # a start from the cache needs no parser

    Assembler(cards).try_own_cards()
    assembler = Assembler(cards)
    assembler.assemble()
    add_foresight(assembler.tables, len(assembler.texts))
    options = {str(pc): list(texts) for pc, texts in assembler.options.items()}
    steps = {str(pc): list(step) for pc, step in assembler.steps.items()}
    return Compiled(assembler.memory, assembler.texts, options, assembler.registers, steps)

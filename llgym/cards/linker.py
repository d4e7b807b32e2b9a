"""Builds the engine's tables from the catalogue, and keeps them on disk between runs."""

import ctypes
import functools

import numpy as np

from llgym.cards.bytecode import Stat, Trait
from llgym.cards.catalogue import catalogue
from llgym.cards.facts import COLOURS
from llgym.cards.tables import FILTER_BYTES, Tables


@functools.cache
def card_tables() -> np.ndarray:
    memory = np.zeros(ctypes.sizeof(Tables), np.uint8)
    db = Tables.from_buffer(memory)
    db.filters[:FILTER_BYTES] = [255] * FILTER_BYTES
    for card in catalogue().by_id.values():
        e = db.cards[card.id]
        for i, c in enumerate((*COLOURS, "any")):
            e.values[i] = (card.hearts or card.needs).get(c, 0)
        for i, c in enumerate((*COLOURS, "wild")):
            e.yell_hearts |= card.yell.get(c, 0) << 8 * i
        e.values[Stat.BLADES], e.values[Stat.COST], e.values[Stat.SCORE] = (
            card.blades or 0,
            card.cost or 0,
            card.score or 0,
        )
        e.traits = Trait.LIVE * (card.kind == "live")
        e.hearts = sum((card.hearts or card.needs).values())
        e.yell_draws, e.yell_score = card.yell.get("draw", 0), card.yell.get("score", 0)
        db.rows[card.id].features[:5] = [1, 0, card.id >> 8, card.id & 255, e.traits]
    return memory

"""The numbers from which the engine works out a record's seal."""

import functools
import zlib

import numpy as np

from llgym.cards.card import FIRST_USER_ID
from llgym.cards.catalogue import Catalogue, catalogue, official
from llgym.cards.compiler.cache import compiled_cards
from llgym.core.card_tables import Tables
from llgym.engine.seals.checksums import STAMP_REGISTER, WEIGHT_BITS, WORDS, SealKeys
from llgym.engine.state.chance import mix
from llgym.engine.state.record import GameState

EDITABLE = {
    "game": ("turn", "turn_limit", "key", "draws", "episode"),
    "player": (
        *("cards", "deck", "deck_size", "energy", "energy_deck"),
        *("owner_knows", "rival_knows", "seen"),
    ),
    "member": ("values", "flags", "energy"),
}
_STAMP_WORD = GameState.registers.offset // 8 + STAMP_REGISTER  # type: ignore[attr-defined]
_SUMS_WORD = GameState.checksums.offset // 8  # type: ignore[attr-defined]


def erase_seals(records: np.ndarray) -> None:
    words = records.view(np.int64)
    words[:, _STAMP_WORD] = words[:, _SUMS_WORD] = 0


def seal_keys() -> np.ndarray:
    """The bytes of a `SealKeys` for the current catalogue."""
    return _keys_of(catalogue())


@functools.lru_cache(maxsize=4)
def cards_digest(cards: Catalogue) -> int:
    """Changes with the record's layout and the compiled cards, which give a record its meaning."""
    layout = repr(np.dtype(GameState)).encode()
    return zlib.crc32(compiled_cards(cards).tables.data, zlib.crc32(layout))


@functools.lru_cache(maxsize=4)
def _keys_of(cards: Catalogue) -> np.ndarray:
    keys = np.zeros(1, SealKeys)
    weights, fixed, stamps = (keys[name][0] for name in ("weights", "fixed", "stamps"))
    weights[:] = [mix(1 + word) >> 63 - WEIGHT_BITS | 1 for word in range(WORDS)]
    erase_seals(weights[None])

    keys["whole"] = fixed[:] = -1
    game = fixed.view(GameState)
    parts = {"game": game, "player": game["players"], "member": game["players"]["members"]}
    for part, fields in EDITABLE.items():
        for field in fields:
            parts[part][field] = 0

    # Only the user's cards that a game holds count, so that adding others leaves it valid.
    release, db = cards_digest(official()), Tables.from_buffer(compiled_cards(cards).tables.data)
    keys["release"] = release >> 1
    for card in cards.by_id.values():
        if card.id >= FIRST_USER_ID:
            first = db.cards[card.id].first_ability if card.abilities else 0
            meaning = card, first, db.abilities[first].code
            stamps[card.id] = zlib.crc32(repr(meaning).encode()) >> 1
            keys["own_cards"] += 1
    return keys.view(np.uint8)

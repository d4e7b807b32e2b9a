"""Seals the records that are handed to users, and checks those that come back.

Compiled code trusts a record, so a damaged one could crash it or write over another game. A sealed
record has a stamp, which stands for the release and its cards, and two checksums. One covers all
of it. The other leaves out the fields that users may edit through `state_views`, which are checked
by their meaning when the first one fails. A record straight from a backend has no seal.

The arrays may be NumPy's or CuPy's: `upload` puts a constant where the records are.
"""

import functools
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from llgym.cards.card import FIRST_USER_ID
from llgym.cards.catalogue import Catalogue, catalogue, official
from llgym.cards.compiler.cache import compiled_cards
from llgym.cards.linker import card_tables
from llgym.core.card_tables import CARD_IDS, Tables
from llgym.core.codes import ALL_SLOTS, SLOTS
from llgym.core.opcodes import REGISTERS
from llgym.engine.rules.invariants import cards_are_in_place
from llgym.engine.state.chance import mix
from llgym.engine.state.record import GAME_BYTES, GameState
from llgym.game.views import GAME_DTYPE, state_views

Upload = Callable[[np.ndarray], Any]

KEEP_A_POSITION = "store `game.position()` to keep a game across releases"
_EDITABLE = {
    "game": ("turn", "turn_limit", "key", "draws", "episode"),
    "player": (
        *("cards", "deck", "deck_size", "energy", "energy_deck"),
        *("owner_knows", "rival_knows", "seen"),
    ),
    "member": ("values", "flags", "energy"),
}
_LAYOUT_DIGEST = zlib.crc32(repr(GAME_DTYPE).encode())


def _offset(field: str) -> int:
    return getattr(GameState, field).offset


def _fixed_bits() -> np.ndarray:
    """A record with every bit set, apart from those of the editable fields."""
    record = np.full((1, GAME_BYTES), 255, np.uint8)
    game = state_views(record)
    parts = {"game": game, "player": game["players"], "member": game["players"]["members"]}
    for part, fields in _EDITABLE.items():
        for field in fields:
            parts[part][field] = 0
    return record[0].view(np.uint64)


def _id_columns() -> np.ndarray:
    """Where both players' card ids are in a record of int16 values."""
    places = np.arange(GAME_BYTES // 2, dtype=np.int16)
    return state_views(places.view(np.uint8))["players"]["ids"].ravel().astype(np.intp)


# A seal takes the place of two words that mean nothing between decisions. They lie far apart, so
# that no one patch of damage can remove it.
_STAMP, _SUMS = _offset("registers") // 8 + REGISTERS - 1, _offset("query_result") // 8
_SEALED = 0b10  # the top bits of both, which no number or card set has
_WEIGHTS = np.array([(2 * mix(1 + at) + 1) * (at != _SUMS) for at in range(GAME_BYTES // 8)], "u8")
_LAST_TURN = 1 << 24
_FIXED, _IDS = _fixed_bits(), _id_columns()


def record_version() -> str:
    """Changes with the record's layout and the compiled cards, which give a record its meaning."""
    return f"{zlib.crc32(card_tables().data, _LAYOUT_DIGEST):08x}"


def int32_field(records: Any, offset: int) -> Any:
    """A view of the 32-bit field at this offset of each record."""
    return records.view(np.int32)[:, offset // 4]


def seal(records: Any, upload: Upload = np.asarray) -> Any:
    """Seal these rows in place, and return them."""
    words, weights = records.view(np.uint64), upload(_WEIGHTS)
    words[:, _STAMP] = _stamps(records, card_tables(), upload)
    words[:, _SUMS] = _whole_sum(words, weights) << 32 | _fixed_sum(words, weights, upload(_FIXED))
    return records


def unseal(records: Any) -> Any:
    """Make these rows fit to be played, in place, and return them."""
    words = records.view(np.uint64)
    words[:, _STAMP] = words[:, _SUMS] = 0
    return records


def opened(records: np.ndarray) -> np.ndarray:
    """A copy of a user's rows, checked and fit to be played."""
    check_size(records.shape[1])
    records = records.copy()
    check(records, card_tables())
    return unseal(records)


def opened_record(record: Any) -> np.ndarray:
    """The same for the bytes of one game, which get a close look even if they have no seal."""
    check_size(memoryview(record).nbytes)
    row = np.frombuffer(memoryview(record).tobytes(), np.uint8)[None].copy()
    if _has_seal(row)[0]:
        check(row, card_tables())
    else:
        _check_closely(row, 0, card_tables(), foreign=False)
    return unseal(row)[0]


def check(records: Any, tables: np.ndarray, upload: Upload = np.asarray) -> None:
    """Raise a `ValueError` that names the first of these rows that cannot be played."""
    suspects = _has_seal(records) | _is_noise(records)
    if not suspects.any():
        return
    words = records.view(np.uint64)
    foreign = words[:, _STAMP] != _stamps(records, tables, upload)
    changed = _whole_sum(words, upload(_WEIGHTS)) != words[:, _SUMS] >> 32
    for row in (suspects & (foreign | changed)).nonzero()[0].tolist():
        _check_closely(records, row, tables, bool(foreign[row]))


def check_size(size: int) -> None:
    if size != GAME_BYTES:
        raise ValueError(
            f"a game's record has {GAME_BYTES} bytes in this release, not {size}. "
            f"Records belong to one release; {KEEP_A_POSITION}"
        )


def _has_seal(records: Any) -> Any:
    """Either of its parts shows a seal, so that zeroing one does not hide damage."""
    words = records.view(np.uint64)
    return (words[:, _STAMP] >> 62 == _SEALED) | (words[:, _SUMS] >> 62 == _SEALED)


def _is_noise(records: Any) -> Any:
    """A quick test that tells zeros and random bytes from a game with no seal."""
    seats = records[:, _offset("to_move")] | records[:, _offset("first")]
    turn = int32_field(records, _offset("turn"))
    return (seats | records[:, _offset("actor")] > 1) | (turn <= 0) | (turn > _LAST_TURN)


def _whole_sum(words: Any, weights: Any) -> Any:
    return (words @ weights) >> 34 | _SEALED << 30


def _fixed_sum(words: Any, weights: Any, fixed_bits: Any) -> Any:
    return ((words & fixed_bits) @ weights) >> 32


def _check_closely(records: Any, row: int, tables: np.ndarray, foreign: bool) -> None:
    record = records[row] if isinstance(records, np.ndarray) else records[row].get()
    if problem := _problem(record.copy(), tables, foreign):
        raise ValueError(f"{f'row {row}' if len(records) > 1 else 'the record'} {problem}")


def _problem(record: np.ndarray, tables: np.ndarray, foreign: bool) -> str | None:
    g, words = GameState.from_buffer(record.data), record.view(np.uint64)
    sealed = _has_seal(record[None])[0]
    if sealed and _fixed_sum(words, _WEIGHTS, _FIXED) != words[_SUMS] & 0xFFFFFFFF:
        return "is damaged, or has been edited in a field that cannot be"
    if _is_noise(record[None])[0] or not _is_playable(g):
        return "is damaged, or is not the record of a game that has been dealt"
    rows = Tables.from_buffer(tables.data).rows
    for card in {card for p in g.players for card in p.ids} - {0}:
        if not 0 < card < CARD_IDS or not any(rows[card].features):
            return (
                f"holds the card with id {card}, which is unknown here. "
                "Call llgym.add_cards before making the env or opening the record"
            )
    if sealed and foreign:
        return f"was made by another release, or with other cards; {KEEP_A_POSITION}"
    return None


def _is_playable(g: GameState) -> bool:
    """Checks the editable fields."""
    for p in g.players:
        sets = [*p.cards, p.owner_knows, p.rival_knows, p.seen]
        slots = [*p.deck[: p.deck_size], *(max(member.slot, 0) for member in p.members)]
        if not (
            all(0 <= cards <= ALL_SLOTS for cards in sets)
            and 0 <= p.deck_size <= SLOTS
            and all(0 <= slot < SLOTS for slot in slots)
            and all(member.slot >= -1 and member.energy >= 0 for member in p.members)
            and cards_are_in_place(p)
        ):
            return False
    return g.key >= 0


def _stamps(records: Any, tables: np.ndarray, upload: Upload) -> Any:
    """Only the user's cards that a game holds count, so that adding others leaves it valid."""
    stamp = _SEALED << 62 | _official_digest()
    if own := _own_digests(catalogue()):
        digests = np.zeros(CARD_IDS, np.uint64)
        rows = Tables.from_buffer(tables.data).rows  # an env's may be older than the catalogue
        digests[list(own)] = [digest * any(rows[card].features) for card, digest in own.items()]
        ids = records.view(np.int16)[:, upload(_IDS)] & CARD_IDS - 1
        stamp = stamp + upload(digests)[ids].sum(axis=1)
    return stamp


@functools.cache
def _official_digest() -> int:
    return zlib.crc32(compiled_cards(official()).tables.data, _LAYOUT_DIGEST)


@functools.lru_cache(maxsize=4)
def _own_digests(cards: Catalogue) -> dict[int, int]:
    own = [card for card in cards.by_id.values() if card.id >= FIRST_USER_ID]
    return {card.id: zlib.crc32(repr(card).encode()) for card in own}

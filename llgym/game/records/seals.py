"""Seals the records that are handed to users, and checks those that come back.

Compiled code trusts a record, so a damaged one could crash it or write over another game. A record
whose seal holds is as we made it. One that has been edited where users may edit, or that has no
seal because it came straight from a backend, is checked by its meaning, which takes far longer.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from llgym.backends import Backend
from llgym.backends.registry import host_backend
from llgym.backends.scratch import scratch_batch
from llgym.cards.card import Card
from llgym.cards.catalogue import catalogue
from llgym.cards.linker import added_cards, adopt_cards
from llgym.core.card_tables import Tables
from llgym.engine.batch import Command, Opponent
from llgym.engine.seals.checksums import SEALED, STAMP_REGISTER, SUM_BITS
from llgym.engine.seals.keys import cards_digest, erase_seals
from llgym.engine.state.record import GAME_BYTES, GameState
from llgym.game.records.soundness import make_sound, unknown_card
from llgym.game.records.soundness.ranges import UnsoundError
from llgym.utils.pickling import checksum, verify

KEEP_A_POSITION = "store `game.position()` to keep a game across releases"
PickleHeader = tuple[str, list[Card], int]
_CHUNK = 512


def record_version() -> str:
    return f"{cards_digest(catalogue()):08x}"


def pickle_header(*contents: Any) -> PickleHeader:
    """What a pickle of games needs beside them: their release, the user's cards and a checksum."""
    cards = added_cards()
    return record_version(), cards, checksum(cards, *contents)


def open_pickle(what: str, header: Any, *contents: Any) -> None:
    """Add the pickle's cards to this process, or raise if its games cannot be played here."""
    if isinstance(header, tuple):
        version, cards, stored = header
        verify(stored, cards, *contents)
        adopt_cards(cards)
        if version == record_version():
            return
    raise ValueError(
        f"this {what} was pickled by another release, or with other cards; {KEEP_A_POSITION}"
    )


def sealed(records: np.ndarray, backend: type[Backend]) -> np.ndarray:
    """A copy of our own rows, to hand to a user."""
    records = records.copy()
    for batch, _, rows in _chunks(records, backend):
        batch.run_on_rows(Command.SEAL, rows)
    return records


def opened(records: np.ndarray, backend: type[Backend]) -> np.ndarray:
    """A copy of a user's rows, checked and fit to be played."""
    check_size(records.shape[1])
    records = records.copy()
    for batch, start, rows in _chunks(records, backend):
        batch.run_on_rows(Command.CHECK, rows)
        for row in start + batch.selected[: len(rows)].nonzero()[0]:
            _look_closely(batch, records, row)
    erase_seals(records)
    return records


def opened_record(record: Any, backend: type[Backend]) -> np.ndarray:
    """The same for the bytes of one game."""
    return opened(np.frombuffer(memoryview(record).tobytes(), np.uint8)[None], backend)[0]


def checked_for(batch: Backend, records: Any) -> Any:
    """Contiguous rows in the memory of an env's batch, fit for its ADOPT. They are not changed."""
    batch.run_on_rows(Command.CHECK, records)
    suspects = batch.selected[: len(records)].nonzero()[0]
    if not len(suspects):
        return records
    records = batch.to_host(records).copy()
    for row in suspects.tolist():
        g = _look_closely(batch, records, row)
        if batch.settings.opponent != Opponent.SELF and g.to_move and not g.status:
            raise ValueError('a game at the opponent\'s decision needs an env with opponent="self"')
    return batch.from_host(records)


def check_size(size: int) -> None:
    if size != GAME_BYTES:
        raise ValueError(
            f"a game's record has {GAME_BYTES} bytes in this release, not {size}. "
            f"Records belong to one release; {KEEP_A_POSITION}"
        )


def _chunks(
    records: np.ndarray, backend: type[Backend]
) -> Iterator[tuple[Backend, int, np.ndarray]]:
    host = host_backend(backend)
    for start in range(0, len(records), _CHUNK):
        rows = records[start : start + _CHUNK]
        yield scratch_batch(host, len(rows), obs_mode="compressed", obs_dtype="uint8"), start, rows


def _look_closely(batch: Backend, records: np.ndarray, row: int) -> GameState:
    """Raise a `ValueError` that names the row, unless it can be played. It may be mended."""
    g = GameState.from_buffer(records[row].data)
    if problem := _problem(batch, g, records[row : row + 1]):
        raise ValueError(f"{f'row {row}' if len(records) > 1 else 'the record'} {problem}")
    return g


def _problem(batch: Backend, g: GameState, record: np.ndarray) -> str | None:
    stamp, sums = g.registers[STAMP_REGISTER], g.checksums
    # Either of its parts shows a seal, so that zeroing one does not hide damage.
    has_seal = SEALED >> 61 in (stamp >> 61, sums >> 61)
    if has_seal:
        resealed = batch.from_host(record.copy())
        batch.run_on_rows(Command.SEAL, resealed)
        due = GameState.from_buffer_copy(batch.to_host(resealed).data)
        if (sums ^ due.checksums) % (1 << SUM_BITS) or stamp >> 61 != sums >> 61:
            return "is damaged, or has been edited in a field that cannot be"
    db = Tables.from_buffer(batch.settings.tables.data)
    if card := unknown_card(g, db):
        return (
            f"holds the card with id {card}, which is unknown here. "
            "Call llgym.add_cards before making the env or opening the record"
        )
    if has_seal and stamp != due.registers[STAMP_REGISTER]:
        return f"is damaged, or was made by another release or with other cards; {KEEP_A_POSITION}"
    try:
        if not (has_seal and sums == due.checksums):
            make_sound(g, db)
    except UnsoundError as error:
        return f"is damaged, or is not the record of a game that has been dealt: {error}"
    return None

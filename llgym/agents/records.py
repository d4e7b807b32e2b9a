"""Reads batches of games' records: uint8 arrays with a row for each game."""

from typing import Any

import numpy as np

from llgym.engine.state.record import NOBODY, Episode, GameState, Status
from llgym.game.game import Game
from llgym.utils.messages import Message

_INTEGERS = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}


def record_of(game: Game) -> np.ndarray:
    """A game that awaits a decision, as a batch of one."""
    if game.done:
        raise ValueError(Message("game_over"))
    return np.frombuffer(bytes(game.state), np.uint8)[None]


def column(records: np.ndarray, name: str) -> np.ndarray:
    """A view of one integer field of each record."""
    return _view(records, 0, getattr(GameState, name))


def episode_column(records: np.ndarray, name: str) -> np.ndarray:
    """The same for a field of each record's episode."""
    return _view(records, GameState.episode.offset, getattr(Episode, name))  # type: ignore[attr-defined]


def wins_of(records: np.ndarray) -> np.ndarray:
    """Both players' points. Nobody gets any from a game that is cut off, so stalling never pays."""
    winners, over = column(records, "winner"), column(records, "status") == Status.OVER
    return ((winners[:, None] == (0, 1)) + 0.5 * (winners == NOBODY)[:, None]) * over[:, None]


def legal_masks(records: np.ndarray) -> np.ndarray:
    legal: Any = GameState.legal
    bits = records[:, legal.offset : legal.offset + legal.size]
    return np.unpackbits(bits, axis=1, bitorder="little").view(bool)


def are_legal(records: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """Whether each of these games offers its action, without unpacking any mask."""
    legal: Any = GameState.legal
    return records[rows, legal.offset + (actions >> 3)] >> (actions & 7) & 1


def _view(records: np.ndarray, start: int, field: Any) -> np.ndarray:
    return records.view(_INTEGERS[field.size])[:, (start + field.offset) // field.size]

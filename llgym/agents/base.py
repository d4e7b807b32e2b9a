"""What every agent shares: playing one `Game`, or a batch of games' records."""

import functools
import hashlib
import threading
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from llgym.backends import Backend, Settings, backend_class
from llgym.cards.linker import card_tables
from llgym.engine.state.record import GAME_BYTES, GameState, Status
from llgym.game.actions import Action, describe_action
from llgym.game.game import Game
from llgym.game.seeds import checked_seed

__all__ = ["Agent"]


class Agent(ABC):
    """A player for either seat. It decides from what the player to move may know."""

    def __init__(self, seed: int = 0, backend: str | None = None) -> None:
        self._seed = checked_seed(seed)
        self._random = np.random.default_rng(self._seed)
        chosen = backend_class(backend)
        # Agents read their results on the host, a few games at a time.
        self._backend = chosen if chosen.on_host else backend_class("numba")

    def act(self, game: Game) -> Action:
        """An action for the player to move. Each call draws afresh from the agent's seed."""
        keys = self._random.integers(2**63, size=1)
        return describe_action(game.state, int(self._choose(record_of(game), keys)[0]))

    def act_batch(self, records: np.ndarray) -> np.ndarray:
        """An action id for each row of a vector env's `snapshot()`; 0 for a finished game.

        A game's draws follow from the agent's seed and that game's own seed and progress, so its
        action does not depend on the other rows or on earlier calls.
        """
        if getattr(records, "dtype", None) != np.uint8 or records.shape[1:] != (GAME_BYTES,):
            raise ValueError(
                f"expected uint8 records of shape (n, {GAME_BYTES}), as snapshot() gives"
            )
        actions = np.zeros(len(records), np.int64)
        playing = column(records, "status") == Status.PLAYING
        if playing.any():
            records = np.ascontiguousarray(records[playing])
            actions[playing] = self._choose(records, np.array([self._key(row) for row in records]))
        return actions

    def probabilities(self, game: Game) -> dict[int, float] | None:
        """The chance that the agent's policy gives each legal action id, if it has a policy."""
        return None

    @abstractmethod
    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """An action for each game, none of them finished. `keys` are 63 random bits a game."""

    def _key(self, record: np.ndarray) -> int:
        game = GameState.from_buffer(record.data)
        episode = game.episode
        moment = episode.seed, episode.number, episode.steps, episode.replies, game.turn, game.step
        digest = hashlib.sha256(repr((self._seed, moment)).encode() + bytes(game.legal)).digest()
        return int.from_bytes(digest[:8]) >> 1

    def _loaded(self, records: np.ndarray, **settings: Any) -> Backend:
        """A scratch batch whose first games are these, each seen by its mover."""
        size = 1 << (len(records) - 1).bit_length()
        batch = _scratch(threading.get_ident(), id(card_tables()), self._backend, size, **settings)
        batch.games[: len(records)] = records
        batch.players[: len(records)] = column(records, "to_move")
        return batch


def record_of(game: Game) -> np.ndarray:
    """A game that awaits a decision, as a batch of one."""
    if game.done:
        raise ValueError("the game is over")
    return np.frombuffer(bytes(game), np.uint8)[None]


def column(records: np.ndarray, name: str) -> np.ndarray:
    """A one-byte field of each record."""
    return records[:, getattr(GameState, name).offset].view(np.int8)


def legal_masks(records: np.ndarray) -> np.ndarray:
    legal: Any = GameState.legal
    bits = records[:, legal.offset : legal.offset + legal.size]
    return np.unpackbits(bits, axis=1, bitorder="little").view(bool)


def draw(weights: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """A column for each row, in proportion to its weights."""
    cumulative = weights.cumsum(axis=1)
    # In (0, 1], so that a column of weight 0 is never reached.
    share = 1 - (keys >> 10) / 2**53
    return (cumulative < share[:, None] * cumulative[:, -1:]).sum(axis=1)


@functools.lru_cache(maxsize=64)
def _scratch(
    thread: int, tables_id: int, backend: type[Backend], size: int, **settings: Any
) -> Backend:
    return backend(Settings(obs_dtype="uint8", **settings), size)

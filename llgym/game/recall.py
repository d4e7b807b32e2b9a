"""Everything that each player has seen and done in a game: as a key, and as their latest news.

A step only notes its action. The rest is worked out when it is asked for, by playing the new steps
again in plain Python and listening as that player.
"""

import copy
import hashlib
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from llgym.engine.state.record import GameState
from llgym.game.events import take_aloud
from llgym.scene.events import Event, Witness
from llgym.utils.pickling import Checksummed

Observer = Callable[[bytearray, int], bytes]  # what a player sees of a record


class _Redeal(NamedTuple):
    record: bytes


class _Memory(NamedTuple):
    """One player's past up to `record`, which `moves` of the game's moves led to."""

    record: bytes
    moves: int = 0
    digest: bytes | None = None  # None where their past begins
    witness: Witness | None = None
    news: tuple[Event, ...] = ()  # what they have seen since they last decided

    def __repr__(self) -> str:
        """What a pickle's checksum covers."""
        return repr(self[:3])


class Recall(Checksummed):
    """The past of one state of a game. Its copies share it, and so the work of a key."""

    def __init__(self, memories: list[_Memory], moves: tuple[int | _Redeal, ...] = ()) -> None:
        self._memories, self._moves = memories, moves

    @classmethod
    def beginning_at(cls, record: bytes) -> "Recall":
        return cls([_Memory(record)] * 2)

    @classmethod
    def knowing(cls, record: bytes, player: int, news: tuple[Event, ...]) -> "Recall":
        """A past that holds nothing but one player's news."""
        return cls([_Memory(record, news=news if seat == player else ()) for seat in range(2)])

    def after(self, move: int | _Redeal) -> "Recall":
        return Recall(self._memories[:], (*self._moves, move))

    def redealt(self, viewer: int, record: bytes) -> "Recall":
        """The other player's true past would betray their cards, so theirs begins in this world."""
        recall = self.after(_Redeal(record))
        recall._memories[1 - viewer] = _Memory(record, len(recall._moves))
        return recall

    def key(self, player: int, observe: Observer) -> str:
        memory = self._caught_up(player, observe)
        return _folded(memory.digest or b"", observe(bytearray(memory.record), player)).hex()

    def news(self, player: int, observe: Observer) -> tuple[Event, ...]:
        return self._caught_up(player, observe).news

    def _caught_up(self, player: int, observe: Observer) -> _Memory:
        memory = self._memories[player]
        record, witness = bytearray(memory.record), copy.deepcopy(memory.witness) or Witness(player)
        g, news = GameState.from_buffer(record), memory.news
        digest = memory.digest or _folded(bytes([player]), observe(record, player))
        for move in self._moves[memory.moves :]:
            if isinstance(move, _Redeal):
                record[:] = move.record
                continue
            # The other player's decisions leave no mark of their own, not even their number.
            if g.to_move == player:
                digest = _folded(digest, observe(record, player) + move.to_bytes(2))
                news = ()
            take_aloud(g, move, witness.hear)
            for event in witness.take():
                digest = _folded(digest, msgspec.json.encode(event))
                news += (event,)
        self._memories[player] = _Memory(bytes(record), len(self._moves), digest, witness, news)
        return self._memories[player]


def _folded(digest: bytes, seen: bytes) -> bytes:
    return hashlib.blake2b(digest + seen, digest_size=16).digest()

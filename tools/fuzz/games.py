"""Targets that take the bytes of games."""

import contextlib
import pickle
import pickletools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import gymnasium as gym
import numpy as np

import llgym
from llgym.engine.state.record import GAME_BYTES
from llgym.game.views import GAME_DTYPE
from tools.fuzz.cases import Target
from tools.fuzz.mutations import NUMBERS, overwritten, times
from tools.fuzz.playing import play_on, whole_games


class Fields:
    """Edits a record a field at a time, each field being as likely as any other."""

    def __init__(self, layout: np.dtype, records: list[bytes]) -> None:
        places = defaultdict(list)
        for path, place in _leaves(layout, "", 0):
            places[path].append(place)
        self._places, self._records = list(places.values()), records

    def damaged(self, record: bytes, rng: Random) -> bytes:
        if rng.random() < 0.25:
            return overwritten(record, rng)
        changed = bytearray(record)
        while changed == record:
            for _ in times(rng):
                places = rng.choice(self._places)
                # A list is mostly empty, so a value that is in use is preferred.
                at = max(rng.choices(places, k=3), key=lambda at: any(record[at]))
                size, old = at.stop - at.start, int.from_bytes(record[at], "little")
                other = int.from_bytes(rng.choice(self._records)[at], "little")
                flipped = old ^ 1 << rng.randrange(8 * size)
                new = rng.choice([old + 1, old - 1, flipped, other, rng.choice(NUMBERS)])
                changed[at] = (new % 256**size).to_bytes(size, "little")
        return bytes(changed)


def _leaves(layout: Any, path: str, at: int) -> Iterator[tuple[str, slice]]:
    if layout.subdtype:
        for start in range(at, at + layout.itemsize, layout.base.itemsize):
            yield from _leaves(layout.base, path, start)
    elif layout.names:
        for name, (part, offset) in layout.fields.items():
            yield from _leaves(part, f"{path}.{name}", at + offset)
    else:
        yield path, slice(at, at + layout.itemsize)


class Snapshots(Target):
    """Sealed rows, given to each of the calls that take them."""

    def __init__(self, folder: Path) -> None:
        self._sound = [self._bytes_of(game) for game in whole_games()]
        self._fields = Fields(GAME_DTYPE, self._sound)
        self._envs: Any = gym.make_vec("LoveLiveVec-v0", 3, opponent="self", obs_mode="compressed")
        self._envs.reset(seed=0)
        self._before, self._agent = self._envs.snapshot(), llgym.agent("heuristic")

    def _bytes_of(self, game: llgym.Game) -> bytes:
        return bytes(game)

    def damaged(self, rng: Random) -> np.ndarray:
        rows = self._before.copy()
        rows[1] = np.frombuffer(self._fields.damaged(rng.choice(self._sound), rng), np.uint8)
        return rows

    def take(self, rows: np.ndarray, rng: Random) -> llgym.Game | None:
        way = rng.choice(["restore", "broadcast", "act_batch", "GameBatch", "from_bytes"])
        if way == "from_bytes":
            return llgym.Game.from_bytes(rows[1].tobytes())
        with self._naming("the record " if way == "broadcast" else "row 1 "):
            if way == "GameBatch":
                return llgym.GameBatch(rows)[1]
            if way == "act_batch":
                self._agent.act_batch(rows)
                return None
            self._envs.restore(rows) if way == "restore" else self._envs.broadcast(rows[1], [1])
        game, after = self._envs.game(1), self._envs.snapshot()
        self._envs.restore(self._before)
        assert (after == self._before)[::2].all(), "another game has changed"
        return game

    def use(self, game: llgym.Game | None, rng: Random) -> None:
        if game:
            play_on(game, rng)

    @contextlib.contextmanager
    def _naming(self, row: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            assert str(error).startswith(row), f"no row is named in {error}"
            assert (self._envs.snapshot() == self._before).all(), "a refusal changed a game"
            raise


class Records(Snapshots):
    """Rows with no seal, so that no checksum stands between the damage and the other checks."""

    def _bytes_of(self, game: llgym.Game) -> bytes:
        return bytes(game.state)


class Pickles(Target):
    """Damage to the arrays and bytes within a pickle. Its other opcodes are Python's to read."""

    def __init__(self, folder: Path) -> None:
        games = [game.copy() for game in whole_games()[::8] if not game.done]
        for game in games:
            game.step(game.legal_actions()[0])  # so that it has a past
        envs = gym.make_vec("LoveLiveVec-v0", 2, obs_mode="compressed")
        envs.reset(seed=0)
        self._sound = list(map(pickle.dumps, [*games, llgym.GameBatch(games[:2]), envs]))
        self._weights = [80 / len(games)] * len(games) + [18, 2]  # an env's holds all the cards
        self._spans = [list(_payloads(data)) for data in self._sound]

    def damaged(self, rng: Random) -> bytes:
        (index,) = rng.choices(range(len(self._sound)), self._weights)
        data, (start, stop) = self._sound[index], rng.choice(self._spans[index])
        return data[:start] + overwritten(data[start:stop], rng) + data[stop:]

    def take(self, data: bytes, rng: Random) -> Any:
        return pickle.loads(data)

    def use(self, taken: Any, rng: Random) -> None:
        raise AssertionError(f"a damaged {type(taken).__name__} was unpickled")


def _payloads(data: bytes) -> Iterator[tuple[int, int]]:
    """Those of a record's size or more. The others include NumPy's own type codes."""
    for _, value, at in pickletools.genops(data):
        if isinstance(value, bytes | bytearray) and len(value) >= GAME_BYTES:
            yield (start := data.index(value, at)), start + len(value)

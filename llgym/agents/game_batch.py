"""Many games that are stepped, observed, redealt and played out together: for search."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, overload

import numpy as np

from llgym.agents.base import Agent
from llgym.agents.compiled import compiled_policy
from llgym.agents.playing import play_out
from llgym.agents.records import are_legal, column, legal_masks
from llgym.agents.registry import agent
from llgym.backends import Backend, CompiledPolicy, backend_class
from llgym.backends.base import PLAYING_ONLY, RANDOM, checked_actions
from llgym.backends.cpu.workers import usable_cores
from llgym.backends.scratch import scratch_batch
from llgym.core.primitives import LOW_63
from llgym.decks.choices import DeckChoice, guessed_list
from llgym.engine.batch import Command
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import ACTION_COUNT, GAME_BYTES, Status
from llgym.game.game import Game, last_page, observed_size
from llgym.game.records.seals import PickleHeader, open_pickle, opened, pickle_header, sealed
from llgym.game.seeds import engine_seed
from llgym.utils.guard import Guard, one_thread

LONGEST_PLAY_OUT = 10_000  # decisions, since two players who only pass would never finish


class GameBatch:
    """Copies of some `Game`s, or of the rows of a snapshot. Its arrays are NumPy's on any backend.

    A game that has finished stays as it is. A call that is refused changes no game. A call
    that reads waits for another thread's call, and one that writes raises.
    """

    def __init__(self, games: Iterable[Game] | np.ndarray, backend: str | None = None) -> None:
        self._backend, self._guard = backend_class(backend), Guard()
        self._records = _records_of(games, self._backend)

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, rows: int) -> Game: ...
    @overload
    def __getitem__(self, rows: slice | list[int] | np.ndarray) -> "GameBatch": ...
    def __getitem__(self, rows: Any) -> "Game | GameBatch":
        """A copy of one game, or a batch of copies: for a slice, indices or a mask of bools."""
        picked = self._rows(rows)
        with self._guard:
            if picked.ndim:
                return self._with(self._records[picked])
            return Game._of(self._records[picked], self._backend)

    @one_thread
    def __setitem__(self, rows: Any, games: "Game | Iterable[Game] | np.ndarray") -> None:
        """Put copies of these games in some rows. One game fills them all."""
        picked = np.atleast_1d(self._rows(rows))
        records = _records_of([games] if isinstance(games, Game) else games, self._backend)
        if len(records) not in (1, len(picked)):
            raise ValueError(f"expected 1 or {len(picked)} games, not {len(records)}")
        self._records[picked] = records

    def __iter__(self) -> Iterator[Game]:
        return (self[index] for index in range(len(self)))

    @property
    def to_move(self) -> np.ndarray:
        return column(self._records, "to_move").astype(np.int64)

    @property
    def done(self) -> np.ndarray:
        return column(self._records, "status") != Status.PLAYING

    @property
    def winner(self) -> np.ndarray:
        """-1 for a draw, and until a game is done."""
        return column(self._records, "winner").astype(np.int64)

    def snapshot(self) -> np.ndarray:
        """A copy of the games' records, as an agent's `act_batch` and `envs.restore` take them."""
        with self._guard:
            return sealed(self._records, self._backend)

    def action_masks(self) -> np.ndarray:
        """1 for each legal action, as int8. A finished game offers only action 0."""
        return legal_masks(self._records).view(np.int8)

    @one_thread
    def step(self, actions: Any) -> None:
        """Take an action in each game. A finished game, or one that is given -1, waits."""
        chosen = checked_actions(_on_host(actions), len(self))
        rows = np.flatnonzero((chosen != NO_ACTION) & ~self.done)
        chosen = chosen[rows]
        legal = (chosen >= 0) & (chosen < ACTION_COUNT)
        legal[legal] = are_legal(self._records, rows[legal], chosen[legal].astype(np.int64))
        for game, action in zip(rows[~legal], chosen[~legal], strict=True):
            offered = np.flatnonzero(legal_masks(self._records[game, None])).tolist()
            raise ValueError(
                f"game {game}: action {action} is not legal now; the legal ids are {offered}"
            )
        self._records[rows] = self._run(Command.ACT, rows, {"actions": chosen})

    def observe(
        self,
        players: Any = None,
        obs_mode: str = "standard",
        obs_dtype: str = "float32",
        page: Any = 0,
    ) -> np.ndarray:
        """What one player, or one for each game, may know. None stands for each game's mover."""
        seen = np.empty((len(self), observed_size(obs_mode, obs_dtype)), obs_dtype)
        inputs = {"players": self._players(players), "pages": self._for_each("page", page)}
        if inputs["pages"].any():
            asked = (inputs["players"] == self.to_move) & (obs_mode == "menu")
            last = last_page(self.action_masks().sum(axis=1) * asked)
            for game in np.flatnonzero((inputs["pages"] < 0) | (inputs["pages"] > last)):
                raise ValueError(f"game {game} has no page {inputs['pages'][game]}")
        for part, batch in self._chunks(len(self), inputs, obs_mode=obs_mode, obs_dtype=obs_dtype):
            with self._guard:
                batch.run_over(Command.OBSERVE, self._records[part])
            seen[part] = batch.to_host(batch.observations[: part.stop - part.start])
        return seen

    def determinize(
        self, players: Any, seeds: Any, opponent_deck: DeckChoice | None = None
    ) -> "GameBatch":
        """A new batch in which each game is redealt as `Game.determinize` would redeal it.

        `players` is as for `observe`. From one seed, game `i` gets that seed plus `i`.
        """
        listed = guessed_list(opponent_deck)
        inputs = {"players": self._players(players), "seeds": self._seeds(seeds)}
        with self._guard:
            return self._with(self._run(Command.REDEAL, None, inputs, guessed_list=listed))

    @one_thread
    def play_out(self, agents: Any = "heuristic") -> np.ndarray:
        """Play every game to its end, by one agent or by a pair, and return the winners."""
        pair = list(agents) if isinstance(agents, tuple | list) else [agents]
        if len(pair) not in (1, 2):
            raise ValueError(f"expected an agent, or a pair for players 0 and 1, not {len(pair)}")
        players = [agent(given) for given in pair]
        seats = tuple(map(_seat_of, pair, players))
        rows = np.flatnonzero(~self.done)
        if None in seats:
            games = self[:]  # so that ours stay as they are if an agent raises
            play_out((players[0], players[-1]), games._records, games.step, LONGEST_PLAY_OUT)
            self._records = games._records
        else:
            inputs = {"actions": np.full(len(rows), NO_ACTION)}
            settings: dict[str, Any] = {"seats": seats, "max_steps": LONGEST_PLAY_OUT}
            self._records[rows] = self._run(Command.ROLLOUT, rows, inputs, **settings)
        return self.winner

    def __repr__(self) -> str:
        return f"<GameBatch of {len(self)} games, {self.done.sum()} done>"

    def __copy__(self) -> "GameBatch":
        return self[:]

    def __getstate__(self) -> tuple[PickleHeader, np.ndarray, type[Backend]]:
        return pickle_header(self._records), self._records, self._backend

    def __setstate__(self, saved: tuple[PickleHeader, np.ndarray, type[Backend]]) -> None:
        open_pickle("GameBatch", *saved[:2])
        self._records, self._backend, self._guard = saved[1], saved[2], Guard()

    def _with(self, records: np.ndarray) -> "GameBatch":
        games = object.__new__(GameBatch)
        games._records, games._backend, games._guard = records, self._backend, Guard()
        return games

    def _rows(self, rows: Any) -> np.ndarray:
        """Indices that have been checked, at a cost that grows with their own number."""
        count = len(self)
        if isinstance(rows, slice):
            return np.arange(*rows.indices(count))
        given = _on_host(rows)
        if given.dtype == bool and given.shape == (count,):
            return np.flatnonzero(given)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise TypeError(f"expected an index, a slice, indices or {count} bools, not {rows!r}")
        for index in given[(given < -count) | (given >= count)]:
            raise IndexError(f"there is no game {index} in a batch of {count}")
        return given.astype(np.int64)

    def _for_each(self, name: str, values: Any) -> np.ndarray:
        given = _on_host(values)
        if given.shape not in ((), (len(self),)):
            raise ValueError(f"expected {name} of shape ({len(self)},), not {given.shape}")
        if given.size and given.dtype.kind not in "iu":
            raise TypeError(f"{name} must be whole numbers, not {given.dtype}")
        return np.broadcast_to(given, len(self))

    def _players(self, players: Any) -> np.ndarray:
        given = self.to_move if players is None else self._for_each("players", players)
        for game in np.flatnonzero((given != 0) & (given != 1)):
            raise ValueError(f"game {game}: a player is 0 or 1, not {given[game]}")
        return given

    def _seeds(self, seeds: Any) -> np.ndarray:
        if isinstance(seeds, int | np.integer):
            return (np.arange(len(self)) + engine_seed(seeds)) & LOW_63
        given = self._for_each("seeds", seeds)
        for game in np.flatnonzero(given < 0):
            raise ValueError(f"game {game}: a seed must be from 0 up, not {given[game]}")
        return given.astype(np.int64) & LOW_63

    def _run(
        self, command: int, rows: np.ndarray | None, inputs: dict[str, np.ndarray], **settings: Any
    ) -> np.ndarray:
        """What a command makes of these games' records, or of all. Our own stay as they are."""
        records = np.empty_like(self._records) if rows is None else self._records[rows]
        for part, batch in self._chunks(len(records), inputs, **PLAYING_ONLY, **settings):
            if rows is None:
                records[part] = self._records[part]  # now, so that the engine finds it in cache
            try:
                batch.run_over(command, records[part])
            except ValueError as error:
                games = range(len(self)) if rows is None else rows
                raise _renumbered(error, games[part]) from None
        return records

    def _chunks(
        self, count: int, inputs: dict[str, np.ndarray], **settings: Any
    ) -> Iterator[tuple[slice, Backend]]:
        """Some of `count` games at a time, each with a backend that holds their `inputs`."""
        chunk = self._backend.chunk_size()
        for start in range(0, count, chunk):
            size = min(chunk, count - start)
            batch = scratch_batch(self._backend, size, num_threads=len(usable_cores()), **settings)
            for name, values in inputs.items():
                buffer = batch.buffers[name]
                buffer[:size] = batch.from_host(values[start : start + size].astype(buffer.dtype))
            yield slice(start, start + size), batch


def _on_host(values: Any) -> np.ndarray:
    """Lists, and NumPy, CuPy or torch arrays."""
    if hasattr(values, "__dlpack__") and not isinstance(values, np.ndarray):
        return values.get() if hasattr(values, "get") else values.cpu().numpy()
    return np.asarray(values)


def _records_of(games: Any, backend: type[Backend]) -> np.ndarray:
    if isinstance(games, GameBatch):
        return games[:]._records
    if not hasattr(games, "shape") and isinstance(games, Iterable):
        listed = list(games)
        for index, game in enumerate(listed):
            if not isinstance(game, Game):
                raise TypeError(f"game {index}: expected a Game, not {type(game).__name__}")
        joined = bytearray().join(game._record for game in listed)
        return np.frombuffer(joined, np.uint8).reshape(-1, GAME_BYTES)
    records = _on_host(games)
    if records.dtype != np.uint8 or records.ndim != 2:
        raise ValueError(
            f"expected a list of Games, or uint8 records of shape (n, {GAME_BYTES}) "
            "as snapshot() gives"
        )
    return opened(records, backend)


def _seat_of(given: Any, player: Agent) -> CompiledPolicy | None:
    """The policy with which the engine can play for this agent."""
    return RANDOM if isinstance(given, str) and given == "random" else compiled_policy(player)


def _renumbered(error: ValueError, games: Any) -> ValueError:
    """A backend's error, with the game's place in the caller's batch for that in the chunk."""
    return ValueError(re.sub(r"^game (\d+)", lambda at: f"game {games[int(at[1])]}", str(error)))

"""What every backend shares: a batch's settings, its buffers and its errors."""

import ctypes
import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from llgym.backends.faults import EngineError, EngineWarning, callers_error, cause_of
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Ids, Tables
from llgym.core.deck_tables import CONSTRUCTED
from llgym.core.primitives import CACHE_LINE
from llgym.decks.construction import deck_tables
from llgym.engine.batch import (
    DRAWS,
    NO_ADVISER,
    OUTCOMES,
    RANDOM_FIRST_PLAYER,
    RANGE_SIZE,
    SHARE_UNIT,
    TOTALS,
    Autoreset,
    Awaiting,
    Batch,
    Draw,
    FaultReport,
    Illegal,
    Opponent,
    Range,
)
from llgym.engine.menu.layout import OBSERVATIONS, ROWS
from llgym.engine.policies.seats import Policy, Seat
from llgym.engine.redealing.renumbering import Guess
from llgym.engine.seals.keys import seal_keys
from llgym.engine.state.record import ACTION_COUNT, GAME_BYTES
from llgym.utils.pickling import Checksummed, checksum, verify
from llgym.utils.warning import warn_caller

_RECORD_SIZES = GAME_BYTES, ctypes.sizeof(Batch), ctypes.sizeof(Tables)
_NO_BYTES = np.zeros(0, np.uint8)


@dataclass(frozen=True, eq=False)
class CompiledPolicy(Checksummed):
    """A player that runs inside the engine: what a backend makes a `Seat` from."""

    code: int  # a `Policy`
    data: np.ndarray | None = field(default=None, repr=False)  # uint8, such as weights
    temperature: int = 0
    rollouts: int = 0
    seed: int = 0  # of 63 bits

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CompiledPolicy) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[int, ...]:
        """Data is the same only if it is the same array: reading it all would be too slow."""
        return self.code, id(self.data), self.temperature, self.rollouts, self.seed


HEURISTIC, RANDOM, FIRST_LEGAL, CALLED = map(
    CompiledPolicy, (Policy.HEURISTIC, Policy.RANDOM, Policy.FIRST_LEGAL, Policy.CALLED)
)
_POLICY_OF_OPPONENT = {
    Opponent.HEURISTIC: HEURISTIC,
    Opponent.SOLITAIRE: FIRST_LEGAL,
    Opponent.CALLABLE: CALLED,
}


@dataclass(frozen=True)
class Settings(Checksummed):
    """How a batch plays. Codes are those of `llgym.engine.batch`.

    Player 0 has the first of `seats` and player 1 the last, until a backend's `seating` is changed.
    With no seats, the heuristic answers SUGGEST, and `opponent` gives both players their policy.
    """

    decks: tuple[tuple[Ids, ...], tuple[Ids, ...]] = ((), ())  # by seat; () is a random deck
    pool: tuple[Ids, Ids] = ((), ())  # the members and the lives of random decks
    scenarios: tuple[bytes, ...] = ()  # games at a decision
    scenario_share: float = 1.0
    scenario_reward_scale: float = 1.0
    obs_mode: str = "standard"
    obs_dtype: str = "float32"
    opponent: int = Opponent.SELF
    first_player: int = RANDOM_FIRST_PLAYER
    illegal_action: int = Illegal.SUBSTITUTE
    autoreset: int = Autoreset.NEXT_STEP
    max_turns: int = 100  # 0 for no limit
    max_steps: int = 1000
    rewards: tuple[float, ...] = (1.0, -1.0, 0.0, 0.0, 0.0)  # win, loss, draw, live, turn
    audit: bool = False  # check the invariants after every decision
    num_threads: int = 1
    thread_affinity_offset: int | None = None
    tables: np.ndarray = field(default_factory=card_tables, repr=False, compare=False)
    seats: tuple[CompiledPolicy, ...] = ()
    guessed_list: Ids = ()  # what REDEAL gives the viewer's opponent; () keeps the true list
    forgiving: bool = False  # a game that cannot go on gives an `EngineWarning`, not an error
    seal_keys: np.ndarray = field(default_factory=seal_keys, repr=False, compare=False)

    @property
    def menu(self) -> bool:
        """Whether observations are menus, and so the caller's actions their rows."""
        return self.obs_mode == "menu"

    @property
    def num_actions(self) -> int:
        return ROWS if self.menu else ACTION_COUNT

    def __deepcopy__(self, memo: dict[int, Any]) -> "Settings":
        return self


# The settings of a batch whose games are only played, and never observed.
PLAYING_ONLY: dict[str, Any] = {"obs_mode": "compressed", "obs_dtype": "uint8", "forgiving": True}


class Backend(ABC):
    """A batch of games with its buffers, which are named as in `llgym.engine.batch.Batch`.

    A subclass supplies `run`. One whose memory is not the host's also overrides `zeros`,
    `from_host`, `to_host` and `address`.
    """

    on_host: ClassVar[bool] = True
    host_twin: ClassVar[str] = "numba"  # plays single games for a backend that is not on the host
    moves_observations: ClassVar[bool] = False  # `run` finds them through `batch` at each call
    # Carries out each `play` in place of `run`. A copy of the backend has none.
    watcher: Callable[[int, int, int | None], None] | None = None

    games: Any
    actions: Any
    seeds: Any
    selected: Any
    observations: Any
    final_observations: Any
    masks: Any
    action_ids: Any
    pages: Any
    players: Any
    rewards: Any
    other_rewards: Any
    terminated: Any
    truncated: Any
    ended: Any
    illegal: Any
    played: Any
    awaiting: Any
    faults: Any
    fault_reports: Any
    returns: Any
    outcomes: Any
    totals: Any
    choices: Any
    samplers: Any
    seating: Any
    ranges: Any
    dealt: Any
    new_episodes: Any
    guesses: Any
    alerts: Any

    def __init__(self, settings: Settings, num_games: int) -> None:
        self.settings = settings
        self.num_games = num_games
        self.buffers = {
            name: self.zeros(shape, dtype) for name, (shape, dtype) in self._shapes().items()
        }
        vars(self).update(self.buffers)
        seats = settings.seats or (HEURISTIC, _POLICY_OF_OPPONENT.get(settings.opponent, RANDOM))
        self.seating[:, 0] = 0 if settings.seats else 1
        self.seating[:, 1] = len(seats) - 1
        self.seat_data = self._upload(seats)
        self.ranges[:, Draw.DECK, Range.COUNT] = len(settings.decks[0])
        self.ranges[:, Draw.OPPONENT_DECK, Range.FIRST] = len(settings.decks[0])
        self.ranges[:, Draw.OPPONENT_DECK, Range.COUNT] = len(settings.decks[1])
        scales, patterns = _scale_patterns(settings.obs_mode)
        constants = {
            "tables": settings.tables,
            "seal_keys": settings.seal_keys,
            "seats": self._seat_table(seats),
            "scales": scales,
            "patterns": patterns,
            **_deck_constants(settings),
            "guessed_list": np.array(settings.guessed_list or (0,) * 60, np.int16),
            "scenarios": np.frombuffer(b"".join(settings.scenarios), np.uint8).copy(),
        }
        self._constants = {name: self.from_host(array) for name, array in constants.items()}
        self.batch = self._describe()
        self._rows, self._observed = (
            ctypes.c_int64.from_buffer(self.batch, getattr(Batch, pointer).offset)
            for pointer in ("rows", "observations")
        )

    @classmethod  # noqa: B027
    def check_available(cls) -> None:
        """Raise an error that says what is missing, if this backend cannot run here."""

    @classmethod
    def machine_code(cls, name: str) -> int:
        """The address of "network" or "menu" as machine code, for a backend that calls it there."""
        return 0

    @classmethod
    def chunk_size(cls) -> int:
        """How many games to send through at a time: on a CPU, few enough to stay in its caches."""
        return 512 if cls.on_host else 65536

    @abstractmethod
    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        """Carry out a `Command` on games `start` to `stop`, and raise their faults."""

    def wait(self) -> None:
        """Finish the commands that are queued, and raise their faults. The host queues none."""
        if not self.on_host:
            self.raise_faults()

    def run_over(self, command: int, records: np.ndarray) -> None:
        """`run` a command on the caller's rows, in place of the first games, and wait for it."""
        count = len(records)
        self.games[:count] = self.from_host(records)
        self.run(command, 0, count)
        self.wait()
        records[:] = self.to_host(self.games[:count])

    def run_on_rows(self, command: int, rows: Any) -> None:
        """SEAL or CHECK contiguous records in this backend's memory, at most one for each game."""
        self._rows.value = self.address(rows)
        self.run(command, 0, len(rows))

    def observe_into(self, observations: Any) -> None:
        """Write to this array from now on. It is from `zeros`, and like the batch's own."""
        self.observations = observations
        self._observed.value = self.address(observations)

    def play(self, command: int, start: int = 0, stop: int | None = None) -> None:
        """`run` an env's STEP, REPLY or RESET, so that a recorder or a picture can follow it."""
        (self.watcher or self.run)(command, start, stop)

    def set_decks(self, decks: tuple[Ids, ...], pool: tuple[Ids, Ids]) -> None:
        """Deal from these decks, at which the caller goes on to point both players' `ranges`."""
        self.settings = replace(self.settings, decks=(decks, ()), pool=pool)
        for name, array in _deck_constants(self.settings).items():
            self._constants[name] = self.from_host(array)
        # In place, since compiled code has its address.
        ctypes.pointer(self.batch)[0] = self._describe()

    def zeros(self, shape: tuple[int, ...], dtype: Any) -> Any:
        memory = np.zeros(math.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
        return np.ndarray(shape, dtype, memory, -memory.ctypes.data % CACHE_LINE)

    def from_host(self, array: np.ndarray) -> Any:
        return array

    def to_host(self, array: Any) -> np.ndarray:
        return array

    def address(self, array: Any) -> int:
        return array.ctypes.data

    def on_callers_stream(self) -> AbstractContextManager[Any]:
        """Entered around each call of a vector env whose memory is not the host's."""
        return nullcontext()

    def put_actions(self, actions: Any, rows: Any = None) -> None:
        """Take a caller's actions for the next STEP or REPLY: one for each game, or for `rows`.

        `rows` is an index array in this backend's memory. A backend with memory of its own
        overrides this to take arrays that are already there.
        """
        count = self.num_games if rows is None else len(rows)
        checked = checked_actions(np.asarray(actions), count)
        self.actions[... if rows is None else rows] = self.from_host(checked)

    def raise_faults(self) -> None:
        """Clear the games' faults, warn of those that are forgiven, and raise the first other."""
        self.alerts[...] = 0
        faults = self.to_host(self.faults).copy()
        games = np.flatnonzero(faults)
        rows = self.from_host(games)
        actions, reports = (
            self.to_host(buffer[rows]) for buffer in (self.actions, self.fault_reports)
        )
        self.faults[rows] = 0  # only these, since a pool's other threads may be flagging more
        for game, action, report in zip(games.tolist(), actions.tolist(), reports, strict=True):
            if error := callers_error(faults[game], game, action, self._actions_for(game)):
                raise error
            cause = cause_of(FaultReport.from_buffer_copy(report))
            if not self.settings.forgiving:
                raise EngineError(f"game {game} cannot go on: {cause}")
            warn_caller(f"a game cannot go on, and was truncated: {cause}", EngineWarning)

    def _actions_for(self, game: int) -> int:
        """An opponent's replies are ids, even where the caller's actions are rows."""
        is_reply = self.to_host(self.awaiting[game]) == Awaiting.OPPONENT
        return ACTION_COUNT if is_reply else self.settings.num_actions

    def __getstate__(self) -> dict[str, Any]:
        buffers = {name: self.to_host(array) for name, array in self.buffers.items()}
        return {
            "settings": self.settings,
            "num_games": self.num_games,
            "buffers": buffers,
            "checksum": checksum(_RECORD_SIZES, self.num_games, *buffers, *buffers.values()),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        buffers = state["buffers"]
        verify(
            state.get("checksum"), _RECORD_SIZES, state["num_games"], *buffers, *buffers.values()
        )
        type(self).__init__(self, state["settings"], state["num_games"])
        for name, array in buffers.items():
            self.buffers[name][...] = self.from_host(array)

    def _shapes(self) -> dict[str, tuple[tuple[int, ...], Any]]:
        games, settings = self.num_games, self.settings
        size = OBSERVATIONS[settings.obs_mode].size
        finals = games if settings.autoreset == Autoreset.SAME_STEP else 0
        columns = {
            np.int64: ("actions", "seeds", "choices", "samplers", "played"),
            np.bool_: ("selected", "terminated", "truncated", "ended", "illegal", "new_episodes"),
            np.int8: ("players", "awaiting", "faults", "pages"),
            np.float32: ("rewards", "other_rewards", "returns"),
        }
        return {name: ((games,), dtype) for dtype, names in columns.items() for name in names} | {
            "games": ((games, GAME_BYTES), np.uint8),
            "observations": ((games, size), settings.obs_dtype),
            "final_observations": ((finals, size), settings.obs_dtype),
            "masks": ((games, settings.num_actions), np.int8),
            "action_ids": ((games, ROWS * settings.menu), np.int64),
            "seating": ((games, 2), np.int32),
            "ranges": ((games, DRAWS, RANGE_SIZE), np.int32),
            "dealt": ((games, DRAWS), np.int32),
            "guesses": ((games, ctypes.sizeof(Guess)), np.uint8),
            "fault_reports": ((games, ctypes.sizeof(FaultReport)), np.uint8),
            "outcomes": ((games, OUTCOMES), np.int32),
            "totals": ((games, TOTALS), np.float64),
            "alerts": ((1,), np.int64),
        }

    def _upload(self, seats: tuple[CompiledPolicy, ...]) -> list[Any]:
        """An aligned copy of each seat's data, or None. Seats of one array share one copy."""
        copies = {}
        for seat in seats:
            if seat.data is not None and id(seat.data) not in copies:
                copies[id(seat.data)] = copy = self.zeros(seat.data.shape, np.uint8)
                copy[...] = self.from_host(seat.data)
        return [copies.get(id(seat.data)) for seat in seats]

    def _seat_table(self, seats: tuple[CompiledPolicy, ...]) -> np.ndarray:
        addresses = (0 if data is None else self.address(data) for data in self.seat_data)
        has_network = any(seat.code == Policy.NETWORK for seat in seats)
        code = self.machine_code("network") if has_network else 0
        records = (
            Seat(seat.code, address, seat.temperature, seat.rollouts, seat.seed, code)
            for seat, address in zip(seats, addresses, strict=True)
        )
        return np.frombuffer(b"".join(map(bytes, records)), np.int64).copy()

    def _describe(self) -> Batch:
        settings = self.settings
        batch = Batch()
        pointer_types = {entry[0]: entry[1] for entry in Batch._fields_}
        for name, array in (self.buffers | self._constants | {"rows": self.games}).items():
            setattr(batch, name, ctypes.cast(self.address(array), pointer_types[name]))  # type: ignore[type-var]
        batch.pool_members, batch.pool_lives = map(len, settings.pool)
        batch.scenario_count = len(settings.scenarios)
        batch.scenario_share = round(settings.scenario_share * SHARE_UNIT)
        batch.scenario_scale = settings.scenario_reward_scale
        batch.mode = OBSERVATIONS[settings.obs_mode].mode
        batch.observation_size = OBSERVATIONS[settings.obs_mode].size
        if settings.menu:
            batch.menu_rows, batch.menu_code = ROWS, self.machine_code("menu")
        batch.floats = settings.obs_dtype == "float32"
        batch.opponent = settings.opponent
        batch.adviser = NO_ADVISER if settings.seats else 0
        batch.first_player = settings.first_player
        batch.illegal_mode = settings.illegal_action
        batch.autoreset = settings.autoreset
        batch.max_turns = settings.max_turns
        batch.max_steps = settings.max_steps
        batch.audit = settings.audit
        batch.win_reward, batch.loss_reward, batch.draw_reward = settings.rewards[:3]
        batch.live_reward, batch.turn_reward = settings.rewards[3:]
        return batch


def checked_actions(actions: Any, count: int) -> Any:
    """Check an array's shape and type, without reading its values."""
    if actions.shape != (count,):
        raise ValueError(f"expected actions of shape ({count},), not {actions.shape}")
    if actions.dtype.kind not in "iu":
        raise TypeError(f"actions must be whole numbers, not {actions.dtype}")
    return actions


def _deck_constants(settings: Settings) -> dict[str, np.ndarray]:
    decks = [deck or (0,) * 60 for seat in settings.decks for deck in seat]
    return {
        "decks": np.array(decks, np.int16),
        "pool": np.array(settings.pool[0] + settings.pool[1], np.int16),
        "deck_tables": deck_tables(settings.pool) if CONSTRUCTED in decks else _NO_BYTES,
    }


@functools.cache
def _scale_patterns(obs_mode: str) -> tuple[np.ndarray, np.ndarray]:
    runs = OBSERVATIONS[obs_mode].scales().reshape(-1, 16)
    if obs_mode == "menu":
        return runs, _NO_BYTES
    scales, patterns = np.unique(runs, axis=0, return_inverse=True)
    return np.ascontiguousarray(scales), patterns.ravel().astype(np.uint8)

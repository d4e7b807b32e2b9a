"""Finds every decision that a backend takes in a game, the built-in opponent's included.

Compiled steps leave no trace, so a followed game's inputs are kept and run again in Python.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from llgym.backends import Backend, CompiledPolicy
from llgym.backends.base import CALLED
from llgym.backends.python import PythonBackend
from llgym.backends.registry import host_backend
from llgym.core.primitives import Note, listening
from llgym.engine.batch import Awaiting, Command
from llgym.engine.episodes import step_game
from llgym.engine.state.record import GameState
from llgym.game.game import Game
from llgym.game.recall import Recall
from llgym.game.records.one_record import run_on

# A game, and the action taken in it. None stands for the end of its episode.
Move = tuple[Game, int | None]


class Call(NamedTuple):
    """One command, with what it read of one game."""

    command: int
    record: bytes
    given: int  # the action, or a RESET's seed
    opponents_seat: int
    page: int  # of its menu

    @property
    def takes_callers_action(self) -> bool:
        return self.command == Command.STEP and not GameState.from_buffer_copy(self.record).status


def tap_of(backend: Backend) -> "Tap":
    """The backend's tap, which is put on at the first call. Copies of the backend have none."""
    if not isinstance(backend.watcher, Tap):
        backend.watcher = Tap(backend)
    return backend.watcher


class Tap:
    """One backend's `watcher`. It keeps each followed game's last step, and tells listeners."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._last_steps: dict[int, list[Call]] = {}
        self.listeners: list[tuple[int, Callable[[Call], None]]] = []

    def follow(self, index: int) -> None:
        self._last_steps.setdefault(index, [])

    def __call__(self, command: int, start: int, stop: int | None) -> None:
        """Kept short: SB3 gives every env a render mode, and so a tap, though it draws nothing."""
        backend, steps = self._backend, self._last_steps
        calls = []
        for index in tuple(steps):
            if start <= index and (stop is None or index < stop) and self._moves(command, index):
                record = backend.to_host(backend.games[index]).tobytes()
                given = backend.seeds if command == Command.RESET else backend.actions
                read = given[index], backend.seating[index, 1], backend.pages[index]
                calls.append((index, Call(command, record, *map(int, read))))
        backend.run(command, start, stop)
        for index, call in calls:
            steps[index] = [*steps[index], call] if command == Command.REPLY else [call]
            for followed, hear in self.listeners:
                if followed == index:
                    hear(call)

    def _moves(self, command: int, index: int) -> bool:
        if command == Command.REPLY:
            return self._backend.awaiting[index] == Awaiting.OPPONENT
        return command == Command.STEP or self._backend.selected[index]

    def retrace(self, index: int, call: Call) -> tuple[list[Move], Game]:
        """The moves that a call made, and the game that it left."""
        # A network or a search would take far too long in Python, so the backend is asked again.
        settings = self._backend.settings
        asked = {at: seat for at, seat in enumerate(settings.seats) if seat.data is not None}
        seats = tuple(CALLED if at in asked else seat for at, seat in enumerate(settings.seats))
        twin = PythonBackend(replace(settings, audit=False, seats=seats), 1)
        twin.games[0] = np.frombuffer(call.record, np.uint8)
        twin.actions[0], twin.seeds[0], twin.selected[0] = call.given, call.given, True
        twin.awaiting[0] = Awaiting.OPPONENT if call.command == Command.REPLY else Awaiting.CALLER
        twin.seating[0, 1], twin.pages[0] = call.opponents_seat, call.page
        twin.ranges[0] = self._backend.to_host(self._backend.ranges[index])
        moves: list[Move] = []

        def game() -> Game:
            return Game._of(twin.games[0], PythonBackend)

        def hear(what: int, player: int, slots: int, number: int, detail: int) -> None:
            if what in (Note.DECIDING, Note.ENDED):
                moves.append((game(), number if what == Note.DECIDING else None))

        command = call.command
        while True:
            with listening(hear):
                step_game(twin.batch, 0, command, memory=0)
            if twin.awaiting[0] == Awaiting.OPPONENT and (seat := asked.get(twin.seating[0, 1])):
                command, twin.actions[0] = Command.REPLY, self._action_of(seat, twin.games[0])
            elif twin.awaiting[0] == Awaiting.DEAL:
                command = Command.STEP  # a step after the end deals the next game
            else:
                return moves, game()

    def _action_of(self, seat: CompiledPolicy, record: np.ndarray) -> int:
        batch = run_on(bytearray(record.data), type(self._backend), Command.SUGGEST, seats=(seat,))
        return int(batch.choices[0])

    def last_step(self, index: int, record: bytes) -> list[Move]:
        """The moves of the step that led to `record`, in its episode. Follows the game from now."""
        self.follow(index)
        moves: list[Move] = []
        left = None
        for call in self._last_steps[index]:
            made, left = self.retrace(index, call)
            moves += made
        if left is None or bytes(left.state) != record:
            return []
        episode = left.state.episode.number
        return [move for move in moves if move[0].state.episode.number == episode]


class Past:
    """Keeps the past of one of a backend's games, which its record does not hold."""

    def __init__(self, backend: Backend, index: int) -> None:
        self._backend, self._index = backend, index
        self._recall: Recall | None = None
        self._episode = 0  # that it is of
        self._record = b""  # that it leads to
        self._listen()

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._listen()

    def game(self) -> Game:
        """A copy of the game as it stands. One that was restored has no past."""
        record = self._backend.to_host(self._backend.games[self._index]).tobytes()
        past = self._recall if record == self._record else None
        return Game._of(record, host_backend(type(self._backend)), past)

    def _listen(self) -> None:
        tap = tap_of(self._backend)
        tap.follow(self._index)
        tap.listeners.append((self._index, self._hear))

    def _hear(self, call: Call) -> None:
        moves, left = tap_of(self._backend).retrace(self._index, call)
        if call.command == Command.RESET or call.record != self._record:
            self._recall = None
        for game, action in [*moves, (left, None)]:
            if game.state.episode.number != self._episode:
                self._recall, self._episode = None, game.state.episode.number
            if action is not None:
                self._recall = (self._recall or game._past()).after(action)
        self._record = bytes(left.state)

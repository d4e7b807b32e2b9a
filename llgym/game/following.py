"""Finds every decision that a backend takes in a game, the built-in opponent's included.

Compiled steps leave no trace, so a followed game's inputs are kept and run again in Python.
"""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from llgym.backends import Backend, CompiledPolicy
from llgym.backends.python import PythonBackend
from llgym.core.primitives import Note, listening
from llgym.engine.batch import Awaiting, Command, Opponent
from llgym.engine.episodes import step_game
from llgym.engine.state.record import GameState
from llgym.game.game import Game
from llgym.game.one_record import run_on

# A game, and the action taken in it. None stands for the end of its episode.
Move = tuple[Game, int | None]


class Call(NamedTuple):
    """One command, with what it read of one game."""

    command: int
    record: bytes
    action: int
    seed: int
    seating: list[int]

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

    @contextlib.contextmanager
    def __call__(self, command: int, start: int, stop: int | None) -> Iterator[None]:
        backend = self._backend
        games = range(start, backend.num_games if stop is None else stop)
        calls = {
            index: Call(
                command,
                backend.to_host(backend.games[index]).tobytes(),
                int(backend.actions[index]),
                int(backend.seeds[index]),
                backend.seating[index].tolist(),
            )
            for index in list(self._last_steps)
            if index in games
            and (command != Command.RESET or backend.selected[index])
            and (command != Command.REPLY or backend.awaiting[index] == Awaiting.OPPONENT)
        }
        yield
        for index, call in calls.items():
            earlier = self._last_steps[index] if command == Command.REPLY else []
            self._last_steps[index] = [*earlier, call]
        for index, hear in self.listeners:
            if index in calls:
                hear(calls[index])

    def retrace(self, call: Call) -> tuple[list[Move], Game]:
        """The moves that a call made, and the game that it left."""
        settings = replace(self._backend.settings, audit=False)
        seat = settings.seats[call.seating[1]] if settings.opponent == Opponent.SEAT else None
        # A network or a search would take far too long in Python, so the backend is asked again.
        asked = seat if seat and seat.data is not None else None
        if asked:
            settings = replace(settings, opponent=Opponent.CALLABLE, seats=())
        twin = PythonBackend(settings, 1)
        twin.games[0] = np.frombuffer(call.record, np.uint8)
        twin.actions[0], twin.seeds[0], twin.selected[0] = call.action, call.seed, True
        twin.awaiting[0] = Awaiting.OPPONENT
        twin.seating[0] = call.seating
        moves: list[Move] = []

        def game() -> Game:
            return Game.from_bytes(twin.games[0].tobytes(), "python")

        def hear(what: int, player: int, slots: int, number: int, detail: int) -> None:
            if what in (Note.DECIDING, Note.ENDED):
                moves.append((game(), number if what == Note.DECIDING else None))

        command = call.command
        while True:
            with listening(hear):
                step_game(twin.batch, 0, command)
            if asked and twin.awaiting[0] == Awaiting.OPPONENT:
                command, twin.actions[0] = Command.REPLY, self._action_of(asked, twin.games[0])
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
            made, left = self.retrace(call)
            moves += made
        if left is None or bytes(left) != record:
            return []
        episode = left.state.episode.number
        return [move for move in moves if move[0].state.episode.number == episode]

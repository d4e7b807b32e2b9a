"""Finds every decision that a backend takes in a game, the built-in opponent's included.

Compiled steps leave no trace, so a followed game's inputs are kept and run again in Python.
"""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from llgym.backends import Backend, CompiledPolicy, Settings
from llgym.backends.base import CALLED
from llgym.backends.python import PythonBackend
from llgym.core.primitives import Note, listening
from llgym.engine.batch import Awaiting, Command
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
    offers: list[list[int]]
    settings: Settings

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
                backend.offers[index].tolist(),
                backend.settings,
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
        # A network or a search would take far too long in Python, so the backend is asked again.
        seats = call.settings.seats
        asked = {index: seat for index, seat in enumerate(seats) if seat.data is not None}
        seats = tuple(CALLED if index in asked else seat for index, seat in enumerate(seats))
        twin = PythonBackend(replace(call.settings, audit=False, seats=seats), 1)
        twin.games[0] = np.frombuffer(call.record, np.uint8)
        twin.actions[0], twin.seeds[0], twin.selected[0] = call.action, call.seed, True
        twin.awaiting[0] = Awaiting.OPPONENT
        twin.seating[0], twin.offers[0] = call.seating, call.offers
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
            made, left = self.retrace(call)
            moves += made
        if left is None or bytes(left) != record:
            return []
        episode = left.state.episode.number
        return [move for move in moves if move[0].state.episode.number == episode]

"""Gives a backend and the `python` backend the same commands, and compares every buffer."""

import pickle
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from llgym.agents.menus import rows_towards
from llgym.backends import Backend
from llgym.backends.python import PythonBackend
from llgym.conformance.cases import Case
from llgym.core.records import code_names
from llgym.engine.batch import Autoreset, Awaiting, Command, Draw, Illegal, Opponent
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import ACTION_COUNT
from llgym.envs.runner import CONTINUE

UNMASKED_SHARE = 0.1


class ConformanceError(AssertionError):
    """A backend does not play as the engine is written."""


def check_case(backend: type[Backend], case: Case) -> None:
    pair = _Pair(backend, case)
    if case.settings.seats:
        pair.write("seating", np.indices((case.games, 2)).sum(axis=0) % len(case.settings.seats))
        ranges = pair.reference.ranges.copy()
        ranges[0, Draw.OPPONENT] = 0, len(case.settings.seats), 5
        pair.write("ranges", ranges)
    pair.reset(pair.rng.integers(1 << 62, size=case.games), True)
    for step in range(case.steps):
        pair.step()
        if step == case.steps // 2:
            pair.candidate = pickle.loads(pickle.dumps(pair.candidate))
            pair.compare("pickling")
    _check_partial_commands(pair)
    _check_refusals(pair)
    _check_search_commands(pair)


class _Pair:
    def __init__(self, backend: type[Backend], case: Case) -> None:
        self.case = case
        self.reference = PythonBackend(case.settings, case.games)
        self.candidate = backend(case.settings, case.games)
        self.rng = np.random.default_rng(zlib.crc32(case.name.encode()))
        self.commands_run = 0

    def write(self, name: str, values: Any) -> None:
        self.reference.buffers[name][...] = values
        self.candidate.buffers[name][...] = self.candidate.from_host(
            self.reference.buffers[name].copy()
        )

    def put_actions(self, actions: np.ndarray) -> None:
        self.reference.put_actions(actions)
        self.candidate.put_actions(self.candidate.from_host(actions.copy()))

    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        self.commands_run += 1
        label = f"{code_names(Command)[command].upper()} (command {self.commands_run})"
        wanted, got = (
            _error_of(backend, command, start, stop) for backend in (self.reference, self.candidate)
        )
        if wanted != got:
            raise ConformanceError(
                f"case {self.case.name}: {label} raised {got}, "
                f"and the python backend raised {wanted}"
            )
        # What a refused step leaves in the output buffers is the backend's own affair.
        self.compare(label, ["games", "faults"] if wanted else None)

    def compare(self, label: str, names: Iterable[str] | None = None) -> None:
        for name in names or self.reference.buffers:
            wanted = self.reference.buffers[name]
            got = self.candidate.to_host(self.candidate.buffers[name])
            where = f"case {self.case.name}: after {label}, {name}"
            if (got.dtype, got.shape) != (wanted.dtype, wanted.shape):
                raise ConformanceError(
                    f"{where} is {got.dtype} {got.shape}, not {wanted.dtype} {wanted.shape}"
                )
            if got.tobytes() != wanted.tobytes():
                bits = f"u{wanted.itemsize}"
                place = np.argwhere(got.view(bits) != wanted.view(bits))[0].tolist()
                raise ConformanceError(
                    f"{where}{place} is {got[*place]}, and the python backend has {wanted[*place]}"
                )

    def reset(self, seeds: Any, selected: Any) -> None:
        self.write("seeds", seeds)
        self.write("selected", selected)
        self.run(Command.RESET)
        self.reply()

    def choose(self, command: int) -> np.ndarray:
        self.run(command)
        return self.reference.choices.copy()

    def step(self, start: int = 0, stop: int | None = None) -> None:
        """Sensible moves, so that games get far; random ones; and now and then an illegal one."""
        settings, games = self.case.settings, self.case.games
        suggested = self.rng.random() < 0.6
        actions = self.choose(Command.SUGGEST if suggested else Command.SAMPLE)
        if suggested and settings.menu:
            actions = rows_towards(self.reference.action_ids, actions)
        if settings.illegal_action != Illegal.RAISE:
            unmasked = self.rng.random(games) < UNMASKED_SHARE
            actions[unmasked] = self.rng.integers(settings.num_actions, size=games)[unmasked]
        self.put_actions(actions)
        self.run(Command.STEP, start, stop)
        self.reply()
        ended = self.reference.terminated | self.reference.truncated
        if settings.autoreset == Autoreset.DISABLED and ended.any():
            game = int(ended.argmax())
            self.run(Command.STEP, game, game + 1)
            self.reset(CONTINUE, ended)

    def reply(self) -> None:
        while (self.reference.awaiting == Awaiting.OPPONENT).any():
            by_id = Command.SUGGEST if self.case.settings.menu else Command.SAMPLE
            self.put_actions(self.choose(by_id))
            self.run(Command.REPLY)


def _error_of(backend: Backend, command: int, start: int, stop: int | None) -> str | None:
    try:
        backend.run(command, start, stop)
        backend.raise_faults()
    except (ValueError, RuntimeError) as error:
        return repr(error)
    return None


def _check_partial_commands(pair: _Pair) -> None:
    games = pair.case.games
    pair.step(1, min(games, 40))
    pair.reset(np.where(np.arange(games) == 0, 7, CONTINUE), np.arange(games) < 2)


def _check_refusals(pair: _Pair) -> None:
    """A host backend refuses the whole step and a device only that game's, so one game steps."""
    legal = pair.choose(Command.SAMPLE)
    illegal = int(pair.reference.masks[1].argmin())
    for action in (pair.case.settings.num_actions, -1, illegal):
        actions = legal.copy()
        actions[1] = action
        pair.put_actions(actions)
        pair.run(Command.VALIDATE)
        pair.run(Command.STEP, 1, 2)
        pair.reply()
    pair.step()


def _check_search_commands(pair: _Pair) -> None:
    """The commands behind `llgym.Game` and the search agent, on the first two games."""
    for player in range(2):
        pair.write("players", player)
        pair.write("seeds", 11 + player)
        pair.run(Command.DETERMINIZE, 0, 2)
        pair.run(Command.REDEAL, 0, 2)
        pair.run(Command.OBSERVE, 0, 2)
    by_id = Command.SUGGEST if pair.case.settings.menu else Command.SAMPLE
    for actions in (pair.choose(by_id), ACTION_COUNT, NO_ACTION):
        pair.write("actions", actions)
        pair.run(Command.ACT, 0, 2)
    pair.run(Command.INDEX, 0, 2)
    if pair.case.settings.opponent not in (Opponent.SOLITAIRE, Opponent.CALLABLE):
        pair.run(Command.ROLLOUT, 1, 2)
    pair.run(Command.DEAL, 0, 2)
    pair.run(Command.SEAL, 0, 1)
    pair.run(Command.CHECK, 0, 2)
    pair.write("selected", True)
    pair.run(Command.ADOPT, 0, 2)
    pair.run(Command.OBSERVE, 0, 2)

"""An asynchronous pool of games: some are stepped while the caller's policy works on others."""

import os
from collections import deque
from dataclasses import replace
from typing import Any, Self

import numpy as np

from llgym.backends.base import checked_actions
from llgym.backends.cpu.workers import Job, worker
from llgym.engine.batch import Autoreset, Command, Illegal
from llgym.envs.adapters.gym_vector import batch_attributes
from llgym.envs.infos import Step, step_result
from llgym.envs.options import parse_options
from llgym.envs.runner import Runner, Seeds
from llgym.game.game import Game
from llgym.utils.checks import whole_number
from llgym.utils.guard import Guard, one_thread

# A job is worth its hand-over from about this many games.
GAMES_PER_JOB = 256


class Pool:
    """`num_envs` games, received `batch_size` at a time in the order in which they were sent.

    That order starves no game, and makes a run repeat exactly. Use a pool from one thread.
    """

    num_envs: int

    def __init__(self, num_envs: int = 1, batch_size: int | None = None, **options: Any) -> None:
        parsed = parse_options(options)
        if not parsed.backend.on_host:
            raise ValueError(
                "Pool runs on the CPU backends. A GPU already steps while Python goes on: "
                "use LoveLiveVec-v0"
            )
        self._num_threads = parsed.settings.num_threads
        self._games = Runner(
            parsed._replace(settings=replace(parsed.settings, num_threads=1)), num_envs
        )
        batch_attributes(self, self._games)
        batch_size = self.num_envs if batch_size is None else batch_size
        self.batch_size = whole_number("batch_size", batch_size, 1, self.num_envs)
        self._copy, self._guard = parsed.copy, Guard()
        self._pending: deque[tuple[np.ndarray, Job | None]] = deque()
        self._held = np.zeros(self.num_envs, np.bool_)  # received, and not yet sent back
        self._jobs_sent = 0
        self._process = os.getpid()
        self._error: BaseException | None = None
        self.closed = False

    @one_thread
    def async_reset(
        self, seed: Seeds = None, env_ids: Any = None, options: dict[str, Any] | None = None
    ) -> None:
        """Start dealing every game, or only those of `env_ids`, which must have been received."""
        games = self._games
        if env_ids is None:
            self._check_open()
            seeds, ids = games.seeds(seed), np.arange(self.num_envs)
            self._finish_jobs()
            self._pending.clear()
            self._error = None
            games.backend.faults[...] = games.backend.alerts[...] = 0
        else:
            ids = self._held_ids(env_ids)
            seeds = games.seeds(seed)
        if options:
            self._finish_jobs()  # they deal from the decks that are about to be replaced
            games.reset_options.change(options, ids, batch=True)
        games.backend.seeds[ids] = seeds[ids]
        games.backend.selected[ids] = True
        games.seeded = games.ready = True
        self._submit(Command.RESET, ids)

    @one_thread
    def send(self, actions: Any, env_ids: Any) -> None:
        """Start a step of each game in `env_ids`. If one action is refused, no game moves."""
        ids, backend = self._held_ids(env_ids), self._games.backend
        actions = checked_actions(np.asarray(actions), len(ids))
        ended = backend.terminated[ids] | backend.truncated[ids]
        # The workers' own checks would come too late to refuse the whole call.
        outside = (actions < 0) | (actions >= backend.settings.num_actions)
        _refuse(ids, outside, "is outside the action space")
        if backend.settings.autoreset == Autoreset.DISABLED and ended.any():
            raise RuntimeError(f"game {ids[ended][0]} has ended: pass its id to async_reset()")
        if backend.settings.illegal_action == Illegal.RAISE and not backend.settings.menu:
            ignored = ended & (backend.settings.autoreset == Autoreset.NEXT_STEP)
            _refuse(ids, (backend.masks[ids, actions] == 0) & ~ignored, "is not legal now")
        backend.actions[ids] = actions
        self._submit(Command.STEP, ids)

    @one_thread
    def recv(self) -> Step:
        """Wait for the next `batch_size` games. `info["env_id"]` says which they are."""
        self._check_running()
        waiting = self.num_envs - np.count_nonzero(self._held)
        if waiting < self.batch_size:
            raise RuntimeError(
                f"recv() needs {self.batch_size} games under way, but there are {waiting}: "
                "send() actions first"
            )
        ids, backend = self._next_batch(), self._games.backend
        runs = _runs(ids)
        for start, stop in runs:
            self._games.reply(start, stop)
        self._held[ids] = True
        rows = slice(*runs[0]) if len(runs) == 1 and not self._copy and _ascends(ids) else ids
        observations, ended = backend.observations[rows], backend.ended[ids]
        everyone = np.ones(len(ids), np.bool_)
        result = step_result(
            self._games, lambda buffer: buffer[rows], everyone, observations, ended
        )
        self._games.replacements.note(result[-1]["illegal_action"])
        result[-1].update(env_id=ids, _env_id=everyone)
        return result

    @one_thread
    def game(self, env_id: int) -> Game:
        """A copy of a game that has been received, hidden cards included."""
        return self._games.game(self._held_ids([env_id])[0])

    @one_thread
    def render(self, env_id: int = 0) -> Any:
        """The frame of a game that has been received."""
        return self._games.render(self._held_ids([env_id])[0])

    def close(self) -> None:
        """Let the steps under way finish. The pool cannot be used afterwards."""
        self.closed = True
        if self._process == os.getpid():
            self._finish_jobs()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        self._finish_jobs()
        return vars(self) | {"_pending": deque((ids, None) for ids, _ in self._pending)}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _process=os.getpid())

    def _submit(self, command: int, ids: np.ndarray) -> None:
        offset = self._games.backend.settings.thread_affinity_offset
        self._held[ids] = False
        size = max(GAMES_PER_JOB, -(-min(len(ids), self.batch_size) // self._num_threads))
        for start in range(0, len(ids), size):
            share = ids[start : start + size]
            thread = worker(self._jobs_sent % self._num_threads, offset)
            self._pending.append((share, thread.submit(self._work, command, _runs(share))))
            self._jobs_sent += 1

    def _work(self, command: int, runs: list[tuple[int, int]]) -> None:
        try:
            for start, stop in runs:
                self._games.backend.play(command, start, stop)
        except BaseException as error:
            self._error = error

    def _next_batch(self) -> np.ndarray:
        # Nothing leaves the queue until all the waiting is over, so Ctrl-C loses no game.
        parts, found = [], 0
        for ids, job in self._pending:
            if job is not None:
                job.wait()
            parts.append(ids)
            found += len(ids)
            if found >= self.batch_size:
                break
        self._check_running()
        for _ in parts:
            self._pending.popleft()
        ids = np.concatenate(parts)
        if found > self.batch_size:
            self._pending.appendleft((ids[self.batch_size :], None))
        return ids[: self.batch_size]

    def _finish_jobs(self) -> None:
        for _, job in self._pending:
            if job is not None:
                job.wait()

    def _check_open(self) -> None:
        if self.closed:
            raise RuntimeError("the pool is closed")
        if self._process != os.getpid():
            raise RuntimeError("a pool's threads do not survive a fork: make one in this process")

    def _check_running(self) -> None:
        self._check_open()
        if self._error is not None:
            raise self._error
        self._games.check_ready("async_reset")

    def _held_ids(self, env_ids: Any) -> np.ndarray:
        self._check_running()
        ids = self._games.checked_ids(env_ids)
        if not self._held[ids].all():
            raise RuntimeError(f"game {ids[~self._held[ids]][0]} is under way: recv() it first")
        return ids


def _refuse(ids: np.ndarray, refused: np.ndarray, reason: str) -> None:
    if refused.any():
        raise ValueError(f"game {ids[refused][0]}: its action {reason}")


def _ascends(ids: np.ndarray) -> bool:
    return bool((ids[1:] > ids[:-1]).all())


def _runs(ids: np.ndarray) -> list[tuple[int, int]]:
    """Distinct ids as ranges. Batches sent back as they came are one range, or two."""
    ordered = np.sort(ids)
    if ordered[-1] - ordered[0] == len(ids) - 1:
        return [(int(ordered[0]), int(ordered[-1]) + 1)]
    breaks = np.diff(ordered) > 1
    starts, lasts = ordered[np.r_[True, breaks]], ordered[np.r_[breaks, True]]
    return list(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))

"""Loads a batch's kernels, and turns each command into launches of the right shapes."""

import os
from typing import Any

import numpy as np

from llgym.backends.base import Backend
from llgym.backends.cuda import build
from llgym.backends.cuda.kernels import kernels_for
from llgym.backends.cuda.launch import (
    GROUPS,
    NEXT_EPISODE,
    OBSERVE_WARPS,
    ROW_PADDING,
    SORT_THREADS,
    WARP,
    Due,
)
from llgym.engine.batch import Autoreset, Command, Opponent

GROUPING = "LLGYM_CUDA_GROUPING"
SHARED_BYTES = 48 * 1024  # what a block may use on every GPU without asking for more
PLAY_WARPS = 8  # as many as a multiprocessor has the registers for


def observe_tile(observation_size: int) -> tuple[int, int]:
    """The games of a block of `observe`, in whole warps if one fits, and their shared memory."""
    stride = observation_size + ROW_PADDING
    rows = SHARED_BYTES // stride
    rows = min(rows - rows % WARP or rows, OBSERVE_WARPS * WARP)
    return rows, rows * stride


def _grouping_is_on() -> bool:
    value = os.environ.get(GROUPING) or "1"
    if value not in ("0", "1"):
        raise ValueError(f"{GROUPING} must be 0 or 1, not {value!r}")
    return value == "1"


class Launcher:
    def __init__(self, cupy: Any, device: Any, batch: Backend, record: Any) -> None:
        settings, games = batch.settings, batch.num_games
        policies = [seat.code for seat in settings.seats]
        capability = divmod(int(device.compute_capability), 10)
        self._kernels = {
            job: cupy.RawModule(path=str(build.kernel_file(name, capability))).get_function(name)
            for job, name in kernels_for(policies, settings.menu).items()
        }
        self._record, self._actions = record, batch.actions
        self._same_step = settings.autoreset == Autoreset.SAME_STEP
        self._tile = observe_tile(batch.batch.observation_size)
        self._grouping = _grouping_is_on()
        self._resident_warps = PLAY_WARPS * device.attributes["MultiProcessorCount"]
        # An opponent's replies leave a warp's lanes less to share, so spacing them costs more.
        self._spacing = 4 if settings.opponent == Opponent.SELF else 2

        self.blamed = batch.zeros((games,), np.int64)
        self._due = batch.zeros((games,), np.uint8)
        self._sizes, self._starts, self._ranks, self._order = (
            batch.zeros((count,), np.int32)
            for count in (GROUPS, GROUPS, 2 * games, self._spacing * games)
        )

    def queue(self, command: int, start: int, stop: int, actions: Any) -> None:
        if command == Command.SAMPLE:
            return self._launch("sample", stop - start, SORT_THREADS, self._record, start, stop)
        self._play(command, start, stop, actions)
        if command < Command.OBSERVE and self._same_step:
            self._observe(Due.FINAL, start, stop)
            self._play(NEXT_EPISODE, start, stop, self._actions)
        if command <= Command.OBSERVE:
            self._observe(Due.CURRENT, start, stop)

    def _play(self, command: int, start: int, stop: int, actions: Any) -> None:
        """A block is one warp, so that it frees its registers as soon as its own games are done."""
        lanes, order = WARP, 0
        if self._grouping:
            # A warp runs its games' branches in turn, so a small batch is spread over more warps.
            lanes = min(WARP, -(-(stop - start) // self._resident_warps))
            if lanes > 1 and command in (Command.STEP, NEXT_EPISODE):
                self._sort(command, start, stop, actions)
                start, stop, order = 0, self._spacing * (stop - start), self._order
        arguments = self._record, command, start, stop, order, self._due, actions, self.blamed
        self._launch("play", stop - start, lanes, *arguments)

    def _sort(self, command: int, start: int, stop: int, actions: Any) -> None:
        sizes, starts, ranks, spacing = self._sizes, self._starts, self._ranks, self._spacing
        games, block = stop - start, SORT_THREADS
        step = self._record, command, start, stop, self._due, actions
        self._launch("count_groups", games, block, *step, sizes, ranks)
        self._launch("place_groups", block, block, sizes, starts, spacing, shared=4 * block)
        self._launch("fill_order", games, block, start, stop, ranks, starts, spacing, self._order)

    def _observe(self, wanted: int, start: int, stop: int) -> None:
        if "observe_menu" in self._kernels:
            step = self._record, wanted, start, stop, self._due
            return self._launch("observe_menu", stop - start, WARP, *step)
        (rows, shared), block = self._tile, OBSERVE_WARPS * WARP
        arguments = self._record, wanted, start, stop, self._due, rows
        self._launch(
            "observe", -(-(stop - start) // rows) * block, block, *arguments, shared=shared
        )

    def _launch(self, job: str, threads: int, block: int, *arguments: Any, shared: int = 0) -> None:
        """An array is passed as its address."""
        values = tuple(np.int64(a.data.ptr if getattr(a, "ndim", 0) else a) for a in arguments)
        self._kernels[job]((-(-threads // block),), (block,), values, shared_mem=shared)

"""The `cuda` backend: the engine as CUDA kernels over CuPy arrays."""

import os
import weakref
from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any

import numpy as np

from llgym.backends.base import Backend, Settings, checked_actions
from llgym.backends.cuda import build
from llgym.backends.cuda.launcher import Launcher
from llgym.backends.cuda.streams import StreamOrder, refuse_capture
from llgym.engine.batch import Batch, Command

# The commands of a training loop return at once. The others wait, and raise their own faults.
ASYNCHRONOUS = (
    Command.STEP,
    Command.REPLY,
    Command.OBSERVE,
    Command.SAMPLE,
    Command.SUGGEST,
    Command.ADOPT,
    Command.SEAL,
)
INSTALL = (
    "in a checkout, run `pip install '.[cuda13]'` or `pip install '.[cuda12]'`, "
    "by the version of CUDA that your torch or your driver has"
)
_dropped: list[Any] = []


class CudaBackend(Backend):
    on_host = False

    @classmethod
    def check_available(cls) -> None:
        try:
            cupy = import_module("cupy")
        except ImportError as error:
            cause = f"{error.name} is missing" if error.name else "CuPy does not load"
            raise ImportError(
                f"the cuda backend needs an NVIDIA GPU and CuPy, and {cause}: {INSTALL}"
            ) from error
        try:
            cupy.cuda.runtime.getDeviceCount()
        except RuntimeError as error:
            raise RuntimeError(
                f"the cuda backend found no usable GPU ({error}): "
                "it needs an NVIDIA GPU, and a driver for CuPy's version of CUDA"
            ) from None
        if not os.environ.get(build.PREBUILT) and (missing := build.missing_compiler()):
            raise ImportError(
                f"the cuda backend needs {missing}, or kernels in {build.PREBUILT}: {INSTALL}"
            )

    def __init__(self, settings: Settings, num_games: int) -> None:
        self._cupy = cupy = import_module("cupy")
        device = cupy.cuda.Device()
        self._streams = StreamOrder(cupy, device)
        with self._streams.joined():
            super().__init__(settings, num_games)
            self._given = self.actions
            # A fault sets this word of pinned host memory, which the host reads without a wait.
            self._pinned = cupy.cuda.alloc_pinned_memory(8)
            self._alarm = np.frombuffer(self._pinned, np.int64, 1)
            self._alarm[0] = 0
            self._record, self._described = (
                self.zeros((len(bytes(self.batch)) // 8,), np.int64),
                b"",
            )
            self._upload_batch()
            self._launcher = Launcher(cupy, device, self, self._record)
        memory = self.buffers, self._constants, self.seat_data, self._launcher, self._pinned
        weakref.finalize(self, _free_when_idle, self._streams, memory).atexit = False

    def on_callers_stream(self) -> AbstractContextManager[Any]:
        return self._streams.joined(follow_torch=True)

    def zeros(self, shape: tuple[int, ...], dtype: Any) -> Any:
        with self._streams.joined():
            return self._cupy.zeros(shape, dtype)

    def from_host(self, array: np.ndarray) -> Any:
        with self._streams.joined():
            return self._cupy.asarray(array)

    def to_host(self, array: Any) -> np.ndarray:
        with self._streams.joined():
            if self._streams.capturing:
                refuse_capture()
            return self._cupy.asnumpy(array)

    def address(self, array: Any) -> int:
        return array.data.ptr

    def put_actions(self, actions: Any, rows: Any = None) -> None:
        """Contiguous int64 actions on the GPU are read in place, by the next `run`."""
        with self._streams.joined():
            self._given = self.actions
            if not hasattr(actions, "__cuda_array_interface__"):
                return super().put_actions(actions, rows)
            count = self.num_games if rows is None else len(rows)
            given = checked_actions(self._cupy.asarray(actions), count)
            if rows is None and given.dtype == np.int64 and given.flags.c_contiguous:
                self._given = given
            else:
                self.actions[... if rows is None else rows] = given

    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        """Queue the command's kernels. A STEP first raises any fault that the GPU has reported."""
        given, self._given = self._given, self.actions
        stop = self.num_games if stop is None else stop
        with self._streams.joined():
            if command == Command.STEP and self._alarm[0] and not self._streams.capturing:
                self.raise_faults()
            if given is not self.actions and (
                command == Command.SAMPLE or stop - start < self.num_games
            ):
                self.actions[...] = given
            if start < stop:
                self._upload_batch()
                self._launcher.queue(command, start, stop, given)
            if command not in ASYNCHRONOUS:
                self.raise_faults()

    def raise_faults(self) -> None:
        """Wait for the GPU, then raise the error of the first game that has a fault."""
        with self._streams.joined() as stream:
            if self._streams.capturing:
                refuse_capture()
            stream.synchronize()
            if self._alarm[0]:
                self._alarm[0] = 0
                blamed = self._launcher.blamed
                self.actions[...] = self._cupy.where(self.faults, blamed, self.actions)
                super().raise_faults()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._alarm[0] = state["buffers"]["faults"].any()
        self._launcher.blamed[...] = self.actions

    def _upload_batch(self) -> None:
        """Bring the GPU's copy of `self.batch` up to date, in place, where a graph finds it."""
        if (described := bytes(self.batch)) != self._described:
            record = np.frombuffer(described, np.int64).copy()
            record[Batch.alerts.offset // 8] = self._pinned.ptr  # type: ignore[attr-defined]
            self._record[...] = self.from_host(record)
            self._described = described


def _free_when_idle(streams: StreamOrder, memory: Any) -> None:
    """Holds a dropped batch's `memory` until its queued kernels have ended.

    The garbage collector may call this during a capture, which a wait would spoil.
    """
    _dropped.append(memory)
    with streams.joined():
        if not streams.capturing:
            streams.device.synchronize()
            _dropped.clear()

"""The `cuda` backend: the engine as CUDA kernels over CuPy arrays."""

import weakref
from importlib import import_module
from typing import Any

import numpy as np

from llgym.backends.base import Backend, Settings, checked_actions
from llgym.backends.cuda.launch import NEXT_EPISODE, ROW_PADDING, Due
from llgym.backends.cuda.streams import StreamOrder
from llgym.engine.batch import Autoreset, Batch, Command

# One warp a block: games branch apart, and a finished warp then frees its registers at once.
THREADS = 32
SHARED_BYTES = 48 * 1024  # what a block may use on every GPU without asking for more
# The commands of a training loop return at once. The others wait, and raise their own faults.
ASYNCHRONOUS = (
    Command.STEP,
    Command.REPLY,
    Command.OBSERVE,
    Command.SAMPLE,
    Command.SUGGEST,
    Command.ADOPT,
)
INSTALL = "install llgym's cuda extra, with `pip install '.[cuda]'` in a checkout"


class CudaBackend(Backend):
    on_host = False

    @classmethod
    def check_available(cls) -> None:
        try:
            cupy = import_module("cupy")
            import_module("numba_cuda")
            build = import_module("llgym.backends.cuda.build")
        except ImportError as error:
            cause = f"{error.name} is missing" if error.name else "CuPy does not load"
            raise ImportError(
                f"the cuda backend needs an NVIDIA GPU, CuPy and numba-cuda, and {cause}: {INSTALL}"
            ) from error
        try:
            cupy.cuda.runtime.getDeviceCount()
        except RuntimeError as error:
            raise RuntimeError(
                f"the cuda backend found no usable GPU ({error}): "
                "it needs an NVIDIA GPU, and a driver for CUDA 13 installed"
            ) from None
        if build.assembler() is None:
            raise ImportError(f"the cuda backend needs NVIDIA's ptxas: {INSTALL}")

    def __init__(self, settings: Settings, num_games: int) -> None:
        from llgym.backends.cuda.build import kernel_file

        self._cupy = cupy = import_module("cupy")
        self._device = cupy.cuda.Device()
        self._streams = StreamOrder(cupy, self._device.id)
        self._streams.join()
        super().__init__(settings, num_games)
        capability = divmod(int(self._device.compute_capability), 10)
        self._play, self._observe = (
            cupy.RawModule(path=str(kernel_file(name, capability))).get_function(name)
            for name in ("play", "observe")
        )
        self._due = self.zeros((num_games,), np.uint8)
        self._blamed = self.zeros((num_games,), np.int64)
        self._given = self.actions

        # A fault sets this word of pinned host memory, which the host reads without a wait.
        pinned = cupy.cuda.alloc_pinned_memory(8)
        self._alarm = np.frombuffer(pinned, np.int64, 1)
        self._alarm[0] = 0
        record = np.frombuffer(bytearray(self.batch), np.int64)
        record[Batch.alerts.offset // 8] = pinned.ptr  # type: ignore[attr-defined]
        self._record = self.from_host(record)

        own = self._record, self._due, self._blamed, pinned
        memory = self.buffers, self._constants, self.seat_data, own
        weakref.finalize(self, _free_when_idle, self._device, memory).atexit = False

    def zeros(self, shape: tuple[int, ...], dtype: Any) -> Any:
        with self._device:
            return self._cupy.zeros(shape, dtype)

    def from_host(self, array: np.ndarray) -> Any:
        with self._device:
            return self._cupy.asarray(array)

    def to_host(self, array: Any) -> np.ndarray:
        with self._device:
            self._streams.join()
            return self._cupy.asnumpy(array)

    def address(self, array: Any) -> int:
        return array.data.ptr

    def put_actions(self, actions: Any, rows: Any = None) -> None:
        """Contiguous int64 actions on the GPU are read in place, by the next `run`."""
        with self._device:
            self._streams.join()
            if not hasattr(actions, "__cuda_array_interface__"):
                self._given = self.actions
                return super().put_actions(actions, rows)
            count = self.num_games if rows is None else len(rows)
            given = checked_actions(self._cupy.asarray(actions), count)
            if rows is None:
                self._given = self._cupy.ascontiguousarray(given, np.int64)
            else:
                self.actions[rows] = given

    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        """Queue the command's kernels. A STEP first raises any fault that the GPU has reported."""
        given, self._given = self._given, self.actions
        if command == Command.STEP and self._alarm[0]:
            self.raise_faults()
        stop = self.num_games if stop is None else stop
        if start >= stop:
            return
        with self._device:
            self._streams.join()
            if given is not self.actions and stop - start < self.num_games:
                self.actions[...] = given
            self._launch_play(command, start, stop, given)
            if command < Command.OBSERVE and self.settings.autoreset == Autoreset.SAME_STEP:
                self._launch_observe(Due.FINAL, start, stop)
                self._launch_play(NEXT_EPISODE, start, stop, self.actions)
            if command <= Command.OBSERVE:
                self._launch_observe(Due.CURRENT, start, stop)
        if command not in ASYNCHRONOUS:
            self.raise_faults()

    def raise_faults(self) -> None:
        """Wait for the GPU, then raise the error of the first game that has a fault."""
        with self._device:
            self._streams.join().synchronize()
            if self._alarm[0]:
                self._alarm[0] = 0
                self.actions[...] = self._cupy.where(self.faults, self._blamed, self.actions)
                super().raise_faults()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._alarm[0] = state["buffers"]["faults"].any()
        self._blamed[...] = self.actions

    def _launch_play(self, command: int, start: int, stop: int, actions: Any) -> None:
        blocks = -(-(stop - start) // THREADS)
        numbers = map(np.int64, (self._record.data.ptr, command, start, stop))
        addresses = (np.int64(array.data.ptr) for array in (self._due, actions, self._blamed))
        self._play((blocks,), (THREADS,), (*numbers, *addresses))

    def _launch_observe(self, wanted: int, start: int, stop: int) -> None:
        stride = self.batch.observation_size + ROW_PADDING
        rows = min(THREADS, SHARED_BYTES // stride)
        blocks = -(-(stop - start) // rows)
        arguments = self._record.data.ptr, wanted, start, stop, self._due.data.ptr, rows
        self._observe(
            (blocks,), (THREADS,), tuple(map(np.int64, arguments)), shared_mem=rows * stride
        )


def _free_when_idle(device: Any, memory: Any) -> None:
    """Holds a dropped batch's `memory` until its queued kernels have ended."""
    device.synchronize()

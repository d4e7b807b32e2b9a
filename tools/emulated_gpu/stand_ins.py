"""Stand-ins for the parts of CuPy and torch that llgym uses, after their documented behaviour."""

import ctypes
import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pytest

from llgym.backends.cuda import build
from tools.emulated_gpu import arrays, device
from tools.emulated_gpu.arrays import DeviceArray, compute
from tools.emulated_gpu.device import Stream, log
from tools.emulated_gpu.machine import Kernel

H100 = (9, 0)


@functools.cache
def kernel(name: str) -> Kernel:
    return Kernel(build.ptx_file(name, H100).read_text(), name)


def install(patch: pytest.MonkeyPatch, multiprocessors: int = 1) -> None:
    """Make `import cupy` give the stand-in, which runs each kernel's PTX in place of its cubin."""
    patch.setitem(sys.modules, "cupy", cupy_module(multiprocessors, kernel))
    patch.setattr(build, "kernel_file", lambda name, capability: Path(name))
    patch.setattr(Stream, "current", Stream.null)


def cupy_module(multiprocessors: int, load: Any) -> ModuleType:
    """`load` turns the path of a module's file into a `Kernel`."""

    class Device(nullcontext):
        id, compute_capability = 0, "{}{}".format(*H100)
        attributes = {"MultiProcessorCount": multiprocessors}  # noqa: RUF012
        synchronize = staticmethod(device.synchronize)

    def raw_module(*, path: str) -> Any:
        def get_function(name: str) -> Any:
            assert load(path).name == name
            return functools.partial(_launch, load(path))

        return SimpleNamespace(get_function=get_function)

    def numpy_function(name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return functools.partial(compute, getattr(np, name))

    cupy = ModuleType("cupy")
    vars(cupy).update(
        __getattr__=numpy_function,
        __version__="stand-in",
        asarray=arrays.asarray,
        from_dlpack=arrays.from_dlpack,
        asnumpy=DeviceArray.get,
        RawModule=raw_module,
        cuda=SimpleNamespace(
            Device=Device,
            Stream=Stream,
            get_current_stream=lambda: Stream.current,
            alloc_pinned_memory=_pinned,
            using_allocator=_using_allocator,
            runtime=SimpleNamespace(
                getDeviceCount=lambda: 1,
                getDeviceProperties=lambda _: {"name": b"emulated PTX"},
                driverGetVersion=lambda: 0,
                runtimeGetVersion=lambda: 0,
            ),
        ),
    )
    return cupy


def _launch(kernel: Kernel, grid: Any, block: Any, arguments: Any, *, shared_mem: int = 0) -> None:
    assert all(type(argument) is np.int64 for argument in arguments)
    numbers = [int(argument) for argument in arguments]

    def work(stream: Stream) -> None:
        log.append(f"{kernel.name} on stream {stream.ptr}")
        memory = device.reachable(numbers)
        stream.touch(memory)
        kernel.launch(*grid, *block, shared_mem, numbers, [(m.ptr, len(m.bytes)) for m in memory])

    Stream.current.queue(work)


def _pinned(size: int) -> Any:
    allocation = device.Allocation(size)
    allocation.bytes[:] = 0xFF
    kind = type("Pinned", (ctypes.c_uint8 * size,), {"ptr": allocation.ptr, "owner": allocation})
    return kind.from_address(allocation.ptr)


@contextmanager
def _using_allocator(allocator: Any) -> Iterator[None]:
    token = arrays.allocator.set(allocator)
    try:
        yield
    finally:
        arrays.allocator.reset(token)


def torch_module() -> ModuleType:
    """Torch keeps a current stream of its own, and knows nothing of CuPy's."""
    streams = [Stream.null]

    def on_own_stream(function: Any, *arguments: Any) -> Any:
        cupys = Stream.current
        streams[-1].use()
        try:
            return function(*arguments)
        finally:
            cupys.use()

    class Tensor:
        def __init__(self, array: DeviceArray) -> None:
            self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__

        def argmax(self, axis: int) -> "Tensor":
            return Tensor(on_own_stream(self.array.argmax, axis))

        def numpy(self, *, force: bool) -> np.ndarray:
            return on_own_stream(self.array.get)

    def from_dlpack(array: DeviceArray) -> Tensor:
        if streams[-1] is not Stream.current:
            streams[-1].wait_event(Stream.current.record())
        return Tensor(array)

    @contextmanager
    def stream(chosen: Stream) -> Iterator[None]:
        streams.append(chosen)
        try:
            yield
        finally:
            streams.pop()

    @contextmanager
    def graph(captured: SimpleNamespace) -> Iterator[None]:
        device.synchronize()
        with stream(side := Stream()):
            side.begin_capture()
            try:
                yield
            finally:
                work = side.end_capture()
                captured.replay = lambda: work.launch(streams[-1])

    torch = ModuleType("torch")
    vars(torch).update(
        from_dlpack=from_dlpack,
        cuda=SimpleNamespace(
            is_available=lambda: True,
            is_initialized=lambda: True,
            current_stream=lambda _: SimpleNamespace(cuda_stream=streams[-1].ptr),
            synchronize=device.synchronize,
            _sleep=lambda cycles: None,
            Stream=Stream,
            stream=stream,
            CUDAGraph=SimpleNamespace,
            graph=graph,
        ),
    )
    return torch

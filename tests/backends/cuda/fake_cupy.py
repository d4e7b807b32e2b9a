"""A NumPy stand-in for the part of CuPy that llgym uses.

Like CuPy's, its arrays refuse to mix with host arrays. Every transfer, wait and launch is logged.
"""

import ctypes
import sys
from contextlib import nullcontext
from types import ModuleType, SimpleNamespace

import numpy as np

log = []


def _unwrap(value):
    if isinstance(value, tuple):
        return tuple(map(_unwrap, value))
    if isinstance(value, np.ndarray):
        raise TypeError("a host array was used with a device array")
    return value.memory if isinstance(value, DeviceArray) else value


def _on_device(name):
    def method(self, *arguments, **keywords):
        return DeviceArray(getattr(self.memory, name)(*_unwrap(arguments), **keywords))

    return method


def _to_host(name):
    def method(self):
        log.append("to host")
        return getattr(self.memory, name)()

    return method


class DeviceArray(np.lib.mixins.NDArrayOperatorsMixin):
    __cuda_array_interface__ = property(lambda self: self.memory.__array_interface__)
    shape = property(lambda self: self.memory.shape)
    ndim = property(lambda self: self.memory.ndim)
    dtype = property(lambda self: self.memory.dtype)
    data = property(lambda self: SimpleNamespace(ptr=self.memory.ctypes.data))
    copy, astype, view = map(_on_device, ["copy", "astype", "view"])
    sum, any, argmax = map(_on_device, ["sum", "any", "argmax"])
    item, tolist, __int__, __bool__ = map(_to_host, ["item", "tolist", "__int__", "__bool__"])

    def __init__(self, memory):
        self.memory = np.asarray(memory)

    def __len__(self):
        return len(self.memory)

    def __array__(self, *arguments, **keywords):
        raise TypeError("implicit conversion to a NumPy array is not allowed")

    def __array_ufunc__(self, ufunc, method, *inputs, out=None):
        return DeviceArray(getattr(ufunc, method)(*_unwrap(inputs), out=_unwrap(out)))

    def __getitem__(self, index):
        return DeviceArray(self.memory[self._index(index)])

    def __setitem__(self, index, value):
        self.memory[self._index(index)] = _unwrap(value)

    def get(self):
        log.append("to host")
        return self.memory.copy()

    def nonzero(self):
        log.append("wait")
        return tuple(map(DeviceArray, self.memory.nonzero()))

    @staticmethod
    def _index(index):
        if isinstance(index, DeviceArray) and index.dtype == bool:
            log.append("wait")
        return _unwrap(index)


def _asarray(array):
    if isinstance(array, DeviceArray):
        return array
    if hasattr(array, "__cuda_array_interface__"):
        shared = SimpleNamespace(__array_interface__=array.__cuda_array_interface__, owner=array)
        return DeviceArray(shared)
    log.append("to device")
    return DeviceArray(np.array(array))


class Stream:
    def __init__(self, ptr):
        self.ptr = ptr

    @classmethod
    def from_external(cls, stream):
        version, pointer = stream.__cuda_stream__()
        assert version == 0
        return cls(pointer)

    def use(self):
        Stream.current = self

    def record(self):
        return f"stream {self.ptr}"

    def wait_event(self, event):
        log.append(f"stream {self.ptr} follows {event}")

    def synchronize(self):
        log.append("wait")


Stream.null = Stream.current = Stream(0)


class Device(nullcontext):
    id, compute_capability = 0, "90"

    def synchronize(self):
        pass


class PinnedMemory(ctypes.c_int64 * 1):
    ptr = property(ctypes.addressof)


def install(monkeypatch, launch):
    """Make `import cupy` give the stand-in, with kernels run by `launch`, and compile nothing."""

    def get_function(name):
        def kernel(grid, block, arguments, *, shared_mem=0):
            assert all(type(argument) is np.int64 for argument in arguments)
            assert grid[0] > 0 and shared_mem <= 48 * 1024
            log.append(f"{name} on stream {Stream.current.ptr}")
            launch(name, *grid, *block, shared_mem, [int(argument) for argument in arguments])

        return kernel

    cupy = ModuleType("cupy")
    vars(cupy).update(
        zeros=lambda shape, dtype: DeviceArray(np.zeros(shape, dtype)),
        asarray=_asarray,
        asnumpy=DeviceArray.get,
        ascontiguousarray=lambda a, dtype: DeviceArray(np.ascontiguousarray(a.memory, dtype)),
        where=lambda *arrays: DeviceArray(np.where(*_unwrap(arrays))),
        RawModule=lambda *, path: SimpleNamespace(get_function=get_function),
        cuda=SimpleNamespace(
            Device=Device,
            Stream=Stream,
            get_current_stream=lambda: Stream.current,
            alloc_pinned_memory=lambda size: PinnedMemory(-1),
            runtime=SimpleNamespace(getDeviceCount=lambda: 1),
        ),
    )
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    monkeypatch.setattr(Stream, "current", Stream.null)
    monkeypatch.setattr("llgym.backends.cuda.build.kernel_file", lambda name, capability: name)

"""Arrays in the emulated GPU's memory. Like CuPy's, they refuse to mix with host arrays."""

import operator
import sys
from collections.abc import Callable
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any

import numpy as np

from tools.emulated_gpu.device import Allocation, Stream, log, reachable

# Told of each allocation, which it may refuse.
allocator: ContextVar[Callable[[int], Any] | None] = ContextVar("allocator", default=None)


def compute(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Queue a NumPy function on the current stream. A graph repeats it into the same memory."""
    inputs: list[Allocation] = []
    out = keywords.get("out")
    arguments = _unwrap(arguments, inputs)
    keywords = {name: _unwrap(value, inputs) for name, value in keywords.items()}
    in_place = out is not None or function is operator.setitem
    result = out[0] if isinstance(out, tuple) else out
    if not in_place:
        values = np.asarray(function(*arguments, **keywords))
        for allocation in inputs:
            if values.base is allocation.bytes.base:
                return DeviceArray(values, allocation)
        result = allocate(values)
        inputs.append(result.allocation)
    again = in_place or (Stream.current.ptr and Stream.current.is_capturing())

    def work(stream: Stream) -> None:
        stream.touch(inputs)
        if again:
            values = function(*arguments, **keywords)
            if not in_place:
                result.memory[...] = values

    Stream.current.queue(work)
    return result


def allocate(values: np.ndarray) -> "DeviceArray":
    if refuse := allocator.get():
        refuse(values.nbytes)
    allocation = Allocation(values.nbytes)
    memory = allocation.bytes.view(values.dtype).reshape(values.shape)
    memory[...] = values
    return DeviceArray(memory, allocation)


def asarray(array: Any) -> "DeviceArray":
    if isinstance(array, DeviceArray):
        return array
    if interface := getattr(array, "__cuda_array_interface__", None):
        memory = np.asarray(SimpleNamespace(__array_interface__=interface))
        return DeviceArray(memory, reachable([memory.ctypes.data])[0])
    log.append("to device")
    return compute(lambda: np.asarray(array))


def from_dlpack(tensor: Any) -> "DeviceArray":
    return allocate(np.from_dlpack(tensor))


def _unwrap(value: Any, found: list[Allocation]) -> Any:
    if isinstance(value, tuple | list):
        return type(value)(_unwrap(item, found) for item in value)
    if isinstance(value, np.ndarray):
        raise TypeError("a host array was used with a device array")
    if not isinstance(value, DeviceArray):
        return value
    found.append(value.allocation)
    return value.memory


def _on_host(name: str) -> Callable[..., Any]:
    return lambda self: getattr(self.get(), name)()


class DeviceArray(np.lib.mixins.NDArrayOperatorsMixin):
    __cuda_array_interface__ = property(lambda self: self.memory.__array_interface__)
    data = property(lambda self: SimpleNamespace(ptr=self.memory.ctypes.data))
    item, tolist, __int__, __bool__ = map(_on_host, ["item", "tolist", "__int__", "__bool__"])

    def __init__(self, memory: np.ndarray, allocation: Allocation) -> None:
        self.memory, self.allocation = memory, allocation

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size", "dtype", "flags", "nbytes", "itemsize"):
            return getattr(self.memory, name)
        if name.startswith("_") or not callable(getattr(np.ndarray, name, None)):
            raise AttributeError(f"the stand-in for CuPy's array has no {name}")
        return lambda *args, **keywords: compute(getattr(np.ndarray, name), self, *args, **keywords)

    def __dlpack__(self, **keywords: Any) -> Any:
        """For the real torch, whose CPU stands in for the GPU. The work has been done by now."""
        return self.memory.__dlpack__(**keywords)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.memory.__dlpack_device__()

    def __array_namespace__(self) -> Any:
        return sys.modules["cupy"]

    def __len__(self) -> int:
        return len(self.memory)

    def __array__(self, *arguments: Any, **keywords: Any) -> None:
        raise TypeError("implicit conversion to a NumPy array is not allowed")

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        return compute(getattr(ufunc, method), *inputs, **keywords)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        return compute(function, *arguments, **keywords)

    def __getitem__(self, index: Any) -> "DeviceArray":
        return compute(operator.getitem, self, _index(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        compute(operator.setitem, self, _index(index), value)

    def get(self) -> np.ndarray:
        log.append("to host")
        Stream.current.synchronize()
        Stream.current.touch([self.allocation])
        Stream.current.synchronize()
        return self.memory.copy()

    def nonzero(self) -> tuple["DeviceArray", ...]:
        places = [compute(lambda a, n=axis: a.nonzero()[n], self) for axis in range(self.ndim)]
        Stream.current.synchronize()
        return tuple(places)


def _index(index: Any) -> Any:
    """A mask makes the host wait, to learn how many items it selects."""
    if isinstance(index, DeviceArray) and index.dtype == bool:
        Stream.current.synchronize()
    return index

"""Keeps a batch's kernels, CuPy's operations and torch's in one order, without a host wait."""

import sys
from typing import Any, NamedTuple


class _Handle(NamedTuple):
    """A stream in the CUDA stream protocol, which only recent versions of torch speak."""

    pointer: int

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.pointer


class StreamOrder:
    def __init__(self, cupy: Any, device_id: int) -> None:
        self._cuda, self._device_id = cupy.cuda, device_id
        self._last = cupy.cuda.get_current_stream()

    def join(self) -> Any:
        """Return the stream to work on, which now waits for the batch's earlier work.

        Once torch has used the GPU, its current stream is made CuPy's too. So the copies that an
        env makes with CuPy after a step are also ready for whatever torch does next.
        """
        stream = cupy_stream = self._cuda.get_current_stream()
        torch = sys.modules.get("torch")
        if torch is not None and torch.cuda.is_initialized():
            pointer = torch.cuda.current_stream(self._device_id).cuda_stream
            if pointer != stream.ptr:
                streams = self._cuda.Stream
                stream = streams.from_external(_Handle(pointer)) if pointer else streams.null
                stream.use()
        for earlier in (self._last, cupy_stream):
            if earlier.ptr != stream.ptr:
                stream.wait_event(earlier.record())
        self._last = stream
        return stream

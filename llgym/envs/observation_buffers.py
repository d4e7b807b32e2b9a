"""Gives the caller of a step its own observations, without writing them twice."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from llgym.backends import Backend

SMALLEST = 1 << 17  # bytes; fewer are quicker to copy
SPARES = 2


class _Loan:
    """The owner of a lent array, which dies with the last view of it and so returns the memory."""

    def __init__(self, memory: np.ndarray, spares: deque[np.ndarray]) -> None:
        self._memory, self._spares = memory, spares
        self.__array_interface__ = memory.__array_interface__

    def __del__(self) -> None:
        self._spares.append(self._memory)


class ObservationBuffers:
    """Steps a batch into memory that nobody else holds. Its own observations are left stale."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._spares: deque[np.ndarray] = deque(maxlen=SPARES)
        self.avoids_copy = backend.moves_observations and backend.observations.nbytes >= SMALLEST

    def __reduce__(self) -> tuple[Any, ...]:
        return ObservationBuffers, (self._backend,)

    def observations_after(self, step: Callable[[], None]) -> Any:
        backend = self._backend
        own = backend.observations
        if not self.avoids_copy:
            step()
            return own.copy()
        memory = self._spares.pop() if self._spares else backend.zeros(own.shape, own.dtype)
        loan = _Loan(memory, self._spares)
        backend.observe_into(memory)
        try:
            step()
        finally:
            backend.observe_into(own)
        return np.asarray(loan)

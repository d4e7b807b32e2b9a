"""Threads that are given jobs as a `Cluster` is, so that a caller can take either."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any


class Threads(ThreadPoolExecutor):
    def map(self, function: Callable[[Any, Any], Any], common: Any, jobs: Iterable[Any]) -> Any:  # type: ignore[override]
        return super().map(partial(function, common), jobs)


class _OneBlasThread:
    """Holds NumPy's products to one thread, for as long as any caller is inside.

    They are too small to gain from more, and their rounding would depend on how many there were.
    """

    def __init__(self) -> None:
        self._lock, self._inside = threading.Lock(), 0

    @cached_property
    def _libraries(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._limit = self._libraries.limit(limits=1, user_api="blas")

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()

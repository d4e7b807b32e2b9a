"""Threads that are given jobs as a `Cluster` is, so that a caller can take either."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any


class Threads(ThreadPoolExecutor):
    def map(self, function: Callable[[Any, Any], Any], common: Any, jobs: Iterable[Any]) -> Any:  # type: ignore[override]
        return super().map(partial(function, common), jobs)

"""Refuses a second thread, which would corrupt games that the first is playing."""

import functools
from _thread import RLock
from collections.abc import Callable
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


class Guard(RLock):  # type: ignore[misc]
    """Held by the thread that is using some games. A copy of them gets a free one."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Guard, ()


def in_use(owner: object) -> RuntimeError:
    return RuntimeError(
        f"another thread is using this {type(owner).__name__}: "
        "give each thread its own, or take turns with a lock"
    )


def one_thread(method: Method) -> Method:
    """For a method of a class with a `_guard`. The hottest steps spell this out, to save a call."""

    @functools.wraps(method)
    def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
        if not self._guard.acquire(False):
            raise in_use(self)
        try:
            return method(self, *arguments, **keywords)
        finally:
            self._guard.release()

    return cast(Method, call)

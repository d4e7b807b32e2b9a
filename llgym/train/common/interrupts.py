"""Holds back Ctrl-C and SIGTERM until a trainer has saved its work."""

import signal
import threading
from types import FrameType
from typing import Any, Self

__all__: list[str] = []


class DeferredInterrupt:
    """Notes the first signal, and delivers it on a clean exit. A second one acts at once."""

    def __init__(self) -> None:
        self.pending: int | None = None
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        # Python lets only the main thread set handlers.
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) not in (None, signal.SIG_IGN):
                    self._handlers[number] = signal.signal(number, self._note)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._restore_handlers()
        if self.pending is not None and error_type is None:
            signal.raise_signal(self.pending)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self.pending = number
        self._restore_handlers()

    def _restore_handlers(self) -> None:
        while self._handlers:
            signal.signal(*self._handlers.popitem())

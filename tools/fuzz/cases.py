"""What a target is, and what counts as a finding."""

import difflib
import random
import time
import traceback
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

LONGEST_REFUSAL = 2.0  # CPU seconds


class Target(ABC):
    """One way in. `take` may raise `refusal`, in a few words, and `use` may raise nothing."""

    refusal: type[Exception] = ValueError
    longest_message = 1000

    def __init__(self, folder: Path) -> None:
        self.file = folder / type(self).__name__

    @abstractmethod
    def damaged(self, rng: random.Random) -> Any: ...

    @abstractmethod
    def take(self, given: Any, rng: random.Random) -> Any: ...

    @abstractmethod
    def use(self, taken: Any, rng: random.Random) -> None: ...

    def written(self, content: bytes) -> Path:
        self.file.unlink(missing_ok=True)  # some file systems flush a file that is overwritten
        self.file.write_bytes(content)
        return self.file


class Outcome(NamedTuple):
    accepted: bool
    finding: str | None = None


def run_case(target: Target, case: int) -> Outcome:
    """A case depends on its number alone, so any of them can be run again."""
    rng = random.Random(case)
    # Finding the number nearest to an unknown one costs as much as 50 cases, so few look for it.
    hints = difflib.get_close_matches if case % 200 == 0 else lambda *_, **__: []
    with mock.patch.object(difflib, "get_close_matches", hints):
        return _outcome(target, rng)


def _outcome(target: Target, rng: random.Random) -> Outcome:
    given, began = target.damaged(rng), time.process_time()
    try:
        try:
            taken = target.take(given, rng)
        except target.refusal as error:
            _check_refusal(target, error, time.process_time() - began)
            return Outcome(False)
        target.use(taken, rng)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        return Outcome(False, f"{where}: {error!s:.200}")
    return Outcome(True)


def _check_refusal(target: Target, error: Exception, seconds: float) -> None:
    # Python's and the libraries' own kinds of ValueError name no file and no cause.
    if type(error) is not ValueError and not type(error).__module__.startswith("llgym"):
        raise error
    assert len(str(error).encode()) <= target.longest_message, "a long message"
    assert seconds < LONGEST_REFUSAL, "a slow refusal"

"""Registers the engine with Numba, and compiles its CPU entry point once per source version."""

import functools
import hashlib
import sys
import threading
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import overload

from llgym.backends import single_link
from llgym.backends.lowering import batch_at
from llgym.engine.driver import run_checked
from llgym.engine.primitives import RULE_FUNCTIONS
from llgym.paths import PACKAGE

JIT_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_compiling = threading.Lock()


@functools.cache
def source_digest() -> str:
    """Changes with any file that shapes compiled code. Numba's cache watches only one."""
    shared = ("bytecode", "deck_rules", "facts", "features", "tables")
    files = [PACKAGE / "records.py", *(PACKAGE / "cards" / f"{name}.py" for name in shared)]
    files += sorted((PACKAGE / "engine").glob("*.py"))
    files += [PACKAGE / "backends" / f"{name}.py" for name in ("lowering", "single_link")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


@functools.cache
def register_rules(target: str) -> None:
    """Let code compiled for `target`, "cpu" or "cuda", call the engine's functions."""
    options = JIT_OPTIONS | single_link.options(entry_point=False) if target == "cpu" else {}
    for function in RULE_FUNCTIONS:
        overload(function, target=target, jit_options=options, strict=False)(_itself(function))


def _itself(function: Any) -> Any:
    return lambda *argument_types: function


def _entry(address: int, command: int, start: int, stop: int) -> int:
    return run_checked(batch_at(address), command, start, stop)


def entry_point() -> Callable[[int, int, int, int], int]:
    with _compiling:
        return _compile()


@functools.cache
def _compile() -> Callable[[int, int, int, int], int]:
    register_rules("cpu")
    _entry.__qualname__ = f"engine_{source_digest()}"
    options = JIT_OPTIONS | single_link.options(entry_point=True)
    dispatcher = numba.njit(nogil=True, **options)(_entry)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        print(
            "llgym: no folder is writable, so the engine compiles at every start.", file=sys.stderr
        )
    with numba.core.event.install_listener("numba:compile", _FirstCompileNotice()):
        return dispatcher.compile((numba.int64,) * 4)


class _FirstCompileNotice(numba.core.event.Listener):
    told = False

    def on_start(self, event: Any) -> None:
        if not self.told:
            self.told = True
            message = "llgym: compiling the engine. This takes up to a minute, and happens once."
            print(message, file=sys.stderr, flush=True)

    def on_end(self, event: Any) -> None:
        pass

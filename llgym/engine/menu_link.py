"""How the engine calls for a menu, which is compiled apart and only when it is first needed."""

from ctypes import CFUNCTYPE, addressof, c_int64
from importlib import import_module
from typing import Any


def call_menu(code: int, b: Any, index: int, target: int) -> int:
    """Write one game's menu. `code` is the address of the machine code for a CPU, or 0."""
    if code:
        return CFUNCTYPE(c_int64, *[c_int64] * 3)(code)(addressof(b), index, target)
    # An import statement would make the menu part of the engine's digest.
    return import_module("llgym.engine.menu_writer").write_menu(b, index, target)

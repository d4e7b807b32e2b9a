"""The source that the compilers take in, and a digest of it that names their caches."""

import functools
import hashlib
import re
from pathlib import Path
from typing import Any

from llgym.utils.paths import PACKAGE

_IMPORT = re.compile(r"from (llgym[\w.]*) import (\([^)]*\)|.*)")


def source_files(module: str) -> list[Path]:
    """The files of a module and of all that it imports from the package, without running them."""
    found: dict[str, Path] = {}
    unread = [(module, "")]
    while unread:
        name, members = unread.pop()
        if name in found:
            continue
        place = PACKAGE.parent / name.replace(".", "/")
        if place.is_dir():
            unread += [(f"{name}.{member}", "") for member in re.findall(r"\w+", members)]
        elif (path := place.with_suffix(".py")).is_file():
            found[name] = path
            unread += _IMPORT.findall(path.read_text("utf-8"))
    return [found[name] for name in sorted(found)]


@functools.cache
def source_digest(module: str) -> str:
    """Changes with any file that shapes a module's machine code. Numba's cache watches only one."""
    sources = b"".join(path.read_bytes() for path in source_files(module))
    return hashlib.sha256(sources).hexdigest()[:16]


def own_source(function: Any) -> Any:
    """An overload that has Numba compile `function` as it is written."""
    return lambda *argument_types: function

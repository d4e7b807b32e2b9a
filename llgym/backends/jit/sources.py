"""The source that the compilers take in, and a digest of it that names their caches."""

import functools
import hashlib
import re
from pathlib import Path
from typing import Any

from llgym.utils.paths import PACKAGE

_IMPORT = re.compile(r"^ *from (llgym[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def source_files(module: str) -> list[Path]:
    """The files of a module and of all that it imports from the package, without running them."""
    found: dict[str, Path] = {}
    unread = [module]
    while unread:
        name = unread.pop()
        path = PACKAGE.parent / f"{name.replace('.', '/')}.py"
        if name not in found and path.is_file():
            found[name] = path
            for source, names in _IMPORT.findall(path.read_text("utf-8")):
                is_package = (PACKAGE.parent / source.replace(".", "/")).is_dir()
                unread += (
                    [f"{source}.{n}" for n in re.findall(r"\w+", names)] if is_package else [source]
                )
    return [found[name] for name in sorted(found)]


@functools.cache
def source_digest(module: str) -> str:
    """Changes with any file that shapes a module's machine code. Numba's cache watches only one."""
    sources = b"".join(path.read_bytes() for path in source_files(module))
    return hashlib.sha256(sources).hexdigest()[:16]


def own_source(function: Any) -> Any:
    """An overload that has Numba compile `function` as it is written."""
    return lambda *argument_types: function

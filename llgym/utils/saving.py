"""The one way in which the package writes a file, and a way to read one of bounded size."""

import os
import re
import secrets
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from llgym.utils.messages import Message

if sys.platform != "win32":
    import fcntl

_PARTIAL = re.compile(r".*\.[0-9a-f]{16}\.partial")
_LONGEST_WRITE = 3600  # seconds
_CROWD = 1000  # files
_crowded_folders: set[Path] = set()


def write_whole(path: str | os.PathLike[str], content: bytes | memoryview | str) -> None:
    """Write atomically: whatever fails, `path` holds the old file or the new. Text is UTF-8.

    A stream is written to instead.
    """
    data = content.encode() if isinstance(content, str) else content
    given = Path(os.path.expanduser(path))
    try:
        if not is_stream(given):
            _replace(Path(os.path.realpath(given)), data)  # a link stays a link
        elif (descriptor := _descriptor(given)) is None:
            given.write_bytes(data)
        else:
            sys.stdout.flush()
            # Opening it by name would empty a file that the shell has redirected it to.
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(given)) from None


def is_stream(path: Path) -> bool:
    """Whether it is no plain file, as with a pipe, or is one that the shell has redirected to."""
    return (path.exists() and not path.is_file()) or _descriptor(path) is not None


def read_within(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(Message("over_megabytes", limit=limit >> 20))
    return data


def _descriptor(path: Path) -> int | None:
    if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
        return int(path.name)
    for descriptor in (1, 2):
        with suppress(OSError):
            if path.is_file() and os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _replace(target: Path, data: bytes | memoryview) -> None:
    _clear_abandoned(target.parent)
    partial = target.with_name(f"{target.name[:50]}.{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            _lock(file.fileno())
            if target.exists():
                target.open("ab").close()  # a read-only file is refused, not replaced
                shutil.copymode(target, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()  # Windows renames no open file
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _clear_abandoned(folder: Path) -> None:
    """Remove the partial files of writers that were killed."""
    if folder in _crowded_folders or not os.access(folder, os.R_OK):
        return
    names = os.listdir(folder)
    if len(names) > _CROWD:
        _crowded_folders.add(folder)  # or filling a folder would take quadratic time
    for name in filter(_PARTIAL.fullmatch, names):
        with suppress(OSError), (folder / name).open("rb") as file:
            status = os.fstat(file.fileno())
            # A writer holds its lock from before the first byte. Without locks, only age tells.
            unheld = status.st_size > 0 and _lock(file.fileno(), shared=True)
            file.close()
            if unheld or time.time() - status.st_mtime > _LONGEST_WRITE:
                (folder / name).unlink()


def _lock(descriptor: int, shared: bool = False) -> bool:
    """Whether the file is now locked, until it is closed or the process dies."""
    if sys.platform != "win32":
        with suppress(OSError):
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            return True
    return False

"""The files of the cache. Each has its checksum beside it, since damaged machine code crashes."""

import contextlib
import functools
import hashlib
import sys
import tempfile
from pathlib import Path

from llgym.utils.paths import cache_folder
from llgym.utils.saving import write_whole

_SUM = ".sha256"


def read_cached(path: Path) -> bytes | None:
    """The file as it was stored, or None if it is missing or damaged."""
    try:
        data = path.read_bytes()
        return data if Path(f"{path}{_SUM}").read_bytes() == _checksum(data) else None
    except OSError:
        return None


def store_cached(path: Path, data: bytes) -> bool:
    """Keep a file for the next start. If that fails, say why and return False."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
        write_whole(f"{path}{_SUM}", _checksum(data))
    except OSError as error:
        say_once(f"{cache_folder()} is {_not_writable(error)}")
        return False
    return True


def drop_oldest(folder: Path, kept: int) -> None:
    with contextlib.suppress(OSError):  # another process may be doing the same
        sums = sorted(folder.glob(f"*{_SUM}"), key=lambda path: path.stat().st_mtime)
        for checksum in sums[:-kept]:
            checksum.with_suffix("").unlink(missing_ok=True)
            checksum.unlink()


def cache_troubles() -> list[str]:
    """What is wrong with the cache, found by writing to it and by checking every file."""
    folder, troubles = cache_folder(), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(4 << 20))  # more than the engine takes
    except OSError as error:
        troubles.append(_not_writable(error))
    for path in sorted(checksum.with_suffix("") for checksum in folder.rglob(f"*{_SUM}")):
        if path.exists() and read_cached(path) is None:
            troubles.append(f"{path.name} is damaged, and is compiled again when it is next used")
    return troubles


@functools.cache
def say_once(message: str) -> None:
    print(f"llgym: {message}", file=sys.stderr, flush=True)


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _not_writable(error: OSError) -> str:
    return (
        f"not writable ({error.strerror}), so what it lacks compiles at every start. "
        "Set LLGYM_CACHE_DIR to a folder that is."
    )

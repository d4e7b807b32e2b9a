"""The one way in which the package writes a file, and a way to read one of bounded size."""

import os
import secrets
import shutil
from pathlib import Path


def write_whole(path: str | os.PathLike[str], content: bytes | memoryview | str) -> None:
    """Write atomically: whatever fails, `path` holds the old file or the new. Text is UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    given = Path(os.path.expanduser(path))
    try:
        if given.exists() and not given.is_file():
            given.write_bytes(data)  # a pipe or a device, such as /dev/stdout
        else:
            _replace(Path(os.path.realpath(given)), data)  # a link stays a link
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(given)) from None


def read_within(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"it is over {limit >> 20} MB")
    return data


def _replace(target: Path, data: bytes | memoryview) -> None:
    partial = target.with_name(f"{target.name[:50]}.{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                target.open("ab").close()  # a read-only file is refused, not replaced
                shutil.copymode(target, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)

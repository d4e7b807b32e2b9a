"""A folder of versioned JSON files, one for each thing that the site keeps."""

import contextlib
import hashlib
import logging
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from filelock import FileLock, Timeout

from llgym.decks.deck import shipped_files
from llgym.utils.messages import Message, one_line, placed, reason
from llgym.utils.saving import read_within, write_whole
from llgym.web.calls import Refusal

LARGEST_STORED = 4 << 20
_ID = re.compile(r"[0-9a-f]{12}")


class Stored(msgspec.Struct, kw_only=True):
    """A kind that changes raises its own `version`, and goes on reading the earlier ones."""

    version: int = 1


class _Header(msgspec.Struct):
    version: Any = None


S = TypeVar("S", bound=Stored)


def new_id() -> str:
    return secrets.token_hex(6)


def id_of(name: str) -> str:
    """A deck that ships has a name in place of an id."""
    return hashlib.sha256(name.encode()).hexdigest()[:12] if name in shipped_files() else name


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keeps other servers out. The system lets go when the process ends, however it ends."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / "server.lock").acquire(blocking=False)
    except Timeout:
        raise FileExistsError(Message("folder_served", folder=folder)) from None
    with held:
        yield


class Shelf(Generic[S]):
    def __init__(self, folder: Path, kind: type[S], suffix: str = ".json") -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._kind, self._suffix = folder, kind, suffix
        self._newest = next(f.default for f in msgspec.structs.fields(kind) if f.name == "version")

    def path(self, name: str, suffix: str = "") -> Path:
        """A request names a thing by its id, which can be no other path."""
        if not _ID.fullmatch(name):
            raise Refusal(404, "missing")
        return self._folder / f"{name}{suffix or self._suffix}"

    def load(self, name: str) -> S:
        path = self.path(name)
        try:
            data = read_within(path, LARGEST_STORED)
            version = msgspec.json.decode(data, type=_Header).version
            if version not in range(1, self._newest + 1):
                raise ValueError(
                    Message("stored_version", found=repr(version)[:20], newest=self._newest)
                )
            return msgspec.json.decode(data, type=self._kind)
        except FileNotFoundError:
            raise Refusal(404, "missing") from None
        except (ValueError, RecursionError) as error:
            raise ValueError(one_line(placed(path, reason(error, 300)))) from None

    def get(self, name: str) -> S | None:
        return self.load(name) if self.path(name).exists() else None

    def save(self, name: str, thing: S) -> None:
        write_whole(self.path(name), msgspec.json.encode(thing))

    def remove(self, name: str) -> None:
        """Along with the other files of that id."""
        for path in self._folder.glob(self.path(name, ".*").name):
            path.unlink(missing_ok=True)

    def newest_first(self) -> Iterator[tuple[str, S]]:
        """A file that cannot be read is reported and left alone."""
        paths = [path for path in self._folder.glob("*.json") if _ID.fullmatch(path.stem)]
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
            try:
                yield path.stem, self.load(path.stem)
            except ValueError as error:
                logging.getLogger(__name__).warning("%s", error)

"""The checkpoint file: an .npz of plain arrays and a JSON header. It needs no torch or pickle."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Self

import numpy as np

from llgym.utils.messages import Message, reason
from llgym.utils.printable import printable
from llgym.utils.saving import write_whole

__all__ = ["Checkpoint", "CheckpointError"]

FORMAT = "llgym-checkpoint"
FORMAT_VERSION = 1
LARGEST_FILE = 8 << 30
LARGEST_GROWTH = 64 << 20  # `save` does not compress
LARGEST_HEADER = 2 << 20
MOST_ARRAYS = 20_000
LARGEST_DIRECTORY = 200 * MOST_ARRAYS


class CheckpointError(ValueError):
    """A checkpoint is missing or damaged, or does not fit what it is loaded into."""

    def __str__(self) -> str:
        return printable(super().__str__())  # most messages cite the file's own text


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A policy's weights, the env that they fit, and what it takes to go on training them."""

    weights: dict[str, np.ndarray] = field(repr=False)
    observation_shape: tuple[int, ...]
    num_actions: int
    config: dict[str, Any] = field(default_factory=dict)
    progress: dict[str, Any] = field(default_factory=dict)
    optimizer: dict[str, np.ndarray] = field(default_factory=dict, repr=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a checkpoint, or raise `CheckpointError`."""
        header, arrays = _read(path)
        try:
            return cls(
                weights=_section(arrays, "weights/"),
                observation_shape=tuple(int(size) for size in header["observation_shape"]),
                num_actions=int(header["num_actions"]),
                config=dict(header["config"]),
                progress=dict(header["progress"]),
                optimizer=_section(arrays, "optimizer/"),
            )
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise CheckpointError(Message("damaged_header", file=path, why=repr(error))) from error

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write atomically: whenever the process dies, `path` holds the old file or the new."""
        header = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "observation_shape": [int(size) for size in self.observation_shape],
            "num_actions": int(self.num_actions),
            "config": self.config,
            "progress": self.progress,
        }
        arrays = {
            "header": np.frombuffer(as_stored(header).encode(), np.uint8),
            **{f"weights/{name}": array for name, array in self.weights.items()},
            **{f"optimizer/{name}": array for name, array in self.optimizer.items()},
        }
        archive = io.BytesIO()
        np.savez(archive, allow_pickle=False, **arrays)
        write_whole(path, archive.getbuffer())

    def check_fits(self, observation_shape: tuple[int, ...], num_actions: int) -> None:
        """Raise `CheckpointError` unless the weights were trained on an env of these sizes."""
        if (tuple(observation_shape), num_actions) != (self.observation_shape, self.num_actions):
            raise CheckpointError(
                f"the checkpoint does not fit this env: it takes observations of shape "
                f"{self.observation_shape!s:.60} and has {self.num_actions!s:.20} actions, "
                f"but the env has {tuple(observation_shape)} and {num_actions}"
            )


def check_weights(weights: Mapping[str, np.ndarray], wanted: dict[str, tuple[int, ...]]) -> None:
    """Raise `CheckpointError` unless the weights have just these names and shapes."""
    found = {name: array.shape for name, array in weights.items()}
    misfits = [
        f"{name} is {found.get(name, 'absent')} in the checkpoint "
        f"and {wanted.get(name, 'absent')} in the network"
        for name in wanted | found
        if wanted.get(name) != found.get(name)
    ]
    if misfits:
        more = f" (and {len(misfits) - 1} more)" if len(misfits) > 1 else ""
        raise CheckpointError(f"the checkpoint does not fit this network: {misfits[0]:.200}{more}")


def as_stored(value: object) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"a checkpoint's config must be plain JSON, which {value!r} is not")


def _read(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and the arrays. No array is unpacked before the sizes and the header are right."""
    try:
        with open(path, "rb") as file, _archive(file) as archive:
            assert archive.zip
            _check_sizes(archive.zip.infolist(), os.fstat(file.fileno()).st_size)
            header = _header(path, archive)
            arrays = dict(archive)
            if not all(array.dtype.kind in "biufc" for array in arrays.values()):
                raise ValueError(Message("not_numbers"))
            return header, arrays
    except CheckpointError:
        raise
    except OSError as error:
        cause = reason(error.strerror or error)
        raise CheckpointError(Message("unreadable_checkpoint", file=path, why=cause)) from error
    except Exception as error:  # zipfile, its codecs and NumPy's parser raise a dozen kinds
        cause = reason(error, 200)
        raise CheckpointError(Message("damaged_checkpoint", file=path, why=cause)) from error


def _archive(file: BinaryIO) -> np.lib.npyio.NpzFile:
    """zipfile reads a whole directory at once, so its size is first read from the file's end."""
    file.seek(max(file.seek(0, os.SEEK_END) - (1 << 17), 0))
    _, found, end = file.read().rpartition(b"PK\5\6")
    if found and int.from_bytes(end[8:12], "little") > LARGEST_DIRECTORY:
        raise ValueError(f"it holds more than {MOST_ARRAYS:,} arrays")
    return np.lib.npyio.NpzFile(file, allow_pickle=False)


def _check_sizes(members: list[zipfile.ZipInfo], packed: int) -> None:
    unpacked = sum(member.file_size for member in members)
    if unpacked > LARGEST_FILE or len(members) > MOST_ARRAYS:
        raise ValueError(Message("over_arrays", size=LARGEST_FILE >> 30, limit=MOST_ARRAYS))
    if unpacked - packed > LARGEST_GROWTH:
        raise ValueError(Message("over_growth", limit=LARGEST_GROWTH >> 20))


def _header(path: str | os.PathLike[str], archive: np.lib.npyio.NpzFile) -> dict[str, Any]:
    assert archive.zip
    try:
        fits = archive.zip.getinfo("header.npy").file_size <= LARGEST_HEADER
        header = json.loads(archive["header"].tobytes()) if fits else None
    except (KeyError, ValueError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise CheckpointError(Message("no_header", file=path))
    if header.get("version") != FORMAT_VERSION:
        raise CheckpointError(
            Message(
                "checkpoint_version", file=path, found=header.get("version"), known=FORMAT_VERSION
            )
        )
    return header


def _section(arrays: dict[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    return {
        name.removeprefix(prefix): array
        for name, array in arrays.items()
        if name.startswith(prefix)
    }

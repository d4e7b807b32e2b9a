"""Checksums in pickles, whose arrays compiled code would otherwise run damaged or not."""

import zlib
from typing import Any

import numpy as np


def checksum(*parts: Any) -> int:
    total = 0
    for part in parts:
        if isinstance(part, np.ndarray):
            total = zlib.crc32(f"{part.dtype} {part.shape}".encode(), total)
            part = np.ascontiguousarray(part).data
        total = zlib.crc32(
            part if isinstance(part, bytes | memoryview) else repr(part).encode(), total
        )
    return total


def verify(stored: Any, *parts: Any) -> None:
    if stored != checksum(*parts):
        raise ValueError("this pickle is damaged, or was made by another release")


class Checksummed:
    """An object that is pickled with a checksum of all its attributes."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"checksum": checksum(*vars(self), *vars(self).values())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        attributes = {name: value for name, value in state.items() if name != "checksum"}
        verify(state.get("checksum"), *attributes, *attributes.values())
        vars(self).update(attributes)

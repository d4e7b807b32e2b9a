"""Unpacks a replay's file, and refuses one that is too large before any of it is decoded."""

import gzip
import os

from llgym.utils.messages import Message

LARGEST_JSON = 64 << 20
# A decoded value takes far more memory than its text. A game of LARGEST_JSON stays within these.
MOST_VALUES = 6_000_000
MOST_CONTAINERS = 1_500_000
_PIECE = 1 << 20


def unpacked(path: str | os.PathLike[str]) -> bytearray:
    text, values, containers = bytearray(), 0, 0
    with gzip.open(path) as file:
        while piece := file.read(_PIECE):
            text += piece
            values += piece.count(b",")
            containers += piece.count(b"[") + piece.count(b"{")
            if len(text) > LARGEST_JSON:
                raise ValueError(Message("over_unpacked", limit=LARGEST_JSON >> 20))
            if containers > MOST_CONTAINERS:
                raise ValueError(Message("over_containers", limit=MOST_CONTAINERS))
            if values > MOST_VALUES:
                raise ValueError(Message("over_values", limit=MOST_VALUES))
    return text

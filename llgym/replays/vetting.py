"""Finds what is wrong with a large replay a frame at a time, before any of it is kept.

Decoding it whole would take many times its size in memory, and wording it many seconds.
"""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct

from llgym.replays.frames import Frame
from llgym.scene.events import Ended, EnergyChanged, Judged, Moved
from llgym.text.words import ENGLISH
from llgym.utils.messages import Message, placed, reason

LARGEST_PART = 2 << 20  # one frame, or all that is not a frame
MOST_FRAMES = 100_000


class _Skipped(Struct, gc=False):
    pass


class Header(Struct):
    """It builds nothing that a file could make large."""

    format: Raw = Raw(b"null")
    version: Raw = Raw(b"null")
    frames: list[_Skipped] = []

    def value_of(self, field: str) -> Any:
        raw = getattr(self, field)
        return msgspec.json.decode(raw) if len(raw) < 100 else "..."


def split(text: bytearray, header: Header, keys: tuple[str, ...]) -> tuple[list[Raw], bytes]:
    """The frames, undecoded, and an object of the other `keys`, if no part is too large."""
    if len(header.frames) > MOST_FRAMES:
        raise ValueError(f"it has more than {MOST_FRAMES:,} frames")
    fields = [(key, list[Raw] if key == "frames" else Raw, None) for key in keys]
    parts: Any = msgspec.json.decode(
        text, type=msgspec.defstruct("Parts", fields, omit_defaults=True)
    )
    frames, parts.frames = parts.frames or [], None
    sizes = list(map(len, frames))
    if max([len(text) - sum(sizes), *sizes]) > LARGEST_PART:
        raise ValueError(f"a frame, or what is not a frame, is over {LARGEST_PART >> 20} MB")
    return frames, msgspec.json.encode(parts)


def vetted(frames: list[Raw]) -> Iterator[Frame]:
    """Each frame, once its values are of the right types and have words."""
    decode, worded = msgspec.json.Decoder(Frame).decode, set[tuple[str, Any]]()
    for index, raw in enumerate(frames):
        try:
            frame = decode(raw)
        except msgspec.ValidationError as error:
            raise ValueError(placed(Message("frame", nth=index + 1), reason(error))) from None
        for entry in _entries(frame) - worded:
            ENGLISH.entry(*entry)
            worded.add(entry)
        yield frame


def _entries(frame: Frame) -> set[tuple[str, Any]]:
    """The entries in the table of words that a frame names."""
    entries: set[tuple[str, Any]] = set()
    for event in frame.events:
        if type(event) is Moved:
            entries |= {("origin", event.origin), ("destination", event.destination)}
        elif type(event) is EnergyChanged:
            entries.add(("energy_job", event.job))
        elif type(event) is Judged:
            entries |= {("round", event.reason), *(("tie_bar", bar) for bar in event.bars)}
        elif type(event) is Ended:
            entries.add(("game_end", event.reason))
    if (decision := frame.decision) and (question := decision.question):
        entries |= {("question", question.kind), ("purpose", question.purpose)}
        entries |= {("whose", question.whose or "yours"), ("zone", question.zone or "hand")}
        for kind, purpose, zone in {(o.kind, o.purpose, o.zone) for o in decision.options}:
            entries |= {("answer", kind), ("purpose", purpose), ("zone", zone or "hand")}
    return entries

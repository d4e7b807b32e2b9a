"""Text lined up in a terminal, where a Japanese letter takes two columns."""

import unicodedata
from collections.abc import Sequence


def padded(text: str, width: int, to_left: bool = True) -> str:
    room = " " * (width - columns(text))
    return text + room if to_left else room + text


def aligned(table: list[list[str]], to_left: Sequence[bool] = (True,)) -> list[str]:
    """Rows as lines. The columns that `to_left` does not mark line up on the right."""
    widths = [max(map(columns, cells)) for cells in zip(*table, strict=True)]
    sides = [*to_left, *[False] * len(widths)]
    return ["  ".join(map(padded, row, widths, sides)).rstrip() for row in table]


def columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)

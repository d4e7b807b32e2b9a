"""What is printed on a card, and the file format that holds it."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from llgym.core.codes import MAX_CARD_ID, MAX_PRINTED_VALUE
from llgym.utils.messages import Message, placed, reason

CARD_FORMAT = 1
FIRST_USER_ID = 3500  # lower ids are kept for official cards
COLOURS = ("pink", "red", "yellow", "green", "blue", "purple", "orange")
YELL_ICONS = (*COLOURS, "wild", "colourless", "draw", "score")
LARGEST_FILE = 512 << 10
MOST_DOTS = 50
MOST_MARKS = {".": 20_000, ",": 100_000}
LONGEST_NAME = 200


class CardError(ValueError):
    """A card file or an ability script is wrong, or a card is unknown."""


@dataclass(frozen=True)
class Card:
    """One card number. Values that a kind of card does not have are None or empty."""

    id: int
    number: str
    kind: str
    name: str
    name_ja: str = ""
    groups: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    cost: int | None = None
    blades: int | None = None
    score: int | None = None
    hearts: dict[str, int] = field(default_factory=dict, hash=False)
    needs: dict[str, int] = field(default_factory=dict, hash=False)
    yell: dict[str, int] = field(default_factory=dict, hash=False)
    points: int = 0
    abilities: tuple[str, ...] = ()
    unscripted: bool = False
    draft: bool = False  # known only from a transcription made before its release

    @property
    def text(self) -> str:
        """The card's abilities in the ability language, one a line."""
        return "\n".join(self.abilities)

    @property
    def characters(self) -> tuple[str, ...]:
        """The characters that a member is, all at once."""
        return tuple(self.name.split(" & ")) if self.kind == "member" else ()

    def __str__(self) -> str:
        return f"{self.name} ({self.number})"


_TEXT_FIELDS = {"number", "kind", "name", "name_ja"}
_LIST_FIELDS = {"groups", "units", "abilities"}
_FLAGS = {"unscripted", "draft"}
_ICON_FIELDS = {"hearts": COLOURS, "needs": (*COLOURS, "any"), "yell": YELL_ICONS}
_COMMON = {"id", "number", "kind", "name"}
_REQUIRED = {"member": _COMMON | {"cost", "blades"}, "live": _COMMON | {"score"}}
_EITHER = {"name_ja", "groups", "units", "yell", "points", "abilities", *_FLAGS}
_ALLOWED = {
    "member": _REQUIRED["member"] | _EITHER | {"hearts"},
    "live": _REQUIRED["live"] | _EITHER | {"needs"},
}


def read_cards(path: Path) -> list[Card]:
    """Read one card file, checking every field."""
    try:
        document = tomllib.loads(_text_of(path))
    except (OSError, ValueError, RecursionError) as error:
        raise CardError(placed(path, reason(error, 300))) from None
    if document.get("format") != CARD_FORMAT:
        raise CardError(placed(path, Message("card_format", version=CARD_FORMAT)))
    entries = document.get("card")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise CardError(placed(path, Message("card_tables")))
    for place, entry in enumerate(entries, 1):
        if problem := _problem(entry):
            raise CardError(
                placed(path, Message("in_card", number=entry.get("number", place), why=problem))
            )
    return [
        Card(**(entry | {key: tuple(entry[key]) for key in _LIST_FIELDS & entry.keys()}))
        for entry in entries
    ]


def _text_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig") as file:
        text = file.read(LARGEST_FILE + 1)
    # tomllib's time and memory grow with the square of the dots in a key.
    if len(text) > LARGEST_FILE or any(line.count(".") > MOST_DOTS for line in text.split("\n")):
        raise ValueError(Message("large_card_file", size=LARGEST_FILE >> 10, limit=MOST_DOTS))
    for mark, most in MOST_MARKS.items():
        if text.count(mark) > most:
            raise ValueError(f'too large to be a card file: "{mark}" comes over {most:,} times')
    return text


def _problem(entry: dict[str, Any]) -> str | None:
    kind = entry.get("kind")
    if kind not in ("member", "live"):
        return Message("bad_kind")
    if missing := _REQUIRED[kind] - entry.keys():
        return Message("missing_fields", keys=", ".join(sorted(missing)))
    if unknown := entry.keys() - _ALLOWED[kind]:
        return Message(
            "no_such_field", kind=kind, key=min(unknown), keys=", ".join(sorted(_ALLOWED[kind]))
        )
    for key, value in entry.items():
        if expected := _expected_instead(key, value):
            return Message("must_be", key=key, why=expected)
    return None


def _expected_instead(key: str, value: Any) -> str | None:
    if key in _TEXT_FIELDS:
        fits = isinstance(value, str) and value.isprintable() and 0 < len(value) <= LONGEST_NAME
        return None if fits else Message("short_line", limit=LONGEST_NAME)
    if key in _LIST_FIELDS:
        texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return None if texts and len(value) <= 4 else Message("four_texts")
    if key in _ICON_FIELDS:
        names = _ICON_FIELDS[key]
        if isinstance(value, dict) and all(n in names and _printable(value[n]) for n in value):
            return None
        return Message("icon_table", limit=MAX_PRINTED_VALUE, names=", ".join(names))
    if key in _FLAGS:
        return None if isinstance(value, bool) else Message("flag")
    if key == "id":
        fits = type(value) is int and 0 < value <= MAX_CARD_ID
        return None if fits else Message("id_range", most=MAX_CARD_ID)
    return None if _printable(value) else Message("between", least=0, most=MAX_PRINTED_VALUE)


def _printable(value: Any) -> bool:
    return type(value) is int and 0 <= value <= MAX_PRINTED_VALUE

"""What is printed on a card, and the file format that holds it."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from llgym.core.codes import MAX_CARD_ID, MAX_PRINTED_VALUE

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
        raise CardError(f"{path}: {error!s:.300}") from None
    if document.get("format") != CARD_FORMAT:
        raise CardError(f"{path}: expected the line `format = {CARD_FORMAT}`")
    entries = document.get("card")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise CardError(f"{path}: expected [[card]] tables")
    for place, entry in enumerate(entries, 1):
        if problem := _problem(entry):
            raise CardError(f"{path}: card {entry.get('number', place)!s:.60}: {problem}")
    return [
        Card(**(entry | {key: tuple(entry[key]) for key in _LIST_FIELDS & entry.keys()}))
        for entry in entries
    ]


def _text_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig") as file:
        text = file.read(LARGEST_FILE + 1)
    # tomllib's time and memory grow with the square of the dots in a key.
    if len(text) > LARGEST_FILE or any(line.count(".") > MOST_DOTS for line in text.split("\n")):
        limits = f"{LARGEST_FILE >> 10} KB, or {MOST_DOTS} dots in a line"
        raise ValueError(f"too large to be a card file: over {limits}")
    for mark, most in MOST_MARKS.items():
        if text.count(mark) > most:
            raise ValueError(f'too large to be a card file: "{mark}" comes over {most:,} times')
    return text


def _problem(entry: dict[str, Any]) -> str | None:
    kind = entry.get("kind")
    if kind not in ("member", "live"):
        return 'kind must be "member" or "live"'
    if missing := _REQUIRED[kind] - entry.keys():
        return f"missing {', '.join(sorted(missing))}"
    if unknown := entry.keys() - _ALLOWED[kind]:
        return f"a {kind} has no {min(unknown):.60}; it has {', '.join(sorted(_ALLOWED[kind]))}"
    for key, value in entry.items():
        if expected := _expected_instead(key, value):
            return f"{key} must be {expected}"
    return None


def _expected_instead(key: str, value: Any) -> str | None:
    if key in _TEXT_FIELDS:
        fits = isinstance(value, str) and value.isprintable() and 0 < len(value) <= LONGEST_NAME
        return None if fits else f"one line of at most {LONGEST_NAME} characters"
    if key in _LIST_FIELDS:
        texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return None if texts and len(value) <= 4 else "a list of at most 4 texts"
    if key in _ICON_FIELDS:
        names = _ICON_FIELDS[key]
        if isinstance(value, dict) and all(n in names and _printable(value[n]) for n in value):
            return None
        return f"a table of counts up to {MAX_PRINTED_VALUE} for {', '.join(names)}"
    if key in _FLAGS:
        return None if isinstance(value, bool) else "true or false"
    if key == "id":
        return None if type(value) is int and 0 < value <= MAX_CARD_ID else f"1 to {MAX_CARD_ID}"
    return None if _printable(value) else f"a whole number from 0 to {MAX_PRINTED_VALUE}"


def _printable(value: Any) -> bool:
    return type(value) is int and 0 <= value <= MAX_PRINTED_VALUE

"""Decks as lines of text: typed lists, spreadsheet tables and our own format."""

import csv
import re
import unicodedata
from collections.abc import Iterator

from llgym.cards.catalogue import card, catalogue
from llgym.cards.deck_rules import DeckError, Entry
from llgym.printable import quoted

DECK_FORMAT = 1
MAX_LINES = 2000
MAX_LINE_LENGTH = 1000

_FORMAT_LINE = re.compile(r"^\s{0,8}# llgym deck format (\S*)", re.MULTILINE)
_NAME_LINE = re.compile(r"^# name:(.*)", re.MULTILINE)
_COMMENT = re.compile(r"(?:^[\s\"]*#|\s#|//).*")
_WORD = re.compile(r"\w[\w!+-]*", re.ASCII)
_LIKE_A_NUMBER = re.compile(r"PL!|LL-\w+-|[a-z][\w!]*-(?:[a-z]{2}\d|pr|e)-\w*\d", re.IGNORECASE)
_LIKE_A_CARD_LINE = re.compile(r"^\W*[1-4] ?x\s|\sx ?[1-4]\W*$", re.IGNORECASE)
_TOUCHING_TIMES = re.compile(r"(?<=\d)x(?=PL|LL)|x(?= ?\d+(?!\S))", re.IGNORECASE)
_MARKED_COUNT = re.compile(
    r"(?<!\w)x\s*(-?\d[\w.]*)|(-?\d[\d.]*)\s*(?:x(?!\s*-?\d|\w)|枚|张|cop(?:y|ies))", re.IGNORECASE
)
_BARE_COUNT = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?![\w.])")
_COUNT_HEADING = re.compile(
    r"(?:card[ _]?)?(?:count|copies|qty|quantity|num|amount)|(?:採用)?枚数|数量?|张数",
    re.IGNORECASE,
)
# Word processors and chat programs restyle hyphens and slip in invisible marks.
_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("×✕✖", " x ")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff", "")
)


def write_list(name: str, cards: dict[str, int]) -> str:
    """A deck in our own format, which is also a list that a person can edit."""
    lines = [f"# llgym deck format {DECK_FORMAT}", f"# name: {name}"]
    for kind in ("member", "live"):
        lines += ["", f"# {kind}s"]
        lines += [
            f"{copies} x {number}  # {card(number).name}"
            for number, copies in cards.items()
            if card(number).kind == kind
        ]
    return "\n".join(lines) + "\n"


def read_list(text: str) -> tuple[str, Iterator[Entry]]:
    """The name, if the list gives one, and the entries."""
    version = _FORMAT_LINE.search(text)
    if version and version[1] != str(DECK_FORMAT):
        raise DeckError(
            f"saved in deck format {quoted(version[1])}, but this llgym reads format "
            f"{DECK_FORMAT}; upgrade llgym"
        )
    name = _NAME_LINE.search(text)
    return name[1] if name else "", _entries(text)


def plain(text: str) -> str:
    """Text with full-width and typographic characters replaced by ordinary ones."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def _entries(text: str) -> Iterator[Entry]:
    lines = [(row, line) for row, line in enumerate(text.split("\n"), 1) if line.strip(" \t,;")]
    if len(lines) > MAX_LINES or any(len(line) > MAX_LINE_LENGTH for _, line in lines):
        raise DeckError(f"not a deck list: over {MAX_LINES} lines or {MAX_LINE_LENGTH} columns")
    table = None
    for row, written in lines:
        place, line = f"line {row}", plain(written)
        if not _numbers(line) and (header := _table_header(line)):
            table = header
        elif entry := _table_row(place, line, *table) if table else _list_line(place, line):
            yield entry


def _numbers(text: str) -> list[str]:
    words = [word.rstrip("-") for word in _WORD.findall(text)]
    return [word for word in words if _LIKE_A_NUMBER.search(word) or catalogue().find(word)]


def _cells(line: str, delimiter: str) -> list[str]:
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row]


def _table_header(line: str) -> tuple[str, int] | None:
    """The delimiter and the column of counts, if this line heads a table."""
    for delimiter in "\t,;|":
        cells = _cells(line, delimiter)
        columns = [column for column, cell in enumerate(cells) if _COUNT_HEADING.fullmatch(cell)]
        if columns and len(cells) > 1:
            return delimiter, columns[-1]
    return None


def _table_row(place: str, line: str, delimiter: str, count_column: int) -> Entry | None:
    cells = _cells(line, delimiter)
    if cells[0].startswith(("#", "//")):
        return None
    if len(cells) == 1:
        return _list_line(place, line)
    copies = cells[count_column] if count_column < len(cells) else ""
    # Later columns may mention other cards in a note or a picture's address.
    numbers = [cell for cell in cells if catalogue().find(cell)] or _numbers(" ".join(cells))
    if numbers:
        return Entry(place, numbers[0], copies.strip("xX枚 "))
    if copies in ("1", "2", "3", "4"):
        return Entry(place, problem=f"no card number in {quoted(line)}")
    return None


def _list_line(place: str, written: str) -> Entry | None:
    line = _TOUCHING_TIMES.sub(" x ", _COMMENT.sub("", written).replace("*", " x "))
    numbers = _numbers(line)
    if not numbers:
        if _LIKE_A_CARD_LINE.search(line):
            return Entry(place, problem=f"no card number in {quoted(written)}")
        return None
    if len(numbers) > 1:
        return Entry(place, problem=f"expected one card on the line, found {', '.join(numbers)}")

    rest = line.replace(numbers[0], " ")
    # A name such as "365 Days" holds no count.
    if known := catalogue().find(numbers[0]):
        for name in filter(None, (known.name, known.name_ja)):
            rest = re.sub(re.escape(plain(name)), " ", rest, flags=re.IGNORECASE)
    counts = ["".join(marked) for marked in _MARKED_COUNT.findall(rest)]
    counts = counts or _BARE_COUNT.findall(rest)
    if len(counts) > 1 or (not counts and re.search(r"\sx\s*\S*\s*$", rest) and "*" not in written):
        hint = f"write `4 x {numbers[0]}`, or head the column `count`"
        return Entry(place, problem=f"unclear count in {quoted(written)}; {hint}")
    return Entry(place, numbers[0], counts[0] if counts else 1)

"""Decks as lines of text: typed lists, spreadsheet tables and our own format."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from llgym.cards.catalogue import card, catalogue, number_key
from llgym.decks.legality import DeckError, Entry, Listed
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


class _Table(NamedTuple):
    delimiter: str
    count_column: int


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


def read_list(text: str) -> Listed:
    version = _FORMAT_LINE.search(text)
    if version and version[1] != str(DECK_FORMAT):
        raise DeckError(
            f"saved in deck format {quoted(version[1])}, but this llgym reads format "
            f"{DECK_FORMAT}; upgrade llgym"
        )
    name = _NAME_LINE.search(text)
    return Listed(name[1] if name else "", _entries(text))


def _plain(text: str) -> str:
    """Text with full-width and typographic characters replaced by ordinary ones."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def _entries(text: str) -> Iterator[Entry]:
    rows = enumerate(io.StringIO(text), 1)
    filled = ((row, line.rstrip("\n")) for row, line in rows if line.strip(" \t,;\n"))
    lines = list(islice(filled, MAX_LINES + 1))
    if len(lines) > MAX_LINES or any(len(line) > MAX_LINE_LENGTH for _, line in lines):
        raise DeckError(f"not a deck list: over {MAX_LINES} lines or {MAX_LINE_LENGTH} columns")
    remaining = ((f"line {row}", _plain(line)) for row, line in lines)
    table = None
    for place, line in remaining:
        if not _numbers(line) and (header := _table_header(line)):
            table, entry = header, None
        elif table and table.delimiter in line and not line.lstrip().startswith(("#", "//")):
            # A quoted cell may run on over the next lines.
            entry = _table_row(place, chain([line], (more for _, more in remaining)), table)
        else:
            entry = _list_line(place, line)
        if entry:
            yield entry


def _numbers(text: str) -> list[str]:
    words = [word.rstrip("-") for word in _WORD.findall(text)]
    return [word for word in words if _LIKE_A_NUMBER.search(word) or catalogue().find(word)]


def _cells(lines: Iterable[str], delimiter: str, strict: bool = False) -> list[str]:
    row = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict))
    return [cell.strip() for cell in row]


def _table_header(line: str) -> _Table | None:
    for delimiter in "\t,;|":
        cells = _cells([line], delimiter)
        columns = [column for column, cell in enumerate(cells) if _COUNT_HEADING.fullmatch(cell)]
        if columns and len(cells) > 1:
            return _Table(delimiter, columns[-1])
    return None


def _table_row(place: str, lines: Iterable[str], table: _Table) -> Entry | None:
    try:
        cells = _cells(lines, table.delimiter, strict=True)
    except csv.Error as error:
        return Entry(place, problem=f"unbalanced quotes ({error})")
    copies = cells[table.count_column] if table.count_column < len(cells) else ""
    # Cells that are a number come first, since a note or a picture's address may hold another.
    numbers = [cell for cell in cells if _numbers(cell) == [cell]] or _numbers(" ".join(cells))
    if len(set(map(number_key, numbers))) > 1:
        return _several_cards(place, numbers)
    if numbers:
        return Entry(place, numbers[0], copies.strip("xX枚 "))
    if copies in ("1", "2", "3", "4"):
        return Entry(place, problem=f"no card number in {quoted(', '.join(cells))}")
    return None


def _several_cards(place: str, numbers: list[str]) -> Entry:
    return Entry(place, problem=f"expected one card a line, found {quoted(', '.join(numbers))}")


def _list_line(place: str, written: str) -> Entry | None:
    line = _TOUCHING_TIMES.sub(" x ", _COMMENT.sub("", written).replace("*", " x "))
    numbers = _numbers(line)
    if not numbers:
        if _LIKE_A_CARD_LINE.search(line):
            return Entry(place, problem=f"no card number in {quoted(written)}")
        return None
    if len(numbers) > 1:
        return _several_cards(place, numbers)

    rest = line.replace(numbers[0], " ")
    # A name such as "365 Days" holds no count.
    if known := catalogue().find(numbers[0]):
        for name in filter(None, (known.name, known.name_ja)):
            rest = re.sub(re.escape(_plain(name)), " ", rest, flags=re.IGNORECASE)
    counts = ["".join(marked) for marked in _MARKED_COUNT.findall(rest)]
    counts = counts or _BARE_COUNT.findall(rest)
    if len(counts) > 1 or (not counts and re.search(r"\sx\s*\S*\s*$", rest) and "*" not in written):
        hint = f"write `4 x {numbers[0]}`, or head the column `count`"
        return Entry(place, problem=f"unclear count in {quoted(written)}; {hint}")
    return Entry(place, numbers[0], counts[0] if counts else 1)

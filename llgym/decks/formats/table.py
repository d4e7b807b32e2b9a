"""Users' tables that give each card a value: its copies in a deck or a collection, or its text.

The header names the column of values and shows the delimiter. A card's number may be in any other
column. Titles, notes and further headers may come anywhere, and tables may lie side by side.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from llgym.cards.catalogue import number_key
from llgym.decks.formats.typed import numbers_in, plain
from llgym.decks.legality import DeckError
from llgym.utils.messages import Message, placed
from llgym.utils.printable import quoted

DELIMITERS = "\t,;|"
MAX_CELLS = 500_000
NUMBER_HEADING = r"(?:card ?|カード ?)?(?:number|no|id|code|番号|ナンバー)|card|型番|卡号"
_LONGEST_SPACED_HEADER = 100
_PADDING = " \t,;\n"
_FILLED_LINE = re.compile(rf"^[{_PADDING[:-1]}]*+.+", re.MULTILINE)
_COMMENT = re.compile(r"\s*(?://|#(?!N/A|[A-Z/0]+[!?]))")  # but a spreadsheet's #REF! is a cell
_ASIDE = re.compile(r"\([^()]*\)|(?<=\S) ?\[[^\[\]]*\]")


class Header(NamedTuple):
    place: str
    cells: list[str]
    delimiter: str  # none if spaces align the columns, since names have spaces too
    value_columns: list[int]  # none if only the column of numbers has a heading that we know

    def cuts(self, line: str) -> bool:
        is_table = bool(self.value_columns and self.delimiter)
        return is_table and self.delimiter in line and not is_comment(line)


class Line(NamedTuple):
    """A line that no header cuts into cells."""

    place: str
    text: str
    header: Header | None
    is_title: bool = False  # it lies above the first header


class Row(NamedTuple):
    place: str
    numbers: list[str]  # one for each card that it names
    value: str
    other_cells: list[str]
    misfit: str  # why the value may have slipped from under its heading


def has_more_lines(text: str, most: int, columns: int | None = None) -> bool:
    """Whether there are too many lines, or too long a one. Blank rows do not count."""
    lengths = [len(line[0]) for line in islice(_FILLED_LINE.finditer(text), most + 1)]
    return len(lengths) > most or (columns is not None and max(lengths, default=0) > columns)


def read_table(text: str, headings: Sequence[str]) -> Iterator[Row | Line]:
    """`headings` are patterns for the heading of the values, in lower case and best first."""
    if sum(sum(map(line[0].count, DELIMITERS)) for line in _FILLED_LINE.finditer(text)) > MAX_CELLS:
        raise DeckError(Message("over_cells", limit=MAX_CELLS))
    any_heading = re.compile(rf"(?<![^\W_])(?:{'|'.join([*headings, NUMBER_HEADING])})(?!\w)")
    header: Header | None = None
    body: list[Line | tuple[str, list[str]]] = []
    lines = enumerate(io.StringIO(text), 1)
    for nth, line in lines:
        if not line.strip(_PADDING):
            continue
        place, words = Message("line", nth=nth), plain(line.rstrip("\n"))
        if _may_head(words, any_heading) and (found := _header(place, words, headings, header)):
            yield from _under(header, body, found)
            header, body = found, []
        elif header and header.cuts(line):
            # A quoted cell may run on over the next lines.
            run_on = chain([line], (more for _, more in lines))
            body.append((place, _cells(place, run_on, header.delimiter, strict=True)))
        else:
            body.append(Line(place, line.rstrip("\n"), header))
    yield from _under(header, body, None)


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def _cells(place: str, lines: Iterable[str], delimiter: str, strict: bool = False) -> list[str]:
    try:
        row = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict))
    except csv.Error:
        raise DeckError(placed(place, Message("quotes"))) from None
    return [cell.strip() for cell in row]


def _may_head(line: str, any_heading: re.Pattern[str]) -> bool:
    """The quick tests come first, since every line is asked."""
    if len(line) > _LONGEST_SPACED_HEADER and not any(map(line.count, DELIMITERS)):
        return False
    return bool(any_heading.search(line.lower().replace("_", " "))) and not numbers_in(line)


def _header(place: str, line: str, headings: Sequence[str], last: Header | None) -> Header | None:
    unknown_values = None
    for delimiter in (each for each in DELIMITERS if each in line):
        cells = _cells(place, [line], delimiter)
        names = [" ".join(re.findall(r"[^\W_]+", _ASIDE.sub("", cell.lower()))) for cell in cells]
        for heading in map(re.compile, headings):
            columns = [column for column, name in enumerate(names) if heading.fullmatch(name)]
            if columns and len(cells) > 1:
                return Header(place, cells, delimiter, columns)
        if last is None and any(re.fullmatch(NUMBER_HEADING, name) for name in names):
            unknown_values = Header(place, cells, delimiter, [])
    values, typed = "|".join(headings), " ".join(line.lower().replace("_", " ").split())
    is_spaced = re.fullmatch(rf"(?:{NUMBER_HEADING})\.? (?:\w+ )*(?:{values})", typed)
    if is_spaced and not re.fullmatch(values, typed):  # as the title "Card count" would
        return Header(place, typed.split(), "", [typed.count(" ")])
    return unknown_values


def _under(
    header: Header | None, body: list[Line | tuple[str, list[str]]], following: Header | None
) -> Iterator[Row | Line]:
    if header is None:
        lines = (line for line in body if isinstance(line, Line))
        yield from (line._replace(is_title=following is not None) for line in lines)
        return
    rows = [part[1] for part in body if not isinstance(part, Line)]
    blocks, width = _blocks(header, rows), len(header.cells)
    whole_rows = (cells for cells in rows if len(cells) >= width)
    figures = {at for cells in whole_rows for at, cell in enumerate(cells) if cell.isdecimal()}
    for part in body:
        if isinstance(part, Line):
            yield part
            continue
        place, cells = part
        # Some programs leave out a row's last blank cells, so a short row alone is no fault.
        slipped = len(cells) < width and cells[-1].isdecimal() and len(cells) - 1 not in figures
        misfits = slipped or any(cells[width:])
        misfit = Message("misfit", count=len(cells), limit=width) if misfits else ""
        for start, column, end in blocks:
            if start >= len(cells):
                break
            others = [plain(cell) for cell in cells[start:column] + cells[column + 1 : end] if cell]
            value = cells[column] if column < len(cells) else ""
            yield Row(place, _numbers(others), value, others, misfit)


def _blocks(header: Header, rows: list[list[str]]) -> list[tuple[int, int, int | None]]:
    """For each of the tables that lie side by side: its start, its column of values and its end."""
    columns = header.value_columns
    if len(columns) < 2:
        return [(0, column, None) for column in columns]
    numbered = {at for row in rows for at, cell in enumerate(row) if numbers_in(plain(cell))}
    filled = {at for row in rows for at, cell in enumerate(row) if cell}.intersection(columns)
    if 0 < len(numbered) < len(filled):
        names = quoted(", ".join(header.cells[column] for column in columns))
        raise DeckError(placed(header.place, Message("two_values", names=names)))
    starts = columns[1:]
    if min(numbered, default=0) < columns[0]:
        starts = [min(numbered & set(range(a + 1, b)), default=a + 1) for a, b in pairwise(columns)]
    return list(zip([0, *starts], columns, [*starts, None], strict=True))


def _numbers(cells: list[str]) -> list[str]:
    found = [(cell, number) for cell in cells for number in numbers_in(cell)]
    # Cells that are a number come first, since a note or a picture's address may hold another.
    found = [pair for pair in found if pair[0] == pair[1]] or found
    return list({number_key(number): number for _, number in found}.values())

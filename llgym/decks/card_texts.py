"""The card texts that a user has of their own."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from llgym.cards.catalogue import catalogue
from llgym.decks.files import decoded_text, is_json
from llgym.decks.formats.counts import no_number, several_cards
from llgym.decks.formats.json import parsed
from llgym.decks.formats.table import Row, has_more_lines, is_comment, read_table
from llgym.decks.formats.typed import numbers_in, plain
from llgym.decks.legality import MAX_ENTRIES, DeckError, Entry, number_problem
from llgym.utils.messages import Message, placed, reason
from llgym.utils.printable import quoted
from llgym.utils.saving import read_within

LARGEST_TEXTS = 10 << 20
MOST_TEXTS = 50_000
_HEADINGS = (
    r"(?:card ?|カード ?)?(?:text|テキスト)",
    r"(?:abilit(?:y|ies)|effects?|rules)(?: ?text)?|(?:能力|効果)(?:テキスト)?",
    r"texts|text (?:en|ja|jp)",
)
_EXPECTED = Message("number_and_text")


def read_texts(path: Path) -> dict[int, str]:
    """Texts by card id, from a table, JSON or JSON lines. A card keeps the last of its texts."""
    try:
        return _texts(decoded_text(read_within(path, LARGEST_TEXTS)))
    except ValueError as error:
        problems = error.problems if isinstance(error, DeckError) else reason(error)
        raise DeckError(problems, str(path)) from None


def _texts(text: str) -> dict[int, str]:
    texts: dict[int, str] = {}
    problems: list[str] = []
    entries = _in_json(text) if is_json(text) else _in_table(text)
    for place, number, said, problem, _ in islice(entries, MOST_TEXTS):
        if not problem and said:
            problem = number_problem(number, len(problems))
            problem = problem or ("" if isinstance(said, str) else _EXPECTED)
        if problem:
            problems.append(placed(place, problem))
        elif said and (known := catalogue().find(number)):
            texts[known.id] = str(said)
        if len(problems) == MAX_ENTRIES:
            raise DeckError(problems)
    if next(entries, None):
        raise _too_long()
    if problems or not texts:
        raise DeckError(problems or Message("no_texts", why=_EXPECTED))
    return texts


def _too_long() -> DeckError:
    return DeckError(Message("over_rows", limit=MOST_TEXTS))


def _in_table(text: str) -> Iterator[Entry]:
    if has_more_lines(text, MOST_TEXTS):
        raise _too_long()
    for part in read_table(text, _HEADINGS):
        if isinstance(part, Row):
            if len(part.numbers) > 1:
                yield Entry(part.place, problem=several_cards(part.numbers))
            elif part.numbers:
                yield Entry(part.place, part.numbers[0], part.value, part.misfit)
            elif part.value:
                cells = ", ".join([*part.other_cells, part.value])
                yield Entry(part.place, problem=no_number(cells))
        elif not is_comment(part.text):
            numbers = numbers_in(line := plain(part.text).strip(' "'))
            if part.is_title and any(map(catalogue().find, numbers)):
                yield Entry(part.place, problem=Message("above_header", line=quoted(part.text)))
            elif part.header and part.header.value_columns and numbers != [line]:
                why = Message("no_row", line=quoted(part.text))
                yield Entry(part.place, problem=why)


def _in_json(text: str) -> Iterator[Entry]:
    first = text.lstrip().partition("\n")[0].strip()
    if first.startswith("{") and first.endswith("}"):
        if has_more_lines(text, MOST_TEXTS):
            raise _too_long()
        for nth, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield from _in_json_line(Message("line", nth=nth), line)
    elif isinstance(document := parsed(text), list):
        for nth, item in enumerate(document, 1):
            yield from _in_object(Message("list_entry", section="list", nth=nth), item)
    else:
        yield from _in_object("", document)


def _in_json_line(place: str, line: str) -> Iterator[Entry]:
    try:
        return _in_object(place, parsed(line))
    except DeckError as error:
        return iter([Entry(place, problem=error.problems[0])])


def _in_object(place: str, item: Any) -> Iterator[Entry]:
    if isinstance(item, dict) and "number" in item:
        yield Entry(place, plain(str(item["number"])), item.get("text"))
    elif isinstance(item, dict) and item and "text" not in item:
        yield from (Entry(place, plain(number), said) for number, said in item.items())
    else:
        yield Entry(place, problem=_EXPECTED)

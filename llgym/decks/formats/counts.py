"""How many copies a typed line or a row of a table gives its card.

What is probably right, or probably no card at all, gets a doubt. A deck's totals settle doubts,
and a collection has no totals, so it refuses them.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from llgym.cards.catalogue import catalogue
from llgym.decks.formats.table import DELIMITERS, Line, Row, read_table
from llgym.decks.formats.typed import numbers_in, plain
from llgym.decks.legality import Entry
from llgym.utils.messages import Message
from llgym.utils.printable import quoted

_COUNT = (
    r"(?:(?:card|member|live)s? ?)?(?:count|copies|qty|quantity)"
    r"|(?:number|num|no) (?:of )?(?:copies|cards)"
    r"|(?:カード|メンバー|ライブ)?の?枚数|数量?|张数|個数"
)
_IN_DECK = rf"(?:(?:{_COUNT}) )?in deck|deck (?:{_COUNT})|(?:採用|投入|使用|デッキ内?)枚?数"
_OWNED = (
    rf"(?:(?:{_COUNT}|number|num|cards|i) ?)?(?:owned|own|have|(?:in )?stock|on hand)"
    rf"(?: ?(?:{_COUNT}))?|(?:所持|所有|保有|在庫|手持ち|持ってい?る|持有|拥有)枚?数?量?"
)
_VAGUE = r"(?:card ?)?(?:num|amount)|n|枚"  # which may head a card's number or its price
_DECK_HEADINGS = _IN_DECK, _COUNT, _VAGUE, _OWNED
_COLLECTION_HEADINGS = _OWNED, _COUNT, _VAGUE, _IN_DECK

_COMMENT = re.compile(r"(?:^[\s\"]*#|\s#|//).*")
_DELIMITER = re.compile(f"[{DELIMITERS}]")
_TOUCHING_TIMES = re.compile(r"(?<=\d)x(?=PL|LL)|x(?= ?\d+(?!\S))", re.IGNORECASE)
_MARKED_COUNT = re.compile(
    r"(?<!\w)x\s*(-?\d[\w.]*)"
    r"|(-?(?<!\d)(?<!\d\.)\d[\d.]*+)\s*+(?:x(?!\s*-?\d|\w)|枚|张|個|cop(?:y|ies))"
    rf"|(?<!\w)(?:{_OWNED}|{_COUNT}) ?[:=]? ?(-?\d[\w.]*+)(?<![枚张個])"
)
_BARE_COUNT = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?![\w.])")
_COUNT_CELL = re.compile(r"[x' ]*(\d[\d.]*)[x ]*(?:枚|张|個|cop(?:y|ies))?", re.IGNORECASE)
_BETWEEN_DELIMITERS = re.compile(
    rf'[{DELIMITERS}][ "]*\d+[ "]*(?:[{DELIMITERS}]|$)|^"?\d+[ "]*[{DELIMITERS}]'
)
_OTHER_FIGURE = re.compile(r"(?:cost|score|price|want|need|コスト|スコア|欲しい|不足|[$¥#])[ :]*\d")
_LIKE_A_CARD_LINE = re.compile(r"^\W*[1-4] ?x\s|\sx ?[1-4]\W*$", re.IGNORECASE)
_MAYBE_A_CARD_LINE = re.compile(
    rf"[a-z]\d?-\d{{3}}\b|\d枚"
    rf'|^[ "]*\d\d?[ x"{DELIMITERS}]|[ ("{DELIMITERS}]\d\d?[ )"{DELIMITERS}]*$'
)
_TOTAL = re.compile(
    r"\b(?:(?:sub)?totals?|sum|page \d|\d+ (?:rows|records|items))\b|[合小総]計|\d(?:件|種)"
    r"|^(?:[\W\dx]|members?|lives?|energy|cards|main|deck|メンバー|ライブ|エネルギー|カード|デッキ|[計枚])*+$"
)
_HARMLESS_WORD = re.compile(r"sd2?|pr|[nrpl]e?|sec[el]?|ar|sr[el]|pp|rm|cl|duo|lle|member|live")


def entries_in(text: str, collection: bool) -> Iterator[Entry]:
    text = plain(text)
    has_counts = collection and any(map(_has_count_cell, filter(None, text.split("\n"))))
    for part in read_table(text, _COLLECTION_HEADINGS if collection else _DECK_HEADINGS):
        if isinstance(part, Row):
            yield from _row_entries(part)
        elif part.header:
            yield from _line_entries(part, collection and bool(part.header.value_columns))
        else:
            yield from _line_entries(part, has_counts)


def several_cards(numbers: list[str]) -> str:
    return Message("several_cards", numbers=quoted(", ".join(numbers)))


def no_number(text: str) -> str:
    return Message("no_number", line=quoted(text))


def _has_count_cell(line: str) -> bool:
    numbers = numbers_in(line) if _BETWEEN_DELIMITERS.search(line) else []
    return any(_BETWEEN_DELIMITERS.search(_rest(line, number)) for number in numbers[:1])


def _row_entries(row: Row) -> Iterator[Entry]:
    copies = count[1] if (count := _COUNT_CELL.fullmatch(row.value)) else row.value
    label = ", ".join(row.other_cells)
    if len(row.numbers) > 1:
        yield Entry(row.place, problem=several_cards(row.numbers))
    elif row.numbers:
        yield Entry(row.place, row.numbers[0], copies, doubt=row.misfit)
    elif copies.strip("0.") and not _is_total(label) and (label or count):
        why = no_number(", ".join([*row.other_cells, row.value]))
        if copies in ("1", "2", "3", "4"):
            yield Entry(row.place, problem=why)
        else:
            yield Entry(row.place, copies=0 if label else copies, doubt=why)


def _line_entries(line: Line, has_counts: bool) -> Iterator[Entry]:
    text = _TOUCHING_TIMES.sub(" x ", _COMMENT.sub("", line.text).replace("*", " x "))
    numbers = numbers_in(text)
    if len(numbers) == 1:
        yield _card_entry(line, text, numbers[0], has_counts)
    elif numbers:
        yield from _side_by_side(line, text) or [Entry(line.place, problem=several_cards(numbers))]
    elif _LIKE_A_CARD_LINE.search(text):
        yield Entry(line.place, problem=no_number(line.text))
    elif not line.is_title and _MAYBE_A_CARD_LINE.search(text.lower()) and not _is_total(text):
        yield Entry(line.place, copies=0, doubt=no_number(line.text))


def _is_total(label: str) -> bool:
    return bool(label and _TOTAL.search(label.lower()))


def _side_by_side(line: Line, text: str) -> list[Entry]:
    """The cards of a row without a header, if each has a cell and a count of its own."""
    cells = [cell for cell in _DELIMITER.split(text) if cell.strip()]
    numbered = [at for at, cell in enumerate(cells) if numbers_in(cell)]
    count_leads = _COUNT_CELL.fullmatch(cells[0].strip(' "'))
    cuts = [at + 1 for at in numbered[:-1]] if count_leads else numbered[1:]
    pieces = [",".join(cells[start:end]) for start, end in pairwise([0, *cuts, len(cells)])]
    found = [(piece, numbers_in(piece)) for piece in pieces]
    if any(len(numbers) != 1 or not _counts(_rest(piece, numbers[0])) for piece, numbers in found):
        return []
    return [_card_entry(line, piece, numbers[0], False) for piece, numbers in found]


def _card_entry(line: Line, text: str, number: str, has_counts: bool) -> Entry:
    """With `has_counts`, it is in a collection's column of counts, where none does not mean 1."""
    rest, starred = _rest(text, number), "*" in line.text
    counts = _counts(rest)
    unclear = Message("unclear_count", line=quoted(line.text), number=number)
    if len(counts) > 1 or (not counts and re.search(r"\sx\s*+\S*+\s*+$", rest) and not starred):
        return Entry(line.place, problem=unclear)
    if counts:
        unheaded = line.header and not line.header.value_columns
        sure = _MARKED_COUNT.search(rest) or not (unheaded or _OTHER_FIGURE.search(rest))
        return Entry(line.place, number, counts[0], doubt="" if sure else unclear)

    if _says_more(rest.replace(" x ", " ") if starred else rest, number):
        return Entry(line.place, number, doubt=unclear)
    has_blank = not all(cell.strip(' "') for cell in _DELIMITER.split(text.strip(" |")))
    if has_counts and (line.header or has_blank):
        return Entry(line.place, number, "")
    return Entry(line.place, number, doubt=unclear if has_blank or has_counts else "")


def _names(number: str) -> list[str]:
    known = catalogue().find(number)
    names = filter(None, (known.name, known.name_ja)) if known else ()
    return [plain(name).lower().replace("*", " x ") for name in names]


def _rest(text: str, number: str) -> str:
    """In lower case, without the card's number or name. A name such as "365 Days" is no count."""
    rest = text.replace(number, " ").lower()
    for name in _names(number):
        rest = rest.replace(name, " ")
    return rest


def _counts(rest: str) -> list[str]:
    return ["".join(marked) for marked in _MARKED_COUNT.findall(rest)] or _BARE_COUNT.findall(rest)


def _says_more(rest: str, number: str) -> bool:
    """Whether a line has more than a rarity and parts of a name, as "none" or "○" would be."""
    names = " ".join(_names(number))
    return not all(
        _HARMLESS_WORD.fullmatch(word) or word in (names.split() if word.isascii() else names)
        for word in re.findall(rf"[^\s{DELIMITERS}\"()\[\]:&+•・-]+", rest)
    )

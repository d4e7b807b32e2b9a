"""Decks as lines of text: typed lists, spreadsheet tables and our own format."""

import re

from llgym.cards.catalogue import card
from llgym.decks.formats.counts import entries_in
from llgym.decks.formats.table import has_more_lines
from llgym.decks.legality import MAX_OWNED_ENTRIES, DeckError, Listed
from llgym.utils.messages import Message
from llgym.utils.printable import quoted

DECK_FORMAT = 1
MAX_LINES = 2000
MAX_LINE_LENGTH = 1000
MAX_OWNED_LINE_LENGTH = 5000

_FORMAT_LINE = re.compile(r"^\s{0,8}# llgym deck format (\S*)", re.MULTILINE)
_NAME_LINE = re.compile(r"^# name:(.*)", re.MULTILINE)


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


def read_list(text: str, collection: bool = False) -> Listed:
    version = _FORMAT_LINE.search(text)
    if version and version[1] != str(DECK_FORMAT):
        raise DeckError(Message("deck_format", found=quoted(version[1]), known=DECK_FORMAT))
    if collection and has_more_lines(text, MAX_OWNED_ENTRIES, MAX_OWNED_LINE_LENGTH):
        raise DeckError(
            Message("long_collection", lines=MAX_OWNED_ENTRIES, columns=MAX_OWNED_LINE_LENGTH)
        )
    if not collection and has_more_lines(text, MAX_LINES, MAX_LINE_LENGTH):
        raise DeckError(Message("long_list", lines=MAX_LINES, columns=MAX_LINE_LENGTH))
    name = _NAME_LINE.search(text)
    return Listed(name[1] if name else "", entries_in(text, collection))

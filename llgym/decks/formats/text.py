"""Decks as lines of text: typed lists, spreadsheet tables and our own format."""

import re

from llgym.cards.catalogue import card
from llgym.decks.formats.counts import entries_in
from llgym.decks.formats.table import has_more_lines
from llgym.decks.legality import MAX_OWNED_ENTRIES, DeckError, Listed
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
        raise DeckError(
            f"saved in deck format {quoted(version[1])}, but this llgym reads format "
            f"{DECK_FORMAT}; upgrade llgym"
        )
    if collection and has_more_lines(text, MAX_OWNED_ENTRIES, MAX_OWNED_LINE_LENGTH):
        raise DeckError(
            f"not a collection: over {MAX_OWNED_ENTRIES:,} lines "
            f"or {MAX_OWNED_LINE_LENGTH:,} columns"
        )
    if not collection and has_more_lines(text, MAX_LINES, MAX_LINE_LENGTH):
        raise DeckError(f"not a deck list: over {MAX_LINES} lines or {MAX_LINE_LENGTH} columns")
    name = _NAME_LINE.search(text)
    return Listed(name[1] if name else "", entries_in(text, collection))

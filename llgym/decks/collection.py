"""The cards that a player owns."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from llgym.decks.files import collection_in, file_bytes
from llgym.decks.legality import MAX_OWNED_ENTRIES, DeckError, Entry, counted_cards
from llgym.utils.messages import Message

MAX_OWNED = 9999


def read_collection(path: str | os.PathLike[str]) -> dict[str, int]:
    """A file's members and lives as {number: copies}. It may have any form of a deck file."""
    try:
        entries = collection_in(file_bytes(Path(path).expanduser()))
        return owned_cards(_within_limits(entries))
    except DeckError as error:
        raise DeckError(error.problems, os.fspath(path)) from None


def owned_cards(entries: Iterable[Entry]) -> dict[str, int]:
    return counted_cards(_settled(entries), MAX_OWNED)


def _settled(entries: Iterable[Entry]) -> Iterator[Entry]:
    """A blank count is zero. No totals can settle a doubt, so it is a problem."""
    total = 0
    for place, number, copies, problem, doubt in entries:
        count = str(copies).strip() or "0"
        if not number and total and count == str(total):
            continue  # the column's sum, without a label
        total += int(count) if count.isdecimal() and len(count) < 9 else 0
        yield Entry(place, number, count, problem or doubt)


def _within_limits(entries: Iterable[Entry]) -> list[Entry]:
    listed = list(islice(entries, MAX_OWNED_ENTRIES + 1))
    if len(listed) > MAX_OWNED_ENTRIES:
        raise DeckError(Message("owned_entries", limit=MAX_OWNED_ENTRIES))
    if not listed:
        raise DeckError(Message("no_cards"))
    return listed

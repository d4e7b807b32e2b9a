"""Opening a deck file and choosing the reader for its form."""

import functools
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import charset_normalizer

from llgym.decks.formats.deck_log import read_page
from llgym.decks.formats.json import is_one_deck, read_json, read_owned
from llgym.decks.formats.text import read_list
from llgym.decks.formats.yaml import read_yaml
from llgym.decks.legality import DeckError, Entry, Listed
from llgym.utils.messages import Message, reason

MAX_BYTES = 5_000_000
# In order of preference: accented UTF-8 is often valid Shift JIS too.
ENCODINGS = ["utf_8", "utf_16", "cp932"]
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_PAGE_START = re.compile(r"\s*<(?:!|\?|html|head|body|div|meta)", re.IGNORECASE)
_JSON_START = re.compile(r'(?:\s*+/[/*].*+)*+\s*(?:\{\s*["}]|\[\s*[\[{])')  # after any comments
_JSON_CARD = re.compile(r'^[^#\n]*"card_number":', re.MULTILINE)


def read_decks(path: Path | None) -> list[Listed]:
    """The decks of a file, or of standard input. There is at least one."""
    return decks_in(file_bytes(path))


def holds_one_deck(path: Path | None) -> bool:
    text = _text(file_bytes(path))
    return not is_json(text) or is_one_deck(text)


def is_json(text: str) -> bool:
    return not _PAGE_START.match(text) and bool(_JSON_START.match(text) or _JSON_CARD.search(text))


def decoded_text(data: bytes) -> str:
    readings = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
    decoded = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or "\0" in str(decoded):
        raise DeckError(Message("not_text"))
    return _CODE_FENCE.sub("", re.sub(r"\r\n?", "\n", str(decoded)))


def decks_in(data: bytes) -> list[Listed]:
    text = _text(data)
    return read_json(text) if is_json(text) else [_listed(text, collection=False)]


def collection_in(data: bytes) -> Iterable[Entry]:
    text = _text(data)
    return read_owned(text) if is_json(text) else _listed(text, collection=True).entries


def _listed(text: str, collection: bool) -> Listed:
    # The content decides, since people paste any form into a .txt file.
    if _PAGE_START.match(text):
        return read_page(text)
    if re.search(r"""^ *["']?main_deck["']? *:""", text, re.MULTILINE):
        return read_yaml(text, collection)
    return read_list(text, collection)


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise DeckError(Message("large_deck"))
    return decoded_text(data)


def file_bytes(path: Path | None) -> bytes:
    """Enough of a file, or of standard input, to tell that it is too large."""
    try:
        if path is None:
            return _piped(sys.stdin)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DeckError(reason(error.strerror or error)) from None


@functools.lru_cache(maxsize=1)
def _piped(stream: TextIO) -> bytes:
    """Kept, because a command may load its deck more than once."""
    return stream.buffer.read(MAX_BYTES + 1)

"""Card numbers in text as people type it."""

import re
import unicodedata

from llgym.cards.catalogue import catalogue

_WORD = re.compile(r"\w[\w!+-]*", re.ASCII)
_LIKE_A_NUMBER = re.compile(r"PL!|LL-\w+-|[a-z][\w!]{0,9}-(?:[a-z]{2}\d|pr|e)-\w*\d", re.IGNORECASE)
# Word processors and chat programs restyle hyphens and slip in invisible marks.
_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("×✕✖", " x ")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff", "")
)
# What a Japanese keyboard gives for the hyphen. In a name it is a long vowel.
_LONG_DASH = re.compile(r"(?<=[A-Za-z0-9!])[ー―─](?=[A-Za-z0-9])")


def plain(text: str) -> str:
    """Text with full-width and typographic characters replaced by ordinary ones."""
    if text.isascii():
        return text
    return _LONG_DASH.sub("-", unicodedata.normalize("NFKC", text).translate(_PLAIN))


def numbers_in(text: str) -> list[str]:
    """The words of plain text that are card numbers, or are mistyped ones."""
    cards = catalogue()
    return [
        word
        for word in (word.rstrip("-") for word in _WORD.findall(text))
        if word.lower() in cards.by_key
        or (not word.isalnum() and (_LIKE_A_NUMBER.search(word) or cards.find(word)))
    ]

"""Errors in words. They are raised in English, and put into another language where they are shown.

The layers that raise them lie below this one, and an error keeps only its text when it is wrapped
or crosses a process. So a message is recognised by its wording, in `messages/LANGUAGE.toml`.
"""

import functools
import re
import string
import tomllib
from pathlib import Path

from llgym.cards.catalogue import catalogue
from llgym.decks.legality import DeckError
from llgym.text.words import Words
from llgym.utils.printable import printable

MESSAGES = Path(__file__).parent / "messages"
# What bad input or a missing extra raises. Anything else is a bug, and is named as one.
_EXPECTED_ERRORS = (ValueError, OSError, ImportError, RuntimeError)
# These bound the work on a message that quotes a user's text.
_LONGEST, _DEEPEST = 2000, 8
_NUMBERS = ("count", "limit", "nth", "points")


def error_text(error: Exception, language: str = "en") -> str:
    """The message to show a person. It is one line, or one for each of a deck's problems."""
    if isinstance(error, DeckError):
        return "\n  - ".join(translated(line, language) for line in str(error).split("\n  - "))
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    elif isinstance(error, _EXPECTED_ERRORS):
        message = str(error)
    else:
        message = f"unexpected {error!r}; set LLGYM_TRACEBACK=1 for details"
    return translated(printable(message), language)


def translated(message: str, language: str, depth: int = 0) -> str:
    """One of the package's English messages in a language. An unknown one is left as it is."""
    if language == "en" or len(message) > _LONGEST or depth > _DEEPEST:
        return message
    for pattern, wording in _wordings(language):
        if match := pattern.fullmatch(message):
            blanks = match.groupdict().items()
            return wording.format_map({k: _blank(k, v, language, depth) for k, v in blanks})
    return message


def _blank(name: str, text: str, language: str, depth: int) -> str:
    if name == "kind":
        return Words(language).term("card_kind", text)
    if name == "card" and (entry := catalogue().find(text.rpartition("(")[2].rstrip(")"))):
        return Words(language).card(entry.number)
    return translated(text, language, depth + 1) if name in ("why", "where", "card") else text


@functools.cache
def _wordings(language: str) -> list[tuple[re.Pattern[str], str]]:
    sections = tomllib.loads((MESSAGES / f"{language}.toml").read_text("utf-8"))
    wordings = {key: text for section in sections.values() for key, text in section.items()}
    exact_first = sorted(wordings, key=lambda english: "{" in english)
    return [(_pattern(english), wordings[english]) for english in exact_first]


def _pattern(english: str) -> re.Pattern[str]:
    """A blank that begins a message stops at a colon, and so leaves a prefix to be split off."""
    pattern = ""
    for text, name, _, _ in string.Formatter().parse(english):
        pattern += re.escape(text)
        if name:
            anything = ".+?" if pattern else "(?:(?!: ).)+?"
            pattern += f"(?P<{name}>{'[0-9,.]+' if name in _NUMBERS else anything})"
    return re.compile(pattern)

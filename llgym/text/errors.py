"""Errors in words, from the tables in `messages/`."""

import re

from llgym.cards.card import Card
from llgym.cards.catalogue import catalogue
from llgym.decks.legality import DeckError
from llgym.text.words import Words
from llgym.utils.messages import Message, message_table, placed, reason
from llgym.utils.printable import printable

# What bad input or a missing extra raises. Anything else is a bug, and is named as one.
_EXPECTED_ERRORS = (ValueError, OSError, ImportError, RuntimeError)
_LONGEST = 2000  # bounds the work of a pattern on a message that quotes a user's text


def error_text(error: Exception, language: str = "en") -> str:
    """The message to show a person. It is one line, or one for each of a deck's problems."""
    if isinstance(error, DeckError):
        lines = error.lines
    elif isinstance(error, OSError) and error.filename:
        lines = [placed(error.filename, reason(str(error.strerror)))]
    elif isinstance(error, _EXPECTED_ERRORS):
        lines = [reason(error)]
    else:
        lines = [Message("unexpected", error=repr(error))]
    return "\n  - ".join(printable(worded(line, language)) for line in lines)


def worded(message: str, language: str) -> str:
    """A `Message` in a language, or in English if that lacks it. Other text is left as it is."""
    if language == "en" or not isinstance(message, Message):
        return message
    if message.key == "foreign":
        return translated(message, language)
    values = {name: _blank(name, value, language) for name, value in message.values.items()}
    wording = message_table(language)["error"].get(message.key)
    return wording.format_map(values) if wording else message


def _blank(name: str, value: object, language: str) -> object:
    if name == "card" and isinstance(value, str):
        value = catalogue().find(value) or value
    if isinstance(value, Card):
        return Words(language, lambda _: value).card(value.number)
    if name == "kind":
        return Words(language).term("card_kind", str(value))
    return worded(value, language) if isinstance(value, Message) else value


def translated(text: str, language: str) -> str:
    """Text that has no key: the help, and what the system and libraries say."""
    table = message_table(language)
    for pattern, wording in table.get("pattern", {}).items():
        if len(text) <= _LONGEST and (match := re.fullmatch(pattern, text)):
            return match.expand(wording)
    return table.get("exact", {}).get(text, text)

"""The messages of errors that a player can meet. `llgym.text.errors` puts them in a language."""

import functools
import tomllib
from typing import Any, Self

from llgym.utils.paths import PACKAGE
from llgym.utils.printable import printable

MESSAGES = PACKAGE / "text" / "messages"


@functools.cache
def message_table(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((MESSAGES / f"{language}.toml").read_text("utf-8"))


class Message(str):
    """English text that keeps its key and values. An f-string or a `join` would drop them."""

    __slots__ = ("key", "values")
    key: str
    values: dict[str, Any]

    def __new__(cls, key: str, /, **values: object) -> Self:
        message = super().__new__(cls, message_table("en")["error"][key].format_map(values))
        message.key, message.values = key, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return _reading, (str(self), self.key, self.values)


def _reading(english: str, key: str, values: dict[str, Any]) -> Message:
    message = str.__new__(Message, english)
    message.key, message.values = key, values
    return message


def placed(where: object, why: str) -> str:
    """A file or a place, if there is one, and what is wrong there."""
    return Message("at", where=where, why=why) if where else why


def one_line(text: str) -> str:
    """As `printable`, but a message keeps its key."""
    line = printable(text)
    return _reading(line, text.key, text.values) if isinstance(text, Message) else line


def reason(error: BaseException | str, longest: int | None = None) -> Message:
    """What an error says, to put inside another message."""
    text = str(error)
    # A DeckError has lines, and msgspec wraps what a `__post_init__` raises.
    causes = (error, getattr(error, "__cause__", None))
    held = (part for e in causes for name in ("args", "lines") for part in getattr(e, name, ()))
    for part in (error, *held):
        if isinstance(part, Message) and text in (part, printable(part)):
            return _reading(text[:longest], part.key, part.values)
    return Message("foreign", text=text[:longest])

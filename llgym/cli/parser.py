"""An argument parser whose help and errors are in the chosen language."""

import argparse
import functools
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from llgym.text.columns import columns
from llgym.text.errors import translated, worded
from llgym.text.words import ENGLISH, Words, default_language, language_names
from llgym.utils.messages import Message, reason
from llgym.utils.printable import printable

# Each column of a line of examples is a message of its own.
_COLUMN = re.compile(r"\S+(?: \S+)*")


def language_in(argv: Sequence[str] | None) -> str:
    """Found before the real parse, which may already have something to say."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    wishes = parser.parse_known_args(argv)[0].lang, default_language(), ENGLISH.language
    return next(language for language in wishes if language in language_names())


class Parser(argparse.ArgumentParser):
    def __init__(self, language: str, **options: Any) -> None:
        self.language = language
        super().__init__(formatter_class=functools.partial(_Help, language), **options)

    def add_language_option(self) -> None:
        meaning = "the language of the output (default: LLGYM_LANG, or en)"
        self.add_argument("--lang", choices=language_names(), default=self.language, help=meaning)

    def error(self, message: str) -> NoReturn:
        why, error = reason(message), sys.exception()
        if isinstance(error, argparse.ArgumentError) and error.argument_name:
            # argparse keeps only the text of what a `type` raised.
            ours = isinstance(error.__context__, argparse.ArgumentTypeError) and error.__context__
            why = Message("argument", name=error.argument_name, why=reason(ours or error.message))
        blanks = {"command": self.prog, "message": printable(worded(why, self.language))}
        self.exit(2, Words(self.language).say("command", "usage_error", **blanks) + "\n")


class _Help(argparse.RawDescriptionHelpFormatter):
    def __init__(self, language: str, prog: str) -> None:
        super().__init__(prog)
        self._words = Words(language)

    def _said(self, text: str | None) -> str | None:
        if not text:
            return text
        for game in ("play", "replay"):
            text = text.replace(ENGLISH.say(game, "controls"), self._words.say(game, "controls"))
        return _COLUMN.sub(lambda column: translated(column[0], self._words.language), text)

    def start_section(self, heading: str | None) -> None:
        super().start_section(self._said(heading))

    def add_text(self, text: str | None) -> None:
        super().add_text(self._said(text))

    def _get_help_string(self, action: argparse.Action) -> str | None:
        return self._said(action.help)

    def _split_lines(self, text: str, width: int) -> list[str]:
        """argparse counts letters, and most Japanese ones take two columns."""
        return super()._split_lines(text, width * len(text) // max(columns(text), 1) or width)

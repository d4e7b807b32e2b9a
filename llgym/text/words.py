"""Looks up and fills in the words of one language. All that differs by language is in its table."""

import functools
import os
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from llgym.cards.card import Card
from llgym.cards.catalogue import card
from llgym.utils.messages import Message
from llgym.utils.printable import quoted

LANGUAGES = Path(__file__).parent / "languages"


def language_names() -> list[str]:
    return sorted(path.stem for path in LANGUAGES.glob("*.toml"))


def default_language() -> str:
    """The language of the command line and of an environment's `render`."""
    return os.environ.get("LLGYM_LANG") or "en"


@functools.cache
def _table(language: str) -> dict[str, Any]:
    """A language's entries, and the English of any that it lacks."""
    if language not in language_names():
        known = ", ".join(language_names())
        raise ValueError(Message("unknown_language", name=quoted(language), names=known))
    own = tomllib.loads((LANGUAGES / f"{language}.toml").read_text("utf-8"))
    english = own if language == "en" else _table("en")
    return {section: entries | own.get(section, {}) for section, entries in english.items()}


class Words:
    """A language, and the way to find a card by its number: a replay brings its own cards."""

    def __init__(self, language: str = "en", lookup: Callable[[str], Card] = card) -> None:
        self.language, self.lookup = language, lookup

    def entry(self, section: str, key: str) -> Any:
        entry = _table(self.language)[section].get(key)
        if entry is None:
            raise ValueError(f"there are no words for the {section} {quoted(key)}")
        return entry

    def say(self, section: str, key: str, /, **values: object) -> str:
        """An entry with its blanks filled in. One with two forms goes by the value `count`."""
        entry = self.entry(section, key)
        if isinstance(entry, dict):
            entry = entry["one" if values.get("count") == 1 else "other"]
        return entry.format_map(values)

    def say_if(self, wanted: object, section: str, key: str, /, **values: object) -> str:
        return self.say(section, key, **values) if wanted else ""

    def in_place_of(self, text: str, section: str, key: str) -> str:
        """This language's entry if `text` is the English one, and otherwise `text`."""
        return self.say(section, key) if text == ENGLISH.say(section, key) else text

    def term(self, section: str, name: str) -> str:
        """The word for a name, or the name itself where the table has none."""
        return _table(self.language)[section].get(name, name)

    def listed(self, texts: Iterable[str], separator: str = "comma") -> str:
        return self.say("list", separator).join(filter(None, texts))

    def grouped(self, texts: Iterable[str]) -> list[str]:
        copies = Counter(texts).items()
        return [self.say("list", "copies", text=text, count=count) for text, count in copies]

    def name(self, number: str) -> str:
        entry = self.lookup(number)
        return self.say("card", "name", name=entry.name, name_ja=entry.name_ja or entry.name)

    def names(self, numbers: Iterable[str]) -> str:
        return self.listed(self.grouped(map(self.name, numbers)))

    def card(self, number: str) -> str:
        return self.say("card", "in_full", name=self.name(number), number=number)

    def card_count(self, count: int) -> str:
        return self.say("card", "count", count=count)

    def icons(self, icons: Mapping[str, int]) -> str:
        counted = (
            self.say("list", "icons", count=count, icon=self.term("icon", name))
            for name, count in icons.items()
        )
        return self.listed(counted) or self.say("list", "no_icons")


ENGLISH = Words()


def in_every_language(section: str, name: str) -> list[str]:
    return [name, *(_table(each).get(section, {}).get(name, name) for each in language_names())]

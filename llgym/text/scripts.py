"""Abilities in a language other than English, composed from the phrases of their scripts.

`abilities/LANGUAGE.toml` has a wording for each template of the ability language, and says how one
is written.
"""

import functools
import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from llgym.cards.catalogue import Catalogue, catalogue
from llgym.text.words import LANGUAGES, Words
from llgym.utils.cache import read_cached, store_cached
from llgym.utils.paths import PACKAGE, cache_folder
from llgym.utils.printable import printable

if TYPE_CHECKING:
    from llgym.cards.language.grammar import Tree

ABILITIES = Path(__file__).parent / "abilities"
_OPTIONAL = re.compile(r"\[([^]|]*)\|?([^]]*)]")
_BLANK = re.compile(r"\{(\d)(?:\+([^}]*))?}")


def script_text(script: str, words: Words) -> str:
    """A script, or a part that a choice offers. One that no loaded card has is left as it is."""
    return printable(script and _wordings(words.language, catalogue()).get(script, script))


@functools.lru_cache(maxsize=4)
def _wordings(language: str, cards: Catalogue) -> dict[str, str]:
    """Parsing every script takes seconds, so the result is kept on disk."""
    sources = [folder / f"{language}.toml" for folder in (ABILITIES, LANGUAGES)]
    sources += [Path(__file__), *sorted((PACKAGE / "cards" / "language").rglob("*.py"))]
    if not sources[0].exists():
        return {}
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    digest.update(repr(cards.by_id).encode())
    path = cache_folder() / f"scripts-{language}-{digest.hexdigest()[:16]}.json"
    if data := read_cached(path):
        return json.loads(data)
    wordings = Composer(language, cards).every_script()
    store_cached(path, json.dumps(wordings).encode())
    return wordings


class Composer:
    def __init__(self, language: str, cards: Catalogue) -> None:
        self._table = tomllib.loads((ABILITIES / f"{language}.toml").read_text("utf-8"))
        self._cards, self._names = list(cards.by_id.values()), {}
        words = Words(language, {card.number: card for card in self._cards}.__getitem__)
        for card in reversed(self._cards):
            self._names[card.name] = words.name(card.number)
            self._names |= {name: words.term("group", name) for name in card.groups}
            self._names |= {name: words.term("unit", name) for name in card.units}
        self._names |= self._table["names"]
        self._joining, self._finishing = (
            [(re.compile(pattern), new) for pattern, new in self._table[rules].items()]
            for rules in ("joining", "finishing")
        )
        self._found: dict[str, str] = {}

    def every_script(self) -> dict[str, str]:
        """The cards' scripts, and the parts of them that a player is shown alone."""
        # A start from the cache needs no parser.
        from llgym.cards.language.grammar import Vocabulary, parse

        cards = self._cards
        vocabulary = Vocabulary(
            [(name, "character") for card in cards for name in card.characters]
            + [(name, "unit") for card in cards for name in card.units]
            + [(name, "group") for card in cards for name in card.groups]
        )
        for script in dict.fromkeys(script for card in cards for script in card.abilities):
            self._keep(script, self._part(parse(script, vocabulary)))
        return self._table["names"] | self._found

    def _keep(self, script: str, text: str) -> None:
        self._found[script] = _rewritten(text, self._finishing)

    def _part(self, part: Any, joiner: str = "") -> str:
        if part is None:
            return ""
        if isinstance(part, list):
            return joiner.join(map(self._part, part))
        if isinstance(part, int):
            return str(part)
        return self._names.get(part, part) if isinstance(part, str) else self._phrase(part)

    def _phrase(self, tree: "Tree") -> str:
        def chosen(optional: re.Match[str]) -> str:
            places = (int(place) for place, _ in _BLANK.findall(optional[1]))
            return optional[1 if all(tree.parts[at] not in (None, []) for at in places) else 2]

        def filled(blank: re.Match[str]) -> str:
            return self._part(tree.parts[int(blank[1])], blank[2] or "")

        text = _BLANK.sub(filled, _OPTIONAL.sub(chosen, self._wording(tree)))
        text = _rewritten(text, self._joining) if "<" in text else text
        if tree.phrase.category in self._table["shown_alone"]:
            self._keep(tree.text, text)
        return text

    def _wording(self, tree: "Tree") -> str:
        entry = self._table["phrases"][tree.phrase.category][tree.phrase.template]
        if isinstance(entry, str):
            return entry
        words = [part for part in tree.parts if isinstance(part, str)] + tree.text.split()[:1]
        keys = (key for word in words for key in (word, word.removesuffix("s")) if key in entry)
        return entry[next(keys, "otherwise")]


def _rewritten(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, new in rules:
        text = pattern.sub(new, text)
    return text

"""Phrases, and the parser that is built from their templates.

In a template, `{name}` is a phrase of that category, `{name+and}` is a list of them joined by that
word, `{name*}` is any number of them, `a|b` is either word, `<a|b>` also passes the word on,
`word(s)` may end in s, and `[...]` is optional. The longest match wins.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

import parsy

from llgym.cards.language.nodes import Effect, as_step
from llgym.utils.messages import Message
from llgym.utils.printable import printable

F = TypeVar("F", bound=Callable[..., Any])
MAX_SCRIPT_LENGTH = 1000
MAX_DEPTH = 64  # of phrases inside one another
TOO_DEEP = "expected fewer clauses inside one another"


class ScriptError(ValueError):
    def __init__(self, message: str, column: int | None = None) -> None:
        super().__init__(message)
        self.column = column


class Token(NamedTuple):
    kind: str
    text: str
    start: int


class Phrase(NamedTuple):
    category: str
    template: str
    meaning: Callable[..., Any]


class Tree(NamedTuple):
    phrase: Phrase
    parts: list[Any]
    start: int
    text: str


_WORDED = ("option", "alternative", "gained_ability", "delayed")  # shown to players as written
# What an error calls the categories whose own names would not help.
_EXPECTED = {
    name: description
    for description, names in {
        "an effect": "action actions alternative clause clauses cost delayed option sentences",
        "a timing, such as `on enter`": "ability gained_ability",
        "a description of cards": "cards description descriptions selection subject",
        "an amount": "comparison counted how_many tally term",
        "a condition": "test tests",
        "a property": "properties",
        "an option in brackets": "bracketed",
        "`top` or `bottom`": "deck_end",
        "`active energy` or `waiting energy`": "new_energy",
        "hearts, such as `2 [pink]`": "heart_count",
        "hearts or blades": "icons",
        "a number with + or -": "signed",
        "words in quotes": "quoted",
    }.items()
    for name in names.split()
}
PHRASES: dict[str, list[Phrase]] = defaultdict(list)
# Categories that are one token, and how to read it.
_TERMINALS: dict[str, Callable[[str], Any]] = {
    "number": int,
    "signed": int,
    "icon": lambda text: text[1:-1],
    "quoted": lambda text: text[1:-1],
    "group": str,
    "unit": str,
    "character": str,
}


def phrase(category: str, *templates: str) -> Callable[[F], F]:
    """Add templates whose meaning is what the function makes of their parts."""

    def register(meaning: F) -> F:
        PHRASES[category] += [Phrase(category, template, meaning) for template in templates]
        return meaning

    return register


def fixed(category: str, meanings: dict[str, Any]) -> None:
    """Add templates without parts."""
    for template, value in meanings.items():
        phrase(category, template)(functools.partial(lambda value: value, value))


def same(category: str, *templates: str) -> None:
    """Add templates that mean what their one part means."""
    phrase(category, *templates)(lambda part: part)


class Vocabulary:
    """The names that a script may use, each with its kind: group, unit or character."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self.kinds = {name: kind for name, kind in names if name.strip()}
        listed = "|".join(map(re.escape, sorted(self.kinds, key=len, reverse=True)))
        self.pattern = re.compile(
            rf"(?P<name>(?:{listed})(?!\w))|(?P<signed>[+-][0-9]{{1,2}}\b)"
            r'|(?P<number>[0-9]{1,2}\b)|(?P<icon>\[\w+\])|(?P<quoted>"[^"]+")'
            r"|(?P<word>non-|[\w']+|\S)"
        )

    def tokens(self, text: str) -> list[Token]:
        return [
            Token(self.kinds.get(match[0]) or match.lastgroup or "", match[0], match.start())
            for match in self.pattern.finditer(text)
        ]


class _Stream(list[Token]):
    """Tokens, with the script's text and what each category has matched at each place."""

    text: str
    matches: dict[tuple[str, int], Any]


def _spellings(pattern: str) -> list[str]:
    words = pattern.split("|")
    return [w.replace("(s)", end) for w in words for end in (("", "s") if "(s)" in w else ("",))]


def _word(pattern: str) -> parsy.Parser:
    words = _spellings(pattern)
    test = parsy.test_item(lambda token: token.text in words, f"`{words[0]}`")
    return test.map(lambda token: token.text)


def _hole(text: str) -> parsy.Parser:
    name, _, joiner = text.partition("+")
    if name.endswith("*"):
        return _category(name[:-1]).many()
    return _category(name).sep_by(_word(joiner), min=1) if joiner else _category(name)


def _sequence(template: str) -> tuple[parsy.Parser, int]:
    """A parser that gives a list of the template's parts, and how many those are."""
    parsers, size = [], 0
    for piece in re.findall(r"\[[^]]*]|\S+", template):
        if piece[0] == "[":
            inner, parts = _sequence(piece[1:-1])
            parsers.append(inner.optional([None] * parts))
            size += parts
        elif piece[0] in "{<":
            inner = _hole(piece[1:-1]) if piece[0] == "{" else _word(piece[1:-1])
            parsers.append(inner.map(lambda part: [part]))
            size += 1
        else:
            parsers.append(_word(piece).result([]))
    return parsy.seq(*parsers).map(lambda lists: [part for some in lists for part in some]), size


@functools.cache
def _alternatives(name: str) -> list[tuple[Phrase, list[str], parsy.Parser]]:
    found = []
    for entry in PHRASES[name]:
        first = entry.template.split()[0]
        starts = [] if first[0] in "[{" else _spellings(first.strip("<>"))
        found.append((entry, starts, _sequence(entry.template)[0]))
    return found


@functools.cache
def _category(name: str) -> parsy.Parser:
    description = _EXPECTED.get(name) or f"{'an' if name[0] in 'aeio' else 'a'} {name}"
    if name in _TERMINALS:
        test = parsy.test_item(lambda token: token.kind == name, description)
        return test.map(lambda token: _TERMINALS[name](token.text))

    def longest(stream: _Stream, index: int) -> Any:
        if (name, index) not in stream.matches:
            best = failure = parsy.Result.failure(index, description)
            word = stream[index].text if index < len(stream) else ""
            for entry, starts, parser in _alternatives(name):
                if starts and word not in starts:
                    continue
                result = parser(stream, index)
                if result.furthest > index:
                    failure = failure.aggregate(result)
                if result.status and result.index > best.index:
                    start, last = stream[index].start, stream[result.index - 1]
                    text = stream.text[start : last.start + len(last.text)]
                    best = parsy.Result.success(
                        result.index, Tree(entry, result.value, start, text)
                    )
            stream.matches[name, index] = best.aggregate(failure)
        return stream.matches[name, index]

    return parsy.Parser(longest)


@functools.cache
def _known_words() -> set[str]:
    templates = " ".join(entry.template for entries in PHRASES.values() for entry in entries)
    pieces = re.sub(r"\{[^+}]*\+?|[][<>}]", " ", templates).split()
    return {word for piece in pieces for word in _spellings(piece)}


def has_unknown_word(text: str, vocabulary: Vocabulary) -> bool:
    """A test that is far quicker than parsing, and finds most mistakes."""
    words = {match[0] for match in vocabulary.pattern.finditer(text) if match.lastgroup == "word"}
    return not words <= _known_words()


def parse(text: str, vocabulary: Vocabulary) -> Tree:
    if len(text) > MAX_SCRIPT_LENGTH:
        raise ScriptError(f"expected at most {MAX_SCRIPT_LENGTH} characters")
    stream = _Stream(vocabulary.tokens(text))
    stream.text, stream.matches = text, {}
    try:
        result = (_category("ability") << parsy.eof.desc("the end"))(stream, 0)
    except RecursionError:
        raise ScriptError(TOO_DEEP) from None
    if result.status:
        return result.value
    found = stream[result.furthest] if result.furthest < len(stream) else None
    expected = ", ".join(sorted(result.expected))
    seen = f"`{printable(found.text[:60])}`" if found else "the end"
    problem = Message("script_syntax", wanted=expected, given=seen)
    raise ScriptError(problem, found.start if found else len(text))


def meaning(part: Any, depth: int = 0) -> Any:
    """What a tree means, from its leaves up."""
    if isinstance(part, list):
        return [meaning(item, depth) for item in part]
    if not isinstance(part, Tree):
        return part
    if depth > MAX_DEPTH:
        raise ScriptError(TOO_DEEP, part.start)
    try:
        value = part.phrase.meaning(*meaning(part.parts, depth + 1))
    except ScriptError as error:
        error.column = part.start if error.column is None else error.column
        raise

    if isinstance(value, Effect):
        value = value.worded(part.text)
    elif part.phrase.category == "clause":
        value = as_step(part.text, value)
    return (value, part.text) if part.phrase.category in _WORDED else value

"""Finding cards by their names, their printed values and what their abilities do."""

import difflib
import functools
import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from llgym.cards.card import COLOURS, Card, CardError
from llgym.cards.catalogue import card, catalogue, number_key
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Tables
from llgym.core.codes import DECK_SIZE, Does, Kind
from llgym.core.records import code_names
from llgym.text.words import in_every_language
from llgym.utils.messages import Message
from llgym.utils.printable import quoted

TIMINGS, EFFECTS = ({name: bit for bit, name in code_names(c).items()} for c in (Kind, Does))
_OF_THE_DECK = Message("cards_of_deck")
_RANGE = re.compile(r"(\d{1,3})(?:(\+)|-(\d{1,3}))?")
Test = Callable[[Card], object]


def find_cards(
    text: str = "",
    *,
    kind: str | None = None,
    group: str | None = None,
    unit: str | None = None,
    cost: int | str | None = None,
    score: int | str | None = None,
    hearts: int | str | None = None,
    timing: str | None = None,
    effect: str | None = None,
) -> list[Card]:
    """The cards that pass every test given, in id order. `text` is any part of a name or number.

    A number may be a range: "2-4" or "9+". `hearts` is a total, or colours as in "pink:2+,blue";
    a live's are its needs. `effect` is one of `EFFECTS`, or any words of a script.
    """
    cards = catalogue().by_id.values()
    tests = list(_heart_tests(str(hearts))) if hearts is not None else []
    if kind is not None:
        tests.append(_having("kind", kind, DECK_SIZE, lambda entry: [entry.kind]))
    for name, given in (("groups", group), ("units", unit)):
        if given is not None:
            labels = operator.attrgetter(name)
            known = dict.fromkeys(label for entry in cards for label in labels(entry))
            tests.append(_having(name[:-1], given, known, labels))
    for name, amount in (("cost", cost), ("score", score)):
        if amount is not None:
            tests.append(_within(name, amount, operator.attrgetter(name)))
    if timing is not None or effect is not None:
        tests.append(_ability_test(timing, effect))
    return [entry for entry in matching(cards, text) if all(test(entry) for test in tests)]


def matching(cards: Iterable[Card], query: str) -> list[Card]:
    """The cards whose number or names hold every word."""
    words = _words(query)
    return [
        entry
        for entry in cards
        if all(any(word in _folded(label) for label in _labels(entry)) for word in words)
    ]


def search(query: str) -> list[Card]:
    """The cards that a number or a name stands for. If there are none, it names the nearest."""
    if exact := catalogue().find(query):
        return [exact]
    words = _words(query)
    if not words:
        raise CardError(Message("empty_query"))
    cards = catalogue().by_id.values()
    if found := matching(cards, query):
        return found
    if words[0].startswith(("pl!", "ll-")):
        return [card(query)]  # raises, naming the nearest number
    names = {_folded(name): name for entry in cards for name in (entry.name, entry.name_ja)}
    close = difflib.get_close_matches("".join(words), names, n=1, cutoff=0.5)
    unknown = Message("no_match", query=quoted(query))
    raise CardError(
        Message("nearest_name", why=unknown, name=names[close[0]]) if close else unknown
    )


def named_among(numbers: Iterable[str], query: str, where: str = _OF_THE_DECK) -> list[Card]:
    """Those of a few cards that a number or a name stands for. There is at least one."""
    cards, query = [card(number) for number in numbers], str(getattr(query, "number", query))
    named = [entry for entry in cards if _folded(query) in map(_folded, _labels(entry))]
    found = named or (matching(cards, query) if query.strip() else [])
    if not found:
        raise CardError(Message("none_among", where=where, query=quoted(query)))
    return found


def taken_from(
    copies: Mapping[str, int], queries: Iterable[str], where: str = _OF_THE_DECK
) -> list[Card]:
    """One copy for each number or name, which must stand for just one of these cards."""
    if isinstance(queries, str):
        raise TypeError(f"expected a list of cards, not {quoted(queries)}")
    left, taken = Counter(copies), []
    for query in queries:
        entry, *others = named_among(copies, query, where)
        if others:
            listed = ", ".join(map(str, [entry, *others]))
            raise CardError(Message("ambiguous", query=quoted(query), cards=listed))
        if left[entry.number] < 1:
            raise CardError(Message("too_few_copies", where=where, card=entry))
        left[entry.number] -= 1
        taken.append(entry)
    return taken


def effects_of(entry: Card) -> list[str]:
    """The names in `EFFECTS` of what a card's scripts contain."""
    does = functools.reduce(operator.or_, (does for _, does in _ability_bits(entry)), 0)
    return [name for name, bit in EFFECTS.items() if does & bit]


def _ability_bits(entry: Card) -> list[tuple[int, int]]:
    """Each ability's timings and effects."""
    tables = Tables.from_buffer(card_tables().data)
    compiled = tables.cards[entry.id]
    own = tables.abilities[compiled.first_ability : compiled.first_ability + compiled.ability_count]
    return [(ability.kinds, ability.does) for ability in own]


def _ability_test(timing: str | None, effect: str | None) -> Test:
    """One and the same ability must have both."""
    kinds = sum(TIMINGS[name] for name in _choices("timing", timing, TIMINGS)) if timing else -1
    wanted, words = EFFECTS.get(_folded(effect or "")), _folded(effect or "")

    def test(entry: Card) -> bool:
        return any(
            own_kinds & kinds and (does & wanted if wanted else words in _folded(script))
            for (own_kinds, does), script in zip(
                _ability_bits(entry), entry.abilities, strict=False
            )
        )

    return test


def _heart_tests(given: str) -> Iterator[Test]:
    for part in re.split(r"[,\s]+", given.strip()):
        colour, _, amount = part.partition(":")
        if colour[:1].isdigit():
            colour, amount = "", part
        known = (*COLOURS, "any")
        colours = _choices("heart colour", colour, known) if colour else known

        def count(entry: Card, colours: Iterable[str] = colours) -> int:
            return sum((entry.hearts or entry.needs).get(name, 0) for name in colours)

        yield _within("hearts", amount or "1+", count)


def _within(name: str, given: int | str, value: Callable[[Card], int | None]) -> Test:
    if not (parts := _RANGE.fullmatch(_folded(str(given)))):
        raise CardError(Message("bad_range", name=name, given=quoted(given)))
    wanted = range(int(parts[1]), 1000 if parts[2] else int(parts[3] or parts[1]) + 1)
    return lambda entry: value(entry) in wanted


def _having(
    name: str, given: str, known: Iterable[str], labels: Callable[[Card], Iterable[str]]
) -> Test:
    wanted = set(_choices(name, given, known))
    return lambda entry: wanted.intersection(labels(entry))


def _choices(name: str, given: str, known: Iterable[str]) -> list[str]:
    """The one that was typed, or else all that it is a part of. Punctuation does not count."""

    def bare(text: str) -> str:
        return re.sub(r"[\W_]", "", _folded(text).replace("μ's", "muse").replace("mu's", "muse"))

    section = "card_kind" if name == "kind" else name
    spellings = {label: list(map(bare, in_every_language(section, label))) for label in known}
    typed = bare(given)
    found = [label for label, names in spellings.items() if typed in names]
    found = found or [
        label for label, names in spellings.items() if typed and typed in " ".join(names)
    ]
    if not found:
        raise CardError(
            Message("no_choice", name=name, given=quoted(given), names=", ".join(known))
        )
    return found


def _folded(text: str) -> str:
    """Text without case, width or spaces: Japanese names are written with and without a space."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _words(query: str) -> list[str]:
    return [_folded(number_key(word)) for word in query.split()]


def _labels(entry: Card) -> tuple[str, ...]:
    return entry.number, entry.name, entry.name_ja

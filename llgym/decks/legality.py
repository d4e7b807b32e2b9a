"""What makes a deck legal."""

import functools
import tomllib
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from llgym.cards.catalogue import card, catalogue, nearest_key, number_key
from llgym.core.codes import DECK_SIZE, MAX_COPIES
from llgym.utils.messages import Message, one_line, placed
from llgym.utils.paths import DATA
from llgym.utils.printable import printable, quoted

ENERGY_DECK_SIZE = 12
MAX_POINTS = 9
MAX_ENTRIES = 200
MAX_OWNED_ENTRIES = 30_000
MAX_SHOWN = 30  # problems in one message
MAX_HINTS = 5  # finding the nearest number is slow


class DeckError(ValueError):
    """A deck is illegal or cannot be read. `problems` lists everything that is wrong."""

    def __init__(self, problems: str | Iterable[str], source: str = "") -> None:
        self.problems = tuple(map(one_line, [problems] if isinstance(problems, str) else problems))
        self.source = printable(source)
        super().__init__(self.problems, self.source)

    @property
    def lines(self) -> list[str]:
        if len(self.problems) == 1:
            return [placed(self.source, self.problems[0])]
        shown = [*self.problems[:MAX_SHOWN], *["..."] * (len(self.problems) > MAX_SHOWN)]
        return [placed(self.source, Message("problems", count=len(self.problems))), *shown]

    def __str__(self) -> str:
        return "\n  - ".join(self.lines)


class Entry(NamedTuple):
    """Copies of one card as a player listed them, or the reason that a line is unreadable."""

    place: str
    number: str = ""
    copies: object = 1
    problem: str = ""
    doubt: str = ""  # a problem only if a deck's totals are wrong; with no number, nothing counts


class Listed(NamedTuple):
    """A deck as a file has it, which may not be legal. The name is empty if the file gives none."""

    name: str
    entries: Iterable[Entry]


class Draft(NamedTuple):
    """A deck that may be unfinished. `doubts` name the lines that may be the reason."""

    name: str
    cards: dict[str, int]
    doubts: list[str]


@functools.cache
def energy_numbers() -> dict[str, str]:
    """The number of every energy card, by its key."""
    sets = tomllib.loads((DATA / "energy.toml").read_text("utf-8"))
    numbers = [f"{name}-{serial}" for name, serials in sets.items() for serial in serials.split()]
    return {number_key(number): number for number in numbers}


def legal_cards(entries: Iterable[Entry], enforce_points: bool = False) -> dict[str, int]:
    """The main deck as {number: copies}, or a DeckError with every problem."""
    listed = _deck_entries(entries)
    cards, energy, problems = _counted(listed)
    if wrong_totals := _count_problems(+cards, energy):
        problems += [*_doubts(listed), *wrong_totals]
    if enforce_points and points(cards) > MAX_POINTS:
        costly = [f"{n} x {cards[n]} at {card(n).points}" for n in +cards if card(n).points]
        problems.append(
            Message("over_points", points=points(cards), limit=MAX_POINTS, cards=", ".join(costly))
        )
    if problems:
        raise DeckError(problems)
    return dict(+cards)


def draft_of(deck: Listed) -> Draft:
    """Its totals may be wrong, but an entry that cannot be read raises a DeckError."""
    listed = _deck_entries(deck.entries)
    cards = counted_cards(listed)
    return Draft(deck.name, cards, _doubts(listed) if _count_problems(Counter(cards), 0) else [])


def _deck_entries(entries: Iterable[Entry]) -> list[Entry]:
    listed = list(islice(entries, MAX_ENTRIES + 1))
    if not any(entry.number or entry.problem for entry in listed):
        raise DeckError(Message("no_cards"))
    if len(listed) > MAX_ENTRIES:
        raise DeckError(Message("deck_entries", limit=MAX_ENTRIES))
    return listed


def _doubts(entries: list[Entry]) -> list[str]:
    return [placed(entry.place, entry.doubt) for entry in entries if entry.doubt]


def counted_cards(entries: Iterable[Entry], most: int = 99) -> dict[str, int]:
    """Any number of members and lives as {number: copies}, or a DeckError with every problem."""
    cards, _, problems = _counted(entries, most)
    if problems:
        raise DeckError(problems)
    return dict(+cards)


def number_problem(number: str, earlier_problems: int) -> str:
    """Empty for the number of a member, a live or an energy card."""
    if catalogue().find(number) or number_key(number) in energy_numbers():
        return ""
    unknown = Message("unknown_number", number=quoted(number))
    nearest = earlier_problems < MAX_HINTS and _nearest(number)
    return Message("nearest_card", why=unknown, card=nearest) if nearest else unknown


def _counted(entries: Iterable[Entry], most: int = 99) -> tuple[Counter[str], int, list[str]]:
    """The cards, the number of energy cards, and what is wrong with the entries."""
    problems: list[str] = []
    cards: Counter[str] = Counter()
    energy = 0
    for place, number, copies, problem, doubt in entries:
        if doubt and not number:
            continue
        if problem := problem or number_problem(number, len(problems)):
            pass
        elif (count := _whole_number(copies)) is None or count > most:
            problem = Message("bad_count", number=number, limit=most, given=quoted(copies))
        elif known := catalogue().find(number):
            cards[known.number] += count
        else:
            energy += count
        if problem:
            problems.append(placed(place, problem))
    return cards, energy, problems


def points(cards: dict[str, int]) -> int:
    return sum(card(number).points * copies for number, copies in cards.items())


def _count_problems(cards: Counter[str], energy: int) -> list[str]:
    problems: list[str] = [
        Message("over_copies", count=copies, card=card(number), limit=MAX_COPIES)
        for number, copies in cards.items()
        if copies > MAX_COPIES
    ]
    for kind, needed in DECK_SIZE.items():
        found = sum(copies for number, copies in cards.items() if card(number).kind == kind)
        if found != needed:
            problems.append(Message("kind_total", count=found, kind=kind, needed=needed))
    if energy not in (0, ENERGY_DECK_SIZE):
        problems.append(Message("energy_total", count=energy, needed=ENERGY_DECK_SIZE))
    return problems


def _whole_number(copies: object) -> int | None:
    # Spreadsheets write 4 as 4.0.
    whole, _, fraction = str(copies).strip().partition(".")
    return int(whole) if whole.isdecimal() and len(whole) <= 9 and not fraction.strip("0") else None


def _nearest(number: str) -> object:
    energy = {key: Message("energy_card", number=each) for key, each in energy_numbers().items()}
    known = catalogue().by_key | energy
    return known.get(nearest_key(number, known) or "")

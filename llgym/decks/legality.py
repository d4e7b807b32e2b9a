"""What makes a deck legal."""

import functools
import tomllib
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from llgym.cards.catalogue import card, catalogue, nearest_key, number_key
from llgym.core.codes import DECK_SIZE, MAX_COPIES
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
        self.problems = tuple(map(printable, [problems] if isinstance(problems, str) else problems))
        self.source = printable(source)
        super().__init__(self.problems, self.source)

    def __str__(self) -> str:
        prefix = f"{self.source}: " if self.source else ""
        if len(self.problems) == 1:
            return prefix + self.problems[0]
        shown = [*self.problems[:MAX_SHOWN], *["..."] * (len(self.problems) > MAX_SHOWN)]
        return "\n  - ".join([f"{prefix}{len(self.problems)} problems", *shown])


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


@functools.cache
def energy_numbers() -> dict[str, str]:
    """The number of every energy card, by its key."""
    sets = tomllib.loads((DATA / "energy.toml").read_text("utf-8"))
    numbers = [f"{name}-{serial}" for name, serials in sets.items() for serial in serials.split()]
    return {number_key(number): number for number in numbers}


def legal_cards(entries: Iterable[Entry], enforce_points: bool = False) -> dict[str, int]:
    """The main deck as {number: copies}, or a DeckError with every problem."""
    listed = list(islice(entries, MAX_ENTRIES + 1))
    if not any(entry.number or entry.problem for entry in listed):
        raise DeckError("no cards found; expected lines such as `4 x PL!-sd1-001`")
    if len(listed) > MAX_ENTRIES:
        raise DeckError(f"more than {MAX_ENTRIES} entries, too many for one deck")

    cards, energy, problems = _counted(listed)
    if wrong_totals := _count_problems(+cards, energy):
        problems += [f"{entry.place}: {entry.doubt}" for entry in listed if entry.doubt]
        problems += wrong_totals
    if enforce_points and points(cards) > MAX_POINTS:
        costly = [f"{n} x {cards[n]} at {card(n).points}" for n in +cards if card(n).points]
        problems.append(
            f"{points(cards)} points, at most {MAX_POINTS} allowed: {', '.join(costly)}"
        )
    if problems:
        raise DeckError(problems)
    return dict(+cards)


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
    hint = _nearest(number) if earlier_problems < MAX_HINTS else ""
    return f"unknown card number {quoted(number)}{hint}"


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
            problem = f"{number} needs a count from 0 to {most}, not {quoted(copies)}"
        elif known := catalogue().find(number):
            cards[known.number] += count
        else:
            energy += count
        if problem:
            problems.append(f"{place}: {problem}" if place else problem)
    return cards, energy, problems


def points(cards: dict[str, int]) -> int:
    return sum(card(number).points * copies for number, copies in cards.items())


def _count_problems(cards: Counter[str], energy: int) -> list[str]:
    problems = [
        f"{copies} copies of {card(number)}, at most {MAX_COPIES} allowed across rarities"
        for number, copies in cards.items()
        if copies > MAX_COPIES
    ]
    for kind, needed in DECK_SIZE.items():
        found = sum(copies for number, copies in cards.items() if card(number).kind == kind)
        if found != needed:
            problems.append(f"{found} {kind} cards, a deck needs exactly {needed}")
    if energy not in (0, ENERGY_DECK_SIZE):
        problems.append(f"{energy} energy cards, list exactly {ENERGY_DECK_SIZE} or none")
    return problems


def _whole_number(copies: object) -> int | None:
    # Spreadsheets write 4 as 4.0.
    whole, _, fraction = str(copies).strip().partition(".")
    return int(whole) if whole.isdecimal() and len(whole) <= 9 and not fraction.strip("0") else None


def _nearest(number: str) -> str:
    known = {key: str(entry) for key, entry in catalogue().by_key.items()}
    known |= {key: f"the energy card {energy}" for key, energy in energy_numbers().items()}
    nearest = nearest_key(number, known)
    return f"; the nearest is {known[nearest]}" if nearest else ""

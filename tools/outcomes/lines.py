"""The recorded lines: a file for each card file, a line for each trial."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from llgym import Card
from llgym.cards.card import read_cards
from llgym.utils.paths import DATA
from tools.outcomes.bench import Bench
from tools.outcomes.trial import Trial
from tools.outcomes.wording import NOTHING

FOLDER = Path(__file__).resolve().parents[2] / "tests" / "cards" / "outcomes"
SETS = sorted(path.stem for path in (DATA / "cards").glob("*.toml"))
HEADER = "# ability | position | moves | outcome. See docs/contributing.md#recorded-outcomes.\n"


class Ability(NamedTuple):
    card: Card
    place: int

    @property
    def script(self) -> str:
        return self.card.abilities[self.place]

    def __str__(self) -> str:
        return f"{self.card.number} #{self.place + 1}"


class Line(NamedTuple):
    trial: Trial
    outcome: str

    def __str__(self) -> str:
        return f"{self.trial} | {self.outcome}"


def acts(lines: list[Line]) -> bool:
    return any(line.outcome != NOTHING for line in lines)


def abilities_of(name: str) -> list[Ability]:
    cards = read_cards(DATA / "cards" / f"{name}.toml")
    return [Ability(card, place) for card in cards for place in range(len(card.abilities))]


def read_lines(name: str) -> dict[str, list[Line]]:
    """By the ability's name."""
    path = FOLDER / f"{name}.txt"
    lines = defaultdict(list)
    for text in path.read_text("utf-8").splitlines()[1:] if path.exists() else ():
        ability, position, moves, outcome = text.split(" | ")
        lines[ability].append(Line(Trial.parse(position, moves), outcome))
    return lines


def write_lines(name: str, lines: dict[str, list[Line]]) -> None:
    texts = [f"{ability} | {line}\n" for ability in sorted(lines) for line in lines[ability]]
    if texts:
        (FOLDER / f"{name}.txt").write_text(HEADER + "".join(texts), "utf-8")


def replay(card: Card, script: str, trials: list[Trial]) -> list[Line]:
    """What the trials give if this is the card's script."""
    lines = []
    with Bench(card).open() as bench:
        bench.add_script(script)
        for trial in trials:
            bench.set_up(trial)
            lines.append(Line(trial, bench.outcome(script)))
    return lines

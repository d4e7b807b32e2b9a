"""Which of two builds does better against a field."""

from collections import Counter
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from llgym.analysis.answers.deals import (
    MOST_GAMES,
    Dealer,
    FieldChoice,
    field_of,
    lined_up,
    playable,
)
from llgym.analysis.answers.estimates import Difference, Estimate, paired, rate
from llgym.analysis.answers.pilot import Pilot
from llgym.analysis.answers.result import Result, Row
from llgym.analysis.workers import Progress
from llgym.decks.choices import DeckChoice
from llgym.decks.deck import Deck
from llgym.text.words import ENGLISH, Words
from llgym.utils.checks import whole_number

GAMES = 80_000
_FIRST_LOOK, _GROWTH = 1024, 1.5
_NEGLIGIBLE = 0.005  # two builds that are surely this close need no more games


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """`difference` is the first deck's win rate less the second's, over `games` games each."""

    kind = "compare"
    decks: tuple[Deck, Deck]
    games: int
    win_rates: tuple[Estimate, Estimate]
    difference: Difference
    matchups: tuple[Row, ...]

    @property
    def better(self) -> Deck | None:
        """None if the difference is within the noise."""
        return self.decks[self.difference.value < 0] if self.difference.clear else None

    def _names(self) -> list[str]:
        return [
            f"{letter} {deck.name}".strip() for letter, deck in zip("AB", self.decks, strict=True)
        ]

    def _findings(self, words: Words) -> list[str]:
        lead = self.difference
        ahead, behind = self._names()[:: -1 if lead.value < 0 else 1]
        verdict = words.say(
            "analysis",
            "better" if lead.clear else "level",
            ahead=ahead,
            behind=behind,
            lead=Difference.around(abs(lead.value), lead.margin),
        )
        return [
            verdict,
            words.say("analysis", "paired", games=self.games, count=len(self.matchups)),
            *self._unmet(self.games, words),
        ]

    def title(self, table: str, words: Words = ENGLISH) -> str:
        if table == "builds" and self._unmet(self.games, words):
            table = "builds_in_part"
        return super().title(table, words)

    def _figures(self) -> dict[str, Any]:
        decks = [{"name": deck.name, "cards": deck.cards} for deck in self.decks]
        return {"decks": decks, "games": self.games, "difference": self.difference}

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        a, b = (Counter(deck.cards) for deck in self.decks)
        builds = zip(self._names(), self.win_rates, strict=True)
        return {
            "builds": [{"deck": name, "win_rate": win_rate} for name, win_rate in builds],
            "differences": [
                {"card": words.card(number), "in_a": a[number], "in_b": b[number]}
                for number in [*(a - b), *(b - a)]
            ],
            "matchups": list(self.matchups),
        }


def compare(
    a: DeckChoice,
    b: DeckChoice,
    field: FieldChoice = None,
    *,
    games: int = GAMES,
    agent: Any = "champion",
    practise: bool = True,
    seed: int = 0,
    num_threads: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Play two builds on the same deals until one is clearly better, or for `games` games each."""
    games = whole_number("games", games, 2, MOST_GAMES)
    decks, opponents, pilot = (playable(a), playable(b)), field_of(field), Pilot.of(agent, seed)
    practice = pilot.practice_for(games / GAMES, practise)
    lists = np.array([lined_up(decks[0].card_ids(), deck.card_ids()) for deck in decks])
    # Each look ends on a whole round of the field, and takes its share of the 5% risk.
    looks, whole_round = [games], 2 * len(opponents)
    while (earlier := int(looks[0] / _GROWTH) // whole_round * whole_round) >= _FIRST_LOOK:
        looks.insert(0, earlier)
    z = NormalDist().inv_cdf(1 - 0.025 / len(looks))

    points = np.empty((2, 0))
    with pilot.workers(num_threads, progress, ray) as workers:
        dealer = Dealer.of(pilot, opponents).practised(decks, practice, workers, 0.4)
        for look in looks:
            start = points.shape[1]
            span = start / games, look / games
            points = np.hstack([points, dealer.points(workers, lists, range(start, look), 0, span)])
            lead = paired(points[0] - points[1], z)
            if workers.stopped or lead.clear or max(-lead.low, lead.high) < _NEGLIGIBLE:
                break

    faced = dealer.opponent_in(np.arange(points.shape[1]))
    matchups = tuple(
        {
            "opponent": opponent.name,
            "a_less_b": paired(own[0] - own[1]),
            "a": rate(own[0]),
            "b": rate(own[1]),
        }
        for index, opponent in enumerate(opponents)
        if (own := points[:, faced == index]).size
    )
    win_rates = rate(points[0]), rate(points[1])
    recipe = dealer.pilot.recipe(
        workers, a=decks[0], b=decks[1], field=opponents, games=games, practise=practise
    )
    return Comparison(
        pilot.name, pilot.seed, decks, len(faced), win_rates, lead, matchups, recipe=recipe
    )

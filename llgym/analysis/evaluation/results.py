"""What an evaluation found, as a table for a paper and as JSON."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from llgym.analysis.answers.estimates import Estimate
from llgym.analysis.answers.result import Result, Row
from llgym.analysis.evaluation import protocol
from llgym.analysis.evaluation.intervals import over_decks, worst_list
from llgym.analysis.evaluation.response import BestResponse
from llgym.text.words import ENGLISH, Words


@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """Its rates are by the opponent's name. `games` were played against each."""

    kind = "evaluation"
    games: int
    outcomes: dict[str, np.ndarray] = field(compare=False)  # of the protocol's first fixtures
    opponents: list[dict[str, Any]]  # as a recipe describes agents
    best_response: BestResponse | None

    @property
    def full(self) -> bool:
        """Whether the whole protocol was played."""
        return self.games == protocol.GAMES and tuple(self.outcomes) == protocol.OPPONENTS

    @property
    def win_rates(self) -> dict[str, Estimate]:
        """Over all the games, of which half are mirrors."""
        return self._rates(slice(None))

    @property
    def mirrors(self) -> dict[str, Estimate]:
        return self._rates(self._mirrored)

    @property
    def across_decks(self) -> dict[str, Estimate]:
        return self._rates(~self._mirrored)

    @property
    def worst_lists(self) -> dict[str, tuple[str, Estimate]]:
        """The list with which the agent won the fewest mirrors, and its rate there."""
        lists, worst = self._fixtures.own[self._mirrored], {}
        for name, outcomes in self.outcomes.items():
            place, rate = worst_list(outcomes["points"][self._mirrored], lists)
            worst[name] = protocol.LISTS[place], rate
        return worst

    @property
    def illegal_actions(self) -> int:
        return sum(int(outcomes["illegal"].sum()) for outcomes in self.outcomes.values())

    @property
    def truncations(self) -> int:
        return sum(int(outcomes["truncated"].sum()) for outcomes in self.outcomes.values())

    @property
    def practice(self) -> int:
        return 0

    @property
    def _fixtures(self) -> protocol.Fixtures:
        return protocol.fixtures(self.games)

    @property
    def _mirrored(self) -> np.ndarray:
        return self._fixtures.own == self._fixtures.other

    def _rates(self, games: Any) -> dict[str, Estimate]:
        own, other = (protocol.ARCHETYPE_OF[lists[games]] for lists in self._fixtures[:2])
        return {
            name: over_decks(outcomes["points"][games], own, other)
            for name, outcomes in self.outcomes.items()
        }

    def summary(self, words: Words = ENGLISH) -> list[str]:
        def say(key: str, **blanks: Any) -> str:
            return words.say("evaluation", key, **blanks)

        greedy = self.recipe["arguments"]["agent"]["greedy"]
        lines = [
            say(
                "full" if self.full else "partial",
                agent=say("greedy", agent=self.agent) if greedy else self.agent,
                version=protocol.VERSION,
                games=self.games,
                all_games=protocol.GAMES,
                opponents=len(self.outcomes),
                all_opponents=len(protocol.OPPONENTS),
            ),
            say("intervals"),
            say("faults", illegal=self.illegal_actions, truncated=self.truncations),
        ]
        if found := self.best_response:
            rates = {"rate": _cell(found.win_rate, words), "before": _cell(found.before, words)}
            lines.append(say("response", deck=protocol.RESPONSE_LIST, games=found.games, **rates))
        return lines

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        rates, mirrors, across = self.win_rates, self.mirrors, self.across_decks
        rows = [
            {"opponent": name, "win_rate": rates[name], "mirrors": mirrors[name]}
            | {"across_decks": across[name], "worst_list": worst, "deck": deck}
            for name, (deck, worst) in self.worst_lists.items()
        ]
        return {"evaluation": rows}

    def _printed_tables(self, words: Words) -> dict[str, list[Row]]:
        """With both ends of each interval, since those of few games or few decks are lopsided."""
        return {
            name: [{key: _cell(value, words) for key, value in row.items()} for row in rows]
            for name, rows in self.tables(words).items()
        }

    def _figures(self) -> dict[str, Any]:
        lists = [
            {"name": name, "archetype": archetype, "cards": protocol.listed(name).cards}
            for name, archetype in zip(protocol.LISTS, protocol.ARCHETYPE_OF.tolist(), strict=True)
        ]
        found = self.best_response
        return {
            "protocol": {
                "version": protocol.VERSION,
                "full": self.full,
                "games": self.games,
                "max_turns": protocol.MAX_TURNS,
                "max_decisions": protocol.MAX_DECISIONS,
                "opponents": self.opponents,
                "lists": lists,
            },
            "win_rates": self.win_rates,
            "illegal_actions": self.illegal_actions,
            "truncations": self.truncations,
            "best_response": found
            and {"deck": protocol.RESPONSE_LIST, "games": found.games}
            | {"win_rate": found.win_rate, "before": found.before},
        }


def _cell(value: str | Estimate, words: Words) -> str:
    if isinstance(value, str):
        return value
    percents = {name: 100 * share for name, share in value.figures().items()}
    return words.say("evaluation", "rate", **percents)

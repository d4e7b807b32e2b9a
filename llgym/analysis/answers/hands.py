"""Which cards of an opening hand to redraw."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from llgym.agents.records import column, legal_masks
from llgym.analysis.answers.deals import MOST_GAMES, Dealer, FieldChoice, field_of, playable
from llgym.analysis.answers.estimates import Difference, Estimate, paired, rate
from llgym.analysis.answers.pilot import SHARE, Pilot, SetUp, points_of
from llgym.analysis.answers.result import Result, Row
from llgym.analysis.card_search import taken_from
from llgym.analysis.workers import Progress
from llgym.cards.catalogue import catalogue
from llgym.core.codes import SLOTS, Answer
from llgym.decks.choices import DeckChoice
from llgym.engine.rules.turn import OPENING_HAND
from llgym.engine.state.packed import action_id
from llgym.engine.state.record import PICK_BLOCK
from llgym.text.words import Words
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message

GAMES = 48_000
_ROUNDS = 4  # each keeps the better half of the choices
_CHOOSE, _MEASURE = range(2)  # streams of deals
_PRINTED = 12


@dataclass(frozen=True)
class Redraw:
    """`behind` is against the best choice, in the deals that both played."""

    cards: tuple[str, ...]
    win_chance: Estimate
    behind: Difference
    games: int


@dataclass(frozen=True, repr=False)
class HandOdds(Result):
    """`choices` has every different set of cards to redraw, the best first."""

    kind = "hand-odds"
    hand: tuple[str, ...]
    choices: tuple[Redraw, ...]

    @property
    def best(self) -> Redraw:
        return self.choices[0]

    def _findings(self, words: Words) -> list[str]:
        best, close = self.best, sum(not choice.behind.clear for choice in self.choices[1:])
        cards = words.listed(words.grouped(map(words.card, best.cards)))
        key = "redraw" if cards else "keep_all"
        advice = words.say("analysis", key, cards=cards, chance=best.win_chance)
        findings = [advice, words.say("analysis", "close_choices", count=close)][: 1 + bool(close)]
        return findings + self._unmet(min(choice.games for choice in self.choices), words)

    def _figures(self) -> dict[str, Any]:
        return {"hand": self.hand, "choices": [vars(choice) for choice in self.choices]}

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        hand = [
            {"place": place, "card": words.card(number)}
            for place, number in enumerate(self.hand, 1)
        ]
        redraws = [
            {
                "redraw": self._places(choice.cards) or words.say("analysis", "nothing"),
                "win_chance": choice.win_chance,
                "behind_best": choice.behind,
                "games": choice.games,
            }
            for choice in self.choices
        ]
        return {"hand": hand, "redraws": redraws}

    def _printed_tables(self, words: Words) -> dict[str, list[Row]]:
        """The best choices, and keeping the hand."""
        tables = self.tables(words)
        rows = enumerate(zip(tables["redraws"], self.choices, strict=True))
        return tables | {"redraws": [row for n, (row, c) in rows if n < _PRINTED or not c.cards]}

    def _places(self, cards: tuple[str, ...]) -> str:
        return " ".join(
            str(index + 1)
            for index, number in enumerate(self.hand)
            if self.hand[:index].count(number) < cards.count(number)
        )


class _Opening(NamedTuple):
    dealer: Dealer
    ids: np.ndarray
    slots: list[int]  # of the hand
    first: int | None

    def set_up(self, job: tuple[tuple[int, ...], range]) -> SetUp[np.ndarray]:
        """A row of points for each stream. Luck that helped a choice on must not measure it."""
        streams = [self._redrawn(*job, stream) for stream in (_CHOOSE, _MEASURE)]
        return np.concatenate(streams), lambda played: points_of(played).reshape(len(streams), -1)

    def _redrawn(self, cards: tuple[int, ...], deals: range, stream: int) -> np.ndarray:
        """The games after redrawing the cards with these ids."""
        pilot, picks = (
            self.dealer.pilot,
            slice(action_id(PICK_BLOCK, 0), action_id(PICK_BLOCK, SLOTS)),
        )
        records = self.dealer.dealt(self.ids[None], deals, stream, self.first, self.slots)
        while pilot.take(records, pilot.choose(records, column(records, "to_move") == 1)):
            pass
        for card_id in cards:
            offered = legal_masks(records)[:, picks] & (self.ids == card_id)
            pilot.take(records, picks.start + offered.argmax(axis=1))
        if len(cards) < OPENING_HAND:
            pilot.take(records, np.full(len(records), Answer.PASS))
        return records


def hand_odds(
    deck: DeckChoice,
    hand: Sequence[str],
    field: FieldChoice = None,
    *,
    first: bool | None = None,
    games: int = GAMES,
    agent: Any = "champion",
    practise: bool = True,
    seed: int = 0,
    num_threads: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> HandOdds:
    """The win chance of each way to redraw six cards, which are numbers or parts of names.

    `first` says whether the player goes first; with None, they do in half of the games.
    `games` find the best choice, and as many again measure the choices.
    """
    games = whole_number("games", games, 1, MOST_GAMES)
    deck, pilot = playable(deck), Pilot.of(agent, seed)
    held = taken_from(deck.cards, hand)
    if len(held) != OPENING_HAND:
        raise ValueError(Message("hand_size", count=OPENING_HAND, given=len(held)))
    ids, kept = deck.card_ids(), sorted(entry.id for entry in held)
    slots = [ids.index(own) + kept[:index].count(own) for index, own in enumerate(kept)]
    opponents, practice = field_of(field), pilot.practice_for(games / GAMES, practise)
    sizes = range(OPENING_HAND + 1)
    points = {ids: np.empty((2, 0)) for size in sizes for ids in combinations(kept, size)}

    running = list(points)
    with pilot.workers(num_threads, progress, ray) as workers:
        dealer = Dealer.of(pilot, opponents).practised([deck], practice, workers, 0.3)
        seat = None if first is None else 1 - first
        opening = _Opening(dealer, np.array(ids, np.int16), slots, seat)
        for done in range(_ROUNDS):
            start = points[running[0]].shape[1]
            shares = dealer.shares(start, start + max(2, games // (_ROUNDS * len(running))))
            jobs = [(choice, deals) for deals in shares for choice in running]
            span = done / _ROUNDS, (done + 1) / _ROUNDS
            results = dealer.pilot.map(workers, _Opening.set_up, opening, jobs, span, 2 * SHARE)
            for result, (choice, _) in zip(results, jobs, strict=False):
                points[choice] = np.hstack([points[choice], result])
            running.sort(key=lambda choice: -_mean(points[choice][_CHOOSE]))
            running = running[: (len(running) + 1) // 2]
            if workers.stopped:
                break

    measured = {choice: rows[_MEASURE] for choice, rows in points.items()}
    best = measured[running[0]]

    def redraw(choice: tuple[int, ...]) -> Redraw:
        own, shared = measured[choice], min(len(measured[choice]), len(best))
        behind = Difference(0, 0, 0) if own is best else paired(own[:shared] - best[:shared])
        numbers = tuple(catalogue().by_id[card_id].number for card_id in choice)
        return Redraw(numbers, rate(own), behind, len(own))

    others = [redraw(choice) for choice, own in measured.items() if own.size and own is not best]
    others.sort(key=lambda choice: (-choice.games, -choice.win_chance.value))
    numbers = tuple(entry.number for entry in held)
    recipe = dealer.pilot.recipe(
        workers,
        deck=deck,
        hand=numbers,
        field=opponents,
        first=first,
        games=games,
        practise=practise,
    )
    return HandOdds(pilot.name, pilot.seed, numbers, (redraw(running[0]), *others), recipe=recipe)


def _mean(points: np.ndarray) -> float:
    return points.sum() / (len(points) or 1)

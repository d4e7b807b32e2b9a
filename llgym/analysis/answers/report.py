"""A deck's report: its matchups, what each card does for it, and what it is made of."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from llgym.analysis.answers.deals import MOST_GAMES, Dealer, FieldChoice, field_of, playable
from llgym.analysis.answers.estimates import Difference, Estimate, rate
from llgym.analysis.answers.pilot import MAX_DECISIONS, Pilot, points_of
from llgym.analysis.answers.result import Result, Row
from llgym.analysis.arena.tally import Z_95
from llgym.analysis.odds import cleared_in
from llgym.analysis.workers import Progress
from llgym.cards.card import Card
from llgym.cards.catalogue import card, catalogue
from llgym.core.codes import ALL_SLOTS, SLOTS, Zone
from llgym.decks.choices import DeckChoice
from llgym.decks.deck import Deck
from llgym.engine.state.packed import action_block, action_index
from llgym.engine.state.record import PICK_BLOCK, Status, Step
from llgym.game.views import state_views
from llgym.text.words import Words
from llgym.utils.checks import whole_number

GAMES = 20_000
LAST_TURN = 10  # later turns are counted with this one
_RARE = 0.01  # a live's turn is listed if it has this share of the times that the live was set


class Watched(NamedTuple):
    """What player 0 did in some games. Cards are sets of slots."""

    points: np.ndarray
    drawn: np.ndarray
    lives: np.ndarray  # a row for each turn with a live set: the turn, the cards, whether cleared


@dataclass(frozen=True, repr=False)
class DeckReport(Result):
    """`effects` has each card's worth per copy drawn, and `clears` each live's rate by turn."""

    kind = "report"
    deck: Deck
    games: int
    win_rate: Estimate
    going_first: Estimate
    going_second: Estimate
    matchups: tuple[Row, ...]
    effects: dict[str, Difference]
    when_drawn: dict[str, Estimate]
    clears: dict[tuple[str, int], tuple[Estimate, int]]  # with the times that it was set

    def _findings(self, words: Words) -> list[str]:
        return [
            words.say(
                "analysis",
                "report",
                deck=self.deck.name,
                win_rate=self.win_rate,
                first=self.going_first,
                second=self.going_second,
                games=self.games,
            ),
            *self._unmet(self.games, words),
        ]

    def _figures(self) -> dict[str, Any]:
        names = "games", "win_rate", "going_first", "going_second"
        deck = {"name": self.deck.name, "cards": self.deck.cards}
        return {"deck": deck} | {name: getattr(self, name) for name in names}

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        ranked = sorted(self.effects, key=lambda number: -self.effects[number].value)
        cards = [
            {
                "card": words.card(number),
                "effect": self.effects[number],
                "when_drawn": self.when_drawn[number],
                "copies": self.deck.cards[number],
            }
            for number in ranked
        ]
        lives = [
            {"card": words.card(number), "turn": turn, "cleared": cleared, "times_set": times}
            for (number, turn), (cleared, times) in self.clears.items()
        ]
        played = {"matchups": list(self.matchups), "cards": cards, "lives": lives}
        return played | composition(self.deck, words)


def composition(deck: Deck, words: Words) -> dict[str, list[Row]]:
    """The curve, and the hearts, needs and yell icons of all 60 cards."""
    cards = [card(number) for number, copies in deck.cards.items() for _ in range(copies)]
    costs = Counter(entry.cost for entry in cards if entry.cost is not None)
    icons = {
        part: sum((Counter(getattr(entry, part)) for entry in cards), Counter[str]())
        for part in ("hearts", "needs", "yell")
    }
    return {
        "curve": [{"cost": cost, "copies": costs[cost]} for cost in sorted(costs)],
        "icons": [
            {"icon": words.term("icon", name)} | {part: icons[part][name] for part in icons}
            for name, _ in sum(icons.values(), Counter[str]()).most_common()
        ],
    }


def deck_report(
    deck: DeckChoice,
    field: FieldChoice = None,
    *,
    games: int = GAMES,
    agent: Any = "champion",
    practise: bool = True,
    seed: int = 0,
    num_threads: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> DeckReport:
    """Play a deck against a field, going first in half of the games, and watch its cards."""
    games = whole_number("games", games, 2, MOST_GAMES)
    deck, opponents, pilot = playable(deck), field_of(field), Pilot.of(agent, seed)
    ids, practice = np.array(deck.card_ids(), np.int16), pilot.practice_for(games / GAMES, practise)
    with pilot.workers(num_threads, progress, ray) as workers:
        dealer = Dealer.of(pilot, opponents).practised([deck], practice, workers, 0.65)
        shares = workers.map(watch, dealer, ((ids, deals) for deals in dealer.shares(0, games)))
        points, drawn, lives = map(np.concatenate, zip(*shares, strict=True))

    deals = np.arange(len(points))
    faced, first = dealer.opponent_in(deals), deals % 2 == 0
    matchups = [
        {
            "opponent": opponent.name,
            "win_rate": rate(points[met]),
            "going_first": rate(points[met & first]),
            "going_second": rate(points[met & ~first]),
        }
        for index, opponent in enumerate(opponents)
        if (met := faced == index).any()
    ]
    slots: dict[Card, int] = defaultdict(int)
    for slot, card_id in enumerate(ids.tolist()):
        slots[catalogue().by_id[card_id]] |= 1 << slot
    copies = {entry.number: _count(drawn & own) for entry, own in slots.items()}
    length = _count(drawn)
    return DeckReport(
        agent=pilot.name,
        seed=pilot.seed,
        recipe=dealer.pilot.recipe(
            workers, deck=deck, field=opponents, games=games, practise=practise
        ),
        deck=deck,
        games=len(points),
        win_rate=rate(points),
        going_first=rate(points[first]),
        going_second=rate(points[~first]),
        matchups=tuple(sorted(matchups, key=lambda row: -row["win_rate"].value)),  # type: ignore[attr-defined]
        effects={number: effect(count, points, length) for number, count in copies.items()},
        when_drawn={number: rate(points[count > 0]) for number, count in copies.items()},
        clears={
            (entry.number, turn): clear
            for entry, own in slots.items()
            for turn, clear in _by_turn(lives[lives[:, 1] & own != 0]).items()
        },
    )


def watch(dealer: Dealer, job: tuple[np.ndarray, range]) -> Watched:
    """Plays some deals a decision at a time."""
    pilot, records = dealer.pilot, dealer.dealt(job[0][None], job[1])
    games = state_views(records)
    own = games["players"][:, 0]
    zones = own["cards"]
    drawn, down = np.zeros((2, len(records)), np.int64)
    lives = [np.empty((0, 3), np.int64)]
    for _ in range(MAX_DECISIONS):
        actions: Any = pilot.choose(records)
        # The last pick may run on to the heart check, so the cards are noted as they are picked.
        setting = (games["step"] == Step.SET_DOWN) & (games["to_move"] == 0)
        picks = setting & (action_block(actions) == PICK_BLOCK)
        down[picks] |= 1 << action_index(actions[picks]) & own["lives"][picks]
        redrawing, turn = games["step"] == Step.REDRAW, games["turn"].copy()
        # A card that comes back from the waiting room or the stage is not drawn.
        sources = np.where(redrawing, ALL_SLOTS, zones[:, Zone.DECK] | zones[:, Zone.HELD])
        if not pilot.take(records, actions):
            break
        drawn |= zones[:, Zone.HAND] & sources * (games["step"] != Step.REDRAW)
        ended = (down != 0) & ((games["turn"] != turn) | (games["status"] != Status.PLAYING))
        lives.append(np.column_stack([turn, down, cleared_in(records, 0)])[ended])
        down[ended] = 0
    return Watched(points_of(records), drawn, np.concatenate(lives))


def effect(copies: np.ndarray, points: np.ndarray, length: np.ndarray) -> Difference:
    """What one more copy adds, among games in which the same number of cards were drawn."""
    sizes = np.maximum(np.bincount(length), 1)
    x, y = (values - (np.bincount(length, values) / sizes)[length] for values in (copies, points))
    if not x.any():
        return Difference(0, -1, 1)
    slope = x @ y / (x @ x)
    return Difference.around(slope, Z_95 * math.sqrt(x**2 @ (y - slope * x) ** 2 + 1) / (x @ x))


def _count(slots: np.ndarray) -> np.ndarray:
    return sum((slots >> slot & 1 for slot in range(SLOTS)), np.zeros_like(slots))


def _by_turn(lives: np.ndarray) -> dict[int, tuple[Estimate, int]]:
    turns = np.minimum(lives[:, 0], LAST_TURN)
    return {
        int(turn): (rate(lives[turns == turn, 2]), int(times))
        for turn, times in zip(*np.unique(turns, return_counts=True), strict=True)
        if times >= _RARE * len(turns)
    }

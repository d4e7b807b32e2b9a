"""Games against a field, in which lists that differ by a few cards get the same shuffles."""

import functools
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from llgym.agents.search import searches
from llgym.analysis.answers.pilot import MAX_TURNS, SHARE, Pilot, SetUp, points_of
from llgym.analysis.workers import Workers
from llgym.core.codes import ALL_SLOTS, SLOTS, Zone
from llgym.decks.choices import DeckChoice
from llgym.decks.deck import Deck, load_all
from llgym.decks.field import tournament
from llgym.engine.batch import Command
from llgym.engine.rules.setup import clear_game, deal
from llgym.engine.rules.turn import OPENING_HAND
from llgym.engine.state.record import GameState
from llgym.game.records.one_record import tables
from llgym.game.views import state_views
from llgym.utils.messages import Message

FieldChoice = DeckChoice | Iterable[DeckChoice] | None
MOST_GAMES = 10**7
_IN_DECK = SLOTS - OPENING_HAND


def playable(choice: DeckChoice) -> Deck:
    deck = choice if isinstance(choice, Deck) else Deck.load(choice)
    deck.check_playable()
    return deck


def field_of(given: FieldChoice) -> list[Deck]:
    """A file of several decks gives them all."""
    if given is None:
        return tournament()
    choices = [given] if isinstance(given, str | os.PathLike | Deck) else list(given)
    if not choices:
        raise ValueError(Message("empty_field"))
    listed = ([choice] if isinstance(choice, Deck) else load_all(choice) for choice in choices)
    return [playable(deck) for decks in listed for deck in decks]


def ids_of(decks: Sequence[Deck]) -> list[list[int]]:
    return [deck.card_ids() for deck in decks]


def lined_up(reference: Sequence[int], ids: Sequence[int]) -> np.ndarray:
    """A list's ids, with each card that `reference` has too in the place that it has there."""
    left, places = Counter(ids), np.zeros(SLOTS, np.int16)
    for place, card in enumerate(reference):
        if left[card]:
            places[place] = card
            left[card] -= 1
    places[places == 0] = list(left.elements())
    return places


@dataclass(frozen=True)
class Dealer:
    """Player 0 has the list under study. Deals are numbered, and go round the seats and the field.

    The deals of one `stream` have nothing to do with another's.
    """

    pilot: Pilot
    opponents: np.ndarray  # a row of ids for each deck of the field

    @classmethod
    def of(cls, pilot: Pilot, field: Sequence[Deck]) -> "Dealer":
        return cls(pilot, np.array(ids_of(field), np.int16))

    def practised(self, decks: Sequence[Deck], games: int, workers: Workers, share: float) -> Self:
        """With a pilot that has practised these decks, as `Pilot.practised` has it."""
        pilot = self.pilot.practised(ids_of(decks), self.opponents.tolist(), games, workers, share)
        return replace(self, pilot=pilot)

    def shares(self, start: int, stop: int, lists: int = 1) -> list[range]:
        """These deals in runs that take under a second, whatever the number of workers."""
        size = max(1, (1 if searches(self.pilot.agent) else SHARE) // lists)
        return [range(at, min(at + size, stop)) for at in range(start, stop, size)]

    def opponent_in(self, deals: np.ndarray) -> np.ndarray:
        return deals // 2 % len(self.opponents)

    def dealt(
        self,
        lists: np.ndarray,
        deals: range,
        stream: int = 0,
        first: int | None = None,
        hand: Sequence[int] = (),
    ) -> np.ndarray:
        """Each `lined_up` list's games, one list after another, at their first decisions.

        `hand` has the places of cards that are always in the opening hand.
        """
        numbers = np.array(deals)
        random = np.random.default_rng([self.pilot.seed, stream, deals.start])
        heights = random.random((2, len(deals), SLOTS))
        heights[0][:, list(hand)] += 1
        own, other = heights.argsort(axis=2)  # places, from the bottom of the deck up
        records = np.tile(_table(), (len(lists) * len(deals), 1))
        games = state_views(records).reshape(len(lists), len(deals))
        games["key"] = games["episode"]["seed"] = random.integers(2**63, size=len(deals))
        games["first"] = games["actor"] = numbers % 2 if first is None else first
        slots = lists.argsort(axis=1, kind="stable").argsort(axis=1)
        _stack(games["players"][..., 0], np.sort(lists)[:, None], slots[:, own])
        _stack(games["players"][..., 1], self.opponents[self.opponent_in(numbers)], other)
        self.pilot.run(Command.INDEX, records)
        return records

    def points(
        self,
        workers: Workers,
        lists: np.ndarray,
        deals: range,
        stream: int,
        span: tuple[float, float],
    ) -> np.ndarray:
        """Each list's points in each of these deals, or after a stop in the first of them."""
        jobs = ((lists, part, stream) for part in self.shares(deals.start, deals.stop, len(lists)))
        return np.hstack(list(self.pilot.map(workers, Dealer._set_up, self, jobs, span)))

    def _set_up(self, job: tuple[np.ndarray, range, int]) -> SetUp[np.ndarray]:
        return self.dealt(*job), lambda played: points_of(played).reshape(len(job[0]), -1)


def _stack(players: np.ndarray, ids: np.ndarray, slots: np.ndarray) -> None:
    hand = (1 << slots[..., _IN_DECK:].astype(np.int64)).sum(axis=-1)
    players["ids"], players["deck"] = ids, slots
    players["cards"][..., Zone.HAND] = hand
    players["cards"][..., Zone.DECK] = ALL_SLOTS ^ hand


@functools.cache
def _table() -> np.ndarray:
    """A game as it is set up, whose cards are still to be filled in."""
    g = GameState()
    clear_game(g, 0)
    for player in g.players:
        player.ids[:] = [1] * SLOTS
    deal(g, tables(), 0)
    g.turn_limit = MAX_TURNS
    return np.frombuffer(bytes(g), np.uint8)

"""The champion's practice with the decks of a game, in the background while that game is played."""

import logging
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from llgym.agents.base import Agent
from llgym.agents.champion.weights import Weights
from llgym.analysis import practice
from llgym.analysis.answers.deals import ids_of
from llgym.analysis.workers import Workers
from llgym.decks.field import tournament

DeckList = tuple[int, ...]  # card ids, in order
_SEATS, _MOST_KEPT = 2, 16


class Practice:
    """Only the game that was opened last is practised for, so that no work piles up."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_SEATS, "practice")
        self._lock = threading.Lock()
        self._wanted: set[DeckList] = set()
        self._shares: dict[DeckList, float] = {}  # of those that are running or waiting
        self._learnt: dict[DeckList, Weights] = {}

    def want(self, decks: Iterable[DeckList]) -> None:
        """Practice with any other deck stops."""
        with self._lock:
            self._wanted = set(decks)
            for deck in self._wanted:
                if deck in self._learnt:
                    self._learnt[deck] = self._learnt.pop(deck)  # the last to be dropped
                elif deck not in self._shares:
                    self._begin(deck)

    def drop(self, decks: Iterable[DeckList]) -> None:
        with self._lock:
            self._wanted = self._wanted.difference(decks)

    def weights(self, deck: DeckList) -> Weights | None:
        with self._lock:
            return self._learnt.get(deck)

    def share(self, decks: Iterable[DeckList]) -> float | None:
        """How far the slowest of these has come, or None if none is being practised."""
        with self._lock:
            going = self._wanted.intersection(decks, self._shares)
            return min((self._shares[deck] for deck in going), default=None)

    def stop(self) -> None:
        self.want(())
        self._threads.shutdown()

    def _begin(self, deck: DeckList) -> None:
        self._shares[deck] = 0
        self._threads.submit(self._run, deck)

    def _run(self, deck: DeckList) -> None:
        weights, failed = None, False
        try:
            weights = self._practised(deck) if deck in self._wanted else None
        except Exception:
            logging.getLogger(__name__).exception("the champion could not practise")
            failed = True
        with self._lock:
            del self._shares[deck]
            if weights is not None:
                self._learnt[deck] = weights
                for old in list(self._learnt)[:-_MOST_KEPT]:
                    del self._learnt[old]
            elif deck in self._wanted and not failed:  # wanted again while it was stopping
                self._begin(deck)

    def _practised(self, deck: DeckList) -> Weights | None:
        def progress(share: float) -> bool:
            self._shares[deck] = share
            return deck not in self._wanted

        with Workers(1, progress=progress) as workers:
            weights = practice.practised([deck], ids_of(tournament()), practice.GAMES, 0, workers)
        return None if workers.stopped else weights


class Player:
    """One seat's agent. The champion and the master have a `deck` to practise, which is its own."""

    def __init__(self, agent: Agent, deck: DeckList | None, source: Practice | None) -> None:
        self.unpractised, self._source = agent, source
        self.deck = deck if source and practice.is_champion(agent) else None
        self._practised: Agent | None = None

    @property
    def practised(self) -> Agent | None:
        """None until its practice is done."""
        weights = self._source and self.deck and self._source.weights(self.deck)
        if weights and not self._practised:
            self._practised = practice.with_weights(self.unpractised, weights, 0)
        return self._practised

    @property
    def best(self) -> Agent:
        return self.practised or self.unpractised

"""The decks that a league plays: fresh ones, players' lists, and a population that breeds."""

import numpy as np

from llgym.decks.breeding import breed
from llgym.decks.deck import Deck
from llgym.decks.field import split_field
from llgym.game.constructed import constructed_decks

POPULATION = 1024
LISTED, BRED = 0.12, 0.5  # shares of the decks drawn; the rest are fresh
GAMES_A_GENERATION = 12 * POPULATION
UNBRED = -1


class Population:
    """Half of each generation stays. Children and fresh decks take the other places equally."""

    def __init__(self, random: np.random.Generator, backend: str | None) -> None:
        self._backend = backend
        lists = [deck for decks in split_field().training.values() for deck in decks]
        lists += [Deck.load(name) for name in Deck.built_in()]
        self._lists = np.unique(np.array([deck.card_ids() for deck in lists], np.int16), axis=0)
        self.decks = self._fresh(POPULATION, random)
        self._wins, self._games = np.zeros(POPULATION), np.zeros(POPULATION)
        self._games_since = 0

    def draw(self, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Decks, and the place of each in the population, or UNBRED."""
        kinds = random.choice(3, count, p=(LISTED, BRED, 1 - LISTED - BRED))
        places = random.integers(POPULATION, size=count)
        decks = self.decks[places]
        decks[kinds == 0] = random.choice(self._lists, np.sum(kinds == 0))
        decks[kinds == 2] = self._fresh(int(np.sum(kinds == 2)), random)
        return decks, np.where(kinds == 1, places, UNBRED)

    def record(self, places: np.ndarray, wins: np.ndarray, random: np.random.Generator) -> None:
        bred = places != UNBRED
        np.add.at(self._wins, places[bred], wins[bred])
        np.add.at(self._games, places[bred], 1)
        self._games_since += bred.sum()
        if self._games_since >= GAMES_A_GENERATION:
            self._next_generation(random)

    def _next_generation(self, random: np.random.Generator) -> None:
        fitness = (self._wins + 4) / (self._games + 8)
        # The players' lists are parents too, of middling fitness.
        parents = np.concatenate([self.decks, *[self._lists] * 4])
        ranks = np.append(fitness, [np.quantile(fitness, 0.7)] * 4 * len(self._lists))
        children = breed(parents, ranks, POPULATION // 4, random)
        # Chance also retires strong decks, so that no few of them take over.
        leaving = np.argsort(fitness - (random.random(POPULATION) < 0.15))[: POPULATION // 2]
        self.decks[leaving] = np.concatenate([children, self._fresh(POPULATION // 4, random)])
        self._wins[leaving] = self._games[leaving] = self._games_since = 0

    def _fresh(self, count: int, random: np.random.Generator) -> np.ndarray:
        return constructed_decks(count + 1, int(random.integers(2**62)), None, self._backend)[1:]

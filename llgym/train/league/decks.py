"""The decks that a league plays: new ones, players' lists, and a population that breeds."""

import numpy as np

from llgym.cards.catalogue import catalogue
from llgym.core.card_tables import CARD_IDS
from llgym.core.codes import MAX_COPIES
from llgym.decks.breeding import breed, built_around
from llgym.decks.deck import Deck
from llgym.decks.field import field, tournament
from llgym.decks.legality import MAX_POINTS
from llgym.game.constructed import constructed_decks

POPULATION = 1024
LISTED, BRED = 0.1, 0.55  # shares of the decks drawn; the rest are new
GAMES_A_GENERATION = 12 * POPULATION
UNBRED = -1
POINT_PENALTY = 0.01  # of win rate, for each point over the limit
CROWDING = 4.0  # likewise, for a deck whose key cards are in every other deck
KEY_COST = 9  # lives and members of this cost or more are the key cards, which make an archetype


class Population:
    """Half of each generation stays. Children and new decks take the other places equally."""

    def __init__(self, random: np.random.Generator, backend: str | None) -> None:
        self._backend = backend
        lists = dict.fromkeys([*field(split="train"), *map(Deck.load, Deck.built_in())])
        self._lists = np.array([deck.card_ids() for deck in [*lists, *tournament("train")]], "i2")
        self._points, self._is_key = np.zeros((2, CARD_IDS))
        for card in catalogue().by_id.values():
            self._points[card.id], self._is_key[card.id] = (
                card.points,
                (card.cost or KEY_COST) >= KEY_COST,
            )
        self._new = self._new_decks(self._lists, random)
        self.decks = self._new[:POPULATION].copy()
        self._wins, self._games = np.zeros(POPULATION), np.zeros(POPULATION)
        self._games_since = 0

    def draw(self, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Decks, and the place of each in the population, or UNBRED."""
        kinds = random.choice(3, count, p=(LISTED, BRED, 1 - LISTED - BRED))
        places = random.integers(POPULATION, size=count)
        decks = self.decks[places]
        decks[kinds == 0] = random.choice(self._lists, np.sum(kinds == 0))
        decks[kinds == 2] = random.choice(self._new, np.sum(kinds == 2))
        return decks, np.where(kinds == 1, places, UNBRED)

    def record(self, places: np.ndarray, wins: np.ndarray, random: np.random.Generator) -> None:
        bred = places != UNBRED
        np.add.at(self._wins, places[bred], wins[bred])
        np.add.at(self._games, places[bred], 1)
        self._games_since += bred.sum()
        if self._games_since >= GAMES_A_GENERATION:
            self._next_generation(random)

    def _fitness(self) -> np.ndarray:
        """Players' decks are strong, legal and of many kinds, and so should these be."""
        shares = np.bincount(self.decks.ravel(), minlength=CARD_IDS) / (MAX_COPIES * POPULATION)
        crowding = np.average(shares[self.decks], axis=1, weights=self._is_key[self.decks])
        excess = np.maximum(self._points[self.decks].sum(axis=1) - MAX_POINTS, 0)
        return (self._wins + 4) / (self._games + 8) - POINT_PENALTY * excess - CROWDING * crowding

    def _next_generation(self, random: np.random.Generator) -> None:
        fitness = self._fitness()
        # The players' lists are parents too, of middling fitness.
        parents = np.concatenate([self.decks, *[self._lists] * 2])
        ranks = np.append(fitness, [np.quantile(fitness, 0.7)] * 2 * len(self._lists))
        children = breed(parents, ranks, POPULATION // 4, random)
        fittest = self.decks[np.argsort(-fitness)[: POPULATION // 8]]
        self._new = self._new_decks(np.concatenate([self._lists, fittest]), random)
        # Chance also retires strong decks, so that no few of them take over.
        leaving = np.argsort(fitness - (random.random(POPULATION) < 0.1))[: POPULATION // 2]
        self.decks[leaving] = np.concatenate([children, self._new[: POPULATION // 4]])
        self._wins[leaving] = self._games[leaving] = self._games_since = 0

    def _new_decks(self, models: np.ndarray, random: np.random.Generator) -> np.ndarray:
        constructed = constructed_decks(
            POPULATION, int(random.integers(2**62)), None, self._backend
        )
        around = built_around(models, POPULATION, random)
        return random.permutation(np.concatenate([constructed, around]))

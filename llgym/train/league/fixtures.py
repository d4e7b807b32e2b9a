"""Who the league's learner meets, and with which decks."""

from pathlib import Path
from typing import Any

import numpy as np

from llgym.agents import agent
from llgym.agents.champion.agent import network_policy
from llgym.agents.champion.weights import Weights, checked_weights, checkpoint_of
from llgym.agents.checkpoints import Checkpoint
from llgym.agents.compiled import compiled_policy
from llgym.backends.base import RANDOM, CompiledPolicy
from llgym.core.codes import SLOTS
from llgym.core.deck_tables import CONSTRUCTED
from llgym.decks.choices import deck_ids
from llgym.train.config import GameConfig, RunConfig
from llgym.train.league.decks import UNBRED, Population
from llgym.train.league.games import GAMES_A_SHARE, Played, Share, training_seed
from llgym.train.run import Progress

MIRRORS = 0.4  # an even match teaches the most


def seated(name: Any, backend: str | None) -> CompiledPolicy:
    policy = RANDOM if name == "random" else compiled_policy(agent(name, backend=backend))
    if policy is None:
        raise ValueError(f"league plays inside the engine, where the agent {name} cannot")
    return policy


class LeagueFixtures:
    """The opponents take turns, a share of the games each."""

    def __init__(self, weights: Weights, run: RunConfig, games: GameConfig) -> None:
        self._weights, self._games = weights, games
        self._opponents = [
            name if name in ("self", "pool") else seated(name, games.backend)
            for name in games.opponents
        ]
        if "random" in games.decks:
            raise ValueError('random piles teach no combination; use "constructed", or name decks')
        self._named = [deck_ids("decks", deck) for deck in games.decks]
        self._odds = np.ones(len(games.decks))
        self._odds[: len(games.deck_weights)] = games.deck_weights
        self._population = Population(np.random.default_rng(run.seed), games.backend)
        # Drawn before a resumed run's bred decks are read, so that all its starts score alike.
        self.evaluation = self._evaluation()
        self._folder = None if run.folder is None else Path(run.folder, "pool")
        self._pool: dict[int, CompiledPolicy] = {}
        for path in sorted(self._folder.glob("*.npz")) if self._folder and run.resume else ():
            past = Checkpoint.load(path)
            self._pool[int(path.stem)] = network_policy(checked_weights(past, path))
            self._population.decks[:] = past.optimizer["decks"]

    def draw(self, progress: Progress, random: np.random.Generator) -> list[Share]:
        self._grow_pool(progress.steps // self._games.pool_every, random)
        decks, self._places = self._pairs(self._games.num_envs, random)
        parts = np.array_split(decks, -(-len(decks) // GAMES_A_SHARE))
        return [
            Share(part, self._opponent(turn, random), training_seed(random))
            for turn, part in enumerate(parts, progress.iterations * len(parts))
        ]

    def record(self, played: list[Played], random: np.random.Generator) -> None:
        self._population.record(self._places, np.concatenate([p.wins for p in played]), random)

    def _evaluation(self) -> Share:
        """Mirrors of the run's kinds of deck, on seeds that training never uses."""
        decks, _ = self._pairs(self._games.evaluation_games, np.random.default_rng(0))
        return Share(decks[:, [0, 0]], seated(self._games.evaluate_against, self._games.backend), 0)

    def _pairs(self, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Both players' decks for each game, and their places in the population."""
        decks, places = np.empty((count, 2, SLOTS), np.int16), np.full((count, 2), UNBRED)
        entries = random.choice(len(self._named), (count, 2), p=self._odds / self._odds.sum())
        mirrors = random.random(count) < (self._games.mirrors or MIRRORS)
        entries[mirrors, 1] = -1
        for entry, ids in enumerate(self._named):
            chosen = entries == entry
            if ids == CONSTRUCTED:
                decks[chosen], places[chosen] = self._population.draw(chosen.sum(), random)
            else:
                decks[chosen] = ids
        decks[mirrors, 1], places[mirrors] = decks[mirrors, 0], UNBRED
        return decks, places

    def _opponent(self, turn: int, random: np.random.Generator) -> CompiledPolicy | None:
        opponent = self._opponents[turn % len(self._opponents)]
        if opponent == "pool":
            return self._pool[random.choice(sorted(self._pool))]
        return opponent if isinstance(opponent, CompiledPolicy) else None

    def _grow_pool(self, number: int, random: np.random.Generator) -> None:
        """A past self leaves at random, so that the pool has many recent ones and a few old."""
        if number in self._pool:
            return
        if len(self._pool) >= self._games.pool_size:
            leaving = random.choice(sorted(self._pool))
            del self._pool[leaving]
            if self._folder:
                (self._folder / f"{leaving:08}.npz").unlink(missing_ok=True)
        self._pool[number] = network_policy(self._weights)
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            past = checkpoint_of(self._weights, optimizer={"decks": self._population.decks})
            past.save(self._folder / f"{number:08}.npz")

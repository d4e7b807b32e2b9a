"""The agent that plays both seats of an analysis's games, which are rows of records."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from llgym.agents import Agent, agent
from llgym.agents.base import backend_of, is_stateless, name_of
from llgym.agents.champion.weights import Weights
from llgym.agents.compiled import compiled_policy
from llgym.agents.playing import next_actions, play_out
from llgym.agents.records import column, episode_column
from llgym.analysis.practice import GAMES, Lists, is_champion, practised, with_weights
from llgym.analysis.recipes import Recipe, recipe
from llgym.analysis.workers import Common, Job, Progress, Result, Workers, batched
from llgym.backends import Backend, Settings, backend_class
from llgym.backends.base import PLAYING_ONLY
from llgym.backends.scratch import scratch_batch
from llgym.engine.batch import Command
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import NOBODY, Status
from llgym.game.seeds import checked_seed
from llgym.utils.printable import printable

MAX_TURNS, MAX_DECISIONS = 100, 2000
SHARE = 512  # games, which take under a second
# Games to play out, and the function that then reads a job's result from them.
SetUp = tuple[np.ndarray, Callable[[np.ndarray], Result]]


@dataclass(frozen=True)
class Pilot:
    name: str
    agent: Agent
    seed: int
    asked: Agent  # before any practice
    practice: int = 0  # games for each deck

    @classmethod
    def of(cls, choice: Any, seed: int) -> "Pilot":
        """From whatever `llgym.agent` takes. A network takes its best move."""
        player = agent(choice, checked_seed(seed), greedy=True)
        return cls(printable(name_of(player)), player, checked_seed(seed), player)

    def practice_for(self, budget: float, wanted: bool) -> int:
        """The games for each deck, in an answer that has this multiple of its default budget."""
        if not isinstance(wanted, bool):
            raise ValueError(f"practise must be True or False, not {wanted!r}")
        return math.ceil(GAMES * budget) if wanted and is_champion(self.asked) else 0

    def practised(
        self,
        decks: Lists,
        field: Lists,
        games: int,
        workers: Workers,
        share: float,
    ) -> "Pilot":
        """Practice takes this share of the progress that is left. A stop undoes it."""
        if not games:
            return self
        weights = practised(decks, field, games, self.seed, workers, (0, share))
        workers.share_done += (1 - workers.share_done) * share
        return self if workers.stopped else replace(self.with_weights(weights), practice=games)

    def with_weights(self, weights: Weights) -> "Pilot":
        return replace(self, agent=with_weights(self.agent, weights, self.seed))

    def recipe(self, workers: Workers, **arguments: Any) -> Recipe:
        made = recipe(workers.stopped_after, **arguments, agent=self.asked, seed=self.seed)
        return made | {"practice": self.practice}

    def workers(
        self, num_threads: int | None, progress: Progress | None, ray: str | None = None
    ) -> Workers:
        if ray is None:
            self._batch(np.zeros((1, 1), np.uint8))  # compiles, before the threads ask for it
        return Workers(num_threads, ray, progress, is_stateless(self.agent))

    def run(self, command: int, records: np.ndarray, actions: Any = NO_ACTION) -> None:
        """Carry out a `Command` on the games, in place."""
        batch, count = self._batch(records), len(records)
        batch.actions[:count] = actions
        batch.run(command, 0, count)
        records[:] = batch.games[:count]

    def choose(self, records: np.ndarray, asked: Any = True) -> np.ndarray:
        """An action for each game that is `asked` and not over, and NO_ACTION for the others."""
        if not compiled_policy(self.agent):
            return next_actions([self.agent], records, asked)
        asked = asked & (column(records, "status") == Status.PLAYING)
        actions, rows = np.full(len(records), NO_ACTION), records[asked]
        if len(rows):
            batch = self._batch(rows, len(records))
            batch.run(Command.SUGGEST, 0, len(rows))
            actions[asked] = batch.choices[: len(rows)]
        return actions

    def take(self, records: np.ndarray, actions: np.ndarray) -> bool:
        """Returns whether any game had an action to take."""
        self.run(Command.ACT, records, actions)
        episode_column(records, "steps")[:] += actions != NO_ACTION  # so no draw is repeated
        return bool((actions != NO_ACTION).any())

    def play_out(self, records: np.ndarray) -> None:
        if compiled_policy(self.agent):
            return self.run(Command.ROLLOUT, records)
        play_out([self.agent], records, partial(self.run, Command.ACT, records), MAX_DECISIONS)

    def map(
        self,
        workers: Workers,
        set_up: Callable[[Common, Job], SetUp[Result]],
        common: Common,
        jobs: Iterable[Job],
        span: tuple[float, float] = (0, 1),
        games: int = SHARE,
    ) -> Iterator[Result]:
        """As `workers.map`, for jobs that each set up at most so many games to be played out.

        A GPU plays many jobs' games at once.
        """
        backend = backend_class(None)
        if backend.on_host or workers.are_remote or not compiled_policy(self.agent):
            backend = backend_of(self.agent)
        batches = batched(jobs, lambda job: games, backend)
        return workers.map_batches(_play_together, (self, backend, set_up, common), batches, span)

    def settings(self) -> dict[str, Any]:
        policy = compiled_policy(self.agent)
        return {"seats": (policy,) if policy else (), "max_steps": MAX_DECISIONS, **PLAYING_ONLY}

    def _batch(self, records: np.ndarray, room: int = 0) -> Backend:
        batch = scratch_batch(backend_of(self.agent), room or len(records), **self.settings())
        batch.games[: len(records)] = records
        return batch


def _play_together(call: tuple[Pilot, type[Backend], Any, Any], jobs: list[Any]) -> list[Any]:
    pilot, backend, set_up, common = call
    parts, readers = zip(*(set_up(common, job) for job in jobs), strict=True)
    records = np.concatenate(parts)
    if backend.on_host:
        pilot.play_out(records)
    else:
        batch = backend(Settings(**pilot.settings()), len(records))  # too large to keep
        batch.actions[...] = NO_ACTION
        batch.run_over(Command.ROLLOUT, records)
    played = np.split(records, np.cumsum([len(part) for part in parts])[:-1])
    return [read(part) for read, part in zip(readers, played, strict=True)]


def points_of(records: np.ndarray, player: int = 0) -> np.ndarray:
    """1 for a win and 0 for a loss. A draw or a game that was cut off counts half."""
    winners = column(records, "winner")
    return np.where(winners == NOBODY, 0.5, winners == player)

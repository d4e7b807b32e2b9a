"""Plays one chunk of an arena's games. Its tally is the same in any process."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from llgym.agents import Agent
from llgym.agents.compiled import compiled_policy
from llgym.agents.playing import play_out
from llgym.agents.records import column
from llgym.agents.search import searches
from llgym.analysis.arena.tally import Tally
from llgym.backends import Backend, CompiledPolicy, Settings
from llgym.core.card_tables import Ids
from llgym.decks.choices import name_deck
from llgym.engine.batch import Command, Total
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import NOBODY, Status

__all__: list[str] = []

# Games in a chunk, which is about a second's work at most. The number of workers has no say in it.
_ENGINE_CHUNK, _AGENT_CHUNK, _SEARCH_CHUNK = 4096, 256, 1


class Contender(NamedTuple):
    deck: Ids
    agent: Agent
    deck_name: str


class Chunk(NamedTuple):
    """Games that the entrant `first` opens against `second`, one for each seed."""

    first: int
    second: int
    seeds: range


@dataclass(frozen=True)
class Lineup:
    """What all the chunks of an arena have in common."""

    contenders: tuple[Contender, ...]
    pool: tuple[Ids, Ids]
    backend: type[Backend]
    max_turns: int
    max_decisions: int

    def play(self, chunk: Chunk) -> Tally:
        """The first player's tally."""
        first, second = self.contenders[chunk.first], self.contenders[chunk.second]
        for contender in (first, second):
            name_deck(contender.deck, contender.deck_name)  # this may be another process
        settings = Settings(
            decks=((first.deck,), (second.deck,)),
            pool=self.pool,
            max_turns=self.max_turns,
            max_steps=self.max_decisions,
        )
        agents = first.agent, second.agent
        batch = arena_batch(self.backend, settings, agents, len(chunk.seeds))
        records, _ = played_out(batch, agents, np.array(chunk.seeds))
        return _tally(batch, records)


def arena_batch(
    backend: type[Backend], settings: Settings, agents: Sequence[Agent], games: int
) -> Backend:
    """Player 0 goes first. The engine seats the agents, if it can seat both."""
    lean: dict[str, Any] = {"obs_mode": "compressed", "obs_dtype": "uint8", "forgiving": True}
    return backend(replace(settings, **lean, seats=compiled_seats(*agents), first_player=0), games)


def played_out(
    batch: Backend, agents: Sequence[Agent], seeds: np.ndarray, forfeit: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Deal and play. Returns the games' records, and which were lost by an illegal action."""
    batch.seeds[...] = batch.from_host(seeds)
    batch.run(Command.DEAL)
    if seated := batch.settings.seats:
        batch.actions[...] = NO_ACTION
        batch.run(Command.ROLLOUT)
    batch.wait()
    records = batch.to_host(batch.games)
    if seated:
        return records, np.zeros(len(records), bool)

    def take(actions: np.ndarray) -> None:
        batch.put_actions(actions)
        batch.run_over(Command.ACT, records)

    return records, play_out(agents, records, take, batch.settings.max_steps, forfeit)


def chunk_size(*agents: Agent) -> int:
    if any(map(searches, agents)):
        return _SEARCH_CHUNK
    return _ENGINE_CHUNK if compiled_seats(*agents) else _AGENT_CHUNK


def compiled_seats(*agents: Agent) -> tuple[CompiledPolicy, ...]:
    """The seats with which the engine plays these agents' whole games; none if it cannot."""
    seats = tuple(filter(None, map(compiled_policy, agents)))
    return seats if len(seats) == len(agents) else ()


def _tally(batch: Backend, records: np.ndarray) -> Tally:
    winners = column(records, "winner")[column(records, "status") == Status.OVER]
    return Tally(
        wins=int((winners == 0).sum()),
        losses=int((winners == 1).sum()),
        draws=int((winners == NOBODY).sum()),
        truncations=len(records) - len(winners),
        turns=int(column(records, "turn").sum()),
        decisions=int(batch.to_host(batch.totals)[:, Total.DECISIONS].sum()),
    )

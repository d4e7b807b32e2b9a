"""Plays chunks of an arena's games. A chunk's tally is the same in any process and any batch."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from llgym.agents import Agent
from llgym.agents.compiled import compiled_policy
from llgym.agents.playing import play_out
from llgym.agents.records import column
from llgym.agents.search import searches
from llgym.analysis.arena.tally import Tally
from llgym.analysis.workers import batched
from llgym.backends import Backend, CompiledPolicy, Settings
from llgym.backends.base import PLAYING_ONLY
from llgym.core.card_tables import Ids
from llgym.decks.choices import name_deck
from llgym.engine.batch import Command, Draw, Range, Total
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

    def batches(self, chunks: Iterable[Chunk]) -> list[list[Chunk]]:
        """Chunks share a batch only if the engine can seat all their agents."""

        def games(chunk: Chunk) -> float:
            agents = (self.contenders[entrant].agent for entrant in (chunk.first, chunk.second))
            return len(chunk.seeds) if compiled_seats(*agents) else math.inf

        return batched(chunks, games, self.backend)

    def play(self, chunks: list[Chunk]) -> list[Tally]:
        """The first player's tally in each of a batch's chunks."""
        sides = [entrant for chunk in chunks for entrant in (chunk.first, chunk.second)]
        entrants = list(dict.fromkeys(sides))
        contenders = [self.contenders[entrant] for entrant in entrants]
        for contender in contenders:
            name_deck(contender.deck, contender.deck_name)  # this may be another process
        settings = Settings(
            decks=(tuple(contender.deck for contender in contenders), ()),
            pool=self.pool,
            max_turns=self.max_turns,
            max_steps=self.max_decisions,
        )
        sizes, agents = [len(chunk.seeds) for chunk in chunks], [each.agent for each in contenders]
        places = np.reshape([entrants.index(side) for side in sides], (-1, 2)).repeat(sizes, axis=0)
        batch = arena_batch(self.backend, settings, agents, places)
        if batch.settings.seats:
            batch.seating[...] = batch.from_host(places)
        records, _ = played_out(batch, agents, np.concatenate([chunk.seeds for chunk in chunks]))
        decisions, ends = batch.to_host(batch.totals)[:, Total.DECISIONS], np.cumsum(sizes)[:-1]
        return list(map(_tally, np.split(records, ends), np.split(decisions, ends)))


def arena_batch(
    backend: type[Backend], settings: Settings, agents: Sequence[Agent], decks: np.ndarray
) -> Backend:
    """A game for each row of `decks`, which holds both players' places among the settings' decks.

    Player 0 goes first. The engine seats the agents, if it can seat them all.
    """
    settings = replace(settings, **PLAYING_ONLY, seats=compiled_seats(*agents), first_player=0)
    batch = backend(settings, len(decks))
    batch.ranges[:, : Draw.OPPONENT, Range.FIRST] = batch.from_host(decks)
    batch.ranges[:, : Draw.OPPONENT, Range.COUNT] = 1
    return batch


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


def _tally(records: np.ndarray, decisions: np.ndarray) -> Tally:
    winners = column(records, "winner")[column(records, "status") == Status.OVER]
    return Tally(
        wins=int((winners == 0).sum()),
        losses=int((winners == 1).sum()),
        draws=int((winners == NOBODY).sum()),
        truncations=len(records) - len(winners),
        turns=int(column(records, "turn").sum()),
        decisions=int(decisions.sum()),
    )

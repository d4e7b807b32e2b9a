"""Plays an agent's fixtures against some opponents, and keeps what came of each game."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from llgym.agents import Agent
from llgym.agents.records import column, wins_of
from llgym.analysis.arena.playing import arena_batch, chunk_size, played_out
from llgym.analysis.evaluation.protocol import MAX_DECISIONS, MAX_TURNS, Fixtures
from llgym.analysis.workers import Workers
from llgym.backends import Settings, backend_class
from llgym.core.card_tables import Ids
from llgym.engine.state.record import Status

# `points` are the agent's. `illegal` marks a game that either side lost by an illegal action.
OUTCOME = np.dtype([("points", float), ("illegal", bool), ("truncated", bool)])


class _Chunk(NamedTuple):
    opponent: int
    seat: int
    games: np.ndarray


class _Table(NamedTuple):
    agent: Agent
    opponents: Sequence[Agent]
    fixtures: Fixtures
    settings: Settings

    def play(self, chunk: _Chunk) -> np.ndarray:
        own, other, _, seeds = (each[chunk.games] for each in self.fixtures)
        order = -1 if chunk.seat else 1
        agents = (self.agent, self.opponents[chunk.opponent])[::order]
        decks = np.stack((own, other)[::order], axis=1)
        batch = arena_batch(backend_class(None), self.settings, agents, decks)
        records, illegal = played_out(batch, agents, seeds, forfeit=True)
        truncated = column(records, "status") != Status.OVER
        return np.rec.fromarrays([wins_of(records)[:, chunk.seat], illegal, truncated], OUTCOME)


def outcomes_of(
    agent: Agent,
    opponents: Sequence[Agent],
    lists: Sequence[Ids],
    fixtures: Fixtures,
    workers: Workers,
    span: tuple[float, float] = (0, 1),
) -> np.ndarray:
    """An `OUTCOME` for each opponent and each fixture."""
    settings = Settings(decks=(tuple(lists), ()), max_turns=MAX_TURNS, max_steps=MAX_DECISIONS)
    backend_class(None)(Settings(), 1)  # Compiles the engine before the threads ask for it.
    chunks = []
    for index, opponent in enumerate(opponents):
        size = chunk_size(agent, opponent)
        for seat in (0, 1):
            games = np.flatnonzero(fixtures.seats == seat)
            chunks += [_Chunk(index, seat, games[at:][:size]) for at in range(0, len(games), size)]
    outcomes = np.zeros((len(opponents), len(fixtures.seeds)), OUTCOME)
    played = workers.map(_Table.play, _Table(agent, opponents, fixtures, settings), chunks, span)
    for chunk, part in zip(chunks, played, strict=True):
        outcomes[chunk.opponent, chunk.games] = part
    return outcomes

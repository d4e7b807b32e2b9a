"""Plays one chunk of an arena's games. Its tally is the same in any process."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from llgym.agents import Agent
from llgym.agents.compiled import compiled_policy
from llgym.agents.playing import play_out
from llgym.agents.records import column
from llgym.analysis.arena.tally import Tally
from llgym.backends import Backend, CompiledPolicy, Settings
from llgym.core.card_tables import Ids
from llgym.decks.choices import name_deck
from llgym.engine.batch import Command, Total
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import NOBODY, Status

__all__: list[str] = []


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
        seats = compiled_seats(first.agent, second.agent)
        settings = Settings(
            decks=((first.deck,), (second.deck,)),
            pool=self.pool,
            obs_mode="compressed",
            obs_dtype="uint8",
            seats=seats,
            first_player=0,
            max_turns=self.max_turns,
            max_steps=self.max_decisions,
            forgiving=True,
        )
        batch = self.backend(settings, len(chunk.seeds))
        batch.seeds[...] = batch.from_host(np.array(chunk.seeds))
        batch.run(Command.DEAL)
        if seats:
            batch.actions[...] = NO_ACTION
            batch.run(Command.ROLLOUT)
        batch.wait()
        records = batch.to_host(batch.games)

        def take(actions: np.ndarray) -> None:
            batch.put_actions(actions)
            batch.run_over(Command.ACT, records)

        if not seats:
            play_out((first.agent, second.agent), records, take, self.max_decisions)
        return _tally(batch, records)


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

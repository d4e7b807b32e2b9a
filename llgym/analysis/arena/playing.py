"""Plays one share of an arena's games. Its tally is the same in any process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from llgym.agents import Agent
from llgym.agents.base import legal_actions
from llgym.agents.compiled import compiled_policy
from llgym.agents.records import column, episode_column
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


class Share(NamedTuple):
    """Games that the entrant `first` opens against `second`, one for each seed."""

    first: int
    second: int
    seeds: range


@dataclass(frozen=True)
class Lineup:
    """What all the shares of an arena have in common."""

    contenders: tuple[Contender, ...]
    pool: tuple[Ids, Ids]
    backend: type[Backend]
    max_turns: int
    max_decisions: int

    def play(self, share: Share) -> Tally:
        """The first player's tally."""
        first, second = self.contenders[share.first], self.contenders[share.second]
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
        batch = self.backend(settings, len(share.seeds))
        batch.seeds[...] = batch.from_host(np.array(share.seeds))
        batch.run(Command.DEAL)
        if seats:
            batch.actions[...] = NO_ACTION
            batch.run(Command.ROLLOUT)
        else:
            self._take_turns(batch, (first.agent, second.agent))
        batch.raise_faults()
        return _tally(batch)

    def _take_turns(self, batch: Backend, agents: Sequence[Agent]) -> None:
        for decision in range(self.max_decisions):
            records = batch.to_host(batch.games).copy()
            playing = column(records, "status") == Status.PLAYING
            if not playing.any():
                break
            # Agents draw from the step count, which ACT does not advance.
            episode_column(records, "steps")[:] = decision
            actions = np.full(len(records), NO_ACTION)
            for seat, agent in enumerate(agents):
                rows = playing & (column(records, "to_move") == seat)
                if rows.any():
                    chosen = agent._answer(records[rows])
                    actions[rows] = legal_actions(agent, records[rows], chosen)
            batch.put_actions(actions)
            batch.run(Command.ACT)


def compiled_seats(*agents: Agent) -> tuple[CompiledPolicy, ...]:
    """The seats with which the engine plays these agents' whole games; none if it cannot."""
    seats = tuple(filter(None, map(compiled_policy, agents)))
    return seats if len(seats) == len(agents) else ()


def _tally(batch: Backend) -> Tally:
    records = batch.to_host(batch.games)
    winners = column(records, "winner")[column(records, "status") == Status.OVER]
    return Tally(
        wins=int((winners == 0).sum()),
        losses=int((winners == 1).sum()),
        draws=int((winners == NOBODY).sum()),
        truncations=len(records) - len(winners),
        turns=int(column(records, "turn").sum()),
        decisions=int(batch.to_host(batch.totals)[:, Total.DECISIONS].sum()),
    )

"""Plays one share of an arena's games. Its tally is the same in any process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from llgym.agents import Agent
from llgym.agents.base import column
from llgym.agents.builtin import HeuristicAgent
from llgym.analysis.arena.tally import Tally
from llgym.backends import Backend, Settings
from llgym.core.card_tables import Ids
from llgym.engine.batch import Command, Opponent, Total
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import NOBODY, Episode, GameState, Status

__all__: list[str] = []


class Contender(NamedTuple):
    deck: Ids
    agent: Agent


class Share(NamedTuple):
    """Games that the entrant `first` opens against `second`, one for each seed."""

    first: int
    second: int
    seeds: range


@dataclass(frozen=True)
class Field:
    """What all the shares of an arena have in common."""

    contenders: tuple[Contender, ...]
    pool: tuple[Ids, Ids]
    backend: type[Backend]
    max_turns: int
    max_decisions: int

    def play(self, share: Share) -> Tally:
        """The first player's tally."""
        first, second = self.contenders[share.first], self.contenders[share.second]
        settings = Settings(
            decks=((first.deck,), (second.deck,)),
            pool=self.pool,
            obs_mode="compressed",
            obs_dtype="uint8",
            opponent=Opponent.HEURISTIC,
            first_player=0,
            max_turns=self.max_turns,
            max_steps=self.max_decisions,
        )
        batch = self.backend(settings, len(share.seeds))
        batch.seeds[...] = batch.from_host(np.array(share.seeds))
        batch.run(Command.DEAL)
        if engine_plays(first.agent, second.agent):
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
            # Agents draw from the step count, which only an environment would advance.
            _int32_column(records, GameState.episode.offset + Episode.steps.offset)[:] = decision  # type: ignore[attr-defined]
            actions = np.full(len(records), NO_ACTION)
            for seat, agent in enumerate(agents):
                rows = playing & (column(records, "to_move") == seat)
                actions[rows] = agent.act_batch(records[rows])
            batch.put_actions(actions)
            batch.run(Command.ACT)


def engine_plays(*agents: Agent) -> bool:
    """Whether the engine can play these agents' games to the end without returning to Python."""
    return all(type(agent) is HeuristicAgent for agent in agents)


def _tally(batch: Backend) -> Tally:
    records = batch.to_host(batch.games)
    winners = column(records, "winner")[column(records, "status") == Status.OVER]
    return Tally(
        wins=int((winners == 0).sum()),
        losses=int((winners == 1).sum()),
        draws=int((winners == NOBODY).sum()),
        truncations=len(records) - len(winners),
        turns=int(_int32_column(records, GameState.turn.offset).sum()),  # type: ignore[attr-defined]
        decisions=int(batch.to_host(batch.totals)[:, Total.DECISIONS].sum()),
    )


def _int32_column(records: np.ndarray, offset: int) -> np.ndarray:
    return records.view(np.int32)[:, offset // 4]

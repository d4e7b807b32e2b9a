"""Agents whose policy runs inside the engine."""

from dataclasses import replace

import numpy as np

from llgym.agents.base import Agent, BackendChoice
from llgym.agents.records import episode_column
from llgym.backends import CompiledPolicy
from llgym.engine.batch import Command
from llgym.game.seeds import engine_seed


class CompiledAgent(Agent):
    """Asks the engine for each action. Envs and the arena seat its policy, and never call it."""

    def __init__(
        self, policy: CompiledPolicy, seed: int = 0, backend: BackendChoice = None
    ) -> None:
        super().__init__(seed, backend)
        self._policy = replace(policy, seed=engine_seed(seed))

    @property
    def compiled(self) -> CompiledPolicy | None:
        """None for a subclass that chooses in a way of its own."""
        same = all(self._inherits(method) for method in ("act", "act_batch", "_choose", "suggest"))
        return self._policy if same else None

    def suggest(self, records: np.ndarray) -> np.ndarray:
        """The policy's action in each game, as its seat would take it."""
        batch = self._loaded(records, seats=(self._policy,))
        batch.run(Command.SUGGEST, 0, len(records))
        return batch.choices[: len(records)].copy()

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """A seat draws from its game's seed and progress, so each key stands in for that seed."""
        if self._policy.temperature or self._policy.rollouts:
            records = records.copy()
            episode_column(records, "seed")[:] = keys
        return self.suggest(records)

    def _keys(self, records: np.ndarray) -> np.ndarray:
        if self._inherits("_choose"):
            return episode_column(records, "seed")
        return super()._keys(records)

    def _inherits(self, method: str) -> bool:
        return getattr(type(self), method) is getattr(CompiledAgent, method)


def compiled_policy(player: object) -> CompiledPolicy | None:
    """The policy with which the engine plays as this player does, if there is one."""
    return player.compiled if isinstance(player, CompiledAgent) else None

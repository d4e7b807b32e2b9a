"""Monte Carlo search over determinized positions."""

import numpy as np

from llgym.agents.base import column, legal_masks
from llgym.agents.builtin import HeuristicAgent
from llgym.engine.batch import Command, Opponent
from llgym.engine.state.record import NOBODY
from llgym.envs.options import whole_number

ROLLOUTS = 3200
_CHUNK = 1024  # games played at once, which bounds the memory of a large budget


class SearchAgent(HeuristicAgent):
    """Tries each action in redealt worlds, which the heuristic then plays out for both seats.

    `rollouts` is the budget of a move. Each round gives the actions still in the running the same
    worlds, and drops the worse half. The heuristic's own action stays in to the end and wins ties.
    """

    def __init__(self, seed: int = 0, backend: str | None = None, rollouts: int = ROLLOUTS) -> None:
        super().__init__(seed, backend)
        self.rollouts = whole_number("rollouts", rollouts, 1)

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        suggestions = self.suggest(records)
        return np.array(
            [self._search(*game) for game in zip(records, keys, suggestions, strict=True)]
        )

    def _search(self, record: np.ndarray, key: int, suggested: int) -> int:
        random = np.random.default_rng(key)
        legal = np.flatnonzero(legal_masks(record[None]))
        actions = np.append(suggested, legal[legal != suggested])
        totals = np.zeros(len(actions))
        rounds = (len(actions) - 1).bit_length()
        for _ in range(rounds):
            count = max(1, self.rollouts // (rounds * len(actions)))
            worlds = random.integers(2**63, size=count)
            for some in np.array_split(worlds, min(count, -(-count * len(actions) // _CHUNK))):
                totals += self._results(record, actions, some)
            challengers = 1 + np.argsort(-totals[1:], kind="stable")
            kept = np.append(0, challengers[: len(actions) // 2])
            actions, totals = actions[kept], totals[kept]
        return int(actions[totals.argmax()])

    def _results(self, record: np.ndarray, actions: np.ndarray, worlds: np.ndarray) -> np.ndarray:
        """Each action's wins less its losses, over these worlds."""
        count = len(actions) * len(worlds)
        copies = np.broadcast_to(record, (count, len(record)))
        batch = self._loaded(copies, opponent=Opponent.HEURISTIC)
        batch.seeds[:count] = np.tile(worlds, len(actions))
        batch.actions[:count] = np.repeat(actions, len(worlds))
        batch.run(Command.DETERMINIZE, 0, count)
        batch.run(Command.ROLLOUT, 0, count)
        winners = column(batch.games[:count], "winner")
        results = np.where(winners == batch.players[0], 1, -1) * (winners != NOBODY)
        return results.reshape(len(actions), -1).sum(axis=1)

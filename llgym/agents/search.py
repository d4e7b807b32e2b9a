"""Monte Carlo search over determinized positions."""

import numpy as np

from llgym.agents.builtin import HeuristicAgent
from llgym.agents.compiled import compiled_policy
from llgym.agents.records import column, legal_masks, record_of
from llgym.backends.base import HEURISTIC
from llgym.engine.batch import Command
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import NOBODY
from llgym.game.game import Game
from llgym.utils.checks import whole_number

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

    def win_chance(self, game: Game) -> float:
        """The mover's share of redealt games that the heuristic plays out. A draw counts half."""
        worlds = np.random.default_rng(self._seed).integers(2**63, size=self.rollouts)
        (lead,) = self._results(record_of(game)[0], np.array([NO_ACTION]), worlds)
        return float(1 + lead / self.rollouts) / 2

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
            totals += self._results(record, actions, random.integers(2**63, size=count))
            challengers = 1 + np.argsort(-totals[1:], kind="stable")
            kept = np.append(0, challengers[: len(actions) // 2])
            actions, totals = actions[kept], totals[kept]
        return int(actions[totals.argmax()])

    def _results(self, record: np.ndarray, actions: np.ndarray, worlds: np.ndarray) -> np.ndarray:
        """Each action's wins less its losses, over these worlds."""
        chunks = min(len(worlds), -(-len(worlds) * len(actions) // _CHUNK))
        results = [self._play_out(record, actions, some) for some in np.array_split(worlds, chunks)]
        return np.sum(results, axis=0)

    def _play_out(self, record: np.ndarray, actions: np.ndarray, worlds: np.ndarray) -> np.ndarray:
        count = len(actions) * len(worlds)
        copies = np.broadcast_to(record, (count, len(record)))
        batch = self._loaded(copies, seats=(HEURISTIC,), forgiving=True)
        batch.seeds[:count] = np.tile(worlds, len(actions))
        batch.actions[:count] = np.repeat(actions, len(worlds))
        batch.run(Command.DETERMINIZE, 0, count)
        batch.run(Command.ROLLOUT, 0, count)
        winners = column(batch.games[:count], "winner")
        results = np.where(winners == batch.players[0], 1, -1) * (winners != NOBODY)
        return results.reshape(len(actions), -1).sum(axis=1)


def searches(player: object) -> bool:
    """Whether this agent spends rollouts on each move, in Python or inside the engine."""
    policy = compiled_policy(player)
    return bool(policy.rollouts) if policy else isinstance(player, SearchAgent)

"""What one decision's actions are worth, from what its player may know."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.game_batch import GameBatch
from llgym.agents.records import column
from llgym.analysis.answers.estimates import Difference, clustered
from llgym.analysis.answers.pilot import Pilot, points_of
from llgym.analysis.coach import Changes
from llgym.engine.batch import Command
from llgym.engine.state.record import Status
from llgym.game.actions import legal_ids
from llgym.game.belief import believed
from llgym.game.game import Game

CANDIDATES = 8
_ROLLOUTS_A_GUESS = 200  # at the opponent's list, which takes as long as fifty of them
_FEWEST_GUESSES = 6  # from which to tell how much the list matters
_CHUNK = 1024  # games played at once


class Verdict(NamedTuple):
    chosen_worth: float  # the win chance after the action that was taken
    rival: int  # the action that did best in the search, which may be the one taken
    lead: Difference  # of the rival, in worlds and lists that had no part in finding it


class Judge(NamedTuple):
    pilot: Pilot  # who plays the imagined games
    rollouts: int

    def verdict(self, decision: tuple[int, Game, int]) -> Verdict:
        """A third of the budget finds the best action, and the rest measures its lead."""
        frame, game, chosen = decision
        random = np.random.default_rng([self.pilot.seed, frame])
        guesses = max(_FEWEST_GUESSES, self.rollouts // _ROLLOUTS_A_GUESS)

        def guessed(most: int) -> GameBatch:
            seeds = random.integers(2**62, size=min(guesses, max(1, most))).tolist()
            return GameBatch(believed(game, seed) for seed in seeds)

        def results(lists: GameBatch, actions: np.ndarray, numbers: np.ndarray) -> np.ndarray:
            """Each action's worth in a world for each of these numbers of `lists`."""
            parts = np.array_split(numbers, -(-len(numbers) // _CHUNK))
            worlds = (lists[p].determinize(game.to_move, random.integers(2**62)) for p in parts)
            return np.hstack([[self._worths(w, action) for action in actions] for w in worlds])

        lists = guessed(self.rollouts // 6)
        actions = self._candidates(lists[0], chosen)
        rounds = (len(actions) - 1).bit_length()
        seen, numbers = np.empty((len(actions), 0)), np.empty(0, int)
        for _ in range(rounds):
            count = max(1, self.rollouts // (3 * rounds * len(actions)))
            numbers = np.arange(len(numbers) + count) % len(lists)
            seen = np.hstack([seen, results(lists, actions, numbers[-count:])])
            # The action taken is the first, and stays in to the end.
            kept = np.append(0, 1 + np.argsort(-seen[1:].mean(axis=1), kind="stable"))
            kept = kept[: 1 + len(actions) // 2]
            actions, seen = actions[kept], seen[kept]
        if (lead := clustered(seen[1] - seen[0], numbers)).value <= 0:
            return Verdict(float(seen[0].mean()), chosen, Difference(0, 0, max(0, lead.high)))
        lists = guessed(self.rollouts // 3)
        numbers = np.arange(max(1, self.rollouts // 3)) % len(lists)
        taken, other = results(lists, actions, numbers)
        return Verdict(float(taken.mean()), int(actions[1]), clustered(other - taken, numbers))

    def _candidates(self, game: Game, chosen: int) -> np.ndarray:
        """The action taken, then the policy's favourites, or all the others if it has none."""
        chances = self.pilot.agent.probabilities(game.copy())
        others = [action for action in legal_ids(game.state) if action != chosen]
        if chances:
            others = sorted(others, key=lambda action: -chances.get(action, 0))[: CANDIDATES - 1]
        return np.array([chosen, *others])

    def _worths(self, worlds: GameBatch, action: int) -> np.ndarray:
        """The champion's kind plays to the end of the next turn and judges; others play it all."""
        pilot, records = self.pilot, worlds._records.copy()
        player = int(column(records, "to_move")[0])
        network = pilot.agent if isinstance(pilot.agent, IntegerAgent) else None
        if network:
            column(records, "turn_limit")[:] = column(records, "turn") + 1
        pilot.run(Command.ACT, records, action)
        pilot.play_out(records)
        if not network:
            return points_of(records, player)
        cut_off = column(records, "status") == Status.TRUNCATED
        column(records, "status")[cut_off] = Status.PLAYING
        column(records, "turn")[cut_off] += 1
        pilot.run(Command.INDEX, records)  # on to the next turn's first decision
        worths, going = points_of(records, player), column(records, "status") == Status.PLAYING
        chances = network.win_chances(records[going])
        worths[going] = np.where(column(records, "to_move")[going] == player, chances, 1 - chances)
        return worths


@dataclass(frozen=True)
class Move:
    """`frame` is an index into the replay's frames, and `chosen` and `best` are action ids.

    `win_chance` is the mover's after the best action, and `loss` is how much of it they gave up.
    A marked move has `changes`: each figure of its preview, and of the best action's, that differs.
    """

    frame: int
    turn: int
    player: int
    chosen: int
    best: int
    chosen_text: str
    best_text: str
    win_chance: float
    loss: float
    interval: tuple[float, float]
    mark: str
    changes: Changes = field(default_factory=dict, hash=False)

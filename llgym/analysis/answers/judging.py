"""What one decision's actions are worth, from what its player may know."""

from typing import NamedTuple

import numpy as np

from llgym.agents.game_batch import GameBatch
from llgym.agents.integer.agent import IntegerAgent
from llgym.agents.records import column
from llgym.analysis.answers.estimates import Difference, paired
from llgym.analysis.answers.pilot import Pilot, points_of
from llgym.engine.batch import Command
from llgym.engine.policies.belief import Guess, guess_list
from llgym.engine.state.record import Status
from llgym.game.actions import legal_ids
from llgym.game.game import Game
from llgym.game.one_record import tables

CANDIDATES = 8
_ROLLOUTS_A_GUESS = 800  # at the opponent's list, which takes as long as a hundred of them
_CHUNK = 1024  # games played at once


class Verdict(NamedTuple):
    chosen_worth: float  # the win chance after the action that was taken
    rival: int  # the action that did best in the search, which may be the one taken
    lead: Difference  # of the rival, in worlds that had no part in finding it


class Judge(NamedTuple):
    pilot: Pilot  # who plays the imagined games
    rollouts: int

    def verdict(self, decision: tuple[int, Game, int]) -> Verdict:
        """A third of the budget finds the best action, and the rest measures its lead."""
        frame, game, chosen = decision
        random = np.random.default_rng([self.pilot.seed, frame])
        guesses = range(0, self.rollouts, _ROLLOUTS_A_GUESS)
        believed = GameBatch(_with_guessed_list(game, random) for _ in guesses)

        def results(actions: np.ndarray, budget: int) -> np.ndarray:
            lists = np.arange(max(1, budget // len(actions))) % len(believed)
            parts = np.array_split(lists, -(-len(lists) // _CHUNK))
            worlds = (believed[p].determinize(game.to_move, random.integers(2**62)) for p in parts)
            return np.hstack([[self._worths(w, action) for action in actions] for w in worlds])

        actions = self._candidates(game, chosen)
        rounds = (len(actions) - 1).bit_length()
        seen = np.empty((len(actions), 0))
        for _ in range(rounds):
            seen = np.hstack([seen, results(actions, self.rollouts // (3 * rounds))])
            # The action taken is the first, and stays in to the end.
            kept = np.append(0, 1 + np.argsort(-seen[1:].mean(axis=1), kind="stable"))
            kept = kept[: 1 + len(actions) // 2]
            actions, seen = actions[kept], seen[kept]
        if seen[0].mean() >= seen[1].mean():
            return Verdict(float(seen[0].mean()), chosen, Difference(0, 0, 0))
        taken, other = results(actions, 2 * self.rollouts // 3)
        return Verdict(float(taken.mean()), int(actions[1]), paired(other - taken))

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
        chances = network._win_chances(records[going])
        worths[going] = np.where(column(records, "to_move")[going] == player, chances, 1 - chances)
        return worths


def _with_guessed_list(game: Game, random: np.random.Generator) -> Game:
    """The opponent's list is not the player's to know, so it is guessed as the master does."""
    believed = game.copy()
    believed.state.key, believed.state.draws = int(random.integers(2**63)), 0
    guess_list(believed.state, tables(), game.to_move, Guess())
    return believed

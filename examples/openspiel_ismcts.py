"""Play OpenSpiel's information-set Monte Carlo tree search against one of llgym's agents."""

import argparse

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import llgym
import llgym.openspiel


class HeuristicEvaluator(mcts.RandomRolloutEvaluator):
    """Plays a leaf out inside the engine, in one call where OpenSpiel's own makes hundreds."""

    def evaluate(self, state):
        (winner,) = llgym.GameBatch([state.game()]).play_out("heuristic")
        return [0, 0] if winner == -1 else [1 - 2 * winner, 2 * winner - 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--simulations", type=int, default=60, help="for each move")
    parser.add_argument("--opponent", default="random", help="a name, or a checkpoint's path")
    args = parser.parse_args()

    game, rng = pyspiel.load_game("love_live", {"deck": "muse"}), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(
        game, HeuristicEvaluator(), uct_c=1.0, max_simulations=args.simulations, random_state=rng
    )
    opponent, wins = llgym.agent(args.opponent), 0
    for _ in range(args.games):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                outcomes, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choice(outcomes, p=chances))
            elif state.current_player() == 0:
                state.apply_action(bot.step(state))
            else:
                state.apply_action(opponent.act(state.game()).id)
        wins += state.returns()[0] > 0
    print(f"ISMCTS won {wins} of {args.games} games against {args.opponent}")


if __name__ == "__main__":
    main()

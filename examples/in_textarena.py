"""Play through TextArena's loop and wrappers, with two seats. It needs `pip install textarena`."""

import argparse
import random
import re

import gymnasium as gym
import textarena as ta
from textarena.envs.registration import register

import llgym  # noqa: F401


class LoveLive(ta.Env):
    """It takes the options of `LoveLiveText-v0`. A second unreadable reply in a row loses."""

    def __init__(self, **options):
        self.env = gym.make("LoveLiveText-v0", opponent="self", illegal_action="raise", **options)

    def reset(self, num_players, seed=None):
        self.state = ta.TwoPlayerState(num_players, seed)
        self.state.reset(player_prompt_function=lambda player_id, game_state: "Play to win.")
        self._ask(*self.env.reset(seed=seed))

    def step(self, action):
        # A reply is not passed on to the other seat, since it may tell of hidden cards.
        try:
            prompt, _, terminated, truncated, info = self.env.step(action)
        except ValueError as error:
            self.state.set_invalid_move(str(error))
            return self.state.step(rotate_player=False)
        if terminated and info["winner"] >= 0:
            self.state.set_winner(info["winner"], "three successful lives")
        elif terminated or truncated:
            self.state.set_draw("a draw" if terminated else "the game reached a limit")
        result = self.state.step(rotate_player=False)  # players do not alternate
        self._ask(prompt, info)
        return result

    def _ask(self, prompt, info):
        self.state.manually_set_current_player_id(info["player"])
        self.state.add_observation(prompt, ta.ObservationType.GAME_BOARD, to_id=info["player"])


class Dice(ta.Agent):
    """Stands in for a model: any of TextArena's agents can take a seat."""

    def __call__(self, observation):
        choices = re.findall(r"^(\d+)\. ", observation, re.MULTILINE)
        return f"My choice is {random.choice(choices)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", default="en")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    # Each prompt has the whole board, so the wrapper keeps only the latest.
    wrappers = [
        ta.wrappers.GameMessagesAndCurrentBoardObservationWrapper,
        ta.wrappers.ActionFormattingWrapper,
    ]
    register("LoveLive-v0", LoveLive, wrappers)
    env, agents = ta.make("LoveLive-v0", lang=args.lang), {0: Dice(), 1: Dice()}
    env.reset(num_players=2, seed=args.seed)
    done = False
    while not done:
        player, observation = env.get_observation()
        done, _ = env.step(agents[player](observation))
    rewards, info = env.close()
    print(rewards, info)
    if any(seat["invalid_move"] for seat in info.values()):
        raise SystemExit("a seat lost by invalid moves")


if __name__ == "__main__":
    main()

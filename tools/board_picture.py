"""Draws docs/images/board.png from a game between heuristics: python -m tools.board_picture"""

from pathlib import Path

import gymnasium as gym
from PIL import Image

import llgym

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "board.png"


def main() -> None:
    """Stop where both players have a live on the table and one in the success zone."""
    env = gym.make("LoveLive-v0", opponent_deck="aqours", render_mode="rgb_array").unwrapped
    agent = llgym.agent("heuristic")
    env.reset(seed=0)
    while True:
        game = env.game()
        if game.done:
            env.reset()
        elif all(
            side.get("yell") and side.get("live_zone") and side["success"]
            for side in game.position()["players"]
        ):
            break
        else:
            env.step(agent.act(game))
    picture = Image.fromarray(env.render())
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()

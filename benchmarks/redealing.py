"""The CPU time of a redeal, in a batch and in a loop: python benchmarks/redealing.py"""

import time
import timeit
from collections.abc import Callable

import llgym

GAMES = 4096


def microseconds_each(redeal_all: Callable[[], object]) -> float:
    return min(timeit.repeat(redeal_all, timer=time.process_time, number=1, repeat=5)) / GAMES * 1e6


def main() -> None:
    game, heuristic = llgym.Game("liella_cup", "aqours_cup", seed=1), llgym.agent("heuristic")
    for _ in range(40):
        game.step(heuristic.act(game))
    games = llgym.GameBatch([game] * GAMES)
    loop = microseconds_each(lambda: [game.determinize(0, seed) for seed in range(GAMES)])
    batch = microseconds_each(lambda: games.determinize(0, 0))
    guessed = microseconds_each(lambda: games.determinize(0, 0, "aqours_cup"))
    print(f"a loop over Game.determinize: {loop:.1f} µs a game")
    print(f"GameBatch.determinize: {batch:.1f} µs a game, {loop / batch:.1f} times as fast")
    print(f"the same with a guessed list: {guessed:.1f} µs a game")


if __name__ == "__main__":
    main()

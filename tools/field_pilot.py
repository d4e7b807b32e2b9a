"""Has the champion practise the tournament's lists, for all later practice to go on from."""

import argparse

import numpy as np

from llgym.agents.champion.weights import checkpoint_of, read_weights
from llgym.analysis.practice import FIELD_PILOT, learnt
from llgym.analysis.workers import Workers
from llgym.decks.field import tournament

GAMES = 1_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES, help="for all the lists together")
    games = parser.parse_args().games
    lists = np.array([deck.card_ids() for deck in tournament()], np.int16)
    with Workers(None) as workers:
        weights = learnt(read_weights("champion"), lists, lists, games, 0, workers)
    checkpoint_of({name: w.astype(np.float16) for name, w in weights.items()}).save(FIELD_PILOT)


if __name__ == "__main__":
    main()

"""Makes a network the champion, if it beats the champion: python -m tools.promote CHECKPOINT"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import llgym
from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.champion.weights import CHAMPION, checked_weights, checkpoint_of
from llgym.agents.checkpoints import Checkpoint
from llgym.analysis.arena.tally import Tally

# The league's average deck is weaker than players' lists, against which a network hopes too much.
OPTIMISM = 0.125  # in the logit of its win chance


def promote(path: Path, title: Path = CHAMPION, games: int = 200) -> bool:
    """The match is in mirrors of the training lists, so the held-out lists choose no network."""
    checkpoint = Checkpoint.load(path)
    weights = {n: w.astype(np.float16) for n, w in checked_weights(checkpoint, path).items()}
    weights["value_bias"] -= np.float16(OPTIMISM)
    players = [IntegerAgent(weights), title if title.exists() else "champion-2"]
    decks = llgym.field(split="train")
    results = (llgym.arena(deck, players, games=games).pairing(0, 1) for deck in decks)
    match = sum(results, Tally())
    low, high = match.interval
    print(f"{path} wins {match.win_rate:.1%} ({low:.1%} to {high:.1%}) against {players[1]}")
    if low > 0.5:
        checkpoint_of(weights, progress=checkpoint.progress).save(title)  # without the run's paths
    return low > 0.5


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--games", type=int, default=200, help="for each list")
    args = parser.parse_args(argv)
    if not promote(args.checkpoint, games=args.games):
        raise SystemExit("That is not clearly above half, so the champion stays.")
    print(f"It is now {CHAMPION}. Next, run python -m tools.field_pilot.")


if __name__ == "__main__":
    main()

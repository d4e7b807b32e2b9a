"""Counts the tokens of `LoveLiveText-v0`'s observations. It needs `pip install transformers`.

The champion plays both seats, with the tournament's lists.
"""

import argparse

import numpy as np
from transformers import AutoTokenizer

import llgym
from llgym.decks.field import tournament
from llgym.text.words import language_names


def observations(games: int) -> dict[str, list[str]]:
    decks, champion = tournament(), llgym.agent("champion-2")
    texts: dict[str, list[str]] = {language: [] for language in language_names()}
    for seed in range(games):
        game = llgym.Game(decks[seed % len(decks)], decks[(7 * seed + 3) % len(decks)], seed)
        while not game.done:
            for language, found in texts.items():
                found.append(game.describe(game.to_move, language))
            game.step(champion.act(game))
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizers", nargs="+", help="the names of models on Hugging Face")
    parser.add_argument("--games", type=int, default=25)
    args = parser.parse_args()
    texts = observations(args.games)
    for name in args.tokenizers:
        tokenizer = AutoTokenizer.from_pretrained(name, model_max_length=1 << 20)
        for language, found in texts.items():
            counts = [len(tokens) for tokens in tokenizer(found)["input_ids"]]
            median, high = np.percentile(counts, [50, 95])
            print(
                f"{name}, {language}: median {median:.0f}, 95th percentile {high:.0f}, "
                f"most {max(counts)}, over {len(counts)} decisions"
            )


if __name__ == "__main__":
    main()

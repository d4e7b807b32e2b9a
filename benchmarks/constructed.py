"""Compares constructed and random decks with the players' lists that are not held out.

python benchmarks/constructed.py
"""

import argparse
import time
from collections import Counter
from itertools import chain
from statistics import fmean, pstdev

import numpy as np

import llgym
from llgym.cards.catalogue import catalogue
from llgym.decks.card_logits import CardLogits
from llgym.decks.field import split_field
from llgym.game.constructed import constructed_decks


def statistics(ids: list[int], granted: np.ndarray) -> dict[str, float]:
    cards = [catalogue().by_id[card] for card in ids]
    members = [card for card in cards if card.kind == "member"]
    needs = [Counter(card.needs) for card in cards if card.kind == "live"]
    groups = Counter(group for card in cards for group in card.groups)
    supply = sum((Counter(card.hearts) + Counter(card.yell) for card in members), Counter())
    # Scaled to what a live needs in all, the members' colours should cover each of its own.
    lacking = [
        max(0, count - max(6, need.total()) * supply[colour] / supply.total())
        for need in needs
        for colour, count in need.items()
        if colour != "any"
    ]
    return {
        "different cards": len(set(ids)),
        "cards in sets of 3 or 4": sum(ids.count(card) >= 3 for card in ids),
        "cards of the main group": max(groups.values()),
        "mean cost": fmean(card.cost for card in members),
        "members of cost 2": sum(card.cost == 2 for card in members),
        "members with a blade heart": sum(bool(card.yell) for card in members),
        "mean hearts needed": fmean(need.total() for need in needs),
        "coloured hearts lacking, a live": sum(lacking) / len(needs),
        "requirements met, a pair of cards": granted[np.ix_(ids, ids)].mean(),
        "points": sum(card.points for card in cards),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=500, help="of each kind, for the statistics")
    parser.add_argument("--games", type=int, default=500, help="against each list")
    args = parser.parse_args()

    lists = list(chain(*split_field().training.values()))
    cards = llgym.playable_cards()
    card_ids = [card.id for card in cards]
    granted = np.zeros((max(card_ids) + 1,) * 2)
    granted[np.ix_(card_ids, card_ids)] = CardLogits(cards).granted
    constructed_decks(2)
    start = time.process_time()
    drawn = constructed_decks(20_000)
    microseconds = 1e6 * (time.process_time() - start) / len(drawn)
    decks = {
        "players": [deck.card_ids() for deck in lists],
        "constructed": drawn[: args.decks].tolist(),
        "random": [
            list(llgym.Game("random", seed=seed).state.players[0].ids) for seed in range(args.decks)
        ],
    }
    measured = [[statistics(ids, granted) for ids in kind] for kind in decks.values()]
    print(f"{'mean and standard deviation':34}", *(f"{kind:>14}" for kind in decks))
    for name in measured[0][0]:
        columns = ([deck[name] for deck in kind] for kind in measured)
        print(f"{name:34}", *(f"{fmean(c):7.2f} ±{pstdev(c):5.2f}" for c in columns))
    for kind in ("constructed", "random"):
        tallies = [llgym.arena([kind, deck], games=args.games).overall(kind) for deck in lists]
        wins = fmean(tally.win_rate for tally in tallies)
        print(f"{kind} decks win {wins:.1%} against the lists, with the heuristic on both sides")
    holders = Counter(chain(*map(set, drawn.tolist())))
    shares = np.array([holders[card] for card in card_ids]) / len(drawn)
    rarest, median, commonest = np.quantile(shares, [0, 0.5, 1])
    print(f"a card is in {rarest:.2%} to {commonest:.1%} of decks; the median is {median:.2%}")
    print(f"{microseconds:.0f} microseconds of CPU time a deck, dealing included")


if __name__ == "__main__":
    main()

"""How quickly the analyses answer, in CPU time on one thread.

python benchmarks/answers.py compare    # two lists that differ by a card or two
python benchmarks/answers.py improve    # how much of a planted loss is won back
python benchmarks/answers.py review     # a game with planted blunders
"""

import argparse
import time
from collections import Counter
from importlib import import_module

import numpy as np

import llgym
from llgym.analysis.answers.deals import Dealer, lined_up
from llgym.analysis.answers.estimates import paired
from llgym.analysis.answers.pilot import Pilot
from llgym.analysis.workers import Workers
from llgym.decks.card_logits import CardLogits

GAMES_FOR_THE_LOSS = 4000
NEAR_COPY = 20  # a list that shares more cards than this would hint at the answer


def spoiled(deck, copies, seed):
    """Random cards give way to those of their kind and cost that suit the deck least on paper."""
    cards, counts = llgym.playable_cards(), Counter(deck.cards)
    alone, beside = CardLogits(cards).weighted()
    logit = alone + np.array([counts[card.number] / 4 for card in cards]) @ beside
    poorest = [cards[index] for index in logit.argsort() if not cards[index].points]
    for number in np.random.default_rng(seed).permutation(list(deck.cards)).tolist():
        old, swapped = llgym.card(number), min(copies, counts[number])
        new = next(c for c in poorest if c.cost == old.cost and c.number not in counts)
        if swapped:
            print(f"{swapped} x {old} -> {new}")
            counts[number] -= swapped
            counts[new.number] += swapped
            copies -= swapped
    return llgym.Deck(+counts, "spoiled")


def timed(function, *arguments, **options):
    began = time.process_time()
    result = function(*arguments, num_threads=1, **options)
    print(f"{result}\n\n{time.process_time() - began:.1f} CPU seconds")
    return result


def compare(args):
    deck = llgym.Deck.load(args.deck)
    timed(llgym.compare, deck, spoiled(deck, args.cards or 2, args.seed), seed=args.seed)


def improve(args):
    deck = llgym.Deck.load(args.deck)
    poor, own = spoiled(deck, args.cards or 8, args.seed), Counter(deck.cards)
    field = [other for other in llgym.field() if (own & Counter(other.cards)).total() <= NEAR_COPY]
    dealer = Dealer.of(Pilot.of("champion", args.seed + 1), field)
    lists = np.array([lined_up(deck.card_ids(), each.card_ids()) for each in (deck, poor)])
    with Workers(1) as workers:
        good, bad = dealer.points(workers, lists, range(GAMES_FOR_THE_LOSS), 0, (0, 1))
    loss = paired(good - bad)
    print(f"against {len(field)} lists, that loses {loss} points", flush=True)
    import_module("llgym.analysis.answers.searching").clock = time.process_time
    result = timed(llgym.improve, poor, field, args.minutes, args.seed)
    print(f"won back {result.gain / loss.value:.0%} of the loss")


def review(args):
    """In one turn each, a player ends the main phase without playing a member."""
    game, champion = llgym.Game(args.deck, args.deck, args.seed), llgym.agent("champion")
    recorder, idle, planted = llgym.Recorder(game), {(0, 2), (1, 3)}, []
    while not game.done:
        action = champion.act(game)
        if action.kind == "play" and (game.to_move, game.turn) in idle:
            planted.append(len(recorder.replay().frames) - 1)
            action = game.legal_actions()[0]
        game.step(action)
    result = timed(llgym.review, recorder.replay())
    for move in result.moves:
        if move.frame in planted:
            print(f"planted in frame {move.frame + 1}: loss {move.loss:.1%}, {move.mark}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    measures = {measure.__name__: measure for measure in (compare, improve, review)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--deck", default="heartbeat")
    parser.add_argument("--cards", type=int, help="how many are replaced by poor ones")
    parser.add_argument("--minutes", type=float, default=3, help="of CPU time, for improve")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    llgym.agent("champion").act(llgym.Game())  # loads the compiled code
    measures[args.measure](args)


if __name__ == "__main__":
    main()

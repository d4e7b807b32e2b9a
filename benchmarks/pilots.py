"""What practice gains, and how far an answer is from one with more of it. Times are CPU time.

python benchmarks/pilots.py practice          # against champion-2, in mirrors
python benchmarks/pilots.py rating muse_cup   # a list's win rate, and with ten times the practice
python benchmarks/pilots.py gain muse_cup     # improve's claim, and with five times the practice
python benchmarks/pilots.py master            # against the practised champion, in mirrors
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import llgym
from llgym.agents.champion.agent import MASTER_ROLLOUTS, IntegerAgent
from llgym.analysis import practice as practising
from llgym.analysis.answers import searching
from llgym.decks.field import tournament


def timed(function, *arguments, **options):
    began = time.process_time()
    return function(*arguments, num_threads=1, **options), time.process_time() - began


def mirrors(deck, players, games):
    return llgym.arena(deck, players, games=games, num_threads=1).pairing(0, 1).win_rate


def practice(deck, args):
    pilot, seconds = timed(llgym.practise, deck)
    champion, elder = (llgym.agent(name, greedy=True) for name in ("champion", "champion-2"))
    games = args.games or 2000
    return {
        "champion against champion-2": 100 * mirrors(deck, [champion, elder], games),
        "practised, against champion-2": 100 * mirrors(deck, [pilot, elder], games),
        "practised, against champion": 100 * mirrors(deck, [pilot, champion], games),
        "CPU s": seconds,
    }


def rating(deck, args):
    """The field's seats learn in the deck's practice, so they get ten times as much of it too."""
    plain = llgym.deck_report(deck, games=5000, practise=False, num_threads=1).win_rate.value
    usual = llgym.deck_report(deck, num_threads=1).win_rate.value
    pilot = llgym.practise(deck, games=10 * practising.GAMES, num_threads=1)
    longer = llgym.deck_report(deck, agent=pilot, num_threads=1).win_rate.value
    rates = {"no practice": plain, "default": usual, "ten times": longer}
    return {name: 100 * rate for name, rate in (rates | {"apart": abs(usual - longer)}).items()}


def gain(deck, args):
    """The check gives each list a pilot of its own, and other seeds."""
    searching.clock = time.process_time
    found, seconds = timed(llgym.improve, deck)
    rates = []
    for each in (deck, found.deck):
        pilot = llgym.practise(each, seed=1, games=5 * practising.GAMES, num_threads=1)
        rates.append(llgym.deck_report(each, agent=pilot, seed=1, num_threads=1).win_rate.value)
    return {
        "copies swapped": sum(swap.copies for swap in found.changes),
        "claimed": 100 * found.gain,
        "checked": 100 * (rates[1] - rates[0]),
        "CPU s": seconds,
    }


def master(deck, args):
    """Both sides have the practised network, as on the site."""
    pilot, games = llgym.practise(deck, num_threads=1), args.games or 20
    began = time.process_time()
    wins = mirrors(deck, [IntegerAgent(pilot.weights, rollouts=args.rollouts), pilot], games)
    return {"master's wins": 100 * wins, "CPU s a game": (time.process_time() - began) / games}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    measures = {measure.__name__: measure for measure in (practice, rating, gain, master)}
    add = parser.add_argument
    add("measure", choices=measures)
    add("decks", nargs="*", help="default: the held-out lists of the tournament")
    add("--games", type=int, help="mirrors for each deck")
    add("--rollouts", type=int, default=MASTER_ROLLOUTS)
    add("--unseen", action="store_true", help="start from the champion, not the field's pilot")
    add("--cached", action="store_true", help="use and keep practice in the cache")
    args = parser.parse_args()
    if args.unseen:
        practising.FIELD_PILOT = "champion"
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        if not args.cached:
            practising.cache_folder = lambda: Path(folder)
        llgym.practise("muse", 0.001)  # so that no compile is timed
        for deck in [*map(llgym.Deck.load, args.decks)] or tournament("test"):
            rows.append(measures[args.measure](deck, args))
            show(deck.name, rows[-1])
    for summary in (np.mean, np.min, np.max):
        show(summary.__name__, {key: summary([row[key] for row in rows]) for key in rows[0]})


def show(name, figures):
    print(f"{name}: " + "; ".join(f"{key} {n:.1f}" for key, n in figures.items()), flush=True)


if __name__ == "__main__":
    main()

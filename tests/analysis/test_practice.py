"""Practice: that it teaches, repeats, is kept and can be stopped, and that every answer has it."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest

import llgym
from llgym.agents.champion.weights import read_weights
from llgym.analysis import practice
from llgym.analysis.answers import checking
from llgym.analysis.answers.deals import Dealer, field_of
from llgym.analysis.answers.pilot import Pilot
from llgym.analysis.answers.searching import Learner
from llgym.analysis.workers import Workers
from llgym.cli import main
from llgym.decks.field import tournament
from llgym.train.league.practice import Practice
from tests.analysis.test_deck_answers import HOPELESS_LIVE, MUSE, POOR
from tests.compat.record import STORED

HAND = [f"PL!-sd1-00{number}" for number in range(1, 7)]


@pytest.fixture(autouse=True)
def rounds(tmp_path, monkeypatch):
    """The lists and the field of each round that is played, with an empty cache."""
    played, play = [], Practice.play

    def noted(self, lists, games, *rest):
        played.append(({*map(tuple, np.sort(lists).tolist())}, {*map(tuple, self._field.tolist())}))
        play(self, lists, games, *rest)

    monkeypatch.setattr(practice, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(Practice, "play", noted)
    return played


def lists(*decks):
    return {tuple((llgym.Deck.load(d) if isinstance(d, str) else d).card_ids()) for d in decks}


def same(one, other):
    return all(np.array_equal(one.weights[name], array) for name, array in other.weights.items())


def stop_after(jobs):
    done = itertools.count(1)
    return lambda share: next(done) >= jobs


def test_a_pilot_learns_a_list_that_is_built_on_a_combination():
    deck = np.array([llgym.Deck.load("trio_poppin_up").card_ids()], np.int16)
    with Workers(1) as workers:
        weights = practice.learnt(read_weights("champion-2"), deck, deck, 4000, 0, workers)
    players = [practice.IntegerAgent(weights, greedy=True), llgym.agent("champion-2", greedy=True)]
    assert llgym.arena("trio_poppin_up", players, games=800).pairing(0, 1).interval[0] > 0.5


def test_a_seed_repeats_it_whatever_the_threads_and_with_no_torch(tmp_path):
    program = (
        "import sys; sys.modules['torch'] = None; import llgym, pathlib\n"
        "llgym.analysis.practice.cache_folder = lambda: pathlib.Path(sys.argv[1] + '.d')\n"
        "llgym.practise('muse', games=600, num_threads=3).save(sys.argv[1])"
    )
    threads = {"OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "4"}
    path = tmp_path / "tuned.npz"
    subprocess.run([sys.executable, "-c", program, path], check=True, env=os.environ | threads)
    assert same(llgym.practise("muse", games=600, num_threads=1), llgym.agent(path))
    assert not same(llgym.practise("muse", games=600, seed=1), llgym.agent(path))


def test_it_is_kept_unless_it_was_stopped_or_is_damaged(rounds, tmp_path):
    stopped = llgym.practise("muse", games=300, progress=lambda share: True)
    assert len(rounds) == 1
    whole = llgym.practise("muse", games=300)
    assert len(rounds) == 3 and not same(whole, stopped)
    assert same(llgym.practise(llgym.Deck(MUSE.cards, "renamed"), games=300), whole)
    assert len(rounds) == 3
    (kept,) = tmp_path.glob("practice/*.npz")
    kept.write_bytes(kept.read_bytes()[:999])
    assert same(llgym.practise("muse", games=300), whole) and len(rounds) == 5


def test_only_so_many_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(practice, "_MOST_KEPT", 2)
    for seed in range(4):
        llgym.practise("muse", games=2, seed=seed)
    assert len(list(tmp_path.glob("practice/*"))) == 4  # each has its checksum


def test_a_budget_in_minutes_still_works_and_the_wrong_ones_are_named():
    assert llgym.practise("heartbeat", 0.001, ["muse"]).compiled is not None
    for options, message in [
        ({"field": "aqours"}, "field must be a list"),
        ({"minutes": 1, "games": 1}, "not both"),
        ({"games": 0}, "games"),
        ({"minutes": -1}, "minutes"),
    ]:
        with pytest.raises(ValueError, match=message):
            llgym.practise("muse", **options)


@pytest.mark.parametrize(
    ("ask", "games", "decks"),
    [
        (lambda **o: llgym.compare("muse", "liella", games=100, **o), 25, ["muse", "liella"]),
        (lambda **o: llgym.deck_report("muse", games=50, **o), 50, ["muse"]),
        (lambda **o: llgym.hand_odds("muse", HAND, games=48, **o), 20, ["muse"]),
        (lambda **o: llgym.improve("muse", games=60, max_swaps=0, **o), 2, ["muse"]),
    ],
)
def test_an_answer_practises_its_decks_in_proportion_to_its_budget(rounds, ask, games, decks):
    assert ask(practise=False).practice == ask(agent="champion-2").practice == len(rounds) == 0
    result = ask()
    assert result.practice == result.to_dict()["practice"] == games
    assert f"practised each deck for {games} games" in result.text()
    assert rounds == [(lists(*decks), lists(*tournament()))]
    assert llgym.repeat(result.to_dict()).to_dict() == result.to_dict() and len(rounds) == 1


def test_the_order_of_two_builds_changes_no_practice(rounds):
    llgym.compare("muse", "liella", games=40), llgym.compare("liella", "muse", games=40)
    assert len(rounds) == 1


def test_a_field_of_other_lists_is_practised_too_and_only_once(rounds):
    field = ["aqours", "liella", "hasunosora", "jellyfish"]
    for deck in ("muse", "heartbeat"):
        llgym.deck_report(deck, field, games=20)
    assert [own for own, _ in rounds] == [lists(*field[:3]), lists("muse"), lists("heartbeat")]


def test_neither_of_a_reviews_pilots_meets_the_other_players_list(rounds):
    result = llgym.review(STORED / "game.llreplay", rollouts=1, progress=stop_after(4))
    assert result.practice == 9 and rounds[0][0] != rounds[1][0]
    assert [(len(own), field) for own, field in rounds] == [(1, lists(*tournament()))] * 2


def test_an_answer_that_is_stopped_in_practice_says_of_none_and_repeats():
    result = llgym.deck_report("muse", games=600, progress=stop_after(2))
    assert result.practice == 0 and "practised" not in result.text()
    llgym.deck_report("muse", games=600)  # so that the repeat finds it in the cache
    assert llgym.repeat(result.to_dict()).to_dict() == result.to_dict()


def test_improve_learns_as_it_goes_and_measures_with_both_lists_practised(rounds):
    shares = []
    result = llgym.improve(POOR, games=9000, max_swaps=4, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)
    assert result.changes and all(swap.gain.value > 0 for swap in result.changes)
    assert rounds[0][0] == lists(POOR) and rounds[-1][0] == lists(POOR, result.deck)
    assert len(set().union(*(own for own, _ in rounds))) > 30


def test_a_swap_that_does_not_help_is_taken_back():
    dealer = Dealer.of(Pilot.of("heuristic", 0), field_of(["muse"]))
    assert HOPELESS_LIVE in POOR.cards
    with Workers(1) as workers:
        kept, taken_back = (
            checking.helpful_swaps(Learner(dealer, workers), *decks, 100_000, workers)
            for decks in ((POOR, MUSE), (MUSE, POOR))
        )
    assert HOPELESS_LIVE in [swap.removed for swap in kept]
    assert HOPELESS_LIVE not in [swap.added for swap in taken_back]


def test_the_commands_can_leave_it_out(rounds, capsys):
    assert main(["report", "muse", "--games", "4", "--no-practise"]) == 0 and not rounds
    assert main(["report", "muse", "--games", "4"]) == 0 and rounds
    assert capsys.readouterr().out.count("practised") == 1

"""A seeded share of the soak: invariants at every decision, and every ability at least once."""

from dataclasses import replace

import numpy as np
import pytest

import llgym
from benchmarks import marathon, soak
from llgym.cards.linker import card_tables
from llgym.engine import episodes
from tests.cards.language.own_cards import playing_with, scripted


def test_every_ability_takes_effect_in_random_games(capsys):
    before = card_tables().copy()
    status = soak.main(
        ["random", "--games=2000", "--num-envs=256", "--coverage", "--backend=numba"]
    )
    assert status == 0, capsys.readouterr().out
    assert np.array_equal(card_tables(), before)


@pytest.mark.parametrize("opponent", ["random", "heuristic"])
def test_starter_pairings(opponent):
    assert len(soak.STARTERS) == 7
    assert soak.main(["starters", "--games=1000", f"--opponent={opponent}", "--backend=numba"]) == 0


@pytest.mark.parametrize("decks", [soak.STARTERS, "random"], ids=["starters", "random"])
def test_backends_play_the_same_games_and_use_the_same_abilities(decks):
    results = []
    for backend in ("python", "numba"):
        with soak.counting_uses() as uses:
            counts = soak.play(3, 0, 3, deck=decks, opponent_deck=decks, backend=backend)
        results.append((counts, uses.tolist()))
    assert results[0] == results[1] and any(results[0][1])


def test_a_broken_invariant_fails_the_run(monkeypatch, capsys):
    monkeypatch.setattr(episodes, "is_sound", lambda g, db: False)
    assert soak.main(["starters", "--num-envs=1", "--backend=python"]) == 1
    assert "broken invariant" in capsys.readouterr().out


def test_abilities_that_never_take_effect_are_listed(monkeypatch):
    monkeypatch.setattr(soak, "TRIES", 2)
    idle = [
        "always: while your energy is 13, this gains [blade]",
        "always: this counts as Dawn in every zone",
    ]
    cards = [scripted(script, index) for index, script in enumerate(idle)]
    with playing_with([*cards, replace(llgym.card("PL!-sd1-020"), id=200)]):
        with soak.counting_uses() as uses:
            soak.play(200, 0, 64, deck="random", opponent_deck="random", opponent="random")
        unused = soak.unused_abilities(uses, soak.trait_abilities(), seed=0)
    assert [line.partition(": ")[2] for line in unused] == idle


def test_a_resumed_marathon_counts_what_an_unbroken_one_does(tmp_path, capsys):
    def table(games, *more):
        legs = ["--legs", "0", "5", "7"]
        assert marathon.main([f"--games={games}", "--num-envs=16", *legs, *more]) == 0
        return capsys.readouterr().out

    progress = f"--progress={tmp_path / 'counts.json'}"
    assert table(700, progress) != table(2000, progress) == table(2000)
    assert "| players' | heuristic v heuristic | off | 800 |" in table(2000, progress)


def test_a_marathon_stops_at_a_fault_and_names_its_seed(monkeypatch, capsys):
    monkeypatch.setattr(episodes, "is_sound", lambda g, db: False)
    assert marathon.main(["--games=200", "--num-envs=1", "--legs", "4", "--backend=python"]) == 1
    assert f"has the seed {4 * marathon.SEEDS_FOR_A_LEG}" in capsys.readouterr().out

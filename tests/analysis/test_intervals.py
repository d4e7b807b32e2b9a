"""Intervals hold the truth as often as they claim, in games whose truth is planted."""

import zlib

import numpy as np

import llgym
from llgym.analysis.answers import hands
from llgym.analysis.answers.judging import Judge
from llgym.analysis.answers.pilot import Pilot
from llgym.analysis.answers.report import effect
from llgym.game.views import state_views


def test_a_moves_interval_covers_the_guess_at_the_list(monkeypatch):
    """The other action gains 0.3 on average, and each list moves that by up to 0.2."""
    game = llgym.Game("muse", "aqours", first_player=0)
    chosen, other = (action.id for action in game.legal_actions()[:2])

    def worths(judge, worlds, action):
        lists = state_views(worlds._records)["players"]["ids"][:, 1]
        luck = np.array([zlib.crc32(ids.tobytes()) / 2**32 for ids in lists])
        return (0.1 + 0.4 * luck) * (action == other)

    monkeypatch.setattr(Judge, "_worths", worths)
    monkeypatch.setattr(Judge, "_candidates", lambda *_: np.array([chosen, other]))
    judge = Judge(Pilot.of("heuristic", 0), 600)
    leads = [judge.verdict((frame, game, chosen)).lead for frame in range(40)]
    assert sum(lead.low < 0.3 < lead.high for lead in leads) >= 35
    assert np.mean([lead.margin for lead in leads]) < 0.15


def test_the_best_redraw_is_not_flattered_by_having_come_first(monkeypatch):
    """Every choice wins half of its games."""
    random, hand = np.random.default_rng(0), [f"sd1-00{number}" for number in range(1, 7)]
    monkeypatch.setattr(Pilot, "play_out", lambda pilot, records: None)
    monkeypatch.setattr(
        hands._Opening,
        "set_up",
        lambda _, job: (np.empty(0), lambda played: random.integers(2, size=(2, len(job[1])))),
    )
    best, behind = [], []
    for _ in range(100):
        odds = llgym.hand_odds("muse", hand, "muse", agent="heuristic", num_threads=1)
        best.append(odds.best.win_chance.low < 0.5 < odds.best.win_chance.high)
        behind += [not choice.behind.clear for choice in odds.choices[1:]]
    assert np.mean(best) >= 0.9 and np.mean(behind) >= 0.93


def test_a_cards_effect_is_covered():
    random, held = np.random.default_rng(0), []
    for _ in range(500):
        length = random.integers(10, 40, 500)
        copies = random.hypergeometric(4, 56, length)
        points = (random.random(len(length)) < length / 70 + 0.05 * copies).astype(float)
        held.append((found := effect(copies, points, length)).low < 0.05 < found.high)
    assert 0.92 < np.mean(held) < 0.98

"""Intervals hold the truth as often as they claim, in games whose truth is planted."""

import zlib

import numpy as np

import llgym
from llgym.analysis.answers.judging import Judge
from llgym.analysis.answers.pilot import Pilot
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

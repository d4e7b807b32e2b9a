"""A best response learns to beat the agent that it is given, of whatever kind."""

import subprocess
import sys

import numpy as np
import pytest

import llgym
from llgym.agents import Agent
from llgym.agents.champion.agent import network_policy
from llgym.agents.champion.weights import read_weights
from llgym.agents.compiled import compiled_policy
from llgym.agents.records import legal_masks
from llgym.analysis.evaluation import response
from llgym.train.league import games
from tests.support.menus import LastRow, Linear


@pytest.fixture(autouse=True)
def from_a_fixed_champion(monkeypatch):
    monkeypatch.setattr(response, "read_weights", lambda name: read_weights("champion-2"))


class Flawed(Agent):
    """The champion, but it only passes once its opponent has opened with a member on the left."""

    def __init__(self):
        super().__init__()
        self.champion, self.rattled = llgym.agent("champion-2", greedy=True), set()

    def act_batch(self, records):
        states = llgym.state_views(records)
        theirs = states["players"]["members"]["slot"][
            np.arange(len(records)), 1 - states["to_move"]
        ]
        seeds = states["episode"]["seed"]
        self.rattled |= set(seeds[(states["turn"] == 1) & (theirs[:, 0] >= 0)].tolist())
        passing = [seed in self.rattled for seed in seeds.tolist()]
        return np.where(passing, legal_masks(records).argmax(1), self.champion.act_batch(records))


def test_it_finds_a_weakness_that_is_planted_in_the_champion():
    found = llgym.best_response(Flawed(), "heartbeat", games=2000)
    assert found.before.high + 0.15 < found.win_rate.low


def test_an_agent_that_answers_from_python_teaches_what_it_does_inside_the_engine():
    decks = np.tile(np.array(llgym.Deck.load("muse").card_ids(), np.int16), (12, 2, 1))
    rollout = games.RolloutSettings(network_policy(read_weights("champion-2")), 0.8, 1, None)
    rival = llgym.agent("champion-2", greedy=True)
    seated, asked = (
        games.play(rollout, games.Share(decks, opponent, 7))
        for opponent in (compiled_policy(rival), rival)
    )
    assert (seated.wins == asked.wins).all() and seated.decisions == asked.decisions > 100
    for name in ("log_chances", "advantages", "targets"):
        assert sorted(getattr(seated.samples, name)) == sorted(getattr(asked.samples, name))


def test_nothing_is_learnt_from_games_that_a_full_journal_may_have_cut_short(monkeypatch):
    monkeypatch.setattr(games, "DECISIONS_A_GAME", 1)
    decks = np.tile(np.array(llgym.Deck.load("muse").card_ids(), np.int16), (32, 2, 1))
    rollout = games.RolloutSettings(network_policy(read_weights("champion-2")), 0.8, 1, None)
    played = games.play(rollout, games.Share(decks, llgym.agent("heuristic"), 0))
    assert played.decisions and not len(played.samples.weights)


@pytest.mark.parametrize("player", [Linear, LastRow])
def test_it_takes_a_module_or_a_function_and_repeats(player, tmp_path):
    given = player()
    found, again = (llgym.best_response(given, "muse", games=20, seed=1) for _ in range(2))
    found.agent.save(tmp_path / "response.npz")
    saved, start = read_weights(tmp_path / "response.npz"), read_weights("champion-2")
    assert (saved["trunk"] == again.agent.weights["trunk"]).all()
    assert (saved["trunk"] != start["trunk"]).any() and found.win_rate.value > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_an_agent_that_acts_illegally_loses(seed):
    assert llgym.best_response(lambda prompt: "?", "muse", games=1, seed=seed).win_rate.value == 1


def test_it_needs_no_torch():
    code = (
        "import llgym, sys; llgym.best_response('random', 'muse', 4); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"

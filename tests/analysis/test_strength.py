"""The strength benchmark reports what the arena finds."""

import re

import pytest

import llgym
from benchmarks import strength
from llgym.agents import registry
from llgym.agents.builtin import HeuristicAgent


@pytest.fixture
def table(capsys):
    def table(*argv):
        strength.main(argv)
        out = capsys.readouterr().out
        rows = [line.strip("| ").split(" | ") for line in re.findall(r"(?m)^\|.*", out)[2:]]
        return {name: cells for name, *cells in rows}

    return table


def test_mirrors_give_the_arenas_rates_with_their_mean_and_the_worst(table):
    rows = table("mirrors", "heuristic", "--decks", "muse", "aqours", "--games=20")
    rates = [llgym.arena(deck, games=20).pairing(0, 1).win_rate for deck in ("muse", "aqours")]
    expected = [*rates, sum(rates) / 2, min(rates)]
    assert [cells[0] for cells in rows.values()] == [f"{rate:.1%}" for rate in expected]
    assert table("mirrors", "random", "--decks=muse", "--games=4")["mean"][0] == "0.0%"


def test_the_field_meets_one_deck(table):
    rate = llgym.arena(["aqours_cup", "muse"], games=20).pairing(0, 1).win_rate
    assert (
        table("field", "heuristic", "--decks=aqours_cup", "--games=20")["mean"][0] == f"{rate:.1%}"
    )


def test_speed_has_a_row_for_each_agent(table):
    rows = table("speed", "random", "--decks=muse", "--games=2", "--seconds=0", "--repeats=1")
    assert {name: cells[0] for name, cells in rows.items()} == {"random": "2", "heuristic": "2"}


def test_calibration_finds_no_error_in_an_agent_that_knows_the_end(table, monkeypatch):
    class Seer(HeuristicAgent):
        def win_chance(self, game):
            end = game.copy()
            while not end.done:
                end.step(self.act(end))
            return 0.5 if end.winner is None else 0.05 + 0.95 * (end.winner == game.to_move)

    monkeypatch.setitem(registry._registered, "seer", lambda options: Seer())
    rows = table("calibration", "seer", "--decks=muse", "--games=3", "--every=20")
    assert rows["0% to 10%"][1:] == ["5.0%", "0.0%", "+5.0 ±0.0"]
    assert rows["90% to 100%"][1:] == ["100.0%", "100.0%", "+0.0 ±0.0"]
    with pytest.raises(SystemExit, match="heuristic has no estimate"):
        table("calibration", "heuristic")

"""`llgym.arena` and `llgym arena`, on one machine."""

import csv
import dataclasses
import io
import itertools
import json
import re
import sys

import numpy as np
import pytest
from PIL import Image

import llgym
from llgym import Deck, cli
from llgym.agents.builtin import HeuristicAgent, RandomAgent
from llgym.agents.champion.agent import IntegerAgent
from llgym.analysis.arena.ratings import Strengths
from llgym.analysis.arena.tally import Tally
from llgym.engine.state.record import GameState
from llgym.render.canvas import Canvas

DECKS = ["muse", "aqours_cup", "random"]


@pytest.fixture(scope="module")
def result():
    return llgym.arena(DECKS, games=200)


def named(name, deck="muse"):
    return Deck(Deck.load(deck).cards, name)


class Watcher(HeuristicAgent):
    """Plays as the heuristic does, but through Python, and notes each game that it is shown."""

    def __init__(self):
        super().__init__()
        self.openings = {}

    def act_batch(self, records):
        for record in records:
            game = GameState.from_buffer_copy(record)
            self.openings.setdefault(game.episode.seed, (game.to_move, game.first, game.key))
        return super().act_batch(records)


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    # Newcombe (1998), Statistics in Medicine 17, the score method's examples.
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611)],
)
def test_intervals_are_wilsons(wins, games, low, high):
    assert Tally(wins, games - wins).interval == pytest.approx((low, high), abs=1e-4)


def test_draws_and_truncations_count_half_for_both_sides():
    tally = Tally(wins=5, losses=1, draws=3, truncations=1)
    assert (tally.games, tally.win_rate, tally.flipped().win_rate) == (10, 0.7, 0.3)


def test_the_matrix_is_complementary_and_seats_are_balanced(result):
    rates = result.win_rates
    assert result.names == DECKS
    assert np.isnan(rates.diagonal()).all()
    assert (rates + rates.T)[~np.eye(3, dtype=bool)] == pytest.approx(1)
    assert [tally.games for tally in result.openings.values()] == [100] * 6
    assert result.overall("muse") == result.pairing(0, 1) + result.pairing("muse", "random")
    assert result.pairing("muse", "random").interval[0] > 0.5


def test_an_odd_number_of_games_is_played_in_full():
    assert [tally.games for tally in llgym.arena("muse", games=5).openings.values()] == [3, 2]


def test_the_tally_is_that_of_the_same_games_played_one_by_one():
    watcher = Watcher()
    openings = llgym.arena(["muse", "aqours"], watcher, games=12, num_threads=1).openings
    winners, turns, decisions = [], 0, 0
    for seed in list(watcher.openings)[:6]:
        game = llgym.Game("muse", "aqours", seed=seed, first_player=0)
        while not game.done:
            game.step(watcher.act(game))
            decisions += 1
        winners.append(game.winner)
        turns += game.position()["turn"]
    assert openings[0, 1] == Tally(*map(winners.count, (0, 1, None)), 0, turns, decisions)


def test_whole_games_in_the_engine_equal_games_played_move_by_move():
    whole = llgym.arena(DECKS, games=40)
    assert llgym.arena(DECKS, Watcher(), games=40).openings == whole.openings


def test_each_agent_opens_half_the_games_and_no_shuffle_repeats():
    watchers = [Watcher(), Watcher()]
    for seed in (0, 1):
        llgym.arena("muse", watchers, games=20, seed=seed)
    for watcher in watchers:
        assert sum(seat == first for seat, first, _ in watcher.openings.values()) == 20
        assert len({key for *_, key in watcher.openings.values()}) == 40


def test_only_the_seed_decides_the_result(monkeypatch):
    def play(**options):
        return llgym.arena("muse", ["heuristic", "random"], games=30, **options)

    expected = play(num_threads=1)
    monkeypatch.setattr("llgym.analysis.arena.playing._AGENT_CHUNK", 4)
    assert play(num_threads=3) == expected
    assert play(seed=1).openings != expected.openings
    assert expected.names == ["heuristic", "random"]
    assert expected.pairing("heuristic", "random").interval[0] > 0.7


def test_another_entrant_leaves_earlier_pairings_alone(result):
    assert llgym.arena(DECKS[:2], games=200).pairing(0, 1) == result.pairing(0, 1)


def test_the_python_backend_agrees():
    assert llgym.arena("muse", games=2, backend="python") == llgym.arena("muse", games=2)


def test_intervals_cover_a_mirror_matchs_even_odds_95_times_in_100():
    mirrors = [llgym.arena("liella", games=100, seed=seed) for seed in range(200)]
    intervals = [mirror.pairing("liella", "liella #2").interval for mirror in mirrors]
    assert 178 <= sum(low < 0.5 < high for low, high in intervals) < 200


def test_each_entrant_can_have_a_pilot_of_its_own():
    def pilot(deck, agent):
        given.append((deck.name, type(agent)))
        return "heuristic" if deck.name == "one" else agent

    given = []
    piloted = llgym.arena([named("one"), named("other")], "random", games=10, pilot=pilot)
    assert given == [("one", RandomAgent), ("other", RandomAgent)]
    assert piloted.openings == llgym.arena("muse", ["heuristic", "random"], games=10).openings


def test_the_champion_practises_each_list_once_against_the_others(monkeypatch, capsys):
    def practise(deck, minutes, field, seed):
        calls.append((deck.name, minutes, field and [other.name for other in field], seed))
        return IntegerAgent({name: 0 * array for name, array in champion.weights.items()})

    def pilot(deck, agent):
        tuned = hasattr(agent, "weights") and not any(map(np.any, agent.weights.values()))
        pilots.append((tuned, getattr(agent, "rollouts", None)))
        return "heuristic"

    calls, pilots, champion = [], [], llgym.agent("champion")
    monkeypatch.setattr("llgym.analysis.arena.practice.practise", practise)
    agents = [champion, llgym.agent("master", rollouts=4), "heuristic"]
    result = llgym.arena(DECKS, agents, games=2, seed=3, practise=2, pilot=pilot)
    assert calls == [("muse", 2, ["aqours_cup"], 3), ("aqours_cup", 2, ["muse"], 3)]
    assert pilots[:3] == pilots[3:6] == [(True, 0), (True, 4), (False, None)]
    assert pilots[6:] == [(False, 0), (False, 4), (False, None)]
    assert list(result.agent_ratings) == ["champion", "master", "heuristic"]
    assert cli.main(["arena", "muse", "--games=2", "--max-turns=1", "--practise=0.5"]) == 0
    assert calls[2:] == [("muse", 0.5, None, 0)]
    assert "agent champion, 0.5 min of practice a deck" in capsys.readouterr().out


def test_search_plays_in_the_arena():
    agents = [llgym.agent("search", rollouts=16), RandomAgent()]
    assert llgym.arena("muse", agents, games=2).pairing("search", "random").wins == 2


@pytest.mark.parametrize("agent", ["heuristic", "random"])
@pytest.mark.parametrize(
    ("limit", "figure"), [("max_turns", "turns"), ("max_decisions", "decisions")]
)
def test_truncated_games_are_reported(agent, limit, figure):
    cut = llgym.arena("muse", agent, games=10, **{limit: 2})
    tally = cut.pairing(0, 1)
    assert (tally.truncations, tally.win_rate, getattr(tally, figure)) == (10, 0.5, 20)
    assert "Truncated: 10" in str(cut)


def test_two_entrants_ratings_are_the_elo_of_their_win_rate():
    strengths = Strengths(2, {(0, 1): Tally(3000, 1000), (1, 0): Tally(1000, 3000)})
    first, second = strengths.rating([0]), strengths.rating([1])
    assert first.elo == -second.elo == pytest.approx(200 * np.log10(3), abs=0.1)
    low, high = (200 * np.log10(p / (1 - p)) for p in Tally(6000, 2000).interval)
    assert (first.low, first.high) == pytest.approx((low, high), abs=0.1)


def test_rating_intervals_cover_the_true_ratings_95_times_in_100():
    true, random, covered = np.array([-300, -50, 100, 250]), np.random.default_rng(0), []
    for _ in range(250):
        wins = random.binomial(100, 1 / (1 + 10 ** ((true - true[:, None]) / 400)))
        pairs = itertools.permutations(range(4), 2)
        strengths = Strengths(4, {pair: Tally(wins[pair], 100 - wins[pair]) for pair in pairs})
        for group in ([0], [1], [2], [3], [0, 2]):
            _, low, high = strengths.rating(group)
            covered.append(low < true[group].mean() < high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_unbeaten_entrants_have_finite_ratings_in_order():
    ladder = {pair: Tally(wins=10**8) for pair in itertools.combinations(range(6), 2)}
    ratings = np.array([Strengths(6, ladder).rating([entrant]) for entrant in range(6)])
    assert np.isfinite(ratings).all() and (np.diff(ratings[:, 0]) < 0).all()
    assert ratings[:, 0].sum() == pytest.approx(0, abs=0.1)


def test_an_agents_rating_is_its_mean_over_the_decks(tmp_path):
    rated = llgym.arena(["muse", "aqours"], ["random", "heuristic"], games=10)
    mean = np.mean([rated.ratings[f"heuristic with {deck}"].elo for deck in ("muse", "aqours")])
    heuristic = rated.agent_ratings["heuristic"]
    assert heuristic.elo == pytest.approx(mean, abs=0.01) and heuristic.low > 0
    assert re.search(rf"\nheuristic +\+{mean:.0f} ±\d+\n", str(rated))
    rated.save_json(tmp_path / "a.json")
    document = json.loads((tmp_path / "a.json").read_text())
    assert document["agents"][1] == {"agent": "heuristic"} | heuristic.figures()
    assert document["entrants"][1]["elo_low"] == rated.ratings["heuristic with muse"].low


def test_the_files_hold_the_results_figures(result, tmp_path):
    result.save_json(tmp_path / "a.json")
    result.save_csv(tmp_path / "a.csv")
    document = json.loads((tmp_path / "a.json").read_text())
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, quoting=csv.QUOTE_NONNUMERIC))
    assert (document["format"], document["version"]) == ("llgym-arena", 1)
    assert rows == [{"version": 1} | pairing for pairing in document["pairings"]]
    assert len(rows) == 6
    for row in rows:
        tally = result.pairing(row["entrant"], row["opponent"])
        assert (row["wins"], row["low"], row["high"]) == (tally.wins, *tally.interval)
        assert (row["elo"], row["elo_low"], row["elo_high"]) == result.ratings[row["entrant"]]
        first, second = row["win_rate_going_first"], row["win_rate_going_second"]
        assert (first + second) / 2 == pytest.approx(row["win_rate"])
        assert (first + 1 - second) / 2 == pytest.approx(row["first_player_win_rate"])
    assert document["entrants"][0]["cards"] == Deck.load("muse").cards
    assert document["first_player"]["games"] == 600


def test_names_stay_text(tmp_path):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", '\t=A1,"=B1"']
    decks = [named(name) for name in [*formulas, "\x1b[2Jred", "ラブライブ"]]
    hostile = llgym.arena(decks, games=2)
    hostile.save_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
        cells = {cell for row in rows for cell in row if isinstance(cell, str)}
    assert {f"'{name.strip()}" for name in formulas} | {"ラブライブ"} <= cells
    assert not any(cell.startswith(tuple("=+-@\t")) for cell in cells)
    assert r"\x1b[2Jred" in str(hostile)
    assert "\x1b" not in str(hostile)


def test_the_heat_map_spells_out_what_its_colours_say(tmp_path, monkeypatch):
    written, write = [], Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda *call: written.append(call[3]) or write(*call))
    played = llgym.arena([named("long" * 25), named("ラブライブ")], games=2)
    lopsided = dataclasses.replace(played, openings={(0, 1): Tally(45, 5), (1, 0): Tally(15, 35)})
    lopsided.save_heatmap(tmp_path / "a.png")
    assert {"80.0 +", "20.0 -", "71.1 to 86.7"} <= set(written)
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.width < 700


def test_the_command_prints_the_result_and_writes_its_files(result, tmp_path, capsys):
    paths = {"--csv": "a.csv", "--json": "a.json", "--heatmap": "a.png"}
    options = [f"{option}={tmp_path / name}" for option, name in paths.items()]
    assert cli.main(["arena", *DECKS, "--games", "200", *options]) == 0
    assert capsys.readouterr() == (f"{result}\n", "")
    assert {path.name for path in tmp_path.iterdir()} == set(paths.values())


def test_progress_shows_on_a_terminal(monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(sys, "stderr", terminal)
    llgym.arena(DECKS, games=10)
    assert "0%|" in terminal.getvalue()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nodeck"], "no such file or built-in deck"),
        (["muse", "--agents", "heurstic"], "heurstic"),
        (["muse", "--games", "0"], "games must be from 2"),
        (["muse", "--seed", "-1"], "seed"),
        (["muse", "--threads", "0"], "threads must be from 1"),
        (["muse", "--practise", "nan"], "practise must be from 0"),
        (["muse", "--practise", "1", "--agents", "search"], '"champion" or "master" among'),
        (["random", "--practise", "1"], "practise needs a deck list"),
        (["muse", "--csv", "no/such/folder.csv"], "existing folder"),
        (["muse", "--heatmap", "rates.txt"], "image format"),
        (["muse", "--ray", "auto"], "pip install '.[ray]'"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delenv("LLGYM_TRACEBACK", raising=False)
    with pytest.raises(SystemExit) as stop:
        sys.exit(cli.main(["arena", *arguments]))
    out, err = capsys.readouterr()
    assert stop.value.code and not out
    assert message in err and err.count("\n") == 1

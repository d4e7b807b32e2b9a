"""The benchmark is frozen, fair, repeatable, and honest about its noise."""

import hashlib
import json
from collections import Counter

import numpy as np
import pytest

import llgym
from benchmarks.interval_coverage import coverage
from llgym.agents.records import episode_column
from llgym.analysis.arena.playing import Chunk, Contender, Lineup
from llgym.analysis.evaluation import playing, protocol
from llgym.analysis.evaluation.intervals import worst_list
from llgym.backends import backend_class
from llgym.cli import main
from llgym.decks.choices import list_ids
from llgym.text.words import ENGLISH
from tests.support.menus import LastRow, last_id


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def test_protocol_1_is_frozen():
    """If this fails, undo the change: papers cite these games."""
    stated = llgym.evaluate("heuristic", 4).to_dict()["protocol"]
    weights = [(each["source"], each["greedy"], each["weights"]) for each in stated["opponents"]]
    assert {
        "lists": digest(stated["lists"]),
        "fixtures": digest(np.array(protocol.fixtures()).tolist()),
        "opponents": digest([protocol.OPPONENTS, weights]),
        "limits": (stated["version"], stated["max_turns"], stated["max_decisions"]),
    } == {
        "lists": "331da68c510e695b",
        "fixtures": "66d3d9901681c958",
        "opponents": "dbcb663073b61fdd",
        "limits": (1, 100, 2000),
    }


def test_no_list_of_the_protocol_is_for_training():
    held_out, training = (
        {tuple(deck.card_ids()) for deck in llgym.field(split=split)} for split in ("test", "train")
    )
    lists = {tuple(protocol.listed(name).card_ids()) for name in protocol.LISTS}
    assert len(lists) == 18 and lists <= held_out - training


def test_every_pair_of_lists_is_played_equally_in_both_seats():
    own, other, seats, seeds = protocol.fixtures()
    counts = Counter(zip(own.tolist(), other.tolist(), seats.tolist(), strict=True))
    assert len(counts) == 18 * 18 * 2 and len(set(seeds)) == protocol.GAMES
    assert {(one == two, count) for (one, two, _), count in counts.items()} == {
        (True, 68),
        (False, 4),
    }
    own, other, seats, _ = protocol.fixtures(16)
    assert (own == other).sum() == seats.sum() == len(set(protocol.ARCHETYPE_OF[own])) == 8


@pytest.mark.parametrize("given", ["champion-2", "random"])
def test_each_fixture_is_the_game_that_the_arena_would_play(given):
    player, rival = llgym.agent(given), protocol.opponent("heuristic")
    points = llgym.evaluate(player, 24, opponents="heuristic").outcomes["heuristic"]["points"]
    for index, (own, other, seat, seed) in enumerate(np.array(protocol.fixtures(24)).T.tolist()):
        sides = tuple(
            Contender(list_ids("deck", protocol.LISTS[place]), agent, "deck")
            for place, agent in ((own, player), (other, rival))
        )
        lineup = Lineup(sides, ((), ()), backend_class(None), 100, 2000)
        (tally,) = lineup.play([Chunk(seat, 1 - seat, range(seed, seed + 1))])
        assert points[index] == (tally.flipped() if seat else tally).points


def test_the_table_has_the_rates_and_says_whether_the_protocol_is_whole(monkeypatch):
    result = llgym.evaluate("champion-2", 72, opponents=["heuristic", "random"])
    points, rate = result.outcomes["heuristic"]["points"], result.win_rates["heuristic"]
    assert list(result.win_rates) == ["random", "heuristic"]
    assert 0.5 < rate.low < rate.value == points.mean() < rate.high <= 1
    assert result.mirrors["heuristic"].value == points[::2].mean()
    assert result.across_decks["heuristic"].value == points[1::2].mean()
    by_list, (deck, worst) = points[::2].reshape(2, 18).mean(0), result.worst_lists["heuristic"]
    assert worst.value == by_list.min() == by_list[protocol.LISTS.index(deck)]
    assert f"{rate.value:.1%} ({100 * rate.low:.1f}-{100 * rate.high:.1f})" in str(result)
    assert not result.full and "NOT on the full protocol" in str(result)
    monkeypatch.setattr(protocol, "GAMES", 72)
    assert not result.full
    monkeypatch.setattr(protocol, "OPPONENTS", ("random", "heuristic"))
    assert result.full and "NOT" not in str(result)


def test_the_json_repeats_it_on_any_number_of_threads(tmp_path):
    result = llgym.evaluate(llgym.agent("champion-2", 5), 8, opponents="champion-2", num_threads=1)
    result.save_json(tmp_path / "score.json")
    assert llgym.repeat(tmp_path / "score.json", num_threads=2).to_dict() == result.to_dict()
    own = llgym.evaluate(LastRow(), 4, opponents="heuristic").to_dict()
    with pytest.raises(ValueError, match="give it again"):
        llgym.repeat(own)
    assert llgym.repeat(own, agent=last_id).to_dict()["tables"] == own["tables"]
    with pytest.raises(ValueError, match="has protocol 1, not 2"):
        llgym.repeat(own, agent=last_id, protocol=2)


class Clumsy(LastRow):
    def __call__(self, menus, masks):
        return np.full(len(menus), 8)


class Passes:
    def act(self, game):
        return -1


@pytest.mark.parametrize("player", [Clumsy(), Passes(), lambda prompt: "I wonder."])
def test_an_illegal_action_is_counted_and_loses_its_game(player):
    result = llgym.evaluate(player, 4, opponents=["random", "heuristic"])
    assert result.illegal_actions == result.to_dict()["illegal_actions"] == 8
    assert result.truncations == result.win_rates["random"].value == 0
    assert result.win_rates["random"].high > 0.5


def test_the_other_games_go_on_after_an_illegal_action():
    class Slips(llgym.agents.Agent):
        def act_batch(self, records):
            slips = episode_column(records, "seed") % 3 == 0
            return np.where(slips, 447, llgym.agent("heuristic").act_batch(records))

    sound, flawed = (
        llgym.evaluate(player, 24, opponents="champion-2").outcomes["champion-2"]
        for player in ("heuristic", Slips())
    )
    slipped = protocol.fixtures(24).seeds % 3 == 0
    assert (flawed["illegal"] == slipped).all()
    assert (flawed["points"] == sound["points"] * ~slipped).all() and flawed["points"].any()


def test_a_text_agent_is_told_what_has_happened(monkeypatch):
    monkeypatch.setattr(playing, "MAX_DECISIONS", 12)
    prompts = []
    result = llgym.evaluate(lambda prompt: prompts.append(prompt) or "[1]", 4, opponents="random")
    assert any(ENGLISH.say("description", "news") in prompt for prompt in prompts)
    assert (result.illegal_actions, result.truncations) == (0, 4)
    assert result.win_rates["random"].value == 0  # so that stalling never pays


@pytest.mark.parametrize("games", [16, 360, protocol.GAMES])
def test_intervals_cover_the_rate_over_all_decks(games):
    random = np.random.default_rng(0)
    # An archetype's lists share most of their strength, and of how well the agent plays them.
    archetypes = np.repeat(np.arange(200), 4)
    strength, skill = random.normal(0, 0.6, (2, 200))[:, archetypes] + random.normal(
        0, 0.2, (2, 800)
    )
    chances = 1 / (1 + np.exp(strength - (0.5 + strength + skill)[:, None]))
    found = coverage(chances, archetypes, games, 300, random)
    assert all(found[kind] >= 0.92 for kind in ("all", "mirrors", "across decks"))
    if games == protocol.GAMES:
        assert found["games alone"] < 0.5 and found["width"] < 0.3


def test_the_worst_lists_interval_allows_for_its_bad_luck():
    random, lists = np.random.default_rng(0), np.tile(np.arange(18), 136)
    worst = [worst_list(random.random(len(lists)) < 0.5, lists)[1] for _ in range(200)]
    assert np.mean([rate.low <= 0.5 <= rate.high for rate in worst]) >= 0.95
    assert np.mean([rate.value for rate in worst]) < 0.45


@pytest.mark.parametrize(
    "arguments", [{"games": 3}, {"games": 10**4}, {"opponents": []}, {"opponents": "champion"}]
)
def test_what_is_outside_the_protocol_is_refused(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        llgym.evaluate("heuristic", **arguments)


def test_the_command_prints_the_table_and_writes_the_json(tmp_path, capsys):
    line = ["evaluate", "champion-2", "--greedy", "--games=4", "--opponents", "heuristic"]
    assert main([*line, "--best-response", "--json", str(tmp_path / "score.json")]) == 0
    again = llgym.repeat(tmp_path / "score.json")
    assert capsys.readouterr().out == f"{again}\n" and "(greedy)" in str(again)
    saved = json.loads((tmp_path / "score.json").read_text("utf-8"))
    assert saved["best_response"]["win_rate"] == again.best_response.win_rate.figures()
    assert main([*line, "--lang=ja"]) == 0 and "ミラー戦" in capsys.readouterr().out
    assert main([*line, "master", "--lang=ja"]) == 1 and "1つ以上" in capsys.readouterr().err

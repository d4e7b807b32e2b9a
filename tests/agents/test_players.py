"""Any kind of player, under any kind of name, plays wherever another does."""

import io
import re
import sys
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym import cli
from llgym.agents import Agent, agent_names, register_agent, registry
from llgym.agents.builtin import HeuristicAgent
from llgym.agents.compiled import CompiledAgent, compiled_policy
from llgym.agents.records import legal_masks
from llgym.agents.search import SearchAgent
from llgym.backends.base import FIRST_LEGAL, HEURISTIC
from llgym.engine import episodes


# Each of these takes the first legal action, as the opponent "solitaire" does.
def first_legal(observations, masks):
    return masks.argmax(axis=1)


class Plain:
    def act(self, game):
        return game.legal_actions()[0]


class ByAct(Agent):
    def __init__(self):
        self.name = self.compiled = "attributes of its own, and no call of Agent's __init__"

    def act(self, game):
        return game.legal_actions()[0].id


class ByBatch(Agent):
    def act_batch(self, records):
        return legal_masks(records).argmax(axis=1)


class ByChoose(Agent):
    def _choose(self, records, keys):
        return legal_masks(records).argmax(axis=1)


class Overruling(HeuristicAgent):
    act = Plain.act


def make_plain(options):
    return Plain()


def in_engine():
    return CompiledAgent(FIRST_LEGAL)


MAKERS = [lambda: first_legal, Plain, ByAct, ByBatch, ByChoose, Overruling, in_engine]


def replies(opponent):
    envs = gym.make_vec("LoveLiveVec-v0", 2, opponent=opponent, num_threads=1)
    envs.reset(seed=0)
    for _ in range(12):
        envs.step(envs.sample_actions())
    return envs.snapshot().tobytes()


def against_heuristic(player):
    return llgym.arena("muse", [player, "heuristic"], games=4, max_turns=3).openings


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", dict(registry._registered))


@pytest.mark.parametrize("make", MAKERS)
def test_a_player_plays_alike_as_an_opponent_in_the_arena_and_alone(make):
    assert replies(make()) == replies("solitaire") != replies("heuristic")
    assert against_heuristic(make()) == against_heuristic(in_engine())
    game, player = llgym.Game(seed=2), llgym.agent(make())
    first = game.legal_actions()[0].id
    assert player.act_batch(np.frombuffer(bytes(game), np.uint8)[None]).tolist() == [first]
    assert player.act(game) in (first, game.legal_actions()[0])
    assert player.probabilities(game) is player.win_chance(game) is None


def test_compiled_agents_are_never_called(monkeypatch):
    monkeypatch.setattr(CompiledAgent, "suggest", lambda *_: pytest.fail("left the engine"))
    assert against_heuristic(in_engine()) != against_heuristic("heuristic")
    assert replies(llgym.agent("heuristic")) == replies("heuristic")
    assert compiled_policy(Overruling()) is compiled_policy(llgym.agent("search")) is None


def test_a_recorder_asks_the_backend_for_the_replies_of_a_policy_with_data(monkeypatch):
    def recorded(opponent):
        options = {"max_turns": 1, "autoreset_mode": "same_step", "first_player": "opponent"}
        envs = gym.make_vec("LoveLiveVec-v0", 1, opponent=opponent, backend="numba", **options)
        recorder = llgym.Recorder(envs)
        envs.reset(seed=0)
        while len(recorder.replays) < 2:
            envs.step(envs.sample_actions())
        return [replay.frames for replay in recorder.replays]

    expected = recorded("heuristic")
    monkeypatch.setattr(episodes, "seat_action", lambda *_: pytest.fail("ran in Python"))
    assert recorded(CompiledAgent(replace(HEURISTIC, data=np.zeros(8, np.uint8)))) == expected


def test_a_callable_observes_as_the_mover_in_the_form_that_it_names():
    def watching(observations, masks):
        seen.append(observations[0])
        return first_legal(observations, masks)

    seen, game = [], llgym.Game(first_player=1)
    llgym.agent(watching).act(game)
    watching.obs_mode, watching.obs_dtype = "compressed", "uint8"
    llgym.agent(watching).act(game)
    np.testing.assert_equal(seen, [game.observe(1), game.observe(1, "compressed", "uint8")])
    watching.obs_mode = "huge"
    with pytest.raises(ValueError, match="watching has the unknown obs_mode 'huge'"):
        llgym.agent(watching).act(game)


def test_entrants_are_named_after_their_players():
    players = [first_legal, Plain(), ByAct(), lambda _, masks: first_legal(_, masks)]
    result = llgym.arena("muse", players, games=2, max_decisions=1)
    assert result.names == ["first_legal", "plain", "byact", "lambda"]


def test_a_registered_name_works_everywhere_and_its_factory_gets_the_options():
    asked = []
    register_agent("mine", lambda options: asked.append(options) or Plain())
    assert replies("mine") == replies("solitaire")
    assert against_heuristic("mine") == against_heuristic(in_engine())
    llgym.agent("mine", 5, greedy=True, rollouts=3200, backend="python")
    assert (asked[0], asked[-1]) == ((0, None, False, None), (5, "python", True, 3200))
    with pytest.raises(ValueError, match="already registered as 'search'"):
        register_agent("search", make_plain)


def test_a_package_offers_an_agent_through_an_entry_point(tmp_path, monkeypatch):
    metadata = tmp_path / "plugin-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[llgym.agents]\nplugged = {__name__}:make_plain\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "plugged" in agent_names() and replies("plugged") == replies("solitaire")
    with pytest.raises(ValueError, match=r"unknown opponent 'plug'.*'champion-1'.*'plugged'"):
        replies("plug")


@pytest.fixture
def played(capsys, monkeypatch, tmp_path):
    """The opponent's decisions in a game of `llgym play`, and what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def played(opponent, typed="h\n"):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        options = ["--seed=4", "--first=opponent", "--replay=game", f"--opponent={opponent}"]
        assert cli.main(["play", *options]) == 0
        decisions = (frame.decision for frame in llgym.Replay.load("game").frames)
        return [d for d in decisions if d and d.player == 1], capsys.readouterr().out

    return played


@pytest.mark.parametrize("name", ["first_legal", "Plain", "ByAct"])
def test_commands_take_a_player_from_a_file(played, name, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(f"from {__name__} import {name}\n")
    decisions, out = played(f"mine.py:{name}")
    assert [decision.chosen for decision in decisions] == [0] and "Hint: 1. " in out
    argv = ["arena", "muse", "--games=2", "--max-turns=1", "--agents", "random"]
    assert cli.main([*argv, f"mine.py:{name}"]) == 0
    assert f"2. {name.lower()} " in capsys.readouterr().out
    assert cli.main([*argv, "mine.py:absent"]) == 1
    assert "mine.py defines nothing named 'absent'" in capsys.readouterr().err


def test_in_play_a_network_takes_its_likeliest_action(played):
    decisions, _ = played("champion-1", "1\n" * 12)
    chances = [(d.taken.probability, max(o.probability for o in d.options)) for d in decisions]
    assert all(taken == best for taken, best in chances)
    assert np.prod([best for _, best in chances]) < 0.05  # so sampling would have shown


def test_a_searchs_hint_leads_with_its_own_move_and_not_its_policys(played):
    class Contrary(SearchAgent):
        def probabilities(self, game):
            return {game.legal_actions()[-1].id: 1.0}

        act = Plain.act

    register_agent("contrary", lambda options: Contrary())
    assert re.findall(r"Hint: (\d+).*\((\d+)%", played("contrary")[1])[0] == ("1", "0")


def test_compiled_networks_play_the_same_whole_games_as_move_by_move():
    class Asked(Agent):
        def act_batch(self, records):
            return champion.act_batch(records)

    champion = llgym.agent("champion", seed=3)
    assert against_heuristic(champion) == against_heuristic(Asked())
    assert replies(champion) == replies(Asked())


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        ([447], ValueError, r"the agent lambda chose action 447, which is not legal; .* \[0, "),
        ([-1], ValueError, "chose action -1"),
        ([448], ValueError, "chose action 448"),
        ([0.0], TypeError, "must be whole numbers"),
        ([[0]], ValueError, r"expected actions of shape \(1,\)"),
    ],
)
def test_a_wrong_answer_is_refused(answer, error, message):
    with pytest.raises(error, match=message):
        llgym.arena("muse", lambda *_: answer, games=2)
    with pytest.raises(error, match=message):
        llgym.agent(lambda *_: answer).act(llgym.Game())


def test_what_cannot_play_is_refused():
    with pytest.raises(TypeError, match=r"Idle needs a method act\(game\) or act_batch"):
        type("Idle", (Agent,), {})()
    for thing in (3, Plain):
        with pytest.raises(ValueError, match="unknown agent"):
            llgym.agent(thing)

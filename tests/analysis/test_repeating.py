"""A result's JSON holds all that is needed to make it again."""

import itertools
import json

import pytest

import llgym
from llgym import Deck, Game, Recorder
from llgym.agents.champion.agent import IntegerAgent
from llgym.analysis.answers import searching
from llgym.cards.catalogue import Catalogue, use_catalogue
from tests.compat.record import STORED

FIELD = [Deck(Deck.load("liella").cards, "mine"), "aqours"]
QUICK = {"field": FIELD, "agent": "heuristic", "seed": 5}
HAND = ["sd1-003"] * 4 + ["sd1-009", "start dash"]


@pytest.fixture
def saved(tmp_path):
    def saved(result):
        result.save_json(tmp_path / "result.json")
        return json.loads((tmp_path / "result.json").read_text("utf-8"))

    return saved


def short_replay():
    game, heuristic = Game("muse", "aqours", 3), llgym.agent("heuristic")
    recorder = Recorder(game)
    for _ in range(4):
        game.step(heuristic.act(game))
    return recorder.replay()


def at_the_set():
    side = {"stage": ["PL!-sd1-010", None, None], "hand": ["PL!-sd1-019"]}
    deck = [number for number in Deck.load("muse").cards if number != "PL!-sd1-019"]
    return Game.from_position({"players": [side | {"deck": deck}, {}]})


def stop_after(jobs):
    calls = itertools.count(1)
    return lambda share: next(calls) == jobs


RUNS = {
    "arena of fresh decks": lambda: llgym.arena(
        ["random", "constructed", FIELD[0]], games=20, seed=2, card_pool="bp2", max_turns=6
    ),
    "arena of agents": lambda: llgym.arena(
        "muse",
        [
            llgym.agent("champion", greedy=True),
            llgym.agent("champion", 7),
            llgym.agent("master", rollouts=3),
            llgym.agent("search", 1, rollouts=4),
            "champion-1",
        ],
        games=2,
        max_decisions=60,
    ),
    "compare": lambda: llgym.compare("muse", FIELD[0], FIELD, games=20, seed=1),
    "stopped compare": lambda: llgym.compare("muse", "aqours", progress=stop_after(2), **QUICK),
    "report": lambda: llgym.deck_report("muse", games=9, agent=llgym.agent("champion", 4)),
    "improve": lambda: llgym.improve(
        "muse", games=2000, lock="honoka", collection=Deck.load("muse_cup").cards, **QUICK
    ),
    "stopped improve": lambda: llgym.improve("muse", games=9999, progress=stop_after(2), **QUICK),
    "hand": lambda: llgym.hand_odds("muse", HAND, first=False, games=400, **QUICK),
    "typed live": lambda: llgym.live_odds("muse", [None, "sd1-010"], ["start dash"], trials=99),
    "live in a game": lambda: llgym.live_odds(at_the_set(), trials=99, seed=3),
    "review": lambda: llgym.review(short_replay(), rollouts=12, seed=2),
}


@pytest.mark.parametrize("run", RUNS)
def test_a_result_is_made_again_from_its_file(run, saved, tmp_path):
    first = saved(RUNS[run]())
    assert saved(llgym.repeat(tmp_path / "result.json")) == first


def test_an_improvement_by_the_clock_is_made_again_at_any_speed(monkeypatch):
    monkeypatch.setattr(searching, "clock", itertools.count(0, 4).__next__)
    first = llgym.improve("muse", minutes=1, **QUICK).to_dict()
    monkeypatch.setattr(searching, "clock", itertools.count(0, 50).__next__)
    assert llgym.repeat(first).to_dict() == first and first["searched"] > 1000


def test_agents_are_named_as_they_were_asked_for_and_rated_apart(saved):
    agents = [llgym.agent("champion", greedy=True), "champion", llgym.agent("search", rollouts=2)]
    result = llgym.arena(["muse", "aqours"], agents, games=2, max_decisions=2)
    assert list(result.agent_ratings) == ["champion", "champion #2", "search"]
    players = saved(result)["recipe"]["players"]
    expected = [(True, None), (False, None), (False, 2)] * 2
    assert [(player["greedy"], player["rollouts"]) for player in players] == expected


def test_a_checkpoint_that_has_changed_is_refused(saved, tmp_path):
    champion, path = llgym.agent("champion"), tmp_path / "last.npz"
    champion.save(path)
    first = saved(llgym.arena("muse", path, games=4))
    assert saved(llgym.repeat(first)) == first
    IntegerAgent({name: array / 2 for name, array in champion.weights.items()}).save(path)
    with pytest.raises(ValueError, match="has other weights now"):
        llgym.repeat(first)


def test_code_of_ones_own_is_asked_for_again(saved):
    def lowest(observations, masks):
        return masks.argmax(axis=1)

    def pilot(deck, agent):
        return agent

    first = saved(llgym.arena("muse", [lowest, "random"], games=2, max_turns=3, pilot=pilot))
    given = {"agents": [lowest, "random"], "pilot": pilot}
    for name, other in itertools.permutations(given):
        with pytest.raises(ValueError, match=f"give it again as `{name}`"):
            llgym.repeat(first, **{other: given[other]})
    assert saved(llgym.repeat(first, **given)) == first


def test_other_cards_are_refused_and_another_release_warns(saved):
    first = saved(llgym.arena("muse", games=2))
    with pytest.warns(UserWarning, match="llgym 0.0.1 made this result"):
        llgym.repeat(first | {"llgym_version": "0.0.1"})
    use_catalogue(Catalogue([]))
    try:
        llgym.add_cards(STORED / "own_cards.toml")
        with pytest.raises(ValueError, match="cards of your own"):
            llgym.repeat(first)
    finally:
        use_catalogue(None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, "llgym 0.1.0 did not record how it was made"),
        ({"version": 2}, "its version is 2"),
        ({"format": "llgym replay"}, "some other file"),
        ({"recipe": []}, "recipe"),
    ],
)
def test_a_file_that_cannot_be_repeated_says_why(change, message):
    with pytest.raises(ValueError, match=message):
        llgym.repeat(json.loads((STORED / "arena.json").read_text("utf-8")) | change)

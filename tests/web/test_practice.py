"""The site's opponent and adviser practise their own decks while a game is played."""

import json
import queue
import threading
import time

import pytest

from llgym import Deck, Replay
from llgym.agents.champion.weights import read_weights
from llgym.analysis import practice
from llgym.analysis.answers.deals import ids_of
from llgym.decks.field import tournament
from tests.web.test_site import begin, change, client_of, ok


def list_of(name):
    return tuple(sorted(Deck.load(name).card_ids()))


class Held:
    """In place of practice. It lasts until it is let go, and learns to play as another network."""

    def __init__(self):
        self.began, self.ended, self.let_go = queue.Queue(), queue.Queue(), threading.Event()

    def __call__(self, decks, field, games, seed, workers):
        assert field == ids_of(tournament())
        self.began.put(decks)
        while not workers.advance(0.5) and not self.let_go.wait(0.01):
            pass
        self.ended.put(decks)
        return {name: -weight for name, weight in read_weights("champion").items()}


@pytest.fixture
def held(monkeypatch):
    monkeypatch.setattr(practice, "practised", held := Held())
    return held


def taken(waiting, count):
    return sorted(waiting.get(timeout=60) for _ in range(count))


def wait_for_practice(client, path):
    while ok(client.get(f"{path}/practice")) is not None:
        time.sleep(0.02)


def test_each_seat_practises_its_own_deck_for_the_latest_game_until_the_server_stops(
    tmp_path, held
):
    with client_of(tmp_path, practise=True) as client:
        path, state = begin(client, opponent="master")
        both = sorted([[list_of("muse")], [list_of("aqours")]])
        assert taken(held.began, 2) == both
        ok(change(client, path, state))
        assert ok(client.get(f"{path}/practice")) is not None

        fresh, _ = begin(client, deck="random", opponent_deck="constructed", opponent="champion")
        assert taken(held.ended, 2) == both
        others, _ = begin(client, adviser="champion-1")
        assert [ok(client.get(f"{each}/practice")) for each in (path, fresh, others)] == [None] * 3

        conceded, state = begin(client, deck="emotion")
        assert taken(held.began, 1) == [[list_of("emotion")]]
        ok(change(client, conceded, state, "concede"))
        assert taken(held.ended, 1) == [[list_of("emotion")]]

        begin(client, deck="liella")
        assert taken(held.began, 1) == [[list_of("liella")]]
    assert held.ended.get_nowait() == [list_of("liella")] and held.began.empty()


def test_a_game_stays_right_when_the_weights_change_in_it(tmp_path, held):
    with client_of(tmp_path, practise=True) as client:
        path, state = begin(client, opponent="champion", first="opponent")
        states = [state]
        for move in range(8):
            if move == 3:
                held.let_go.set()
                wait_for_practice(client, path)
                assert ok(client.get(path))["win_chance"] != states[-1]["win_chance"]
            states.append(ok(change(client, path, states[-1], option=0)))
        state = ok(change(client, path, states[-1], "undo"))
        assert state["board"] == states[-2]["board"]
        assert ok(client_of(tmp_path).get(path))["account"] == state["account"]
        ok(change(client, path, state, "concede"))
        (tmp_path / "game.llreplay").write_bytes(client.get(f"{path}/file").content)
    moves = json.loads((tmp_path / f"{path[1:]}.json").read_text())["moves"]
    assert 0 < min(moves["practised"]) <= max(moves["practised"]) < len(moves["actions"])
    replay = Replay.load(tmp_path / "game.llreplay")
    theirs = [f.decision for f in replay.frames if f.decision and f.decision.player == 1]
    assert replay.divergence() is None
    assert all(d.taken.probability == max(o.probability for o in d.options) for d in theirs)


def test_practice_is_kept_for_the_next_server(tmp_path, monkeypatch):
    monkeypatch.setattr(practice, "GAMES", 16)
    monkeypatch.setattr(practice, "cache_folder", lambda: tmp_path / "cache")
    chances = []
    for _ in range(2):
        with client_of(tmp_path, practise=True) as client:
            path, _ = begin(client, first="you")
            wait_for_practice(client, path)
            chances.append(ok(client.get(path))["win_chance"])
        monkeypatch.setattr("llgym.train.league.practice.Practice.play", None)
    assert len(list((tmp_path / "cache" / "practice").glob("*.npz"))) == 1
    assert chances[0] == chances[1] != ok(client_of(tmp_path).get(path))["win_chance"]

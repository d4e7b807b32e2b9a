"""No agent on the site knows what its seat may not."""

import json
import random

import pytest

import llgym
from llgym import Deck, Game
from llgym.cli.serve import _players
from llgym.game.belief import believed
from tests.support.hidden_cards import rearranged, with_another_list
from tests.support.sampled_games import received, sampled_games
from tests.web.test_site import begin, change, client_of, finished, numbers_in, ok

SPY = """
SEATS = set()

class Spy:
    def act(self, game):
        SEATS.add(game.to_move)
        assert len(SEATS) == 1
        return 0
"""


def test_a_believed_game_shows_its_mover_the_same():
    for game in sampled_games(2):
        assert received(believed(game, 1), game.to_move) == received(game, game.to_move)


def midgame(to_move):
    game, heuristic = Game("muse", "aqours", seed=4), llgym.agent("heuristic")
    while (game.turn, game.phase, game.to_move) != (3, "main", to_move):
        game.step(heuristic.act(game))
    return game


def opened(folder, game, player, role):
    """The person has seat 0. The other role is the heuristic's."""
    client, name = client_of(folder, players={"it": player}), "a" * 12
    moves = {"opponent": "heuristic", "adviser": "heuristic", role: "it", "start": game.position()}
    stored = {"version": 1, "began": 0, "names": ["You", "it"], "decks": ["", ""], "moves": moves}
    (folder / "games" / f"{name}.json").write_text(json.dumps(stored))
    state = ok(client.get(f"/games/{name}"))
    return state, ok(client.get(f"/games/{name}/hint", params={"revision": 0}))


class Reader:
    """It reads all that a `Game` holds."""

    def __init__(self):
        self.read, self.heuristic = [], llgym.agent("heuristic")

    def probabilities(self, game):
        position = game.position()
        for player in position["players"]:
            player.pop("copy_order", None)
        self.read.append(position)

    win_chance = probabilities

    def act(self, game):
        self.probabilities(game)
        return self.heuristic.act(game)


def alike_to(viewer):
    game, rng = midgame(viewer), random.Random(0)
    games = [game, rearranged(game, viewer, rng), with_another_list(game, viewer, rng)]
    games[1].state.key += 1
    return games


@pytest.mark.parametrize(("role", "seat"), [("adviser", 0), ("opponent", 1)])
def test_an_agent_is_given_the_same_whatever_is_hidden_from_its_seat(tmp_path, role, seat):
    firsts = []
    for game in alike_to(seat):
        reader = Reader()
        opened(tmp_path, game, lambda reader=reader: reader, role)
        firsts.append(reader.read if role == "adviser" else reader.read[:1])
    assert firsts[0] and firsts[0] == firsts[1] == firsts[2]


def test_the_advice_of_search_does_not_follow_the_opponents_list(tmp_path):
    first, *others = (
        opened(tmp_path, game, lambda: llgym.agent("search", rollouts=200), "adviser")
        for game in alike_to(0)
    )
    assert others == [first, first] and 0 < first[0]["win_chance"] < 1


def test_the_opponent_is_not_shown_the_list_for_a_replay_or_a_review(tmp_path):
    reader = Reader()
    client = client_of(tmp_path, players={"it": lambda: reader})
    path, state = begin(client, opponent="it", first="opponent")
    ok(change(client, path, state, "concede"))
    ok(client.post(f"{path}/review", json={"agent": "it", "rollouts": 1}))
    assert finished(client, path.split("/")[-1])["error"] is None
    opening = [seen for seen in reader.read if (seen["phase"], seen["to_move"]) == ("mulligan", 1)]
    assert len(opening) >= 3 and not numbers_in(opening) & set(Deck.load("muse").cards)


def test_a_players_file_shares_no_memory_between_seats_or_games(tmp_path):
    (tmp_path / "spy.py").write_text(SPY)
    client = client_of(tmp_path, players=_players([f"{tmp_path / 'spy.py'}:Spy"]))
    path, state = begin(client, opponent="spy.py:Spy", adviser="spy.py:Spy", first="opponent")
    assert ok(client.get(f"{path}/hint", params={"revision": 0}))[0]["id"] == 0
    ok(change(client, path, state, "concede"))
    other_seat = {"frame": 1, "you": 1, "opponent": "spy.py:Spy"}
    ok(client.post(f"{path}/play-on", json=other_seat))

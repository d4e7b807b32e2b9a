"""A `GameBatch` does to each of its games what a `Game` would, and refuses a bad call whole."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym.agents import game_batch
from llgym.backends import Backend
from tests.support.example_cards import SCORE_1
from tests.support.play import Table
from tests.support.sampled_games import sampled_games


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(Backend, "chunk_size", classmethod(lambda _: 8))


def finished():
    return Table(success=[SCORE_1] * 3).game


def records(games):
    return [bytes(game) for game in games]


@pytest.mark.parametrize("backend", [None, "python"])
def test_each_call_gives_what_a_loop_over_the_games_does(backend):
    singles = [*sampled_games(1)[::2], finished()]
    games, rng = llgym.GameBatch(singles, backend), np.random.default_rng(0)
    assert len(games) == len(singles) > 8
    for _ in range(2):
        assert games.to_move.tolist() == [game.to_move for game in singles]
        assert games.done.tolist() == [game.done for game in singles]
        assert games.winner.tolist() == [-1 if g.winner is None else g.winner for g in singles]
        masks = games.action_masks()
        assert masks.dtype == np.int8 and np.flatnonzero(masks[-1]).tolist() == [0]
        assert (masks[:-1] == [game.action_mask() for game in singles[:-1]]).all()
        assert (games.observe() == [game.observe(game.to_move) for game in singles]).all()
        players = rng.integers(2, size=len(games))
        seen = [g.observe(p, "compressed", "uint8") for g, p in zip(singles, players, strict=True)]
        assert (games.observe(players, "compressed", "uint8") == seen).all()
        worlds = [game.determinize(1, 5 + index) for index, game in enumerate(singles)]
        assert records(games.determinize(1, 5)) == records(worlds)
        assert records(games.determinize([1] * len(games), 5 + np.arange(len(games)))) == records(
            worlds
        )

        actions = (masks * rng.random(masks.shape)).argmax(axis=1)
        actions[[1, 4]], actions[-1] = -1, 999
        games.step(actions)
        for game, action in zip(singles, actions, strict=True):
            if action >= 0 and not game.done:
                game.step(action)
        assert records(games) == records(singles)


def test_indexing_copies_and_assignment_replaces():
    singles = [llgym.Game(seed=seed) for seed in range(4)]
    games = llgym.GameBatch(singles)
    assert bytes(games[-1]) == bytes(games[np.int64(3)]) == bytes(singles[3])
    assert records(games[[0, 0, 2]]) == records([singles[0], singles[0], singles[2]])
    assert records(games[np.arange(4) > 1]) == records(games[2:]) == records(singles[2:])
    for other in (games[:], copy.copy(games), pickle.loads(pickle.dumps(games))):
        other.step([0] * 4)
    games[0].step(0)
    assert records(games) == records(singles)
    games[:2], games[[3, 2]] = singles[3], games[:2]
    assert records(games) == records([singles[index] for index in (3, 3, 1, 0)])
    empty = games[[]]
    assert empty.observe().shape == (0, 2304) and not len(empty.determinize(0, 0).play_out())


def test_a_snapshot_makes_a_batch_and_a_batch_makes_a_snapshot():
    envs = gym.make_vec("LoveLiveVec-v0", 3, opponent="self")
    obs, _ = envs.reset(seed=0)
    snapshot = envs.snapshot()
    games = llgym.GameBatch(snapshot)
    assert (games.observe() == obs).all()
    games.step([0, 0, 0])
    assert (snapshot == envs.snapshot()).all()
    assert (envs.restore(games.snapshot())[0] == games.observe()).all()


class Asked:
    """The heuristic, but asked from Python."""

    def act_batch(self, rows):
        return llgym.agent("heuristic").act_batch(rows)

    def act(self, game):
        raise AssertionError("a batch is asked as a batch")


def test_playing_out_is_the_agents_play_whether_or_not_the_engine_can_seat_them():
    singles = [*(llgym.Game(seed=seed) for seed in range(9)), finished()]
    games, heuristic = llgym.GameBatch(singles), llgym.agent("heuristic")
    asked = games[:].play_out([Asked(), heuristic])
    assert games[:].play_out(("heuristic", "random")).tolist() == [0] * 10
    assert games[:].play_out(("random", "heuristic")).tolist() == [1] * 9 + [0]
    winners = games.play_out("heuristic")
    for game in singles:
        while not game.done:
            game.step(heuristic.act(game))
    assert (
        winners.tolist()
        == asked.tolist()
        == [-1 if g.winner is None else g.winner for g in singles]
    )
    assert [game.position() for game in games] == [game.position() for game in singles]


def test_players_who_never_finish_are_stopped(monkeypatch):
    monkeypatch.setattr(game_batch, "LONGEST_PLAY_OUT", 30)
    games = llgym.GameBatch([llgym.Game()])
    assert games.play_out(lambda obs, masks: masks.argmax(axis=1)).tolist() == [-1]
    assert games[0].turn > 3 and not games.done.any()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda games: games.step([0] * 9 + [1]), ValueError, "game 9: action 1 is not legal"),
        (lambda games: games.step([0] * 9 + [448]), ValueError, "game 9: action 448"),
        (lambda games: games.step([0, -2] + [0] * 8), ValueError, "game 1: action -2"),
        (lambda games: games.step([0] * 9), ValueError, r"shape \(10,\)"),
        (lambda games: games.step([0.0] * 10), TypeError, "whole numbers"),
        (lambda games: games.observe([0] * 9 + [2]), ValueError, "game 9: a player is 0 or 1"),
        (lambda games: games.observe([0, 1]), ValueError, r"players of shape \(10,\)"),
        (lambda games: games.observe(0, "wide"), ValueError, "unknown obs_mode"),
        (lambda games: games.determinize(0, [0] * 9 + [-1]), ValueError, "game 9: a seed"),
        (lambda games: games.determinize(0, 0.5), TypeError, "seeds must be whole"),
        (lambda games: games.play_out("nobody"), ValueError, "unknown agent"),
        (lambda games: games.play_out(lambda o, m: m[:, 0] * 1), ValueError, "not legal"),
        (lambda games: games[[0, 10]], IndexError, "no game 10"),
        (lambda games: games[0.5], TypeError, "expected an index"),
        (lambda games: games.__setitem__([0, 1, 2], games[:2]), ValueError, "1 or 3 games"),
        (lambda games: llgym.GameBatch([games[0], "muse"]), TypeError, "game 1: expected a Game"),
        (lambda games: llgym.GameBatch(games.snapshot()[:, 1:]), ValueError, "bytes"),
    ],
)
def test_a_bad_call_is_named_and_changes_no_game(call, error, message):
    games = llgym.GameBatch([llgym.Game(seed=seed) for seed in range(10)])
    before = records(games)
    with pytest.raises(error, match=message):
        call(games)
    assert records(games) == before

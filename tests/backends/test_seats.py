"""Each player of each game has a compiled policy of its own."""

import ctypes

import numpy as np
import pytest

import llgym
from llgym.backends import CompiledPolicy, Settings, backend_class
from llgym.backends.base import FIRST_LEGAL, HEURISTIC, RANDOM
from llgym.engine.batch import Command, Opponent
from llgym.engine.policies.seats import Policy, Seat, decision_key

MUSE = (tuple(llgym.Deck.load("muse").card_ids()),)
SEATS = HEURISTIC, RANDOM, FIRST_LEGAL
OPPONENTS = Opponent.HEURISTIC, Opponent.RANDOM, Opponent.SOLITAIRE


def started(command, games=3, **settings):
    batch = backend_class()(Settings(decks=(MUSE, MUSE), **settings), games)
    batch.seeds[:], batch.selected[:] = np.arange(games), True
    if len(batch.settings.seats) == games:
        batch.seating[:, 1] = range(games)
    batch.run(command)
    return batch


def test_games_of_one_batch_face_different_opponents():
    mixed = started(Command.RESET, opponent=Opponent.SEAT, seats=SEATS)
    alone = [started(Command.RESET, opponent=opponent) for opponent in OPPONENTS]
    for batch in (mixed, *alone):
        for _ in range(25):
            batch.run(Command.SUGGEST)
            batch.put_actions(batch.choices)
            batch.run(Command.STEP)
    assert [bytes(row) for row in mixed.games] == [bytes(b.games[i]) for i, b in enumerate(alone)]
    assert len({bytes(batch.games[0]) for batch in alone}) == 3


@pytest.mark.parametrize("seats", [(HEURISTIC, FIRST_LEGAL), (FIRST_LEGAL, HEURISTIC)])
def test_a_rollout_plays_each_player_by_their_seat(seats):
    batch = started(Command.DEAL, seats=seats)
    batch.actions[:] = -1
    batch.run(Command.ROLLOUT)
    assert {llgym.Game.from_bytes(row).winner for row in batch.games} == {seats.index(HEURISTIC)}


@pytest.mark.parametrize("seat", SEATS)
def test_a_suggestion_changes_no_game_and_is_what_the_seat_then_plays(seat):
    asked, played = (started(Command.DEAL, seats=(seat,), max_steps=1) for _ in range(2))
    asked.run(Command.SUGGEST)
    assert np.array_equal(asked.games, played.games)
    asked.put_actions(asked.choices)
    asked.run(Command.ACT)
    played.actions[:] = -1
    played.run(Command.ROLLOUT)
    for one, other in zip(asked.games, played.games, strict=True):
        assert llgym.Game.from_bytes(one).position() == llgym.Game.from_bytes(other).position()


def test_a_seats_data_is_uploaded_once_and_aligned():
    data = np.arange(101, dtype=np.uint8)[1:]
    seats = CompiledPolicy(Policy.HEURISTIC, data, 3, 4, 5), CompiledPolicy(Policy.RANDOM, data)
    batch = started(Command.DEAL, 1, seats=(*seats, HEURISTIC))
    first, second, third = batch.batch.seats[:3]
    assert (first.temperature, first.rollouts, first.seed) == (3, 4, 5)
    assert (first.data % 64, second.data, third.data) == (0, first.data, 0)
    assert ctypes.string_at(first.data, 100) == bytes(data)


def test_a_decisions_key_follows_from_the_seeds_and_from_nothing_hidden():
    game = llgym.Game(seed=1)
    key = decision_key(Seat(seed=7), game.state)
    assert key == decision_key(Seat(seed=7), game.determinize(game.to_move).state)
    assert key != decision_key(Seat(seed=8), game.state)
    game.state.episode.steps += 1
    assert key != decision_key(Seat(seed=7), game.state)

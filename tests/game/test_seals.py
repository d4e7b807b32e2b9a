"""Records that come back from users are checked before any compiled code sees them."""

import contextlib
import dataclasses
import gzip
import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym.cards.card import FIRST_USER_ID
from llgym.cards.catalogue import Catalogue, use_catalogue
from llgym.engine.seals import keys as seal_keys
from llgym.engine.state.record import GAME_BYTES
from tests.support.example_cards import COST_2, COST_4

FIXTURES = Path(__file__).parent.parent / "fixtures"


def played(num_envs=8, steps=12, **options):
    envs = gym.make_vec("LoveLiveVec-v0", num_envs=num_envs, num_threads=1, **options)
    envs.reset(seed=0)
    for _ in range(steps):
        envs.step(envs.sample_actions())
    return envs


def row_of(game):
    return np.frombuffer(bytes(game), np.uint8)[None].copy()


def test_a_damaged_block_is_refused_by_its_row_and_nothing_changes():
    envs, rng, agent = played(), np.random.default_rng(328), llgym.agent("heuristic")
    saved = envs.snapshot()
    envs.step(envs.sample_actions())
    before = envs.snapshot()
    for at in range(0, GAME_BYTES - 63, 24):
        damaged = saved.copy()
        damaged[5, at : at + 64] = rng.integers(0, 256, 64)
        for take in (envs.restore, agent.act_batch, llgym.GameBatch):
            with pytest.raises(ValueError, match="row 5 is damaged"):
                take(damaged)
        for take in (envs.broadcast, llgym.Game.from_bytes):
            with pytest.raises(ValueError, match="the record is damaged"):
                take(damaged[5])
    np.testing.assert_equal(envs.snapshot(), before)


def test_one_damaged_byte_is_refused_or_spoils_no_other_game():
    envs, rng = played(3, 40), np.random.default_rng(0)
    saved = envs.snapshot()

    def neighbours_after_play(records):
        envs.restore(records)
        for _ in range(8):
            envs.step((envs.action_masks() * np.arange(448)).argmax(axis=1))
        return envs.snapshot([0, 2])

    expected, refused = neighbours_after_play(saved), 0
    for at in range(GAME_BYTES):
        damaged = saved.copy()
        damaged[1, at] ^= rng.integers(1, 256, dtype=np.uint8)
        try:
            neighbours = neighbours_after_play(damaged)
        except ValueError as error:
            assert "row 1 is damaged" in str(error)
            refused += 1
        else:
            np.testing.assert_equal(neighbours, expected)
    assert refused > 0.8 * GAME_BYTES


@pytest.mark.parametrize("field", ["registers", "checksums"])
def test_zeros_over_half_of_a_seal_do_not_hide_it(field):
    saved = played().snapshot()
    llgym.state_views(saved)[field][2] = 0
    with pytest.raises(ValueError, match="row 2 is damaged"):
        llgym.GameBatch(saved)


@pytest.mark.parametrize(
    "field",
    [
        "first_copies",
        "oddly_priced",
        "at_lives",
        "listed",
        "with_icon",
        "icon_twice",
        "list_score",
        "list_needs",
    ],
)
def test_an_edit_to_what_follows_from_the_list_is_refused(field):
    envs = played()
    saved = envs.snapshot()
    llgym.state_views(saved)["players"][field][2, 1] ^= 2
    with pytest.raises(ValueError, match="row 2 is damaged"):
        envs.restore(saved)


def test_zeros_and_noise_are_no_games():
    envs = played(1)
    noise = np.random.default_rng(0).integers(0, 256, (200, 1, GAME_BYTES), np.uint8)
    for rows in (np.zeros_like(noise[0]), *noise):
        with pytest.raises(ValueError, match="is damaged"):
            envs.restore(rows)


def test_a_record_can_be_edited_while_its_cards_stay_in_place():
    envs = played()
    saved = envs.snapshot()
    players = llgym.state_views(saved)["players"]
    deck = players["deck"][3, 0, : players["deck_size"][3, 0]]
    top_first = envs.game(3).position()["players"][0]["deck"]
    deck[:] = deck[::-1].copy()
    envs.restore(saved)
    assert envs.game(3).position()["players"][0]["deck"] == top_first[::-1]
    deck[0] = deck[1]
    with pytest.raises(ValueError, match="row 3 is damaged"):
        envs.restore(saved)


def test_a_record_offers_no_option_that_its_ability_lacks():
    with_two_options = {"hand": ["PL!HS-cl1-004"], "deck": [COST_2] * 5, "energy": 12}
    game = llgym.Game.from_position(
        {"players": [with_two_options, {"stage": [COST_2, None, None]}]}
    )
    game.step(game.legal_actions()[-1])
    assert [action.kind for action in game.legal_actions()] == ["option"] * 2
    llgym.Game.from_bytes(bytes(game.state))
    game.state.legal[0] <<= 1
    with pytest.raises(ValueError, match="does not belong to its ability"):
        llgym.Game.from_bytes(bytes(game.state))


def test_rows_with_no_seal_and_rows_that_are_not_contiguous_are_taken():
    envs = played()
    saved = envs.snapshot()
    envs.restore(np.frombuffer(envs.state().tobytes(), np.uint8).reshape(saved.shape))
    envs.restore(np.asfortranarray(saved))
    np.testing.assert_equal(envs.snapshot(), saved)


def test_a_record_of_another_release_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(seal_keys, "cards_digest", lambda cards: 2)
        with own_cards():
            record = bytes(game_with(COST_2))
    with pytest.raises(ValueError, match="made by another release"):
        llgym.Game.from_bytes(record)


def test_records_of_the_first_release_are_refused():
    stored = pickle.loads(gzip.decompress((FIXTURES / "records_0_1.pickle.gz").read_bytes()))
    rows = np.frombuffer(stored["record"], np.uint8)[None]
    for refused in (
        lambda: llgym.Game.from_bytes(stored["record"]),
        lambda: played(1, 0).restore(rows),
        lambda: llgym.agent("random").act_batch(rows),
    ):
        with pytest.raises(ValueError, match=r"(one|another) release"):
            refused()


@contextlib.contextmanager
def own_cards(*costs):
    """A small catalogue, with a card of the user's for each cost."""
    model = llgym.card(COST_2)
    own = [
        dataclasses.replace(model, id=FIRST_USER_ID + at, number=f"OWN-00{at}", cost=cost)
        for at, cost in enumerate(costs)
    ]
    use_catalogue(Catalogue([model, llgym.card(COST_4), *own]))
    try:
        yield
    finally:
        use_catalogue(None)


def game_with(card):
    side = {"hand": [card], "deck": [COST_4] * 9, "energy": 9}
    return llgym.Game.from_position({"turn": 20, "players": [side, side]})


def test_a_record_needs_the_users_cards_that_it_holds_and_no_others():
    with own_cards(1):
        own, official = bytes(game_with("OWN-000")), bytes(game_with(COST_2))
    with own_cards(1, 2):
        assert bytes(llgym.Game.from_bytes(own)) == own
    with own_cards(3), pytest.raises(ValueError, match="with other cards"):
        llgym.Game.from_bytes(own)
    with pytest.raises(ValueError, match=f"id {FIRST_USER_ID}, which is unknown.*add_cards"):
        llgym.Game.from_bytes(own)
    assert llgym.Game.from_bytes(official).turn == 20


@pytest.mark.parametrize(("game", "last_turn"), [(llgym.Game, 3), (lambda: game_with(COST_2), 22)])
def test_a_restored_game_ends_at_the_envs_max_turns(game, last_turn):
    envs = played(1, 0, max_turns=3, opponent="self")
    envs.restore(row_of(game()))
    assert any(envs.step(np.zeros(1, int))[3][0] for _ in range(20))
    assert envs.game(0).turn == last_turn


def test_a_restored_game_that_ends_at_its_first_step_is_paid_for():
    game, agent = llgym.Game(), llgym.agent("heuristic")
    while not game.done:
        last, action = row_of(game), agent.act(game).id
        game.step(action)
    envs = played(1, 0, opponent="self")
    envs.restore(last)
    _, rewards, terminated, *_ = envs.step(np.array([action]))
    assert terminated[0] and abs(rewards[0]) == 1

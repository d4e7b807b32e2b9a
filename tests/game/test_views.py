import numpy as np
import pytest

import llgym
from llgym.engine.observation.layout import LAYOUTS
from llgym.render.picture import board_picture
from tests.support.example_cards import COST_2, COST_4, COST_9, COST_13, SCORE_1, SCORE_2
from tests.support.play import Table
from tools import observation_tables


def test_state_views_name_the_fields_of_one_record_or_many():
    games = [Table(turn=turn, energy=turn + 1).game for turn in (3, 4)]
    assert llgym.state_views(bytes(games[1]))["turn"] == 4
    rows = np.array([np.frombuffer(bytes(game), np.uint8) for game in games])
    views = llgym.state_views(rows)
    assert views["players"]["energy"][:, :, 0].tolist() == [[4, 12], [5, 12]]
    views["turn"][0] = 9
    assert llgym.Game.from_bytes(rows[0]).turn == 9


@pytest.mark.parametrize("obs_mode", LAYOUTS)
def test_observation_views_read_the_board(obs_mode):
    game = Table(stage=[COST_4, None, COST_13], them={"stage": [None, COST_9]}).game
    views = llgym.observation_views(game.observe(0, obs_mode, "uint8"), obs_mode)
    assert views["decision"]["turn"] == 3
    assert views["stage"]["blades"].tolist() == [1, 0, 4, 0, 3, 0]
    assert views["players"]["hearts"][0].tolist() == [4, 0, 4, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize("obs_mode", LAYOUTS)
def test_observation_views_cover_a_batch_once_without_copying(library, obs_mode):
    layout = LAYOUTS[obs_mode]
    obs = pytest.importorskip(library).zeros((2, 3, layout.size))
    views = llgym.observation_views(obs, obs_mode)
    for fields in views.values():
        for view in fields.values():
            view += 1
    used = sum(block.rows * block.width for block in layout.blocks)
    assert (obs[..., :used] == 1).all() and not obs[..., used:].any()
    assert tuple(views["stage"]["hearts"].shape) == (2, 3, 6, 8)


def test_views_refuse_other_shapes():
    with pytest.raises(ValueError, match="standard observations have 2304 values"):
        llgym.observation_views(np.zeros(512))
    with pytest.raises(ValueError, match="uint8 rows"):
        llgym.state_views(np.zeros(5))


def test_the_page_on_observations_is_current():
    page = observation_tables.PAGE.read_text("utf-8")
    assert page == observation_tables.updated(page), "run python -m tools.observation_tables"


def test_the_board_shows_the_viewers_hand_and_both_public_zones():
    t = Table(hand=[COST_2], stage=[COST_4], them={"hand": [SCORE_2], "success": [SCORE_1]})
    mine, theirs = str(t.game), t.game.render(1)
    assert all(card in board for card in (COST_4, SCORE_1) for board in (mine, theirs))
    assert COST_2 in mine and SCORE_2 not in mine and t.prompt in mine
    assert SCORE_2 in theirs and COST_2 not in theirs and t.prompt not in theirs


def test_pictures_have_one_size_and_follow_the_game():
    t = Table(hand=[COST_2])
    before = board_picture(t.game, 0)
    t.play(COST_2)
    after = board_picture(t.game, 0)
    assert before.dtype == np.uint8 and before.shape == after.shape and before.shape[2] == 3
    assert (before != after).any()
    assert (after != board_picture(t.game, 0, [(t.game, 0)])).any()

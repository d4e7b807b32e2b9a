"""The board as a picture, and videos of it."""

import gymnasium as gym
import numpy as np
import pytest
from moviepy import VideoFileClip

import llgym
from llgym.render import picture
from llgym.render.canvas import HEARTS, Canvas
from llgym.render.lettering import spelled, text_width, wrapped
from tests.support.example_cards import COST_2, COST_4, SCORE_1, SCORE_2
from tests.support.play import Table


@pytest.fixture
def written(monkeypatch):
    """The texts that pictures are given to write."""
    texts, write = [], Canvas.text

    def spy(self, x, y, text, *style):
        texts.append(text)
        return write(self, x, y, text, *style)

    monkeypatch.setattr(Canvas, "text", spy)
    return texts


def test_every_official_name_is_spelled_in_letters_that_the_font_has(monkeypatch):
    monkeypatch.setattr("llgym.render.lettering.japanese_font", lambda: None)
    for card in llgym.playable_cards():
        for text in (card.name, card.text):
            assert spelled(text).isascii() and spelled(text).count("?") == text.count("?"), card
    assert spelled("μ's Liberté ☆♡") == "mu's Liberte *<3 "


def test_long_text_is_cut_to_its_box():
    lines = wrapped("Hanamaru Kunikida & Setsuna Yuki & Chisato Arashi", 14, 100, 2)
    assert len(lines) == 2 and lines[-1].endswith("...")
    assert all(text_width(line, 14) <= 100 for line in lines)


def test_hearts_that_differ_in_play_have_different_marks():
    marks = [mark for name, (_, mark, _) in HEARTS.items() if name != "colourless"]
    assert len(set(marks)) == len(marks)


def test_each_part_of_the_table_shows():
    changes = [
        {},
        {"stage": [COST_4]},
        {"stage": [{"card": COST_4, "waiting": True}]},
        {"stage": [{"card": COST_4, "gained": {"orange": 1}}]},
        {"stage": [{"card": COST_4, "gained": {"blades": 1}}]},
        {"active_energy": 3},
        {"live_zone": [SCORE_1]},
        {"live_zone": [SCORE_1], "card_effects": [{"cards": [SCORE_1], "any": 1}]},
        {"face_down": [SCORE_1]},
        {"success": [SCORE_1]},
        {"success": [SCORE_2]},
        {"hand": [COST_2]},
    ]
    for viewer in (0, 1):
        pictures = {picture.board_picture(Table(**c).game, viewer).tobytes() for c in changes}
        assert len(pictures) == len(changes)


def test_only_the_viewers_hand_is_named(written):
    game = Table(hand=[COST_2], them={"hand": [COST_4]}).game
    picture.board_picture(game, 0)
    assert COST_2 in written and COST_4 not in written


@pytest.mark.parametrize("opponent", ["heuristic", lambda obs, mask: mask.argmax(axis=1)])
def test_an_envs_picture_has_the_last_action_and_what_followed(written, opponent):
    env = gym.make("LoveLive-v0", render_mode="rgb_array", opponent=opponent, first_player="agent")
    env.reset(seed=0)
    while env.unwrapped.game().phase != "main":
        env.step(0)
    env.step(0)
    env.render()
    assert "Last action: end the main phase" in written
    assert "Opponent drew 1 card." in written


def test_a_batch_draws_the_last_action_from_a_games_second_picture_on(written):
    envs = gym.make_vec("LoveLiveVec-v0", num_envs=3, render_mode="rgb_array")
    envs.reset(seed=0)
    snapshot = envs.snapshot()
    envs.render(2)
    envs.step(np.zeros(3, int))
    envs.render(2)
    assert any(text.startswith('Last action: "pick nothing"') for text in written)
    written.clear()
    envs.restore(snapshot)
    envs.render(2)
    assert not any(text.startswith("Last action") for text in written)


def test_record_video(tmp_path):
    env = gym.make("LoveLive-v0", render_mode="rgb_array", max_steps=3)
    env = gym.wrappers.RecordVideo(env, str(tmp_path / "videos"))
    env.reset(seed=0)
    first = env.render()
    for _ in range(3):
        env.step(0)
    env.close()
    [path] = (tmp_path / "videos").glob("*.mp4")
    with VideoFileClip(str(path)) as clip:
        frames = list(clip.iter_frames())
    assert len(frames) == 4 and frames[0].shape == first.shape
    assert np.abs(frames[0].astype(int) - first).mean() < 5

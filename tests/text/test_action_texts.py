"""No two legal actions read the same."""

import numpy as np
import pytest

import llgym
from llgym import Game, GameBatch, Recorder, Replay
from llgym.game.actions import legal_ids, meaning_of
from llgym.text.prompts import answer_text
from llgym.text.words import Words, language_names


@pytest.fixture(scope="module")
def choices():
    """The decisions that have no way to pass, in games with every kind of deck."""
    field, champion, found = llgym.field(), llgym.agent("champion"), []
    pairs = [*zip(field, field[::-1], strict=True), ("random", "constructed")] * 4
    games = GameBatch(Game(*pair, seed=seed) for seed, pair in enumerate(pairs))
    while not games.done.all():
        asked = ~games.done & (games.action_masks()[:, 0] == 0)
        found += games[np.flatnonzero(asked)]
        games.step(champion.act_batch(games.snapshot()))
    return found


def texts_of(game, language):
    meanings = [meaning_of(game.state, action) for action in legal_ids(game.state)]
    return [answer_text(meaning, Words(language)) for meaning in meanings]


@pytest.mark.parametrize("language", language_names())
def test_no_two_legal_actions_have_the_same_text(choices, language):
    for game in choices:
        assert len(set(texts := texts_of(game, language))) == len(texts), texts


def test_a_replay_keeps_the_copies_apart_in_each_language(choices, tmp_path):
    game = next(g for g in choices if "(copy 2)" in "".join(texts_of(g, "en"))).copy()
    recorder, japanese = Recorder(game), texts_of(game, "ja")
    game.step(game.legal_actions()[-1])
    recorder.replay().save(tmp_path / "game.llreplay")
    options = Replay.load(tmp_path / "game.llreplay").frame_in(Words("ja"), 0).decision.options
    assert [option.text for option in options] == japanese

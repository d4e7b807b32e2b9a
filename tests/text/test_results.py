"""The account gives each round's result and the game's, with the reason, and says who acted."""

import re

import pytest

import llgym
from llgym.game.narrator import Narrator
from llgym.scene.events import Ended, Judged
from llgym.text.narration import seat_names
from llgym.text.words import ENGLISH, Words
from tests.support.example_cards import COST_2, COST_4, SCORE_1, SCORE_2, SCORE_3
from tests.support.play import FILLER, STAR, Table
from tests.support.replays import VERSION_2, played


def round_told(mine, theirs, successes=(0, 0), words=ENGLISH, **keys):
    """Both have set these lives, which succeed. The player then passes, and sets nothing more."""
    me, them = (
        {"stage": [STAR], "live_zone": lives, "success": [SCORE_1] * count, "hand": [COST_2]}
        for lives, count in zip((mine, theirs), successes, strict=True)
    )
    game, narrator = Table(phase="live_set", them=them, **me | keys).game, Narrator(0, words)
    turn = game.turn
    while game.turn == turn and not game.done:
        game = narrator.tell(game, 0)
    return [(line.kind, line.told(seat_names(0, words), words)) for line in narrator.take()]


TIE, BAR = "The round was tied at 2", "a player who already has two keeps none on a tie."


@pytest.mark.parametrize(
    ("mine", "theirs", "successes", "told"),
    [
        ([], [], (0, 0), "Nobody won the round, since no live succeeded."),
        ([SCORE_2], [], (0, 0), "You won the round, as the only player whose live succeeded."),
        ([SCORE_1], [SCORE_3], (0, 0), "Opponent won the round, with a score of 3 against 1."),
        ([SCORE_2], [SCORE_2], (1, 0), f"{TIE}, so each player keeps a live."),
        ([SCORE_2], [SCORE_2], (2, 2), f"{TIE}, and nobody keeps a live: {BAR}"),
        (
            [SCORE_2],
            [SCORE_2],
            (2, 0),
            f"Opponent tied the round at 2, and alone may keep a live: {BAR}",
        ),
    ],
)
def test_a_round_has_one_result_with_its_reason(mine, theirs, successes, told):
    assert [text for kind, text in round_told(mine, theirs, successes) if kind == "round"] == [told]
    japanese = dict(round_told(mine, theirs, successes, Words("ja")))["round"]
    assert not re.search("[A-Za-z]", japanese)


def test_the_end_of_the_game_is_told_last():
    last = round_told([], [SCORE_2], (0, 2))[-1]
    assert last == (
        "end",
        "Opponent won the game, as the first with three lives in the success zone.",
    )


def test_a_score_icon_is_accounted_for():
    stage = [{"card": FILLER, "gained": {"wild": 40, "blades": -2}}]
    told = round_told([SCORE_2], [], stage=stage, deck=[SCORE_1])
    name = llgym.card(SCORE_2).name
    assert ("action", f"You scored 3 with {name}, counting 1 for score icons in the yell.") in told


def test_the_player_who_puts_a_member_to_wait_is_the_subject():
    script = "on enter: wait 1 opposing member with cost 4 or less"
    card = next(card for card in llgym.playable_cards() if card.abilities[:1] == (script,))
    game = Table(hand=[card.number, COST_2], energy=12, them={"stage": [COST_4]}).game
    narrator = Narrator(1)
    game = narrator.tell(game, next(a.id for a in game.legal_actions() if a.card == card.number))
    told = narrator.take()[-1].told(seat_names(1))
    assert told == f"  Opponent put {llgym.card(COST_4).name} to wait (owner: You)."


def test_a_replay_keeps_every_result_and_an_older_one_opens_without_them(tmp_path):
    game = llgym.Game(seed=1)
    played(game).save(tmp_path / "game")
    new, old = (llgym.Replay.load(path) for path in (tmp_path / "game", VERSION_2))
    kinds = [[type(e) for frame in each.frames for e in frame.events] for each in (new, old)]
    assert (new.version, kinds[0].count(Judged), kinds[0][-1]) == (3, game.turn, Ended)
    assert old.version == 2 and Judged not in kinds[1]
    for language in ("en", "ja"):
        assert len(old.viewer_json(language)["frames"]) == len(old.frames)

"""The review of a game, and the odds of a hand or a live."""

import json
from collections import Counter

import pytest

import llgym
from llgym import CardError, Deck, Game, Recorder, Replay, card
from llgym.analysis.answers.estimates import Difference
from llgym.analysis.answers.judging import Judge, Verdict
from llgym.replays.resuming import game_at
from tests.support.example_cards import COST_2, COST_4, COST_5, COST_13, SCORE_1, SCORE_2, SCORE_3
from tests.support.replays import VERSION_1, played

HAND = ["sd1-001", "sd1-002", "sd1-002", "sd1-010", "sd1-014", "start dash"]


def match_point():
    """Both have two lives. Player 0 wins by setting their live, and all but loses otherwise."""
    side = {"stage": [COST_13, COST_13, None], "success": [SCORE_1] * 2, "deck": [COST_4] * 20}
    rival = side | {"hand": [SCORE_2], "exposed": [SCORE_2], "stage": [COST_2] * 3}
    own = side | {"hand": [SCORE_3, COST_2], "stage": [COST_13, "PL!-sd1-017", None]}
    return Game.from_position({"turn": 5, "phase": "live_set", "players": [own, rival]})


def recorded(game, first_card):
    """One decision: a pick of this card, or with None a pass."""
    recorder = Recorder(game)
    game.step(next(action for action in game.legal_actions() if action.card == first_card))
    return recorder.replay()


@pytest.mark.parametrize("agent", ["master", "heuristic"])
def test_passing_up_a_winning_live_is_a_blunder_and_setting_it_is_none(agent):
    [blunder] = llgym.review(recorded(match_point(), None), agent, rollouts=300).moves
    assert (
        blunder.mark == "blunder" and blunder.interval[0] > 0.3 and blunder.best != blunder.chosen
    )
    assert blunder.win_chance >= blunder.loss
    [sound] = llgym.review(recorded(match_point(), SCORE_3), agent, rollouts=300).moves
    assert sound.mark == "" and sound.loss < 0.05


def test_a_better_pick_that_stays_open_is_missed_once(monkeypatch):
    game = Game("muse", "muse", first_player=0)
    recorder, better = Recorder(game), game.legal_actions()[-1].id
    for choice in (1, 1, 0):
        game.step(game.legal_actions()[choice])
    verdict = Verdict(0.4, better, Difference.around(0.1, 0.01))
    monkeypatch.setattr(Judge, "verdict", lambda judge, decision: verdict)
    review = llgym.review(recorder.replay(), "heuristic")
    assert [(move.win_chance, move.loss) for move in review.moves] == [
        (0.5, 0),
        (0.5, 0),
        (0.5, 0.1),
    ]
    assert review.given_up[0].value == 0.1


def test_a_move_is_judged_without_the_hidden_cards_or_the_opponents_list():
    def judged(game):
        [move] = llgym.review(recorded(game, None), rollouts=90).moves
        return move.win_chance, move.loss, move.best_text

    games = [
        Game("muse", other, seed, first_player=0) for other, seed in [("muse", 1), ("aqours", 1)]
    ]
    games.append(games[0].determinize(0, 7))
    assert len({judged(game) for game in games}) == 1
    assert judged(Game("muse", "muse", 2, first_player=0)) != judged(games[0])


def test_a_whole_game_with_a_planted_blunder(tmp_path):
    game, heuristic, planted = Game("muse", "muse", 0), llgym.agent("heuristic"), []
    recorder = Recorder(game)
    while not game.done:
        action = heuristic.act(game)
        if action.kind == "play" and (game.to_move, game.turn) == (1, 2):
            planted.append(len(recorder.replay().frames) - 1)
            action = game.legal_actions()[0]
        game.step(action)
    replay = recorder.replay()
    review = llgym.review(replay, "heuristic", rollouts=600)
    decisions = [(n, f.decision) for n, f in enumerate(replay.frames) if f.decision]
    assert [(m.frame, m.player, m.chosen) for m in review.moves] == [
        (frame, decision.player, decision.chosen) for frame, decision in decisions
    ]
    assert planted[0] in [move.frame for move in review.worst(1, 2)]
    assert all(0 <= m.loss <= m.win_chance <= 1 for m in review.moves)
    assert all((m.loss == 0) == (m.best == m.chosen) for m in review.moves)
    play = review.given_up[1].value - review.given_up[0].value
    assert review.start(0) + play + review.luck(0).value == pytest.approx(1 - game.winner)
    assert review.luck(1).value == pytest.approx(-review.luck(0).value)
    assert "end the main phase" in str(review) and json.dumps(review.to_dict())
    assert review.picture().width > 0 and "stopped" not in str(review)


def test_a_replay_of_the_first_release_is_reviewed_until_it_is_stopped():
    review = llgym.review(VERSION_1, rollouts=1, progress=lambda share: True)
    assert len(review.moves) == 1 and "was stopped before the last" in str(review)


def test_a_replay_that_cannot_be_played_again_is_refused():
    replay = Replay.load(VERSION_1)
    replay.frames[0].board.turn = 9
    with pytest.raises(ValueError, match="do not give this replay; frame 1"):
        llgym.review(replay)
    with pytest.raises(ValueError, match="no decision"):
        llgym.review(Recorder(Game()).replay())


def test_a_game_goes_on_from_a_frame_as_it_did():
    replay = played(Game(seed=2))
    rest = played(game_at(replay, 30))
    assert [f.board for f in rest.frames] == [f.board for f in replay.frames[-len(rest.frames) :]]
    assert len(replay.frames) - 32 <= len(rest.frames) <= len(replay.frames) - 30
    assert game_at(replay, len(replay.frames) - 1).winner == replay.winner


def test_each_way_to_redraw_is_tried_and_a_hand_of_dear_members_goes_back():
    dear = ["sd1-003"] * 4 + ["sd1-009"] * 2
    odds = llgym.hand_odds("muse", dear, "muse", games=6000, agent="heuristic")
    assert len({choice.cards for choice in odds.choices}) == len(odds.choices) == 5 * 3
    [kept] = [choice for choice in odds.choices if not choice.cards]
    assert len(odds.best.cards) >= 4 and kept.behind.high < 0
    assert odds.summary()[0].startswith("Redraw ") and json.dumps(odds.to_dict())


@pytest.mark.parametrize("first", [True, False])
def test_the_cards_that_are_named_are_the_ones_redrawn(first, monkeypatch):
    positions = []
    monkeypatch.setattr(
        "llgym.analysis.answers.pilot.Pilot.play_out",
        lambda pilot, records: positions.append(llgym.GameBatch(records)[0].position()),
    )
    llgym.hand_odds("muse", HAND, "muse", first=first, games=1, agent="heuristic", num_threads=1)
    hand = Counter(
        ["PL!-sd1-001", "PL!-sd1-002", "PL!-sd1-002", COST_4, "PL!-sd1-014", "PL!-sd1-019"]
    )
    assert {position["first_player"] for position in positions} == {int(not first)}
    kept_all, first_gone, all_gone = (
        Counter(positions[n]["players"][0]["hand"]) for n in (0, 1, 47)
    )
    assert kept_all >= hand and first_gone >= hand - Counter(["PL!-sd1-001"])
    assert not first_gone >= hand and (all_gone & hand).total() < 4


def test_a_typed_stage_clears_as_often_as_the_yell_allows():
    """One blade, and a purple heart short: the one card yelled must give purple or a wild heart."""
    deck, stage = Deck.load("muse"), [COST_4, None, None]
    left = Counter(deck.cards) - Counter([COST_4, "PL!-sd1-019"])
    helping = sum(n for number, n in left.items() if {"purple", "wild"} & card(number).yell.keys())
    odds = llgym.live_odds(deck, stage, ["start dash"], trials=3000)
    assert 0 < helping < left.total()
    assert odds.chances["PL!-sd1-019",].value == pytest.approx(helping / left.total(), abs=0.03)


def test_a_position_gives_each_set_of_the_lives_in_the_hand():
    side = {
        "stage": [COST_13, None, None],
        "hand": [SCORE_1, SCORE_2, COST_2],
        "deck": [COST_5] * 20,
    }
    position = {"players": [{"deck": [COST_2] * 9}, side], "to_move": 1}
    chances = llgym.live_odds(position, trials=20).chances
    expected = {(SCORE_1,): 1, (SCORE_2,): 1, (SCORE_2, SCORE_1): 0}
    assert {lives: chance.value for lives, chance in chances.items()} == expected


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: llgym.hand_odds("muse", HAND[:5]), ValueError, "6 cards, not 5"),
        (lambda: llgym.hand_odds("muse", ["honoka", *HAND[1:]]), CardError, "could be Honoka"),
        (lambda: llgym.hand_odds("muse", ["sd1-002"] * 6), CardError, "too few copies of Eli"),
        (lambda: llgym.live_odds("muse", ["start dash"], ["start dash"]), CardError, "members of"),
        (
            lambda: llgym.live_odds("muse", [COST_4], ["start dash"] * 4),
            ValueError,
            "more than can",
        ),
        (lambda: llgym.live_odds("muse", [COST_4] * 4), ValueError, "one to three members"),
        (lambda: llgym.live_odds(Game()), ValueError, "in the main phase or the live set"),
    ],
)
def test_what_cannot_be_is_refused_by_name(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_position_of_fewer_than_60_cards_is_reviewed_with_no_practice():
    assert llgym.review(recorded(match_point(), None), rollouts=12).practice == 0

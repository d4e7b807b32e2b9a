"""The comprehensive rules on the live phase."""

import itertools
import random

import pytest

import llgym
from tests.support import example_cards as cards
from tests.support.example_cards import (
    COST_2,
    COST_4,
    COST_5,
    COST_9,
    COST_13,
    SCORE_1,
    SCORE_2,
    SCORE_3,
)
from tests.support.play import FILLER, STAR, Table, plain


def test_8_2_2_up_to_three_cards_of_any_kind_are_set_and_then_replaced():
    t = Table(phase="live_set", hand=[COST_2, COST_4, SCORE_1, SCORE_2], deck=[COST_5] * 3)
    t.pick(COST_2, SCORE_1)
    assert t.offered == sorted([COST_4, SCORE_2])
    t.pick(COST_4)
    assert (t.to_move, t.face_down) == (1, sorted([COST_2, COST_4, SCORE_1]))
    assert t.hand == sorted([SCORE_2] + [COST_5] * 3)


def test_8_2_2_a_lowered_limit_ends_the_setting_sooner():
    t = Table(phase="live_set", hand=[COST_2, COST_4, COST_5], effects={"set_limit": -1})
    t.pick(COST_2, COST_4)
    assert (t.to_move, len(t.face_down)) == (1, 2)


def test_8_3_2_1_the_second_players_cards_stay_face_down_during_the_first_performance():
    t = Table(hand=[SCORE_1], them={"hand": [SCORE_2]})
    t.perform(SCORE_1, theirs=[SCORE_2], until="performed")
    assert (t.them.face_down, t.them.lives) == ([SCORE_2], [])


def test_8_3_4_members_that_were_set_are_discarded():
    t = Table(hand=[COST_2, SCORE_1])
    t.perform(COST_2, SCORE_1, until="live_start")
    assert (t.lives, t.waiting_room) == ([SCORE_1], [COST_2])


def test_8_3_4_1_a_player_who_cannot_perform_discards_every_set_card():
    t = Table(hand=[SCORE_1], stage=[COST_13], effects={"cannot_live": 1})
    t.perform(SCORE_1)
    assert (t.waiting_room, t.yelled, t.success) == ([SCORE_1], [], [])


def test_8_3_6_no_live_means_no_live_start():
    t = Table(hand=[COST_2], stage=[cards.BUYS_RED])
    t.perform(COST_2)
    assert t.asking is None and t.resolved(cards.BUYS_RED) == 0


def test_8_3_11_the_yell_reveals_a_card_for_each_blade_from_the_top():
    deck = [FILLER, COST_2, COST_4, COST_5, COST_13, COST_9]
    t = Table(hand=[SCORE_1], stage=[COST_4, None, COST_9], deck=deck)
    t.perform(SCORE_1, until="heart_check")
    assert (t.yell, t.deck[0]) == (sorted(deck[1:5]), COST_9)


def test_8_3_15_waiting_members_still_give_hearts():
    t = Table(hand=[SCORE_2], stage=[{"card": COST_13, "waiting": True}])
    t.perform(SCORE_2)
    assert t.succeeded


@pytest.mark.parametrize(("yelled", "enough"), [(COST_4, True), (COST_5, False)])
def test_8_3_15_a_yelled_card_gives_its_icon_and_not_its_hearts(yelled, enough):
    t = Table(hand=[SCORE_1], stage=[COST_5], deck=[FILLER, yelled])
    t.perform(SCORE_1)
    assert t.succeeded == enough


def test_8_3_15_the_opponents_yell_gives_nothing():
    them = {"hand": [SCORE_1], "stage": [{"card": COST_5, "waiting": True}]}
    t = Table(hand=[SCORE_1], stage=[COST_13], deck=[COST_4] * 5, them=them)
    t.perform(SCORE_1, theirs=[SCORE_1])
    assert t.succeeded and not t.them.succeeded


def test_8_3_16_spare_hearts_do_not_make_up_for_a_missing_colour():
    t = Table(hand=[SCORE_3], stage=[COST_13, COST_13])
    t.perform(SCORE_3)
    assert not t.succeeded


def test_8_3_16_the_heart_check_agrees_with_trying_every_colour_for_the_wild_hearts():
    rng = random.Random(0)
    colours = ("pink", "red", "yellow", "green", "blue", "purple")
    easy = [plain("live", score=score, nth=nth) for score in (1, 2) for nth in range(6)]
    results = []
    for _ in range(80):
        lives = rng.sample(easy, rng.randint(1, 2))
        gained = {colour: rng.randint(0, 2) for colour in (*colours, "wild")}
        t = Table(hand=lives, stage=[{"card": COST_2, "gained": gained}])
        t.perform(*lives, until="performed")
        needs = [llgym.card(live).needs for live in lives]
        hearts = t.hearts()
        enough = sum(hearts.values()) >= sum(sum(need.values()) for need in needs)
        coloured = any(
            all(
                hearts.get(c, 0) + wild.count(c) >= sum(n.get(c, 0) for n in needs) for c in colours
            )
            for wild in itertools.product(colours, repeat=gained["wild"])
        )
        assert t.succeeded == (enough and coloured), (lives, hearts)
        results.append(t.succeeded)
    assert 10 < sum(results) < 70


def test_8_3_17_lives_share_the_hearts_and_fail_together():
    t = Table(hand=[SCORE_1, SCORE_2], stage=[COST_13])
    t.perform(SCORE_1, SCORE_2, until="performed")
    assert (t.succeeded, t.waiting_room) == (False, sorted([SCORE_1, SCORE_2]))


def test_8_4_2_totals_are_compared_and_not_single_lives():
    t = Table(hand=[SCORE_2] * 2, stage=[STAR], them={"hand": [SCORE_3], "stage": [STAR]})
    t.perform(SCORE_2, SCORE_2, theirs=[SCORE_3])
    assert (t.total_score, t.them.total_score) == (4, 3)
    assert (t.success, t.them.success) == ([SCORE_2], [])


def test_8_4_2_1_a_yelled_score_icon_counts_in_that_turn_only():
    one_blade = {"card": COST_4, "gained": {"wild": 40}}
    t = Table(hand=[SCORE_2, SCORE_3], stage=[one_blade], deck=[FILLER, SCORE_1])
    t.perform(SCORE_2)
    assert (t.yelled, t.total_score) == ([SCORE_1], 2 + 1)
    t.go_to("main")
    t.perform(SCORE_3, until="yell")
    assert t.total_score == 3, "the last turn's score icon still counts"


def test_8_4_4_live_success_comes_after_both_performances_and_for_the_loser_too():
    them = {"hand": [SCORE_3], "stage": [STAR]}
    t = Table(hand=[SCORE_1, COST_2], stage=[STAR, cards.CYCLES_ON_SUCCESS], them=them)
    t.perform(SCORE_1, theirs=[SCORE_3])
    assert t.asking == cards.CYCLES_ON_SUCCESS
    assert t.them.succeeded and t.them.success == []


def test_8_4_7_1_two_lives_in_the_live_zone_do_not_stop_a_tie_from_placing():
    t = Table(hand=[SCORE_1] * 2, stage=[STAR], them={"hand": [SCORE_2], "stage": [STAR]})
    t.perform(SCORE_1, SCORE_1, theirs=[SCORE_2])
    assert (t.success, t.them.success) == ([SCORE_1], [SCORE_2])


def test_8_4_11_gains_end_with_the_turn_even_without_a_live():
    t = Table(stage=[{"card": COST_4, "gained": {"blades": 2, "red": 1}}])
    t.perform()
    assert t.blades() == 3
    t.go_to("main")
    assert (t.blades(), t.hearts()) == (1, {"pink": 1, "yellow": 1})


@pytest.mark.parametrize("first", [0, 1])
def test_8_4_13_the_only_player_to_place_a_live_goes_first(first):
    t = Table(first_player=first, them={"hand": [SCORE_1], "stage": [STAR]})
    t.perform(theirs=[SCORE_1])
    t.go_to("main", player=1)
    assert (t.turn, t.first_player, t.to_move) == (4, 1, 1)

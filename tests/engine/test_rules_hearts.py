"""The colours of hearts: orange, and those that are left over."""

import random
from dataclasses import replace

import pytest

import llgym
from tests.cards.language.own_cards import playing_with, scripted
from tests.support.setups import boosted, performing

PINK_DRAWS, GREEN_ADDS, CIRCLE_OF_LOVE = "PL!-bp4-023", "PL!N-bp3-027", "PL!N-bp8-029"
SETSUNA = "PL!N-bp8-007"  # has no hearts


def _leaving(*lives, **hearts):
    """These lives, up to the question after the heart check or else the end of the performance."""
    stage = [boosted(SETSUNA, blades=-2, no_live_start=1, **hearts)]
    return performing(*lives, stage=stage, energy=3, until="performed")


@pytest.mark.parametrize(("colour", "drawn", "energy"), [("pink", 1, 3), ("green", 0, 4)])
def test_q142_one_surplus_heart_has_one_colour_which_the_player_picks(colour, drawn, energy):
    t = _leaving(PINK_DRAWS, GREEN_ADDS, pink=4, yellow=3, green=5, purple=1)
    assert t.options == ["pink", "green"] and "surplus" in t.prompt
    reopened = llgym.Game.from_position(t.game.position(), backend="python")
    assert reopened.legal_actions() == t.legal_actions()
    t.choose(colour)
    t.go_to("verdict")
    assert (len(t.hand), t.energy) == (drawn, energy)


def test_nobody_is_asked_when_both_colours_can_be_left():
    t = _leaving(PINK_DRAWS, GREEN_ADDS, pink=5, yellow=3, green=5, purple=1)
    t.go_to("verdict")
    assert (len(t.hand), t.energy) == (1, 4)


def test_circle_of_love_counts_the_red_hearts_that_wild_ones_set_free():
    t = _leaving(CIRCLE_OF_LOVE, red=4, wild=3)
    t.go_to("verdict")
    assert t.score(CIRCLE_OF_LOVE) == 1 + 2 and t.surplus == 0
    t = _leaving(CIRCLE_OF_LOVE, CIRCLE_OF_LOVE, red=14)
    t.go_to("verdict")
    assert t.total_score == 2 + 3  # the first to resolve takes the surplus with it


def test_the_surplus_is_always_what_some_way_of_paying_leaves():
    rng = random.Random(0)
    lives = (PINK_DRAWS, GREEN_ADDS, CIRCLE_OF_LOVE)
    least = {"pink": 2, "red": 2, "yellow": 3, "green": 2, "purple": 1}  # and 5 of any colour
    asked = 0
    for _ in range(40):
        hearts = {colour: rng.randint(need - 1, need + 3) for colour, need in least.items()}
        wild = rng.randint(0, 3)
        t = _leaving(*lives, wild=wild, **hearts)
        while t.options:
            asked += 1
            t.choose(rng.choice(t.options))
        if t.succeeded and t.surplus:
            left = t.game.position()["players"][0]["surplus"]
            paid = {colour: hearts[colour] - left.get(colour, 0) for colour in least}
            assert min(paid.values()) >= 0 and left.pop("total") >= sum(left.values())
            assert sum(max(0, least[colour] - paid[colour]) for colour in least) <= wild
    assert asked > 5


@pytest.mark.parametrize(("hearts", "enough"), [({"orange": 1}, True), ({"wild": 1}, False)])
def test_2_1_1_3_a_wild_heart_cannot_be_orange(hearts, enough):
    live = replace(scripted("live on live start: nothing happens"), needs={"orange": 1})
    with playing_with([live]):
        sides = {"filler": 0, "deck": ["F"] * 3}
        t = performing("X0", stage=[boosted("F", **hearts)], them=sides, **sides)
        assert t.succeeded == enough


def test_8_3_10_there_is_no_yell_once_the_last_live_has_left():
    with playing_with([scripted("live on live start: take this from your live zone")]):
        sides = {"filler": 0, "deck": ["F"] * 3}
        t = performing("X0", stage=["C"], them=sides, **sides)
        assert (t.hand, t.yelled, t.total_score) == (["X0"], [], None)

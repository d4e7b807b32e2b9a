"""The Hasunosora and Nijigasaki cards of bp8 whose mechanics no earlier card has."""

import pytest

from tests.support.play import FILLER, STAR, Table
from tests.support.setups import activating, boosted, entering, performing, strong, waiting

KAHO, GINKO, KOSUZU = "PL!HS-bp8-001", "PL!HS-bp8-004", "PL!HS-bp8-005"
CERAS, IZUMI, MIA, STAY = "PL!HS-bp8-007", "PL!HS-bp8-008", "PL!N-bp8-011", "PL!N-bp8-030"
BLOOM, MIRA_CREATION, SOLITUDE_RAIN = "PL!HS-bp8-017", "PL!HS-bp8-021", "PL!N-bp8-026"
# Without abilities.
TSUZURI_4, KOSUZU_9, MEGUMI_4 = "PL!HS-PR-004", "PL!HS-PR-008", "PL!HS-PR-006"
IZUMI_4, CERAS_4, SHIZUKU_13 = "PL!HS-bp6-024", "PL!HS-bp5-015", "PL!N-bp8-015"
HASU_LIVE, NIJI_LIVE = "PL!HS-bp1-019", "PL!N-sd1-025"
RETIRER = "PL!-pb2-022"  # costs 2; activate: retire this


def test_kaho_gains_blades_when_the_waiting_room_is_refreshed_or_put_back():
    t = entering(KAHO, stage=[None, FILLER], deck=[FILLER] * 3, filler=0)
    t.yes()
    assert t.blades(KAHO) == 6
    t = Table(stage=[KAHO], waiting_room=["PL!-bp8-006"])
    t.activate("PL!-bp8-006")
    t.yes()
    assert t.blades(KAHO) == 6 and t.deck[-1] == "PL!-bp8-006"


def test_mia_draws_when_the_deck_refreshes_but_not_when_a_card_goes_back():
    t = entering("PL!-bp8-007", stage=[MIA], deck=[FILLER] * 4, filler=0)
    t.yes()
    assert t.hand == [FILLER]
    t = Table(stage=[MIA], waiting_room=["PL!-bp8-006"])
    t.activate("PL!-bp8-006")
    assert t.asking is None and t.hand == []


def test_ginko_uses_an_enter_ability_as_her_own_and_for_nothing():
    ceras = "PL!HS-bp8-015"  # may wait this: look at top 2
    t = activating(GINKO, hand=[ceras], deck=[TSUZURI_4, MEGUMI_4])
    t.pick(MEGUMI_4)
    t.decline()
    assert not t.is_waiting(GINKO) and t.waiting_room == sorted([ceras, TSUZURI_4])
    t = activating(GINKO, hand=["PL!HS-bp8-012"], waiting_room=["PL!HS-PR-003"] * 2)
    assert t.hearts(GINKO)["green"] == 4 + 2


def test_kosuzu_needs_another_dollchestra_member_to_be_played_and_to_stay():
    assert not Table(hand=[KOSUZU], stage=[MEGUMI_4]).can_play(KOSUZU)
    t = entering(KOSUZU, stage=[TSUZURI_4], hand=[MEGUMI_4])
    assert t.stage == [TSUZURI_4, KOSUZU, None] and t.active_energy == 12
    t.play(MEGUMI_4, "left")
    assert t.stage == [MEGUMI_4, None, None]
    t = entering(KOSUZU, "left", stage=[TSUZURI_4])
    assert t.stage == [None] * 3 and t.resolved(KOSUZU) == 1


@pytest.mark.parametrize(("baton", "center"), [(True, None), (False, KOSUZU)])
def test_kosuzu_is_alone_for_a_moment_in_a_baton_touch(baton, center):
    t = Table(hand=[KOSUZU_9], stage=[TSUZURI_4, KOSUZU])
    t.play(KOSUZU_9, "left", baton)
    assert t.stage == [KOSUZU_9, center, None]


@pytest.mark.parametrize(("izumi", "can"), [(IZUMI_4, False), (waiting(IZUMI_4), True)])
def test_ceras_stops_cheap_members_on_both_stages_while_izumi_is_active(izumi, can):
    assert Table(stage=[CERAS, izumi, RETIRER]).can_activate(RETIRER) == can
    t = Table(stage=[RETIRER, "PL!-pb2-026"], hand=[FILLER], them={"stage": [CERAS, izumi]})
    assert t.can_activate(RETIRER) == can and t.can_activate("PL!-pb2-026")


@pytest.mark.parametrize(("partner", "waits"), [(CERAS_4, False), (None, True)])
def test_izumi_beside_ceras_is_safe_from_the_opponent(partner, waits):
    t = entering("PL!-pb2-033", stage=[None, FILLER], them={"stage": [IZUMI, partner]})
    if partner:
        t.pick(IZUMI)
    assert t.them.is_waiting(IZUMI) == waits


def test_bloom_returns_to_the_hand_and_strengthens_the_other_live():
    t = performing(BLOOM, HASU_LIVE, stage=[STAR], hand=[FILLER], until="yell")
    t.pick(FILLER)
    assert t.hand == [BLOOM] and t.lives == [HASU_LIVE]
    assert t.score(HASU_LIVE) == 2 and sum(t.needs(HASU_LIVE).values()) == 6


def test_holiday_scores_when_an_effect_moves_a_yell_card():
    holiday, hanayo = "PL!HS-bp8-018", "PL!-bp8-008"
    t = performing(holiday, stage=[strong(hanayo)], hand=[MEGUMI_4])
    t.pick(MEGUMI_4)
    t.yes()
    assert t.hand == [FILLER] and t.score(holiday) == 4


def test_mira_creation_swaps_a_member_for_one_of_its_cost_that_stays_silent():
    hime = "PL!HS-bp8-006"
    t = performing(MIRA_CREATION, stage=[MEGUMI_4, STAR, STAR], hand=[hime], until="yell")
    t.pick(MEGUMI_4, hime)
    assert t.stage[0] == hime and t.hand == [MEGUMI_4] and t.asking is None


def test_ai_costs_more_for_each_card_in_the_energy_deck():
    ai = "PL!N-bp8-005"
    assert Table(hand=[ai], energy=9).price(ai) == 13
    t = Table(stage=[ai, FILLER], them={"stage": [FILLER]})
    assert [t.hearts(ai)["red"], t.hearts(FILLER).get("red"), t.them.hearts()["red"]] == [
        3,
        None,
        1,
    ]


def test_solitude_rain_changes_gained_hearts_too():
    rival = {"stage": ["PL!N-bp8-005"]}  # gives every opposing member [red]
    t = performing(SOLITUDE_RAIN, stage=[SHIZUKU_13], them=rival, until="yell")
    assert t.hearts() == {"purple": 7} and t.score(SOLITUDE_RAIN) == 7
    t = performing(SOLITUDE_RAIN, stage=[boosted(SHIZUKU_13, red=-2)], until="yell")
    assert t.hearts() == {"purple": 4} and t.score(SOLITUDE_RAIN) == 6


def test_solitude_rain_changes_a_heart_that_is_gained_after_it():
    shizuku = "PL!N-bp1-003"  # on live start, gains a heart of any colour
    t = performing(SOLITUDE_RAIN, stage=[shizuku], until="yell")
    t.resolve(SOLITUDE_RAIN)
    before = t.hearts()
    t.yes()
    t.choose("red")
    assert t.hearts() == before | {"purple": before["purple"] + 1}


def test_rina_lowers_the_set_limit_even_if_a_live_is_out():
    rina = "PL!N-bp8-021"
    t = activating(rina, hand=[FILLER] * 5, live_zone=[HASU_LIVE], waiting_room=[NIJI_LIVE])
    t.go_to("live_set")
    t.pick(FILLER, FILLER)
    assert t.lives == [HASU_LIVE] and t.face_down == [FILLER] * 2 and t.to_move == 1


@pytest.mark.parametrize(("milled", "needed"), [(SHIZUKU_13, 8), (TSUZURI_4, 10), (NIJI_LIVE, 10)])
def test_dress_code_wants_every_colour_of_the_milled_member_on_the_stage(milled, needed):
    t = performing("PL!N-bp8-028", stage=[SHIZUKU_13], deck=[milled], until="yell")
    assert t.needs("PL!N-bp8-028")["any"] == needed


def test_rina_trades_a_small_live_for_stay_which_then_needs_less():
    rina, bottom = "PL!N-bp8-009", [FILLER] * 5 + [HASU_LIVE]
    t = performing(
        NIJI_LIVE, stage=[rina], deck=bottom, filler=0, waiting_room=[STAY], until="yell"
    )
    t.yes()
    t.pick(STAY)
    assert t.lives == [STAY] and t.deck[0] == NIJI_LIVE and t.needs(STAY)["any"] == 3


def test_eutopia_helps_whoever_has_the_member_with_the_most_hearts():
    eutopia = "PL!N-bp8-031"
    them = {"stage": [boosted(FILLER, wild=41, blades=-3)]}
    t = performing(eutopia, stage=[STAR], theirs=[NIJI_LIVE], them=them)
    assert (t.total_score, t.them.total_score) == (1, 2)
    t = performing(eutopia, stage=[STAR], theirs=[NIJI_LIVE], them={"stage": [STAR]})
    assert (t.total_score, t.them.total_score) == (1, 1)

"""The μ's cards of PL!-pb2 and bp8 whose mechanics no earlier card has."""

import pytest

import llgym
from tests.support.play import FILLER, STAR, Table
from tests.support.setups import activating, boosted, entering, performing, strong, waiting

ELI_FACING, KOTORI_SILENCING, RIN_CHEERING = "PL!-pb2-002", "PL!-pb2-003", "PL!-pb2-005"
KOTORI_13, KOTORI_BATON, HANAYO_17 = "PL!-pb2-012", "PL!-bp8-003", "PL!-pb2-017"
UMI_COUNTING, ROMANTIC, SNOW_HALATION = "PL!-bp8-013", "PL!-pb2-041", "PL!-bp8-023"
# Without abilities.
HONOKA_4, HANAYO_4, KOTORI_4, NICO_4 = "PL!-sd1-010", "PL!-pb1-026", "PL!-bp5-012", "PL!-bp5-018"
NICO_11, NICO_13, UMI_5, KOZUE_4 = "PL!-pb2-036", "PL!-bp6-018", "PL!-pb1-022", "PL!HS-PR-003"
SCORE_1, SCORE_2, SCORE_5 = "PL!-bp4-026", "PL!-sd1-020", "PL!-bp4-025"
RIN_2 = "PL!-bp8-005"  # costs 2 and has no blade heart


def test_three_names_borrow_the_abilities_of_the_member_put_under_them():
    trio, nico = "LL-bp8-001", "PL!-bp8-018"
    t = entering(trio, deck=[nico], stage=[None, NICO_4])
    t.pick(nico)
    assert t.under(trio) == [nico] and len(t.waiting_room) == 6
    t = performing(SCORE_1, stage=[{"card": trio, "under": [nico, "PL!-pb2-028"]}], until="yell")
    t.yes()
    assert t.blades(trio) == 7 + 2 and t.asking is None  # Honoka lends nothing


def test_rin_and_hanayo_score_only_over_members_that_cost_15_together():
    duo = "PL!-pb2-000"
    for other, bonus in ((NICO_11, 1), (FILLER, 0)):
        t = Table(hand=[duo], stage=[other, NICO_4], waiting_room=[SCORE_2], live_zone=[SCORE_1])
        t.play(duo, "center")
        t.pick(other)
        assert (t.hand, t.total_score) == ([SCORE_2], 1 + bonus)


def test_eli_makes_small_members_enter_the_facing_area_waiting():
    t = Table(hand=[HONOKA_4, NICO_13], stage=[None, FILLER], them={"stage": [None, ELI_FACING]})
    t.play(NICO_13, "center")
    assert not t.is_waiting(NICO_13)
    t = entering(HONOKA_4, "right", them={"stage": [ELI_FACING]})
    assert t.is_waiting(HONOKA_4)


@pytest.mark.parametrize(("rival", "hearts"), [("PL!N-bp8-012", 2), (NICO_4, 1)])
def test_kotori_gains_a_heart_only_if_she_disabled_an_ability(rival, hearts):
    them = {"stage": [strong(rival)]}
    t = performing(SCORE_1, stage=[KOTORI_SILENCING, STAR], theirs=[SCORE_1], them=them)
    assert t.hearts(KOTORI_SILENCING)["yellow"] == hearts
    assert t.them.succeeded and t.them.hand == []


def test_rins_gift_reaches_later_members_and_ends_when_she_leaves():
    live = "PL!-bp6-021"  # on live success: may retire 1 μ's member
    t = entering(RIN_CHEERING, "left", hand=[HONOKA_4, live], success=[SCORE_1], stage=[None, STAR])
    t.play(HONOKA_4, "right")
    assert (t.blades(RIN_CHEERING), t.blades(HONOKA_4)) == (1, 2)
    t.perform(live, until="verdict")
    t.pick(RIN_CHEERING)
    assert t.blades(HONOKA_4) == 1


def test_a_waiting_member_saves_one_more_however_many_kotoris_say_so():
    stage = [KOTORI_BATON, waiting(HONOKA_4), KOTORI_BATON]
    t = Table(hand=[FILLER, "PL!HS-PR-007"], stage=stage, energy=4)
    assert t.can_play(FILLER, "center") and not t.can_play(FILLER, "left")
    assert not t.can_play("PL!HS-PR-007")
    t.play(FILLER, "center")
    assert t.active_energy == 0


def test_kotoris_option_can_pay_by_making_the_member_that_she_replaces_wait():
    t = Table(hand=[KOTORI_13], stage=[KOTORI_BATON, HONOKA_4, HANAYO_4], energy=6)
    t.play(KOTORI_13, "right")  # 13, less 2, less 4 + 1; Hanayo has to be one of the two
    assert t.offered == sorted([KOTORI_BATON, HONOKA_4])
    t.pick(HONOKA_4)
    assert t.stage == [KOTORI_BATON, HONOKA_4, KOTORI_13] and t.active_energy == 0
    t = Table(hand=[KOTORI_13], stage=[KOTORI_BATON, HONOKA_4, NICO_4], energy=6)
    assert t.can_play(KOTORI_13, "center") and not t.can_play(KOTORI_13, "right")


def test_kotoris_additional_cost_is_two_cards_or_two_other_members():
    assert not Table(stage=[KOTORI_13, HONOKA_4], hand=[FILLER]).can_activate(KOTORI_13)
    t = activating(KOTORI_13, [HONOKA_4, HANAYO_4], waiting_room=["PL!-pb2-040"])
    assert t.hand == ["PL!-pb2-040"] and t.yell_size == 0


def test_members_that_printemps_readied_lower_the_needs_of_love_marginal():
    marginal = "PL!-pb2-040"
    hanayo = {"card": HANAYO_17, "under": [HONOKA_4] * 3}
    t = performing(marginal, stage=[hanayo, waiting(KOTORI_4), HANAYO_4], until="yell")
    t.resolve(HANAYO_17)
    t.pick(HONOKA_4, HONOKA_4, HONOKA_4)
    for option, member in ((0, KOTORI_4), (1, HANAYO_4), (0, HANAYO_4)):
        t.choose(option)
        t.pick(member)
    assert t.needs(marginal)["any"] == 10 - 3 - 2


def test_a_member_that_another_unit_readied_does_not_count_for_honoka():
    honoka, live = "PL!-pb2-010", "PL!-bp8-020"
    t = performing(live, stage=[honoka, waiting(KOTORI_4)], until="yell")
    t.resolve(live)
    assert not t.is_waiting(KOTORI_4) and t.blades(honoka) == 1


def test_kotori_stands_up_again_after_paying_a_cost():
    kotori = "PL!-pb2-021"
    t = activating("PL!-pb2-012", [kotori, HONOKA_4])
    t.yes()
    assert not t.is_waiting(kotori) and t.blades(kotori) == 3


@pytest.mark.parametrize(("waiter", "asked"), [("PL!-pb2-033", True), ("PL!N-bp8-016", False)])
def test_maki_answers_only_a_bibi_cards_effect(waiter, asked):
    maki = "PL!-pb2-015"
    t = entering(waiter, stage=[maki, FILLER], them={"stage": [NICO_4]})
    assert t.them.is_waiting(NICO_4) and (t.asking == maki) == asked


def test_umi_adds_to_the_total_for_your_effects_alone():
    kotori, lanzhu = "PL!-pb2-030", "PL!N-bp4-012"
    them = {"stage": [lanzhu], "live_zone": [SCORE_1]}
    t = Table(stage=[UMI_COUNTING, kotori, UMI_COUNTING], success=[SCORE_1], them=them)
    assert t.blades(kotori) == 1 and t.score(SCORE_1) == 1
    t = Table(stage=[UMI_COUNTING], success=[SCORE_5], them=them)
    assert t.them.total_score == 1  # Lanzhu wants 6 in our zone, and sees 5


def test_umis_total_lets_honoka_lower_needs():
    t = Table(stage=[UMI_COUNTING, "PL!-bp8-001"], success=[SCORE_5], live_zone=[SCORE_2, SCORE_5])
    assert [sum(t.needs(live).values()) for live in (SCORE_2, SCORE_5)] == [4, 12]


def test_romantic_counts_twice_for_lily_white_cards_only():
    nozomi, honoka = "PL!-pb2-025", "PL!-sd1-001"
    t, alone = Table(stage=[nozomi, honoka], success=[ROMANTIC]), Table(stage=[nozomi, honoka])
    assert [t.blades(card) - alone.blades(card) for card in (nozomi, honoka)] == [2, 1]
    assert performing(ROMANTIC, stage=[STAR], success=[ROMANTIC], until="yell").total_score == 8


def test_arashi_adds_one_however_many_copies_are_at_work():
    arashi = "PL!-pb2-038"
    keys = {"live_zone": [arashi, arashi], "success": [arashi]}
    assert Table(stage=[HONOKA_4, NICO_4], **keys).total_score == 11
    assert Table(stage=[HONOKA_4, NICO_4, KOZUE_4], **keys).total_score == 10


def test_snow_halation_gives_cheap_members_without_one_an_orange_blade_heart():
    deck = [RIN_2] * 4 + [KOTORI_BATON, SNOW_HALATION, UMI_5, HONOKA_4]
    t = performing(SNOW_HALATION, stage=[strong(FILLER, blades=5)], deck=deck)
    assert t.yell_hearts["orange"] == 6 and t.score(SNOW_HALATION) == 7


def test_members_given_a_blade_heart_are_no_longer_without_one():
    umi = "PL!-bp5-004"  # wants 3 members without a blade heart in the yell
    for live, wild in ((SCORE_5, 1), (SNOW_HALATION, 0)):
        t = performing(live, stage=[umi], deck=[RIN_2] * 4, until="heart_check")
        t.yes()
        assert t.hearts(umi).get("wild", 0) == wild


def test_orange_is_not_one_of_the_six_colours_that_other_cards_count():
    colourful = "PL!N-bp7-025"  # +1 for 3 blade heart colours
    deck = [RIN_2, NICO_4, "PL!-bp8-007"]  # orange, purple and pink
    t = performing(SNOW_HALATION, colourful, stage=[strong(FILLER)], deck=deck)
    assert len(t.yell_hearts) == 3 and t.score(colourful) == llgym.card(colourful).score


def test_rin_leaves_orange_blade_hearts_orange():
    t = performing(SNOW_HALATION, stage=[RIN_2, STAR, FILLER], deck=[RIN_2, NICO_4], until="yell")
    t.resolve(RIN_2)
    t.go_to("heart_check")
    assert t.yell_hearts == {"yellow": 1, "orange": 1}


@pytest.mark.parametrize(("others", "score"), [([], 3), ([FILLER], 1)])
def test_no_change_counts_every_card_that_was_set(others, score):
    live = "PL!-bp8-019"
    t = Table(hand=[live, *others], stage=[STAR], phase="live_set")
    t.perform(live, *others, until="yell")
    assert t.score(live) == score


@pytest.mark.parametrize(("earlier", "hand"), [([], [FILLER]), ([SCORE_1], [])])
def test_kiseki_searches_when_it_is_the_first_success(earlier, hand):
    kiseki = "PL!-bp8-021"
    t = performing(kiseki, stage=[STAR], success=earlier, until="turn_end")
    if hand:
        t.pick(FILLER)
    assert kiseki in t.success and t.hand == hand


def test_sunny_day_song_counts_opposing_members_of_other_names():
    them = {"stage": [NICO_11, "LL-bp8-001", HONOKA_4]}
    t = performing("PL!-bp8-024", stage=[NICO_4], them=them, until="yell")
    assert t.blades(NICO_4) == 1 + 2


def test_nicopuri_scores_for_each_way_in_which_nico_stands_alone():
    live = "PL!-bp8-025"
    them = {"stage": [boosted(FILLER, blades=1)]}  # as many blades as Nico
    assert performing(live, stage=[NICO_13], them=them, until="yell").score(live) == 7 + 2
    assert performing(live, stage=[FILLER], until="yell").score(live) == 7


def test_nico_grows_with_each_different_cost_under_her():
    nico = "PL!-bp8-009"
    t = Table(stage=[{"card": nico, "under": [HONOKA_4, NICO_4, FILLER]}])
    assert (t.cost(nico), t.blades(nico), t.hearts(nico)["pink"]) == (15, 6, 2)

"""The rulings on Aqours and Liella! cards."""

import pytest

from llgym.core.codes import Stat
from tests.support import series_cards as c
from tests.support.play import FILLER, STAR, Table
from tests.support.setups import entering, exactly_enough_for, performing, strong, waiting

FOUR_NAMES = [c.SUMIRE_4, c.MEI_4, c.REN_4, c.KEKE_4]
FIVE_NAMES_LIVE, NEW_NEEDS = "PL!SP-bp1-026", {"red": 2, "yellow": 2, "purple": 2}
PAYS_OR_DISCARDS = "PL!SP-pb1-001"
CATCHU_LIVE = "PL!SP-pb1-023"  # score 3
SYNCRISE_LIVE = "PL!SP-pb1-025"
WIEN = "PL!SP-bp2-010"  # 6 blades
TRIGGERING_KINAKO = "PL!SP-bp2-006"
HAND_SIZE_LIVE = "PL!SP-bp2-024"  # score 5
BARE_YELL_MEMBERS = {"PL!SP-bp2-015": "purple", "PL!SP-bp2-020": "red", "PL!SP-bp2-021": "yellow"}
CHIKA = "PL!S-bp3-001"
DOUBLE_BATON = "PL!SP-bp4-004"
NATSUMI = "PL!SP-bp5-005"
SHIELDING_KANAN = "PL!S-bp7-003"


def test_q64_five_names_in_the_waiting_room_alone_are_enough():
    t = performing(FIVE_NAMES_LIVE, waiting_room=[*FOUR_NAMES, c.KANON_4], until="yell")
    assert t.needs(FIVE_NAMES_LIVE) == NEW_NEEDS


@pytest.mark.parametrize(("fourth", "enough"), [(c.KEKE_4, True), (c.KANON_4, False)])
def test_q74_a_card_of_three_names_counts_by_its_liella_name(fourth, enough):
    cards = [*FOUR_NAMES[:3], fourth]
    t = performing(FIVE_NAMES_LIVE, waiting_room=[*cards, c.AYUMU_KANON_KAHO], until="yell")
    assert (t.needs(FIVE_NAMES_LIVE) == NEW_NEEDS) == enough


@pytest.mark.parametrize(("leaves", "total"), [(False, 2), (True, 1)])
def test_q78_a_gained_total_score_leaves_with_its_member(leaves, total):
    chisato = "PL!SP-bp1-003"
    t = Table(stage=[STAR, chisato], hand=[TRIGGERING_KINAKO, c.AQOURS_1, c.KANON_4])
    t.activate(chisato)
    t.pick(TRIGGERING_KINAKO)
    t.decline()
    if leaves:
        t.play(c.KANON_4)
    t.perform(c.AQOURS_1)
    assert t.total_score == total


def test_q91_nothing_is_due_without_a_live():
    t = performing(stage=[PAYS_OR_DISCARDS], hand=[FILLER] * 2, active_energy=0)
    assert len(t.hand) == 2 and not t.resolved(PAYS_OR_DISCARDS)


@pytest.mark.parametrize("energy", [1, 2])
def test_q92_the_payment_is_whole_and_optional(energy):
    t = performing(c.AQOURS_1, stage=[PAYS_OR_DISCARDS], hand=[FILLER] * 2, active_energy=energy)
    if energy == 2:
        t.decline()
    assert t.hand == [] and t.active_energy == energy


@pytest.mark.parametrize("size", [0, 1])
def test_q93_a_short_hand_is_discarded_as_far_as_it_goes(size):
    hand = [c.KANON_4] * size
    t = performing(c.AQOURS_1, stage=[PAYS_OR_DISCARDS], hand=hand, active_energy=0, until="yell")
    assert t.hand == [] and t.waiting_room == hand and t.resolved(PAYS_OR_DISCARDS) == 1


def test_q94_entering_and_then_moving_triggers_twice():
    kinako = "PL!SP-pb1-006"
    t = entering(kinako, stage=[c.MOVER])
    t.activate(c.MOVER)
    t.choose("center")
    assert t.blades(kinako) == 2 + 4


def test_q95_the_retired_card_itself_returns_as_a_new_member():
    boosted = {"card": c.KANON_4, "gained": {"blades": 2}, "waiting": True}
    t = entering("PL!SP-pb1-011", stage=[boosted, c.RIKO_11], waiting_room=[c.KANON_2])
    t.pick(c.KANON_4)
    assert t.stage[0] == c.KANON_4 and c.KANON_2 in t.waiting_room
    assert t.blades("left") == 1 and not t.is_waiting("left")


def test_q96_paying_energy_later_does_not_undo_the_score():
    buys_red = "PL!SP-bp4-012"
    t = performing(CATCHU_LIVE, stage=[buys_red], until="yell")
    t.resolve(CATCHU_LIVE)
    t.yes()
    assert t.active_energy == 11 and t.score(CATCHU_LIVE) == 4


def test_q97_the_score_needs_no_catchu_members():
    assert performing(CATCHU_LIVE, until="yell").score(CATCHU_LIVE) == 4


def test_q98_a_member_that_entered_and_left_is_not_counted():
    kinako = "PL!SP-sd1-006"
    t = entering(kinako, hand=[c.CHISATO_4, SYNCRISE_LIVE])
    t.play(c.CHISATO_4, "left")
    t.activate(kinako)
    t.perform(SYNCRISE_LIVE, until="yell")
    printed = performing(SYNCRISE_LIVE, until="yell").needs(SYNCRISE_LIVE)["any"]
    assert t.needs(SYNCRISE_LIVE)["any"] == printed - 1


def test_q99_a_member_that_entered_and_moved_counts_once():
    both = {"card": c.CHISATO_4, "entered": True, "moved": True}
    with_it, without = (performing(SYNCRISE_LIVE, stage=s, until="yell") for s in ([both], []))
    assert with_it.needs(SYNCRISE_LIVE)["any"] == without.needs(SYNCRISE_LIVE)["any"] - 1


def test_q103_only_the_second_copy_finds_all_energy_active():
    stage = [strong(c.KANON_4), c.MEI_4]
    t = performing(CATCHU_LIVE, CATCHU_LIVE, stage=stage, active_energy=5)
    t.choose(6)
    t.choose(1)
    assert t.active_energy == 12 and t.total_score == 3 + 3 + 1


def test_q105_a_card_of_three_names_has_one_hasunosora_name():
    live = "PL!HS-bp2-020"
    t = performing(live, stage=[c.YOU_NATSUMI_RURINO], until="yell")
    t.resolve(live)
    assert t.score(live) == performing(live, until="yell").score(live) + 2


def test_q106_disabled_abilities_cannot_be_disabled_again():
    kanon = "PL!SP-bp2-001"
    room = [c.KANON_4, c.KANON_4]
    t = entering(
        kanon, hand=[kanon], stage=[PAYS_OR_DISCARDS, c.RIKO_11, c.RIKO_11], waiting_room=room
    )
    t.pick(PAYS_OR_DISCARDS)
    t.play(kanon, "right")
    assert t.asking is None and t.hand == [c.KANON_4]


def test_q108_a_triggered_ability_belongs_to_the_discarded_card():
    natsumi, keke = "PL!SP-pb1-009", "PL!SP-bp1-002"
    t = Table(stage=[TRIGGERING_KINAKO], hand=[natsumi])
    t.activate(TRIGGERING_KINAKO)
    assert t.hand == [FILLER]
    t = Table(stage=[TRIGGERING_KINAKO], hand=[keke])
    t.activate(TRIGGERING_KINAKO)
    t.yes()
    assert t.hand == [] and t.active_energy == 10


def test_q109_blades_from_the_hand_size_are_fixed_on_resolution():
    natsumi = "PL!SP-bp2-009"
    t = performing(
        c.AQOURS_1, stage=[natsumi], hand=[FILLER] * 3, deck=[c.AQOURS_7], until="heart_check"
    )
    assert len(t.hand) == 4 and t.blades(natsumi) == 1 + 1


def test_q110_two_copies_each_raise_the_needs():
    t = performing(c.AQOURS_5, them={"stage": [WIEN, WIEN]}, until="yell")
    assert t.needs(c.AQOURS_5)["any"] == 3 + 2


@pytest.mark.parametrize(("pays", "yelled"), [(True, 1), (False, 0)])
def test_q111_the_yell_shrinks_and_the_blades_do_not(pays, yelled):
    buyer = {"card": "PL!S-pb1-016", "gained": {"blades": 1}}
    t = performing(c.AQOURS_1, stage=[WIEN, buyer], until="heart_check")
    t.yes() if pays else t.decline()
    assert t.blades() == 7 + 2 * pays and len(t.yelled) == yelled


@pytest.mark.parametrize("member", BARE_YELL_MEMBERS)
@pytest.mark.parametrize("top", [c.AQOURS_1, c.LIELLA_1, c.AQOURS_7, FILLER])
def test_q112_wild_score_and_draw_icons_are_blade_hearts(member, top):
    t = performing(c.AQOURS_1, stage=[member], deck=[top], until="heart_check")
    assert (t.asking == member) == (top == FILLER)


@pytest.mark.parametrize("member", BARE_YELL_MEMBERS)
def test_q113_no_yell_triggers_nothing(member):
    t = performing(c.AQOURS_1, stage=[waiting(member)], until="heart_check")
    assert t.asking is None and not t.resolved(member)


def test_q117_a_copy_is_another_member():
    assert performing(c.AQOURS_1, stage=[WIEN, WIEN, c.RIKO_15], until="yell").yell_size == 18 - 16


def test_q118_one_name_among_the_lives_gives_nothing():
    t = entering("PL!SP-bp2-011", waiting_room=[c.LIELLA_1, c.LIELLA_1])
    assert t.hand == [] and t.asking is None


def test_q119_the_hand_size_counts_only_on_resolution():
    draws = "PL!SP-sd2-003"
    t = performing(HAND_SIZE_LIVE, stage=[strong(draws)])
    t.resolve(HAND_SIZE_LIVE)
    assert len(t.hand) == 1 and t.score(HAND_SIZE_LIVE) == 5


def test_q120_the_draw_icon_resolves_before_the_hand_is_counted():
    t = performing(c.AQOURS_1, stage=["PL!S-bp2-007"], hand=[FILLER] * 7, deck=[c.AQOURS_7])
    t.yes()
    assert len(t.hand) == 8


def test_q121_every_member_gains_a_blade():
    t = performing("PL!S-bp2-023", c.AQOURS_1, stage=[c.RUBY_2, c.KANON_2], until="yell")
    assert t.blades("left") == t.blades("center") == 1


def test_q124_blade_hearts_are_not_a_members_hearts():
    only_yells_red = "PL!SP-pb1-014"
    t = entering(
        "PL!S-bp2-005", stage=[None, c.RIKO_11], hand=[FILLER], deck=[only_yells_red, c.CHIKA_4]
    )
    t.pick(FILLER)
    assert t.offered == [c.CHIKA_4]


def test_q126_leaving_the_stage_is_no_move():
    chisato = "PL!SP-bp2-003"
    t = entering(c.KANON_4, stage=[None, chisato], energy=3)
    assert t.waiting_room == [chisato] and t.energy == 3 and t.asking is None


def test_q128_a_card_drawn_in_the_yell_counts_for_the_hand_size():
    t = performing(HAND_SIZE_LIVE, stage=[strong(c.KANON_4)], deck=[c.AQOURS_7])
    assert t.score(HAND_SIZE_LIVE) == 6


def test_q130_the_total_score_expires_without_a_live():
    t = entering("PL!S-pb1-002", stage=[STAR, c.RIKO_11], hand=[c.AQOURS_1])
    assert t.member("center").values[Stat.SCORE] == 1
    t.go_to("turn_end")
    t.go_to("main")
    t.perform(c.AQOURS_1)
    assert t.total_score == 1


def test_q131_the_opponents_live_does_not_trigger_it():
    mari = "PL!S-pb1-008"
    t = performing(theirs=[c.AQOURS_1], stage=[mari], first_player=1, them={"stage": [STAR]})
    assert t.them.succeeded and not t.resolved(mari)


def test_q132_the_first_player_sees_the_opponents_exact_success():
    live = "PL!S-pb1-021"
    them = {"stage": [waiting("PL!S-bp3-014")]}
    t = performing(live, theirs=[c.AQOURS_1], stage=[strong(c.MARI_13), c.RIKO_15], them=them)
    assert t.first_player == 0 and t.score(live) == 3


@pytest.mark.parametrize(("leaves", "total"), [(False, 2), (True, 1)])
def test_q151_the_total_score_leaves_with_the_waited_member(leaves, total):
    t = Table(stage=[STAR, CHIKA, c.RUBY_2], hand=[c.AQOURS_1, c.CHIKA_4])
    t.activate(CHIKA)
    t.pick(c.RUBY_2)
    if leaves:
        t.play(c.CHIKA_4, "right")
    t.perform(c.AQOURS_1)
    assert t.total_score == total


def test_q152_an_opposing_member_cannot_pay_the_cost():
    assert not Table(stage=[None, waiting(CHIKA)], them={"stage": [c.RUBY_2]}).can_activate(CHIKA)


def test_q153_an_opponent_without_a_live_yelled_no_cards():
    you = "PL!S-bp3-005"
    t = performing(c.AQOURS_1, stage=[strong(you, waiting=True)], them={"stage": [c.RIKO_15]})
    assert t.resolved(you) == 1 and t.hand == []


def test_q154_nobody_enters_if_no_card_has_the_cost():
    yoshiko = "PL!S-bp3-006"
    t = Table(stage=[c.RUBY_2, yoshiko], hand=[FILLER], waiting_room=[c.BARE_CHIKA_5])
    t.activate(yoshiko)
    assert t.stage == [None, yoshiko, None] and t.asking is None


def test_q155_the_cost_rises_only_on_the_stage():
    hanamaru = "PL!S-bp3-016"
    t = entering(hanamaru, success=[c.AQOURS_1])
    assert t.active_energy == 12 - 4 and t.cost(hanamaru) == 5


def test_q156_each_copy_can_redo_the_yell():
    live = "PL!S-bp3-020"
    t = performing(live, live, stage=[c.CHIKA_4], until="heart_check")
    t.yes()
    t.yes()
    assert len(t.yelled) == 3 and len(t.yell) == 1


def test_q182_an_empty_yell_has_no_card_without_a_blade_heart():
    live = "PL!S-bp3-019"
    t = performing(live, stage=[exactly_enough_for(live) | {"waiting": True}])
    assert t.surplus < 2 and t.score(live) == 4


def test_q187_the_second_blade_goes_to_another_member():
    t = performing("PL!SP-bp4-023", stage=[c.KANON_4, c.MEI_4], until="yell")
    t.choose(0)
    assert t.blades(c.KANON_4) == t.blades(c.MEI_4) == 2


@pytest.mark.parametrize(("area", "place"), [("left", 0), ("right", 2)])
def test_q193_a_double_baton_touch_ends_in_either_area(area, place):
    t = entering(DOUBLE_BATON, area, stage=[c.RIKO_11, None, c.RIKO_11], energy=0)
    assert t.stage[place] == DOUBLE_BATON and t.waiting_room == [c.RIKO_11] * 2


def test_q194_both_members_must_be_from_an_earlier_turn():
    stage = [c.RIKO_11, {"card": c.RIKO_11, "entered": True}]
    assert not Table(hand=[DOUBLE_BATON], stage=stage, energy=10).can_play(DOUBLE_BATON)


def test_q195_gained_blades_are_added_to_the_new_base():
    stage = [None, {"card": c.KANON_4, "gained": {"blades": 1}}]
    assert performing("PL!SP-bp4-025", stage=stage, until="yell").blades("center") == 4


def test_q218_the_discount_applies_to_a_baton_touch_over_its_member():
    t = entering(c.MARI_13, stage=[None, "PL!S-bp5-001"], energy=2)
    assert t.stage[1] == c.MARI_13 and t.active_energy == 0


def test_q219_the_discount_for_cost_10_applies_as_its_member_is_replaced():
    chisato = "PL!SP-bp1-003"
    t = Table(hand=[chisato], stage=[None, "PL!SP-bp5-003"], energy=8)
    assert t.price(chisato) == 8
    t.play(chisato)
    assert t.stage[1] == chisato and t.active_energy == 8


def test_q220_being_swapped_is_a_move_by_the_effect():
    sumire = "PL!SP-bp5-004"
    t = Table(stage=[c.MOVER, sumire])
    t.activate(c.MOVER)
    t.choose("center")
    t.yes()
    assert t.hand == [FILLER]


def test_q221_only_the_cards_that_triggered_it_can_be_taken():
    milled = [c.KANON_4, c.MEI_4, c.REN_4]
    t = Table(stage=[NATSUMI], deck=milled, waiting_room=[c.LIELLA_1])
    t.activate(NATSUMI)
    t.yes()
    assert t.offered == sorted(milled)


def test_q222_the_repeats_go_on_after_the_member_waits():
    natsumi = "PL!SP-bp5-009"
    t = performing(c.AQOURS_1, stage=[natsumi], deck=[c.LIELLA_1], until="yell")
    t.yes()
    assert t.is_waiting(natsumi)
    for _ in range(4):
        t.yes()
    assert t.blades(natsumi) == 3 + 5 and t.asking is None


def test_q223_the_opponent_chooses_where_their_member_goes():
    t = entering("PL!SP-bp5-010", stage=[None, c.RIKO_11], them={"stage": [None, c.RUBY_2]})
    t.choose("left")
    assert t.to_move == 1
    t.choose("right")
    assert t.stage[0] == "PL!SP-bp5-010" and t.them.stage == [None, None, c.RUBY_2]


def test_q233_declining_the_payment_keeps_the_use():
    t = Table(stage=[NATSUMI, "PL!S-PR-026"])
    t.activate(NATSUMI)
    t.decline()
    t.activate("PL!S-PR-026")
    t.yes()
    assert t.hand == ["PL!S-PR-026"]


@pytest.mark.parametrize("size", [2, 3])
def test_q234_milling_as_a_cost_needs_the_cards(size):
    t = Table(stage=["PL!SP-bp5-006"], filler=size, waiting_room=[c.KANON_4])
    assert t.can_activate("PL!SP-bp5-006") == (size == 3)


def test_q235_a_card_of_three_groups_is_taken_as_the_free_one():
    cards = [c.AYUMU_KANON_KAHO, "PL!SP-bp1-001", "PL!HS-bp1-001"]
    t = entering("PL!SP-bp5-007", stage=[None, c.RIKO_11], hand=[FILLER], deck=cards)
    t.pick(FILLER, *cards)
    assert t.hand == sorted(cards)


def test_q240_a_discarded_cards_center_ability_gives_nothing():
    t = Table(stage=[None, TRIGGERING_KINAKO], hand=["PL!SP-bp5-015"])
    t.activate(TRIGGERING_KINAKO)
    assert t.waiting_room == ["PL!SP-bp5-015"] and t.blades() == 3


def test_q252_one_of_the_discarded_lives_goes_to_the_deck():
    t = performing(c.AQOURS_5, "PL!S-pb1-023", stage=[waiting("PL!S-bp6-002")])
    t.yes()
    t.pick(c.AQOURS_5)
    t.choose("top")
    assert t.deck[0] == c.AQOURS_5 and t.waiting_room == ["PL!S-pb1-023"] and t.asking is None


@pytest.mark.parametrize(("first", "score"), [("PL!S-pb1-003", 4), ("PL!S-bp6-023", 5)])
def test_q253_a_live_taken_from_the_yell_no_longer_counts(first, score):
    t = performing("PL!S-bp6-023", stage=[strong("PL!S-pb1-003")], deck=[c.AQOURS_1], energy=0)
    t.resolve(first)
    assert t.hand == [c.AQOURS_1] and t.score("PL!S-bp6-023") == score


def test_q254_the_higher_needs_cannot_be_declined():
    t = performing("PL!SP-sd2-023", stage=[c.TOMARI_13], success=[c.AQOURS_1] * 2)
    assert not t.succeeded


def test_q259_hearts_lost_after_the_check_do_not_fail_the_live():
    member, buyer = "PL!SP-pb2-026", "PL!SP-bp5-020"
    keys = {"stage": [waiting(member), waiting(buyer)], "active_energy": 1}
    t = performing(c.LIELLA_1, **keys, until="yell")
    spare = sum(t.hearts().values()) - 3
    keys["live_zone"] = [c.LIELLA_1]
    keys["card_effects"] = [{"cards": [c.LIELLA_1], "any": spare}]
    t = Table(phase="live_set", **keys)
    t.go_to("turn_end")
    t.yes()
    assert sum(t.hearts().values()) == spare + 1 and t.success == [c.LIELLA_1]


@pytest.mark.parametrize("silenced", [False, True])
def test_q260_an_ability_that_does_not_trigger_has_not_resolved(silenced):
    other = "PL!SP-pb2-046" if silenced else c.LIELLA_1
    t = performing("PL!N-bp5-030", other, stage=["PL!SP-pb1-007"], until="yell")
    assert ("wild" in t.hearts("left")) != silenced


@pytest.mark.parametrize(("first", "score"), [(0, 6), (1, 5)])
def test_q261_a_cards_two_abilities_resolve_in_either_order(first, score):
    live = "PL!SP-pb2-049"
    t = performing(live, stage=[strong(c.RIKO_15)], deck=[c.REN_4] * 3 + [c.KEKE_4] * 2, energy=10)
    t.choose(first)
    assert t.energy == 11 and t.score(live) == score


def test_q262_with_no_hand_the_energy_must_go():
    assert performing(c.AQOURS_1, stage=["PL!SP-pb2-010"], until="yell").energy == 11


def test_q263_its_own_move_from_the_center_triggers_it():
    tomari = "PL!SP-pb2-011"
    t = performing(c.AQOURS_1, stage=[None, tomari], until="yell")
    t.choose("left")
    t.yes()
    t.choose(0)
    assert t.blades(tomari) == 4 + 2


def test_q264_no_yell_cannot_be_extended():
    t = performing(c.AQOURS_1, stage=[waiting("PL!SP-pb2-020")], hand=[c.LIELLA_1])
    assert t.yelled == [] and t.hand == [c.LIELLA_1] and t.asking is None


def test_q265_two_partners_without_blade_hearts_give_two_cards_and_four_blades():
    t = entering("PL!SP-pb2-000", stage=[c.BARE_KEKE_9, c.BARE_MEI_9], energy=0)
    assert len(t.hand) == 2 and t.blades("center") == 6 + 4


def test_q266_no_blades_are_not_two_fewer_than_none():
    t = entering("PL!SP-pb2-009", stage=[c.KANON_2], them={"stage": [c.RUBY_2]})
    t.pick(c.KANON_2)
    assert t.is_waiting(c.KANON_2) and not t.them.is_waiting(c.RUBY_2)


def test_q273_a_triggered_ability_still_has_its_cost():
    you, recovers = "PL!S-bp7-005", "PL!S-sd1-002"
    t = Table(stage=[recovers, you], hand=[c.AQOURS_1] * 3)
    t.activate(you)
    t.resolve(recovers)
    assert t.asking == recovers and t.offered == [c.AQOURS_1] and t.can_decline
    t.decline()
    assert t.hand == [c.AQOURS_1]


def shielded_by_kanan(*stage, **them):
    """The opponent's main phase, after Kanan has entered the center and shielded her group."""
    t = entering(SHIELDING_KANAN, stage=stage, them=them)
    t.choose(1)
    t.choose(0)
    t.decline()
    t.end_main()
    return t


def test_q274_a_shielded_member_can_be_chosen_to_no_effect():
    t = shielded_by_kanan(c.RUBY_2, None, c.KANON_2, hand=["PL!S-bp6-015"])
    t.play("PL!S-bp6-015")
    t.pick(c.RUBY_2)
    assert not t.is_waiting(c.RUBY_2) and not t.is_waiting(c.KANON_2)


def test_q275_their_owner_must_pick_a_member_that_can_wait():
    ceras = "PL!HS-bp6-007"
    t = shielded_by_kanan(c.KANON_2, hand=[ceras], stage=[None, c.RIKO_11])
    t.play(ceras)
    t.yes()
    assert t.is_waiting(c.KANON_2) and not t.is_waiting(SHIELDING_KANAN)


def test_q280_readied_and_spent_energy_still_skips_the_active_phase():
    mei, buyer = "PL!SP-bp7-007", "PL!SP-pb1-004"
    t = performing(
        c.AQOURS_1, stage=[strong(mei), buyer], energy=1, active_energy=1, them={"energy": 0}
    )
    t.resolve(mei)  # at live start, where neither cost can be paid
    t.resolve(mei)
    t.choose(1)
    t.resolve(mei)
    assert t.active_energy == 3
    t.yes()
    assert t.active_energy == 0
    t.go_to("main")
    assert t.energy == 4 and t.active_energy == 2

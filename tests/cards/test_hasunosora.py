"""The unusual cards of the Hasunosora sets."""

import pytest

from tests.support.play import FILLER, STAR, Table
from tests.support.series_cards import (
    AYUMU_KANON_KAHO,
    CERAS_4,
    CERAS_15,
    DREAM_BELIEVERS,
    ELI_4,
    GINKO_9,
    HANAYO_2,
    HIME_9,
    IDENTITY,
    IZUMI_9,
    KAHO_4,
    KOSUZU_9,
    KOZUE_4,
    MEGUMI_4,
    MUSE_1,
    MUSE_2,
    MUSE_3,
    NICO_13,
    RURINO_4,
    SAYAKA_4,
    SAYAKA_7,
    SAYAKA_11,
    UMI_4,
)
from tests.support.setups import activating, boosted, entering, starting, succeeding, waiting

cases = pytest.mark.parametrize


@cases(("third", "green"), [(GINKO_9, 2), (UMI_4, 1), ("PL!HS-PR-010", 1)])
def test_ginko_needs_three_green_members(third, green):
    assert entering("PL!HS-PR-019", deck=[KAHO_4, KOZUE_4, third]).hearts() == {"green": green}


def test_kosuzu_stacks_two_members_in_order():
    t = starting(MUSE_1, stage=["PL!HS-PR-020"], waiting_room=[UMI_4, ELI_4, KAHO_4])
    t.yes()
    t.pick(KAHO_4, UMI_4)
    assert t.deck[:2] == [KAHO_4, UMI_4]


def test_kosuzu_takes_a_cheap_member_or_a_small_live_from_the_yell():
    t = succeeding(
        MUSE_1, stage=[boosted("PL!HS-PR-027", blades=1)], deck=[HANAYO_2, UMI_4, MUSE_2, MUSE_3]
    )
    t.pick(FILLER)
    assert t.offered == sorted([HANAYO_2, MUSE_2])


@cases(("others", "cards"), [(2, 5), (8, 6)])
def test_kaho_draws_up_to_five_cards(others, cards):
    t = entering("PL!HS-PR-031", hand=[UMI_4] * others)
    t.pick(UMI_4)
    assert len(t.hand) == cards


def test_ginko_buries_three_of_the_opponents_members():
    pile = [UMI_4, ELI_4, KAHO_4]
    t = entering("PL!HS-PR-035", them={"waiting_room": pile, "stage": [FILLER, NICO_13]})
    t.pick(KAHO_4, UMI_4)
    assert t.them.deck[-3:] == [KAHO_4, UMI_4, ELI_4] and t.them.is_waiting(FILLER)
    t = entering("PL!HS-PR-035", them={"waiting_room": pile[:2], "stage": [FILLER]})
    assert t.asking is None and not t.them.is_waiting(FILLER)


def test_rurino_fills_the_waiting_room_to_eight():
    t = entering("PL!HS-PR-036", waiting_room=[MUSE_1] * 6, deck=[UMI_4, MUSE_2, MUSE_3])
    assert t.offered == [MUSE_2] and len(t.waiting_room) == 8
    t.pick(MUSE_2)
    assert t.deck[:2] == [MUSE_2, MUSE_3]
    assert len(entering("PL!HS-PR-036", waiting_room=[MUSE_1] * 9).waiting_room) == 9


@cases(("theirs", "energy"), [([], 6), ([MUSE_1], 6), ([MUSE_2], 5)])
def test_do_do_do_adds_energy_when_ahead(theirs, energy):
    them = {"hand": theirs, "stage": [STAR]}
    assert (
        succeeding("PL!HS-bp1-023", stage=[KAHO_4], energy=5, them=them, theirs=theirs).energy
        == energy
    )


@cases(("other", "blades"), [(CERAS_15, 7), (NICO_13, 4)])
def test_sayaka_gains_blades_beside_a_dearer_member(other, blades):
    assert Table(stage=["PL!HS-bp2-002", other]).blades("left") == blades


def test_megumi_rearranges_the_stage():
    t = entering("PL!HS-bp2-006", stage=[UMI_4, NICO_13, ELI_4])
    t.yes()
    t.choose("center")
    t.choose("right")
    assert t.stage == [ELI_4, UMI_4, "PL!HS-bp2-006"]


@cases(("card", "blades"), [(KAHO_4, 2), (KOZUE_4, 1)])
def test_ginko_boosts_a_namesake_of_the_discarded_member(card, blades):
    t = starting(MUSE_1, stage=["PL!HS-bp2-007", KAHO_4], hand=[card])
    t.pick(card)
    assert t.blades("center") == blades


def test_the_namesake_can_be_the_opponents():
    t = starting(MUSE_1, stage=["PL!HS-bp2-007"], hand=[KAHO_4], them={"stage": [UMI_4, KAHO_4]})
    t.pick(KAHO_4)
    assert (t.them.blades("left"), t.them.blades("center")) == (1, 2)


def test_rurino_boosts_a_member_of_the_discarded_cards_group():
    t = starting(MUSE_1, stage=["PL!HS-bp5-003", UMI_4], them={"stage": [ELI_4, KAHO_4]})
    t.pick(FILLER)
    assert t.offered == sorted([UMI_4, ELI_4])
    t.pick(UMI_4)
    assert t.hearts("center")["pink"] == 2


def test_hime_places_a_live_early_and_sets_one_fewer():
    t = entering("PL!HS-bp2-018", hand=[MUSE_1] * 3, waiting_room=[MUSE_2], stage=[STAR])
    t.yes()
    assert t.lives == [MUSE_2]
    t.go_to("live_set")
    t.pick(MUSE_1, MUSE_1)
    assert t.to_move == 1
    t.go_to("verdict")
    assert t.total_score == 4


def test_link_to_the_future_counts_names_and_is_of_three_units():
    live = "PL!HS-bp2-020"
    t = starting(live, stage=[KAHO_4, AYUMU_KANON_KAHO, GINKO_9])
    t.resolve(live)
    assert t.score(live) == 4
    t = entering("PL!HS-cl1-002", waiting_room=[live, DREAM_BELIEVERS])
    t.yes()
    assert t.hand == [live]


@cases(("baton", "green"), [(True, 6), (False, 7)])
def test_genyou_yakou_needs_two_baton_touches(baton, green):
    live = "PL!HS-bp2-021"
    t = entering(KAHO_4, "left", stage=[HANAYO_2] * 2, hand=[KOZUE_4, live])
    t.play(KOZUE_4, baton=baton)
    t.perform(live, until="yell")
    assert t.needs(live)["green"] == green


@cases(("stage", "score"), [([HIME_9, MEGUMI_4, RURINO_4], 7), ([RURINO_4, MEGUMI_4, HIME_9], 5)])
def test_mira_creation_wants_each_member_in_her_place(stage, score):
    assert starting("PL!HS-bp2-026", stage=stage).total_score == score


@cases(("third", "blades"), [(GINKO_9, 6), (KOZUE_4, 5)])
def test_sayaka_wants_three_costs(third, blades):
    assert Table(stage=["PL!HS-bp5-002", KAHO_4, third]).blades("left") == blades


@cases(("model", "cost", "blue"), [(SAYAKA_11, 10, 2), (KOSUZU_9, 8, 1)])
def test_kosuzu_costs_one_less_than_the_chosen_member(model, cost, blue):
    t = starting(MUSE_1, stage=["PL!HS-bp5-005", boosted(model, cost=5)], hand=[SAYAKA_4])
    t.pick(SAYAKA_4, model)
    assert t.cost("left") == cost and t.hearts("left") == {"blue": blue}


@cases(("third", "score"), [(GINKO_9, 8), (KOZUE_4, 7), (SAYAKA_4, 7)])
def test_aurora_flower_wants_names_and_costs_to_differ(third, score):
    assert starting("PL!HS-bp5-018", stage=[KAHO_4, SAYAKA_7, third]).total_score == score


def test_joushou_kiryuu_recolours_base_hearts_only():
    assert starting("PL!HS-bp5-021", stage=[boosted(GINKO_9, blue=1)]).hearts() == {
        "pink": 4,
        "blue": 1,
    }


def test_retrofuture_plays_a_member_at_live_start():
    t = starting("PL!HS-bp5-022", stage=[IZUMI_9, UMI_4], waiting_room=[CERAS_4, KAHO_4])
    t.yes()
    t.choose(0)
    assert t.stage[2] == CERAS_4 and t.yell_size == 5


def test_kaho_looks_at_two_more_cards_than_there_are_members():
    deck = [UMI_4, ELI_4, KAHO_4, MUSE_1, MUSE_2]
    t = entering("PL!HS-bp6-001", stage=[UMI_4], deck=deck)
    t.pick(KAHO_4)
    assert t.deck[:2] == [KAHO_4, MUSE_2] and len(t.waiting_room) == 3


@cases(("theirs", "blades"), [(CERAS_15, 4), (AYUMU_KANON_KAHO, 3)])
def test_kosuzu_compares_costs_after_raising_her_own(theirs, blades):
    t = starting(MUSE_1, stage=["PL!HS-bp6-005", FILLER], them={"stage": [theirs]})
    t.pick(FILLER)
    assert t.cost("left") == 16 and t.blades("left") == blades


def test_hime_passes_the_baton_only_within_her_unit():
    t = Table(stage=["PL!HS-bp6-006"], hand=[HIME_9, GINKO_9], active_energy=0)
    assert t.can_play(HIME_9, "left") and not t.can_play(GINKO_9, "left")


def test_hime_rests_for_one_turn_after_a_success():
    t = succeeding(MUSE_1, stage=["PL!HS-bp6-006"])
    t.go_to("main")
    assert t.is_waiting("left")
    t.go_to("main")
    assert t.turn == 5 and not t.is_waiting("left")


def test_hime_gives_a_blade_from_the_hand_only():
    hime = "PL!HS-bp6-014"
    t = Table(hand=[hime], stage=[MEGUMI_4, hime])
    t.activate(hime)
    assert t.blades("left") == 2 and t.stage[1] == hime and not t.can_activate(hime)


def test_ceras_cycles_unless_she_comes_from_the_hand():
    ceras = "PL!HS-bp6-015"
    assert entering(ceras).waiting_room == []
    assert activating("PL!HS-bp6-016", [UMI_4], waiting_room=[ceras]).waiting_room == [FILLER] * 2


def test_tsukuyomi_kurage_yells_again_for_each_discarded_card():
    deck = [GINKO_9, GINKO_9, FILLER, KOZUE_4, KOZUE_4]
    t = starting("PL!HS-bp6-027", stage=[FILLER], deck=deck, until="heart_check")
    t.yes()
    t.pick(GINKO_9, GINKO_9)
    assert t.yell == sorted(deck[2:]) and t.asking is None


@cases(("stage", "needed"), [([CERAS_15, GINKO_9, NICO_13], 6), ([CERAS_15] * 2, 4)])
def test_proof_takes_a_card_at_20_and_needs_less_at_30(stage, needed):
    t = starting("PL!HS-bp6-029", stage=stage, deck=[UMI_4, ELI_4])
    t.pick(ELI_4)
    assert t.deck[0] == UMI_4 and t.needs("PL!HS-bp6-029")["any"] == needed


@cases(("cards", "blades"), [(15, 6), (14, 3)])
def test_fanfare_counts_the_units_cards_shuffled_under(cards, blades):
    t = starting(
        "PL!HS-bp6-031", stage=[HIME_9], waiting_room=[*[MEGUMI_4] * cards, UMI_4, IDENTITY]
    )
    t.yes()
    assert t.blades() == blades and t.waiting_room == [IDENTITY]


@cases(("theirs", "taken"), [([MUSE_2], True), ([MUSE_1], False), ([], False)])
def test_edelied_takes_a_member_on_a_tie(theirs, taken):
    them = {"hand": theirs, "stage": [STAR]}
    t = succeeding("PL!HS-cl1-012", stage=[UMI_4], deck=[GINKO_9], them=them, theirs=theirs)
    assert (GINKO_9 in t.hand) == taken


def test_kaho_readies_energy_twice_a_turn():
    kaho = "PL!HS-pb1-001"
    t = entering(KAHO_4, stage=[kaho], hand=[KOZUE_4])
    t.yes()
    t.play(KOZUE_4, "right")
    t.yes()
    assert t.active_energy == 12 - 8 + 2
    assert entering(MEGUMI_4, stage=[kaho]).asking is None


def test_sayaka_gathers_her_namesakes():
    t = activating("PL!HS-pb1-002", hand=[SAYAKA_4, MUSE_1, KAHO_4])
    t.perform(MUSE_1, until="yell")
    assert t.under("left") == [SAYAKA_4] and t.cost("left") == 6 and t.hearts() == {"blue": 1}


@cases(
    ("top", "number", "taken", "blades"),
    [
        (GINKO_9, 8, True, 4),
        (GINKO_9, 9, True, 6),
        (GINKO_9, 10, False, 6),
        (MUSE_2, 0, False, 4),
        ("PL!HS-bp6-006", 19, True, 4),
    ],
)
def test_kosuzu_guesses_the_top_cards_cost(top, number, taken, blades):
    t = starting(MUSE_1, stage=["PL!HS-pb1-005", MEGUMI_4], deck=[top])
    t.choose(number)
    assert (top in t.hand) == taken and t.blades("left") == blades


def test_hime_swaps_with_a_member_of_her_unit():
    hime = "PL!HS-pb1-006"
    t = starting(MUSE_1, stage=[hime, UMI_4, MEGUMI_4])
    assert t.options == ["right"] and t.can_decline
    t.choose("right")
    assert t.stage == [MEGUMI_4, UMI_4, hime] and t.blades(hime) == 4
    assert starting(MUSE_1, stage=[hime, UMI_4]).blades(hime) == 3


def test_izumi_waits_small_members_and_keeps_the_opponents_waiting():
    t = entering("PL!HS-pb1-008", stage=[UMI_4, NICO_13], them={"stage": [FILLER, NICO_13]})
    t.go_to("main")
    assert t.them.is_waiting(FILLER) and not t.them.is_waiting(NICO_13) and not t.is_waiting(UMI_4)


@cases(("theirs", "pink"), [(NICO_13, 3), (FILLER, 2)])
def test_hime_pulls_an_opponent_to_face_her(theirs, pink):
    t = entering("PL!HS-pb1-014", "left", them={"stage": [theirs]})
    assert t.them.stage == [None, None, theirs] and t.hearts()["pink"] == pink


@cases(("others", "blades"), [([], 2), ([UMI_4], 5)])
def test_ceras_loses_blades_alone(others, blades):
    assert Table(stage=["PL!HS-pb1-015", *others]).blades("left") == blades


@cases(("sixth", "needed"), [(CERAS_4, 9), (SAYAKA_7, 11), (UMI_4, 11)])
def test_yuki_mau_sora_counts_names_on_the_stage_and_in_the_waiting_room(sixth, needed):
    t = starting(
        "PL!HS-pb1-026", stage=[KAHO_4, SAYAKA_4], waiting_room=[KOZUE_4, GINKO_9, HIME_9, sixth]
    )
    assert t.needs("PL!HS-pb1-026")["any"] == needed


def test_yume_wazurai_may_mill_through_a_refresh():
    t = succeeding("PL!HS-pb1-027", stage=[waiting(KAHO_4)], filler=2, waiting_room=[UMI_4] * 5)
    t.yes()
    assert len(t.waiting_room) == 2 and len(t.deck) == 5


def test_compass_fires_an_ability_with_its_cost():
    tsuzuri = "PL!HS-bp1-004"
    t = starting("PL!HS-pb1-028", stage=[tsuzuri])
    t.resolve(tsuzuri)
    t.yes()
    t.yes()
    t.yes()
    assert t.blades() == 6 and t.active_energy == 10


@cases(("second", "needed"), [(boosted(HIME_9, red=1), 6), (boosted(KAHO_4, red=1), 8)])
def test_zenhoui_kyun_counts_members_with_gained_hearts(second, needed):
    t = starting("PL!HS-pb1-029", stage=[boosted(MEGUMI_4, wild=1), second, RURINO_4])
    assert len(t.hand) == 2 and t.needs("PL!HS-pb1-029")["any"] == needed


def test_edelied_boosts_two_members_of_different_names():
    t = starting("PL!HS-pb1-030", stage=[CERAS_4, CERAS_15, IZUMI_9])
    t.pick(CERAS_4)
    assert t.blades(CERAS_4) == 3 and t.hearts(IZUMI_9)["purple"] == 4


@cases(
    ("card", "baton", "energy"),
    [(SAYAKA_11, True, 11), (SAYAKA_11, False, 0), ("PL!-bp4-018", True, 9)],
)
def test_kaho_readies_energy_for_a_dear_successor(card, baton, energy):
    t = Table(stage=["PL!HS-sd1-001"], hand=[card], active_energy=11)
    t.play(card, "left", baton=baton)
    assert t.active_energy == energy


@cases(("card", "blades"), [(KAHO_4, 3), (UMI_4, 2)])
def test_sayaka_is_rewarded_for_taking_a_hasunosora_member(card, blades):
    t = starting(MUSE_1, stage=["PL!HS-sd1-002"], hand=[FILLER], deck=[KAHO_4, UMI_4])
    t.pick(FILLER, card)
    assert t.blades() == blades


@cases(("partner", "hand"), [(GINKO_9, [MUSE_1]), (KOSUZU_9, []), (FILLER, [])])
def test_kosuzu_recovers_a_live_after_another_hasunosora_member(partner, hand):
    assert entering("PL!HS-sd1-005", "left", stage=[partner], waiting_room=[MUSE_1]).hand == hand


@cases(("live", "score"), [("PL!HS-bp5-017", 4), (IDENTITY, 3)])
def test_dream_believers_looks_for_another_version(live, score):
    assert starting("PL!HS-sd1-018", stage=[KAHO_4] * 3, waiting_room=[live]).total_score == score


def test_link_to_the_future_gives_a_blade_for_each_discarded_member():
    t = starting("PL!HS-sd1-020", stage=[UMI_4], hand=[KAHO_4, KOZUE_4])
    t.pick(KAHO_4, KOZUE_4)
    assert t.blades() == 3

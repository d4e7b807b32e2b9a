"""The rulings whose first card is a PL!N card."""

import pytest

from tests.support import example_cards as cards
from tests.support.play import FILLER, STAR, Note, Table
from tests.support.series_cards import (
    AYUMU,
    CHEAP_EMMA,
    DEAR_SETSUNA,
    EMMA,
    KANATA,
    KARIN,
    KASUMI,
    RINA,
    SETSUNA,
    SIX_COLOURS,
    SONG_1,
    SONG_2,
    SONG_3,
)
from tests.support.setups import entering, setting, strong, waiting

DIGGING_MIA = "PL!N-bp1-011"
RETURNING_KASUMI = "PL!N-bp1-002"
STORING_AYUMU = "PL!N-bp3-001"
COUNTING_AI = "PL!N-bp3-005"
LA_BELLA_PATRIA = "PL!N-bp3-027"
VICTORY_ROAD = "PL!N-bp5-030"
MILLED_MIA = "PL!N-bp7-011"
COST_10 = "PL!N-bp5-008"


def test_q66_any_total_beats_an_opponent_without_a_live():
    stage = [strong(AYUMU)]
    t = setting("PL!N-bp1-026", stage=stage, deck=[FILLER, AYUMU], effects={"total_score": -1})
    assert t.total_score == 0 and AYUMU in t.hand


def test_q67_a_wild_heart_has_no_colour_at_live_start():
    t = setting("PL!N-bp1-027", stage=[strong(AYUMU)], until="yell")
    assert t.score("PL!N-bp1-027") == 2


def test_q73_a_refresh_leaves_out_the_cards_revealed_so_far():
    t = entering(DIGGING_MIA, hand=[KARIN], deck=[AYUMU, EMMA], filler=0, waiting_room=[SONG_1] * 3)
    t.pick(KARIN)
    assert sorted(t.notes(Note.REFRESHED)[0].cards) == sorted([KARIN, *[SONG_1] * 3])
    assert t.hand == [SONG_1] and {AYUMU, EMMA} <= set(t.waiting_room)


def test_q75_a_member_played_from_the_waiting_room_gives_no_baton_until_next_turn():
    t = Table(hand=[AYUMU, EMMA], waiting_room=[RETURNING_KASUMI])
    t.activate(RETURNING_KASUMI)
    t.pick(EMMA)
    t.choose("center")
    t.decline()
    assert not t.can_play(AYUMU, "center")
    t.go_to("main")
    t.play(AYUMU, "center")
    assert t.active_energy == 10


def test_q76_an_effect_plays_over_a_member_unless_that_one_entered_this_turn():
    stage = [AYUMU, {"card": KARIN, "entered": True}]
    t = Table(hand=[EMMA], stage=stage, waiting_room=[RETURNING_KASUMI])
    t.activate(RETURNING_KASUMI)
    assert t.options == ["left", "right"]
    t.choose("left")
    assert t.stage == [RETURNING_KASUMI, KARIN, None] and AYUMU in t.waiting_room


def test_q77_a_members_own_entry_is_an_entry_this_turn():
    kanata = "PL!N-bp1-006"
    t = entering(kanata, hand=[EMMA], stage=[None, AYUMU], energy=9)
    t.activate(kanata)
    assert t.active_energy == 2


def test_q102_with_no_live_to_find_everything_is_revealed_and_refreshed():
    t = entering(DIGGING_MIA, hand=[KARIN], deck=[AYUMU, EMMA], filler=0, waiting_room=[RINA])
    t.pick(KARIN)
    assert len(t.notes(Note.REFRESHED)) == 2 and t.hand == t.waiting_room == []
    assert sorted(t.deck) == sorted([AYUMU, EMMA, KARIN, RINA])


def test_q116_a_shorter_yell_does_not_lower_the_blades():
    live = "PL!N-sd1-028"
    t = setting(live, stage=["PL!SP-bp2-010", KANATA, AYUMU], until="yell")
    t.resolve("PL!SP-bp2-010")
    assert t.yell_size == 2 and t.score(live) == 5


@pytest.mark.parametrize("kept", [0, 1])
def test_q122_looking_at_the_whole_deck_refreshes_only_if_it_is_all_discarded(kept):
    t = entering(RETURNING_KASUMI, deck=[AYUMU, EMMA, KARIN], filler=0, waiting_room=[RINA])
    assert not t.notes(Note.REFRESHED)
    t.pick(*[AYUMU] * kept)
    t.decline()
    assert len(t.deck) == (1 if kept else 4)


def test_q157_waiting_energy_can_go_under_a_member():
    t = setting(SONG_1, stage=[STORING_AYUMU], energy=4, active_energy=3, until="yell")
    t.yes()
    t.choose("waiting")
    assert (t.energy, t.active_energy, t.energy_under(STORING_AYUMU)) == (3, 3, 1)


def test_q158_every_member_gains_the_blades():
    t = setting(SONG_1, stage=[STORING_AYUMU, AYUMU, FILLER], until="yell")
    t.yes()
    assert [t.blades(area) for area in ("left", "center", "right")] == [3, 3, 5]


def test_q159_a_card_in_the_waiting_room_cannot_wait_itself_as_a_cost():
    shizuku, ai = "PL!N-bp3-003", "PL!N-bp3-017"
    t = entering(shizuku, waiting_room=[ai], them={"stage": [AYUMU]})
    assert t.asking is None and not t.resolved(ai)
    assert not t.is_waiting(shizuku) and not t.them.is_waiting(AYUMU)


def test_q160_a_member_that_has_left_again_still_entered():
    t = entering(cards.RETIRES_FOR_A_LIVE, "left", [CHEAP_EMMA] * 2, stage=[None, COUNTING_AI])
    t.activate(cards.RETIRES_FOR_A_LIVE)
    t.play(CHEAP_EMMA, "left")
    assert t.hand == [CHEAP_EMMA]
    t.play(CHEAP_EMMA, "right")
    assert len(t.hand) == 5


def test_q161_its_own_entry_is_one_of_the_three():
    t = entering(COUNTING_AI, hand=[CHEAP_EMMA] * 2, stage=[None, "PL!N-bp4-022"])
    t.play(CHEAP_EMMA, "left")
    assert t.hand == [CHEAP_EMMA]
    t.play(CHEAP_EMMA, "right")
    assert len(t.hand) == 5


def test_q162_its_own_entry_as_the_third_triggers_it():
    t = entering(CHEAP_EMMA, "left", [CHEAP_EMMA, COUNTING_AI], stage=[None, DEAR_SETSUNA])
    t.play(CHEAP_EMMA, "right")
    t.play(COUNTING_AI, "center")
    assert len(t.hand) == 5


def test_q163_an_opposing_member_cannot_be_made_to_wait_as_a_cost():
    emma, them = "PL!N-bp3-008", {"stage": [AYUMU]}
    assert not Table(stage=[emma], them=them).can_activate(emma)
    t = Table(stage=[emma, KARIN], them=them)
    t.activate(emma)
    assert t.is_waiting(KARIN) and not t.them.is_waiting(AYUMU)


def test_q164_only_your_own_waiting_room_pays_the_cost():
    them = {"waiting_room": [KARIN, RINA]}
    t = setting(SONG_1, stage=["PL!N-bp3-009"], waiting_room=[AYUMU, EMMA], them=them)
    assert t.offered == sorted([AYUMU, EMMA])


def test_q173_one_surplus_heart_serves_two_lives():
    stage = [{"card": CHEAP_EMMA, "gained": {"green": 4, "yellow": 4, "pink": 1}}]
    t = setting(LA_BELLA_PATRIA, LA_BELLA_PATRIA, stage=stage, energy=5)
    assert t.surplus == 1 and t.energy == 7


def test_q174_a_wild_heart_is_never_a_surplus_green_one():
    stage = [{"card": KARIN, "gained": {"yellow": 3, "blades": 2}}]
    t = setting(LA_BELLA_PATRIA, stage=stage, deck=[FILLER, *[SONG_2] * 3], energy=5)
    assert t.succeeded and t.surplus == 3 and t.energy == 5


def test_q184_energy_under_a_member_is_not_counted():
    setsuna = "PL!N-bp4-007"
    stage = [setsuna, {"card": STORING_AYUMU, "energy_under": 2}]
    assert Table(stage=stage, energy=7, them={"energy": 7}).hearts(setsuna)["red"] == 2
    assert Table(stage=stage, energy=8, them={"energy": 7}).hearts(setsuna)["red"] == 4


def test_q188_entering_in_the_wait_state_is_not_being_made_to_wait():
    kanata = "PL!N-bp4-018"
    t = entering("PL!-pb1-018", waiting_room=[kanata])
    t.choose("left")
    assert t.is_waiting(kanata) and t.asking is None and not t.resolved(kanata)


def test_q190_wild_is_not_a_colour_to_choose():
    t = setting(SONG_1, hand=[SONG_2], stage=["PL!N-bp4-011"])
    t.pick(SONG_2)
    assert t.options == ["pink", "red", "yellow", "green", "blue", "purple"]


def test_q191_a_mode_cannot_be_chosen_twice():
    t = setting("PL!N-bp4-030", stage=[STAR], success=[SONG_1], waiting_room=[AYUMU], energy=5)
    t.choose(0)
    assert t.options == [1]
    t.choose(1)
    assert t.energy == 6 and AYUMU in t.hand


@pytest.mark.parametrize(
    ("other", "score"), [("PL!N-bp4-025", 3), ("PL!SP-bp4-023", 3), (SONG_1, 4)]
)
def test_q192_a_recoloured_blade_heart_is_no_longer_wild(other, score):
    live = "PL!N-bp3-030"
    t = setting(live, other, stage=[strong(AYUMU)], deck=[FILLER, FILLER, SONG_2])
    if t.options:
        t.choose(0)
    assert t.yell == [SONG_2] and t.score(live) == score


def test_q196_the_ability_can_be_used_with_no_member_to_boost():
    t = Table(hand=["PL!N-pb1-003"], deck=[AYUMU])
    t.activate("PL!N-pb1-003")
    assert t.hand == [AYUMU] and t.active_energy == 10


def test_q197_a_member_that_gave_its_baton_misses_the_cost_10_entry():
    stage = ["PL!N-pb1-005"]
    assert entering(COST_10, "left", stage=stage).hand == []
    t = entering(COST_10, "right", stage=stage)
    t.yes()
    assert t.hand == [FILLER]


def test_q198_a_member_that_gave_its_baton_misses_the_cost_11_entry():
    stage = ["PL!N-pb1-012"]
    t = entering(DEAR_SETSUNA, "left", stage=stage, energy=11)
    assert t.asking is None and t.energy == 11
    t = entering(DEAR_SETSUNA, "right", stage=stage, energy=11)
    t.yes()
    assert t.energy == 12


def calling(caller, called, hand=()):
    """The caller enters in the center, and plays the called member on the left."""
    t = entering(caller, hand=[called, *hand], stage=[None, KANATA])
    t.yes()
    t.pick(called)
    t.choose("left")
    return t


@pytest.mark.parametrize(
    ("caller", "called"),
    [
        ("PL!N-pb1-013", AYUMU),
        ("PL!N-pb1-015", "PL!N-pb1-027"),
        ("PL!N-pb1-017", "PL!N-bp1-017"),
        ("PL!N-pb1-023", "PL!N-sd1-023"),
    ],
)
def test_q199_a_member_played_by_an_effect_gives_no_baton_that_turn(caller, called):
    t = calling(caller, called, hand=[EMMA])
    assert t.stage[0] == called and t.can_play(EMMA, "right") and not t.can_play(EMMA, "left")


def test_q200_the_ayumu_played_by_an_effect_uses_her_enter_ability():
    t = calling("PL!N-pb1-013", "PL!N-sd1-013", hand=[EMMA])
    t.pick(EMMA)
    assert t.hand == [FILLER]


def test_q201_the_ai_played_by_an_effect_uses_her_enter_ability():
    t = calling("PL!N-pb1-017", "PL!N-bp4-005", hand=[EMMA])
    assert t.asking == "PL!N-bp4-005"
    t.pick(EMMA)
    assert t.resolved("PL!N-bp4-005") == 1


def test_q202_the_mia_played_by_an_effect_uses_her_enter_ability():
    t = calling("PL!N-pb1-023", "PL!N-PR-013", hand=[EMMA])
    t.pick(EMMA)
    assert t.hand == [FILLER]


def test_q203_readying_only_a_member_raises_no_score():
    emma, live = "PL!N-bp4-008", "PL!N-pb1-037"
    t = Table(hand=[live, FILLER], stage=[emma, waiting(AYUMU)])
    t.activate(emma)
    t.pick(FILLER)
    t.choose(1)
    t.pick(AYUMU)
    t.perform(live, until="yell")
    assert not t.is_waiting(AYUMU) and t.score(live) == 5


@pytest.mark.parametrize(
    ("stage", "need"),
    [
        (["PL!N-pb1-016", "LL-bp4-001"], 9),
        (["PL!N-pb1-021", "LL-bp3-001"], 9),
        (["PL!N-pb1-016", "LL-bp3-001"], 12),
    ],
)
def test_q204_one_of_several_names_is_the_same_name(stage, need):
    live = "PL!N-pb1-042"
    t = setting(live, stage=stage, energy=0, until="yell")
    if live in t.offered:
        t.resolve(live)
    assert t.needs(live) == {"any": need}


def test_q205_the_six_colours_may_be_spread_over_two_lives():
    setsuna, warm = "PL!N-pb1-007", "PL!N-bp5-025"
    assert setting(warm, "PL!N-pb1-041", stage=[setsuna], until="yell").hearts()["wild"] == 1
    assert "wild" not in setting(warm, SONG_3, stage=[setsuna], until="yell").hearts()


def test_q206_the_price_is_fixed_before_the_waiting_member_leaves():
    t = entering("PL!N-pb1-008", stage=[None, waiting(AYUMU)])
    assert t.active_energy == 12 - (15 - 4)


def test_q214_a_live_that_scores_0_is_taken_for_no_energy():
    shizuku, live = "PL!N-bp5-003", "PL!N-bp1-027"
    t = Table(hand=[EMMA], stage=[shizuku], waiting_room=[live], energy=0)
    t.activate(shizuku)
    t.yes()
    assert t.hand == [live]


def test_q215_waiting_energy_pays_a_cost_that_puts_it_under():
    t = Table(stage=[COST_10], energy=3, active_energy=0)
    t.activate(COST_10)
    assert (t.energy, t.active_energy, t.energy_under(COST_10)) == (2, 2, 1)


def test_q216_the_six_colours_may_be_spread_over_the_stage():
    shizuku, live = "PL!N-bp5-015", "PL!N-bp5-026"
    t = setting(live, stage=[shizuku, "PL!N-bp1-024", EMMA], until="yell")
    t.resolve(live)
    assert t.blades(shizuku) == 2 and t.score(live) == 3


def test_q217_any_number_paid_with_none_has_resolved():
    trio = "LL-bp2-001"
    t = setting(VICTORY_ROAD, stage=[trio], until="yell")
    assert t.hearts(trio)["wild"] == 1


def test_q226_fourth_from_the_top_of_two_cards_is_the_bottom():
    t = entering("PL!N-bp5-021", deck=[SONG_1, FILLER, AYUMU, EMMA], filler=0)
    t.pick(SONG_1)
    assert t.deck == [AYUMU, EMMA, SONG_1]


@pytest.mark.parametrize("pays", [False, True])
def test_q227_an_ability_whose_cost_is_declined_has_not_resolved(pays):
    t = setting(VICTORY_ROAD, stage=["PL!N-bp1-001"], until="yell")
    t.yes() if pays else t.decline()
    assert ("wild" in t.hearts()) == pays


def test_q230_two_empty_success_zones_are_equal():
    assert setting(SONG_1, stage=["PL!N-bp5-007"], until="yell").hearts() == {"red": 4}


def test_q231_the_score_icon_is_added_before_the_point_is_lost():
    t = setting("PL!N-bp7-030", stage=["PL!N-bp5-010"], deck=[FILLER, SONG_1])
    assert t.total_score == 1
    t.resolve("PL!N-bp5-010")
    assert t.total_score == 0


def test_q232_a_score_icon_raises_the_total_and_not_the_card():
    live = "PL!N-bp5-026"
    t = setting(live, stage=[strong(AYUMU)], deck=[FILLER, SONG_1], waiting_room=[EMMA])
    assert (t.score(live), t.total_score) == (2, 3) and EMMA in t.waiting_room


def test_q239_with_no_energy_under_her_one_is_added():
    assert setting(SONG_1, stage=["PL!N-bp5-012"], energy=5).energy == 6


def test_q267_a_mill_refreshes_at_once_and_goes_on():
    t = entering("PL!N-bp7-009", filler=3, waiting_room=[AYUMU] * 3)
    assert len(t.notes(Note.REFRESHED)[0].cards) == 6
    assert (len(t.deck), len(t.waiting_room), len(t.them.waiting_room)) == (2, 4, 7)


def test_q268_the_cost_can_be_paid_with_no_empty_area():
    shioriko = "PL!N-bp7-010"
    t = Table(stage=[shioriko, AYUMU, EMMA], waiting_room=[CHEAP_EMMA])
    t.activate(shioriko)
    assert t.energy_under(shioriko) == 1 and t.waiting_room == [CHEAP_EMMA]


def test_q269_a_yelled_card_does_not_go_from_the_deck_to_the_waiting_room():
    t = setting(SONG_1, stage=[strong(AYUMU)], deck=[FILLER, MILLED_MIA], until="turn_end")
    assert t.waiting_room == [MILLED_MIA] and not t.notes(Note.ABILITY)


@pytest.mark.parametrize(("second", "green"), [(SONG_2, 0), (AYUMU, 1)])
def test_q270_a_wild_blade_heart_is_not_a_second_colour(second, green):
    assert entering("PL!N-bp7-020", deck=[EMMA, second]).hearts().get("green", 0) == green


@pytest.mark.parametrize(("third", "score"), [(SONG_2, 1), (SETSUNA, 2)])
def test_q271_a_wild_blade_heart_is_not_a_third_colour(third, score):
    live = "PL!N-bp7-025"
    t = setting(live, stage=[strong(CHEAP_EMMA, blades=2)], deck=[FILLER, AYUMU, KARIN, third])
    assert len(t.yell) == 3 and t.score(live) == score


def test_q272_a_member_cannot_be_chosen_twice():
    t = setting("PL!N-bp7-026", hand=[FILLER], stage=SIX_COLOURS, until="yell")
    t.pick(FILLER, FILLER, AYUMU)
    assert t.offered == sorted([KASUMI, RINA])
    t.decline()
    assert t.blades(AYUMU) == 2 and t.blades() == 4


def test_q276_a_live_that_returns_to_the_hand_is_not_placed():
    live = "PL!N-bp7-030"
    t = setting(live, stage=[STAR], until="turn_end")
    t.choose(1)
    t.pick(FILLER)
    t.decline()
    assert t.hand == [live] and t.success == []


@pytest.mark.parametrize(("left", "taken"), [(0, False), (1, True)])
def test_q277_a_refresh_takes_the_milled_card_before_its_ability_resolves(left, taken):
    t = entering(cards.MILLS_5, hand=[EMMA], deck=[MILLED_MIA], filler=4 + left)
    t.pick(EMMA)
    assert t.hand == [MILLED_MIA] * taken


def shizukus_extra_blades(under):
    stage = [{"card": "PL!N-bp7-003", "under": under}]
    return setting(SONG_1, stage=stage, until="yell").blades() - 6


def test_q278_a_card_of_three_names_can_differ_from_one_of_them():
    assert shizukus_extra_blades(["PL!N-bp1-001", "LL-bp1-001"]) == 2


def test_q279_a_card_of_three_names_adds_nothing_to_all_three():
    under = ["PL!N-bp1-001", "PL!SP-bp1-001", "PL!HS-bp1-001", "LL-bp1-001"]
    assert shizukus_extra_blades(under) == 3

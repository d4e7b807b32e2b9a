"""The rulings whose first card is from the μ's, Hasunosora or series sets."""

import pytest

from tests.support.play import FILLER, STAR, Note, Table
from tests.support.series_cards import (
    AYUMU_KANON_KAHO,
    CERAS_4,
    DREAM_BELIEVERS,
    ELI_4,
    GINKO_9,
    HANAYO_2,
    HIME_9,
    HONOKA_4,
    IDENTITY,
    KAHO_4,
    KOSUZU_9,
    KOTORI_7,
    KOZUE_4,
    MEGUMI_4,
    MUSE_1,
    MUSE_2,
    MUSE_3,
    MUSE_6,
    NICO_13,
    RURINO_4,
    SAYAKA_4,
    SAYAKA_11,
    UMI_4,
    UMI_YOSHIKO_RINA,
    YOU_NATSUMI_RURINO,
)
from tests.support.setups import activating, boosted, entering, starting, succeeding, waiting

AYUMU = "PL!N-pb1-001"
KANON = "PL!SP-bp1-001"
LOVE_AND_PEACE = "PL!-bp3-026"
SUNNY_DAY_SONG = "PL!-bp5-021"
DREAM_BELIEVERS_105 = "PL!HS-sd1-018"
NICO_WHO_INVITES = "PL!-pb1-018"


def test_q36_live_success_comes_after_both_performances_and_before_the_verdict():
    live = "PL!-pb1-032"
    them = {"hand": [MUSE_1], "stage": [STAR]}
    t = succeeding(live, success=[MUSE_1], them=them, theirs=[MUSE_1])
    t.go_to("turn_end")
    steps = [n.what for n in t.notes() if n.what in (Note.CHECKED, Note.ABILITY, Note.SCORED)]
    assert steps == [Note.CHECKED, Note.CHECKED, Note.ABILITY, Note.SCORED, Note.SCORED]


def test_q38_cards_in_a_live_are_the_face_up_lives():
    t = starting(MUSE_1, MUSE_2, UMI_4, stage=["PL!HS-bp1-004"])
    t.yes()
    assert t.blades() == 4 + 2


@pytest.mark.parametrize(
    ("card", "hearts"), [(YOU_NATSUMI_RURINO, {"pink": 2}), (UMI_YOSHIKO_RINA, {})]
)
def test_q62_a_card_has_each_of_its_names(card, hearts):
    assert Table(stage=["PL!HS-pb1-022", card]).hearts("left") == hearts


def test_q63_a_member_played_by_an_effect_costs_nothing():
    t = activating(SAYAKA_11, waiting_room=[GINKO_9], energy=2)
    t.pick(GINKO_9)
    assert t.stage == [GINKO_9, None, None] and t.active_energy == 0


def test_q65_a_card_of_three_names_is_one_of_three_cards():
    t = starting(MUSE_1, stage=[AYUMU_KANON_KAHO], hand=[AYUMU_KANON_KAHO, UMI_4])
    assert t.asking is None and len(t.hand) == 3 and t.total_score == 1


def test_q68_a_player_who_cannot_perform_sets_cards_and_loses_them():
    t = entering("PL!HS-bp2-014", hand=["PL!HS-bp6-030"], stage=[STAR])
    t.perform("PL!HS-bp6-030")
    assert t.waiting_room == ["PL!HS-bp6-030"] and t.hand == [FILLER] * 2
    assert not t.resolved("PL!HS-bp6-030") and not t.yelled and not t.success


@pytest.mark.parametrize("cards", [[AYUMU] * 3, [KANON, KANON, KAHO_4]])
def test_q69_any_mix_of_the_three_names_pays(cards):
    t = starting(MUSE_1, stage=[AYUMU_KANON_KAHO], hand=cards)
    t.pick(cards[0])
    assert t.waiting_room == sorted(cards) and t.total_score == 4


def test_q79_a_member_that_retires_reopens_its_area():
    t = entering("PL!-pb1-024", hand=[UMI_4])
    assert not t.can_play(UMI_4, "center")
    t.activate("PL!-pb1-024")
    assert t.can_play(UMI_4, "center")


def test_q80_an_effect_fills_the_area_of_a_member_that_entered_this_turn():
    t = Table(stage=[{"card": SAYAKA_11, "entered": True}], waiting_room=[GINKO_9])
    t.activate(SAYAKA_11)
    t.pick(GINKO_9)
    assert t.stage == [GINKO_9, None, None]


@pytest.mark.parametrize(("third", "total"), [(GINKO_9, 2), (KAHO_4, 1)])
def test_q81_among_hasunosora_the_trio_is_kaho(third, total):
    assert starting(MUSE_1, stage=["PL!HS-bp1-003", AYUMU_KANON_KAHO, third]).total_score == total


def test_q82_a_units_cards_include_its_lives():
    lives = [IDENTITY, "PL!HS-bp1-023"]
    t = entering("PL!HS-bp1-009", hand=[UMI_4], deck=[*lives, DREAM_BELIEVERS])
    t.pick(UMI_4)
    assert t.offered == sorted(lives)


def test_q89_a_trio_has_its_groups_and_no_unit():
    assert activating("PL!HS-cl1-008", waiting_room=[AYUMU_KANON_KAHO]).offered == [
        AYUMU_KANON_KAHO,
        "PL!HS-cl1-008",
    ]
    assert Table(stage=["PL!HS-bp2-006", YOU_NATSUMI_RURINO]).blades("left") == 4
    assert Table(stage=["PL!HS-bp2-006", RURINO_4]).blades("left") == 5


def test_q90_a_live_whose_name_includes_a_character_pays():
    symphony = "PL!SP-sd1-026"
    t = starting(MUSE_1, stage=[AYUMU_KANON_KAHO], hand=[symphony, KAHO_4, KAHO_4])
    t.pick(symphony)
    assert symphony in t.waiting_room and t.total_score == 4


@pytest.mark.parametrize(("second", "score"), [(FILLER, 5), (GINKO_9, 6)])
def test_q107_only_the_second_yell_counts(second, score):
    awoke, first = "PL!HS-bp1-022", GINKO_9 if second == FILLER else FILLER
    t = succeeding(
        awoke, stage=[boosted("PL!S-bp2-004", blades=7)], deck=[first] * 10 + [second] * 10
    )
    t.yes()
    assert t.yell == [second] * 10 and t.score(awoke) == score


def test_q114_the_two_members_need_not_have_entered_this_turn():
    ladybug = "PL!HS-bp2-024"
    assert starting(ladybug, stage=[KOSUZU_9, SAYAKA_11]).needs(ladybug)["any"] == 2
    assert starting(ladybug, stage=[KOSUZU_9, SAYAKA_4]).needs(ladybug)["any"] == 5


def test_q123_an_ability_needs_no_target_but_must_take_one():
    assert activating("PL!-sd1-005").waiting_room == ["PL!-sd1-005"]
    assert activating("PL!-sd1-005", waiting_room=[MUSE_1]).hand == [MUSE_1]


def test_q125_an_exchange_cannot_place_a_live_that_cannot_succeed():
    live = "PL!S-bp2-024"
    t = entering("PL!-sd1-006", hand=[live], success=[MUSE_1])
    t.pick(live)
    assert t.success == [] and t.hand == sorted([live, MUSE_1])


def test_q127_an_added_need_applies_to_changed_needs():
    live = "PL!HS-bp2-019"
    t = starting(live, stage=[KAHO_4], them={"stage": ["PL!SP-bp2-010"]})
    t.choose(1)
    assert t.needs(live) == {"green": 2, "any": 2}


@pytest.mark.parametrize(("others", "total"), [(4, 1), (10, 2)])
def test_q129_a_card_revealed_from_the_hand_has_its_lowered_cost(others, total):
    t = activating("PL!SP-bp1-003", hand=[YOU_NATSUMI_RURINO, *[MUSE_1] * others])
    t.pick(YOU_NATSUMI_RURINO)
    t.perform(MUSE_1, until="yell")
    assert t.total_score == total


@pytest.mark.parametrize(("extra", "score"), [(0, 5), (1, 4)])
def test_q142_surplus_is_what_exceeds_the_needs(extra, score):
    live = "PL!-bp3-025"
    stage = [boosted(HANAYO_2, pink=4 + extra, yellow=1, purple=2, blades=1)]
    t = starting(live, stage=stage, deck=[HONOKA_4], until="verdict")
    assert t.surplus == extra and t.score(live) == score


def test_q144_up_to_two_can_be_one():
    t = entering("PL!-bp3-002", hand=[UMI_4], them={"stage": [ELI_4, FILLER]})
    t.pick(UMI_4, ELI_4)
    assert t.them.is_waiting(ELI_4) and t.asking is None


@pytest.mark.parametrize("cards", [[], [UMI_4]])
def test_q145_the_cost_can_be_paid_with_nothing_to_take(cards):
    t = entering("PL!-bp3-003", waiting_room=cards)
    t.yes()
    assert t.is_waiting("center") and t.hand == cards


def test_q146_a_member_counts_itself():
    assert entering("PL!-bp3-004", deck=[UMI_4]).waiting_room == [UMI_4]


def test_q147_a_live_that_scores_0_can_win():
    t = starting("PL!-bp3-019", stage=[STAR], until="turn_end")
    assert t.total_score == 0 and t.success == ["PL!-bp3-019"]


def test_q148_the_blades_of_waiting_members_count():
    live = "PL!-bp3-023"
    assert starting(live, stage=[waiting(NICO_13), FILLER, FILLER]).needs(live)["any"] == 2
    assert starting(live, stage=[waiting(FILLER), FILLER, FILLER]).needs(live)["any"] == 4


def love_and_peace(mine, theirs):
    """Its score, after a yell whose wild hearts make it succeed."""
    first = boosted(mine[0]["card"], **mine[0]["gained"], blades=12)
    t = starting(
        LOVE_AND_PEACE,
        stage=[first, *mine[1:]],
        deck=[MUSE_2] * 20,
        them={"stage": theirs},
        until="verdict",
    )
    assert t.succeeded
    return t.score(LOVE_AND_PEACE)


def test_q149_total_hearts_ignore_colour():
    assert love_and_peace([boosted(NICO_13)], [FILLER]) == 7
    assert love_and_peace([boosted(FILLER)], [NICO_13]) == 6


def test_q150_total_hearts_add_up_over_the_stage():
    assert love_and_peace([boosted(UMI_4), KOTORI_7, "PL!-bp4-018"], [KOTORI_7, NICO_13]) == 7


def test_q165_six_cards_need_not_have_all_three_names():
    t = Table(stage=[UMI_YOSHIKO_RINA], waiting_room=[UMI_4] * 6, active_energy=0)
    t.activate(UMI_YOSHIKO_RINA)
    t.choose(6)
    assert t.deck[-6:] == [UMI_4] * 6 and t.active_energy == 6


def honoka_digs(**keys):
    t = Table(stage=[None, "PL!-pb1-001"], filler=0, **keys)
    t.activate("PL!-pb1-001")
    t.choose(0)
    return t


def test_q166_revealed_cards_miss_the_refresh():
    t = honoka_digs(hand=[MUSE_1], deck=[UMI_4, ELI_4])
    (first, *_) = t.notes(Note.REFRESHED)
    assert first.cards == [MUSE_1] and t.hand == [MUSE_1]


def test_q167_a_search_that_finds_nothing_ends_with_a_refresh():
    t = honoka_digs(hand=[HONOKA_4], deck=[UMI_4, ELI_4])
    assert t.hand == t.waiting_room == [] and sorted(t.deck) == sorted([HONOKA_4, UMI_4, ELI_4])
    assert len(t.notes(Note.REFRESHED)) == 2


def nico_invites(mine, theirs, their_hand=()):
    """Each player has one empty area, the right."""
    them = {"stage": [FILLER, FILLER], "waiting_room": theirs, "hand": [*their_hand]}
    return entering(NICO_WHO_INVITES, stage=[FILLER], waiting_room=mine, them=them)


def test_q168_a_player_with_no_such_member_plays_none():
    t = nico_invites([UMI_4], [HANAYO_2])
    assert t.stage[2] is None and t.them.stage[2] == HANAYO_2 and t.them.is_waiting("right")


def test_q169_the_opponent_cannot_baton_touch_the_invited_member():
    t = nico_invites([], [HANAYO_2], [UMI_4])
    t.end_main()
    assert t.can_play(UMI_4, "left") and not t.can_play(UMI_4, "right")


@pytest.mark.parametrize("player", [0, 1])
def test_q170_the_turn_players_enter_ability_comes_first(player):
    miller = "PL!HS-bp2-011"
    side = {"stage": [FILLER, FILLER], "waiting_room": [miller], "hand": [NICO_WHO_INVITES]}
    t = Table(**side, them=side, to_move=player)
    t.play(NICO_WHO_INVITES, "center")
    assert [n.player for n in t.notes(Note.ABILITY) if n.cards == [miller]] == [player, 1 - player]


def test_q171_gains_end_without_a_live():
    t = entering("PL!HS-PR-019", deck=[KOZUE_4] * 3)
    t.go_to("turn_end")
    assert t.hearts() == {"green": 2}
    t.go_to("main")
    assert t.hearts() == {"green": 1}


def test_q172_total_hearts_include_gains_and_not_the_yell():
    assert love_and_peace([boosted(FILLER, red=1)], [FILLER]) == 7
    assert love_and_peace([boosted(FILLER)], [FILLER]) == 6


def test_q175_the_two_cards_share_a_unit_with_each_other():
    t = starting(MUSE_1, stage=["PL!HS-PR-016"], hand=[MEGUMI_4, HIME_9, KAHO_4, ELI_4])
    assert t.offered == sorted([MEGUMI_4, HIME_9])
    t.pick(HIME_9)
    assert t.waiting_room == sorted([MEGUMI_4, HIME_9]) and t.blades() == 8


def test_q176_the_revealed_card_is_from_your_own_hand():
    t = activating("PL!-pb1-013", hand=[MUSE_1], them={"hand": [UMI_4]})
    assert [(n.player, n.cards) for n in t.notes(Note.REVEALED)] == [(0, [MUSE_1])]
    t.perform(MUSE_1, until="yell")
    assert t.total_score == 2


def test_q177_the_draw_cannot_be_declined():
    t = entering("PL!-bp5-013", stage=["PL!-pb1-015"], them={"stage": [UMI_4]})
    assert t.asking is None and t.hand == [FILLER]


def test_q178_every_printemps_member_is_readied():
    live = "PL!-pb1-028"
    t = starting(live, stage=[waiting(HONOKA_4), waiting(KOTORI_7), waiting(HANAYO_2)])
    assert t.yell_size == 3 and t.score(live) == 6


def test_q179_members_that_were_active_do_not_count():
    live = "PL!-pb1-028"
    assert starting(live, stage=[HONOKA_4, KOTORI_7, HANAYO_2]).score(live) == 5


def test_q180_the_active_phase_is_no_effect():
    t = entering("PL!-pb1-009", them={"stage": [waiting(FILLER)]})
    t.choose(1)
    t.end_main()
    assert t.to_move == 1 and not t.them.is_waiting("left")


def test_q181_the_area_reopens_when_the_invited_member_leaves():
    t = nico_invites([], ["PL!-sd1-005"], [UMI_4])
    t.end_main()
    t.activate("PL!-sd1-005")
    assert t.can_play(UMI_4, "right")


def test_q183_a_cost_waits_only_your_own_members():
    t = entering("PL!-pb1-008", stage=[UMI_4], them={"stage": [ELI_4]})
    assert t.offered == sorted(["PL!-pb1-008", UMI_4])


@pytest.mark.parametrize("others", [20, 21])
def test_q186_a_cost_can_fall_to_0(others):
    t = entering(YOU_NATSUMI_RURINO, hand=[FILLER] * others, active_energy=0)
    assert t.stage[1] == YOU_NATSUMI_RURINO and t.cost("center") == 20


def test_q189_the_opponent_picks_who_waits():
    t = entering("PL!-bp4-009", them={"stage": [UMI_4, ELI_4]})
    assert t.to_move == 1 and not t.can_decline
    t.pick(ELI_4)
    assert t.them.is_waiting(ELI_4) and not t.them.is_waiting(UMI_4)


def test_q207_a_trio_is_one_member():
    assert Table(stage=["PL!-bp5-003", AYUMU_KANON_KAHO]).hearts("left")["yellow"] == 3


def test_q208_a_trio_counts_by_a_name_that_no_other_has():
    assert Table(stage=["PL!-bp5-003", AYUMU_KANON_KAHO, AYUMU]).hearts("left")["yellow"] == 4


def test_q209_a_live_discarded_for_the_cost_can_be_taken_back():
    assert activating("PL!-bp5-009", hand=[MUSE_6, UMI_4]).hand == [MUSE_6]


def test_q210_a_trio_alone_is_one_member():
    t = starting(SUNNY_DAY_SONG, stage=[UMI_YOSHIKO_RINA], active_energy=0)
    t.resolve(SUNNY_DAY_SONG)
    assert t.waiting_room == [FILLER] and "yellow" not in t.hearts() and t.total_score == 3


def test_q211_a_trio_is_a_muse_member():
    t = starting(SUNNY_DAY_SONG, stage=[UMI_YOSHIKO_RINA, KAHO_4], active_energy=0)
    t.resolve(SUNNY_DAY_SONG)
    assert t.hearts("left")["yellow"] == 1


@pytest.mark.parametrize(("other", "score"), [(YOU_NATSUMI_RURINO, 3), (MEGUMI_4, 3), (UMI_4, 4)])
def test_q212_a_trio_has_no_unit_to_differ_by(other, score):
    live = "PL!HS-bp5-017"
    t = starting(live, stage=["PL!HS-bp1-005", other])
    if other == YOU_NATSUMI_RURINO:
        t.resolve(live)
    t.yes()
    assert t.score(live) == score


@pytest.mark.parametrize(("other", "green"), [(KAHO_4, 9), (IDENTITY, 7)])
def test_q213_members_set_face_down_are_gone_by_live_start(other, green):
    assert starting("PL!HS-bp5-019", other).needs("PL!HS-bp5-019")["green"] == green


@pytest.mark.parametrize(("other", "score"), [(KOZUE_4, 2), (UMI_4, 1)])
def test_q224_the_colours_may_be_on_different_members(other, score):
    assert succeeding("LL-bp5-001", stage=[other]).score("LL-bp5-001") == score


@pytest.mark.parametrize(("third", "wild"), [(None, 0), (KAHO_4, 1)])
def test_q225_a_trio_is_one_member_of_one_group(third, wild):
    t = starting("LL-bp5-002", stage=[UMI_4, AYUMU_KANON_KAHO, third])
    t.resolve("LL-bp5-002")
    assert t.hearts("center").get("wild", 0) == wild


def test_q228_every_group_of_a_trio_lowers_the_cost():
    t = activating("PL!-bp5-004", [AYUMU_KANON_KAHO], active_energy=0, them={"stage": [FILLER]})
    assert t.them.is_waiting("left")


def test_q229_a_player_with_3_cards_or_fewer_just_draws():
    t = entering("PL!-bp5-007", "left", stage=[UMI_4], hand=[ELI_4], them={"hand": [ELI_4] * 3})
    assert (len(t.hand), len(t.them.hand)) == (4, 6) and t.them.waiting_room == []


def test_q236_a_name_finds_its_longer_versions():
    t = activating(
        "PL!HS-bp5-001", hand=[DREAM_BELIEVERS], waiting_room=[DREAM_BELIEVERS_105, IDENTITY]
    )
    assert t.hand == [DREAM_BELIEVERS, DREAM_BELIEVERS_105]


def test_q237_a_longer_name_does_not_find_the_short_one():
    t = activating("PL!HS-bp5-001", hand=[DREAM_BELIEVERS_105], waiting_room=[DREAM_BELIEVERS])
    assert t.hand == [DREAM_BELIEVERS_105]


def test_q238_an_opposing_member_can_be_moved():
    t = entering(FILLER, "left", stage=["PL!HS-bp5-003"], them={"stage": [UMI_4]})
    t.pick(UMI_4)
    t.choose("their right")
    assert t.them.stage == [None, None, UMI_4]


def test_q241_cards_discarded_together_trigger_once():
    t = entering("PL!HS-pb1-003", "left", stage=[NICO_13], hand=[MEGUMI_4, HIME_9])
    t.pick(MEGUMI_4, HIME_9)
    assert t.blades() == 5 + 1 and len(t.hand) == 3


@pytest.mark.parametrize(("theirs", "blades"), [(10, 5), (9, 3)])
def test_q242_the_blades_come_with_no_live_to_take(theirs, blades):
    them = {"waiting_room": [ELI_4] * theirs}
    t = entering("PL!HS-pb1-012", "left", stage=[UMI_4], waiting_room=[UMI_4] * 9, them=them)
    assert t.blades() == blades and t.waiting_room == t.them.waiting_room == []


def test_q243_each_use_counts_three_cards_afresh():
    sayaka, compass = "PL!HS-pb1-002", "PL!HS-pb1-028"
    t = starting(compass, stage=[{"card": sayaka, "under": [SAYAKA_4] * 4}])
    t.resolve(sayaka)
    t.yes()
    assert t.cost("left") == 2 + 2 * 12 and t.hearts() == {"blue": 6}


def test_q244_discarding_none_draws_one():
    t = entering("PL!HS-pb1-003", "left", stage=[NICO_13], hand=[MEGUMI_4])
    t.decline()
    assert t.hand == sorted([MEGUMI_4, FILLER]) and t.blades() == 5


@pytest.mark.parametrize(("area", "blades"), [("center", 6), ("left", 4)])
def test_q245_a_member_in_the_center_sees_its_own_entry(area, blades):
    assert entering("PL!HS-pb1-009", area, stage=[UMI_4, UMI_4]).blades(area) == blades


def test_q246_one_heart_of_each_colour_among_the_discarded_cards():
    t = starting(MUSE_1, stage=["LL-bp6-001"], hand=[KOSUZU_9, KOTORI_7])
    t.pick(KOSUZU_9, KOTORI_7)
    assert t.hearts() == {"pink": 1, "red": 2, "yellow": 3, "green": 1, "blue": 3}


def test_q247_cards_already_beneath_give_no_more_hearts():
    t = starting(
        MUSE_1, stage=[None, {"card": "PL!-bp6-003", "under": [HANAYO_2]}], hand=[HANAYO_2]
    )
    t.pick(HANAYO_2)
    t.choose("red")
    assert t.hearts()["red"] == 1 and t.under("center") == [HANAYO_2] * 2


def test_q248_it_can_be_used_with_nobody_to_ready():
    assert activating("PL!-bp6-008", [UMI_4]).is_waiting("left")


def test_q249_the_member_that_leaves_still_lowers_the_cost():
    hime = "PL!HS-bp6-006"
    t = Table(hand=[hime], stage=[MEGUMI_4, RURINO_4, HIME_9])
    assert t.price(hime) == 14
    t.play(hime, "left")
    assert t.active_energy == 12 - (14 - 4)


def test_q250_an_edel_note_member_sees_its_own_entry():
    t = entering("PL!HS-bp6-007", "left", stage=[UMI_4], them={"stage": [FILLER]})
    t.yes()
    assert t.them.is_waiting("left")


def test_q251_a_score_icon_is_a_blade_heart():
    t = starting(
        "PL!HS-bp6-027",
        stage=[FILLER],
        deck=[DREAM_BELIEVERS, GINKO_9, KOZUE_4],
        until="heart_check",
    )
    t.yes()
    assert t.offered == [GINKO_9]


def test_q255_a_member_that_has_left_the_center_still_triggers_it():
    live, rin = "PL!-bp6-020", "PL!-bp4-005"
    t = starting(live, stage=[None, rin])
    t.choose("left")
    t.yes()
    t.choose("right")
    assert t.stage == [None, None, rin] and t.resolved(live) == 1


def test_q256_a_substitute_replaces_a_live_placed_by_an_effect():
    live = "PL!-bp6-024"
    t = entering("PL!-sd1-006", hand=[live], success=[MUSE_1], waiting_room=[MUSE_3])
    t.pick(live, MUSE_3)
    assert t.success == [MUSE_3] and t.hand == sorted([live, MUSE_1])


def test_q257_the_member_waits_with_no_live_to_take():
    assert entering("PL!HS-bp6-008").is_waiting("center")


def test_q258_it_draws_with_nobody_to_gain_the_blade():
    t = Table(hand=["PL!HS-bp6-014"], stage=[CERAS_4])
    t.activate("PL!HS-bp6-014")
    assert t.hand == [FILLER] and t.waiting_room == ["PL!HS-bp6-014"] and t.blades() == 1

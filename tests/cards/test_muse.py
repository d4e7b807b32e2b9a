"""The unusual cards of the μ's and series sets."""

import pytest

from tests.support.play import FILLER, STAR, Table, plain
from tests.support.series_cards import (
    AYUMU_KANON_KAHO,
    DREAM_BELIEVERS,
    ELI_4,
    GINKO_9,
    HANAYO_2,
    HONOKA_4,
    KAHO_4,
    KOTORI_7,
    MUSE_1,
    MUSE_2,
    MUSE_3,
    MUSE_6,
    NICO_13,
    RURINO_4,
    UMI_4,
    UMI_YOSHIKO_RINA,
    YOU_NATSUMI_RURINO,
)
from tests.support.setups import activating, boosted, entering, starting, succeeding, waiting

cases = pytest.mark.parametrize


@cases(("answer", "cards", "blades"), [(0, 0, 1), (1, 2, 1), (2, 1, 2)])
def test_ai_scream_acts_on_both_players_as_the_opponent_answers(answer, cards, blades):
    t = starting("LL-PR-004", stage=[UMI_4], them={"stage": [ELI_4]})
    assert t.to_move == 1
    t.choose(answer)
    assert len(t.hand) == len(t.them.hand) == cards and t.blades() == t.them.blades() == blades


def test_you_natsumi_rurino_gains_a_blade_for_each_card_and_passes_no_baton():
    t = Table(stage=[YOU_NATSUMI_RURINO], hand=[MUSE_1, RURINO_4, RURINO_4, NICO_13])
    assert not t.can_play(NICO_13, "left")
    t.perform(MUSE_1, until="yell")
    t.pick(RURINO_4, RURINO_4)
    assert t.blades() == 8


def test_umi_yoshiko_rina_needs_six_cards():
    t = Table(stage=[UMI_YOSHIKO_RINA], waiting_room=[*[UMI_4] * 5, ELI_4])
    assert not t.can_activate(UMI_YOSHIKO_RINA)


@cases("takes", [True, False])
def test_eli_karin_ren_waits_members_no_dearer_than_the_taken_card(takes):
    them = {"stage": [UMI_4, FILLER, "PL!-bp4-018"]}
    t = starting(MUSE_1, stage=["LL-bp4-001"], deck=["PL!-bp3-002"], them=them)
    t.pick("PL!-bp3-002") if takes else t.decline()
    assert [t.them.is_waiting(card) for card in them["stage"]] == [takes, takes, False]


@cases(
    ("member", "deck", "score"),
    [
        (KOTORI_7, [MUSE_2] * 2, 2),
        (KOTORI_7, [MUSE_2], 1),
        ({"card": KOTORI_7, "moved": True}, [], 2),
    ],
)
def test_live_with_a_smile_scores_for_yelled_lives_or_a_move(member, deck, score):
    assert succeeding("LL-bp5-001", stage=[member], deck=deck).score("LL-bp5-001") == score


def test_bring_the_love_takes_a_card_of_a_group_that_is_not_on_the_stage():
    pile = [UMI_4, UMI_YOSHIKO_RINA, "LL-bp5-001", KAHO_4, DREAM_BELIEVERS]
    assert succeeding("LL-bp5-002", waiting_room=pile).offered == sorted(pile[3:])


def test_hanamaru_setsuna_chisato_costs_10_for_one_card_of_each_name():
    trio = "LL-bp7-001"
    cards = [plain(name=name) for name in ("Hanamaru Kunikida", "Setsuna Yuki", "Chisato Arashi")]
    assert not Table(hand=[trio, cards[0], cards[0], cards[1]]).can_play(trio)
    t = entering(trio, hand=cards)
    t.pick(*cards[:2])
    assert t.stage[1] == trio and t.active_energy == 2 and t.waiting_room == sorted(cards)


@cases(("hand", "drawn"), [([UMI_4] * 5, 1), ([UMI_4, ELI_4, MUSE_1], 0)])
def test_umi_draws_unless_she_reveals_a_live(hand, drawn):
    assert len(entering("PL!-PR-014", them={"hand": hand}).hand) == drawn


@cases(("partner", "offered"), [(NICO_13, [UMI_4]), (AYUMU_KANON_KAHO, [])])
def test_maki_brings_a_friend_after_a_cheaper_member(partner, offered):
    assert (
        entering("PL!-PR-015", "left", stage=[partner], hand=[UMI_4, KOTORI_7]).offered == offered
    )


@cases(("lives", "total"), [([MUSE_6, MUSE_2], 9), ([MUSE_6, MUSE_1], 7)])
def test_honoka_adds_to_a_total_of_8(lives, total):
    assert starting(*lives, stage=[None, "PL!-PR-020"]).total_score == total


@cases(
    ("others", "drawn", "waits"),
    [([UMI_4], 0, True), ([FILLER], 1, True), ([FILLER, HANAYO_2], 1, False)],
)
def test_maki_draws_with_rin_or_hanayo_and_readies_with_both(others, drawn, waits):
    t = activating("PL!-PR-022", others)
    assert len(t.hand) == drawn and t.is_waiting("left") == waits


def test_nozomi_splits_three_cards_three_ways():
    t = starting(MUSE_1, stage=["PL!-bp3-007"], hand=[FILLER], deck=[UMI_4, ELI_4, KAHO_4])
    t.pick(FILLER, ELI_4, KAHO_4)
    assert t.hand == [ELI_4] and t.deck[:2] == [KAHO_4, FILLER] and UMI_4 in t.waiting_room


def test_yume_no_tobira_reveals_a_card_for_each_member_of_both_stages():
    deck = [MUSE_1, UMI_4, MUSE_2, MUSE_3]
    t = starting("PL!-bp3-022", stage=[UMI_4], deck=deck, them={"stage": [UMI_4, ELI_4]})
    assert t.total_score == 7 and t.waiting_room == sorted(deck[:3])


@cases(("theirs", "cards"), [(NICO_13, 2), (FILLER, 1)])
def test_honoka_draws_behind_on_cost(theirs, cards):
    assert len(starting(MUSE_1, stage=["PL!-bp4-001"], them={"stage": [theirs]}).hand) == cards


@cases(
    ("live", "purple"), [(MUSE_1, 4), ("PL!-bp6-022", 4), ("PL!-bp3-025", 2), ("PL!-bp3-019", 2)]
)
def test_eli_likes_lives_without_start_or_success_abilities(live, purple):
    assert starting(live, stage=["PL!-bp4-002"]).hearts()["purple"] == purple


@cases(("blades", "stage", "total"), [(1, 1, 2), (0, 2, 1)])
def test_rin_keeps_the_center_only_with_five_blades_on_the_stage(blades, stage, total):
    t = starting(MUSE_1, stage=[None, boosted("PL!-bp4-005", blades=blades)])
    if not blades:
        t.choose("right")
    assert t.stage[stage] == "PL!-bp4-005" and t.total_score == total


def test_angelic_angel_raises_the_score_that_other_constants_read():
    t = Table(stage=["PL!-bp4-008"], success=["PL!-bp4-019"])
    assert t.score("PL!-bp4-019") == 9 and t.cost("left") == 7
    assert Table(stage=[KAHO_4], success=["PL!-bp4-019"]).score("PL!-bp4-019") == 4
    assert Table(stage=["PL!-bp4-008"], success=[MUSE_3]).cost("left") == 4


@cases(("theirs", "blades"), [(MUSE_1, 4), (MUSE_2, 2)])
def test_nico_gains_blades_while_ahead_on_score(theirs, blades):
    assert (
        Table(stage=["PL!-bp4-018"], success=[MUSE_2], them={"success": [theirs]}).blades()
        == blades
    )


def test_love_wing_bell_gives_a_blade_from_the_success_zone():
    t = Table(stage=[UMI_4, ELI_4], success=["PL!-bp4-020"])
    assert (t.blades("left"), t.blades("center")) == (1, 2)
    assert Table(stage=[None, KAHO_4], success=["PL!-bp4-020"]).blades() == 1


@cases(("gained", "cards"), [({"pink": 2, "purple": 4}, 2), ({"pink": 1, "purple": 5}, 1)])
def test_mogyutto_draws_for_a_surplus_pink(gained, cards):
    t = starting("PL!-bp4-023", stage=[boosted(HANAYO_2, **gained)], until="verdict")
    assert t.succeeded and len(t.hand) == cards


def test_honoka_looks_at_two_more_cards_than_the_total_score():
    t = succeeding(
        MUSE_2, stage=[waiting("PL!-bp5-001")], deck=[UMI_4, ELI_4, KAHO_4, MUSE_1, MUSE_3]
    )
    t.pick(FILLER)
    assert t.offered == sorted([UMI_4, ELI_4, KAHO_4, MUSE_1])


def test_kotori_looks_for_a_muse_card_and_recovers_for_another():
    assert activating(
        "PL!-bp5-003", hand=[UMI_4], waiting_room=[MUSE_1], deck=[ELI_4]
    ).offered == sorted([ELI_4, FILLER])
    assert activating("PL!-bp5-003", hand=[KAHO_4], waiting_room=[MUSE_1]).hand == [MUSE_1]


@cases(("others", "paid"), [([], 3), ([KAHO_4], 2), ([AYUMU_KANON_KAHO, YOU_NATSUMI_RURINO], 0)])
def test_umi_pays_less_for_each_group(others, paid):
    assert activating("PL!-bp5-004", others).active_energy == 12 - paid


@cases(("top", "wild"), [(FILLER, 1), (UMI_4, 0)])
def test_umi_gains_a_wild_heart_for_three_yelled_members_without_icons(top, wild):
    t = starting(MUSE_1, stage=["PL!-bp5-004"], deck=[top], until="heart_check")
    t.yes()
    assert t.hearts().get("wild", 0) == wild


def test_nozomi_has_both_players_discard_down_to_three():
    hand = [UMI_4, UMI_4, ELI_4, ELI_4]
    t = entering("PL!-bp5-007", "left", stage=[HONOKA_4], hand=hand, them={"hand": [*hand, KAHO_4]})
    t.pick(UMI_4)
    assert t.to_move == 1 and t.waiting_room == [HONOKA_4]
    t.pick(KAHO_4, ELI_4)
    assert len(t.hand) == len(t.them.hand) == 6 and t.them.waiting_room == sorted([KAHO_4, ELI_4])


@cases(
    ("card", "yellow", "needed"),
    [(HONOKA_4, 0, 7), (HONOKA_4, 4, 5), (HONOKA_4, 9, 4), (KAHO_4, 4, 7)],
)
def test_wonder_zone_needs_less_for_the_centers_yellow(card, yellow, needed):
    t = starting("PL!-bp5-020", stage=[None, boosted(card, yellow=yellow)])
    assert t.needs("PL!-bp5-020")["any"] == needed


@cases(("third", "score"), [(GINKO_9, 4), (KAHO_4, 3)])
def test_sunny_day_song_scores_for_three_names(third, score):
    t = starting("PL!-bp5-021", stage=[UMI_4, KAHO_4, third])
    assert t.total_score == score and t.hearts("left")["yellow"] == 1


def test_a_song_for_you_grows_with_the_success_zone():
    t = starting("PL!-bp5-022", success=[MUSE_1, MUSE_2])
    assert t.total_score == 9
    assert t.needs("PL!-bp5-022") == {"pink": 4, "yellow": 4, "purple": 4, "any": 8}


def test_otome_heart_counts_members_with_other_colours():
    assert starting("PL!-bp5-023", stage=[UMI_4, HONOKA_4, KAHO_4]).needs("PL!-bp5-023")["any"] == 1


def test_private_wars_readies_a_member_and_gives_it_a_blade():
    t = starting("PL!-bp5-024", stage=["PL!-bp5-222", waiting(UMI_4)])
    t.choose(0)
    assert t.yell_size == 2 + 2


@cases(("card", "hand"), [(UMI_4, []), (ELI_4, [MUSE_1])])
def test_tsubasa_recovers_a_live_for_readying_an_opponent(card, hand):
    t = activating("PL!-bp5-111", [waiting(UMI_4)], hand=[MUSE_1], them={"stage": [waiting(ELI_4)]})
    t.pick(card)
    assert t.hand == hand and t.them.is_waiting(ELI_4) != t.is_waiting(UMI_4)


@cases(
    ("card", "found"),
    [(UMI_4, True), ("PL!-sd1-001", True), ("PL!-sd1-009", False), (KAHO_4, False)],
)
def test_eli_finds_muse_cards_with_no_ability_or_a_constant_one(card, found):
    assert (card in entering("PL!-bp6-002", deck=[card]).offered) == found


def test_kotori_plays_the_member_under_her():
    t = succeeding(MUSE_1, stage=[{"card": "PL!-bp6-003", "under": [HANAYO_2]}])
    t.pick(HANAYO_2)
    assert t.stage[2] == HANAYO_2 and t.under("left") == []


@cases(("colour", "hand", "blades"), [("pink", [MUSE_2], 7), ("green", [], 4)])
def test_maki_needs_five_cards_of_the_chosen_colour(colour, hand, blades):
    t = activating("PL!-bp6-006", hand=[UMI_4], deck=[MUSE_2, *[GINKO_9] * 4])
    t.choose(colour)
    assert t.hand == hand and t.blades() == blades and t.deck == [FILLER] * 20


@cases(("top", "total"), [(GINKO_9, 2), (UMI_4, 1), (MUSE_2, 1)])
def test_nozomi_scores_for_a_member_without_a_blade_heart(top, total):
    t = succeeding(MUSE_1, stage=[waiting("PL!-bp6-007")], deck=[top])
    assert top in t.hand and t.total_score == total


@cases(("right", "total"), [(boosted(KOTORI_7, blades=1), 2), (boosted(UMI_4, blades=1), 1)])
def test_nico_scores_between_members_of_two_base_blades(right, total):
    assert starting(MUSE_1, stage=[KOTORI_7, "PL!-bp6-009", right]).total_score == total


def test_music_start_lowers_the_price_of_dear_members_once():
    t = Table(hand=["PL!-PR-015", NICO_13, "PL!HS-PR-016"], success=["PL!-bp6-019"] * 2)
    assert [t.price(card) for card in ("PL!-PR-015", NICO_13, "PL!HS-PR-016")] == [15, 13, 17]


@cases(("moved", "score"), [(True, 6), (False, 5)])
def test_dancing_stars_scores_for_a_center_that_moved(moved, score):
    center = {"card": "PL!-bp6-007", "moved": moved}
    t = starting("PL!-bp6-020", stage=[STAR, center], until="verdict")
    t.yes()
    assert t.score("PL!-bp6-020") == score


def test_wonderful_rush_retires_a_member_for_score_and_a_live():
    t = succeeding("PL!-bp6-021", stage=[HANAYO_2], waiting_room=[MUSE_1])
    t.pick(HANAYO_2)
    assert t.total_score == 8 and MUSE_1 in t.hand and t.stage[0] is None


def test_dreamin_go_go_eases_big_lives_once():
    t = starting(MUSE_6, MUSE_3, success=["PL!-bp6-022"] * 2)
    assert (t.needs(MUSE_6)["any"], t.needs(MUSE_3)["any"]) == (5, 4)


def test_crossroads_sends_another_live_to_the_success_zone():
    t = starting(
        "PL!-bp6-024", stage=[STAR], waiting_room=[MUSE_6, DREAM_BELIEVERS], until="turn_end"
    )
    assert t.offered == [MUSE_6] and t.can_decline
    t.pick(MUSE_6)
    assert t.success == [MUSE_6] and "PL!-bp6-024" in t.waiting_room


def test_honoka_digs_for_a_dear_member():
    t = Table(stage=[None, "PL!-pb1-001"], hand=[UMI_4], deck=[FILLER, MUSE_1, NICO_13])
    t.activate("PL!-pb1-001")
    t.choose(1)
    assert t.hand == [NICO_13] and t.waiting_room == sorted([UMI_4, FILLER, MUSE_1])


@cases(
    ("success", "total"), [([MUSE_2, DREAM_BELIEVERS], 1), ([MUSE_1, MUSE_2], 2), ([MUSE_1] * 2, 3)]
)
def test_umi_scores_for_successful_lives_with_score_icons(success, total):
    t = entering("PL!-pb1-004", stage=[None, FILLER], hand=[MUSE_1], success=success)
    t.perform(MUSE_1, until="yell")
    assert t.total_score == total


def test_nozomi_discards_fewer_for_each_success():
    assert not Table(stage=["PL!-pb1-007"], hand=[ELI_4] * 2).can_activate("PL!-pb1-007")
    t = activating(
        "PL!-pb1-007", [UMI_4], hand=[ELI_4], success=[MUSE_1] * 2, waiting_room=[MUSE_3]
    )
    assert t.hand == [MUSE_3]


def test_hanayo_draws_for_each_member_that_she_waits():
    t = entering("PL!-pb1-008", stage=[UMI_4, None, waiting(ELI_4)])
    t.pick(UMI_4, "PL!-pb1-008")
    assert len(t.hand) == 2


def test_nico_stops_effects_from_readying_members():
    t = entering("PL!-pb1-009", hand=["PL!-bp3-005"], stage=[waiting(UMI_4)])
    t.choose(1)
    t.play("PL!-bp3-005", "right")
    assert t.is_waiting(UMI_4)
    assert not entering("PL!-bp3-005", stage=[waiting(UMI_4)]).is_waiting(UMI_4)


@cases(("theirs", "drawn"), [(UMI_4, 1), (FILLER, 0)])
def test_maki_draws_when_the_opponent_waits_a_cheap_member_for_her(theirs, drawn):
    t = entering("PL!-pb1-015", them={"stage": [theirs]})
    t.pick("PL!-pb1-015")
    assert t.them.is_waiting("left") and len(t.hand) == drawn


@cases(("partner", "hand"), [(HONOKA_4, [FILLER]), (UMI_4, [])])
def test_hanayo_keeps_her_card_after_a_printemps_member(partner, hand):
    t = entering("PL!-pb1-017", "left", stage=[partner])
    t.yes()
    assert t.hand == hand


def test_nico_has_each_player_choose_their_own_area():
    t = entering("PL!-pb1-018", waiting_room=[HANAYO_2], them={"waiting_room": [HANAYO_2]})
    t.choose("left")
    assert t.to_move == 1
    t.choose("center")
    assert t.stage[0] == t.them.stage[1] == HANAYO_2


@cases(("success", "after"), [([MUSE_1], [MUSE_6]), ([], [])])
def test_maki_exchanges_a_successful_live(success, after):
    t = entering("PL!-sd1-006", hand=[MUSE_6], success=success)
    t.pick(MUSE_6)
    assert t.success == after and t.hand == (success or [MUSE_6])

"""The unusual Aqours and Saint Snow cards. Others are played in the tests of their rulings."""

import pytest

from tests.support import series_cards as c
from tests.support.play import FILLER, STAR, Table
from tests.support.setups import entering, exactly_enough_for, performing, strong, waiting

either_way = pytest.mark.parametrize("holds", [True, False])
BASE = [None, c.RIKO_11]  # a baton touch that makes dear members affordable


@either_way
def test_pr_040_needs_three_yelled_members_of_one_group(holds):
    member = "PL!S-PR-040"
    deck = [c.KANON_4, c.MEI_4, c.REN_4 if holds else c.RUBY_2, c.CHIKA_4]
    t = performing(c.AQOURS_1, stage=[member], deck=deck, until="heart_check")
    before = t.hearts()["pink"]
    t.yes()
    assert t.hearts()["pink"] == before + holds


@either_way
def test_pr_041_draws_if_it_buries_the_opponents_live(holds):
    t = entering("PL!S-PR-041", stage=BASE, them={"waiting_room": [c.LIELLA_1] * holds})
    t.choose("opponent")
    assert (t.them.deck[-1] == c.LIELLA_1) == holds and len(t.hand) == holds


def test_pr_044_fills_the_waiting_room_to_eight_and_may_save_a_milled_live():
    t = entering("PL!S-PR-044", waiting_room=[c.LIELLA_1] * 5, deck=[FILLER, c.AQOURS_1])
    assert len(t.waiting_room) == 8 and t.offered == [c.AQOURS_1]
    t.pick(c.AQOURS_1)
    assert t.deck[0] == c.AQOURS_1
    assert len(entering("PL!S-PR-044", waiting_room=[FILLER] * 8).deck) == 20


@pytest.mark.parametrize(("partner", "drawn"), [("PL!S-bp3-013", 1), (c.BARE_DIA_9, 0)])
def test_pr_045_cycles_over_a_member_that_cost_7(partner, drawn):
    assert len(entering("PL!S-PR-045", stage=[None, partner]).hand) == drawn


def test_bp2_002_recovers_a_live_as_it_is_replaced():
    t = entering(c.CHIKA_4, stage=[None, "PL!S-bp2-002"], hand=[FILLER], waiting_room=[c.AQOURS_1])
    t.pick(FILLER)
    assert t.hand == [c.AQOURS_1]


def test_bp2_004_redoes_a_yell_without_lives():
    dia, deck = "PL!S-bp2-004", [c.CHIKA_4] * 3 + [c.AQOURS_1]
    t = performing(c.AQOURS_1, stage=[dia], deck=deck, until="heart_check")
    t.yes()
    assert t.waiting_room == [c.CHIKA_4] * 3 and t.yell_hearts == {"wild": 1}
    assert (
        performing(c.AQOURS_1, stage=[dia], deck=[c.AQOURS_1], until="heart_check").asking is None
    )


def test_bp2_004_a_second_copy_cannot_discard_a_redone_yell_with_a_live():
    dia = "PL!S-bp2-004"
    t = performing(
        c.AQOURS_1, stage=[dia, dia], deck=[FILLER] * 6 + [c.AQOURS_1], until="heart_check"
    )
    t.resolve(dia)
    t.yes()
    assert c.AQOURS_1 in t.yell and t.asking is None


def test_bp2_006_plays_members_within_a_total_cost_of_4():
    room = [c.RUBY_2, c.KANAN_2, c.CHIKA_4, c.BARE_CHIKA_5]
    t = entering("PL!S-bp2-006", stage=[None, c.BARE_DIA_9], waiting_room=room, energy=6)
    t.yes()
    assert t.offered == sorted(room[:3])
    t.pick(c.RUBY_2)
    assert t.offered == [c.KANAN_2]
    t.pick(c.KANAN_2)
    t.choose("left")
    assert {t.stage[0], t.stage[2]} == {c.RUBY_2, c.KANAN_2}


def test_bp2_007_buries_a_live_to_sort_the_deck():
    t = performing(
        c.AQOURS_1,
        stage=["PL!S-bp2-007"],
        hand=[c.LIELLA_1],
        deck=[c.RUBY_2, c.KANAN_2],
        until="yell",
    )
    t.yes()
    t.pick(c.KANAN_2)
    t.decline()
    assert (t.deck[0], t.deck[-1], t.waiting_room) == (c.KANAN_2, c.LIELLA_1, [c.RUBY_2])


@pytest.mark.parametrize(
    ("third", "lives", "bonus"),
    [(c.RUBY_2, 0, 0), (c.RUBY_2, 2, 1), (c.RUBY_2, 3, 2), (c.MARI_13, 3, 0)],
)
def test_bp2_008_gains_an_ability_with_three_different_members(third, lives, bonus):
    t = performing(
        c.AQOURS_1, stage=[strong("PL!S-bp2-008"), c.CHIKA_4, third], deck=[c.LIELLA_2] * lives
    )
    assert t.total_score == 1 + bonus


@either_way
def test_bp2_022_scores_after_a_refresh(holds):
    t = performing(
        "PL!S-bp2-022", stage=[strong(c.CHIKA_4)], filler=1 if holds else 5, waiting_room=[FILLER]
    )
    assert t.total_score == 5 + 2 * holds


def test_bp2_023_does_not_count_its_own_copy():
    assert performing("PL!S-bp2-023", "PL!S-bp2-023", stage=[c.RUBY_2], until="yell").blades() == 0


def test_bp2_024_wins_and_is_not_placed():
    t = performing("PL!S-bp2-024", stage=[STAR], until="turn_end")
    assert t.succeeded and t.success == [] and t.hand == [FILLER]


@either_way
def test_bp3_002_returns_from_the_yell_of_a_higher_score(holds):
    riko, theirs = "PL!S-bp3-002", [] if holds else [c.AQOURS_1]
    t = performing(
        c.AQOURS_1, theirs=theirs, stage=[strong(c.CHIKA_4)], deck=[riko], them={"stage": [STAR]}
    )
    if holds:
        t.yes()
    assert t.hand == [riko] * holds and t.asking is None


def test_bp3_002_does_nothing_on_the_stage():
    assert not performing(c.AQOURS_1, stage=[strong("PL!S-bp3-002")]).resolved("PL!S-bp3-002")


def test_bp3_003_gains_two_blades_a_discard():
    t = performing(c.AQOURS_1, stage=["PL!S-bp3-003"], hand=[FILLER] * 3, until="yell")
    t.pick(FILLER, FILLER)
    assert t.blades() == 1 + 4


def test_bp3_005_draws_after_the_smaller_yell():
    t = performing(
        c.AQOURS_1, theirs=[c.AQOURS_1], stage=[strong("PL!S-bp3-005")], them={"stage": [c.RIKO_15]}
    )
    assert t.hand == [FILLER]


def test_bp3_006_goes_by_the_cost_on_the_stage():
    yoshiko, raised = "PL!S-bp3-006", "PL!S-bp3-016"
    t = Table(
        stage=[raised, yoshiko], hand=[FILLER], success=[c.AQOURS_1], waiting_room=["PL!S-bp3-013"]
    )
    t.activate(yoshiko)
    assert t.stage == ["PL!S-bp3-013", yoshiko, None]


@pytest.mark.parametrize(
    ("live", "energy"), [(c.AQOURS_7, 4), (c.AQOURS_5, 0), ("PL!SP-bp2-027", 0)]
)
def test_bp3_008_readies_energy_for_a_big_aqours_live(live, energy):
    t = Table(stage=["PL!S-bp3-008"], waiting_room=[live], active_energy=0)
    t.activate("PL!S-bp3-008")
    assert t.hand == [live] and t.active_energy == energy


def test_bp3_019_keeps_its_score_with_a_bare_card_and_no_surplus():
    live = "PL!S-bp3-019"
    assert performing(live, stage=[exactly_enough_for(live)]).score(live) == 7
    assert performing(live, stage=[strong(FILLER)]).score(live) == 4


@pytest.mark.parametrize(("right", "holds"), [(c.KANAN_2, True), (c.CHIKA_4, False), (None, False)])
def test_bp5_002_needs_sides_of_equal_cost(right, holds):
    them = {"stage": [c.RIKO_11, c.MARI_13, c.RUBY_2]}
    t = performing(c.AQOURS_1, stage=[c.RUBY_2, "PL!S-bp5-002", right], them=them, until="yell")
    assert [t.them.is_waiting(card) for card in them["stage"]] == [holds, False, holds]


def test_bp5_003_recovers_a_live_for_each_discard():
    hand = [c.BARE_DIA_9, FILLER, c.RUBY_2]
    t = entering("PL!S-bp5-003", stage=BASE, hand=hand, waiting_room=[c.AQOURS_1] * 3)
    t.pick(c.BARE_DIA_9, FILLER)
    assert t.hand == sorted([c.RUBY_2, c.AQOURS_1, c.AQOURS_1])


def test_bp5_004_moves_only_a_saint_snow_member_of_its_own_side():
    t = entering(
        "PL!S-bp5-004", stage=[c.SAINT_SNOW, None, c.CHIKA_4], them={"stage": [c.SAINT_SNOW]}
    )
    t.choose(1)
    t.choose("right")
    assert t.stage == [c.CHIKA_4, "PL!S-bp5-004", c.SAINT_SNOW]
    assert t.them.stage == [c.SAINT_SNOW, None, None]


def test_bp5_005_colours_newcomers_of_other_groups():
    stage = [
        {"card": c.KANON_4, "entered": True},
        {"card": "PL!S-bp5-005", "entered": True},
        c.MEI_4,
    ]
    t = performing(c.AQOURS_1, stage=stage, hand=[FILLER], until="yell")
    before = t.hearts().get("green", 0)
    t.pick(FILLER)
    t.choose("green")
    assert t.hearts("left")["green"] == 1 and t.hearts()["green"] == before + 1


@pytest.mark.parametrize(("theirs", "total"), [(STAR, 2), (waiting("PL!S-bp3-014"), 1)])
def test_bp5_008_scores_from_the_opponents_surplus(theirs, total):
    t = performing(
        c.AQOURS_1, theirs=[c.AQOURS_1], stage=[strong("PL!S-bp5-008")], them={"stage": [theirs]}
    )
    assert t.total_score == total


@either_way
def test_bp5_010_raises_the_needs_of_the_opponents_next_live(holds):
    stage = [c.BARE_CHIKA_5, None, c.CHIKA_4] if holds else []
    t = entering("PL!S-bp5-010", stage=stage, them={"hand": [c.AQOURS_5]})
    t.perform(theirs=[c.AQOURS_5], until="yell", player=1)
    assert t.them.needs(c.AQOURS_5)["any"] == 3 + holds


@pytest.mark.parametrize(
    ("theirs", "blades"), [([], 6), ([c.CHIKA_4], 6), ([c.CHIKA_4, FILLER], 4)]
)
def test_bp5_016_needs_the_dearest_member(theirs, blades):
    t = performing(c.AQOURS_1, stage=["PL!S-bp5-016"], them={"stage": theirs}, until="yell")
    assert t.blades() == blades


def test_bp5_020_spends_its_surplus():
    t = performing("PL!S-bp5-020", "PL!S-bp5-020", stage=[STAR])
    assert t.surplus == 0 and t.total_score == 3


@pytest.mark.parametrize(("aqours", "holds"), [(c.BARE_DIA_9, True), (c.CHIKA_4, False)])
def test_bp5_023_totals_only_its_two_groups(aqours, holds):
    room = [c.AQOURS_1, c.LIELLA_1]
    t = performing(
        "PL!S-bp5-023", stage=[aqours, c.SAINT_SNOW, FILLER], waiting_room=room, until="yell"
    )
    assert t.offered == [c.AQOURS_1] * holds


def test_bp5_111_swaps_only_with_its_own_groups_and_then_hinders():
    seira = "PL!S-bp5-111"
    t = Table(stage=[seira, c.KANON_4, c.RUBY_2], them={"stage": [c.CHIKA_4]})
    t.activate(seira)
    assert t.stage == [c.RUBY_2, c.KANON_4, seira] and t.them.is_waiting(c.CHIKA_4)


@pytest.mark.parametrize("from_waiting_room", [True, False])
def test_bp6_001_waits_a_dear_side_member_when_it_comes_back(from_waiting_room):
    chika, them = "PL!S-bp6-001", {"stage": [c.MARI_13, c.RIKO_15, c.RIKO_11]}
    if from_waiting_room:
        t = Table(stage=["PL!S-bp6-008"], waiting_room=[chika], them=them)
        t.activate("PL!S-bp6-008")
        t.pick(chika)
    else:
        t = entering(chika, them=them)
    waited = [t.them.is_waiting(area) for area in ("left", "center", "right")]
    assert waited == [from_waiting_room, False, False]


@pytest.mark.parametrize(
    ("lives", "wild"),
    [([c.AQOURS_5, c.AQOURS_1], 2), ([c.AQOURS_5], 0), ([c.AQOURS_5, c.AQOURS_1, c.LIELLA_1], 0)],
)
def test_bp6_002_adds_up_three_colours_of_aqours_lives(lives, wild):
    assert performing(*lives, stage=["PL!S-bp6-002"], until="yell").hearts().get("wild", 0) == wild


def test_bp6_002_saves_a_live_left_over_after_a_win():
    t = performing(c.AQOURS_1, c.AQOURS_1, stage=[strong("PL!S-bp6-002")], until="turn_end")
    t.yes()
    t.pick(c.AQOURS_1)
    t.choose("bottom")
    assert t.success == [c.AQOURS_1] and t.deck[-1] == c.AQOURS_1


def test_bp6_004_puts_back_a_live_without_a_live_start_ability():
    t = performing(c.AQOURS_5, "PL!S-sd1-022", stage=["PL!S-bp6-004"], until="yell")
    t.resolve("PL!S-bp6-004")
    red = t.hearts().get("red", 0)
    assert t.offered == [c.AQOURS_5]
    t.pick(c.AQOURS_5)
    assert t.deck[0] == c.AQOURS_5 and t.hearts()["red"] == red + 1


@pytest.mark.parametrize(("option", "energy", "hand"), [(0, 10, 2), (1, 12, 0)])
def test_bp6_007_takes_either_cost(option, energy, hand):
    stage = [strong("PL!S-bp6-007"), c.RUBY_2]
    t = performing(c.AQOURS_1, stage=stage, hand=[FILLER] * 2, them={"success": [c.AQOURS_1] * 2})
    t.choose(option)
    t.pick("PL!S-bp6-007", c.RUBY_2)
    assert (t.active_energy, len(t.hand), t.total_score) == (energy, hand, 3)


def test_bp6_008_brings_bp6_006_back_with_its_blades():
    mari, yoshiko = "PL!S-bp6-008", "PL!S-bp6-006"
    t = Table(stage=[mari], waiting_room=[yoshiko])
    t.activate(mari)
    t.pick(yoshiko)
    assert t.stage[0] == yoshiko and t.blades() == 5 + 3 and len(t.hand) == 2
    assert entering(yoshiko, stage=BASE).blades() == 5


@pytest.mark.parametrize(("mine", "theirs", "blades"), [(0, 2, 4), (1, 2, 3), (2, 0, 2)])
def test_bp6_009_gains_the_gap_in_successes(mine, theirs, blades):
    t = Table(
        stage=["PL!S-bp6-009"], success=[c.AQOURS_1] * mine, them={"success": [c.AQOURS_1] * theirs}
    )
    assert t.blades() == blades


@pytest.mark.parametrize(("option", "drawn"), [(0, 1), (2, 0)])
def test_bp6_020_can_gain_a_live_success_ability(option, drawn):
    t = performing("PL!S-bp6-020", stage=[STAR])
    t.choose(option)
    assert len(t.hand) == drawn and t.total_score == 4


@pytest.mark.parametrize(("card", "more"), [(c.BARE_DIA_9, 1), (c.YOU_NATSUMI_RURINO, 4)])
def test_bp6_021_yells_more_by_the_discarded_cost(card, more):
    t = performing("PL!S-bp6-021", stage=[c.CHIKA_4], deck=[card], until="heart_check")
    t.pick(card)
    assert t.yell == [FILLER] * more


@pytest.mark.parametrize(("theirs", "score"), [(STAR, 6), (waiting(c.CHIKA_4), 5)])
def test_bp6_024_takes_the_opponents_surplus(theirs, score):
    t = performing("PL!S-bp6-024", theirs=[c.AQOURS_1], stage=[STAR], them={"stage": [theirs]})
    assert t.total_score == score and t.them.surplus == 0 < t.surplus


@pytest.mark.parametrize(
    ("card", "blades"), [(c.RIKO_11, 5), (c.YOU_NATSUMI_RURINO, 5), (c.MARI_13, 3)]
)
def test_bp7_001_gains_blades_for_riko_or_you(card, blades):
    t = entering("PL!S-bp7-001", hand=[FILLER], waiting_room=[card])
    t.pick(FILLER)
    assert t.hand == [card] and t.blades() == blades


def test_bp7_004_has_both_players_keep_three_and_draw_three():
    t = entering("PL!S-bp7-004", stage=BASE, hand=[c.RUBY_2] * 4, them={"hand": [c.KANON_4]})
    t.pick(c.RUBY_2, c.RUBY_2, c.RUBY_2)
    assert t.to_move == 1
    t.decline()
    assert t.hand == sorted([c.RUBY_2, FILLER] * 3) and t.deck[-1] == c.RUBY_2
    assert t.them.hand == [FILLER] * 3 and t.them.deck[-1] == c.KANON_4
    assert entering("PL!S-bp7-004", stage=[None, c.SHIKI_11]).hand == []


def test_bp7_004_sorts_the_bottom_of_the_deck():
    deck = [FILLER, c.RUBY_2, c.KANAN_2, c.CHIKA_4]
    t = performing(c.AQOURS_1, stage=["PL!S-bp7-004"], deck=deck, filler=0, until="yell")
    t.pick(c.CHIKA_4, c.RUBY_2)
    t.decline()
    assert t.deck == [FILLER, c.CHIKA_4, c.RUBY_2] and t.waiting_room == [c.KANAN_2]


@pytest.mark.parametrize(("holder", "blades"), [(c.RUBY_2, 1), (c.KANON_2, 0)])
def test_bp7_005_gives_a_blade_to_aqours_members_with_a_card_under_them(holder, blades):
    t = entering("PL!S-bp7-005", stage=[holder, c.RIKO_11])
    t.pick(holder)
    assert t.under(holder) == [c.RIKO_11] and t.blades(holder) == blades


@pytest.mark.parametrize(("card", "played"), [(c.RUBY_2, True), (c.KANAN_2, False)])
def test_bp7_007_may_play_a_recovered_ruby(card, played):
    t = entering("PL!S-bp7-007", stage=[FILLER], waiting_room=[card])
    if played:
        t.yes()
    assert (t.stage[2], t.hand) == ((card, []) if played else (None, [card]))


def test_bp7_008_splits_three_cards_between_the_ends():
    t = entering("PL!S-bp7-008", deck=[c.RUBY_2, c.KANAN_2, c.CHIKA_4])
    t.pick(c.KANAN_2)
    t.decline()
    t.pick(c.CHIKA_4)
    assert t.deck == [c.KANAN_2, *[FILLER] * 20, c.CHIKA_4, c.RUBY_2]


@pytest.mark.parametrize(("bottom", "taken"), [(c.KANAN_2, True), (c.RUBY_2, False)])
def test_bp7_008_takes_a_milled_kanan(bottom, taken):
    t = performing(
        c.AQOURS_1, stage=["PL!S-bp7-008"], deck=[FILLER, bottom], filler=0, until="yell"
    )
    t.yes()
    assert t.hand == [bottom] * taken


def test_bp7_009_takes_a_blade_from_a_cheap_facing_member():
    t = Table(
        stage=["PL!S-bp7-009", "PL!S-bp7-009"],
        them={"stage": [c.CHIKA_4, c.BARE_CHIKA_5, c.KANON_4]},
    )
    assert [t.them.blades(area) for area in ("left", "center", "right")] == [1, 1, 0]


def test_bp7_010_puts_the_bottom_card_fourth():
    t = entering("PL!S-bp7-010", deck=[FILLER] * 5 + [c.RUBY_2], filler=0)
    t.yes()
    assert t.deck.index(c.RUBY_2) == 3


@either_way
def test_bp7_011_readies_after_milling_two_aqours_members(holds):
    riko = "PL!S-bp7-011"
    t = Table(stage=[riko], deck=[FILLER, c.RUBY_2, c.KANAN_2 if holds else c.AQOURS_1], filler=0)
    t.activate(riko)
    assert t.is_waiting(riko) != holds and t.blades() == 1 + 2 * holds


@pytest.mark.parametrize(("area", "blades"), [("right", 8), ("left", 6)])
def test_bp7_012_gains_blades_if_saint_snow_moves(area, blades):
    t = entering("PL!S-bp7-012", stage=[c.SAINT_SNOW, c.RIKO_11])
    t.yes()
    t.choose(area)
    t.choose("center")
    assert t.blades("center") == blades


@pytest.mark.parametrize(("lives", "drawn", "score"), [(0, 1, 6), (2, 1, 5), (3, 0, 5)])
def test_bp7_021_rewards_milled_members(lives, drawn, score):
    live = "PL!S-bp7-021"
    t = performing(
        live, stage=[FILLER] * 3, deck=[FILLER] * 9 + [c.AQOURS_1] * lives, filler=0, until="yell"
    )
    assert (len(t.hand), t.score(live)) == (drawn, score)


@pytest.mark.parametrize(("bottom", "score"), [(c.KANAN_2, 9), (c.KANON_4, 8)])
def test_bp7_022_yells_from_the_bottom_for_three_colours(bottom, score):
    deck = [FILLER] * 4 + [c.CHIKA_4, bottom]
    t = performing("PL!S-bp7-022", stage=[strong(FILLER)], deck=deck, filler=0)
    assert t.yell == sorted(deck[3:]) and t.total_score == score


@pytest.mark.parametrize(("theirs", "score"), [(4, 4), (5, 5), (6, 6)])
def test_bp7_023_scores_by_the_gap_in_energy(theirs, score):
    t = performing(
        "PL!S-bp7-023", stage=[c.RUBY_2, c.KANAN_2], energy=5, them={"energy": theirs}, until="yell"
    )
    t.yes()
    assert t.score("PL!S-bp7-023") == score


def test_bp7_025_keeps_members_waiting_through_their_active_phase():
    t = performing(
        "PL!S-bp7-025", stage=[STAR], them={"stage": [c.RUBY_2, waiting(c.KANAN_2), FILLER]}
    )
    t.choose(0)
    t.pick(c.RUBY_2)
    t.decline()
    t.go_to("main", player=1)
    assert t.them.is_waiting(c.RUBY_2) and not t.them.is_waiting(c.KANAN_2)


@either_way
def test_pb1_002_scores_unless_the_opponent_discards_a_live(holds):
    t = entering(
        "PL!S-pb1-002",
        stage=[STAR, c.RIKO_11],
        hand=[c.AQOURS_1],
        them={"hand": [c.LIELLA_1, FILLER]},
    )
    assert t.to_move == 1 and t.offered == [c.LIELLA_1]
    t.decline() if holds else t.pick(c.LIELLA_1)
    t.perform(c.AQOURS_1)
    assert t.total_score == 1 + holds


def test_pb1_008_sorts_the_opponents_deck():
    t = performing(
        c.AQOURS_1, stage=["PL!S-pb1-008"], them={"deck": [c.RUBY_2, c.KANAN_2]}, until="yell"
    )
    t.choose("opponent")
    t.pick(c.KANAN_2)
    t.decline()
    assert t.them.deck[0] == c.KANAN_2 and t.them.waiting_room == [c.RUBY_2]


def test_pb1_013_finds_members_and_lives_with_two_green():
    t = entering("PL!S-pb1-013", hand=[FILLER], deck=[c.MARI_13, c.KANAN_2, c.AQOURS_5, c.AQOURS_1])
    t.pick(FILLER)
    assert t.offered == sorted([c.MARI_13, c.AQOURS_5])


@pytest.mark.parametrize(("other", "energy"), [(c.BARE_CHIKA_5, 3), (c.CHIKA_4, 4)])
def test_pb1_019_disables_its_drawback_with_six_red(other, energy):
    t = performing("PL!S-pb1-019", stage=[strong(c.BARE_CHIKA_5), other], them={"energy": 3})
    assert t.them.energy == energy


@pytest.mark.parametrize(("theirs", "placed"), [(c.LIELLA_2, 0), (c.AQOURS_1, 1)])
def test_pb1_022_lets_nobody_place_on_a_tie(theirs, placed):
    t = performing(
        "PL!S-pb1-022", theirs=[theirs], stage=[STAR], them={"stage": [STAR]}, until="turn_end"
    )
    assert len(t.success) == placed and t.them.success == []


@pytest.mark.parametrize(("lives", "red"), [(1, 1), (4, 3)])
def test_sd1_001_gains_at_most_three_red(lives, red):
    t = performing(
        c.AQOURS_1, stage=["PL!S-sd1-001"], deck=[c.AQOURS_5] * lives, until="heart_check"
    )
    before = t.hearts().get("red", 0)
    t.yes()
    assert t.hearts()["red"] == before + red


def test_sd1_020_cycles_a_card_for_each_aqours_member():
    t = performing("PL!S-sd1-020", stage=[STAR, c.RUBY_2, c.KANAN_2])
    assert t.hand == [] and t.waiting_room == [FILLER] * 2

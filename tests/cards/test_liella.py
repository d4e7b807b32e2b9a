"""The unusual Liella! and Sunny Passion cards. Others are played in the tests of their rulings."""

import pytest

from llgym.core.codes import Stat
from tests.support import series_cards as c
from tests.support.play import FILLER, STAR, Table
from tests.support.setups import entering, performing, strong, waiting

either_way = pytest.mark.parametrize("holds", [True, False])
BASE = [None, c.RIKO_11]  # a baton touch that makes dear members affordable
ADDS_ENERGY = "PL!SP-sd1-011"  # activated: pays 2
ADDS_2_ENERGY = "PL!SP-bp4-005"  # over a Liella! member, with 7 energy


def test_pr_026_keeps_its_total_score_after_the_live():
    t = performing(
        c.AQOURS_7, c.AQOURS_1, stage=[STAR, "PL!SP-PR-026"], hand=[c.AQOURS_1], until="turn_end"
    )
    t.pick(c.AQOURS_7)
    assert t.total_score == 9
    t.go_to("main")
    assert t.member("center").values[Stat.KEPT_SCORE] == 1


@either_way
def test_bp1_001_cannot_perform_alone(holds):
    t = performing(c.LIELLA_1, stage=["PL!SP-bp1-001", None if holds else FILLER])
    assert t.lives == ([] if holds else [c.LIELLA_1])


@pytest.mark.parametrize(("second", "total"), [(c.RIKO_11, 2), (c.MARI_13, 1)])
def test_bp1_003_needs_a_round_total_cost(second, total):
    t = Table(stage=[STAR, "PL!SP-bp1-003"], hand=[FILLER, second, c.AQOURS_1])
    t.activate("PL!SP-bp1-003")
    t.pick(FILLER, second)
    t.perform(c.AQOURS_1)
    assert t.total_score == total


def test_bp1_024_boosts_kanon_and_keke():
    t = performing("PL!SP-bp1-024", stage=[STAR, c.KANON_4, c.KEKE_4])
    assert t.hearts("center")["blue"] == t.hearts("right")["pink"] == 1 and len(t.hand) == 1


def test_bp2_001_silences_a_drawback():
    t = entering("PL!SP-bp2-001", stage=["PL!SP-bp2-010", c.RIKO_11], hand=[c.AQOURS_1])
    t.pick("PL!SP-bp2-010")
    t.perform(c.AQOURS_1, until="yell")
    assert t.yell_size == 6 + 3


@pytest.mark.parametrize(
    ("center", "gained"), [(c.RIKO_11, 1), (FILLER, 1), (c.RUBY_2, 0), (None, 0)]
)
def test_bp2_004_needs_the_dearest_member_in_the_center(center, gained):
    member = "PL!SP-bp2-004"
    printed = Table(stage=[member, None, c.RIKO_15]).hearts(member).get("yellow", 0)
    assert Table(stage=[member, center]).hearts(member).get("yellow", 0) == printed + gained


@pytest.mark.parametrize(
    ("partner", "baton", "taken"),
    [(c.KANON_4, True, 1), (c.KANON_4, False, 0), (c.CHIKA_4, True, 0)],
)
def test_bp2_006_takes_back_its_liella_partner(partner, baton, taken):
    t = Table(hand=["PL!SP-bp2-006"], stage=[None, partner], waiting_room=[c.MEI_4])
    t.play("PL!SP-bp2-006", baton=baton)
    assert t.hand == [partner] * taken


def test_bp2_011_lets_the_opponent_choose_the_live():
    t = entering("PL!SP-bp2-011", waiting_room=[c.LIELLA_1, c.LIELLA_2, c.AQOURS_1])
    t.pick(c.LIELLA_1, c.AQOURS_1)
    assert t.to_move == 1 and t.offered == sorted([c.LIELLA_1, c.AQOURS_1])
    t.pick(c.AQOURS_1)
    assert t.hand == [c.AQOURS_1] and t.them.hand == []


@pytest.mark.parametrize(("second", "taken"), [(c.TOMARI_13, 1), (c.AYUMU_KANON_KAHO, 0)])
def test_bp2_025_needs_two_of_its_three_names(second, taken):
    assert len(performing("PL!SP-bp2-025", stage=[strong(c.KANON_4), second]).hand) == taken


@pytest.mark.parametrize(("left", "holds"), [(c.TOMARI_13, True), (c.MARI_13, False)])
def test_bp4_004_refills_the_stage_after_two_liella_partners(left, holds):
    t = entering(
        "PL!SP-bp4-004", stage=[left, c.SHIKI_11, FILLER], waiting_room=[c.KANON_4], energy=0
    )
    assert len(t.hand) == 2 * holds and t.stage[0] == (c.KANON_4 if holds else None)


@pytest.mark.parametrize(
    ("area", "hand", "energy"), [("left", 1, 10), ("center", 0, 10), ("right", 0, 12)]
)
def test_bp4_008_depends_on_its_area(area, hand, energy):
    t = entering("PL!SP-bp4-008", area, stage=[c.RIKO_11] * 3)
    assert (len(t.hand), t.active_energy) == (hand, energy)


def test_bp4_016_gains_a_heart_for_each_energy_card():
    member = "PL!SP-bp4-016"
    before = Table(stage=[member]).hearts(member).get("purple", 0)
    t = entering(ADDS_2_ENERGY, stage=[member, c.SHIKI_11], energy=7)
    assert t.hearts(member)["purple"] == before + 2


def test_bp4_022_gains_a_blade_for_each_energy_paid():
    t = performing(c.AQOURS_1, stage=["PL!SP-bp4-022"], until="yell")
    assert t.options == [0, 1, 2]
    t.choose(2)
    assert t.blades() == 3 and t.active_energy == 10


def test_bp4_023_turns_the_yell_purple():
    t = performing("PL!SP-bp4-023", stage=[FILLER], deck=[c.REN_4, c.AQOURS_1], until="heart_check")
    t.choose(0)
    assert t.yell_hearts == {"purple": 2}


@pytest.mark.parametrize(("theirs", "score"), [(c.RUBY_2, 7), (c.CHIKA_4, 6), (None, 6)])
def test_bp4_024_compares_the_centers(theirs, score):
    live = "PL!SP-bp4-024"
    t = performing(
        live, stage=["PL!SP-pb1-012", c.KANON_4], them={"stage": [None, theirs]}, until="yell"
    )
    t.choose(0)
    assert t.score(live) == score and t.blades("left") == 3


def test_bp4_027_rearranges_the_stage_at_once():
    t = performing("PL!SP-bp4-027", stage=[strong(c.KANON_4), c.MEI_4, c.REN_4])
    t.yes()
    t.choose("center")
    t.choose("right")
    assert t.stage == [c.REN_4, c.KANON_4, c.MEI_4]


def test_bp5_001_names_its_two_costs():
    t = Table(stage=["PL!SP-bp5-001"], hand=[FILLER])
    t.activate("PL!SP-bp5-001")
    first, second = map(str, t.legal_actions())
    assert "wait this" in first and "discard 1" in second


def test_bp5_001_pays_with_a_card_when_it_is_waiting():
    kanon = "PL!SP-bp5-001"
    assert not Table(stage=[waiting(kanon)]).can_activate(kanon)
    t = Table(stage=[waiting(kanon)], hand=[FILLER], active_energy=0)
    t.activate(kanon)
    assert t.hand == [] and t.active_energy == 1


@pytest.mark.parametrize("bare", [0, 1, 2])
def test_bp5_002_rewards_discards_without_blade_hearts(bare):
    keke, discards = "PL!SP-bp5-002", [FILLER] * bare + [c.KANON_4] * (2 - bare)
    t = Table(stage=[keke], deck=[*discards, c.AQOURS_1])
    t.activate(keke)
    t.pick(*discards)
    assert t.is_waiting(keke) == (bare == 0) and t.blades() == 3 + 2 * (bare == 2)


def test_bp5_003_readies_its_group_and_all_energy():
    stage = [waiting(c.KANON_4), "PL!SP-bp5-003", waiting(c.CHIKA_4)]
    t = performing(c.AQOURS_1, stage=stage, active_energy=0, until="yell")
    assert not t.is_waiting("left") and t.is_waiting("right") and t.active_energy == 12


def test_bp5_004_ignores_the_opponents_effects():
    sumire = "PL!SP-bp5-004"
    t = entering("PL!SP-bp5-010", "left", stage=[c.RIKO_11], them={"stage": [None, sumire]})
    t.choose("left")
    assert t.them.stage[0] == sumire and t.asking is None


def test_bp5_005_gains_blades_for_milled_liella_members():
    t = Table(stage=["PL!SP-bp5-005"], deck=[c.KANON_4, c.LIELLA_1, c.MEI_4])
    t.activate("PL!SP-bp5-005")
    assert t.blades() == 1 + 2


@pytest.mark.parametrize("baton", [True, False])
def test_bp5_005_misses_its_own_baton_partner_which_left_before_it_entered(baton):
    t = Table(hand=["PL!SP-bp5-005"], stage=[None, c.KANON_4])
    t.play("PL!SP-bp5-005", baton=baton)
    assert (t.asking is None) == baton


def test_bp5_005_sees_another_members_baton_partner():
    t = entering(c.MARI_13, stage=["PL!SP-bp5-005", c.KANON_4])
    t.yes()
    assert t.hand == [c.KANON_4]


def test_bp5_007_takes_one_card_of_a_group():
    t = entering("PL!SP-bp5-007", stage=BASE, hand=[FILLER], deck=[c.KANON_4, c.LIELLA_1, c.RUBY_2])
    t.pick(FILLER, c.KANON_4)
    assert t.offered == sorted([c.RUBY_2, FILLER])


@either_way
def test_bp5_017_costs_less_after_a_move(holds):
    t = Table(hand=["PL!SP-bp5-017"], stage=[{"card": c.KANON_4, "moved": holds}])
    assert t.price("PL!SP-bp5-017") == 9 - 2 * holds


@pytest.mark.parametrize(("paid", "score"), [(3, 6), (9, 8)])
def test_bp5_025_scores_for_every_four_energy(paid, score):
    t = performing("PL!SP-bp5-025", stage=[STAR])
    t.choose(paid)
    assert t.total_score == score and t.active_energy == 12 - paid


@pytest.mark.parametrize(("over", "blades"), [(c.TOMARI_13, 5), (c.MARI_13, 4)])
def test_bp7_001_goes_under_the_member_that_takes_over(over, blades):
    t = entering(over, stage=[None, "PL!SP-bp7-001"])
    assert t.under(over) == ["PL!SP-bp7-001"] and t.blades() == blades


def test_bp7_001_stays_in_the_waiting_room_without_a_baton_touch():
    t = Table(hand=[c.KANON_4], stage=[None, "PL!SP-bp7-001"])
    t.play(c.KANON_4, baton=False)
    assert t.waiting_room == ["PL!SP-bp7-001"]


def test_bp7_003_collects_members_that_cost_10_or_20():
    chisato = "PL!SP-bp7-003"
    stage = [STAR, {"card": chisato, "under": [FILLER] * 2}]
    assert not Table(stage=stage, hand=[FILLER]).can_activate(chisato)
    t = Table(stage=stage, hand=[c.AYUMU_KANON_KAHO, c.AQOURS_1])
    t.activate(chisato)
    assert t.blades(chisato) == 2 + 3 and len(t.hand) == 3
    t.perform(c.AQOURS_1)
    assert t.total_score == 2


def test_bp7_005_adds_frozen_energy_and_gains_at_most_two_blades():
    ren = "PL!SP-bp7-005"
    t = entering(ren, "left", stage=[c.BARE_KEKE_9, c.SHIKI_11], hand=[ADDS_2_ENERGY], energy=7)
    t.yes()
    assert t.energy == 8 and t.blades(ren) == 3
    t.play(ADDS_2_ENERGY)
    assert t.energy == 10 and t.blades(ren) == 4
    t.go_to("main")
    assert (t.energy, t.active_energy) == (11, 10)


@either_way
def test_bp7_006_scores_after_bp7_022_returns_energy(holds):
    t = Table(stage=[STAR, "PL!SP-bp7-006", "PL!SP-bp7-022"], hand=[c.AQOURS_1])
    if holds:
        t.activate("PL!SP-bp7-022")
        t.choose("left")
    t.perform(c.AQOURS_1)
    assert t.total_score == 1 + holds


def test_bp7_008_readies_when_it_moves():
    t = Table(stage=[c.MOVER, waiting("PL!SP-bp7-008")])
    t.activate(c.MOVER)
    t.choose("center")
    assert not t.is_waiting("PL!SP-bp7-008")


def test_bp7_011_trades_the_hand_for_six():
    t = entering("PL!SP-bp7-011", hand=[c.KANON_4, c.MEI_4])
    t.yes()
    assert t.hand == [FILLER] * 6


def test_bp7_012_needs_one_card_of_each_unit():
    assert entering("PL!SP-bp7-012", waiting_room=[c.KANON_4, c.MEI_4, c.REN_4]).asking is None
    t = entering("PL!SP-bp7-012", waiting_room=[c.KANON_4, c.MEI_4, c.REN_4, c.CHISATO_4])
    t.pick(c.REN_4, c.MEI_4)
    assert t.deck[-3:] == [c.REN_4, c.MEI_4, c.CHISATO_4] and t.hand == [FILLER]


@pytest.mark.parametrize("members", [8, 9])
def test_bp7_028_buries_exactly_nine_members(members):
    room = ([c.KANON_4, c.MEI_4, c.REN_4] * 3)[:members]
    t = performing("PL!SP-bp7-028", stage=[c.RUBY_2], waiting_room=room, until="yell")
    while t.asking:
        t.pick(t.offered[0])
    assert (t.blades(), len(t.deck)) == ((1, 29) if members == 9 else (0, 20))


@either_way
def test_pb1_003_rotates_both_stages(holds):
    chisato, left = "PL!SP-pb1-003", c.CHISATO_4 if holds else c.KANON_4
    theirs = [c.RUBY_2, c.KANAN_2, c.CHIKA_4]
    t = entering(chisato, stage=[left], them={"stage": theirs})
    assert t.stage == ([chisato, None, left] if holds else [left, chisato, None])
    assert t.them.stage == (theirs[1:] + theirs[:1] if holds else theirs)


def test_pb2_000_counts_partners_that_a_refresh_has_taken():
    t = entering("PL!SP-pb2-000", stage=[c.BARE_KEKE_9, c.BARE_MEI_9], energy=0, filler=1)
    assert len(t.hand) == 2 and t.blades("center") == 6 + 4


@pytest.mark.parametrize("option", [0, 1])
def test_pb2_001_plays_or_takes_the_revealed_member(option):
    t = entering(
        "PL!SP-pb2-001", stage=[c.RUBY_2, c.RIKO_11], hand=[FILLER], deck=[c.KANON_4, c.MEI_4]
    )
    t.pick(FILLER, c.KANON_4)
    t.choose(option)
    assert (t.stage[2], t.hand) == ((None, [c.KANON_4]) if option else (c.KANON_4, []))
    assert c.MEI_4 in t.waiting_room and len(t.deck) == 17


@pytest.mark.parametrize(("card", "holds"), [(c.BARE_KEKE_9, True), (c.KANON_4, False)])
def test_pb2_002_takes_both_modes_for_a_member_without_a_blade_heart(card, holds):
    t = Table(stage=["PL!SP-pb2-002", c.KANON_4], hand=[card], energy=3)
    t.activate("PL!SP-pb2-002")
    t.choose(0)
    if holds:
        t.choose(1)
    assert t.energy == 4 and t.hearts(c.KANON_4).get("purple", 0) == 2 * holds


@pytest.mark.parametrize(("mover", "total"), [("PL!SP-bp4-013", 2), ("PL!S-bp7-018", 1)])
def test_pb2_003_scores_if_a_liella_card_moved_it(mover, total):
    t = entering(mover, "right", stage=[STAR, "PL!SP-pb2-003"], hand=[c.AQOURS_1])
    if total == 2:
        t.choose("center")
    else:
        t.pick(mover)
    t.perform(c.AQOURS_1)
    assert t.stage[2] == "PL!SP-pb2-003" and t.total_score == total


@pytest.mark.parametrize(("energy", "drawn"), [(9, 1), (8, 0)])
def test_pb2_004_draws_for_a_raised_score(energy, drawn):
    assert (
        len(performing("PL!SP-sd1-026", stage=[STAR, "PL!SP-pb2-004"], energy=energy).hand) == drawn
    )


def test_pb2_005_borrows_a_limited_ability_from_its_partner():
    ren = "PL!SP-pb2-005"
    t = entering(ren, stage=[None, c.MOVER])
    assert t.under(ren) == [c.MOVER]
    t.activate(c.MOVER)
    t.choose("left")
    assert t.stage[0] == ren and t.under(ren) == [c.MOVER]
    t = Table(stage=[{"card": ren, "under": [ADDS_ENERGY]}], energy=6)
    t.activate(ADDS_ENERGY)
    assert t.energy == 7 and not t.can_activate(ADDS_ENERGY)


def test_pb2_005_retires_itself_for_a_borrowed_cost():
    ren, retiring = "PL!SP-pb2-005", "PL!SP-bp4-018"
    t = Table(stage=[{"card": ren, "under": [retiring]}])
    t.activate(retiring)
    assert t.hand == [ren] and t.waiting_room == [retiring]


def test_pb2_006_grows_when_a_live_succeeds():
    t = performing(c.AQOURS_1, stage=[STAR, "PL!SP-pb2-006"], waiting_room=[c.KANON_4])
    t.yes()
    assert t.under("center") == [c.KANON_4] and t.cost("center") == 3


@pytest.mark.parametrize(("bare", "total"), [(1, 1), (3, 2), (6, 3)])
def test_pb2_008_scores_at_most_two(bare, total):
    t = performing(c.AQOURS_1, stage=[strong("PL!SP-pb2-008")], deck=[c.BARE_KEKE_9] * bare)
    assert t.total_score == total


def test_pb2_009_waits_a_member_with_two_fewer_base_blades():
    t = entering("PL!SP-pb2-009", stage=[c.SHIKI_11], them={"stage": [c.CHIKA_4, "PL!S-bp3-013"]})
    t.pick(c.SHIKI_11)
    assert t.them.is_waiting("left") and not t.them.is_waiting("center")


@pytest.mark.parametrize(("card", "drawn"), [(c.BARE_KEKE_9, 1), (c.REN_4, 0)])
def test_pb2_013_draws_for_a_card_without_a_blade_heart(card, drawn):
    t = entering("PL!SP-pb2-013", hand=[card], energy=10)
    t.pick(card)
    assert t.energy == 11 and len(t.hand) == drawn


def test_pb2_018_readies_energy_for_other_catchu_names():
    t = performing(
        c.AQOURS_1, stage=["PL!SP-pb2-018", c.MEI_4, c.KANON_4], active_energy=0, until="yell"
    )
    assert t.active_energy == 1


def test_pb2_020_extends_the_yell():
    t = performing(c.AQOURS_1, stage=["PL!SP-pb2-020"], hand=[c.LIELLA_1], until="heart_check")
    t.pick(c.LIELLA_1)
    assert len(t.yell) == 2 + 2


@pytest.mark.parametrize(("area", "blades"), [("center", 9), ("right", 5)])
def test_pb2_022_gains_blades_when_its_unit_moves_to_the_center(area, blades):
    t = Table(stage=["PL!SP-bp7-022", None, "PL!SP-pb2-022"])
    t.activate("PL!SP-bp7-022")
    t.choose(area)
    if area == "center":
        t.yes()
    assert t.blades("PL!SP-pb2-022") == blades


@pytest.mark.parametrize(("member", "score"), [("PL!SP-pb1-001", 3), (c.KANON_4, 2)])
def test_pb2_046_silences_members_and_scores_for_one(member, score):
    t = performing("PL!SP-pb2-046", stage=[STAR, member], hand=[FILLER], active_energy=0)
    assert t.hand == [FILLER] and t.total_score == score


@pytest.mark.parametrize(("third", "names"), [(c.SUMIRE_4, 3), (c.KANON_2, 2)])
def test_pb2_048_trades_needs_for_each_catchu_name(third, names):
    live = "PL!SP-pb2-048"
    printed = performing(live, until="yell").needs(live)
    t = performing(live, stage=[c.KANON_4, c.MEI_4, third], until="yell")
    assert t.needs(live)["red"] == printed["red"] + names
    assert t.needs(live).get("any", 0) == printed["any"] - 2 * names
    assert t.score(live) == 6 + (names == 3)


@pytest.mark.parametrize(("energy", "drawn"), [(5, 0), (11, 1), (12, 2)])
def test_sd1_001_draws_for_every_six_energy(energy, drawn):
    t = Table(hand=["PL!SP-sd1-001"], stage=BASE, energy=energy)
    t.play("PL!SP-sd1-001")
    assert len(t.hand) == drawn

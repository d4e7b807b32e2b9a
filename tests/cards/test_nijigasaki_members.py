"""The less common PL!N members. Those that rulings cover are in tests/rulings."""

import pytest

from tests.support import example_cards as cards
from tests.support.play import FILLER, STAR, Table
from tests.support.series_cards import (
    AYUMU,
    CHEAP_EMMA,
    DEAR_SETSUNA,
    DEAR_SHIORIKO,
    EMMA,
    KANATA,
    KARIN,
    KASUMI,
    RINA,
    SETSUNA,
    SONG_1,
    SONG_2,
    SONG_3,
    SONGS,
)
from tests.support.setups import entering, setting, strong, waiting

either_way = pytest.mark.parametrize("holds", [True, False])


def test_bp1_002_returns_only_from_the_waiting_room():
    kasumi = "PL!N-bp1-002"
    assert not Table(stage=[kasumi], hand=[kasumi, EMMA]).can_activate(kasumi)
    t = Table(waiting_room=[kasumi], hand=[EMMA], deck=[AYUMU, KARIN, RINA])
    t.activate(kasumi)
    t.choose("right")
    t.pick(RINA, AYUMU)
    t.decline()
    assert t.stage[2] == kasumi and t.active_energy == 10
    assert t.deck[:3] == [RINA, AYUMU, FILLER] and t.waiting_room == sorted([EMMA, KARIN])


def test_bp1_006_has_two_abilities_with_a_use_each():
    kanata = "PL!N-bp1-006"
    t = Table(stage=[kanata], hand=[EMMA])
    t.activate(kanata)
    t.choose(1)
    assert len(t.hand) == 2 and t.active_energy == 10
    t.activate(kanata)
    t.pick(EMMA)
    assert t.active_energy == 10 and not t.can_activate(kanata)


def test_bp1_008_trades_a_member_for_a_cheaper_one():
    t = Table(stage=["PL!N-bp1-008"], hand=[KANATA], waiting_room=[FILLER, AYUMU, EMMA, SONG_1])
    t.activate("PL!N-bp1-008")
    assert t.offered == sorted([AYUMU, EMMA])


def test_bp1_011_digs_to_the_first_live():
    t = entering("PL!N-bp1-011", hand=[EMMA], deck=[AYUMU, SONG_1, SONG_2])
    t.pick(EMMA)
    assert t.hand == [SONG_1] and t.deck[0] == SONG_2 and t.waiting_room == [AYUMU, EMMA]


@either_way
def test_bp1_012_needs_a_nijigasaki_live_among_three(holds):
    lives = [cards.SCORE_1, cards.SCORE_2, SONG_1 if holds else cards.SCORE_3]
    t = setting(*lives, stage=["PL!N-bp1-012"], until="yell")
    assert t.hearts().get("wild", 0) == 2 * holds and t.blades() == 4 + 2 * holds


def test_bp3_002_gives_the_chosen_colour_to_another_member():
    t = setting(SONG_1, stage=["PL!N-bp3-002", AYUMU, FILLER], until="yell")
    t.pick(FILLER)
    t.choose("blue")
    assert t.hearts(AYUMU) == {"pink": 1, "red": 1, "blue": 1}


def test_bp3_003_uses_a_discarded_members_enter_ability_and_pays_its_cost():
    t = entering("PL!N-bp3-003", hand=[EMMA], waiting_room=["PL!N-bp1-007"], deck=[AYUMU])
    t.pick(EMMA, AYUMU)
    assert t.hand == [AYUMU]


def test_bp3_003_gains_nothing_that_the_discarded_member_would():
    t = entering("PL!N-bp3-003", waiting_room=["PL!N-sd2-019"])
    assert t.resolved("PL!N-sd2-019") == 1 and t.hearts()["blue"] == 1


@pytest.mark.parametrize(("entries", "total"), [(1, 1), (2, 2)])
def test_bp3_005_scores_after_two_entries(entries, total):
    assert setting(SONG_1, stage=["PL!N-bp3-005"], entries=entries).total_score == total


def test_bp3_005_draws_nothing_for_a_fourth_entry():
    assert entering(AYUMU, stage=["PL!N-bp3-005"], entries=3).hand == []


@either_way
def test_bp3_007_makes_way_for_a_setsuna_with_energy_under_her(holds):
    t = Table(stage=[None, None, "PL!N-bp3-007"], hand=[DEAR_SETSUNA if holds else AYUMU])
    t.activate("PL!N-bp3-007")
    if holds:
        t.pick(DEAR_SETSUNA)
        t.choose("waiting")
        assert t.energy_under("right") == 1
    assert t.stage[2] == (DEAR_SETSUNA if holds else None) and t.energy == 12 - holds


@either_way
def test_bp3_008_and_the_member_that_she_readies_gain_green(holds):
    stage = ["PL!N-bp3-008", waiting(AYUMU) if holds else AYUMU]
    t = setting(SONG_1, hand=[FILLER], stage=stage, until="yell")
    t.pick(FILLER)
    assert not t.is_waiting(AYUMU) and t.hearts(AYUMU).get("green", 0) == holds
    assert t.hearts("left")["green"] == 2 + holds


@pytest.mark.parametrize(
    ("pair", "outcome"),
    [
        ((CHEAP_EMMA, AYUMU), (2, 0, 1)),
        ((EMMA, AYUMU), (1, 1, 1)),
        (("PL!N-bp5-008", DEAR_SHIORIKO), (1, 0, 2)),
        ((KANATA, AYUMU), (1, 0, 1)),
    ],
)
def test_bp3_009_is_rewarded_by_the_total_cost_put_back(pair, outcome):
    t = setting(SONG_1, stage=["PL!N-bp3-009"], waiting_room=list(pair), until="yell")
    t.pick(pair[0])
    assert t.deck[-2:] == list(pair)
    assert (len(t.hand), t.hearts().get("wild", 0), t.total_score) == outcome


def test_bp3_010_buries_the_opponents_members_in_their_own_deck():
    them = {"waiting_room": [AYUMU, EMMA, KARIN, SONG_2]}
    t = setting(SONG_1, stage=["PL!N-bp3-010"], them=them, until="yell")
    t.choose("opponent")
    assert t.to_move == 0 and SONG_2 not in t.offered
    t.pick(KARIN, AYUMU)
    assert t.them.deck[-2:] == [KARIN, AYUMU] and t.deck[-1] == FILLER


@pytest.mark.parametrize(
    ("rival", "extra"),
    [
        (CHEAP_EMMA, 0),
        (AYUMU, 1),
        (KASUMI, 2),
        ("PL!N-bp7-014", 3),
        ("PL!N-sd1-023", 0),
    ],
)
def test_bp3_011_gains_a_blade_for_each_likeness_to_a_rival_who_is_not_mia(rival, extra):
    assert entering("PL!N-bp3-011", them={"stage": [rival]}).blades() == 1 + extra


def test_bp3_014_recolours_her_base_hearts_and_keeps_gained_ones():
    stage = [{"card": "PL!N-bp3-014", "gained": {"yellow": 2}}]
    t = setting(SONG_1, stage=stage, until="yell")
    assert t.options == ["pink", "yellow", "green"]
    t.choose("green")
    assert t.hearts() == {"yellow": 2, "green": 1}


@either_way
def test_bp4_001_catches_up_on_energy(holds):
    t = setting(SONG_1, stage=[strong("PL!N-bp4-001")], energy=5, them={"energy": 5 + holds})
    assert (t.energy, t.active_energy) == (5 + holds, 5)


@either_way
def test_bp4_002_may_discard_the_opponents_top_card(holds):
    t = setting(SONG_1, stage=["PL!N-bp4-002"], them={"deck": [AYUMU]}, until="yell")
    t.choose("opponent")
    assert t.to_move == 0
    t.yes() if holds else t.decline()
    assert t.them.waiting_room == [AYUMU] * holds and t.waiting_room == []


def test_bp4_004_stacks_a_member_for_each_waiting_rival():
    karin, them = "PL!N-bp4-004", {"stage": [waiting(DEAR_SETSUNA), KANATA, DEAR_SHIORIKO]}
    t = setting(SONG_1, stage=[karin], waiting_room=[AYUMU, EMMA, RINA], them=them, until="yell")
    t.choose(0)
    assert t.offered == [KANATA]
    t.pick(KANATA, RINA, AYUMU)
    assert t.deck[:2] == [RINA, AYUMU] and t.waiting_room == [EMMA] and len(t.hand) == 2


@pytest.mark.parametrize(("called", "waits"), [(AYUMU, True), ("PL!N-bp1-005", False)])
def test_bp4_006_waits_if_the_member_that_she_plays_has_a_blade_heart(called, waits):
    t = entering("PL!N-bp4-006", hand=[called], stage=[None, KANATA])
    t.yes()
    t.pick(called)
    t.choose("left")
    assert t.stage[0] == called and t.is_waiting("center") == waits


def test_bp4_007_lets_each_player_take_a_live():
    them = {"waiting_room": [SONG_2, SONG_3]}
    t = entering("PL!N-bp4-007", stage=[None, AYUMU], waiting_room=[SONG_1], them=them)
    assert t.hand == [SONG_1] and t.to_move == 1
    t.pick(SONG_3)
    assert t.them.hand == [SONG_3]


def test_bp4_007_gives_both_players_energy():
    t = setting(SONG_1, stage=["PL!N-bp4-007"], energy=4, them={"energy": 6})
    assert (t.energy, t.active_energy, t.them.energy, t.them.active_energy) == (5, 4, 7, 6)


@pytest.mark.parametrize(("rival", "cheaper"), [(DEAR_SHIORIKO, True), ("PL!N-bp3-019", False)])
def test_bp4_009_draws_if_her_stage_is_the_cheaper(rival, cheaper):
    t = setting(SONG_1, stage=["PL!N-bp4-009"], them={"stage": [rival]}, until="yell")
    assert len(t.hand) == 1 + cheaper


def test_bp4_010_swaps_a_successful_live():
    t = entering("PL!N-bp4-010", success=[SONG_1], waiting_room=[SONG_3, cards.SCORE_3])
    t.pick(SONG_1)
    assert t.offered == sorted([SONG_1, SONG_3])
    t.pick(SONG_3)
    assert t.success == [SONG_3]
    assert entering("PL!N-bp4-010", waiting_room=[SONG_3]).success == []


@pytest.mark.parametrize(("won", "green"), [("PL!N-bp7-025", 2), (SONG_2, 1)])
def test_bp4_010_gains_green_for_a_live_whose_name_has_succeeded(won, green):
    t = setting(SONG_1, stage=["PL!N-bp4-010"], success=[won], until="yell")
    assert t.hearts()["green"] == green


@either_way
def test_bp4_011_mills_and_takes_one_of_three_different_lives(holds):
    deck = [*[FILLER] * 4, SONG_1, SONG_2, SONG_3 if holds else "PL!N-bp7-025"]
    t = setting(cards.SCORE_1, stage=[strong("PL!N-bp4-011")], deck=deck)
    assert len(t.waiting_room) == 5 and len(t.offered) == 3 * holds


@pytest.mark.parametrize(("won", "total"), [([SONG_3, SONG_3], 2), ([SONG_3, SONG_2], 1)])
def test_bp4_012_scores_while_the_opponents_successes_total_6(won, total):
    assert setting(SONG_1, stage=["PL!N-bp4-012"], them={"success": won}).total_score == total


def test_bp4_018_cycles_when_made_to_wait_in_her_main_phase_only():
    kanata = "PL!N-bp4-018"
    t = Table(stage=[kanata, "PL!N-bp3-008"])
    t.activate("PL!N-bp3-008")
    t.yes()
    assert t.resolved(kanata) == 1 and t.waiting_room == [FILLER]
    t = entering("PL!N-sd2-021", them={"stage": [kanata]})
    assert t.them.is_waiting(kanata) and t.asking is None


@pytest.mark.parametrize(
    ("yell", "pink", "total"),
    [
        ([AYUMU, SETSUNA, SONG_1], 0, 1),
        ([AYUMU, SETSUNA, SONG_2], 1, 1),
        ([AYUMU, SETSUNA, KASUMI, EMMA, KARIN, SONG_2], 1, 2),
    ],
)
def test_bp5_001_counts_kinds_of_blade_heart(yell, pink, total):
    stage = [strong("PL!N-bp5-001", blades=2)]
    t = setting(SONG_1, stage=stage, deck=[FILLER, *yell], until="heart_check")
    t.yes()
    assert (t.hearts().get("pink", 0), t.total_score) == (pink, total)


@pytest.mark.parametrize(
    ("mine", "theirs", "total"),
    [(KANATA, KANATA, 2), (DEAR_SHIORIKO, None, 1), (None, DEAR_SHIORIKO, 1)],
)
def test_bp5_002_scores_with_more_hearts_than_everyone_else(mine, theirs, total):
    t = setting(SONG_1, stage=["PL!N-bp5-002", mine], them={"stage": [theirs]})
    assert t.total_score == total


@pytest.mark.parametrize("energy", [2, 3])
def test_bp5_003_buys_a_live_for_its_score(energy):
    t = Table(stage=["PL!N-bp5-003"], hand=[SONG_3], energy=energy)
    t.activate("PL!N-bp5-003")
    if energy == 3:
        t.yes()
    assert (t.hand, t.active_energy) == (([SONG_3], 0) if energy == 3 else ([], 2))


def test_bp5_004_waits_herself_for_a_rival_with_exactly_four_base_blades():
    four = "PL!N-bp3-019"
    them = {"stage": [strong(KANATA, blades=1), strong(four, blades=1), DEAR_SHIORIKO]}
    t = entering("PL!N-bp5-004", them=them)
    t.yes()
    assert t.is_waiting("center")
    assert [card for card in t.them.stage if t.them.is_waiting(card)] == [four]


@pytest.mark.parametrize(
    ("successor", "active", "drawn"),
    [("PL!N-bp5-008", 12, 0), ("PL!N-bp7-003", 8, 1), (DEAR_SHIORIKO, 6, 0), (KANATA, 12, 0)],
)
def test_bp5_005_rewards_a_dear_successor_without_a_blade_heart(successor, active, drawn):
    t = entering(successor, stage=[None, "PL!N-bp5-005"])
    assert (t.active_energy, len(t.hand)) == (active, drawn)


def test_bp5_005_gives_nothing_without_a_baton_touch():
    t = Table(hand=["PL!N-bp5-008"], stage=[None, "PL!N-bp5-005"])
    t.play("PL!N-bp5-008", baton=False)
    assert t.active_energy == 2


@either_way
def test_bp5_006_falls_asleep_in_company_and_stays_so(holds):
    t = setting(SONG_1, stage=["PL!N-bp5-006", AYUMU if holds else None])
    t.go_to("main")
    assert t.turn == 4 and t.is_waiting("left") == holds


@pytest.mark.parametrize(("live", "total"), [("PL!N-bp1-025", 2), (SONG_1, 0)])
def test_bp5_010_loses_a_point_for_two_surplus_hearts(live, total):
    assert setting(live, stage=["PL!N-bp5-010"]).total_score == total


def test_bp5_010_gains_a_point_for_no_surplus_and_never_goes_below_0():
    exact = {"card": "PL!N-bp5-010", "gained": {"green": -2}}
    assert setting(SONG_1, stage=[exact]).total_score == 2
    t = setting(SONG_1, stage=["PL!N-bp5-010"], effects={"total_score": -1})
    assert t.total_score == 0


@pytest.mark.parametrize(
    ("mode", "lives", "taken"),
    [
        (0, [SONG_1, SONG_2, SONG_3], 1),
        (0, [SONG_1, SONG_1, SONG_3], 0),
        (1, [SONG_1, cards.SCORE_1, cards.SCORE_2], 2),
        (1, [SONG_1, SONG_2, cards.SCORE_2], 0),
    ],
)
def test_bp5_011_takes_lives_for_different_names_or_groups(mode, lives, taken):
    t = entering("PL!N-bp5-011", waiting_room=lives)
    t.choose(mode)
    t.pick(*lives[:taken])
    assert t.asking is None and len(t.hand) == taken


@either_way
def test_bp5_012_adds_one_more_energy_than_is_under_her_if_she_leads(holds):
    theirs = [] if holds else [SONG_1]
    stage = [{"card": "PL!N-bp5-012", "energy_under": 2}]
    them = {"hand": theirs, "stage": [STAR]}
    assert setting(SONG_1, stage=stage, energy=4, theirs=theirs, them=them).energy == 4 + 3 * holds


@either_way
def test_bp5_013_looks_for_energy_under_any_member(holds):
    stage = ["PL!N-bp5-013", {"card": KARIN, "energy_under": int(holds)}]
    assert setting(SONG_1, stage=stage, until="yell").hearts()["pink"] == 1 + holds


def test_bp5_021_puts_a_live_fourth_from_the_top():
    t = entering("PL!N-bp5-021", waiting_room=[SONG_1])
    t.pick(SONG_1)
    assert t.deck.index(SONG_1) == 3


def test_bp7_001_replaces_energy_from_the_zone_but_not_from_the_deck():
    t = Table(stage=["PL!N-bp7-001", "PL!N-bp5-008"], energy=5)
    t.activate("PL!N-bp5-008")
    t.yes()
    assert (t.energy, t.active_energy) == (5, 4)
    t = entering("PL!N-bp7-017", stage=["PL!N-bp7-001"], energy=5)
    t.yes()
    t.pick("PL!N-bp7-001")
    assert t.energy_under("left") == 1 and t.energy == 5 and t.asking is None


@pytest.mark.parametrize(("third", "taken"), [(RINA, True), (AYUMU, False)])
def test_bp7_002_needs_three_members_of_her_unit(third, taken):
    t = entering("PL!N-bp7-002", stage=[EMMA, KASUMI, third])
    assert t.hand == [KASUMI] * taken


def test_bp7_003_takes_on_the_hearts_of_the_member_put_under_her():
    shizuku = "PL!N-bp7-003"
    assert not Table(stage=[shizuku], filler=4).can_activate(shizuku)
    t = Table(stage=[shizuku], deck=[KANATA, "LL-bp1-001"])
    t.activate(shizuku)
    assert t.under(shizuku) == [KANATA] and t.hearts() == {"yellow": 1, "blue": 1, "purple": 2}
    t.go_to("main")
    assert t.under(shizuku) == [KANATA] and t.hearts() == {}


@pytest.mark.parametrize("under", [0, 1])
def test_bp7_004_reaches_further_with_more_energy_under_her(under):
    t = Table(stage=[{"card": "PL!N-bp7-004", "energy_under": under}], them={"stage": [KANATA]})
    t.activate("PL!N-bp7-004")
    assert t.them.is_waiting(KANATA) == bool(under)


def test_bp7_005_needs_the_other_half_of_diverdiva():
    assert entering("PL!N-bp7-005", stage=["PL!N-bp1-017"], energy=11).asking is None
    t = entering("PL!N-bp7-005", stage=[KARIN], energy=11)
    t.choose(1)
    t.pick(KARIN)
    assert t.energy_under(KARIN) == 1 and t.energy_deck == 0


def test_bp7_006_mills_twice_a_turn_for_a_live_or_a_member_without_a_blade_heart():
    kanata = "PL!N-bp7-006"
    t = Table(stage=[kanata], deck=[AYUMU, FILLER, cards.SCORE_1, KANATA], energy=0)
    t.activate(kanata)
    assert t.asking is None
    t.activate(kanata)
    t.choose(1)
    assert t.blades() == 7 and not t.can_activate(kanata)
    t = Table(stage=[kanata], deck=[SONG_2], active_energy=0)
    t.activate(kanata)
    t.choose(0)
    assert t.active_energy == 2


def test_bp7_006_reorders_four_cards():
    t = Table(stage=["PL!N-bp7-006"], deck=[AYUMU, EMMA, KARIN, RINA])
    t.activate("PL!N-bp7-006")
    t.choose(0)
    t.pick(KARIN, RINA, AYUMU)
    assert t.deck[:4] == [KARIN, RINA, AYUMU, EMMA]


@pytest.mark.parametrize(("energy", "red"), [(5, 3), (6, 3), (9, 6)])
def test_bp7_007_gains_red_for_energy_under_her_and_above_6(energy, red):
    t = setting(SONG_1, stage=[{"card": "PL!N-bp7-007", "energy_under": 2}], energy=energy)
    assert t.energy_under("left") == 3 and t.hearts()["red"] == red + 1


@pytest.mark.parametrize("picks", [[], [KANATA, FILLER]])
def test_bp7_008_readies_energy_for_each_member_put_back(picks):
    t = entering("PL!N-bp7-008", stage=[None, AYUMU], waiting_room=[KANATA, FILLER])
    assert AYUMU not in t.offered
    t.pick(*picks) if picks else t.decline()
    assert t.active_energy == 1 + len(picks) and t.deck[20:] == picks


def test_bp7_010_plays_a_waiting_member_into_an_empty_area():
    t = Table(stage=["PL!N-bp7-010", EMMA], waiting_room=[CHEAP_EMMA, AYUMU])
    t.activate("PL!N-bp7-010")
    assert t.stage[2] == CHEAP_EMMA and t.is_waiting("right")


def test_bp7_011_is_cheaper_for_shuffling_the_discarded_members_back():
    mia = "PL!N-bp7-011"
    assert not Table(hand=[mia], waiting_room=[SONG_1]).can_play(mia)
    t = entering(mia, waiting_room=[AYUMU, EMMA, SONG_1])
    assert t.active_energy == 1 and t.cost(mia) == 13
    assert t.waiting_room == [SONG_1] and sorted(t.deck[-2:]) == [AYUMU, EMMA]


def test_bp7_011_comes_to_hand_from_among_cards_looked_at_but_not_from_the_hand():
    mia = "PL!N-bp7-011"
    t = entering("PL!N-pb1-016", hand=[EMMA], deck=[mia])
    t.pick(EMMA)
    assert t.hand == [mia]
    t = entering("PL!N-bp1-014", hand=[mia])
    t.pick(mia)
    assert t.asking is None and t.waiting_room == [mia]


def test_bp7_014_takes_a_live_as_she_leaves():
    assert entering(KANATA, stage=[None, "PL!N-bp7-014"], waiting_room=[SONG_1]).hand == [SONG_1]


@pytest.mark.parametrize(("successor", "under"), [(KANATA, 1), (FILLER, 0)])
def test_bp7_019_leaves_energy_under_a_nijigasaki_successor(successor, under):
    t = entering(successor, stage=[None, "PL!N-bp7-019"], energy=5)
    assert t.energy_under("center") == under and t.energy == 5


def test_bp7_020_ignores_the_blade_hearts_of_lives():
    assert "green" not in entering("PL!N-bp7-020", deck=[EMMA, cards.YELLS_DRAW]).hearts()


def test_bp7_022_readies_a_member_in_the_live_phase_only():
    shioriko, kanata = "PL!N-bp7-022", "PL!N-pb1-006"
    t = Table(stage=[shioriko, kanata], hand=[EMMA])
    t.activate(kanata)
    assert t.asking is None and t.is_waiting(kanata)
    t = setting(SONG_1, stage=[shioriko, "PL!N-sd2-006"], until="yell")
    t.pick("PL!N-sd2-006", FILLER)
    assert not t.is_waiting("center") and t.yell_size == 2 + 2 + 2


@pytest.mark.parametrize(("other", "taken"), [(DEAR_SETSUNA, [SONG_1]), (KANATA, [])])
def test_pb1_001_needs_another_member_of_cost_11(other, taken):
    t = entering("PL!N-pb1-001", hand=[SONG_1], stage=[other])
    t.pick(SONG_1)
    assert t.hand == taken


@either_way
def test_pb1_002_scores_with_two_energy_under_her(holds):
    t = entering("PL!N-pb1-002", hand=[SONG_1], stage=[None, CHEAP_EMMA], energy=11)
    t.yes() if holds else t.decline()
    t.perform(SONG_1)
    assert t.total_score == 1 + holds


@pytest.mark.parametrize(("top", "moves"), [(KANATA, True), (DEAR_SETSUNA, False), (SONG_2, False)])
def test_pb1_004_takes_a_cheap_member_and_moves_at_the_price_of_her_blades(top, moves):
    t = setting(SONG_1, stage=["PL!N-pb1-004"], deck=[FILLER, top], until="yell")
    if moves:
        t.choose("right")
    assert top in (t.hand if moves else t.waiting_room) and t.blades() == (2 if moves else 4)


@pytest.mark.parametrize(
    ("member", "price"), [(waiting(AYUMU), 15), (AYUMU, 17), (waiting(FILLER), 17)]
)
def test_pb1_008_is_cheaper_beside_a_waiting_nijigasaki_member(member, price):
    assert Table(hand=["PL!N-pb1-008"], stage=[member]).price("PL!N-pb1-008") == price


@pytest.mark.parametrize(("decoy", "holds"), [(KANATA, True), (AYUMU, False)])
def test_pb1_009_is_rewarded_for_a_set_member_without_a_blade_heart(decoy, holds):
    t = setting(SONG_1, decoy, stage=["PL!N-pb1-009"], until="yell")
    assert len(t.hand) == 2 + holds and set(t.hearts().values()) == {2 + holds}


def test_pb1_010_may_stack_two_lives():
    t = entering("PL!N-pb1-010", waiting_room=[*SONGS[:3], cards.SCORE_1])
    t.choose(1)
    assert t.offered == sorted(SONGS[:3])
    t.pick(SONG_3, SONG_1)
    assert t.deck[:3] == [SONG_3, SONG_1, FILLER]


def test_pb1_011_turns_energy_into_a_blade_and_a_live():
    t = Table(stage=["PL!N-pb1-011"], waiting_room=[SONG_1])
    assert t.blades() == 5
    t.activate("PL!N-pb1-011")
    assert t.blades() == 6 and t.hand == [SONG_1]


@pytest.mark.parametrize(("old", "drawn"), [(KASUMI, 1), (AYUMU, 0)])
def test_pb1_014_draws_after_taking_over_from_kasumi(old, drawn):
    assert len(entering("PL!N-pb1-014", stage=[None, old]).hand) == drawn


@pytest.mark.parametrize(
    ("hand", "other", "looks"),
    [([EMMA], AYUMU, True), ([], AYUMU, True), ([SONG_2], AYUMU, False), ([EMMA], None, False)],
)
def test_pr_003_looks_for_a_live_if_the_hand_has_none(hand, other, looks):
    t = Table(hand=hand, stage=["PL!N-PR-003", other], deck=[SONG_1])
    t.activate("PL!N-PR-003")
    assert t.game.position()["players"][0].get("exposed", []) == hand
    assert (t.offered == [SONG_1]) == looks


def test_pr_021_takes_a_cheap_member_or_a_low_live_from_the_yell():
    yell = [CHEAP_EMMA, SONG_2, AYUMU, SONG_3]
    t = setting(SONG_1, stage=[strong("PL!N-PR-021", blades=1)], deck=[FILLER, *yell])
    t.pick(FILLER)
    assert t.offered == sorted(yell[:2])


@pytest.mark.parametrize(("answer", "blades"), [(0, 4), (1, 2)])
def test_pr_022_offers_a_punch_after_the_opponents_failure(answer, blades):
    assert entering("PL!N-PR-022", them={"last_result": "succeeded"}).asking is None
    t = entering("PL!N-PR-022", them={"stage": [AYUMU, EMMA], "last_result": "failed"})
    t.yes()
    assert t.to_move == 1
    t.choose(answer)
    assert t.them.blades() == blades and t.blades() == 1


@pytest.mark.parametrize(("third", "green"), [(KARIN, 2), (SONG_2, 1)])
def test_pr_023_needs_three_yelled_members_of_one_group(third, green):
    deck = [FILLER, AYUMU, EMMA, third]
    t = setting(SONG_1, stage=["PL!N-PR-023"], deck=deck, until="heart_check")
    t.yes()
    assert t.hearts()["green"] == green


@pytest.mark.parametrize(("theirs", "blades"), [(2, 6), (1, 4)])
def test_pr_024_counts_both_success_zones(theirs, blades):
    t = Table(stage=["PL!N-PR-024"], success=SONGS[:2], them={"success": SONGS[:theirs]})
    assert t.blades() == blades


def test_pr_025_draws_for_two_baton_touches_a_turn():
    t = entering("PL!N-PR-025", hand=[EMMA, KARIN], stage=[AYUMU, DEAR_SHIORIKO, RINA])
    t.play(EMMA, "left")
    t.play(KARIN, "right")
    assert t.asking is None and t.hand == [FILLER] * 2
    assert entering(EMMA, stage=["PL!N-PR-025"]).hand == []


def test_pr_026_borrows_the_live_success_ability_of_the_member_under_her():
    rina, ayumu = "PL!N-PR-026", "PL!N-bp4-001"
    t = entering(rina, hand=[SONG_1], stage=[None, DEAR_SETSUNA], waiting_room=[ayumu], energy=4)
    t.perform(SONG_1)
    assert t.under(rina) == [ayumu] and t.energy == 5
    assert setting(SONG_1, stage=[{"card": rina, "under": ["PL!N-bp5-012"]}], energy=4).energy == 4


@either_way
def test_pr_027_needs_six_members(holds):
    them = {"stage": [AYUMU, EMMA, KARIN if holds else None]}
    t = Table(stage=["PL!N-PR-027", FILLER, FILLER], them=them)
    assert t.hearts("left") == ({"red": 1, "blue": 1} if holds else {})


def test_pr_032_fills_the_waiting_room_to_8_and_may_put_a_milled_live_back():
    t = entering("PL!N-PR-032", waiting_room=[SONG_2] * 5, deck=[SONG_1])
    assert len(t.waiting_room) == 8 and t.offered == [SONG_1]
    t.pick(SONG_1)
    assert t.deck[0] == SONG_1
    assert len(entering("PL!N-PR-032", waiting_room=[FILLER] * 9).deck) == 20


def test_sd1_001_gives_a_blade_to_the_other_nijigasaki_members():
    t = setting(SONG_1, stage=["PL!N-sd1-001", AYUMU, FILLER], until="yell")
    t.yes()
    assert [t.blades(area) for area in ("left", "center", "right")] == [4, 2, 3]


@pytest.mark.parametrize(("won", "price"), [(SONG_1, 7), (cards.SCORE_1, 9)])
def test_sd2_003_is_cheaper_after_a_nijigasaki_success(won, price):
    t = entering("PL!N-sd2-003", success=[won])
    assert t.active_energy == 12 - price and t.cost("center") == 9


@either_way
def test_sd2_007_cycles_a_second_card_if_the_opponent_succeeded_too(holds):
    them = {"hand": [SONG_1], "stage": [STAR] * holds}
    t = setting(SONG_1, stage=["PL!N-sd2-007"], theirs=[SONG_1], them=them)
    assert len(t.hand) == 2 and len(t.waiting_room) == holds


def test_sd2_010_readies_and_boosts_one_waited_member_a_turn():
    kanata = "PL!N-pb1-006"
    t = Table(stage=["PL!N-sd2-010", kanata], hand=[EMMA, AYUMU])
    t.activate(kanata)
    t.pick(EMMA)
    assert not t.is_waiting(kanata) and t.blades(kanata) == 5
    t.activate(kanata)
    assert t.asking is None and t.is_waiting(kanata)


@pytest.mark.parametrize(("other", "waits"), [(AYUMU, True), (FILLER, False)])
def test_sd2_013_needs_a_stage_of_only_nijigasaki(other, waits):
    t = entering("PL!N-sd2-013", stage=[other], them={"stage": [EMMA, KANATA]})
    assert t.them.is_waiting(EMMA) == waits and not t.them.is_waiting(KANATA)

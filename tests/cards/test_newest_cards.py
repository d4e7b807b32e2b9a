"""The cards after bp8: what one ability by itself in its recorded lines cannot show."""

import pytest

import llgym
from llgym.cli import main
from tests.support.play import FILLER, STAR, Table
from tests.support.setups import boosted, entering, performing, strong, waiting

ELI, KOSUZU, CHIKA, KANAN = "PL!-PR-023", "PL!HS-PR-044", "PL!S-pb2-001", "PL!S-pb2-021"
HANAMARU_YELL, YOU_UNDER = "PL!S-cl1-007", "PL!S-bp7-005"
LIVE_1, LIVE_3 = "PL!S-PR-022", "PL!S-PR-023"  # Aqours, without abilities
COST_2, COST_15 = "PL!S-pb2-022", "PL!S-PR-014"


def test_eli_gains_a_blade_for_each_member_that_waits_up_to_three():
    all_of_cost_2 = "PL!-PR-005"
    t = entering(all_of_cost_2, hand=[FILLER], stage=[ELI], them={"stage": [COST_2] * 3})
    t.choose(1)
    assert t.blades(ELI) == 3 + 3
    t.activate(ELI)
    t.pick(all_of_cost_2)
    assert t.is_waiting(all_of_cost_2) and t.blades(ELI) == 3 + 3


@pytest.mark.parametrize(("partner", "base"), [(COST_15, 3), (FILLER, 1)])
def test_kosuzus_base_blades_are_those_that_other_cards_and_observations_read(partner, base):
    karin = "PL!N-bp8-016"  # on enter: wait 1 opposing member with 2 or fewer base blades
    t = entering(karin, them={"stage": [boosted(KOSUZU, blades=1), partner]})
    assert t.them.blades(KOSUZU) == base + 1
    assert t.them.is_waiting(KOSUZU) == (base == 1)
    views = llgym.observation_views(t.game.observe(1, "complete", "uint8"), "complete")
    assert views["stage_states"]["base_blades"].flat[0] == base


def test_chika_keeps_lives_for_the_next_live_and_they_are_no_members_under_her():
    t = performing(LIVE_1, LIVE_3, stage=[CHIKA, YOU_UNDER], until="turn_end")
    t.pick(LIVE_1, LIVE_3)
    assert t.under(CHIKA) == [LIVE_1, LIVE_3] and t.blades(CHIKA) == 1
    t = performing(LIVE_1, stage=[{"card": CHIKA, "under": [LIVE_1, LIVE_3]}], until="yell")
    t.pick(LIVE_3)
    assert t.deck[:2] == [LIVE_3, LIVE_1] and t.blades(CHIKA) == 3


def test_lives_under_chika_follow_her_to_the_waiting_room():
    t = entering(FILLER, "left", stage=[{"card": CHIKA, "under": [LIVE_1]}])
    assert t.waiting_room == [LIVE_1, CHIKA]


def test_kanan_counts_the_hearts_that_other_constant_abilities_give():
    hanamaru = "PL!S-bp7-016"  # 2 green, and 1 more on a full stage
    assert Table(stage=[boosted(KANAN, green=6), hanamaru, FILLER]).blades(KANAN) == 2
    assert Table(stage=[boosted(KANAN, green=5), hanamaru, FILLER]).blades(KANAN) == 0


def test_hanamaru_yells_from_the_bottom_for_one_live():
    keys = {"stage": [strong(HANAMARU_YELL, -1)], "deck": [FILLER] * 9 + [COST_2], "filler": 0}
    t = performing(LIVE_1, hand=[FILLER], until="heart_check", **keys)
    t.pick(FILLER)
    assert t.yell == [COST_2]
    t.go_to("main")
    assert "yell_from_bottom" not in str(t.game.position())


def test_a_further_yell_does_not_bring_another():
    kozue = "PL!HS-ad2-001"
    t = performing(LIVE_1, stage=[boosted(kozue, blades=1)], until="heart_check")
    t.yes()
    assert len(t.yell) == 3 and t.resolved(kozue) == 1


def test_a_member_that_ceras_picks_stays_waiting_even_if_it_waited_before():
    t = performing(LIVE_1, stage=["PL!HS-PR-038", STAR], them={"stage": [waiting(COST_2)]})
    t.go_to("main", player=1)
    assert t.them.is_waiting(COST_2)


def test_a_member_from_the_yell_enters_with_its_enter_ability():
    hanamaru, miller = "PL!S-pb2-007", "PL!S-cl1-001"
    t = performing(LIVE_1, stage=[strong(hanamaru, -3), STAR], deck=[miller])
    t.pick(miller)
    assert t.stage[2] == miller and len(t.waiting_room) == 5


def test_the_opponent_orders_the_cards_that_yoshiko_sends_back():
    t = entering("PL!S-pb2-006", them={"hand": [LIVE_1, LIVE_3, *[FILLER] * 4]})
    assert t.to_move == 1
    t.choose(1)
    t.pick(LIVE_3, LIVE_1)
    assert t.them.deck[-2:] == [LIVE_3, LIVE_1] and t.them.hand == [FILLER] * 4


@pytest.mark.parametrize(("number", "warned"), [(KOSUZU, True), (ELI, False)])
def test_a_card_from_a_draft_says_so(number, warned, capsys):
    main(["card", number])
    assert ("known only from a draft" in capsys.readouterr().out) == warned

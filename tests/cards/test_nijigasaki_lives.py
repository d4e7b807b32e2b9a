"""The less common PL!N lives. Those that rulings cover are in tests/rulings."""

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
    SIX_COLOURS,
    SONG_1,
    SONG_2,
    SONG_3,
    SONGS,
)
from tests.support.setups import setting, strong, waiting

SCORE_5 = cards.YELLS_DRAW
DIVE = "PL!N-bp4-026"


def starting_score(live, *others, **keys):
    return setting(live, *others, until="yell", **keys).score(live)


def test_bp1_027_counts_the_colours_of_nijigasaki_members_only():
    assert starting_score("PL!N-bp1-027", stage=SIX_COLOURS) == 6
    assert starting_score("PL!N-bp1-027", stage=[AYUMU, FILLER]) == 2


def test_bp1_029_counts_lives_and_not_set_members():
    assert starting_score("PL!N-bp1-029", SONG_1, SONG_2) == 7
    assert starting_score("PL!N-bp1-029", SONG_1, AYUMU) == 5


@pytest.mark.parametrize("returned", [0, 2])
def test_bp3_025_turns_energy_under_a_member_into_red_hearts(returned):
    stage = [{"card": KARIN, "energy_under": 3}, EMMA]
    t = setting("PL!N-bp3-025", stage=stage, until="yell")
    t.yes()
    t.choose(returned)
    assert t.hearts(KARIN).get("red", 0) == 3 * returned
    assert (t.energy_under(KARIN), t.energy_deck) == (3 - returned, returned)


@pytest.mark.parametrize(
    ("won", "score"), [([SONG_2], 3), ([SONG_1] * 2, 4), ([SCORE_5], 4), ([SONG_1, SCORE_5], 5)]
)
def test_bp3_026_scores_for_successes_of_1_and_of_5(won, score):
    assert starting_score("PL!N-bp3-026", success=won) == score


@pytest.mark.parametrize(("kept", "score"), [(SONG_1, 2), (KARIN, 1)])
def test_bp3_028_looks_at_a_card_for_each_member_then_reveals_the_top(kept, score):
    live = "PL!N-bp3-028"
    t = setting(live, stage=[AYUMU, EMMA, FILLER], deck=[FILLER, KARIN, SONG_1], until="yell")
    assert t.offered == sorted([KARIN, SONG_1])
    t.pick(kept)
    assert t.score(live) == score and t.deck[0] == kept and len(t.waiting_room) == 1


def test_bp3_031_scores_for_each_waiting_member():
    t = setting("PL!N-bp3-031", stage=[STAR, waiting(AYUMU), waiting(FILLER)])
    assert t.total_score == 8


@pytest.mark.parametrize(("third", "score"), [(RINA, 7), ("PL!N-pb1-041", 6)])
def test_bp4_025_turns_the_yell_blue_and_scores_for_six_colours_of_heart(third, score):
    stage = [strong(CHEAP_EMMA, blades=3)]
    t = setting("PL!N-bp4-025", stage=stage, deck=[FILLER, AYUMU, KASUMI, third])
    assert t.yell_hearts == {"blue": 3} and t.total_score == score


def test_bp4_026_dives_into_the_live_zone_at_the_price_of_one_set_card():
    rina = "PL!N-bp7-021"
    t = Table(stage=[rina, strong(AYUMU)], hand=[SONG_1, SONG_2, SONG_3], waiting_room=[DIVE])
    t.activate(rina)
    t.pick(DIVE)
    assert t.lives == [DIVE] and t.blades(AYUMU) == 3
    t.go_to("live_set")
    t.pick(SONG_1, SONG_2)
    assert t.to_move == 1
    t.go_to("verdict")
    assert t.total_score == 8 and len(t.yell) == 3


def test_bp4_026_does_nothing_when_set_or_when_taken_in_the_live_phase():
    assert setting(DIVE, stage=[AYUMU], until="yell").blades() == 1
    t = setting("PL!N-bp5-026", stage=[strong(AYUMU), KASUMI, RINA], waiting_room=[DIVE])
    assert DIVE in t.hand and not t.resolved(DIVE)


@pytest.mark.parametrize("copies", [0, 2])
def test_bp4_027_grows_with_each_successful_copy(copies):
    live = "PL!N-bp4-027"
    t = setting(live, success=[live] * copies, stage=[STAR])
    assert t.total_score == 2 + 2 * copies
    assert t.surplus == sum(t.hearts().values()) - 5 - 3 * copies


@pytest.mark.parametrize(("names", "score"), [(3, 2), (4, 3), (5, 3), (6, 4)])
def test_bp4_028_counts_different_lives_in_the_waiting_room(names, score):
    assert starting_score("PL!N-bp4-028", waiting_room=[*SONGS[:names], SONG_1, SCORE_5]) == score


@pytest.mark.parametrize(("turn", "bonus"), [(1, 1), (2, 0)])
def test_bp4_029_is_better_on_the_first_turn(turn, bonus):
    t = setting("PL!N-bp4-029", turn=turn, stage=[AYUMU], until="yell")
    assert t.total_score == t.blades() == 1 + bonus


def test_bp4_030_gives_one_mode_without_a_nijigasaki_success():
    t = setting("PL!N-bp4-030", stage=[STAR], success=[SCORE_5], waiting_room=[AYUMU], energy=5)
    t.choose(0)
    assert t.asking is None and t.energy == 6 and t.waiting_room == [AYUMU]


def test_bp4_031_stacks_three_cards_for_a_full_and_dear_stage():
    live, deck = "PL!N-bp4-031", [FILLER, KARIN, RINA, EMMA]
    t = setting(live, stage=[KANATA, KANATA, CHEAP_EMMA], deck=deck, until="yell")
    t.pick(EMMA, FILLER, KARIN)
    assert t.deck[:3] == [EMMA, FILLER, KARIN] and t.hand == [RINA]
    for stage in ([KANATA, AYUMU, AYUMU], [KANATA, KANATA, FILLER]):
        assert setting(live, stage=stage, deck=deck, until="yell").hand == [FILLER]


@pytest.mark.parametrize(
    ("stage", "mine", "theirs", "score"),
    [
        (SIX_COLOURS, 2, 0, 6),
        (SIX_COLOURS, 0, 2, 6),
        (SIX_COLOURS, 1, 1, 5),
        ([AYUMU, EMMA, CHEAP_EMMA], 2, 0, 5),
    ],
)
def test_bp5_027_needs_three_names_and_a_player_with_two_successes(stage, mine, theirs, score):
    them = {"success": SONGS[:theirs]}
    assert starting_score("PL!N-bp5-027", stage=stage, success=SONGS[:mine], them=them) == score


@pytest.mark.parametrize(
    ("red", "score", "needs"), [(3, 3, {"red": 5}), (2, 1, {"red": 2, "blue": 1})]
)
def test_bp5_028_changes_for_a_member_with_four_red(red, score, needs):
    live = "PL!N-bp5-028"
    t = setting(live, stage=[{"card": AYUMU, "gained": {"red": red}}, AYUMU], until="yell")
    assert (t.score(live), t.needs(live)) == (score, needs)


@pytest.mark.parametrize(
    ("revealed", "hearts"),
    [
        ("PL!N-sd1-014", {"pink": 1, "red": 1, "yellow": 2, "green": 1}),
        (AYUMU, {"yellow": 1, "green": 1}),
    ],
)
def test_bp5_029_gives_kasumi_the_colours_of_a_revealed_kasumi(revealed, hearts):
    t = setting("PL!N-bp5-029", stage=[KASUMI], deck=[FILLER, revealed], until="yell")
    assert t.hearts() == hearts and len(t.waiting_room) == 4
    assert setting("PL!N-bp5-029", stage=[AYUMU], until="yell").waiting_room == []


def test_bp5_030_draws_for_a_members_live_success_ability_and_gives_no_second_wild():
    t = setting("PL!N-bp5-030", stage=[strong("PL!N-bp5-013"), "PL!N-bp4-001"])
    assert t.hearts()["wild"] == 40 and len(t.hand) == 2


@pytest.mark.parametrize(("second", "score"), [(KANATA, 6), (AYUMU, 5)])
def test_bp7_026_scores_for_two_yelled_members_without_a_blade_heart(second, score):
    t = setting("PL!N-bp7-026", stage=[strong(CHEAP_EMMA, blades=2)], deck=[EMMA, FILLER, second])
    t.decline()
    assert t.total_score == score


@pytest.mark.parametrize(
    ("mine", "theirs", "score"), [(AYUMU, AYUMU, 3), (FILLER, None, 2), (None, DEAR_SETSUNA, 2)]
)
def test_bp7_027_scores_if_the_chosen_member_has_the_most_blades(mine, theirs, score):
    t = setting("PL!N-bp7-027", stage=[strong(KANATA), mine], them={"stage": [theirs]})
    if mine == AYUMU:
        t.pick(KANATA)
    assert t.total_score == score


def test_bp7_028_shuffles_the_waiting_room_back_for_pink_hearts():
    live, stage = "PL!N-bp7-028", [KARIN, EMMA, FILLER]
    t = setting(live, stage=stage, waiting_room=[SONG_1, KANATA, FILLER], until="yell")
    t.yes()
    assert t.waiting_room == [] and len(t.deck) == 22 and t.hearts()["pink"] == 2 + 2
    for discarded in ([SONG_1, AYUMU], [SCORE_5, KANATA]):
        assert setting(live, stage=stage, waiting_room=discarded, until="yell").asking is None


@pytest.mark.parametrize(("energy", "score"), [(8, 8), (7, 7)])
def test_bp7_029_frees_energy_and_scores_if_that_makes_10(energy, score):
    t = setting("PL!N-bp7-029", stage=[strong(AYUMU, energy_under=2)], energy=energy)
    t.yes()
    assert (t.energy, t.active_energy, t.total_score) == (energy + 2, energy, score)


def test_bp7_029_scores_nothing_with_no_energy_to_free():
    assert setting("PL!N-bp7-029", stage=[STAR]).total_score == 7


@pytest.mark.parametrize(("milled", "score"), [(SONG_1, 6), (SCORE_5, 5)])
def test_bp7_031_scores_for_taking_a_live_that_it_milled(milled, score):
    t = setting("PL!N-bp7-031", stage=[STAR], deck=[FILLER, milled], waiting_room=[SONG_2])
    if score == 6:
        assert t.offered == [milled]
        t.pick(milled)
    assert t.asking is None and t.total_score == score


def test_bp7_031_ignores_a_live_start_mill():
    stage = [strong("PL!N-pb1-004")]
    t = setting("PL!N-bp7-031", stage=stage, deck=[FILLER, SONG_1], until="yell")
    assert t.asking is None and t.waiting_room == [SONG_1]


@pytest.mark.parametrize(
    ("energy", "members", "score"),
    [(["Nijigasaki"], [], 6), (["Nijigasaki"], ["Nijigasaki"], 7), (["Aqours"], ["Nijigasaki"], 5)],
)
def test_pb1_037_scores_for_what_nijigasaki_cards_readied(energy, members, score):
    history = {"energy_readied_by": energy, "members_readied_by": members}
    assert starting_score("PL!N-pb1-037", **history) == score


def test_pb1_037_remembers_energy_readied_in_the_main_phase():
    live, kanata = "PL!N-pb1-037", "PL!N-pb1-006"
    for active, score in ((11, 6), (12, 5)):
        t = Table(hand=[live], stage=[kanata], active_energy=active)
        t.activate(kanata)
        t.perform(live, until="yell")
        assert t.score(live) == score


def test_pb1_038_looks_for_a_need_of_exactly_four_pink():
    assert starting_score("PL!N-pb1-038", success=["PL!N-pb1-039"]) == 4
    assert starting_score("PL!N-pb1-038", "PL!N-sd1-028") == 4
    assert starting_score("PL!N-pb1-038", success=["PL!N-bp1-029"]) == 3


@pytest.mark.parametrize(("won", "purple"), [("PL!N-pb1-038", 5), (SONG_2, 1)])
def test_pb1_039_looks_for_a_need_of_exactly_three_pink(won, purple):
    t = setting("PL!N-pb1-039", stage=[RINA, AYUMU], success=[won], until="yell")
    assert t.hearts(RINA)["purple"] == purple


def test_sd2_026_boosts_a_member_with_four_blades():
    t = setting("PL!N-sd2-026", stage=[DEAR_SHIORIKO, KANATA], until="yell")
    assert t.hearts(DEAR_SHIORIKO)["red"] == t.hearts()["red"] == 2


def test_sd2_027_scores_for_each_member_that_it_makes_wait():
    t = setting("PL!N-sd2-027", stage=[AYUMU, EMMA, waiting(KARIN)], until="yell")
    t.pick(AYUMU, EMMA)
    assert t.total_score == 7 and t.yell_size == 0

"""The rulings that name no card."""

import pytest

import llgym
from tests.support import example_cards as cards
from tests.support.example_cards import (
    COST_2,
    COST_4,
    COST_5,
    COST_9,
    COST_13,
    SCORE_1,
    SCORE_2,
    SCORE_3,
)
from tests.support.play import FILLER, STAR, Note, Table, plain

MEMBERS = {plain(nth=nth): 4 for nth in range(12)}
LIVES = {plain("live", nth=nth): 4 for nth in range(3)}


def star(blades):
    """A member with the hearts for any live, and so many blades."""
    return {"card": FILLER, "gained": {"wild": 40, "blades": blades - 3}}


def duel(mine, theirs, my_wins=0, their_wins=0, **keys):
    """Both players perform these lives, and pass the heart check."""
    them = {"hand": theirs, "stage": [STAR], "success": [SCORE_1] * their_wins}
    t = Table(hand=mine, stage=[STAR], success=[SCORE_1] * my_wins, them=them, **keys)
    t.perform(*mine, theirs=theirs)
    return t


def test_q3_a_deck_has_48_members_and_12_lives():
    assert sum(llgym.Deck(MEMBERS | LIVES).cards.values()) == 60
    one_live_fewer = LIVES | {plain("live"): 3, plain(nth=12): 1}
    with pytest.raises(llgym.DeckError, match="49"):
        llgym.Deck(MEMBERS | one_live_fewer)


def test_q4_a_card_number_has_at_most_four_copies():
    with pytest.raises(llgym.DeckError, match=plain()):
        llgym.Deck(MEMBERS | LIVES | {plain(): 5, plain(nth=1): 3})


def test_q5_rarities_of_one_number_share_the_four_copies():
    others = {plain(nth=nth): 4 for nth in range(10)} | LIVES
    with pytest.raises(llgym.DeckError, match="LL-bp1-001"):
        llgym.Deck(others | {"LL-bp1-001-R+": 4, "LL-bp1-001-P": 4})


def test_q6_cards_that_share_a_name_have_four_copies_each():
    twins = {plain(name="Nico Yazawa", nth=nth): 4 for nth in range(2)}
    others = [number for nth in range(14) if (number := plain(nth=nth)) not in twins][:10]
    assert llgym.Deck(twins | dict.fromkeys(others, 4) | LIVES).cards.items() >= twins.items()


def test_q7_the_energy_deck_may_be_twelve_of_one_card():
    assert llgym.Deck(MEMBERS | LIVES | {"LL-E-001-SD": 12}) == llgym.Deck(MEMBERS | LIVES)


@pytest.mark.parametrize("first", [0, 1])
def test_q17_the_first_player_takes_the_first_mulligan(first):
    game = llgym.Game(backend="python", first_player=first)
    assert (game.phase, game.to_move) == ("mulligan", first)
    game.step(0)
    assert (game.phase, game.to_move) == ("mulligan", 1 - first)


def test_q18_each_player_has_one_mulligan():
    t = Table(phase="mulligan", hand=[COST_2, COST_4], them={"hand": [COST_2, COST_4]})
    for player in (0, 1):
        assert (t.phase, t.to_move) == ("mulligan", player)
        t.pick(COST_2)
        t.decline()
    assert t.phase == "main"


def test_q19_keeping_the_hand_leaves_the_deck_unshuffled():
    deck = list(MEMBERS)
    t = Table(phase="mulligan", hand=[COST_2], deck=deck, filler=0, them={"hand": [COST_2]})
    t.decline()
    assert (t.hand, t.deck) == ([COST_2], deck)


def test_q23_a_member_costs_its_cost_in_active_energy():
    t = Table(hand=[COST_4, COST_5], energy=9, active_energy=8)
    t.play(COST_4, "right")
    assert t.stage == [None, None, COST_4]
    assert (t.active_energy, t.energy) == (4, 9)
    assert not t.can_play(COST_5)


def test_q24_a_baton_touch_pays_the_difference():
    t = Table(hand=[COST_9], stage=[COST_4], energy=5)
    t.play(COST_9, "left")
    assert (t.stage[0], t.waiting_room, t.active_energy) == (COST_9, [COST_4], 0)


@pytest.mark.parametrize("newcomer", [COST_9, COST_2])
def test_q25_a_baton_touch_to_an_equal_or_lower_cost_is_free(newcomer):
    t = Table(hand=[newcomer], stage=[FILLER], energy=10)
    t.play(newcomer, "left")
    assert (t.stage[0], t.active_energy) == (newcomer, 10)


def test_q26_a_baton_touch_gives_no_refund():
    t = Table(hand=[COST_2], stage=[COST_9], energy=8, active_energy=0)
    t.play(COST_2, "left")
    assert (t.stage[0], t.active_energy) == (COST_2, 0)


def test_q27_a_baton_touch_retires_only_one_member():
    t = Table(hand=[COST_9], stage=[COST_4, COST_5], energy=3)
    assert not t.can_play(COST_9)


def test_q28_a_member_can_be_played_over_another_at_full_price():
    t = Table(hand=[COST_9], stage=[COST_4], energy=10)
    t.play(COST_9, "left", baton=False)
    assert (t.stage[0], t.waiting_room, t.active_energy) == (COST_9, [COST_4], 1)


def test_q29_a_member_cannot_pass_the_baton_on_the_turn_that_it_entered():
    t = Table(hand=[COST_2, COST_4], energy=2)
    t.play(COST_2, "left")
    assert not t.can_play(COST_4)
    t.go_to("main")
    assert t.can_play(COST_4, "left") and not t.can_play(COST_4, "center")


def test_q30_copies_can_share_the_stage():
    t = Table(hand=[COST_4], stage=[COST_4, COST_4])
    t.play(COST_4, "right")
    assert t.stage == [COST_4] * 3


def test_q31_copies_can_share_the_live_zone():
    t = Table(hand=[SCORE_2] * 3, stage=[STAR])
    t.perform(SCORE_2, SCORE_2, SCORE_2, until="verdict")
    assert (t.lives, t.total_score) == ([SCORE_2] * 3, 6)


def test_q32_there_is_no_yell_without_a_live():
    t = Table(hand=[COST_2], stage=[COST_13])
    t.perform(COST_2)
    assert (t.yelled, t.waiting_room) == ([], [COST_2])


def test_q33_live_start_comes_after_the_reveal_and_before_the_yell():
    t = Table(hand=[SCORE_2, COST_2], stage=[cards.BUYS_RED, COST_9])
    t.perform(SCORE_2, COST_2)
    assert t.asking == cards.BUYS_RED
    assert (t.lives, t.waiting_room, t.yelled) == ([SCORE_2], [COST_2], [])


def test_q34_a_cleared_live_stays_out_until_after_the_verdict():
    t = Table(hand=[SCORE_2], stage=[star(1)], them={"hand": [SCORE_3], "stage": [STAR]})
    t.perform(SCORE_2, theirs=[SCORE_3], until="verdict")
    assert (t.lives, t.waiting_room) == ([SCORE_2], [])
    t.go_to("turn_end")
    assert (t.lives, t.waiting_room) == ([], sorted([SCORE_2, FILLER]))


def test_q35_a_failed_live_leaves_before_the_verdict():
    t = Table(hand=[SCORE_2], stage=[COST_2])
    t.perform(SCORE_2, until="performed")
    assert not t.succeeded
    assert (t.lives, t.waiting_room) == ([], [SCORE_2])


def test_q37_a_live_start_ability_is_used_once_however_many_lives_are_set():
    t = Table(hand=[SCORE_1, SCORE_2], stage=[cards.BUYS_RED])
    t.perform(SCORE_1, SCORE_2, until="yell")
    t.yes()
    assert t.asking is None
    assert (t.hearts(), t.active_energy) == ({"red": 3}, 11)


def test_q39_the_yell_is_made_although_the_stage_has_the_hearts():
    t = Table(hand=[SCORE_2], stage=[COST_13])
    t.perform(SCORE_2)
    assert t.succeeded and len(t.yelled) == 4


def test_q40_the_yell_goes_on_once_the_hearts_are_there():
    t = Table(hand=[SCORE_2], stage=[COST_9], deck=[FILLER, COST_4, COST_5, COST_2])
    t.perform(SCORE_2)
    assert t.succeeded and t.yelled == sorted([COST_4, COST_5, COST_2])


def test_q41_yell_cards_are_discarded_after_the_winner_places_a_live():
    t = Table(hand=[SCORE_1, SCORE_2], stage=[star(2)])
    t.perform(SCORE_1, SCORE_2)
    assert (t.offered, t.yell) == (sorted([SCORE_1, SCORE_2]), [FILLER] * 2)
    t.pick(SCORE_1)
    assert (t.yell, t.waiting_room) == ([], sorted([FILLER, FILLER, SCORE_2]))


def test_q42_abilities_that_a_yell_triggers_wait_for_its_end():
    t = Table(hand=[SCORE_2], stage=[cards.GREEN_FOR_YELLED_LIVE], deck=[FILLER, SCORE_3])
    t.perform(SCORE_2, until="heart_check")
    events = [note.what for note in t.notes() if note.what in (Note.YELLED, Note.ABILITY)]
    assert events == [Note.YELLED, Note.ABILITY] and len(t.yell) == 4


def test_q43_each_draw_icon_draws_a_card_after_the_whole_yell():
    deck = [FILLER, cards.YELLS_DRAW, cards.YELLS_DRAW, COST_9, COST_2, COST_4]
    t = Table(hand=[SCORE_2], stage=[star(3)], deck=deck)
    t.perform(SCORE_2, until="heart_check")
    assert t.yell == sorted(deck[1:4])
    assert t.hand == sorted([FILLER, COST_2, COST_4])


def test_q44_each_score_icon_adds_one_to_the_total():
    t = Table(hand=[SCORE_2], stage=[star(2)], deck=[FILLER, SCORE_1, SCORE_1])
    t.perform(SCORE_2, until="verdict")
    assert (t.score(SCORE_2), t.total_score) == (2, 4)


@pytest.mark.parametrize("wilds", [2, 3])
def test_q45_each_wild_yell_icon_is_one_heart_of_any_colour(wilds):
    live = cards.NEEDS_RED_GREEN_BLUE
    t = Table(hand=[live], stage=[COST_9], deck=[FILLER, *[SCORE_2] * wilds])
    t.perform(live)
    assert t.succeeded == (wilds == 3)


def test_q46_wild_hearts_take_their_colours_in_the_heart_check():
    lives = ["PL!N-sd1-025", SCORE_1, cards.NEEDS_RED_GREEN_BLUE]
    t = Table(hand=lives, stage=[cards.WILD_WITH_3_LIVES, COST_13])
    t.perform(*lives, until="heart_check")
    assert t.hearts() == {"pink": 6, "yellow": 3, "green": 2, "purple": 1, "wild": 2}
    t.go_to("performed")
    assert t.succeeded


def test_q47_a_failed_live_has_no_total_at_all():
    t = Table(hand=[SCORE_3], them={"hand": [SCORE_1], "stage": [STAR]})
    t.perform(SCORE_3, theirs=[SCORE_1])
    assert (t.total_score, t.success, t.them.success) == (None, [], [SCORE_1])


@pytest.mark.parametrize("total", [0, -2])
def test_q48_a_total_of_zero_or_less_beats_no_live(total):
    t = duel([SCORE_1], [], effects={"total_score": total - 1})
    assert (t.total_score, t.success) == (total, [SCORE_1])


@pytest.mark.parametrize("first", [0, 1])
def test_q49_the_first_player_stays_when_nobody_wins_the_live(first):
    t = duel([], [], first_player=first)
    t.go_to("main", first)
    assert (t.turn, t.first_player) == (4, first)


def test_q50_the_first_player_stays_when_both_place_a_live():
    t = duel([SCORE_2], [SCORE_2])
    assert t.success == t.them.success == [SCORE_2]
    t.go_to("main")
    assert t.first_player == 0


def test_q51_on_a_tie_a_player_with_two_successes_places_none_and_goes_second():
    t = duel([SCORE_2], [SCORE_2], my_wins=2)
    assert (len(t.success), t.them.success) == (2, [SCORE_2])
    t.go_to("main")
    assert t.first_player == 1


def test_q52_the_first_player_stays_when_a_tie_lets_neither_place():
    t = duel([SCORE_2], [SCORE_2], my_wins=2, their_wins=2)
    t.go_to("main")
    assert (len(t.success), len(t.them.success), t.first_player) == (2, 2, 0)


def test_q53_an_empty_deck_is_refreshed_in_the_middle_of_a_draw():
    t = Table(hand=[COST_2, COST_4], deck=[COST_9], filler=0, waiting_room=[COST_5] * 3)
    t.perform(COST_2, COST_4, until="live_set", player=1)
    assert (t.hand, t.deck, t.waiting_room) == (sorted([COST_9, COST_5]), [COST_5] * 2, [])


def test_q54_three_successes_each_at_once_is_a_draw():
    t = Table(success=[SCORE_1] * 3, them={"success": [SCORE_1] * 3})
    assert t.done and t.winner is None


def test_q55_an_effect_does_as_much_as_it_can():
    t = Table(hand=[cards.DRAWS_2_DISCARDS_2], stage=[COST_4], filler=0)
    t.play(cards.DRAWS_2_DISCARDS_2, "left")
    # The retired member is the whole deck: it is drawn, discarded and refreshed again.
    assert (t.hand, t.deck, len(t.notes(Note.REFRESHED))) == ([], [COST_4], 2)


@pytest.mark.parametrize("energy", [1, 2])
def test_q56_a_cost_is_paid_whole_or_not_at_all(energy):
    t = Table(stage=[cards.DRAWS_FOR_2], active_energy=energy)
    assert t.can_activate(cards.DRAWS_FOR_2) == (energy == 2)


@pytest.mark.parametrize("forbidden", [0, 1])
def test_q57_an_effect_that_forbids_wins(forbidden):
    stage = [cards.READIES_ON_LEAVING, {"card": COST_9, "waiting": True}]
    t = Table(hand=[COST_2], stage=stage, effects={"no_readying": forbidden})
    t.play(COST_2, "left")
    while t.asking:
        t.pick(COST_9) if t.offered else t.yes()
    assert t.is_waiting(COST_9) == forbidden


def test_q58_each_copy_has_its_own_once_per_turn_use():
    t = Table(stage=[cards.DRAWS_FOR_2] * 2)
    t.activate(cards.DRAWS_FOR_2, "left")
    t.activate(cards.DRAWS_FOR_2, "center")
    assert len(t.hand) == 2 and not t.can_activate(cards.DRAWS_FOR_2)


def test_q59_a_member_that_enters_again_has_a_new_use():
    t = Table(hand=[COST_2], stage=[cards.DRAWS_FOR_2, cards.RETIRES_FOR_A_MEMBER])
    t.activate(cards.DRAWS_FOR_2)
    assert not t.can_activate(cards.DRAWS_FOR_2)
    t.play(COST_2, "left")
    t.activate(cards.RETIRES_FOR_A_MEMBER)
    t.pick(cards.DRAWS_FOR_2)
    t.play(cards.DRAWS_FOR_2, "right")
    assert t.can_activate(cards.DRAWS_FOR_2)


def test_q60_a_trigger_must_resolve_but_its_cost_may_go_unpaid():
    t = Table(hand=[cards.DRAWS_ON_ENTER, SCORE_2], stage=[cards.BUYS_RED], deck=[COST_2])
    t.play(cards.DRAWS_ON_ENTER)
    assert t.asking is None and t.hand == sorted([SCORE_2, COST_2])
    t.perform(SCORE_2, until="yell")
    t.decline()
    assert (t.hearts(cards.BUYS_RED), t.active_energy) == ({"red": 2}, 1)


def test_q61_a_once_per_turn_trigger_can_be_saved_for_later():
    t = Table(stage=[cards.MOVES_ITSELF, cards.BLADE_ON_MOVE, cards.MOVES_ITSELF])
    t.activate(cards.MOVES_ITSELF, "left")
    t.choose("center")
    t.decline()
    assert t.blades(cards.BLADE_ON_MOVE) == 2
    t.activate(cards.MOVES_ITSELF, "right")
    t.choose("left")
    t.yes()
    assert t.blades(cards.BLADE_ON_MOVE) == 3


def test_q70_an_area_is_closed_on_the_turn_that_its_member_entered():
    t = Table(hand=[COST_2, COST_4])
    t.play(COST_2, "center")
    open_areas = [t.can_play(COST_4, area) for area in ("left", "center", "right")]
    assert open_areas == [True, False, True]


def test_q71_an_area_opens_again_when_its_new_member_leaves():
    t = Table(hand=[cards.RETIRES_FOR_A_LIVE, COST_4])
    t.play(cards.RETIRES_FOR_A_LIVE, "center")
    t.activate(cards.RETIRES_FOR_A_LIVE)
    t.play(COST_4, "center")
    assert t.stage == [None, COST_4, None]


def test_q72_cards_can_be_set_with_an_empty_stage():
    t = Table(phase="live_set", hand=[SCORE_2])
    t.set_lives(SCORE_2)
    assert t.face_down == [SCORE_2]


def test_q83_the_winner_chooses_one_live_to_place():
    t = duel([SCORE_2, SCORE_3], [])
    assert (t.to_move, t.offered, t.can_decline) == (0, [SCORE_2, SCORE_3], False)
    t.pick(SCORE_2)
    assert (t.success, t.waiting_room) == ([SCORE_2], [SCORE_3])


@pytest.mark.parametrize("first", [0, 1])
def test_q84_the_active_player_orders_and_resolves_all_their_triggers_first(first):
    one, other = cards.CYCLES_ON_SUCCESS, cards.ALSO_CYCLES_ON_SUCCESS
    side = {"hand": [SCORE_2], "stage": [one, other, STAR]}
    t = Table(**side, them=side, first_player=first)
    t.perform(SCORE_2, theirs=[SCORE_2])
    for player, chosen in ((first, other), (1 - first, one)):
        assert (t.to_move, t.offered) == (player, [one, other])
        t.resolve(chosen)
    order = [(note.player, *note.cards) for note in t.notes(Note.ABILITY)]
    assert order == [(first, other), (first, one), (1 - first, one), (1 - first, other)]


def test_q85_looking_past_the_deck_refreshes_underneath():
    deck = [SCORE_2, COST_2, COST_4, COST_5]
    t = Table(hand=[cards.LOOKS_AT_5], deck=deck, filler=0, waiting_room=[SCORE_3] * 3)
    t.play(cards.LOOKS_AT_5)
    assert (t.deck, t.offered) == (deck + [SCORE_3] * 3, [SCORE_2, SCORE_3])
    t.pick(SCORE_3)
    assert (t.hand, t.deck, t.waiting_room) == ([SCORE_3], [SCORE_3] * 2, sorted(deck))


def test_q86_looking_at_the_whole_deck_refreshes_only_once_it_is_empty():
    t = Table(
        hand=[cards.LOOKS_AT_5], deck=[SCORE_2] + [COST_2] * 4, filler=0, waiting_room=[COST_9]
    )
    t.play(cards.LOOKS_AT_5)
    assert t.waiting_room == [COST_9]
    t.pick(SCORE_2)
    assert (sorted(t.deck), t.waiting_room) == (sorted([COST_9] + [COST_2] * 4), [])


def test_q87_each_older_member_can_pass_a_baton_in_one_turn():
    t = Table(hand=[COST_5, COST_5, COST_2], stage=[COST_4, COST_4], energy=2)
    t.play(COST_5, "left")
    t.play(COST_5, "center")
    assert t.stage == [COST_5, COST_5, None] and not t.can_play(COST_2)


def test_q88_nothing_is_discarded_moved_or_waited_at_will():
    t = Table(hand=[SCORE_2], stage=[COST_4, None, COST_9])
    assert [action.kind for action in t.legal_actions()] == ["pass"]


def test_q100_yelled_cards_are_not_part_of_a_refresh():
    deck = [FILLER, COST_2, COST_4]
    t = Table(hand=[SCORE_2], stage=[star(2)], deck=deck, filler=0, waiting_room=[COST_9])
    t.perform(SCORE_2, until="heart_check")
    assert (t.yell, t.deck) == (sorted([COST_2, COST_4]), [COST_9])


def test_q101_a_yell_ends_with_the_cards_and_the_refresh_follows_the_next_discard():
    t = Table(
        hand=[SCORE_3], stage=[COST_9], deck=[FILLER, COST_5], filler=0, waiting_room=[COST_9]
    )
    t.perform(SCORE_3, until="heart_check")
    assert (t.yell, t.deck) == (sorted([COST_5, COST_9]), [])
    t.go_to("performed")
    assert (t.deck, t.waiting_room) == ([SCORE_3], [])


def test_q104_cards_just_milled_join_the_refresh():
    t = Table(hand=[cards.MILLS_5], deck=[COST_2] * 4, filler=0, waiting_room=[COST_2] * 2)
    t.play(cards.MILLS_5)
    assert (len(t.deck), len(t.waiting_room)) == (5, 1)


def test_q115_needs_are_set_before_they_are_added_to():
    live = cards.RESETS_ITS_NEEDS
    raised = [{"cards": [live], "any": 1}]
    t = Table(live_zone=[live], success=[SCORE_1] * 2, card_effects=raised)
    assert t.needs(live) == {"yellow": 1, "any": 3}
    t.perform(until="yell")
    assert t.needs(live) == {"red": 3, "yellow": 3, "purple": 3, "any": 4}


def test_q133_a_waiting_member_gives_no_blades():
    t = Table(hand=[SCORE_2], stage=[{"card": COST_13, "waiting": True}, COST_4])
    t.perform(SCORE_2)
    assert len(t.yelled) == 1


def test_q134_a_baton_touch_over_a_waiting_member_enters_active():
    t = Table(hand=[COST_5], stage=[{"card": COST_4, "waiting": True}], energy=1)
    t.play(COST_5, "left")
    assert not t.is_waiting(COST_5)


def test_q135_waiting_members_become_active_in_their_owners_active_phase():
    side = {"stage": [{"card": COST_4, "waiting": True}]}
    t = Table(**side, them=side)
    t.end_main()
    assert t.is_waiting(COST_4) and not t.them.is_waiting(COST_4)
    t.go_to("main")
    assert not t.is_waiting(COST_4)


def test_q136_a_waiting_member_moves_still_waiting():
    t = Table(stage=[cards.MOVES_ITSELF, {"card": COST_4, "waiting": True}])
    t.activate(cards.MOVES_ITSELF)
    t.choose("center")
    assert t.stage[0] == COST_4 and t.is_waiting("left") and not t.is_waiting("center")


def test_q137_a_waiting_member_cannot_be_put_to_wait_as_a_cost():
    t = Table(stage=[cards.WAITS_FOR_ENERGY], active_energy=0)
    t.activate(cards.WAITS_FOR_ENERGY)
    assert t.active_energy == 1 and not t.can_activate(cards.WAITS_FOR_ENERGY)


def test_q138_energy_under_a_member_pays_for_nothing():
    t = Table(hand=[COST_4, COST_2], stage=[{"card": COST_9, "energy_under": 2}], energy=2)
    assert t.can_play(COST_2, "center") and not t.can_play(COST_4, "center")


def test_q139_energy_under_a_member_moves_with_it():
    t = Table(stage=[{"card": cards.MOVES_ITSELF, "energy_under": 2}, COST_4])
    t.activate(cards.MOVES_ITSELF)
    t.choose("center")
    assert (t.energy_under("left"), t.energy_under("center")) == (0, 2)


def test_q140_energy_under_a_member_that_leaves_returns_to_the_energy_deck():
    t = Table(stage=[{"card": cards.RETIRES_FOR_A_LIVE, "energy_under": 2}])
    t.activate(cards.RETIRES_FOR_A_LIVE)
    assert (t.energy, t.energy_deck) == (10, 2)


def test_q141_a_baton_touch_returns_the_energy_under_the_old_member():
    t = Table(hand=[COST_5], stage=[{"card": COST_4, "energy_under": 2}])
    t.play(COST_5, "left")
    assert (t.energy_under(COST_5), t.energy_deck) == (0, 2)


def test_q143_a_center_ability_works_only_in_the_center():
    t = Table(stage=[cards.BLADES_IN_CENTER] * 3)
    assert [t.blades(area) for area in ("left", "center", "right")] == [2, 6, 2]

"""The comprehensive rules on set-up, the normal phase and the end of a game."""

import pytest

import llgym
from tests.cards.language.own_cards import playing_with, scripted
from tests.support import example_cards as cards
from tests.support.example_cards import COST_2, COST_4, COST_5, COST_9, COST_13, SCORE_1, SCORE_2
from tests.support.play import FILLER, STAR, Note, Table


@pytest.mark.parametrize("winner", [0, 1])
def test_1_2_1_1_the_third_successful_live_wins(winner):
    side = {"hand": [SCORE_2], "stage": [STAR], "success": [SCORE_1] * 2}
    t = Table(them=side) if winner else Table(**side)
    t.perform(theirs=[SCORE_2]) if winner else t.perform(SCORE_2)
    assert (t.done, t.winner, t.turn, t.legal_actions()) == (True, winner, 3, [])


def test_1_3_2_a_draw_from_nothing_does_nothing_and_loses_no_game():
    t = Table(filler=0)
    t.go_to("main")
    assert (t.turn, t.hand, t.done) == (4, [], False)


@pytest.mark.parametrize("leaves", [False, True])
def test_4_1_4_a_member_that_enters_again_has_lost_the_ability_that_it_gained(leaves):
    script = "activate: this gains (on live start: draw 1) until the live ends"
    with playing_with([scripted(script)]):
        side = {"deck": ["F"] * 9, "filler": 0}
        t = Table(hand=["A", "G"], stage=["X0", "T"], them=side, **side)
        t.activate("X0")
        if leaves:
            t.play("A", "left")
            t.activate("T")
            t.play("X0", "right")
        t.perform("G", until="yell")
        assert t.hand.count("F") == (1 if leaves else 2)


def test_4_5_5_4_1_cards_under_a_member_that_leaves_go_to_the_waiting_room():
    t = Table(hand=[COST_5], stage=[{"card": COST_4, "under": [COST_2]}])
    t.play(COST_5, "left")
    assert (t.under(COST_5), t.waiting_room) == ([], sorted([COST_2, COST_4]))


def test_6_2_1_a_game_opens_with_six_cards_and_three_energy():
    for side in llgym.Game("muse", "aqours", backend="python").position()["players"]:
        assert (len(side["hand"]), len(side["deck"])) == (6, 54)
        assert (side["energy"], side["active_energy"]) == (3, 3)


def test_6_2_1_4_either_player_can_be_drawn_to_go_first():
    assert {llgym.Game(seed=seed, backend="python").to_move for seed in range(12)} == {0, 1}


def test_6_2_1_6_a_mulligan_draws_before_it_shuffles_the_old_cards_back():
    decks = set()
    for seed in range(6):
        keys = {"hand": [COST_2, COST_4, COST_5], "deck": [SCORE_1, SCORE_2], "filler": 8}
        t = Table(phase="mulligan", seed=seed, **keys, them={"hand": [COST_2]})
        t.pick(COST_2, COST_5)
        t.decline()
        assert t.hand == sorted([COST_4, SCORE_1, SCORE_2])
        assert sorted(t.deck) == sorted([COST_2, COST_5] + [FILLER] * 8)
        decks.add(tuple(t.deck))
    assert len(decks) > 3


@pytest.mark.parametrize("first", [0, 1])
def test_7_1_2_the_first_player_leads_every_phase(first):
    side = {"hand": [SCORE_1, SCORE_2], "stage": [STAR, cards.BUYS_RED]}
    t = Table(phase="mulligan", first_player=first, **side, them=side)
    asked = []
    while t.game.state.prompt:
        if (t.phase, t.to_move) not in asked:
            asked.append((t.phase, t.to_move))
        if t.phase == "main":
            t.end_main()
        elif t.phase != "mulligan" and (lives := {SCORE_1, SCORE_2} & set(t.offered)):
            t.pick(min(lives))
        else:
            t.decline()
    phases = ("mulligan", "main", "live_set", "performance", "verdict")
    assert asked == [(phase, player) for phase in phases for player in (first, 1 - first)]


def test_7_4_to_7_6_the_normal_phase_readies_adds_an_energy_and_draws():
    t = Table(them={"energy": 5, "active_energy": 1, "deck": [COST_2]}, energy=5, active_energy=1)
    t.end_main()
    assert (t.them.energy, t.them.active_energy, t.them.hand) == (6, 6, [COST_2])
    assert (t.energy, t.active_energy, t.hand) == (5, 1, [])


def test_7_5_2_both_players_gain_an_energy_and_draw_on_the_first_turn():
    t = Table(turn=1, phase="mulligan", energy=3, them={"energy": 3})
    t.go_to("live_set")
    assert [(side.energy, len(side.hand)) for side in (t.me, t.them)] == [(4, 1), (4, 1)]


def test_7_5_2_energy_stops_at_twelve():
    t = Table(energy=12)
    t.go_to("main")
    assert (t.energy, t.energy_deck) == (12, 0)


def test_7_7_2_only_members_are_played_and_only_by_the_turns_player():
    t = Table(hand=[SCORE_1, COST_2], them={"hand": [COST_4], "stage": [cards.DRAWS_FOR_2]})
    assert {action.card for action in t.legal_actions()} == {None, COST_2}


def test_9_6_2_1_1_a_member_is_shown_as_its_play_begins():
    t = Table(hand=[COST_5], stage=[COST_4])
    assert COST_5 not in t.game.render(1)
    t.game.step(next(action for action in t.legal_actions() if action.area == "left"))
    assert t.asking == COST_5 and COST_5 in t.game.render(1)


def test_9_6_2_1_2_1_a_closed_area_follows_its_member():
    t = Table(hand=[COST_2], stage=[{"card": cards.MOVES_ITSELF, "entered": True}])
    t.activate(cards.MOVES_ITSELF)
    t.choose("right")
    assert t.can_play(COST_2, "left") and not t.can_play(COST_2, "right")


def test_9_6_2_3_3_a_baton_touch_uses_the_old_members_current_cost():
    t = Table(hand=[COST_13], stage=[{"card": COST_4, "gained": {"cost": 6}}], energy=3)
    t.play(COST_13, "left")
    assert (t.stage[0], t.active_energy) == (COST_13, 0)


def test_9_6_2_3_3_there_is_no_baton_touch_when_no_energy_is_due():
    t = Table(hand=[COST_2], stage=[COST_4], card_effects=[{"cards": [COST_2], "discount": 2}])
    t.play(COST_2, "left")
    state = t.game.position()["players"][0]["stage_state"]["left"]
    assert state == {"entered": True, "from_hand": True}


def test_9_7_3_taking_a_copy_leaves_the_one_that_a_waiting_trigger_is_about():
    ren, eli = "PL!SP-bp5-005", cards.RETIRES_FOR_A_MEMBER  # Ren buys back a discarded card
    t = Table(stage=[eli, ren], waiting_room=[eli])
    t.activate(eli)
    t.yes()
    assert (t.hand, t.waiting_room) == ([eli, eli], [])


def test_10_2_2_1_the_deck_refreshes_as_its_last_card_is_drawn():
    t = Table(them={"deck": [COST_2], "filler": 0, "waiting_room": [COST_4, COST_9]})
    t.end_main()
    assert (t.them.hand, sorted(t.them.deck)) == ([COST_2], [COST_4, COST_9])
    assert [note.player for note in t.notes(Note.REFRESHED)] == [1]


def test_10_2_3_a_refresh_shuffles():
    waiting = [COST_2, COST_4, COST_5, COST_9, COST_13, SCORE_1, SCORE_2]
    decks = [Table(seed=seed, filler=0, waiting_room=waiting).deck for seed in (0, 1, 2, 0)]
    assert decks[0] == decks[3] and len(set(map(tuple, decks))) == 3


def test_11_11_2_a_move_swaps_with_the_member_in_the_way_even_in_a_closed_area():
    t = Table(hand=[cards.MOVES_A_MEMBER_TO_CENTER], stage=[COST_4])
    t.play(cards.MOVES_A_MEMBER_TO_CENTER, "center")
    if t.asking:
        t.pick(COST_4)
    assert t.stage == [cards.MOVES_A_MEMBER_TO_CENTER, COST_4, None]


def test_12_1_1_3_a_loop_that_nobody_can_stop_is_a_draw():
    game = llgym.Game.from_position({"players": [{}, {}]})
    assert game.done and game.winner is None


def test_9_6_2_3_2_a_play_option_can_come_before_a_discount():
    trio, chisato = "LL-bp7-001", "PL!SP-bp5-003"  # costs 10 for 3 cards; cost 10 is 2 less
    hand = [trio, "PL!S-sd1-016", "PL!N-sd1-019", "PL!SP-PR-005"]
    assert not Table(hand=hand, stage=[COST_2], energy=8).can_play(trio, "center")
    t = Table(hand=hand, stage=[chisato], energy=8)
    t.play(trio, "center")
    t.pick(*hand[1:3])
    assert (t.stage, t.active_energy, t.cost(trio)) == ([chisato, trio, None], 0, 15)

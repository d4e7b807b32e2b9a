"""A player receives everything that they may know, and nothing else."""

import random

import pytest

import llgym
from llgym.core.codes import Zone
from llgym.engine.observation.layout import LAYOUTS
from llgym.render.picture import board_picture
from tests.cards.language.own_cards import playing_with, scripted
from tests.support.example_cards import COST_2, COST_4, COST_5, COST_9, COST_13, SCORE_1, SCORE_2
from tests.support.hidden_cards import rearranged, shuffle_unknown, with_another_list
from tests.support.play import Table
from tests.support.sampled_games import received, sampled_games


def test_changing_hidden_cards_changes_nothing_at_any_kind_of_decision():
    rng, games = random.Random(0), sampled_games(5)
    assert len({game.phase for game in games}) == 5
    changed = 0
    for game in games:
        for viewer in (0, 1):
            twin = rearranged(game, viewer, rng, new_cards=True)
            changed += bytes(twin) != bytes(game)  # late in a game, nothing may be left to hide
            assert received(twin, viewer) == received(game, viewer), game.prompt
    assert changed > 1.9 * len(games)


def test_the_opponents_list_shows_in_nothing_through_a_players_whole_move():
    rng, compared = random.Random(0), 0
    for game in sampled_games(30):
        if "in_progress" in game.position():
            continue
        viewer, phase = game.to_move, game.phase
        twin = with_another_list(game, viewer, rng)
        rival, other = (each.state.players[1 - viewer] for each in (game, twin))
        if rival.ids[:] == other.ids[:]:  # every card has been shown
            continue
        known = rival.rival_knows, other.rival_knows
        while (rival.rival_knows, other.rival_knows) == known and game.phase == twin.phase == phase:
            if game.to_move != viewer or twin.to_move != viewer:
                break
            assert received(twin, viewer) == received(game, viewer), game.prompt
            compared += 1
            action = rng.choice(game.legal_actions()[1:])
            game.step(action)
            twin.step(action)
    assert compared > 300


def test_a_positions_slots_do_not_depend_on_the_order_of_a_deck():
    rng = random.Random(0)
    for game in sampled_games(6):
        position = game.position()
        if "in_progress" in position:
            continue
        for side in position["players"]:
            known = side.get("known_deck", []) + side.get("exposed_deck", [])
            known += [at for group in side.get("deck_groups", []) for at in group.get("places", [])]
            shuffle_unknown(side["deck"], known, rng)
        twin = llgym.Game.from_position(position)
        assert all(received(twin, viewer) == received(game, viewer) for viewer in (0, 1))


def test_a_face_down_member_looks_like_a_face_down_live():
    seen = []
    for card in (COST_2, SCORE_1):
        t = Table(phase="live_set", hand=[COST_2, SCORE_1], them={"hand": [COST_4]})
        t.set_lives(card)
        seen.append([received(t.game, 1), board_picture(t.game, 1).tobytes()])
    assert seen[0] == seen[1]


def test_determinize_keeps_what_the_player_sees_and_varies_the_rest():
    for game in sampled_games(3):
        for viewer in (0, 1):
            guesses = [game.determinize(viewer, seed) for seed in range(4)]
            assert all(received(guess, viewer) == received(game, viewer) for guess in guesses[:2])
            rival = game.state.players[1 - viewer]
            unplaced = rival.cards[Zone.DECK] & ~sum(rival.group_places)
            if rival.cards[Zone.HAND] & ~rival.rival_knows and unplaced.bit_count() > 20:
                hands = {guess.state.players[1 - viewer].cards[Zone.HAND] for guess in guesses}
                assert len(hands) > 1


def test_determinize_does_not_depend_on_where_the_hidden_cards_really_are():
    def places(game):
        keys = ("hand", "face_down", "deck")
        return [[side.get(key) for key in keys] for side in game.position()["players"]]

    rng = random.Random(0)
    for game in sampled_games(4):
        for viewer in (0, 1):
            twin = rearranged(game, viewer, rng)
            twin.state.key ^= 1
            assert places(twin.determinize(viewer, 7)) == places(game.determinize(viewer, 7))


def test_determinize_hides_a_card_of_your_deck_that_only_the_opponent_has_seen():
    t = Table(hand=[SCORE_2], stage=["PL!N-bp4-002"], them={"deck": [COST_2, COST_4, COST_13]})
    t.perform(SCORE_2, until="yell")
    t.choose("opponent")
    t.decline()
    assert t.them.deck[0] == COST_4
    for seed in range(5):
        owner = t.game.determinize(1, seed).position()["players"][1]
        assert owner["exposed_deck"] == [0]


def each_discarding(first_pick):
    """Each player is to discard a card, and player 0 has picked."""
    hand = [COST_2, COST_4, COST_5, COST_9]
    t = Table(hand=["LL-PR-004", *hand], them={"hand": hand})
    t.perform("LL-PR-004", until="yell")
    t.choose(0)
    t.pick(first_pick)
    return t


def test_1_3_4_2_both_players_pick_a_discard_before_either_shows_it():
    t = each_discarding(COST_2)
    assert received(t.game, 1) == received(each_discarding(COST_4).game, 1)
    t.pick(COST_5)
    assert (t.waiting_room, t.them.waiting_room) == ([COST_2], [COST_5])


def test_determinize_hides_a_pick_that_the_opponent_has_not_yet_shown():
    t = each_discarding(COST_2)
    right = 0
    for seed in range(200):
        guess = t.game.determinize(1, seed)
        guess.step(guess.legal_actions()[0])
        right += COST_2 in guess.position()["players"][0]["waiting_room"]
    assert 0 < right < 20  # it is one of 24 hidden cards


def test_losing_track_of_a_hand_does_not_show_which_known_card_is_face_down():
    with playing_with([scripted("live on live start: your opponent shuffles 1 under their deck")]):
        seen = []
        for face_down in "AB":
            them = {"hand": ["A", "B"], "exposed": ["A"], "deck": ["F"] * 5, "filler": 0}
            t = Table(hand=["X0"], deck=["F"] * 5, filler=0, them=them)
            t.perform("X0", theirs=[face_down], until="yell")
            t.pick("F")
            seen.append(t.game.observe(0).tobytes())
    assert seen[0] == seen[1]


BASE = {"stage": [COST_4], "hand": [COST_2], "deck": [COST_5, COST_9], "energy": 8}
VISIBLE_CHANGES = [
    {},
    {"energy": 9},
    {"active_energy": 7},
    {"active_energy": 7, "frozen_energy": 1},
    {"frozen_active_energy": 1},
    {"hand": [COST_2, COST_2]},
    {"filler": 21},
    {"stage": [None, COST_4]},
    {"stage": ["PL!-bp5-016"]},  # differs from COST_4 in none of its numbers
    *({"stage": [{"card": COST_4, flag: True}]} for flag in ("waiting", "entered", "moved")),
    {"stage": [{"card": COST_4, "baton_touch": True}]},
    {"stage": [{"card": COST_4, "energy_under": 1}]},
    {"stage": [{"card": COST_4, "under": [COST_13]}]},
    *(
        {"stage": [{"card": COST_4, "gained": {stat: amount}}]}
        for stat in ("pink", "orange", "wild", "blades", "cost", "score")
        for amount in (1, 90, 91)
    ),
    {"success": [SCORE_1]},
    {"success": [SCORE_2]},
    {"waiting_room": [COST_13]},
    {"waiting_room": [SCORE_1]},
    {"live_zone": [SCORE_1]},
    {"live_zone": [SCORE_2]},
    {"face_down": [SCORE_1]},
    {"yell": [COST_13]},
    {"last_result": "failed"},
    {"last_result": "succeeded"},
    {"effects": {"cannot_live": 1}},
    {"effects": {"set_limit": -1}},
]


@pytest.mark.parametrize("obs_mode", LAYOUTS)
@pytest.mark.parametrize("viewer", [0, 1])
def test_every_visible_change_gives_another_observation(obs_mode, viewer):
    turn_changes = [{"turn": 4}, {"turn": 255}, {"phase": "live_set"}, {"first_player": 1}]
    seen = {}
    for change in VISIBLE_CHANGES + turn_changes:
        obs = Table(**BASE | {"to_move": 0} | change).game.observe(viewer, obs_mode).tobytes()
        assert seen.setdefault(obs, change) == change

import copy
import dataclasses
import functools
import json
import random

import numpy as np
import pytest

import llgym
from llgym.cards.catalogue import catalogue, number_key
from tests.support import example_cards as cards
from tests.support.example_cards import COST_2, COST_4, COST_5, COST_9, SCORE_1, SCORE_2
from tests.support.play import STAR, Table
from tests.support.sampled_games import random_step, received, sampled_games


def position(keys=None, **mine):
    side = {"hand": [COST_2], "deck": [COST_9] * 5, "energy": 5}
    return {"players": [side | mine, side]} | (keys or {})


def reopened(game, **options):
    return llgym.Game.from_position(json.loads(json.dumps(game.position())), **options)


def test_missing_keys_have_their_defaults():
    game = llgym.Game.from_position(position(stage=[None, "pl!-sd1-010-SD", None]))
    assert (game.turn, game.phase, game.to_move) == (1, "main", 0)
    assert game.position()["players"][0] == {
        "hand": [COST_2],
        "deck": [COST_9] * 5,
        "stage": [None, COST_4, None],
        "success": [],
        "waiting_room": [],
        "energy": 5,
        "active_energy": 5,
    }


def test_nulls_tuples_and_numpy_numbers_read_as_their_plain_twins():
    given = position({"turn": None}, hand=(COST_2,), energy=np.int8(5), effects={"set_limit": True})
    assert bytes(llgym.Game.from_position(given)) == bytes(
        llgym.Game.from_position(position(effects={"set_limit": 1}))
    )


def test_held_cards_go_to_the_waiting_room_when_no_step_is_in_progress():
    game = llgym.Game.from_position(position(held=[COST_4], waiting_room=[COST_5]))
    assert set(game.position()["players"][0]["waiting_room"]) == {COST_4, COST_5}


def test_a_finished_game_reopens_finished():
    game = llgym.Game.from_position(position(success=[SCORE_1] * 3))
    assert (reopened(game).done, reopened(game).winner) == (True, 0)
    assert reopened(game).position() == game.position()


def test_every_decision_reopens_and_plays_on_identically():
    for game in sampled_games(12):
        twin = reopened(game)
        assert twin.position() == game.position()
        assert [received(twin, viewer) for viewer in (0, 1)] == [received(game, v) for v in (0, 1)]
        for each in (game, twin):
            rng = random.Random(0)
            for _ in range(25):
                if not each.done:
                    random_step(each, rng)
        assert twin.position()["players"] == game.position()["players"]


def test_main_phases_and_live_sets_need_nothing_from_this_release():
    for game in sampled_games(12):
        between_steps = game.phase in ("mulligan", "live_set") or "main phase" in game.prompt
        assert ("in_progress" not in game.position()) == between_steps


def test_a_position_of_version_1_keeps_its_meaning():
    stored = {
        "hand": [COST_2, COST_2, SCORE_2],
        "deck": [COST_9, COST_5, COST_4],
        "stage": [cards.DRAWS_FOR_2, COST_5, None],
        "success": [SCORE_1],
        "waiting_room": [COST_4],
        "energy": 8,
        "active_energy": 5,
        "live_zone": [cards.RESETS_ITS_NEEDS],
        "face_down": [COST_9],
        "yell": [SCORE_1],
        "stage_state": {
            "left": {"waiting": True, "under": [COST_2], "energy_under": 2, "base_blades": 0},
            "center": {
                "entered": True,
                "moved": True,
                "baton_touch": True,
                "gained": {"red": 1, "blades": 2},
                "moved_by": ["Liella!"],
                "baton_from": [COST_4],
                "baton_cost": 4,
                "base_colour": "blue",
            },
        },
        "frozen_energy": 1,
        "frozen_active_energy": 2,
        "last_result": "failed",
        "refreshed": True,
        "energy_readied_by": ["Nijigasaki"],
        "entered": [COST_4],
        "entries": 3,
        "used": {cards.DRAWS_FOR_2: [1, 0]},
        "effects": {"set_limit": -1},
        "card_effects": [
            {"cards": [f"{COST_2}#3"], "discount": 1},
            {"cards": [cards.RESETS_ITS_NEEDS], "base_score": 0},
            {
                "cards": [cards.RESETS_ITS_NEEDS],
                "base_needs": {"red": 3, "yellow": 3, "purple": 3, "any": 3},
            },
        ],
        "known_deck": [0, 2],
        "exposed_deck": [0],
        "exposed": [SCORE_2],
        "shown": [SCORE_2],
        "recent": [COST_5, COST_4],
        "copy_order": {COST_4: [2, 1]},
    }
    game = llgym.Game.from_position(position({"version": 1}, **stored))
    assert game.position()["players"][0] == stored
    t = Table(**stored, filler=0)
    assert (t.hearts("center"), t.blades("center"), t.blades("left")) == (
        {"red": 1, "blue": 3},
        3,
        0,
    )
    assert t.score(cards.RESETS_ITS_NEEDS) == 0 and not t.can_activate(cards.DRAWS_FOR_2)


def test_a_delayed_ability_is_stored_by_card_number():
    red = {"card": COST_4, "gained": {"red": 5}}
    t = Table(hand=[cards.RAISES_THEIR_NEEDS], stage=[red], them={"hand": [SCORE_1]})
    t.play(cards.RAISES_THEIR_NEEDS)
    mine, theirs = t.game.position()["players"]
    assert mine["delayed"][0]["ability"] == {"of": cards.RAISES_THEIR_NEEDS, "index": 1}
    t = Table(**mine, them=theirs)
    t.perform(theirs=[SCORE_1], until="yell", player=1)
    assert t.them.needs(SCORE_1) == {"any": 5}


def test_the_seed_decides_later_shuffles():
    stored = llgym.Game().position()
    decks = []
    for seed in (0, 1, 1):
        game = llgym.Game.from_position(stored, seed=seed)
        game.step(game.legal_actions()[1])
        game.step(0)
        decks.append(game.position()["players"][stored["to_move"]]["deck"])
    assert decks[0] != decks[1] == decks[2]


def test_a_stored_position_can_be_edited():
    game = next(game for game in sampled_games(4) if game.phase == "live_set" and game.turn > 3)
    stored = game.position()
    stored["players"][1 - game.to_move] |= {"hand": [COST_2], "deck": [], "exposed": []}
    stored["players"][1 - game.to_move] |= {"known_deck": [], "exposed_deck": []}
    assert llgym.Game.from_position(stored).position()["players"][1 - game.to_move]["hand"] == [
        COST_2
    ]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda stored: stored.update(turn=40), "edited"),
        (lambda stored: stored["in_progress"]["decision"]["legal"].append(70), "edited or damaged"),
        (lambda stored: stored["in_progress"].update(step="lunch"), "step: expected one of"),
        (lambda stored: stored["in_progress"].pop("actor"), '"actor" is missing'),
        (lambda stored: stored["in_progress"].pop("check"), "edited or damaged"),
        (lambda stored: stored.update(in_progress="text"), "expected an object"),
    ],
)
def test_a_position_inside_an_ability_is_refused_once_it_no_longer_fits(edit, cause):
    t = Table(stage=[cards.RETIRES_FOR_A_LIVE], waiting_room=[SCORE_1, SCORE_2], hand=[COST_2])
    t.activate(cards.RETIRES_FOR_A_LIVE)
    stored = copy.deepcopy(t.game.position())
    edit(stored)
    with pytest.raises(ValueError, match=cause):
        llgym.Game.from_position(stored)
    del stored["in_progress"]
    assert "main phase" in llgym.Game.from_position(stored).prompt


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([], "position: expected an object"),
        ({}, "expected a list of two players"),
        (position({"version": 3, "new": 1}), "position.version: expected 1 to 2"),
        (position({"trun": 3}), 'unknown key "trun"; the keys are turn, phase'),
        (position({"phase": "draw"}), "expected one of mulligan, main, live_set"),
        (position({"to_move": 2}), "to_move: expected a whole number from 0 to 1"),
        (position({"picked": [COST_2]}), "picked only in"),
        (position(hands=[]), r'players\[0\]: unknown key "hands"; the keys are deck'),
        (position(hand=COST_2), "hand: expected a list"),
        (position(hand=["PL!-sd1-0100"]), r"hand\[0\]: unknown card number .* the nearest is"),
        (position(deck=[COST_2] * 60), "at most 60 cards, and this one has 61"),
        (position(stage=[COST_2]), "left, center and right"),
        (position(stage=[None, SCORE_1, None]), r"stage\[1\]: .* is a live"),
        (position(stage=[{"card": COST_2, "tapped": 1}, None, None]), "the keys are card, waiting"),
        (position(stage_state={"left": {"waiting": True}}), "no plain card number in this area"),
        (position(success=[COST_2]), "is a member"),
        (position(energy=13), "energy: expected a whole number from 0 to 12"),
        (position(active_energy=6), "from 0 to 5"),
        (position(stage=[{"card": COST_2, "energy_under": 8}, None, None]), "from 0 to 4"),
        (position(known_deck=[5]), "from 0 to 4"),
        (position(exposed=[COST_9]), "no such copy"),
        (position(hand=[7]), r'hand\[0\]: expected a card number, got "7"'),
        (position(refreshed="yes"), "refreshed: expected true or false"),
        (position(effects={"luck": 1}), "a key of .*effects: expected one of total_score"),
        (position(effects={"set_limit": 100}), "effects.set_limit: expected a whole number"),
        (position(card_effects=[{"cards": [COST_2], "ability": {}}]), '"of" is missing'),
        (position(energy_readied_by=["Beatles"]), r"by\[0\]: expected one of .*Aqours"),
        (functools.reduce(lambda inner, _: [inner], range(5000), []), "nested too deeply"),
    ],
)
def test_a_bad_position_is_refused_with_the_place_and_the_cause(bad, message):
    with pytest.raises(ValueError, match=message):
        llgym.Game.from_position(bad)


def test_unscripted_cards_are_refused_by_name(monkeypatch):
    deck = llgym.Deck.load("muse")
    unscripted = dataclasses.replace(llgym.card(COST_4), unscripted=True)
    monkeypatch.setitem(catalogue().by_key, number_key(COST_4), unscripted)
    monkeypatch.delitem(catalogue()._by_number, COST_4)
    with pytest.raises(ValueError, match=f"{COST_4}.* no script"):
        llgym.Game.from_position(position(hand=[COST_4]))
    monkeypatch.setattr("llgym.decks.choices.catalogue", lambda: object())  # past the cache
    with pytest.raises(llgym.DeckError, match=f"{COST_4}.* no script"):
        llgym.Game(deck)


def test_a_gained_ability_is_stored_by_card_number():
    grants_a_draw = {"of": "PL!S-bp6-020", "index": 1}
    effects = [{"cards": [SCORE_1], "ability": grants_a_draw}]
    t = Table(live_zone=[SCORE_1], stage=[STAR], card_effects=effects)
    assert t.game.position()["players"][0]["card_effects"] == effects
    t.perform()
    assert len(t.hand) == 1


def test_what_the_newest_mechanics_leave_behind_is_stored():
    live, member = "PL!-sd1-020", "PL!N-bp8-015"  # the member has 3 red and 3 blue hearts
    keys = {
        "stage": [member, None, None],
        "stage_state": {"left": {"readied_by": [COST_4]}},
        "hand": [COST_4],
        "live_zone": [live],
        "live_zone_entries": 2,
        "used": {member: [3, 1]},
        "yell_gift": {"colour": "orange", "highest_cost": 4},
        "card_effects": [{"cards": [member], "recoloured": {"old": ["red"], "new": "blue"}}],
    }
    game = llgym.Game.from_position({"players": [keys | {"energy": 12}, {}]}, backend="python")
    stored = game.position()["players"][0]
    assert {key: stored[key] for key in keys} == keys
    assert "6 blue" in str(game)

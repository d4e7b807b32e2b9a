"""No repeated action can stall a game (12.1.1)."""

import gymnasium as gym
import numpy as np

import llgym
from llgym.engine.rules.repetition import MAX_ACTIVATIONS
from llgym.engine.state.record import ACTIVATE_BLOCK, BLOCK_SIZE
from tests.support.play import FILLER, Table

UMI, THREE_GROUPS = "PL!-bp5-004", "LL-bp1-001"  # together, Umi's ability is free (Q228)
HIME, MEGUMI = "PL!HS-bp6-014", "PL!HS-PR-006"  # Hime: discard this, draw 1, Megumi gains a blade


def test_an_activation_that_changed_nothing_cannot_be_repeated_until_something_changes():
    t = Table(stage=[UMI, THREE_GROUPS], hand=[FILLER], them={"stage": [FILLER]})
    t.activate(UMI)
    assert t.them.is_waiting(FILLER)
    t.activate(UMI)
    assert not t.can_activate(UMI)
    t.play(FILLER, "right")
    assert t.can_activate(UMI)


def test_a_loop_through_copies_and_a_refresh_ends_when_the_game_repeats():
    t = Table(hand=[HIME, HIME], deck=[HIME, HIME], filler=0)
    uses = 0
    while t.can_activate(HIME):
        t.activate(HIME)
        uses += 1
    assert uses == 4  # two to reach a state that has had a refresh, and two to come back to it


def test_a_loop_that_goes_on_changing_the_game_ends_at_the_limit_and_resumes_next_turn():
    t = Table(hand=[HIME, HIME], deck=[HIME], filler=0, stage=[MEGUMI])
    while t.can_activate(HIME):
        t.activate(HIME)
    assert t.blades(MEGUMI) == 1 + MAX_ACTIVATIONS
    t.go_to("main")
    assert t.can_activate(HIME)


def test_a_stored_position_remembers_what_was_tried():
    side = {"stage": [UMI, THREE_GROUPS, None], "hand": [FILLER], "deck": [FILLER], "energy": 12}
    game = llgym.Game.from_position({"players": [side, side | {"stage": []}]}, backend="python")
    game.step(next(action for action in game.legal_actions() if action.kind == "activate"))
    reopened = llgym.Game.from_position(game.position(), backend="python")
    assert {action.kind for action in reopened.legal_actions()} == {"pass", "play"}
    assert reopened.state.activations == 1


def test_players_who_always_activate_finish_their_games():
    unlimited = [
        card
        for card in llgym.playable_cards()
        if any(text.startswith("activate") and "per turn" not in text for text in card.abilities)
    ]
    lives = [card for card in llgym.playable_cards() if sum(card.needs.values()) == 3]
    small = [UMI, THREE_GROUPS, HIME, MEGUMI, *unlimited[::8]]
    for pool in (unlimited, small):
        decks = {"deck": "random", "opponent_deck": "random", "card_pool": [*pool, *lives]}
        envs = gym.make_vec("LoveLiveVec-v0", 64, opponent="heuristic", audit=True, **decks)
        _, info = envs.reset(seed=0)
        for _ in range(1100):
            activations = info["action_mask"][:, ACTIVATE_BLOCK * BLOCK_SIZE :][:, :BLOCK_SIZE]
            first = ACTIVATE_BLOCK * BLOCK_SIZE + activations.argmax(axis=1)
            *_, info = envs.step(np.where(activations.any(axis=1), first, envs.sample_actions()))
        log = envs.log()
        assert log["episodes"] > 64 and log["truncation_rate"] == 0

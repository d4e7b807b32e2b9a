"""Loops, and the record's fixed capacities."""

from dataclasses import replace

import gymnasium as gym
import pytest

import llgym
from llgym.backends.base import EngineError
from llgym.engine.state.record import (
    MAX_MODIFIERS,
    MAX_ORDERED,
    MAX_SUBJECTS,
    MAX_TRIGGERS,
    VALUE_LIMIT,
)
from tests.cards.language.own_cards import playing_with, scripted

SCRIPTS = {
    "forced": "when this is made to wait: ready this, wait this",
    "starter": "activate: wait your members",
    "asking": "when this moves: position change this",
    "mover": "activate: position change 1 opposing member",
    "order": "activate: put all cards in your hand on top of the deck in any order",
    "needs": "activate: 1 live needs 1 more [any]",
    "mills": "activate: " + ", ".join(["mill 2"] * (MAX_SUBJECTS + 1)),
    "takes": "when one or more cards go to the waiting room: take them",
    "grows": "activate: this gains 50 [blade] until the live ends",
}
CARDS = {
    name: replace(scripted(script, index), number=name)
    for index, (name, script) in enumerate(SCRIPTS.items())
}
backends = pytest.mark.parametrize("backend", ["python", "numba"])


@pytest.fixture
def own_cards():
    with playing_with(list(CARDS.values())):
        yield


def _position(stage=(), them=(), **keys) -> dict:
    sides = [{"stage": [*s, None, None, None][:3], "deck": ["F"] * 15} for s in (stage, them)]
    return {"players": [sides[0] | keys, sides[1]]}


def _action(game: llgym.Game, card: str | None = None) -> llgym.Action:
    """This card's action, or the last one that is no pass."""
    return [action for action in game.legal_actions() if card in (None, action.card)][-1]


@backends
def test_a_loop_that_nobody_can_stop_is_a_draw(own_cards, backend):
    game = llgym.Game.from_position(_position(["forced", "starter"]), backend=backend)
    game.step(_action(game, "starter"))
    assert game.done and game.winner is None


@backends
def test_a_loop_that_only_asks_the_opponent_is_truncated(own_cards, backend):
    position = _position(["mover"], them=["asking"])
    env = gym.make(
        "LoveLive-v0", scenarios=[position], deck="random", opponent_deck="random", backend=backend
    )
    env.reset(seed=0)
    for _ in range(2):
        *_, terminated, truncated, _ = env.step(int(env.unwrapped.action_masks().nonzero()[0][-1]))
    assert truncated and not terminated


@backends
def test_sums_saturate(own_cards, backend):
    game = llgym.Game.from_position(_position(["grows"]), backend=backend)
    for _ in range(3):
        game.step(_action(game, "grows"))
    assert max(game.state.players[0].members[0].values) == VALUE_LIMIT


@backends
@pytest.mark.parametrize(
    ("position", "fits", "fault"),
    [
        (_position(["order"], hand=["A"] * 20), None, "ordered"),
        (_position(["needs"], live_zone=["L"]), MAX_MODIFIERS, "modifiers"),
        (_position(["takes", "mills"]), 0, "triggers"),
    ],
    ids=[f"{MAX_ORDERED} ordered cards", "modifiers", "sets of cards that triggered"],
)
def test_a_full_capacity_raises(own_cards, backend, position, fits, fault):
    game = llgym.Game.from_position(position, backend=backend)
    for _ in range(fits or 0):
        game.step(_action(game))
    with pytest.raises(EngineError, match=f"too many {fault}"):
        game.step(_action(game, position["players"][0]["stage"][fault == "triggers"]))


@backends
def test_a_full_trigger_queue_raises(backend):
    delays = [f"when your opponent's live next starts, draw {n}" for n in range(MAX_TRIGGERS + 1)]
    scripts = [f"activate: ({'), ('.join(delays[start : start + 16])})" for start in (0, 16, 32)]
    with playing_with([scripted(script, index) for index, script in enumerate(scripts)]):
        game = llgym.Game.from_position(_position(["X0", "X1", "X2"]), backend=backend)
        game.step(_action(game, "X0"))
        game.step(_action(game, "X1"))
        with pytest.raises(EngineError, match="too many triggers"):
            game.step(_action(game, "X2"))


@backends
@pytest.mark.parametrize("times", [5, 6, MAX_TRIGGERS])
def test_every_waiting_ability_of_one_card_is_offered(backend, times):
    """PL!SP-bp5-005 can wait six times after two baton touches, each time for other cards."""
    scripts = [
        "activate: " + ", ".join(["mill 1"] * times),
        "when one or more cards go to the waiting room, once per turn: take them",
        *["on enter: draw 1"] * times,
    ]
    deck = [f"X{n}" for n in range(2, times + 2)]
    with playing_with([scripted(script, index) for index, script in enumerate(scripts)]):
        position = _position(["X0", "X1"], deck=[*deck, "F"])
        game = llgym.Game.from_position(position, backend=backend)
        game.step(_action(game, "X0"))
        actions = game.legal_actions()
        assert [action.kind for action in actions] == ["option"] * times
        assert [action.value for action in actions] == [0, *range(4, times + 3)]
        assert llgym.Game.from_position(game.position()).legal_actions() == actions
        assert llgym.Game.from_bytes(bytes(game)).legal_actions() == actions
        assert llgym.agent("champion").act(game) in actions
        for action, milled in zip(actions, deck, strict=True):
            assert action.text.endswith(f"{milled}))")
            branch = game.copy()
            branch.step(action)
            branch.step(next(a for a in branch.legal_actions() if a.kind == "yes"))
            assert branch.position()["players"][0]["hand"] == [milled]


def test_a_waiting_ability_does_not_name_a_card_that_is_back_in_the_deck():
    scripts = [
        "activate: mill 1, mill 1, put all cards in your waiting room on top of the deck",
        "when one or more cards go to the waiting room, once per turn: take them",
        *["on enter: draw 1"] * 2,
    ]
    with playing_with([scripted(script, index) for index, script in enumerate(scripts)]):
        game = llgym.Game.from_position(_position(["X0", "X1"], deck=["X2", "X3", "F"]))
        game.step(_action(game, "X0"))
        while game.legal_actions()[0].kind == "pick":
            game.step(game.legal_actions()[0])
        texts = [action.text for action in game.legal_actions()]
        assert texts == [scripts[1], f"{scripts[1]} (copy 2)"]


def test_the_announced_groups_leave_room_for_a_users_own():
    """8 groups are in print, the rules name 5 more, and a card file could always add 7."""
    script = "activate: draw 1 for each Group19 member"
    cards = [replace(scripted(script, n), groups=(f"Group{n}",)) for n in range(20)]
    with playing_with(cards):
        game = llgym.Game.from_position(_position(["X0", "X19"]), backend="python")
        game.step(_action(game, "X0"))
        assert game.position()["players"][0]["hand"] == ["F"]

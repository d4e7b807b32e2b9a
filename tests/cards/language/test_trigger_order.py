"""The engine asks for the order of waiting abilities only where it can matter."""

import contextlib
import random
from collections.abc import Iterator
from unittest import mock

import pytest

import llgym
from llgym.core.codes import HEART_KINDS, Stat, Zone
from llgym.core.primitives import each, lowest
from llgym.engine.abilities import trigger_order as pending
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.rules import advance as flow
from llgym.engine.state.record import GameState, Step
from llgym.engine.state.stats import card_value
from llgym.game.actions import legal_ids
from llgym.game.positions import read_position
from llgym.game.records.one_record import tables

MOST_NODES = 150
TIMINGS = {"on live start": Step.LIVE_START, "on live success": Step.SUCCESS}


class _Settled(Exception):
    """No ability is left waiting."""


def _outcome(g: GameState) -> str:
    """All that shapes the rest of the game, without the order in which it came about."""
    refresh_values(g, tables())
    sides = []
    for player, p in enumerate(g.players):
        stats = (*range(HEART_KINDS), Stat.SCORE)
        lives = [
            card_value(g, tables(), player, n, s) for n in each(p.cards[Zone.LIVE]) for s in stats
        ]
        members = [bytes(member) for member in p.members]
        arrays = p.cards, p.energy, p.rules, p.surplus, p.history, p.used, p.deck[: p.deck_size]
        sides.append([lives, members, *map(list, arrays)])
    return repr(sides)


def _outcomes(record: bytes, step: int, always_ask: bool) -> tuple[set[str] | None, int]:
    """Where the players can take this check timing, or None if there are too many ways; and how
    often the engine chose the order."""
    take_step, independent, chosen = flow.take_step, pending.independent, []

    def step_once(g, db):
        if g.step != step:
            raise _Settled
        take_step(g, db)

    def choose(*arguments):
        chosen.append(-1 if always_ask else independent(*arguments))
        return chosen[-1]

    found, open_nodes = set(), [(record, flow.NO_ACTION)]
    with (
        mock.patch.object(flow, "take_step", step_once),
        mock.patch.object(pending, "independent", choose),
    ):
        for _ in range(MOST_NODES):
            before, action = open_nodes.pop()
            g = GameState.from_buffer_copy(before)
            with contextlib.suppress(_Settled):
                flow.advance(g, tables(), action)
            if g.prompt:
                open_nodes += [(bytes(g), action) for action in legal_ids(g)]
            else:
                found.add(_outcome(g))
            if not open_nodes:
                return found, sum(index >= 0 for index in chosen)
    return None, 0


def _random_record(rng: random.Random, timing: str) -> bytes:
    """Cards of one group, many with abilities of this timing. No card is there twice."""
    group = rng.choice(["μ's", "Aqours", "Nijigasaki", "Liella!", "Hasunosora"])
    cards = [card for card in llgym.playable_cards() if group in card.groups]
    rng.shuffle(cards)

    def take(count: int, kind: str = "", words: tuple[str, ...] = ("",)) -> list[str]:
        taken = [c for c in cards if kind in ("", c.kind) and c.text.startswith(words)][:count]
        for card in taken:
            cards.remove(card)
        return [card.number for card in taken]

    def side(words: tuple[str, ...], lives: int) -> dict:
        stage = take(2, "member", words) + take(1, "member", ("when", "always", *words))
        return {
            "stage": [
                {"card": card, "waiting": rng.random() < 0.3} for card in rng.sample(stage, 3)
            ],
            "live_zone": take(lives, "live", words),
            "success": take(rng.randrange(3), "live"),
            "hand": take(rng.randrange(3)),
            "waiting_room": take(3),
            "yell": take(3 * (lives > 0 and timing == "on live success")),
            "deck": take(rng.choice([3, 15, 15])),
            "energy": 9,
            "active_energy": rng.randrange(4),
        }

    players = [side((timing,), rng.randint(1, 2)), side(("",), 0)]
    record = read_position({"turn": 3, "players": players}, 0)
    GameState.from_buffer(record).step = TIMINGS[timing]
    return bytes(record)


def _lost_outcomes(timing: str) -> Iterator[bool]:
    """For each position in which the engine chose an order: whether asking would give more."""
    for seed in range(150):
        record = _random_record(random.Random(seed), timing)
        offered, skipped = _outcomes(record, TIMINGS[timing], always_ask=False)
        if skipped and (possible := _outcomes(record, TIMINGS[timing], always_ask=True)[0]):
            yield possible != offered


@pytest.mark.parametrize("timing", TIMINGS)
def test_another_order_gives_no_other_outcome(timing):
    lost = list(_lost_outcomes(timing))
    assert len(lost) > 20 and not any(lost)


def test_never_asking_would_lose_outcomes():
    with mock.patch.object(pending, "independent", lambda g, db, player, places: lowest(places)):
        assert any(_lost_outcomes("on live start"))

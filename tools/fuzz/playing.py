"""Sound games to damage, and the trial of a game that has been accepted."""

import functools
from collections import Counter
from random import Random
from typing import Any

import numpy as np

import llgym
from llgym.backends import Backend, EngineError, Settings, backend_class
from llgym.backends.base import RANDOM
from llgym.engine.batch import Command
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.rules.invariants import cards_are_in_place
from llgym.engine.state.record import GameState
from llgym.game.actions import legal_ids

DECISIONS = 40
_GUARD = 0xA5


def trial_batch(**settings: Any) -> Backend:
    """Three games under audit, between two rows that nothing may touch."""
    seen = {"obs_mode": "complete", "obs_dtype": "uint8"}
    playing = Settings(seats=(RANDOM,), max_steps=DECISIONS, audit=True, **seen, **settings)
    batch = backend_class("numba")(playing, 5)
    batch.games[::4] = _GUARD
    return batch


_trial_batch = functools.cache(trial_batch)


def play_on(game: llgym.Game, rng: Random) -> None:
    """Observe the game, and play on at random from it and from a redeal of either kind."""
    batch, viewer = _trial_batch(), rng.randrange(2)
    batch.games[1:4] = np.frombuffer(bytes(game.state), np.uint8)
    batch.players[:], batch.seeds[:] = viewer, rng.getrandbits(32)
    batch.run(Command.OBSERVE, 1, 2)
    batch.run(Command.REDEAL, 2, 3)
    batch.run(Command.DETERMINIZE, 3, 4)
    batch.actions[:] = NO_ACTION
    batch.actions[1] = NO_ACTION if game.done else rng.choice(legal_ids(game.state))
    try:
        play_out(batch)
    except EngineError:
        # An ability that was made to remember other cards may find that it cannot go on.
        if not game.state.pc:
            raise
    if rng.random() < 0.03:
        _use_from_python(game, viewer)


def play_out(batch: Backend) -> None:
    try:
        batch.run(Command.ROLLOUT, 1, 4)
    except EngineError:
        players = (p for row in batch.games[1:4] for p in GameState.from_buffer(row).players)
        assert all(map(cards_are_in_place, players)), "a card has been lost"
        raise
    finally:
        batch.run(Command.OBSERVE, 1, 4)
        untouched, batch.games[::4] = (batch.games[::4] == _GUARD).all(), _GUARD
        assert untouched, "another game has changed"


def _use_from_python(game: llgym.Game, viewer: int) -> None:
    game.render(viewer), game.position(), game.observe(viewer), game.legal_actions()
    if not game.done:
        for name in ("heuristic", "champion"):
            _agent(name).act(game)


_agent = functools.cache(llgym.agent)


def varied(games: llgym.GameBatch, steps: int, each: int) -> list[llgym.Game]:
    """Some games at `each` kind of decision that random play comes to."""
    kept, counts, rng = [], Counter[Any](), np.random.default_rng(0)
    for _ in range(steps):
        views = llgym.state_views(games.snapshot())
        kinds = views["prompt"], views["step"], views["play"]["step"], views["pc"] > 0
        for index, kind in enumerate(zip(*(column.tolist() for column in kinds), strict=True)):
            if counts[kind] < each and (not counts[kind] or rng.random() < 0.2):
                counts[kind] += 1
                kept.append(games[index])
        masks = games.action_masks()
        games.step((masks * rng.random(masks.shape, np.float32)).argmax(axis=1))
    return kept


@functools.cache
def whole_games() -> list[llgym.Game]:
    dealt = llgym.GameBatch(llgym.Game("random", "random", seed) for seed in range(96))
    return varied(dealt, 300, each=6)


@functools.cache
def small_games() -> list[llgym.Game]:
    """Games of ten cards a player, whose positions are quick to read."""
    rng, cards = Random(0), [card for card in llgym.playable_cards() if card.abilities]
    members, lives = ([c.number for c in cards if c.kind == kind] for kind in ("member", "live"))

    def side() -> dict[str, Any]:
        stage, hand, deck = ([rng.choice(members) for _ in range(size)] for size in (2, 2, 4))
        hand.append(rng.choice(lives))
        zones = {"hand": hand, "deck": deck, "waiting_room": [rng.choice(lives)]}
        return zones | {"stage": [*stage, None], "energy": 12, "frozen_energy": rng.randrange(3)}

    starts = ({"turn": 9, "players": [side(), side()]} for _ in range(96))
    return varied(llgym.GameBatch(map(llgym.Game.from_position, starts)), 60, each=3)

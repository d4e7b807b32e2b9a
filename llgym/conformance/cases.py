"""The batches that the suite plays. Between them they take every value of every setting."""

import functools
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from llgym.agents.champion.agent import network_policy
from llgym.agents.champion.weights import SHAPES
from llgym.backends import Settings
from llgym.backends.base import HEURISTIC, RANDOM
from llgym.backends.python import PythonBackend
from llgym.core.card_tables import Ids, Tables
from llgym.core.codes import Zone
from llgym.core.deck_tables import CONSTRUCTED, MIRROR
from llgym.decks.choices import pool_ids
from llgym.decks.deck import Deck
from llgym.engine.batch import Autoreset, Command, Illegal, Opponent
from llgym.engine.rules.zones import look_at_deck, take_from_deck
from llgym.engine.state.record import GameState

RANDOM_DECK: Ids = ()
POOL = "bp7"  # so that new cards change no game
# Not exact in binary, so that a backend which rounds in another way shows it.
AWKWARD_REWARDS = (100.1, -99.7, 0.3, 50.3, -0.07)


class Case(NamedTuple):
    name: str
    settings: Settings
    games: int
    steps: int


def deck_ids(name: str) -> Ids:
    return RANDOM_DECK if name == "random" else tuple(Deck.load(name).card_ids())


@functools.cache
def cases() -> tuple[Case, ...]:
    decks = tuple(map(deck_ids, Deck.built_in()))
    base = Settings(
        decks=((*decks, RANDOM_DECK), decks),
        pool=pool_ids(POOL),
        obs_mode="compressed",
        obs_dtype="uint8",
        rewards=AWKWARD_REWARDS,
    )
    scenarios = _midgames(base)
    rng = np.random.default_rng(0)
    weights = {name: rng.normal(0, 0.1, shape) for name, shape in SHAPES.items()}

    def case(name: str, games: int = 3, steps: int = 24, **changes: Any) -> Case:
        return Case(name, replace(base, **changes), games, steps)

    same_step, disabled = Autoreset.SAME_STEP, Autoreset.DISABLED
    heuristic, callable_ = Opponent.HEURISTIC, Opponent.CALLABLE
    menu: dict[str, Any] = {"obs_mode": "menu", "obs_dtype": "float32"}
    observations = [
        case(
            f"{mode}-{dtype}",
            games=2,
            steps=12,
            obs_mode=mode,
            obs_dtype=dtype,
            scenarios=scenarios,
            autoreset=same_step,
            max_steps=8,
        )
        for mode in ("standard", "compressed", "attention", "imax", "complete")
        for dtype in ("uint8", "float32")
    ]
    return (
        *observations,
        case("self-play", games=2, steps=300),
        case("random-decks", steps=150, decks=((RANDOM_DECK,),) * 2, autoreset=same_step),
        case("constructed-decks", games=2, steps=4, decks=((CONSTRUCTED,),) * 2),
        case("mirror", games=2, steps=2, decks=((RANDOM_DECK,), (MIRROR,))),
        case("heuristic", steps=120, opponent=heuristic, autoreset=same_step, max_turns=0),
        case("random", opponent=Opponent.RANDOM, first_player=0, max_turns=2, audit=True),
        case("solitaire", opponent=Opponent.SOLITAIRE, first_player=1, max_steps=9),
        case("seats", opponent=Opponent.SEAT, seats=(RANDOM, HEURISTIC), max_turns=2),
        case(
            "network",
            games=2,
            steps=6,
            opponent=Opponent.SEAT,
            seats=(network_policy(weights),),
            scenarios=scenarios,
            scenario_share=0.7,
            max_steps=12,
        ),
        case("menu", steps=60, scenarios=scenarios, max_steps=40, autoreset=same_step, **menu),
        case("menu-callable", steps=12, opponent=callable_, illegal_action=Illegal.RAISE, **menu),
        case("menu-grouped", games=9, steps=6, scenarios=scenarios, opponent=heuristic, **menu),
        case("callable", opponent=callable_, max_turns=1),
        case("callable-same-step", opponent=callable_, max_turns=1, autoreset=same_step),
        case("forfeit", illegal_action=Illegal.FORFEIT, opponent=heuristic),
        case("strict", illegal_action=Illegal.RAISE, autoreset=disabled, max_steps=7),
        case(
            "scenarios",
            scenarios=scenarios,
            scenario_share=0.5,
            scenario_reward_scale=0.3,
            opponent=heuristic,
            max_turns=2,
        ),
        case(
            "guessed-list",
            games=2,
            steps=4,
            scenarios=_midgames(replace(base, decks=(decks[:1],) * 2), refreshed=True),
            guessed_list=decks[0],
            obs_mode="complete",
        ),
        case("wrong-list", games=2, steps=2, scenarios=scenarios, guessed_list=decks[1]),
        case("odd-batch", games=67, steps=4, obs_mode="standard", autoreset=same_step, max_steps=3),
        case("threads", games=515, steps=2, num_threads=2),
    )


def _midgames(settings: Settings, refreshed: bool = False) -> tuple[bytes, ...]:
    """Games under way, for cases that are too short to build them."""
    backend = PythonBackend(settings, 3)
    backend.seeds[:] = np.arange(3)
    backend.selected[:] = True
    backend.run(Command.RESET)
    for index, row in enumerate(backend.games):
        while GameState.from_buffer(row).turn < 3:
            backend.run(Command.SUGGEST)
            backend.actions[:] = backend.choices
            backend.run(Command.ACT, index, index + 1)
        for player in range(2 * refreshed):
            _run_through_the_deck(GameState.from_buffer(row), backend.batch.tables[0], player)
    return tuple(row.tobytes() for row in backend.games)


def _run_through_the_deck(g: GameState, db: Tables, player: int) -> None:
    """Mill until the deck is refreshed, then lose track of some of its cards."""
    take_from_deck(g, db, player, g.players[player].deck_size + 2, Zone.WAITING)
    look_at_deck(g, db, player, player, 3, 0)
    take_from_deck(g, db, player, 2, Zone.HAND)

"""The options that every environment takes, checked and turned into a backend's settings."""

import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

import numpy as np
from gymnasium.vector import AutoresetMode

from llgym.backends import Backend, Settings, backend_class
from llgym.backends.cpu.workers import usable_cores
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Ids
from llgym.core.deck_tables import MIRROR
from llgym.core.records import code_names
from llgym.decks.choices import deck_ids, pool_for
from llgym.decks.deck import Deck
from llgym.engine.batch import RANDOM_FIRST_PLAYER, Autoreset, Illegal
from llgym.engine.menu.layout import OBSERVATIONS
from llgym.envs.opponents import ResolvedOpponent, resolve_opponent
from llgym.envs.scenarios import scenario_records
from llgym.game.game import observed_size
from llgym.utils.checks import LARGEST_LIMIT, whole_number

RENDER_MODES = ["ansi", "human", "rgb_array"]

DEFAULTS: dict[str, Any] = {
    "backend": None,
    "deck": "muse",
    "opponent_deck": "muse",
    "card_pool": None,
    "opponent": "heuristic",
    "first_player": "random",
    "menu": False,
    "obs_mode": "standard",
    "obs_dtype": "float32",
    "mask_in_obs": False,
    "fixed_info": False,
    "rewards": "win",
    "max_turns": 100,
    "max_steps": 1000,
    "illegal_action": "substitute",
    "scenarios": None,
    "scenario_share": 1.0,
    "scenario_reward_scale": 1.0,
    "autoreset_mode": "next_step",
    "copy": True,
    "num_threads": None,
    "thread_affinity_offset": None,
    "render_mode": None,
    "audit": False,
}


class UnknownOptionError(ValueError, TypeError):
    """Libraries try options of their own, and take them back on Python's usual `TypeError`."""


def _finite(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    return float(value)


@dataclass(frozen=True)
class Rewards:
    """What a player is paid: for the result, per successful live gained on the opponent (the
    same is taken for one that the opponent gains), and per turn."""

    win: float = 1.0
    loss: float = -1.0
    draw: float = 0.0
    live: float = 0.0
    turn: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            _finite(f"Rewards.{name}", value)


REWARDS = {"win": Rewards(), "shaped": Rewards(win=100, loss=-100, live=50, turn=-0.05)}


class Options(NamedTuple):
    backend: type[Backend]
    settings: Settings
    opponent: ResolvedOpponent
    copy: bool
    mask_in_obs: bool
    fixed_info: bool
    render_mode: str | None


def parse_options(given: Mapping[str, Any], lone: bool = False, **fixed: Any) -> Options:
    """Check a caller's options. Those in `fixed` are the interface's own, and cannot be changed.

    A `lone` game has no others to spare, so its faults raise.
    """
    for name, value in given.items():
        if name not in DEFAULTS:
            valid = ", ".join(option for option in DEFAULTS if option not in fixed)
            raise UnknownOptionError(
                f"unknown option {name!r}: the env got an unexpected keyword argument {name!r}; "
                f"the options are {valid}"
            )
        if name in fixed and _plain(value) != fixed[name]:
            raise ValueError(f"this interface only takes {name}={fixed[name]!r}, not {value!r}")
    options = DEFAULTS | dict(given) | fixed

    def choice(name: str, valid: Iterable[Any]) -> Any:
        value, valid = _plain(options[name]), list(valid)
        if not isinstance(value, str | bool | None) or value not in valid:
            listed = ", ".join(map(repr, valid))
            raise ValueError(f"unknown {name} {options[name]!r}; choose from {listed}")
        return value

    def code(name: str, codes: Mapping[str, int]) -> int:
        return codes[choice(name, codes)]

    def whole(name: str, least: int, unset: Any) -> Any:
        value = options[name]
        return unset if value is None else whole_number(name, value, least, LARGEST_LIMIT)

    backend = backend_class(options["backend"])
    opponent = resolve_opponent(options["opponent"])
    ours, theirs = (listed_decks(name, options[name]) for name in ("deck", "opponent_deck"))
    rewards = _revived(options["rewards"])
    if not isinstance(rewards, Rewards):
        rewards = REWARDS[choice("rewards", REWARDS)]
    share = _finite("scenario_share", options["scenario_share"])
    if not 0 <= share <= 1:
        raise ValueError(f"scenario_share must be from 0 to 1, not {share}")
    obs_mode, obs_dtype = (
        choice("obs_mode", OBSERVATIONS),
        choice("obs_dtype", ["float32", "uint8"]),
    )
    if choice("menu", [False, True]):
        if given.get("obs_mode", "menu") != "menu":
            raise ValueError(f"a menu is its own observation: leave out obs_mode={obs_mode!r}")
        obs_mode = "menu"
    observed_size(obs_mode, obs_dtype)
    settings = Settings(
        decks=(ours, theirs),
        pool=pool_for(ours + theirs, options["card_pool"]),
        scenario_share=share,
        scenario_reward_scale=_finite("scenario_reward_scale", options["scenario_reward_scale"]),
        obs_mode=obs_mode,
        obs_dtype=obs_dtype,
        opponent=opponent.code,
        seats=opponent.seats,
        first_player=code(
            "first_player", {"random": RANDOM_FIRST_PLAYER, "agent": 0, "opponent": 1}
        ),
        illegal_action=code("illegal_action", _by_name(Illegal)),
        autoreset=code("autoreset_mode", _by_name(Autoreset)),
        max_turns=whole("max_turns", 1, unset=0),
        max_steps=whole("max_steps", 1, unset=LARGEST_LIMIT),
        rewards=astuple(rewards),
        audit=choice("audit", [False, True]),
        forgiving=not (lone or options["audit"]),
        num_threads=whole("num_threads", 1, unset=len(usable_cores())),
        thread_affinity_offset=whole("thread_affinity_offset", 0, unset=None),
        scenarios=scenario_records(options["scenarios"], options["backend"]),
        tables=card_tables(),
    )
    copy, mask_in_obs, fixed_info = (
        choice(name, [True, False]) for name in ("copy", "mask_in_obs", "fixed_info")
    )
    render_mode = choice("render_mode", [None, *RENDER_MODES])
    return Options(backend, settings, opponent, copy, mask_in_obs, fixed_info, render_mode)


def _plain(value: Any) -> Any:
    """Gymnasium's autoreset modes and NumPy's dtypes, by the names that the options use."""
    if value is np.float32 or value is np.uint8 or isinstance(value, np.dtype):
        return np.dtype(value).name
    for mode in AutoresetMode:
        if value is mode or (isinstance(value, str) and value == mode.value):
            return mode.name.lower()
    return value


def _by_name(codes: Any) -> dict[str, int]:
    return {name: code for code, name in code_names(codes).items()}


def listed_decks(name: str, given: Any) -> tuple[Ids, ...]:
    entries = given if isinstance(given, list | tuple) and given else [given]
    return tuple(
        MIRROR if (name, entry) == ("opponent_deck", "mirror") else deck_ids(name, _revived(entry))
        for entry in entries
    )


def _revived(value: Any) -> Any:
    """An `EnvSpec` that is saved as JSON, as Minari saves it, holds these as their fields."""
    fields = value.keys() if isinstance(value, dict) else None
    if fields == {"name", "_copies"}:
        return Deck(dict(value["_copies"]), value["name"])
    return Rewards(**value) if fields == vars(REWARDS["win"]).keys() else value

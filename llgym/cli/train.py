"""`llgym train`: train a network on the card game."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import Field, fields
from functools import partial
from typing import Any, get_origin

from llgym.agents import agent_names, register_agent
from llgym.cli.players import player_named
from llgym.train import require_torch, trainer
from llgym.train.common.resuming import stored_options
from llgym.train.common.settings import type_parts
from llgym.train.config import GameConfig, RunConfig
from llgym.train.trainer import ALGORITHMS
from llgym.utils.printable import printable

_EXAMPLES = """\
examples:
  llgym train --algo league --minutes 2 --folder runs/league
  llgym train --algo ppo --opponent random --minutes 2 --folder runs/ppo
  llgym train --algo grpo --opponent pool --minutes 15 --folder runs/grpo
  llgym train --algo league --start-from champion --decks my_deck.txt --folder runs/mine

The folder's best.npz and last.npz play through `llgym.agent`, or as any opponent."""

_ALGORITHM, _MINUTES = "ppo", 10.0
_OWN_DEFAULTS = {"folder": "runs/ALGO", "minutes": f"{_MINUTES:g}, without --steps"}


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    summaries = [f"  {name:12}{algorithm.summary}" for name, algorithm in ALGORITHMS.items()]
    parser = subparsers.add_parser(
        "train",
        help="train an agent",
        description="\n".join(["Train a network with one of these algorithms:", *summaries]),
        epilog=_EXAMPLES,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--algo", choices=ALGORITHMS, help="default: ppo")
    parser.add_argument("--threads", type=int, default=1, help="CPU threads (default: 1)")
    parser.add_argument(
        "--ray",
        metavar="ADDRESS",
        help="play grpo's or league's games on the Ray cluster at HOST:PORT",
    )
    headings = {
        "the run": [{"": field} for field in fields(RunConfig)],
        "the games and the network": [{"": field} for field in fields(GameConfig)],
    }
    for owners in _algorithm_fields().values():
        headings.setdefault(", ".join(owners), []).append(owners)
    for heading, settings in headings.items():
        group = parser.add_argument_group(heading)
        for owners in settings:
            field = next(iter(owners.values()))
            text = field.metadata["meaning"] + _said_default(field.name, owners)
            group.add_argument(_flag(field), dest=field.name, help=text, **_form(field.type))
    return parser


def run(args: argparse.Namespace) -> None:
    given = _options(vars(args))
    args.algo = given["algo"]
    for name, owners in _algorithm_fields().items():
        if name in args and args.algo not in owners:
            flag = _flag(next(iter(owners.values())))
            raise ValueError(f"{flag} is not an option of --algo {args.algo}")
    spreads = args.algo == "grpo" and "pool" not in given.get("opponents", ())
    if "ray" in given and not spreads and args.algo != "league":
        raise ValueError("--ray is for --algo grpo, against any opponent but pool, and for league")
    if args.threads < 1:
        raise ValueError(f"--threads must be at least 1, not {args.threads}")
    for text in [*given.get("opponents", ()), given.get("teacher"), given.get("evaluate_against")]:
        if isinstance(text, str) and text not in agent_names():
            _offer(text, player_named(text))
    kinds: tuple[Any, ...] = RunConfig, GameConfig, ALGORITHMS[args.algo].config
    run_config, games, config = (kind.of(given) for kind in kinds)
    require_torch()
    import torch

    from llgym.cluster import Cluster
    from llgym.train.cluster_rollouts import ClusterCollector
    from llgym.train.run import NonFiniteError

    torch.set_num_threads(args.threads)
    try:
        with ExitStack() as stack:
            spread: dict[str, Any] = {}
            if "ray" in given:
                cluster = stack.enter_context(Cluster(args.ray))
                collector = partial(ClusterCollector.of_card_games, cluster)
                spread = {"make_collector": collector} if spreads else {"cluster": cluster}
            _, progress = trainer.train(args.algo, run_config, games, config, **spread)
    except NonFiniteError as error:
        raise RuntimeError(error) from error
    print(args.words.say("command", "trained", steps=progress.steps, minutes=progress.seconds / 60))
    scores = {"last": progress.score, "best": progress.best_score, "folder": run_config.folder}
    print(printable(args.words.say("command", "wins", opponent=games.evaluate_against, **scores)))


def _offer(name: str, player: Any) -> None:
    """A player from FILE.py:NAME goes by that text, so that a resumed run finds it again."""
    if not isinstance(player, str):
        register_agent(name, lambda options: player)


def _options(typed: dict[str, Any]) -> dict[str, Any]:
    """What was typed, then what a resumed run has stored, then the defaults."""
    algorithm = typed.get("algo")
    folder = typed.get("folder", f"runs/{algorithm or _ALGORITHM}")
    stored = stored_options(folder, algorithm) if typed.get("resume") else {}
    # A new budget replaces all of the old one, and new decks do not inherit weights.
    if typed.keys() & {"steps", "minutes"}:
        stored |= {"steps": None, "minutes": None}
    if "decks" in typed:
        stored.pop("deck_weights", None)
    given = {"algo": _ALGORITHM, "folder": folder, **stored, **typed}
    if given["algo"] not in ALGORITHMS:
        raise ValueError(f"{folder} was not trained by `llgym train`; choose its --algo")
    if given.get("steps") is None and given.get("minutes") is None:
        given["minutes"] = _MINUTES
    return {**ALGORITHMS[given["algo"]].defaults, **given}


def _algorithm_fields() -> dict[str, dict[str, Field[Any]]]:
    """Each setting's field in the algorithms that have it. They share one flag."""
    found: dict[str, dict[str, Field[Any]]] = {}
    for name, algorithm in ALGORITHMS.items():
        for field in fields(algorithm.config):
            found.setdefault(field.name, {})[name] = field
    return found


def _flag(field: Field[Any]) -> str:
    return field.metadata["flag"] or "--" + field.name.replace("_", "-")


def _form(annotation: Any) -> dict[str, Any]:
    """How argparse reads a value of this type."""
    if annotation is bool:
        return {"action": argparse.BooleanOptionalAction}
    parts = type_parts(annotation)
    origins = [get_origin(part) for part in parts]
    return {
        "type": next((part for part in parts if part in (int, float)), str),
        "nargs": "+" if Sequence in origins else None,
    }


def _said_default(name: str, owners: dict[str, Field[Any]]) -> str:
    first, *_ = defaults = [field.default for field in owners.values()]
    if len(set(defaults)) > 1:
        first = ", ".join(f"{field.default} for {owner}" for owner, field in owners.items())
    shown = _OWN_DEFAULTS.get(name) or _spelt(first)
    own = [(algorithm, row.defaults.get(name)) for algorithm, row in ALGORITHMS.items()]
    others = "".join(f"; {_spelt(value)} for {algorithm}" for algorithm, value in own if value)
    return f" (default: {shown}{others})" if shown else ""


def _spelt(default: Any) -> Any:
    return " ".join(map(str, default)) if type(default) is tuple else default

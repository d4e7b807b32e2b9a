"""`llgym train`: train a network on the card game."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import Field, fields
from functools import partial
from typing import Any, get_origin

from llgym.printable import printable
from llgym.train import trainer
from llgym.train.config import GameConfig, RunConfig
from llgym.train.settings import type_parts
from llgym.train.trainer import ALGORITHMS

_EXAMPLES = """\
examples:
  llgym train --algo ppo --opponent random --minutes 2 --folder runs/ppo
  llgym train --algo grpo --opponent pool --minutes 15 --folder runs/grpo
  llgym train --algo native-ppo --start-from champion --decks my_deck.txt --folder runs/mine

The folder's best.npz and last.npz play through `llgym.agent`, or as any opponent."""

_MINUTES = 10.0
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
    parser.add_argument("--algo", choices=ALGORITHMS, default="ppo", help="default: ppo")
    parser.add_argument("--threads", type=int, default=1, help="CPU threads (default: 1)")
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="play grpo's games on the Ray cluster at HOST:PORT"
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
    given = {"folder": f"runs/{args.algo}"} | vars(args)
    if "steps" not in given:
        given.setdefault("minutes", _MINUTES)
    for name, owners in _algorithm_fields().items():
        if name in given and args.algo not in owners:
            flag = _flag(next(iter(owners.values())))
            raise ValueError(f"{flag} is not an option of --algo {args.algo}")
    if "ray" in given and (args.algo != "grpo" or "pool" in given.get("opponents", ())):
        raise ValueError("--ray is for --algo grpo, against any opponent but pool")
    if args.threads < 1:
        raise ValueError(f"--threads must be at least 1, not {args.threads}")
    kinds: tuple[Any, ...] = RunConfig, GameConfig, ALGORITHMS[args.algo].config
    run_config, games, config = (
        kind(**{field.name: given[field.name] for field in fields(kind) if field.name in given})
        for kind in kinds
    )
    try:
        import torch
    except ModuleNotFoundError as error:
        raise ImportError(
            "training needs torch: pip install '.[train]' in llgym's checkout"
        ) from error
    from llgym.cluster import Cluster
    from llgym.train.cluster_rollouts import ClusterCollector
    from llgym.train.run import NonFiniteError

    torch.set_num_threads(args.threads)
    try:
        with ExitStack() as stack:
            collector = None
            if "ray" in given:
                cluster = stack.enter_context(Cluster(args.ray))
                collector = partial(ClusterCollector.of_card_games, cluster)
            _, progress = trainer.train(
                args.algo, run_config, games, config, make_collector=collector
            )
    except NonFiniteError as error:
        raise RuntimeError(error) from error
    print(f"Trained for {progress.steps:,} steps in {progress.seconds / 60:.1f} minutes.")
    print(
        printable(
            f"Wins against {games.evaluate_against}: {progress.score:.1%} for last.npz and "
            f"{progress.best_score:.1%} for best.npz, in {run_config.folder}"
        )
    )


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
        return {"action": "store_true"}
    parts = type_parts(annotation)
    return {
        "type": next((part for part in parts if part in (int, float)), str),
        "nargs": "+" if Sequence in map(get_origin, parts) else None,
    }


def _said_default(name: str, owners: dict[str, Field[Any]]) -> str:
    first, *_ = defaults = [field.default for field in owners.values()]
    if len(set(defaults)) > 1:
        first = ", ".join(f"{field.default} for {owner}" for owner, field in owners.items())
    shown = _OWN_DEFAULTS.get(name) or (
        " ".join(map(str, first)) if type(first) is tuple else first
    )
    return f" (default: {shown})" if shown else ""

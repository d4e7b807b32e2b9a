"""`llgym train`: train a network on the card game."""

import argparse
from contextlib import ExitStack
from dataclasses import fields
from functools import partial
from typing import Any

from llgym.printable import printable
from llgym.train.config import ALGORITHMS, SCHEDULES, GameConfig, GRPOConfig, PPOConfig, RunConfig

_EXAMPLES = """\
examples:
  llgym train --algo ppo --opponent random --minutes 2 --folder runs/ppo
  llgym train --algo grpo --opponent pool --minutes 15 --folder runs/grpo
  llgym train --algo native-ppo --start-from champion --decks my_deck.txt --folder runs/mine

The folder's best.npz and last.npz play through `llgym.agent`, or as any opponent."""

_MINUTES = 10.0
_CONFIGS = (RunConfig, GameConfig, PPOConfig, GRPOConfig)
# By heading: each config field's type and help. A type in a list takes several values.
_OPTIONS: dict[str, dict[str, tuple[Any, str]]] = {
    "the run": {
        "folder": (str, "for checkpoints and TensorBoard logs (default: runs/ALGO)"),
        "steps": (int, "stop after this many decisions"),
        "minutes": (float, f"stop after this long (default: {_MINUTES:g}, without --steps)"),
        "learning_rate": (float, "at the start"),
        "schedule": (str, f"of the learning rate: {', '.join(SCHEDULES)}"),
        "max_grad_norm": (float, "clip gradients to this norm"),
        "evaluate_every": (int, "steps between evaluations"),
        "save_every": (int, "steps between checkpoints"),
        "patience": (int, "stop after this many evaluations without a new best"),
        "compile": (bool, "use torch.compile"),
        "seed": (int, "of the weights, the games and the sampling"),
        "resume": (bool, "go on from the folder's last checkpoint; give the same options again"),
    },
    "the games and the network": {
        "opponents": (
            [str],
            "an agent, a checkpoint, self (both seats) or pool (past checkpoints)",
        ),
        "decks": ([str], "built-in names, files or random; both seats draw from them"),
        "deck_weights": ([int], "how often each deck is drawn; 1 for those left out"),
        "live_reward": (float, "for each successful live gained on the opponent; a win pays 1"),
        "num_envs": (int, "games played at once"),
        "network": (str, "cards or mlp"),
        "width": (int, "of the hidden layers"),
        "obs_mode": (str, "what the mlp reads"),
        "start_from": (str, "take the network and weights of this checkpoint, or of champion"),
        "pool_size": (int, "checkpoints in the pool"),
        "pool_every": (int, "steps between additions to the pool"),
        "evaluate_against": (str, "the opponent in evaluations"),
        "evaluation_games": (int, "games in an evaluation"),
        "backend": (str, "the engine's backend"),
        "device": (str, "torch's device"),
    },
    "every algorithm": {
        "epochs": (int, "passes over each batch of rollouts"),
        "clip_range": (float, "of the probability ratio"),
        "entropy_bonus": (float, "the weight of the policy's entropy"),
    },
    "ppo, native-ppo and imitate": {
        "rollout_steps": (int, "steps in each game between updates"),
        "gamma": (float, "the discount"),
        "gae_lambda": (float, "the decay of the advantage's trace"),
        "value_weight": (float, "the weight of the value loss"),
        "bfloat16": (bool, "multiply in 16 bits; not for ppo"),
    },
    "grpo": {
        "group_size": (int, "games from each starting position"),
        "horizon": (int, "cut games after this many steps"),
        "keep_fraction": (float, "the share of decisions that is learnt from"),
        "minibatch_size": (int, "decisions in a gradient step"),
    },
}


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "train",
        help="train an agent",
        description="Train a network with SB3's MaskablePPO (ppo), GRPO (grpo), a faster PPO on "
        "the\nnative vector env (native-ppo), or by copying the heuristic (imitate).",
        epilog=_EXAMPLES,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--algo", choices=ALGORITHMS, default="ppo", help="default: ppo")
    parser.add_argument("--threads", type=int, default=1, help="CPU threads (default: 1)")
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="play grpo's games on the Ray cluster at HOST:PORT"
    )
    defaults = {field.name: field.default for config in _CONFIGS for field in fields(config)}
    for heading, options in _OPTIONS.items():
        group = parser.add_argument_group(heading)
        for name, (kind, text) in options.items():
            form: dict[str, Any] = {"action": "store_true"} if kind is bool else {"type": kind}
            if isinstance(kind, list):
                form = {"type": kind[0], "nargs": "+"}
            if default := defaults[name]:
                text += f" (default: {default[0] if isinstance(default, tuple) else default})"
            flag = "--opponent" if name == "opponents" else _flag(name)
            group.add_argument(flag, dest=name, help=text, **form)
    return parser


def run(args: argparse.Namespace) -> None:
    given = {"folder": f"runs/{args.algo}"} | vars(args)
    if "steps" not in given:
        given.setdefault("minutes", _MINUTES)
    kinds: tuple[Any, ...] = RunConfig, GameConfig, ALGORITHMS[args.algo]
    names = [{field.name for field in fields(kind)} & given.keys() for kind in kinds]
    for options in _OPTIONS.values():
        for name in (options.keys() & given.keys()).difference(*names):
            raise ValueError(f"{_flag(name)} is not an option of --algo {args.algo}")
    if "ray" in given and (args.algo != "grpo" or "pool" in given.get("opponents", ())):
        raise ValueError("--ray is for --algo grpo, against any opponent but pool")
    if args.threads < 1:
        raise ValueError(f"--threads must be at least 1, not {args.threads}")
    run_config, games, config = (
        kind(**{name: given[name] for name in own}) for kind, own in zip(kinds, names, strict=True)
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
    from llgym.train.trainer import train

    torch.set_num_threads(args.threads)
    try:
        with ExitStack() as stack:
            collector = None
            if "ray" in given:
                cluster = stack.enter_context(Cluster(args.ray))
                collector = partial(ClusterCollector.of_card_games, cluster)
            _, progress = train(args.algo, run_config, games, config, make_collector=collector)
    except NonFiniteError as error:
        raise RuntimeError(error) from error
    print(f"Trained for {progress.steps:,} steps in {progress.seconds / 60:.1f} minutes.")
    print(
        printable(
            f"Wins against {games.evaluate_against}: {progress.score:.1%} for last.npz and "
            f"{progress.best_score:.1%} for best.npz, in {run_config.folder}"
        )
    )


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")

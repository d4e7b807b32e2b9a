"""The algorithms of `llgym train`. Reading their table loads no torch."""

import importlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from llgym.train.algorithms import Job
from llgym.train.common.resuming import stored_options
from llgym.train.common.settings import CheckedConfig
from llgym.train.config import GameConfig, GRPOConfig, LeagueConfig, PPOConfig, RunConfig

if TYPE_CHECKING:
    from torch.nn import Module

    from llgym.cluster import Cluster
    from llgym.train.run import Progress

__all__ = ["train"]


class Algorithm(NamedTuple):
    module: str  # in `algorithms/`; its `train(job)` returns the network and the progress
    config: type[CheckedConfig]  # its own settings, each of which becomes a flag
    summary: str
    defaults: Mapping[str, Any] = {}  # where its own differ from `RunConfig` and `GameConfig`


_LEAGUE_DEFAULTS = {
    "learning_rate": 6e-3,
    "evaluate_every": 2_000_000,
    "save_every": 2_000_000,
    "opponents": ("self", "self", "self", "pool"),
    "decks": ("constructed",),
    "num_envs": 256,
    "pool_size": 16,
    "pool_every": 2_000_000,
    "evaluation_games": 1024,
}
ALGORITHMS = {
    "ppo": Algorithm("ppo", PPOConfig, "SB3's MaskablePPO"),
    "grpo": Algorithm("grpo", GRPOConfig, "group relative policy optimisation"),
    "native-ppo": Algorithm("native_ppo", PPOConfig, "a faster PPO, straight on the vector env"),
    "imitate": Algorithm("imitate", PPOConfig, "copy another agent"),
    "league": Algorithm(
        "league",
        LeagueConfig,
        "self-play inside the engine, as the champion learns",
        _LEAGUE_DEFAULTS,
    ),
}


def train(
    algorithm: str,
    run_config: RunConfig,
    game_config: GameConfig | None = None,
    config: CheckedConfig | None = None,
    *,
    make_collector: "Callable[[dict[str, Any], Module, GRPOConfig], Any] | None" = None,
    cluster: "Cluster | None" = None,
    network: "Module | None" = None,
) -> "tuple[Any, Progress]":
    """Train a network on the card game with one of `ALGORITHMS`.

    `config` is the algorithm's own. For GRPO, `make_collector(env_options, network, config)` may
    supply what plays the games; the options are those of `LoveLiveVec-v0`, `num_envs` among them.
    The league plays its games on `cluster`, if one is given. A resumed run takes the configs
    that are left out from its checkpoint. `network` is a module of your own, from menus to logits
    and values, which is trained in place.
    """
    if algorithm not in ALGORITHMS:
        raise ValueError(f"unknown algorithm {algorithm!r}; choose from {', '.join(ALGORITHMS)}")
    module, config_class, _, defaults = ALGORITHMS[algorithm]
    if run_config.resume and run_config.folder and not (game_config and config):
        defaults = {**defaults, **stored_options(run_config.folder, algorithm)}
    games, config = game_config or GameConfig.of(defaults), config or config_class.of(defaults)
    if not isinstance(config, config_class):
        raise TypeError(f"{algorithm} takes a {config_class.__name__}, not {config!r}")
    if make_collector and (algorithm != "grpo" or "pool" in games.opponents):
        raise ValueError('a collector is for grpo, against any opponent but "pool"')
    if cluster and algorithm != "league":
        raise ValueError("a cluster is for league; grpo takes one through its collector")
    if network is not None and (algorithm == "league" or games.start_from):
        raise ValueError("a network of your own takes neither league nor start_from")
    job = Job(algorithm, run_config, games, config, make_collector, cluster, network)
    return importlib.import_module(f"llgym.train.algorithms.{module}").train(job)

"""The algorithms of `llgym train`. Reading their table loads no torch."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from llgym.train.algorithms import Job
from llgym.train.config import GameConfig, GRPOConfig, PPOConfig, RunConfig
from llgym.train.settings import Settings

if TYPE_CHECKING:
    from llgym.train.network import Network
    from llgym.train.run import Progress

__all__ = ["train"]


class Algorithm(NamedTuple):
    module: str  # in `algorithms/`; its `train(job)` returns the network and the progress
    config: type[Settings]  # its own settings, each of which becomes a flag
    summary: str


ALGORITHMS = {
    "ppo": Algorithm("ppo", PPOConfig, "SB3's MaskablePPO"),
    "grpo": Algorithm("grpo", GRPOConfig, "group relative policy optimisation"),
    "native-ppo": Algorithm("native_ppo", PPOConfig, "a faster PPO, straight on the vector env"),
    "imitate": Algorithm("imitate", PPOConfig, "copy the heuristic"),
}


def train(
    algorithm: str,
    run_config: RunConfig,
    game_config: GameConfig | None = None,
    config: Settings | None = None,
    *,
    make_collector: "Callable[[dict[str, Any], Network, GRPOConfig], Any] | None" = None,
) -> "tuple[Network, Progress]":
    """Train a network on the card game with one of `ALGORITHMS`.

    `config` is the algorithm's own. For GRPO, `make_collector(env_options, network, config)` may
    supply what plays the games; the options are those of `LoveLiveVec-v0`, `num_envs` among them.
    """
    if algorithm not in ALGORITHMS:
        raise ValueError(f"unknown algorithm {algorithm!r}; choose from {', '.join(ALGORITHMS)}")
    module, config_class, _ = ALGORITHMS[algorithm]
    games, config = game_config or GameConfig(), config or config_class()
    if not isinstance(config, config_class):
        raise TypeError(f"{algorithm} takes a {config_class.__name__}, not {config!r}")
    if make_collector and (algorithm != "grpo" or "pool" in games.opponents):
        raise ValueError('a collector is for grpo, against any opponent but "pool"')
    job = Job(algorithm, run_config, games, config, make_collector)
    return importlib.import_module(f"llgym.train.algorithms.{module}").train(job)

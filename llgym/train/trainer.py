"""What `llgym train` does: builds the games and the network, and runs an algorithm on them."""

import itertools
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import torch

from llgym.agents.learned import load_network
from llgym.agents.networks import Architecture
from llgym.backends import backend_class
from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.envs.options import Rewards
from llgym.train import grpo, native
from llgym.train.config import ALGORITHMS, GameConfig, GRPOConfig, PPOConfig, RunConfig
from llgym.train.network import Network
from llgym.train.run import Progress
from llgym.train.self_play import CheckpointPool, sampled_actions
from llgym.train.torch_state import load_weights

__all__ = ["train"]


def train(
    algorithm: str,
    run_config: RunConfig,
    game_config: GameConfig | None = None,
    config: PPOConfig | GRPOConfig | None = None,
    *,
    make_collector: Callable[[dict[str, Any], Network, GRPOConfig], Any] | None = None,
) -> tuple[Network, Progress]:
    """Train a network on the card game with "ppo", "grpo", "native-ppo" or "imitate".

    `config` is the algorithm's own. For GRPO, `make_collector(env_options, network, config)` may
    supply what plays the games; the options are those of `LoveLiveVec-v0`, `num_envs` among them.
    """
    if algorithm not in ALGORITHMS:
        raise ValueError(f"unknown algorithm {algorithm!r}; choose from {', '.join(ALGORITHMS)}")
    games, config = game_config or GameConfig(), config or ALGORITHMS[algorithm]()
    _check_combination(algorithm, games, config, make_collector is not None)
    torch.manual_seed(run_config.seed)
    network = _first_network(games)
    options = _env_options(games, network)
    evaluation = LoveLiveVectorEnv(
        games.evaluation_games, opponent=games.evaluate_against, **options
    )
    pool = CheckpointPool(network, run_config, games)
    opponents = [pool if name == "pool" else name for name in games.opponents]
    metadata = {
        "algorithm": algorithm,
        "network": asdict(network.architecture),
        "game": asdict(games),
    }
    run_options: dict[str, Any] = {
        "evaluate": partial(_win_rate, evaluation),
        "metadata": metadata,
        "before_iteration": pool.before_iteration if pool in opponents else None,
    }
    if isinstance(config, GRPOConfig):
        options |= {"num_envs": games.num_envs, "opponent": opponents[0], "copy": False}
        collector = make_collector(options, network, config) if make_collector else None
        envs = None if collector else LoveLiveVectorEnv(**options)
        return network, grpo.train(
            envs, network, run_config, config, collector=collector, **run_options
        )
    metadata["ppo"] = asdict(config)
    if algorithm == "ppo":
        from llgym.sb3 import make_vec_env
        from llgym.train import maskable

        sb3_envs = make_vec_env(games.num_envs, opponent=opponents[0], **options)
        return network, maskable.train(sb3_envs, network, run_config, config, **run_options)
    options |= {"autoreset_mode": "same_step", "copy": False}
    shares = np.array_split(range(games.num_envs), len(opponents))
    groups = [
        LoveLiveVectorEnv(len(share), opponent=opponent, **options)
        for share, opponent in zip(shares, opponents, strict=True)
    ]
    imitate = algorithm == "imitate"
    return network, native.train(
        groups, network, run_config, config, imitate=imitate, **run_options
    )


def _check_combination(algorithm: str, games: GameConfig, config: Any, has_collector: bool) -> None:
    if not isinstance(config, ALGORITHMS[algorithm]):
        raise TypeError(f"{algorithm} takes a {ALGORITHMS[algorithm].__name__}, not {config!r}")
    if algorithm in ("ppo", "grpo") and len(games.opponents) > 1:
        raise ValueError(f"{algorithm} takes one opponent; native-ppo and imitate take several")
    if algorithm == "ppo" and "self" in games.opponents:
        raise ValueError('SB3 cannot learn from both seats; for self-play with ppo, use "pool"')
    if algorithm == "ppo" and getattr(config, "bfloat16", False):
        raise ValueError("bfloat16 is for native-ppo and imitate")
    if algorithm in ("native-ppo", "imitate") and not backend_class(games.backend).on_host:
        raise ValueError(f"{algorithm} needs a backend on the CPU; grpo can stay on a GPU")
    if has_collector and (algorithm != "grpo" or "pool" in games.opponents):
        raise ValueError('a collector is for grpo, against any opponent but "pool"')


def _first_network(games: GameConfig) -> Network:
    if games.start_from is None:
        network = Network(Architecture(games.network, games.width, games.obs_mode), "uint8")
    else:
        architecture, weights = load_network(games.start_from)
        network = Network(architecture, "uint8")
        load_weights(network, weights)
    return network.to(games.device)


def _env_options(games: GameConfig, network: Network) -> dict[str, Any]:
    weighted = itertools.zip_longest(games.decks, games.deck_weights, fillvalue=1)
    decks = [deck for deck, weight in weighted for _ in range(weight)]  # type: ignore[call-overload]
    return {
        "backend": games.backend,
        "deck": decks,
        "opponent_deck": decks,
        "obs_mode": network.architecture.obs_mode,
        "obs_dtype": network.obs_dtype,
        "rewards": Rewards(live=games.live_reward),
        "num_threads": torch.get_num_threads(),
    }


def _win_rate(envs: LoveLiveVectorEnv, network: Network) -> float:
    """Every evaluation plays the same deals, from seeds that training never uses."""
    generator = torch.Generator(next(network.parameters()).device).manual_seed(0)
    observations, info = envs.reset(seed=0)
    playing, wins = info["_player"].copy(), 0
    while playing.any():
        actions = envs.sample_actions()
        masks = info["action_mask"][playing]
        actions[playing] = sampled_actions(network, observations[playing], masks, generator)
        observations, _, terminated, truncated, info = envs.step(actions)
        wins += int((playing & terminated & (info["winner"] == 0)).sum())
        playing &= ~(terminated | truncated)
    return wins / envs.num_envs

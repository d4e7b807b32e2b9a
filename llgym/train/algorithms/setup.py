"""Builds the network, the opponents and the evaluation that a `GameConfig` describes."""

import itertools
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import torch

from llgym.agents.learned import load_network
from llgym.agents.networks import Architecture
from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.envs.options import Rewards
from llgym.train.algorithms import Job
from llgym.train.config import GameConfig
from llgym.train.network import Network
from llgym.train.self_play import CheckpointPool, sampled_actions
from llgym.train.torch_state import load_weights


class Setup(NamedTuple):
    network: Network
    env_options: dict[str, Any]  # all but the opponent
    opponents: list[Any]
    run_options: dict[str, Any]  # for `Run`


def set_up(job: Job[Any], config_key: str) -> Setup:
    """Checkpoints will hold the algorithm's own settings under `config_key`."""
    games = job.games
    torch.manual_seed(job.run.seed)
    network = _first_network(job)
    options = _env_options(games, network)
    evaluation = LoveLiveVectorEnv(
        games.evaluation_games, opponent=games.evaluate_against, **options
    )
    pool = CheckpointPool(network, job.run, games)
    opponents = [pool if name == "pool" else name for name in games.opponents]
    run_options = {
        "evaluate": partial(_win_rate, evaluation),
        "metadata": {
            "algorithm": job.algorithm,
            "network": asdict(network.architecture),
            "game": asdict(games),
            config_key: asdict(job.config),
        },
        "before_iteration": pool.before_iteration if pool in opponents else None,
    }
    return Setup(network, options, opponents, run_options)


def _first_network(job: Job[Any]) -> Network:
    games = job.games
    if job.start_from is None:
        network = Network(Architecture(games.network, games.width, games.obs_mode), "uint8")
    else:
        architecture, weights = load_network(job.start_from)
        network = Network(architecture, "uint8")
        load_weights(network, weights)
    return network.to(games.device)


def _env_options(games: GameConfig, network: Network) -> dict[str, Any]:
    weighted = itertools.zip_longest(games.decks, games.deck_weights, fillvalue=1)
    decks = [deck for deck, weight in weighted for _ in range(weight)]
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

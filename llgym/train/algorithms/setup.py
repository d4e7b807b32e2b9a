"""Builds the network, the opponents and the evaluation that a `GameConfig` describes."""

import itertools
import os
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import torch

from llgym.agents.card_network.agent import checked_network
from llgym.agents.champion.weights import checked_weights, description, is_integer
from llgym.agents.checkpoints import Checkpoint
from llgym.agents.networks import Architecture
from llgym.agents.registry import SHIPPED
from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.envs.options import Rewards
from llgym.train.algorithms import Job
from llgym.train.common.checkpoint_pool import CheckpointPool, sampled_actions
from llgym.train.config import GameConfig
from llgym.train.network import MenuNetwork, Network
from llgym.train.run import Run
from llgym.train.torch_state import load_weights

LIVE_REWARD = 0.25


class Setup(NamedTuple):
    network: torch.nn.Module
    env_options: dict[str, Any]  # all but the opponent
    opponents: list[Any]
    pool: CheckpointPool
    run_options: dict[str, Any]  # for `Run`
    sizes: dict[str, Any]  # likewise

    def run(self, job: Job[Any], optimizer: torch.optim.Optimizer) -> Run:
        return Run(job.run, self.network, optimizer, **self.sizes, **self.run_options)


def set_up(job: Job[Any], config_key: str) -> Setup:
    """Checkpoints will hold the algorithm's own settings under `config_key`."""
    games = job.games
    torch.manual_seed(job.run.seed)
    network = _first_network(job).to(games.device)
    options = _env_options(job, network)
    evaluation = LoveLiveVectorEnv(
        games.evaluation_games, opponent=games.evaluate_against, **options
    )
    sizes: dict[str, Any] = {
        "observation_shape": evaluation.single_observation_space.shape,
        "num_actions": evaluation.single_action_space.n,  # type: ignore[attr-defined]
    }
    blank = Checkpoint({}, **sizes, config=_described(network))
    pool = CheckpointPool(network, blank, job.run, games)
    opponents = [pool.opponent() if name == "pool" else name for name in games.opponents]
    run_options = {
        "evaluate": partial(_win_rate, evaluation),
        "metadata": blank.config | job.stored_settings(config_key),
        "before_iteration": pool.before_iteration if "pool" in games.opponents else None,
    }
    return Setup(network, options, opponents, pool, run_options, sizes)


def _first_network(job: Job[Any]) -> torch.nn.Module:
    games = job.games
    if job.network is not None:
        return job.network
    if job.start_from is not None:
        path = SHIPPED.get(job.start_from) or os.path.expanduser(job.start_from)
        checkpoint = Checkpoint.load(path)
        if is_integer(checkpoint):
            return MenuNetwork(checked_weights(checkpoint, path))
        architecture, weights = checked_network(checkpoint, path)
        load_weights(network := Network(architecture, "uint8"), weights)
        return network
    kind = games.network or ("menu" if games.width == GameConfig.width else "cards")
    if kind != "menu":
        return Network(Architecture(kind, games.width, games.obs_mode), "uint8")
    if games.width != GameConfig.width or games.obs_mode not in (GameConfig.obs_mode, "menu"):
        raise ValueError("width and obs_mode are for --network cards or mlp; add one of those")
    return MenuNetwork()


def _described(network: torch.nn.Module) -> dict[str, Any]:
    """What a checkpoint says of its weights."""
    if isinstance(network, Network):
        return {"network": asdict(network.architecture)}
    if type(network) is MenuNetwork:
        return {"network": description()}
    return {"module": type(network).__name__}


def _env_options(job: Job[Any], network: torch.nn.Module) -> dict[str, Any]:
    games = job.games
    weighted = itertools.zip_longest(games.decks, games.deck_weights, fillvalue=1)
    decks = [deck for deck, weight in weighted for _ in range(weight)]
    form: dict[str, Any] = {"menu": True}
    if isinstance(network, Network):
        form = {"obs_mode": network.architecture.obs_mode, "obs_dtype": network.obs_dtype}
    live = games.live_reward
    if live is None:
        # A value that is learnt from menus is read as a win chance.
        live = 0 if "menu" in form and job.algorithm != "grpo" else LIVE_REWARD
    return form | {
        "backend": games.backend,
        "deck": decks,
        "opponent_deck": "mirror" if games.mirrors else decks,
        "rewards": Rewards(live=live),
        "num_threads": torch.get_num_threads(),
    }


def _win_rate(envs: LoveLiveVectorEnv, network: torch.nn.Module) -> float:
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

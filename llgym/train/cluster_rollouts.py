"""GRPO's collection, spread over a Ray cluster."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from gymnasium.vector import VectorEnv

from llgym.backends import backend_class
from llgym.cluster import Cluster
from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.train.config import GRPOConfig
from llgym.train.rollouts import Collector, Rollouts
from llgym.utils.checks import whole_number

__all__ = ["ClusterCollector"]

_GAMES_PER_COPY = 64


class ClusterCollector:
    """Plays `copies` copies of `envs` at once, each as a job on one of the cluster's CPUs.

    Each copy gets seeds of its own, so the result depends on `copies` but not on the workers.
    """

    def __init__(
        self,
        cluster: Cluster,
        envs: VectorEnv,
        policy: torch.nn.Module,
        config: GRPOConfig,
        copies: int,
    ) -> None:
        self._cluster, self._envs, self._config = cluster, envs, config
        self._copies = whole_number("copies", copies, 1)
        self._device = next(policy.parameters()).device
        self._policy = copy.deepcopy(policy).cpu()
        one_copy = Collector(envs, self._policy, config)
        self.num_groups = copies * one_copy.num_groups
        self.observation_shape = one_copy.observation_shape
        self.num_actions = one_copy.num_actions

    @classmethod
    def of_card_games(
        cls, cluster: Cluster, options: dict[str, Any], policy: torch.nn.Module, config: GRPOConfig
    ) -> "ClusterCollector":
        """Divide the games of `LoveLiveVec-v0` with these options evenly, in whole groups."""
        if not backend_class(options.get("backend")).on_host:
            raise ValueError("a cluster collects on its CPUs, so it needs a backend on the CPU")
        games, group = options["num_envs"], config.group_size
        sizes = range(group, max(group, _GAMES_PER_COPY) + 1, group)
        # Where no size divides the games, the Collector says why.
        size = max((size for size in sizes if games % size == 0), default=games)
        envs = LoveLiveVectorEnv(**options | {"num_envs": size, "num_threads": 1})
        return cls(cluster, envs, policy, config, games // size)

    def __call__(self, weights: Mapping[str, torch.Tensor], seeds: Sequence[int]) -> Rollouts:
        if len(seeds) != self.num_groups:
            raise ValueError(f"expected {self.num_groups} seeds, one a group, not {len(seeds)}")
        self._policy.load_state_dict(weights)
        shares = np.reshape(seeds, (self._copies, -1)).tolist()
        parts = self._cluster.map(_collect, (self._envs, self._policy, self._config), shares)
        return Rollouts(*(torch.cat(field).to(self._device) for field in zip(*parts, strict=True)))


def _collect(common: tuple[VectorEnv, torch.nn.Module, GRPOConfig], seeds: list[int]) -> Rollouts:
    envs, policy, config = common
    # The arrays that Ray delivers are read-only.
    return Collector(copy.deepcopy(envs), policy, config)(policy.state_dict(), seeds)

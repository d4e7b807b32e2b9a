"""llgym's networks as a policy for SB3's MaskablePPO."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule

from llgym.agents.networks import Architecture
from llgym.train.network import Network

__all__ = ["NetworkPolicy"]


class Heads(torch.nn.Module):
    """Stands where SB3's MLP would, and gives the finished logits and values."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits, values = self.network.outputs(self.network.inputs(observations))
        return logits, values[:, None]

    def forward_actor(self, observations: torch.Tensor) -> torch.Tensor:
        return self(observations)[0]

    def forward_critic(self, observations: torch.Tensor) -> torch.Tensor:
        return self(observations)[1]


class NetworkPolicy(MaskableActorCriticPolicy):
    """`MaskablePPO(NetworkPolicy, env)` trains the card network, or a given `architecture`."""

    def __init__(self, *args: Any, architecture: Architecture | None = None, **kwargs: Any) -> None:
        self._architecture = architecture
        super().__init__(*args, **kwargs)

    @property
    def network(self) -> Network:
        return self.mlp_extractor.network  # type: ignore[return-value]

    def _build(self, lr_schedule: Schedule) -> None:
        network = Network(self._architecture, np.dtype(self.observation_space.dtype).name)
        self.mlp_extractor = Heads(network)  # type: ignore[assignment]
        self.action_net = self.value_net = torch.nn.Identity()  # type: ignore[assignment]
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"architecture": self._architecture}

"""llgym's networks as a policy for SB3's MaskablePPO."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule

from llgym.agents.networks import Architecture
from llgym.agents.torch_models import checked_outputs
from llgym.train.menu_policy import Heads
from llgym.train.network import Network

__all__ = ["NetworkPolicy"]


class NetworkHeads(Heads):
    """The card network, the MLP, or a module that reads menus."""

    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        if isinstance(self.network, Network):
            logits, values = self.network.outputs(self.network.inputs(observations))
        else:
            logits, values = checked_outputs(self.network(observations), len(observations))
        return logits, values[:, None]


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
        NetworkHeads(network).install(self, lr_schedule)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"architecture": self._architecture}

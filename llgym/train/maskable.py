"""SB3's MaskablePPO with llgym's networks."""

from functools import partial
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env import VecEnv

from llgym.agents.networks import Architecture
from llgym.train.config import PPOConfig, RunConfig
from llgym.train.network import Network, network_run
from llgym.train.run import Progress, require_finite

__all__ = ["NetworkPolicy"]


class _Heads(torch.nn.Module):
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
        self.mlp_extractor = _Heads(network)  # type: ignore[assignment]
        self.action_net = self.value_net = torch.nn.Identity()  # type: ignore[assignment]
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"architecture": self._architecture}


def train(
    envs: VecEnv, network: Network, run_config: RunConfig, config: PPOConfig, **run_options: Any
) -> Progress:
    """Train `network` in place."""
    model = MaskablePPO(
        NetworkPolicy,
        envs,
        n_steps=config.rollout_steps,
        batch_size=envs.num_envs,
        n_epochs=config.epochs,
        gamma=config.gamma,
        gae_lambda=config.gae_lambda,
        clip_range=config.clip_range,
        ent_coef=config.entropy_bonus,
        vf_coef=config.value_weight,
        max_grad_norm=run_config.max_grad_norm,
        policy_kwargs={"architecture": network.architecture},
        device=next(network.parameters()).device,
    )
    model.policy.mlp_extractor = heads = _Heads(network)  # type: ignore[assignment]
    model.policy.optimizer = optimizer = torch.optim.Adam(network.parameters(), eps=1e-5)
    optimizer.register_step_pre_hook(partial(_check_gradients, network))
    if run_config.compile:
        heads.compile(dynamic=True)
    model.set_logger(Logger(None, []))
    with network_run(run_config, network, optimizer, **run_options) as run:
        envs.seed(run.seeds(1)[0])
        model.lr_schedule = lambda _: run.learning_rate
        steps = config.rollout_steps * envs.num_envs
        while run.stop_reason is None:
            np.random.seed(run.seeds(1))  # SB3 shuffles with NumPy's global generator.
            model.learn(steps, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
            metrics = dict(model.logger.name_to_value)
            if episodes := model.ep_info_buffer:
                metrics["rollout/return"] = np.mean([episode["r"] for episode in episodes])
            run.advance(steps, metrics)
    return run.progress


def _check_gradients(network: Network, *_: object) -> None:
    """SB3 would go on, and fail later inside a distribution."""
    gradients = [weight.grad for weight in network.parameters() if weight.grad is not None]
    require_finite("the gradient's norm", torch.nn.utils.get_total_norm(gradients).item())

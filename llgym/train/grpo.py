"""Group relative policy optimisation: each game is judged against others from the same start."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import torch
from gymnasium.vector import VectorEnv

from llgym.train.common.descent import adam, clipped_loss, descend, mean_figures
from llgym.train.common.distribution import Forward, logits_of, masked_log_probs, pick
from llgym.train.config import GRPOConfig, RunConfig
from llgym.train.rollouts import Collector, Rollouts
from llgym.train.run import Progress, Run

__all__ = ["train", "update"]


def train(
    envs: VectorEnv | None,
    policy: torch.nn.Module,
    run_config: RunConfig,
    config: GRPOConfig | None = None,
    *,
    evaluate: Callable[[Any], float] | None = None,
    metadata: Mapping[str, Any] | None = None,
    before_iteration: Callable[[Progress], None] | None = None,
    collector: Any = None,
) -> Progress:
    """Train `policy`, which maps a batch of observations to logits, in place.

    `evaluate` scores the policy, higher being better. `metadata` is plain JSON that joins the
    config in each checkpoint, such as what it takes to rebuild the network. `collector` plays the
    games in place of `envs`: it is called as a `Collector` is, and has the same three attributes.
    """
    config = config or GRPOConfig()
    collect = collector or Collector(envs, policy, config, compile=run_config.compile)  # type: ignore[arg-type]
    forward: Forward = torch.compile(policy, dynamic=True) if run_config.compile else policy
    optimizer = adam(policy.parameters())
    with Run(
        run_config,
        policy,
        optimizer,
        observation_shape=collect.observation_shape,
        num_actions=collect.num_actions,
        evaluate=evaluate,
        metadata={**(metadata or {}), "algorithm": "grpo", "grpo": asdict(config)},
        before_iteration=before_iteration,
    ) as run:
        while run.stop_reason is None:
            rollouts = collect(policy.state_dict(), run.seeds(collect.num_groups))
            policy.train()
            metrics = update(forward, optimizer, rollouts, config, run_config.max_grad_norm)
            metrics |= _rollout_metrics(rollouts, config.group_size)
            steps = int(rollouts.lengths.sum())
            del rollouts  # Or two batches would be held during the next collection.
            run.advance(steps, metrics)
    return run.progress


def update(
    policy: Forward,
    optimizer: torch.optim.Optimizer,
    rollouts: Rollouts,
    config: GRPOConfig,
    max_grad_norm: float,
) -> dict[str, float]:
    """Take clipped policy-gradient steps on one batch, and return their mean figures."""
    count = len(rollouts.actions)
    if count == 0:
        return {}
    # Even parts, since a small remainder would take a full-sized step on a few rows.
    parts = -(-count // config.minibatch_size)
    history = []
    for _ in range(config.epochs):
        for rows in torch.randperm(count, device=rollouts.actions.device).tensor_split(parts):
            figures = _loss_figures(policy, rollouts, rows, config)
            history.append(descend(optimizer, figures, max_grad_norm))
    return mean_figures(history)


def _loss_figures(
    policy: Forward, rollouts: Rollouts, rows: torch.Tensor, config: GRPOConfig
) -> dict[str, torch.Tensor]:
    masks = rollouts.masks.index_select(0, rows)
    logits = logits_of(policy, rollouts.observations.index_select(0, rows), masks)
    log_probs = masked_log_probs(logits, masks)
    log_ratios = pick(log_probs, rollouts.actions[rows]) - rollouts.log_probs[rows]
    advantages = rollouts.advantages[rows]
    return clipped_loss(log_probs, log_ratios, advantages, config.clip_range, config.entropy_bonus)


def _rollout_metrics(rollouts: Rollouts, group_size: int) -> dict[str, float]:
    groups = rollouts.returns.view(-1, group_size)
    return {
        "rollout/return": rollouts.returns.mean().item(),
        "rollout/length": rollouts.lengths.float().mean().item(),
        "rollout/tied_groups": (groups == groups[:, :1]).all(dim=1).float().mean().item(),
    }

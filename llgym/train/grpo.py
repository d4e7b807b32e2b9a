"""Group relative policy optimisation: each game is judged against others from the same start."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from gymnasium.vector import VectorEnv

from llgym.train.config import GRPOConfig, RunConfig
from llgym.train.distribution import Forward, logits_of, masked_log_probs, mean_entropy, pick
from llgym.train.rollouts import Collector, Rollouts
from llgym.train.run import Progress, Run, require_finite

__all__ = ["train", "update"]

# Smaller seeds are left for evaluation, and some envs refuse larger ones.
_TRAINING_SEEDS = (2**30, 2**31)


def train(
    envs: VectorEnv,
    policy: torch.nn.Module,
    run_config: RunConfig,
    config: GRPOConfig | None = None,
    *,
    evaluate: Callable[[Any], float] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> Progress:
    """Train `policy`, which maps a batch of observations to logits, in place.

    `evaluate` scores the policy, higher being better. `metadata` is plain JSON that joins the
    config in each checkpoint, such as what it takes to rebuild the network.
    """
    config = config or GRPOConfig()
    collect = Collector(envs, policy, config, compile=run_config.compile)
    forward: Forward = torch.compile(policy, dynamic=True) if run_config.compile else policy
    optimizer = torch.optim.Adam(policy.parameters(), eps=1e-5)
    with Run(
        run_config,
        policy,
        optimizer,
        observation_shape=collect.observation_shape,
        num_actions=collect.num_actions,
        evaluate=evaluate,
        metadata={**(metadata or {}), "algorithm": "grpo", "grpo": asdict(config)},
    ) as run:
        while run.stop_reason is None:
            # Seeding each iteration afresh lets a resumed run repeat an unbroken one.
            random = np.random.default_rng([run_config.seed, run.progress.iterations])
            torch.manual_seed(int(random.integers(2**63)))
            seeds = random.integers(*_TRAINING_SEEDS, size=collect.num_groups).tolist()
            rollouts = collect(policy.state_dict(), seeds)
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
    parameters = [weight for group in optimizer.param_groups for weight in group["params"]]
    # Even parts, since a small remainder would take a full-sized step on a few rows.
    parts = -(-count // config.minibatch_size)
    history = []
    for _ in range(config.epochs):
        for rows in torch.randperm(count, device=rollouts.actions.device).tensor_split(parts):
            figures = _loss_figures(policy, rollouts, rows, config)
            optimizer.zero_grad()
            figures["loss"].backward()
            figures["grad_norm"] = torch.nn.utils.clip_grad_norm_(parameters, max_grad_norm)
            values = dict(zip(figures, torch.stack([*figures.values()]).tolist(), strict=True))
            require_finite("the loss", values["loss"])
            require_finite("the gradient's norm", values["grad_norm"])
            optimizer.step()
            history.append(values)
    return {f"train/{name}": sum(row[name] for row in history) / len(history) for name in values}


def _loss_figures(
    policy: Forward, rollouts: Rollouts, rows: torch.Tensor, config: GRPOConfig
) -> dict[str, torch.Tensor]:
    logits = logits_of(policy, rollouts.observations.index_select(0, rows))
    log_probs = masked_log_probs(logits, rollouts.masks.index_select(0, rows))
    log_ratios = pick(log_probs, rollouts.actions[rows]) - rollouts.log_probs[rows]
    ratios = log_ratios.exp()
    clipped = ratios.clamp(1 - config.clip_range, 1 + config.clip_range)
    advantages = rollouts.advantages[rows]
    gain = torch.minimum(ratios * advantages, clipped * advantages).mean()
    entropy = mean_entropy(log_probs)
    return {
        "loss": -gain - config.entropy_bonus * entropy,
        "entropy": entropy,
        "approx_kl": (ratios - 1 - log_ratios).mean(),
        "clip_fraction": (ratios != clipped).float().mean(),
    }


def _rollout_metrics(rollouts: Rollouts, group_size: int) -> dict[str, float]:
    groups = rollouts.returns.view(-1, group_size)
    return {
        "rollout/return": rollouts.returns.mean().item(),
        "rollout/length": rollouts.lengths.float().mean().item(),
        "rollout/tied_groups": (groups == groups[:, :1]).all(dim=1).float().mean().item(),
    }

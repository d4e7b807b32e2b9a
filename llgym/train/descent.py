"""The clipped policy loss and the guarded gradient step that the algorithms share."""

import torch

from llgym.train.adam import CpuAdam
from llgym.train.distribution import mean_entropy
from llgym.train.run import require_finite

__all__: list[str] = []

Figures = dict[str, torch.Tensor]


def clipped_loss(
    log_probs: torch.Tensor,
    log_ratios: torch.Tensor,
    advantages: torch.Tensor,
    clip_range: float,
    entropy_bonus: float,
) -> Figures:
    ratios = log_ratios.exp()
    clipped = ratios.clamp(1 - clip_range, 1 + clip_range)
    gain = torch.minimum(ratios * advantages, clipped * advantages).mean()
    entropy = mean_entropy(log_probs)
    return {
        "loss": -gain - entropy_bonus * entropy,
        "entropy": entropy,
        "approx_kl": (ratios - 1 - log_ratios).mean(),
        "clip_fraction": (ratios != clipped).float().mean(),
    }


def descend(
    optimizer: torch.optim.Optimizer, figures: Figures, max_grad_norm: float
) -> dict[str, float]:
    """Take a step down `figures["loss"]`, and return the figures as numbers."""
    optimizer.zero_grad()
    figures["loss"].backward()
    figures["grad_norm"] = _clip(optimizer, max_grad_norm)
    values = dict(zip(figures, torch.stack([*figures.values()]).tolist(), strict=True))
    require_finite("the loss", values["loss"])
    require_finite("the gradient's norm", values["grad_norm"])
    optimizer.step()
    return values


def _clip(optimizer: torch.optim.Optimizer, max_norm: float) -> torch.Tensor:
    if isinstance(optimizer, CpuAdam):
        return optimizer.clip(max_norm)
    parameters = [weight for group in optimizer.param_groups for weight in group["params"]]
    return torch.nn.utils.clip_grad_norm_(parameters, max_norm)


def mean_figures(history: list[dict[str, float]]) -> dict[str, float]:
    return {
        f"train/{name}": sum(row[name] for row in history) / len(history) for name in history[0]
    }

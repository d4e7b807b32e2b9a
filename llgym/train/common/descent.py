"""The optimiser, the clipped policy loss and the guarded step that the algorithms share."""

from collections.abc import Iterable

import torch

from llgym.train.common.distribution import mean_entropy
from llgym.train.common.row_sums import may_skip
from llgym.train.run import require_finite

__all__: list[str] = []

Figures = dict[str, torch.Tensor]
_CHECKED = {"loss": "the loss", "grad_norm": "the gradient's norm"}


def adam(parameters: Iterable[torch.Tensor]) -> torch.optim.Optimizer:
    """Fused for plain weights on a CPU, where torch's default is a loop in Python."""
    weights = list(parameters)
    plain = (type(w) is torch.nn.Parameter and w.is_cpu and w.is_contiguous() for w in weights)
    return torch.optim.Adam(weights, eps=1e-5, fused=all(plain) or None)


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


def descend(optimizer: torch.optim.Optimizer, figures: Figures, max_grad_norm: float) -> Figures:
    """Take a step down `figures["loss"]`. An accelerator's figures wait for `mean_figures`."""
    optimizer.zero_grad()
    figures["loss"].backward()
    figures["grad_norm"] = _clip(optimizer, max_grad_norm)
    if may_skip(figures["loss"]):
        _check({name: figures[name].item() for name in _CHECKED})
    optimizer.step()
    return {name: figure.detach() for name, figure in figures.items()}


def _check(values: dict[str, float]) -> None:
    for name, said in _CHECKED.items():
        require_finite(said, values[name])


def _clip(optimizer: torch.optim.Optimizer, max_norm: float) -> torch.Tensor:
    parameters = [weight for group in optimizer.param_groups for weight in group["params"]]
    return torch.nn.utils.clip_grad_norm_(parameters, max_norm)


def mean_figures(history: list[Figures]) -> dict[str, float]:
    means = torch.stack([torch.stack([*row.values()]) for row in history]).mean(dim=0)
    values = dict(zip(history[0], means.tolist(), strict=True))
    _check(values)
    return {f"train/{name}": value for name, value in values.items()}

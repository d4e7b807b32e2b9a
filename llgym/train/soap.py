"""Adam in the basis in which a matrix's gradients are uncorrelated (SOAP, arXiv 2409.11321).

A menu's features overlap a great deal, so this learns faster. In a small network it costs little.
"""

from collections.abc import Iterable
from typing import Any

import torch

MOMENTUM, MEMORY = 0.9, 0.99
STEPS_A_BASIS = 40
LONGEST_ROTATED = 256  # a longer side, such as that of one row a card, keeps its own basis


class SOAP(torch.optim.Optimizer):
    def __init__(self, groups: Iterable[Any], lr: float, weight_decay: float = 0.0) -> None:
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in (each for each in group["params"] if each.grad is not None):
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(self._direction(weight), alpha=group["lr"])

    def _direction(self, weight: torch.Tensor) -> torch.Tensor:
        state, gradient = self.state[weight], weight.grad
        assert gradient is not None
        rotate = weight.ndim == 2 and max(weight.shape) <= LONGEST_ROTATED
        if not state:
            state |= {name: torch.zeros_like(weight) for name in ("mean", "square")}
            state["step"] = torch.zeros(())
            for side, size in zip(("left", "right"), weight.shape, strict=False) if rotate else ():
                state[side] = weight.new_zeros(size, size)
                state[f"{side}_basis"] = torch.eye(size).to(weight)
        steps = int(state["step"].add_(1))
        mean = state["mean"].lerp_(gradient, 1 - MOMENTUM)
        if rotate:
            state["left"].addmm_(gradient, gradient.T, beta=MEMORY)
            state["right"].addmm_(gradient.T, gradient, beta=MEMORY)
            left, right = state["left_basis"], state["right_basis"]
            gradient, mean = left.T @ gradient @ right, left.T @ mean @ right
        square = state["square"].lerp_(gradient.square(), 1 - MEMORY)
        bias = (1 - MEMORY**steps) ** 0.5 / (1 - MOMENTUM**steps)
        direction = (mean * bias).div_(square.sqrt().add_(1e-9)).clamp_(-2, 2)
        if not rotate:
            return direction
        direction = left @ direction @ right.T
        if steps % STEPS_A_BASIS == 10:
            _renew_bases(state)
        return direction


def _renew_bases(state: dict[str, torch.Tensor]) -> None:
    """The mean squares go over to the new bases as if they were uncorrelated in the old."""
    overlaps = []
    for side in ("left", "right"):
        basis = torch.linalg.eigh(state[side].double()).eigenvectors.to(state[side])
        overlaps.append((basis.T @ state[f"{side}_basis"]).square())
        state[f"{side}_basis"] = basis
    state["square"] = overlaps[0] @ state["square"] @ overlaps[1].T

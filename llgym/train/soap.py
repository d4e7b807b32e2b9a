"""SOAP as an optimiser for torch."""

from collections.abc import Iterable
from typing import Any

import torch

from llgym.train.common.soap_direction import direction


class SOAP(torch.optim.Optimizer):
    """Adam in the basis in which a matrix's gradients are uncorrelated (arXiv 2409.11321)."""

    def __init__(self, groups: Iterable[Any], lr: float, weight_decay: float = 0.0) -> None:
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in (each for each in group["params"] if each.grad is not None):
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(direction(torch, self.state[weight], weight.grad), alpha=group["lr"])

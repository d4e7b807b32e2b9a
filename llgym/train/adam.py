"""Adam, which on a CPU clips in the same pass and leaves out rows that never had a gradient."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
import torch

from llgym.agents.jit import compiled

__all__: list[str] = []

_EPSILON = 1e-5
# A moment that has decayed this far becomes 0, since a CPU is very slow on subnormal numbers.
_NEGLIGIBLE, _ZERO = np.float32(1e-30), np.float32(0)
_MOMENTS = ("exp_avg", "exp_avg_sq")


def adam(parameters: Iterable[torch.Tensor]) -> torch.optim.Optimizer:
    weights = list(parameters)
    plain = all(type(weight) is torch.nn.Parameter for weight in weights)
    if plain and all(w.is_cpu and w.dtype == torch.float32 and w.is_contiguous() for w in weights):
        return CpuAdam(weights)
    return torch.optim.Adam(weights, eps=_EPSILON)


class CpuAdam(torch.optim.Optimizer):
    """It has the steps and the state of torch's Adam."""

    def __init__(self, weights: list[torch.Tensor]) -> None:
        super().__init__(weights, {"lr": 1e-3, "betas": (0.9, 0.999), "eps": _EPSILON})
        self._tables: dict[torch.Tensor, tuple[np.ndarray, ...]] = {}
        self._gradients: dict[torch.Tensor, np.ndarray] = {}
        self._scale = 1.0
        self.register_load_state_dict_post_hook(lambda _: self._tables.clear())

    def clip(self, max_norm: float) -> torch.Tensor:
        """Have the next step clip the gradients to this norm, and return their own."""
        weights = self.param_groups[0]["params"]
        self._gradients = {w: _table(w.grad) for w in weights if w.grad is not None}
        squares = (_square_sum(each, self._tables_of(w)[-1]) for w, each in self._gradients.items())
        norm = math.sqrt(sum(squares))
        self._scale = min(max_norm / (norm + 1e-6), 1.0)
        return torch.tensor(norm)

    def step(self) -> None:  # type: ignore[override]
        if not self._gradients:
            self.clip(math.inf)
        group = self.param_groups[0]
        while self._gradients:
            weight, gradient = self._gradients.popitem()
            settings = self._scale, float(group["lr"]), *group["betas"], group["eps"]
            _step(gradient, _table(weight), *self._tables[weight], *settings)
            torch.autograd.graph.increment_version(weight)

    def _tables_of(self, weight: torch.Tensor) -> tuple[np.ndarray, ...]:
        """Views of a weight's moments and step count, and which rows are in use."""
        if weight not in self._tables:
            state = self.state[weight]
            if not state:
                state["step"] = torch.zeros(())
                state |= {name: torch.zeros_like(weight) for name in _MOMENTS}
            mean, square, steps = (_table(state[name]) for name in (*_MOMENTS, "step"))
            in_use = np.asarray(mean.any(1) | square.any(1))
            self._tables[weight] = mean, square, steps, in_use
        return self._tables[weight]


def _table(tensor: torch.Tensor) -> np.ndarray:
    array = tensor.detach().numpy()
    return array.reshape(len(array) if array.ndim > 1 else 1, -1)


@partial(compiled, reorder=True)
def _square_sum(gradient: np.ndarray, in_use: np.ndarray) -> float:
    total = 0.0
    for i in range(len(gradient)):
        row = _ZERO
        for j in range(gradient.shape[1]):
            row += gradient[i, j] * gradient[i, j]
        in_use[i] |= row != 0
        total += float(row)
    return total


@compiled
def _step(
    gradient: np.ndarray,
    weight: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    steps: np.ndarray,
    in_use: np.ndarray,
    scale: float,
    rate: float,
    beta1: float,
    beta2: float,
    epsilon: float,
) -> None:
    steps[0, 0] += 1
    root = math.sqrt(1 - beta2 ** steps[0, 0])
    size, floor = np.float32(rate * root / (1 - beta1 ** steps[0, 0])), np.float32(epsilon * root)
    clip, share1, share2 = np.float32(scale), np.float32(1 - beta1), np.float32(1 - beta2)
    for i in range(len(weight)):
        for j in range(weight.shape[1] if in_use[i] else 0):
            slope = clip * gradient[i, j]
            first = mean[i, j] + share1 * (slope - mean[i, j])
            second = square[i, j] + share2 * (slope * slope - square[i, j])
            mean[i, j] = _ZERO if abs(first) < _NEGLIGIBLE else first
            square[i, j] = _ZERO if second < _NEGLIGIBLE else second
            weight[i, j] -= size * first / (np.sqrt(second) + floor)

"""Moves the state of torch modules and optimisers to and from a checkpoint's plain arrays."""

from collections.abc import Mapping

import numpy as np
import torch

from llgym.agents.checkpoints import check_weights

__all__ = ["load_weights"]


def load_weights(policy: torch.nn.Module, weights: Mapping[str, np.ndarray]) -> None:
    """Load a checkpoint's weights, or raise `CheckpointError` and leave the policy as it was."""
    wanted = {name: tuple(tensor.shape) for name, tensor in policy.state_dict().items()}
    check_weights(weights, wanted)
    policy.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def weight_arrays(policy: torch.nn.Module) -> dict[str, np.ndarray]:
    return {name: _array(tensor) for name, tensor in policy.state_dict().items()}


def optimizer_arrays(optimizer: torch.optim.Optimizer) -> dict[str, np.ndarray]:
    """What the optimiser has accumulated. Its settings come from the run's config instead."""
    return {
        f"{parameter}/{name}": _array(torch.as_tensor(value))
        for parameter, state in optimizer.state_dict()["state"].items()
        for name, value in state.items()
        if value is not None
    }


def load_optimizer(optimizer: torch.optim.Optimizer, arrays: Mapping[str, np.ndarray]) -> None:
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, array in arrays.items():
        parameter, name = key.split("/", 1)
        state.setdefault(int(parameter), {})[name] = torch.tensor(array)
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})


def _array(tensor: torch.Tensor) -> np.ndarray:
    # NumPy has no bfloat16; float32 holds each such value exactly.
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True)

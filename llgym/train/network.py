"""The policy networks as a torch module."""

from typing import Any

import torch

from llgym.agents.arrays import Arrays
from llgym.agents.card_inputs import Constants, constants
from llgym.agents.networks import Architecture, Forward
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import ACTION_COUNT
from llgym.train.config import RunConfig
from llgym.train.run import Run

__all__ = ["Network"]

# These start small, so that the first policy is near uniform.
_OUTPUT_LAYERS = ("head_weight", "query_weight")
# A CPU builds a 16-bit kernel for each shape that it meets, so row counts are rounded up to this.
_ROW_STEP = 256


class _TorchArrays(Arrays):
    xp = torch

    def floats(self, array: Any) -> Any:
        return array.float()

    def indices(self, array: Any) -> Any:
        return array.long()

    def take(self, rows: Any, indices: Any) -> Any:
        return rows.index_select(0, indices)

    def sum_into(self, count: int, indices: Any, rows: Any) -> Any:
        return rows.new_zeros(count, rows.shape[1]).index_add_(0, indices, rows)

    def linear(self, inputs: Any, weight: Any, bias: Any) -> Any:
        count = len(inputs)
        if count % _ROW_STEP and torch.is_autocast_enabled("cpu"):
            padded = torch.nn.functional.pad(inputs, (0, 0, 0, -count % _ROW_STEP))
            return torch.nn.functional.linear(padded, weight, bias)[:count]
        return torch.nn.functional.linear(inputs, weight, bias)

    def relu(self, array: Any) -> Any:
        return array.relu_()

    def join(self, *columns: Any) -> Any:
        return torch.cat([column.to(columns[-1].dtype) for column in columns], dim=1)

    def split(self, array: Any, parts: int) -> Any:
        return [part.contiguous() for part in array.chunk(parts, dim=1)]

    def put(self, array: Any, places: Any, values: Any) -> Any:
        return array.view(-1).index_copy(0, places, values).view_as(array)


class Network(torch.nn.Module):
    """Maps an env's observations to logits. `obs_dtype` is that env's."""

    def __init__(
        self, architecture: Architecture | None = None, obs_dtype: str = "float32"
    ) -> None:
        super().__init__()
        if obs_dtype not in ("float32", "uint8"):
            raise ValueError(f"unknown obs_dtype {obs_dtype!r}; choose from float32, uint8")
        self.architecture = architecture or Architecture()
        self.obs_dtype = obs_dtype
        for name, shape in self.architecture.shapes().items():
            weight = torch.zeros(shape)
            if name.endswith("_weight"):
                weight.normal_(std=(0.05 if name in _OUTPUT_LAYERS else 1) / shape[1] ** 0.5)
            self.register_parameter(name, torch.nn.Parameter(weight))
        scales = LAYOUTS[self.architecture.obs_mode].scales()
        for name, array in (constants()._asdict() | {"observation_scales": scales}).items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.outputs(self.inputs(observations))[0].float()

    def inputs(self, observations: torch.Tensor) -> Any:
        """What `outputs` reads. It holds no weight, so it can be kept for later passes."""
        scales = self.get_buffer("observation_scales")
        if observations.shape[1:] != scales.shape:
            raise ValueError(
                f"the network takes batches of {self.architecture.obs_mode!r} observations, "
                f"of shape (n, {len(scales)}), not {tuple(observations.shape)}"
            )
        if self.obs_dtype == "float32":
            observations = observations / scales  # Exact, since each scale is a power of 2.
        return self._bound().inputs(observations)

    def outputs(self, inputs: Any) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits, and the values to the player observed."""
        return self._bound().outputs(inputs)

    def _bound(self) -> Forward:
        fixed = Constants(*map(self.get_buffer, Constants._fields))
        weights, scales = dict(self.named_parameters()), self.get_buffer("observation_scales")
        return Forward(self.architecture.kind, _TorchArrays(), weights, fixed, scales)


def network_run(
    config: RunConfig, network: Network, optimizer: torch.optim.Optimizer, **options: Any
) -> Run:
    shape = (LAYOUTS[network.architecture.obs_mode].size,)
    return Run(
        config, network, optimizer, observation_shape=shape, num_actions=ACTION_COUNT, **options
    )

"""The policy networks as torch modules."""

from typing import Any

import torch

from llgym.agents.card_network.arrays import Arrays
from llgym.agents.card_network.forward import CardInputs, Forward, printed_values
from llgym.agents.card_network.inputs import card_inputs
from llgym.agents.networks import Architecture
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import ACTION_COUNT
from llgym.train.menu_network import MenuNetwork

__all__ = ["MenuNetwork", "Network"]

# These start small, so that the first policy is near uniform.
_OUTPUT_LAYERS = ("head_weight", "query_weight")
# A CPU builds a 16-bit kernel for each shape that it meets, so row counts are rounded up to this.
_ROW_STEP = 256


class _TorchArrays(Arrays):
    xp = torch

    def take(self, array: Any, indices: Any, axis: int = 0) -> Any:
        return array.index_select(axis, indices)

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

    def put(self, array: Any, places: Any, values: Any) -> Any:
        return array.scatter_(0, places.long(), values)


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
        for name, array in {"printed": printed_values(), "observation_scales": scales}.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def forward(
        self, observations: torch.Tensor, masks: torch.Tensor | None = None
    ) -> torch.Tensor:
        return self.outputs(self.inputs(observations, masks))[0].float()

    @torch.compiler.disable  # It is compiled already.
    def inputs(self, observations: torch.Tensor, masks: torch.Tensor | None = None) -> Any:
        """What `outputs` reads. It holds no weight, so it can be kept for later passes.

        With action `masks` there is less to work out, and only the legal logits have a meaning.
        """
        kind, scales = self.architecture.kind, self.get_buffer("observation_scales")
        if observations.shape[1:] != scales.shape:
            raise ValueError(
                f"the network takes batches of {self.architecture.obs_mode!r} observations, "
                f"of shape (n, {len(scales)}), not {tuple(observations.shape)}"
            )
        if masks is not None and masks.shape != (len(observations), ACTION_COUNT):
            raise ValueError(
                f"masks must have the shape {(len(observations), ACTION_COUNT)}, "
                f"not {tuple(masks.shape)}"
            )
        if kind == "mlp":
            observations = observations.to(scales.device)
            return observations * scales if self.obs_dtype == "uint8" else observations.float()
        if self.obs_dtype == "float32":
            observations = observations / scales  # Exact, since each scale is a power of 2.
        legal = None if masks is None else masks.bool().numpy(force=True)
        return card_inputs(observations.byte().numpy(force=True), legal)

    def outputs(
        self, inputs: Any, actions: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits, and the values to the player observed.

        With `actions`, which has a row of ids for each observation, the logits are those alone.
        """
        kind, printed, weights = (
            self.architecture.kind,
            self.get_buffer("printed"),
            self._parameters,
        )
        if kind == "cards":
            inputs = _on_device(inputs, printed)
        logits, values = Forward(kind, _TorchArrays(), weights, printed).outputs(inputs)
        return logits if actions is None else logits.gather(1, actions), values


@torch.compiler.disable
def _on_device(seen: CardInputs, like: torch.Tensor) -> CardInputs:
    tensors = (torch.from_numpy(array).to(like.device) for array in seen)
    return CardInputs(
        *(each.to(like.dtype) if each.is_floating_point() else each for each in tensors)
    )

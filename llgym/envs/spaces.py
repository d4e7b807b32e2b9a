"""The observation and action spaces."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

from llgym.backends import Settings
from llgym.core.vectors import INT16_MAX, INT16_MIN
from llgym.engine.menu.layout import OBSERVATIONS


def action_space(settings: Settings) -> Discrete:
    return Discrete(settings.num_actions)


def observation_space(settings: Settings, mask_in_obs: bool) -> Box | Dict:
    if mask_in_obs:
        mask = Box(0, 1, (settings.num_actions,), np.int8)
        return Dict(observation=values(settings), action_mask=mask)
    return values(settings)


def batched(space: Any, count: int) -> Box | Dict:
    if isinstance(space, Dict):
        return Dict([(name, batched(part, count)) for name, part in space.items()])
    return BatchedBox(space, count)


def values(settings: Settings) -> Box:
    layout = OBSERVATIONS[settings.obs_mode]
    if settings.menu:
        return Box(INT16_MIN * layout.scales(), INT16_MAX * layout.scales(), dtype=np.float32)
    if settings.obs_dtype == "uint8":
        return Box(0, 255, (layout.size,), np.uint8)
    return Box(np.zeros(layout.size, np.float32), 255 * layout.scales(), dtype=np.float32)


class BatchedBox(Box):
    """Rows of one `Box`. Stored in full, its bounds would outweigh the observations themselves."""

    def __init__(self, row: Box, count: int) -> None:
        super().__init__(row.low, row.high, dtype=row.dtype.type)  # type: ignore[union-attr]
        self._arguments = row, count
        self._shape = (count, *row.shape)
        for name in ("low", "high", "bounded_below", "bounded_above"):
            setattr(self, name, np.broadcast_to(getattr(row, name), self._shape))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, {"_np_random": self._np_random}

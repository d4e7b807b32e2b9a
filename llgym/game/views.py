"""Named views of game records and of observations. They share the memory that they are given."""

import ctypes
from typing import Any

import numpy as np

from llgym.engine.menu.layout import OBSERVATIONS
from llgym.engine.state.record import GAME_BYTES, GameState


def _dtype_of(ctype: Any) -> np.dtype:
    if issubclass(ctype, ctypes.Array):
        return np.dtype((_dtype_of(ctype._type_), ctype._length_))
    if not issubclass(ctype, ctypes.Structure):
        return np.dtype(ctype)
    names = [field[0] for field in ctype._fields_]
    return np.dtype(
        {
            "names": names,
            "formats": [_dtype_of(field[1]) for field in ctype._fields_],
            "offsets": [getattr(ctype, name).offset for name in names],
            "itemsize": ctypes.sizeof(ctype),
        }
    )


GAME_DTYPE = _dtype_of(GameState)


def state_views(records: bytes | bytearray | np.ndarray) -> np.ndarray:
    """One record or a uint8 batch of them as a structured array: `views["players"]["energy"]`.

    The fields are those of `llgym.engine.state.record.GameState`, hidden cards included.
    """
    rows = records if isinstance(records, np.ndarray) else np.frombuffer(records, np.uint8)
    if rows.dtype != np.uint8 or rows.shape[-1:] != (GAME_BYTES,):
        raise ValueError(f"expected uint8 rows of {GAME_BYTES}, got {rows.dtype} {rows.shape}")
    return rows.view(GAME_DTYPE)[..., 0]


def observation_views(obs: Any, obs_mode: str = "standard") -> dict[str, dict[str, Any]]:
    """An observation's values by block and field: `views["stage"]["blades"]`.

    `obs` is a NumPy, CuPy or torch array with any leading axes. Each view has those axes, then one
    for the block's rows and one for the field's values, where there are several of them.
    """
    if obs_mode not in OBSERVATIONS:
        raise ValueError(f"unknown obs_mode {obs_mode!r}; choose from {', '.join(OBSERVATIONS)}")
    layout = OBSERVATIONS[obs_mode]
    if tuple(obs.shape[-1:]) != (layout.size,):
        raise ValueError(f"{obs_mode} observations have {layout.size} values, not {obs.shape}")
    views: dict[str, dict[str, Any]] = {}
    for block in layout.blocks:
        start = layout.start(block.name)
        rows = obs[..., start : start + block.rows * block.width]
        if block.rows > 1:
            rows = rows.reshape(*obs.shape[:-1], block.rows, block.width)
        views[block.name] = {}
        at = 0
        for field in block.fields:
            values = slice(at, at + field.size) if field.size > 1 else at
            views[block.name][field.name] = rows[..., values]
            at += field.size
    return views

"""Adam in the basis in which a matrix's gradients are uncorrelated (SOAP, arXiv 2409.11321).

A menu's features overlap a great deal, so this learns faster. In a small network it costs little.
`xp` is NumPy or torch, whichever holds the arrays.
"""

from typing import Any

__all__: list[str] = []

MOMENTUM, MEMORY = 0.9, 0.99
STEPS_A_BASIS = 40
LONGEST_ROTATED = 256  # a longer side, such as that of one row a card, keeps its own basis


def direction(xp: Any, state: dict[str, Any], gradient: Any) -> Any:
    """What to take from a weight, at a learning rate of 1. `state` starts empty."""
    rotate = gradient.ndim == 2 and max(gradient.shape) <= LONGEST_ROTATED
    if not state:
        state |= {name: xp.zeros_like(gradient) for name in ("mean", "square")}
        state["step"] = xp.zeros(())
        for side, size in zip(("left", "right"), gradient.shape, strict=False) if rotate else ():
            state[f"{side}_basis"] = xp.eye(size, dtype=gradient.dtype, device=gradient.device)
            state[side] = xp.zeros_like(state[f"{side}_basis"])
    state["step"] += 1
    steps = int(state["step"])
    mean = _averaged(state["mean"], gradient, MOMENTUM)
    if rotate:
        _averaged(state["left"], gradient @ gradient.T, MEMORY)
        _averaged(state["right"], gradient.T @ gradient, MEMORY)
        left, right = state["left_basis"], state["right_basis"]
        gradient, mean = left.T @ gradient @ right, left.T @ mean @ right
    square = _averaged(state["square"], gradient * gradient + 1e-18, MEMORY)
    bias = (1 - MEMORY**steps) ** 0.5 / (1 - MOMENTUM**steps)
    step = (mean * bias / xp.sqrt(square)).clip(-2, 2)
    if not rotate:
        return step
    step = left @ step @ right.T
    if steps % STEPS_A_BASIS == 10:
        _renew_bases(xp, state)
    return step


def _averaged(average: Any, value: Any, memory: float) -> Any:
    """The small term keeps it from fading into the tiny numbers at which processors are slow."""
    average *= memory
    average += (1 - memory) * value + 1e-25
    return average


def _renew_bases(xp: Any, state: dict[str, Any]) -> None:
    """The mean squares go over to the new bases as if they were uncorrelated in the old."""
    overlaps = []
    for side in ("left", "right"):
        basis = xp.linalg.eigh(xp.asarray(state[side], dtype=xp.float64)).eigenvectors
        basis = xp.asarray(basis, dtype=state[side].dtype)
        overlaps.append((basis.T @ state[f"{side}_basis"]) ** 2)
        state[f"{side}_basis"] = basis
    state["square"] = overlaps[0] @ state["square"] @ overlaps[1].T

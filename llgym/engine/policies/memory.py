"""The memory in which the network keeps work between decisions, as far as the engine knows it."""

from llgym.core.primitives import rule, zero_bytes

MEMORY_HEAD = 16  # the bytes at its start that say what it holds


@rule
def forget(memory: int) -> None:
    zero_bytes(memory, MEMORY_HEAD)

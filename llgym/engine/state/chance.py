"""Random draws. Each depends only on its stream's key and its place in the stream."""

from llgym.core.primitives import multiply_63, rule
from llgym.engine.state.record import GameState


@rule
def mix(bits: int) -> int:
    bits = multiply_63(bits ^ bits >> 31, 0x3F58476D1CE4E5B9)
    bits = multiply_63(bits ^ bits >> 27, 0x14D049BB133111EB)
    return bits ^ bits >> 31


@rule
def roll(key: int, counter: int, sides: int) -> int:
    """The draw at place `counter` of the stream `key`: a number below `sides`."""
    return (mix(key ^ multiply_63(counter, 0x1E3779B97F4A7C15)) >> 31) * sides >> 32


@rule
def random_below(g: GameState, sides: int) -> int:
    g.draws += 1
    return roll(g.key, g.draws & 0xFFFFFFFF, sides)

"""What happens where a game outgrows its record."""

from llgym.core.primitives import rule
from llgym.engine.state.record import NOBODY, VALUE_LIMIT, GameState, Status


@rule
def saturated(value: int) -> int:
    return max(-VALUE_LIMIT, min(value, VALUE_LIMIT))


@rule
def fail(g: GameState, fault: int) -> None:
    """Stop a game that cannot go on correctly. The host reports it."""
    g.fault = fault
    g.status = Status.TRUNCATED
    g.winner = NOBODY


@rule
def suspect(g: GameState, player: int, slot: int) -> None:
    """Have the fault's message name this card, unless another's ability is resolving."""
    if not g.pc:
        g.controller = player
        g.source = slot

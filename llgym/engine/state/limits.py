"""What happens where a game outgrows its record."""

from llgym.core.primitives import rule
from llgym.engine.state.record import NOBODY, VALUE_LIMIT, GameState, Status


@rule
def saturated(value: int) -> int:
    return max(-VALUE_LIMIT, min(value, VALUE_LIMIT))


@rule
def fail(g: GameState, fault: int) -> None:
    """Stop a game that cannot go on correctly. The host raises an error."""
    g.fault = fault
    g.status = Status.TRUNCATED
    g.winner = NOBODY

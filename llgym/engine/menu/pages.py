"""Which action each row of a menu stands for.

Actions come in id order. Where they do not all fit, the last row turns to the next page.
"""

from llgym.core.primitives import rule
from llgym.engine.rules.decisions import legal_count, nth_legal
from llgym.engine.state.record import GameState

TURN_PAGE = -1  # in place of an action's id


@rule
def actions_before(g: GameState, page: int, rows: int) -> int:
    """How many the earlier pages hold. A page past the last stands for the first."""
    before = page * (rows - 1)
    return before if before < legal_count(g) - 1 else 0


@rule
def action_in_row(g: GameState, page: int, rows: int, row: int) -> int:
    before = actions_before(g, page, rows)
    left = legal_count(g) - before
    if left > rows and row == rows - 1:
        return TURN_PAGE
    return nth_legal(g, before + row % left)

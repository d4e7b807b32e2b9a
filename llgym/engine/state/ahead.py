"""Fetches the memory that observations will be written to, a little at a time.

A processor has only about ten fetches under way at once. Spread over the rules' own work they cost
nothing, where all in one place they would take as long as the rest of a step.
"""

from llgym.core.primitives import CACHE_LINE, fetch, inline, rule
from llgym.engine.state.record import GameState

LINES = 8


@rule
def fetch_ahead(g: GameState) -> None:
    inline()
    if g.fetch_limit:
        address = min(g.fetch_next, g.fetch_limit)
        fetch(address, 0, LINES)
        g.fetch_next = address + LINES * CACHE_LINE

"""Keeps a player from activating abilities for ever (12.1.1).

A try is a digest of an ability together with the state of the game in which it was activated.
"""

from llgym.core.codes import HISTORY, PLACES, PLAYER_STATS, STORED_STATS, Zone
from llgym.core.primitives import each, multiply_63, out_of_line, rule
from llgym.engine.state.record import ENERGY_KINDS, RECENT_TRIES, GameState

# 12.1.1.1: a loop that changes the game runs a stated number of times. This is the most.
MAX_ACTIVATIONS = 32


@rule
def folded(digest: int, value: int) -> int:
    return multiply_63(digest ^ digest >> 32 ^ value & (1 << 62) - 1, 0x1E3779B97F4A7C15)


@rule
def try_of(g: GameState, card: int, index: int) -> int:
    """Never 0. Copies of a card are alike here, and what the players know is left out."""
    out_of_line()
    digest = folded(folded(g.lasting_count, card), index)
    for player in range(2):
        p = g.players[player]
        for depth in range(p.deck_size):
            digest = folded(digest, p.ids[p.deck[depth]])
        for zone in range(Zone.HAND, PLACES):
            for slot in each(p.cards[zone]):
                digest = folded(digest, p.ids[slot] * PLACES + zone)
        for area in range(3):
            member = p.members[area]
            digest = folded(folded(digest, member.card), member.flags + 256 * member.energy)
            digest = folded(digest, member.under)
            for stat in range(STORED_STATS):
                digest = folded(digest, member.values[stat])
        for kind in range(ENERGY_KINDS):
            digest = folded(digest, p.energy[kind])
        for place in range(4):
            digest = folded(digest, p.used[place])
        for stat in range(PLAYER_STATS):
            digest = folded(digest, p.rules[stat])
        for fact in range(HISTORY):
            digest = folded(digest, p.history[fact])
    return digest >> 32 | 1


@rule
def note_try(g: GameState, card: int, index: int) -> None:
    for place in range(RECENT_TRIES - 1, 0, -1):
        g.tries[place] = g.tries[place - 1]
    g.tries[0] = try_of(g, card, index)


@rule
def was_tried(g: GameState, card: int, index: int) -> int:
    """12.1.1.2: whether this ability was activated when the game was just as it is now."""
    this_try = try_of(g, card, index)
    found = 0
    for place in range(RECENT_TRIES):
        found |= int(g.tries[place] == this_try)
    return found


@rule
def forget_tries(g: GameState) -> None:
    for place in range(RECENT_TRIES):
        g.tries[place] = 0

"""Decks that are made afresh for each game, from the game's own random stream."""

from ctypes import sizeof

from llgym.core.codes import MAX_COPIES, SLOTS
from llgym.core.deck_tables import ODDS, RUNG_SIZE, RUNGS, WHIMS, DeckTables
from llgym.core.primitives import address_of, bytes_at, out_of_line, rule
from llgym.engine.state.chance import random_below
from llgym.engine.state.record import GameState, Player

SQUARE_OFFSET = sizeof(DeckTables)
REPEAT_PENALTY = 1 << 20  # a card is drawn a second time only when its rung has no other


@rule
def copies_held(p: Player, size: int, card: int) -> int:
    held = 0
    for index in range(size):
        held += int(p.ids[index] == card)
    return held


@rule
def add_copies(p: Player, size: int, card: int, wanted: int) -> int:
    """Put as many as are allowed among the sorted `p.ids`, and return the new size."""
    out_of_line()
    copies = min(wanted, MAX_COPIES - copies_held(p, size, card))
    place = size
    while place and p.ids[place - 1] > card:
        place -= 1
        p.ids[place + copies] = p.ids[place]
    for index in range(place, place + copies):
        p.ids[index] = card
    return size + copies


@rule
def add_random_cards(
    g: GameState, p: Player, size: int, goal: int, pool: list[int], start: int, choices: int
) -> None:
    """Grow `p.ids` from `size` cards to `goal`, with 1 to 4 copies at a time."""
    out_of_line()
    while size < goal:
        card = pool[start + random_below(g, choices)]
        size = add_copies(p, size, card, min(1 + random_below(g, MAX_COPIES), goal - size))


@rule
def construct_deck(g: GameState, p: Player, tables: DeckTables) -> None:
    """Fill the rungs of a plan, each with the card of the highest logit once a whim is added.

    That draws cards by their odds. The first card is all whim, so that every card gets played.
    """
    out_of_line()
    square = bytes_at(address_of(tables) + SQUARE_OFFSET)
    plan = RUNGS * random_below(g, tables.plan_count)
    loyalty = tables.loyalties[random_below(g, ODDS)]
    size = groups = 0
    while size < SLOTS:
        rung = tables.plans[plan + size // RUNG_SIZE]
        best = rung.start + random_below(g, rung.stop - rung.start)
        most = -MAX_COPIES * REPEAT_PENALTY
        for place in range(rung.start, rung.stop if size else 0):
            logit = tables.logits[place] + tables.whims[random_below(g, WHIMS)]
            logit += loyalty if tables.groups[place] & groups else 0
            # Every fourth card stands for the deck, in proportion to its copies.
            for index in range(0, size, RUNG_SIZE):
                logit += square[tables.places[p.ids[index]] * tables.card_count + place]
            if logit > most:
                logit -= REPEAT_PENALTY * copies_held(p, size, tables.ids[place])
                if logit > most:
                    best, most = place, logit
        # The deck's group is that of its first card, or the one that later cards share with it.
        groups = groups & tables.groups[best] or groups or tables.groups[best]
        wanted = min(tables.copies[random_below(g, ODDS)], rung.last_size - size)
        size = add_copies(p, size, tables.ids[best], wanted)

"""The redeal of the `search` agent, whose play is fixed. Unlike `worlds.py`, it knows no groups."""

from llgym.core.card_tables import Tables
from llgym.core.codes import Change, Zone
from llgym.core.primitives import count, each, lowest, out_of_line, rule
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.rules.decisions import offer_cards
from llgym.engine.rules.main_phase import offer_main_phase
from llgym.engine.rules.repetition import forget_tries
from llgym.engine.rules.zones import HIDDEN_ZONES
from llgym.engine.state.card_sets import has, nth_bit, owner_of
from llgym.engine.state.chance import random_below
from llgym.engine.state.record import GameState, Prompt


@rule
def exchanged(bits: int, one: int, other: int) -> int:
    return bits ^ (1 << one | 1 << other) if has(bits, one) != has(bits, other) else bits


@rule
def exchange(g: GameState, db: Tables, player: int, one: int, other: int) -> None:
    """Two hidden cards trade places, in the ability that is resolving too."""
    out_of_line()
    p = g.players[player]
    for zone in each(HIDDEN_ZONES):
        p.cards[zone] = exchanged(p.cards[zone], one, other)
    p.owner_knows = exchanged(p.owner_knows, one, other)
    for index in range(p.deck_size):
        if p.deck[index] == one or p.deck[index] == other:
            p.deck[index] ^= one ^ other
    for register in each(db.abilities[g.ability].set_registers if g.pc else 0):
        if owner_of(g.registers[register]) == player:
            g.registers[register] = exchanged(g.registers[register], one, other)
    choice = g.choice
    choice.candidates[player] = exchanged(choice.candidates[player], one, other)
    if owner_of(choice.picked) == player:
        choice.picked = exchanged(choice.picked, one, other)
        for index in range(choice.ordered):
            if choice.order[index] == one or choice.order[index] == other:
                choice.order[index] ^= one ^ other


@rule
def any_of(g: GameState, slots: int) -> int:
    return nth_bit(slots, random_below(g, count(slots)))


@rule
def determinize(g: GameState, db: Tables, viewer: int, key: int) -> None:
    """Deal the hidden cards afresh from `key`. Both lists stay as they are."""
    out_of_line()
    g.key = key
    g.draws = 0
    forget_tries(g)  # they are digests of the hidden cards too
    rival = g.players[1 - viewer]
    for player in range(2):
        p = g.players[player]
        held = 0 if player == viewer else p.cards[Zone.HAND] | p.cards[Zone.SET]
        known = p.owner_knows if player == viewer else p.rival_knows
        unknown = (p.cards[Zone.DECK] | held) & ~known
        hidden = unknown
        for index in range(p.deck_size):
            if has(hidden, p.deck[index]):
                slot = any_of(g, unknown)
                unknown ^= 1 << slot
                p.rival_knows = exchanged(p.rival_knows, p.deck[index], slot)
                exchange(g, db, player, p.deck[index], slot)
        # The cards left in the hand trade places too, since some may have been picked unseen.
        for slot in each(unknown):
            exchange(g, db, player, slot, any_of(g, unknown))
            unknown ^= 1 << slot
    unplaced = rival.cards[Zone.HAND] | rival.cards[Zone.SET]
    for _ in range(count(rival.cards[Zone.SET])):
        slot = any_of(g, unplaced)
        if not has(rival.cards[Zone.SET], slot):
            exchange(g, db, 1 - viewer, lowest(rival.cards[Zone.SET] & unplaced), slot)
        unplaced ^= 1 << slot
    g.stale |= Change.BOARD
    refresh_values(g, db)
    if g.to_move != viewer and g.prompt == Prompt.MAIN:
        offer_main_phase(g, db)
    elif g.to_move != viewer and g.prompt == Prompt.CARDS:
        offer_cards(g, g.to_move, g.purpose)

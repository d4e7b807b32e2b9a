"""Effects on cards that are not on the stage, kept as a short list of (cards, stat, amount)."""

from llgym.core.codes import Change, Stat, StatFamily
from llgym.core.primitives import out_of_line, rule
from llgym.core.records import bit_set
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.limits import fail, saturated
from llgym.engine.state.record import MAX_MODIFIERS, Fault, GameState

UNSTACKED = bit_set(
    Stat.UNIQUE_DISCOUNT, Stat.UNIQUE_ANY, Stat.UNPLAYABLE, Stat.NO_ACTIVATING, Stat.BATON_BONUS
)


@rule
def add_modifier(g: GameState, start: int, cards: int, stat: int, amount: int) -> None:
    """Add a modifier, sharing an entry from `start` on where the same one is there already."""
    out_of_line()
    amount = saturated(amount) if stat < StatFamily.CODED else amount
    stacks = not has(UNSTACKED, stat)
    for index in range(start, g.modifier_count):
        listed = g.modifier_cards[index]
        if (
            g.modifier_stats[index] == stat
            and g.modifier_amounts[index] == amount
            and owner_of(listed) == owner_of(cards)
            and not (stacks and slots_of(listed & cards))
        ):
            g.modifier_cards[index] = listed | cards
            return
    if g.modifier_count == MAX_MODIFIERS:
        fail(g, Fault.TOO_MANY_MODIFIERS)
        return
    g.modifier_cards[g.modifier_count] = cards
    g.modifier_stats[g.modifier_count] = stat
    g.modifier_amounts[g.modifier_count] = amount
    g.modifier_count += 1


@rule
def add_lasting_modifier(g: GameState, cards: int, stat: int, amount: int) -> None:
    """Add a modifier that stays until the live ends or its cards change zone."""
    g.stale |= Change.BOARD if g.modifier_count > g.lasting_count else Change.VALUES
    g.modifier_count = g.lasting_count
    if stat == Stat.GRANTED or stat == Stat.RECOLOURED:  # these apply with constant abilities
        g.watched = Change.ALL
    if stat == Stat.BASE_NEEDS or stat == Stat.BASE_SCORE:
        for index in range(g.modifier_count):
            listed = g.modifier_cards[index]
            if g.modifier_stats[index] == stat and owner_of(listed) == owner_of(cards):
                g.modifier_cards[index] = listed & ~slots_of(cards)
    add_modifier(g, 0, cards, stat, amount)
    g.lasting_count = g.modifier_count


@rule
def drop_modifiers(g: GameState, player: int, slots: int) -> None:
    for index in range(g.lasting_count):
        if owner_of(g.modifier_cards[index]) == player:
            g.modifier_cards[index] &= ~slots


@rule
def modifies(g: GameState, index: int, player: int, slot: int) -> int:
    cards = g.modifier_cards[index]
    return cards >> slot & int(owner_of(cards) == player)


@rule
def modifier_sum(g: GameState, player: int, slot: int, stat: int) -> int:
    total = 0
    for index in range(g.modifier_count):
        if g.modifier_stats[index] == stat and modifies(g, index, player, slot):
            total += g.modifier_amounts[index]
    return total


@rule
def listed_slots(g: GameState, player: int, entries: int) -> int:
    slots = 0
    for index in range(entries):
        cards = g.modifier_cards[index]
        slots |= slots_of(cards) * int(owner_of(cards) == player)
    return slots


@rule
def modified_slots(g: GameState, player: int) -> int:
    return listed_slots(g, player, g.modifier_count)


@rule
def altered_slots(g: GameState, player: int) -> int:
    """The player's cards that a resolved effect has set apart from their copies."""
    return listed_slots(g, player, g.lasting_count)

"""What playing a member costs, after options and baton touches (9.6.2.3)."""

from llgym.core.card_tables import MAX_FILTERS, Tables
from llgym.core.codes import ALL_SLOTS, OPTION_AREAS_SHIFT, Flag, Kind, Stat, Trait, Zone
from llgym.core.primitives import each, out_of_line, rule
from llgym.engine.abilities.continuous import apply_constants, constant_sources
from llgym.engine.abilities.queries import active_energy
from llgym.engine.abilities.triggers import guard_value
from llgym.engine.state.card_sets import has, owned
from llgym.engine.state.lookups import entry, in_table
from llgym.engine.state.modifiers import add_modifier, modified_slots, modifier_sum, modifies
from llgym.engine.state.record import NO_CARD, GameState, Player
from llgym.engine.state.stats import member_value, price_of

NO_BATON = NO_OPTION = -1


@rule
def priced_apart(g: GameState, db: Tables, player: int) -> int:
    """The cards for which more may count than their printed cost and that of a member replaced."""
    p = g.players[player]
    modified = modified_slots(g, player)
    for_all = modified & p.cards[Zone.STAGE]  # a modifier may change what a baton touch saves
    for area in range(3):
        for_all |= db.cards[p.members[area].card].baton_filter
    return ALL_SLOTS if for_all else modified | p.oddly_priced


@rule
def baton_value(g: GameState, db: Tables, player: int, slot: int, area: int) -> int:
    """What a baton touch by this card over the member in an area saves, or NO_BATON."""
    p = g.players[player]
    member = p.members[area]
    if member.slot == NO_CARD or member.flags & Flag.ENTERED:
        return NO_BATON
    if not in_table(db, entry(db, p, member.slot).baton_filter, p.ids[slot]):
        return NO_BATON
    bonus = 0
    for index in range(g.modifier_count):
        if g.modifier_stats[index] == Stat.BATON_BONUS and modifies(g, index, player, member.slot):
            code = g.modifier_amounts[index]
            bonus = max(bonus, code // MAX_FILTERS * in_table(db, code % MAX_FILTERS, p.ids[slot]))
    return member_value(member, Stat.COST) + bonus


@rule
def best_saving(g: GameState, db: Tables, player: int, slot: int, area: int) -> int:
    """The most that baton touches can save when this card goes to this area."""
    saving = baton_value(g, db, player, slot, area)
    if saving == NO_BATON:
        return 0
    second = 0
    if entry(db, g.players[player], slot).traits & Trait.DOUBLE_BATON:
        for other in range(3):
            if other != area:
                second = max(second, baton_value(g, db, player, slot, other))
    return saving + second


@rule
def energy_due(g: GameState, db: Tables, slot: int, area: int, unusual: int) -> int:
    """What the mover pays for a legal play, with baton touches. `unusual` is `priced_apart`."""
    p = g.players[g.to_move]
    due = p.listed[slot] - 1 - member_value(p.members[area], Stat.COST)
    if has(unusual, slot):
        due = price_of(g, db, g.to_move, slot) - best_saving(g, db, g.to_move, slot, area)
    return max(0, due)


@rule
def play_option(db: Tables, p: Player, slot: int) -> int:
    """The id of the ability that offers a lower price for this card."""
    number = entry(db, p, slot).first_ability
    while not db.abilities[number].kinds & Kind.ON_PLAY:
        number += 1
    return number


@rule
def option_terms(g: GameState, db: Tables, player: int, slot: int) -> int:
    """What the guard of this card's option gives, or 0 if it has no option."""
    p = g.players[player]
    if not entry(db, p, slot).traits & Trait.PLAY_OPTION:
        return 0
    return guard_value(g, db, player, slot, db.abilities[play_option(db, p, slot)])


@rule
def option_price(g: GameState, db: Tables, player: int, slot: int) -> int:
    """The price once this card's option is paid for, or NO_OPTION if it cannot be."""
    saving = option_terms(g, db, player, slot) % (1 << OPTION_AREAS_SHIFT) - 1
    if saving < 0:
        return NO_OPTION
    p = g.players[player]
    price = max(0, price_of(g, db, player, slot) - saving)
    for source in each(constant_sources(p)):
        if entry(db, p, source).traits & Trait.DISCOUNTS:
            # 9.6.2.3.2: the option may come first, and earn a discount for the lower cost.
            return min(price, price_at_lower_cost(g, db, player, slot, saving))
    return price


@rule
def price_at_lower_cost(g: GameState, db: Tables, player: int, slot: int, saving: int) -> int:
    out_of_line()
    lasting = g.modifier_count = g.lasting_count
    add_modifier(g, lasting, owned(player, 1 << slot), Stat.COST, -saving)
    g.lasting_count = g.modifier_count
    apply_constants(g, db)
    price = price_of(g, db, player, slot)
    g.lasting_count = lasting
    apply_constants(g, db)
    return price


@rule
def saving_once_waited(g: GameState, db: Tables, player: int, slot: int, area: int) -> int:
    """What baton touches would save if the active member in this area were waiting."""
    g.players[player].members[area].flags ^= Flag.WAITING
    apply_constants(g, db)
    saving = best_saving(g, db, player, slot, area)
    g.players[player].members[area].flags ^= Flag.WAITING
    apply_constants(g, db)
    return saving


@rule
def affordable_areas(g: GameState, db: Tables, player: int, slot: int) -> int:
    """The areas, as bits, that a member in the hand can be played to."""
    out_of_line()
    if modifier_sum(g, player, slot, Stat.UNPLAYABLE):
        return 0
    p = g.players[player]
    price = option_price(g, db, player, slot)
    waitable = 0
    if price == NO_OPTION:
        price = price_of(g, db, player, slot)
    else:
        waitable = option_terms(g, db, player, slot) >> OPTION_AREAS_SHIFT
    due = price - active_energy(p)
    areas = 0
    for area in range(3):
        if not p.members[area].flags & Flag.ENTERED:
            saving = best_saving(g, db, player, slot, area)
            if saving < due and has(waitable, area):
                saving = saving_once_waited(g, db, player, slot, area)
            areas |= int(due <= saving) << area
    return areas

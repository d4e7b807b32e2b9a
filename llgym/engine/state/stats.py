"""The current numbers of cards and players: printed, then overwritten, then added to (9.9.1)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    COLOUR_COUNT,
    HEART_KINDS,
    NO_SCORE,
    STORED_STATS,
    Flag,
    PlayerStat,
    Stat,
    Zone,
)
from llgym.core.primitives import count, each, out_of_line, rule
from llgym.engine.state.card_sets import has
from llgym.engine.state.limits import fail
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.modifiers import modified_slots, modifier_sum, modifies
from llgym.engine.state.printed import icon_count
from llgym.engine.state.record import NO_CARD, Fault, GameState, Member, Player

RECOLOURED_ICONS = 0b10111111  # the six colours that cards name, and wild


@rule
def member_value(member: Member, stat: int) -> int:
    return max(0, member.values[stat] + member.aura[stat])


@rule
def player_value(p: Player, which: int) -> int:
    return p.rules[which] + p.aura[which]


@rule
def base_hearts(db: Tables, member: Member, colour: int) -> int:
    source = db.cards[member.base_hearts]
    if member.base_colour:
        return source.hearts if colour == member.base_colour - 1 else 0
    return source.values[colour]


@rule
def card_value(g: GameState, db: Tables, player: int, slot: int, stat: int) -> int:
    """A stored stat of a card that is not on the stage."""
    value = entry(db, g.players[player], slot).values[stat]
    if has(modified_slots(g, player), slot):
        if stat < HEART_KINDS:
            needs = modifier_sum(g, player, slot, Stat.BASE_NEEDS)
            if needs:
                value = db.needs[needs * HEART_KINDS + stat]
            if stat == Stat.WILD:
                value += modifier_sum(g, player, slot, Stat.UNIQUE_ANY)
        elif stat == Stat.SCORE:
            # Stored one higher, so that a score of 0 differs from no modifier.
            score = modifier_sum(g, player, slot, Stat.BASE_SCORE)
            if score:
                value = score - 1
        value += modifier_sum(g, player, slot, stat)
    return max(0, value)


@rule
def stored_stat(g: GameState, db: Tables, player: int, slot: int, stat: int) -> int:
    out_of_line()
    p = g.players[player]
    if has(p.cards[Zone.STAGE], slot):
        return member_value(p.members[area_of(p, slot)], stat)
    return card_value(g, db, player, slot, stat)


@rule
def stat_of(g: GameState, db: Tables, player: int, slot: int, stat: int) -> int:
    """Any Stat of any card."""
    if stat == Stat.NOTED_COLOUR:
        stat = g.noted_colour
    if stat < STORED_STATS:
        return stored_stat(g, db, player, slot, stat)
    return derived_stat(g, db, player, slot, stat)


@rule
def derived_stat(g: GameState, db: Tables, player: int, slot: int, stat: int) -> int:
    out_of_line()
    p = g.players[player]
    card = entry(db, p, slot)
    on_stage = has(p.cards[Zone.STAGE], slot)
    area = area_of(p, slot)
    member = p.members[area]
    if stat == Stat.HEARTS or stat == Stat.EXTRA_HEARTS or stat == Stat.COLOURS:
        total = colours = 0
        for kind in range(HEART_KINDS):
            hearts = stored_stat(g, db, player, slot, kind)
            total += hearts
            if hearts and kind < COLOUR_COUNT:
                colours |= 1 << kind
        if stat == Stat.EXTRA_HEARTS:
            return total - (db.cards[member.base_hearts].hearts if on_stage else card.hearts)
        return total if stat == Stat.HEARTS else colours
    if stat == Stat.BASE_HEART_COUNT:
        return db.cards[member.base_hearts].hearts if on_stage else card.hearts
    if stat == Stat.COUNTED_SCORE:
        bonus = modifier_sum(g, player, slot, Stat.SCORE_BONUS)
        return bonus + stored_stat(g, db, player, slot, Stat.SCORE)
    if stat == Stat.KEYWORDS:
        return card.kinds | gained_kinds(g, db, player, slot, member.under if on_stage else 0)
    if stat == Stat.EXTRA_SCORE:
        return stored_stat(g, db, player, slot, Stat.SCORE) - card.values[Stat.SCORE]
    if stat == Stat.COST_BIT:
        return 1 << min(stored_stat(g, db, player, slot, Stat.COST), 59)
    if stat == Stat.YELL_ICONS:
        icons, colour = card.yell_icons, p.rules[PlayerStat.YELL_COLOUR]
        if has(gifted_slots(db, p), slot):
            icons = 1 << p.rules[PlayerStat.GIFT_COLOUR] - 1
        if colour and has(p.cards[Zone.YELL], slot) and icons & RECOLOURED_ICONS:
            return icons & ~RECOLOURED_ICONS | 1 << colour - 1
        return icons
    if stat == Stat.CARD_ID:
        return p.ids[slot]
    if stat == Stat.BASE_COST:
        return card.values[Stat.COST]
    if stat == Stat.PRINTED_BLADES or (stat == Stat.BASE_BLADES and not on_stage):
        return card.values[Stat.BLADES]
    if not on_stage:
        return 0
    if stat == Stat.BASE_BLADES:
        return member.base_blades + modifier_sum(g, player, slot, Stat.BASE_BLADE_CHANGE)
    if stat == Stat.FLAGS:
        return member.flags
    if stat == Stat.AREA_BIT:
        return 1 << area
    if stat == Stat.FACING_BIT:
        return 4 >> area  # 4.5.7.1
    if stat == Stat.ENERGY_UNDER:
        return member.energy
    if stat == Stat.BATON_COST:
        return member.baton_cost
    if stat == Stat.MOVED_BY:
        return member.moved_by
    fail(g, Fault.UNHANDLED_INSTRUCTION)
    return 0


@rule
def gained_kinds(g: GameState, db: Tables, player: int, slot: int, under: int) -> int:
    """The Kinds of the abilities that a card has been given, or lent by the cards under it."""
    kinds = 0
    for index in range(g.modifier_count):
        stat, amount = g.modifier_stats[index], g.modifier_amounts[index]
        if stat == Stat.GRANTED and modifies(g, index, player, slot):
            kinds |= db.abilities[amount].kinds
        for lender in each(under if stat == Stat.LENT else 0):
            if modifies(g, index, player, lender):
                kinds |= entry(db, g.players[player], lender).kinds & amount
    return kinds


@rule
def stage_value(p: Player, stat: int) -> int:
    """The sum over the stage. An empty area holds zeros."""
    members = p.members
    return (
        member_value(members[0], stat)
        + member_value(members[1], stat)
        + member_value(members[2], stat)
    )


@rule
def yell_size(p: Player) -> int:
    """8.3.11: waiting members give no blades."""
    blades = player_value(p, PlayerStat.YELL_SIZE)
    for area in range(3):
        member = p.members[area]
        blades += member_value(member, Stat.BLADES) * (~member.flags & Flag.WAITING)
    return max(0, blades)


@rule
def gifted_slots(db: Tables, p: Player) -> int:
    """The members in the yell that an effect gives a blade heart."""
    slots = 0
    for slot in each(p.cards[Zone.YELL] & ~p.lives if p.rules[PlayerStat.GIFT_COLOUR] else 0):
        card = entry(db, p, slot)
        cheap = card.values[Stat.COST] <= p.rules[PlayerStat.GIFT_COST]
        slots |= int(cheap and not card.yell_icons) << slot
    return slots


@rule
def yell_hearts(db: Tables, p: Player) -> int:
    """The hearts of the player's yell cards: a byte for each colour, then wild."""
    hearts = 0
    for kind in range(HEART_KINDS):
        hearts += icon_count(p, p.cards[Zone.YELL], kind) << 8 * kind
    if p.rules[PlayerStat.GIFT_COLOUR]:
        hearts += count(gifted_slots(db, p)) << 8 * (p.rules[PlayerStat.GIFT_COLOUR] - 1)
    colour = p.rules[PlayerStat.YELL_COLOUR]
    if colour:
        recoloured = 0
        for kind in each(RECOLOURED_ICONS):
            recoloured += lane(hearts, kind)
            hearts -= lane(hearts, kind) << 8 * kind
        hearts += recoloured << 8 * (colour - 1)
    return hearts


@rule
def lane(packed: int, kind: int) -> int:
    return packed >> 8 * kind & 0xFF


@rule
def total_score(g: GameState, db: Tables, player: int) -> int:
    """8.4.2. A player with no face-up live has no total at all."""
    out_of_line()
    p = g.players[player]
    if not p.cards[Zone.LIVE]:
        return NO_SCORE
    total = p.yell_score + player_value(p, PlayerStat.TOTAL_SCORE)
    for slot in each(p.cards[Zone.LIVE]):
        total += card_value(g, db, player, slot, Stat.SCORE)
    for area in range(3):
        member = p.members[area]
        if member.slot != NO_CARD:
            total += member.values[Stat.SCORE] + member.aura[Stat.SCORE]
            total += member.values[Stat.KEPT_SCORE]
    return total


@rule
def price_of(g: GameState, db: Tables, player: int, slot: int) -> int:
    """The energy due for playing a member from the hand, before any baton touch."""
    price = entry(db, g.players[player], slot).values[Stat.COST]
    for index in range(g.modifier_count):
        stat = g.modifier_stats[index]
        sign = (
            int(stat == Stat.COST) - int(stat == Stat.DISCOUNT) - int(stat == Stat.UNIQUE_DISCOUNT)
        )
        price += sign * modifies(g, index, player, slot) * g.modifier_amounts[index]
    return max(0, price)

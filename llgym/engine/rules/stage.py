"""Members on the stage: entering, moving, waiting, and the effects that they carry."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    CAUSE_GROUPS,
    COLOUR_COUNT,
    DETAIL_SHIFT,
    STORED_STATS,
    Change,
    Event,
    Fact,
    Flag,
    Kind,
    PlayerStat,
    Stat,
    Zone,
)
from llgym.core.primitives import (
    Note,
    address_of,
    bytes_at,
    copy_bytes,
    each,
    note,
    out_of_line,
    rule,
)
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.abilities.queries import cause, causing_slots
from llgym.engine.abilities.triggers import announce, listening, notify, trigger_keyword
from llgym.engine.rules.zones import lift, move_cards, refresh_if_empty, show
from llgym.engine.state.card_sets import has, owned
from llgym.engine.state.knowledge import Logged, log_event
from llgym.engine.state.limits import saturated
from llgym.engine.state.lookups import area_of, entry, in_table
from llgym.engine.state.modifiers import add_lasting_modifier, modifies
from llgym.engine.state.record import MEMBER_BYTES, NO_CARD, RECENT_CARDS, GameState, Member, Player
from llgym.engine.state.stats import base_hearts, member_value, player_value


@rule
def reset_member(db: Tables, p: Player, member: Member) -> None:
    """Give a member its printed values."""
    card = entry(db, p, member.slot)
    copy_bytes(address_of(member.values), address_of(card.values), STORED_STATS)
    member.card = member.base_hearts = p.ids[member.slot]
    member.base_colour = 0
    member.base_blades = card.values[Stat.BLADES]
    member.base_cost = card.values[Stat.COST]
    member.baton_from[0] = member.baton_from[1] = NO_CARD
    member.baton_cost = member.moved_by = member.readied_by = 0


@rule
def remember(p: Player, slot: int) -> None:
    for index in range(RECENT_CARDS - 1, 0, -1):
        p.recent[index] = p.recent[index - 1]
    p.recent[0] = slot


@rule
def enter_stage(
    g: GameState, db: Tables, player: int, slot: int, area: int, flags: int, batons: int
) -> None:
    """Put a member in an area, in place of the one there and of those in areas `batons`."""
    out_of_line()
    p = g.players[player]
    replaced = baton_cost = 0
    for other in each(batons | 1 << area):
        if p.members[other].slot != NO_CARD:
            replaced |= 1 << p.members[other].slot
            baton_cost += member_value(p.members[other], Stat.COST)
    if has(p.cards[Zone.HAND], slot):
        flags |= Flag.FROM_HAND
    elif has(p.cards[Zone.WAITING], slot):
        flags |= Flag.FROM_WAITING_ROOM
    facing = g.players[1 - player].members[2 - area].slot
    for index in range(g.modifier_count if facing != NO_CARD else 0):
        if g.modifier_stats[index] == Stat.ENTRANTS_WAIT and modifies(g, index, 1 - player, facing):
            flags |= Flag.WAITING * in_table(db, g.modifier_amounts[index], p.ids[slot])
    show(p, 1 << slot)
    lift(g, player, replaced | 1 << slot, 0)
    p.cards[Zone.WAITING] |= replaced
    p.cards[Zone.STAGE] |= 1 << slot
    p.cards[Zone.ENTERED] |= 1 << slot
    g.stale |= Change.BOARD
    p.history[Fact.ENTRIES] = saturated(p.history[Fact.ENTRIES] + 1)
    for other in range(3):
        for index in range(2):
            if p.members[other].baton_from[index] == slot:
                p.members[other].baton_from[index] = NO_CARD
    member = p.members[area]
    member.slot = slot
    member.flags = flags & ~Flag.SILENT | Flag.ENTERED
    reset_member(db, p, member)
    if batons:
        member.flags |= Flag.BATON
        member.baton_cost = saturated(baton_cost)
        index = 0
        for old in each(replaced):
            member.baton_from[index] = old
            index += 1
    remember(p, slot)
    note(Note.PLAYED, player, 1 << slot, area)
    log_event(g, Logged.PLAYED, player, 1 << slot, area, 0)
    # 9.6.2.3.3: a baton touch is paid before the new member is there to see it.
    absent = p.listeners & 1 << slot if batons else 0
    p.listeners ^= absent
    refresh_if_empty(g, db, player)
    if replaced:
        note(Note.MOVED, player, replaced, Zone.STAGE, Zone.WAITING)
        announce(g, db, Event.DISCARD, player, replaced, 1 << Zone.STAGE)
    p.listeners ^= absent
    if not flags & Flag.SILENT:
        trigger_keyword(g, db, player, 1 << slot, Kind.ENTER)
    witness = 0 if batons else replaced  # Q28, Q197
    if listening(p) or listening(g.players[1 - player]) or p.listeners & witness:
        detail = 1 << area | int(batons != 0) << DETAIL_SHIFT
        notify(g, db, Event.ENTER, player, 1 << slot, detail, witness)


@rule
def arrange(g: GameState, db: Tables, player: int, destinations: int) -> int:
    """Move members at once, each to the area in its two bits of `destinations` (11.11, 11.12)."""
    out_of_line()
    p = g.players[player]
    moved = 0
    # Each area's slot, one more than it is, and its destination, in 9 bits.
    plan = 0
    for area in range(3):
        plan |= (p.members[area].slot + 1 | (destinations >> 2 * area & 3) << 7) << 9 * area
    for area in range(3):
        slot = (plan >> 9 * area & 127) - 1
        target = plan >> 9 * area + 7 & 3
        if slot != NO_CARD and target < 3:
            swap_members(p.members[area_of(p, slot)], p.members[target])
            if target != area:
                moved |= 1 << slot
    g.stale |= Change.BOARD
    for slot in each(moved):
        member = p.members[area_of(p, slot)]
        member.flags |= Flag.MOVED
        member.moved_by |= cause(g, db, player) >> CAUSE_GROUPS
    for area in range(3):
        slot = (plan >> 9 * area & 127) - 1
        if slot != NO_CARD and has(moved, slot):
            target = area_of(p, slot)
            note(Note.REPOSITIONED, player, 1 << slot, target)
            announce(g, db, Event.MOVE, player, 1 << slot, 1 << target | 1 << DETAIL_SHIFT + area)
    return moved


@rule
def swap_members(one: Member, other: Member) -> None:
    first, second = bytes_at(address_of(one)), bytes_at(address_of(other))
    for index in range(MEMBER_BYTES):
        first[index], second[index] = second[index], first[index]


@rule
def reposition(g: GameState, db: Tables, player: int, slot: int, target: int) -> int:
    """11.11.2: a member in the way goes to the area that this one leaves."""
    origin = area_of(g.players[player], slot)
    third = 3 - origin - target
    if origin == target:
        return 0
    return arrange(g, db, player, target << 2 * origin | origin << 2 * target | third << 2 * third)


@rule
def wait_members(g: GameState, db: Tables, player: int, slots: int) -> int:
    """Put members to wait, and return those that were active and could be."""
    if g.controller != player:
        refresh_values(g, db)  # a constant ability may shield them
    p = g.players[player]
    changed = 0
    for slot in each(slots & p.cards[Zone.STAGE]):
        member = p.members[area_of(p, slot)]
        shielded = g.controller != player and member_value(member, Stat.SHIELDED)
        if not member.flags & Flag.WAITING and not shielded:
            member.flags |= Flag.WAITING
            changed |= 1 << slot
    note(Note.WAITED, player, changed, 0)
    for slot in each(changed):
        announce(g, db, Event.WAIT, player, 1 << slot, 0)
    return changed


@rule
def ready_members(g: GameState, db: Tables, player: int, slots: int) -> int:
    p = g.players[player]
    changed = 0
    for slot in each(0 if player_value(p, PlayerStat.NO_READYING) else slots & p.cards[Zone.STAGE]):
        member = p.members[area_of(p, slot)]
        if member.flags & Flag.WAITING:
            member.flags ^= Flag.WAITING
            changed |= 1 << slot
            member.readied_by |= causing_slots(g, player)
            p.history[Fact.MEMBERS_READIED_BY] |= cause(g, db, player) >> CAUSE_GROUPS
    note(Note.READIED, player, changed, 0)
    return changed


@rule
def put_under(g: GameState, db: Tables, player: int, slots: int, above: int) -> int:
    """Put cards under the member in set `above`, if it is on the stage."""
    p = g.players[player]
    for slot in each(above & p.cards[Zone.STAGE] & ~slots):
        move_cards(g, db, player, slots, Zone.UNDER)
        p.members[area_of(p, slot)].under |= slots
        return slots
    return 0


@rule
def give(g: GameState, player: int, slots: int, stat: int, amount: int) -> int:
    """A resolved effect on members or lives. It misses cards that have left (9.9.2)."""
    p = g.players[player]
    members = slots & p.cards[Zone.STAGE]
    lives = slots & p.cards[Zone.LIVE]
    if not amount:
        return members | lives
    note(Note.GAINED, player, members | lives, amount, stat)
    listed = lives if stat < STORED_STATS else members | lives
    for slot in each(members & ~listed):
        member = p.members[area_of(p, slot)]
        member.values[stat] = saturated(member.values[stat] + amount)
    if listed:
        add_lasting_modifier(g, owned(player, listed), stat, amount)
    return members | lives


@rule
def set_base(db: Tables, p: Player, slots: int, stat: int, value: int) -> None:
    """Overwrite members' base values. What was added to them stays (Q195)."""
    for slot in each(slots & p.cards[Zone.STAGE]):
        member = p.members[area_of(p, slot)]
        if stat == Stat.BASE_BLADES:
            change = value - member.base_blades
            member.values[Stat.BLADES] = saturated(member.values[Stat.BLADES] + change)
            member.base_blades = value
        elif stat == Stat.BASE_COST:
            change = value - member.base_cost
            member.values[Stat.COST] = saturated(member.values[Stat.COST] + change)
            member.base_cost = value
        else:
            for colour in range(COLOUR_COUNT):
                member.values[colour] -= base_hearts(db, member, colour)
            if stat == Stat.BASE_HEARTS:
                member.base_hearts = value
            member.base_colour = value + 1 if stat == Stat.BASE_COLOUR else 0
            for colour in range(COLOUR_COUNT):
                hearts = member.values[colour] + base_hearts(db, member, colour)
                member.values[colour] = saturated(hearts)

"""Moving cards between zones, the refresh, and who knows where a hidden card is."""

from llgym.core.card_tables import Tables
from llgym.core.codes import BY_REFRESH, Change, Event, Fact, Place, Zone
from llgym.core.primitives import (
    Note,
    address_of,
    count,
    each,
    inline,
    lowest,
    note,
    out_of_line,
    rule,
    zero_bytes,
)
from llgym.engine.abilities.continuous import note_pile_change
from llgym.engine.abilities.triggers import announce, disown
from llgym.engine.state.ahead import fetch_ahead
from llgym.engine.state.card_sets import has
from llgym.engine.state.chance import random_below
from llgym.engine.state.knowledge import (
    Logged,
    add_group,
    in_one_group,
    leave_groups,
    log_event,
    recognise,
)
from llgym.engine.state.lookups import area_of, zones_holding
from llgym.engine.state.modifiers import drop_modifiers
from llgym.engine.state.record import MEMBER_BYTES, NO_CARD, GameState, Member, Player

BOARD_ZONES = 1 << Zone.STAGE | 1 << Zone.SUCCESS | 1 << Zone.UNDER
HIDDEN_ZONES = 1 << Zone.DECK | 1 << Zone.HAND | 1 << Zone.SET


@rule
def empty_area(member: Member) -> None:
    zero_bytes(address_of(member), MEMBER_BYTES)
    member.slot = NO_CARD


@rule
def shuffle_deck(g: GameState, p: Player, size: int) -> None:
    """Shuffle the bottom `size` cards."""
    out_of_line()
    for index in range(size - 1, 0, -1):
        other = random_below(g, index + 1)
        p.deck[index], p.deck[other] = p.deck[other], p.deck[index]


@rule
def shuffle_under(g: GameState, p: Player, slots: int) -> None:
    """Put cards that are in no zone under the deck, in an order that nobody knows."""
    out_of_line()
    added = count(slots)
    for index in range(p.deck_size - 1, -1, -1):
        p.deck[index + added] = p.deck[index]
    index = 0
    for slot in each(slots):
        p.deck[index] = slot
        index += 1
    p.deck_size += added
    p.cards[Zone.DECK] |= slots
    p.owner_knows &= ~slots
    p.rival_knows &= ~slots
    shuffle_deck(g, p, added)


@rule
def refresh(g: GameState, db: Tables, player: int) -> None:
    """10.2.3: the waiting room goes under what is left of the deck."""
    inline()
    slots = g.players[player].cards[Zone.WAITING]
    if slots:
        turn_over(g, player, slots)
        announce(g, db, Event.TO_DECK, player, slots, 1 << Zone.WAITING | BY_REFRESH)


@rule
def turn_over(g: GameState, player: int, slots: int) -> None:
    out_of_line()
    p = g.players[player]
    p.cards[Zone.WAITING] = 0
    shuffle_under(g, p, slots)
    add_group(p, slots)
    log_event(g, Logged.REFRESHED, player, 0, count(slots), 0)
    p.history[Fact.REFRESHED] = 1
    g.stale |= Change.PILES
    note(Note.REFRESHED, player, slots, 0)


@rule
def refresh_if_empty(g: GameState, db: Tables, player: int) -> None:
    if not g.players[player].deck_size:
        refresh(g, db, player)


@rule
def show(p: Player, slots: int) -> None:
    """Both players see these cards.

    Copies look alike, so a card that the rival knew to be in the hand is taken to be the one shown.
    """
    held = p.cards[Zone.HAND] | p.cards[Zone.SET]
    if p.rival_knows & held & ~slots:
        for slot in each(slots & held & ~p.rival_knows):
            for known in each(p.rival_knows & held & ~slots):
                if p.ids[known] == p.ids[slot]:
                    pair = 1 << known | 1 << slot
                    p.rival_knows ^= pair
                    p.seen ^= pair * int(count(p.seen & pair) == 1)
                    break
    recognise(p, slots)
    p.rival_knows |= slots
    p.owner_knows |= slots
    p.seen |= slots


@rule
def shift_cards(p: Player, slots: int, origin: int, destination: int) -> None:
    """Move cards between two zones that are plain sets."""
    p.cards[origin] ^= slots
    p.cards[destination] |= slots


@rule
def account_for(g: GameState, player: int, slots: int, zone: int) -> None:
    """What is learned when these cards have been taken from the deck to a zone."""
    p = g.players[player]
    shown = 0 if zone == Zone.HAND else slots
    recognise(p, shown)
    p.seen |= shown
    p.rival_knows |= shown
    if p.group_places[0] | p.group_places[1]:
        leave_groups(p, slots)
    if slots:
        log_event(g, Logged.MOVED, player, shown, count(slots), Zone.DECK + 16 * zone)


@rule
def take_from_deck(g: GameState, db: Tables, player: int, wanted: int, destination: int) -> int:
    """Draw, mill or yell, one card at a time, refreshing on the way (4.8.3, Q104)."""
    out_of_line()
    p = g.players[player]
    zone = destination & Place.MASK
    taken = accounted = 0
    for _ in range(wanted):
        if not p.deck_size:
            account_for(g, player, taken & ~accounted, zone)
            accounted = taken
            refresh(g, db, player)
            if not p.deck_size:
                break
        p.deck_size -= 1
        slot = p.deck[p.deck_size]
        if destination & Place.FROM_BOTTOM:
            slot = p.deck[0]
            for index in range(p.deck_size):
                p.deck[index] = p.deck[index + 1]
        shift_cards(p, 1 << slot, Zone.DECK, zone)
        taken |= 1 << slot
        accounted &= ~(1 << slot)  # a milled card can come round again
    account_for(g, player, taken & ~accounted, zone)
    note(Note.MOVED, player, taken, Zone.DECK, zone)
    refresh_if_empty(g, db, player)
    note_pile_change(g, p, taken, Change.PILES)
    if zone == Zone.WAITING and taken:
        announce(g, db, Event.DISCARD, player, taken, 1 << Zone.DECK)
    return taken


@rule
def look_at_deck(
    g: GameState, db: Tables, viewer: int, player: int, wanted: int, from_bottom: int
) -> int:
    """5.7 and 10.2.2.2. The cards stay in the deck (Q122)."""
    p = g.players[player]
    if wanted > p.deck_size:
        refresh(g, db, player)
    slots = 0
    for index in range(min(wanted, p.deck_size)):
        slots |= 1 << p.deck[index if from_bottom else p.deck_size - 1 - index]
    # Several cards can be rearranged unseen, so the other player loses track of them.
    lost = slots if wanted > 1 else 0
    if lost and not in_one_group(p, lost):
        # An owner who does not see which cards leave a group no longer knows those that stay.
        leave_groups(p, lost if viewer == player else p.cards[Zone.DECK])
    if viewer == player:
        p.owner_knows |= slots
        p.rival_knows &= ~lost
    else:
        recognise(p, slots)
        p.rival_knows |= slots
        p.owner_knows &= ~lost
    return slots


@rule
def lift(g: GameState, player: int, slots: int, staying: int) -> int:
    """Take cards out of their zones, as new cards (4.1.4). Returns those zones as bits.

    Those in `staying` go back into the deck, and so keep their group.
    """
    out_of_line()
    p = g.players[player]
    fetch_ahead(g)
    origins = zones_holding(p, slots)
    if has(origins, Zone.DECK):
        size = 0
        for index in range(p.deck_size):
            slot = p.deck[index]
            p.deck[size] = slot
            size += 1 - has(slots, slot)
        p.deck_size = size
        leave_groups(p, slots & ~staying)
    for slot in each(slots & p.cards[Zone.STAGE]):
        member = p.members[area_of(p, slot)]
        p.loose_energy += member.energy
        if member.under or member.energy:
            g.needs_check = 1
        empty_area(member)
    for slot in each(slots & (p.cards[Zone.STAGE] | p.cards[Zone.LIVE])):
        disown(g, player, slot)
    if has(origins, Zone.UNDER):
        for area in range(3):
            p.members[area].under &= ~slots
    if origins & (1 << Zone.LIVE | 1 << Zone.STAGE):
        drop_modifiers(g, player, slots)
    for counter in range(4):
        p.used[counter] &= ~slots
    p.cards[lowest(origins | 1 << Zone.HELD)] &= ~slots
    for zone in each(origins & origins - 1):
        p.cards[zone] &= ~slots
    note_pile_change(g, p, slots, Change.PILES | Change.LIVES * has(origins, Zone.LIVE))
    g.stale |= Change.BOARD * int(origins & BOARD_ZONES != 0)
    return origins


@rule
def move_cards(g: GameState, db: Tables, player: int, slots: int, zone: int) -> None:
    """Move cards to the hand or to a public zone other than the stage."""
    out_of_line()
    if not slots:
        return
    p = g.players[player]
    if zone == Zone.WAITING:
        p.cards[Zone.LEFT_LIVE] |= slots & p.cards[Zone.LIVE]
    if zone != Zone.HAND:
        show(p, slots)
    origins = lift(g, player, slots, 0)
    p.cards[zone] |= slots
    if g.pc or zone == Zone.SUCCESS:  # the rest only tidies up after other events
        named = 0 if zone == Zone.HAND and origins & HIDDEN_ZONES else slots
        log_event(g, Logged.MOVED, player, named, count(slots), lowest(origins) + 16 * zone)
    g.stale |= Change.BOARD * has(BOARD_ZONES | 1 << Zone.LIVE, zone)
    note(Note.MOVED, player, slots, lowest(origins), zone)
    refresh_if_empty(g, db, player)
    event = Event.DISCARD
    if zone == Zone.HAND:
        event = Event.TO_HAND
    elif zone == Zone.LIVE:
        event = Event.LIVE_PLACED
        p.history[Fact.LIVE_ZONE_ENTRIES] += count(slots)
    elif zone == Zone.SUCCESS:
        event = Event.TO_SUCCESS
        g.needs_check = 1
    elif zone == Zone.UNDER:
        event = Event.TO_UNDER
    if zone != Zone.HELD:
        announce(g, db, event, player, slots, origins)


@rule
def insert_in_deck(p: Player, slot: int, depth: int) -> None:
    """Put a card under `depth` others, or at the bottom of a smaller deck (Q226)."""
    place = max(0, p.deck_size - depth)
    for index in range(p.deck_size, place, -1):
        p.deck[index] = p.deck[index - 1]
    p.deck[place] = slot
    p.deck_size += 1
    p.cards[Zone.DECK] |= 1 << slot


@rule
def move_to_deck(
    g: GameState, db: Tables, mover: int, player: int, slots: int, destination: int, depth: int
) -> None:
    out_of_line()
    if not slots:
        return
    p = g.players[player]
    place = destination & Place.MASK
    if slots & p.cards[Zone.HAND] and not destination & Place.OPENLY:
        p.rival_knows &= ~(p.cards[Zone.HAND] | p.cards[Zone.SET])
    staying = slots * in_one_group(p, slots)
    origins = lift(g, player, slots, staying)
    note(Note.MOVED, player, slots, lowest(origins), place)
    named = 0 if origins & HIDDEN_ZONES else slots
    log_event(g, Logged.MOVED, player, named, count(slots), lowest(origins) + 16 * place)
    unordered = slots & slots - 1 or place == Place.SHUFFLED_BOTTOM
    if unordered and not staying and not slots & ~(p.rival_knows & p.seen):
        add_group(p, slots)
    if place == Place.SHUFFLED_BOTTOM:
        shuffle_under(g, p, slots)
    else:
        depth = p.deck_size if place == Place.BOTTOM else depth
        insert_in_order(g, mover, player, slots, origins, depth)
    if origins != 1 << Zone.DECK:
        announce(g, db, Event.TO_DECK, player, slots, origins)


@rule
def insert_in_order(
    g: GameState, mover: int, player: int, slots: int, origins: int, depth: int
) -> None:
    """Cards that were picked in order lie in that order from the top down."""
    p = g.players[player]
    rest = slots
    for index in range(count(slots)):
        slot = lowest(rest)
        if index < g.choice.ordered and has(rest, g.choice.order[index]):
            slot = g.choice.order[index]
        rest ^= 1 << slot
        insert_in_deck(p, slot, depth + index)
    # 4.1.5.1: only the player who places several cards knows their order.
    several = slots if slots & slots - 1 else 0
    if mover == player:
        p.owner_knows |= slots
        p.rival_knows &= ~several
    else:
        p.rival_knows |= slots
        p.owner_knows &= ~several
        if not several and origins != 1 << Zone.DECK:
            p.owner_knows |= slots

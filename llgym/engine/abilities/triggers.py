"""Events, and the automatic abilities that they leave waiting (9.7)."""

from llgym.core.card_tables import Ability, Tables
from llgym.core.codes import Change, Kind, Stat, Zone
from llgym.core.primitives import count, each, lowest, out_of_line, rule
from llgym.engine.abilities.continuous import refresh_values, works_here
from llgym.engine.abilities.queries import evaluate
from llgym.engine.state.card_sets import has, owned, owner_of, slots_of
from llgym.engine.state.limits import fail, suspect
from llgym.engine.state.lookups import area_of, entry, uses_of
from llgym.engine.state.modifiers import modifies
from llgym.engine.state.packed import card_ref, ref_owner, ref_slot
from llgym.engine.state.record import (
    MAX_SUBJECTS,
    MAX_TRIGGERS,
    NO_CARD,
    VALUE_LIMIT,
    Fault,
    GameState,
    Player,
    Trigger,
    TriggerFlag,
)
from llgym.engine.state.stats import stored_stat


@rule
def holder_of(p: Player, ability: Ability, source: int) -> int:
    """The card that is "this": the member above, for an ability borrowed from beneath it."""
    if has(p.cards[Zone.UNDER], source) and has(ability.zones, Zone.STAGE):
        for area in range(3):
            if has(p.members[area].under, source):
                return p.members[area].slot
    return source


@rule
def used_up(p: Player, ability: Ability, source: int) -> int:
    return int(uses_of(p, ability.counter, source) >= ability.limit) if ability.limit else 0


@rule
def guard_value(g: GameState, db: Tables, player: int, holder: int, ability: Ability) -> int:
    """What the ability's guard gives; 1 if it has none. Constant effects must be up to date."""
    if not ability.guard:
        return 1
    return evaluate(g, db, ability.guard, 0, player, holder, holder)[1]


@rule
def subject_of(g: GameState, trigger: Trigger) -> int:
    code = trigger.subject
    if code < 0:
        return g.subjects[-1 - code]
    return owned(ref_owner(code - 1), 1 << ref_slot(code - 1)) if code else 0


@rule
def subject_code(g: GameState, cards: int) -> int:
    if count(slots_of(cards)) <= 1:
        return 1 + card_ref(owner_of(cards), lowest(cards)) if cards else 0
    taken = 0
    for index in range(g.trigger_count):
        code = g.triggers[index].subject
        if code < 0:
            if g.subjects[-1 - code] == cards:
                return code
            taken |= 1 << -1 - code
    free = lowest(~taken)
    if free == MAX_SUBJECTS:
        fail(g, Fault.TOO_MANY_TRIGGERS)
        return 0
    g.subjects[free] = cards
    return -1 - free


@rule
def enqueue(g: GameState, player: int, source: int, ability: int, subject: int, flags: int) -> None:
    out_of_line()
    code = subject_code(g, subject)
    if g.fault:
        suspect(g, player, source)
    for index in range(g.trigger_count):
        trigger = g.triggers[index]
        if (
            trigger.ability == ability
            and trigger.source == card_ref(player, source)
            and trigger.subject == code
            and trigger.flags == flags
            and trigger.repeats < VALUE_LIMIT
        ):
            trigger.repeats += 1
            return
    if g.trigger_count == MAX_TRIGGERS:
        suspect(g, player, source)
        fail(g, Fault.TOO_MANY_TRIGGERS)
        return
    trigger = g.triggers[g.trigger_count]
    trigger.ability = ability
    trigger.source = card_ref(player, source)
    trigger.subject = code
    trigger.repeats = 1
    trigger.flags = flags
    g.trigger_count += 1
    if flags & TriggerFlag.DORMANT:
        g.dormant_count += 1


@rule
def disown(g: GameState, player: int, slot: int) -> None:
    """A card has left play: its abilities still resolve, but no longer reach it (9.7.7)."""
    for index in range(g.trigger_count):
        if g.triggers[index].source == card_ref(player, slot):
            g.triggers[index].flags |= TriggerFlag.GONE
    if g.pc and g.controller == player and g.holder == slot:
        g.holder = NO_CARD


@rule
def silenced(g: GameState, db: Tables, player: int, slot: int, kind: int) -> int:
    if kind == Kind.ENTER:
        return 0
    stat = Stat.NO_LIVE_START if kind == Kind.LIVE_START else Stat.NO_LIVE_SUCCESS
    return stored_stat(g, db, player, slot, stat)


@rule
def trigger_keyword(g: GameState, db: Tables, player: int, slots: int, kind: int) -> None:
    """Trigger these cards' own and gained abilities of one keyword."""
    out_of_line()
    p = g.players[player]
    for slot in each(slots if kind == Kind.ENTER else slots & p.at_lives):
        card = entry(db, p, slot)
        for place in each(card.of_kind[lowest(kind)]):
            index = card.first_ability + place
            if works_here(p, db.abilities[index], slot) and not silenced(g, db, player, slot, kind):
                enqueue(g, player, slot, index, 0, 0)
    if kind == Kind.ENTER:
        return
    for modifier in range(g.modifier_count):
        amount = g.modifier_amounts[modifier]
        stat = g.modifier_stats[modifier]
        if stat == Stat.GRANTED and db.abilities[amount].kinds & kind:
            for slot in each(slots):
                if modifies(g, modifier, player, slot) and not silenced(g, db, player, slot, kind):
                    enqueue(g, player, slot, amount, 0, 0)
        elif stat == Stat.LENT and amount == kind:
            for slot in each(p.cards[Zone.UNDER]):
                if modifies(g, modifier, player, slot):
                    trigger_borrowed(g, db, player, slot, kind)


@rule
def trigger_borrowed(g: GameState, db: Tables, player: int, source: int, kind: int) -> None:
    p = g.players[player]
    card = entry(db, p, source)
    for index in range(card.first_ability, card.first_ability + card.ability_count):
        ability = db.abilities[index]
        holder = holder_of(p, ability, source)
        usable = ability.kinds & kind and holder != source and works_here(p, ability, holder)
        if usable and not silenced(g, db, player, holder, kind):
            enqueue(g, player, source, index, 0, 0)


@rule
def fire(g: GameState, db: Tables, player: int, slot: int, index: int) -> None:
    """Make one ability of a card trigger, wherever the card is (Q108, Q240)."""
    p = g.players[player]
    number = entry(db, p, slot).first_ability + index
    ability = db.abilities[number]
    on_stage = has(p.cards[Zone.STAGE], slot)
    if not ability.areas or (on_stage and has(ability.areas, area_of(p, slot))):
        enqueue(g, player, slot, number, 0, 0 if on_stage else TriggerFlag.GONE)


@rule
def borrow(g: GameState, db: Tables, ability: int) -> None:
    """Trigger another card's ability as the resolving ability's holder's own, without its cost."""
    p = g.players[g.controller]
    if g.holder != NO_CARD and works_here(p, db.abilities[ability], g.holder):
        enqueue(g, g.controller, g.holder, ability, 0, TriggerFlag.UNPAID)


@rule
def listening(p: Player) -> int:
    return p.listeners & (p.cards[Zone.STAGE] | p.cards[Zone.LIVE])


@rule
def announce(g: GameState, db: Tables, event: int, player: int, slots: int, detail: int) -> None:
    """Raise an event about these cards of this player, or about the player."""
    p = g.players[player]
    if listening(p) or p.listeners & slots or listening(g.players[1 - player]):
        notify(g, db, event, player, slots, detail, 0)


@rule
def notify(
    g: GameState, db: Tables, event: int, player: int, slots: int, detail: int, witness: int
) -> None:
    """`witness` is a member that shared the area for a moment, and so saw the event (10.4.1)."""
    out_of_line()
    g.event = event
    g.event_player = player
    g.event_cards = owned(player, slots)
    g.event_detail = detail
    for side in range(2):
        p = g.players[side]
        involved = (slots_of(g.event_cards) | witness) * int(side == g.event_player)
        for slot in each(listening(p) | p.listeners & involved):
            card = entry(db, p, slot)
            if not card.events & g.event:
                continue
            if card.value_events & g.event:
                # The effect that raised this event has not yet reported its change.
                g.stale |= Change.VALUES
                refresh_values(g, db)
            hear(g, db, side, slot, has(involved & ~g.event_cards, slot))


@rule
def hear(g: GameState, db: Tables, player: int, slot: int, is_witness: int) -> None:
    """Trigger the abilities of one card that the event satisfies."""
    p = g.players[player]
    card = entry(db, p, slot)
    for index in range(card.first_ability, card.first_ability + card.ability_count):
        ability = db.abilities[index]
        waits = ability.events & g.event != 0 and not used_up(p, ability, slot)
        for place in range(g.trigger_count * ability.on_state):
            pending = g.triggers[place]
            if pending.ability == index and pending.source == card_ref(player, slot):
                waits = False
        if waits and (is_witness or works_here(p, ability, slot)):
            subject = guard_value(g, db, player, slot, ability)
            if subject:
                stays = has(p.cards[Zone.STAGE] | p.cards[Zone.LIVE], slot)
                enqueue(g, player, slot, index, subject, 0 if stays else TriggerFlag.GONE)


@rule
def wake_delayed(g: GameState, player: int) -> None:
    """9.7.5: the player's live starts, for which the opponent's delayed abilities wait."""
    for index in range(g.trigger_count):
        trigger = g.triggers[index]
        if trigger.flags & TriggerFlag.DORMANT and ref_owner(trigger.source) != player:
            trigger.flags ^= TriggerFlag.DORMANT
            g.dormant_count -= 1

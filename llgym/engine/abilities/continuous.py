"""Constant abilities. Their effects are worked out afresh when the game has changed."""

from llgym.core.card_tables import Ability, Tables
from llgym.core.codes import (
    NO_LAYER,
    PLAYER_STATS,
    RECOLOUR_STEP,
    STORED_STATS,
    Change,
    Layer,
    Stat,
    Zone,
)
from llgym.core.opcodes import Op
from llgym.core.primitives import (
    address_of,
    count,
    each,
    highest,
    inline,
    lowest,
    out_of_line,
    rule,
    zero_bytes,
)
from llgym.engine.abilities.queries import evaluate, player_meant
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.limits import fail, saturated, suspect
from llgym.engine.state.lookups import area_of, entry, zones_holding
from llgym.engine.state.modifiers import add_modifier
from llgym.engine.state.record import Fault, GameState, Player
from llgym.engine.state.stats import member_value


@rule
def works_here(p: Player, ability: Ability, slot: int) -> int:
    """Whether the card is in a zone, and an area, where this ability works (9.3.4, 11.8)."""
    if ability.areas:
        return has(p.cards[Zone.STAGE], slot) & has(ability.areas, area_of(p, slot))
    zones = ability.zones
    if not 0 < count(zones) <= 2:
        return int(zones_holding(p, 1 << slot) & zones != 0)
    return has(p.cards[lowest(zones)] | p.cards[highest(zones)], slot)


@rule
def constant_sources(p: Player) -> int:
    cards = p.cards
    placed = cards[Zone.STAGE] | cards[Zone.LIVE] | cards[Zone.SUCCESS] | cards[Zone.UNDER]
    return p.constants & (placed | cards[Zone.HAND] & p.remote)


@rule
def note_pile_change(g: GameState, p: Player, slots: int, change: int) -> None:
    """These cards moved off the stage, where one may have a constant ability of its own."""
    g.stale |= Change.BOARD if slots & p.constants & (p.remote | p.lives) else change


@rule
def refresh_values(g: GameState, db: Tables) -> None:
    changes = g.stale
    g.stale = 0
    if changes & g.watched or (
        changes & Change.BOARD and constant_sources(g.players[0]) | constant_sources(g.players[1])
    ):
        apply_constants(g, db)


@rule
def apply_constants(g: GameState, db: Tables) -> None:
    """Apply every constant ability, layer by layer, so that each sees what it depends on."""
    out_of_line()
    layers = watched = 0
    for player in range(2):
        p = g.players[player]
        zero_bytes(address_of(p.aura), PLAYER_STATS)
        for area in range(3):
            zero_bytes(address_of(p.members[area].aura), STORED_STATS)
        for slot in each(constant_sources(p)):
            layers |= entry(db, p, slot).layers
            watched |= entry(db, p, slot).watches
    for index in range(g.lasting_count):
        if layer_of_modifier(g, db, index) != NO_LAYER:
            layers |= 1 << layer_of_modifier(g, db, index)
            watched = Change.ALL
    g.modifier_count = g.lasting_count
    g.watched = watched
    for layer in each(layers):
        for player in range(2):
            p = g.players[player]
            for slot in each(constant_sources(p)):
                card = entry(db, p, slot)
                for place in each(card.in_layer[layer]):
                    index = card.first_ability + place
                    if works_here(p, db.abilities[index], slot):
                        apply_constant(g, db, player, slot, index)
        for index in range(g.lasting_count):
            if layer_of_modifier(g, db, index) == layer:
                apply_modifier(g, db, index)


@rule
def layer_of_modifier(g: GameState, db: Tables, index: int) -> int:
    """Gained constant abilities and changes of colour apply along with constant abilities."""
    if g.modifier_stats[index] == Stat.GRANTED:
        return db.abilities[g.modifier_amounts[index]].layer
    return Layer.HEARTS_AND_RULES if g.modifier_stats[index] == Stat.RECOLOURED else NO_LAYER


@rule
def apply_modifier(g: GameState, db: Tables, index: int) -> None:
    for slot in each(slots_of(g.modifier_cards[index])):
        player, amount = owner_of(g.modifier_cards[index]), g.modifier_amounts[index]
        if g.modifier_stats[index] == Stat.GRANTED:
            apply_constant(g, db, player, slot, amount)
            continue
        member = g.players[player].members[area_of(g.players[player], slot)]
        new = amount // RECOLOUR_STEP
        for old in each(amount % RECOLOUR_STEP):
            member.aura[new] = saturated(member.aura[new] + member_value(member, old))
            member.aura[old] = -member.values[old]


@rule
def apply_constant(g: GameState, db: Tables, controller: int, slot: int, ability: int) -> None:
    inline()
    pc = db.abilities[ability].code
    cards = 0
    while db.code[pc].op != Op.END:
        pc, cards = evaluate(g, db, pc, cards, controller, slot, slot)
        instruction = db.code[pc]
        if instruction.op == Op.END:
            return
        pc += 1
        stat = instruction.arg
        amount = g.registers[instruction.register] + instruction.constant
        if instruction.op != Op.GIVE and instruction.op != Op.GIVE_PLAYER:
            fail(g, Fault.UNHANDLED_INSTRUCTION)
            return
        if not amount or (instruction.op == Op.GIVE and not cards):
            continue
        if db.counting:
            db.uses[ability] += 1
        if instruction.op == Op.GIVE_PLAYER:
            aura = g.players[player_meant(g, controller, instruction.who)].aura
            aura[stat] = saturated(aura[stat] + amount)
            continue
        p = g.players[owner_of(cards)]
        on_stage = cards & p.cards[Zone.STAGE] if stat < STORED_STATS else 0
        for target in each(on_stage):
            member = p.members[area_of(p, target)]
            member.aura[stat] = saturated(member.aura[stat] + amount)
        if slots_of(cards ^ on_stage):
            add_modifier(g, g.lasting_count, cards ^ on_stage, stat, amount)
            if g.fault == Fault.TOO_MANY_MODIFIERS:
                suspect(g, controller, slot)

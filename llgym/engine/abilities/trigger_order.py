"""Which waiting automatic ability resolves next (9.5.3, 9.7.3)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import MAX_OPTIONS, Answer, Purpose, Zone
from llgym.core.primitives import (
    Note,
    address_of,
    copy_bytes,
    each,
    lowest,
    note,
    out_of_line,
    rule,
)
from llgym.engine.abilities.interpreter import begin_ability
from llgym.engine.abilities.triggers import listening, subject_of, used_up
from llgym.engine.rules.decisions import ask
from llgym.engine.state.card_sets import has
from llgym.engine.state.lookups import active_player, entry, used_slots
from llgym.engine.state.modifiers import altered_slots
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    NO_CARD,
    TRIGGER_BYTES,
    GameState,
    Prompt,
    TriggerFlag,
)

PRINTED_OPTIONS = 4  # options below this are a card's printed abilities, in order
# Where the ids for options run out, those for numbers go on: one for each place in the queue.
FURTHER_OPTIONS = Answer.NUMBER - Answer.OPTION
LATER_OPTIONS = (1 << MAX_OPTIONS) - (1 << PRINTED_OPTIONS) | -1 << FURTHER_OPTIONS


@rule
def waiting_for(g: GameState, player: int) -> int:
    """The places in the queue of the player's waiting abilities, as bits."""
    places = 0
    for index in range(g.trigger_count):
        trigger = g.triggers[index]
        if ref_owner(trigger.source) == player and not trigger.flags & TriggerFlag.DORMANT:
            places |= 1 << index
    return places


@rule
def next_trigger(g: GameState, db: Tables) -> None:
    """Start the next ability, asking for the order only where it can matter."""
    out_of_line()
    player = active_player(g)
    places = waiting_for(g, player)
    if not places:
        player = 1 - player
        places = waiting_for(g, player)
    index = independent(g, db, player, places) if places & places - 1 else lowest(places)
    if index >= 0:
        start_trigger(g, db, index)
        return
    ask(g, player, Prompt.TRIGGER, Purpose.OTHER, 0)
    for index in each(places):
        if not has_twin(g, player, places, index):
            g.legal[ACTIVATE_BLOCK] |= 1 << ref_slot(g.triggers[index].source)


@rule
def independent(g: GameState, db: Tables, player: int, places: int) -> int:
    """A waiting ability that is spent, or that neither affects nor is affected by the others."""
    reads = writes = 0
    for side in range(2):
        p = g.players[side]
        for slot in each(listening(p)):
            card = entry(db, p, slot)
            for number in range(card.first_ability, card.first_ability + card.ability_count):
                if db.abilities[number].events:
                    reads |= db.abilities[number].reads
                    writes |= db.abilities[number].writes
    for index in each(places):
        ability = db.abilities[g.triggers[index].ability]
        clash = ability.reads & writes | ability.writes & reads
        for place in each(places ^ 1 << index):
            other = db.abilities[g.triggers[place].ability]
            clash |= ability.reads & other.writes | ability.writes & other.reads
        if not clash or used_up(g.players[player], ability, ref_slot(g.triggers[index].source)):
            return index
    return -1


@rule
def has_twin(g: GameState, player: int, places: int, index: int) -> int:
    """Whether an earlier place holds the same ability of an interchangeable live."""
    p = g.players[player]
    plain = p.cards[Zone.LIVE] & ~altered_slots(g, player) & ~used_slots(p)
    trigger = g.triggers[index]
    for place in each(places & (1 << index) - 1):
        other = g.triggers[place]
        alike = other.ability == trigger.ability and other.subject == trigger.subject
        if alike and has(plain, ref_slot(trigger.source)) and has(plain, ref_slot(other.source)):
            return 1
    return 0


@rule
def trigger_options(g: GameState, db: Tables, wanted: int) -> int:
    """The options of the card in `g.source`, as bits; or the place of option `wanted`, if >= 0."""
    out_of_line()
    card = entry(db, g.players[g.controller], g.source)
    options = 0
    for index in each(waiting_for(g, g.controller)):
        trigger = g.triggers[index]
        if ref_slot(trigger.source) != g.source:
            continue
        option = trigger.ability - card.first_ability
        if not 0 <= option < card.ability_count or has(options, option):
            option = lowest(~options & LATER_OPTIONS)
        if option == wanted:
            return index
        options |= 1 << option
    return options


@rule
def start_trigger(g: GameState, db: Tables, index: int) -> None:
    out_of_line()
    trigger = g.triggers[index]
    player, source = ref_owner(trigger.source), ref_slot(trigger.source)
    ability = db.abilities[trigger.ability]
    if not used_up(g.players[player], ability, source):
        begin_ability(g, db, player, source, trigger.ability, subject_of(g, trigger))
        if trigger.flags & TriggerFlag.GONE:
            g.holder = NO_CARD
        if trigger.flags & TriggerFlag.UNPAID and ability.unpaid:
            g.pc = ability.unpaid
        if ability.declinable:  # Q61
            ask(g, player, Prompt.USE_TRIGGER, Purpose.OTHER, 1 << Answer.PASS | 1 << Answer.YES)
    trigger.repeats -= 1
    if not trigger.repeats:
        g.trigger_count -= 1
        for place in range(index, g.trigger_count):
            later = address_of(g.triggers[place + 1])
            copy_bytes(address_of(g.triggers[place]), later, TRIGGER_BYTES)


@rule
def decline_trigger(g: GameState) -> None:
    g.pc = 0
    note(Note.DECLINED, g.controller, 1 << g.source, g.ability)

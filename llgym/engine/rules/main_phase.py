"""The main phase: what can be played or activated, and the steps of playing a member (9.6.2)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    MAX_PRINTED_VALUE,
    Answer,
    EnergyJob,
    Flag,
    Kind,
    Pick,
    Purpose,
    Stat,
    Trait,
    Zone,
)
from llgym.core.primitives import each, lowest, out_of_line, rule
from llgym.engine.abilities.continuous import refresh_values, works_here
from llgym.engine.abilities.interpreter import begin_ability
from llgym.engine.abilities.queries import active_energy
from llgym.engine.abilities.triggers import guard_value, holder_of, used_up
from llgym.engine.rules.decisions import ask, choose
from llgym.engine.rules.energy import move_energy
from llgym.engine.rules.prices import (
    NO_BATON,
    NO_OPTION,
    affordable_areas,
    baton_value,
    best_saving,
    option_price,
    play_option,
    priced_apart,
)
from llgym.engine.rules.repetition import MAX_ACTIVATIONS, note_try, was_tried
from llgym.engine.rules.stage import enter_stage
from llgym.engine.rules.zones import move_cards, show
from llgym.engine.state.card_sets import has, owned, owner_of, slots_of
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.modifiers import modifier_sum
from llgym.engine.state.printed import one_of_each
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    PLAY_BLOCK,
    GameState,
    Player,
    PlayStep,
    Prompt,
)
from llgym.engine.state.slot_bytes import slots_below
from llgym.engine.state.stats import member_value, price_of


@rule
def usable_abilities(g: GameState, db: Tables, player: int, source: int) -> int:
    """Which of a card's abilities can be activated now, as bits."""
    out_of_line()
    p = g.players[player]
    card = entry(db, p, source)
    usable = 0
    for index in each(card.of_kind[lowest(Kind.ACTIVATED)] * int(g.activations < MAX_ACTIVATIONS)):
        ability = db.abilities[card.first_ability + index]
        if not used_up(p, ability, source):
            holder = holder_of(p, ability, source)
            if not works_here(p, ability, holder):
                continue
            if modifier_sum(g, player, holder, Stat.NO_ACTIVATING):
                continue
            if guard_value(g, db, player, holder, ability):
                usable |= 1 << index
                if ability.repeatable and g.tries[0]:
                    usable ^= was_tried(g, p.ids[source], index) << index
    return usable


@rule
def activate(g: GameState, db: Tables, player: int, source: int, index: int) -> None:
    p = g.players[player]
    ability = entry(db, p, source).first_ability + index
    g.activations += 1
    if db.abilities[ability].repeatable:
        note_try(g, p.ids[source], index)
    begin_ability(g, db, player, source, ability, 0)


@rule
def reach(p: Player, area: int, energy: int) -> int:
    """The highest cost that can go to an area, by baton touch if need be; -1 if it is closed."""
    member = p.members[area]
    highest_cost = min(energy + member_value(member, Stat.COST), MAX_PRINTED_VALUE)
    return highest_cost | -int(member.flags & Flag.ENTERED != 0)


@rule
def offer_main_phase(g: GameState, db: Tables) -> None:
    out_of_line()
    refresh_values(g, db)
    player = g.actor
    p = g.players[player]
    ask(g, player, Prompt.MAIN, Purpose.OTHER, 1 << Answer.PASS)
    members = one_of_each(p, p.cards[Zone.HAND] & ~p.lives)
    unusual = members & priced_apart(g, db, player)
    for area in range(3):
        too_dear = 1 + (reach(p, area, active_energy(p)) + 1)  # as `listed` has it
        g.legal[PLAY_BLOCK + area] = slots_below(p.listed, members ^ unusual, too_dear)
    for slot in each(unusual):
        for area in each(affordable_areas(g, db, player, slot)):
            g.legal[PLAY_BLOCK + area] |= 1 << slot
    sources = p.cards[Zone.STAGE]
    if p.remote & p.activated:
        sources |= one_of_each(p, p.remote & p.cards[Zone.HAND])
        sources |= one_of_each(p, p.remote & p.cards[Zone.WAITING])
    if p.cards[Zone.UNDER]:
        sources |= lent_activated(g, player)
    for slot in each(sources & p.activated):
        if usable_abilities(g, db, player, slot):
            g.legal[ACTIVATE_BLOCK] |= 1 << slot


@rule
def lent_activated(g: GameState, player: int) -> int:
    slots = 0
    for index in range(g.modifier_count):
        lent = g.modifier_stats[index] == Stat.LENT and g.modifier_amounts[index] == Kind.ACTIVATED
        if lent and owner_of(g.modifier_cards[index]) == player:
            slots |= slots_of(g.modifier_cards[index])
    return slots


@rule
def begin_play(g: GameState, db: Tables, slot: int, area: int) -> None:
    """The price is fixed now, before any member leaves (Q206)."""
    play = g.play
    play.slot = slot
    play.area = area
    play.price = price_of(g, db, g.actor, slot)
    play.batons = 0
    play.step = PlayStep.OPTION
    show(g.players[g.actor], 1 << slot)


@rule
def continue_play(g: GameState, db: Tables) -> None:
    """Go on with a play until it asks something or is done. Answers are in `g.result`."""
    out_of_line()
    play = g.play
    player = g.actor
    p = g.players[player]
    slot, area = play.slot, play.area
    if play.step == PlayStep.OPTION:
        play.step = PlayStep.BATON
        if option_price(g, db, player, slot) != NO_OPTION:
            play.step = PlayStep.TAKE_OPTION
            affordable = play.price - best_saving(g, db, player, slot, area) <= active_energy(p)
            g.answer_base = Answer.YES
            ask(g, player, Prompt.YES_NO, Purpose.PLAY, 1 << Answer.YES | int(affordable))
            return
    if play.step == PlayStep.TAKE_OPTION:
        play.step = PlayStep.BATON
        if g.result:
            play.price = option_price(g, db, player, slot)
            if play.price - best_saving(g, db, player, slot, area) > active_energy(p):
                play.batons = 1 << area  # its member saves enough once the option makes it wait
            begin_ability(g, db, player, slot, play_option(db, p, slot), 0)
            move_cards(g, db, player, 1 << slot, Zone.HELD)
            return
    if play.step == PlayStep.BATON:
        play.step = PlayStep.SECOND_BATON
        g.result = 0
        refresh_values(g, db)
        # 9.6.2.3.3: only while energy is due. Q28: the full price may be paid instead.
        if play.price and baton_value(g, db, player, slot, area) != NO_BATON:
            g.result = 1
            if play.price <= active_energy(p):
                g.answer_base = Answer.YES
                ask(g, player, Prompt.BATON, Purpose.PLAY, 1 << Answer.YES | 1 << Answer.PASS)
                return
    if play.step == PlayStep.SECOND_BATON:
        play.step = PlayStep.PAY
        if g.result:
            g.result = 0
            touch(g, db, area)
            if entry(db, p, slot).traits & Trait.DOUBLE_BATON:
                offer_second_baton(g, db)
                return
    if play.step == PlayStep.PAY:
        play.step = PlayStep.ENTER
        if g.result:
            touch(g, db, area_of(p, lowest(slots_of(g.result))))
        move_energy(g, db, player, EnergyJob.PAY, play.price, 0)
        if g.prompt:
            return
    play.step = PlayStep.NONE
    enter_stage(g, db, player, slot, area, Flag.FROM_HAND, play.batons)


@rule
def touch(g: GameState, db: Tables, area: int) -> None:
    play = g.play
    play.batons |= 1 << area
    play.price = max(0, play.price - baton_value(g, db, g.actor, play.slot, area))


@rule
def offer_second_baton(g: GameState, db: Tables) -> None:
    play = g.play
    p = g.players[g.actor]
    shortfall = max(0, play.price - active_energy(p))
    members = 0
    for area in range(3):
        if not has(play.batons, area) and baton_value(g, db, g.actor, play.slot, area) >= shortfall:
            members |= 1 << p.members[area].slot
    choose(g, g.actor, owned(g.actor, members), 1, 0 if shortfall else Pick.UP_TO, Purpose.RETIRE)

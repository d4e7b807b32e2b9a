"""Giving one player's cards other slots, wherever a game refers to them."""

from ctypes import c_int8, c_int16
from typing import Annotated

from llgym.core.card_tables import Tables
from llgym.core.codes import CARD_SETS, PLACES, SLOTS
from llgym.core.opcodes import SUBJECT_REGISTER
from llgym.core.primitives import each, out_of_line, rule
from llgym.core.records import I64, Record, record
from llgym.engine.state.card_sets import owned, owner_of, slots_of
from llgym.engine.state.packed import card_ref, ref_owner, ref_slot
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    GROUPS,
    MAX_SUBJECTS,
    NO_CARD,
    RECENT_CARDS,
    USED_BYTES,
    GameState,
    Step,
)


@record
class Guess(Record):
    """A list for one player, and the slot that each of their cards has in it."""

    player: I64
    slots: Annotated[list[int], c_int8 * SLOTS]  # by the old slot
    pile: Annotated[list[int], c_int8 * SLOTS]  # the cards that a redeal has yet to place
    ids: Annotated[list[int], c_int16 * SLOTS]  # by the old slot
    listed: Annotated[list[int], c_int16 * SLOTS]  # the list to take, unless it begins with 0


@rule
def new_slots(guess: Guess, slots: int) -> int:
    out_of_line()
    renumbered = 0
    for slot in each(slots):
        renumbered |= 1 << guess.slots[slot]
    return renumbered


@rule
def new_cards(guess: Guess, cards: int) -> int:
    if owner_of(cards) != guess.player:
        return cards
    return owned(guess.player, new_slots(guess, slots_of(cards)))


@rule
def new_slot(guess: Guess, owner: int, slot: int) -> int:
    return guess.slots[slot] if owner == guess.player and slot != NO_CARD else slot


@rule
def new_ref(guess: Guess, ref: int) -> int:
    return card_ref(ref_owner(ref), new_slot(guess, ref_owner(ref), ref_slot(ref)))


@rule
def renumber_player(g: GameState, guess: Guess, replaced: int) -> None:
    """This turn's marks on the `replaced` cards are dropped, as they are other cards now."""
    player = guess.player
    p = g.players[player]
    for zone in range(CARD_SETS):
        p.cards[zone] = new_slots(guess, p.cards[zone] & ~(replaced * int(zone >= PLACES)))
    p.owner_knows = new_slots(guess, p.owner_knows)
    p.rival_knows = new_slots(guess, p.rival_knows)
    p.seen = new_slots(guess, p.seen)
    for group in range(GROUPS):
        p.group_places[group] = new_slots(guess, p.group_places[group])
        p.group_cards[group] = new_slots(guess, p.group_cards[group])
    for counter in range(USED_BYTES // 8):
        p.used[counter] = new_slots(guess, p.used[counter] & ~replaced)
    for area in range(3):
        member = p.members[area]
        member.slot = new_slot(guess, player, member.slot)
        member.under = new_slots(guess, member.under)
        member.readied_by = new_slots(guess, member.readied_by)
        for index in range(0 if member.slot == NO_CARD else 2):
            member.baton_from[index] = new_slot(guess, player, member.baton_from[index])
    for index in range(RECENT_CARDS):
        p.recent[index] = new_slot(guess, player, p.recent[index])
    for index in range(p.deck_size):
        p.deck[index] = guess.slots[p.deck[index]]


@rule
def renumber_game(g: GameState, db: Tables, guess: Guess) -> None:
    for index in range(g.trigger_count):
        trigger = g.triggers[index]
        trigger.source = new_ref(guess, trigger.source)
        if trigger.subject > 0:
            trigger.subject = 1 + new_ref(guess, trigger.subject - 1)
    for index in range(MAX_SUBJECTS):
        g.subjects[index] = new_cards(guess, g.subjects[index])
    for index in range(g.modifier_count):
        g.modifier_cards[index] = new_cards(guess, g.modifier_cards[index])
    g.source = new_slot(guess, g.controller, g.source)
    g.holder = new_slot(guess, g.controller, g.holder)
    g.play.slot = new_slot(guess, g.actor, g.play.slot)
    if g.to_move == guess.player:
        g.legal[ACTIVATE_BLOCK] = new_slots(guess, g.legal[ACTIVATE_BLOCK])
    if g.step == Step.PLACE and not g.pc:
        g.registers[SUBJECT_REGISTER] = new_cards(guess, g.registers[SUBJECT_REGISTER])
    renumber_choice(g, db, guess)


@rule
def renumber_choice(g: GameState, db: Tables, guess: Guess) -> None:
    """The cards that the resolving ability remembers, and those on offer or picked."""
    out_of_line()
    for register in each(db.abilities[g.ability].set_registers if g.pc else 0):
        g.registers[register] = new_cards(guess, g.registers[register])
    choice = g.choice
    choice.candidates[guess.player] = new_slots(guess, choice.candidates[guess.player])
    for index in range(choice.ordered):
        choice.order[index] = new_slot(guess, owner_of(choice.picked), choice.order[index])
    choice.picked = new_cards(guess, choice.picked)

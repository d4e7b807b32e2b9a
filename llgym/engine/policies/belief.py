"""Guessing the opponent's list, so that search needs no more than its player knows."""

from ctypes import c_int8, c_int16
from typing import Annotated

from llgym.core.card_tables import CARD_IDS, Tables
from llgym.core.codes import CARD_SETS, DECK_SIZE, MAX_COPIES, PLACES, SLOTS, Trait, Zone
from llgym.core.primitives import count, each, out_of_line, rule
from llgym.core.records import I64, Record, record
from llgym.engine.policies.determinize import any_of
from llgym.engine.rules.decisions import one_of_each
from llgym.engine.rules.setup import index_cards
from llgym.engine.state.card_sets import has, owned, owner_of, slots_of
from llgym.engine.state.chance import random_below
from llgym.engine.state.packed import card_ref, ref_owner, ref_slot
from llgym.engine.state.record import MAX_SUBJECTS, NO_CARD, RECENT_CARDS, USED_BYTES, GameState

LIVES = DECK_SIZE["live"]
SHOWN_ODDS = 7  # to 1, that a hidden card is one more copy of a card that has been shown
MOST_TRIES = 2000  # after which a position's short or illegal lists must do as they are


@record
class Guess(Record):
    """A list for one player, and the slot that each of their cards has in it."""

    player: I64
    ids: Annotated[list[int], c_int16 * SLOTS]  # by the old slot
    slots: Annotated[list[int], c_int8 * SLOTS]


@rule
def guess_list(g: GameState, db: Tables, viewer: int, guess: Guess) -> None:
    """Replace the opponent's hidden cards, drawing from the game's stream. Then determinize.

    The new cards are more copies of those that they have shown, and else of the viewer's own.
    """
    out_of_line()
    guess.player = 1 - viewer
    own, p = g.players[viewer], g.players[1 - viewer]
    hidden = (p.cards[Zone.DECK] | p.cards[Zone.HAND] | p.cards[Zone.SET]) & ~p.rival_knows
    shown = one_of_each(p, p.seen)
    for slot in range(SLOTS):
        guess.ids[slot] = 0 if has(hidden, slot) else p.ids[slot]
    lives = LIVES - count(p.lives & ~hidden)
    unfilled, tries = count(hidden), 0
    for slot in each(hidden):
        while not guess.ids[slot]:
            tries += 1
            card = own.ids[random_below(g, SLOTS)]
            if shown and random_below(g, SHOWN_ODDS + 1):
                card = p.ids[any_of(g, shown)]
            is_live = int(db.cards[card].traits & Trait.LIVE != 0)
            copies = 0
            for other in range(SLOTS):
                copies += int(guess.ids[other] == card)
            fits = copies < MAX_COPIES and (lives > 0 if is_live else lives < unfilled)
            if fits or tries > MOST_TRIES:
                guess.ids[slot] = max(card, 1)
                lives -= is_live
        unfilled -= 1
    # The old slots would betray the true list, so every card gets its slot in the new one.
    for slot in range(SLOTS):
        place = 0
        for other in range(SLOTS):
            place += int(rank(guess, hidden, other) < rank(guess, hidden, slot))
        guess.slots[slot] = place
    for slot in range(SLOTS):
        p.ids[guess.slots[slot]] = guess.ids[slot]
    renumber_player(g, guess, hidden)
    renumber_game(g, db, guess)
    index_cards(db, p)


@rule
def rank(guess: Guess, hidden: int, slot: int) -> int:
    """Card id order, with empty slots last."""
    return ((guess.ids[slot] - 1) % CARD_IDS * 2 + has(hidden, slot)) * SLOTS + slot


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
def renumber_player(g: GameState, guess: Guess, hidden: int) -> None:
    """What is remembered of the hidden cards is dropped, as they are other cards now."""
    player = guess.player
    p = g.players[player]
    for zone in range(CARD_SETS):
        p.cards[zone] = new_slots(guess, p.cards[zone] & ~(hidden * int(zone >= PLACES)))
    p.owner_knows = new_slots(guess, p.owner_knows)
    p.rival_knows = new_slots(guess, p.rival_knows)
    p.seen = new_slots(guess, p.seen & ~hidden)
    for counter in range(USED_BYTES // 8):
        p.used[counter] = new_slots(guess, p.used[counter] & ~hidden)
    for area in range(3):
        member = p.members[area]
        member.slot = new_slot(guess, player, member.slot)
        member.under = new_slots(guess, member.under)
        member.readied_by = new_slots(guess, member.readied_by & ~hidden)
        for index in range(2):
            old = member.baton_from[index]
            gone = old == NO_CARD or has(hidden, old)
            member.baton_from[index] = NO_CARD if gone else guess.slots[old]
    for index in range(RECENT_CARDS):
        p.recent[index] = NO_CARD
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
    for register in each(db.abilities[g.ability].set_registers if g.pc else 0):
        g.registers[register] = new_cards(guess, g.registers[register])
    if g.pc:
        g.source = new_slot(guess, g.controller, g.source)
        g.holder = new_slot(guess, g.controller, g.holder)
    if g.play.step:
        g.play.slot = new_slot(guess, g.actor, g.play.slot)
    choice = g.choice
    choice.candidates[guess.player] = new_slots(guess, choice.candidates[guess.player])
    for index in range(choice.ordered):
        choice.order[index] = new_slot(guess, owner_of(choice.picked), choice.order[index])
    choice.picked = new_cards(guess, choice.picked)

"""Redealing what one player cannot see, into a world that agrees with all that they know."""

from llgym.core.card_tables import Tables
from llgym.core.codes import SLOTS, Change, Zone
from llgym.core.primitives import count, each, multiply_63, out_of_line, rule
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.redealing.renumbering import Guess, new_slots, renumber_choice
from llgym.engine.rules.decisions import offer_cards
from llgym.engine.rules.main_phase import offer_main_phase
from llgym.engine.rules.repetition import forget_tries
from llgym.engine.state.card_sets import has
from llgym.engine.state.chance import mix
from llgym.engine.state.knowledge import rehomed
from llgym.engine.state.record import GROUPS, GameState, Player, Prompt

KNUTHS_MULTIPLIER = 0x5851F42D4C957F2D


@rule
def redeal(g: GameState, db: Tables, viewer: int, key: int, guess: Guess) -> None:
    """Deal the hidden cards afresh from `key`. Both lists stay as they are.

    `guess` is only worked in: its `slots` get the card that takes each card's place.
    """
    out_of_line()
    g.key = key
    g.draws = 0
    forget_tries(g)  # they are digests of the hidden cards too
    for player in range(2):
        p = g.players[player]
        guess.player = player
        for slot in range(SLOTS):
            guess.slots[slot] = slot
        if player == viewer:
            redeal_deck(g, p, guess, p.owner_knows, 0)
            spied = p.rival_knows & p.cards[Zone.DECK]
            p.rival_knows ^= spied ^ new_slots(guess, spied)
        else:
            redeal_rival(g, p, guess)
        for index in range(p.deck_size):
            p.deck[index] = guess.slots[p.deck[index]]
        renumber_choice(g, db, guess)
    g.stale |= Change.BOARD
    refresh_values(g, db)
    if g.to_move != viewer and g.prompt == Prompt.MAIN:
        offer_main_phase(g, db)
    elif g.to_move != viewer and g.prompt == Prompt.CARDS:
        offer_cards(g, g.to_move, g.purpose)


@rule
def redeal_rival(g: GameState, p: Player, guess: Guess) -> None:
    held, known = p.cards[Zone.HAND] | p.cards[Zone.SET], p.rival_knows
    hidden = p.cards[Zone.DECK] | held
    held = held & known | redeal_deck(g, p, guess, known, 1)
    # A known card may be among those face down, unless it is being picked from the hand.
    picking = g.choice.candidates[guess.player] | g.choice.picked if g.prompt == Prompt.CARDS else 0
    offered = known & p.cards[Zone.HAND] & picking * int(g.to_move != guess.player)
    face_down = deal_out(g, p, guess, p.cards[Zone.SET], held & ~offered)
    # An ability may refer to a card that it has shown. With none, picks so far are hidden too.
    staying = known & p.cards[Zone.HAND] & ~face_down if g.pc else 0
    deal_out(g, p, guess, p.cards[Zone.HAND] ^ staying, held ^ face_down ^ staying)
    p.cards[Zone.DECK] = hidden ^ held
    p.cards[Zone.HAND] = held ^ face_down
    p.cards[Zone.SET] = face_down
    p.owner_knows = p.owner_knows & ~hidden | new_slots(guess, p.owner_knows & hidden)


@rule
def redeal_deck(g: GameState, p: Player, guess: Guess, known: int, rivals: int) -> int:
    """Fill the deck's unknown places, and return the cards that are left for the hand."""
    out_of_line()
    vacant = p.cards[Zone.DECK] & ~known
    left = vacant | (p.cards[Zone.HAND] | p.cards[Zone.SET]) & ~known * rivals
    # Whole groups go first, since they need every one of their cards.
    for turn in range(2 * GROUPS):
        group = turn % GROUPS
        places, cards = p.group_places[group] & vacant, p.group_cards[group]
        whole = not rivals or cards == p.group_places[group]
        if places and whole == (turn < GROUPS):
            fixed, allowed = p.group_places[group] ^ places, places
            if not whole:
                cards = rehomed(p, cards & ~fixed, left)
                allowed = cards & left if count(cards & left) >= count(places) else left
            dealt = deal_out(g, p, guess, places, allowed)
            p.group_places[group], p.group_cards[group] = fixed | dealt, fixed | dealt | cards
            left ^= dealt
            vacant ^= places
    return left ^ deal_out(g, p, guess, vacant, left)


@rule
def deal_out(g: GameState, p: Player, guess: Guess, places: int, cards: int) -> int:
    """Draw one of `cards` for each place, in the deck's order if they are there. Returns those."""
    out_of_line()
    g.draws += 1
    if not places:
        return 0
    pile, size = guess.pile, 0
    for slot in each(cards):
        pile[size] = slot
        size += 1
    # One multiplication a card is random enough for a shuffle, at a third of a `roll`'s cost.
    stream, dealt = mix(mix(g.key) ^ g.draws) | 1, 0
    in_deck = places & p.cards[Zone.DECK]
    for index in range(p.deck_size if in_deck else SLOTS):
        place = p.deck[index] if in_deck else index
        if has(places, place):
            stream = multiply_63(stream, KNUTHS_MULTIPLIER)
            pick = (stream >> 31) * size >> 32
            size -= 1
            guess.slots[place] = slot = pile[pick]
            pile[pick] = pile[size]
            dealt |= 1 << slot
    return dealt

"""Guessing the opponent's list, so that search needs no more than its player knows."""

from llgym.core.card_tables import CARD_IDS, Tables
from llgym.core.codes import ALL_SLOTS, DECK_SIZE, MAX_COPIES, SLOTS, Trait, Zone
from llgym.core.primitives import count, each, lowest, out_of_line, rule
from llgym.engine.redealing.frozen import any_of
from llgym.engine.redealing.renumbering import Guess, renumber_game, renumber_player
from llgym.engine.rules.setup import index_cards
from llgym.engine.state.card_sets import has
from llgym.engine.state.chance import random_below
from llgym.engine.state.knowledge import hidden_cards, rehomed, whole_groups
from llgym.engine.state.printed import copies_of, one_of_each
from llgym.engine.state.record import (
    GROUPS,
    NO_CARD,
    RECENT_CARDS,
    GameState,
    Player,
)

LIVES = DECK_SIZE["live"]
SHOWN_ODDS = 7  # to 1, that a hidden card is one more copy of a card that has been shown
STRIDE = 7  # steps of this length visit every card of a list once
MOST_TRIES = 2000  # after which a position's short or illegal lists must do as they are


@rule
def has_room(db: Tables, guess: Guess, card: int) -> int:
    """Whether the list that is being made can take another copy of a card."""
    out_of_line()
    copies = listed = alike = 0
    kind = db.cards[card].traits & Trait.LIVE
    for slot in range(SLOTS):
        taken = guess.ids[slot]
        copies += int(taken == card)
        listed += int(guess.listed[slot] == card)
        alike += int(taken != 0) & int(db.cards[taken].traits & Trait.LIVE == kind)
    if guess.listed[0]:
        return int(copies < listed)
    return int(copies < MAX_COPIES and alike < (LIVES if kind else SLOTS - LIVES))


@rule
def guess_list(g: GameState, db: Tables, viewer: int, guess: Guess) -> int:
    """Replace the opponent's cards that the viewer knows nothing of. Then `redeal` the game.

    The new cards are the rest of `guess.listed`. Without one they are drawn from the game's stream:
    more copies of the cards that have been shown, and else of the viewer's own. Returns 0, or else
    the id of a known card that the list has no room for.
    """
    out_of_line()
    guess.player = 1 - viewer
    own, p = g.players[viewer], g.players[1 - viewer]
    unknown = hidden_cards(p) & ~p.rival_knows
    replaced = unknown & ~p.seen
    for slot in range(SLOTS):
        guess.ids[slot] = 0
    for slot in range(SLOTS):
        if p.ids[slot] and not has(replaced, slot):
            if guess.listed[0] and not has_room(db, guess, p.ids[slot]):
                return p.ids[slot]
            guess.ids[slot] = p.ids[slot]
    unfilled, loose = replaced, unknown & p.seen & ~whole_groups(p)
    for group in range(GROUPS):
        # Json cards were taken for a group's own. Its places may prove that some were not.
        places = p.group_places[group] & unknown & ~whole_groups(p)
        cards = rehomed(p, p.group_cards[group] & ~(p.group_places[group] ^ places), loose)
        short, spare, card = count(places) - count(cards & loose), cards & ~loose, 0
        while short > 0 and spare and unfilled:
            slot = any_of(g, spare)
            spare ^= 1 << slot
            card = p.ids[slot]
            if has_room(db, guess, card):
                guess.ids[lowest(unfilled)] = card
                unfilled &= unfilled - 1
                short -= 1
        if short > 0 and card and unfilled and guess.listed[0]:
            return card
    shown, tries = one_of_each(p, p.seen), 0
    start = random_below(g, SLOTS)
    for slot in each(unfilled):
        while not guess.ids[slot]:
            tries += 1
            card = guess.listed[(start + STRIDE * tries) % SLOTS]
            if not guess.listed[0]:
                card = own.ids[random_below(g, SLOTS)]
                if shown and random_below(g, SHOWN_ODDS + 1):
                    card = p.ids[any_of(g, shown)]
            if has_room(db, guess, card) or tries > MOST_TRIES:
                guess.ids[slot] = max(card, 1)
    pass_on_memories(p, replaced)
    # The old slots would betray the true list, so every card gets its slot in the new one.
    for slot in range(SLOTS):
        place = 0
        for other in range(SLOTS):
            place += int(rank(guess, unknown, other) < rank(guess, unknown, slot))
        guess.slots[slot] = place
    for slot in range(SLOTS):
        p.ids[guess.slots[slot]] = guess.ids[slot]
    renumber_player(g, guess, replaced)
    renumber_game(g, db, guess)
    index_cards(db, p)
    return 0


@rule
def pass_on_memories(p: Player, replaced: int) -> None:
    """What is remembered of a card that is to be replaced passes to a copy that stays, if any."""
    kept = ALL_SLOTS ^ replaced
    for group in range(GROUPS):
        p.group_cards[group] = rehomed(p, p.group_cards[group], kept) & kept
    for index in range(RECENT_CARDS):
        p.recent[index] = stand_in(p, p.recent[index], replaced, kept)
    for area in range(3):
        member = p.members[area]
        member.readied_by = rehomed(p, member.readied_by, kept) & kept
        for index in range(0 if member.slot == NO_CARD else 2):
            old = member.baton_from[index]
            member.baton_from[index] = stand_in(p, old, replaced, kept & ~p.cards[Zone.STAGE])


@rule
def stand_in(p: Player, slot: int, replaced: int, among: int) -> int:
    if slot == NO_CARD or not has(replaced, slot):
        return slot
    copies = copies_of(p, slot) & among
    return lowest(copies) if copies else NO_CARD


@rule
def rank(guess: Guess, hidden: int, slot: int) -> int:
    """Card id order, with empty slots last."""
    return ((guess.ids[slot] - 1) % CARD_IDS * 2 + has(hidden, slot)) * SLOTS + slot

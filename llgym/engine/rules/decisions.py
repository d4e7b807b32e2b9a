"""Asking a player: the legal actions of a decision, and choices of several cards."""

from llgym.core.codes import Answer, Pick, Purpose, Zone
from llgym.core.primitives import count, each, out_of_line, rule
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.state.card_sets import has, nth_bit, owned, owner_of, slots_of
from llgym.engine.state.limits import fail
from llgym.engine.state.lookups import used_slots
from llgym.engine.state.modifiers import altered_slots
from llgym.engine.state.packed import action_block, action_id, action_index, ref_owner, ref_slot
from llgym.engine.state.printed import one_of_each
from llgym.engine.state.record import (
    ACTION_BLOCKS,
    MAX_ORDERED,
    PICK_BLOCK,
    RIVAL_BLOCK,
    Fault,
    GameState,
    Prompt,
)
from llgym.engine.state.visibility import rival_row, rival_slot


@rule
def ask(g: GameState, player: int, prompt: int, purpose: int, answers: int) -> None:
    """Open a decision whose legal actions are `answers` in block 0, and any that are added."""
    g.to_move = player
    g.prompt = prompt
    g.purpose = purpose
    g.legal[0] = answers
    for block in range(1, ACTION_BLOCKS):
        g.legal[block] = 0


@rule
def is_legal(g: GameState, action: int) -> int:
    return has(g.legal[action_block(action)], action_index(action))


@rule
def legal_count(g: GameState) -> int:
    total = 0
    for block in range(ACTION_BLOCKS):
        total += count(g.legal[block])
    return total


@rule
def nth_legal(g: GameState, index: int) -> int:
    """The legal action at this place in id order. There must be one."""
    block = earlier = total = 0
    for passed in range(ACTION_BLOCKS - 1):
        total += count(g.legal[passed])
        block += int(total <= index)
        earlier = total if total <= index else earlier
    return action_id(block, nth_bit(g.legal[block], index - earlier))


@rule
def sparing_awaited(g: GameState, player: int, slots: int) -> int:
    """Without the discarded cards that a waiting trigger is about, where a copy can stand in."""
    out_of_line()
    p = g.players[player]
    awaited = 0
    for index in range(g.trigger_count):
        trigger = g.triggers[index]
        cards = subject_of(g, trigger)
        awaited |= slots_of(cards) * int(owner_of(cards) == player)
        awaited |= int(ref_owner(trigger.source) == player) << ref_slot(trigger.source)
    for slot in each(slots & awaited & p.cards[Zone.WAITING]):
        for other in each(slots & ~awaited):
            slots &= ~(int(p.ids[other] == p.ids[slot]) << slot)
    return slots


@rule
def unlike(g: GameState, player: int, slots: int) -> int:
    """These cards, with those that are interchangeable offered once."""
    p = g.players[player]
    if g.trigger_count and slots & p.cards[Zone.WAITING]:
        slots = sparing_awaited(g, player, slots)
    unique = slots & (p.cards[Zone.STAGE] | p.cards[Zone.UNDER] | altered_slots(g, player))
    if slots & p.cards[Zone.LIVE]:
        unique |= slots & used_slots(p)
        for index in range(g.trigger_count):
            if ref_owner(g.triggers[index].source) == player:
                unique |= slots & 1 << ref_slot(g.triggers[index].source)
    return unique | one_of_each(p, slots ^ unique)


@rule
def choose(g: GameState, player: int, cards: int, wanted: int, flags: int, purpose: int) -> None:
    """Have a player pick cards one at a time. They arrive together in `g.result`."""
    out_of_line()
    choice = g.choice
    if not flags & Pick.CONTINUES:
        choice.picked = choice.ordered = 0
    choice.candidates[owner_of(cards)] = slots_of(cards)
    choice.candidates[1 - owner_of(cards)] = 0
    available = count(slots_of(cards))
    choice.left = max(0, min(wanted, available))
    choice.flags = flags
    if wanted >= available and not flags & (Pick.UP_TO | Pick.DECLINABLE | Pick.ORDERED):
        choice.picked |= cards
        choice.left = 0
    offer_cards(g, player, purpose)


@rule
def choose_either(
    g: GameState, player: int, own: int, theirs: int, flags: int, purpose: int
) -> None:
    """Have a player pick one card of either side."""
    choice = g.choice
    choice.picked = choice.ordered = 0
    choice.candidates[player] = slots_of(own)
    choice.candidates[1 - player] = slots_of(theirs)
    choice.left = int(own | theirs != 0)
    choice.flags = flags
    offer_cards(g, player, purpose)


@rule
def offer_cards(g: GameState, player: int, purpose: int) -> None:
    out_of_line()
    choice = g.choice
    if not choice.left:
        g.result = choice.picked
        return
    ask(g, player, Prompt.CARDS, purpose, int(choice.flags & (Pick.UP_TO | Pick.DECLINABLE) != 0))
    g.legal[PICK_BLOCK] = unlike(g, player, choice.candidates[player])
    if purpose == Purpose.WAIT and g.play.step and g.play.batons:
        # The play can be paid for only if the member that it takes over from waits.
        needed = g.legal[PICK_BLOCK] & 1 << g.players[player].members[g.play.area].slot
        g.legal[PICK_BLOCK] = needed if needed else g.legal[PICK_BLOCK]
    rival = 1 - player
    if choice.candidates[rival]:
        for slot in each(unlike(g, rival, choice.candidates[rival])):
            g.legal[RIVAL_BLOCK] |= 1 << rival_row(g.players[rival], slot)


@rule
def take_pick(g: GameState, action: int) -> None:
    choice = g.choice
    player = g.to_move
    if action == Answer.PASS:
        choice.left = 0
    else:
        owner, slot = player, action_index(action)
        if action_block(action) == RIVAL_BLOCK:
            owner = 1 - player
            slot = rival_slot(g.players[owner], slot)
        choice.candidates[owner] ^= 1 << slot
        choice.picked |= owned(owner, 1 << slot)
        choice.left -= 1
        choice.flags &= ~Pick.DECLINABLE
        if choice.flags & Pick.ORDERED:
            if choice.ordered == MAX_ORDERED:
                fail(g, Fault.TOO_MANY_ORDERED)
                return
            choice.order[choice.ordered] = slot
            choice.ordered += 1
        elif not choice.flags & Pick.UP_TO and choice.left == count(choice.candidates[owner]) > 0:
            choice.picked |= choice.candidates[owner]
            choice.left = 0
    offer_cards(g, player, g.purpose)

"""Reads which part of a script is asking, and what for."""

import re

from llgym.cards.linker import register_names, step_referent, step_text
from llgym.core.codes import Purpose, Zone
from llgym.core.records import code_names
from llgym.engine.rules.prices import play_option
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.record import RESULT_PROMPTS, GameState, Prompt
from llgym.game.records.one_record import tables

PURPOSES = code_names(Purpose)
# How a script says a purpose, where that is not by its name.
_SAID_AS = {
    "to_top": "on (the )?top of",
    "to_bottom": "on (the )?bottom of|shuffle",
    "keep": "in your success zone",
    "move": "position change",
}


def offers_lower_price(g: GameState) -> bool:
    return g.prompt == Prompt.YES_NO and not g.pc


def price_ability(g: GameState) -> int:
    """The id of the ability that lowers the price of the member being played."""
    return play_option(tables(), g.players[g.actor], g.play.slot)


def asking_step(g: GameState) -> str:
    """Empty where the rules ask, and not a script."""
    if offers_lower_price(g):
        return step_text(tables().abilities[price_ability(g)].code)
    return step_text(g.pc) if g.pc and g.prompt != Prompt.USE_TRIGGER else ""


def card_asked_about(g: GameState) -> int:
    """The one card that an ability's question is about, as a set; 0 if none, or if it is hidden."""
    if not (g.pc and has(RESULT_PROMPTS, g.prompt)):
        return 0
    register = register_names(g.ability).get(step_referent(g.pc))
    cards = g.choice.picked or (g.registers[register] if register else 0)
    p = g.players[owner_of(cards)]
    if owner_of(cards) == g.to_move:
        hidden = p.cards[Zone.DECK] & ~p.owner_knows
    else:
        hidden = (p.cards[Zone.DECK] | p.cards[Zone.HAND] | p.cards[Zone.SET]) & ~p.rival_knows
    return cards if slots_of(cards).bit_count() == 1 and not slots_of(cards) & hidden else 0


def stated_purpose(g: GameState) -> str:
    """A pick's purpose, or "other" where it would mislead.

    The engine's purposes are coarse: to it, a card that is put under a member is discarded.
    """
    purpose, step = PURPOSES[g.purpose], asking_step(g)
    said = not step or re.search(rf"\b({_SAID_AS.get(purpose, purpose)})s?\b", step)
    return purpose if said else "other"

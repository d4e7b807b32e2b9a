"""What a play would cost, for those who show it to a player."""

from typing import NamedTuple

from llgym.core.codes import Answer
from llgym.engine.abilities.queries import active_energy
from llgym.engine.rules.prices import NO_OPTION, baton_value, best_saving, option_price
from llgym.engine.state.lookups import area_of
from llgym.engine.state.packed import action_block, action_index
from llgym.engine.state.record import PLAY_BLOCK, GameState, Prompt
from llgym.engine.state.stats import price_of
from llgym.game.records.one_record import tables


class Price(NamedTuple):
    """The ways to pay for a play, each as its energy; None where it is not open or affordable."""

    in_full: int | None
    baton_touch: int | None
    by_ability: int | None  # the least, with the card's own way to lower its price


def price_of_play(g: GameState, action: int) -> Price:
    """For a legal action of the kind "play"."""
    g = GameState.from_buffer_copy(g)  # working out an option tries it
    where = g, tables(), g.to_move, action_index(action)
    price, lowered = price_of(*where), option_price(*where)
    saving = best_saving(*where, action_block(action) - PLAY_BLOCK)
    energy = active_energy(g.players[g.to_move])
    touched = max(0, price - saving)
    return Price(
        price if price <= energy else None,
        touched if price and saving and touched <= energy else None,
        None if lowered == NO_OPTION else max(0, lowered - saving),
    )


def price_after(g: GameState, action: int) -> int | None:
    """The price of the play under way after this answer, or None if the question is not of that."""
    play = g.play
    if not play.step or g.pc or g.prompt == Prompt.ENERGY:
        return None
    if action == Answer.PASS:
        return play.price
    where = GameState.from_buffer_copy(g), tables(), g.actor, play.slot
    if g.prompt == Prompt.YES_NO:
        return option_price(*where)
    second = g.prompt == Prompt.CARDS
    area = area_of(g.players[g.actor], action_index(action)) if second else play.area
    return max(0, play.price - baton_value(*where, area))

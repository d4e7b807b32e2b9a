"""A game's latest public events, by name."""

from typing import Any

from llgym.cards.catalogue import catalogue
from llgym.engine.state.knowledge import LogBit, Logged
from llgym.game.positions import schema
from llgym.game.positions.checking import card_at
from llgym.game.positions.vocabulary import EVENTS, WHEREABOUTS

_EVENT_NAMES, _PLACE_NAMES = (
    {code: name for name, code in names.items()} for names in (EVENTS, WHEREABOUTS)
)


def write_event(event: int) -> dict[str, Any]:
    keys: dict[str, Any] = {"event": _EVENT_NAMES[event & 7], "player": event >> LogBit.PLAYER & 1}
    if card := event >> LogBit.CARD:
        keys["card"] = catalogue().by_id[card].number
    keys["number"] = event >> LogBit.NUMBER & 63
    if event & 7 == Logged.MOVED:
        keys["origin"] = _PLACE_NAMES[event >> LogBit.ORIGIN & 15]
        keys["destination"] = _PLACE_NAMES[event >> LogBit.DESTINATION & 31]
    return keys


def read_event(keys: schema.Event, where: str) -> int:
    card = 0 if keys.card is None else card_at(keys.card, f"{where}.card").id
    event = EVENTS[keys.event] | keys.player << LogBit.PLAYER
    if EVENTS[keys.event] == Logged.MOVED:
        event |= WHEREABOUTS[keys.origin] << LogBit.ORIGIN
        event |= WHEREABOUTS[keys.destination] << LogBit.DESTINATION
    return event | keys.number << LogBit.NUMBER | card << LogBit.CARD

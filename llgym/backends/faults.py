"""The errors and warnings that a backend makes of the faults that the engine flags."""

from llgym.cards.catalogue import catalogue
from llgym.core.records import code_names
from llgym.decks.choices import name_of_deck
from llgym.engine.batch import FaultReport
from llgym.engine.state.record import Fault


class EngineError(RuntimeError):
    """A game could not go on correctly, such as when a fixed capacity ran out."""


class EngineWarning(EngineError, RuntimeWarning):
    """One game of many could not go on, and was truncated so that the others lose nothing."""


def callers_error(fault: int, game: int, action: int, num_actions: int) -> Exception | None:
    """The error for a fault in what the caller gave, or None for one in the game itself."""
    if fault == Fault.ACTION_OUT_OF_RANGE:
        return ValueError(f"game {game}: action {action} is outside 0 to {num_actions - 1}")
    if fault == Fault.ILLEGAL_ACTION:
        return ValueError(f"game {game}: action {action} is not legal now")
    if fault == Fault.LIST_LACKS_CARD:
        return ValueError(
            f"game {game}: opponent_deck has too few copies of {catalogue().by_id[action]} "
            "for the cards that the opponent is known to have"
        )
    if fault == Fault.NEEDS_RESET:
        return RuntimeError(f"game {game} has ended: reset it before stepping it again")
    if fault == Fault.NO_DECISION:
        return EngineError(f"game {game}: the scenarios end before the agent's first decision")
    return None


def cause_of(report: FaultReport) -> str:
    """Why a game stopped. It names no game, so Python shows a warning once for each card."""
    deck = name_of_deck(tuple(report.ids))
    card = catalogue().by_id.get(report.card, "none")
    return (
        f"{code_names(Fault)[report.fault].replace('_', ' ')}. The last card to act was {card}, "
        f"in player {report.player}'s {f'deck {deck!r}' if deck else 'deck, which has no name'}"
    )

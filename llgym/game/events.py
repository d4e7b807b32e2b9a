"""Turns the engine's notes into events, as they happen."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from llgym.cards.catalogue import card
from llgym.cards.linker import ability_text
from llgym.core.codes import AREAS, HEART_KINDS, EnergyJob, Kind, Place, Result, Stat, Zone
from llgym.core.opcodes import FAMILY_BITS, Family
from llgym.core.primitives import Note, count, listening
from llgym.core.records import code_names
from llgym.engine.abilities.queries import player_meant
from llgym.engine.rules.advance import advance
from llgym.engine.rules.heart_check import need, needs_of
from llgym.engine.state.record import GameState, Step
from llgym.engine.state.stats import lane, stage_value, yell_hearts
from llgym.game.actions import ZONES, numbers_in
from llgym.game.records.one_record import tables
from llgym.game.results import game_result, round_result
from llgym.game.table import named_hearts
from llgym.scene.events import (
    AbilityBegan,
    Declined,
    EnergyChanged,
    Event,
    Gained,
    HeartsChecked,
    Moved,
    Played,
    Readied,
    Refreshed,
    Repositioned,
    Revealed,
    Scored,
    TurnBegan,
    Waited,
    Yelled,
)
from llgym.scene.table import Seat, seat

# Notes for those who follow or stop the engine. Nothing happens in the game at one.
UNTOLD = (Note.DECIDING, Note.ENDED, Note.STEPPING, Note.ONLY_ANSWER)
_JUST_CARDS = {
    Note.DECLINED: Declined,
    Note.REVEALED: Revealed,
    Note.REFRESHED: Refreshed,
    Note.WAITED: Waited,
    Note.READIED: Readied,
}
_DONE_TO_CARDS = (Note.WAITED, Note.READIED, Note.REPOSITIONED, Note.GAINED)
_DECK_PLACES = {Place.TOP: "top", Place.BOTTOM: "bottom", Place.SHUFFLED_BOTTOM: "shuffled_bottom"}
_HIDDEN = (Zone.DECK, Zone.HAND, Zone.SET, *_DECK_PLACES)
_DESTINATIONS = ZONES | _DECK_PLACES
_ENERGY_JOBS = code_names(EnergyJob)
_STATS = code_names(Stat)


def take_aloud(g: GameState, action: int, hear: Callable[[Event], None]) -> None:
    """Take a legal action on the uncompiled engine. `hear` gets each event with `g` at that moment.

    The events show every hidden card; a `Witness` keeps what one player may know.
    """

    def tell(what: int, player: int, slots: int, number: int, detail: int) -> None:
        if what not in UNTOLD and (event := _event(g, what, seat(player), slots, number, detail)):
            hear(event)
        elif what == Note.STEPPING and number == Step.KEEP and player == g.first:
            hear(round_result(g))

    with listening(tell):
        advance(g, tables(), action)
    if g.status:
        hear(game_result(g))


def yell_icons(numbers: Iterable[str]) -> dict[str, int]:
    return dict(sum((Counter(card(number).yell) for number in numbers), Counter[str]()))


def _event(
    g: GameState, what: int, player: Seat, slots: int, number: int, detail: int
) -> Event | None:
    """None for what is not worth telling."""
    p = g.players[player]
    cards = numbers_in(p, slots)
    common: dict[str, Any] = {"player": player, "cards": cards, "by_ability": bool(g.pc)}
    actor = _actor(g, player)
    if what in _DONE_TO_CARDS or (what == Note.MOVED and actor != player):
        common["actor"] = actor
    match what:
        case Note.TURN:
            return TurnBegan(number, **common)
        case Note.ENERGY:
            return EnergyChanged(_ENERGY_JOBS[detail], number, **common)
        case Note.CHECKED:
            return HeartsChecked(number != Result.FAILED, *_hearts(g, player, slots), **common)
        case _ if not slots:
            return None
        case Note.PLAYED:
            return Played(AREAS[number], bool(p.members[number].baton_cost), **common)
        case Note.ABILITY:
            chosen = bool(tables().abilities[number].kinds & (Kind.ACTIVATED | Kind.ON_PLAY))
            hidden = slots & (p.cards[Zone.DECK] | p.cards[Zone.HAND] | p.cards[Zone.SET])
            return AbilityBegan(ability_text(number), chosen, chosen or bool(hidden), **common)
        case Note.MOVED:
            if detail == Zone.YELL or (number == Zone.YELL and not g.pc):
                return None  # a yell has its own event, and is always cleared away
            hidden_from = _hidden_from(g, player, slots, number, detail)
            return Moved(count(slots), ZONES[number], _DESTINATIONS[detail], hidden_from, **common)
        case Note.YELLED:
            return Yelled(yell_icons(cards), **common)
        case Note.SCORED:
            return Scored(number, p.yell_score, **common)
        case Note.REPOSITIONED:
            return Repositioned(AREAS[number], **common)
        case Note.GAINED:
            need = detail < HEART_KINDS and card(cards[0]).kind == "live"
            stat = "any" if need and detail == Stat.WILD else _STATS[detail]
            script = ability_text(number) if detail == Stat.GRANTED else ""
            return Gained(stat, number, need, script, **common)
    return _JUST_CARDS[what](**common)


def _actor(g: GameState, owner: Seat) -> Seat:
    """Who is acting on the owner's cards. An ability may have either player do it."""
    instruction = tables().code[max(g.pc - 1, 0)]
    if g.pc and instruction.op & FAMILY_BITS == Family.ON_CARDS:
        return seat(player_meant(g, g.controller, instruction.who))
    return owner


def _hearts(
    g: GameState, player: int, lives: int
) -> tuple[dict[str, int], dict[str, int], dict[str, int]]:
    """The needs of the lives, the hearts on stage, and those from the yell."""
    p, db, kinds = g.players[player], tables(), range(HEART_KINDS)
    needs = named_hearts([need(needs_of(g, db, player, lives), kind) for kind in kinds], "any")
    stage = named_hearts([stage_value(p, kind) for kind in kinds], "wild")
    yelled = named_hearts([lane(yell_hearts(db, p), kind) for kind in kinds], "wild")
    if colourless := yell_icons(numbers_in(p, p.cards[Zone.YELL])).get("colourless"):
        yelled["colourless"] = colourless
    return needs, stage, yelled


def _hidden_from(
    g: GameState, owner: Seat, slots: int, origin: int, destination: int
) -> list[Seat]:
    if origin not in _HIDDEN or destination not in _HIDDEN:
        return []
    within_deck = origin == Zone.DECK and destination in _DECK_PLACES
    if within_deck and slots & ~g.players[owner].owner_knows:
        return [0, 1]
    return [seat(1 - owner)]

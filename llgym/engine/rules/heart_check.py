"""Paying the lives' needs, and the hearts that are left over (8.3.15 to 8.3.17)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    COLOUR_COUNT,
    HEART_KINDS,
    Answer,
    Change,
    Fact,
    Icon,
    Purpose,
    Result,
    Stat,
    Zone,
)
from llgym.core.primitives import Note, address_of, each, longs_at, note, out_of_line, rule
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.rules.decisions import ask
from llgym.engine.rules.zones import move_cards
from llgym.engine.state.knowledge import Logged, log_event
from llgym.engine.state.limits import saturated
from llgym.engine.state.lookups import entry
from llgym.engine.state.modifiers import modified_slots
from llgym.engine.state.printed import icon_count
from llgym.engine.state.record import GameState, Player, Prompt, Step
from llgym.engine.state.stats import lane, stage_value, stored_stat, yell_hearts

EVEN_BYTES = 0x00FF00FF00FF00FF


@rule
def needs_of(g: GameState, db: Tables, player: int, slots: int) -> tuple[int, int]:
    """What these lives need together, for `need`: 16 bits for each even kind, and for each odd."""
    modified = slots & modified_slots(g, player)
    evens = odds = 0
    for slot in each(slots ^ modified):
        printed = longs_at(address_of(entry(db, g.players[player], slot).values))[0]
        evens += printed & EVEN_BYTES
        odds += printed >> 8 & EVEN_BYTES
    for slot in each(modified):
        for kind in range(HEART_KINDS):
            needed = stored_stat(g, db, player, slot, kind) << 16 * (kind >> 1)
            evens += needed * (1 - (kind & 1))
            odds += needed * (kind & 1)
    return evens, odds


@rule
def need(needs: tuple[int, int], kind: int) -> int:
    return (needs[1] if kind & 1 else needs[0]) >> 16 * (kind >> 1) & 0xFFFF


@rule
def check_hearts(g: GameState, db: Tables, player: int) -> None:
    """The lives succeed or fail together."""
    out_of_line()
    refresh_values(g, db)
    p = g.players[player]
    lives = p.cards[Zone.LIVE]
    yelled, needs = yell_hearts(db, p), needs_of(g, db, player, lives)
    wild = stage_value(p, Stat.WILD) + lane(yelled, Stat.WILD)
    surplus = wild - need(needs, Stat.WILD) + icon_count(p, p.cards[Zone.YELL], Icon.COLOURLESS)
    for colour in range(COLOUR_COUNT):
        spare = stage_value(p, colour) + lane(yelled, colour) - need(needs, colour)
        p.surplus[colour] = saturated(spare)
        surplus += spare
        wild += min(spare, 0)
    # 2.1.1.3: a wild heart cannot be orange.
    succeeded = wild >= 0 and surplus >= 0 and p.surplus[Stat.ORANGE] >= 0
    unplaced = surplus if succeeded else 0
    for slot in each(surplus_readers(p) if unplaced else 0):
        if entry(db, p, slot).surplus_wanted:
            g.step = Step.SURPLUS
            g.result = unplaced = 0
    for colour in range(COLOUR_COUNT):  # one way of paying is as good as another, if nobody asks
        p.surplus[colour] = max(0, min(p.surplus[colour], unplaced))
        unplaced -= p.surplus[colour]
    p.surplus[Stat.WILD] = saturated(surplus) if succeeded else 0
    result = Result.SUCCEEDED if surplus else Result.SUCCEEDED_EXACTLY
    p.history[Fact.RESULT] = result if succeeded else Result.FAILED
    g.stale |= Change.SURPLUS
    note(Note.CHECKED, player, lives, p.history[Fact.RESULT])
    log_event(g, Logged.CHECKED, player, lives, p.history[Fact.RESULT], 0)
    if not succeeded:
        move_cards(g, db, player, lives, Zone.WAITING)


@rule
def surplus_readers(p: Player) -> int:
    """The cards whose abilities could ask about the colours of this live's surplus."""
    cards = p.cards
    return cards[Zone.LIVE] | cards[Zone.STAGE] | cards[Zone.UNDER] | cards[Zone.YELL] & p.remote


@rule
def most_left(g: GameState, db: Tables, player: int, colour: int) -> int:
    """The most hearts of a colour that can be left over, beside the other colours' surplus.

    A wild heart is never left as a colour (Q174), but it can pay a need in place of one.
    """
    out_of_line()
    p = g.players[player]
    yelled, needs = yell_hearts(db, p), needs_of(g, db, player, p.cards[Zone.LIVE])
    wild = stage_value(p, Stat.WILD) + lane(yelled, Stat.WILD)
    room = p.surplus[Stat.WILD]
    unneeded = 0
    for other in range(COLOUR_COUNT):
        held = stage_value(p, other) + lane(yelled, other)
        spare = held - need(needs, other)
        kept = 0 if other == colour else p.surplus[other]
        room -= kept
        wild -= max(0, kept - spare)
        unneeded = max(0, spare) if other == colour else unneeded
    freed = 0 if colour == Stat.ORANGE else wild
    return min(room, stage_value(p, colour) + lane(yelled, colour), unneeded + freed)


@rule
def worth_leaving(g: GameState, db: Tables, player: int, colour: int) -> int:
    p = g.players[player]
    wanted = 0
    for slot in each(surplus_readers(p)):
        wanted = max(wanted, lane(entry(db, p, slot).surplus_wanted, colour))
    return min(wanted, most_left(g, db, player, colour))


@rule
def colour_surplus(g: GameState, db: Tables, player: int) -> None:
    """Pay so as to leave the colours that the player's cards ask about (Q142).

    Where not all of them can be left, the player says which comes first. The answer is in
    `g.result`.
    """
    out_of_line()
    surplus = g.players[player].surplus
    if g.result:
        surplus[g.result - 1] = worth_leaving(g, db, player, g.result - 1)
    unsettled = goal = 0
    for colour in range(COLOUR_COUNT):
        wanted = 0 if surplus[colour] else worth_leaving(g, db, player, colour)
        unsettled |= int(wanted > 0) << colour
        goal += wanted
    for colour in each(unsettled):
        surplus[colour] = worth_leaving(g, db, player, colour)
        goal -= surplus[colour]
    if goal:
        for colour in each(unsettled):
            surplus[colour] = 0
        g.answer_base = Answer.COLOUR
        ask(g, player, Prompt.COLOUR, Purpose.KEEP, unsettled << Answer.COLOUR)
        return
    for colour in range(COLOUR_COUNT):
        surplus[colour] = most_left(g, db, player, colour)
    g.stale |= Change.SURPLUS
    g.step = Step.PERFORMED

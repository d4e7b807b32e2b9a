"""A performance, apart from its heart check, and the verdict (8.3, 8.4)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    NO_SCORE,
    Change,
    Event,
    Icon,
    Kind,
    Pick,
    Place,
    PlayerStat,
    Purpose,
    Trait,
    Zone,
)
from llgym.core.primitives import Note, count, each, inline, lowest, note, rule
from llgym.engine.abilities.continuous import note_pile_change, refresh_values
from llgym.engine.abilities.queries import filtered
from llgym.engine.abilities.triggers import announce, trigger_keyword
from llgym.engine.rules.decisions import choose
from llgym.engine.rules.stage import remember
from llgym.engine.rules.zones import move_cards, shift_cards, show, take_from_deck
from llgym.engine.state.card_sets import owned
from llgym.engine.state.knowledge import Logged, log_event
from llgym.engine.state.lookups import entry
from llgym.engine.state.printed import icon_count
from llgym.engine.state.record import GameState, Player
from llgym.engine.state.stats import (
    player_value,
    total_score,
)


@rule
def reveal_lives(g: GameState, db: Tables, player: int) -> None:
    """8.3.4: turn the set cards face up, and discard those that cannot be performed."""
    p = g.players[player]
    slots = p.cards[Zone.SET]
    refresh_values(g, db)
    show(p, slots)
    shift_cards(p, slots, Zone.SET, Zone.LIVE)
    note_pile_change(g, p, slots, Change.LIVES * int(slots != 0))
    note(Note.REVEALED, player, slots, 0)
    if slots:
        log_event(g, Logged.REVEALED, player, slots, count(slots), 0)
    kept = 0 if player_value(p, PlayerStat.CANNOT_LIVE) else p.lives
    move_cards(g, db, player, p.cards[Zone.LIVE] & ~kept, Zone.WAITING)
    for slot in each(p.cards[Zone.LIVE]):
        remember(p, slot)


@rule
def yell(g: GameState, db: Tables, player: int, size: int) -> int:
    """8.3.12, 8.3.13. Revealing no card is no yell (Q113)."""
    inline()
    p = g.players[player]
    end = Place.FROM_BOTTOM if player_value(p, PlayerStat.YELL_FROM_BOTTOM) else 0
    slots = take_from_deck(g, db, player, size, Zone.YELL | end)
    if slots:
        note(Note.YELLED, player, slots, 0)
        draws = icon_count(p, slots, Icon.DRAW)
        announce(g, db, Event.YELL, player, 0, 0)
        if draws:
            take_from_deck(g, db, player, draws, Zone.HAND)
    return slots


@rule
def announce_success(g: GameState, db: Tables, player: int) -> None:
    """8.4.2 and 8.4.4. Score icons count even if their cards later leave the yell."""
    p = g.players[player]
    if p.cards[Zone.LIVE]:
        p.yell_score += icon_count(p, p.cards[Zone.YELL], Icon.SCORE)
        g.stale |= Change.SURPLUS
        refresh_values(g, db)
        cards = p.cards[Zone.STAGE] | p.cards[Zone.LIVE] | p.cards[Zone.YELL] & p.remote
        trigger_keyword(g, db, player, cards, Kind.LIVE_SUCCESS)
        announce(g, db, Event.LIVE_SUCCESS, player, 0, 0)


@rule
def judge(g: GameState, db: Tables) -> int:
    """8.4.6, 8.4.7.1 as Q51 reads it: the players who may place a live, as bits."""
    refresh_values(g, db)
    score, rival_score = total_score(g, db, 0), total_score(g, db, 1)
    keepers = 0
    for player in range(2):
        p = g.players[player]
        if score != NO_SCORE:
            note(Note.SCORED, player, p.cards[Zone.LIVE], score)
            barred = (
                count(p.cards[Zone.SUCCESS]) >= 2
                or player_value(p, PlayerStat.NO_SUCCESS_ON_TIE) > 0
            )
            keepers |= int(score > rival_score or (score == rival_score and not barred)) << player
        score, rival_score = rival_score, score
    return keepers


@rule
def may_succeed(db: Tables, p: Player, slots: int) -> int:
    """The cards among these that can be put in the success zone (Q125)."""
    for slot in each(slots):
        if entry(db, p, slot).traits & Trait.CANNOT_SUCCEED:
            slots ^= 1 << slot
    return slots


@rule
def offer_substitute(g: GameState, db: Tables, player: int, slots: int) -> None:
    """A card is bound for the success zone: `g.result` gets the one that goes instead, if any."""
    p = g.players[player]
    table = entry(db, p, lowest(slots)).substitute_filter if slots else 0
    g.result = 0
    if table:
        others = may_succeed(db, p, p.cards[Zone.WAITING] & ~slots)
        cards = filtered(g, db, owned(player, others), table, 0)
        choose(g, player, cards, 1, Pick.UP_TO, Purpose.KEEP)

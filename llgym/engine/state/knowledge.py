"""What a watcher of the game knows about one player's hidden cards, and the latest public events.

`rival_knows` holds the cards whose place is certain. Two kinds of knowledge are vaguer:

- `seen` holds as many copies of each card as the list is known to have.
- A group is some places in the deck, `group_places`, which hold only cards from `group_cards`.
  It is whole until one of them leaves unseen, and after that has more cards than places.

A watcher cannot tell copies apart. So in `seen` and `group_cards` a slot stands for any copy of its
card, and how many of each they hold never depends on anything hidden.
"""

from llgym.core.codes import Zone
from llgym.core.primitives import count, lowest, out_of_line, rule
from llgym.core.records import codes
from llgym.engine.state.printed import copies_of, last_copies
from llgym.engine.state.record import GROUPS, LOGGED_EVENTS, GameState, Player


@codes
class Logged:
    """The kinds of public event, as observations number them."""

    NOTHING, PLAYED, RESOLVED, MOVED, REVEALED, REFRESHED, CHECKED = range(7)


@codes
class LogBit:
    """Where each part of a logged event begins."""

    KIND, PLAYER, ORIGIN, DESTINATION, NUMBER, CARD = 0, 3, 4, 8, 13, 19


@rule
def log_event(g: GameState, kind: int, player: int, named: int, number: int, way: int) -> None:
    """The first card of `named` is the event's. `way` is an origin, plus 16 times a destination."""
    card = g.players[player].ids[lowest(named)] if named else 0
    for index in range(LOGGED_EVENTS - 1, 0, -1):
        g.log[index] = g.log[index - 1]
    who = kind | player << LogBit.PLAYER
    g.log[0] = who | way << LogBit.ORIGIN | number << LogBit.NUMBER | card << LogBit.CARD


@rule
def rehomed(p: Player, slots: int, among: int) -> int:
    """As many copies of each card as `slots` has, in the slots `among` as far as they reach."""
    out_of_line()
    strays, spares = slots & ~among, among & ~slots
    while spares and strays:
        copies = copies_of(p, lowest(spares))
        stray = strays & copies & -(strays & copies)
        slots ^= stray | spares & -spares * int(stray != 0)
        strays ^= stray
        spares &= spares - 1
    return slots


@rule
def whole_groups(p: Player) -> int:
    places = 0
    for group in range(GROUPS):
        places |= p.group_places[group] * int(p.group_places[group] == p.group_cards[group])
    return places


@rule
def recognise(p: Player, slots: int) -> None:
    """The rival is about to see these cards. Each is taken to be a copy seen before, if it can."""
    lost, new = p.seen & ~p.rival_knows, slots & ~p.seen & ~p.rival_knows
    if last_copies(p, lost) & last_copies(p, new):
        lost &= ~slots & ~whole_groups(p)
        p.seen ^= lost ^ rehomed(p, lost, new)


@rule
def leave_groups(p: Player, slots: int) -> None:
    """These cards leave their places in the deck. A group keeps those that leave unseen."""
    for group in range(GROUPS):
        leaving = p.group_places[group] & slots
        p.group_places[group] ^= leaving
        cards = p.group_cards[group] & ~(leaving & p.rival_knows)
        p.group_cards[group] = cards if p.group_places[group] else 0


@rule
def in_one_group(p: Player, slots: int) -> int:
    return int(not slots & ~p.group_places[0] or not slots & ~p.group_places[1])


@rule
def add_group(p: Player, slots: int) -> None:
    """Cards that both players know go into the deck in an order that one of them does not.

    With no group free, they join a whole one, or else the smaller is forgotten.
    """
    group = int(count(p.group_places[1]) < count(p.group_places[0]))
    if p.group_places[group] and whole_groups(p):
        group = int(p.group_places[1] == p.group_cards[1])
        slots |= p.group_places[group]
    p.group_places[group] = p.group_cards[group] = slots


@rule
def hidden_cards(p: Player) -> int:
    return p.cards[Zone.DECK] | p.cards[Zone.HAND] | p.cards[Zone.SET]

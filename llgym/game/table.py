"""Reads the table of a game, with only what a viewer may know."""

from llgym.cards.card import COLOURS
from llgym.core.codes import HEART_KINDS, NO_SCORE, Flag, Stat, Zone
from llgym.core.primitives import count, each
from llgym.engine.abilities.queries import active_energy, all_energy
from llgym.engine.observation.board import phase_of
from llgym.engine.state.card_sets import has
from llgym.engine.state.record import NO_CARD, Energy, GameState, Member, Player
from llgym.engine.state.stats import card_value, member_value, price_of, total_score, yell_size
from llgym.game.actions import card_in, numbers_in
from llgym.game.positions.writer import PHASES
from llgym.game.records.one_record import tables
from llgym.scene.table import Board, Face, Side, seat


def board_of(g: GameState, viewer: int | None) -> Board:
    """With no viewer, both hands show."""
    sides = [_side(g, player, own=viewer in (player, None)) for player in range(2)]
    return Board(g.turn, PHASES[phase_of(g)], seat(g.first), (sides[0], sides[1]))


def named_hearts(counts: list[int], last: str) -> dict[str, int]:
    """`last` names the kind after the colours: "wild" on members, "any" in needs."""
    return {name: number for name, number in zip((*COLOURS, last), counts, strict=True) if number}


def _side(g: GameState, player: int, own: bool) -> Side:
    p = g.players[player]
    cards = p.cards
    known = p.owner_knows if own else p.rival_knows
    deck = enumerate(reversed(p.deck[: p.deck_size]), 1)
    score = total_score(g, tables(), player)
    left, center, right = (_member(p, member) for member in p.members)
    return Side(
        stage=(left, center, right),
        energy=all_energy(p),
        active_energy=active_energy(p),
        frozen_energy=p.energy[Energy.FROZEN_ACTIVE] + p.energy[Energy.FROZEN_WAITING],
        hand_size=count(cards[Zone.HAND]),
        face_down_size=count(cards[Zone.SET]),
        deck_size=p.deck_size,
        blades=yell_size(p),
        score=None if score == NO_SCORE else score,
        hand=_faces(g, player, cards[Zone.HAND] if own else 0),
        face_down=_faces(g, player, cards[Zone.SET] if own else 0),
        live_zone=_faces(g, player, cards[Zone.LIVE]),
        yell=numbers_in(p, cards[Zone.YELL]),
        success=numbers_in(p, cards[Zone.SUCCESS]),
        held=numbers_in(p, cards[Zone.HELD]),
        waiting_room=numbers_in(p, cards[Zone.WAITING]),
        known_to_hold=numbers_in(p, 0 if own else known & (cards[Zone.HAND] | cards[Zone.SET])),
        known_deck={place: card_in(p, slot).number for place, slot in deck if has(known, slot)},
    )


def _member(p: Player, member: Member) -> Face | None:
    if member.slot == NO_CARD:
        return None
    return Face(
        card_in(p, member.slot).number,
        named_hearts([member_value(member, kind) for kind in range(HEART_KINDS)], "wild"),
        cost=member_value(member, Stat.COST),
        blades=member_value(member, Stat.BLADES),
        waiting=bool(member.flags & Flag.WAITING),
        entered=bool(member.flags & Flag.ENTERED),
        energy=member.energy,
        under=numbers_in(p, member.under),
    )


def _faces(g: GameState, player: int, slots: int) -> list[Face]:
    p, db = g.players[player], tables()
    faces = []
    for slot in each(slots):
        card = card_in(p, slot)
        hearts = [card_value(g, db, player, slot, kind) for kind in range(HEART_KINDS)]
        if card.kind == "live":
            score = card_value(g, db, player, slot, Stat.SCORE)
            faces.append(Face(card.number, named_hearts(hearts, "any"), score=score))
        else:
            price = price_of(g, db, player, slot)
            faces.append(Face(card.number, named_hearts(hearts, "wild"), price, card.blades or 0))
    return faces

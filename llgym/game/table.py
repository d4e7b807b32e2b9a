"""The table as plain values, with only what a viewer may know. Replay files store these."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from llgym.cards.card import COLOURS
from llgym.core.codes import HEART_KINDS, NO_SCORE, SLOTS, Flag, Stat, Zone
from llgym.core.primitives import count, each
from llgym.engine.abilities.queries import active_energy, all_energy
from llgym.engine.observation.board import phase_of
from llgym.engine.state.card_sets import has
from llgym.engine.state.record import NO_CARD, Energy, GameState, Member, Player
from llgym.engine.state.stats import card_value, member_value, price_of, total_score, yell_size
from llgym.game.actions import card_in
from llgym.game.one_record import tables
from llgym.game.positions.writer import PHASES

Seat = Literal[0, 1]
Amount = Annotated[int, Meta(ge=-9999, le=9999)]
Count = Annotated[int, Meta(ge=0, le=SLOTS)]
Numbers = Annotated[list[str], Meta(max_length=SLOTS)]


class Face(Struct, omit_defaults=True):
    """A card with its values as they are now. A live's `hearts` are its needs."""

    card: str
    hearts: dict[str, Amount] = {}
    cost: Amount = 0
    blades: Amount = 0
    score: Amount = 0
    waiting: bool = False
    entered: bool = False
    energy: Count = 0
    under: Numbers = []


Faces = Annotated[list[Face], Meta(max_length=SLOTS)]


class Side(Struct, omit_defaults=True):
    stage: tuple[Face | None, Face | None, Face | None]
    energy: Count
    active_energy: Count
    hand_size: Count
    deck_size: Count
    blades: Amount  # how many cards a yell would reveal
    frozen_energy: Count = 0
    face_down_size: Count = 0
    score: Amount | None = None
    hand: Faces = []
    face_down: Faces = []
    live_zone: Faces = []
    yell: Numbers = []
    success: Numbers = []
    held: Numbers = []
    waiting_room: Numbers = []
    known_to_hold: Numbers = []
    known_deck: dict[int, str] = {}  # by place from the top, counting from 1

    def numbers(self) -> Iterator[str]:
        """Every card that is shown."""
        for face in filter(None, [*self.stage, *self.hand, *self.face_down, *self.live_zone]):
            yield from (face.card, *face.under)
        yield from self.yell + self.success + self.held + self.waiting_room + self.known_to_hold
        yield from self.known_deck.values()


class Board(Struct):
    turn: int
    phase: str
    first_player: Seat
    sides: tuple[Side, Side]


def board_of(g: GameState, viewer: int | None) -> Board:
    """With no viewer, both hands show."""
    sides = [_side(g, player, own=viewer in (player, None)) for player in range(2)]
    return Board(g.turn, PHASES[phase_of(g)], 1 if g.first else 0, (sides[0], sides[1]))


def named_hearts(counts: list[int], last: str) -> dict[str, int]:
    """`last` names the kind after the colours: "wild" on members, "any" in needs."""
    return {name: number for name, number in zip((*COLOURS, last), counts, strict=True) if number}


def hearts_text(hearts: dict[str, int]) -> str:
    return ", ".join(f"{number} {name}" for name, number in hearts.items()) or "no hearts"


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
        yell=_numbers(p, cards[Zone.YELL]),
        success=_numbers(p, cards[Zone.SUCCESS]),
        held=_numbers(p, cards[Zone.HELD]),
        waiting_room=_numbers(p, cards[Zone.WAITING]),
        known_to_hold=_numbers(p, 0 if own else known & (cards[Zone.HAND] | cards[Zone.SET])),
        known_deck={place: card_in(p, slot).number for place, slot in deck if has(known, slot)},
    )


def _numbers(p: Player, slots: int) -> list[str]:
    return [card_in(p, slot).number for slot in each(slots)]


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
        under=_numbers(p, member.under),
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

"""The table, with only what a viewer may know."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from llgym.core.codes import SLOTS

Seat = Literal[0, 1]
Amount = Annotated[int, Meta(ge=-9999, le=9999)]
Count = Annotated[int, Meta(ge=0, le=SLOTS)]
Numbers = Annotated[list[str], Meta(max_length=SLOTS)]
Icons = dict[str, Amount]  # counts of hearts by colour, and of the other icons of a yell


class Face(Struct, omit_defaults=True):
    """A card with its values as they are now. A live's `hearts` are its needs."""

    card: str
    hearts: Icons = {}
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


class Board(Struct):
    turn: int
    phase: str
    first_player: Seat
    sides: tuple[Side, Side]

    def numbers(self) -> set[str]:
        """Every card that is shown."""
        shown: set[str] = set()
        for side in self.sides:
            shown.update(side.yell, side.success, side.held, side.waiting_room, side.known_to_hold)
            shown.update(side.known_deck.values())
            for face in filter(None, [*side.stage, *side.hand, *side.face_down, *side.live_zone]):
                shown.add(face.card)
                if face.under:
                    shown.update(face.under)
        return shown


def seat(player: int) -> Seat:
    return 1 if player else 0

"""The keys of a position, with their types and defaults. docs/games.md gives their meanings."""

from typing import Annotated, Any

import msgspec

from llgym.cards.card import COLOURS
from llgym.core.codes import AREAS, ENERGY_CARDS, SLOTS
from llgym.engine.state.record import GROUPS, LOGGED_EVENTS, RECENT_CARDS, RECENT_TRIES, VALUE_LIMIT
from llgym.game.positions import vocabulary as words
from llgym.game.positions.checking import MAX_ENTRIES, at_most, between, one_of
from llgym.utils.messages import Message

Flag = Annotated[int, msgspec.Meta(ge=0, le=1, extra={"expected": Message("flag")})]
Seat = Annotated[int, between(0, 1)]
Whole = Annotated[int, between(0, VALUE_LIMIT)]
Signed = Annotated[int, between(-VALUE_LIMIT, VALUE_LIMIT)]
Gain = Annotated[int, between(-2 * VALUE_LIMIT, 2 * VALUE_LIMIT)]  # the distance from a base
EnergyCount = Annotated[int, between(0, ENERGY_CARDS)]
Area = Annotated[str, one_of(AREAS)]
Colour = Annotated[str, one_of(COLOURS)]
LiveResult = Annotated[str, one_of(words.RESULTS)]
Number = Annotated[str, msgspec.Meta(extra={"expected": Message("card_number")})]
Numbers = Annotated[list[Number], at_most(MAX_ENTRIES)]
Groups = Annotated[list[str], at_most(MAX_ENTRIES)]
Depths = Annotated[list[Whole], at_most(MAX_ENTRIES)]
Needs = dict[Annotated[str, one_of(words.NEEDS)], Whole]
# The type of each value depends on its key.
CardEffect = dict[Annotated[str, one_of(["cards", *words.CARD_EFFECTS])], Any]
_SHUFFLES = msgspec.Meta(
    pattern=r"\A[0-7][0-9a-f]{15}:[0-9]{1,9}\Z", extra={"expected": Message("shuffles")}
)


class Keys(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An object of a position. A key that is missing or null has its default."""


class AbilityName(Keys):
    of: Number
    index: Whole = 0


class Delayed(Keys):
    card: Number
    ability: AbilityName


class Recolouring(Keys):
    old: list[Colour]
    new: Colour


class BladeHeartGift(Keys):
    colour: Colour
    highest_cost: Whole


class DeckGroup(Keys):
    places: Depths = []
    also: Numbers = []


class Event(Keys):
    event: Annotated[str, one_of(words.EVENTS)]
    player: Seat
    card: Number | None = None
    number: Annotated[int, between(0, SLOTS)] = 0
    origin: Annotated[str, one_of(words.ORIGINS)] = "deck"
    destination: Annotated[str, one_of(words.WHEREABOUTS)] = "deck"


class Member(Keys):
    card: Number | None = None
    waiting: Flag = False
    entered: Flag = False
    moved: Flag = False
    baton_touch: Flag = False
    from_hand: Flag = False
    from_waiting_room: Flag = False
    under: Numbers = []
    energy_under: EnergyCount = 0
    gained: dict[Annotated[str, one_of(words.GAINS)], Gain] = {}
    moved_by: Groups = []
    readied_by: Numbers = []
    baton_from: Annotated[list[Number], at_most(2)] = []
    baton_cost: Whole = 0
    base_blades: Whole | None = None
    base_cost: Whole | None = None
    base_hearts: Number | None = None
    base_colour: Colour | None = None


class Side(Keys):
    deck: Numbers = []
    stage: list[Number | Member | None] = []
    live_zone: Numbers = []
    hand: Numbers = []
    face_down: Numbers = []
    success: Numbers = []
    yell: Numbers = []
    waiting_room: Numbers = []
    held: Numbers = []
    stage_state: dict[Area, Member] = {}

    energy: EnergyCount = 0
    active_energy: EnergyCount | None = None
    frozen_energy: EnergyCount = 0
    frozen_active_energy: EnergyCount = 0

    known_deck: Depths = []
    exposed_deck: Depths = []
    exposed: Numbers = []
    shown: Numbers = []
    out_of_sight: Numbers | None = None
    glimpsed: Numbers = []
    deck_groups: Annotated[list[DeckGroup], at_most(GROUPS)] = []
    recent: Annotated[list[Number], at_most(RECENT_CARDS)] = []
    copy_order: dict[Number, list[Annotated[int, between(1, SLOTS)]]] = {}

    result: LiveResult = "none"
    last_result: LiveResult = "none"
    refreshed: Flag = False
    energy_returned: Flag = False
    energy_readied_by: Groups = []
    members_readied_by: Groups = []
    entered: Numbers = []
    left_live_zone: Numbers = []
    entries: Whole | None = None
    live_zone_entries: Whole | None = None
    used: dict[Number, Annotated[list[Annotated[int, between(0, 3)]], at_most(2)]] = {}
    surplus: dict[Annotated[str, one_of(words.SURPLUS)], Whole] = {}

    effects: dict[Annotated[str, one_of(words.PLAYER_EFFECTS)], Signed] = {}
    yell_colour: Colour | None = None
    yell_gift: BladeHeartGift | None = None
    card_effects: Annotated[list[CardEffect], at_most(MAX_ENTRIES)] = []
    delayed: Annotated[list[Delayed], at_most(MAX_ENTRIES)] = []


class Position(Keys):
    turn: Annotated[int, between(1, 1_000_000)] = 1
    phase: Annotated[str, one_of(words.PHASE_STEPS)] = "main"
    first_player: Seat = 0
    to_move: Seat | None = None
    players: list[Side | None] = []
    picked: Numbers = []
    activations: Whole = 0
    tries: Annotated[list[Annotated[int, between(1, 2**31 - 1)]], at_most(RECENT_TRIES)] = []
    last_colour: Colour = COLOURS[0]
    events: Annotated[list[Event], at_most(LOGGED_EVENTS)] = []
    shuffles: Annotated[str, _SHUFFLES] | None = None
    version: int = words.VERSION
    in_progress: Any = None  # its shape depends on the version

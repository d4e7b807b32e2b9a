"""The words of a position, and the engine's codes that they stand for."""

from llgym.cards.card import COLOURS
from llgym.cards.catalogue import catalogue
from llgym.core.codes import TRACKED_GROUPS, Fact, Flag, Place, PlayerStat, Result, Stat, Zone
from llgym.core.primitives import count, each
from llgym.core.records import code_names
from llgym.engine.state.knowledge import Logged
from llgym.engine.state.printed import one_of_each
from llgym.engine.state.record import Player, Step

VERSION = 2

PHASE_STEPS = {
    "mulligan": Step.MULLIGAN,
    "main": Step.MAIN,
    "live_set": Step.SET,
    "performance": Step.REVEAL,
    "verdict": Step.SUCCESS,
}
PICKING_STEPS = (Step.SET_DOWN, Step.REDRAW)
# Copies of one card are counted in this order, after those on the stage and under its members.
# The deck comes last, so that the slots of the cards that a player sees say nothing of its order.
ZONES = {
    "live_zone": Zone.LIVE,
    "hand": Zone.HAND,
    "face_down": Zone.SET,
    "success": Zone.SUCCESS,
    "yell": Zone.YELL,
    "waiting_room": Zone.WAITING,
}
TURN_SETS = {"entered": Zone.ENTERED, "left_live_zone": Zone.LEFT_LIVE}
MEMBER_FLAGS = {
    "waiting": Flag.WAITING,
    "entered": Flag.ENTERED,
    "moved": Flag.MOVED,
    "baton_touch": Flag.BATON,
    "from_hand": Flag.FROM_HAND,
    "from_waiting_room": Flag.FROM_WAITING_ROOM,
}
_COLOUR_CODES = {colour: code for code, colour in enumerate(COLOURS)}
NEEDS = _COLOUR_CODES | {"any": Stat.WILD}
SURPLUS = _COLOUR_CODES | {"total": Stat.WILD}
GAINS = _COLOUR_CODES | {
    "wild": Stat.WILD,
    "blades": Stat.BLADES,
    "cost": Stat.COST,
    "score": Stat.SCORE,
    "kept_score": Stat.KEPT_SCORE,
    "stays_waiting": Stat.STAYS_WAITING,
    "shielded": Stat.SHIELDED,
    "no_live_start": Stat.NO_LIVE_START,
    "no_live_success": Stat.NO_LIVE_SUCCESS,
}
CARD_EFFECTS = (
    {name: stat for name, stat in GAINS.items() if name != "wild"}
    | NEEDS
    | {
        "discount": Stat.DISCOUNT,
        "unique_discount": Stat.UNIQUE_DISCOUNT,
        "unique_any": Stat.UNIQUE_ANY,
        "ability": Stat.GRANTED,
        "lent": Stat.LENT,
        "base_needs": Stat.BASE_NEEDS,
        "base_score": Stat.BASE_SCORE,
        "recoloured": Stat.RECOLOURED,
    }
)
PLAYER_EFFECTS = {
    "total_score": PlayerStat.TOTAL_SCORE,
    "yell_size": PlayerStat.YELL_SIZE,
    "set_limit": PlayerStat.SET_LIMIT,
    "cannot_live": PlayerStat.CANNOT_LIVE,
    "no_readying": PlayerStat.NO_READYING,
    "no_success_on_tie": PlayerStat.NO_SUCCESS_ON_TIE,
    "yell_from_bottom": PlayerStat.YELL_FROM_BOTTOM,
}
RESULTS = {
    "none": Result.NONE,
    "failed": Result.FAILED,
    "succeeded": Result.SUCCEEDED,
    "succeeded_exactly": Result.SUCCEEDED_EXACTLY,
}
RESULT_FACTS = {"result": Fact.RESULT, "last_result": Fact.LAST_RESULT}
BOOLEAN_FACTS = {"refreshed": Fact.REFRESHED, "energy_returned": Fact.ENERGY_RETURNED}
GROUP_FACTS = {
    "energy_readied_by": Fact.ENERGY_READIED_BY,
    "members_readied_by": Fact.MEMBERS_READIED_BY,
}
EVENTS = {name: code for code, name in code_names(Logged).items() if code}
ORIGINS = ZONES | {"deck": Zone.DECK, "stage": Zone.STAGE, "under": Zone.UNDER, "held": Zone.HELD}
WHEREABOUTS = ORIGINS | {
    "top": Place.TOP,
    "bottom": Place.BOTTOM,
    "shuffled_bottom": Place.SHUFFLED_BOTTOM,
}


def group_bits() -> dict[str, int]:
    """The bit that the compiled cards give each group."""
    groups = dict.fromkeys(group for card in catalogue().by_id.values() for group in card.groups)
    return {group: 1 << place for place, group in enumerate(list(groups)[:TRACKED_GROUPS])}


def seen_in_live_zone(p: Player) -> int:
    """The entries to the live zone this turn that its cards and those discarded from it show."""
    return count(p.cards[Zone.SET] | p.cards[Zone.LIVE] | p.cards[Zone.LEFT_LIVE])


def one_lost_copy_of_each(p: Player) -> int:
    """A copy of each card that has been shown, and of which the other player now sees none."""
    in_sight = {p.ids[slot] for slot in each(p.rival_knows)}
    return sum(1 << s for s in each(one_of_each(p, p.seen)) if p.ids[s] not in in_sight)


class Copies:
    """A player's cards as (number, slot), in the order in which copies are counted.

    A bare number means the first copy not yet named among those that a key can mean. "number#2"
    means the second copy of all.
    """

    def __init__(self, cards: list[tuple[str, int]]) -> None:
        self.slots: dict[str, list[int]] = {}
        for number, slot in cards:
            self.slots.setdefault(number, []).append(slot)
        self.numbers = {slot: number for number, slot in cards}

    def first(self, number: str, among: int) -> int | None:
        return next((slot for slot in self.slots.get(number, []) if among >> slot & 1), None)

    def names(self, slots: int, among: int) -> list[str]:
        names = []
        for slot, number in self.numbers.items():
            if slots >> slot & 1:
                bare = self.first(number, among) == slot
                names.append(number if bare else f"{number}#{self.slots[number].index(slot) + 1}")
                among &= ~(1 << slot)
        return names

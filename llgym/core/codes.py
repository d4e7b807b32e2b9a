"""The game's numbers and named codes, which the card compiler and the engine share."""

from llgym.core.records import codes

SLOTS = 60
DECK_SIZE = {"member": 48, "live": 12}
MAX_CARD_ID = 4095
ALL_SLOTS = (1 << SLOTS) - 1
COLOUR_COUNT = 7
HEART_KINDS = 8
CENTER = 1
AREAS = ("left", "center", "right")
ALL_AREAS = 0b111
ENERGY_CARDS = 12
NO_SCORE = -100  # the total of a player with no successful live, below every real one (Q47)


@codes
class Zone:
    """Where a card is. The sets from ENTERED on record this turn's history."""

    DECK, HAND, SET, STAGE, LIVE, SUCCESS, YELL, WAITING, UNDER, HELD = range(10)
    ENTERED, LEFT_LIVE = 10, 11


PLACES = 10  # the zones that are real places
CARD_SETS = 12


@codes
class Place:
    """Destinations in the deck, and flags on a destination."""

    TOP, BOTTOM, SHUFFLED_BOTTOM = range(16, 19)
    MASK = 31
    FROM_BOTTOM = 32
    OPENLY = 64


@codes
class Stat:
    """A card's numbers. 0 to 6 are the colours: a member's hearts or a live's needs."""

    WILD = 7  # on a live, the need for any colour
    BLADES, COST = 8, 9
    SCORE = 10  # on a member, what it adds to the total score
    KEPT_SCORE = 11  # the same, outlasting the live
    STAYS_WAITING, SHIELDED, NO_LIVE_START, NO_LIVE_SUCCESS = range(12, 16)

    # Given to cards only through the modifier list.
    DISCOUNT, UNIQUE_DISCOUNT, UNIQUE_ANY, GRANTED, LENT, BASE_NEEDS, BASE_SCORE = range(16, 23)

    # Derived.
    HEARTS, EXTRA_HEARTS, EXTRA_SCORE, COLOURS, YELL_ICONS, COST_BIT, CARD_ID = range(23, 30)
    BASE_BLADES, BASE_COST, FLAGS, AREA_BIT, FACING_BIT, ENERGY_UNDER = range(30, 36)
    BATON_COST, MOVED_BY, NOTED_COLOUR = range(36, 39)

    # Overwritten by SET_BASE only.
    BASE_HEARTS, BASE_COLOUR = 39, 40


STORED_STATS = 16


@codes
class Icon:
    """Yell icons after the colours."""

    WILD, COLOURLESS, DRAW, SCORE = range(7, 11)


@codes
class Flag:
    """Bits of a member's state."""

    WAITING, ENTERED, MOVED, BATON, FROM_HAND, FROM_WAITING_ROOM = (1 << n for n in range(6))


@codes
class Rule:
    """What effects change about a player."""

    TOTAL_SCORE, YELL_SIZE, SET_LIMIT, CANNOT_LIVE, NO_READYING = range(5)
    NO_SUCCESS_ON_TIE, YELL_FROM_BOTTOM, YELL_COLOUR = range(5, 8)


RULES = 8


@codes
class Fact:
    """Numbers about a player or the event being raised. The first HISTORY are stored."""

    ENTRIES, REFRESHED, ENERGY_RETURNED, ENERGY_READIED_BY, MEMBERS_READIED_BY = range(5)
    RESULT, LAST_RESULT = 5, 6
    ENERGY, ACTIVE_ENERGY, ENERGY_DECK, TOTAL_SCORE, YELL_SIZE, TURN = range(7, 13)
    IS_ACTIVE, IN_MAIN_PHASE, IN_LIVE_PHASE, OPEN_AREAS, EMPTY_AREAS = range(13, 18)
    EVENT, EVENT_CARDS, EVENT_DETAIL, EVENT_IS_THEIRS, CAUSE = range(18, 23)
    SURPLUS = 23  # plus a colour, or plus Stat.WILD for the whole surplus


HISTORY = 7


@codes
class Result:
    """How a player's live went."""

    NONE, FAILED, SUCCEEDED, SUCCEEDED_EXACTLY = range(4)


@codes
class Relation:
    BENEATH, ABOVE, BATON_FROM, BATON_TO = range(4)


@codes
class Facet:
    """Sets of tags that a card has. A card's NAME_PARTS are the names within its own."""

    NAME, GROUP, UNIT, NAME_PARTS = range(4)


TAGS = 4  # per facet


@codes
class Kind:
    """Bits for the keywords that an ability has."""

    ENTER, LIVE_START, LIVE_SUCCESS, ACTIVATED, CONSTANT, AUTO, ON_PLAY = (1 << n for n in range(7))


@codes
class Event:
    """Bits for what an automatic ability can wait for."""

    ENTER, MOVE, WAIT, DISCARD, TO_HAND, LIVE_PLACED, YELL = (1 << n for n in range(7))
    ENERGY_ADDED, ENERGY_PUT_UNDER, ENERGY_RETURNED = (1 << n for n in range(7, 10))
    RESOLVED, LIVE_SUCCESS = 1 << 10, 1 << 11


# An event about cards changing zone has their old zones, as bits, for its detail. One about a
# member has its area's bit and, from DETAIL_SHIFT on: whether it entered by baton touch, the area
# that it moved from, or the Kind of its ability that resolved.
DETAIL_SHIFT = 3
CAUSE_GROUPS = 8  # a cause is the ability's Kind bits, then its card's groups from this bit on


@codes
class Change:
    """Bits for what has changed, so that constant abilities are worked out only when it matters."""

    BOARD = 1  # which cards with constant abilities are where; all of them depend on it
    PILES = 2  # the deck, the hand, the yell and the waiting room
    ENERGY, SURPLUS, PHASE, LIVES = 4, 8, 16, 32
    VALUES = 64  # the numbers and states of cards that stayed where they were
    ALL = 127


@codes
class Trait:
    """Bits for what a card is and for abilities that never change."""

    LIVE, CONSTANT, ACTIVATED, LISTENS, REMOTE = (1 << n for n in range(5))
    CANNOT_SUCCEED, DOUBLE_BATON, PLAY_OPTION = (1 << n for n in range(5, 8))


@codes
class EnergyJob:
    """What an ENERGY instruction does. The first four take from the energy zone."""

    PAY, READY, RETURN, PUT_UNDER = range(4)
    ADD_ACTIVE, ADD_WAITING, ADD_FROZEN, ADD_UNDER, UNDER_TO_DECK, UNDER_TO_ZONE = range(4, 10)


@codes
class Pick:
    """Flags of a choice of cards."""

    UP_TO = 1
    DECLINABLE = 2  # all or none
    ORDERED = 4
    CONTINUES = 8  # adds to the cards just picked


@codes
class Answer:
    """The first action id of each block of answers that are not cards."""

    PASS, YES, OPTION, COLOUR, PLAYER, DECK_END = 0, 1, 2, 10, 17, 19
    AREA, ENERGY, NUMBER = 21, 27, 31


MAY_PASS = 64  # a flag on the Answer of an ASK
MAX_OPTIONS = 8


@codes
class Purpose:
    """What a decision is for, as observations and the heuristic see it."""

    OTHER, MULLIGAN, SET, KEEP, TAKE, DISCARD, TO_TOP, TO_BOTTOM = range(8)
    BOOST, WAIT, READY, PLAY, MOVE, REVEAL, PAY, RETIRE = range(8, 16)


@codes
class Does:
    """Bits for what an ability's script contains."""

    PAYS, DISCARDS, WAITS, RETIRES, DRAWS, LOOKS, RECOVERS, MILLS = (1 << n for n in range(8))
    HEARTS, BLADES, SCORE, NEEDS, ENERGY, HINDERS, PLAYS, MOVES = (1 << n for n in range(8, 16))

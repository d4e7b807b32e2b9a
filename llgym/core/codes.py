"""The game's numbers and named codes, which the card compiler and the engine share.

A code that is given by `auto` can go anywhere in its list. The numbers that are written out are
bits, or are fixed by observations and action ids, and never change.
"""

from llgym.core.records import auto, code_count, codes

SLOTS = 60
DECK_SIZE = {"member": 48, "live": 12}
MAX_COPIES = 4
MAX_CARD_ID = 4095
MAX_PRINTED_VALUE = 30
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
    """Where a card is, then sets of cards that record this turn's history."""

    DECK, HAND, SET, STAGE, LIVE, SUCCESS, YELL, WAITING, UNDER, HELD = range(10)
    ENTERED = auto()
    LEFT_LIVE = auto()


PLACES = Zone.HELD + 1  # the zones that are real places
CARD_SETS = code_count(Zone)


@codes
class Place:
    """Destinations in the deck, and flags on a destination."""

    TOP, BOTTOM, SHUFFLED_BOTTOM = range(16, 19)
    IN_DECK = 16  # the bit that these three have, and no Zone has
    MASK = 31
    FROM_BOTTOM = 32
    OPENLY = 64


assert CARD_SETS <= Place.IN_DECK


@codes
class StatFamily:
    """Where a Stat is kept."""

    STORED = 0  # in a member's `values`; for other cards, in the list of modifiers
    LISTED = 32  # only in the list of modifiers
    CODED = 48  # the same, with a code in place of an amount
    DERIVED = 64  # nowhere: `derived_stat` works it out, or `set_base` overwrites it


@codes
class Stat:
    """A card's numbers. A colour is a member's hearts or a live's needs."""

    PINK, RED, YELLOW, GREEN, BLUE, PURPLE, ORANGE = range(COLOUR_COUNT)
    WILD = 7  # on a live, the need for any colour
    BLADES, COST = 8, 9
    SCORE = 10  # on a member, what it adds to the total score
    KEPT_SCORE = 11  # the same, outlasting the live
    STAYS_WAITING, SHIELDED, NO_LIVE_START, NO_LIVE_SUCCESS = range(12, 16)

    DISCOUNT = auto(StatFamily.LISTED)
    UNIQUE_DISCOUNT = auto(StatFamily.LISTED)
    UNIQUE_ANY = auto(StatFamily.LISTED)
    UNPLAYABLE = auto(StatFamily.LISTED)
    NO_ACTIVATING = auto(StatFamily.LISTED)
    SCORE_BONUS = auto(StatFamily.LISTED)  # part of COUNTED_SCORE only
    BASE_BLADE_CHANGE = auto(StatFamily.LISTED)  # by a constant ability; part of BASE_BLADES only

    GRANTED = auto(StatFamily.CODED)
    LENT = auto(StatFamily.CODED)
    BASE_NEEDS = auto(StatFamily.CODED)
    BASE_SCORE = auto(StatFamily.CODED)
    RECOLOURED = auto(StatFamily.CODED)  # colours as bits, plus RECOLOUR_STEP times their new one
    BATON_BONUS = auto(StatFamily.CODED)  # a table of newcomers, plus MAX_FILTERS times the bonus
    ENTRANTS_WAIT = auto(StatFamily.CODED)  # a table of those who enter the facing area waiting

    HEARTS = auto(StatFamily.DERIVED)
    EXTRA_HEARTS = auto(StatFamily.DERIVED)
    EXTRA_SCORE = auto(StatFamily.DERIVED)
    COLOURS = auto(StatFamily.DERIVED)
    YELL_ICONS = auto(StatFamily.DERIVED)
    COST_BIT = auto(StatFamily.DERIVED)
    CARD_ID = auto(StatFamily.DERIVED)
    BASE_BLADES = auto(StatFamily.DERIVED)
    PRINTED_BLADES = auto(StatFamily.DERIVED)
    BASE_COST = auto(StatFamily.DERIVED)
    BASE_HEARTS = auto(StatFamily.DERIVED)
    BASE_COLOUR = auto(StatFamily.DERIVED)
    FLAGS = auto(StatFamily.DERIVED)
    AREA_BIT = auto(StatFamily.DERIVED)
    FACING_BIT = auto(StatFamily.DERIVED)
    ENERGY_UNDER = auto(StatFamily.DERIVED)
    BATON_COST = auto(StatFamily.DERIVED)
    MOVED_BY = auto(StatFamily.DERIVED)
    NOTED_COLOUR = auto(StatFamily.DERIVED)
    BASE_HEART_COUNT = auto(StatFamily.DERIVED)
    COUNTED_SCORE = auto(StatFamily.DERIVED)  # in a success zone's total, for its owner's effects
    KEYWORDS = auto(StatFamily.DERIVED)  # the Kinds of its printed, gained and lent abilities


STORED_STATS = code_count(Stat, below=StatFamily.LISTED)
RECOLOUR_STEP = 1 << COLOUR_COUNT


@codes
class Icon:
    """Yell icons after the colours."""

    WILD, COLOURLESS, DRAW, SCORE = range(7, 11)


ICON_KINDS = code_count(Icon)


@codes
class Flag:
    """Bits of a member's state."""

    WAITING, ENTERED, MOVED, BATON, FROM_HAND, FROM_WAITING_ROOM = (1 << n for n in range(6))
    SILENT = 64  # only while it enters: its enter abilities do not trigger


@codes
class PlayerStat:
    """What effects change about a player."""

    TOTAL_SCORE = auto()
    YELL_SIZE = auto()
    SET_LIMIT = auto()
    CANNOT_LIVE = auto()
    NO_READYING = auto()
    NO_SUCCESS_ON_TIE = auto()
    YELL_FROM_BOTTOM = auto()
    YELL_COLOUR = auto()
    GIFT_COLOUR = auto()  # 1 + the colour of the blade heart that cheap members gain in a yell
    GIFT_COST = auto()  # the highest cost of those members


PLAYER_STATS = code_count(PlayerStat)


@codes
class FactFamily:
    """Where a Fact comes from."""

    STORED = 0  # a player's `history`, which is cleared each turn
    DERIVED = 32  # `queries.fact` works it out
    SURPLUS = 128  # a player's `surplus`


@codes
class Fact:
    """Numbers about a player or the event being raised."""

    ENTRIES = auto(FactFamily.STORED)
    REFRESHED = auto(FactFamily.STORED)
    ENERGY_RETURNED = auto(FactFamily.STORED)
    ENERGY_READIED_BY = auto(FactFamily.STORED)
    MEMBERS_READIED_BY = auto(FactFamily.STORED)
    RESULT = auto(FactFamily.STORED)
    LAST_RESULT = auto(FactFamily.STORED)
    LIVE_ZONE_ENTRIES = auto(FactFamily.STORED)

    ENERGY = auto(FactFamily.DERIVED)
    ACTIVE_ENERGY = auto(FactFamily.DERIVED)
    ENERGY_DECK = auto(FactFamily.DERIVED)
    TOTAL_SCORE = auto(FactFamily.DERIVED)
    YELL_SIZE = auto(FactFamily.DERIVED)
    TURN = auto(FactFamily.DERIVED)
    IS_ACTIVE = auto(FactFamily.DERIVED)
    IN_MAIN_PHASE = auto(FactFamily.DERIVED)
    IN_LIVE_PHASE = auto(FactFamily.DERIVED)
    OPEN_AREAS = auto(FactFamily.DERIVED)
    EMPTY_AREAS = auto(FactFamily.DERIVED)
    EVENT = auto(FactFamily.DERIVED)
    EVENT_CARDS = auto(FactFamily.DERIVED)
    EVENT_DETAIL = auto(FactFamily.DERIVED)
    EVENT_IS_THEIRS = auto(FactFamily.DERIVED)
    CAUSE = auto(FactFamily.DERIVED)
    CAUSING_CARD = auto(FactFamily.DERIVED)

    SURPLUS = auto(FactFamily.SURPLUS)  # plus a colour, or plus Stat.WILD for the whole surplus


HISTORY = code_count(Fact, below=FactFamily.DERIVED)


@codes
class Result:
    """How a player's live went."""

    NONE, FAILED, SUCCEEDED, SUCCEEDED_EXACTLY = range(4)


@codes
class Relation:
    BENEATH = auto()
    ABOVE = auto()
    BATON_FROM = auto()
    BATON_TO = auto()
    READIERS = auto()  # the cards whose effects readied these members this turn
    READIED = auto()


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
    TO_DECK, TO_SUCCESS, TO_UNDER = (1 << n for n in range(12, 15))


# An event about cards changing zone has their old zones, as bits, for its detail. One about a
# member has its area's bit and, from DETAIL_SHIFT on: whether it entered by baton touch, the area
# that it moved from, or the Kind of its ability that resolved.
DETAIL_SHIFT = 3
BY_REFRESH = 1 << PLACES  # in the detail of TO_DECK
CAUSE_GROUPS = 8  # a cause is the ability's Kind bits, then its card's groups from this bit on
TRACKED_GROUPS = 15  # the first groups, in card id order, have such a bit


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
    CANNOT_SUCCEED, DOUBLE_BATON, PLAY_OPTION, DISCOUNTS = (1 << n for n in range(5, 9))


@codes
class Layer:
    """The order in which constant abilities apply, so that each sees what it depends on."""

    SCORES_AND_ABILITIES, COSTS_AND_NEEDS, HEARTS_AND_RULES, BLADES_BY_HEARTS, TOTALS = range(5)


NO_LAYER = -1


@codes
class EnergyJob:
    """What an ENERGY instruction does."""

    PAY = auto()
    READY = auto()
    RETURN = auto()
    PUT_UNDER = auto()
    ADD_ACTIVE = auto()
    ADD_WAITING = auto()
    ADD_FROZEN = auto()
    ADD_UNDER = auto()
    UNDER_TO_DECK = auto()
    UNDER_TO_ZONE = auto()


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
# The guard of a play option gives 1 more than its saving and, from this bit on, the areas of the
# members that its cost can make wait.
OPTION_AREAS_SHIFT = 8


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

"""One game as one fixed-size record, with no pointers: copying its bytes copies the game."""

from ctypes import c_int8, c_int16, c_int32, c_int64, sizeof
from typing import Annotated

from llgym.core.codes import (
    CARD_SETS,
    HEART_KINDS,
    HISTORY,
    ICON_KINDS,
    PLAYER_STATS,
    SLOTS,
    STORED_STATS,
)
from llgym.core.opcodes import REGISTERS
from llgym.core.primitives import CACHE_LINE
from llgym.core.records import I8, I16, I32, I64, Record, auto, bit_set, code_count, codes, record

NO_CARD = -1
NOBODY = -1
MAX_TRIGGERS = 32
MAX_SUBJECTS = 6
MAX_MODIFIERS = 22
MAX_ORDERED = 12
RECENT_CARDS = 8
RECENT_TRIES = 4
GROUPS = 2
LOGGED_EVENTS = 16
VALUE_LIMIT = 99  # sums of effects saturate here

# Actions come in blocks. Block 0 holds the answers that are not cards.
BLOCK_SIZE = 64
PICK_BLOCK, PLAY_BLOCK, ACTIVATE_BLOCK, RIVAL_BLOCK, ACTION_BLOCKS = 1, 2, 5, 6, 7
ACTION_COUNT = BLOCK_SIZE * ACTION_BLOCKS


@codes
class Step:
    """What the turn does next. Seeded agents hash these numbers, so a new step takes `auto()`."""

    TURN_START, MAIN, SET, REVEAL, LIVE_START, YELL, HEART_CHECK = range(7)
    PERFORMED, SUCCESS, VERDICT, TURN_END = range(7, 11)
    MULLIGAN, REDRAW, SET_DOWN, KEEP, SUBSTITUTE, PLACE = range(11, 17)
    SURPLUS = auto()


PERFORMANCE_STEPS = bit_set(
    Step.REVEAL, Step.LIVE_START, Step.YELL, Step.HEART_CHECK, Step.PERFORMED
)
# The steps of the phases that both players share.
SHARED_STEPS = bit_set(Step.SET, Step.SUCCESS, Step.VERDICT, Step.TURN_END)
# The steps that a check timing comes before.
CHECKED_STEPS = bit_set(Step.TURN_START, Step.MAIN) | PERFORMANCE_STEPS | SHARED_STEPS
STEPS_OUTSIDE_LIVES = bit_set(Step.MULLIGAN, Step.REDRAW, Step.TURN_START, Step.MAIN)


@codes
class Prompt:
    """The kinds of decision, as observations number them."""

    NONE, MAIN, CARDS, TRIGGER, WHICH_ACTIVATED, WHICH_TRIGGER, USE_TRIGGER, ENERGY = range(8)
    YES_NO, OPTION, COLOUR, PLAYER, DECK_END, AREA, NUMBER, BATON = range(8, 16)


# The decisions whose answer goes to `result`, counted from `answer_base`.
RESULT_PROMPTS = bit_set(
    Prompt.YES_NO,
    Prompt.OPTION,
    Prompt.COLOUR,
    Prompt.PLAYER,
    Prompt.DECK_END,
    Prompt.AREA,
    Prompt.NUMBER,
    Prompt.BATON,
)


@codes
class Status:
    PLAYING, OVER, TRUNCATED = range(3)


@codes
class Fault:
    """Why a game could not go on."""

    NONE, TOO_MANY_TRIGGERS, TOO_MANY_MODIFIERS, TOO_MANY_ORDERED, BROKEN_INVARIANT = range(5)
    ACTION_OUT_OF_RANGE, ILLEGAL_ACTION, NEEDS_RESET, NO_DECISION = range(5, 9)
    UNHANDLED_INSTRUCTION = auto()  # the engine has no case for an opcode, or for its argument
    LIST_LACKS_CARD = auto()  # a guessed list; the card's id takes the place of the action


@codes
class Energy:
    """Kinds of energy card. A frozen one sits out the next active phase."""

    ACTIVE, WAITING, FROZEN_ACTIVE, FROZEN_WAITING = range(4)


ENERGY_KINDS = code_count(Energy)
WAITING_BIT = Energy.WAITING  # the difference between an active kind and its waiting twin


@codes
class PlayStep:
    """What playing a member does next."""

    NONE, OPTION, TAKE_OPTION, BATON, SECOND_BATON, PAY, ENTER = range(7)


@record
class Member(Record):
    values: Annotated[list[int], c_int8 * STORED_STATS]  # the base, plus what has resolved
    aura: Annotated[list[int], c_int8 * STORED_STATS]  # from constant abilities
    under: I64
    readied_by: I64  # its owner's cards whose effects readied it this turn
    slot: I8
    flags: I8
    energy: I8
    base_blades: I8
    base_cost: I8
    base_colour: I8  # 0, or one more than the colour that all base hearts have become
    baton_from: Annotated[list[int], c_int8 * 2]
    card: I16  # its id, or 0
    base_hearts: I16  # the id of the card whose hearts are the base
    moved_by: I16  # the groups of its owner's cards whose effects moved it this turn
    baton_cost: I8


MEMBER_BYTES = sizeof(Member)
assert MEMBER_BYTES == 64


@record
class Player(Record):
    cards: Annotated[list[int], c_int64 * CARD_SETS]  # by Zone
    owner_knows: I64  # cards whose place in the deck is known
    rival_knows: I64  # the same, and cards known to be in the hand or face down
    seen: I64  # these three are explained in knowledge.py
    group_places: Annotated[list[int], c_int64 * GROUPS]
    group_cards: Annotated[list[int], c_int64 * GROUPS]
    lives: I64  # these eight, `listed`, and all after `deck` follow from `ids`
    constants: I64
    activated: I64
    listeners: I64
    remote: I64
    first_copies: I64  # a card's copies have neighbouring slots
    oddly_priced: I64  # members with a play option or a double baton touch
    at_lives: I64  # cards with a live start or a live success ability
    used: Annotated[list[int], c_int64 * 4]  # two counters, each a Gray code of two bits
    members: Annotated[list[Member], Member * 3]
    rules: Annotated[list[int], c_int8 * PLAYER_STATS]
    aura: Annotated[list[int], c_int8 * PLAYER_STATS]
    surplus: Annotated[list[int], c_int8 * HEART_KINDS]
    recent: Annotated[list[int], c_int8 * RECENT_CARDS]  # last played or performed, newest first
    history: Annotated[list[int], c_int16 * HISTORY]
    energy: Annotated[list[int], c_int8 * ENERGY_KINDS]
    energy_deck: I8
    loose_energy: I8  # its member has left; it goes at the next check timing (10.5.4)
    yell_score: I8
    deck_size: I8
    listed: Annotated[list[int], c_int8 * SLOTS]  # 1 more than a printed cost, or than all needs
    ids: Annotated[list[int], c_int16 * SLOTS]  # ascending; 0 in the slots that a position lacks
    deck: Annotated[list[int], c_int8 * SLOTS]  # bottom card first
    list_score: I16  # these two are sums over its lives
    list_needs: I16
    with_icon: Annotated[list[int], c_int64 * ICON_KINDS]  # by colour, then by Icon
    icon_twice: I64  # the cards whose two icons are alike


assert sizeof(Player) == 840
HISTORY_BYTES, USED_BYTES = (sizeof(getattr(Player(), name)) for name in ("history", "used"))


@record
class Trigger(Record):
    ability: I16
    source: I8  # the card that has the ability, as a `card_ref`
    subject: I8  # 0 for none, 1 + a `card_ref` for one card, or -1 - its place in `subjects`
    repeats: I8
    flags: I8


TRIGGER_BYTES = sizeof(Trigger)
assert TRIGGER_BYTES == 6


@codes
class TriggerFlag:
    GONE = 1  # its holder has left, so a card that comes back is not "this" (Q59)
    DORMANT = 2  # waits for the opponent's live to start
    UNPAID = 4  # its cost is waived


@record
class Choice(Record):
    """A choice of cards in progress."""

    candidates: Annotated[list[int], c_int64 * 2]  # by owner
    picked: I64
    left: I8
    flags: I8
    ordered: I8
    order: Annotated[list[int], c_int8 * MAX_ORDERED]


@record
class Play(Record):
    """A member being played."""

    step: I8
    slot: I8
    area: I8
    price: I8
    batons: I8  # areas, as bits


@record
class Episode(Record):
    """What an environment keeps about the game."""

    seed: I64
    number: I32
    steps: I32
    replies: I32  # the opponent's decisions since the last step
    rolls: I32  # draws by built-in players, apart from the shuffles
    first_turn: I32
    paid_turn: I32
    first_lead: I8
    paid_lead: I8
    actor: I8
    opening: I8  # dealt, and the caller has not yet been asked
    scenario: I8
    opener: I8  # the first player of its first turn


@record
class GameState(Record):
    legal: Annotated[list[int], c_int64 * ACTION_BLOCKS]
    prompt: I8
    purpose: I8
    to_move: I8
    status: I8
    step: I8
    first: I8
    actor: I8  # whose part of the turn this is
    stale: I8  # the Change bits since constant effects were worked out

    key: I64
    draws: I32
    turn: I32
    turn_limit: I32
    winner: I8
    fault: I8
    keepers: I8  # the players who may place a live, as bits
    placers: I8
    needs_check: I8
    watched: I8  # the Change bits that the constant abilities at work depend on
    trigger_count: I8
    dormant_count: I8
    lasting_count: I8  # modifiers that resolved; those of constant abilities follow them
    modifier_count: I8
    play: Play
    energy_job: I8
    energy_player: I8
    energy_left: I8
    energy_area: I8
    answer_base: I8

    pc: I16  # of the ability that is resolving, or 0
    ability: I16
    controller: I8
    source: I8
    holder: I8  # NO_CARD once it has left
    holder_area: I8  # as a bit, when the ability began
    noted_colour: I8
    noted_player: I8
    event_player: I8
    activations: I8  # in this main phase
    event: I16
    event_detail: I16
    event_cards: I64
    result: I64  # the resolving ability's accumulator, where answers arrive too
    checksums: I64  # of its seal, or 0
    fetch_next: I64  # see ahead.py; both are 0 outside a CPU's step
    fetch_limit: I64
    choice: Choice
    episode: Episode
    log: Annotated[list[int], c_int32 * LOGGED_EVENTS]  # public events, newest first
    players: Annotated[list[Player], Player * 2]
    registers: Annotated[list[int], c_int64 * REGISTERS]
    modifier_stats: Annotated[list[int], c_int8 * MAX_MODIFIERS]
    modifier_amounts: Annotated[list[int], c_int16 * MAX_MODIFIERS]
    modifier_cards: Annotated[list[int], c_int64 * MAX_MODIFIERS]
    triggers: Annotated[list[Trigger], Trigger * MAX_TRIGGERS]
    subjects: Annotated[list[int], c_int64 * MAX_SUBJECTS]
    tries: Annotated[list[int], c_int32 * RECENT_TRIES]  # see rules/repetition.py; newest first


GAME_BYTES = sizeof(GameState)
assert GAME_BYTES == 41 * CACHE_LINE

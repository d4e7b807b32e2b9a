"""The instructions that scripts compile to.

The interpreter has an accumulator and a few registers. Each holds a number or a card set: bit `s`
stands for slot `s`, and bit 60 for the owner. An empty set is always 0. An instruction's value,
`v` below, is its register plus its constant; register 0 always holds 0.
"""

from llgym.core.records import auto, codes

SUBJECT_REGISTER = 1
QUERY_REGISTERS = 12  # guards and constants use these, and leave a suspended ability's alone
REGISTERS = 17


@codes
class Family:
    """The high bits of an opcode, which name the function that carries it out."""

    # Queries change only the accumulator, the registers and what has been noted.
    BASIC = 0x00  # queries.outcome
    ARITHMETIC = 0x20  # likewise
    MEASURE = 0x40  # queries.measure; `arg` is a Stat
    INSPECT = 0x60  # queries.inspect
    # The rest have the EFFECT bit.
    CONTROL = 0x80  # interpreter.run_ability
    QUESTION = 0xA0  # interpreter.put_question
    ON_PLAYER = 0xC0  # interpreter.take_effect
    ON_CARDS = 0xE0  # interpreter.affect_cards; skipped when there are no cards


FAMILY_BITS = 0xE0
EFFECT = 0x80


@codes
class Op:
    """Instructions. Stored positions name them, so their order and numbers are free to change."""

    LOAD = auto(Family.BASIC)
    STORE = auto(Family.BASIC)  # in register `arg`
    JUMP = auto(Family.BASIC)
    JUMP_UNLESS = auto(Family.BASIC)
    ZONE = auto(Family.BASIC)  # the cards in zone `arg`
    THIS = auto(Family.BASIC)  # the holder, unless it has left; with `arg`, wherever it is
    COUNT = auto(Family.BASIC)  # with `arg`, a card in the success zone may count twice
    FILTER = auto(Family.BASIC)  # by table `arg`; cards that gained a blade heart by v, if not 0
    FACT = auto(Family.BASIC)
    NOTE_COLOUR = auto(Family.BASIC)
    NOTE_PLAYER = auto(Family.BASIC)

    ADD = auto(Family.ARITHMETIC)
    SUBTRACT = auto(Family.ARITHMETIC)
    MULTIPLY = auto(Family.ARITHMETIC)
    DIVIDE = auto(Family.ARITHMETIC)
    MIN = auto(Family.ARITHMETIC)
    MAX = auto(Family.ARITHMETIC)
    SHIFT = auto(Family.ARITHMETIC)
    AT_LEAST = auto(Family.ARITHMETIC)
    AT_MOST = auto(Family.ARITHMETIC)
    EQUAL = auto(Family.ARITHMETIC)
    BOTH = auto(Family.ARITHMETIC)
    EITHER = auto(Family.ARITHMETIC)
    WITHOUT = auto(Family.ARITHMETIC)
    FIRST = auto(Family.ARITHMETIC)

    WHERE_AT_LEAST = auto(Family.MEASURE)  # these three compare each card's stat with v
    WHERE_AT_MOST = auto(Family.MEASURE)
    WHERE_ANY = auto(Family.MEASURE)
    SUM = auto(Family.MEASURE)
    HIGHEST = auto(Family.MEASURE)
    LOWEST = auto(Family.MEASURE)
    UNION = auto(Family.MEASURE)

    RELATED = auto(Family.INSPECT)  # the cards in Relation `arg` to these
    DISTINCT = auto(Family.INSPECT)  # these five go by Facet `arg`
    EXTENDING = auto(Family.INSPECT)
    SHARING = auto(Family.INSPECT)
    COMMONEST = auto(Family.INSPECT)
    TAG_COUNT = auto(Family.INSPECT)
    ABILITIES = auto(Family.INSPECT)  # which of this card's abilities, as bits, are of Kind `arg`

    END = auto(Family.CONTROL)
    DECLINE = auto(Family.CONTROL)  # end without having been played: no use is spent (Q233, Q227)
    REFRESH = auto(Family.CONTROL)  # bring constant effects up to date

    CHOOSE = auto(Family.QUESTION)  # v of these cards, as Pick flags `arg` say
    CHOOSE_EITHER = auto(Family.QUESTION)  # one of these cards or of the other player's v
    ASK = auto(Family.QUESTION)  # for one of these answers, from Answer `arg` on, about cards v

    TAKE = auto(Family.ON_PLAYER)  # v cards from the deck to zone `arg`
    LOOK = auto(Family.ON_PLAYER)  # at v cards of the deck
    GIVE_PLAYER = auto(Family.ON_PLAYER)
    ENERGY = auto(Family.ON_PLAYER)
    ARRANGE = auto(Family.ON_PLAYER)
    DELAY = auto(Family.ON_PLAYER)
    YELL = auto(Family.ON_PLAYER)
    SUBSTITUTE = auto(Family.ON_PLAYER)
    LOSE_SURPLUS = auto(Family.ON_PLAYER)

    MOVE = auto(Family.ON_CARDS)  # to Zone or Place `arg`
    REVEAL = auto(Family.ON_CARDS)
    SAMPLE = auto(Family.ON_CARDS)
    GIVE = auto(Family.ON_CARDS)
    SET_BASE = auto(Family.ON_CARDS)
    WAIT = auto(Family.ON_CARDS)
    READY = auto(Family.ON_CARDS)
    ENTER = auto(Family.ON_CARDS)
    REPOSITION = auto(Family.ON_CARDS)
    FIRE = auto(Family.ON_CARDS)
    BORROW = auto(Family.ON_CARDS)  # trigger this card's ability v as the holder's own, unpaid


@codes
class Who:
    """The player of an instruction."""

    YOU, OPPONENT, NOTED = range(3)

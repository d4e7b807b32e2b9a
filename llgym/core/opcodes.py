"""The instructions that scripts compile to.

The interpreter has an accumulator and a few registers. Each holds a number or a card set: bit `s`
stands for slot `s`, and bit 60 for the owner. An empty set is always 0. An instruction's value,
`v` below, is its register plus its constant; register 0 always holds 0.
"""

from llgym.core.records import codes

SUBJECT_REGISTER = 1
QUERY_REGISTERS = 12  # guards and constants use these, and leave a suspended ability's alone
REGISTERS = 17


@codes
class Op:
    """Instructions. Those before END change only the accumulator and the registers."""

    LOAD, STORE, ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, SHIFT = range(9)
    AT_LEAST, AT_MOST, EQUAL, JUMP, JUMP_UNLESS = range(9, 14)
    BOTH, EITHER, WITHOUT, COUNT, FIRST = range(14, 19)
    ZONE = 19  # the cards in zone `arg`
    THIS = 20  # the ability's holder, unless it has left; with `arg`, wherever it is
    FILTER = 21  # keep the cards in printed-value table `arg`
    WHERE_AT_LEAST, WHERE_AT_MOST, WHERE_ANY = range(22, 25)  # compare stat `arg` with v
    SUM, HIGHEST, LOWEST, UNION = range(25, 29)  # of stat `arg`
    RELATED = 29  # the cards in Relation `arg` to these
    FACT = 30
    DISTINCT, EXTENDING, SHARING, COMMONEST, TAG_COUNT = range(31, 36)  # by Facet `arg`
    ABILITIES = 36  # which of this card's abilities, as bits, are of Kind `arg`
    NOTE_COLOUR, NOTE_PLAYER = 37, 38

    END = 39
    DECLINE = 40  # end without having been played: no use is spent (Q233, Q227)
    REFRESH = 41  # bring constant effects up to date
    CHOOSE = 42  # v of these cards, as Pick flags `arg` say
    CHOOSE_EITHER = 43  # one of these cards or of the other player's v
    ASK = 44  # for one of these answers, counted from Answer `arg`, about cards v
    TAKE = 45  # v cards from the deck to zone `arg`
    MOVE = 46  # these cards to Zone or Place `arg`
    LOOK = 47  # at v cards of the deck
    REVEAL, SAMPLE, GIVE, GIVE_PLAYER, SET_BASE, WAIT, READY, ENERGY = range(48, 56)
    ENTER, REPOSITION, ARRANGE, FIRE, DELAY, YELL, SUBSTITUTE, LOSE_SURPLUS = range(56, 64)


@codes
class Who:
    """The player of an instruction."""

    YOU, OPPONENT, NOTED = range(3)

"""What an instruction reads and changes, coarsely.

Two abilities can resolve in either order if neither changes what the other reads. Effects that only
add to a number change it without reading it. A decision reads NEWS, since a player may want to see
cards, or the opponent's choice, before deciding.
"""

from llgym.cards.language.nodes import Do, Node, Recall
from llgym.core.codes import Change, Fact, FactFamily, Place, PlayerStat, Stat, Zone
from llgym.core.opcodes import EFFECT, FAMILY_BITS, Family, Op, Who

HAND, PILES, STAGE, LIVES, ENERGY, VALUES, SCORES, NEWS = (1 << n for n in range(8))
BOARD = HAND | STAGE | LIVES | ENERGY  # all that constant abilities depend on
_ZONES = {Zone.HAND: HAND, Zone.DECK: PILES, Zone.WAITING: PILES, Zone.HELD: PILES}
_ZONES |= dict.fromkeys((Zone.STAGE, Zone.UNDER, Zone.ENTERED), STAGE)
_PLACEMENT = (Stat.FLAGS, Stat.AREA_BIT, Stat.FACING_BIT, Stat.MOVED_BY, Stat.BATON_COST)
_NARROWING = (Op.FILTER, Op.WHERE_AT_LEAST, Op.WHERE_AT_MOST, Op.WHERE_ANY)
_SCORES = (Stat.SCORE, Stat.EXTRA_SCORE, Stat.COUNTED_SCORE)
_UNCHANGING = (Stat.BASE_COST, Stat.PRINTED_BLADES, Stat.CARD_ID)
_ENERGY_FACTS = (Fact.ENERGY, Fact.ACTIVE_ENERGY, Fact.ENERGY_DECK, Fact.ENERGY_RETURNED)


def _has_printed_values(cards: "Node | None") -> bool:
    if isinstance(cards, Recall):
        return cards.name in ("rest", "looked", "milled")
    if not isinstance(cards, Do):
        return False
    if cards.op == Op.ZONE:
        return cards.arg in (Zone.WAITING, Zone.YELL, Zone.HELD)
    return cards.op in _NARROWING and _has_printed_values(cards.cards)


def reads_values(node: Do) -> bool:
    """Whether constant abilities have to be up to date for this instruction."""
    if node.op & FAMILY_BITS == Family.MEASURE:
        return node.arg not in (*_PLACEMENT, *_UNCHANGING) and not _has_printed_values(node.cards)
    if node.op == Op.FACT:
        return node.arg in (Fact.TOTAL_SCORE, Fact.YELL_SIZE)
    return node.op in (Op.YELL, Op.ENTER, Op.FIRE)


def resources(node: Do, who: int) -> tuple[int, int]:
    """What the instruction reads, and what it changes."""
    op, arg = node.op, node.arg
    if op == Op.ZONE:
        return _ZONES.get(arg, LIVES), 0
    if op == Op.FACT and arg == Fact.TOTAL_SCORE:
        return SCORES | VALUES | BOARD, 0
    if op == Op.FACT and arg & FactFamily.SURPLUS:
        return SCORES, 0
    if op == Op.FACT:
        return ENERGY if arg in _ENERGY_FACTS else STAGE | ENERGY | PILES | VALUES, 0
    if not op & EFFECT and reads_values(node):
        return BOARD | (SCORES if arg in _SCORES else VALUES), 0
    if op == Op.RELATED or (op & FAMILY_BITS == Family.MEASURE and arg in _PLACEMENT):
        return STAGE, 0
    if op & FAMILY_BITS == Family.QUESTION:
        return NEWS, NEWS * (who != Who.YOU)
    if op == Op.GIVE and arg in (Stat.SCORE, Stat.KEPT_SCORE):
        return 0, SCORES
    if op == Op.GIVE:
        overwrites = arg in (Stat.BASE_NEEDS, Stat.BASE_SCORE)
        return VALUES * overwrites, VALUES | SCORES * overwrites
    if op == Op.GIVE_PLAYER:
        return VALUES * (arg == PlayerStat.YELL_COLOUR), VALUES | SCORES | STAGE * (
            arg == PlayerStat.NO_READYING
        )
    if op == Op.TAKE:
        drawing = arg & Place.MASK == Zone.HAND
        return PILES * (not drawing), PILES | NEWS | HAND * drawing
    if not op & EFFECT or op & FAMILY_BITS == Family.CONTROL or op in (Op.REVEAL, Op.DELAY):
        return 0, 0
    changed = {
        Op.LOOK: PILES | NEWS,
        Op.ENERGY: ENERGY | (STAGE if node.cards else 0),
        Op.SET_BASE: VALUES,
        Op.LOSE_SURPLUS: SCORES,
        Op.MOVE: HAND | PILES | STAGE | LIVES,
        **dict.fromkeys((Op.WAIT, Op.READY, Op.REPOSITION, Op.ARRANGE), STAGE),
    }.get(op, BOARD | PILES | VALUES | SCORES | NEWS)
    return changed & ~NEWS, changed


def watches(instructions: list[list[int]]) -> int:
    """The Change bits that a constant ability's code depends on."""
    bits = Change.BOARD
    for op, _, _, _, arg, _ in instructions:
        if op == Op.ZONE and arg not in (Zone.STAGE, Zone.SUCCESS, Zone.UNDER):
            bits |= Change.LIVES if arg == Zone.LIVE else Change.PILES
        elif op == Op.FACT:
            bits |= Change.ENERGY if arg in _ENERGY_FACTS else Change.ALL
        elif op & FAMILY_BITS == Family.MEASURE:
            bits |= Change.VALUES | (Change.ENERGY if arg == Stat.ENERGY_UNDER else 0)
        elif op == Op.RELATED:
            bits |= Change.VALUES
    return bits

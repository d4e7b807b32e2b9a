"""Effects that bring members in, move them, make them wait, or fire their abilities."""

from dataclasses import replace

from llgym.cards.language.grammar import ScriptError, fixed, phrase
from llgym.cards.language.nodes import (
    THIS,
    Declare,
    Do,
    Effect,
    If,
    Keep,
    Node,
    Recall,
    While,
    all_of,
    ask,
    bit,
    both,
    count,
    does,
    either,
    fact,
    plus,
    steps,
    total,
    without,
    zone,
)
from llgym.cards.language.phrases.card_effects import HAND, leaving
from llgym.cards.language.phrases.descriptions import ACTIVE, Selection, where, with_bits
from llgym.cards.language.phrases.targets import Target, act_on
from llgym.core.codes import ALL_AREAS, Answer, Does, Fact, Flag, Kind, Purpose, Stat, Zone
from llgym.core.opcodes import Op

STAGE = zone(Zone.STAGE)
ON_STAGE = with_bits(Stat.AREA_BIT, ALL_AREAS)
ANSWER, MEMBER = Recall("answer"), Recall("member")


@phrase("effect", "wait {target}")
def _wait(target: Target) -> Effect:
    """Put active members in the wait state."""
    traits = Does.HINDERS if target.selection.description.opposing else Does.WAITS
    wait = lambda cards: Do(Op.WAIT, cards)  # noqa: E731
    return act_on(target, None, Purpose.WAIT, "waited", wait, 0, ON_STAGE & ACTIVE, traits)


@phrase("effect", "waits {target}")
def _must_wait(target: Target) -> Effect:
    """The opponent has to pick a member that the effect can make wait (Q275)."""
    effect = _wait(target.only(ACTIVE & where(Stat.SHIELDED, [(None, 0)])))
    return replace(effect, do=steps(does(Does.HINDERS), effect.paid))


@phrase("effect", "ready {target}")
def _ready(target: Target) -> Effect:
    """Make waiting members active."""
    waiting = with_bits(Stat.FLAGS, Flag.WAITING)
    return act_on(target, None, Purpose.READY, "readied", lambda c: Do(Op.READY, c), 0, waiting)


def _leave_stage(target: Target, destination: int, name: str) -> Effect:
    def leave(cards: Node) -> Node:
        return steps(
            Keep("member", both(cards, STAGE), cards=True),
            Keep("old area", total(MEMBER, Stat.AREA_BIT), only_if_read=True),
            Keep("old cost", total(MEMBER, Stat.COST), only_if_read=True),
            Do(Op.MOVE, MEMBER, arg=destination),
        )

    return act_on(target, None, Purpose.RETIRE, name, leave, traits=Does.RETIRES)


@phrase("effect", "retire {target}")
def _retire(target: Target) -> Effect:
    """From the stage to the waiting room."""
    return _leave_stage(target, Zone.WAITING, "retired")


@phrase("effect", "return {target} to your hand")
def _return_to_hand(target: Target) -> Effect:
    """From the stage."""
    return _leave_stage(target, Zone.HAND, "taken")


fixed("entry", {"into an empty area": fact(Fact.EMPTY_AREAS)})
fixed("entry", {"into the area it left": both(fact(Fact.OPEN_AREAS), Recall("old area"))})
fixed("manner", {"in the wait state": Flag.WAITING})
fixed("manner", {"without triggering its enter abilities": Flag.SILENT})


@phrase("effect", "play(s) {target} [{entry}] {manner*}")
def _play(target: Target, entry: "Node | None", manners: list[int]) -> Effect:
    """For no cost (Q63), from the hand unless a place is given, into an area that is open."""
    areas = fact(Fact.OPEN_AREAS) if entry is None else entry
    left, entered = Recall("unplayed"), Recall("entered")
    area = plus(ask(Answer.AREA, areas, Purpose.PLAY, MEMBER), -1)
    enter = Do(Op.ENTER, leaving(MEMBER), area, sum(set(manners)))

    def play(cards: Node) -> Node:
        return steps(
            Keep("entered", 0, cards=True),
            Keep("unplayed", all_of(areas, cards), cards=True),
            While(
                all_of(left, areas),
                steps(
                    Keep("member", Do(Op.FIRST, left), cards=True),
                    Keep("unplayed", without(left, MEMBER), cards=True),
                    Keep("entered", either(entered, enter), cards=True),
                ),
            ),
            entered,
        )

    if target.amount not in (None, 1):
        target = replace(target, amount=Do(Op.MIN, target.amount, count(areas)))
    effect = act_on(target.of_kind("member"), HAND, Purpose.PLAY, "played", play, traits=Does.PLAYS)
    return replace(effect, can=all_of(areas, effect.can))


fixed("destination", {"to the area facing this": total(THIS, Stat.FACING_BIT)})
phrase("destination", "to the {area}")(lambda area: area)
phrase("destination", "away from the {area}")(lambda area: ALL_AREAS ^ area)


@phrase("destination", "to the area of a|an {selection}")
def _to_a_member(selection: Selection) -> Node:
    return Do(Op.UNION, selection.one_set(), arg=Stat.AREA_BIT)


@phrase("effect", "position change(s) {target} [{destination}]")
def _position_change(target: Target, destination: "Node | None") -> Effect:
    """Move a member to another area, swapping with any member there (11.11)."""
    here = total(MEMBER, Stat.AREA_BIT)
    areas = all_of(here, without(ALL_AREAS if destination is None else destination, here))
    shift = If(both(MEMBER, STAGE), 0, 3)

    def change(cards: Node, may_pass: bool = False) -> Node:
        question = ask(Answer.AREA, Do(Op.SHIFT, areas, shift), Purpose.MOVE, MEMBER, may_pass)
        move = Do(Op.REPOSITION, MEMBER, Do(Op.SUBTRACT, plus(ANSWER, -1), shift))
        return steps(Keep("member", cards, cards=True), If(Keep("answer", question), move))

    effect = act_on(target.one(), None, Purpose.MOVE, "moved", change, traits=Does.MOVES)
    if target.amount is not None:
        return effect
    offer = act_on(
        target, None, Purpose.MOVE, "moved", lambda c: change(c, True), traits=Does.MOVES
    )
    return replace(effect, offer=offer.do)


@phrase("effect", "formation change")
def _formation_change() -> Effect:
    """Move all your members at once, each to an area of your choice (11.12)."""
    free, plan = Recall("free"), Recall("plan")
    questions = []
    for area in range(3):
        member = Keep("member", with_bits(Stat.AREA_BIT, 1 << area).among(STAGE), cards=True)
        place = steps(
            Keep("answer", plus(ask(Answer.AREA, free, Purpose.MOVE, MEMBER), -1)),
            Keep("free", without(free, bit(ANSWER))),
            Keep("plan", either(Do(Op.SHIFT, ANSWER, 2 * area), plan)),
        )
        questions.append(If(member, place))
    moved = Keep("moved", Do(Op.ARRANGE, value=plan), cards=True, outcome=True)
    start = does(Does.MOVES), Keep("free", ALL_AREAS), Keep("plan", 0)
    return Effect(steps(*start, *questions, moved), can=STAGE, purpose=Purpose.MOVE)


@phrase("effect", "moves their center member to the left , left to right and right to center")
def _rotate() -> Effect:
    return Effect(steps(does(Does.MOVES), Do(Op.ARRANGE, value=2 | 0 << 2 | 1 << 4)))


@phrase("effect", "trigger a|an {keyword} ability of {target}")
def _trigger(kind: int, target: Target) -> Effect:
    """It is that card's ability, with its own costs and area keywords (Q108, Q240)."""
    if kind in (Kind.ACTIVATED, Kind.CONSTANT):
        raise ScriptError("expected an enter, live start or live success ability")
    return _with_ability(Op.FIRE, kind, target)


@phrase("effect", "this uses an enter ability of {target} without paying its cost")
def _borrow(target: Target) -> Effect:
    """In that ability, `this` is the member that uses it."""
    effect = _with_ability(Op.BORROW, Kind.ENTER, target)
    return replace(effect, do=steps(Declare("holder", "member"), effect.do))


def _with_ability(op: int, kind: int, target: Target) -> Effect:
    which = Keep("answer", ask(Answer.OPTION, Do(Op.ABILITIES, MEMBER, arg=kind), about=MEMBER))

    def fire(cards: Node) -> Node:
        member = Keep("member", cards, cards=True)
        return steps(member, If(which, Do(op, MEMBER, plus(ANSWER, -1), kind)))

    effect = act_on(target.one(), None, Purpose.BOOST, "triggered", fire)
    return replace(effect, can=Do(Op.ABILITIES, target.selection.one_set(), arg=kind))

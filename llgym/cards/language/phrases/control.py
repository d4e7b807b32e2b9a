"""Phrases that join effects: conditions, options, repeats, and other players acting."""

from dataclasses import replace

from llgym.cards.language.grammar import ScriptError, fixed, phrase, same
from llgym.cards.language.nodes import (
    Acting,
    Do,
    Effect,
    If,
    Keep,
    Node,
    Recall,
    While,
    all_of,
    any_of,
    as_step,
    ask,
    ask_number,
    bit,
    both,
    count,
    does,
    either,
    fact,
    negated,
    plus,
    steps,
    without,
)
from llgym.cards.language.phrases.card_effects import HAND
from llgym.cards.language.phrases.descriptions import NAMED_COLOURS, heart
from llgym.core.codes import MAX_OPTIONS, Answer, Does, Fact, Purpose, Zone
from llgym.core.opcodes import Op, Who

Option = tuple[Node, str]
HIGHEST_USEFUL_NUMBER = 23  # above every printed cost


def together(effects: list[Effect]) -> Effect:
    """Effects that are taken or left as one."""
    if len(effects) == 1:
        return effects[0]
    purposes = [effect.purpose for effect in effects if effect.purpose]
    return Effect(
        do=steps(*(effect.do for effect in effects)),
        # A later step on the cards of an earlier one is possible whenever that one is.
        can=all_of(effects[0].can, *(e.can for e in effects[1:] if not isinstance(e.can, Recall))),
        pay=steps(*(effect.paid for effect in effects)),
        purpose=purposes[0] if purposes else Purpose.OTHER,
    )


def optionally(effect: Effect) -> Node:
    """Offer an effect that is possible in full. True if the player took it."""
    if effect.offer is not None:
        return all_of(effect.can, effect.offer)
    accepted = as_step(effect.text, ask(Answer.YES, 1, effect.purpose, may_pass=True))
    return all_of(effect.can, accepted, steps(effect.paid, 1))


same("action", "{effect}")
phrase("actions", "{action+and}")(together)
phrase("clause", "{action}")(lambda effect: effect.do)
same("clause", "( {sentences} )")
phrase("clauses", "{clause+,}")(lambda clauses: steps(*clauses))
phrase("sentences", "{clauses+.}")(lambda sentences: steps(*sentences))
phrase("clause", "if|while {condition} , {clauses} [; otherwise {clauses}]")(If)
phrase("clause", "unless {condition} , {clauses}")(lambda test, then: If(negated(test), then))


@phrase("clause", "may {actions}")
def _may(effect: Effect) -> Node:
    """Unlike a cost, it can take more cards than the deck holds, since the deck refreshes."""
    if effect.can_try is not None:
        effect = replace(effect, can=effect.can_try)
    return Keep("taken up", optionally(effect), outcome=True)


same("alternative", "{effect}")


@phrase("action", "either {alternative} or {alternative}")
def _either(*alternatives: tuple[Effect, str]) -> Effect:
    """One of the two, from those that are possible."""
    (one, other), texts = zip(*alternatives, strict=True)
    answers = either(If(one.can, 1), If(other.can, 2))

    def chosen(may_pass: bool) -> Node:
        question = ask(Answer.OPTION, answers, one.purpose, may_pass=may_pass, options=texts)
        first = Do(Op.EQUAL, Recall("option"), 1)
        return If(Keep("option", question), steps(If(first, one.paid, other.paid), 1))

    return Effect(chosen(False), any_of(one.can, other.can), offer=chosen(True))


same("option", "{sentences}")
same("bracketed", "( {option} )")


@phrase("bracketed", "{quoted} ( {option} )")
def _answer(answer: str, option: Option) -> Option:
    return option[0], answer


def _modes(options: list[Option]) -> tuple[int, tuple[str, ...]]:
    if not 1 < len(options) <= MAX_OPTIONS:
        raise ScriptError(f"expected 2 to {MAX_OPTIONS} options")
    return (1 << len(options)) - 1, tuple(text for _, text in options)


def _branches(options: list[Option], answer: Node) -> Node:
    def from_place(place: int) -> Node:
        later = from_place(place + 1) if place + 1 < len(options) else None
        return If(Do(Op.EQUAL, Recall("option"), place + 1), steps(options[place][0], 1), later)

    return steps(Keep("option", answer), from_place(0))


@phrase("effect", "choose one of {bracketed+or}")
def _choose_one(options: list[Option]) -> Effect:
    answers, texts = _modes(options)
    return Effect(
        _branches(options, ask(Answer.OPTION, answers, options=texts)),
        offer=_branches(options, ask(Answer.OPTION, answers, may_pass=True, options=texts)),
    )


@phrase("effect", "ask your opponent {quoted} , and they answer {bracketed+or}")
def _question(_: str, options: list[Option]) -> Effect:
    answers, texts = _modes(options)
    return Effect(
        _branches(options, Acting(Who.OPPONENT, ask(Answer.OPTION, answers, options=texts)))
    )


@phrase("effect", "choose one of {bracketed+or} , or one or more if {condition}")
def _choose_several(options: list[Option], condition: Node) -> Effect:
    """Each at most once (Q191). All are chosen first, and resolve in the order written."""
    answers, texts = _modes(options)
    modes = Recall("modes")
    add = Keep("modes", either(bit(plus(Recall("option"), -1)), modes))
    another = ask(Answer.OPTION, without(answers, modes), may_pass=True, options=texts)
    return Effect(
        steps(
            Keep("option", ask(Answer.OPTION, answers, options=texts)),
            Keep("modes", 0),
            add,
            If(condition, While(Keep("option", another), add)),
            *(If(both(modes, 1 << place), node) for place, (node, _) in enumerate(options)),
        )
    )


@phrase("effect", "choose a colour", "choose {icon+or}")
def _choose_colour(icons: list[str] | None = None) -> Effect:
    colours = NAMED_COLOURS if icons is None else sum({1 << heart(icon) for icon in icons})
    answer = Keep("colour", plus(ask(Answer.COLOUR, colours, Purpose.BOOST), -1))
    return Effect(Do(Op.NOTE_COLOUR, answer))


fixed(
    "effect",
    {
        "choose a player": Effect(Do(Op.NOTE_PLAYER, plus(ask(Answer.PLAYER, 0b11), -1))),
        "choose a number": Effect(Keep("number", ask_number(HIGHEST_USEFUL_NUMBER, Purpose.OTHER))),
        "nothing happens": Effect(0),
    },
)


@phrase("clause", "up to {number} times , may {actions} , if you do , {clauses}")
def _repeat(limit: int, effect: Effect, then: Node) -> Node:
    """Stops at the first refusal."""
    rounds = Recall("rounds")
    again = all_of(Do(Op.AT_MOST, rounds, limit - 1), optionally(effect))
    return steps(Keep("rounds", 0), While(again, steps(then, Keep("rounds", plus(rounds, 1)))))


@phrase("clause", "{multiplier} , {clauses}")
def _repeat_for_each(rounds: Node, then: Node) -> Node:
    """Each round is decided and carried out before the next."""
    name = f"rounds left {repr(then).count('rounds left')}"  # a repeat inside has another name
    again = Do(Op.AT_LEAST, Recall(name), 1)
    return steps(Keep(name, rounds), While(again, steps(then, Keep(name, plus(Recall(name), -1)))))


@phrase("effect", "let your opponent {effect}")
def _let_opponent(effect: Effect) -> Effect:
    possible = effect.can if effect.can_try is None else effect.can_try
    return Effect(Acting(Who.OPPONENT, effect.do), Acting(Who.OPPONENT, possible))


phrase("clause", "your opponent {action}")(lambda effect: Acting(Who.OPPONENT, effect.do))


@phrase("clause", "your opponent may {actions}")
def _opponent_may(effect: Effect) -> Node:
    return Keep("taken up", Acting(Who.OPPONENT, optionally(effect)), outcome=True)


def _in_turn(first: Node, second: Node) -> Node:
    """1.3.4: the active player goes first."""
    active = fact(Fact.IS_ACTIVE)
    return steps(
        Do(Op.NOTE_PLAYER, negated(active)),
        Acting(Who.NOTED, first),
        Do(Op.NOTE_PLAYER, active),
        Acting(Who.NOTED, second),
    )


# Before the general phrase, since the earlier of two equally long matches wins.
@phrase("clause", "each player discards [down <to>] {number}")
def _each_discards(down_to: str | None, number: int) -> Node:
    """Both pick before either shows (1.3.4.2)."""
    amount = Do(Op.SUBTRACT, count(HAND), number) if down_to else number
    picks = Do(Op.CHOOSE, HAND, amount, purpose=Purpose.DISCARD)
    return steps(
        does(Does.DISCARDS),
        _in_turn(Keep("first picks", picks, cards=True), Keep("second picks", picks, cards=True)),
        *(Do(Op.MOVE, Recall(name), arg=Zone.WAITING) for name in ("first picks", "second picks")),
    )


@phrase("clause", "each player {action}")
def _each_player(effect: Effect) -> Node:
    """`that many` then counts both players' cards."""
    so_far = Keep("first count", count(effect.do))
    return _in_turn(
        so_far, Keep("count", plus(count(effect.do), Recall("first count")), outcome=True)
    )

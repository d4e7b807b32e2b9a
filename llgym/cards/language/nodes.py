"""The small expression language that phrases mean, and from which bytecode is generated."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from llgym.cards.card import Card
from llgym.core.codes import MAY_PASS, Answer, Purpose
from llgym.core.opcodes import Op, Who

Node: TypeAlias = (
    "int | Do | Recall | IsRead | Keep | Steps | If | While | Declare"
    " | Acting | Mirroring | Playing"
)


@dataclass(frozen=True)
class Printed:
    """A test of what is printed on a card. It is tabled once, for every card."""

    key: str
    test: Callable[[Card], object]
    tags: tuple[str, ...] = ()  # the names, groups or units that it asks for


@dataclass(frozen=True)
class Do:
    """One instruction, with its accumulator and its value."""

    op: int
    cards: "Node | None" = None
    value: "Node" = 0
    arg: Any = 0  # a code, or something that the linker numbers
    who: int = Who.YOU
    purpose: int = Purpose.OTHER
    constant: Any = None  # something that the linker numbers, added to the value
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Recall:
    name: str


@dataclass(frozen=True)
class IsRead:
    """1 if any part of the ability recalls this name, and otherwise 0."""

    name: str


@dataclass(frozen=True)
class Keep:
    """Evaluate, and remember under a name. An `outcome` is what `it` and `if you do` refer to."""

    name: str
    node: "Node"
    cards: bool = False
    outcome: bool = False
    only_if_read: bool = False


@dataclass(frozen=True)
class Steps:
    nodes: tuple["Node", ...]


@dataclass(frozen=True)
class If:
    """Without `otherwise`, a false condition gives 0."""

    condition: "Node"
    then: "Node"
    otherwise: "Node | None" = None


@dataclass(frozen=True)
class While:
    condition: "Node"
    body: "Node"


@dataclass(frozen=True)
class Acting:
    """Inside, "you" is this player."""

    who: int
    node: "Node"


@dataclass(frozen=True)
class Mirroring:
    """Inside, OPPONENTS is `amount` worked out for the other player."""

    amount: "Node | None"
    node: "Node"


@dataclass(frozen=True)
class Playing:
    """Inside, your hand is without this card, which is being played."""

    node: "Node"


@dataclass(frozen=True)
class Declare:
    """A fact about the ability or its card, for the compiler. It generates no code."""

    key: str
    value: Any = True


IT, DID, THAT_MANY, OPPONENTS = Recall("it"), Recall("did"), Recall("many"), Recall("opponent's")
THIS, THIS_CARD = Do(Op.THIS), Do(Op.THIS, arg=1)


def steps(*nodes: Node) -> Node:
    return nodes[0] if len(nodes) == 1 else Steps(nodes)


def zone(which: int, who: int = Who.YOU) -> Node:
    return Do(Op.ZONE, arg=which, who=who)


def fact(which: int, who: int = Who.YOU) -> Node:
    return Do(Op.FACT, arg=which, who=who)


def fold(op: int, nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Do(op, fold(op, nodes[:-1]), nodes[-1])


def count(cards: Node) -> Node:
    return Do(Op.COUNT, cards)


def total(cards: Node, stat: int) -> Node:
    return Do(Op.SUM, cards, arg=stat)


def both(one: Node, other: Node) -> Node:
    return Do(Op.BOTH, one, other)


def either(one: Node, other: Node) -> Node:
    return Do(Op.EITHER, one, other)


def without(one: Node, other: Node) -> Node:
    return Do(Op.WITHOUT, one, other)


def plus(one: Node, other: Node) -> Node:
    if isinstance(one, int) and isinstance(other, int):
        return one + other
    return Do(Op.ADD, one, other)


def times(one: Node, other: "Node | None") -> Node:
    if other is None:
        return one
    if isinstance(one, int) and isinstance(other, int):
        return one * other
    return other if one == 1 else Do(Op.MULTIPLY, other, one)


def at_least(amount: Node, bound: Node) -> Node:
    return Do(Op.AT_LEAST, amount, bound)


def negated(condition: Node) -> Node:
    return Do(Op.EQUAL, condition, 0)


def all_of(*conditions: Node) -> Node:
    """The last condition's value if all hold, and otherwise 0."""
    needed = [condition for condition in conditions if condition != 1] or [1]
    return needed[0] if len(needed) == 1 else If(needed[0], all_of(*needed[1:]))


def any_of(*conditions: Node) -> Node:
    return conditions[0] if len(conditions) == 1 else If(conditions[0], 1, any_of(*conditions[1:]))


def bit(position: Node) -> Node:
    return Do(Op.SHIFT, 1, position)


def ask(
    base: int,
    answers: Node,
    purpose: int = Purpose.OTHER,
    about: Node = 0,
    may_pass: bool = False,
    options: tuple[str, ...] = (),
) -> Node:
    """Gives 1 more than the answer's place in its block, or 0 for a pass or no question."""
    return Do(Op.ASK, answers, about, base + MAY_PASS * may_pass, purpose=purpose, options=options)


def ask_number(most: Node, purpose: int) -> Node:
    return plus(ask(Answer.NUMBER, plus(Do(Op.SHIFT, 2, most), -1), purpose), -1)


@dataclass(frozen=True)
class Effect:
    """Something that an ability does. Costs and `may` need all of it to be possible (Q56)."""

    do: Node  # as much as can be done
    can: Node = 1
    pay: "Node | None" = None  # all of it, where that differs from `do`
    offer: "Node | None" = None  # the same, where its first choice can also decline it
    can_try: "Node | None" = None  # what `may` needs, where that is less than a cost does
    purpose: int = Purpose.OTHER
    may_be_nothing: bool = False  # "up to": choosing none still pays the cost (Q217)
    candidates: Node = 0  # the cards of which it must pick some
    text: str = ""  # as its script has it

    def worded(self, text: str) -> "Effect":
        """With the words that its questions show."""
        if text == self.text:
            return self
        pay, offer = (None if n is None else as_step(text, n) for n in (self.pay, self.offer))
        return replace(self, do=as_step(text, self.do), pay=pay, offer=offer, text=text)

    @property
    def paid(self) -> Node:
        return self.do if self.pay is None else self.pay


def as_step(text: str, node: Node) -> Node:
    """The questions from here on are asked for this part of the script."""
    return steps(Declare("step", text), node)


def only_in(kinds: int, expected: str) -> Node:
    """The engine plays this effect only in abilities of these kinds."""
    return Declare("kinds", (kinds, expected))


def does(bits: int) -> Node:
    return Declare("does", bits)

"""Descriptions of cards and selections of them, which the phrases of `selectors` build."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from llgym.cards.card import COLOURS, Card
from llgym.cards.language.grammar import ScriptError
from llgym.cards.language.nodes import (
    Do,
    Node,
    Printed,
    Recall,
    count,
    fold,
    without,
    zone,
)
from llgym.core.codes import COLOUR_COUNT, Flag, Stat, Zone
from llgym.core.opcodes import Op, Who

Narrow = Callable[[Node], Node]
# Ranges of (least, most), each of which may be open.
Comparison = list[tuple["Node | None", "Node | None"]]
REST = Recall("rest")
COLOUR_BITS = (1 << COLOUR_COUNT) - 1
NAMED_COLOURS = COLOUR_BITS ^ 1 << Stat.ORANGE  # those that cards list and players choose (2.1.1.4)
BLADE_HEART = "blade heart"  # the key of the test for one
ONE_BY_ONE = "expected a description that each card meets by itself"


@dataclass(frozen=True)
class Description:
    printed: tuple[Printed, ...] = ()
    narrow: tuple[Narrow, ...] = ()
    kind: str = ""
    opposing: bool = False
    together: tuple[str, Any] | None = None  # what the cards must satisfy as a set
    single: bool = False  # it names one area

    def __and__(self, other: "Description") -> "Description":
        return Description(
            self.printed + other.printed,
            self.narrow + other.narrow,
            self.kind or other.kind,
            self.opposing or other.opposing,
            self.together or other.together,
            self.single or other.single,
        )

    def among(self, cards: Node) -> Node:
        tests = self.printed
        implied = {"member": Zone.STAGE, "live": Zone.LIVE}.get(self.kind)
        if self.kind and not (
            isinstance(cards, Do) and cards.op == Op.ZONE and cards.arg == implied
        ):
            tests += (Printed(self.kind, lambda card: card.kind == self.kind),)
        if tests:
            test = every(tests)
            cards = Do(Op.FILTER, cards, arg=test, constant=_once_gifted(test))
        for narrow in self.narrow:
            cards = narrow(cards)
        return cards


def every(tests: tuple[Printed, ...]) -> Printed:
    key = " & ".join(sorted(test.key for test in tests))
    return Printed(f"({key})", lambda card: all(test.test(card) for test in tests))


def _once_gifted(test: Printed) -> Printed | None:
    """The test for a card that has gained a blade heart, where that could differ."""
    if BLADE_HEART not in test.key:
        return None
    return Printed(f"gifted {test.key}", lambda card: test.test(replace(card, yell={"wild": 1})))


def printed_only(description: Description) -> Printed:
    if description.narrow:
        raise ScriptError("expected a description of printed names, groups, units or kinds only")
    kind = Printed(description.kind, lambda card: description.kind in ("", card.kind))
    return every((*description.printed, kind))


def printed(key: str, test: Callable[[Card], object], tags: tuple[str, ...] = ()) -> Description:
    return Description(printed=(Printed(key, test, tags),))


def narrowed(narrow: Narrow, kind: str = "") -> Description:
    return Description(narrow=(narrow,), kind=kind)


def opposite(description: Description) -> Description:
    if description.together:
        raise ScriptError(ONE_BY_ONE)
    if description.narrow:
        return narrowed(lambda cards: without(cards, description.among(cards)))
    test = every(description.printed)
    return printed(f"not {test.key}", lambda card: not test.test(card))


def one_of(choices: list[Description]) -> Description:
    if len(choices) == 1:
        return choices[0]
    kinds = {choice.kind for choice in choices}
    shared = Description(
        kind=kinds.pop() if len(kinds) == 1 else "",
        opposing=choices[0].opposing,
        together=choices[-1].together,
    )
    if (not shared.kind and any(c.kind for c in choices)) or any(c.narrow for c in choices):
        return shared & narrowed(lambda cards: fold(Op.EITHER, [c.among(cards) for c in choices]))
    tests = [every(choice.printed) for choice in choices]
    tags = tuple(tag for choice in choices for test in choice.printed for tag in test.tags)
    key = " | ".join(test.key for test in tests)
    return shared & printed(key, lambda card: any(test.test(card) for test in tests), tags)


def where(stat: int, comparison: Comparison, kind: str = "") -> Description:
    def within(cards: Node, least: "Node | None", most: "Node | None") -> Node:
        cards = cards if least is None else Do(Op.WHERE_AT_LEAST, cards, least, stat)
        return cards if most is None else Do(Op.WHERE_AT_MOST, cards, most, stat)

    return narrowed(lambda cards: fold(Op.EITHER, [within(cards, *r) for r in comparison]), kind)


def with_bits(stat: int, bits: Node, constant: Any = None) -> Description:
    return narrowed(lambda cards: Do(Op.WHERE_ANY, cards, bits, stat, constant=constant))


def in_area(area: Node) -> Description:
    return with_bits(Stat.AREA_BIT, area) & Description(single=True)


ACTIVE = opposite(with_bits(Stat.FLAGS, Flag.WAITING))
SOME: Comparison = [(1, None)]


@dataclass(frozen=True)
class Selection:
    description: Description
    place: list[Node] | None = None  # a set for each player in reach

    def sets(self, default: "Node | None" = None) -> list[Node]:
        if self.place is not None:
            return [self.description.among(cards) for cards in self.place]
        if default is None:
            if not self.description.kind:
                raise ScriptError("expected a place, such as `in your hand`")
            who = Who.OPPONENT if self.description.opposing else Who.YOU
            default = zone(Zone.STAGE if self.description.kind == "member" else Zone.LIVE, who)
        return [self.description.among(default)]

    def one_set(self) -> Node:
        """For what the engine can do with one player's cards at a time."""
        cards, *others = self.sets()
        if others:
            raise ScriptError("expected the cards of one player")
        if self.description.together:
            raise ScriptError(ONE_BY_ONE)
        return cards

    @property
    def allowed_tags(self) -> tuple[str, tuple[str, ...]]:
        """Among Liella! members, a card of three names counts by its Liella! name only (Q74)."""
        return "tags", tuple(tag for test in self.description.printed for tag in test.tags)

    def count(self, default: "Node | None" = None) -> Node:
        return fold(Op.ADD, [self._count(cards) for cards in self.sets(default)])

    @property
    def in_success_zone(self) -> bool:
        return any(Zone.SUCCESS in zones_of(cards) for cards in self.place or [])

    def _count(self, cards: Node) -> Node:
        rule, facet = self.description.together or ("", 0)
        if rule == "different":
            return Do(Op.DISTINCT, cards, arg=facet, constant=(*self.allowed_tags, facet))
        if rule == "total":
            raise ScriptError("expected `the total cost of` to count a total cost")
        if rule == "costs":
            return count(Do(Op.UNION, cards, arg=Stat.COST_BIT))
        if rule == "same":
            return Do(Op.COMMONEST, cards, arg=facet)
        return Do(Op.COUNT, cards, arg=int(self.in_success_zone))


def zones_of(place: "Node | None") -> set[int]:
    """The zones that a place names outright."""
    if isinstance(place, Do) and place.op == Op.EITHER:
        return zones_of(place.cards) | zones_of(place.value)
    return {place.arg} if isinstance(place, Do) and place.op == Op.ZONE else set()


def exactly_these(cards: Node) -> Selection:
    return Selection(Description(), [cards])


def heart(icon: str) -> int:
    if icon not in (*COLOURS, "wild", "any"):
        raise ScriptError(f"expected a heart: {', '.join(COLOURS)}, wild or any; found [{icon}]")
    return COLOURS.index(icon) if icon in COLOURS else Stat.WILD

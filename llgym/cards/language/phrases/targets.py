"""Phrases that say which cards an effect acts on, and how a player picks them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from llgym.cards.language.grammar import ScriptError, fixed, phrase
from llgym.cards.language.nodes import (
    THAT_MANY,
    THIS,
    THIS_CARD,
    Declare,
    Do,
    Effect,
    If,
    Keep,
    Node,
    Recall,
    While,
    all_of,
    any_of,
    at_least,
    both,
    count,
    does,
    negated,
    steps,
    total,
    without,
    zone,
)
from llgym.cards.language.phrases.descriptions import (
    ONE_BY_ONE,
    Description,
    Selection,
    exactly_these,
    narrowed,
)
from llgym.core.codes import SLOTS, Pick, Stat, Zone
from llgym.core.opcodes import Op

PICKED = Recall("picked")


@dataclass(frozen=True)
class Target:
    selection: Selection
    amount: "Node | None" = None  # None for all of them, with no choice
    up_to: bool = False

    def __post_init__(self) -> None:
        if self.amount is None and self.selection.description.together:
            raise ScriptError(ONE_BY_ONE)

    def of_kind(self, kind: str) -> "Target":
        """For an effect that only makes sense on a member, or on a live."""
        if self.selection.description.kind not in ("", kind):
            raise ScriptError(f"expected a {kind} for this effect")
        if self.selection.place in ([THIS], [THIS_CARD]):
            this = steps(Declare("holder", kind), *self.selection.place or [])
            return replace(self, selection=replace(self.selection, place=[this]))
        return self.only(Description(kind=kind))

    def one(self) -> "Target":
        """For an effect that acts on one card."""
        named = self.selection.description.single or self.selection.description == Description()
        if self.amount != 1 and not (self.amount is None and named):
            raise ScriptError("expected one card for this effect")
        return self

    def only(self, description: Description) -> "Target":
        narrower = self.selection.description & description
        return replace(self, selection=replace(self.selection, description=narrower))

    def possible(self, place: "Node | None") -> Node:
        if self.up_to:
            return 1
        if self.amount is None or self.amount == 1:
            return any_of(*self.selection.sets(place))
        return at_least(self.selection.count(place), self.amount)

    def pick(self, place: "Node | None", purpose: int, flags: int = 0) -> Node:
        sets = self.selection.sets(place)
        flags |= Pick.UP_TO * self.up_to
        if len(sets) == 2:
            if self.amount != 1:
                raise ScriptError("expected exactly 1 card from either player's zone")
            return Do(Op.CHOOSE_EITHER, sets[0], sets[1], flags, purpose=purpose)
        if self.amount is None and not flags & Pick.ORDERED:
            return sets[0]
        amount = SLOTS if self.amount is None else self.amount
        if self.selection.description.together:
            return self._pick_together(sets[0], amount, purpose, flags)
        return Do(Op.CHOOSE, sets[0], amount, flags, purpose=purpose)

    def _pick_together(self, cards: Node, amount: Node, purpose: int, flags: int) -> Node:
        """One pick at a time, offering only those that can be completed."""
        assert self.selection.description.together
        rule, detail = self.selection.description.together
        first, rest = cards, without(cards, PICKED)
        if rule == "different":
            tags = (*self.selection.allowed_tags, detail)
            first = Do(Op.EXTENDING, cards, 0, detail, constant=tags)
            rest = Do(Op.EXTENDING, cards, PICKED, detail, constant=tags)
        elif rule == "same" and amount == 2:
            first = Do(Op.SHARING, cards, cards, detail)
            rest = Do(Op.SHARING, rest, PICKED, detail)
        elif rule == "total" and self.up_to:
            first = Do(Op.WHERE_AT_MOST, cards, detail, Stat.COST)
            budget = Do(Op.SUBTRACT, detail, total(PICKED, Stat.COST))
            rest = Do(Op.WHERE_AT_MOST, rest, budget, Stat.COST)
        else:
            raise ScriptError("expected different tags, 2 with the same tag, or up to a total cost")
        later = flags & ~Pick.DECLINABLE | Pick.CONTINUES
        one_more = Keep("picked", Do(Op.CHOOSE, rest, 1, later, purpose=purpose), cards=True)
        grew = without(PICKED, Recall("before"))
        return steps(
            Keep("before", 0, cards=True),
            Keep(
                "picked", Do(Op.CHOOSE, first, Do(Op.MIN, amount, 1), flags, purpose=purpose), True
            ),
            While(
                all_of(grew, negated(at_least(count(PICKED), amount))),
                steps(Keep("before", PICKED, cards=True), one_more),
            ),
            PICKED,
        )


def act_on(
    target: Target,
    place: "Node | None",
    purpose: int,
    name: str,
    action: Callable[[Node], Node],
    flags: int = 0,
    eligible: Description | None = None,
    traits: int = 0,
) -> Effect:
    """Pick cards, act on them, and remember those affected as `name`.

    Only `eligible` cards are changed by the action, so only they can pay a cost. An effect may be
    aimed at another, which is offered once, as a pass.
    """
    able = target if eligible is None else target.only(eligible)

    def acting(cards: Node) -> Node:
        return steps(does(traits), Keep(name, action(cards), cards=True, outcome=True))

    strict = able.pick(place, purpose, flags)
    picked = strict
    sets = target.selection.sets(place)
    if target.amount is not None and not target.up_to:
        lenient = able.pick(place, purpose, flags | Pick.UP_TO)
        if eligible is not None:
            spare = [without(*pair) for pair in zip(sets, able.selection.sets(place), strict=True)]
            picked = If(any_of(*spare), lenient, strict)
        elif _searches_hand(sets[0]):
            picked = lenient
    offer = able.pick(place, purpose, flags | Pick.DECLINABLE)
    return Effect(
        do=acting(picked),
        can=able.possible(place),
        pay=acting(strict),
        offer=None if target.amount is None else acting(offer),
        purpose=purpose,
        may_be_nothing=target.up_to,
        candidates=0 if target.up_to else able.selection.sets(place)[0],
    )


def _searches_hand(cards: Node) -> bool:
    """9.6.3.1.4: a hidden zone need not be admitted to hold a card of a given description."""
    if not isinstance(cards, Do) or cards.cards is None:
        return False
    return cards.cards == zone(Zone.HAND) or _searches_hand(cards.cards)


phrase("quantity", "{number}")(lambda amount: (amount, False))
phrase("quantity", "up to {amount}")(lambda amount: (amount, True))
fixed("quantity", {"a|an": (1, False), "any number [of]": (SLOTS, True)})
fixed("quantity", {"that many": (THAT_MANY, False)})

phrase("target", "{cards}")(Target)
phrase("target", "any number of {reference}")(
    lambda cards: Target(exactly_these(cards), SLOTS, True)
)
phrase("target", "{selection} , up to {amount} ,")(lambda cards, most: Target(cards, most, True))
phrase("target", "{quantity} {selection}")(lambda quantity, cards: Target(cards, *quantity))


@phrase("target", "{quantity} [{place}]")
def _any_cards(quantity: tuple[Node, bool], place: list[Node] | None) -> Target:
    return Target(Selection(Description(), place), *quantity)


@phrase("target", "{reference} from your {zone}")
def _if_there(cards: Node, zones: list[int]) -> Target:
    """The card, if it is in that zone."""
    return Target(exactly_these(both(cards, zone(zones[0]))))


@phrase("target", "another {selection}")
def _another(selection: Selection) -> Target:
    return Target(selection, 1).only(narrowed(lambda cards: without(cards, THIS)))

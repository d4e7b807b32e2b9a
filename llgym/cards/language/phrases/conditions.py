"""Phrases that are true or false."""

from llgym.cards.language.grammar import fixed, phrase, same
from llgym.cards.language.nodes import (
    DID,
    THIS,
    Do,
    Mirroring,
    Node,
    Recall,
    all_of,
    any_of,
    at_least,
    both,
    fact,
    negated,
    total,
    without,
)
from llgym.cards.language.phrases.descriptions import SOME, Comparison, Description, Selection
from llgym.cards.language.phrases.selectors import BATON_PARTNERS
from llgym.core.codes import CENTER, Fact, Result, Stat
from llgym.core.opcodes import Op, Who


def satisfies(amount: Node, comparison: Comparison) -> Node:
    def within(least: "Node | None", most: "Node | None") -> Node:
        if least is not None and least == most:
            return Do(Op.EQUAL, amount, least)
        above = 1 if least is None else at_least(amount, least)
        return all_of(above, 1 if most is None else Do(Op.AT_MOST, amount, most))

    return Mirroring(amount, any_of(*(within(*bounds) for bounds in comparison)))


def there_are(comparison: Comparison, selection: Selection, place: "Node | None" = None) -> Node:
    if comparison == SOME and not selection.description.together:
        return any_of(*selection.sets(place))
    return satisfies(selection.count(place), comparison)


fixed("how_many", {"a|an": SOME, "no": [(0, 0)]})
same("how_many", "{comparison}")

phrase("test", "{amount} is|are {comparison}")(satisfies)
phrase("test", "there is|are {how_many} {selection}", "you have {how_many} {selection}")(there_are)


@phrase("test", "you have another {selection}")
def _another(selection: Selection) -> Node:
    return without(selection.one_set(), THIS)


@phrase("test", "{reference} include(s) {how_many} {descriptions}")
def _include(cards: Node, comparison: Comparison, description: Description) -> Node:
    return there_are(comparison, Selection(description), cards)


@phrase("test", "{cards} is|are [all] [a|an] {descriptions}", "{cards} is|are [all] {adjective}")
@phrase("test", "{cards} has|have {properties}", "{cards} {deed}")
def _all_are(selection: Selection, description: Description) -> Node:
    """False when there are no such cards."""
    cards = selection.one_set()
    return all_of(cards, negated(without(cards, description.among(cards))))


@phrase("test", "this took over from {how_many} {descriptions}")
def _took_over(comparison: Comparison, description: Description) -> Node:
    """By baton touch."""
    return _include(BATON_PARTNERS, comparison, description)


@phrase("test", "this took over from a cheaper {descriptions}")
def _took_over_cheaper(description: Description) -> Node:
    """Cheaper by the cost that it had on the stage (9.11)."""
    as_dear = at_least(total(THIS, Stat.BATON_COST), total(THIS, Stat.COST))
    return all_of(description.among(BATON_PARTNERS), negated(as_dear))


@phrase("test", "this took over from a member that cost {number}")
@phrase("test", "this took over from members that cost {number} in all")
def _took_over_costing(cost: int) -> Node:
    return all_of(BATON_PARTNERS, Do(Op.EQUAL, total(THIS, Stat.BATON_COST), cost))


@phrase("test", "your {group} cards readied <energy|members> this turn")
def _readied(group: str, what: str) -> Node:
    history = Fact.ENERGY_READIED_BY if what == "energy" else Fact.MEMBERS_READIED_BY
    return Do(Op.BOTH, fact(history), constant=("group bit", group))


def _opponents_live(which: int, result: int) -> Node:
    return Do(Op.EQUAL, fact(which, Who.OPPONENT), result)


fixed(
    "test",
    {
        "you|they do": DID,
        "you|they don't": negated(DID),
        "you took a card": Recall("taken"),
        "it is your main phase": fact(Fact.IN_MAIN_PHASE),
        "it is the live phase": fact(Fact.IN_LIVE_PHASE),
        "your deck refreshed this turn": fact(Fact.REFRESHED),
        "you returned energy this turn": fact(Fact.ENERGY_RETURNED),
        "your opponent's live succeeded": at_least(
            fact(Fact.RESULT, Who.OPPONENT), Result.SUCCEEDED
        ),
        "your opponent's live succeeded with no surplus": _opponents_live(
            Fact.RESULT, Result.SUCCEEDED_EXACTLY
        ),
        "your opponent's live failed last turn": _opponents_live(Fact.LAST_RESULT, Result.FAILED),
    },
)
fixed("area", {"left": 0b001, "center": 1 << CENTER, "right": 0b100})
phrase("test", "{reference} is in the {area}")(lambda c, area: both(total(c, Stat.AREA_BIT), area))
phrase("tests", "{test+and}")(lambda tests: all_of(*tests))
phrase("condition", "{tests+or}")(lambda tests: any_of(*tests))

"""Phrases for numbers, comparisons and multipliers."""

from llgym.cards.language.grammar import fixed, phrase, same
from llgym.cards.language.nodes import (
    IT,
    OPPONENTS,
    THAT_MANY,
    Do,
    Node,
    Recall,
    both,
    count,
    fact,
    fold,
    plus,
    total,
)
from llgym.cards.language.phrases.descriptions import (
    COLOUR_BITS,
    NAMED_COLOURS,
    Comparison,
    Description,
    Selection,
    heart,
)
from llgym.core.codes import COLOUR_COUNT, Facet, Fact, Stat
from llgym.core.opcodes import Op, Who

same("term", "{number}")
fixed(
    "term",
    {
        "that many|count": THAT_MANY,
        "that number": Recall("number"),
        "the energy paid": Recall("paid"),
        "the cost it had on the stage": Recall("old cost"),
        "your opponent's": OPPONENTS,
        "the turn number": fact(Fact.TURN),
    },
)
fixed(
    "tally",
    {
        "energy": Fact.ENERGY,
        "active energy": Fact.ACTIVE_ENERGY,
        "total score": Fact.TOTAL_SCORE,
        "surplus [hearts]": Fact.SURPLUS + Stat.WILD,
        "entries this turn": Fact.ENTRIES,
        "live zone entries this turn": Fact.LIVE_ZONE_ENTRIES,
    },
)
phrase("tally", "surplus {icon}")(lambda icon: Fact.SURPLUS + heart(icon))
phrase("term", "your|their {tally}")(fact)
phrase("term", "your opponent's {tally}")(lambda which: fact(which, Who.OPPONENT))
phrase("term", "the number of {cards}")(Selection.count)
phrase("term", "the energy under {reference}")(lambda cards: total(cards, Stat.ENERGY_UNDER))


@phrase("term", "the [total] {measure} of {cards}", "the [total] {icons} of {cards}")
@phrase("term", "the [total] {icons} needed by {cards}")
def _total(stat: tuple[int, str], cards: Selection) -> Node:
    unqualified = not cards.description.printed and not cards.description.narrow
    counted = stat[0] == Stat.SCORE and cards.in_success_zone and unqualified
    which = Stat.COUNTED_SCORE if counted else stat[0]
    return fold(Op.ADD, [total(some, which) for some in cards.sets()])


phrase("term", "their total cost")(lambda: total(IT, Stat.COST))


@phrase("term", "the lowest {measure} of {cards}")
def _lowest(stat: tuple[int, str], cards: Selection) -> Node:
    return Do(Op.LOWEST, cards.one_set(), arg=stat[0])


@phrase("counted", "name of {cards}")
def _names(cards: Selection) -> Node:
    """A card with several names counts once (Q208)."""
    different = cards.description & Description(together=("different", Facet.NAME))
    return Selection(different, cards.place).count()


@phrase("term", "the highest {measure} of {cards}")
def _highest(stat: tuple[int, str], cards: Selection) -> Node:
    return fold(Op.MAX, [Do(Op.HIGHEST, some, arg=stat[0]) for some in cards.sets()])


@phrase("term", "the most hearts of one colour on {reference}")
def _commonest_colour(cards: Node) -> Node:
    """Wild hearts have no colour here (Q67)."""
    return fold(Op.MAX, [total(cards, colour) for colour in range(COLOUR_COUNT)])


fixed(
    "variety",
    {
        "colour(s)": (Stat.COLOURS, COLOUR_BITS),
        "blade heart colour(s)": (Stat.YELL_ICONS, NAMED_COLOURS),
        "blade heart colour(s) , counting wild ,": (
            Stat.YELL_ICONS,
            NAMED_COLOURS | 1 << Stat.WILD,
        ),
    },
)


@phrase("term", "the number of {variety} among|on {cards}")
@phrase("counted", "{variety} among {cards}")
def _variety(variety: tuple[int, int], cards: Selection) -> Node:
    """Wild hearts have no colour here (Q67), and an orange blade heart does not count."""
    return count(both(Do(Op.UNION, cards.one_set(), arg=variety[0]), variety[1]))


@phrase("term", "the number of {facet} among {cards}")
@phrase("counted", "{facet} among {cards}")
def _tags(facet: int, cards: Selection) -> Node:
    """Every group of a card counts (Q228)."""
    return Do(Op.TAG_COUNT, cards.one_set(), arg=facet)


same("amount", "{term}")
phrase("amount", "{term} plus {amount}")(plus)
phrase("amount", "{term} minus {term}")(lambda one, other: Do(Op.SUBTRACT, one, other))


@phrase("comparison", "[exactly] {amount}", "equal to {amount}")
def _exactly(amount: Node) -> Comparison:
    return [(amount, amount)]


phrase("comparison", "{number} or more", "at least {amount}")(lambda least: [(least, None)])
phrase("comparison", "{number} or less|fewer", "at most {amount}")(lambda most: [(None, most)])
phrase("comparison", "more than {amount}")(lambda bound: [(plus(bound, 1), None)])
phrase("comparison", "less|fewer than {amount}")(lambda bound: [(None, plus(bound, -1))])
phrase("comparison", "{number} to {number}")(lambda least, most: [(least, most)])
phrase("comparison", "{number} or {number+or}")(lambda n, more: [(m, m) for m in (n, *more)])

phrase("counted", "{selection}")(Selection.count)
phrase("counted", "of {reference}")(count)
same("counted", "[point] of {amount}")
phrase("counted", "{icons} of {cards}")(_total)
phrase("counted", "energy under {reference}")(lambda cards: total(cards, Stat.ENERGY_UNDER))
fixed("counted", {"energy paid": Recall("paid"), "energy moved": THAT_MANY})
fixed("counted", {"card in your energy deck": fact(Fact.ENERGY_DECK)})


@phrase("multiplier", "for each|every [{number}] {counted} [, at most {number} times]")
def _for_each(step: int | None, counted: Node, limit: int | None) -> Node:
    """Worked out once, when the effect resolves (Q109)."""
    counted = counted if step is None else Do(Op.DIVIDE, counted, step)
    return counted if limit is None else Do(Op.MIN, counted, limit)

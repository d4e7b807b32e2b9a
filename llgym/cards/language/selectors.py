"""Phrases that say which cards: a description, and where to look."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llgym.cards.bytecode import (
    CENTER,
    Facet,
    Flag,
    Kind,
    Op,
    Relation,
    Stat,
    Who,
    Zone,
)
from llgym.cards.facts import COLOURS, YELL_ICONS, Card
from llgym.cards.language.grammar import ScriptError, fixed, phrase, same
from llgym.cards.language.nodes import (
    IT,
    THIS,
    THIS_CARD,
    Do,
    Node,
    Printed,
    Recall,
    both,
    count,
    fold,
    total,
    without,
    zone,
)

Narrow = Callable[[Node], Node]
# Ranges of (least, most), each of which may be open.
Comparison = list[tuple["Node | None", "Node | None"]]
REST = Recall("rest")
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
            cards = Do(Op.FILTER, cards, arg=every(tests))
        for narrow in self.narrow:
            cards = narrow(cards)
        return cards


def every(tests: tuple[Printed, ...]) -> Printed:
    key = " & ".join(sorted(test.key for test in tests))
    return Printed(f"({key})", lambda card: all(test.test(card) for test in tests))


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

    def _count(self, cards: Node) -> Node:
        rule, facet = self.description.together or ("", 0)
        if rule == "different":
            return Do(Op.DISTINCT, cards, arg=facet, constant=(*self.allowed_tags, facet))
        if rule == "total":
            raise ScriptError("expected `the total cost of` to count a total cost")
        if rule == "costs":
            return count(Do(Op.UNION, cards, arg=Stat.COST_BIT))
        return Do(Op.COMMONEST, cards, arg=facet) if rule == "same" else count(cards)


def exactly_these(cards: Node) -> Selection:
    return Selection(Description(), [cards])


def heart(icon: str) -> int:
    if icon not in (*COLOURS, "wild", "any"):
        raise ScriptError(f"expected a heart: {', '.join(COLOURS)}, wild or any; found [{icon}]")
    return COLOURS.index(icon) if icon in COLOURS else Stat.WILD


# References to cards that need no choice.
PARTICIPLES = "chosen|discarded|drawn|found|milled|moved|placed|played|readied|retired|revealed"
fixed(
    "reference",
    {
        "this": THIS,
        "this card": THIS_CARD,
        "it|them|they": IT,
        "that|those card(s)|member(s)|live(s)": IT,
        "the member in question": Recall("subject"),
        "the rest": REST,
        "the member above this": Do(Op.RELATED, THIS_CARD, arg=Relation.ABOVE),
        "the member that took over": Do(Op.RELATED, THIS_CARD, arg=Relation.BATON_TO),
    },
)
phrase("reference", f"the <{PARTICIPLES}|taken|waited> card(s)|member(s)|live(s)")(Recall)

fixed("player", {"your|their": Who.YOU, "your opponent's": Who.OPPONENT})
fixed("player", {"that player's": Who.NOTED})
phrase("owner", "{player}")(lambda who: [who])
fixed("owner", {"either|both": [Who.YOU, Who.OPPONENT]})
fixed(
    "zone",
    {
        "hand": [Zone.HAND],
        "deck": [Zone.DECK],
        "stage(s)": [Zone.STAGE],
        "waiting room": [Zone.WAITING],
        "live zone": [Zone.LIVE],
        "success zone(s)": [Zone.SUCCESS],
        "yell": [Zone.YELL],
    },
)
BATON_PARTNERS = Do(Op.RELATED, THIS, arg=Relation.BATON_FROM)
fixed("place", {"that this took over from": [both(BATON_PARTNERS, zone(Zone.WAITING))]})
fixed("place", {"that this replaced by baton touch": [BATON_PARTNERS]})  # wherever they are now
fixed("place", {"among your entries this turn": [zone(Zone.ENTERED)]})
fixed("place", {"discarded from your live zone this turn": [zone(Zone.LEFT_LIVE)]})
phrase("place", "among|of {reference}")(lambda cards: [cards])
phrase("place", "[from] under {reference}")(
    lambda cards: [Do(Op.RELATED, cards, arg=Relation.BENEATH)]
)


@phrase("place", "in|on|from {owner} {zone+or}")
def _zones(owners: list[int], zones: list[list[int]]) -> list[Node]:
    return [fold(Op.EITHER, [zone(which, who) for (which,) in zones]) for who in owners]


@phrase("place", "among {reference} in|on {player} {zone}")
def _still_there(cards: Node, who: int, zones: list[int]) -> list[Node]:
    """Those of the cards that are still in that zone."""
    return [both(cards, zone(zones[0], who))]


@phrase("team", "{group}", "{unit}")
def _team(name: str) -> Description:
    return printed(name, lambda card: name in card.groups or name in card.units, (name,))


@phrase("name", "{character}", "{quoted}")
def _named(name: str) -> Description:
    """A card whose name includes this one (Q90)."""
    return printed(f"named {name}", lambda card: name in card.name, (name,))


phrase("adjective", "{team+or}")(one_of)
phrase("adjective", "{name+or}")(one_of)
phrase("adjective", "non- {team}", "non- {name}")(opposite)
fixed(
    "adjective",
    {
        "other": narrowed(lambda cards: without(cards, THIS)),
        "opposing": Description(opposing=True),
        "active": ACTIVE,
        "waiting": with_bits(Stat.FLAGS, Flag.WAITING),
        "left": in_area(0b001),
        "center": in_area(1 << CENTER),
        "right": in_area(0b100),
        "side": with_bits(Stat.AREA_BIT, 0b101),
    },
)
fixed("noun", {"card(s)": Description(), "member(s)": Description(kind="member")})
fixed("noun", {"live(s)": Description(kind="live")})

fixed("facet", {"name(s)": Facet.NAME, "group(s)": Facet.GROUP, "unit(s)": Facet.UNIT})
fixed("keyword", {"enter": Kind.ENTER, "live start": Kind.LIVE_START})
fixed("keyword", {"live success": Kind.LIVE_SUCCESS, "activated": Kind.ACTIVATED})
fixed("keyword", {"constant": Kind.CONSTANT})
# A stat, and the kind of card that has it.
fixed(
    "measure",
    {
        "cost": (Stat.COST, "member"),
        "base cost": (Stat.BASE_COST, "member"),
        "score": (Stat.SCORE, "live"),
    },
)
fixed(
    "icons",
    {
        "blade(s)": (Stat.BLADES, "member"),
        "base blade(s)": (Stat.BASE_BLADES, "member"),
        "heart(s)": (Stat.HEARTS, ""),
    },
)
phrase("icons", "{icon}")(lambda icon: (heart(icon), ""))

phrase("property", "{measure} {comparison}", "{icons} {comparison}")(
    lambda stat, bounds: where(stat[0], bounds, stat[1])
)
phrase("property", "{comparison} {icons}")(lambda bounds, stat: where(stat[0], bounds, stat[1]))
phrase("property", "{icon+or}")(lambda icons: one_of([where(heart(icon), SOME) for icon in icons]))
phrase("property", "no {property}")(opposite)
phrase("property", "a total cost of {number} or less")(lambda n: Description(together=("total", n)))
phrase("property", "different {facet}")(lambda facet: Description(together=("different", facet)))
phrase("property", "the same {facet}")(lambda facet: Description(together=("same", facet)))
fixed(
    "property",
    {
        "different costs": Description(together=("costs", 0)),
        "that colour": where(Stat.NOTED_COLOUR, SOME),
        "[a] blade heart": printed("blade heart", lambda card: card.yell),
        "abilities": printed("abilities", lambda card: card.abilities),
        "a group": printed("a group", lambda card: card.groups),
        "a unit": printed("a unit", lambda card: card.units),
        "more hearts than its|their base": where(Stat.EXTRA_HEARTS, SOME),
        "more than its base score": where(Stat.EXTRA_SCORE, SOME),
        "energy under it": where(Stat.ENERGY_UNDER, SOME),
        "a card under it|them": narrowed(
            lambda cards: Do(
                Op.RELATED, Do(Op.RELATED, cards, arg=Relation.BENEATH), arg=Relation.ABOVE
            )
        ),
    },
)


@phrase("property", "base score {number} or more")
def _base_score(least: int) -> Description:
    return printed(f"score {least}+", lambda card: card.score is not None and card.score >= least)


@phrase("property", "a {icon} blade heart")
def _blade_heart(icon: str) -> Description:
    if icon not in YELL_ICONS:
        raise ScriptError(f"expected one of {', '.join(YELL_ICONS)}; found [{icon}]")
    return with_bits(Stat.YELL_ICONS, 1 << YELL_ICONS.index(icon))


@phrase("property", "[a|an] {keyword} ability")
def _keyword(kind: int) -> Description:
    # Every script begins with its keywords.
    starts = {
        Kind.ENTER: ("on enter",),
        Kind.LIVE_START: ("on live start", "on enter or live start"),
        Kind.LIVE_SUCCESS: ("on live success",),
        Kind.ACTIVATED: ("activate",),
        Kind.CONSTANT: ("always", "as you play this"),
    }[kind]
    return printed(starts[0], lambda card: any(text.startswith(starts) for text in card.abilities))


@phrase("property", "the same {facet} as {cards}")
def _sharing(facet: int, others: Selection) -> Description:
    return narrowed(lambda cards: Do(Op.SHARING, cards, others.one_set(), facet))


@phrase("property", "a different {facet} from {cards}")
def _differing(facet: int, others: Selection) -> Description:
    unshared = opposite(_sharing(facet, others))
    return unshared & narrowed(lambda cards: without(cards, others.one_set()))


@phrase("property", "a name that includes that of {reference}")
def _name_including(others: Node) -> Description:
    return narrowed(lambda cards: Do(Op.SHARING, cards, others, Facet.NAME_PARTS))


@phrase("property", "a colour in common with {reference}")
def _common_colour(others: Node) -> Description:
    return with_bits(Stat.COLOURS, Do(Op.UNION, others, arg=Stat.COLOURS))


@phrase("property", "exactly the name {quoted}")
def _exact_name(name: str) -> Description:
    return printed(f"called {name}", lambda card: card.name == name)


fixed(
    "deed",
    {
        "entered this turn": with_bits(Stat.FLAGS, Flag.ENTERED),
        "moved this turn": with_bits(Stat.FLAGS, Flag.MOVED),
        "entered or moved this turn": with_bits(Stat.FLAGS, Flag.ENTERED | Flag.MOVED),
        "entered by baton touch [this turn]": with_bits(Stat.FLAGS, Flag.BATON),
        "entered from your waiting room": with_bits(Stat.FLAGS, Flag.FROM_WAITING_ROOM),
        "entered from outside your hand": with_bits(Stat.FLAGS, Flag.ENTERED)
        & opposite(with_bits(Stat.FLAGS, Flag.FROM_HAND)),
    },
)
phrase("deed", "moved by the effect of your {group} card this turn")(
    lambda group: with_bits(Stat.MOVED_BY, 0, ("group bit", group))
)


def _all(descriptions: list[Description]) -> Description:
    return descriptions[0] & _all(descriptions[1:]) if descriptions else Description()


phrase("properties", "{property+and}")(_all)
same("qualifier", "with {properties}", "that need(s) {properties}", "that {deed}")
phrase("qualifier", "without {property}")(opposite)
phrase("qualifier", "other than {reference}")(lambda them: narrowed(lambda c: without(c, them)))
fixed("qualifier", {"facing this": in_area(total(THIS, Stat.FACING_BIT))})


@phrase("description", "{adjective*} {noun} {qualifier*}")
def _description(
    adjectives: list[Description], noun: Description, qualifiers: list[Description]
) -> Description:
    return _all([noun, *adjectives, *qualifiers])


phrase("descriptions", "{description+or}")(one_of)
phrase("selection", "{descriptions} [{place}]")(Selection)
phrase("cards", "{reference}")(exactly_these)
same("cards", "[your|their|the|all] {selection}")


@phrase("selection", "{descriptions} {place} {qualifier} {qualifier*}")
def _qualified_later(
    description: Description, place: list[Node], first: Description, more: list[Description]
) -> Selection:
    return Selection(_all([description, first, *more]), place)

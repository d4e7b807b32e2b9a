"""Phrases that say which cards: a description, and where to look."""

from llgym.cards.card import YELL_ICONS
from llgym.cards.language.grammar import ScriptError, fixed, phrase, same
from llgym.cards.language.nodes import (
    IT,
    THIS,
    THIS_CARD,
    Do,
    Node,
    Recall,
    all_of,
    at_least,
    both,
    count,
    fold,
    total,
    without,
    zone,
)
from llgym.cards.language.phrases.descriptions import (
    ACTIVE,
    BLADE_HEART,
    COLOUR_BITS,
    REST,
    SOME,
    Description,
    Selection,
    exactly_these,
    heart,
    in_area,
    narrowed,
    one_of,
    opposite,
    printed,
    where,
    with_bits,
)
from llgym.core.codes import CENTER, COLOUR_COUNT, Facet, Flag, Kind, Relation, Stat, Zone
from llgym.core.opcodes import Op, Who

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
# Each with the stat that disables it.
LIVE_KEYWORDS = {
    "start": (Kind.LIVE_START, Stat.NO_LIVE_START),
    "success": (Kind.LIVE_SUCCESS, Stat.NO_LIVE_SUCCESS),
}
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
        "base heart(s)": (Stat.BASE_HEART_COUNT, "member"),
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
        "[a] blade heart": printed(BLADE_HEART, lambda card: card.yell),
        "abilities": printed("abilities", lambda card: card.abilities),
        "a group": printed("a group", lambda card: card.groups),
        "a unit": printed("a unit", lambda card: card.units),
        "more hearts than its|their base": where(Stat.EXTRA_HEARTS, SOME),
        "more than its base score": where(Stat.EXTRA_SCORE, SOME),
        "energy under it": where(Stat.ENERGY_UNDER, SOME),
    },
)


@phrase("property", "a {noun} under it|them")
def _covering(noun: Description) -> Description:
    def above(cards: Node) -> Node:
        beneath = noun.among(Do(Op.RELATED, cards, arg=Relation.BENEATH))
        return Do(Op.RELATED, beneath, arg=Relation.ABOVE)

    return narrowed(above)


@phrase("property", "base score {number} or <more|less>")
def _base_score(bound: int, side: str) -> Description:
    scores = range(bound, 100) if side == "more" else range(bound + 1)
    return printed(f"score {bound} or {side}", lambda card: card.score in scores)


@phrase("property", "{number} or fewer printed hearts")
def _printed_hearts(most: int) -> Description:
    return printed(f"{most} hearts or fewer", lambda card: sum(card.hearts.values()) <= most)


@phrase("property", "more {icons} than every other member")
@phrase("property", "a higher {measure} than every other member")
def _above_all(stat: tuple[int, str]) -> Description:
    """On both stages."""
    stages = [zone(Zone.STAGE), zone(Zone.STAGE, Who.OPPONENT)]
    highest = fold(Op.MAX, [Do(Op.HIGHEST, stage, arg=stat[0]) for stage in stages])
    leading = where(stat[0], [(highest, None)], "member")
    alone = Do(Op.EQUAL, Selection(leading, stages).count(), 1)
    return narrowed(lambda cards: all_of(alone, leading.among(cards)), "member")


@phrase("property", "a|an {icon} blade heart")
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
        Kind.LIVE_SUCCESS: ("on live success", "on enter or live success"),
        Kind.ACTIVATED: ("activate",),
        Kind.CONSTANT: ("always", "as you play this"),
    }[kind]
    return printed(starts[0], lambda card: any(text.startswith(starts) for text in card.abilities))


@phrase("property", "a working live <start|success> ability")
def _working(which: str) -> Description:
    """Printed or gained, and not disabled."""
    kind, disabled = LIVE_KEYWORDS[which]
    return with_bits(Stat.KEYWORDS, kind) & where(disabled, [(None, 0)])


@phrase("property", "the same {facet} as {cards}")
def _sharing(facet: int, others: Selection) -> Description:
    return narrowed(lambda cards: Do(Op.SHARING, cards, others.one_set(), facet))


@phrase("property", "a different {facet} from {cards}")
def _differing(facet: int, others: Selection) -> Description:
    unshared = opposite(_sharing(facet, others))
    return unshared & narrowed(lambda cards: without(cards, others.one_set()))


@phrase("property", "a name other than that of {reference}")
def _other_name(card: Node) -> Description:
    """A card of several names can go by any of them (Q208)."""
    single = printed("one name", lambda card: len(card.characters) < 2)
    return opposite(single & _sharing(Facet.NAME, Selection(single, [card])))


@phrase("property", "a name that includes that of {reference}")
def _name_including(others: Node) -> Description:
    return narrowed(lambda cards: Do(Op.SHARING, cards, others, Facet.NAME_PARTS))


@phrase("property", "a colour in common with {reference}")
def _common_colour(others: Node) -> Description:
    return with_bits(Stat.COLOURS, Do(Op.UNION, others, arg=Stat.COLOURS))


@phrase("property", "a colour that {number} or more {selection} share")
def _shared_colour(least: int, others: Selection) -> Description:
    """Wild hearts have no colour here (Q67)."""

    def if_shared(colour: int) -> Node:
        holders = where(colour, SOME).among(others.one_set())
        return Do(Op.SHIFT, at_least(count(holders), least), colour)

    return with_bits(Stat.COLOURS, fold(Op.EITHER, [*map(if_shared, range(COLOUR_COUNT))]))


@phrase("property", "only colours found among {cards}")
def _within_colours(others: Selection) -> Description:
    missing = without(COLOUR_BITS, Do(Op.UNION, others.one_set(), arg=Stat.COLOURS))
    return opposite(with_bits(Stat.COLOURS, missing))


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


@phrase("deed", "your {team} cards readied this turn")
def _readied_by(team: Description) -> Description:
    readiers = team.among(Do(Op.RELATED, zone(Zone.STAGE), arg=Relation.READIERS))
    return narrowed(lambda cards: both(cards, Do(Op.RELATED, readiers, arg=Relation.READIED)))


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

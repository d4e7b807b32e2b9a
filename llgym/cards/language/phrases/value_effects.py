"""Effects that change numbers, abilities and rules, in constant and in resolving abilities."""

from typing import Any

from llgym.cards.language.grammar import ScriptError, fixed, phrase, same
from llgym.cards.language.nodes import (
    THIS,
    Declare,
    Do,
    Effect,
    If,
    IsRead,
    Keep,
    Node,
    Printed,
    Recall,
    any_of,
    does,
    fold,
    only_in,
    steps,
    times,
    total,
    zone,
)
from llgym.cards.language.phrases.descriptions import (
    Description,
    Selection,
    exactly_these,
    heart,
    printed_only,
    where,
    zones_of,
)
from llgym.cards.language.phrases.selectors import LIVE_KEYWORDS
from llgym.cards.language.phrases.targets import Target, act_on
from llgym.core.card_tables import MAX_FILTERS
from llgym.core.codes import (
    COLOUR_COUNT,
    RECOLOUR_STEP,
    Does,
    Kind,
    PlayerStat,
    Purpose,
    Relation,
    Stat,
    Trait,
    Zone,
)
from llgym.core.opcodes import Op, Who

# A stat, its amount, and something for the linker to number and add to the amount.
Gift = tuple[int, Node, Any]
NO_NOTE = steps()
RECEIVERS, TIMES = Recall("receivers"), Recall("times")
LASTING, UNTIMED = Declare("duration", True), Declare("duration", False)
fixed("duration", {"[,] until the live ends": LASTING})
CONSTANT = only_in(Kind.CONSTANT, "expected `always:` for this effect")
RESOLVED = only_in(~Kind.CONSTANT, "expected an ability that resolves for this effect")
DISCOUNTS = Declare("discounts")
BEFORE_THE_LIVE = only_in(
    ~(Kind.LIVE_START | Kind.LIVE_SUCCESS), "expected this effect before the turn's live set phase"
)


def _outside_play(place: Node) -> bool:
    """A resolved effect on a card's numbers lasts only on the stage and in the live zone."""
    return bool(zones_of(place) - {Zone.STAGE, Zone.LIVE})


def _giving(target: Target, gifts: list[Gift], multiplier: "Node | None", *notes: Node) -> Effect:
    chosen = target.amount is not None
    factor = TIMES if multiplier is not None and (chosen or len(gifts) > 1) else multiplier
    if any(map(_outside_play, target.selection.place or [])):
        notes += (CONSTANT,)
    if factor is TIMES and multiplier is not None:
        notes += (Keep("times", multiplier),)

    def give(cards: Node) -> Node:
        if len(gifts) == 1:
            stat, amount, constant = gifts[0]
            return Do(Op.GIVE, cards, times(amount, factor), stat, constant=constant)
        return steps(
            Keep("receivers", cards, cards=True),
            *(Do(Op.GIVE, RECEIVERS, times(n, factor), stat, constant=c) for stat, n, c in gifts),
        )

    sets = target.selection.sets()
    if not chosen:
        # No outcome: after `this gains ...`, `it` still means what it did.
        return Effect(steps(*notes, *map(give, sets)))
    effect = act_on(target, None, Purpose.BOOST, "boosted", give)
    # Nobody is asked who gets nothing, unless a later effect refers to the answer.
    do = effect.do if factor is None else If(any_of(factor, IsRead("boosted")), effect.do)
    return Effect(steps(*notes, do), effect.can, offer=steps(*notes, effect.offer or 0))


@phrase("gift", "[{number}] {icon}")
def _icons(amount: int | None, icon: str) -> list[Gift]:
    return [
        (Stat.BLADES if icon == "blade" else heart(icon), 1 if amount is None else amount, None)
    ]


phrase("gift", "{number} heart(s) of that colour")(lambda n: [(Stat.NOTED_COLOUR, n, None)])
phrase("gift", "{signed} cost")(lambda amount: [(Stat.COST, amount, None)])
phrase("gift", "{signed} total score")(lambda amount: [(Stat.SCORE, amount, None)])
phrase("gift", "( {gained_ability} )")(lambda gained: [(Stat.GRANTED, 0, ("ability", *gained))])
same("gained_ability", "{ability}")


@phrase("gift", "1 heart of each colour among {reference}")
def _each_colour(cards: Node) -> list[Gift]:
    return [(colour, Do(Op.MIN, total(cards, colour), 1), None) for colour in range(COLOUR_COUNT)]


def _traits(gifts: list[Gift]) -> Node:
    known = {Stat.BLADES: Does.BLADES, Stat.SCORE: Does.SCORE, Stat.COST: 0, Stat.GRANTED: 0}
    return steps(*(does(known.get(stat, Does.HEARTS)) for stat, _, _ in gifts))


@phrase("effect", "{target} <gain(s)|lose(s)> {gift+and} [{multiplier}] [{duration}]")
def _gain(
    target: Target, verb: str, gifts: list[list[Gift]], factor: "Node | None", until: "Node | None"
) -> Effect:
    sign = 1 if verb.startswith("gain") else -1
    signed = [(stat, times(sign, n), constant) for some in gifts for stat, n, constant in some]
    stats = {stat for stat, _, _ in signed}
    if Stat.GRANTED in stats and (sign < 0 or factor is not None):
        raise ScriptError("expected an ability to be gained, and gained once")
    if stats != {Stat.GRANTED}:
        target = target.of_kind("member")
    # An ability that a constant ability gives comes too late to be applied with the others.
    constant = any(gained and gained[1].kinds == Kind.CONSTANT for _, _, gained in signed)
    notes = until or UNTIMED, _traits(signed), RESOLVED if constant else NO_NOTE
    return _giving(target, signed, factor, *notes)


@phrase("effect", "{target} gains {signed} total score for as long as it stays")
def _gain_for_good(target: Target, amount: int) -> Effect:
    return _giving(
        target.of_kind("member"),
        [(Stat.KEPT_SCORE, amount, None)],
        None,
        does(Does.SCORE),
        RESOLVED,
    )


@phrase("effect", "{target} get(s) {signed} score [{multiplier}]")
def _score(target: Target, amount: int, multiplier: "Node | None") -> Effect:
    return _giving(
        target.of_kind("live"), [(Stat.SCORE, amount, None)], multiplier, does(Does.SCORE)
    )


@phrase("need", "{number} <more|fewer> {icon}")
def _need(amount: int, direction: str, icon: str) -> Gift:
    return heart(icon), amount if direction == "more" else -amount, None


@phrase("effect", "{target} need(s) {need+and} [{multiplier}]")
def _needs(target: Target, needs: list[Gift], multiplier: "Node | None") -> Effect:
    return _giving(target.of_kind("live"), needs, multiplier, does(Does.NEEDS))


@phrase("effect", "{target} need {number} fewer {icon} , which does not stack")
def _needs_once(target: Target, amount: int, icon: str) -> Effect:
    if icon != "any":
        raise ScriptError("expected [any]")
    return _giving(
        target.of_kind("live"), [(Stat.UNIQUE_ANY, -amount, None)], None, does(Does.NEEDS)
    )


@phrase("effect", "{target} cost(s) {number} less to play [, which does not <stack>]")
def _discount(target: Target, amount: int, unique: str | None) -> Effect:
    """The price, not the cost that other effects read."""
    stat = Stat.UNIQUE_DISCOUNT if unique else Stat.DISCOUNT
    return _giving(target.of_kind("member"), [(stat, amount, None)], None, CONSTANT, DISCOUNTS)


@phrase(
    "effect",
    "{target} save(s) {number} more for a|an {descriptions} that takes over , which does not stack",
)
def _baton_bonus(target: Target, amount: int, newcomer: Description) -> Effect:
    """In a baton touch, on top of its cost."""
    gift = Stat.BATON_BONUS, amount * MAX_FILTERS, printed_only(newcomer)
    return _giving(target.of_kind("member"), [gift], None, CONSTANT)


phrase("heart_count", "{number} {icon}")(lambda amount, icon: (heart(icon), amount))


@phrase("effect", "the needs of {target} become {heart_count+and}")
def _set_needs(target: Target, needs: list[tuple[int, int]]) -> Effect:
    """Before anything that adds to them (Q115)."""
    gift = Stat.BASE_NEEDS, 0, ("needs", tuple(needs))
    return _giving(target.of_kind("live"), [gift], None, does(Does.NEEDS), RESOLVED)


@phrase("effect", "the score of {target} becomes {number}")
def _set_score(target: Target, score: int) -> Effect:
    gift = Stat.BASE_SCORE, score + 1, None
    return _giving(target.of_kind("live"), [gift], None, does(Does.SCORE), RESOLVED)


def _colour(icon: str) -> int:
    if heart(icon) == Stat.WILD:
        raise ScriptError(f"expected a colour; found [{icon}]")
    return heart(icon)


def _set_base(target: Target, stat: int, value: Node, traits: int) -> Effect:
    def overwrite(cards: Node) -> Node:
        return Do(Op.SET_BASE, cards, value, stat)

    if any(map(_outside_play, target.selection.place or [])):
        raise ScriptError("expected members on a stage")
    return act_on(
        target.of_kind("member"), None, Purpose.BOOST, "changed", overwrite, traits=traits
    )


@phrase("effect", "the base hearts of {target} become {icon} until the live ends")
def _recolour(target: Target, icon: str) -> Effect:
    return _set_base(target, Stat.BASE_COLOUR, _colour(icon), Does.HEARTS)


@phrase("effect", "the base hearts of {target} become that colour until the live ends")
def _recolour_as_chosen(target: Target) -> Effect:
    return _set_base(target, Stat.BASE_COLOUR, Recall("colour"), Does.HEARTS)


@phrase("effect", "the base hearts of {target} become those of {reference} until the live ends")
def _copy_hearts(target: Target, source: Node) -> Effect:
    card_id = total(Do(Op.FIRST, source), Stat.CARD_ID)
    return Effect(If(source, _set_base(target, Stat.BASE_HEARTS, card_id, Does.HEARTS).do))


@phrase("effect", "the {icon+and} of {target} become {icon} until the live ends")
def _change_colours(icons: list[str], target: Target, icon: str) -> Effect:
    """Hearts that it gains later change too. `that many` counts those that change now."""
    old = sorted({*map(_colour, icons)} - {_colour(icon)})
    code = sum(1 << colour for colour in old) + RECOLOUR_STEP * _colour(icon)
    if not old or any(map(_outside_play, target.selection.place or [])):
        raise ScriptError("expected members on a stage, and a colour that changes")

    def change(cards: Node) -> Node:
        return steps(
            Keep("receivers", cards, cards=True),
            Keep("hearts", fold(Op.ADD, [total(RECEIVERS, colour) for colour in old])),
            Do(Op.GIVE, RECEIVERS, code, Stat.RECOLOURED),
        )

    members = target.of_kind("member")
    effect = act_on(members, None, Purpose.BOOST, "changed", change, traits=Does.HEARTS)
    return Effect(steps(RESOLVED, effect.do, Keep("count", Recall("hearts"), outcome=True)))


@phrase("effect", "the base blades of {target} become {number} until the live ends")
def _set_blades(target: Target, blades: int) -> Effect:
    return _set_base(target, Stat.BASE_BLADES, blades, Does.BLADES)


@phrase("effect", "the base blades of this become {number}")
def _keep_blades_at(blades: int) -> Effect:
    """After `always`. An effect that resolves and sets them is later, and so prevails (9.9.1.7)."""
    printed = total(THIS, Stat.PRINTED_BLADES)
    change = Do(Op.SUBTRACT, blades, printed)
    gifts: list[Gift] = [(Stat.BASE_BLADE_CHANGE, change, None), (Stat.BLADES, change, None)]
    this = Target(exactly_these(THIS)).of_kind("member")
    untouched = Do(Op.EQUAL, total(THIS, Stat.BASE_BLADES), printed)
    return Effect(If(untouched, _giving(this, gifts, None, CONSTANT, does(Does.BLADES)).do))


@phrase("effect", "the cost of {target} becomes {amount} until the live ends")
def _set_cost(target: Target, cost: Node) -> Effect:
    return _set_base(target, Stat.BASE_COST, Do(Op.MIN, Do(Op.MAX, cost, 0), 99), 0)


fixed(
    "status",
    {
        "skip(s) the next active phase": (Stat.STAYS_WAITING, RESOLVED),
        "skip(s) the|every active phase": (Stat.STAYS_WAITING, CONSTANT),
        "cannot be made to wait by your opponent's effects until the live ends": (
            Stat.SHIELDED,
            LASTING,
        ),
        "trigger no live start abilities": (Stat.NO_LIVE_START, CONSTANT),
        "cannot be made to wait by your opponent's effects": (Stat.SHIELDED, UNTIMED),
        "cannot be played": (Stat.UNPLAYABLE, CONSTANT),
        "cannot activate abilities": (Stat.NO_ACTIVATING, CONSTANT),
    },
)


@phrase("effect", "{target} {status}")
def _status(target: Target, status: tuple[int, Node]) -> Effect:
    return _giving(target.of_kind("member"), [(status[0], 1, None)], None, status[1])


@phrase("effect", "disable the live <start|success> abilities of {target} [until the live ends]")
def _disable(which: str, target: Target) -> Effect:
    """Abilities that are off already cannot be disabled again (Q106)."""
    _, stat = LIVE_KEYWORDS[which]
    return _giving(target.only(where(stat, [(None, 0)])), [(stat, 1, None)], None)


@phrase("effect", "this has the {keyword+and} abilities of {cards}")
def _borrow(kinds: list[int], cards: Selection) -> Effect:
    """Of cards under this member."""
    if {Kind.ENTER, Kind.CONSTANT} & {*kinds}:
        raise ScriptError("expected activated, live start or live success abilities")
    if cards.place != [Do(Op.RELATED, THIS, arg=Relation.BENEATH)]:
        raise ScriptError("expected cards `under this`")
    return _giving(Target(cards), [(Stat.LENT, kind, None) for kind in kinds], None, CONSTANT)


@phrase("effect", "{descriptions} enter the area facing this in the wait state")
def _entrants_wait(description: Description) -> Effect:
    gift = Stat.ENTRANTS_WAIT, 0, printed_only(description)
    return _giving(Target(exactly_these(THIS)).of_kind("member"), [gift], None, CONSTANT)


@phrase("effect", "your effects count {number} more total score in your success zone")
def _score_bonus(amount: int) -> Effect:
    """While it holds a card. No card's own score changes."""
    first = Target(exactly_these(Do(Op.FIRST, zone(Zone.SUCCESS))))
    return _giving(first, [(Stat.SCORE_BONUS, amount, None)], None, CONSTANT)


def _rule(which: int, amount: Node = 1, *players: int, note: Node = NO_NOTE) -> Effect:
    changes = [Do(Op.GIVE_PLAYER, value=amount, arg=which, who=who) for who in players or [Who.YOU]]
    return Effect(steps(note, *changes))


@phrase("effect", "your total score gets {signed} [{multiplier}]")
def _total_score(amount: int, multiplier: "Node | None") -> Effect:
    return Effect(
        steps(does(Does.SCORE), _rule(PlayerStat.TOTAL_SCORE, times(amount, multiplier)).do)
    )


@phrase(
    "effect",
    "members with cost {number} or less and no blade heart"
    " have a|an {icon} blade heart in your yell until the live ends",
)
def _gift_blade_heart(cost: int, icon: str) -> Effect:
    """It replaces an earlier effect of the same kind."""
    colour = _rule(PlayerStat.GIFT_COLOUR, _colour(icon) + 1, note=RESOLVED)
    return Effect(steps(does(Does.HEARTS), colour.do, _rule(PlayerStat.GIFT_COST, cost).do))


phrase("effect", "you yell {number} <more|fewer> cards until the live ends")(
    lambda n, way: _rule(PlayerStat.YELL_SIZE, n if way == "more" else -n, note=LASTING)
)
phrase("effect", "you may set {number} fewer card(s) in the next live set phase")(
    lambda amount: _rule(PlayerStat.SET_LIMIT, -amount, note=BEFORE_THE_LIVE)
)
phrase(
    "effect", "the coloured and wild blade hearts in your yell become {icon} until the live ends"
)(lambda icon: _rule(PlayerStat.YELL_COLOUR, _colour(icon) + 1, note=RESOLVED))
_BOTH = Who.YOU, Who.OPPONENT
fixed(
    "effect",
    {
        "you cannot perform": _rule(PlayerStat.CANNOT_LIVE, note=UNTIMED),
        "you cannot perform until the live ends": _rule(PlayerStat.CANNOT_LIVE, note=LASTING),
        "you yell from the bottom of the deck": _rule(PlayerStat.YELL_FROM_BOTTOM, note=CONSTANT),
        "you yell from the bottom of the deck until the live ends": _rule(
            PlayerStat.YELL_FROM_BOTTOM, note=LASTING
        ),
        "effects ready no members this turn": _rule(PlayerStat.NO_READYING, 1, *_BOTH),
        "nobody places a live on a tie this turn": _rule(PlayerStat.NO_SUCCESS_ON_TIE, 1, *_BOTH),
        "lose(s) all surplus hearts": Effect(Keep("lost", Do(Op.LOSE_SURPLUS), outcome=True)),
        "this cannot be put in a success zone": Effect(Declare("trait", Trait.CANNOT_SUCCEED)),
        "this may baton touch over 2 members": Effect(Declare("trait", Trait.DOUBLE_BATON)),
        "no member can take over from this": Effect(
            Declare("baton_filter", Printed("nothing", lambda card: False))
        ),
    },
)


@phrase("effect", "only {descriptions} can take over from this")
def _baton_only(description: Description) -> Effect:
    return Effect(Declare("baton_filter", printed_only(description)))


@phrase(
    "effect", "a {descriptions} from your waiting room may go to the success zone in place of this"
)
def _substitute(description: Description) -> Effect:
    return Effect(Declare("substitute_filter", printed_only(description)))


@phrase("effect", "the effects of your {descriptions} count this as 2 cards in your success zone")
def _counts_twice(description: Description) -> Effect:
    return Effect(Declare("double_filter", printed_only(description)))


phrase("effect", "this counts as {unit+and} in every zone")(
    lambda units: Effect(Declare("units", tuple(units)))
)

"""Phrases for a whole ability: when it works, what it costs and what it does."""

import functools
import operator
from dataclasses import dataclass, replace

from llgym.cards.language.grammar import ScriptError, fixed, phrase
from llgym.cards.language.nodes import (
    THIS,
    Declare,
    Do,
    Effect,
    If,
    Node,
    Playing,
    all_of,
    both,
    fact,
    fold,
    plus,
    steps,
    total,
    zone,
)
from llgym.cards.language.phrases.control import optionally, together
from llgym.cards.language.phrases.descriptions import Description, where
from llgym.cards.language.phrases.events import Happening
from llgym.core.codes import OPTION_AREAS_SHIFT, Fact, Kind, Purpose, Stat, Zone
from llgym.core.opcodes import Op
from llgym.core.primitives import each


@dataclass(frozen=True)
class Script:
    kinds: int = 0
    body: Node = 0
    condition: Node = 1  # to activate or to trigger
    trigger: Node = 1
    events: int = 0
    zones: int = 0  # 0 for the stage or the live zone, as the card's kind has it
    areas: int = 0
    limit: int = 0
    mandatory: bool = False
    stacks: bool = True
    if_unpaid: "Node | None" = None  # for an ability with an optional cost, its other condition


fixed(
    "timing",
    {
        "on enter": Script(Kind.ENTER),
        "on live start": Script(Kind.LIVE_START),
        "on enter or live start": Script(Kind.ENTER | Kind.LIVE_START),
        "on enter or live success": Script(Kind.ENTER | Kind.LIVE_SUCCESS),
        "on live success": Script(Kind.LIVE_SUCCESS),
        "activate": Script(Kind.ACTIVATED),
        "always": Script(Kind.CONSTANT),
    },
)


@phrase("timing", "when|whenever {happening+or}")
def _when(happenings: list[Happening]) -> Script:
    test = happenings[-1].test
    for happening in reversed(happenings[:-1]):
        raised = both(fact(Fact.EVENT), happening.event)
        if sum(other.event & happening.event != 0 for other in happenings) > 1:
            raised = all_of(raised, happening.test)
        test = If(raised, happening.test, test)
    events = functools.reduce(operator.or_, [happening.event for happening in happenings])
    return Script(Kind.AUTO, trigger=test, events=events, zones=max(h.zones for h in happenings))


fixed(
    "restriction",
    {
        ", once per turn": {"limit": 1},
        ", twice per turn": {"limit": 2},
        ", three times per turn": {"limit": 3},
        ", not stacking": {"stacks": False},
        ", mandatory": {"mandatory": True},
        ", under a member": {"zones": 1 << Zone.UNDER},
        ", during your main phase": {"condition": fact(Fact.IN_MAIN_PHASE)},
        ", during the live phase": {"condition": fact(Fact.IN_LIVE_PHASE)},
    },
)
phrase("restriction", ", {area+or}")(lambda areas: {"areas": sum(set(areas))})
phrase("restriction", ", in your {zone+or}")(
    lambda zones: {"zones": sum({1 << which for (which,) in zones})}
)
phrase("restriction", ", only if {condition}")(lambda condition: {"condition": condition})
phrase("restriction", ", by your {keyword} ability")(
    lambda kind: {"condition": both(fact(Fact.CAUSE), kind)}
)


@phrase("restriction", ", by your [{team}] card's [cost or] effect")
def _caused_by(team: Description | None) -> dict[str, Node]:
    """Paying an ability's cost counts, whether the words say so or not."""
    return {"condition": fact(Fact.CAUSE) if team is None else team.among(fact(Fact.CAUSING_CARD))}


@phrase("heading", "{timing} {restriction*} :")
def _heading(script: Script, restrictions: list[dict[str, Node]]) -> Script:
    for restriction in restrictions:
        condition = all_of(script.condition, restriction.get("condition", 1))
        script = replace(script, **(restriction | {"condition": condition}))  # type: ignore[arg-type]
    if script.condition != 1 and not script.kinds & (Kind.ACTIVATED | Kind.AUTO):
        raise ScriptError("expected `if` or `while` after the colon for this kind of ability")
    if not script.stacks and (script.kinds != Kind.CONSTANT or script.areas):
        raise ScriptError("expected `always` and no area for an ability that does not stack")
    return script


phrase("cost", "{action+,}")(together)


@phrase("ability", "{heading} {sentences}")
def _free(script: Script, body: Node) -> Script:
    return replace(script, body=body if script.stacks else _first_copy_only(script, body))


def _first_copy_only(script: Script, body: Node) -> Node:
    if repr(THIS) in repr(body):
        raise ScriptError("expected no `this` in an ability that does not stack")
    zones = script.zones or 1 << Zone.STAGE | 1 << Zone.LIVE
    at_work = fold(Op.EITHER, [zone(which) for which in each(zones)])
    card_id = total(THIS, Stat.CARD_ID)
    copies = where(Stat.CARD_ID, [(card_id, card_id)]).among(at_work)
    return If(both(Do(Op.FIRST, copies), THIS), body)


@phrase("ability", "{heading} {cost} : {sentences}")
def _with_cost(script: Script, cost: Effect, body: Node) -> Script:
    if script.kinds != Kind.ACTIVATED:
        raise ScriptError("expected `may` before the cost of an ability that is not activated")
    return replace(
        script, condition=all_of(script.condition, cost.can), body=steps(cost.paid, body)
    )


@phrase("ability", "{heading} [if {condition} ,] may {cost} : {sentences}")
def _with_optional_cost(
    script: Script, condition: "Node | None", cost: Effect, body: Node
) -> Script:
    """Declining spends no use (Q233), and the ability has not resolved (Q227)."""
    if script.kinds & (Kind.ACTIVATED | Kind.CONSTANT):
        raise ScriptError("expected an automatic ability before an optional cost")
    paid = steps(cost.offer or 0, 1) if cost.may_be_nothing else optionally(cost)
    condition = 1 if condition is None else condition
    body = If(all_of(condition, paid), steps(Declare("cost paid"), body), Do(Op.DECLINE))
    return replace(script, body=body, mandatory=True, if_unpaid=condition)


@phrase("ability", "as you play this : may {cost} : it costs {number} [<less>]")
def _play_option(cost: Effect, amount: int, less: str | None) -> Script:
    """The lower cost can earn discounts that the printed one does not (9.6.2.3.2)."""
    saving = amount if less else Do(Op.MAX, plus(total(THIS, Stat.COST), -amount), 0)
    terms = plus(saving, 1)
    if cost.purpose == Purpose.WAIT:
        areas = Do(Op.UNION, both(cost.candidates, zone(Zone.STAGE)), arg=Stat.AREA_BIT)
        terms = plus(Do(Op.SHIFT, areas, OPTION_AREAS_SHIFT), terms)
    return Script(Kind.ON_PLAY, cost.paid, all_of(Playing(cost.can), terms), zones=1 << Zone.HAND)


@phrase("clause", "when your opponent's live next starts , {delayed}")
def _delay(delayed: tuple[Script, str]) -> Node:
    return Do(Op.DELAY, arg=("ability", *delayed))


phrase("delayed", "{clauses}")(lambda body: Script(Kind.AUTO, body))

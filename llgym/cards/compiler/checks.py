"""Refuses scripts that parse, but that the engine would not play as they read."""

from llgym.cards.compiler.codegen import Code
from llgym.cards.language.grammar import ScriptError
from llgym.cards.language.phrases.abilities import Script
from llgym.cards.language.phrases.events import ANYWHERE
from llgym.core.codes import Kind, Stat, Zone
from llgym.core.opcodes import EFFECT, FAMILY_BITS, Family, Op, Who

TRAITS = (
    "trait",
    "baton_filter",
    "substitute_filter",
    "double_filter",
    "units",
)  # fixed for the whole game
# Where the engine looks for each kind of ability.
_ZONES = {
    Kind.ENTER: [Zone.STAGE],
    Kind.LIVE_START: [Zone.STAGE, Zone.LIVE],
    Kind.LIVE_SUCCESS: [Zone.STAGE, Zone.LIVE, Zone.YELL],
    Kind.ACTIVATED: [Zone.STAGE, Zone.HAND, Zone.WAITING],
    Kind.CONSTANT: [Zone.STAGE, Zone.LIVE, Zone.SUCCESS, Zone.UNDER, Zone.HAND],
    Kind.AUTO: [Zone.STAGE, Zone.LIVE],
    Kind.ON_PLAY: [Zone.HAND],
}


def home_zones(kind: str) -> int:
    """Where a card's abilities work unless they say otherwise, as bits."""
    return 1 << (Zone.LIVE if kind == "live" else Zone.STAGE)


def check_holder(script: Script, expected: list[str], kind: str) -> None:
    """`expected` has the kinds of card that the script's effects take `this` to be."""
    if script.areas or script.kinds & (Kind.ENTER | Kind.ON_PLAY):
        expected = [*expected, "member"]
    if wrong := set(expected) - {kind}:
        raise ScriptError(f"expected `this` to be a {wrong.pop()} for this ability")
    zones = script.zones or home_zones(kind)
    foreign = home_zones("member" if kind == "live" else "live")
    for keyword, allowed in _ZONES.items():
        works = zones == ANYWHERE or zones & ~foreign & sum(1 << zone for zone in allowed)
        if script.kinds & keyword and not works:
            raise ScriptError(f"expected a zone in which this kind of ability works on a {kind}")


def check_gained(script: Script, body: Code) -> None:
    delayed = script.kinds == Kind.AUTO and not script.events
    keyword = script.kinds in (Kind.LIVE_START, Kind.LIVE_SUCCESS, Kind.CONSTANT)
    restricted = script.limit or script.areas or script.zones or not script.stacks
    if not (delayed or keyword) or restricted or any(body.declared[key] for key in TRAITS):
        raise ScriptError(
            "expected a plain live start or live success ability to be gained, or constant gains"
        )


def check_code(script: Script, body: Code, guard: Code) -> None:
    if script.areas and script.zones not in (0, 1 << Zone.STAGE):
        raise ScriptError("expected an area or a zone, not both")
    for kinds, expected in body.declared["kinds"]:
        if script.kinds & ~kinds:
            raise ScriptError(expected)
    constant = script.kinds == Kind.CONSTANT
    if constant:
        _check_constant(script, body)
    elif any(body.declared[key] for key in TRAITS):
        raise ScriptError("expected `always:` for this effect")
    if constant in body.declared["duration"]:
        raise ScriptError("expected no duration" if constant else "expected `until the live ends`")
    _check_references(body, {"subject"} if script.events else set())
    _check_references(guard, set())
    if "found" in body.declared["kept"] and "rest" not in body.recalled:
        raise ScriptError("expected an effect that moves `the rest` of the revealed cards")


def _check_constant(script: Script, body: Code) -> None:
    notes = (Op.NOTE_COLOUR, Op.NOTE_PLAYER)
    effects = {op for op, *_ in body.instructions if op & EFFECT or op in notes}
    if effects - {Op.GIVE, Op.GIVE_PLAYER, Op.END}:
        raise ScriptError("expected only gains and rules in a constant ability")
    if script.limit:
        raise ScriptError("expected no limit on the uses of a constant ability")
    conditional = len(body.instructions) > 1 or script.areas or script.zones
    if conditional and any(body.declared[key] for key in TRAITS):
        raise ScriptError("expected this effect by itself, with no condition")


def _check_references(code: Code, given: set[str]) -> None:
    kept = {*code.declared["kept"]}
    if not kept & {"looked", "found"}:
        kept.discard("rest")  # every move updates it, but only these begin it
    if unset := code.recalled - given - kept:
        word = "it" if "subject" in unset else min(unset)
        raise ScriptError(f"expected an earlier effect for `{word}` to refer to")
    earlier = set()
    for op, who, _, _, arg, _ in code.instructions:
        names_stat = op == Op.GIVE or op & FAMILY_BITS == Family.MEASURE
        if names_stat and arg == Stat.NOTED_COLOUR and Op.NOTE_COLOUR not in earlier:
            raise ScriptError("expected `choose a colour` before `that colour`")
        if who == Who.NOTED and Op.NOTE_PLAYER not in earlier:
            raise ScriptError("expected `choose a player` before `that player's`")
        earlier.add(op)

"""Effects that move, look at or reveal cards."""

from collections.abc import Callable
from dataclasses import replace

from llgym.cards.language.grammar import ScriptError, fixed, phrase
from llgym.cards.language.nodes import (
    Do,
    Effect,
    If,
    Keep,
    Node,
    Recall,
    While,
    all_of,
    ask,
    at_least,
    both,
    count,
    does,
    either,
    fact,
    negated,
    steps,
    times,
    without,
    zone,
)
from llgym.cards.language.phrases.descriptions import (
    REST,
    Description,
    Selection,
    exactly_these,
    narrowed,
)
from llgym.cards.language.phrases.targets import Target, act_on
from llgym.core.codes import Answer, Does, Facet, Fact, Pick, Place, Purpose, Zone
from llgym.core.opcodes import Op, Who

HAND, DECK = zone(Zone.HAND), zone(Zone.DECK)
GATHERED = Recall("gathered")
fixed("deck_end", {"top": 0, "bottom": Place.FROM_BOTTOM})


def leaving(cards: Node) -> Node:
    """The cards, which from now on are not part of `the rest`."""
    forget = Keep("rest", without(REST, Recall("leaving")), cards=True, only_if_read=True)
    return steps(Keep("leaving", cards, cards=True), forget, Recall("leaving"))


def moving(destination: int, depth: Node = 0) -> Callable[[Node], Node]:
    return lambda cards: Do(Op.MOVE, leaving(cards), depth, destination)


def _from_deck(amount: Node, destination: int, name: str, traits: int) -> Effect:
    taken = Keep(name, Do(Op.TAKE, value=amount, arg=destination), cards=True, outcome=True)
    return Effect(steps(does(traits), taken), can=at_least(count(DECK), amount), can_try=DECK)


@phrase("effect", "draw(s) {amount} [{multiplier}]")
def _draw(amount: Node, multiplier: "Node | None" = None) -> Effect:
    return _from_deck(times(amount, multiplier), Zone.HAND, "drawn", Does.DRAWS)


@phrase("effect", "draw(s) until you have {number} cards")
def _draw_up_to(size: int) -> Effect:
    return _draw(Do(Op.SUBTRACT, size, count(HAND)))


@phrase("effect", "mill(s) {amount} [from the {deck_end}]")
def _mill(amount: Node, end: int | None) -> Effect:
    """From the deck to the waiting room. As a cost it needs that many in the deck (Q234)."""
    return _from_deck(amount, Zone.WAITING | (end or 0), "milled", Does.MILLS)


@phrase("effect", "look at {deck_end} {amount} [{multiplier}] [of {player} deck]")
def _look(end: int, amount: Node, multiplier: "Node | None", player: int | None) -> Effect:
    who = player or Who.YOU
    cards = Keep("rest", Do(Op.LOOK, value=times(amount, multiplier), arg=end, who=who), cards=True)
    return Effect(steps(does(Does.LOOKS), Keep("looked", cards, cards=True, outcome=True)))


phrase("effect", "look at as many top cards as {amount}")(lambda n: _look(0, n, None, None))


@phrase("effect", "reveal top {amount} [{multiplier}]")
def _reveal_top(amount: Node, multiplier: "Node | None") -> Effect:
    """The cards stay in the deck until they are moved."""
    shown = Do(Op.REVEAL, _look(0, amount, multiplier, None).do)
    return Effect(Keep("revealed", shown, cards=True, outcome=True))


@phrase("effect", "reveal cards until you find a|an {descriptions}")
def _reveal_until(description: Description) -> Effect:
    """The revealed cards are held outside every pile, and so miss a refresh (Q73)."""
    held = zone(Zone.HELD)
    found = description.among(held)
    return Effect(
        steps(
            does(Does.LOOKS),
            While(all_of(DECK, negated(found)), Do(Op.TAKE, value=1, arg=Zone.HELD)),
            Keep("rest", held, cards=True),
            Keep("found", found, cards=True, outcome=True),
        )
    )


@phrase("effect", "discard(s) {target}")
def _discard(target: Target) -> Effect:
    """To the waiting room; from the hand unless a place is given."""
    from_hand = Does.DISCARDS * (target.selection.place is None)
    return act_on(
        target, HAND, Purpose.DISCARD, "discarded", moving(Zone.WAITING), traits=from_hand
    )


@phrase("effect", "<discard|reveal> your hand")
def _whole_hand(verb: str) -> Effect:
    """Possible with an empty hand."""
    return replace((_discard if verb == "discard" else _reveal)(Target(exactly_these(HAND))), can=1)


@phrase("effect", "discard {number} , 1 fewer {multiplier}")
def _discard_fewer(amount: int, fewer: Node) -> Effect:
    return _discard(Target(Selection(Description()), Do(Op.SUBTRACT, amount, fewer)))


@phrase("effect", "take(s) {target}")
def _take(target: Target) -> Effect:
    """To the hand; from the cards being looked at unless a place is given."""
    recovers = Does.RECOVERS * (target.selection.place is not None)
    return act_on(target, REST, Purpose.TAKE, "taken", moving(Zone.HAND), traits=recovers)


@phrase("effect", "reveal and take {target}")
def _reveal_and_take(target: Target) -> Effect:
    move = moving(Zone.HAND)
    return act_on(target, REST, Purpose.TAKE, "taken", lambda cards: move(Do(Op.REVEAL, cards)))


@phrase("effect", "reveal {target}")
def _reveal(target: Target) -> Effect:
    """From the hand unless a place is given."""
    return act_on(target, HAND, Purpose.REVEAL, "revealed", lambda cards: Do(Op.REVEAL, cards))


@phrase("effect", "reveal {number} at random from {player} hand")
def _reveal_at_random(amount: int, who: int) -> Effect:
    shown = Do(Op.REVEAL, Do(Op.SAMPLE, zone(Zone.HAND, who), amount))
    return Effect(Keep("revealed", shown, cards=True, outcome=True))


def _openly(target: Target) -> int:
    return Place.OPENLY * (target.selection.place == [Recall("revealed")])


@phrase("effect", "put(s) {target} on [the] <top|bottom> of the deck [in any order]")
def _to_deck(target: Target, end: str) -> Effect:
    """From the hand unless a place is given. The first card picked lies highest."""
    place, purpose = (
        (Place.TOP, Purpose.TO_TOP) if end == "top" else (Place.BOTTOM, Purpose.TO_BOTTOM)
    )
    move = moving(place | _openly(target))
    return act_on(target, HAND, purpose, "placed", move, flags=Pick.ORDERED)


@phrase("effect", "put {target} on the top or bottom of the deck")
def _to_either_end(target: Target) -> Effect:
    def place(cards: Node) -> Node:
        card = Recall("undecided")
        top, bottom = (moving(end | _openly(target))(card) for end in (Place.TOP, Place.BOTTOM))
        on_top = Do(Op.EQUAL, ask(Answer.DECK_END, 0b11, Purpose.TO_TOP, card), 1)
        return If(Keep("undecided", cards, cards=True), If(on_top, top, bottom))

    return act_on(target.one(), HAND, Purpose.TO_TOP, "placed", place)


@phrase("effect", "put {target} under the top {number} cards of the deck")
def _into_deck(target: Target, depth: int) -> Effect:
    return act_on(target, HAND, Purpose.TO_TOP, "placed", moving(Place.TOP, depth))


@phrase("effect", "shuffle(s) {target} under the|their deck")
def _shuffle_under(target: Target) -> Effect:
    return act_on(target, HAND, Purpose.TO_BOTTOM, "placed", moving(Place.SHUFFLED_BOTTOM))


@phrase("effect", "keeps up to {number} cards and shuffles the rest of their hand under their deck")
def _keep_some(amount: int) -> Effect:
    kept = Do(Op.CHOOSE, HAND, amount, Pick.UP_TO, purpose=Purpose.TAKE)
    return Effect(Do(Op.MOVE, without(HAND, kept), arg=Place.SHUFFLED_BOTTOM))


@phrase("effect", "put {target} under {target}")
def _under_member(target: Target, member: Target) -> Effect:
    """The member is picked first."""
    above, member = Recall("above"), member.one()
    effect = act_on(target, HAND, Purpose.DISCARD, "placed", moving(Zone.UNDER, above))
    if member.amount is None:
        found = Keep("above", both(member.pick(None, 0), zone(Zone.STAGE)), cards=True)
    else:
        found = Keep("above", all_of(effect.can, member.pick(None, Purpose.BOOST)), cards=True)
    offer = effect.offer if member.amount is None else None
    return replace(
        effect,
        do=If(found, effect.do),
        can=all_of(member.possible(None), effect.can),
        pay=If(found, effect.paid),
        offer=None if offer is None else If(found, offer),
    )


@phrase("effect", "put {target} in your success zone")
def _to_success_zone(target: Target) -> Effect:
    """Prohibitions and replacements apply (Q125, Q256)."""

    def place(cards: Node) -> Node:
        instead = Keep("instead", Do(Op.SUBSTITUTE, Keep("bound", cards, cards=True)), cards=True)
        return Do(Op.MOVE, If(instead, Recall("instead"), Recall("bound")), arg=Zone.SUCCESS)

    return act_on(target.one(), HAND, Purpose.KEEP, "placed", place)


@phrase("effect", "put {target} face up in your live zone")
def _to_live_zone(target: Target) -> Effect:
    return act_on(target.of_kind("live"), HAND, Purpose.TAKE, "placed", moving(Zone.LIVE))


@phrase("effect", "choose(s) {target}")
def _choose(target: Target) -> Effect:
    return act_on(target, None, Purpose.BOOST, "chosen", lambda cards: cards)


def _choose_another(target: Target) -> Node:
    """Add to the cards gathered so far."""
    unchosen = exactly_these(without(target.selection.one_set(), GATHERED))
    picked = replace(target, selection=unchosen).pick(None, Purpose.TAKE)
    return Keep("gathered", either(picked, GATHERED), cards=True)


def _gathering(*choices: Node) -> Effect:
    chosen = Keep("chosen", GATHERED, cards=True, outcome=True)
    return Effect(steps(Keep("gathered", 0, cards=True), *choices, chosen))


@phrase("effect", "choose up to {number} {selection} and {also+and}")
def _choose_of_each(most: int, cards: Selection, others: list[Target]) -> Effect:
    """In one place. No card is chosen twice, and `them` is all that were chosen."""
    if any(other.selection.place != cards.place for other in others) or not cards.place:
        raise ScriptError("expected the same place after each description")
    return _gathering(*map(_choose_another, [Target(cards, most, up_to=True), *others]))


phrase("also", "up to {number} {selection}")(lambda most, cards: Target(cards, most, up_to=True))


@phrase("effect", "choose up to {number} {selection} named after each {selection}")
def _choose_namesakes(most: int, cards: Selection, models: Selection) -> Effect:
    """Two cards of one name give two choices."""
    left, model = Recall("models"), Recall("model")
    alike = narrowed(lambda some: Do(Op.SHARING, some, model, Facet.NAME))
    for_one = steps(
        Keep("model", Do(Op.FIRST, left), cards=True),
        Keep("models", without(left, model), cards=True),
        _choose_another(Target(cards, most, up_to=True).only(alike)),
    )
    return _gathering(Keep("models", models.one_set(), cards=True), While(left, for_one))


@phrase("effect", "yell {amount} more [{multiplier}]")
def _yell_more(amount: Node, multiplier: "Node | None") -> Effect:
    return Effect(Do(Op.YELL, value=times(amount, multiplier)))


fixed("effect", {"yell again": Effect(Do(Op.YELL, value=fact(Fact.YELL_SIZE)))})

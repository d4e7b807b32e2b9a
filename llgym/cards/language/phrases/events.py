"""Phrases for what an automatic ability waits for."""

from dataclasses import dataclass, replace

from llgym.cards.language.grammar import ScriptError, fixed, phrase
from llgym.cards.language.nodes import (
    THIS,
    Declare,
    Do,
    If,
    Node,
    all_of,
    both,
    fact,
    negated,
    steps,
    without,
    zone,
)
from llgym.cards.language.phrases.descriptions import Description, narrowed, printed_only, with_bits
from llgym.core.codes import (
    BY_REFRESH,
    DETAIL_SHIFT,
    PLACES,
    Event,
    Fact,
    Flag,
    Relation,
    Stat,
    Zone,
)
from llgym.core.opcodes import Op, Who

DETAIL = fact(Fact.EVENT_DETAIL)
ANYWHERE = (1 << PLACES) - 1
ARRIVALS = {
    Zone.WAITING: Event.DISCARD,
    Zone.HAND: Event.TO_HAND,
    Zone.LIVE: Event.LIVE_PLACED,
    Zone.DECK: Event.TO_DECK,
    Zone.SUCCESS: Event.TO_SUCCESS,
    Zone.UNDER: Event.TO_UNDER,
}
ANY_ARRIVAL = sum(ARRIVALS.values())
_YOURS = fact(Fact.EVENT_IS_THEIRS)
_FROM_WAITING_ROOM = with_bits(Stat.FLAGS, Flag.FROM_WAITING_ROOM)


@dataclass(frozen=True)
class Happening:
    event: int  # one bit or several
    test: Node  # gives the cards that `it` refers to, or 1
    zones: int = 0  # where the ability works, if not in the usual place


@dataclass(frozen=True)
class Subject:
    cards: Node
    is_this: bool = False


fixed("subject", {"this": Subject(both(fact(Fact.EVENT_CARDS), THIS), is_this=True)})


@phrase("subject", "a|an {descriptions}", "one or more {descriptions}")
def _described(description: Description) -> Subject:
    """Your own cards, unless they are `opposing`."""
    whose = fact(Fact.EVENT_IS_THEIRS, Who.OPPONENT if description.opposing else Who.YOU)
    return Subject(all_of(whose, description.among(fact(Fact.EVENT_CARDS))))


@phrase("subject", "another {descriptions}")
def _another(description: Description) -> Subject:
    return _described(description & narrowed(lambda cards: without(cards, THIS)))


def _about(subject: Subject, event: int, detail: int = 0) -> Happening:
    return Happening(event, all_of(both(DETAIL, detail) if detail else 1, subject.cards))


def _changing_zone(subject: Subject, event: int, origins: int) -> Happening:
    return replace(_about(subject, event, origins), zones=ANYWHERE * subject.is_this)


phrase("happening", "{subject} enters")(lambda who: _about(who, Event.ENTER))
phrase("happening", "{subject} enters by baton touch")(
    lambda who: _about(who, Event.ENTER, 1 << DETAIL_SHIFT)
)
phrase("happening", "{subject} enters from your waiting room")(
    lambda who: Happening(Event.ENTER, _FROM_WAITING_ROOM.among(who.cards))
)
phrase("happening", "{subject} moves [to the {area}]")(
    lambda who, area: _about(who, Event.MOVE, area or 0)
)
phrase("happening", "{subject} moves from the {area}")(
    lambda who, area: _about(who, Event.MOVE, area << DETAIL_SHIFT)
)
phrase("happening", "{subject} is made to wait")(lambda who: _about(who, Event.WAIT))
phrase("happening", "{subject} goes|go [from your|the {zone}] to the waiting room")(
    lambda who, origin: _changing_zone(who, Event.DISCARD, 1 << origin[0] if origin else 0)
)
phrase("happening", "{subject} goes|go to your success zone")(
    lambda who: _changing_zone(who, Event.TO_SUCCESS, 0)
)
phrase("happening", "{subject} is put face up in your live zone")(
    lambda who: _about(who, Event.LIVE_PLACED)
)


@phrase("happening", "{subject} goes|go from your {zone} to your {zone}")
def _goes(subject: Subject, origin: list[int], destination: list[int]) -> Happening:
    """A refresh takes cards from the waiting room to the deck."""
    if destination[0] not in ARRIVALS:
        raise ScriptError("expected `enters` or `you yell` for cards that go there")
    return _changing_zone(subject, ARRIVALS[destination[0]], 1 << origin[0])


@phrase("happening", "{subject} leave(s) your {zone}")
def _leaves(subject: Subject, origin: list[int]) -> Happening:
    if origin[0] not in (Zone.STAGE, Zone.LIVE, Zone.SUCCESS, Zone.YELL):
        raise ScriptError("expected the stage, the live zone, the success zone or the yell")
    return _changing_zone(subject, ANY_ARRIVAL, 1 << origin[0])


@phrase("happening", "your stage has no other {descriptions}")
def _alone(description: Description) -> Happening:
    """A state (9.7.6). It also holds in a baton touch, before the new member arrives."""
    kin = without(Do(Op.FILTER, zone(Zone.STAGE), arg=printed_only(description)), THIS)
    cards = fact(Fact.EVENT_CARDS)
    newcomer = Do(Op.RELATED, cards, arg=Relation.BATON_TO)
    entering = both(fact(Fact.EVENT), Event.ENTER)
    changed = If(entering, both(cards, THIS), both(DETAIL, 1 << Zone.STAGE))
    test = all_of(_YOURS, changed, negated(without(kin, newcomer)))
    return Happening(Event.ENTER | ANY_ARRIVAL, steps(Declare("state"), test))


@phrase("happening", "a {keyword} ability of {subject} [in the {area}] resolves")
def _resolves(kind: int, subject: Subject, area: int | None) -> Happening:
    """The area is the one that the member was in when its ability began (Q255)."""
    resolved = _about(subject, Event.RESOLVED, kind << DETAIL_SHIFT)
    return replace(resolved, test=all_of(both(DETAIL, area) if area else 1, resolved.test))


fixed(
    "happening",
    {
        "you yell": Happening(Event.YELL, _YOURS),
        "your deck refreshes": Happening(Event.TO_DECK, all_of(both(DETAIL, BY_REFRESH), _YOURS)),
        "your live succeeds": Happening(Event.LIVE_SUCCESS, _YOURS),
        "an effect adds energy to your energy zone": Happening(Event.ENERGY_ADDED, _YOURS),
        "your energy is put under a member": Happening(Event.ENERGY_PUT_UNDER, _YOURS),
        "your energy returns to the energy deck": Happening(Event.ENERGY_RETURNED, _YOURS),
    },
)

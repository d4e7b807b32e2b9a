"""What a card's author is told about a script that is wrong."""

import re

import pytest

from llgym import CardError
from llgym.cards.catalogue import Catalogue
from llgym.cards.compiler.assembler import Assembler
from tests.cards.language.own_cards import CAST, scripted

LASTING = "until the live ends"
REFUSED = {
    "on entry: draw 1": "column 4: expected `enter`, `live`; found `entry`",
    "on enter: draw": "column 15: expected `until`, an amount; found the end",
    "on enter: dance": "column 11: expected .*an effect; found `dance`",
    "on enter: draw 100": "column 16: expected .*an amount; found `100`",
    "on enter: this gains [mauve]": r"column 22: expected a heart: pink, .*found \[mauve]",
    "on enter: discard 1: draw 1": "expected `may` before the cost",
    "activate: may discard 1: draw 1": "expected an automatic ability",
    "on enter, only if your energy is 1: draw 1": "expected `if` or `while`",
    "on enter: choose one of (draw 1)": "expected 2 to 8 options",
    "on enter: if there is a card, draw 1": "expected a place",
    # References to nothing.
    "on enter: wait it": "earlier effect for `it`",
    "on enter: discard the rest": "earlier effect for `rest`",
    "on enter: draw that many": "earlier effect for `that many`",
    "activate: discard the chosen card: draw 1": "earlier effect for `chosen`",
    f"on enter: this gains 1 heart of that colour {LASTING}": "`choose a colour` before",
    "on enter: discard all cards in that player's hand": "`choose a player` before",
    "on enter: if your opponent's is your opponent's, draw 1": "an amount to compare",
    # What the engine would ignore, or play otherwise.
    "on enter: this gains [blade]": f"expected `{LASTING}`",
    "on enter: you cannot perform": f"expected `{LASTING}`",
    f"always: this gains [blade] {LASTING}": "expected no duration",
    "on enter: this gets +1 score": "expected `this` to be a live",
    "on enter: 1 member needs 1 more [any]": "expected a live",
    "live always: this gains [pink]": "expected `this` to be a member",
    f"on enter: 1 member in your hand gains [blade] {LASTING}": "expected `always:`",
    "on enter: members in your hand cost 1 less to play": "expected `always:`",
    "on enter: this skips every active phase": "expected `always:`",
    "on enter: no member can take over from this": "expected `always:`",
    "always: while your energy is 1, no member can take over from this": "with no condition",
    "live always: the score of this becomes 1": "expected an ability that resolves",
    "on enter: put 1 card from your opponent's hand on top of the deck": "who picks can see",
    "on enter: discard 1 card from either hand": "who picks can see",
    "on enter: choose a player, take 1 live from that player's deck": "who picks can see",
    "on enter, not stacking: draw 1": "expected `always` and no area",
    "always, not stacking: this gains [blade]": "expected no `this`",
    "always: this gains (always: this gains [blade])": "expected an ability that resolves",
    f"on enter: this gains (always: no member can take over from this) {LASTING}": "constant gains",
    f"on enter: the [red] of this become [red] {LASTING}": "a colour that changes",
    "when this goes from your hand to your stage: draw 1": "expected `enters`",
    "when a card leaves your deck: draw 1": "expected the stage",
    "on enter: this cannot be played": "expected `always:`",
    "always: draw 1": "only gains and rules",
    "always, once per turn: this gains [blade]": "no limit",
    "on live start: you may set 1 fewer card in the next live set phase": "before the turn's",
    "activate, in your deck: draw 1": "expected a zone in which",
    "live activate: draw 1": "expected a zone in which",
    "live on enter: draw 1": "expected `this` to be a member",
    "always, left, in your hand: this gains [blade]": "an area or a zone",
    "always: this gains (activate: draw 1)": "plain live start or live success ability",
    "always: this gains (on live start: wait it)": "earlier effect for `it`",
    "always: this loses (on live start: draw 1)": "gained once",
    "always: this has the activated abilities of your members": "`under this`",
    "on enter: play 1 live": "expected a member",
    "on enter: position change your members": "expected one card",
    "on enter: wait your members with different names": "each card meets by itself",
    "on enter: draw the lowest cost of members on both stages": "one player",
    "on enter: reveal cards until you find a live, take it": "moves `the rest`",
    # Absurd ones.
    "on enter: " + "draw 1, " * 200: "at most 1000 characters",
    "on enter: " + "(" * 400 + "draw 1" + ")" * 400: "fewer clauses",
    "on enter: wait 1 member" + " with a different name from members" * 25: "fewer clauses",
    "on enter: wait 1 " + "active " * 100 + "member": "too large",
}


def _assemble(*cards) -> None:
    Assembler(Catalogue([*CAST, *cards])).assemble()


@pytest.mark.parametrize("script", REFUSED, ids=lambda script: script[:70])
def test_a_wrong_script_is_refused_with_its_card_and_place(script):
    with pytest.raises(CardError, match=REFUSED[script]) as caught:
        _assemble(scripted(script))
    assert re.match(r"(Xia|Extra) \(X0\), ability 1\b", str(caught.value))


def test_full_tables_are_refused():
    long = [
        f"on enter: draw {n // 90}, mill {n % 90}, wait 1 {'active ' * 5}member"
        for n in range(1200)
    ]
    with pytest.raises(CardError, match="the cards need more than 32767 instructions"):
        _assemble(*(scripted(script, index) for index, script in enumerate(long)))

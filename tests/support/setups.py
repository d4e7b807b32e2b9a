"""Short ways to write a member, and to bring a `Table` to the moment that a test is about.

Other keywords are the `Table`'s.
"""

import llgym
from tests.support.play import FILLER, STAR, Table
from tests.support.series_cards import CHIKA_4


def waiting(card):
    return {"card": card, "waiting": True}


def boosted(card, **gained):
    return {"card": card, "gained": gained}


def strong(card, blades=0, **keys):
    """This member, with the hearts for any live and so many more blades."""
    return boosted(card, wild=40, blades=blades) | keys


def exactly_enough_for(live):
    """A member with 1 blade whose hearts pay for this Aqours live, with none to spare."""
    return boosted(CHIKA_4, wild=sum(llgym.card(live).needs.values()), red=-2)


def entering(card, area="center", hand=(), **keys):
    """Player 0 has just played this member from the hand."""
    t = Table(hand=[card, *hand], **keys)
    t.play(card, area)
    return t


def activating(card, stage=(), **keys):
    """Player 0 has just activated this member, in the left area."""
    t = Table(stage=[card, *stage], **keys)
    t.activate(card)
    return t


def performing(*lives, until="verdict", hand=(), theirs=(), them=None, **keys):
    """These lives are being performed, up to a stop or a question, with no draws on the way."""
    them = (them or {}) | {"live_zone": list(theirs)}
    t = Table(phase="live_set", live_zone=list(lives), hand=list(hand), them=them, **keys)
    t.go_to(until)
    return t


def setting(*lives, until="verdict", hand=(), theirs=(), phase="live_set", **keys):
    """As `performing`, but the cards are set from the hands, and a card is drawn for each."""
    t = Table(hand=[*lives, *hand], phase=phase, **keys)
    t.perform(*lives, theirs=theirs, until=until)
    return t


def starting(*lives, until="yell", deck=(), **keys):
    """As `setting`, from the main phase to the yell. The draws are FILLERs from above `deck`."""
    return setting(*lives, until=until, phase="main", deck=[*[FILLER] * len(lives), *deck], **keys)


def succeeding(*lives, stage=(), **keys):
    """As `starting`, up to the verdict, with a STAR in the area after `stage`."""
    return starting(*lives, stage=[*stage, STAR], until="verdict", **keys)

"""Nijigasaki cards without abilities, and two short set-ups, for the tests of the PL!N sets."""

from tests.support.play import Table

# Cost 4, 1 blade, two hearts and a blade heart.
AYUMU = "PL!N-bp1-013"  # pink, red; yells pink
SETSUNA = "PL!N-pb1-031"  # pink, red; yells red
KASUMI = "PL!N-pb1-026"  # yellow, green; yells yellow
EMMA = "PL!N-sd1-020"  # green, purple; yells green
KARIN = "PL!N-bp1-016"  # yellow, blue; yells blue
RINA = "PL!N-bp1-021"  # blue, purple; yells purple
SIX_COLOURS = [AYUMU, KASUMI, RINA]

CHEAP_EMMA = "PL!N-sd2-020"  # cost 2, no blades
KANATA = "PL!N-bp1-018"  # cost 9, 3 blades, no blade heart
DEAR_SETSUNA = "PL!N-bp4-019"  # cost 11, 3 blades, a blade heart
DEAR_SHIORIKO = "PL!N-bp4-022"  # cost 15, 6 blades, 6 hearts, a blade heart

SONG_1 = "PL!N-sd1-025"  # score 1; needs any 4; yells a score icon
SONG_2 = "PL!N-sd1-026"  # score 2; needs pink, red, any 3; yells a wild heart
SONG_3 = "PL!N-bp3-029"  # score 3; needs yellow, green, blue, any 4; yells a wild heart
SONGS = [SONG_1, SONG_2, SONG_3, "PL!N-bp3-032", "PL!N-bp4-032", "PL!N-pb1-041"]


def played(card, area="center", hand=(), **keys):
    """A table at which this member has just been played."""
    t = Table(hand=[card, *hand], **keys)
    t.play(card, area)
    return t


def performed(*lives, until="verdict", theirs=(), hand=(), **keys):
    """A table at which these cards were set, and the live has gone on to a stop or a question."""
    t = Table(hand=[*lives, *hand], phase="live_set", **keys)
    t.perform(*lives, theirs=theirs, until=until)
    return t


def star(card, blades=0, **keys):
    """This member, with the hearts for any live and so many more blades."""
    return {"card": card, "gained": {"wild": 40, "blades": blades}, **keys}


def waiting(card):
    return {"card": card, "waiting": True}

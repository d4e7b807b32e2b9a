"""Cards without abilities for the Aqours and Liella! tests, and short ways to set a table."""

import llgym
from tests.support.play import Table

# Members. A number in a name is the cost; those called BARE have no blade heart.
CHIKA_4 = "PL!S-sd1-010"  # 1 blade; 2 red
RUBY_2 = "PL!S-bp5-018"  # no blades
KANAN_2 = "PL!S-bp5-012"  # no blades; green, blue
RIKO_11 = "PL!S-bp2-011"  # 3 blades
MARI_13 = "PL!S-bp2-017"  # 4 blades; 2 each of red, green, blue
RIKO_15 = "PL!S-PR-014"  # 6 blades; 2 each of red, green, blue
BARE_CHIKA_5 = "PL!S-pb1-010"  # 1 blade; 3 red
BARE_DIA_9 = "PL!S-bp2-013"  # 3 blades; red, green, 2 blue
KANON_4 = "PL!SP-bp2-012"  # CatChu!; 1 blade; 2 red
KANON_2 = "PL!SP-pb2-034"  # CatChu!; no blades
SUMIRE_4 = "PL!SP-bp1-015"  # CatChu!; 1 blade
MEI_4 = "PL!SP-bp5-018"  # CatChu!; 1 blade
REN_4 = "PL!SP-bp1-016"  # KALEIDOSCORE; 1 blade; yells red
KEKE_4 = "PL!SP-sd1-013"  # KALEIDOSCORE; 1 blade
CHISATO_4 = "PL!SP-bp1-014"  # 5yncri5e!; 1 blade
SHIKI_11 = "PL!SP-bp1-019"  # 5yncri5e!; 3 blades; 5 hearts
TOMARI_13 = "PL!SP-bp1-022"  # 5yncri5e!; 4 blades; 6 hearts
BARE_KEKE_9 = "PL!SP-bp1-013"  # KALEIDOSCORE; 3 blades
BARE_MEI_9 = "PL!SP-bp1-018"  # CatChu!; 3 blades

# Lives. A number in a name is the score.
AQOURS_1 = "PL!S-PR-022"  # needs red, green, blue; yells a wild heart
AQOURS_5 = "PL!S-PR-024"  # needs 3 each of red, green, blue, any
AQOURS_7 = "PL!S-bp2-019"  # needs 3 each of red, green, blue, and any 7; yells a draw icon
LIELLA_1 = "PL!SP-sd1-023"  # needs red, purple, any; yells a score icon
LIELLA_2 = "PL!SP-bp1-025"  # yells a wild heart

# Cards with abilities.
SAINT_SNOW = "PL!S-bp5-222"  # cost 11; readies 2 energy when it moves, once a turn
MOVER = "PL!SP-bp2-008"  # Liella!, 5yncri5e!; activated: pays 1 to position change
AYUMU_KANON_KAHO = "LL-bp1-001"
YOU_NATSUMI_RURINO = "LL-bp2-001"


def strong(card, **keys):
    """This member, with the hearts for any live."""
    return {"card": card, "gained": {"wild": 40}} | keys


def exactly_enough_for(live):
    """A member with 1 blade whose hearts pay for this Aqours live, with none to spare."""
    needs = next(card.needs for card in llgym.playable_cards() if card.number == live)
    return {"card": CHIKA_4, "gained": {"wild": sum(needs.values()), "red": -2}}


def waiting(card):
    return {"card": card, "waiting": True}


def entering(card, area="center", hand=(), **keys):
    """A table at which this member has just been played from the hand."""
    t = Table(hand=[card, *hand], **keys)
    t.play(card, area)
    return t


def performing(*lives, until="verdict", hand=(), theirs=(), **keys):
    """A table at which these lives are being performed, with no draws on the way."""
    them = keys.pop("them", {}) | {"live_zone": list(theirs)}
    t = Table(phase="live_set", live_zone=list(lives), hand=list(hand), them=them, **keys)
    t.go_to(until)
    return t

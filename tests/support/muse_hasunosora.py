"""Cards and set-ups for the tests of the μ's, Hasunosora and series sets."""

from tests.support.play import FILLER, STAR, Table

# μ's members without abilities.
HANAYO_2 = "PL!-bp6-017"  # Printemps; no blades; pink, yellow
HONOKA_4 = "PL!-sd1-010"  # Printemps; 1 blade; pink, yellow; yells yellow
UMI_4 = "PL!-sd1-013"  # lily white; 1 blade; pink, purple; yells pink
ELI_4 = "PL!-pb1-020"  # BiBi; 1 blade; 2 purple
KOTORI_7 = "PL!-bp4-012"  # Printemps; 2 blades; pink, 2 yellow
NICO_13 = "PL!-bp6-018"  # BiBi; 4 blades; 3 pink, 3 yellow

# Hasunosora members without abilities.
KOZUE_4 = "PL!HS-PR-003"  # Cerise Bouquet; 1 blade; green, blue; yells green
KAHO_4 = "PL!HS-bp5-009"  # Cerise Bouquet; 1 blade; green, purple
GINKO_9 = "PL!HS-PR-007"  # Cerise Bouquet; 3 blades; pink, 2 green, blue; no yell icon
SAYAKA_4 = "PL!HS-sd1-010"  # DOLLCHESTRA; 1 blade; blue, purple
SAYAKA_7 = "PL!HS-bp5-010"  # DOLLCHESTRA; 2 blades; pink, green, blue
KOSUZU_9 = "PL!HS-PR-008"  # DOLLCHESTRA; 3 blades; pink, green, 2 blue
MEGUMI_4 = "PL!HS-PR-006"  # Mira-Cra Park!; 1 blade; pink, green
RURINO_4 = "PL!HS-sd1-011"  # Mira-Cra Park!; 1 blade; pink, purple
HIME_9 = "PL!HS-PR-009"  # Mira-Cra Park!; 3 blades; 2 pink, green, blue
CERAS_4 = "PL!HS-bp5-015"  # Edel Note; 1 blade; 2 purple
CERAS_15 = "PL!HS-pb1-023"  # Edel Note; 6 blades
IZUMI_9 = "PL!HS-sd1-016"  # Edel Note; 3 blades; pink, green, 2 purple

SAYAKA_11 = "PL!HS-bp1-002"  # 2 blades; its only ability is activated
AYUMU_KANON_KAHO = "LL-bp1-001"
YOU_NATSUMI_RURINO = "LL-bp2-001"
UMI_YOSHIKO_RINA = "LL-bp3-001"

# Lives without abilities.
MUSE_1 = "PL!-bp4-026"  # BiBi; yells a score icon
MUSE_2 = "PL!-sd1-020"  # needs pink, yellow, any 3
MUSE_3 = "PL!-sd1-021"
MUSE_6 = "PL!-bp3-021"  # needs 3 pink, 4 purple, any 7
DREAM_BELIEVERS = "PL!HS-bp1-019"  # score 1; yells a score icon
IDENTITY = "PL!HS-PR-012"  # Mira-Cra Park!; score 1


def waiting(card):
    return {"card": card, "waiting": True}


def boosted(card, **gained):
    return {"card": card, "gained": gained}


def entering(card, area="center", hand=(), **keys):
    """Player 0 has just played the card."""
    t = Table(hand=[card, *hand], **keys)
    t.play(card, area)
    return t


def activating(card, stage=(), **keys):
    """Player 0 has just activated the card, in the left area."""
    t = Table(stage=[card, *stage], **keys)
    t.activate(card)
    return t


def performing(*lives, until="yell", hand=(), deck=(), theirs=(), **keys):
    """Player 0 has set the lives, and drawn a FILLER for each from above `deck`."""
    t = Table(hand=[*lives, *hand], deck=[*[FILLER] * len(lives), *deck], **keys)
    t.perform(*lives, theirs=theirs, until=until)
    return t


def succeeding(*lives, stage=(), **keys):
    """The lives succeed, with a STAR in the area after `stage`, and stop before the verdict."""
    return performing(*lives, stage=[*stage, STAR], until="verdict", **keys)

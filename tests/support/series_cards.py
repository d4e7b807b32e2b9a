"""The cards that stand beside a card under test. A number in a name is its cost or score."""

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

# μ's and Hasunosora lives without abilities.
MUSE_1 = "PL!-bp4-026"  # BiBi; yells a score icon
MUSE_2 = "PL!-sd1-020"  # needs pink, yellow, any 3
MUSE_3 = "PL!-sd1-021"
MUSE_6 = "PL!-bp3-021"  # needs 3 pink, 4 purple, any 7
DREAM_BELIEVERS = "PL!HS-bp1-019"  # score 1; yells a score icon
IDENTITY = "PL!HS-PR-012"  # Mira-Cra Park!; score 1

# Aqours and Liella! members without abilities. Those called BARE have no blade heart.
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

# Their lives without abilities.
AQOURS_1 = "PL!S-PR-022"  # needs red, green, blue; yells a wild heart
AQOURS_5 = "PL!S-PR-024"  # needs 3 each of red, green, blue, any
AQOURS_7 = "PL!S-bp2-019"  # needs 3 each of red, green, blue, and any 7; yells a draw icon
LIELLA_1 = "PL!SP-sd1-023"  # needs red, purple, any; yells a score icon
LIELLA_2 = "PL!SP-bp1-025"  # yells a wild heart

# Their cards with abilities.
SAINT_SNOW = "PL!S-bp5-222"  # cost 11; readies 2 energy when it moves, once a turn
MOVER = "PL!SP-bp2-008"  # Liella!, 5yncri5e!; activated: pays 1 to position change

# Nijigasaki cards without abilities.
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

# Members who are three characters.
AYUMU_KANON_KAHO = "LL-bp1-001"
YOU_NATSUMI_RURINO = "LL-bp2-001"
UMI_YOSHIKO_RINA = "LL-bp3-001"

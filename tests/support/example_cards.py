"""Cards that tests of the general rules use, named for what they show."""

# Members without abilities.
COST_2 = "PL!-bp6-017"  # no blades; pink, yellow
COST_4 = "PL!-sd1-010"  # 1 blade; pink, yellow; yells yellow
COST_5 = "PL!-pb1-022"  # 1 blade; 2 pink, yellow; no yell icon
COST_9 = "PL!-sd1-017"  # 3 blades; pink, 2 yellow, purple; no yell icon
COST_13 = "PL!-bp6-018"  # 4 blades; 3 pink, 3 yellow; yells pink

# Lives without abilities.
SCORE_1 = "PL!HS-bp1-019"  # needs any 4; yells a score icon
SCORE_2 = "PL!-sd1-020"  # needs pink, yellow, any 3; yells a wild heart
SCORE_3 = "PL!-sd1-021"  # needs pink, yellow, purple, any 4; yells a wild heart
NEEDS_RED_GREEN_BLUE = "PL!S-PR-022"  # score 1
YELLS_DRAW = "PL!-bp4-025"  # score 5; yells a draw icon and pink

# Members with abilities.
DRAWS_ON_ENTER = "PL!SP-sd2-009"
DRAWS_2_DISCARDS_2 = "PL!N-PR-005"  # on enter; cost 13
LOOKS_AT_5 = "PL!-sd1-004"  # on enter; may take a μ's live, and discards the rest
MILLS_5 = "PL!HS-bp2-011"  # on enter
MOVES_A_MEMBER_TO_CENTER = "PL!S-bp7-018"  # on enter
DRAWS_FOR_2 = "PL!HS-bp1-007"  # activated, once a turn
MOVES_ITSELF = "PL!SP-bp5-006"  # activated, once a turn
WAITS_FOR_ENERGY = "PL!N-pb1-006"  # activated
RETIRES_FOR_A_MEMBER = "PL!-sd1-002"  # activated
RETIRES_FOR_A_LIVE = "PL!-sd1-005"  # activated
BUYS_RED = "PL!SP-bp4-012"  # live start: may pay 1; it has 2 red and no blades
CYCLES_ON_SUCCESS = "PL!N-bp5-016"  # live success: draws 1, discards 1
ALSO_CYCLES_ON_SUCCESS = "PL!N-bp5-023"
BLADE_ON_MOVE = "PL!HS-bp5-014"  # once a turn; it has 2 blades
READIES_ON_LEAVING = "PL!-PR-001"
BLADES_IN_CENTER = "PL!SP-sd2-004"  # 2 blades, and 4 more in the center
GREEN_FOR_YELLED_LIVE = "PL!S-bp2-003"  # once a turn; 4 blades
WILD_WITH_3_LIVES = "PL!N-bp1-012"  # if one of them is Nijigasaki's; 3 pink, 2 green, purple
RAISES_THEIR_NEEDS = "PL!S-bp5-010"  # on enter with 5 red hearts, at their next live start

# Lives with abilities.
RESETS_ITS_NEEDS = "PL!SP-sd2-023"  # with 2 successful lives: 3 each of red, yellow, purple, any

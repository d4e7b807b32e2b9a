"""The features of a decision, by name, and the records in which the engine works them out.

A checkpoint lists these names, and is refused if it has any that the engine lacks. Raise
FEATURES_VERSION when a feature keeps its name but changes its meaning.
"""

import ctypes
from ctypes import c_int8, c_int16, c_int32
from typing import Annotated

from llgym.core.card_rows import Field, offsets
from llgym.core.codes import HEART_KINDS, SLOTS
from llgym.core.records import I16, I32, I64, Record, record
from llgym.core.vectors import LANES
from llgym.engine.state.record import GameState

FEATURES_VERSION = 1

# What a player brings to a live. A live's own needs count against it, so sums are margins.
POWER_FIELDS = (
    Field("colours", 7, 4, "hearts of each colour"),
    Field("wild", 1, 1, "hearts that take any colour"),
    Field("blades", 1, 5, "cards that the yell will reveal"),
    Field("colourless", 1, 2, "hearts that fill only a need for any colour"),
    Field("score", 1, 1, "added to the total score"),
    Field("later_energy", 1, 2, "energy that live start abilities gain or pay"),
    Field("later_cards", 1, 1, "cards that live start abilities draw or discard"),
    Field("cost", 1, 12, "the cost of the stage"),
    Field("hearts", 1, 5, "the members' own hearts, of all colours"),
    Field("members", 1, 2, "members on the stage"),
)
# What else an action changes.
TALLY_FIELDS = (
    Field("energy", 1, 3, "active energy"),
    Field("all_energy", 1, 1, "cards in the energy zone"),
    Field("hand", 1, 1, "cards in the hand"),
    Field("drawn", 1, 1, "cards drawn"),
    Field("looked", 1, 4, "cards of the deck looked at"),
    Field("found", 1, 8, "eighths of a card that a look is likely to find"),
    Field("found_lives", 1, 8, "the same, of lives"),
    Field("recovered", 1, 1, "cards taken from the waiting room or the yell"),
    Field("discarded", 1, 1, "cards that leave the hand unplayed"),
    Field("milled", 1, 4, "cards sent from the deck to the waiting room"),
    Field("decked", 1, 2, "cards put on or under the deck"),
    Field("retired", 1, 1, "members that leave the stage"),
    Field("moved", 1, 1, "changes of position"),
    Field("hindered", 1, 2, "what is done to the opponent's cards"),
    Field("barred", 1, 1, "limits put on the player"),
    Field("other", 1, 1, "effects that have no count of their own"),
)
# What follows from those, with the hand.
OUTLOOK_FIELDS = (
    Field("set_chance", 1, 64, "that the lives already set or picked succeed"),
    Field("set_score", 1, 3, "their total score"),
    Field("set_worth", 1, 32, "chance times 2 more than the score"),
    Field("set_margin", 1, 4, "hearts that an average yell leaves over"),
    Field("set_short", 1, 2, "coloured hearts that the yell must supply"),
    Field("best_chance", 1, 64, "the chance with the best further live"),
    Field("best_score", 1, 3, "the score with that live"),
    Field("best_worth", 1, 32, "its worth"),
    Field("pair_worth", 1, 32, "the worth of the best two further lives"),
    Field("easiest", 1, 64, "the highest chance with any further live"),
    Field("next_worth", 1, 32, "the worth of the best live in the hand, with a grown stage"),
    Field("lives", 1, 1, "lives in the hand, up to 4"),
    Field("growth", 1, 3, "the most that the stage's cost can still rise this turn"),
    Field("next_growth", 1, 3, "the same next turn"),
    Field("next_top", 1, 6, "the highest cost that can be on the stage next turn"),
    Field("costs", 1, 2, "different costs in the hand that would be a step up"),
)
BOARD_FIELDS = (
    Field("turn", 1, 5, "up to 20"),
    Field("energy", 1, 4, "active"),
    Field("all_energy", 1, 6, "in the zone"),
    Field("hand", 1, 5, "cards"),
    Field("deck", 1, 30, "cards"),
    Field("costs", 3, 6, "of the three members, lowest first"),
    Field("closed", 1, 2, "areas that were played into this turn"),
    Field("resting", 1, 1, "members in the wait state"),
    Field("yell_share", 1, 25, "fortieths of a heart that a yelled card gives"),
    Field("yell_scores", 1, 3, "score icons in the deck"),
    Field("yell_draws", 1, 4, "draw icons in the deck"),
    Field("deck_lives", 1, 6, "lives in the deck"),
    Field("deck_steps", 1, 10, "members in the deck that would be a big step up next turn"),
    Field("hand_steps", 1, 2, "the same in the hand"),
    Field("waiting_lives", 1, 3, "lives in the waiting room"),
    Field("waiting_members", 1, 15, "members in the waiting room"),
    Field("success_score", 1, 4, "of the success zone"),
    Field("picks_left", 1, 2, "up to 6"),
    Field("picked", 1, 2, "up to 6"),
    Field("price", 1, 4, "due for the member being played"),
    Field("succeeded", 1, 1, "1 after this turn's heart check, or -1 if it failed"),
    Field("yelled", 1, 1, "1 once the yell is out"),
    Field("cannot_live", 1, 1, "1 if barred from this turn's live"),
    Field("own_ability", 1, 1, "1 if the player's own ability asks"),
    Field("list_score", 1, 40, "the scores of all the lives in the list"),
    Field("list_needs", 1, 100, "their needs"),
    Field("rival_hearts", 1, 5, "on their stage"),
    Field("rival_blades", 1, 5, "their yell's size"),
    Field("rival_cost", 1, 12, "of their stage"),
    Field("rival_top", 1, 6, "their highest cost"),
    Field("rival_energy", 1, 4, "active"),
    Field("rival_all_energy", 1, 6, "in the zone"),
    Field("rival_hand", 1, 5, "cards"),
    Field("rival_deck", 1, 30, "cards"),
    Field("rival_set", 1, 2, "cards face down"),
    Field("rival_lives", 1, 1, "face-up lives"),
    Field("rival_score", 1, 3, "their total with those, or else their stage's bonus"),
    Field("rival_succeeded", 1, 1, "as for the player"),
    Field("rival_last_result", 1, 1, "the same for the last turn"),
    Field("rival_waiting_lives", 1, 3, "lives in their waiting room"),
    Field("rival_known_lives", 1, 1, "lives that they are known to hold"),
    Field("rival_seen_score", 1, 4, "the highest score that they have shown"),
    Field("rival_cannot_live", 1, 1, "as for the player"),
    Field("power_lead", 1, 10, "3 for each heart and 2 for each blade, over theirs"),
    Field("score_lead", 1, 2, "over their face-up lives, from -3 to 3"),
    Field("score_gap", 1, 6, "3 for each point of the set lives, less their likely reach"),
)
# About an action and the card that it names.
ABOUT_FIELDS = (
    Field("blades", 1, 2, "gained"),
    Field("hearts", 1, 2, "gained, of all kinds"),
    Field("score", 1, 1, "gained"),
    Field("cost", 1, 4, "that the stage gains"),
    Field("later", 1, 1, "energy and cards that live start abilities newly gain or pay"),
    Field("energy_left", 1, 3, "active energy afterwards"),
    Field("set_chance", 1, 64, "afterwards"),
    Field("set_score", 1, 3, "afterwards"),
    Field("copies", 1, 1, "other copies in the hand"),
    Field("peers", 1, 2, "other lives in the hand, or members within 2 of its cost"),
    Field("beyond", 1, 4, "how far a member's cost is out of reach next turn"),
    Field("step", 1, 4, "how far it is above the cheapest member, up to the energy next turn"),
    Field("live_chance", 1, 64, "of this live alone"),
    Field("live_margin", 1, 4, "hearts that it leaves over"),
    Field("stage_blades", 1, 2, "of a member on the stage; negative in the wait state"),
    Field("theirs", 1, 1, "1 for the opponent's card"),
)
SITUATION_FIELDS = {"power": POWER_FIELDS, "outlook": OUTLOOK_FIELDS, "board": BOARD_FIELDS}
OPTION_FIELDS = {"tally": TALLY_FIELDS, "outlook": OUTLOOK_FIELDS, "about": ABOUT_FIELDS}
Power, Tally, Outlook = offsets(POWER_FIELDS), offsets(TALLY_FIELDS), offsets(OUTLOOK_FIELDS)
Board, About = offsets(BOARD_FIELDS), offsets(ABOUT_FIELDS)
assert Power.SIZE == Tally.SIZE == Outlook.SIZE == About.SIZE == LANES and Board.SIZE == 3 * LANES

HEART_LANES = (1 << HEART_KINDS) - 1 | 1 << Power.COLOURLESS

# Each group of tokens is summed into LANES inputs. The first hold card ids, and the rest tags.
# So is the list, whose cards have rows of their own.
CARD_GROUPS = (
    Field("hand", 12, 1, "the hand, as far as there is room"),
    Field("stage", 3, 1, "the player's members"),
    Field("rival_stage", 3, 1, "the opponent's members"),
    Field("lives", 3, 1, "the lives set or picked"),
    Field("asking", 1, 1, "the card whose ability or play asks"),
    Field("waiting_lives", 4, 1, "the different lives in the player's waiting room"),
    Field("rival_lives", 4, 1, "the different lives that the opponent has shown"),
)
LIST_FIELD = Field("list", SLOTS, 8, "the 60 cards of the player's deck list")
TAG_GROUPS = (
    Field("question", 3, 1, "the prompt, the purpose and the step"),
    Field("standing", 3, 1, "the turn, the successful lives with who is first, and lives picked"),
)
TAG_FIELDS = (
    Field("prompt", 16, 1, "as observations number them"),
    Field("purpose", 16, 1, "likewise"),
    Field("step", 18, 1, "the last stands for any later one"),
    Field("turn", 10, 1, "up to 9"),
    Field("race", 18, 1, "own successes, theirs, and who is first"),
    Field("lives", 4, 1, "set or picked"),
)
KIND_FIELDS = (
    Field("answer", 40, 1, "an answer that is not a card; the last stands for higher numbers"),
    Field("play", 3, 1, "into each area"),
    Field("activate", 1, 1, "an activated ability"),
    Field("pick", 16, 1, "for each purpose"),
    Field("decline", 16, 1, "a pass, for each purpose"),
)
TOKEN_GROUPS = CARD_GROUPS + TAG_GROUPS
Token, Tag, ActionKind = offsets(TOKEN_GROUPS), offsets(TAG_FIELDS), offsets(KIND_FIELDS)

NUMBERS = Power.SIZE + Outlook.SIZE + Board.SIZE
OPTION_NUMBERS = Tally.SIZE + Outlook.SIZE + About.SIZE
CARD_TOKENS = Token.QUESTION


@record
class Situation(Record):
    """The inputs for a decision and, once it is in a journal, what came of them."""

    game: I64  # its address
    first_option: I32
    player: I16
    chosen: I16  # counted from the first option
    value: I32  # the logit of the win chance
    options: I32
    power: Annotated[list[int], c_int16 * LANES]
    outlook: Annotated[list[int], c_int16 * LANES]
    board: Annotated[list[int], c_int16 * Board.SIZE]
    tokens: Annotated[list[int], c_int16 * Token.SIZE]
    listed: Annotated[list[int], c_int16 * SLOTS]


@record
class Option(Record):
    """The inputs for one legal action. Its tally and outlook are changes."""

    tally: Annotated[list[int], c_int16 * LANES]
    outlook: Annotated[list[int], c_int16 * LANES]
    about: Annotated[list[int], c_int16 * LANES]
    kind: I16
    card: I16
    displaced: I16  # the member whose place it takes
    logit: I16


@record
class Plan(Record):
    """The player's position as an action would leave it."""

    power: Annotated[list[int], c_int16 * LANES]
    tally: Annotated[list[int], c_int16 * LANES]
    hand: I64
    offered: I64  # cards of which the player could take one
    lives: I64  # set or picked
    costs: Annotated[list[int], c_int8 * 4]  # by area
    closed: I32  # areas, as bits


@record
class Workspace(Record):
    """The working memory of one decision."""

    world: GameState  # a copy, which previews are free to write in
    areas: Annotated[list[Plan], Plan * 3]  # only their power is read
    live_powers: Annotated[list[int], c_int16 * (SLOTS * LANES)]  # of the lives in `studied`
    margins: Annotated[list[int], c_int16 * LANES]
    partial: Annotated[list[int], c_int16 * LANES]
    shares: Annotated[list[int], c_int32 * LANES]  # of YELL_DECK, by the lanes of `Power`
    now: Plan
    plan: Plan
    later: Plan
    aside: Plan
    situation: Situation
    option: Option
    studied: I64
    priced_apart: I64  # as `rules.prices` gives it, while members can be played
    may_set: I64  # 1 while further lives can join those already picked
    may_play: I64  # 1 until this turn's main phase is over


PLAN_BYTES, OPTION_BYTES, SITUATION_BYTES = map(ctypes.sizeof, (Plan, Option, Situation))
LANE_BYTES = 2 * LANES

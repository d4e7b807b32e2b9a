"""A batch of games as the engine sees it: its settings and pointers to all its buffers."""

import ctypes
from typing import Annotated

from llgym.core.card_tables import Tables
from llgym.core.codes import SLOTS
from llgym.core.deck_tables import DeckTables
from llgym.core.records import (
    F64,
    I8,
    I16,
    I64,
    BytePointer,
    F32Pointer,
    F64Pointer,
    I8Pointer,
    I16Pointer,
    I32Pointer,
    I64Pointer,
    Record,
    codes,
    record,
)
from llgym.engine.policies.seats import Seat
from llgym.engine.redealing.renumbering import Guess
from llgym.engine.seals.checksums import SealKeys
from llgym.engine.state.record import GameState


@codes
class Command:
    """What a backend does to each game. Those up to OBSERVE write its observation and mask."""

    STEP = 0  # take `actions`, let the opponent reply, pay rewards, and autoreset
    REPLY = 1  # the same for a callable opponent's `actions`, in the games that await one
    RESET = 2  # where `selected`; from `seeds` where those are not negative
    OBSERVE = 3  # as the player in `players`
    SAMPLE = 4  # write a uniform legal action to `choices`
    SUGGEST = 5  # write the action of the mover's seat, or of the `adviser`, to `choices`
    VALIDATE = 6  # flag the `actions` that STEP would refuse, and change nothing
    ACT = 7  # take `actions`, or none where negative, with no opponent and no episode
    DEAL = 8  # start a game from `seeds`, with no opponent
    INDEX = 9  # finish setting up a position, and run it to its first decision
    DETERMINIZE = 10  # for `players`, from `seeds`, as the `search` agent redeals
    ROLLOUT = 11  # take `actions` as ACT does, then have both players' seats play to the end
    ADOPT = 12  # where `selected`: make a game that was put in place an episode of this batch
    REDEAL = 13  # the same as DETERMINIZE, but true to known groups and to any `guessed_list`
    SEAL = 14  # seal each of `rows`
    CHECK = 15  # mark as `selected` the `rows` whose seal fails, or that await the opponent


@codes
class Opponent:
    """Who answers for player 1 in an episode."""

    HEURISTIC, RANDOM, SOLITAIRE, SELF, CALLABLE = range(5)
    SEAT = 5  # whichever of the batch's seats `seating` gives that player


@codes
class Illegal:
    SUBSTITUTE, FORFEIT, RAISE = range(3)


@codes
class Autoreset:
    NEXT_STEP, SAME_STEP, DISABLED = range(3)


@codes
class Awaiting:
    """What a game needs next."""

    CALLER, OPPONENT, DEAL = range(3)


@codes
class Outcome:
    """Columns of `outcomes`, written when a game ends. Scores are successful lives."""

    LENGTH, TURNS, WINNER, FIRST_PLAYER, SCORE, OPPONENT_SCORE = range(6)
    LAST_PLAYER = 6  # whose view the final observation is
    DEALT = 7  # and on: the game's row of `dealt`


@codes
class Draw:
    """What is drawn for each episode from a list: rows of `decks`, or one of `seats`."""

    DECK, OPPONENT_DECK, OPPONENT = range(3)


@codes
class Range:
    """The rows that a draw picks from, and the number by which `dealt` reports the first."""

    FIRST, COUNT, NUMBER = range(3)


@codes
class Total:
    """Columns of `totals`, summed over a game's episodes from player 0's side."""

    DECISIONS = 0
    # The actions that were put in, and how many were illegal: the caller's, then the opponent's.
    GIVEN, OPPONENT_GIVEN, ILLEGAL, OPPONENT_ILLEGAL = range(1, 5)
    EPISODES, RETURN, LENGTH, TURNS, WINS, LOSSES, DRAWS, TRUNCATIONS = range(5, 13)
    SCORE, OPPONENT_SCORE = 13, 14


DRAWS = 3
RANGE_SIZE = 3
OUTCOMES = Outcome.DEALT + DRAWS
TOTALS = 16  # two cache lines, of which most steps touch only the first
SHARE_UNIT = 1 << 16
RANDOM_FIRST_PLAYER = 2
NO_ADVISER = -1
NOT_DEALT = -1  # the decks of a scenario, or others that are out of range


@record
class FaultReport(Record):
    """What is kept of a game that could not go on, since the next deal may overwrite it."""

    ids: Annotated[list[int], ctypes.c_int16 * SLOTS]  # the deck of the last card to act
    card: I16
    player: I8
    fault: I8


@record
class Batch(Record):
    games: Annotated[list[GameState], ctypes.POINTER(GameState)]
    tables: Annotated[list[Tables], ctypes.POINTER(Tables)]
    seats: Annotated[list[Seat], ctypes.POINTER(Seat)]
    seal_keys: Annotated[list[SealKeys], ctypes.POINTER(SealKeys)]
    rows: Annotated[list[GameState], ctypes.POINTER(GameState)]  # for SEAL and CHECK

    # One row per game.
    actions: I64Pointer
    seeds: I64Pointer
    selected: I8Pointer
    observations: BytePointer  # uint8 or float32 values
    final_observations: BytePointer
    masks: I8Pointer  # by action id, or by a menu's row
    action_ids: I64Pointer  # what each row of a menu stands for
    pages: I8Pointer  # of the menu
    players: I8Pointer
    rewards: F32Pointer  # of the player who acted
    other_rewards: F32Pointer
    terminated: I8Pointer
    truncated: I8Pointer
    ended: I8Pointer  # either of those
    illegal: I8Pointer
    played: I64Pointer  # what the caller's action became, or NO_ACTION
    awaiting: I8Pointer
    faults: I8Pointer
    fault_reports: Annotated[list[FaultReport], ctypes.POINTER(FaultReport)]
    returns: F32Pointer
    outcomes: I32Pointer
    totals: F64Pointer
    choices: I64Pointer
    samplers: I64Pointer  # the stream of SAMPLE, kept apart so that sampling changes no game
    seating: I32Pointer  # for each of the two players, an index into `seats`
    ranges: I32Pointer  # a `Range` for each `Draw`. With no seat in range, `seating` stays.
    dealt: I32Pointer  # the number that each `Draw` gave
    new_episodes: I8Pointer  # set at each deal, for the caller to clear
    guesses: Annotated[list[Guess], ctypes.POINTER(Guess)]  # what REDEAL works in

    alerts: I64Pointer  # one value, set to 1 when any game gets a fault
    # From uint8 to float32 values: the few different runs of 16 factors, and each run's own.
    scales: F32Pointer
    patterns: BytePointer  # a menu has none, and a factor for each value
    decks: I16Pointer  # rows of 60 ids; zeros for a random deck
    guessed_list: I16Pointer  # 60 ids, or zeros for the true list
    pool: I16Pointer  # members, then lives
    deck_tables: Annotated[list[DeckTables], ctypes.POINTER(DeckTables)]
    scenarios: Annotated[list[GameState], ctypes.POINTER(GameState)]

    pool_members: I64
    pool_lives: I64
    scenario_count: I64
    scenario_share: I64  # out of SHARE_UNIT
    mode: I64
    observation_size: I64
    menu_rows: I64  # 0 without menus. With them, STEP takes a row's number, and SAMPLE gives one.
    menu_code: I64  # the address of the menu's machine code, where that is apart from the engine's
    floats: I64
    streaming: I64  # write float32 observations past the caches, which they would only flush
    opponent: I64
    adviser: I64  # the seat that answers every SUGGEST, or NO_ADVISER
    first_player: I64
    illegal_mode: I64
    autoreset: I64
    max_turns: I64  # 0 for no limit
    max_steps: I64
    audit: I64
    win_reward: F64
    loss_reward: F64
    draw_reward: F64
    live_reward: F64
    turn_reward: F64
    scenario_scale: F64

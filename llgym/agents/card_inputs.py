"""What the card network reads from "standard" observations, in NumPy or torch alike.

Only the rows that matter are kept. To each are added a few sums that a player would work out,
such as the hearts by which a live would be cleared or missed.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from llgym.agents.arrays import Arrays
from llgym.cards.catalogue import Catalogue, catalogue
from llgym.core.card_rows import Row
from llgym.core.card_tables import CARD_IDS
from llgym.core.codes import HEART_KINDS, SLOTS, Icon, Zone
from llgym.engine.observation.board import PLAYERS_START, STAGE_START
from llgym.engine.observation.cards import (
    CARDS_START,
    IN_DECK_AT,
    NARROW_WIDTH,
    ON_STAGE,
    STANDARD_WIDTH,
    UNDER_AREA,
)
from llgym.engine.observation.layout import LAYOUTS, Area, Decision, Side
from llgym.engine.state.record import BLOCK_SIZE, PICK_BLOCK, PLAY_BLOCK, RIVAL_BLOCK, Prompt
from llgym.engine.state.visibility import RIVAL_ROWS
from llgym.game.one_record import tables

LAYOUT = LAYOUTS["standard"]
RIVAL_START = LAYOUT.start("opponent_cards")
ID_PLACES = (
    Decision.CARD_ID,
    *(STAGE_START + area * Area.SIZE + Area.CARD_ID for area in range(6)),
)
YELL_DRAW = 16  # added to a row's yell code

# Rows are pooled by group: members in the hand, lives in the hand, the stage, and the rest.
GROUPS = 4
PRINTED_WIDTH, BOARD_WIDTH, ROW_INPUTS, PLAY_INPUTS = 64, CARDS_START + 20, 48, 16


class Constants(NamedTuple):
    printed: Any  # by card id
    places: Any  # by 4 * zone + mark
    scales: Any  # of the board's values


class CardInputs(NamedTuple):
    """`board` and `asking` go by observation; the other fields by card row, or by play."""

    board: Any
    asking: Any
    rows: Any
    row_ids: Any
    row_games: Any
    row_groups: Any
    row_actions: Any  # the action that picks the card
    plays: Any
    play_rows: Any
    play_games: Any
    play_actions: Any
    play_replaces: Any  # the id of the card in that area, or 0


def constants() -> Constants:
    return _constants_of(catalogue())


@functools.lru_cache(maxsize=2)
def _constants_of(cards: Catalogue) -> Constants:
    rows = np.ctypeslib.as_array(tables().rows)["features"].astype(np.float32)
    live = rows[:, [Row.IS_LIVE]]
    numbers = np.hstack(
        [
            rows[:, [Row.COST_OR_SCORE, Row.HEART_TOTAL]] / 6,
            rows[:, Row.HEARTS : Row.HEARTS + HEART_KINDS] / 3,
        ]
    )
    printed = np.hstack(
        [
            live,
            numbers * live,
            numbers * (1 - live),
            rows[:, [Row.BLADES, Row.ABILITY_COUNT]] / 2,
            rows[:, [Row.YELL]] % YELL_DRAW == np.arange(1, 12),
            rows[:, Row.KEYWORDS : Row.GROUP],
            rows[:, Row.YELL_HEARTS : Row.SPARE],
            rows[:, [Row.COST_OR_SCORE]] * (1 - live) > np.array([0, 2, 4, 9]),
        ]
    )
    zone, mark = np.divmod(np.arange(4 * 256)[:, None], 4)
    named = [1 + Zone.HAND, 1 + Zone.SET, 1 + Zone.LIVE, 1 + Zone.SUCCESS, 1 + Zone.YELL]
    named += [1 + Zone.WAITING, ON_STAGE, ON_STAGE + 1, ON_STAGE + 2]
    places = np.hstack(
        [
            zone == np.array(named),
            (zone >= UNDER_AREA) & (zone < IN_DECK_AT),
            (zone >= IN_DECK_AT) | (zone == 1 + Zone.DECK) | (zone == 1 + Zone.HELD),
            mark == np.arange(1, 4),
        ]
    )
    scales = LAYOUT.scales()[:CARDS_START]
    for place in ID_PLACES:
        scales[place : place + 2] = 0
    return Constants(printed.astype(np.float32), places.astype(np.float32), scales)


def card_inputs(ops: Arrays, fixed: Constants, observations: Any) -> CardInputs:
    """`observations` hold the uint8 values, in any dtype."""
    xp, count = ops.xp, len(observations)
    own = observations[:, CARDS_START:RIVAL_START].reshape(count, SLOTS, STANDARD_WIDTH)
    rival = observations[:, RIVAL_START : RIVAL_START + RIVAL_ROWS * NARROW_WIDTH]
    rival = rival.reshape(count, RIVAL_ROWS, NARROW_WIDTH)
    board = ops.floats(observations[:, :CARDS_START])
    side = board[:, PLAYERS_START : PLAYERS_START + Side.SIZE]
    stage = board[:, STAGE_START:].reshape(count, 6, Area.SIZE)

    zones = ops.floats(own[:, :, Row.ZONE])
    in_deck = (zones == 1 + Zone.DECK) | (zones >= IN_DECK_AT)
    at_hand = (zones > 1 + Zone.DECK) & (zones != 1 + Zone.WAITING) & (zones != 1 + Zone.YELL)
    own_games, slots = xp.where(at_hand | (own[:, :, Row.MARK] > 0))
    rival_games, places = xp.where(rival[:, :, Row.MARK] > 0)
    games = xp.concatenate([own_games, rival_games])
    theirs = ops.floats(rival[rival_games, places])
    raw = xp.concatenate(
        [
            ops.floats(own[own_games, slots]),
            xp.concatenate([theirs, 0 * theirs, 0 * theirs], axis=1),
        ]
    )
    actions = xp.concatenate([slots + BLOCK_SIZE * PICK_BLOCK, places + BLOCK_SIZE * RIVAL_BLOCK])
    is_rival = actions >= BLOCK_SIZE * RIVAL_BLOCK

    yell = _average_yell(ops, own[:, :, Row.YELL], in_deck, side)
    zone, live, in_hand = raw[:, Row.ZONE], raw[:, Row.IS_LIVE], raw[:, Row.IN_HAND]
    groups = ops.indices(3 - in_hand * (3 - live) - raw[:, Row.ON_STAGE])
    rows, wanted = _row_inputs(ops, raw, games, is_rival, side, stage, yell)
    rows += [
        ops.take(fixed.places, ops.indices(4 * zone + raw[:, Row.MARK])),
        ops.floats(is_rival)[:, None],
    ]
    totals = xp.stack(
        [side[:, :HEART_KINDS].sum(1), yell.sum(1), wanted.sum(1), side[:, Side.HAND]], axis=1
    )
    in_main = ops.take(board[:, Decision.PROMPT + Prompt.MAIN - 1], games) > 0
    return CardInputs(
        xp.concatenate([board * fixed.scales, yell / 2, wanted / 2, totals / 8], axis=1),
        _card_ids(ops, board, Decision.CARD_ID),
        xp.concatenate(rows, axis=1),
        _card_ids(ops, raw, Row.CARD_ID),
        games,
        groups,
        actions,
        *_plays(
            ops, xp.where(in_main & (groups == 0))[0], raw, games, actions, side, stage, wanted
        ),
    )


def _card_ids(ops: Arrays, rows: Any, at: int) -> Any:
    return ops.indices(256 * rows[:, at] + rows[:, at + 1])


def _average_yell(ops: Arrays, codes: Any, in_deck: Any, side: Any) -> Any:
    """The hearts of each kind that a yell brings on average, or 0 once it is out."""
    count = len(codes)
    icons = ops.indices(codes * in_deck) & YELL_DRAW - 1
    icons += YELL_DRAW * ops.xp.arange(count, device=icons.device)[:, None]
    tally = ops.xp.bincount(icons.reshape(-1), minlength=count * YELL_DRAW).reshape(count, -1)
    share = side[:, Side.YELL_SIZE] * (side[:, Side.YELL] == 0) / side[:, Side.DECK].clip(min=1)
    return ops.floats(tally[:, 1 : 2 + Icon.WILD]) * share[:, None]


def _row_inputs(
    ops: Arrays, raw: Any, games: Any, is_rival: Any, side: Any, stage: Any, yell: Any
) -> tuple[list[Any], Any]:
    """Each row's columns, and the hearts that each game's lives in the hand lack."""
    xp, count = ops.xp, len(side)
    live, in_hand = raw[:, Row.IS_LIVE], raw[:, Row.IN_HAND]
    hearts = raw[:, Row.HEARTS : Row.HEARTS + HEART_KINDS]
    lives = xp.where(live > 0)[0]
    live_games = ops.take(games, lives)
    live_side, needs = ops.take(side, live_games), ops.take(hearts, lives)
    # The side's needs already count the lives that are set, or picked to be.
    uncounted = ops.take(in_hand * (raw[:, Row.MARK] != 2), lives)[:, None]
    alone = live_side[:, :HEART_KINDS] - needs
    sure = live_side[:, :HEART_KINDS] - live_side[:, Side.NEEDS : Side.SCORE] - needs * uncounted
    live_yell = ops.take(yell, live_games)
    margins = _margins(xp, sure, live_side, live_yell)
    lacking = (-alone[:, :-1]).clip(0, 3) * uncounted
    lacking = xp.concatenate([lacking, (-alone.sum(1)[:, None] / 3).clip(0, 3) * uncounted], axis=1)
    wanted = ops.floats(ops.sum_into(count, live_games, lacking))
    wanted = wanted / side[:, Side.HAND_LIVES, None].clip(min=1)
    live_columns = xp.zeros((len(raw), 14), dtype=raw.dtype, device=raw.device)
    live_columns[lives] = xp.concatenate(
        [margins, _margins(xp, alone, live_side, live_yell)], axis=1
    )

    zone = raw[:, Row.ZONE]
    members = xp.where((zone >= ON_STAGE) & (zone < UNDER_AREA))[0]
    areas = ops.take(6 * games + ops.indices(zone + 3 - 3 * raw[:, Row.ON_STAGE]), members)
    member = ops.take(stage.reshape(-1, Area.SIZE), areas - ON_STAGE)
    stage_columns = xp.zeros((len(raw), 5), dtype=raw.dtype, device=raw.device)
    stage_columns[members] = xp.concatenate(
        [
            member[:, :HEART_KINDS].sum(1)[:, None] / 4,
            member[:, Area.BLADES, None] / 3,
            member[:, Area.WAITING : Area.HISTORY],
            member[:, Area.ENERGY_UNDER, None] / 2,
        ],
        axis=1,
    )

    costs = stage[:, :3, Area.COST]
    energy = side[:, Side.ENERGY : Side.ENERGY + 4].sum(1)
    cheapest, dearest = xp.amin(costs, axis=1), xp.amax(costs, axis=1)
    # The costs that a member must pass to be an upgrade, or to be out of reach next turn.
    marks = xp.stack(
        [cheapest, dearest, energy + 1, cheapest + energy + 1, dearest + energy + 1], axis=1
    )
    over = (raw[:, Row.COST_OR_SCORE, None] - ops.take(marks, games)) * (1 - live)[:, None]
    useful = (hearts * ops.take(wanted, games)).sum(1) * (1 - live) / 4
    singles = [
        useful,
        _has_twin(ops, raw, 2 * games + is_rival),
        raw[:, Row.PRICE] / 8,
        raw[:, Row.USES] / 2,
        raw[:, Row.EXPOSED],
    ]
    columns = [
        live_columns,
        stage_columns,
        (over / 4).clip(-2, 2),
        over[:, 1:].clip(0, 1),
        xp.stack(singles, axis=1),
    ]
    return columns, wanted


def _has_twin(ops: Arrays, raw: Any, sides: Any) -> Any:
    """1 where the next row is another copy in the same zone. Only the first copy is offered."""
    keys = (sides * 256 + ops.indices(raw[:, Row.ZONE])) * CARD_IDS + _card_ids(
        ops, raw, Row.CARD_ID
    )
    twins = ops.floats(keys == ops.xp.roll(keys, -1))
    twins[-1:] = 0
    return twins


def _margins(xp: Any, sure: Any, side: Any, yell: Any) -> Any:
    """How a live stands, from the stage's hearts less its needs: before a yell and after one."""
    likely = sure + yell
    spread = (side[:, Side.YELL_SIZE] / 4 + 0.25) ** 0.5
    total, likely_total = sure.sum(1), likely.sum(1)
    colours = sure[:, :-1].clip(max=0).sum(1)
    likely_colours = likely[:, :-1].clip(max=0).sum(1) + yell[:, -1]
    columns = [
        total / 4,
        colours / 2,
        likely_total / 4,
        likely_colours,
        xp.tanh((likely_total + 0.5) / spread),
        (total + side[:, Side.YELL_SIZE] + 1).clip(0, 1),
        (colours + 1).clip(0, 1),
    ]
    return xp.stack(columns, axis=1).clip(-3, 3)


def _plays(
    ops: Arrays, held: Any, raw: Any, games: Any, actions: Any, side: Any, stage: Any, wanted: Any
) -> tuple[Any, ...]:
    """The `play` fields, for each member in `held` and each open area where it can be paid for."""
    xp = ops.xp
    held_games = ops.take(games, held)
    energy = side[:, Side.ENERGY] + side[:, Side.ENERGY + 2]
    reach = (energy[:, None] + stage[:, :3, Area.COST] + 1) * (1 - stage[:, :3, Area.ENTERED])
    which, areas = xp.where(
        ops.take(raw[:, Row.PRICE], held)[:, None] < ops.take(reach, held_games)
    )
    rows, games = ops.take(held, which), ops.take(held_games, which)
    card, old = ops.take(raw, rows), ops.take(stage.reshape(-1, Area.SIZE), 6 * games + areas)
    gained = card[:, Row.HEARTS : Row.HEARTS + HEART_KINDS] - old[:, :HEART_KINDS]
    step = card[:, Row.PRICE] - old[:, Area.COST]
    left = ops.take(energy, games) - step.clip(min=0)
    blades = card[:, Row.BLADES] - old[:, Area.BLADES] * (1 - old[:, Area.WAITING])
    columns = [
        step / 4,
        step.clip(-1, 1),
        left / 4,
        left.clip(0, 1),
        (left - 1).clip(0, 1),
        (left - 3).clip(0, 1),
        gained.sum(1) / 2,
        blades / 2,
        (gained * ops.take(wanted, games)).sum(1) / 2,
        (gained.sum(1) + blades) / (step.clip(min=0) + 2),
        old[:, Area.COST] / 8,
        old[:, Area.COST].clip(max=1),
        old[:, Area.WAITING],
        *(ops.floats(areas == area) for area in range(3)),
    ]
    played = ops.take(actions, rows) + BLOCK_SIZE * (PLAY_BLOCK - PICK_BLOCK + areas)
    return xp.stack(columns, axis=1), rows, games, played, _card_ids(ops, old, Area.CARD_ID)

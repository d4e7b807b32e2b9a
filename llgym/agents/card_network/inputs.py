"""Works out what the card network reads from "standard" observations.

Only the rows that matter are kept. To each are added a few sums that a player would work out,
such as the hearts by which a live would be cleared or missed. Each `f32` is a rounding that
`champion-1`'s choices depend on. Every index is in range whatever the bytes are.
"""

import math

import numpy as np
from numpy import float32 as f32
from numpy import ndarray as Array

from llgym.agents.card_network.forward import YELL_DRAW, CardInputs
from llgym.agents.networks import (
    ANSWERS,
    BOARD_WIDTH,
    GROUPS,
    PLAY_INPUTS,
    ROW_INPUTS,
)
from llgym.backends.jit.stored import compiled
from llgym.core.card_rows import Row
from llgym.core.codes import HEART_KINDS, SLOTS, Zone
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
from llgym.engine.state.record import (
    ACTION_COUNT,
    ACTIVATE_BLOCK,
    BLOCK_SIZE,
    PICK_BLOCK,
    PLAY_BLOCK,
    RIVAL_BLOCK,
    Prompt,
)
from llgym.engine.state.visibility import RIVAL_ROWS

OWN = PLAYERS_START  # where the observer's side starts
RIVAL_START = LAYOUTS["standard"].start("opponent_cards")
RIVAL_ACTIONS = BLOCK_SIZE * RIVAL_BLOCK
MARGINS, ODDS = 7, 4  # the values that say how a live stands, and the one that is squashed

_SCALES = LAYOUTS["standard"].scales()[:CARDS_START]
for _at in (Decision.CARD_ID, *range(STAGE_START + Area.CARD_ID, CARDS_START, Area.SIZE)):
    _SCALES[_at : _at + 2] = 0


def _places() -> Array:
    """For each zone code, which of 11 places it is, or -1."""
    named = (Zone.HAND, Zone.SET, Zone.LIVE, Zone.SUCCESS, Zone.YELL, Zone.WAITING)
    places = np.full(256, -1)
    places[[*(1 + zone for zone in named), *range(ON_STAGE, UNDER_AREA)]] = range(9)
    places[UNDER_AREA:IN_DECK_AT] = 9
    places[IN_DECK_AT:] = places[[1 + Zone.DECK, 1 + Zone.HELD]] = 10
    return places


_PLACES = _places()


def card_inputs(observations: Array, masks: Array | None = None) -> CardInputs:
    """From uint8 observations. With boolean `masks`, what only illegal actions need is left out."""
    if masks is None:
        masks = np.ones((len(observations), ACTION_COUNT), bool)
    seen, legal = (np.require(array, None, ["C", "W"]) for array in (observations, masks))
    cards, games, actions, yells = _kept_rows(seen)
    margins, wanted = _lives(seen, cards, games, yells)
    margins[:, :, ODDS] = np.tanh(margins[:, :, ODDS])
    row_ids, pools, filled, values = _rows(seen, cards, games, actions, margins, wanted, _PLACES)
    picked, activated, pick_places, activate_places = _picks(legal, games, actions)
    played, play_places, replaced, plays = _plays(seen, legal, cards, pools, actions, wanted)
    fields, board, asking, answers, answer_places = _board(seen, legal, yells, wanted, _SCALES)
    card_ids, among = _distinct(np.concatenate([row_ids, replaced, asking]))
    askers, asking = _distinct(among[len(among) - len(asking) :])
    scored = np.concatenate([picked, played])
    shifts = 3 * games[scored]
    return CardInputs(
        card_ids,
        askers,
        fields,
        board,
        asking,
        row_places=filled,
        row_values=values,
        row_cards=among[: len(cards)],
        row_pools=pools,
        plays=plays,
        play_replaces=among[len(cards) : len(cards) + len(plays)],
        scored_rows=scored,
        shifts=shifts,
        pick_queries=shifts[: len(picked)] + 1,
        play_queries=shifts[len(picked) :] + 2,
        activated=activated,
        answers=answers,
        places=np.concatenate([answer_places, pick_places, play_places, activate_places]),
    )


def _distinct(ids: Array) -> tuple[Array, Array]:
    """Each value once, and where each of `ids` is among those. It is quicker than a sort."""
    occurs = np.bincount(ids) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[ids]


@compiled
def _clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@compiled
def _card_id(table: Array, row: int, at: int) -> int:
    return 256 * table[row, at] + table[row, at + 1]


@compiled
def _sum(table: Array, row: int, at: int, count: int) -> float:
    """Of whole numbers."""
    total = 0.0
    for place in range(at, at + count):
        total += table[row, place]
    return total


@compiled
def _total(hearts: Array, row: int) -> float:
    """Of the 8 kinds in float32, in pairs."""
    low = (hearts[row, 0] + hearts[row, 1]) + (hearts[row, 2] + hearts[row, 3])
    return low + ((hearts[row, 4] + hearts[row, 5]) + (hearts[row, 6] + hearts[row, 7]))


@compiled
def _kept_rows(seen: Array) -> tuple[Array, Array, Array, Array]:
    """The cards at hand or on offer, their games, and the actions that pick them.

    Last come the hearts of each kind that each game's yell brings on average, or 0 once it is out.
    """
    most, count = len(seen) * (SLOTS + RIVAL_ROWS), 0
    cards = np.empty((most, STANDARD_WIDTH), np.uint8)
    games, actions = np.empty(most, np.int64), np.empty(most, np.int64)
    yells, icons = np.empty((len(seen), HEART_KINDS), f32), np.empty(YELL_DRAW, np.int64)
    for game in range(len(seen)):
        for icon in range(YELL_DRAW):
            icons[icon] = 0
        for slot in range(SLOTS):
            at = CARDS_START + slot * STANDARD_WIDTH
            zone = seen[game, at + Row.ZONE]
            in_deck = (zone == 1 + Zone.DECK) | (zone >= IN_DECK_AT)
            icons[seen[game, at + Row.YELL] & YELL_DRAW - 1] += in_deck
            at_hand = (zone > 1 + Zone.DECK) & (zone != 1 + Zone.WAITING) & (zone != 1 + Zone.YELL)
            if at_hand | (seen[game, at + Row.MARK] > 0):
                for field in range(STANDARD_WIDTH):
                    cards[count, field] = seen[game, at + field]
                games[count], actions[count] = game, BLOCK_SIZE * PICK_BLOCK + slot
                count += 1
        for row in range(RIVAL_ROWS):
            at = RIVAL_START + row * NARROW_WIDTH
            if seen[game, at + Row.MARK]:
                for field in range(STANDARD_WIDTH):
                    cards[count, field] = seen[game, at + field] if field < NARROW_WIDTH else 0
                games[count], actions[count] = game, RIVAL_ACTIONS + row
                count += 1
        size = seen[game, OWN + Side.YELL_SIZE] * (seen[game, OWN + Side.YELL] == 0)
        share = f32(size / max(seen[game, OWN + Side.DECK], 1))
        for kind in range(HEART_KINDS):
            yells[game, kind] = f32(icons[1 + kind]) * share
    return cards[:count], games[:count], actions[:count], yells


@compiled
def _lives(seen: Array, cards: Array, games: Array, yells: Array) -> tuple[Array, Array]:
    """How each live stands, and the hearts that each game's lives in the hand lack on average.

    A live is judged twice: together with those that are set, and alone.
    """
    margins, count = np.empty((len(cards), 2, MARGINS), f32), 0
    lacking = np.zeros((len(seen), HEART_KINDS))
    sure, likely = np.empty((2, HEART_KINDS), f32), np.empty((2, HEART_KINDS), f32)
    for row, game in enumerate(games):
        if not cards[row, Row.IS_LIVE]:
            continue
        # The side's needs already count the lives that are set, or picked to be.
        uncounted = cards[row, Row.IN_HAND] * (cards[row, Row.MARK] != 2)
        for kind in range(HEART_KINDS):
            hearts, needs = f32(seen[game, OWN + kind]), f32(cards[row, Row.HEARTS + kind])
            sure[0, kind] = hearts - seen[game, OWN + Side.NEEDS + kind] - needs * uncounted
            sure[1, kind] = hearts - needs
        size = seen[game, OWN + Side.YELL_SIZE]
        for way in range(2):
            colours = likely_colours = f32(0)
            for kind in range(HEART_KINDS):
                likely[way, kind] = sure[way, kind] + yells[game, kind]
            for kind in range(HEART_KINDS - 1):
                colours += min(sure[way, kind], f32(0))
                likely_colours += min(likely[way, kind], f32(0))
            total, likely_total = _total(sure, way), _total(likely, way)
            margins[count, way, 0] = _clip(total / 4, -3, 3)
            margins[count, way, 1] = _clip(colours / 2, -3, 3)
            margins[count, way, 2] = _clip(likely_total / 4, -3, 3)
            margins[count, way, 3] = _clip(likely_colours + yells[game, HEART_KINDS - 1], -3, 3)
            margins[count, way, ODDS] = f32(likely_total + 0.5) / f32(math.sqrt(size / 4 + 0.25))
            margins[count, way, 5] = _clip(total + size + 1, 0, 1)
            margins[count, way, 6] = _clip(colours + 1, 0, 1)
        count += 1
        for kind in range(HEART_KINDS):
            short = -sure[1, kind] if kind < HEART_KINDS - 1 else f32(-_total(sure, 1) / 3)
            lacking[game, kind] += _clip(short, 0, 3) * uncounted
    wanted = np.empty((len(seen), HEART_KINDS), f32)
    for game in range(len(seen)):
        for kind in range(HEART_KINDS):
            lives = max(seen[game, OWN + Side.HAND_LIVES], 1)
            wanted[game, kind] = f32(lacking[game, kind]) / f32(lives)
    return margins[:count], wanted


@compiled
def _rows(
    seen: Array,
    cards: Array,
    games: Array,
    actions: Array,
    margins: Array,
    wanted: Array,
    places: Array,
) -> tuple[Array, Array, Array, Array]:
    """Each row's card id and pool, and the sparse form of their inputs."""
    count, lives, end = len(cards), 0, 0
    ids, pools = np.empty(count, np.int64), np.empty(count, np.int64)
    filled, values = np.empty(count * ROW_INPUTS, np.int32), np.empty(count * ROW_INPUTS, f32)
    out, useful = np.zeros(ROW_INPUTS, f32), np.empty((1, HEART_KINDS), f32)
    for row, game in enumerate(games):
        zone, mark, live = cards[row, Row.ZONE], cards[row, Row.MARK], cards[row, Row.IS_LIVE] > 0
        on_stage, theirs = int(cards[row, Row.ON_STAGE] > 0), actions[row] >= RIVAL_ACTIONS
        ids[row] = _card_id(cards, row, Row.CARD_ID)
        pools[row] = GROUPS * game + (int(live) if cards[row, Row.IN_HAND] else 3 - on_stage)
        if live:
            for field in range(MARGINS):
                out[field], out[MARGINS + field] = (
                    margins[lives, 0, field],
                    margins[lives, 1, field],
                )
            lives += 1
        if ON_STAGE <= zone < UNDER_AREA:
            at = STAGE_START + (np.int64(zone) - ON_STAGE + 3 - 3 * on_stage) * Area.SIZE
            out[14], out[15] = (
                _sum(seen, game, at, HEART_KINDS) / 4,
                seen[game, at + Area.BLADES] / 3,
            )
            out[16], out[17] = seen[game, at + Area.WAITING], seen[game, at + Area.ENTERED]
            out[18] = seen[game, at + Area.ENERGY_UNDER] / 2
        if not live:
            at = STAGE_START + Area.COST
            costs = seen[game, at], seen[game, at + Area.SIZE], seen[game, at + 2 * Area.SIZE]
            cheapest, dearest = float(min(costs)), float(max(costs))
            reach = _sum(seen, game, OWN + Side.ENERGY, 4) + 1
            # The costs that a member must pass to be an upgrade, or to be out of reach next turn.
            for which, bar in enumerate(
                (cheapest, dearest, reach, cheapest + reach, dearest + reach)
            ):
                over = cards[row, Row.COST_OR_SCORE] - bar
                out[19 + which] = _clip(over / 4, -2, 2)
                if which:
                    out[23 + which] = _clip(over, 0, 1)
            for kind in range(HEART_KINDS):
                useful[0, kind] = f32(cards[row, Row.HEARTS + kind]) * wanted[game, kind]
            out[28] = _total(useful, 0) / 4
        # Only the first of the copies in a zone is offered, so it is told that it has a twin.
        if row + 1 < count and games[row + 1] == game and cards[row + 1, Row.ZONE] == zone:
            same_side = (actions[row + 1] >= RIVAL_ACTIONS) == theirs
            out[29] = same_side and _card_id(cards, row + 1, Row.CARD_ID) == ids[row]
        out[30], out[31] = cards[row, Row.PRICE] / 8, cards[row, Row.USES] / 2
        out[32], out[47] = cards[row, Row.EXPOSED], theirs
        if places[zone] >= 0:
            out[33 + places[zone]] = 1
        out[44], out[45], out[46] = mark == 1, mark == 2, mark == 3
        for field in range(ROW_INPUTS):
            place = np.uint64(end)  # Unsigned, or each store would test for an index below 0.
            filled[place], values[place] = row * ROW_INPUTS + field, out[field]
            end += out[field] != 0
            out[field] = 0
    return ids, pools, filled[:end].copy(), values[:end].copy()


@compiled
def _picks(legal: Array, games: Array, actions: Array) -> tuple[Array, Array, Array, Array]:
    """The rows to score, those among them that are activated, and the places of both actions."""
    rows, places, count = np.empty_like(games), np.empty_like(games), 0
    activated, activate_places, activations = np.empty_like(games), np.empty_like(games), 0
    for row, game in enumerate(games):
        # No decision offers both to pick and to activate a card, so the two share a score.
        pick, activation = actions[row], actions[row] + BLOCK_SIZE * (ACTIVATE_BLOCK - PICK_BLOCK)
        can_activate = pick < RIVAL_ACTIONS and legal[game, activation]
        if can_activate:
            activated[activations] = count
            activate_places[activations] = game * ACTION_COUNT + activation
            activations += 1
        if can_activate or legal[game, pick]:
            rows[count], places[count] = row, game * ACTION_COUNT + pick
            count += 1
    return rows[:count], activated[:activations], places[:count], activate_places[:activations]


@compiled
def _plays(
    seen: Array, legal: Array, cards: Array, pools: Array, actions: Array, wanted: Array
) -> tuple[Array, Array, Array, Array]:
    """The row, place, replaced card and inputs of each legal play that can be paid for."""
    most, count = 3 * len(cards), 0
    rows, places, replaced = (
        np.empty(most, np.int64),
        np.empty(most, np.int64),
        np.empty(most, np.int64),
    )
    out, useful = np.empty((most, PLAY_INPUTS), f32), np.empty((1, HEART_KINDS), f32)
    for row, pool in enumerate(pools):
        game = pool // GROUPS
        if pool % GROUPS or not seen[game, Decision.PROMPT + Prompt.MAIN - 1]:
            continue
        energy = float(seen[game, OWN + Side.ENERGY] + seen[game, OWN + Side.ENERGY + 2])
        for area in range(3):
            at, action = (
                STAGE_START + area * Area.SIZE,
                actions[row] + BLOCK_SIZE * (PLAY_BLOCK - PICK_BLOCK + area),
            )
            cost, waiting = float(seen[game, at + Area.COST]), float(seen[game, at + Area.WAITING])
            step = cards[row, Row.PRICE] - cost
            if step > energy or seen[game, at + Area.ENTERED] or not legal[game, action]:
                continue
            for kind in range(HEART_KINDS):
                gained = f32(cards[row, Row.HEARTS + kind]) - f32(seen[game, at + kind])
                useful[0, kind] = gained * wanted[game, kind]
            hearts = _sum(cards, row, Row.HEARTS, HEART_KINDS) - _sum(seen, game, at, HEART_KINDS)
            blades = cards[row, Row.BLADES] - seen[game, at + Area.BLADES] * (1 - waiting)
            paid = max(step, 0)
            left = energy - paid
            inputs = (
                step / 4,
                _clip(step, -1, 1),
                left / 4,
                _clip(left, 0, 1),
                _clip(left - 1, 0, 1),
                _clip(left - 3, 0, 1),
                hearts / 2,
                blades / 2,
                _total(useful, 0) / 2,
                (hearts + blades) / (paid + 2),
                cost / 8,
                _clip(cost, 0, 1),
                waiting,
                1.0 * (area == 0),
                1.0 * (area == 1),
                1.0 * (area == 2),
            )
            for field, value in enumerate(inputs):
                out[count, field] = value
            rows[count], places[count] = row, game * ACTION_COUNT + action
            replaced[count] = _card_id(seen, game, at + Area.CARD_ID)
            count += 1
    return rows[:count], places[:count], replaced[:count], out[:count].copy()


@compiled
def _board(
    seen: Array, legal: Array, yells: Array, wanted: Array, scales: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """The fields in use and their values, the ids that ask, and the answers and their places."""
    count = len(seen)
    used, offered = np.zeros(BOARD_WIDTH, np.uint8), np.zeros(ANSWERS + 1, np.uint8)
    for game in range(count):
        for field in range(CARDS_START):
            used[field] |= seen[game, field]
        for answer in range(ANSWERS):
            offered[answer] |= legal[game, answer]
    for field in range(BOARD_WIDTH):
        used[field] = field >= CARDS_START or (used[field] > 0 and scales[field] > 0)
    offered[ANSWERS] = 1
    fields, answers = np.nonzero(used)[0], np.nonzero(offered)[0]
    board, asking = np.empty((count, len(fields)), f32), np.empty(count, np.int64)
    places, sums = np.empty(count * (len(answers) - 1), np.int64), len(fields) - 2 * HEART_KINDS - 4
    for game in range(count):
        for column in range(sums):
            board[game, column] = f32(seen[game, fields[column]]) * scales[fields[column]]
        for kind in range(HEART_KINDS):
            board[game, sums + kind] = yells[game, kind] / 2
            board[game, sums + HEART_KINDS + kind] = wanted[game, kind] / 2
        board[game, -4], board[game, -3] = (
            _sum(seen, game, OWN, HEART_KINDS) / 8,
            _total(yells, game) / 8,
        )
        board[game, -2], board[game, -1] = _total(wanted, game) / 8, seen[game, OWN + Side.HAND] / 8
        asking[game] = _card_id(seen, game, Decision.CARD_ID)
        for which in range(len(answers) - 1):
            places[game * (len(answers) - 1) + which] = game * ACTION_COUNT + answers[which]
    return fields, board, asking, answers, places

"""Describes a decision's situation, from what the player to move may know."""

from llgym.core.card_tables import YELL_DECK, Tables
from llgym.core.codes import (
    HEART_KINDS,
    NO_SCORE,
    SLOTS,
    Fact,
    Flag,
    Kind,
    PlayerStat,
    Result,
    Stat,
    Zone,
)
from llgym.core.primitives import address_of, copy_bytes, count, each, rule, zero_bytes
from llgym.core.records import bit_set
from llgym.core.vectors import add_lanes
from llgym.engine.abilities.queries import active_energy, all_energy
from llgym.engine.abilities.trigger_order import waiting_for
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.menu.features import (
    LANE_BYTES,
    PLAN_BYTES,
    SITUATION_BYTES,
    Board,
    Outlook,
    Power,
    Tag,
    Tally,
    Token,
    Workspace,
)
from llgym.engine.menu.outlook import HIGHEST_COST, costing, write_chances, write_growth
from llgym.engine.menu.preview import preview_ability, preview_card
from llgym.engine.observation.board import asking_card
from llgym.engine.state.card_sets import has, slots_of
from llgym.engine.state.lookups import entry
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.record import GAME_BYTES, NO_CARD, GameState, Player, Prompt, Step
from llgym.engine.state.stats import (
    lane,
    member_value,
    player_value,
    stage_value,
    total_score,
    yell_hearts,
    yell_size,
)

SETTING = bit_set(Step.MULLIGAN, Step.REDRAW, Step.TURN_START, Step.MAIN, Step.SET, Step.SET_DOWN)
FEWEST_TO_YELL_FROM = 12  # a smaller deck is likely to be refreshed in the yell


@rule
def describe_situation(m: Workspace, g: GameState, db: Tables) -> None:
    """Fill in `m.situation`, and the plan `m.now` that each action starts from."""
    if address_of(g) != address_of(m.world):
        copy_bytes(address_of(m.world), address_of(g), GAME_BYTES)
    zero_bytes(address_of(m.situation), SITUATION_BYTES)
    m.studied = 0
    m.may_set = has(SETTING, g.step)
    m.may_play = int(g.step == Step.MAIN and g.actor == g.to_move)
    plan_as_it_stands(m, g, db)
    study_deck(m, g, db)
    copy_bytes(address_of(m.situation.power), address_of(m.now.power), LANE_BYTES)
    write_chances(m, db, m.now, m.situation.outlook)
    write_growth(m, m.now, m.situation.outlook)
    write_own_side(m, g, db)
    write_rival_side(m, g, db)
    write_tokens(m, g)


@rule
def plan_as_it_stands(m: Workspace, g: GameState, db: Tables) -> None:
    p, now, one = g.players[g.to_move], m.now, m.aside
    zero_bytes(address_of(now), PLAN_BYTES)
    power = address_of(now.power)
    for area in range(3):
        member = p.members[area]
        zero_bytes(address_of(one), PLAN_BYTES)
        if member.slot != NO_CARD:
            for kind in range(HEART_KINDS):
                one.power[kind] = member_value(member, kind)
                one.power[Power.HEARTS] += one.power[kind]
            active = ~member.flags & Flag.WAITING
            one.power[Power.BLADES] = member_value(member, Stat.BLADES) * active
            one.power[Power.SCORE] = member_value(member, Stat.SCORE)
            one.power[Power.SCORE] += member_value(member, Stat.KEPT_SCORE)
            one.power[Power.COST] = min(member_value(member, Stat.COST), HIGHEST_COST)
            one.power[Power.MEMBERS] = 1
            now.costs[area] = one.power[Power.COST]
            now.closed |= int(member.flags & Flag.ENTERED != 0) << area
            if m.may_set and db.cards[member.card].kinds & Kind.LIVE_START:
                preview_card(m, db, one, member.slot, Kind.LIVE_START, 0)
        copy_bytes(address_of(m.area_powers) + area * LANE_BYTES, address_of(one.power), LANE_BYTES)
        add_lanes(power, power, address_of(one.power))
    now.power[Power.SCORE] += player_value(p, PlayerStat.TOTAL_SCORE) + p.yell_score
    now.power[Power.BLADES] += player_value(p, PlayerStat.YELL_SIZE)
    if g.step == Step.YELL and g.actor == g.to_move:
        zero_bytes(address_of(one), PLAN_BYTES)
        for place in each(waiting_for(g, g.to_move)):
            trigger = g.triggers[place]
            if db.foreseeable[trigger.ability]:
                slot = ref_slot(trigger.source)
                preview_ability(m, db, one, trigger.ability, slot, subject_of(g, trigger))
        add_lanes(power, power, address_of(one.power))
    checked = p.history[Fact.RESULT] != Result.NONE
    if p.cards[Zone.YELL] and not checked:
        now.power[Power.BLADES] = 0
        yelled = yell_hearts(db, p)
        for kind in range(HEART_KINDS):
            now.power[kind] += lane(yelled, kind)
        for slot in each(p.cards[Zone.YELL]):
            now.power[Power.COLOURLESS] += entry(db, p, slot).yell_colourless
    picked = slots_of(g.choice.picked) * int(g.step == Step.SET_DOWN or g.step == Step.REDRAW)
    now.hand = p.cards[Zone.HAND] & ~picked
    picked *= int(g.step == Step.SET_DOWN)
    now.lives = (p.cards[Zone.LIVE] | p.cards[Zone.SET] | picked) & p.lives * int(not checked)
    now.tally[Tally.ENERGY] = active_energy(p)
    now.tally[Tally.ALL_ENERGY] = all_energy(p)


@rule
def study_deck(m: Workspace, g: GameState, db: Tables) -> None:
    """What a yell or a draw is likely to bring. The player knows the deck's cards, but no order."""
    p, board, costs = g.players[g.to_move], m.situation.board, m.now.costs
    cards = p.cards[Zone.DECK]
    if count(cards) < FEWEST_TO_YELL_FROM:
        cards |= p.cards[Zone.WAITING]
    cheap = min(costs[0], costs[1], costs[2]) + (all_energy(p) + 1 >> 1)
    dear = max(costs[0], costs[1], costs[2]) + all_energy(p) + 1
    hearts = total = scores = draws = 0
    for slot in each(cards):
        card = entry(db, p, slot)
        hearts += card.yell_hearts
        total += card.yell_colourless
        scores += card.yell_score
        draws += card.yell_draws
    board[Board.HAND_STEPS] = count(costing(p, m.now.hand, cheap, dear))
    scale = (YELL_DECK << 16) // max(count(cards), 1)
    for kind in range(HEART_KINDS):
        total += lane(hearts, kind)
        m.shares[kind] = lane(hearts, kind) * scale + (1 << 15) >> 16
    m.shares[Power.HEARTS] = board[Board.YELL_SHARE] = total * scale + (1 << 15) >> 16
    board[Board.YELL_SCORES] = scores
    board[Board.YELL_DRAWS] = draws
    board[Board.DECK_STEPS] = count(costing(p, cards, cheap, dear))
    board[Board.DECK_LIVES] = count(cards & p.lives)


@rule
def signed_result(result: int) -> int:
    return int(result >= Result.SUCCEEDED) - int(result == Result.FAILED)


@rule
def write_own_side(m: Workspace, g: GameState, db: Tables) -> None:
    p, board, costs = g.players[g.to_move], m.situation.board, m.now.costs
    board[Board.TURN] = min(g.turn, 20)
    board[Board.ENERGY] = active_energy(p)
    board[Board.ALL_ENERGY] = all_energy(p)
    board[Board.HAND] = count(m.now.hand)
    board[Board.DECK] = p.deck_size
    cheapest, dearest = min(costs[0], costs[1], costs[2]), max(costs[0], costs[1], costs[2])
    board[Board.COSTS] = cheapest
    board[Board.COSTS + 1] = costs[0] + costs[1] + costs[2] - cheapest - dearest
    board[Board.COSTS + 2] = dearest
    board[Board.CLOSED] = count(m.now.closed)
    for area in range(3):
        board[Board.RESTING] += p.members[area].flags & Flag.WAITING
    board[Board.WAITING_LIVES] = count(p.cards[Zone.WAITING] & p.lives)
    board[Board.WAITING_MEMBERS] = count(p.cards[Zone.WAITING] & ~p.lives)
    successes = scores = needs = 0
    for slot in each(p.lives):
        card = entry(db, p, slot)
        successes += card.values[Stat.SCORE] * has(p.cards[Zone.SUCCESS], slot)
        scores += card.values[Stat.SCORE]
        needs += card.hearts
    board[Board.SUCCESS_SCORE] = successes
    board[Board.LIST_SCORE] = scores
    board[Board.LIST_NEEDS] = needs
    if g.prompt == Prompt.CARDS:
        board[Board.PICKS_LEFT] = min(g.choice.left, 6)
        board[Board.PICKED] = min(count(slots_of(g.choice.picked)), 6)
    board[Board.PRICE] = g.play.price * int(g.play.step != 0 and g.actor == g.to_move)
    board[Board.SUCCEEDED] = signed_result(p.history[Fact.RESULT])
    board[Board.YELLED] = int(p.cards[Zone.YELL] != 0)
    board[Board.CANNOT_LIVE] = int(player_value(p, PlayerStat.CANNOT_LIVE) > 0)
    board[Board.OWN_ABILITY] = int(g.pc != 0 and g.controller == g.to_move)


@rule
def write_rival_side(m: Workspace, g: GameState, db: Tables) -> None:
    rival = 1 - g.to_move
    p, board, power = g.players[rival], m.situation.board, m.now.power
    hearts = top = seen = 0
    for kind in range(HEART_KINDS):
        hearts += stage_value(p, kind)
    for area in range(3):
        top = max(top, member_value(p.members[area], Stat.COST))
    for slot in each(p.seen & p.lives):
        seen = max(seen, entry(db, p, slot).values[Stat.SCORE])
    blades = yell_size(p)
    board[Board.RIVAL_HEARTS] = hearts
    board[Board.RIVAL_BLADES] = blades
    board[Board.RIVAL_COST] = stage_value(p, Stat.COST)
    board[Board.RIVAL_TOP] = top
    board[Board.RIVAL_ENERGY] = active_energy(p)
    board[Board.RIVAL_ALL_ENERGY] = all_energy(p)
    board[Board.RIVAL_HAND] = count(p.cards[Zone.HAND])
    board[Board.RIVAL_DECK] = p.deck_size
    board[Board.RIVAL_SET] = count(p.cards[Zone.SET])
    board[Board.RIVAL_LIVES] = count(p.cards[Zone.LIVE])
    board[Board.RIVAL_SUCCEEDED] = signed_result(p.history[Fact.RESULT])
    board[Board.RIVAL_LAST_RESULT] = signed_result(p.history[Fact.LAST_RESULT])
    board[Board.RIVAL_WAITING_LIVES] = count(p.cards[Zone.WAITING] & p.lives)
    held = p.cards[Zone.HAND] | p.cards[Zone.SET]
    board[Board.RIVAL_KNOWN_LIVES] = count(held & p.rival_knows & p.lives)
    board[Board.RIVAL_SEEN_SCORE] = seen
    board[Board.RIVAL_CANNOT_LIVE] = int(player_value(p, PlayerStat.CANNOT_LIVE) > 0)
    theirs = 3 * hearts + 2 * blades
    board[Board.POWER_LEAD] = 3 * power[Power.HEARTS] + 2 * power[Power.BLADES] - theirs
    score = total_score(g, db, rival)
    own = total_score(g, db, g.to_move) if board[Board.SUCCEEDED] > 0 else NO_SCORE
    own = m.situation.outlook[Outlook.SET_SCORE] if m.now.lives else own
    if score == NO_SCORE:
        bonus = stage_value(p, Stat.SCORE) + player_value(p, PlayerStat.TOTAL_SCORE)
        board[Board.RIVAL_SCORE] = bonus
        # A point of score takes about two and a half hearts.
        board[Board.SCORE_GAP] = 3 * (max(own, 0) - bonus) - theirs * 2 // 5
    else:
        board[Board.RIVAL_SCORE] = score
        board[Board.SCORE_LEAD] = max(-3, min(own - score, 3))


@rule
def write_ids(p: Player, slots: int, tokens: list[int], at: int, stop: int) -> None:
    for slot in each(slots):
        if at < stop:
            tokens[at] = p.ids[slot]
            at += 1


@rule
def write_different_ids(p: Player, slots: int, tokens: list[int], at: int, stop: int) -> None:
    last = 0
    for slot in each(slots):
        if at < stop:
            tokens[at] = p.ids[slot] * int(p.ids[slot] != last)
            at += int(p.ids[slot] != last)
            last = p.ids[slot]


@rule
def write_tokens(m: Workspace, g: GameState) -> None:
    p, rival, tokens = g.players[g.to_move], g.players[1 - g.to_move], m.situation.tokens
    write_ids(p, m.now.hand, tokens, Token.HAND, Token.STAGE)
    write_ids(p, m.now.lives, tokens, Token.LIVES, Token.ASKING)
    waiting = p.cards[Zone.WAITING] & p.lives
    write_different_ids(p, waiting, tokens, Token.WAITING_LIVES, Token.RIVAL_LIVES)
    write_different_ids(rival, rival.seen & rival.lives, tokens, Token.RIVAL_LIVES, Token.QUESTION)
    copy_bytes(address_of(m.situation.listed), address_of(p.ids), 2 * SLOTS)
    for area in range(3):
        tokens[Token.STAGE + area] = p.members[area].card
        tokens[Token.RIVAL_STAGE + area] = rival.members[area].card
    asking = asking_card(g)
    if asking != NO_CARD:
        tokens[Token.ASKING] = g.players[ref_owner(asking)].ids[ref_slot(asking)]
    race = 3 * min(count(p.cards[Zone.SUCCESS]), 2) + min(count(rival.cards[Zone.SUCCESS]), 2)
    tokens[Token.QUESTION] = Tag.PROMPT + min(g.prompt, Tag.PURPOSE - Tag.PROMPT - 1)
    tokens[Token.QUESTION + 1] = Tag.PURPOSE + min(g.purpose, Tag.STEP - Tag.PURPOSE - 1)
    tokens[Token.QUESTION + 2] = Tag.STEP + min(g.step, Tag.TURN - Tag.STEP - 1)
    tokens[Token.STANDING] = Tag.TURN + min(g.turn, Tag.RACE - Tag.TURN - 1)
    tokens[Token.STANDING + 1] = Tag.RACE + 2 * race + int(g.first == g.to_move)
    tokens[Token.STANDING + 2] = Tag.LIVES + min(count(m.now.lives), 3)

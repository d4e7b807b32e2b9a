"""Describes a decision's situation, from what the player to move may know."""

from llgym.core.card_tables import YELL_DECK, Tables
from llgym.core.codes import (
    HEART_KINDS,
    NO_SCORE,
    SLOTS,
    Fact,
    Flag,
    Icon,
    Kind,
    PlayerStat,
    Result,
    Stat,
    Zone,
)
from llgym.core.primitives import address_of, copy_bytes, count, each, rule, zero_bytes
from llgym.core.records import bit_set
from llgym.core.vectors import add_byte_lanes, add_lanes, sum_lanes
from llgym.engine.abilities.queries import active_energy, all_energy
from llgym.engine.abilities.trigger_order import waiting_for
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.menu.features import (
    LANE_BYTES,
    PLAN_BYTES,
    SITUATION_BYTES,
    Board,
    Outlook,
    Plan,
    Power,
    Tag,
    Tally,
    Token,
    Workspace,
)
from llgym.engine.menu.outlook import HIGHEST_COST, costing, write_chances, write_growth
from llgym.engine.menu.preview import preview_ability, preview_card
from llgym.engine.observation.board import asking_card
from llgym.engine.rules.prices import priced_apart
from llgym.engine.state.card_sets import has, slots_of
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.printed import icon_count, one_of_each, printed_score
from llgym.engine.state.record import GAME_BYTES, NO_CARD, GameState, Member, Player, Prompt, Step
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
ALL_HEARTS = (1 << HEART_KINDS) - 1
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
    m.priced_apart = priced_apart(g, db, g.to_move) if g.prompt == Prompt.MAIN else 0
    plan_as_it_stands(m, g, db)
    study_deck(m, g)
    copy_bytes(address_of(m.situation.power), address_of(m.now.power), LANE_BYTES)
    write_chances(m, db, m.now, m.situation.outlook)
    write_growth(m, m.now, m.situation.outlook)
    write_own_side(m, g, db)
    write_rival_side(m, g, db)
    write_tokens(m, g)


@rule
def plan_member(plan: Plan, member: Member) -> None:
    """An empty area holds zeros, and gives them."""
    power = plan.power
    zero_bytes(address_of(plan), PLAN_BYTES)
    add_byte_lanes(address_of(power), address_of(member.values), address_of(member.aura))
    hearts = sum_lanes(address_of(power), ALL_HEARTS)
    zero_bytes(address_of(power) + 2 * HEART_KINDS, LANE_BYTES - 2 * HEART_KINDS)
    power[Power.HEARTS] = hearts
    power[Power.BLADES] = member_value(member, Stat.BLADES) * (~member.flags & Flag.WAITING)
    power[Power.SCORE] = member_value(member, Stat.SCORE) + member_value(member, Stat.KEPT_SCORE)
    power[Power.COST] = min(member_value(member, Stat.COST), HIGHEST_COST)
    power[Power.MEMBERS] = int(member.slot != NO_CARD)


@rule
def plan_as_it_stands(m: Workspace, g: GameState, db: Tables) -> None:
    p, now, one = g.players[g.to_move], m.now, m.aside
    zero_bytes(address_of(now), PLAN_BYTES)
    for area in range(3):
        plan_member(m.areas[area], p.members[area])
        now.costs[area] = m.areas[area].power[Power.COST]
        now.closed |= int(p.members[area].flags & Flag.ENTERED != 0) << area
    for slot in each(p.cards[Zone.STAGE] & p.at_lives * m.may_set):
        if entry(db, p, slot).kinds & Kind.LIVE_START:
            preview_card(m, db, m.areas[area_of(p, slot)], slot, Kind.LIVE_START, 0)
    power = address_of(now.power)
    for area in range(3):
        add_lanes(power, power, address_of(m.areas[area].power))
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
        now.power[Power.COLOURLESS] += icon_count(p, p.cards[Zone.YELL], Icon.COLOURLESS)
    picked = slots_of(g.choice.picked) * int(g.step == Step.SET_DOWN or g.step == Step.REDRAW)
    now.hand = p.cards[Zone.HAND] & ~picked
    picked *= int(g.step == Step.SET_DOWN)
    now.lives = (p.cards[Zone.LIVE] | p.cards[Zone.SET] | picked) & p.lives * int(not checked)
    now.tally[Tally.ENERGY] = active_energy(p)
    now.tally[Tally.ALL_ENERGY] = all_energy(p)


@rule
def study_deck(m: Workspace, g: GameState) -> None:
    """What a yell or a draw is likely to bring. The player knows the deck's cards, but no order."""
    p, board, costs = g.players[g.to_move], m.situation.board, m.now.costs
    cards = p.cards[Zone.DECK]
    if count(cards) < FEWEST_TO_YELL_FROM:
        cards |= p.cards[Zone.WAITING]
    cheap = min(costs[0], costs[1], costs[2]) + (all_energy(p) + 1 >> 1)
    dear = max(costs[0], costs[1], costs[2]) + all_energy(p) + 1
    board[Board.HAND_STEPS] = count(costing(p, m.now.hand, cheap, dear))
    scale = (YELL_DECK << 16) // max(count(cards), 1)
    total = icon_count(p, cards, Icon.COLOURLESS)
    for kind in range(HEART_KINDS):
        hearts = icon_count(p, cards, kind)
        total += hearts
        m.shares[kind] = hearts * scale + (1 << 15) >> 16
    m.shares[Power.HEARTS] = board[Board.YELL_SHARE] = total * scale + (1 << 15) >> 16
    board[Board.YELL_SCORES] = icon_count(p, cards, Icon.SCORE)
    board[Board.YELL_DRAWS] = icon_count(p, cards, Icon.DRAW)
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
    board[Board.SUCCESS_SCORE] = printed_score(db, p, p.cards[Zone.SUCCESS] & p.lives)
    board[Board.LIST_SCORE] = p.list_score
    board[Board.LIST_NEEDS] = p.list_needs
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
    for area in range(3):
        member = p.members[area]
        add_byte_lanes(address_of(m.margins), address_of(member.values), address_of(member.aura))
        hearts += sum_lanes(address_of(m.margins), ALL_HEARTS)
        top = max(top, member_value(member, Stat.COST))
    for slot in each(one_of_each(p, p.seen & p.lives)):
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
def write_tokens(m: Workspace, g: GameState) -> None:
    p, rival, tokens = g.players[g.to_move], g.players[1 - g.to_move], m.situation.tokens
    write_ids(p, m.now.hand, tokens, Token.HAND, Token.STAGE)
    write_ids(p, m.now.lives, tokens, Token.LIVES, Token.ASKING)
    waiting = one_of_each(p, p.cards[Zone.WAITING] & p.lives)
    write_ids(p, waiting, tokens, Token.WAITING_LIVES, Token.RIVAL_LIVES)
    shown = one_of_each(rival, rival.seen & rival.lives)
    write_ids(rival, shown, tokens, Token.RIVAL_LIVES, Token.QUESTION)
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

"""The order of a game: set-up, the phases of a turn and check timings (6.2, 7, 8, 9.5, 10)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    HEART_KINDS,
    PLAYER_STATS,
    Change,
    Fact,
    Flag,
    Kind,
    Pick,
    PlayerStat,
    Purpose,
    Stat,
    Zone,
)
from llgym.core.opcodes import SUBJECT_REGISTER
from llgym.core.primitives import Note, address_of, count, each, note, out_of_line, rule, zero_bytes
from llgym.engine.abilities.continuous import note_pile_change, refresh_values
from llgym.engine.abilities.triggers import trigger_keyword, wake_delayed
from llgym.engine.rules.decisions import choose
from llgym.engine.rules.heart_check import check_hearts, colour_surplus
from llgym.engine.rules.live import (
    announce_success,
    judge,
    may_succeed,
    offer_substitute,
    reveal_lives,
    yell,
)
from llgym.engine.rules.main_phase import offer_main_phase
from llgym.engine.rules.stage import reset_member
from llgym.engine.rules.zones import (
    move_cards,
    shift_cards,
    shuffle_deck,
    shuffle_under,
    take_from_deck,
)
from llgym.engine.state.card_sets import has, owned, slots_of
from llgym.engine.state.knowledge import Logged, leave_groups, log_event
from llgym.engine.state.record import (
    HISTORY_BYTES,
    NO_CARD,
    NOBODY,
    PERFORMANCE_STEPS,
    USED_BYTES,
    Energy,
    GameState,
    Status,
    Step,
)
from llgym.engine.state.stats import member_value, player_value, yell_size
from llgym.engine.state.visibility import UNDER_NOBODY, visible_group

OPENING_HAND = 6
SET_LIMIT = 3
LIVES_TO_WIN = 3


@rule
def apply_rule_processes(g: GameState, db: Tables) -> None:
    """10.3, 10.5.3 and 10.5.4."""
    out_of_line()
    g.needs_check = 0
    winners = 0
    for player in range(2):
        p = g.players[player]
        p.energy_deck += p.loose_energy
        g.stale |= Change.ENERGY
        p.loose_energy = 0
        move_cards(g, db, player, visible_group(p, UNDER_NOBODY), Zone.WAITING)
        winners |= int(count(p.cards[Zone.SUCCESS]) >= LIVES_TO_WIN) << player
    if winners:
        g.status = Status.OVER
        g.winner = NOBODY if winners == 3 else winners - 1


@rule
def hand_over(g: GameState, second_players_step: int, next_step: int) -> None:
    """The actor's part is done: the second player takes theirs, or the turn goes on."""
    g.step = second_players_step if g.actor == g.first else next_step
    g.actor = 1 - g.actor
    g.stale |= Change.PHASE


@rule
def take_step(g: GameState, db: Tables) -> None:
    step = g.step
    player = g.actor
    p = g.players[player]
    if step == Step.MAIN:
        offer_main_phase(g, db)
    elif step == Step.TURN_START:
        start_normal_phase(g, db, player)
    elif step == Step.SET:
        g.step = Step.SET_DOWN
        limit = SET_LIMIT + player_value(p, PlayerStat.SET_LIMIT)
        choose(g, player, owned(player, p.cards[Zone.HAND]), limit, Pick.UP_TO, Purpose.SET)
    elif step == Step.SET_DOWN:
        slots = slots_of(g.result)
        shift_cards(p, slots, Zone.HAND, Zone.SET)
        p.history[Fact.LIVE_ZONE_ENTRIES] += count(slots)
        note_pile_change(g, p, slots, Change.PILES)
        note(Note.MOVED, player, slots, Zone.HAND, Zone.SET)
        log_event(g, Logged.MOVED, player, 0, count(slots), Zone.HAND + 16 * Zone.SET)
        take_from_deck(g, db, player, count(slots), Zone.HAND)
        hand_over(g, Step.SET, Step.REVEAL)
    elif has(PERFORMANCE_STEPS, step):
        perform(g, db, player)
    elif step == Step.SURPLUS:
        colour_surplus(g, db, player)
    elif step == Step.MULLIGAN:
        g.step = Step.REDRAW
        hand = owned(player, p.cards[Zone.HAND])
        choose(g, player, hand, OPENING_HAND, Pick.UP_TO, Purpose.MULLIGAN)
    elif step == Step.REDRAW:
        redraw(g, db, player, slots_of(g.result))
        hand_over(g, Step.MULLIGAN, Step.TURN_START)
    else:
        settle_live(g, db, player)


@rule
def redraw(g: GameState, db: Tables, player: int, slots: int) -> None:
    """6.2.1.6: the new cards are drawn before the old ones go back."""
    out_of_line()
    if slots:
        p = g.players[player]
        p.cards[Zone.HAND] ^= slots
        note_pile_change(g, p, slots, Change.PILES)
        note(Note.MOVED, player, slots, Zone.HAND, Zone.DECK)
        log_event(g, Logged.MOVED, player, 0, count(slots), Zone.HAND + 16 * Zone.DECK)
        take_from_deck(g, db, player, count(slots), Zone.HAND)
        shuffle_under(g, p, slots)
        shuffle_deck(g, p, p.deck_size)
        leave_groups(p, p.cards[Zone.DECK])


@rule
def start_normal_phase(g: GameState, db: Tables, player: int) -> None:
    """7.4 to 7.6: the active, energy and draw phases."""
    out_of_line()
    p = g.players[player]
    if player == g.first:
        note(Note.TURN, player, 0, g.turn)
    refresh_values(g, db)
    for area in range(3):
        member = p.members[area]
        if member.flags & Flag.WAITING and not member_value(member, Stat.STAYS_WAITING):
            member.flags ^= Flag.WAITING
            g.stale |= Change.VALUES
        member.values[Stat.STAYS_WAITING] = 0
    energy = p.energy
    added = min(p.energy_deck, 1)
    p.energy_deck -= added
    energy[Energy.ACTIVE] += energy[Energy.WAITING] + energy[Energy.FROZEN_ACTIVE] + added
    energy[Energy.WAITING] = energy[Energy.FROZEN_WAITING]
    energy[Energy.FROZEN_ACTIVE] = energy[Energy.FROZEN_WAITING] = 0
    g.stale |= Change.ENERGY | Change.PHASE
    take_from_deck(g, db, player, 1, Zone.HAND)
    g.step = Step.MAIN


@rule
def perform(g: GameState, db: Tables, player: int) -> None:
    """8.3. Each step is followed by a check timing."""
    out_of_line()
    p = g.players[player]
    step = g.step
    if step == Step.REVEAL:
        g.step = Step.LIVE_START
        reveal_lives(g, db, player)
    elif step == Step.PERFORMED or (step != Step.HEART_CHECK and not p.cards[Zone.LIVE]):
        hand_over(g, Step.REVEAL, Step.SUCCESS)  # 8.3.6, 8.3.10
    elif step == Step.LIVE_START:
        g.step = Step.YELL
        refresh_values(g, db)
        trigger_keyword(g, db, player, p.cards[Zone.STAGE] | p.cards[Zone.LIVE], Kind.LIVE_START)
        wake_delayed(g, player)
    elif step == Step.YELL:
        g.step = Step.HEART_CHECK
        refresh_values(g, db)
        yell(g, db, player, yell_size(p))
    else:
        g.step = Step.PERFORMED
        check_hearts(g, db, player)


@rule
def settle_live(g: GameState, db: Tables, player: int) -> None:
    """8.4."""
    out_of_line()
    p = g.players[player]
    if g.step == Step.SUCCESS:
        g.step = Step.VERDICT
        for side in range(2):
            announce_success(g, db, g.first ^ side)
    elif g.step == Step.VERDICT:
        g.keepers = judge(g, db)
        g.placers = 0
        g.step = Step.KEEP
    elif g.step == Step.KEEP and not has(g.keepers, player):
        finish_placing(g, db)
    elif g.step == Step.KEEP:
        g.step = Step.SUBSTITUTE
        lives = may_succeed(db, p, p.cards[Zone.LIVE])
        choose(g, player, owned(player, lives), 1, 0, Purpose.KEEP)
    elif g.step == Step.SUBSTITUTE:
        g.step = Step.PLACE
        g.registers[SUBJECT_REGISTER] = g.result
        offer_substitute(g, db, player, slots_of(g.result))
    elif g.step == Step.PLACE:
        kept = slots_of(g.result if g.result else g.registers[SUBJECT_REGISTER])
        move_cards(g, db, player, kept, Zone.SUCCESS)
        g.placers |= int(kept != 0) << player
        finish_placing(g, db)
    else:
        end_turn(g, db)


@rule
def finish_placing(g: GameState, db: Tables) -> None:
    """After both players have had their chance to place a live, the rest is discarded."""
    hand_over(g, Step.KEEP, Step.TURN_END)
    for side in each(3 if g.step == Step.TURN_END else 0):
        cards = g.players[g.first ^ side].cards
        if cards[Zone.LIVE] | cards[Zone.YELL]:
            move_cards(g, db, g.first ^ side, cards[Zone.LIVE], Zone.WAITING)
            move_cards(g, db, g.first ^ side, cards[Zone.YELL], Zone.WAITING)


@rule
def end_turn(g: GameState, db: Tables) -> None:
    """8.4.11 to 8.4.14."""
    for player in range(2):
        p = g.players[player]
        for area in range(3):
            member = p.members[area]
            if member.slot != NO_CARD:
                kept_score = member.values[Stat.KEPT_SCORE]
                stays_waiting = member.values[Stat.STAYS_WAITING]
                reset_member(db, p, member)
                member.values[Stat.KEPT_SCORE] = kept_score
                member.values[Stat.STAYS_WAITING] = stays_waiting
                member.flags &= Flag.WAITING
        result = p.history[Fact.RESULT]
        zero_bytes(address_of(p.history), HISTORY_BYTES)
        p.history[Fact.LAST_RESULT] = result
        zero_bytes(address_of(p.rules), PLAYER_STATS)
        zero_bytes(address_of(p.surplus), HEART_KINDS)
        zero_bytes(address_of(p.used), USED_BYTES)
        p.cards[Zone.ENTERED] = p.cards[Zone.LEFT_LIVE] = p.yell_score = 0
    g.stale |= Change.ALL ^ Change.BOARD
    if g.lasting_count:
        g.lasting_count = g.modifier_count = 0
        g.stale = Change.ALL
    if g.placers == 1 or g.placers == 2:
        g.first = g.placers - 1
    g.actor = g.first
    g.step = Step.TURN_START
    if g.turn == g.turn_limit:
        g.status = Status.TRUNCATED
    else:
        g.turn += 1

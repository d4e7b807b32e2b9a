"""Games as episodes: dealing, the opponent's replies, limits, rewards and autoreset."""

from llgym.core.codes import DECK_SIZE, SLOTS, Zone
from llgym.core.deck_tables import CONSTRUCTED_ID, MIRROR_ID
from llgym.core.primitives import (
    Note,
    address_of,
    copy_bytes,
    count,
    fetch,
    inline,
    lowest,
    note,
    out_of_line,
    rule,
)
from llgym.engine.batch import (
    DRAWS,
    NOT_DEALT,
    OUTCOMES,
    RANDOM_FIRST_PLAYER,
    RANGE_SIZE,
    SHARE_UNIT,
    TOTALS,
    Autoreset,
    Awaiting,
    Batch,
    Command,
    Draw,
    Illegal,
    Opponent,
    Outcome,
    Range,
    Total,
)
from llgym.engine.menu.pages import TURN_PAGE, action_in_row
from llgym.engine.policies.seats import POLICY_STREAM, Policy, seat_action
from llgym.engine.rules.advance import NO_ACTION, advance, stop_asking
from llgym.engine.rules.decisions import is_legal, nth_legal
from llgym.engine.rules.deck_building import add_random_cards, construct_deck
from llgym.engine.rules.invariants import is_sound
from llgym.engine.rules.setup import clear_game, deal
from llgym.engine.seals.checksums import STAMP_REGISTER
from llgym.engine.state.chance import mix, random_below, roll
from llgym.engine.state.limits import fail
from llgym.engine.state.packed import action_block, action_id
from llgym.engine.state.record import (
    ACTION_BLOCKS,
    ACTION_COUNT,
    BLOCK_SIZE,
    GAME_BYTES,
    NOBODY,
    Fault,
    GameState,
    Status,
)

SAMPLE_STREAM = 0x1B03738712FAD5C9
MAX_DEALS = 100  # a scenario can end before the caller's first decision
MEMBERS = DECK_SIZE["member"]


@rule
def lead_of(g: GameState) -> int:
    return count(g.players[0].cards[Zone.SUCCESS]) - count(g.players[1].cards[Zone.SUCCESS])


@rule
def deal_drawn(b: Batch, draw: int, place: int) -> int:
    """The row at this place of the draw's range."""
    inline()
    b.dealt[draw] = b.ranges[RANGE_SIZE * draw + Range.NUMBER] + place
    return b.ranges[RANGE_SIZE * draw + Range.FIRST] + place


@rule
def seat_opponent(b: Batch, index: int) -> None:
    """The draw is apart from the game's stream, so a seed deals the same cards against any list."""
    draw = DRAWS * index + Draw.OPPONENT
    seats = b.ranges[RANGE_SIZE * draw + Range.COUNT]
    if seats:
        place = roll(b.games[index].key ^ POLICY_STREAM, 0, seats)
        b.seating[2 * index + 1] = deal_drawn(b, draw, place)
    b.new_episodes[index] = 1


@rule
def adopt_game(b: Batch, index: int) -> None:
    """A deck counts as the first entry with the same cards, or else as the first fresh deck."""
    g = b.games[index]
    later = b.games[index + 2]
    fetch(address_of(later), 0, 4)
    fetch(address_of(later.registers) + 8 * STAMP_REGISTER, 0, 1)
    for player in range(2):
        fetch(address_of(later.players[player].ids), 0, 3)
    g.registers[STAMP_REGISTER] = g.checksums = g.episode.opening = 0
    if not g.episode.first_turn:  # a game from a position counts its turns from now
        g.episode.first_turn = g.turn
    g.turn_limit = max(g.episode.first_turn + b.max_turns - 1, g.turn) if b.max_turns else 0
    b.players[index] = g.to_move if b.opponent == Opponent.SELF else 0
    b.illegal[index], b.played[index], b.pages[index] = 0, NO_ACTION, 0
    for player in range(2):
        draw = DRAWS * index + Draw.DECK + player
        b.dealt[draw] = NOT_DEALT
        for place in range(0 if g.episode.scenario else b.ranges[RANGE_SIZE * draw + Range.COUNT]):
            at, same = SLOTS * (b.ranges[RANGE_SIZE * draw + Range.FIRST] + place), 0
            while same < SLOTS and b.decks[at + same] == g.players[player].ids[same]:
                same += 1
            if same == SLOTS or (b.decks[at] <= 0 and b.dealt[draw] == NOT_DEALT):
                deal_drawn(b, draw, place)
            if same == SLOTS:
                break
    seat_opponent(b, index)


@rule
def start_game(b: Batch, index: int, seed: int, number: int) -> None:
    """Begin episode `number` of the stream `seed`, up to either player's first decision."""
    inline()
    set_up_game(b, index, seed, number)
    advance(b.games[index], b.tables[0], NO_ACTION)


@rule
def set_up_game(b: Batch, index: int, seed: int, number: int) -> None:
    out_of_line()
    g, db = b.games[index], b.tables[0]
    key = mix(mix(seed ^ POLICY_STREAM) ^ number)
    clear_game(g, key)
    from_scenario = b.scenario_count > 0 and random_below(g, SHARE_UNIT) < b.scenario_share
    if from_scenario:
        scenario = b.scenarios[random_below(g, b.scenario_count)]
        copy_bytes(address_of(g), address_of(scenario), GAME_BYTES)
        g.key = key
        g.draws = 2
        b.dealt[DRAWS * index + Draw.DECK] = b.dealt[DRAWS * index + Draw.OPPONENT_DECK] = NOT_DEALT
    else:
        for player in range(2):
            p = g.players[player]
            draw = DRAWS * index + Draw.DECK + player
            row = deal_drawn(b, draw, random_below(g, b.ranges[RANGE_SIZE * draw + Range.COUNT]))
            copy_bytes(address_of(p.ids), address_of(b.decks) + 2 * SLOTS * row, 2 * SLOTS)
            if p.ids[0] == CONSTRUCTED_ID:
                construct_deck(g, p, b.deck_tables[0])
            elif p.ids[0] == MIRROR_ID:
                copy_bytes(address_of(p.ids), address_of(g.players[0].ids), 2 * SLOTS)
            elif not p.ids[0]:
                add_random_cards(g, p, 0, MEMBERS, b.pool, 0, b.pool_members)
                add_random_cards(g, p, MEMBERS, SLOTS, b.pool, b.pool_members, b.pool_lives)
        drawn = random_below(g, 2)
        deal(g, db, drawn if b.first_player == RANDOM_FIRST_PLAYER else b.first_player)
    seat_opponent(b, index)
    episode = g.episode
    episode.seed = seed
    episode.number = number
    episode.steps = episode.replies = episode.rolls = episode.actor = 0
    episode.first_turn = episode.paid_turn = g.turn
    episode.first_lead = episode.paid_lead = lead_of(g)
    episode.opening = 1
    episode.opener = g.first
    episode.scenario = int(from_scenario)
    g.turn_limit = g.turn + b.max_turns - 1 if b.max_turns else 0


@rule
def policy_action(b: Batch, index: int, g: GameState, memory: int) -> int:
    """The action of the mover's seat, which the caller goes on to take."""
    seat = b.seats[b.seating[2 * index + g.to_move]]
    action = seat_action(seat, g, b.tables[0], memory)
    g.episode.rolls += int(seat.policy == Policy.RANDOM)
    return action


@rule
def decide(b: Batch, index: int, g: GameState, action: int) -> None:
    b.totals[index * TOTALS + Total.DECISIONS] += 1.0
    note(Note.DECIDING, g.to_move, 0, action)
    advance(g, b.tables[0], action)
    if b.audit and not is_sound(g, b.tables[0]):
        fail(g, Fault.BROKEN_INVARIANT)


@rule
def next_legal(g: GameState, action: int) -> int:
    """The first legal action from this id on, going round. Nearby ids stand for the same move."""
    for block in range(action_block(action), ACTION_BLOCKS):
        skipped = max(0, action - block * BLOCK_SIZE)
        if g.legal[block] >> skipped:
            return action_id(block, skipped + lowest(g.legal[block] >> skipped))
    return nth_legal(g, 0)


@rule
def refusal(b: Batch, index: int) -> int:
    """Why this game cannot take its action, or Fault.NONE."""
    action = b.actions[index]
    is_row = b.menu_rows != 0 and b.awaiting[index] != Awaiting.OPPONENT
    if not 0 <= action < (b.menu_rows if is_row else ACTION_COUNT):
        return Fault.ACTION_OUT_OF_RANGE
    if b.autoreset == Autoreset.DISABLED and b.games[index].status:
        return Fault.NEEDS_RESET
    if b.illegal_mode == Illegal.RAISE and not is_row:
        g = b.games[index]
        if not g.status and not is_legal(g, action):
            return Fault.ILLEGAL_ACTION
    return Fault.NONE


@rule
def flag(b: Batch, index: int, fault: int) -> None:
    b.faults[index] = fault
    b.alerts[0] = 1


@rule
def flag_failure(b: Batch, index: int, g: GameState) -> None:
    out_of_line()
    report, p = b.fault_reports[index], g.players[g.controller]
    copy_bytes(address_of(report.ids), address_of(p.ids), 2 * SLOTS)
    report.card = p.ids[max(g.source, 0)]
    report.player = g.controller
    report.fault = g.fault
    flag(b, index, g.fault)


@rule
def take_action(b: Batch, index: int, g: GameState, action: int) -> None:
    is_callers = b.opponent == Opponent.SELF or g.to_move == 0
    side = index * TOTALS + int(not is_callers)
    b.totals[side + Total.GIVEN] += 1.0
    if not is_legal(g, action):
        b.totals[side + Total.ILLEGAL] += 1.0
        if is_callers:
            b.illegal[index] = 1
        if b.illegal_mode == Illegal.FORFEIT:
            g.status = Status.OVER
            g.winner = 1 - g.to_move
            return
        action = next_legal(g, action)
    if is_callers:
        b.played[index] = b.actions[index] if b.menu_rows else action
    decide(b, index, g, action)


@rule
def await_caller(b: Batch, index: int, g: GameState, memory: int) -> None:
    """Let the opponent reply, then report the step, unless a callable has to reply first."""
    episode = g.episode
    deals = 0
    while True:
        if b.opponent != Opponent.SELF and g.to_move == 1 and not g.status:
            episode.replies += 1
            # The limit stops an endless reply, without cutting short an ordinary turn.
            if episode.replies <= max(b.max_steps, 1000):
                if b.seats[b.seating[2 * index + 1]].policy != Policy.CALLED:
                    decide(b, index, g, policy_action(b, index, g, memory))
                    continue
                b.awaiting[index] = Awaiting.OPPONENT
                b.players[index] = 1
                return
            g.status = Status.TRUNCATED
        if g.fault:
            flag_failure(b, index, g)
        if not (g.status and episode.opening) or deals == MAX_DEALS:
            break
        deals += 1
        if deals == MAX_DEALS:
            fail(g, Fault.NO_DECISION)
        else:
            start_game(b, index, episode.seed, episode.number + 1)
    b.awaiting[index] = Awaiting.CALLER
    b.players[index] = g.to_move if b.opponent == Opponent.SELF else 0
    if not episode.opening:
        report(b, index, g)
    episode.opening = episode.replies = 0


@rule
def reward_for(b: Batch, g: GameState, player: int, since_turn: int, since_lead: int) -> float:
    gained = (lead_of(g) - since_lead) * (1 - 2 * player)
    reward = b.live_reward * gained + b.turn_reward * (g.turn - since_turn)
    if g.status == Status.OVER:
        if g.winner == NOBODY:
            reward += b.draw_reward
        else:
            reward += b.win_reward if g.winner == player else b.loss_reward
    return reward * b.scenario_scale if g.episode.scenario else reward


@rule
def report(b: Batch, index: int, g: GameState) -> None:
    episode = g.episode
    if episode.steps >= b.max_steps and not g.status:
        g.status = Status.TRUNCATED
    if g.status or g.turn != episode.paid_turn or lead_of(g) != episode.paid_lead:
        turn, lead = episode.paid_turn, episode.paid_lead
        b.rewards[index] = reward_for(b, g, episode.actor, turn, lead)
        b.other_rewards[index] = reward_for(b, g, 1 - episode.actor, turn, lead)
        episode.paid_turn = g.turn
        episode.paid_lead = lead_of(g)
    if g.status:
        close_episode(b, index, g)


@rule
def close_episode(b: Batch, index: int, g: GameState) -> None:
    out_of_line()
    episode = g.episode
    stop_asking(g)
    note(Note.ENDED, 0, 0, 0)
    b.terminated[index] = int(g.status == Status.OVER)
    b.truncated[index] = int(g.status == Status.TRUNCATED)
    b.ended[index] = 1
    b.returns[index] = reward_for(b, g, 0, episode.first_turn, episode.first_lead)
    outcome, total = index * OUTCOMES, index * TOTALS
    turns = g.turn - episode.first_turn + 1
    b.outcomes[outcome + Outcome.LENGTH] = episode.steps
    b.outcomes[outcome + Outcome.TURNS] = turns
    b.outcomes[outcome + Outcome.WINNER] = g.winner
    b.outcomes[outcome + Outcome.FIRST_PLAYER] = episode.opener
    b.outcomes[outcome + Outcome.LAST_PLAYER] = b.players[index]
    for draw in range(DRAWS):
        b.outcomes[outcome + Outcome.DEALT + draw] = b.dealt[DRAWS * index + draw]
    for player in range(2):
        score = count(g.players[player].cards[Zone.SUCCESS])
        b.outcomes[outcome + Outcome.SCORE + player] = score
        b.totals[total + Total.SCORE + player] += score
    ending = Total.DRAWS if g.winner == NOBODY else Total.WINS + g.winner
    b.totals[total + (ending if g.status == Status.OVER else Total.TRUNCATIONS)] += 1.0
    b.totals[total + Total.EPISODES] += 1.0
    b.totals[total + Total.RETURN] += b.returns[index]
    b.totals[total + Total.LENGTH] += episode.steps
    b.totals[total + Total.TURNS] += turns
    if b.autoreset == Autoreset.SAME_STEP:
        b.awaiting[index] = Awaiting.DEAL


@rule
def next_episode(b: Batch, index: int, memory: int) -> None:
    """Start the game that follows this one in its seed's stream."""
    out_of_line()
    g = b.games[index]
    start_game(b, index, g.episode.seed, g.episode.number + 1)
    await_caller(b, index, g, memory)


@rule
def clear_report(b: Batch, index: int) -> None:
    b.rewards[index] = b.other_rewards[index] = 0.0
    b.terminated[index] = b.truncated[index] = b.ended[index] = b.illegal[index] = 0
    b.played[index] = NO_ACTION


@rule
def choose_row(b: Batch, index: int, g: GameState) -> int:
    """The action in the caller's row. Turning the page leaves the game as it is."""
    out_of_line()
    action = action_in_row(g, b.pages[index], b.menu_rows, b.actions[index])
    b.pages[index] = b.pages[index] + 1 if action == TURN_PAGE else 0
    b.played[index], b.players[index] = b.actions[index], g.to_move
    return action


@rule
def step_game(b: Batch, index: int, command: int, memory: int) -> bool:
    """STEP, REPLY or RESET one game. Returns whether its observation needs writing.

    A game left `Awaiting.DEAL` needs its final observation written, and then `next_episode`.
    `memory` is for `consult`.
    """
    out_of_line()
    g = b.games[index]
    if command == Command.RESET:
        if not b.selected[index]:
            return False
        clear_report(b, index)
        seed, number, b.pages[index] = b.seeds[index], 0, 0
        if seed < 0:
            seed, number = g.episode.seed, g.episode.number + 1
        else:
            b.samplers[index] = mix(seed ^ SAMPLE_STREAM) >> 1
        start_game(b, index, seed, number)
    else:
        if command == Command.REPLY and b.awaiting[index] != Awaiting.OPPONENT:
            return False
        fault = refusal(b, index)
        if command == Command.STEP:
            clear_report(b, index)
        if fault:
            flag(b, index, fault)
            return False
        if g.status:
            start_game(b, index, g.episode.seed, g.episode.number + 1)
        else:
            action = b.actions[index]
            if command == Command.STEP:
                if b.menu_rows:
                    action = choose_row(b, index, g)
                    if action == TURN_PAGE:
                        return True
                g.episode.steps += 1
                g.episode.actor = g.to_move
            take_action(b, index, g, action)
    await_caller(b, index, g, memory)
    return True

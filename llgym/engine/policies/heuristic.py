"""The built-in player. It reads its own cards and list and the public board, and nothing else."""

from llgym.core.card_tables import CardEntry, Tables
from llgym.core.codes import COLOUR_COUNT, Answer, Does, Flag, PlayerStat, Purpose, Stat, Zone
from llgym.core.primitives import count, each, lowest, out_of_line, rule
from llgym.engine.abilities.queries import all_energy
from llgym.engine.rules.decisions import is_legal, nth_legal
from llgym.engine.rules.heart_check import need, needs_of
from llgym.engine.rules.prices import best_saving, priced_apart
from llgym.engine.state.card_sets import has, slots_of
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.packed import action_id
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    NO_CARD,
    PICK_BLOCK,
    PLAY_BLOCK,
    RIVAL_BLOCK,
    GameState,
    Player,
    Prompt,
)
from llgym.engine.state.stats import (
    lane,
    member_value,
    player_value,
    price_of,
    stage_value,
    yell_size,
)

WORTH_KEEPING = 30  # `hand_worth` below this marks a card to cycle away
LIVE_WORTH = 60


@rule
def stage_worth(card: CardEntry) -> int:
    """Cost counts too, because it pays for the next baton touch."""
    return 3 * card.hearts + 2 * card.values[Stat.BLADES] + 2 * card.values[Stat.COST]


@rule
def hand_worth(db: Tables, p: Player, slot: int) -> int:
    """Lives first, easy ones above all; then members that improve the stage next turn."""
    card = entry(db, p, slot)
    cheapest = dearest = member_value(p.members[0], Stat.COST)
    for area in range(1, 3):
        cheapest = min(cheapest, member_value(p.members[area], Stat.COST))
        dearest = max(dearest, member_value(p.members[area], Stat.COST))
    if has(p.lives, slot):
        return (
            LIVE_WORTH
            - abs(card.hearts - all_energy(p))
            - 8 * count(p.cards[Zone.HAND] & p.lives & ~(1 << slot))
        )
    cost = card.values[Stat.COST]
    beyond = cost - dearest - all_energy(p) - 1
    if beyond > 0:
        return WORTH_KEEPING - beyond
    return WORTH_KEEPING + cost if cost > cheapest + 1 else cost


@rule
def main_phase_action(g: GameState, db: Tables, player: int) -> int:
    """The play that adds most for its energy; failing that, an ability that gains something."""
    p = g.players[player]
    best, best_value = Answer.PASS, 0
    playable = g.legal[PLAY_BLOCK] | g.legal[PLAY_BLOCK + 1] | g.legal[PLAY_BLOCK + 2]
    unusual = priced_apart(g, db, player) if playable else 0
    for area in range(3 if playable else 0):
        member = p.members[area]
        lost = stage_worth(db.cards[member.card])
        for slot in each(g.legal[PLAY_BLOCK + area]):
            card = entry(db, p, slot)
            due = card.values[Stat.COST] - member_value(member, Stat.COST)
            if has(unusual, slot):
                due = price_of(g, db, player, slot) - best_saving(g, db, player, slot, area)
            value = 64 * max(0, stage_worth(card) - lost) // (max(0, due) + 3)
            if value > best_value:
                best, best_value = action_id(PLAY_BLOCK + area, slot), value
    if best_value:
        return best
    wants_live = not p.cards[Zone.HAND] & p.lives and p.cards[Zone.WAITING] & p.lives != 0
    for slot in each(g.legal[ACTIVATE_BLOCK] & p.cards[Zone.STAGE]):
        card = entry(db, p, slot)
        for number in range(card.first_ability, card.first_ability + card.ability_count):
            ability = db.abilities[number]
            does = ability.does
            if does & Does.RECOVERS and wants_live and card.values[Stat.COST] <= 2:
                return action_id(ACTIVATE_BLOCK, slot)
            costly = does & (Does.RETIRES | Does.WAITS | Does.DISCARDS)
            gains = does & (Does.DRAWS | Does.RECOVERS | Does.ENERGY | Does.SCORE)
            if ability.limit and gains and (not costly or (wants_live and does & Does.RECOVERS)):
                return action_id(ACTIVATE_BLOCK, slot)
    return Answer.PASS


@rule
def likely_lives(g: GameState, db: Tables, player: int, chosen: int, offered: int) -> int:
    """The offered lives that, with those chosen, the stage and an average yell would clear."""
    p = g.players[player]
    yelled = 0
    for slot in each(p.cards[Zone.DECK]):
        yelled += entry(db, p, slot).yell_hearts
    # Hearts are counted in parts of the deck's size, to stay whole numbers.
    parts, blades = max(p.deck_size, 1), yell_size(p)
    wild = stage_value(p, Stat.WILD) * parts + lane(yelled, Stat.WILD) * blades
    likely = 0
    for slot in each(offered):
        needs = needs_of(g, db, player, chosen | 1 << slot)
        spare_wild = wild
        spare = wild - need(needs, Stat.WILD) * parts
        for colour in range(COLOUR_COUNT):
            left = (stage_value(p, colour) - need(needs, colour)) * parts
            left += lane(yelled, colour) * blades
            spare += left
            spare_wild += min(left, 0)
        # A lone live is worth a long shot; a second one risks the first.
        margin = parts if chosen else -parts // 2
        if spare >= margin and spare_wild >= min(margin, 0):
            likely |= 1 << slot
    return likely


@rule
def set_action(g: GameState, db: Tables, player: int) -> int:
    """Set the best lives that are likely to succeed, then cycle poor members."""
    p = g.players[player]
    picked = slots_of(g.choice.picked)
    chosen = (picked | p.cards[Zone.LIVE]) & p.lives
    offered = g.legal[PICK_BLOCK]
    rival = g.players[1 - player]
    unopposed = player != g.first and not rival.cards[Zone.SET] | rival.cards[Zone.LIVE]
    finished = (
        picked & ~p.lives or (chosen and unopposed) or player_value(p, PlayerStat.CANNOT_LIVE)
    )
    best, best_value = NO_CARD, -1
    if offered & p.lives and not finished:
        for slot in each(likely_lives(g, db, player, chosen, offered & p.lives)):
            if entry(db, p, slot).values[Stat.SCORE] > best_value:
                best, best_value = slot, entry(db, p, slot).values[Stat.SCORE]
    if best == NO_CARD:
        digging = not p.cards[Zone.HAND] & p.lives & ~picked and count(p.cards[Zone.HAND]) > 4
        best_value = LIVE_WORTH if digging else WORTH_KEEPING
        for slot in each(offered & ~p.lives):
            worth = hand_worth(db, p, slot)
            if worth < best_value:
                best, best_value = slot, worth
    return Answer.PASS if best == NO_CARD else action_id(PICK_BLOCK, best)


@rule
def pick_value(g: GameState, db: Tables, player: int, slot: int) -> int:
    """How good a pick of one's own card is. Passing is worth 0."""
    p = g.players[player]
    card = entry(db, p, slot)
    purpose = g.purpose
    if purpose == Purpose.MULLIGAN:
        return card.hearts - 5 if has(p.lives, slot) else card.values[Stat.COST] - 4
    if purpose == Purpose.KEEP:
        return 1 + card.values[Stat.SCORE]
    if purpose == Purpose.PLAY:
        return 1 + stage_worth(card)
    if has(p.cards[Zone.STAGE], slot):
        member = p.members[area_of(p, slot)]
        if purpose == Purpose.WAIT or purpose == Purpose.RETIRE:
            return 2 - member_value(member, Stat.BLADES)
        wanted = (member.flags & Flag.WAITING != 0) == (purpose == Purpose.READY)
        return (
            0 if purpose == Purpose.MOVE else 1 + member_value(member, Stat.BLADES) + 100 * wanted
        )
    worth = hand_worth(db, p, slot)
    if purpose == Purpose.DISCARD or (
        purpose == Purpose.TO_BOTTOM and has(p.cards[Zone.HAND], slot)
    ):
        return WORTH_KEEPING + 10 - worth
    return worth - 10 if purpose == Purpose.TO_TOP else 100 + worth


@rule
def pick_action(g: GameState, db: Tables, player: int) -> int:
    best, best_value = Answer.PASS, 0 if is_legal(g, Answer.PASS) else -1000
    for slot in each(g.legal[PICK_BLOCK]):
        value = pick_value(g, db, player, slot)
        if value > best_value:
            best, best_value = action_id(PICK_BLOCK, slot), value
    for row in each(g.legal[RIVAL_BLOCK]):
        blades = member_value(g.players[1 - player].members[row], Stat.BLADES) if row < 3 else 0
        helps = g.purpose == Purpose.READY or g.purpose == Purpose.BOOST
        value = -blades if helps else 1 + blades
        if value > best_value:
            best, best_value = action_id(RIVAL_BLOCK, row), value
    return best


@rule
def colour_action(g: GameState, db: Tables, player: int) -> int:
    """The colour that the lives lack most."""
    p = g.players[player]
    lives = p.cards[Zone.LIVE] if p.cards[Zone.LIVE] else p.cards[Zone.HAND] & p.lives
    best, best_value = 0, -1000
    for action in each(g.legal[0] & ~1):
        colour = action - Answer.COLOUR
        value = need(needs_of(g, db, player, lives), colour) - stage_value(p, colour)
        if value > best_value:
            best, best_value = action, value
    return best


@rule
def heuristic_action(g: GameState, db: Tables) -> int:
    out_of_line()
    player = g.to_move
    if g.prompt == Prompt.MAIN:
        return main_phase_action(g, db, player)
    if g.prompt == Prompt.CARDS:
        if g.purpose == Purpose.SET:
            return set_action(g, db, player)
        return pick_action(g, db, player)
    if g.prompt == Prompt.COLOUR:
        return colour_action(g, db, player)
    if g.prompt == Prompt.YES_NO and (g.purpose == Purpose.WAIT or g.purpose == Purpose.RETIRE):
        return nth_legal(g, 0)
    return lowest(g.legal[0] & ~1) if g.legal[0] & ~1 else nth_legal(g, 0)

"""The built-in player. It reads its own cards and list and the public board, and nothing else."""

from llgym.core.card_tables import CardEntry, Tables
from llgym.core.codes import COLOUR_COUNT, Answer, Does, Flag, PlayerStat, Purpose, Stat, Zone
from llgym.core.primitives import count, each, inline, lowest, out_of_line, rule
from llgym.engine.abilities.queries import all_energy
from llgym.engine.rules.decisions import is_legal, nth_legal
from llgym.engine.rules.heart_check import need, needs_of
from llgym.engine.rules.prices import energy_due, priced_apart
from llgym.engine.state.card_sets import has, slots_of
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.packed import action_id
from llgym.engine.state.printed import icon_count
from llgym.engine.state.record import (
    ACTION_COUNT,
    ACTIVATE_BLOCK,
    PICK_BLOCK,
    PLAY_BLOCK,
    RIVAL_BLOCK,
    GameState,
    Player,
    Prompt,
)
from llgym.engine.state.stats import (
    member_value,
    player_value,
    stage_value,
    yell_size,
)

WORTH_KEEPING = 30  # `hand_worth` below this marks a card to cycle away
LIVE_WORTH = 60
ID_BITS = (ACTION_COUNT - 1).bit_length()
ID_MASK = (1 << ID_BITS) - 1


@rule
def ranked(value: int, action: int) -> int:
    """Greatest for the best value and then the first action, so that `max` needs no branch."""
    return value << ID_BITS | ID_MASK - action


@rule
def action_of(rank: int) -> int:
    return ID_MASK - (rank & ID_MASK)


@rule
def either(flag: int, if_one: int, if_zero: int) -> int:
    """A choice that a processor could not predict, made without a branch."""
    return if_zero ^ (if_zero ^ if_one) & -flag


@rule
def stage_worth(card: CardEntry) -> int:
    """Cost counts too, because it pays for the next baton touch."""
    return 3 * card.hearts + 2 * card.values[Stat.BLADES] + 2 * card.values[Stat.COST]


@rule
def hand_worth(db: Tables, p: Player, slot: int) -> int:
    """Lives first, easy ones above all; then members that improve the stage next turn."""
    inline()
    card, energy = entry(db, p, slot), all_energy(p)
    cheapest = dearest = member_value(p.members[0], Stat.COST)
    for area in range(1, 3):
        cheapest = min(cheapest, member_value(p.members[area], Stat.COST))
        dearest = max(dearest, member_value(p.members[area], Stat.COST))
    other_lives = count(p.cards[Zone.HAND] & p.lives & ~(1 << slot))
    as_live = LIVE_WORTH - abs(card.hearts - energy) - 8 * other_lives
    cost = card.values[Stat.COST]
    beyond = cost - dearest - energy - 1
    in_reach = cost + WORTH_KEEPING * int(cost > cheapest + 1)
    as_member = either(int(beyond > 0), WORTH_KEEPING - beyond, in_reach)
    return either(has(p.lives, slot), as_live, as_member)


@rule
def main_phase_action(g: GameState, db: Tables, player: int) -> int:
    """The play that adds most for its energy; failing that, an ability that gains something."""
    p = g.players[player]
    best = ranked(0, Answer.PASS)
    playable = g.legal[PLAY_BLOCK] | g.legal[PLAY_BLOCK + 1] | g.legal[PLAY_BLOCK + 2]
    unusual = priced_apart(g, db, player) if playable else 0
    for area in range(3 if playable else 0):
        lost = stage_worth(db.cards[p.members[area].card])
        for slot in each(g.legal[PLAY_BLOCK + area]):
            gained = max(0, stage_worth(entry(db, p, slot)) - lost)
            value = 64 * gained // (energy_due(g, db, slot, area, unusual) + 3)
            best = max(best, ranked(value, action_id(PLAY_BLOCK + area, slot)))
    if action_of(best) != Answer.PASS:
        return action_of(best)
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
    deck = p.cards[Zone.DECK]
    # Hearts are counted in parts of the deck's size, to stay whole numbers.
    parts, blades = max(p.deck_size, 1), yell_size(p)
    wild = stage_value(p, Stat.WILD) * parts + icon_count(p, deck, Stat.WILD) * blades
    likely = 0
    for slot in each(offered):
        needs = needs_of(g, db, player, chosen | 1 << slot)
        spare_wild = wild
        spare = wild - need(needs, Stat.WILD) * parts
        for colour in range(COLOUR_COUNT):
            left = (stage_value(p, colour) - need(needs, colour)) * parts
            left += icon_count(p, deck, colour) * blades
            spare += left
            spare_wild += min(left, 0)
        # A lone live is worth a long shot; a second one risks the first.
        margin = parts if chosen else -parts // 2
        likely |= (int(spare >= margin) & int(spare_wild >= min(margin, 0))) << slot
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
    best = ranked(-1, Answer.PASS)
    if offered & p.lives and not finished:
        for slot in each(likely_lives(g, db, player, chosen, offered & p.lives)):
            score = entry(db, p, slot).values[Stat.SCORE]
            best = max(best, ranked(score, action_id(PICK_BLOCK, slot)))
    if action_of(best) == Answer.PASS:
        digging = not p.cards[Zone.HAND] & p.lives & ~picked and count(p.cards[Zone.HAND]) > 4
        best = ranked(-LIVE_WORTH if digging else -WORTH_KEEPING, Answer.PASS)
        for slot in each(offered & ~p.lives):
            best = max(best, ranked(-hand_worth(db, p, slot), action_id(PICK_BLOCK, slot)))
    return action_of(best)


@rule
def pick_value(g: GameState, db: Tables, player: int, slot: int) -> int:
    """How good a pick of one's own card is. Passing is worth 0."""
    p = g.players[player]
    card = entry(db, p, slot)
    purpose = g.purpose
    if purpose == Purpose.MULLIGAN:
        return either(has(p.lives, slot), card.hearts - 5, card.values[Stat.COST] - 4)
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
    best = ranked(0 if is_legal(g, Answer.PASS) else -1000, Answer.PASS)
    for slot in each(g.legal[PICK_BLOCK]):
        best = max(best, ranked(pick_value(g, db, player, slot), action_id(PICK_BLOCK, slot)))
    for row in each(g.legal[RIVAL_BLOCK]):
        blades = member_value(g.players[1 - player].members[row], Stat.BLADES) if row < 3 else 0
        helps = g.purpose == Purpose.READY or g.purpose == Purpose.BOOST
        best = max(best, ranked(-blades if helps else 1 + blades, action_id(RIVAL_BLOCK, row)))
    return action_of(best)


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

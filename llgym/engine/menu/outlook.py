"""What a plan is good for: the lives that it would clear, and how far its stage could grow."""

from llgym.core.card_tables import MOST_YELLED, SURE, YELL_DECK, Tables
from llgym.core.codes import COLOUR_COUNT, ENERGY_CARDS, HEART_KINDS, Kind, Stat, Zone
from llgym.core.primitives import (
    address_of,
    copy_bytes,
    count,
    each,
    highest,
    out_of_line,
    rule,
    zero_bytes,
)
from llgym.core.vectors import add_lanes, negative_lanes, sum_lanes
from llgym.engine.menu.features import (
    HEART_LANES,
    LANE_BYTES,
    PLAN_BYTES,
    Outlook,
    Plan,
    Power,
    Tally,
    Workspace,
)
from llgym.engine.menu.preview import preview_card
from llgym.engine.state.card_sets import has
from llgym.engine.state.lookups import entry
from llgym.engine.state.modifiers import modified_slots
from llgym.engine.state.printed import costing_less, one_of_each
from llgym.engine.state.record import NO_CARD, Player
from llgym.engine.state.stats import card_value

HIGHEST_COST = 30
CLOSED = HIGHEST_COST + 1  # as the cost of an area, it is one that no card exceeds
PER_CARD = -(-(1 << 16) // YELL_DECK)  # multiplying is quicker than dividing
COLOUR_LANES = (1 << COLOUR_COUNT) - 1
SURE_BITS = SURE.bit_length() - 1


@rule
def live_power(m: Workspace, db: Tables, slot: int) -> int:
    """The address of what a live adds to a plan's power: its score, less its needs."""
    power = address_of(m.live_powers) + slot * LANE_BYTES
    if not has(m.studied, slot):
        study_live(m, db, slot)
        copy_bytes(power, address_of(m.aside.power), LANE_BYTES)
    return power


@rule
def study_live(m: Workspace, db: Tables, slot: int) -> None:
    out_of_line()
    w, plan = m.world, m.aside
    p = w.players[w.to_move]
    m.studied |= 1 << slot
    zero_bytes(address_of(plan), PLAN_BYTES)
    card = entry(db, p, slot)
    performed = p.cards[Zone.LIVE]
    modified = has(modified_slots(w, w.to_move), slot)
    for kind in range(HEART_KINDS):
        need = card_value(w, db, w.to_move, slot, kind) if modified else card.values[kind]
        plan.power[Power.COLOURLESS if kind == Stat.WILD else kind] = -need
    score = card_value(w, db, w.to_move, slot, Stat.SCORE) if modified else card.values[Stat.SCORE]
    plan.power[Power.SCORE] = score
    if card.kinds & (Kind.LIVE_START | Kind.CONSTANT) and not has(performed, slot):
        p.cards[Zone.LIVE] = performed | 1 << slot
        preview_card(m, db, plan, slot, Kind.LIVE_START | Kind.CONSTANT, 0)
        p.cards[Zone.LIVE] = performed


@rule
def yell_chance(db: Tables, yelled: int, share: int, needed: int) -> int:
    row = yelled * (YELL_DECK + 1) + min(share, YELL_DECK)
    return db.yell_chances[row * (MOST_YELLED + 1) + max(0, min(needed, MOST_YELLED))]


@rule
def clear_chance(m: Workspace, db: Tables, extra: int) -> int:
    """An estimate that the yell makes up what `m.margins` lacks, with `extra` more of each.

    It takes the worst of three tests: each colour alone, the lacking colours together, all hearts.
    """
    out_of_line()
    margins, shares = m.margins, m.shares
    yelled = max(0, min(margins[Power.BLADES] + 2 * extra, MOST_YELLED))
    total = sum_lanes(address_of(margins), HEART_LANES) + 2 * extra
    for_all = yell_chance(db, yelled, shares[Power.HEARTS], -total)
    if not for_all:
        return 0
    wild = margins[Power.WILD] + extra
    chance, short, share = SURE, -wild, shares[Power.WILD]
    for colour in each(negative_lanes(address_of(margins)) & COLOUR_LANES):
        helpful = shares[colour] + shares[Power.WILD]
        chance = chance * yell_chance(db, yelled, helpful, -margins[colour] - wild) >> SURE_BITS
        short -= margins[colour]
        share += shares[colour]
    return min(chance, yell_chance(db, yelled, share, short), for_all)


@rule
def lacking_hearts(m: Workspace) -> int:
    """The coloured hearts that the yell must supply, with `m.margins`."""
    short = -m.margins[Power.WILD]
    for colour in range(COLOUR_COUNT):
        short -= min(m.margins[colour], 0)
    return max(0, short)


@rule
def spare_hearts(m: Workspace) -> int:
    """What an average yell leaves over, with `m.margins`."""
    yelled = max(0, min(m.margins[Power.BLADES], MOST_YELLED))
    expected = yelled * m.shares[Power.HEARTS] * PER_CARD >> 16
    return max(-12, min(sum_lanes(address_of(m.margins), HEART_LANES) + expected, 12))


@rule
def worth(m: Workspace, chance: int) -> int:
    """Even a live that scores nothing beats no live at all."""
    return chance * (2 + max(0, m.margins[Power.SCORE])) >> 4


@rule
def write_chances(m: Workspace, db: Tables, plan: Plan, out: list[int]) -> None:
    """The fields of `Outlook` that come before its growth."""
    out_of_line()
    zero_bytes(address_of(out), 2 * Outlook.GROWTH)
    p = m.world.players[m.world.to_move]
    margins, partial, power = address_of(m.margins), address_of(m.partial), address_of(plan.power)
    copy_bytes(partial, power, LANE_BYTES)
    if plan.lives:
        for slot in each(plan.lives):
            add_lanes(partial, partial, live_power(m, db, slot))
        copy_bytes(margins, partial, LANE_BYTES)
        chance = clear_chance(m, db, 0)
        out[Outlook.SET_CHANCE] = chance
        out[Outlook.SET_SCORE] = m.margins[Power.SCORE]
        out[Outlook.SET_WORTH] = worth(m, chance)
        out[Outlook.SET_MARGIN] = spare_hearts(m)
        out[Outlook.SET_SHORT] = min(lacking_hearts(m), 8)
    lives = (plan.hand | plan.offered) & p.lives
    out[Outlook.LIVES] = min(count(plan.hand & p.lives) + int(plan.offered & p.lives != 0), 4)
    best = NO_CARD
    for slot in each(one_of_each(p, lives)):
        live = live_power(m, db, slot)
        add_lanes(margins, power, live)
        later = worth(m, clear_chance(m, db, 1))
        out[Outlook.NEXT_WORTH] = max(out[Outlook.NEXT_WORTH], later)
        if m.may_set:
            add_lanes(margins, partial, live)
            chance = clear_chance(m, db, 0)
            out[Outlook.EASIEST] = max(out[Outlook.EASIEST], chance)
            if worth(m, chance) > out[Outlook.BEST_WORTH]:
                best = slot
                out[Outlook.BEST_CHANCE] = chance
                out[Outlook.BEST_SCORE] = m.margins[Power.SCORE]
                out[Outlook.BEST_WORTH] = worth(m, chance)
    if out[Outlook.BEST_CHANCE] > SURE // 2:
        add_lanes(partial, partial, live_power(m, db, best))
        for slot in each(one_of_each(p, lives ^ 1 << best)):
            add_lanes(margins, partial, live_power(m, db, slot))
            pair = worth(m, clear_chance(m, db, 0))
            out[Outlook.PAIR_WORTH] = max(out[Outlook.PAIR_WORTH], pair)


@rule
def costing(p: Player, slots: int, least: int, most: int) -> int:
    return costing_less(p, slots, most + 1) & ~costing_less(p, slots, least)


@rule
def write_growth(m: Workspace, plan: Plan, out: list[int]) -> None:
    out_of_line()
    p = m.world.players[m.world.to_move]
    once = twice = offered = 0  # the costs in the hand, as bits
    for slot in each(plan.hand & ~p.lives):
        cost = 1 << p.listed[slot] - 1
        twice |= once & cost
        once |= cost
    for slot in each(plan.offered & ~p.lives):
        offered |= 1 << p.listed[slot] - 1
    once |= offered
    left, center, right = plan.costs[0], plan.costs[1], plan.costs[2]
    energy = max(0, min(plan.tally[Tally.ALL_ENERGY] + 1, ENERGY_CARDS))
    out[Outlook.NEXT_GROWTH] = growth(once, twice, left, center, right, energy)
    top = max(left, center, right)
    out[Outlook.NEXT_TOP] = top + highest(steps_up(once, top, energy))
    out[Outlook.COSTS] = count(once >> min(left, center, right) + 1)
    energy = min(plan.tally[Tally.ENERGY], 2 * ENERGY_CARDS)
    out[Outlook.GROWTH] = 0
    if m.may_play and energy > 0:
        left = CLOSED if has(plan.closed, 0) else left
        center = CLOSED if has(plan.closed, 1) else center
        right = CLOSED if has(plan.closed, 2) else right
        out[Outlook.GROWTH] = growth(once, twice, left, center, right, energy)


@rule
def steps_up(costs: int, cost: int, energy: int) -> int:
    """The energy that each affordable baton touch over this cost takes, as bits; bit 0 for none."""
    return (costs >> cost | 1) & (2 << energy) - 1


@rule
def growth(once: int, twice: int, left: int, center: int, right: int, energy: int) -> int:
    """The most energy that one play in each area can put into the stage."""
    out_of_line()
    totals = 0  # that some three plays reach, as bits
    for first in each(steps_up(once, left, energy)):
        used = int(first > 0) << left + first
        still, single = once ^ used & ~twice, ~twice | used
        totals |= (still >> right | 1) << first
        for second in each(steps_up(still, center, energy - first) ^ 1):
            last = still ^ 1 << center + second & single
            totals |= (last >> right | 1) << first + second
    return highest(totals & (2 << energy) - 1)

"""Paying, readying and moving energy. Where cards differ, their owner says which (Q157, Q280)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import CAUSE_GROUPS, Answer, Change, EnergyJob, Event, Fact, Purpose, Zone
from llgym.core.primitives import Note, each, lowest, note, out_of_line, rule
from llgym.core.records import bit_set
from llgym.engine.abilities.queries import cause
from llgym.engine.abilities.triggers import announce
from llgym.engine.rules.decisions import ask
from llgym.engine.state.card_sets import has
from llgym.engine.state.lookups import area_of
from llgym.engine.state.record import WAITING_BIT, Energy, GameState, Prompt

ACTIVE_KINDS = bit_set(Energy.ACTIVE, Energy.FROZEN_ACTIVE)
WAITING_KINDS = bit_set(Energy.WAITING, Energy.FROZEN_WAITING)
# Where each job takes energy from. The others take it from the energy deck.
JOBS_FROM_ZONE = bit_set(EnergyJob.PAY, EnergyJob.READY, EnergyJob.RETURN, EnergyJob.PUT_UNDER)
JOBS_FROM_UNDER = bit_set(EnergyJob.UNDER_TO_DECK, EnergyJob.UNDER_TO_ZONE)
JOBS_WITH_MEMBER = JOBS_FROM_UNDER | bit_set(EnergyJob.PUT_UNDER, EnergyJob.ADD_UNDER)


@rule
def move_energy(g: GameState, db: Tables, player: int, job: int, wanted: int, members: int) -> None:
    """Do as much of a job as can be done, leaving the amount in `g.result`. It may ask."""
    out_of_line()
    p = g.players[player]
    members &= p.cards[Zone.STAGE]
    area = area_of(p, lowest(members)) if members else 0
    if not members and has(JOBS_WITH_MEMBER, job):
        wanted = 0
    available = p.energy_deck
    if has(JOBS_FROM_ZONE, job):
        available = 0
        for kind in each(kinds_for(job)):
            available += p.energy[kind]
    elif has(JOBS_FROM_UNDER, job):
        available = p.members[area].energy
    amount = max(0, min(wanted, available))
    g.result = amount
    if not amount:
        return
    g.stale |= Change.ENERGY
    note(Note.ENERGY, player, 0, amount, job)
    if has(JOBS_FROM_ZONE, job):
        g.energy_job = job
        g.energy_player = player
        g.energy_left = amount
        g.energy_area = area
        continue_energy_job(g, db)
        return
    if has(JOBS_FROM_UNDER, job):
        p.members[area].energy -= amount
    else:
        p.energy_deck -= amount
    if job == EnergyJob.ADD_UNDER:
        p.members[area].energy += amount
    elif job == EnergyJob.UNDER_TO_DECK:
        p.energy_deck += amount
    else:
        kind = Energy.FROZEN_WAITING if job == EnergyJob.ADD_FROZEN else Energy.WAITING
        p.energy[Energy.ACTIVE if job == EnergyJob.ADD_ACTIVE else kind] += amount
        # 4.9.3: cards leave the energy deck one at a time.
        for _ in range(1 if job == EnergyJob.UNDER_TO_ZONE else amount):
            announce(g, db, Event.ENERGY_ADDED, player, 0, 0)


@rule
def kinds_for(job: int) -> int:
    if job == EnergyJob.PAY:
        return ACTIVE_KINDS
    return WAITING_KINDS if job == EnergyJob.READY else ACTIVE_KINDS | WAITING_KINDS


@rule
def take_energy(g: GameState, kind: int, amount: int) -> None:
    p = g.players[g.energy_player]
    p.energy[kind] -= amount
    g.energy_left -= amount
    g.stale |= Change.ENERGY
    if g.energy_job == EnergyJob.RETURN:
        p.energy_deck += amount
    elif g.energy_job == EnergyJob.PUT_UNDER:
        p.members[g.energy_area].energy += amount
    else:
        p.energy[kind ^ WAITING_BIT] += amount


@rule
def continue_energy_job(g: GameState, db: Tables) -> None:
    out_of_line()
    player = g.energy_player
    p = g.players[player]
    kinds = available = 0
    for kind in each(kinds_for(g.energy_job)):
        kinds |= int(p.energy[kind] > 0) << kind
        available += p.energy[kind]
    if kinds & kinds - 1 and 0 < g.energy_left < available:
        purpose = Purpose.READY if g.energy_job == EnergyJob.READY else Purpose.PAY
        ask(g, player, Prompt.ENERGY, purpose, kinds << Answer.ENERGY)
        return
    for kind in each(kinds):
        take_energy(g, kind, min(g.energy_left, p.energy[kind]))
    if g.energy_job == EnergyJob.READY:
        p.history[Fact.ENERGY_READIED_BY] |= cause(g, db, player) >> CAUSE_GROUPS
    elif g.energy_job == EnergyJob.RETURN:
        p.history[Fact.ENERGY_RETURNED] = 1
        announce(g, db, Event.ENERGY_RETURNED, player, 0, 0)
    elif g.energy_job == EnergyJob.PUT_UNDER:
        announce(g, db, Event.ENERGY_PUT_UNDER, player, 0, 0)

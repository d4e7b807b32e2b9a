"""Effects on energy."""

from dataclasses import replace

from llgym.cards.language.grammar import fixed, phrase
from llgym.cards.language.nodes import (
    Do,
    Effect,
    Keep,
    Node,
    Recall,
    all_of,
    ask_number,
    at_least,
    does,
    fact,
    steps,
    times,
    total,
)
from llgym.cards.language.phrases.descriptions import SOME, where
from llgym.cards.language.phrases.targets import Target, act_on
from llgym.core.codes import ENERGY_CARDS, Does, EnergyJob, Fact, Purpose, Stat
from llgym.core.opcodes import Op

ACTIVE = fact(Fact.ACTIVE_ENERGY)
WAITING = Do(Op.SUBTRACT, fact(Fact.ENERGY), ACTIVE)
IN_DECK = fact(Fact.ENERGY_DECK)
HOLDER = Recall("chosen")


def _job(job: int, amount: Node, available: Node, member: Node = 0) -> Effect:
    paying = job in (EnergyJob.PAY, EnergyJob.RETURN, EnergyJob.PUT_UNDER)
    name = "paid" if job == EnergyJob.PAY else "energy"
    moved = Keep(name, Do(Op.ENERGY, member, amount, job), outcome=True)
    return Effect(
        steps(does(Does.PAYS if paying else Does.ENERGY), moved),
        can=at_least(available, amount),
        purpose=Purpose.PAY if paying else Purpose.OTHER,
    )


def _any_amount(job: int, most: Node, available: Node, purpose: int) -> Effect:
    do = _job(job, ask_number(Do(Op.MIN, available, most), purpose), available).do
    return Effect(do, offer=do, purpose=purpose, may_be_nothing=True)


@phrase("effect", "pay {amount} energy [, 1 less {multiplier}]", "pay energy equal to {amount}")
def _pay(amount: Node, less: "Node | None" = None) -> Effect:
    return _job(EnergyJob.PAY, amount if less is None else Do(Op.SUBTRACT, amount, less), ACTIVE)


@phrase("effect", "pay up to {number} energy", "pay any amount of energy")
def _pay_any(most: int = ENERGY_CARDS) -> Effect:
    return _any_amount(EnergyJob.PAY, most, ACTIVE, Purpose.PAY)


@phrase("effect", "ready {number} energy [{multiplier}]", "ready all your energy")
def _ready(amount: int = ENERGY_CARDS, multiplier: "Node | None" = None) -> Effect:
    return _job(EnergyJob.READY, times(amount, multiplier), WAITING)


@phrase("effect", "ready up to {number} energy")
def _ready_any(most: int) -> Effect:
    return _any_amount(EnergyJob.READY, most, WAITING, Purpose.READY)


fixed(
    "new_energy", {"active energy": EnergyJob.ADD_ACTIVE, "waiting energy": EnergyJob.ADD_WAITING}
)
fixed("new_energy", {"waiting energy that skip(s) the next active phase": EnergyJob.ADD_FROZEN})


@phrase("effect", "add(s) {number} {new_energy}")
def _add(amount: Node, job: int) -> Effect:
    """From the energy deck to the energy zone."""
    return _job(job, amount, IN_DECK)


phrase("effect", "add {new_energy} equal to {amount}")(lambda job, amount: _add(amount, job))


@phrase("effect", "return {number} energy to the energy deck")
def _return(amount: int) -> Effect:
    return _job(EnergyJob.RETURN, amount, fact(Fact.ENERGY))


def _with_member(target: Target, effect: Effect) -> Effect:
    member = act_on(target, None, Purpose.BOOST, "chosen", lambda cards: cards)
    return replace(effect, do=steps(member.do, effect.do), can=all_of(member.can, effect.can))


@phrase("effect", "put {number} energy under {target}")
def _put_under(amount: int, target: Target) -> Effect:
    """From the energy zone, active or waiting (Q157)."""
    return _with_member(target.one(), _job(EnergyJob.PUT_UNDER, amount, fact(Fact.ENERGY), HOLDER))


@phrase("effect", "put {number} energy from the energy deck under {target}")
def _add_under(amount: int, target: Target) -> Effect:
    return _with_member(target.one(), _job(EnergyJob.ADD_UNDER, amount, IN_DECK, HOLDER))


def _from_under(target: Target, job: int, amount: Node) -> Effect:
    holders = target.one().only(where(Stat.ENERGY_UNDER, SOME))
    return replace(_with_member(holders, _job(job, amount, 0, HOLDER)), can=holders.possible(None))


@phrase("effect", "return any amount of the energy under {target} to the energy deck")
def _return_from_under(target: Target) -> Effect:
    amount = ask_number(total(HOLDER, Stat.ENERGY_UNDER), Purpose.PAY)
    return _from_under(target, EnergyJob.UNDER_TO_DECK, amount)


@phrase("effect", "put all the energy under {target} in your energy zone , waiting")
def _release(target: Target, amount: int = ENERGY_CARDS) -> Effect:
    return _from_under(target, EnergyJob.UNDER_TO_ZONE, amount)


phrase("effect", "put {number} of the energy under {target} in your energy zone , waiting")(
    lambda amount, target: _release(target, amount)
)

"""What a move would change, by the menu's preview of it.

A preview reads the scripts without playing them. It takes optional costs to be paid and searches to
find a card, counts the live start abilities to come, and leaves out those that read hidden cards.
"""

from llgym.analysis.odds import chance_if_last_pick
from llgym.core.card_tables import SURE
from llgym.core.codes import HEART_KINDS, Answer, Zone
from llgym.core.primitives import count
from llgym.engine.menu.features import Outlook, Plan, Power, Tally, Workspace
from llgym.engine.menu.options import describe_option
from llgym.engine.menu.situation import describe_situation
from llgym.engine.state.record import GameState, Prompt, Step
from llgym.game.actions import meaning_of
from llgym.game.game import Game
from llgym.game.prices import price_after, price_of_play
from llgym.game.records.one_record import tables

Changes = dict[str, tuple[int, int]]  # each figure that differs: without the move, and with it
_MOST_LIVES = 4  # that the outlook counts


def changes(game: Game, action: int, instead_of: int | None = None) -> Changes:
    """Against the game as it stands, or against what another action would leave."""
    if game.state.prompt in (Prompt.TRIGGER, Prompt.WHICH_TRIGGER):
        return {}  # each of them resolves in the end, and a preview has only the first
    old, new = _figures(game, instead_of), _figures(game, action)
    return {key: (old[key], new[key]) for key in new if old.get(key, new[key]) != new[key]}


def _figures(game: Game, action: int | None) -> dict[str, int]:
    g, work = game.state, Workspace()
    describe_situation(work, g, tables())
    plan, outlook = work.now, work.situation.outlook[:]
    if action is not None:
        describe_option(work, g, tables(), action)
        plan, outlook = work.plan, list(map(sum, zip(outlook, work.option.outlook, strict=True)))
    figures = _live(game, action, outlook) | _holdings(g, plan)
    if action is not None and _may_lower_its_price(g, action):
        del figures["energy"], figures["hand"]  # a preview does not read that ability
    if (price := price_after(g, action or Answer.PASS)) is not None:
        figures["price"] = price
    if g.prompt == Prompt.CARDS and outlook[Outlook.LIVES] < _MOST_LIVES:
        figures["lives"] = outlook[Outlook.LIVES]
    if g.prompt == Prompt.CARDS and g.step != Step.REDRAW:
        figures["growth"] = outlook[Outlook.NEXT_GROWTH]
    return figures


def _live(game: Game, action: int | None, outlook: list[int]) -> dict[str, int]:
    if game.state.step == Step.MAIN:
        chance = round(100 * outlook[Outlook.BEST_CHANCE] / SURE)
        return {"best_chance": chance, "best_score": outlook[Outlook.BEST_SCORE]}
    share = outlook[Outlook.SET_CHANCE] / SURE
    if game.state.step == Step.SET_DOWN:  # the closer estimate, which each choice shows already
        share = chance_if_last_pick(game, Answer.PASS if action is None else action) or 0
    return {"chance": round(100 * share), "score": outlook[Outlook.SET_SCORE]}


def _holdings(g: GameState, plan: Plan) -> dict[str, int]:
    return {
        "hearts": sum(plan.power[:HEART_KINDS]) + plan.power[Power.COLOURLESS],
        "blades": plan.power[Power.BLADES],
        "cost": plan.power[Power.COST],
        "energy": plan.tally[Tally.ENERGY],
        "all_energy": plan.tally[Tally.ALL_ENERGY],
        "hand": count(g.players[g.to_move].cards[Zone.HAND]) + plan.tally[Tally.HAND],
        "drawn": plan.tally[Tally.DRAWN],
    }


def _may_lower_its_price(g: GameState, action: int) -> bool:
    return meaning_of(g, action).kind == "play" and price_of_play(g, action).by_ability is not None

"""What happens between decisions, in words: plays, abilities, yells, heart checks and scores."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from llgym.cards.card import COLOURS, Card
from llgym.cards.linker import ability_text
from llgym.core.codes import AREAS, HEART_KINDS, EnergyJob, Kind, Place, Result, Stat, Zone
from llgym.core.primitives import Note, count, each, listener
from llgym.engine.rules.advance import advance
from llgym.engine.rules.live import needs_of
from llgym.engine.state.card_sets import has
from llgym.engine.state.record import GameState
from llgym.engine.state.stats import lane, stage_value, yell_hearts
from llgym.game.actions import card_in
from llgym.game.game import Game
from llgym.game.one_record import tables
from llgym.game.table import Seat, hearts_text, named_hearts
from llgym.printable import printable
from llgym.text.board import cards_text, grouped

_HIDDEN = (Zone.DECK, Zone.HAND, Zone.SET, Place.TOP, Place.BOTTOM, Place.SHUFFLED_BOTTOM)
_ORIGINS = {
    Zone.DECK: " from the deck",
    Zone.HAND: " from the hand",
    Zone.STAGE: " from the stage",
    Zone.LIVE: " from the live zone",
    Zone.SUCCESS: " from the success zone",
    Zone.YELL: " from the yell",
    Zone.WAITING: " from the waiting room",
    Zone.UNDER: " from under a member",
}
_MOVES = {
    Zone.DECK: "put {cards} back, to redraw",
    Zone.HAND: "took {cards}{origin} into the hand",
    Zone.SET: "set {cards} face down",
    Zone.LIVE: "put {cards}{origin} in the live zone",
    Zone.SUCCESS: "put {cards} in the success zone",
    Zone.WAITING: "put {cards}{origin} in the waiting room",
    Zone.UNDER: "put {cards}{origin} under a member",
    Zone.HELD: "turned up {cards}{origin}",
    Place.TOP: "put {cards}{origin} at or near the top of the deck",
    Place.BOTTOM: "put {cards}{origin} at the bottom of the deck",
    Place.SHUFFLED_BOTTOM: "shuffled {cards}{origin} under the deck",
}
_ENERGY_JOBS = {
    EnergyJob.PAY: "paid {} energy",
    EnergyJob.READY: "made {} energy active",
    EnergyJob.RETURN: "returned {} energy to the energy deck",
    EnergyJob.PUT_UNDER: "put {} energy under a member",
    EnergyJob.ADD_ACTIVE: "gained {} active energy",
    EnergyJob.ADD_WAITING: "gained {} waiting energy",
    EnergyJob.ADD_FROZEN: "gained {} frozen energy",
    EnergyJob.ADD_UNDER: "gained {} energy under a member",
    EnergyJob.UNDER_TO_DECK: "returned {} energy from under a member to the energy deck",
    EnergyJob.UNDER_TO_ZONE: "took back {} energy from under a member",
}
_GAINS = {
    Stat.BLADES: "blades",
    Stat.COST: "cost",
    Stat.SCORE: "score",
    Stat.KEPT_SCORE: "score",
}
_SENTENCES = {
    Note.REVEALED: "revealed {cards}",
    Note.WAITED: "had {cards} put to wait",
    Note.READIED: "had {cards} made active",
    Note.SCORED: "scored {number} with {cards}",
}


class Line(Struct):
    """A sentence without its subject, who is `player`."""

    kind: Literal["turn", "action", "ability", "effect", "yell", "success", "failure"]
    player: Seat
    text: str

    def told(self, names: tuple[str, str]) -> str:
        if self.kind == "turn":
            return f"-- {self.text} --"
        return f"{'  ' if self.kind == 'effect' else ''}{names[self.player]} {self.text}."


def seat_names(viewer: int) -> tuple[str, str]:
    return ("Opponent", "You") if viewer else ("You", "Opponent")


class Narrator:
    """Tells one game, action by action, as `viewer` may know it; with None, it tells everything.

    The other player's answers are never told, only what comes of them, and an ability that they
    might yet back out of is told when it first does something.
    """

    def __init__(self, viewer: int | None) -> None:
        self._viewer = viewer
        self._lines: list[Line] = []
        self._untold: Line | None = None

    def tell(
        self, game: Game, action: int, at_heart_check: Callable[[Game], None] | None = None
    ) -> Game:
        """Add the account of a legal action, and return the game after it. `game` is unchanged."""
        after = game.copy()

        def hear(what: int, player: int, slots: int, number: int) -> None:
            self._hear(after.state, what, 1 if player else 0, slots, number)
            if what == Note.CHECKED and at_heart_check:
                at_heart_check(after)

        token = listener.set(hear)
        try:
            advance(after.state, tables(), action)
        finally:
            listener.reset(token)
        return after

    def take(self) -> list[Line]:
        """What has been told since the last call."""
        lines, self._lines = self._lines, []
        return lines

    def _hear(self, g: GameState, what: int, player: Seat, slots: int, number: int) -> None:
        own = self._viewer in (player, None)
        if not g.pc or what == Note.ABILITY:
            self._untold = None
        if what == Note.TURN:
            self._lines.append(Line("turn", player, f"Turn {number}"))
        elif what == Note.ABILITY:
            self._begin_ability(g, player, own, number)
        elif what == Note.DECLINED:
            if own:
                self._lines.append(Line("effect", player, "did not use it"))
        elif what == Note.YELLED:
            self._add(Line("yell", player, _yell_text(_cards(g, player, slots))))
        elif what == Note.CHECKED:
            failed = number == Result.FAILED
            text = f"{'failed' if failed else 'succeeded'} with {_check_text(g, player, slots)}"
            self._add(Line("failure" if failed else "success", player, text))
        elif text := _effect_text(g, what, player, slots, number, self._viewer):
            self._add(Line("effect" if g.pc else "action", player, text))

    def _add(self, line: Line) -> None:
        self._lines += filter(None, [self._untold, line])
        self._untold = None

    def _begin_ability(self, g: GameState, player: Seat, own: bool, ability: int) -> None:
        p = g.players[player]
        chosen = tables().abilities[ability].kinds & (Kind.ACTIVATED | Kind.ON_PLAY)
        hidden = has(p.cards[Zone.DECK] | p.cards[Zone.HAND] | p.cards[Zone.SET], g.source)
        name, script = card_in(p, g.source).name, printable(ability_text(ability))
        line = Line("ability", player, f'{"used" if chosen else "triggered"} {name}: "{script}"')
        if own or not (chosen or hidden):
            self._add(line)
        else:
            self._untold = line


def _cards(g: GameState, player: int, slots: int) -> list[Card]:
    return [card_in(g.players[player], slot) for slot in each(slots)]


def _names(cards: Iterable[Card]) -> str:
    return ", ".join(grouped(card.name for card in cards))


def yell_icons(cards: Iterable[Card]) -> dict[str, int]:
    return dict(sum((Counter(card.yell) for card in cards), Counter[str]()))


def _yell_text(cards: list[Card]) -> str:
    return f"yelled {cards_text(len(cards))}, for {hearts_text(yell_icons(cards))}: {_names(cards)}"


def _check_text(g: GameState, player: int, lives: int) -> str:
    p, db, kinds = g.players[player], tables(), range(HEART_KINDS)
    needs = named_hearts([needs_of(g, db, player, lives, kind) for kind in kinds], "any")
    stage = named_hearts([stage_value(p, kind) for kind in kinds], "wild")
    yelled = named_hearts([lane(yell_hearts(db, p), kind) for kind in kinds], "wild")
    if colourless := yell_icons(_cards(g, player, p.cards[Zone.YELL])).get("colourless"):
        yelled["colourless"] = colourless
    return (
        f"{_names(_cards(g, player, lives))}: needed {hearts_text(needs)}; "
        f"had {hearts_text(stage)} on stage and {hearts_text(yelled)} from the yell"
    )


def _effect_text(
    g: GameState, what: int, player: int, slots: int, number: int, viewer: int | None
) -> str:
    """Empty for what is not worth a line."""
    if what == Note.ENERGY:
        return _ENERGY_JOBS[number % 64].format(number // 64)
    if not slots:
        return ""
    if what == Note.MOVED:
        return _move_text(g, player, slots, number // 32, number % 32, viewer)
    cards = _cards(g, player, slots)
    if what == Note.REFRESHED:
        return f"shuffled the waiting room ({cards_text(len(cards))}) into the deck"
    if what in (Note.PLAYED, Note.REPOSITIONED):
        verb = "played {} in" if what == Note.PLAYED else "had {} moved to"
        baton = what == Note.PLAYED and g.players[player].members[number].baton_cost
        return f"{verb.format(_names(cards))} the {AREAS[number]} area" + (
            ", by baton touch" if baton else ""
        )
    if what == Note.GAINED:
        return f"gave {_names(cards)} {_gain_text(cards[0], *divmod(number, 64))}"
    return _SENTENCES[what].format(cards=_names(cards), number=number)


def _gain_text(card: Card, amount: int, stat: int) -> str:
    if stat < HEART_KINDS and card.kind == "live":
        return f"{amount:+} to its need for {(*COLOURS, 'any')[stat]} hearts"
    if stat < HEART_KINDS:
        return f"{amount:+} {(*COLOURS, 'wild')[stat]} hearts"
    return f"{amount:+} {_GAINS[stat]}" if stat in _GAINS else "that effect"


def _move_text(
    g: GameState, player: int, slots: int, origin: int, destination: int, viewer: int | None
) -> str:
    cleared = origin == Zone.YELL and not g.pc
    if destination == Zone.YELL or cleared:
        return ""
    if viewer is None or origin not in _HIDDEN or destination not in _HIDDEN:
        known = True
    elif origin == Zone.DECK and destination & Place.IN_DECK:
        known = viewer == player and not slots & ~g.players[player].owner_knows
    else:
        known = viewer == player
    cards = _names(_cards(g, player, slots)) if known else cards_text(count(slots))
    if (origin, destination) == (Zone.DECK, Zone.HAND):
        return f"drew {cards}"
    return _MOVES[destination].format(cards=cards, origin=_ORIGINS.get(origin, ""))

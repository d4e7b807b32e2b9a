"""A table for tests that read like play.

    t = Table(hand=[HONOKA], stage=[None, ELI, None], deck=[UMI], energy=5, them={"hand": [NICO]})
    t.play(HONOKA, "left")          # baton=True or False answers the baton touch, if it is asked
    t.pick(UMI)                     # also yes(), decline(), choose("pink"), activate(ELI)
    assert t.hand == [UMI] and t.them.stage == [None, None, None]

    t.perform(LIVE, theirs=[OTHER], until="yell")   # on through the live set
    assert t.hearts("center") == {"pink": 2} and t.score(LIVE) == 3
    t.go_to("turn_end")
    assert t.succeeded and t.total_score == 4 and t.success == [LIVE]

Setting up. Keywords are player 0's keys of a position (docs/games.md), and `them` holds player 1's.
`turn`, `phase`, `first_player` and `to_move` work too; the default is player 0's main phase on turn
3. Each player has 12 energy, less any under members, and 20 FILLER cards under `deck` (top card
first); `filler=0` gives exactly `deck`. `stage` may be short, and holds numbers or objects:
`{"card": ELI, "waiting": True, "entered": True, "moved": True, "under": [...], "energy_under": 1,
"gained": {"wild": 20, "blades": 2}}`. STAR is such an object, with the hearts for any live and no
blades. `plain(group="Aqours", cost=4)` finds a card without abilities.

Where it stops. The table waits at every question that has several answers, for either player;
`t.to_move` says whose it is, and answers go to that player. Unlike a `Game`, it also waits at every
main phase and live set when only a pass is legal, so no spare cards are needed. Any other question
with one answer is taken automatically (a lone target, the only area, a forced baton touch), so
don't answer those. `perform` and `go_to` name a later stop. They pass main phases and live sets on
the way, wait at questions, and carry on once those are answered. The stops, in order:

    "main"          a main phase begins, after the energy and the draw
    "live_set"      a player is about to set cards
    "live_start"    their cards are face up, and no live start ability has triggered
    "yell"          live start abilities have resolved, and the yell is next
    "heart_check"   the yell and its abilities are done, and the heart check is next
    "performed"     the hearts have been checked
    "verdict"       both have performed, live success abilities have resolved, lives are still out
    "turn_end"      winners have placed their lives; gains last, and nobody has drawn yet

Reading. `t.me` and `t.them` are `Side`s, and `t.hand` is short for `t.me.hand`. Zones are sorted
lists of numbers, apart from `deck` and `stage`. `t.offered` lists the cards that can be picked,
`t.options` the other answers, and `t.asking` names the card that asks (None between abilities).
`t.notes(Note.YELLED)` lists what happened in automatic steps. `print(t)` shows the board.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import llgym
from llgym.backends.python import PythonBackend
from llgym.cards.card import COLOURS
from llgym.core.codes import (
    AREAS,
    ENERGY_CARDS,
    NO_SCORE,
    Answer,
    Fact,
    Flag,
    Purpose,
    Result,
    Stat,
    Zone,
)
from llgym.core.primitives import Note, each, listening
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.abilities.queries import active_energy, all_energy
from llgym.engine.observation.board import asking_card
from llgym.engine.rules import advance as flow
from llgym.engine.rules.decisions import ask
from llgym.engine.rules.invariants import cards_are_in_place
from llgym.engine.state import stats as values
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.record import NO_CARD, Prompt, Step
from llgym.game.actions import card_in
from llgym.game.positions import read_position
from llgym.game.records.one_record import tables

__all__ = ["FILLER", "STAR", "Note", "Side", "Table", "plain"]

FILLER = "PL!-sd1-014"  # a μ's member with no ability and no yell icon: cost 9, 3 blades
STAR = {"card": FILLER, "gained": {"wild": 40, "blades": -3}}
STOPS = {
    "main": Step.MAIN,
    "live_set": Step.SET,
    "live_start": Step.LIVE_START,
    "yell": Step.YELL,
    "heart_check": Step.HEART_CHECK,
    "performed": Step.PERFORMED,
    "verdict": Step.VERDICT,
    "turn_end": Step.TURN_END,
}
GAME_KEYS = ("turn", "phase", "first_player", "to_move")


def plain(kind: str = "member", group: str = "", unit: str = "", nth: int = 0, **facts: Any) -> str:
    """The number of a card without abilities: `plain("live", score=2)`, `plain(name="...")`."""
    found = [
        card.number
        for card in llgym.playable_cards()
        if card.kind == kind
        and not card.abilities
        and (not group or group in card.groups)
        and (not unit or unit in card.units)
        and all(getattr(card, name) == value for name, value in facts.items())
    ]
    assert len(found) > nth, f"no such {kind} without abilities: {group} {unit} {facts}"
    return found[nth]


class Noted(NamedTuple):
    """Something that the engine reported; `Note` says what `number` is."""

    what: int
    player: int
    cards: list[str]
    number: int
    turn: int


def _zone(zone: int) -> Any:
    return property(lambda side: sorted(side.numbers(side.p.cards[zone])))


class Side:
    """One player's cards and numbers as they are now. A member is named by area or by number."""

    hand = _zone(Zone.HAND)
    face_down = _zone(Zone.SET)
    lives = _zone(Zone.LIVE)
    success = _zone(Zone.SUCCESS)
    yell = _zone(Zone.YELL)
    waiting_room = _zone(Zone.WAITING)

    def __init__(self, table: "Table", player: int) -> None:
        self.table, self.player = table, player
        self.g = table.game.state
        self.p = self.g.players[player]

    def numbers(self, slots: int) -> list[str]:
        return [card_in(self.p, slot).number for slot in each(slots)]

    @property
    def deck(self) -> list[str]:
        """Top card first."""
        return [card_in(self.p, slot).number for slot in self.p.deck[: self.p.deck_size]][::-1]

    @property
    def stage(self) -> list[str | None]:
        slots = [member.slot for member in self.p.members]
        return [None if slot == NO_CARD else card_in(self.p, slot).number for slot in slots]

    @property
    def energy(self) -> int:
        return all_energy(self.p)

    @property
    def active_energy(self) -> int:
        return active_energy(self.p)

    @property
    def energy_deck(self) -> int:
        return self.p.energy_deck

    def member(self, which: str) -> Any:
        assert which in AREAS or self.stage.count(which) == 1, f"{which} in {self.stage}?"
        return self.p.members[AREAS.index(which) if which in AREAS else self.stage.index(which)]

    def hearts(self, which: str | None = None) -> dict[str, int]:
        """A member's current hearts, or the whole stage's."""
        members = [self.member(which)] if which else self.p.members
        totals = [sum(values.member_value(m, kind) for m in members) for kind in range(8)]
        return _named(totals, "wild")

    def blades(self, which: str | None = None) -> int:
        """A member's current blades, or the whole stage's, waiting or not."""
        members = [self.member(which)] if which else self.p.members
        return sum(values.member_value(member, Stat.BLADES) for member in members)

    def cost(self, which: str) -> int:
        return values.member_value(self.member(which), Stat.COST)

    def is_waiting(self, which: str) -> bool:
        return bool(self.member(which).flags & Flag.WAITING)

    def under(self, which: str) -> list[str]:
        return sorted(self.numbers(self.member(which).under))

    def energy_under(self, which: str) -> int:
        return self.member(which).energy

    def price(self, card: str) -> int:
        """What a member in the hand costs to play, before any baton touch."""
        return values.price_of(self.g, tables(), self.player, self._slot(card, Zone.HAND))

    def score(self, live: str) -> int:
        """The current score of a card in the live zone or the success zone."""
        return self._live_value(live, Stat.SCORE)

    def needs(self, live: str) -> dict[str, int]:
        return _named([self._live_value(live, kind) for kind in range(8)], "any")

    @property
    def yell_size(self) -> int:
        """How many cards a yell would reveal now."""
        return values.yell_size(self.p)

    @property
    def yell_hearts(self) -> dict[str, int]:
        packed = values.yell_hearts(tables(), self.p)
        return _named([values.lane(packed, kind) for kind in range(8)], "wild")

    @property
    def yelled(self) -> list[str]:
        """Every card that this turn's yells have revealed, wherever it is now."""
        return sorted(card for note in self._notes(Note.YELLED) for card in note.cards)

    @property
    def surplus(self) -> int:
        return self.p.surplus[Stat.WILD]

    @property
    def succeeded(self) -> bool:
        """Whether this turn's heart check was passed. It must have been made."""
        assert self.p.history[Fact.RESULT] != Result.NONE, f"no heart check yet\n{self.table}"
        return self.p.history[Fact.RESULT] != Result.FAILED

    @property
    def total_score(self) -> int | None:
        """This turn's total as it was judged, or as it stands; None with no live."""
        if judged := self._notes(Note.SCORED):
            return judged[-1].number
        total = values.total_score(self.g, tables(), self.player)
        return None if total == NO_SCORE else total

    def resolved(self, card: str) -> int:
        """How many times an ability of this card has begun and not been declined, in any turn."""
        begun, declined = (
            sum(note.cards == [card] for note in self.table.notes(what, self.player))
            for what in (Note.ABILITY, Note.DECLINED)
        )
        return begun - declined

    def _notes(self, what: int) -> list[Noted]:
        return [note for note in self.table.notes(what, self.player) if note.turn == self.g.turn]

    def _slot(self, card: str, *zones: int) -> int:
        slots = [slot for zone in zones for slot in each(self.p.cards[zone])]
        found = [slot for slot in slots if card_in(self.p, slot).number == card]
        assert found, f"{card} is not there\n{self.table}"
        return found[0]

    def _live_value(self, live: str, stat: int) -> int:
        slot = self._slot(live, Zone.LIVE, Zone.SUCCESS, Zone.SET)
        return values.card_value(self.g, tables(), self.player, slot, stat)


def _named(counts: list[int], last: str) -> dict[str, int]:
    return {name: n for name, n in zip((*COLOURS, last), counts, strict=True) if n}


def _player_keys(filler: int = 20, **keys: Any) -> dict[str, Any]:
    stage = [*keys.get("stage", ()), None, None, None][:3]
    under = sum(entry.get("energy_under", 0) for entry in stage if isinstance(entry, dict))
    deck = [*keys.get("deck", ()), *[FILLER] * filler]
    return {"energy": ENERGY_CARDS - under} | keys | {"stage": stage, "deck": deck}


class _Stopped(Exception):
    """Stops the engine where a game would go on by itself."""


class Table:
    """A position played on the uncompiled engine. See the module's docstring."""

    def __init__(self, them: dict[str, Any] | None = None, seed: int = 0, **keys: Any) -> None:
        position = {"turn": 3} | {key: keys.pop(key) for key in GAME_KEYS if key in keys}
        position["players"] = [_player_keys(**keys), _player_keys(**them or {})]
        self.game = llgym.Game._of(read_position(position, seed), PythonBackend)
        self.me, self.them = Side(self, 0), Side(self, 1)
        self._log: list[Noted] = []
        self._goal: tuple[int, int] | None = None
        self._to_set: list[list[str]] = [[], []]
        self._advance(flow.NO_ACTION)

    def __getattr__(self, name: str) -> Any:
        if name in ("to_move", "done", "winner", "turn", "phase", "prompt", "legal_actions"):
            return getattr(self.game, name)
        return getattr(self.me, name)

    def __str__(self) -> str:
        if not self.game.state.prompt and not self.done:
            return f"stopped between steps: {self.game.position()}"
        return "\n".join([str(self.game), *map(repr, self.legal_actions())])

    # What is being asked.

    @property
    def first_player(self) -> int:
        return self.game.state.first

    @property
    def asking(self) -> str | None:
        """The card whose ability or play is asking, if any."""
        g = self.game.state
        card = asking_card(g) if g.prompt else NO_CARD
        return (
            None if card == NO_CARD else card_in(g.players[ref_owner(card)], ref_slot(card)).number
        )

    @property
    def offered(self) -> list[str]:
        """The cards that can be picked, activated or resolved next. Copies are offered once."""
        return sorted(action.card for action in self._actions("pick") + self._actions("activate"))

    @property
    def options(self) -> list[str | int]:
        """The answers that `choose` takes now."""
        return [_answer(action) for action in self._actions() if _answer(action) is not None]

    @property
    def can_decline(self) -> bool:
        return bool(self._actions("pass"))

    def can_play(self, card: str, area: str | None = None) -> bool:
        return bool(self._actions("play", card, area))

    def can_activate(self, card: str) -> bool:
        return bool(self._actions("activate", card))

    def notes(self, what: int | None = None, player: int | None = None) -> list[Noted]:
        return [n for n in self._log if what in (None, n.what) and player in (None, n.player)]

    # Answers.

    def play(self, card: str, area: str = "center", baton: bool = True) -> None:
        self._take("play", card, area)
        if self.game.state.prompt == Prompt.BATON:
            self._take("yes" if baton else "pass")

    def activate(self, card: str, area: str | None = None) -> None:
        """Use a card's activated ability, or choose it as the next trigger to resolve."""
        self._take("activate", card, area)

    resolve = activate

    def pick(self, *cards: str, area: str | None = None, theirs: bool | None = None) -> None:
        """Pick cards in turn. Leave out the last ones if the player has no other choice."""
        for card in cards:
            self._take("pick", card, area, theirs)

    def yes(self) -> None:
        self._take("yes")

    def decline(self) -> None:
        """Say no, or stop picking. Use `end_main` to end a main phase."""
        assert self.game.state.prompt != Prompt.MAIN, f"nothing to decline\n{self}"
        self._take("pass")

    def choose(self, answer: str | int) -> None:
        """A colour, "left", "their left", "you", "opponent", "top", "bottom", "active", "waiting",
        a number, or an option's index from 0."""
        found = [action for action in self._actions() if _answer(action) == answer]
        assert found, f"cannot choose {answer!r}\n{self}"
        self._advance(found[0].id)

    def end_main(self) -> None:
        assert self.game.state.prompt == Prompt.MAIN, f"not at a main phase\n{self}"
        self._take("pass")

    def set_lives(self, *cards: str) -> None:
        """At a live set: set these for the player to move. After the second, on to "turn_end"."""
        g = self.game.state
        assert g.step == Step.SET_DOWN, f"not at a live set\n{self}"
        self._to_set[g.actor] = list(cards)
        self._goal = (Step.SET, 1 - g.actor) if g.actor == g.first else (Step.TURN_END, 0)
        self._advance(self._passing_action())

    def perform(
        self, *cards: str, theirs: Sequence[str] = (), until: str = "turn_end", player: int = 0
    ) -> None:
        """Have player 0 set `cards` and player 1 `theirs`, from their hands, and go on to a stop.

        Player 1 draws a card in their normal phase on the way, and both draw for what they set.
        """
        self._to_set = [list(cards), list(theirs)]
        self.go_to(until, player)

    def go_to(self, stop: str, player: int = 0) -> None:
        """Go on to the next such stop; `player` says whose, for those before "verdict"."""
        g = self.game.state
        assert not g.prompt or self._at_phase(), f"answer first\n{self}"
        self._goal = STOPS[stop], player
        self._advance(self._passing_action() if g.prompt else flow.NO_ACTION, leaving=not g.prompt)

    def _actions(
        self,
        kind: str | None = None,
        card: str | None = None,
        area: str | None = None,
        theirs: bool | None = None,
    ) -> list[llgym.Action]:
        return [
            action
            for action in (self.legal_actions() if self.game.state.prompt else [])
            if kind in (None, action.kind)
            and card in (None, action.card)
            and area in (None, action.area)
            and theirs in (None, action.opponents)
        ]

    def _take(self, *wanted: Any) -> None:
        found = self._actions(*wanted)
        assert found, f"cannot {' '.join(str(word) for word in wanted if word)}\n{self}"
        self._advance(found[0].id)

    def _passing_action(self) -> int:
        """The way on through a main phase, a mulligan or a live set."""
        g = self.game.state
        if g.step == Step.SET_DOWN and self._to_set[g.actor]:
            card = self._to_set[g.actor].pop(0)
            found = self._actions("pick", card)
            assert found, f"player {g.actor} cannot set {card}\n{self}"
            return found[0].id
        return 0

    def _at_phase(self) -> bool:
        g = self.game.state
        return g.prompt == Prompt.MAIN or g.step in (Step.SET_DOWN, Step.REDRAW)

    def _advance(self, action: int, leaving: bool = False) -> None:
        g = self.game.state
        last_turn = g.turn + 2
        self._run(action, last_turn, leaving)
        while self._goal and not g.status and self._at_phase():
            self._run(self._passing_action(), last_turn)
        assert not g.fault and all(cards_are_in_place(p) for p in g.players)
        assert g.step <= Step.SET or g.step >= Step.MULLIGAN or not any(self._to_set), (
            "too many set"
        )

    def _run(self, action: int, last_turn: int, leaving: bool = False) -> None:
        """On to a question, a phase or the goal. `leaving` passes the stop that the table is at."""
        g, db = self.game.state, tables()
        steps: list[int] = []

        def before_step(step: int) -> None:
            assert g.turn <= last_turn, "the stop was never reached"
            if step == Step.SET_DOWN and steps[-1:] == [Step.SET]:  # an empty hand
                ask(g, g.actor, Prompt.CARDS, Purpose.SET, 1 << Answer.PASS)
                raise _Stopped
            goal, player = self._goal or (Step.TURN_END, 0)
            arrived = step == goal and (g.actor == player or goal >= Step.VERDICT)
            if arrived and (steps or not leaving):
                self._goal = None
                if goal > Step.SET:
                    raise _Stopped
            steps.append(step)

        def hear(what: int, player: int, slots: int, number: int, detail: int) -> None:
            if what == Note.STEPPING:
                before_step(number)
            elif what != Note.ONLY_ANSWER:
                cards = (self.me, self.them)[player].numbers(slots)
                self._log.append(Noted(what, player, cards, number, g.turn))
            elif self._at_phase():
                raise _Stopped

        try:
            with listening(hear):
                flow.advance(g, db, action)
        except _Stopped:
            refresh_values(g, db)


def _answer(action: llgym.Action) -> str | int | None:
    if action.kind == "area":
        return f"their {action.area}" if action.opponents else action.area
    return action.value

"""Plays trials on the uncompiled engine, with tables that hold one ability and a trial's cards."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from unittest import mock

from llgym import Card, CardError
from llgym.cards.card import COLOURS
from llgym.cards.catalogue import Catalogue, catalogue, official, use_catalogue
from llgym.cards.compiler.assembler import Assembler
from llgym.core.card_tables import CardEntry, CardTags, Tables
from llgym.core.codes import AREAS, Answer, Change
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.rules import advance
from llgym.engine.rules.decisions import is_legal
from llgym.engine.rules.setup import index_cards
from llgym.engine.rules.turn import take_step
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    PLAY_BLOCK,
    RIVAL_BLOCK,
    Fault,
    GameState,
    Prompt,
    Status,
    Step,
)
from llgym.engine.state.visibility import rival_slot
from llgym.game.actions import ENERGY_KINDS, legal_ids
from llgym.game.positions import read_position, vocabulary
from llgym.game.records import one_record
from tools.outcomes.trial import IDS, RUNS, THIS, Trial
from tools.outcomes.wording import Question, Reader, State, differences

BLANK = ""  # in place of a script: the card without the ability
MOST_QUESTIONS = 60
ANSWERS = (  # by action id
    *("no", "yes", *(f"option {number}" for number in range(1, 9)), *COLOURS),
    *("you", "opponent", "top", "bottom", *AREAS, *(f"their {area}" for area in AREAS)),
    *(*ENERGY_KINDS, *map(str, range(33))),
)


class Result(NamedTuple):
    asked: list[Question | str]
    state: State


class _Stopped(Exception):
    pass


@functools.cache
def _bearers_of_names() -> Catalogue:
    """Few enough cards to table quickly, which between them bear every name that scripts use."""
    bearers = {
        name: card
        for card in official().by_id.values()
        for name in (*card.groups, *card.units, *card.characters)
    }
    return Catalogue(list(set(bearers.values())))


class Bench(Assembler):
    """Compiles scripts for one card, each as its only ability. Play inside `with bench.open()`."""

    def __init__(self, card: Card) -> None:
        super().__init__(_bearers_of_names())
        self.card = replace(card, id=IDS[THIS], number=THIS)
        self.variants: dict[str, tuple[Card, bytes]] = {}
        self.cards = {}
        self.stop = Step.MAIN, 0
        self.trial: Any = None
        self.add_script(BLANK)

    @contextlib.contextmanager
    def open(self) -> Iterator["Bench"]:
        before = catalogue()
        group_bits = {group: 1 << number - 1 for group, number in self.groups.items()}
        with (
            mock.patch.object(one_record, "card_tables", lambda: self.memory),
            mock.patch.object(vocabulary, "group_bits", lambda: group_bits),
            mock.patch.object(advance, "take_step", self._step_or_stop),
        ):
            try:
                yield self
            finally:
                use_catalogue(before)

    def add_script(self, script: str) -> None:
        """Raises `CardError` if the language refuses it."""
        number = self.card.id
        self._table(replace(self.card, abilities=(script,) if script else ()))
        # Descriptions go on seeing the real card's abilities.
        card = replace(self.cards[number], abilities=self.card.abilities)
        self.variants[script] = card, bytes(self.tables.cards[number])

    def add_wrong(self, right: str, wrong: str) -> bool:
        """False if the language refuses it, or if it only rewords the added script `right`."""
        try:
            self.add_script(wrong)
        except CardError:
            return False

        def program(text: str) -> tuple[object, ...]:
            placed = self.compiled[text, True]
            bare = replace(placed.script, body=0, condition=0, trigger=0, if_unpaid=None)
            code = placed.body.instructions, placed.guard.instructions
            return bare, code, self.variants[text][0].units

        entries = [CardEntry.from_buffer_copy(self.variants[text][1]) for text in (right, wrong)]
        entries[0].first_ability = entries[1].first_ability
        return bytes(entries[0]) != bytes(entries[1]) or program(right) != program(wrong)

    def set_up(self, trial: Trial) -> None:
        """Raises `ValueError` if it is no position."""
        if trial == self.trial:
            return
        self.trial = None
        self.results: dict[str, Result] = {}
        self.cards = {self.card.id: self.card}
        for card in trial.props():
            self._table(card)
        self._use(BLANK)
        self._index()
        use_catalogue(Catalogue(list(self.cards.values())))
        labelled = {card.number: card for card in self.cards.values()}
        self.start = read_position(trial.position(labelled), 0)
        self.reader = Reader(GameState.from_buffer(self.start), self.tables)
        entry = self.tables.cards[self.card.id]
        self.indexed = {(entry.traits, entry.kinds): self.start}
        self.trial = trial

    def outcome(self, script: str) -> str:
        """How the trial goes with this script, beside how it goes with none."""
        return differences(self.reader, *self.play(BLANK), *self.play(script))

    def play(self, script: str) -> Result:
        if script not in self.results:
            self.results[script] = self._play(script)
        return self.results[script]

    def _play(self, script: str) -> Result:
        self._use(script)
        entry = self.tables.cards[self.card.id]
        traits = entry.traits, entry.kinds
        if traits not in self.indexed:
            self.indexed[traits] = bytearray(self.start)
            index_cards(self.tables, GameState.from_buffer(self.indexed[traits]).players[0])
        g = GameState.from_buffer_copy(self.indexed[traits])
        g.stale = Change.ALL
        self.asked: list[Question | str] = []
        self.preferred = list(self.trial.answers)
        for move in self.trial.moves:
            if move in RUNS:
                self._run(g, advance.NO_ACTION, RUNS[move][2], RUNS[move][1])
            else:
                self._act(g, move)
        if not self.trial.moves:
            self._run(g, advance.NO_ACTION, Step.MAIN, 0)
        return Result(self.asked, self.reader.read(g))

    def _table(self, card: Card) -> None:
        for name in card.characters or (card.name,):
            self.names.setdefault(name, len(self.names) + 1)
        self.cards[card.id] = card
        self.tables.cards[card.id] = CardEntry()
        self._add_card(card)
        for script, text in self.gained:
            self._add_ability(None, text, script)
        self.gained = []

    def _add_card(self, card: Card) -> None:
        self.next_gained = len(self.texts) + len(card.abilities)
        super()._add_card(card)

    def _index(self) -> None:
        for card in self.cards.values():
            self.tables.tags[card.id] = CardTags()
            self.add_tags(card)
        self.add_filters(self.filters.values())

    def _use(self, script: str) -> None:
        card, entry = self.variants[script]
        self.tables.cards[card.id] = CardEntry.from_buffer_copy(entry)
        if self.cards[card.id].units != card.units:  # `this counts as`
            self.cards[card.id] = card
            self._index()

    def _act(self, g: GameState, move: str) -> None:
        verb, label, *area = move.split()
        player = self.trial.owner_of(label)
        self._run(g, advance.NO_ACTION, Step.MAIN, player)
        block = ACTIVATE_BLOCK if verb == "activate" else PLAY_BLOCK + AREAS.index(area[0])
        slots = [slot for slot, name in enumerate(self.reader.labels[player]) if name == label]
        if g.step == Step.MAIN and not g.status:
            take_step(g, self.tables)
            for action in (64 * block + slot for slot in slots):
                if is_legal(g, action):
                    self.asked.append(f"can {move}")
                    return self._run(g, action, Step.MAIN, player)
            g.prompt = Prompt.NONE
        self.asked.append(f"cannot {move}")

    def _run(self, g: GameState, action: int, step: int, player: int) -> None:
        self.stop = step, player
        try:
            advance.advance(g, self.tables, action)
            while not g.status and len(self.asked) < MOST_QUESTIONS:
                advance.advance(g, self.tables, self._answer(g))
        except _Stopped:
            refresh_values(g, self.tables)
        except ValueError:  # a wrong script may ask for the impossible
            g.fault, g.status = Fault.BROKEN_INVARIANT, Status.OVER

    def _step_or_stop(self, g: GameState, db: Tables) -> None:
        step, player = self.stop
        if g.step == Step.TURN_END or (
            g.step == step and (g.actor == player or step == Step.VERDICT)
        ):
            raise _Stopped
        take_step(g, db)

    def _answer(self, g: GameState) -> int:
        """The first of the trial's unused answers that is on offer, or else the first but no."""
        if g.prompt == Prompt.MAIN or (g.step == Step.SET_DOWN and not self.preferred):
            return Answer.PASS
        offered = {self._name(g, action): action for action in reversed(legal_ids(g))}
        names = sorted(offered, key=lambda name: (name == "no", offered[name]))
        chosen = next((name for name in self.preferred if name in offered), None)
        if chosen:
            self.preferred.remove(chosen)
        elif g.step == Step.SET_DOWN:
            return Answer.PASS
        if g.prompt != Prompt.TRIGGER:  # whether the order is asked is the engine's affair
            self.asked.append(Question(g.to_move, tuple(names), chosen or names[0]))
        return offered[chosen or names[0]]

    def _name(self, g: GameState, action: int) -> str:
        block, slot = divmod(action, 64)
        if block == RIVAL_BLOCK:
            rival = 1 - g.to_move
            return self.reader.labels[rival][rival_slot(g.players[rival], slot)]
        return self.reader.labels[g.to_move][slot] if block else ANSWERS[action]

"""Targets that take a user's cards: ability scripts, and the files that hold them."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

import llgym
from llgym.backends import EngineError
from llgym.cards.card import FIRST_USER_ID, Card, read_cards
from llgym.cards.catalogue import Catalogue
from llgym.cards.compiler.assembler import Assembler
from llgym.engine.batch import Command
from llgym.engine.rules.advance import NO_ACTION
from tools.fuzz.cases import Target
from tools.fuzz.mutations import Texts, encoded
from tools.fuzz.playing import play_out, trial_batch

_GROUPS = "μ's|Aqours|Nijigasaki|Liella!|Hasunosora"
MEMBER = Card(1, "M", "member", "Mia", groups=("Suns",), cost=1, blades=2, hearts={"pink": 2})
LIVE = Card(2, "L", "live", "Hello", groups=("Suns",), score=1, needs={"any": 1})
FILE = """\
format = 1
[[card]]
id = 3500
number = "MY-1"
name = "Hana & Mia"
"""
MEMBER_KEYS = 'kind = "member"\ncost = 1\nblades = 1\nhearts = {pink = 1}\ngroups = ["Suns"]\n'
LIVE_KEYS = 'kind = "live"\nscore = 1\nneeds.any = 2\nyell = {draw = 1}\nunits = ["花"]\n'


class _OwnCards(Target):
    """The cards are compiled beside two plain ones, and a share of them is then played."""

    refusal = llgym.CardError

    def compiled(self, cards: list[Card]) -> Assembler:
        assembler = Assembler(Catalogue([MEMBER, LIVE, *cards]))
        assembler.assemble()
        return assembler

    def use(self, assembler: Assembler, rng: Random) -> None:
        if rng.random() < 0.2:
            own = list(assembler.cards)[-1]
            deck = (MEMBER.id,) * 20 + (LIVE.id,) * 10 + (own,) * 30
            batch = trial_batch(decks=((deck,), (deck,)), tables=assembler.memory)
            batch.seeds[:], batch.actions[:] = range(5), NO_ACTION
            batch.run(Command.DEAL, 1, 4)
            try:
                for _ in range(3):
                    play_out(batch)
            except EngineError as error:  # a capacity may run out, as long as it says so
                assert "too many" in str(error), error


class Scripts(_OwnCards):
    """The short official scripts come up most, since the time to parse one grows with it."""

    def __init__(self, folder: Path) -> None:
        scripts = {script for card in llgym.playable_cards() for script in card.abilities}
        texts = sorted({re.sub(_GROUPS, "Suns", script) for script in scripts})
        self._texts = Texts(texts, [len(text) ** -4 for text in texts])

    def damaged(self, rng: Random) -> Card:
        model, script = rng.choice([MEMBER, MEMBER, LIVE]), self._texts.damaged(rng)
        return replace(model, id=FIRST_USER_ID, number="X", abilities=(script,))

    def take(self, card: Card, rng: Random) -> Assembler:
        return self.compiled([card])


class CardFiles(_OwnCards):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        more = 'abilities = ["on enter: draw 1"]\npoints = 1\nunscripted = false\nname_ja = "花"\n'
        files = [FILE + MEMBER_KEYS, FILE + LIVE_KEYS, FILE + MEMBER_KEYS + more]
        self._texts = Texts(files, [2, 2, 1])

    def damaged(self, rng: Random) -> bytes:
        return encoded(self._texts.damaged(rng), rng)

    def take(self, data: bytes, rng: Random) -> Assembler:
        return self.compiled(read_cards(self.written(data)))

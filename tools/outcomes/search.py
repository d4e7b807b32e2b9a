"""Finds a few small trials that tell a script from its nearest wrong versions."""

import contextlib
import itertools
import random
import re
from collections.abc import Iterator

from llgym import Card
from tools.outcomes.bench import BLANK, Bench
from tools.outcomes.drafts import Drafter
from tools.outcomes.mutations import AMOUNT, sites
from tools.outcomes.near_misses import neighbours, smaller, tidied
from tools.outcomes.trial import Trial

MANY = 6  # so many wrong scripts pass only if part of the ability has yet to act


class Search:
    def __init__(self, card: Card, script: str, seed: str) -> None:
        self.bench, self.script = Bench(card), script
        self.rng = random.Random(seed)
        self.drafter = Drafter(card, script, self.rng)
        self.bench.add_script(script)
        self.kinds = {BLANK: AMOUNT}
        for site in sites(script):
            for wrong in site.scripts[:2]:
                if self.bench.add_wrong(script, wrong):
                    self.kinds[wrong] = site.kind
                    break
        self.missed = list(self.kinds)
        self.found: list[tuple[Trial, list[str]]] = []

    def run(self, stored: list[Trial], hints: list[Trial], patience: int) -> list[Trial]:
        """The trials to add to the stored ones. It gives up after so many fruitless tries."""
        with self.bench.open():
            for trial in stored:
                self._strike(self._caught(trial, self.missed))
            for trial in hints:
                if caught := self._caught(trial, self.missed):
                    self.found.append((trial, caught))
                    self._strike(caught)
            if stored or len(self.missed) > 1 or BLANK in self.missed or not hints:
                self._explore([*stored, *(trial for trial, _ in self.found)], patience)
            self._prune()
        return [trial for trial, _ in self.found]

    def _explore(self, bases: list[Trial], patience: int) -> None:
        near = [other for trial in bases for other in neighbours(trial)]
        tried = set(bases)
        fruitless = 0
        while self.missed and fruitless < patience * min(1 + len(self.missed) // 2, 5):
            if BLANK in self.missed or (len(self.missed) > MANY and self.rng.random() < 0.3):
                trial = self._busiest_draft()
            elif near:
                trial = near.pop(self.rng.randrange(len(near)))
            elif self.rng.random() < 0.65:
                trial = self.rng.choice(bases)
                for _ in range(self.rng.choice([1, 1, 2, 3])):
                    trial = self.drafter.vary(trial)
            else:
                trial = self.drafter.draft()
            fruitless += BLANK in self.missed or not near
            if trial in tried:
                continue
            tried.add(trial)
            if BLANK in self.missed and not self._caught(trial, [BLANK]):
                continue
            if caught := self._caught(trial, self.missed):
                small = tidied(self._shrunk(trial, caught))
                if caught := self._caught(small, caught):
                    self.found.append((small, caught))
                    self._strike(caught)
                    bases += [trial, small]
                    near += neighbours(small)
                    fruitless = 0

    def _busiest_draft(self) -> Trial:
        """Where the ability does the most, it shows the most wrong scripts."""

        def deeds(trial: Trial) -> int:
            with contextlib.suppress(ValueError):
                self.bench.set_up(trial)
                return len(re.findall(r"[;+]| to ", self.bench.outcome(self.script)))
            return -1

        drafts = min(2 + len(self.missed) // 3, 8)
        return max((self.drafter.draft() for _ in range(drafts)), key=deeds)

    def _strike(self, caught: list[str]) -> None:
        self.missed = [script for script in self.missed if script not in caught]

    def _differing(self, trial: Trial, scripts: list[str]) -> Iterator[bool]:
        try:
            self.bench.set_up(trial)
        except ValueError:
            yield from (False for _ in scripts)
            return
        right = self.bench.play(self.script)
        for script in scripts:
            wrong = self.bench.play(script)
            yield wrong != right and self.bench.outcome(script) != self.bench.outcome(self.script)

    def _caught(self, trial: Trial, scripts: list[str]) -> list[str]:
        return list(itertools.compress(scripts, self._differing(trial, scripts)))

    def _shrunk(self, trial: Trial, caught: list[str]) -> Trial:
        """Without whatever is not needed to catch these scripts."""
        if BLANK in caught:  # a script that aims elsewhere is caught wherever the right one acts
            idle = self.bench.play(BLANK)
            caught = [s for s in caught if self.kinds[s] == AMOUNT or self.bench.play(s) != idle]
        place = 0
        while less := next(itertools.islice(smaller(trial), place, None), None):
            differing = enumerate(self._differing(less, caught))
            lost = next((at for at, differs in differing if not differs), None)
            if lost is None:
                trial = less
            else:
                caught = [caught[lost], *caught[:lost], *caught[lost + 1 :]]
                place += 1
        return trial

    def _prune(self) -> None:
        """Drop each trial whose work the later ones do."""
        for trial, caught in list(self.found):
            at = [each for each, _ in self.found].index(trial)
            shares = []
            for other, others_caught in self.found[at + 1 :]:
                share = self._caught(other, caught) if caught else []
                shares.append((others_caught, share))
                caught = [script for script in caught if script not in share]
            if not caught:
                for others_caught, share in shares:
                    others_caught += share
                del self.found[at]

"""A better list, and the swaps that lead to it."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any

from llgym.analysis.answers.estimates import Difference, Estimate
from llgym.analysis.answers.result import Result, Row
from llgym.analysis.card_search import effects_of
from llgym.cards.card import Card
from llgym.cards.catalogue import card
from llgym.decks.deck import Deck
from llgym.text.words import Words


@dataclass(frozen=True)
class Swap:
    """Card numbers. `gain` is how much less the new list wins with this swap taken back."""

    removed: str
    added: str
    copies: int
    gain: Difference


@dataclass(frozen=True, repr=False)
class Improvement(Result):
    """The rates come from `games` games for each list, apart from the `searched` that found it."""

    kind = "improve"
    deck: Deck
    changes: tuple[Swap, ...]
    before: Estimate
    after: Estimate
    difference: Difference
    games: int
    searched: int

    @property
    def gain(self) -> float:
        return self.difference.value

    @property
    def interval(self) -> tuple[float, float]:
        return self.difference.low, self.difference.high

    def _findings(self, words: Words) -> list[str]:
        count = sum(swap.copies for swap in self.changes)
        blanks = {"before": self.before, "after": self.after, "gain": self.difference}
        keys = ["improved" if count else "not_improved"]
        if count and self.difference.low <= 0:
            keys.append("gain_is_loss" if self.difference.clear else "gain_is_noise")
        return [
            *(words.say("analysis", key, count=count, **blanks) for key in keys),
            words.say("analysis", "searched", searched=self.searched, games=self.games),
            *self._unmet(self.games, words),
        ]

    def _figures(self) -> dict[str, Any]:
        return {
            "deck": {"name": self.deck.name, "cards": self.deck.cards},
            "changes": [vars(swap) for swap in self.changes],
            "gain": self.difference,
        } | {name: getattr(self, name) for name in ("before", "after", "games", "searched")}

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        swaps = [
            {
                "copies": swap.copies,
                "removed": words.card(swap.removed),
                "added": words.card(swap.added),
                "gain": swap.gain,
                "why": _what_changes(card(swap.removed), card(swap.added), words),
            }
            for swap in self.changes
        ]
        cards = sorted(map(card, self.deck.cards), key=_place_in_the_curve)
        listed = [
            {"copies": self.deck.cards[c.number], "card": words.card(c.number)} for c in cards
        ]
        return {"swaps": swaps, "list": listed}


def pair_off(old: Deck, new: Deck) -> list[tuple[str, str, int]]:
    """Each card that left, with the card nearest to it in the curve that came, and the copies."""
    gone, come = Counter(old.cards) - Counter(new.cards), Counter(new.cards) - Counter(old.cards)

    def distance(pair: tuple[str, str]) -> int:
        return abs(_place_in_the_curve(card(pair[0])) - _place_in_the_curve(card(pair[1])))

    swaps = []
    for removed, added in sorted(product(gone, come), key=distance):
        if copies := min(gone[removed], come[added]):
            swaps.append((removed, added, copies))
            gone[removed] -= copies
            come[added] -= copies
    return swaps


def _place_in_the_curve(entry: Card) -> int:
    """Lives come long after every member."""
    return 1000 + (entry.score or 0) if entry.cost is None else entry.cost


def _what_changes(old: Card, new: Card, words: Words) -> str:
    parts = [
        words.say("analysis", "swap_stat", stat=words.term("stat", stat), old=was, new=now)
        for stat in ("cost", "blades", "score")
        if (was := getattr(old, stat)) != (now := getattr(new, stat))
    ]
    for part in ("hearts", "needs", "yell"):
        if (was := getattr(old, part)) != (now := getattr(new, part)):
            icons = {"old": words.icons(was), "new": words.icons(now)}
            parts.append(words.say("analysis", "swap_stat", stat=words.term("part", part), **icons))
    for key, has, lacks in (("swap_gains", new, old), ("swap_loses", old, new)):
        effects = [words.say("does", e) for e in effects_of(has) if e not in effects_of(lacks)]
        parts.append(words.say_if(effects, "analysis", key, what=words.listed(effects)))
    return words.listed(parts, "semicolon")

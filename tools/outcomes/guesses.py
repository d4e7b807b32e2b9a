"""Guesses from a script's words which cards, numbers and answers may matter to it."""

import random
import re
from collections.abc import Iterator

from llgym import Card
from llgym.cards.card import COLOURS
from llgym.core.codes import AREAS
from tools.outcomes.mutations import VOCABULARY
from tools.outcomes.trial import LIVE_PLACES

SIX = COLOURS[:6]
OPPONENT = r"oppos|opponent|both|either stage|facing|player"
# Words, and what they call for: the state of a member on the stage, or a fact about a player.
# N stands for a number, COLOUR for a colour and TEAM for a group or unit.
_STATES = {
    r"waiting(?! room| energy)|ready (?!(up to )?\d+ energy)|active(?! energy)": ["waiting"],
    r"moved": ["moved"],
    r"moved by": ["moved_by=[TEAM]"],
    r"entered|entries": ["entered"],
    r"cards readied": ["readied_by=[this]", "readied_by=[A]"],
    r"entered by baton": ["baton_touch"],
    r"energy under": ["energy_under=N"],
    r"base hearts|than (its|their) base|hearts of": ["gained.COLOUR=N"],
    r"blades|yell": ["gained.blades=N"],
    r"base cost|cost of this|this has cost|cheaper": ["gained.cost=N"],
    r"\[wild\]": ["gained.wild=1"],
}
_FACTS = {
    r"energy": ["energy=N", "active_energy=N", "energy=12", "active_energy=12", "active_energy=0"],
    r"entries": ["entries=N", "entered=[A]", "entered=[B]"],
    r"discarded from your live zone": ["left_live_zone=[A]", "left_live_zone=[B]"],
    r"turn number": ["turn=N"],
    r"deck refreshed": ["refreshed"],
    r"refreshes": ["filler=1"],
    r"cards in your deck": ["filler=N"],
    r"returned energy": ["energy_returned"],
    r"live zone entries": ["live_zone_entries=N"],
    r"readied": ["energy_readied_by=[TEAM]", "members_readied_by=[TEAM]"],
    r"surplus": ["surplus.total=N", "surplus.COLOUR=N"],
    r"last turn": ["last_result=failed"],
    r"live succeeded": ["result=succeeded_exactly", "result=succeeded"],
}
ABILITIES = {
    "enter": "on enter: draw 1",
    "live start": "on live start: draw 1",
    "live success": "on live success: draw 1",
    "activated": "activate: draw 1",
    "constant": "always: this gains [blade]",
}


class Guesser:
    def __init__(self, card: Card, script: str, rng: random.Random) -> None:
        self.card, self.script, self.rng = card, script, rng

    def says(self, words: str, text: str | None = None) -> bool:
        return bool(re.search(words, self.script if text is None else text))

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def traits(
        self, zone: str, description: str, live: bool, real: bool = False
    ) -> tuple[str, ...]:
        """Mostly those that the description asks for, and some that the rest of the script does."""
        traits: list[str] = []
        for text, share in ((description, 0.5 if real else 0.9), (self.script, 0.25)):
            if not real:
                traits += self.names(text, share)
                traits += self._printed(text, live, max(share, 0.6))
            if zone in AREAS:
                traits += self._called_for(_STATES, text, max(share, 0.35))
            elif zone in LIVE_PLACES and self.says("base score|has score|score of this", text):
                traits += [f"gained.score={self.rng.randint(1, 3)}"] * self.chance(share / 1.5)
        return merged(traits)

    def facts(self) -> tuple[str, ...]:
        facts = self._called_for(_FACTS, self.script, 0.7)
        if self.says("play this|baton|played|take over"):
            facts += ["energy=12", "active_energy=12"] * self.chance(0.6)
        if self.says(OPPONENT):
            facts += [f"their {fact}" for fact in self._called_for(_FACTS, self.script, 0.7)]
        return merged(facts)

    def answers(self) -> tuple[str, ...]:
        likely = [self.rng.choice("ABCD"), "no", "right", "center"]
        likely += [f"option {n}" for n in (2, 3)] * 3 * self.says("one of|either|answer|abilities")
        likely += ["no"] * 4 * self.says("don't|any number|up to")
        likely += ["opponent"] * 4 * self.says("a player") + ["bottom"] * self.says("or bottom")
        likely += [self._colour(self.script)] * 2 * self.says("that colour")
        likely += [str(self.number(self.script))] * 4 * self.says("a number|any amount|pay up to")
        return tuple(self.rng.choice(likely) for _ in range(self.rng.choice([0, 0, 1, 1, 2])))

    def count(self, text: str) -> int:
        numbers = [int(number) for number in re.findall(r"\b\d+", text)]
        if numbers and self.chance(0.8):
            return max(1, self.rng.choice(numbers) + self.rng.choice([0, 0, 1, 1, 2]))
        return self.rng.choice([1, 1, 2, 2, 3])

    def number(self, text: str, measure: str = "") -> int:
        """Near a number of the text, or near a share of it, or near the card's own."""
        stated = re.findall(rf"{measure} (?:is )?(\d+)|(\d+)(?: or \w+)?(?: base)? {measure}", text)
        numbers = [int("".join(found)) for found in stated] if measure else []
        if not numbers or self.chance(0.1):
            numbers = [int(number) for number in re.findall(r"\b\d+", text)] * 2 + [2, 3, 5]
            numbers += [getattr(self.card, measure, 0) or 1] * 3 if measure else []
        number = self.rng.choice(numbers)
        if self.says("total|plus", text) and self.chance(0.4):
            number = -(-number // self.rng.choice([2, 3]))
        return max(0, number + self.rng.choice([-1, 0, 0, 0, 0, 1]))

    def names(self, text: str, share: float) -> list[str]:
        found: dict[str, list[str]] = {}
        for token in VOCABULARY.tokens(text):
            if token.kind in ("group", "unit", "character", "quoted"):
                name = f"name={token.text[1:-1]}" if token.kind == "quoted" else token.text
                negated = text[: token.start].endswith("non-") and self.chance(0.6)
                found.setdefault(token.kind, []).extend([] if negated or "," in name else [name])
        return [self.rng.choice(names) for names in found.values() if names and self.chance(share)]

    def _printed(self, text: str, live: bool, share: float) -> Iterator[str]:
        def asks(words: str) -> bool:
            return self.says(words, text) and self.chance(share)

        hearts = "needs" if live else "hearts"
        if live and asks(r"score(?! until| for)(?<!\+\d score)"):
            yield f"score={self.number(text, 'score')}"
        if live and asks(r"fewer \[any\]"):
            yield "needs.any=6"
        if not live and asks(r"cost|cheaper"):
            yield f"cost={self.number(text, 'cost')}"
        if not live and asks(r"blades"):
            yield f"blades={self.number(text, 'blades')}"
        if asks(r"blade heart") and not (self.says("without|no ", text) and self.chance(0.7)):
            icons = re.findall(r"\[(\w+)\] blade heart", text) * 20
            yield f"yell.{self.rng.choice([*icons, *SIX, 'wild'])}=1"
        if asks(
            r"(with|the|total|more|fewer|\d|needs?) \[\w+\](?! (until|for|blade))|hearts|colour"
        ):
            for _ in range(self.rng.choice([1, 1, 2, 3])):
                yield f"{hearts}.{self._colour(text)}={self.number(text) or 1}"
        if asks(r"same name|different names?|name that|name other") and self.chance(0.4):
            yield f"name={self.rng.choice(['Twin', 'Twin', self.card.name])}"
        if asks(r"group|unit"):
            yield self.rng.choice(["μ's", "Aqours", "Liella!", *self.card.groups])
            yield self.rng.choice(["BiBi", "AZALEA", "CatChu!", *self.card.units])
        if asks(r"abilit") and not (self.says("without abilities", text) and self.chance(0.6)):
            named = [
                script
                for word, script in ABILITIES.items()
                if self.says(f"{word} (and|abilit)", text)
            ]
            script = self.rng.choice(named * 8 + list(ABILITIES.values()))
            yield from [f'"{script}"'] * (not live or "on live" in script)

    def _called_for(self, table: dict[str, list[str]], text: str, share: float) -> list[str]:
        fill = {
            "N": lambda: str(self.number(text)),
            "COLOUR": lambda: self._colour(text),
            "TEAM": lambda: self.rng.choice(self.names(text, 1) or ["μ's"]),
        }
        return [
            re.sub("|".join(fill), lambda found: fill[found[0]](), trait)
            for words, traits in table.items()
            if self.says(words, text)
            for trait in traits
            if self.chance(share if len(traits) < 3 else share / 2)
        ]

    def _colour(self, text: str) -> str:
        return self.rng.choice([colour for colour in COLOURS if f"[{colour}]" in text] * 9 + [*SIX])


def merged(traits: list[str]) -> tuple[str, ...]:
    """The first value of each key."""
    first: dict[str, str] = {}
    for trait in traits:
        first.setdefault(trait.partition("=")[0], trait)
    return tuple(first.values())

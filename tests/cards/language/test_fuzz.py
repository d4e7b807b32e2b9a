"""Scripts drawn at random from the templates are refused with a CardError, or play soundly."""

import random
import re

import pytest

from benchmarks.soak import play
from llgym import CardError
from llgym.backends.base import EngineError
from llgym.cards.catalogue import Catalogue
from llgym.cards.compiler.assembler import Assembler
from llgym.cards.language.grammar import PHRASES
from tests.cards.language.own_cards import CAST, playing_with, scripted

TOKENS = {
    "number": "0 1 1 1 2 2 3 99",
    "signed": "+1 -1 +99",
    "icon": "[pink] [red] [any] [wild] [blade]",
    "quoted": '"Hello"',
    "group": "Suns Moons",
    "unit": "Dawn Dusk",
    "character": "Ann Xia",
}


def _random_phrase(category: str, rng: random.Random, depth: int = 0) -> str:
    if category in TOKENS:
        return rng.choice(TOKENS[category].split())
    # The deeper it is, the more it prefers templates with few parts.
    templates = [phrase.template for phrase in PHRASES[category]]
    weights = [(1 + depth / 8) ** -template.count("{") for template in templates]
    template = rng.choices(templates, weights)[0]
    words = []
    for piece in re.sub(r"\[([^]]*)]", lambda m: m[1] * (rng.random() < 0.3), template).split():
        if piece[0] == "{":
            name, _, joiner = piece.strip("{*}").partition("+")
            count = ("*" not in piece) + (piece != f"{{{name}}}" and rng.random() < 0.25)
            words.append(
                f" {joiner} ".join(_random_phrase(name, rng, depth + 1) for _ in range(count))
            )
        else:
            words.append(rng.choice(piece.strip("<>").split("|")).replace("(s)", ""))
    return " ".join(filter(None, words))


def _accepted(rng: random.Random, tries: int) -> list[str]:
    scripts = []
    for _ in range(tries):
        script = "live " * (rng.random() < 0.2) + _random_phrase("ability", rng)
        assembler = Assembler(Catalogue([*CAST[:6], scripted(script)]))
        try:
            assembler.assemble()
        except CardError:
            continue
        scripts.append(script)
    return scripts


@pytest.mark.parametrize("seed", range(2))
def test_random_scripts(seed):
    scripts = _accepted(random.Random(seed), 600)
    assert 40 < len(scripts) < 400
    cards = [
        scripted(script, index)
        for index, script in enumerate([*scripts, "live always: nothing happens"])
    ]
    with playing_with(cards):
        for backend, games, batch in (("python", 1, 1), ("numba", 300, 64)):
            try:
                play(
                    games,
                    seed,
                    batch,
                    deck="random",
                    opponent_deck="random",
                    opponent="random",
                    backend=backend,
                    max_turns=15,
                )
            except EngineError as error:  # a capacity may run out, as long as it says so
                assert "too many" in str(error)

"""The chance to clear some lives, from a typed stage or a position."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from llgym.analysis.answers.deals import playable
from llgym.analysis.answers.estimates import Estimate, rate
from llgym.analysis.answers.pilot import Pilot, SetUp
from llgym.analysis.answers.result import Result, Row
from llgym.analysis.card_search import taken_from
from llgym.analysis.odds import cleared_in, is_setting, once_set
from llgym.analysis.workers import Progress
from llgym.cards.catalogue import card
from llgym.core.codes import AREAS, ENERGY_CARDS
from llgym.decks.choices import DeckChoice
from llgym.decks.deck import Deck
from llgym.game.game import Game
from llgym.text.words import Words
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message
from llgym.utils.printable import quoted

TRIALS, MOST_TRIALS = 10_000, 1_000_000
_SHARE = 2048
EMPTY_AREA = "-"


@dataclass(frozen=True, repr=False)
class LiveOdds(Result):
    """`chances` has, for each set of lives by their numbers, the chance that they all succeed."""

    kind = "live-odds"
    chances: dict[tuple[str, ...], Estimate]

    def _findings(self, words: Words) -> list[str]:
        lives, chance = next(iter(self.chances.items()))
        return [words.say("analysis", "clears", lives=words.names(lives), chance=chance)]

    def _figures(self) -> dict[str, Any]:
        return {"chances": [{"lives": n, "cleared": odds} for n, odds in self.chances.items()]}

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        rows = [
            {
                "lives": words.listed(words.grouped(map(words.card, lives))),
                "cleared": chance,
                "score": sum(card(number).score or 0 for number in lives),
            }
            for lives, chance in self.chances.items()
        ]
        return {"sets": rows}


class _Setting(NamedTuple):
    pilot: Pilot
    game: Game

    def set_up(self, job: tuple[tuple[str, ...], range]) -> SetUp[np.ndarray]:
        (lives, trials), game, picks = job, self.game.copy(), []
        for number in lives:
            if not is_setting(game, self.game.to_move):
                raise ValueError(Message("over_lives", count=len(lives)))
            picks.append(next(a.id for a in game.legal_actions() if a.card == number))
            game.step(picks[-1])
        seed = self.pilot.seed * MOST_TRIALS + trials.start
        records = once_set(self.game, picks, len(trials), seed)._records
        return records, lambda played: cleared_in(played, self.game.to_move)


def live_odds(
    source: DeckChoice | Game | Mapping[str, Any],
    stage: Sequence[str | None] = (),
    lives: Sequence[str] = (),
    *,
    hand: Sequence[str] = (),
    energy: int = 0,
    trials: int = TRIALS,
    agent: Any = "champion",
    seed: int = 0,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> LiveOdds:
    """The chance that lives pass the heart check, if they alone are set now.

    `source` is a deck, whose `stage`, `hand` and active `energy` are typed, or else a `Game` or a
    position, for its player to move. With no `lives`, each set of those in the hand is tried.
    """
    trials, pilot = whole_number("trials", trials, 1, MOST_TRIALS), Pilot.of(agent, seed)
    if not isinstance(source, Game | Mapping):
        source = playable(source)
        game = _typed(source, stage, lives, hand, energy)
    elif stage or hand or energy:
        raise ValueError(Message("position_alone"))
    else:
        source = source if isinstance(source, Game) else Game.from_position(source)
        game = _at_the_set(source)
    held = Counter(game.position()["players"][game.to_move].get("hand", []))
    in_hand = {number: copies for number, copies in held.items() if card(number).kind == "live"}
    if not in_hand:
        raise ValueError(Message("no_live"))
    sets = [tuple(entry.number for entry in taken_from(in_hand, lives, Message("lives_in_hand")))]
    if not lives:
        listed, sizes = sorted(Counter(in_hand).elements()), range(1, game.state.choice.left + 1)
        sets = list(dict.fromkeys(some for size in sizes for some in combinations(listed, size)))

    shares = [range(at, min(at + _SHARE, trials)) for at in range(0, trials, _SHARE)]
    jobs = [(chosen, share) for share in shares for chosen in sets]
    cleared: dict[tuple[str, ...], list[np.ndarray]] = {}
    with pilot.workers(num_threads, progress) as workers:
        results = pilot.map(workers, _Setting.set_up, _Setting(pilot, game), jobs, games=_SHARE)
        for result, (chosen, _) in zip(results, jobs, strict=False):
            cleared.setdefault(chosen, []).append(result)
    chances = {chosen: rate(np.concatenate(parts)) for chosen, parts in cleared.items()}
    ranked = sorted(chances.items(), key=lambda item: -item[1].value)
    typed = {"stage": stage, "lives": lives, "hand": hand, "energy": energy}
    recipe = pilot.recipe(workers, source=source, **typed, trials=trials)
    return LiveOdds(pilot.name, pilot.seed, dict(ranked), recipe=recipe)


def _typed(
    deck: Deck,
    stage: Sequence[str | None],
    lives: Sequence[str],
    hand: Sequence[str],
    energy: int,
) -> Game:
    """Every card of the deck that was not typed may be yelled."""
    left = Counter(deck.cards)

    def take(names: Sequence[str], kind: str = "") -> list[str]:
        among = {number: n for number, n in left.items() if kind in ("", card(number).kind)}
        cards = taken_from(among, names, Message(f"{kind or 'card'}s_of_deck"))
        left.subtract(entry.number for entry in cards)
        return [entry.number for entry in cards]

    if isinstance(stage, str) or not 0 < len(stage) <= len(AREAS):
        raise ValueError(Message("stage_size", given=quoted(stage)))
    areas = [*stage, *[None] * (len(AREAS) - len(stage))]
    members = [take([n], "member")[0] if n and n != EMPTY_AREA else None for n in areas]
    held = take(lives, "live") + take(hand)
    if not held:
        raise ValueError(Message("lives_wanted"))
    energy = whole_number("energy", energy, 0, ENERGY_CARDS)
    side = {"stage": members, "hand": held, "energy": energy, "deck": list(left.elements())}
    return Game.from_position({"phase": "live_set", "players": [side, {}]})


def _at_the_set(game: Game) -> Game:
    """The game once its mover has ended their main phase and picked nothing."""
    position, player = game.position(), game.to_move
    if game.done or game.phase not in ("main", "live_set") or "in_progress" in position:
        raise ValueError(Message("odds_phase"))
    if not position["players"][player].get("hand"):
        raise ValueError(Message("no_live"))
    return Game.from_position(position | {"phase": "live_set", "to_move": player, "picked": []})

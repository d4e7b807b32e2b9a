"""The decks and opponents that each game of an env is dealt, which a reset's options change."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from llgym.backends import Backend
from llgym.cards.card import FIRST_USER_ID
from llgym.cards.linker import added_cards
from llgym.core.card_tables import Ids
from llgym.decks.choices import pool_for
from llgym.engine.batch import Draw, Range
from llgym.envs.options import Options, listed_decks
from llgym.utils.checks import whole_number
from llgym.utils.warning import warn_caller

# The reset options, which are also the keys of `info` that say what was dealt.
DRAW_NAMES = {"deck": Draw.DECK, "opponent_deck": Draw.OPPONENT_DECK, "opponent": Draw.OPPONENT}
_FIRST_OPPONENT = 1  # the caller's own seat comes before


class ResetOptions:
    """Writes a backend's `ranges`. `reported` has the draws that this env's info reports."""

    def __init__(self, backend: Backend, options: Options) -> None:
        self._backend = backend
        self._own_cards = {card.id for card in added_cards()}
        self._opponents = options.opponent.listed
        self.reported = dict(DRAW_NAMES)
        if self._opponents:
            backend.ranges[:, Draw.OPPONENT, Range.FIRST] = _FIRST_OPPONENT
            backend.ranges[:, Draw.OPPONENT, Range.COUNT] = self._opponents
        else:
            del self.reported["opponent"]

    def change(self, options: Mapping[str, Any], selected: Any = None, batch: bool = False) -> None:
        """Take a reset's options for the selected games. If one is refused, nothing changes.

        In a `batch`, a list has an entry for each game. Otherwise it is a list to draw from.
        """
        if unknown := [name for name in options if name not in DRAW_NAMES]:
            known = ", ".join([*DRAW_NAMES, *["reset_mask"] * batch])
            warn_caller(
                f"reset ignores the unknown option {unknown[0]!r}; its options are {known}",
            )
        if len(unknown) == len(options):
            return
        backend = self._backend
        decks = [*backend.settings.decks[0], *backend.settings.decks[1]]
        ranges = backend.to_host(backend.ranges).copy()
        games = slice(None) if selected is None else backend.to_host(selected)
        for name in options.keys() & DRAW_NAMES:
            given = options[name]
            given = given.tolist() if isinstance(given, np.ndarray) else given
            each = batch and isinstance(given, list | tuple)
            if each and len(given) != backend.num_games:
                raise ValueError(
                    f"the reset option {name} takes one value, or a list with one for each of the "
                    f"{backend.num_games} games, not {len(given)}"
                )
            entries = given if each else [given]
            if name == "opponent":
                new = [self._opponent_range(entry) for entry in entries]
            else:
                new = _deck_ranges(name, entries, decks)
            ranges[games, DRAW_NAMES[name]] = np.broadcast_to(new, ranges[:, 0].shape)[games]
        self._put(decks, ranges)

    def _opponent_range(self, entry: Any) -> tuple[int, int, int]:
        if not self._opponents:
            raise ValueError("the reset option opponent needs an env made with a list of opponents")
        if entry is None:
            return _FIRST_OPPONENT, self._opponents, 0
        place = whole_number("the opponent's place in the list", entry, 0, self._opponents - 1)
        return _FIRST_OPPONENT + place, 1, place

    def _put(self, decks: list[Ids], ranges: np.ndarray) -> None:
        """Only the decks that some game may still draw are kept, so resets do not pile up."""
        backend, of_decks = self._backend, ranges[:, : Draw.OPPONENT]
        first, count = of_decks[..., Range.FIRST], of_decks[..., Range.COUNT]
        starts, stops = (
            np.bincount(r.ravel(), None, len(decks) + 1) for r in (first, first + count)
        )
        in_use = (starts - stops).cumsum() > 0
        first[...] = in_use.cumsum()[first] - 1
        kept = tuple(decks[row] for row in np.flatnonzero(in_use))
        pool = backend.settings.pool if backend.settings.pool[0] else pool_for(kept, None)
        ids = set().union(*kept, *pool)
        if any(id_ >= FIRST_USER_ID for id_ in ids - self._own_cards):
            raise ValueError("these decks need a card that was added after the env was made")
        backend.set_decks(kept, pool)
        backend.ranges[...] = backend.from_host(ranges)


def _deck_ranges(name: str, entries: list[Any], decks: list[Ids]) -> list[tuple[int, int, int]]:
    """A range for each entry, whose decks are appended to `decks` once however often it comes."""
    rows: dict[int, tuple[int, int]] = {}
    ranges = []
    for place, entry in enumerate(entries):
        if id(entry) not in rows:
            listed = listed_decks(name, entry)
            rows[id(entry)] = len(decks), len(listed)
            decks += listed
        ranges.append((*rows[id(entry)], 0 if isinstance(entry, list | tuple) else place))
    return ranges

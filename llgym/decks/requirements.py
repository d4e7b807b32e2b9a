"""Which other cards a card's abilities ask for, read from its compiled scripts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from llgym.core.card_tables import FILTER_BYTES, Tables
from llgym.core.codes import Does, Event, Fact, Flag, Stat
from llgym.core.opcodes import Op, Who

_COMPARISONS: dict[int, Any] = {
    Op.WHERE_AT_LEAST: np.greater_equal,
    Op.WHERE_AT_MOST: np.less_equal,
    Op.WHERE_ANY: lambda values, bits: values & bits != 0,
}
# What other cards must do to raise an event that an ability waits for.
_RAISED_BY = {
    Event.MOVE: Does.MOVES,
    Event.WAIT: Does.WAITS | Does.HINDERS,
    Event.ENERGY_ADDED | Event.ENERGY_PUT_UNDER | Event.ENERGY_RETURNED: Does.ENERGY,
}
_FED_BY = {Fact.ENERGY: Does.ENERGY, Fact.REFRESHED: Does.MILLS}


class Scripts:
    """The compiled scripts of some cards. A set of cards is a boolean for each of them."""

    def __init__(self, tables: Tables, ids: Sequence[int]) -> None:
        self._code = tables.code
        entries = [tables.cards[card_id] for card_id in ids]
        self._abilities = [
            tables.abilities[entry.first_ability : entry.first_ability + entry.ability_count]
            for entry in entries
        ]
        self._baton_filters = [entry.baton_filter for entry in entries]
        filters = np.asarray(tables.filters).reshape(-1, FILTER_BYTES)
        self._filters = np.unpackbits(filters, axis=1, bitorder="little")[:, ids] != 0
        values = np.array([entry.values[: Stat.SCORE + 1] for entry in entries])
        self._printed = dict(enumerate(values.T)) | {
            Stat.BASE_BLADES: values[:, Stat.BLADES],
            Stat.BASE_COST: values[:, Stat.COST],
            Stat.HEARTS: np.array([entry.hearts for entry in entries]),
            Stat.YELL_ICONS: np.array([entry.yell_icons for entry in entries]),
        }
        self._does = np.zeros(len(ids), np.int64)
        for index, abilities in enumerate(self._abilities):
            for ability in abilities:
                self._does[index] |= ability.does

    def doing(self, does: int) -> np.ndarray:
        """The cards whose scripts contain any of these `Does` bits."""
        return self._does & does != 0

    def requirements(self, index: int) -> list[np.ndarray]:
        """The different sets of your own cards that the card at `index` asks for."""
        found = [self._filters[self._baton_filters[index]]]
        for ability in self._abilities[index]:
            found += [self.doing(does) for on, does in _RAISED_BY.items() if ability.events & on]
            for address in filter(None, (ability.guard, ability.code)):
                found += self._asked_for(address)
        distinct = {cards.tobytes(): cards for cards in found if cards.any() and not cards.all()}
        return list(distinct.values())

    def _asked_for(self, address: int) -> Iterator[np.ndarray]:
        """A run of instructions that narrow a set of cards is one requirement."""
        everything = narrowed = self._filters[0]
        yours = True
        while True:
            step = self._code[address]
            address += 1
            if step.op == Op.FILTER:
                narrowed = narrowed & self._filters[step.arg]
            elif step.op in _COMPARISONS and step.arg in self._printed and not step.register:
                narrowed = narrowed & _COMPARISONS[step.op](self._printed[step.arg], step.constant)
            elif step.op == Op.WHERE_ANY and step.arg == Stat.FLAGS and step.constant == Flag.MOVED:
                yield self.doing(Does.MOVES)
            elif step.op not in (Op.REFRESH, *_COMPARISONS):
                if yours and narrowed is not everything:
                    yield narrowed
                narrowed = everything
            if step.op == Op.ZONE:
                yours = step.who != Who.OPPONENT
            elif step.op == Op.FACT and step.arg in _FED_BY and step.who != Who.OPPONENT:
                yield self.doing(_FED_BY[step.arg])
            elif step.op == Op.END:
                return

"""The values that each field of a record can hold, whatever the other fields say."""

import functools
from typing import Any

import numpy as np

from llgym.core.card_tables import MAX_ABILITIES, MAX_INSTRUCTIONS
from llgym.core.codes import (
    ALL_AREAS,
    ALL_SLOTS,
    COLOUR_COUNT,
    ENERGY_CARDS,
    MAX_CARD_ID,
    SLOTS,
    Change,
    EnergyJob,
    Flag,
    Pick,
    Purpose,
    Stat,
)
from llgym.core.primitives import LOW_63
from llgym.core.records import code_names
from llgym.engine.state import record
from llgym.engine.state.card_sets import owned
from llgym.engine.state.packed import card_ref
from llgym.engine.state.record import GAME_BYTES, NO_CARD, VALUE_LIMIT, GameState
from llgym.game.views import state_views

ANY_CARDS = owned(1, ALL_SLOTS)
LAST_TURN = 1 << 24
_LAST_REF = card_ref(1, SLOTS - 1)


class UnsoundError(ValueError):
    """A record is of no game that the engine can play."""


def require(holds: Any, problem: str) -> None:
    if not holds:
        raise UnsoundError(problem)


def _codes(codes: Any) -> tuple[int, int]:
    return 0, max(code_names(codes))


def _bits(codes: Any) -> tuple[int, int]:
    return 0, sum(code_names(codes))


# A field that is left out only ever goes into sums and comparisons.
# fmt: off
_RANGES = [
    (0, 1, """
        to_move first actor needs_check energy_player controller noted_player event_player
        episode.actor episode.scenario episode.opener episode.opening"""),
    (-1, 1, "winner"),
    (0, 2, "play.area energy_area"),
    (0, 3, "keepers placers"),
    (0, ALL_AREAS, "play.batons holder_area"),
    (0, SLOTS - 1, "source play.slot choice.order players.deck"),
    (NO_CARD, SLOTS - 1, "holder players.recent players.members.slot players.members.baton_from"),
    (0, SLOTS, "choice.left players.deck_size"),
    (0, ALL_SLOTS, """
        choice.candidates players.cards players.owner_knows players.rival_knows players.seen
        players.group_places players.group_cards players.used players.members.under
        players.members.readied_by"""),
    (0, ANY_CARDS, "choice.picked modifier_cards"),
    (0, LOW_63, "key legal log tries episode.seed episode.number players.history"),
    (0, LAST_TURN, "episode.first_turn episode.paid_turn"),
    (1, LAST_TURN, "turn"),
    (0, 999_999_999, "draws episode.steps episode.replies episode.rolls"),
    (0, MAX_CARD_ID, "players.ids players.members.card players.members.base_hearts"),
    (0, ENERGY_CARDS, """
        energy_left players.energy players.energy_deck players.loose_energy
        players.members.energy"""),
    (0, VALUE_LIMIT, """
        activations triggers.repeats players.yell_score players.members.base_blades
        players.members.base_cost players.members.baton_cost"""),
    (-VALUE_LIMIT, VALUE_LIMIT, """
        players.rules players.aura players.surplus players.members.values"""),
    (0, 127, "play.price"),
    (0, 1 << 15, "players.members.moved_by"),
    (0, COLOUR_COUNT - 1, "noted_colour"),
    (0, COLOUR_COUNT, "players.members.base_colour"),
    (0, Flag.SILENT - 1, "players.members.flags"),
    (0, Change.ALL, "stale watched"),
    (0, record.BLOCK_SIZE - 1, "answer_base"),
    (0, record.MAX_ORDERED, "choice.ordered"),
    (0, record.MAX_TRIGGERS, "trigger_count dormant_count"),
    (0, record.MAX_MODIFIERS, "lasting_count modifier_count"),
    (0, MAX_INSTRUCTIONS - 1, "pc"),
    (0, MAX_ABILITIES - 1, "ability triggers.ability"),
    (0, _LAST_REF, "triggers.source"),
    (-record.MAX_SUBJECTS, 1 + _LAST_REF, "triggers.subject"),
    (*_codes(record.Prompt), "prompt"),
    (*_codes(Purpose), "purpose"),
    (*_codes(record.Status), "status"),
    (*_codes(record.Step), "step"),
    (*_codes(record.Fault), "fault"),
    (*_codes(record.PlayStep), "play.step"),
    (*_codes(EnergyJob), "energy_job"),
    (0, Stat.HEARTS - 1, "modifier_stats"),
    (*_bits(Pick), "choice.flags"),
    (*_bits(record.TriggerFlag), "triggers.flags"),
]
# fmt: on


def check_ranges(g: GameState) -> None:
    for dtype, (lows, highs, names) in _bounds().items():
        values = np.frombuffer(g, dtype)  # type: ignore[call-overload]
        for at in ((values < lows) | (values > highs)).nonzero()[0]:
            raise UnsoundError(f"{names[at]} is {values[at]}")


@functools.cache
def _bounds() -> dict[np.dtype, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The least, the most and the field of each value, when a record is read as each type."""
    fields = {path: (low, high) for low, high, paths in _RANGES for path in paths.split()}
    tables: dict[np.dtype, Any] = {}
    for path, (low, high) in fields.items():
        probe = np.zeros((1, GAME_BYTES), np.uint8)
        field = functools.reduce(np.ndarray.__getitem__, path.split("."), state_views(probe))
        field[...] = 1
        at, limits = probe[0].view(field.dtype) != 0, np.iinfo(field.dtype)
        fresh = (np.full(len(at), each, field.dtype) for each in (limits.min, limits.max))
        lows, highs, names = tables.setdefault(field.dtype, (*fresh, np.empty(len(at), object)))
        lows[at], highs[at], names[at] = low, min(high, limits.max), path
    return tables

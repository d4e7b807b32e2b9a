"""Each field of a game's record shows in the `complete` observation, or is on a short list."""

import ctypes
import functools

import llgym
from llgym.core.codes import Fact, Stat
from llgym.engine.state.record import GameState
from tests.engine.test_observations import rare_games
from tests.support.sampled_games import sampled_games

# No observation may depend on these.
HIDDEN = {
    "key": "the shuffles to come",
    "draws": "the shuffles to come",
    "tries": "digests of whole games",
    "episode": "an environment's own counts",
    "turn_limit": "an environment's setting",
    "legal": "given as the action mask",
    "answer_base": "follows from the prompt",
    "fault": "raised as an error",
    **dict.fromkeys(
        ["stale", "needs_check", "watched", "dormant_count", "lasting_count"],
        "what is left to work out, or counts that follow from other fields",
    ),
    **dict.fromkeys(
        [
            "event",
            "event_player",
            "event_detail",
            "event_cards",
            "result",
            "checksums",
            "energy_player",
            "fetch_next",
            "fetch_limit",
        ],
        "working space, which means nothing at a decision",
    ),
    **dict.fromkeys(
        (f"players.{name}" for name in ["constants", "activated", "listeners", "remote"]),
        "follows from the list",
    ),
    **dict.fromkeys(
        (f"players.{name}" for name in ["oddly_priced", "at_lives", "listed"]),
        "follows from the list",
    ),
    **dict.fromkeys(
        (f"players.{name}" for name in ["list_score", "list_needs"]),
        "follows from the list",
    ),
}
# Each entry of these arrays is a fact of its own. In the others, every entry means the same.
BY_ENTRY = ("cards", "values", "aura", "rules", "surplus", "history", "energy", "used")


def leaves(layout, offset=0, path=""):
    """Each field's name, with the offset and type of every value that it has in a record."""
    for name, ctype in layout._fields_:
        start, length = offset + getattr(layout, name).offset, 1
        if issubclass(ctype, ctypes.Array):
            ctype, length = ctype._type_, ctype._length_
        for index in range(min(length, 16)):
            at = start + index * ctypes.sizeof(ctype)
            if issubclass(ctype, ctypes.Structure):
                yield from leaves(ctype, at, f"{path}{name}.")
            else:
                entry = f"[{index}]" if name in BY_ENTRY and length > 1 else ""
                yield f"{path}{name}{entry}", at, ctype


@functools.cache
def fields():
    found = {}
    for name, at, ctype in leaves(GameState):
        found.setdefault(name, []).append((at, ctype))
    return found


def is_hidden(name):
    return name in HIDDEN or name.partition(".")[0] in HIDDEN


def observed(record, viewer):
    """In plain Python, where a changed record that makes no sense can only raise."""
    return llgym.Game._of(record, llgym.backends.backend_class("python")).observe(
        viewer, "complete", "uint8"
    )


def changes(game, at, ctype):
    """Records with this value changed: a number by one or to 0, and a set by one card or all."""
    value = ctype.from_buffer_copy(game.state, at).value
    flips = [value & -value or 1, (1 << 60) - 1] if ctype is ctypes.c_int64 else [1, value]
    for flip in flips:
        record = bytearray(game.state)
        ctype.from_buffer(record, at).value ^= flip
        yield record


def shows(game, before, at, ctype):
    for record in changes(game, at, ctype):
        try:
            if (observed(record, game.to_move) != before).any():
                return True
        except (IndexError, ValueError):
            continue
    return False


@functools.cache
def subjects():
    games = [*rare_games(), *sampled_games(1)]
    return [(game, observed(bytes(game.state), game.to_move)) for game in games]


def test_every_field_that_is_not_on_the_list_shows():
    def found(places):
        # A game in which the field is in use is the likeliest to show it.
        trials = [(*subject, *place) for place in places[:4] for subject in subjects()]
        trials.sort(key=lambda t: not t[3].from_buffer_copy(t[0].state, t[2]).value)
        return any(shows(*trial) for trial in trials)

    shown = [name for name in fields() if not is_hidden(name)]
    assert {f"players.history[{Fact.REFRESHED}]", f"players.members.values[{Stat.COST}]"} < {*shown}
    assert [name for name in shown if not found(fields()[name])] == []


def test_no_field_on_the_list_shows():
    assert {name.partition(".")[0] for name in HIDDEN} <= {f.partition(".")[0] for f in fields()}
    for game, before in subjects():
        record = bytearray(game.state)
        for name in filter(is_hidden, fields()):
            for at, ctype in fields()[name]:
                ctype.from_buffer(record, at).value ^= 1
        assert (observed(record, game.to_move) == before).all(), game.prompt

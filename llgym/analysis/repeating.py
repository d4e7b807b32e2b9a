"""`llgym.repeat`: a result, made again from the recipe in its JSON."""

import base64
import itertools
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from llgym.agents import Agent, agent
from llgym.analysis.answers import result
from llgym.analysis.answers.compare import compare
from llgym.analysis.answers.hands import hand_odds
from llgym.analysis.answers.improve import improve
from llgym.analysis.answers.lives import live_odds
from llgym.analysis.answers.report import deck_report
from llgym.analysis.answers.review import review
from llgym.analysis.arena import results
from llgym.analysis.arena.round_robin import arena
from llgym.analysis.evaluation.evaluate import evaluate
from llgym.analysis.recipes import described, own_cards
from llgym.decks.deck import Deck
from llgym.replays.format import Replay
from llgym.utils.messages import Message, one_line, placed, reason
from llgym.utils.printable import printable
from llgym.utils.saving import read_within
from llgym.utils.version import __version__
from llgym.utils.warning import warn_caller

_LARGEST_FILE = 64 << 20
_MAKERS: dict[str, Callable[..., Any]] = {
    "llgym-arena": arena,
    "llgym-evaluation": evaluate,
    "llgym-compare": compare,
    "llgym-report": deck_report,
    "llgym-improve": improve,
    "llgym-hand-odds": hand_odds,
    "llgym-live-odds": live_odds,
    "llgym-review": review,
}


class _Recipe(msgspec.Struct):
    arguments: dict[str, Any]
    stopped_after: int | None
    own_cards: list[dict[str, Any]]


class _Saved(msgspec.Struct):
    format: str
    version: int
    llgym_version: str
    recipe: _Recipe | None = None


def repeat(saved: str | os.PathLike[str] | Mapping[str, Any], **changes: Any) -> Any:
    """Make an arena's result, an evaluation or an answer again, from its JSON or `to_dict()`.

    `changes` are arguments of the function that made it, such as `agent` for a player of your own.
    """
    try:
        make, recipe = _opened(saved)
        # Where the work runs is the caller's to say, never a file's.
        kept = recipe.arguments.keys() - changes.keys() - {"ray"}
        arguments = {name: _read(name, recipe.arguments[name]) for name in kept}
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        where = "" if isinstance(saved, Mapping) else saved
        raise ValueError(
            one_line(placed(where, Message("cannot_repeat", why=reason(error))))
        ) from None
    if last := recipe.stopped_after:
        done = itertools.count(1)
        arguments["progress"] = lambda share: next(done) >= last
    return make(**arguments | changes)


def _opened(given: str | os.PathLike[str] | Mapping[str, Any]) -> tuple[Callable, _Recipe]:
    if not isinstance(given, Mapping):
        given = msgspec.json.decode(read_within(Path(given).expanduser(), _LARGEST_FILE))
    saved = msgspec.convert(given, _Saved)
    if saved.format not in _MAKERS:
        raise ValueError(Message("other_file"))
    newest = (results if saved.format == "llgym-arena" else result).FORMAT_VERSION
    if saved.version != newest:
        raise ValueError(Message("stored_version", found=saved.version, newest=newest))
    if saved.recipe is None:
        raise ValueError(Message("no_recipe", release=saved.llgym_version))
    if saved.recipe.own_cards != own_cards():
        numbers = ", ".join(entry["number"] for entry in saved.recipe.own_cards) or "none"
        raise ValueError(Message("other_cards", numbers=numbers))
    if saved.llgym_version != __version__:
        made_by = printable(saved.llgym_version)
        warn_caller(f"llgym {made_by} made this result, so its figures may differ now")
    return _MAKERS[saved.format], saved.recipe


def _read(name: str, value: Any) -> Any:
    match value:
        case list():
            return [_read(name, item) for item in value]
        case {"type": "deck"}:
            return Deck(value["cards"], value["name"])
        case {"type": "agent", "source": str()}:
            return _agent(name, value)
        case {"type": "agent" | "function"}:
            raise ValueError(Message("player_missing", player=value["name"], name=name))
        case {"type": "replay"}:
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder) / "replay").write_bytes(base64.b64decode(value["base64"]))
                return Replay.load(path)
    return value


def _agent(name: str, then: dict[str, Any]) -> Agent:
    budget = {"rollouts": then["rollouts"]} if then["rollouts"] else {}
    player = agent(then["source"], then["seed"], greedy=then["greedy"], **budget)
    if described(player)["weights"] != then["weights"]:
        raise ValueError(Message("other_weights", player=then["source"], name=name))
    return player

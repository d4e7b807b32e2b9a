"""Plays a share of training games inside the engine, and turns its journal into samples.

It needs no torch, and its result depends on its arguments alone, so it can run anywhere.
"""

import ctypes
from typing import NamedTuple

import numpy as np

from llgym.agents.base import Agent
from llgym.agents.playing import play_out
from llgym.agents.records import column, wins_of
from llgym.backends import Backend, CompiledPolicy, Settings, backend_class
from llgym.backends.base import RANDOM
from llgym.core.codes import SLOTS
from llgym.engine.batch import Command
from llgym.engine.menu.features import Option, Situation
from llgym.engine.policies.network.layout import Journal, PackedNetwork
from llgym.engine.policies.opinion import ONE
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import GAME_BYTES, Status
from llgym.train.advantages import advantages

GAMES_A_SHARE = 128
MAX_TURNS, MAX_DECISIONS = 30, 600
DECISIONS_A_GAME, OPTIONS_A_DECISION = 200, 8  # room in the journal; about twice the mean
SITUATION, OPTION = np.dtype(Situation), np.dtype(Option)


class Share(NamedTuple):
    """Games in which the learner is player 0, and also player 1 if there is no `opponent`."""

    decks: np.ndarray  # (games, 2, 60) card ids
    opponent: CompiledPolicy | Agent | None  # an `Agent` answers from Python
    seed: int  # of the first game; the others count on from it


class RolloutSettings(NamedTuple):
    """What all the shares of an iteration have in common."""

    learner: CompiledPolicy
    gae_lambda: float
    keep_fraction: float
    backend: str | None


class Samples(NamedTuple):
    """Decisions to learn from. The options of each follow those of the one before."""

    situations: np.ndarray
    options: np.ndarray
    log_chances: np.ndarray  # of the actions taken
    advantages: np.ndarray
    targets: np.ndarray  # for the win chance
    weights: np.ndarray  # 1 over the chance with which each was kept


class Played(NamedTuple):
    samples: Samples
    wins: np.ndarray  # (games, 2): 1 for a win and 0.5 for a draw
    decisions: int
    ids: np.ndarray  # of the cards in the decks


def training_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**61, 2**62))  # smaller seeds are left for evaluation


def wins_in(share: Share, learner: CompiledPolicy, backend: str | None = None) -> np.ndarray:
    """Play the games without learning from them."""
    return _played_out(_dealt(share, learner, backend), share.opponent)


def _dealt(share: Share, learner: CompiledPolicy, backend: str | None) -> Backend:
    # An agent's seat is only a stand-in, whose suggestions are not taken.
    other = RANDOM if isinstance(share.opponent, Agent) else share.opponent or learner
    if not share.decks.all():
        raise ValueError("only decks of 60 cards can be dealt")
    settings = Settings(
        decks=((tuple(share.decks[0, 0]),), (tuple(share.decks[0, 1]),)),
        obs_mode="compressed",
        obs_dtype="uint8",
        max_turns=MAX_TURNS,
        max_steps=MAX_DECISIONS,
        seats=(learner, other),
        forgiving=True,
    )
    batch = backend_class(backend)(settings, len(share.decks))
    batch.seeds[:] = share.seed + np.arange(len(share.decks))
    dealt = np.ctypeslib.as_array(batch.batch.decks, (2, SLOTS))
    for game, decks in enumerate(share.decks):
        dealt[:] = decks
        batch.run(Command.DEAL, game, game + 1)
    return batch


class _Seat(Agent):
    """The learner, asked in its own batch, since the journal knows a game by its address."""

    def __init__(self, batch: Backend) -> None:
        super().__init__()
        self._batch = batch

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        games = self._batch.games
        self._batch.run(Command.SUGGEST)
        asked = (column(games, "status") == Status.PLAYING) & (column(games, "to_move") == 0)
        return self._batch.choices[asked]

    def _keys(self, records: np.ndarray) -> np.ndarray:
        return np.zeros(len(records), np.int64)


def _played_out(batch: Backend, opponent: CompiledPolicy | Agent | None) -> np.ndarray:
    def take(actions: np.ndarray) -> None:
        batch.actions[:] = actions
        batch.run(Command.ACT)

    if isinstance(opponent, Agent):
        play_out((_Seat(batch), opponent), batch.games, take, MAX_DECISIONS, forfeit=True)
    else:
        batch.actions[:] = NO_ACTION
        batch.run(Command.ROLLOUT)
    return wins_of(batch.games)


def play(rollout: RolloutSettings, share: Share) -> Played:
    count, random = len(share.decks), np.random.default_rng(share.seed)
    batch = _dealt(share, rollout.learner, rollout.backend)
    situations = np.empty(max(count * DECISIONS_A_GAME, MAX_DECISIONS), SITUATION)
    options = np.empty(len(situations) * OPTIONS_A_DECISION, OPTION)
    journal = Journal(
        situations.ctypes.data_as(ctypes.POINTER(Situation)),
        options.ctypes.data_as(ctypes.POINTER(Option)),
        situation_room=len(situations),
        option_room=len(options),
    )
    PackedNetwork.from_buffer(batch.seat_data[0]).journal = ctypes.addressof(journal)
    wins = _played_out(batch, share.opponent)
    situations, options = situations[: journal.situation_count], options[: journal.option_count]
    games = (situations["game"] - batch.games.ctypes.data) // GAME_BYTES
    whole = games >= 0
    if journal.situation_count == journal.situation_room:
        # Against an agent the games go on side by side, so a full journal may have cut any short.
        whole = games < (0 if isinstance(share.opponent, Agent) else games[-1])
    samples = _samples(situations, options, games, wins, whole, rollout, random)
    return Played(samples, wins, len(situations), np.unique(share.decks))


def _samples(
    situations: np.ndarray,
    options: np.ndarray,
    games: np.ndarray,
    wins: np.ndarray,
    whole: np.ndarray,
    rollout: RolloutSettings,
    random: np.random.Generator,
) -> Samples:
    if not len(situations):  # the opponent lost every game by its first action
        return Samples(situations, options, *np.zeros((4, 0), np.float32))
    firsts, players = situations["first_option"], situations["player"]
    logits = options["logit"] / ONE
    taken = logits[firsts + situations["chosen"]]
    log_chances = taken - np.log(np.add.reduceat(np.exp(logits), firsts))
    values = 1 / (1 + np.exp(-situations["value"] / ONE))

    # Each player's decisions are a trajectory of their own, as the other's values know other cards.
    order = np.argsort(2 * games + players, kind="stable")
    last = np.append(np.diff((2 * games + players)[order]) != 0, True)
    gains = np.empty(len(order), np.float32)
    gains[order] = advantages(
        (wins[games, players][order] * last)[:, None],
        np.append(values[order], 0)[:, None],
        last[:, None],
        gamma=1,
        gae_lambda=rollout.gae_lambda,
    )[:, 0]

    # Most of the gradient comes from few decisions: those in doubt, and followed by a surprise.
    interest = (abs(gains) + 0.02) * (1.25 - np.exp(log_chances))
    chances = np.minimum(rollout.keep_fraction * interest / interest.mean(), 1)
    if rollout.keep_fraction == 1:
        chances[:] = 1
    kept = whole & (random.random(len(chances)) < chances)
    numbers = log_chances, gains, values + gains, 1 / chances
    return Samples(
        rows_of(situations, np.flatnonzero(kept)),
        rows_of(options, np.flatnonzero(np.repeat(kept, situations["options"]))),
        *(each[kept].astype(np.float32) for each in numbers),
    )


def rows_of(records: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """NumPy copies whole records several times faster than it copies their fields."""
    return records.view(f"V{records.itemsize}").take(rows).view(records.dtype)


def joined(parts: list[Samples]) -> Samples:
    return Samples(
        *(
            np.concatenate([part.view(f"V{part.itemsize}") for part in field]).view(field[0].dtype)
            for field in zip(*parts, strict=True)
        )
    )

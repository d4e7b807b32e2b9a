"""What every agent shares: playing one `Game`, or a batch of games' records."""

import functools
import hashlib
import operator
from typing import Any

import numpy as np

from llgym.agents.records import column, legal_masks, record_of
from llgym.backends import Backend
from llgym.backends.base import checked_actions
from llgym.backends.registry import host_backend
from llgym.backends.scratch import scratch_batch
from llgym.engine.rules.decisions import is_legal
from llgym.engine.state.record import ACTION_COUNT, GAME_BYTES, GameState, Status
from llgym.game.actions import Action, describe_action
from llgym.game.describing import UNREADABLE
from llgym.game.game import Game
from llgym.game.records.seals import opened, sealed
from llgym.game.seeds import checked_seed

__all__ = ["Agent"]

BackendChoice = type[Backend] | str | None


class Agent:
    """A player for either seat. It decides from what the player to move may know.

    A subclass writes `act` or `act_batch`, and gets the other. Ours write `_choose`, and get both.
    Names with an underscore are for subclasses. They leave a user's subclass free to use any other.
    """

    _runs_users_code = False  # which may remember its earlier calls
    # For a subclass whose `__init__` does not call this one.
    _seed: int = 0
    _origin: tuple[str, Any] | None = None  # the name or path and the options that it was made from

    def __init__(self, seed: int = 0, backend: BackendChoice = None) -> None:
        if not any(map(self._writes, ("act", "act_batch", "_choose"))):
            raise TypeError(f"{type(self).__name__} needs a method act(game) or act_batch(records)")
        self._seed = checked_seed(seed)
        self._backend = host_backend(backend)

    def act(self, game: Game) -> Action:
        """An action for the player to move. Each call draws afresh from the agent's seed."""
        keys = np.array([self._random.integers(2**63)])
        return legal_action(self, game, self._choose(record_of(game), keys)[0])

    def act_batch(self, records: np.ndarray) -> np.ndarray:
        """An action id for each row of a vector env's `snapshot()`; 0 for a finished game.

        A game's draws follow from the agent's seed and that game's own seed and progress, so its
        action does not depend on the other rows or on earlier calls.
        """
        if getattr(records, "dtype", None) != np.uint8 or records.ndim != 2:
            raise ValueError(
                f"expected uint8 records of shape (n, {GAME_BYTES}), as snapshot() gives"
            )
        return self._act_on(opened(records, self._backend))

    def _act_on(self, records: np.ndarray) -> np.ndarray:
        actions = np.zeros(len(records), np.int64)
        playing = column(records, "status") == Status.PLAYING
        if playing.any():
            records = records[playing]
            if self._writes("act") and not self._writes("act_batch"):
                actions[playing] = self._ask_for_each(self, records)
            else:
                actions[playing] = self._choose(records, self._keys(records))
        return actions

    def probabilities(self, game: Game) -> dict[int, float] | None:
        """The chance that the agent's policy gives each legal action id, if it has a policy."""
        return None

    def win_chance(self, game: Game) -> float | None:
        """The chance that the player to move wins, from 0 to 1, if the agent has an estimate."""
        return None

    def evaluate_batch(self, games: Any) -> tuple[np.ndarray, np.ndarray]:
        """For a `GameBatch`: `probabilities` by action id, of shape (n, 448), and `win_chance`s.

        An agent with no policy gives 1 to its `act_batch`'s action, and one with no estimate gives
        NaN. A finished game gets zeros and NaN.
        """
        if not hasattr(games, "done") or not hasattr(games, "snapshot"):
            raise TypeError(f"expected a GameBatch, not {type(games).__name__}")
        records = opened(games.snapshot(), self._backend)
        policies, chances = np.zeros((len(records), ACTION_COUNT)), np.full(len(records), np.nan)
        if (playing := column(records, "status") == Status.PLAYING).any():
            policies[playing], chances[playing] = self._evaluate(records[playing])
        return policies, chances

    def _evaluate(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For games of which none is finished. Agents that can do better than one by one do."""
        policies = np.zeros((len(records), ACTION_COUNT))
        games = [Game._of(row, self._backend) for row in records]
        for policy, game in zip(policies, games, strict=True):
            for action, chance in (self.probabilities(game) or {}).items():
                policy[action] = chance
        if len(rows := np.flatnonzero(~policies.any(axis=1))):
            policies[rows, legal_actions(self, records[rows], actions_of(self, records[rows]))] = 1
        return policies, np.array([self.win_chance(game) for game in games], float)

    @functools.cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    @functools.cached_property
    def _backend(self) -> type[Backend]:
        return host_backend(None)

    def _writes(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(Agent, method)

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """An action for each game, none of them finished. `keys` are 63 random bits a game."""
        if not self._writes("act_batch"):
            raise NotImplementedError("Agent has no way of its own to choose an action")
        return actions_of(self, records)

    def _keys(self, records: np.ndarray) -> np.ndarray:
        return np.array([self._key(row) for row in records])

    def _key(self, record: np.ndarray) -> int:
        game = GameState.from_buffer(record.data)
        episode = game.episode
        moment = episode.seed, episode.number, episode.steps, episode.replies, game.turn, game.step
        digest = hashlib.sha256(repr((self._seed, moment)).encode() + bytes(game.legal)).digest()
        return int.from_bytes(digest[:8]) >> 1

    def _ask_for_each(self, player: Any, records: np.ndarray) -> np.ndarray:
        """What `player.act` answers, given a copy of each game."""
        chosen = (player.act(Game._of(row, self._backend)) for row in records)
        ids = np.array([getattr(action, "id", action) for action in chosen])
        return checked_actions(ids, len(records))

    def _loaded(self, records: np.ndarray, obs_dtype: str = "uint8", **settings: Any) -> Backend:
        """A scratch batch whose first games are these, each seen by its mover."""
        batch = scratch_batch(self._backend, len(records), obs_dtype=obs_dtype, **settings)
        batch.games[: len(records)] = records
        batch.players[: len(records)] = column(records, "to_move")
        return batch


def by_action(policy: np.ndarray, game: Game) -> dict[int, float]:
    """A row of `evaluate_batch`'s probabilities, as `probabilities` gives them."""
    legal = np.flatnonzero(legal_masks(record_of(game)))
    return dict(zip(legal.tolist(), policy[legal].tolist(), strict=True))


def actions_of(agent: Agent, records: np.ndarray) -> Any:
    """`act_batch` for rows of our own, which are sealed only if a user's code will see them."""
    if agent._writes("act_batch"):
        return agent.act_batch(sealed(records, agent._backend))
    return agent._act_on(records)


def is_stateless(agent: Agent) -> bool:
    """Whether its actions are known to depend on the games alone, so threads may share it."""
    return not (agent._runs_users_code or agent._writes("act") or agent._writes("act_batch"))


def backend_of(agent: Agent) -> type[Backend]:
    return agent._backend


def origin_of(agent: Agent) -> tuple[str | None, Any, int]:
    """The name or path and the options that it was made from, if any, and its seed."""
    source, options = agent._origin or (None, None)
    return source, options, options.seed if options else agent._seed


def name_of(player: Any) -> str:
    """What a player was asked for as; or else a function's name, or a class's without "Agent"."""
    if isinstance(player, Agent) and player._origin:
        return player._origin[0]
    player = getattr(player, "__wrapped__", player)
    named = getattr(player, "__name__", type(player).__name__)
    return named.strip("<>").removesuffix("Agent").lower() or "agent"


def legal_actions(
    agent: Agent, records: np.ndarray, chosen: Any, instead: int | None = None
) -> np.ndarray:
    """The ids that an agent chose in these games, with `instead` for an illegal one.

    Without `instead`, such an id raises an error that names the agent.
    """
    actions = checked_actions(np.asarray(chosen), len(records))
    legal = legal_masks(records)
    allowed = (actions >= 0) & (actions < ACTION_COUNT)
    allowed[allowed] = legal[allowed, actions[allowed]]
    if instead is not None:
        return np.where(allowed, actions.astype(np.int64), instead)
    for row in np.flatnonzero(~allowed):
        raise _illegal(agent, actions[row], legal[row])
    return actions


def legal_action(agent: Agent, game: Game, chosen: Any) -> Action:
    """The same for one game, from an `Action` or its id."""
    action = operator.index(getattr(chosen, "id", chosen))
    if not 0 <= action < ACTION_COUNT or not is_legal(game.state, action):
        raise _illegal(agent, action, game.action_mask())
    return describe_action(game.state, action)


def _illegal(agent: Agent, action: int, mask: np.ndarray) -> ValueError:
    if action == UNREADABLE and hasattr(agent, "answers"):
        return ValueError(
            f"the agent {name_of(agent)} gave a reply that names no one choice, which is not legal"
        )
    return ValueError(
        f"the agent {name_of(agent)} chose action {action}, which is not legal; "
        f"the legal ids were {np.flatnonzero(mask).tolist()}"
    )


def draw(weights: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """A column for each row, in proportion to its weights."""
    cumulative = weights.cumsum(axis=1)
    # In (0, 1], so that a column of weight 0 is never reached.
    share = 1 - (keys >> 10) / 2**53
    return (cumulative < share[:, None] * cumulative[:, -1:]).sum(axis=1)

"""What every interface is built on: a backend's games, with their opponent and their seeds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from llgym.backends.registry import host_backend
from llgym.core.primitives import LOW_63
from llgym.engine.batch import Command, Outcome
from llgym.envs.opponents import Replier
from llgym.envs.options import Options
from llgym.envs.replacements import ReplacementWatch
from llgym.envs.reset_options import ResetOptions
from llgym.game.following import tap_of
from llgym.game.game import Game
from llgym.game.records.seals import PickleHeader, open_pickle, pickle_header
from llgym.game.seeds import engine_seed
from llgym.game.telling import board_text
from llgym.text.words import Words, default_language
from llgym.utils.checks import whole_number

Seeds = int | Sequence[int | None] | None

CONTINUE = -1  # in place of a seed: go on to the stream's next game
# What the info of an episode's last step holds beside its return, by column of `outcomes`.
OUTCOME_COLUMNS = {
    "episode_length": Outcome.LENGTH,
    "score": Outcome.SCORE,
    "opponent_score": Outcome.OPPONENT_SCORE,
    "winner": Outcome.WINNER,
}


class Runner:
    def __init__(self, options: Options, num_games: int) -> None:
        self.backend = options.backend(options.settings, whole_number("num_envs", num_games, 1))
        self.render_mode = options.render_mode
        self.mask_in_obs, self.fixed_info = options.mask_in_obs, options.fixed_info
        self.reset_options = ResetOptions(self.backend, options)
        self.replacements = ReplacementWatch(self.backend)
        self.replier = None
        if options.opponent.players:
            self.replier = Replier(options.opponent.players, self.backend)
        if self.render_mode == "rgb_array" and self.backend.on_host:
            tap_of(self.backend).follow(0)
        self.seeded = False
        self.ready = False

    def __getstate__(self) -> tuple[PickleHeader, dict[str, Any]]:
        return pickle_header(), vars(self)

    def __setstate__(self, saved: tuple[PickleHeader, dict[str, Any]]) -> None:
        open_pickle("env", saved[0])
        vars(self).update(saved[1])

    def check_ready(self, reset: str = "reset") -> None:
        if not self.ready:
            cause = "the opponent failed in mid-step" if self.seeded else "no game has been dealt"
            raise ResetNeeded(f"{cause}: call {reset}() first")

    def reset(
        self,
        seed: Seeds,
        selected: Any = None,
        options: Mapping[str, Any] | None = None,
        batch: bool = False,
    ) -> None:
        """`options` and `batch` are as `ResetOptions.change` takes them."""
        self.backend.seeds[...] = self.backend.from_host(self.seeds(seed))
        if options:
            self.reset_options.change(options, selected, batch)
        self.backend.selected[...] = True if selected is None else selected
        self.backend.play(Command.RESET)
        self.seeded = self.ready = True
        self.reply()

    def step(self) -> None:
        """Play the actions that have been put in, and the opponent's replies."""
        self.backend.play(Command.STEP)
        if self.replier is not None:
            self.reply()
        self.replacements.note(self.backend.illegal)

    def seeds(self, seed: Seeds) -> np.ndarray:
        """One seed a game. A game given none goes on with its stream, or first gets a fresh one."""
        count = self.backend.num_games
        if np.isscalar(seed):
            return (np.arange(count) + engine_seed(seed)) & LOW_63
        seeds = np.full(count, CONTINUE)
        if not self.seeded:
            seeds = np.random.default_rng().integers(LOW_63, size=count)
        if seed is not None:
            listed = list(seed)  # type: ignore[arg-type]
            if len(listed) != count:
                raise ValueError(f"expected {count} seeds, one for each game, not {len(listed)}")
            for index, entry in enumerate(listed):
                if entry is not None:
                    seeds[index] = engine_seed(entry)
        return seeds

    def reply(self, start: int = 0, stop: int | None = None) -> None:
        if self.replier is not None:
            # If the opponent raises, the caller's next action must not be played in its seat.
            self.ready = False
            self.replier.reply(start, stop)
            self.ready = True

    def checked_ids(self, env_ids: Any) -> np.ndarray:
        ids = np.atleast_1d(env_ids)
        if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
            raise TypeError(f"env_ids must be a list of whole numbers, not {env_ids!r}")
        ids = ids.astype(np.int64)
        ordered, count = np.sort(ids), self.backend.num_games
        if ids.size and not 0 <= ordered[0] <= ordered[-1] < count:
            raise ValueError(f"env_ids must be from 0 to {count - 1}, not {env_ids!r}")
        if (ordered[1:] == ordered[:-1]).any():
            raise ValueError(f"env_ids names a game twice: {env_ids!r}")
        return ids

    def record(self, index: int) -> np.ndarray:
        self.check_ready()
        index = whole_number("the game's index", index, 0, self.backend.num_games - 1)
        return self.backend.to_host(self.backend.games[index])

    def game(self, index: int) -> Game:
        return Game._of(self.record(index), host_backend(type(self.backend)))

    def render(self, index: int, viewer: int | None = None) -> Any:
        """One game as `viewer` sees it; by default, the player who was last observed."""
        if self.render_mode is None:
            return None
        game, words = self.game(index), Words(default_language())
        if viewer is None:
            viewer = int(self.backend.players[index])
        if self.render_mode == "rgb_array":
            from llgym.render.picture import board_picture  # only pictures need Pillow

            last_step = tap_of(self.backend).last_step(index, bytes(game.state))
            return board_picture(game, viewer, last_step, words)
        frame = board_text(game.state, viewer, words)
        return print(frame) if self.render_mode == "human" else frame

"""The game as one of OpenSpiel's: `pyspiel.load_game("love_live")`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from llgym.decks.choices import deck_ids
from llgym.engine.state.record import ACTION_COUNT
from llgym.game.actions import describe_action, legal_ids
from llgym.game.game import Game, observed_size
from llgym.utils.checks import whole_number

try:
    import pyspiel
except ModuleNotFoundError as error:
    raise ImportError(
        "llgym.openspiel needs OpenSpiel: pip install '.[openspiel]' in llgym's checkout"
    ) from error

# A game opens with a chance node for each byte of its seed, which decides every shuffle.
SEED_BYTES = 4
_BYTE_OUTCOMES = [(byte, 1 / 256) for byte in range(256)]
PARAMETERS: dict[str, Any] = {
    "deck": "muse",
    "opponent_deck": "muse",
    "obs_mode": "standard",
    "max_moves": 2000,
}

GAME_TYPE = pyspiel.GameType(
    short_name="love_live",
    long_name="Love Live! Official Card Game",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=PARAMETERS,
)


class LoveLiveGame(pyspiel.Game):
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.options: dict[str, Any] = PARAMETERS | (params or {})
        for name in ("deck", "opponent_deck"):
            deck_ids(name, self.options[name])  # refuses a wrong deck now, and not at the deal
        self._size = observed_size(self.options["obs_mode"], "float32")
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTION_COUNT,
            max_chance_outcomes=len(_BYTE_OUTCOMES),
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=whole_number("max_moves", self.options["max_moves"], 1),
        )
        super().__init__(GAME_TYPE, info, params or {})

    def new_initial_state(self) -> "LoveLiveState":
        return LoveLiveState(self)

    def max_chance_nodes_in_history(self) -> int:
        return SEED_BYTES

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        private = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or (
            iig_obs_type and (not iig_obs_type.public_info or iig_obs_type.private_info != private)
        ):
            raise ValueError("love_live can only be observed as one player sees it")
        if iig_obs_type and iig_obs_type.perfect_recall:
            return _Recaller()
        return _Observer(self.options["obs_mode"], self._size)


class LoveLiveState(pyspiel.State):
    def __init__(self, game: LoveLiveGame) -> None:
        super().__init__(game)
        self._seed = b""
        self._game: Game | None = None
        self._moves_left = game.options["max_moves"]

    def game(self) -> Game:
        """A copy of the game as it stands, hidden cards included: what an llgym agent takes."""
        return self._dealt().copy()

    def current_player(self) -> int:
        if self._game is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self._game.to_move

    def is_terminal(self) -> bool:
        return self._game is not None and (self._game.done or not self._moves_left)

    def returns(self) -> list[float]:
        winner = None if self._game is None else self._game.winner
        return [0.0, 0.0] if winner is None else [1.0 - 2 * winner, 2.0 * winner - 1]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(_BYTE_OUTCOMES)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "LoveLiveState":
        """A world that `player` could believe. Its `history()` remains that of this one."""
        world = self.clone()
        world._game = self._dealt().determinize(player, int(sampler() * 2**53))
        return world

    def _legal_actions(self, player: int) -> list[int]:
        return legal_ids(self._dealt().state)

    def _apply_action(self, action: int) -> None:
        if self._game is not None:
            self._game.step(action)
            self._moves_left -= 1
            return
        self._seed += bytes([action])
        if len(self._seed) == SEED_BYTES:
            options = self.get_game().options
            self._game = Game(options["deck"], options["opponent_deck"], int.from_bytes(self._seed))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"seed byte {action}"
        if player != self.current_player() or action not in self._legal_actions(player):
            return f"action {action}"
        return describe_action(self._dealt().state, action).key

    def _dealt(self) -> Game:
        if self._game is None:
            raise ValueError("the cards have not been dealt: play the chance nodes first")
        return self._game

    def __str__(self) -> str:
        return f"seed {self._seed.hex()}" if self._game is None else str(self._game)


class _Observer:
    def __init__(self, obs_mode: str, size: int) -> None:
        self._obs_mode = obs_mode
        self.tensor = np.zeros(size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: LoveLiveState, player: int) -> None:
        self.tensor[:] = 0 if state._game is None else state._game.observe(player, self._obs_mode)

    def string_from(self, state: LoveLiveState, player: int) -> str:
        return "" if state._game is None else state._game.render(player)


class _Recaller:
    tensor = None
    dict: Any = {}  # noqa: RUF012

    def set_from(self, state: LoveLiveState, player: int) -> None:
        """There is no tensor with perfect recall."""

    def string_from(self, state: LoveLiveState, player: int) -> str:
        return "" if state._game is None else state._game.information_state(player)


pyspiel.register_game(GAME_TYPE, LoveLiveGame)

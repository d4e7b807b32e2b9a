"""Makes an `Agent` of a function from a prompt to a reply, such as a language model."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from llgym.agents.base import Agent, BackendChoice, legal_action
from llgym.agents.torch_models import is_torch_model
from llgym.game.actions import Action
from llgym.game.game import Game


def reads_text(player: Any) -> bool:
    """Whether a player takes a prompt, where other callables take observations and masks."""
    if not callable(player) or isinstance(player, type | Agent):
        return False
    if hasattr(player, "obs_mode") or is_torch_model(player):
        return getattr(player, "obs_mode", None) == "text"
    try:
        signature = inspect.signature(player)
        signature.bind("prompt")
    except (TypeError, ValueError):  # it needs more, or is compiled code with no signature
        return False
    try:
        signature.bind("obs", "mask")
    except TypeError:
        return True
    first = next(iter(signature.parameters.values()))
    return first.name == "prompt" or first.annotation in (str, "str")


class TextAgent(Agent):
    """Its player is given `game.describe`, in the language of its own `lang` if it has one."""

    _runs_users_code = True

    def __init__(
        self, player: Callable[[str], str], backend: BackendChoice = None, lang: str = "en"
    ) -> None:
        super().__init__(backend=backend)
        self.__wrapped__, self._lang = player, getattr(player, "lang", lang)

    def act(self, game: Game) -> Action:
        return legal_action(self, game, self.answers([game])[0])

    def answers(self, games: Iterable[Game]) -> np.ndarray:
        """An action id for each game, which is an illegal one where the reply names no choice."""
        shown = (game._description(game.to_move, self._lang) for game in games)
        return np.array([each.action_in(self.__wrapped__(each.text)) for each in shown], np.int64)

    def _ask_for_each(self, player: Any, records: np.ndarray) -> np.ndarray:
        """Records have no past to tell. Unlike `act`, this leaves an illegal id to the caller."""
        return self.answers(Game._of(record, self._backend) for record in records)

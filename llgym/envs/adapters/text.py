"""`LoveLiveText-v0`: one game whose observations and actions are strings."""

from typing import Any

from gymnasium.spaces import Text

from llgym.agents.text import TextAgent, reads_text
from llgym.engine.batch import Illegal
from llgym.envs.adapters.gym import LoveLiveEnv
from llgym.envs.infos import Info
from llgym.game.describing import UNREADABLE, Description
from llgym.game.following import Past
from llgym.game.game import Game
from llgym.text.words import Words
from llgym.utils.guard import one_thread
from llgym.utils.printable import quoted

LONGEST_TEXT = 1 << 20
_ADVICE = "A reply has one choice's number or text, in brackets or at its end."


class AnyText(Text):
    """`Text` must list its characters, but a reply or a card's name may have any."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= LONGEST_TEXT


class LoveLiveTextEnv(LoveLiveEnv):
    """The game for language models. docs/environments.md is the manual."""

    def __init__(self, lang: str = "en", **options: Any) -> None:
        Words(lang).say("seat", "you")  # an unknown language raises now
        if "opponent" in options:
            options["opponent"] = _in_language(options["opponent"], lang)
        super().__init__(**options)
        if self._games.backend.settings.menu or self._games.mask_in_obs:
            raise ValueError("the text env's observation is its text: leave out menu, mask_in_obs")
        self._lang, self._past = lang, Past(self._games.backend, 0)
        self._shown = Description("", [])
        self._games.replacements.advice = _ADVICE
        # A sample is short, however long a text may be.
        self.observation_space, self.action_space = (AnyText(80, min_length=0) for _ in range(2))

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        self._games.check_ready()
        chosen = self._shown.action_in(action)
        strict = self._games.backend.settings.illegal_action == Illegal.RAISE
        if strict and chosen == UNREADABLE and self._shown.choices:
            raise ValueError(f"the reply {quoted(action)} is not a legal action. {_ADVICE}")
        return super().step(chosen)

    @one_thread
    def game(self) -> Game:
        """A copy of the game as it stands, with its past and its hidden cards."""
        return self._past.game()

    def _observe(self, ended: bool) -> tuple[str, Info]:
        _, info = super()._observe(ended)
        self._shown = self._past.game()._description(int(info["player"]), self._lang)
        return self._shown.text, info | {"choices": tuple(c.text for c in self._shown.choices)}


def _in_language(opponent: Any, lang: str) -> Any:
    if isinstance(opponent, list | tuple):
        return [_in_language(each, lang) for each in opponent]
    return TextAgent(opponent, lang=lang) if reads_text(opponent) else opponent

"""A module for each row of `trainer.ALGORITHMS`, and what they are given."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from llgym.agents.adapted import is_player
from llgym.agents.base import name_of
from llgym.cluster import Cluster
from llgym.decks.deck import Deck
from llgym.train.common.resuming import BEST, LAST
from llgym.train.config import GameConfig, RunConfig

Config = TypeVar("Config")


@dataclass(frozen=True)
class Job(Generic[Config]):
    """What the user asked for."""

    algorithm: str
    run: RunConfig
    games: GameConfig
    config: Config
    make_collector: Callable[..., Any] | None
    cluster: Cluster | None = None
    network: Any = None  # a module of the user's own

    def __post_init__(self) -> None:
        games, folder = self.games, self.run.folder
        players = *games.opponents, games.evaluate_against, getattr(self.config, "teacher", None)
        written = [Path(folder, name) for name in (LAST, BEST)] if folder else []
        for player in (each for each in players if isinstance(each, str | os.PathLike)):
            path = Path(player).expanduser()
            if path.exists() and any(file.exists() and file.samefile(path) for file in written):
                raise ValueError(f"this run would write over {player}: play a copy of that file")

    @property
    def start_from(self) -> str | os.PathLike[str] | None:
        """A resumed run no longer needs the file that it began with."""
        if self.games.start_from and self.run.resume and self.run.folder:
            return Path(self.run.folder, LAST)
        return self.games.start_from

    def stored_settings(self, config_key: str) -> dict[str, Any]:
        """As plain JSON, with the algorithm's own under `config_key`."""
        sections = {"game": self.games, config_key: self.config}
        stored = {
            key: {name: _plain(value) for name, value in vars(section).items()}
            for key, section in sections.items()
        }
        return {"algorithm": self.algorithm, **stored}

    def require_one_opponent(self) -> None:
        if len(self.games.opponents) > 1:
            raise ValueError(
                f"{self.algorithm} takes one opponent; native-ppo and imitate take several"
            )


def _plain(value: Any) -> Any:
    """A deck is kept whole, as the envs take it back. Of a player, only its name can be kept."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, Deck):
        return asdict(value)
    return name_of(value) if is_player(value) else value

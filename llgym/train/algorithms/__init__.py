"""A module for each row of `trainer.ALGORITHMS`, and what they are given."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from llgym.cluster import Cluster
from llgym.train.config import GameConfig, RunConfig
from llgym.train.resuming import LAST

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

    @property
    def start_from(self) -> str | os.PathLike[str] | None:
        """A resumed run no longer needs the file that it began with."""
        if self.games.start_from and self.run.resume and self.run.folder:
            return Path(self.run.folder, LAST)
        return self.games.start_from

    def require_one_opponent(self) -> None:
        if len(self.games.opponents) > 1:
            raise ValueError(
                f"{self.algorithm} takes one opponent; native-ppo and imitate take several"
            )

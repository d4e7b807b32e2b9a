"""A module for each row of `trainer.ALGORITHMS`, and what they are given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from llgym.cluster import Cluster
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

    def require_one_opponent(self) -> None:
        if len(self.games.opponents) > 1:
            raise ValueError(
                f"{self.algorithm} takes one opponent; native-ppo and imitate take several"
            )

"""The settings of a training run, of its algorithm, and of the games that it plays.

Each field is also a flag of `llgym train`.
"""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta

from llgym.train.common.settings import (
    Amount,
    CheckedConfig,
    Count,
    Positive,
    Several,
    Share,
    Weight,
    Whole,
    setting,
)

__all__ = ["GRPOConfig", "GameConfig", "LeagueConfig", "PPOConfig", "RunConfig"]

# The share of the learning rate that is left, by the share of the budget that is spent.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda spent: 1.0,
    "linear": lambda spent: 1.0 - spent,
    "cosine": lambda spent: (1.0 + math.cos(math.pi * spent)) / 2,
}
# From Python, these may also hold what the environments take: decks, paths and agents.
Names = Annotated[Sequence[Any], Meta(min_length=1, description="a list of one or more names")]
Counts = Annotated[Sequence[Count], Meta(description="a list of whole numbers above 0")]
Fraction = Annotated[float, Meta(gt=0, le=1, description="above 0 and at most 1")]


@dataclass(frozen=True, kw_only=True)
class RunConfig(CheckedConfig):
    """What every algorithm shares. A step is one decision in one game.

    Give `steps`, `minutes` or both: the first to be spent ends the run, counting from its first
    start. Without a `folder`, nothing is written.
    """

    folder: str | os.PathLike[str] | None = setting(None, "for checkpoints and TensorBoard logs")
    steps: Amount | None = setting(None, "stop after this many decisions")
    minutes: Positive | None = setting(None, "stop after this long")
    learning_rate: Positive = setting(3e-4, "at the start")
    schedule: str = setting("linear", f"of the learning rate: {', '.join(SCHEDULES)}")
    max_grad_norm: Positive = setting(0.5, "clip gradients to this norm")
    evaluate_every: Amount = setting(100_000, "steps between evaluations")
    save_every: Amount = setting(100_000, "steps between checkpoints")
    patience: Amount | None = setting(None, "stop after this many evaluations without a new best")
    compile: bool = setting(False, "use torch.compile")
    seed: Whole = setting(0, "of the weights, the games and the sampling")
    resume: bool = setting(False, "go on from the folder's last checkpoint, with its options")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.steps is None and self.minutes is None:
            raise ValueError("a run needs a budget: give steps, minutes or both")
        if self.schedule not in SCHEDULES:
            raise ValueError(f"unknown schedule {self.schedule!r}; choose from {list(SCHEDULES)}")
        if self.resume and self.folder is None:
            raise ValueError("resume needs the folder of the run")


@dataclass(frozen=True, kw_only=True)
class GameConfig(CheckedConfig):
    """What a run on the card game plays, and with which network.

    Each opponent gets an equal share of the games. The score is the share of the evaluation's
    games that is won.
    """

    opponents: Names = setting(
        ("heuristic",),
        "an agent, a checkpoint, self (both seats) or pool (past checkpoints)",
        flag="--opponent",
    )
    decks: Names = setting(
        ("muse",), "names, files, random or constructed; both seats draw from them"
    )
    deck_weights: Counts = setting((), "how often each deck is drawn; 1 for those left out")
    mirrors: bool = setting(False, "give both seats the same deck in every game")
    live_reward: float | None = setting(
        None,
        "for each successful live gained on the opponent, where a win pays 1 "
        "(default: 0.25 for grpo, cards and mlp; otherwise 0)",
    )
    num_envs: Several = setting(512, "games played at once")
    network: str | None = setting(None, "menu, cards or mlp (default: menu, or cards with --width)")
    width: int = setting(192, "of the hidden layers of cards and mlp")
    obs_mode: str = setting("standard", "what the mlp reads")
    start_from: str | os.PathLike[str] | None = setting(
        None, "take the network and weights of this checkpoint, or of champion"
    )
    pool_size: Count = setting(8, "checkpoints in the pool")
    pool_every: Count = setting(500_000, "steps between additions to the pool")
    evaluate_against: str = setting("heuristic", "the opponent in evaluations")
    evaluation_games: Count = setting(256, "games in an evaluation")
    backend: str | None = setting(None, "the engine's backend")
    device: str = setting("cpu", "torch's device")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.network not in (None, "menu", "cards", "mlp"):
            raise ValueError(f"unknown network {self.network!r}; choose from menu, cards, mlp")
        if len(self.deck_weights) > len(self.decks):
            raise ValueError(f"deck_weights must be at most one a deck, not {self.deck_weights!r}")
        if self.evaluate_against in ("self", "pool"):
            raise ValueError(f"evaluation needs a fixed opponent, not {self.evaluate_against!r}")
        if self.num_envs < len(self.opponents):
            raise ValueError(f"num_envs must be at least one an opponent, not {self.num_envs}")


@dataclass(frozen=True, kw_only=True)
class ClippedConfig(CheckedConfig):
    """What the algorithms that take clipped policy-gradient steps share."""

    epochs: Count = setting(1, "passes over each batch of rollouts")
    clip_range: Positive = setting(0.2, "how far from 1 a probability ratio is still rewarded")
    entropy_bonus: Weight = setting(0.01, "the weight of the policy's entropy")


@dataclass(frozen=True, kw_only=True)
class SampledConfig(ClippedConfig):
    """What those that shuffle the decisions of whole games share."""

    keep_fraction: Fraction = setting(1.0, "the random share of decisions that is learnt from")
    minibatch_size: Count = setting(1024, "decisions in a gradient step")


@dataclass(frozen=True, kw_only=True)
class CriticConfig(ClippedConfig):
    """What those that learn a value share."""

    gae_lambda: Share = setting(0.9, "the decay of the advantage's trace")
    value_weight: Weight = setting(0.5, "the weight of the value loss")


@dataclass(frozen=True, kw_only=True)
class GRPOConfig(SampledConfig):
    """GRPO's own settings."""

    group_size: Several = setting(8, "games from each starting position; it must divide the games")
    horizon: Count | None = setting(None, "cut games after this many steps, and score them so")


@dataclass(frozen=True, kw_only=True)
class PPOConfig(CriticConfig):
    """The settings of "ppo", "native-ppo" and "imitate". A minibatch has a step of each game."""

    rollout_steps: Count = setting(32, "steps in each game between updates")
    gamma: Share = setting(1.0, "the discount")
    bfloat16: bool = setting(False, "multiply in 16 bits, on hardware made for it; not for ppo")
    teacher: Any = setting("heuristic", "the agent that imitate copies")


@dataclass(frozen=True, kw_only=True)
class LeagueConfig(SampledConfig, CriticConfig):
    """The settings of "league", which has defaults of its own."""

    entropy_bonus: Weight = 0.004
    gae_lambda: Share = 0.8
    keep_fraction: Fraction = 0.4
    minibatch_size: Count = 2048

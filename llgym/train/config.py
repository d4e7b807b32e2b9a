"""The settings of a training run, of its algorithm, and of the games that it plays."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

__all__ = ["GRPOConfig", "GameConfig", "PPOConfig", "RunConfig"]

# The share of the learning rate that is left, by the share of the budget that is spent.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda spent: 1.0,
    "linear": lambda spent: 1.0 - spent,
    "cosine": lambda spent: (1.0 + math.cos(math.pi * spent)) / 2,
}


@dataclass(frozen=True, kw_only=True)
class RunConfig:
    """What every algorithm shares. A step is one decision in one game.

    Attributes:
        folder: where checkpoints and TensorBoard logs go. None writes nothing.
        steps, minutes: the budgets. Give one or both; the first to be spent ends the run.
        schedule: how the learning rate falls as the budget is spent.
        evaluate_every, save_every: steps between evaluations, and between checkpoints.
        patience: stop after this many evaluations in a row without a new best score.
        compile: run the policy through `torch.compile`.
        resume: go on from the folder's last checkpoint. The budgets count from the first start.
    """

    folder: str | os.PathLike[str] | None = None
    steps: int | None = None
    minutes: float | None = None
    learning_rate: float = 3e-4
    schedule: str = "linear"
    max_grad_norm: float = 0.5
    evaluate_every: int = 100_000
    save_every: int = 100_000
    patience: int | None = None
    compile: bool = False
    seed: int = 0
    resume: bool = False

    def __post_init__(self) -> None:
        if self.steps is None and self.minutes is None:
            raise ValueError("a run needs a budget: give steps, minutes or both")
        if self.schedule not in SCHEDULES:
            raise ValueError(f"unknown schedule {self.schedule!r}; choose from {list(SCHEDULES)}")
        if self.resume and self.folder is None:
            raise ValueError("resume needs the folder of the run")
        _require_positive(self, "learning_rate", "max_grad_norm", "evaluate_every", "save_every")
        _require_positive(self, "steps", "minutes", "patience", optional=True)
        _require_whole(self, "seed", least=0)


@dataclass(frozen=True, kw_only=True)
class GRPOConfig:
    """GRPO's own settings.

    Attributes:
        group_size: games played from each starting position. It must divide `num_envs`.
        horizon: cut each game after this many steps and score it by its rewards so far.
        keep_fraction: the share of decisions, drawn at random, that is kept for the update.
        epochs: passes over each batch of rollouts.
        clip_range: how far an action's probability ratio may leave 1 and still be rewarded.
        entropy_bonus: the weight of the policy's entropy over the legal actions.
    """

    group_size: int = 8
    horizon: int | None = None
    keep_fraction: float = 1.0
    epochs: int = 1
    minibatch_size: int = 1024
    clip_range: float = 0.2
    entropy_bonus: float = 0.01

    def __post_init__(self) -> None:
        _require_whole(self, "group_size", least=2)
        _require_whole(self, "epochs", "minibatch_size", least=1)
        if self.horizon is not None:
            _require_whole(self, "horizon", least=1)
        _require_positive(self, "keep_fraction", "clip_range")
        if self.keep_fraction > 1:
            raise ValueError(f"keep_fraction must be at most 1, not {self.keep_fraction}")
        _require_share(self, "entropy_bonus", most=math.inf)


@dataclass(frozen=True, kw_only=True)
class PPOConfig:
    """The settings of "ppo", "native-ppo" and "imitate". A minibatch has a step of each game.

    Attributes:
        rollout_steps: steps in each game between updates.
        bfloat16: multiply in 16 bits, which suits hardware made for it. Not for "ppo".
    """

    rollout_steps: int = 32
    epochs: int = 1
    gamma: float = 1.0
    gae_lambda: float = 0.9
    clip_range: float = 0.2
    entropy_bonus: float = 0.01
    value_weight: float = 0.5
    bfloat16: bool = False

    def __post_init__(self) -> None:
        _require_whole(self, "rollout_steps", "epochs", least=1)
        _require_positive(self, "clip_range")
        _require_share(self, "gamma", "gae_lambda")
        _require_share(self, "entropy_bonus", "value_weight", most=math.inf)


@dataclass(frozen=True, kw_only=True)
class GameConfig:
    """What a run on the card game plays, and with which network.

    Attributes:
        opponents: each gets an equal share of the games. Beside the environments' opponents there
            is "pool": one of the last `pool_size` checkpoints, taken every `pool_every` steps.
        decks, deck_weights: both seats draw from these. Weights that are left out are 1.
        live_reward: paid for each successful live gained on the opponent; a win pays 1.
        start_from: a checkpoint, or "champion", whose network and weights the run starts with.
        evaluate_against, evaluation_games: the score is the share of these games that is won.
    """

    opponents: Sequence[str] = ("heuristic",)
    decks: Sequence[str] = ("muse",)
    deck_weights: Sequence[int] = ()
    live_reward: float = 0.25
    num_envs: int = 512
    network: str = "cards"
    width: int = 192
    obs_mode: str = "standard"
    start_from: str | os.PathLike[str] | None = None
    pool_size: int = 8
    pool_every: int = 500_000
    evaluate_against: str = "heuristic"
    evaluation_games: int = 256
    backend: str | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        for name in ("opponents", "decks"):
            if isinstance(listed := getattr(self, name), str) or not listed:
                raise ValueError(f"{name} must be a list of one or more names, not {listed!r}")
        weights = self.deck_weights
        if len(weights) > len(self.decks) or not all(isinstance(w, int) and w > 0 for w in weights):
            raise ValueError(
                f"deck_weights must be whole numbers above 0, at most one a deck, not {weights!r}"
            )
        if self.evaluate_against in ("self", "pool"):
            raise ValueError(f"evaluation needs a fixed opponent, not {self.evaluate_against!r}")
        _require_whole(self, "num_envs", least=max(2, len(self.opponents)))
        _require_whole(self, "pool_size", "pool_every", "evaluation_games", least=1)


# Each algorithm of `llgym train`, with the class of its own settings.
ALGORITHMS: dict[str, type[PPOConfig] | type[GRPOConfig]] = {
    "ppo": PPOConfig,
    "grpo": GRPOConfig,
    "native-ppo": PPOConfig,
    "imitate": PPOConfig,
}


def _require_share(config: object, *names: str, most: float = 1) -> None:
    for name in names:
        if not 0 <= (value := getattr(config, name)) <= most:
            bound = "0 or more" if most == math.inf else f"from 0 to {most}"
            raise ValueError(f"{name} must be {bound}, not {value}")


def _require_positive(config: object, *names: str, optional: bool = False) -> None:
    for name in names:
        value = getattr(config, name)
        if not ((optional and value is None) or (isinstance(value, Real) and float(value) > 0)):
            raise ValueError(f"{name} must be a number above 0, not {value!r}")


def _require_whole(config: object, *names: str, least: int) -> None:
    for name in names:
        value = getattr(config, name)
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")

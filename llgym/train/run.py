"""The life of a training run, whatever the algorithm: budget, evaluation, checkpoints."""

import math
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from time import monotonic, process_time
from typing import Any, Self

import numpy as np
import torch
from filelock import FileLock, Timeout

from llgym.agents.champion.weights import up_to_date
from llgym.agents.checkpoints import Checkpoint, CheckpointError
from llgym.train.common.interrupts import DeferredInterrupt
from llgym.train.common.reporting import Reporter
from llgym.train.common.resuming import BEST, LAST, scored_alike
from llgym.train.config import SCHEDULES, RunConfig
from llgym.train.torch_state import load_optimizer, load_weights, optimizer_arrays, weight_arrays
from llgym.utils.messages import Message

__all__ = ["NonFiniteError", "Progress", "Run"]

LOCK = "run.lock"
# Smaller seeds are left for evaluation, and some envs refuse larger ones.
TRAINING_SEEDS = (2**30, 2**31)


class NonFiniteError(FloatingPointError):
    """Training met a NaN or an infinity. No checkpoint holds it."""


def require_finite(name: str, value: float) -> None:
    if not math.isfinite(value):
        raise NonFiniteError(
            f"training stopped because {name} is {value}. Checkpoints already written are intact. "
            "Look for NaN or infinity in the observations and rewards, or lower the learning rate."
        )


@dataclass
class Progress:
    """How far a run has come, over all its starts."""

    steps: int = 0
    iterations: int = 0
    seconds: float = 0.0
    score: float | None = None
    best_score: float | None = None
    evaluations_since_best: int = 0


class Run:
    """Does all that surrounds an algorithm's iterations.

        with Run(config, policy, optimizer, observation_shape=shape, num_actions=n) as run:
            while run.stop_reason is None:
                ...  # collect and update
                run.advance(steps, {"train/loss": loss})

    `evaluate` scores the policy, higher being better. `metadata` is plain JSON that joins the
    config in each checkpoint. The algorithm applies the config's `seed`, `max_grad_norm` and
    `compile`; the run keeps the optimiser's learning rate on schedule.
    """

    def __init__(
        self,
        config: RunConfig,
        policy: torch.nn.Module,
        optimizer: torch.optim.Optimizer,
        *,
        observation_shape: tuple[int, ...],
        num_actions: int,
        evaluate: Callable[[Any], float] | None = None,
        metadata: Mapping[str, Any] | None = None,
        before_iteration: Callable[[Progress], None] | None = None,
    ) -> None:
        if config.patience is not None and evaluate is None:
            raise ValueError("patience counts evaluations, so it needs an evaluate function")
        self.progress = Progress()
        self._config = config
        self._policy = policy
        self._optimizer = optimizer
        self._observation_shape = observation_shape
        self._num_actions = num_actions
        self._evaluate = evaluate
        self._before_iteration = before_iteration or (lambda progress: None)
        self._saved_config = {**(metadata or {}), "run": asdict(config)}
        self._folder = None if config.folder is None else Path(config.folder)
        self._interrupt = DeferredInterrupt()
        self._stop_request: str | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if self._folder is not None:
                stack.callback(self._lock(self._folder).release)
                self._open_folder(self._folder)
            self._prepare_iteration()
            stack.enter_context(self._interrupt)
            self._reporter = Reporter(self._folder, self.progress.steps, self._spent())
            stack.callback(self._reporter.close)
            self._cleanup = stack.pop_all()
        # Once it has freed so large a block, glibc keeps a step's memory for the next step.
        np.empty(31 * 2**20, np.uint8)
        self._clock = monotonic()
        return self

    def __exit__(self, *error: Any) -> None:
        self._cleanup.__exit__(*error)

    @property
    def stop_reason(self) -> str | None:
        """None while the run goes on; then "budget", "patience" or "interrupt"."""
        if self._spent() >= 1:
            return "budget"
        if self.progress.evaluations_since_best >= (self._config.patience or math.inf):
            return "patience"
        return self._stop_request

    @property
    def learning_rate(self) -> float:
        """The scheduled rate for the coming iteration."""
        return self._config.learning_rate * SCHEDULES[self._config.schedule](self._spent())

    def seeds(self, count: int) -> list[int]:
        """Seed torch for the coming iteration, and give seeds for its games.

        Seeding each iteration afresh lets a resumed run repeat an unbroken one.
        """
        random = np.random.default_rng([self._config.seed, self.progress.iterations])
        torch.manual_seed(int(random.integers(2**63)))
        return random.integers(*TRAINING_SEEDS, size=count).tolist()

    def advance(self, steps: int, metrics: Mapping[str, float]) -> None:
        """Count an iteration of `steps` steps and log it; evaluate and save if either is due."""
        logged = {name: float(value) for name, value in metrics.items()}
        self._require_finite_state(logged)
        logged["train/learning_rate"] = self.learning_rate
        logged["time/steps_per_second"] = steps / max(self._count_time(), 1e-9)
        logged["time/cpu_seconds"] = process_time()
        self.progress.steps += int(steps)
        self.progress.iterations += 1

        def due(period: float) -> bool:
            return self.progress.steps // period > (self.progress.steps - steps) // period

        improved = False
        if self._evaluate and (due(self._config.evaluate_every) or self._spent() >= 1):
            logged["eval/score"] = self._score(self._evaluate)
            self._count_time()
            improved = self.progress.evaluations_since_best == 0
        # Signals take effect only here, so that a run never stops without having saved.
        if self._interrupt.pending is not None:
            self._stop_request = "interrupt"
        if self._folder is not None:
            if improved or self.stop_reason or due(self._config.save_every):
                self._save(self._folder / LAST, optimizer_arrays(self._optimizer))
            if improved:
                self._save(self._folder / BEST, {})
        self._reporter.report(self.progress.steps, self._spent(), logged)
        self._prepare_iteration()

    def _spent(self) -> float:
        steps = self.progress.steps / (self._config.steps or math.inf)
        time = self.progress.seconds / 60 / (self._config.minutes or math.inf)
        return min(max(steps, time), 1.0)

    def _count_time(self) -> float:
        before, self._clock = self._clock, monotonic()
        self.progress.seconds += self._clock - before
        return self._clock - before

    def _prepare_iteration(self) -> None:
        self._before_iteration(self.progress)
        for group in self._optimizer.param_groups:
            group["lr"] = self.learning_rate

    def _require_finite_state(self, metrics: Mapping[str, float]) -> None:
        for name, value in metrics.items():
            # Other figures may be NaN in a healthy run, as SB3's explained variance is.
            if name.endswith("loss"):
                require_finite(name, value)
        largest = [weight.detach().abs().max() for weight in self._policy.parameters()]
        require_finite("a weight of the policy", torch.stack(largest).max().item())

    def _score(self, evaluate: Callable[[Any], float]) -> float:
        was_training = self._policy.training
        self._policy.eval()
        with torch.no_grad():
            score = float(evaluate(self._policy))
        self._policy.train(was_training)
        require_finite("the evaluation's score", score)
        progress = self.progress
        progress.score = score
        if progress.best_score is None or score > progress.best_score:
            progress.best_score, progress.evaluations_since_best = score, 0
        else:
            progress.evaluations_since_best += 1
        return score

    def _save(self, path: Path, optimizer: dict[str, Any]) -> None:
        Checkpoint(
            weights=weight_arrays(self._policy),
            observation_shape=self._observation_shape,
            num_actions=self._num_actions,
            config=self._saved_config,
            progress=asdict(self.progress),
            optimizer=optimizer,
        ).save(path)

    def _lock(self, folder: Path) -> FileLock:
        """The system lets go of the lock when the process ends, however it ends."""
        if self._config.resume and not folder.is_dir():
            raise CheckpointError(f"cannot read the checkpoint {folder / LAST}: no such folder")
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise FileExistsError(Message("run_in_use", folder=folder)) from None
        return lock

    def _open_folder(self, folder: Path) -> None:
        if self._config.resume:
            self._resume(folder)
        elif (folder / LAST).exists() or (folder / BEST).exists():
            raise FileExistsError(Message("run_exists", folder=folder))
        for name in (LAST, BEST):
            for left_by_kill in folder.glob(f"{name}.*.partial"):
                left_by_kill.unlink()

    def _resume(self, folder: Path) -> None:
        last = up_to_date(Checkpoint.load(folder / LAST), folder / LAST)
        last.check_fits(self._observation_shape, self._num_actions)
        if last.progress.keys() != asdict(self.progress).keys():
            raise CheckpointError(f"{folder / LAST} does not record a run that can be resumed")
        best_score = self._best_score(folder / BEST)
        load_weights(self._policy, last.weights)
        load_optimizer(self._optimizer, last.optimizer)
        self.progress = replace(Progress(**last.progress), best_score=best_score)
        if self._evaluate and not scored_alike(last.config, self._saved_config):
            self._score(self._evaluate)
            if self.progress.evaluations_since_best == 0:
                self._save(folder / BEST, {})
            self.progress.evaluations_since_best = 0

    def _best_score(self, path: Path) -> float | None:
        """A kill can fall between the two writes, so the score to beat is the best file's own.

        One from another kind of evaluation is measured again, and the file brought up to date.
        """
        if not path.exists():
            return None
        best = up_to_date(Checkpoint.load(path), path)
        if not self._evaluate or scored_alike(best.config, self._saved_config):
            return best.progress.get("score")
        load_weights(self._policy, best.weights)
        score = self._score(self._evaluate)
        progress = best.progress | {"score": score, "best_score": score}
        replace(best, config=self._saved_config, progress=progress).save(path)
        return score

"""PPO straight on the native vector env, against several opponents at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from llgym.backends import backend_class
from llgym.envs.vector import LoveLiveVectorEnv
from llgym.train.adam import adam
from llgym.train.advantages import advantages
from llgym.train.algorithms import Job
from llgym.train.algorithms.setup import set_up
from llgym.train.config import PPOConfig
from llgym.train.descent import Figures, clipped_loss, descend, mean_figures
from llgym.train.distribution import legal_lists, masked_log_probs, pick, sample
from llgym.train.network import Network, network_run
from llgym.train.run import Progress


class Step(NamedTuple):
    """One decision in every game. Actions are columns of `legal`, which lists the legal ids."""

    inputs: Any
    legal: torch.Tensor
    filled: torch.Tensor
    actions: torch.Tensor
    log_probs: torch.Tensor


class Learner:
    """Plays envs with same-step autoreset, and says what to learn from each step."""

    def __init__(
        self, envs: Sequence[LoveLiveVectorEnv], network: Network, config: PPOConfig, compile: bool
    ) -> None:
        self._envs, self._network, self._config = envs, network, config
        self._outputs = torch.compile(network.outputs, dynamic=True) if compile else network.outputs
        self._device = next(network.parameters()).device
        self._ends = np.cumsum([env.num_envs for env in envs])

    def reset(self, seeds: Callable[[int], list[int]]) -> None:
        shares = np.split(np.array(seeds(self._ends[-1])), self._ends[:-1])
        results = [
            env.reset(seed=share.tolist()) for env, share in zip(self._envs, shares, strict=True)
        ]
        self._look(*zip(*results, strict=True))
        self._generator = torch.Generator(self._device).manual_seed(int(shares[0][0]))

    @torch.no_grad()
    def collect(self) -> tuple[list[Step], torch.Tensor, torch.Tensor]:
        """Play on, and return the steps with their normalised advantages and value targets."""
        config = self._config
        steps, values, players, rewards, ended = [], [], [], [], []
        for index in range(config.rollout_steps + 1):
            inputs, legal, filled = self._view
            log_probs, value = self._judge(inputs, legal, filled)
            values.append(value.numpy(force=True))
            players.append(self._players)
            if index == config.rollout_steps:
                break
            played = sample(log_probs, self._generator)
            learnt = self._lesson(legal, played)
            steps.append(Step(inputs, legal, filled, learnt, pick(log_probs, learnt)))
            shares = np.split(pick(legal, played).numpy(force=True), self._ends[:-1])
            results = [env.step(share) for env, share in zip(self._envs, shares, strict=True)]
            observations, paid, terminated, truncated, infos = zip(*results, strict=True)
            self._look(observations, infos)
            rewards.append(np.concatenate(paid))
            # A game that reaches a limit counts as a draw.
            ended.append(np.concatenate(terminated) | np.concatenate(truncated))
        gains = advantages(
            rewards,
            values,
            ended,
            players=players,
            gamma=config.gamma,
            gae_lambda=config.gae_lambda,
        )
        normalised = (gains - gains.mean()) / (gains.std() + 1e-8)
        return steps, self._tensor(normalised), self._tensor(gains + np.stack(values[:-1]))

    def loss(self, step: Step, gains: torch.Tensor, targets: torch.Tensor) -> Figures:
        log_probs, values = self._judge(step.inputs, step.legal, step.filled)
        figures = self._policy_loss(step, log_probs, gains)
        figures["value_loss"] = (values - targets).square().mean()
        figures["loss"] = figures["loss"] + self._config.value_weight * figures["value_loss"]
        return figures

    def _lesson(self, legal: torch.Tensor, played: torch.Tensor) -> torch.Tensor:
        """The actions that the loss is about."""
        return played

    def _policy_loss(self, step: Step, log_probs: torch.Tensor, gains: torch.Tensor) -> Figures:
        config, log_ratios = self._config, pick(log_probs, step.actions) - step.log_probs
        return clipped_loss(log_probs, log_ratios, gains, config.clip_range, config.entropy_bonus)

    def _judge(
        self, inputs: Any, legal: torch.Tensor, filled: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        with torch.autocast(self._device.type, torch.bfloat16, self._config.bfloat16):
            logits, values = self._outputs(inputs, legal)
        return masked_log_probs(logits, filled), values.float()

    def _look(self, observations: Sequence[np.ndarray], infos: Sequence[dict[str, Any]]) -> None:
        seen = observations[0] if len(observations) == 1 else np.concatenate(observations)
        masks = np.concatenate([info["action_mask"] for info in infos]).view(bool)
        inputs = self._network.inputs(torch.from_numpy(seen), torch.from_numpy(masks))
        self._view = inputs, *map(self._tensor, legal_lists(masks))
        self._players = np.concatenate([info["player"] for info in infos])

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)


def train(job: Job[PPOConfig], kind: type[Learner] = Learner) -> tuple[Network, Progress]:
    run_config, config = job.run, job.config
    if not backend_class(job.games.backend).on_host:
        raise ValueError(f"{job.algorithm} needs a backend on the CPU; grpo can stay on a GPU")
    network, options, opponents, run_options = set_up(job, "ppo")
    options |= {"autoreset_mode": "same_step", "copy": False}
    shares = np.array_split(range(job.games.num_envs), len(opponents))
    envs = [
        LoveLiveVectorEnv(len(share), opponent=opponent, **options)
        for share, opponent in zip(shares, opponents, strict=True)
    ]
    optimizer = adam(network.parameters())
    learner = kind(envs, network, config, run_config.compile)
    with network_run(run_config, network, optimizer, **run_options) as run:
        learner.reset(run.seeds)
        while run.stop_reason is None:
            steps, gains, targets = learner.collect()
            order = [at for _ in range(config.epochs) for at in torch.randperm(len(steps)).tolist()]
            history = [
                descend(
                    optimizer,
                    learner.loss(steps[at], gains[at], targets[at]),
                    run_config.max_grad_norm,
                )
                for at in order
            ]
            run.advance(gains.numel(), mean_figures(history) | _episode_metrics(envs))
    return network, run.progress


def _episode_metrics(envs: Sequence[LoveLiveVectorEnv]) -> dict[str, float]:
    """Those of the games against the first opponent."""
    log = envs[0].log()
    names = {"return": "episode_return", "length": "episode_length", "win_rate": "win_rate"}
    return {f"rollout/{name}": log[key] for name, key in names.items()} if log["episodes"] else {}

"""PPO straight on the native vector env, against several opponents at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.train.algorithms import Job
from llgym.train.algorithms.setup import set_up
from llgym.train.common.descent import Figures, adam, clipped_loss, descend, mean_figures
from llgym.train.common.distribution import Decisions, decisions_for, judge, pick, sample
from llgym.train.common.tensor_env import as_tensor, library_of
from llgym.train.config import PPOConfig
from llgym.train.network import Network
from llgym.train.run import Progress
from llgym.train.soap import SOAP

WEIGHT_DECAY = 0.02


class Step(NamedTuple):
    """One decision in every game."""

    seen: Decisions
    choices: torch.Tensor
    log_probs: torch.Tensor


class Learner:
    """Plays envs with same-step autoreset, and says what to learn from each step.

    With menus, and the envs on the network's device, nothing in it makes the host wait.
    """

    def __init__(
        self,
        envs: Sequence[LoveLiveVectorEnv],
        network: torch.nn.Module,
        config: PPOConfig,
        compile: bool,
    ) -> None:
        self._envs, self._network, self._config = envs, network, config
        self._outputs = torch.compile(judge, dynamic=True) if compile else judge
        self._device = next(network.parameters()).device
        self._sizes = [env.num_envs for env in envs]

    def reset(self, seeds: Callable[[int], list[int]]) -> None:
        shares = np.split(np.array(seeds(sum(self._sizes))), np.cumsum(self._sizes)[:-1])
        results = [
            env.reset(seed=share.tolist()) for env, share in zip(self._envs, shares, strict=True)
        ]
        self._library, self._env_device = library_of(results[0][0]), as_tensor(results[0][0]).device
        self._look(*zip(*results, strict=True))
        self._generator = torch.Generator(self._device).manual_seed(int(shares[0][0]))

    @torch.no_grad()
    def collect(self) -> tuple[list[Step], torch.Tensor, torch.Tensor]:
        """Play on, and return the steps with their normalised advantages and value targets."""
        config = self._config
        steps, values, rewards, going_on, same_mover = [], [], [], [], []
        for _ in range(config.rollout_steps):
            seen, players = self._seen, self._players
            log_probs, value = self._judge(seen)
            played = sample(log_probs, self._generator)
            steps.append(self._step(seen, played, log_probs))
            shares = seen.actions(played).to(self._env_device).split(self._sizes)
            results = [
                env.step(self._library.from_dlpack(share))
                for env, share in zip(self._envs, shares, strict=True)
            ]
            observations, paid, terminated, truncated, infos = zip(*results, strict=True)
            self._look(observations, infos)
            # A game that reaches a limit counts as a draw.
            going_on.append(~(self._joined(terminated) | self._joined(truncated)))
            same_mover.append(self._players == players)
            values.append(value)
            rewards.append(self._joined(paid))
        # A player's next value is that of their own next decision. The other player's values know
        # other cards, and nothing of what an action did to this hand.
        movers = self._judge(self._seen)[1]
        others, gains = -movers, torch.stack(values)
        for at in reversed(range(config.rollout_steps)):
            ahead = torch.stack([movers, others]) * going_on[at] * config.gamma
            movers, others = torch.where(same_mover[at], ahead, ahead.flip(0))
            gains[at] = rewards[at] + movers - values[at]
            movers, others = values[at] + config.gae_lambda * gains[at], others - rewards[at]
        normalised = (gains - gains.mean()) / (gains.std(correction=0) + 1e-8)
        return steps, normalised, gains + torch.stack(values)

    def loss(self, step: Step, gains: torch.Tensor, targets: torch.Tensor) -> Figures:
        log_probs, values = self._judge(step.seen)
        figures = self._policy_loss(step, log_probs, gains)
        figures["value_loss"] = (values - targets).square().mean()
        figures["loss"] = figures["loss"] + self._config.value_weight * figures["value_loss"]
        return figures

    def _step(self, seen: Decisions, played: torch.Tensor, log_probs: torch.Tensor) -> Step:
        """It holds the choices that the loss is about."""
        return Step(seen, played, pick(log_probs, played))

    def _policy_loss(self, step: Step, log_probs: torch.Tensor, gains: torch.Tensor) -> Figures:
        config, log_ratios = self._config, pick(log_probs, step.choices) - step.log_probs
        return clipped_loss(log_probs, log_ratios, gains, config.clip_range, config.entropy_bonus)

    def _judge(self, seen: Decisions) -> tuple[torch.Tensor, torch.Tensor]:
        with torch.autocast(self._device.type, torch.bfloat16, self._config.bfloat16):
            return self._outputs(self._network, seen)

    def _look(self, observations: Sequence[Any], infos: Sequence[dict[str, Any]]) -> None:
        seen = as_tensor(observations[0]) if len(observations) == 1 else _stacked(observations)
        masks = _stacked([info["action_mask"] for info in infos])
        self._seen, self._infos = decisions_for(self._network, seen, masks), infos
        self._players = self._joined([info["player"] for info in infos])

    def _joined(self, arrays: Sequence[Any]) -> torch.Tensor:
        return _stacked(arrays).to(self._device)


def _stacked(arrays: Sequence[Any]) -> torch.Tensor:
    """A copy of the envs' arrays, end to end."""
    return torch.cat([as_tensor(array) for array in arrays])


def train(job: Job[PPOConfig], kind: type[Learner] = Learner) -> tuple[torch.nn.Module, Progress]:
    run_config, config = job.run, job.config
    network, options, opponents, pool, *_ = setup = set_up(job, "ppo")
    options |= {"autoreset_mode": "same_step", "copy": False}
    shares = np.array_split(range(job.games.num_envs), len(opponents))
    envs = [
        pool.joins(LoveLiveVectorEnv(len(share), opponent=opponent, **options))
        for share, opponent in zip(shares, opponents, strict=True)
    ]
    weights = network.parameters()
    optimizer = adam(weights) if isinstance(network, Network) else SOAP(weights, 0, WEIGHT_DECAY)
    learner = kind(envs, network, config, run_config.compile)
    with setup.run(job, optimizer) as run:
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

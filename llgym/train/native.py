"""PPO and imitation straight on the native vector env, against several opponents at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from llgym.agents.builtin import HeuristicAgent
from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.train.advantages import advantages
from llgym.train.config import PPOConfig, RunConfig
from llgym.train.descent import Figures, clipped_loss, descend, mean_figures
from llgym.train.distribution import masked_log_probs, mean_entropy, pick, sample
from llgym.train.network import Network, network_run
from llgym.train.run import Progress

__all__: list[str] = []

# The share of an imitated policy that is spread over all legal actions, so that PPO can explore.
_SMOOTHING = 0.05


class _Step(NamedTuple):
    """One decision in every game. Actions are columns of `legal`, which lists the legal ids."""

    inputs: Any
    legal: torch.Tensor
    filled: torch.Tensor
    actions: torch.Tensor
    log_probs: torch.Tensor


def train(
    envs: Sequence[LoveLiveVectorEnv],
    network: Network,
    run_config: RunConfig,
    config: PPOConfig,
    *,
    imitate: bool,
    **run_options: Any,
) -> Progress:
    """Train on envs with same-step autoreset. Imitation labels the network's own games."""
    optimizer = torch.optim.Adam(network.parameters(), eps=1e-5, fused=True)
    learner = _Learner(envs, network, config, imitate, run_config.compile)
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
    return run.progress


class _Learner:
    def __init__(
        self,
        envs: Sequence[LoveLiveVectorEnv],
        network: Network,
        config: PPOConfig,
        imitate: bool,
        compile: bool,
    ) -> None:
        self._envs, self._network, self._config = envs, network, config
        self._teacher = HeuristicAgent() if imitate else None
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
    def collect(self) -> tuple[list[_Step], torch.Tensor, torch.Tensor]:
        """Play on, and return the steps with their normalised advantages and value targets."""
        config = self._config
        steps, values, players, rewards, ended = [], [], [], [], []
        for index in range(config.rollout_steps + 1):
            inputs = self._network.inputs(self._tensor(self._observations))
            legal, filled = map(self._tensor, _legal_lists(self._masks))
            log_probs, value = self._judge(inputs, legal, filled)
            values.append(value.numpy(force=True))
            players.append(self._players)
            if index == config.rollout_steps:
                break
            played = learnt = sample(log_probs, self._generator)
            if self._teacher is not None:
                labels = self._teacher.suggest(
                    np.concatenate([env.snapshot() for env in self._envs])
                )
                learnt = (legal == self._tensor(labels)[:, None]).byte().argmax(dim=1)
            steps.append(_Step(inputs, legal, filled, learnt, pick(log_probs, learnt)))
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

    def loss(self, step: _Step, gains: torch.Tensor, targets: torch.Tensor) -> Figures:
        config = self._config
        log_probs, values = self._judge(step.inputs, step.legal, step.filled)
        taken = pick(log_probs, step.actions)
        if self._teacher is None:
            figures = clipped_loss(
                log_probs, taken - step.log_probs, gains, config.clip_range, config.entropy_bonus
            )
        else:
            spread = (log_probs * step.filled).sum(dim=1) / step.filled.sum(dim=1)
            figures = {
                "loss": -torch.lerp(taken, spread, _SMOOTHING).mean(),
                "entropy": mean_entropy(log_probs),
                "agreement": (log_probs.argmax(dim=1) == step.actions).float().mean(),
            }
        figures["value_loss"] = (values - targets).square().mean()
        figures["loss"] = figures["loss"] + config.value_weight * figures["value_loss"]
        return figures

    def _judge(
        self, inputs: Any, legal: torch.Tensor, filled: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        with torch.autocast(self._device.type, torch.bfloat16, self._config.bfloat16):
            logits, values = self._outputs(inputs)
        return masked_log_probs(logits.gather(1, legal), filled), values.float()

    def _look(self, observations: Sequence[np.ndarray], infos: Sequence[dict[str, Any]]) -> None:
        self._observations = np.concatenate(observations)
        self._masks = np.concatenate([info["action_mask"] for info in infos])
        self._players = np.concatenate([info["player"] for info in infos])

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)


def _legal_lists(masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each game's legal ids, padded, and which are real. A softmax over all ids is far slower."""
    games, actions = np.divmod(np.flatnonzero(masks.view(bool)), masks.shape[1])
    counts = np.bincount(games, minlength=len(masks))
    filled = np.arange(counts.max()) < counts[:, None]
    legal = np.zeros(filled.shape, np.int64)
    legal[filled] = actions
    return legal, filled


def _episode_metrics(envs: Sequence[LoveLiveVectorEnv]) -> dict[str, float]:
    """Those of the games against the first opponent."""
    log = envs[0].log()
    names = {"return": "episode_return", "length": "episode_length", "win_rate": "win_rate"}
    return {f"rollout/{name}": log[key] for name, key in names.items()} if log["episodes"] else {}

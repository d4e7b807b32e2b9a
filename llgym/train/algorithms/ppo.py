"""SB3's MaskablePPO on the card game."""

from functools import partial

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from llgym.sb3 import make_vec_env
from llgym.train.algorithms import Job
from llgym.train.algorithms.setup import set_up
from llgym.train.config import PPOConfig
from llgym.train.maskable import NetworkHeads, NetworkPolicy
from llgym.train.run import Progress, require_finite


def train(job: Job[PPOConfig]) -> tuple[torch.nn.Module, Progress]:
    run_config, config = job.run, job.config
    job.require_one_opponent()
    if "self" in job.games.opponents:
        raise ValueError('SB3 cannot learn from both seats; for self-play with ppo, use "pool"')
    if config.bfloat16:
        raise ValueError("bfloat16 is for native-ppo and imitate")
    network, options, (opponent,), pool, *_ = setup = set_up(job, "ppo")
    envs = pool.joins(make_vec_env(job.games.num_envs, opponent=opponent, **options))
    model = MaskablePPO(
        NetworkPolicy,
        envs,
        n_steps=config.rollout_steps,
        batch_size=envs.num_envs,
        n_epochs=config.epochs,
        gamma=config.gamma,
        gae_lambda=config.gae_lambda,
        clip_range=config.clip_range,
        ent_coef=config.entropy_bonus,
        vf_coef=config.value_weight,
        max_grad_norm=run_config.max_grad_norm,
        device=next(network.parameters()).device,
    )
    model.policy.mlp_extractor = heads = NetworkHeads(network)  # type: ignore[assignment]
    model.policy.optimizer = optimizer = torch.optim.Adam(network.parameters(), eps=1e-5)
    optimizer.register_step_pre_hook(partial(_check_gradients, network))
    if run_config.compile:
        heads.compile(dynamic=True)
    model.set_logger(Logger(None, []))
    with setup.run(job, optimizer) as run:
        envs.seed(run.seeds(1)[0])
        model.lr_schedule = lambda _: run.learning_rate
        steps = config.rollout_steps * envs.num_envs
        while run.stop_reason is None:
            np.random.seed(run.seeds(1))  # SB3 shuffles with NumPy's global generator.
            model.learn(steps, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
            metrics = dict(model.logger.name_to_value)
            if episodes := model.ep_info_buffer:
                metrics["rollout/return"] = np.mean([episode["r"] for episode in episodes])
            run.advance(steps, metrics)
    return network, run.progress


def _check_gradients(network: torch.nn.Module, *_: object) -> None:
    """SB3 would go on, and fail later inside a distribution."""
    gradients = [weight.grad for weight in network.parameters() if weight.grad is not None]
    require_finite("the gradient's norm", torch.nn.utils.get_total_norm(gradients).item())

"""GRPO on the card game."""

import torch

from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.train import grpo
from llgym.train.algorithms import Job
from llgym.train.algorithms.setup import set_up
from llgym.train.config import GRPOConfig
from llgym.train.run import Progress


def train(job: Job[GRPOConfig]) -> tuple[torch.nn.Module, Progress]:
    job.require_one_opponent()
    network, options, (opponent,), pool, run_options, _ = set_up(job, "grpo")
    options |= {"num_envs": job.games.num_envs, "opponent": opponent, "copy": False}
    collector = job.make_collector(options, network, job.config) if job.make_collector else None
    envs = None if collector else pool.joins(LoveLiveVectorEnv(**options))
    progress = grpo.train(envs, network, job.run, job.config, collector=collector, **run_options)
    return network, progress

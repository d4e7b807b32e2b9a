"""Train Tianshou's DQN on menus, against the heuristic. The mask leaves out repeated rows."""

import argparse

import gymnasium as gym
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import llgym  # noqa: F401

GAMES = 8


def make_env() -> gym.Env:
    env = gym.make(
        "LoveLive-v0",
        menu=True,
        mask_in_obs=True,
        fixed_info=True,
    )

    def rename(parts):  # Tianshou looks for these two names
        return {"obs": parts["observation"], "mask": parts["action_mask"]}

    space = gym.spaces.Dict(rename(env.observation_space))
    return gym.wrappers.TransformObservation(env, rename, space)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=60_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=400, help="games in each evaluation")
    args = parser.parse_args()
    torch.set_num_threads(1)

    training, testing = (DummyVectorEnv([make_env] * GAMES) for _ in range(2))
    policy = DiscreteQLearningPolicy(
        model=Net(state_shape=768, action_shape=8, hidden_sizes=[128]),
        action_space=training.action_space[0],
        eps_training=0.1,
    )
    dqn = DQN(
        policy=policy,
        optim=AdamOptimizerFactory(lr=5e-4),
        n_step_return_horizon=8,
        target_update_freq=100,
    )
    buffer = VectorReplayBuffer(args.steps, GAMES)
    dqn.run_training(
        OffPolicyTrainerParams(
            training_collector=Collector(dqn, training, buffer, exploration_noise=True),
            test_collector=Collector(dqn, testing),
            max_epochs=1,
            epoch_num_steps=args.steps,
            collection_step_num_env_steps=16 * GAMES,
            update_step_num_gradient_steps_per_sample=0.05,
            test_step_num_episodes=args.games,
            show_progress=False,
        )
    )


if __name__ == "__main__":
    main()

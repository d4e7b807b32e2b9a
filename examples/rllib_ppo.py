"""Train RLlib's PPO on menus, against the heuristic or in self-play through PettingZoo."""

import argparse
import time

import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune import register_env

import llgym
from llgym.train.network import MenuNetwork

UNSEEN_SEED = 10**7


class MenuModule(TorchRLModule, ValueFunctionAPI):
    """Any torch module from menus to (logits, values) can take the place of `MenuNetwork`."""

    def setup(self) -> None:
        self.network = MenuNetwork()

    def _forward(self, batch: dict, **kwargs) -> dict:
        logits, values = self.network(batch[Columns.OBS]["observation"])
        logits = logits.masked_fill(batch[Columns.OBS]["action_mask"] == 0, -1e9)
        # PPO hands the embeddings back to `compute_values`, which saves a second pass.
        return {Columns.ACTION_DIST_INPUTS: logits, Columns.EMBEDDINGS: values.flatten()}

    def compute_values(self, batch: dict, embeddings: torch.Tensor | None = None) -> torch.Tensor:
        return self._forward(batch)[Columns.EMBEDDINGS] if embeddings is None else embeddings


def configure(self_play: bool, seed: int) -> PPOConfig:
    config = (
        PPOConfig()
        .rl_module(rl_module_spec=RLModuleSpec(MenuModule))
        .env_runners(num_env_runners=0, num_envs_per_env_runner=32)
        .training(train_batch_size_per_learner=2048, minibatch_size=256, num_epochs=2)
        .training(lr=3e-3, gamma=1.0, lambda_=0.8, use_kl_loss=False, entropy_coeff=0.01)
        .debugging(seed=seed)
    )
    if self_play:
        register_env("both_seats", lambda options: PettingZooEnv(llgym.aec_env(**options)))
        config.environment("both_seats", env_config={"menu": True})
        return config.multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
    config.environment("llgym:LoveLiveMenu-v0", env_config={"mask_in_obs": True})
    return config.env_runners(gym_env_vectorize_mode="vector_entry_point")


def report(when: str, network: torch.nn.Module, games: int) -> None:
    player = llgym.agent(network, greedy=True)
    for opponent in ("random", "heuristic"):
        result = llgym.arena("muse", [player, opponent], games=games, seed=UNSEEN_SEED)
        print(f"{when}: wins {result.pairing(0, 1).win_rate:.1%} against {opponent}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--self-play", action="store_true")
    parser.add_argument("--updates", type=int, default=60, help="of 2,048 steps each")
    parser.add_argument("--games", type=int, default=1000, help="against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)

    ray.init("local", num_cpus=1, include_dashboard=False)
    ppo = configure(args.self_play, args.seed).build_algo()
    module = ppo.get_module("shared") if args.self_play else ppo.get_module()
    report("Before", module.network, args.games)
    started = time.process_time()
    for _ in range(args.updates):
        ppo.train()
    print(f"Training took {time.process_time() - started:.0f} CPU seconds.")
    report("After", module.network, args.games)
    ppo.stop()
    ray.shutdown()


if __name__ == "__main__":
    main()

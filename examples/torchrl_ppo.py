"""Train with TorchRL's PPO on the menus of a batch of games, against the heuristic."""

import argparse

import gymnasium as gym
import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import DTypeCastTransform, GymWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import llgym  # noqa: F401

GAMES, STEPS = 128, 32  # in each update
MENU, ROWS = 768, 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=80)
    args = parser.parse_args()
    torch.set_num_threads(1)

    games = gym.make_vec(
        "LoveLiveVec-v0",
        GAMES,
        menu=True,
        mask_in_obs=True,
        autoreset_mode="disabled",  # TorchRL resets finished games itself
    )
    env = GymWrapper(games, categorical_action_encoding=True)
    env = env.append_transform(DTypeCastTransform(torch.int8, torch.bool, in_keys=["action_mask"]))
    env.set_seed(0)

    actor = ProbabilisticActor(
        TensorDictModule(MLP(MENU, ROWS, num_cells=[128]), ["observation"], ["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(MLP(MENU, 1, num_cells=[128]), in_keys=["observation"])
    advantages = GAE(gamma=0.99, lmbda=0.9, value_network=critic, average_gae=True)
    ppo = ClipPPOLoss(actor, critic)
    optimizer = torch.optim.Adam(ppo.parameters(), 2e-3)

    collector = Collector(
        env, actor, frames_per_batch=GAMES * STEPS, total_frames=GAMES * STEPS * args.updates
    )
    for update, batch in enumerate(collector, 1):
        with torch.no_grad():
            steps = advantages(batch).reshape(-1)
        for rows in torch.randperm(len(steps)).chunk(8):
            losses = ppo(steps[rows])
            optimizer.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimizer.step()
        if update % 10 == 0 or update == args.updates:
            log = games.log()
            print(f"Update {update}: won {log['win_rate']:.1%} of {log['episodes']} games")


if __name__ == "__main__":
    main()

"""Record an agent's games as a Minari dataset, with the masks, and read them back."""

import argparse

import gymnasium as gym
import minari

import llgym


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--agent", default="heuristic", help="a name, or a checkpoint's path")
    parser.add_argument("--dataset", default="lovelive/heuristic-v0")
    args = parser.parse_args()

    player = llgym.agent(args.agent)
    made = gym.make("LoveLive-v0", deck="aqours", obs_dtype="uint8", fixed_info=True)
    env = minari.DataCollector(made, record_infos=True)
    for seed in range(args.games):
        env.reset(seed=seed)
        done = False
        while not done:
            _, _, terminated, truncated, _ = env.step(player.act(env.unwrapped.game()).id)
            done = terminated or truncated
    env.create_dataset(args.dataset, algorithm_name=args.agent)

    dataset = minari.load_dataset(args.dataset)
    print(f"{dataset.total_episodes} games, {dataset.total_steps} decisions")
    print("The first game's masks:", dataset[0].infos["action_mask"].shape)
    print("Recovered:", dataset.recover_environment())


if __name__ == "__main__":
    main()

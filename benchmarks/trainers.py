"""Samples a CPU second of examples/self_play_ppo.py and of SB3's MaskablePPO, on one thread.

Both have the same network, observations, batch sizes and epochs, and take turns. SB3 cannot learn
from both seats, so it plays the heuristic.
"""

import argparse
import runpy
import statistics
import time
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO

import llgym.sb3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7, help="iterations of each trainer")
    repeats = parser.parse_args().repeats
    torch.set_num_threads(1)
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "self_play_ppo.py"))
    model = MaskablePPO(
        "MlpPolicy",
        llgym.sb3.make_vec_env(example["NUM_ENVS"], seed=0, **example["OPTIONS"]),
        n_steps=example["ROLLOUT_STEPS"],
        batch_size=example["MINIBATCH"],
        n_epochs=example["EPOCHS"],
        device="cpu",
    )

    def sb3_iteration() -> int:
        steps = model.n_steps * model.n_envs
        model.learn(steps, reset_num_timesteps=False)
        return steps

    trainers = {"self_play_ppo.py": example["Learner"](0).iterate, "MaskablePPO": sb3_iteration}
    rates: dict[str, list[float]] = {name: [] for name in trainers}
    for _ in range(1 + repeats):
        for name, iterate in trainers.items():
            started = time.process_time()
            rates[name].append(iterate() / (time.process_time() - started))
    for name, (_warm_up, *measured) in rates.items():
        print(f"{name:18} {statistics.median(measured):8,.0f} samples/s")


if __name__ == "__main__":
    main()

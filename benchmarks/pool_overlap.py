"""What a Pool gains by stepping some games while a policy works on the others.

Each row gives the policy batches of the same size. The vector env steps its batch and then waits
for the policy. The pool holds two batches, and steps one on a worker thread meanwhile.
"""

import os

# The policy gets one core, and the pool's worker another.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import time
from collections.abc import Callable

import gymnasium as gym
import numpy as np

import llgym

OPTIONS = {"obs_mode": "compressed", "opponent": "heuristic", "copy": False, "num_threads": 1}
Policy = Callable[[np.ndarray, np.ndarray], np.ndarray]


def network(hidden: int, batch_size: int) -> Policy:
    """An untrained two-layer network that takes its best legal action."""
    random = np.random.default_rng(0)
    first = random.standard_normal((512, hidden), np.float32)
    second = random.standard_normal((hidden, 448), np.float32)
    # Fresh arrays this large cost page faults, which would swamp what is being compared.
    inner = np.empty((batch_size, hidden), np.float32)
    logits, bonus = np.empty((2, batch_size, 448), np.float32)

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        np.tanh(np.matmul(observations, first, out=inner), out=inner)
        np.matmul(inner, second, out=logits)
        np.add(logits, np.multiply(masks, np.float32(1e4), out=bonus), out=logits)
        return logits.argmax(axis=1)

    return policy


def device(seconds: float) -> Policy:
    """Stands for a policy on a GPU: the CPU only waits for it."""

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        time.sleep(seconds)
        return masks.argmax(axis=1)

    return policy


def vector_rate(policy: Policy, batch_size: int, steps: int) -> float:
    envs = gym.make_vec("LoveLiveVec-v0", num_envs=batch_size, **OPTIONS)
    observations, info = envs.reset(seed=0)
    start = time.perf_counter()
    for _ in range(steps):
        observations, *_, info = envs.step(policy(observations, info["action_mask"]))
    return steps * batch_size / (time.perf_counter() - start)


def pool_rate(policy: Policy, batch_size: int, steps: int) -> float:
    with llgym.Pool(2 * batch_size, batch_size, **OPTIONS) as pool:
        pool.async_reset(seed=0)
        observations, *_, info = pool.recv()
        start = time.perf_counter()
        for _ in range(steps):
            pool.send(policy(observations, info["action_mask"]), info["env_id"])
            observations, *_, info = pool.recv()
        return steps * batch_size / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch-size", type=int, default=1024)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    policies = {
        "network, 16 hidden units": network(16, args.batch_size),
        "network, 128 hidden units": network(128, args.batch_size),
        "a 1 ms wait": device(0.001),
    }
    print("| policy | vector env, steps/s | Pool, steps/s | gain |\n| --- | --- | --- | --- |")
    for name, policy in policies.items():
        repeats = [
            [rate(policy, args.batch_size, args.steps) for rate in (vector_rate, pool_rate)]
            for _ in range(args.repeats)
        ]
        plain, pooled = np.median(repeats, axis=0)
        print(f"| {name} | {plain:,.0f} | {pooled:,.0f} | {pooled / plain:.2f}x |")


if __name__ == "__main__":
    main()

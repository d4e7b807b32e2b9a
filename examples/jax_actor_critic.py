"""Train an actor-critic with the games inside `jax.lax.scan`. It needs `pip install jax optax`."""

import argparse
import time

import gymnasium as gym
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.experimental import io_callback

import llgym

GAMES, STEPS = 128, 16  # in each update
SITUATION, ROWS, ROW = 256, 8, 64  # the sizes of a menu's parts
WIDTH, GAE_LAMBDA, ENTROPY_BONUS = 64, 0.8, 0.01
UNSEEN_SEED = 10**7


def initial_weights(key):
    shapes = {"situation": (SITUATION, WIDTH), "row": (ROW, WIDTH), "heads": (WIDTH, 2)}
    keys = dict(zip(shapes, jax.random.split(key, len(shapes)), strict=True))
    return {name: 0.1 * jax.random.normal(keys[name], shape) for name, shape in shapes.items()}


@jax.jit
def forward(weights, menus):
    """A logit for each row, and a value."""
    situation = menus[..., :SITUATION] @ weights["situation"]
    rows = menus[..., SITUATION:].reshape(*menus.shape[:-1], ROWS, ROW) @ weights["row"]
    logits = jax.nn.relu(rows + situation[..., None, :]) @ weights["heads"][:, 0]
    return logits, jax.nn.relu(situation) @ weights["heads"][:, 1]


def loss(weights, menus, actions, rewards, ended):
    """`menus` has one step more than the rest, from which the last value is taken."""
    logits, values = forward(weights, menus)
    errors = rewards + ~ended * jax.lax.stop_gradient(values[1:]) - values[:-1]

    def look_back(later, step):
        error, over = step
        advantage = error + GAE_LAMBDA * ~over * later
        return advantage, advantage

    _, advantages = jax.lax.scan(look_back, jnp.zeros(GAMES), (errors, ended), reverse=True)
    advantages = jax.lax.stop_gradient(advantages)
    targets = jax.lax.stop_gradient(values[:-1]) + advantages
    log_chances = jax.nn.log_softmax(logits[:-1])
    chosen = jnp.take_along_axis(log_chances, actions[..., None], -1)[..., 0]
    entropy = -(jnp.exp(log_chances) * log_chances).sum(-1)
    gain = chosen * advantages / (advantages.std() + 1e-8) + ENTROPY_BONUS * entropy
    return ((values[:-1] - targets) ** 2 - gain).mean()


def make_update(envs, optimizer):
    def step_games(actions):
        menus, rewards, terminated, truncated, _ = envs.step(np.asarray(actions))
        return menus, rewards.astype(np.float32), terminated | truncated

    @jax.jit
    def update(weights, moments, menus, key):
        def play(menus, key):
            actions = jax.random.categorical(key, forward(weights, menus)[0])
            shapes = menus, jnp.zeros(GAMES, jnp.float32), jnp.zeros(GAMES, bool)
            # The games live outside JAX, so their steps must be neither dropped nor reordered.
            following, rewards, ended = io_callback(step_games, shapes, actions, ordered=True)
            return following, (menus, actions, rewards, ended)

        menus, (seen, *results) = jax.lax.scan(play, menus, jax.random.split(key, STEPS))
        gradients = jax.grad(loss)(weights, jnp.concatenate([seen, menus[None]]), *results)
        changes, moments = optimizer.update(gradients, moments)
        return optax.apply_updates(weights, changes), moments, menus

    return update


def report(when: str, weights, games: int) -> None:
    def player(menus, masks):
        # JAX compiles anew for each size of batch, and the arena's sizes vary.
        padded = np.pad(menus, ((0, -len(menus) % GAMES), (0, 0)))
        logits = [forward(weights, part)[0] for part in padded.reshape(-1, GAMES, menus.shape[1])]
        return np.concatenate(logits)[: len(menus)].argmax(axis=1)

    player.obs_mode = "menu"
    for opponent in ("random", "heuristic"):
        result = llgym.arena("muse", [player, opponent], games=games, seed=UNSEEN_SEED)
        print(f"{when}: wins {result.pairing(0, 1).win_rate:.1%} against {opponent}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=500, help="of 2,048 steps each")
    parser.add_argument("--games", type=int, default=1000, help="against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    envs = gym.make_vec("LoveLiveMenu-v0", GAMES, autoreset_mode="same_step")
    menus, _ = envs.reset(seed=args.seed * GAMES)
    first_key, *keys = jax.random.split(jax.random.key(args.seed), 1 + args.updates)
    weights, optimizer = initial_weights(first_key), optax.adam(5e-3)
    moments, update = optimizer.init(weights), make_update(envs, optimizer)

    report("Before", weights, args.games)
    started = time.process_time()
    for key in keys:
        weights, moments, menus = update(weights, moments, menus, key)
    jax.block_until_ready(weights)
    print(f"Training took {time.process_time() - started:.0f} CPU seconds.")
    report("After", weights, args.games)


if __name__ == "__main__":
    main()

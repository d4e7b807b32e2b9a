"""Compares llgym with other card-game environments on one core, and prints a Markdown table.

Each plays its own game at random, and writes an observation and its legal actions at every
decision. The games differ, so this compares environments and not engines. Needs the `bench` extra.
"""

import os
import random
from argparse import Namespace
from importlib.metadata import version
from typing import Any

from measuring import (
    Workload,
    common_parser,
    counted,
    interleaved,
    print_table,
    self_play,
    weiss_sim,
)


def open_spiel(args: Namespace) -> Workload:
    """One game a step: OpenSpiel has no batches. Its observer fills a NumPy array in place."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, rng = pyspiel.load_game("gin_rummy"), random.Random(0)
    observer = make_observation(game)

    def play_a_game() -> tuple[int, int]:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                observer.set_from(state, state.current_player())
                decisions += 1
            # Every card is as likely to be dealt as any other.
            state.apply_action(rng.choice(state.legal_actions()))
        return decisions, 1

    return counted(play_a_game, 1, args)


def rlcard(args: Namespace) -> Workload:
    import rlcard

    env, rng = rlcard.make("uno", config={"seed": 0}), random.Random(0)

    def play_a_game() -> tuple[int, int]:
        (state, _), decisions = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            decisions += 1
        return decisions, 1

    return counted(play_a_game, 1, args)


def pgx(args: Namespace) -> Workload:
    os.environ["JAX_PLATFORMS"] = "cpu"
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("sparrow_mahjong")
    step_all = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def advance(state: Any, key: Any) -> tuple[Any, Any, Any]:
        key, choosing, dealing = jax.random.split(key, 3)
        actions = act_randomly(choosing, state.legal_action_mask)
        state = step_all(state, actions, jax.random.split(dealing, args.games))
        return state, key, (state.terminated | state.truncated).sum()

    key = jax.random.PRNGKey(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, args.games))

    def step() -> tuple[int, int]:
        nonlocal state, key
        state, key, ended = advance(state, key)
        return args.games, int(ended)

    step()
    return counted(step, args.games, args)


PEERS = {
    "weiss-sim": ("Weiss Schwarz", weiss_sim),
    "open_spiel": ("gin_rummy", open_spiel),
    "rlcard": ("uno", rlcard),
    "pgx": ("sparrow_mahjong", pgx),
}

if __name__ == "__main__":
    parser = common_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PEERS, default=PEERS, help="these peers")
    arguments = parser.parse_args()
    # JAX has no setting for one thread. This needs Linux.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    workloads = {("llgym", "Love Live!"): self_play(arguments)}
    for package in arguments.only:
        game, make = PEERS[package]
        workloads[f"{package} {version(package)}", game] = make(arguments)
    rates = interleaved(workloads, arguments)
    ours = next(iter(rates.values())).decisions
    print_table(
        ("environment", "game", "decisions/s", "games/s", "llgym's decisions/s over these"),
        (
            (*names, f"{rate.decisions:,.0f}", f"{rate.games:,.0f}", f"{ours / rate.decisions:.1f}")
            for names, rate in rates.items()
        ),
    )

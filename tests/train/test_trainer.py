import runpy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import llgym
from llgym.agents.checkpoints import Checkpoint
from llgym.cli import main
from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv
from llgym.train import trainer
from llgym.train.common.settings import CheckedConfig, Count, setting
from llgym.train.config import GameConfig, GRPOConfig, PPOConfig, RunConfig
from tests.compat.record import trained_with

torch = pytest.importorskip("torch")
from sb3_contrib import MaskablePPO  # noqa: E402

import llgym.sb3  # noqa: E402
from llgym.train.maskable import NetworkPolicy  # noqa: E402
from llgym.train.rollouts import Collector  # noqa: E402
from llgym.train.run import NonFiniteError  # noqa: E402
from llgym.train.trainer import train  # noqa: E402

torch.set_num_threads(1)
ALGORITHMS = ["ppo", "grpo", "native-ppo", "imitate"]
TINY = GameConfig(num_envs=16, width=16, evaluation_games=2)


def short(algorithm):
    return GRPOConfig(horizon=4) if algorithm == "grpo" else PPOConfig(rollout_steps=4)


def same_weights(one, other):
    return all(map(torch.equal, one.parameters(), other.parameters()))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_command_trains_against_a_pool_resumes_and_its_checkpoint_plays(
    algorithm, tmp_path, capsys
):
    command = f"train --algo {algorithm} --opponent pool --num-envs 16 --width 16 --pool-size 2"
    command += " --pool-every 64 --evaluation-games 2 --decks muse random --deck-weights 2"
    command += " --horizon 4" if algorithm == "grpo" else " --rollout-steps 4"
    arguments = [*command.split(), "--folder", str(tmp_path)]
    assert main([*arguments, "--steps", "128"]) == 0
    assert main([*arguments, "--steps", "192"]) == 1
    before = Checkpoint.load(tmp_path / "last.npz").config
    assert main(["train", "--folder", str(tmp_path), "--steps", "192", "--resume"]) == 0
    before["run"] |= {"steps": 192, "resume": True}
    assert Checkpoint.load(tmp_path / "last.npz").config == before
    output = capsys.readouterr()
    assert "Trained for 192 steps" in output.out and "already holds a run" in output.err
    pool = [Checkpoint.load(path) for path in sorted((tmp_path / "pool").iterdir())]
    assert [member.progress["steps"] for member in pool] == [128, 192]
    assert list(tmp_path.glob("events.out.tfevents.*"))
    game = llgym.Game()
    assert llgym.agent(tmp_path / "best.npz").act(game) in game.legal_actions()


@pytest.mark.parametrize("algorithm", ["ppo", "native-ppo"])
def test_the_seed_decides_the_weights(algorithm):
    def trained(seed):
        return train(algorithm, RunConfig(steps=128, seed=seed), TINY, short(algorithm))[0]

    assert same_weights(trained(0), trained(0)) and not same_weights(trained(0), trained(1))


@pytest.mark.parametrize(
    ("algorithm", "opponent", "steps"),
    [("ppo", "random", 25_000), ("native-ppo", "self", 25_000), ("imitate", "random", 8_000)],
)
def test_a_short_run_beats_random_play(algorithm, opponent, steps):
    games = GameConfig(
        opponents=[opponent],
        num_envs=128,
        width=32,
        evaluate_against="random",
        evaluation_games=100,
    )
    run_config = RunConfig(steps=steps, learning_rate=3e-3)
    assert train(algorithm, run_config, games, PPOConfig(rollout_steps=16))[1].score > 0.7


def test_a_run_starts_from_a_checkpoints_network():
    games = replace(TINY, start_from="champion-1", opponents=["heuristic", "self"])
    config = PPOConfig(rollout_steps=2, bfloat16=True)
    network, _ = train("native-ppo", RunConfig(steps=1, learning_rate=1e-9), games, config)
    game = llgym.Game()
    chances = llgym.agent("champion-1").probabilities(game)
    logits = network(torch.from_numpy(game.observe(game.to_move, obs_dtype="uint8"))[None]).detach()
    np.testing.assert_allclose(logits[0, [*chances]].softmax(0), [*chances.values()], atol=1e-4)


def test_a_given_collector_plays_grpos_games():
    made = []

    def make_collector(options, network, config):
        made.append(Collector(LoveLiveVectorEnv(**options | {"num_envs": 8}), network, config))
        return made[0]

    _, progress = train(
        "grpo", RunConfig(steps=1), TINY, short("grpo"), make_collector=make_collector
    )
    assert len(made) == 1 and progress.steps == 8 * 4


@pytest.mark.parametrize("algorithm", ["ppo", "native-ppo"])
def test_a_loss_that_is_not_finite_stops_the_run(algorithm, tmp_path):
    config = replace(short(algorithm), value_weight=1e39)
    with pytest.raises(NonFiniteError, match="training stopped"):
        train(algorithm, RunConfig(steps=64, folder=tmp_path), TINY, config)
    assert not list(tmp_path.glob("*.npz"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--algo ppo --opponent self", 'use "pool"'),
        ("--algo grpo --opponent self random", "takes one opponent"),
        ("--algo grpo --gamma 0.9", "--gamma is not an option of --algo grpo"),
        ("--opponent nobody", "unknown opponent 'nobody'"),
        ("--network cnn", "unknown network 'cnn'"),
        ("--decks muse --deck-weights 1 2", "at most one a deck"),
        ("--start-from missing.npz", "cannot read the checkpoint"),
        ("--device abacus", "abacus"),
    ],
)
def test_bad_options_are_refused(arguments, message, tmp_path, capsys):
    assert main(["train", *arguments.split(), "--folder", str(tmp_path / "run")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_an_algorithm_in_the_table_gets_flags_for_its_settings(monkeypatch, capsys):
    @dataclass(frozen=True, kw_only=True)
    class OwnConfig(CheckedConfig):
        epochs: Count = setting(7, "passes")
        rivals: Count = setting(2, "how many rivals")

    monkeypatch.setitem(trainer.ALGORITHMS, "own", trainer.Algorithm("own", OwnConfig, "ours"))
    assert trained_with("--algo own --rivals 5")["OwnConfig"] == {"epochs": 7, "rivals": 5}
    assert main(["train", "--algo", "own", "--rivals", "0"]) == 1
    assert "rivals must be a whole number, 1 or more" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["train", "--help"])
    said = " ".join(capsys.readouterr().out.split())
    assert "how many rivals (default: 2)" in said and "1 for league, 7 for own)" in said


def test_sb3_trains_saves_and_loads_the_card_network(tmp_path):
    envs = llgym.sb3.make_vec_env(8, seed=0, illegal_action="raise", num_threads=1)
    model = MaskablePPO(NetworkPolicy, envs, n_steps=8, n_epochs=1, seed=0, device="cpu").learn(64)
    assert model.policy.network.embedding.any()
    model.save(tmp_path / "model")
    assert same_weights(MaskablePPO.load(tmp_path / "model", device="cpu").policy, model.policy)


def test_the_self_play_example_learns():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "self_play_ppo.py"))
    learner = example["Learner"](seed=0)
    before = learner.win_rate(200)
    for _ in range(6):
        learner.iterate()
    assert learner.win_rate(200) > before + 0.1

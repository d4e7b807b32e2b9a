import io
import signal
import subprocess
import sys
from contextlib import redirect_stderr
from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import llgym
from llgym.agents.checkpoints import Checkpoint, CheckpointError
from llgym.train import grpo
from llgym.train.config import GameConfig, GRPOConfig, PPOConfig, RunConfig
from llgym.train.run import NonFiniteError, Run
from llgym.train.torch_state import load_weights, weight_arrays
from tests.support.nim import LARGEST_PILE, Nim, nim_envs, nim_policy

SIZES = {"observation_shape": (LARGEST_PILE + 1,), "num_actions": 3}


def counting_run(scores=None, metadata=None, **options):
    """Runs iterations of 10 steps that write their number into the bias; gives their rates."""
    policy = nim_policy()
    optimizer = torch.optim.Adam(policy.parameters())
    evaluate = scores and (lambda policy: scores[int(policy.bias[0]) - 1])
    rates = []
    config = RunConfig(**options)
    with Run(config, policy, optimizer, **SIZES, evaluate=evaluate, metadata=metadata) as run:
        while run.stop_reason is None:
            rates.append(optimizer.param_groups[0]["lr"])
            policy.bias.data[0] = run.progress.iterations + 1
            run.advance(10, {"train/loss": run.progress.iterations})
    return run, rates


def saved_iteration(path):
    return Checkpoint.load(path).weights["bias"][0]


def logged(folder, name):
    return {
        event.step: event.value for event in EventAccumulator(str(folder)).Reload().Scalars(name)
    }


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [("constant", [1, 1, 1]), ("linear", [1, 2 / 3, 1 / 3]), ("cosine", [1, 0.75, 0.25])],
)
def test_schedules(schedule, expected):
    assert counting_run(steps=30, learning_rate=1, schedule=schedule)[1] == pytest.approx(expected)


def test_the_time_budget_drives_the_schedule_and_spans_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("llgym.train.run.monotonic", iter(range(0, 1000, 15)).__next__)
    run, rates = counting_run(minutes=1, steps=10**6, learning_rate=1, folder=tmp_path)
    assert (run.stop_reason, rates) == ("budget", [1, 0.75, 0.5, 0.25])
    _, rates = counting_run(minutes=2, learning_rate=1, folder=tmp_path, resume=True)
    assert rates == [0.5, 0.375, 0.25, 0.125]


def test_patience_stops_the_run_and_the_best_model_stays(tmp_path):
    scores = [1, 0, 3, 3, 2, 9]
    run, _ = counting_run(scores, steps=1000, evaluate_every=10, patience=2, folder=tmp_path)
    assert (run.stop_reason, run.progress.best_score) == ("patience", 3)
    assert saved_iteration(tmp_path / "best.npz") == 3
    assert saved_iteration(tmp_path / "last.npz") == 5


def test_evaluation_is_periodic_and_final_and_logged_across_resumes(tmp_path):
    scores = [0, 0, 7, 0, 5, 0, 6]
    counting_run(scores, steps=50, evaluate_every=30, folder=tmp_path)
    counting_run(scores, steps=70, evaluate_every=1000, folder=tmp_path, resume=True)
    assert logged(tmp_path, "eval/score") == {30: 7, 50: 5, 70: 6}
    assert logged(tmp_path, "train/loss") == {10 * (done + 1): done for done in range(7)}
    assert saved_iteration(tmp_path / "best.npz") == 3


def test_the_bar_shows_on_a_terminal_only():
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    with redirect_stderr(io.StringIO()) as pipe:
        counting_run(steps=30)
    with redirect_stderr(Terminal()) as terminal:
        counting_run(steps=30)
    assert pipe.getvalue() == ""
    assert "100%" in terminal.getvalue() and "steps=30" in terminal.getvalue()


def test_ctrl_c_saves_and_the_resumed_run_equals_an_unbroken_one(tmp_path, ctrl_c):
    unbroken, broken, resumed = nim_policy(), nim_policy(), nim_policy(seed=9)
    options = {"steps": 1000, "learning_rate": 0.05, "evaluate_every": 300}
    config = GRPOConfig(minibatch_size=32, keep_fraction=0.8)
    grpo.train(nim_envs(), unbroken, RunConfig(**options), config)

    def press_ctrl_c(policy):
        signal.raise_signal(signal.SIGINT)
        return 0

    with pytest.raises(KeyboardInterrupt):
        run_config = RunConfig(folder=tmp_path, **options)
        grpo.train(nim_envs(), broken, run_config, config, evaluate=press_ctrl_c, metadata={"a": 1})
    saved = Checkpoint.load(tmp_path / "last.npz")
    assert 300 <= saved.progress["steps"] < 600
    assert (saved.config["grpo"]["keep_fraction"], saved.config["a"]) == (0.8, 1)
    grpo.train(nim_envs(), resumed, RunConfig(folder=tmp_path, resume=True, **options), config)
    assert torch.equal(resumed.weight, unbroken.weight)
    reseeded = nim_policy()
    grpo.train(nim_envs(), reseeded, RunConfig(seed=1, **options), config)
    assert not torch.equal(reseeded.weight, unbroken.weight)


def test_the_first_ctrl_c_waits_for_a_save_and_a_second_does_not(tmp_path, ctrl_c):
    policy = nim_policy()
    optimizer = torch.optim.Adam(policy.parameters())
    run = Run(RunConfig(steps=1000, folder=tmp_path), policy, optimizer, **SIZES)
    with pytest.raises(KeyboardInterrupt), run:
        signal.raise_signal(signal.SIGINT)
        run.advance(10, {})
        signal.raise_signal(signal.SIGINT)
        run.advance(10, {})
    assert run.stop_reason == "interrupt"
    assert Checkpoint.load(tmp_path / "last.npz").progress["steps"] == 10


def test_a_kill_in_the_middle_of_a_write_loses_no_finished_checkpoint(tmp_path):
    script = """
import os, sys
from tests.train.test_training_run import counting_run
calls = []
def die_in_third_write(descriptor):
    calls.append(1)
    if len(calls) == 3:
        os._exit(9)
os.fsync = die_in_third_write
counting_run(steps=100, save_every=20, folder=sys.argv[1])
"""
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=root).returncode == 9
    assert saved_iteration(tmp_path / "last.npz") == 4
    assert list(tmp_path.glob("*.partial"))
    assert len(counting_run(steps=100, folder=tmp_path, resume=True)[1]) == 6
    assert not list(tmp_path.glob("*.partial"))


@pytest.mark.parametrize(("loss", "weight"), [(np.inf, 0), (0, np.nan)])
def test_a_non_finite_loss_or_weight_is_never_saved(tmp_path, loss, weight):
    policy = nim_policy()
    config = RunConfig(steps=100, save_every=10, folder=tmp_path)
    run = Run(config, policy, torch.optim.Adam(policy.parameters()), **SIZES)
    with pytest.raises(NonFiniteError, match="training stopped because"), run:
        run.advance(10, {"train/loss": 0})
        policy.bias.data[0] = weight
        run.advance(10, {"train/loss": loss})
    assert Checkpoint.load(tmp_path / "last.npz").progress["steps"] == 10


def test_a_folder_is_neither_overwritten_nor_resumed_by_mistake(tmp_path):
    resume = RunConfig(steps=100, folder=tmp_path, resume=True)
    with pytest.raises(CheckpointError, match=r"cannot read .*last\.npz"):
        grpo.train(nim_envs(), nim_policy(), resume)
    counting_run(steps=10, folder=tmp_path)
    with pytest.raises(FileExistsError, match="already holds a run"):
        counting_run(steps=10, folder=tmp_path)
    with pytest.raises(CheckpointError, match="does not fit this env"):
        grpo.train(nim_envs(num_actions=4), nim_policy(4), resume)
    with pytest.raises(CheckpointError, match=r"this network: weight is \(3, 11\) .* \(3, 5\)"):
        grpo.train(nim_envs(), torch.nn.Linear(5, 3), resume)


def test_bfloat16_weights_survive():
    source, target = nim_policy(seed=1).bfloat16(), nim_policy(seed=2).bfloat16()
    load_weights(target, weight_arrays(source))
    assert torch.equal(source.weight, target.weight)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: RunConfig(), "needs a budget"),
        (lambda: RunConfig(minutes=0), "minutes must be a number above 0"),
        (lambda: RunConfig(steps=1, learning_rate=np.nan), "learning_rate"),
        (lambda: RunConfig(steps=1, schedule="step"), "constant.*linear.*cosine"),
        (lambda: RunConfig(steps=1, resume=True), "needs the folder"),
        (lambda: RunConfig(steps=1, seed=-1), "seed"),
        (lambda: counting_run(steps=1, patience=2), "evaluate function"),
        (lambda: GRPOConfig(group_size=1), "group_size must be a whole number, 2 or more"),
        (lambda: GRPOConfig(keep_fraction=2), "at most 1"),
        (lambda: GRPOConfig(epochs=1.5), "epochs must be a whole number, 1 or more, not 1.5"),
        (lambda: PPOConfig(gamma=np.float32(2)), "gamma must be from 0 to 1"),
        (lambda: GameConfig(decks="muse"), "decks must be a list of one or more names"),
        (lambda: GameConfig(opponents=[]), "opponents must be a list of one or more names"),
        (lambda: GameConfig(deck_weights=[0]), "deck_weights must be a list of whole numbers"),
        (lambda: GameConfig(opponents=["self"] * 3, num_envs=2), "at least one an opponent"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_settings_keep_the_numbers_and_objects_that_programs_pass():
    run = RunConfig(steps=1e6, save_every=np.inf, seed=np.int64(3), minutes=2, folder=Path("a"))
    assert (run.steps, run.save_every, run.seed, run.minutes) == (1_000_000, np.inf, 3, 2)
    decks = [llgym.Deck.load("muse"), Path("mine.txt")]
    assert GameConfig(decks=decks, opponents=(llgym.agent("random"),)).decks is decks


def test_maskable_ppo_trains_and_resumes_through_a_run(tmp_path):
    from sb3_contrib import MaskablePPO

    def train(**options):
        config = RunConfig(folder=tmp_path, learning_rate=0.01, **options)
        model = MaskablePPO("MlpPolicy", Nim(), n_steps=64, n_epochs=1, device="cpu")
        with Run(config, model.policy, model.policy.optimizer, **SIZES) as run:
            model.lr_schedule = lambda _: run.learning_rate
            while run.stop_reason is None:
                model.learn(64, reset_num_timesteps=False)
                run.advance(64, model.logger.name_to_value)

    train(steps=128)
    train(steps=256, resume=True)
    assert Checkpoint.load(tmp_path / "last.npz").optimizer["0/step"] == 4
    rates = logged(tmp_path, "train/learning_rate")
    assert list(rates.values()) == pytest.approx([0.01, 0.005, 0.005, 0.0025])
    assert len(logged(tmp_path, "train/value_loss")) == 4


def test_a_folder_is_locked_before_its_first_checkpoint(tmp_path):
    policy = nim_policy()
    optimizer = torch.optim.Adam(policy.parameters())
    first = Run(RunConfig(steps=10, folder=tmp_path), policy, optimizer, **SIZES)
    with first, pytest.raises(FileExistsError, match="in use by another run"):
        counting_run(steps=10, folder=tmp_path)
    assert counting_run(steps=10, folder=tmp_path)[0].progress.steps == 10


def test_scores_against_another_opponent_are_measured_again(tmp_path):
    def against(opponent, scores, **options):
        game = {"algorithm": "ppo", "game": {"evaluate_against": opponent}}
        return counting_run(scores, game, evaluate_every=10, folder=tmp_path, **options)[0].progress

    against("random", [0.8, 0.9, 0.7], steps=30)
    progress = against("heuristic", [0, 0.3, 0.2], steps=30, resume=True)
    assert (progress.score, progress.best_score) == (0.2, 0.3)
    assert saved_iteration(tmp_path / "best.npz") == 2
    progress = against("heuristic", [0, 0, 0.2, 0.4], steps=40, resume=True)
    assert (progress.best_score, saved_iteration(tmp_path / "best.npz")) == (0.4, 4)

import pickle
import sys
from collections import Counter
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
import torch

from examples import fruit_grpo
from llgym.train import grpo, rollouts
from llgym.train.common.distribution import masked_log_probs, sample
from llgym.train.config import GRPOConfig, RunConfig
from llgym.train.rollouts import Collector
from llgym.train.run import NonFiniteError
from tests.support.nim import LARGEST_PILE, nim_envs, nim_policy

MODES = ["NextStep", "SameStep", "Disabled"]
SEEDS = [0, 2, 3, 11]


def collect(envs, policy=None, **options):
    policy = policy or nim_policy()
    return Collector(envs, policy, GRPOConfig(**options))(policy.state_dict(), SEEDS)


def decisions(batch):
    piles = batch.observations.argmax(dim=1).tolist()
    return list(zip(piles, batch.actions.tolist(), batch.advantages.tolist(), strict=True))


@pytest.mark.parametrize("sync_period", [1, 16])
@pytest.mark.parametrize("mode", MODES)
def test_a_batch_holds_each_first_game_signed_for_its_movers(mode, sync_period, monkeypatch):
    monkeypatch.setattr(rollouts, "_CPU_SYNC_PERIOD", sync_period)
    envs = nim_envs(mode=mode, extra_turns=True)
    batch = collect(envs)
    games = [env.games[0] for env in envs.envs]
    assert any(len(env.games) > 1 and env.games[1] for env in envs.envs), "none played on"
    first_mover_won = np.array([1 if game[-1][1] == game[0][1] else -1 for game in games])
    groups = first_mover_won.reshape(-1, 8)
    scores = (groups - groups.mean(1, keepdims=True)) / (groups.std(1, keepdims=True) + 1e-9)
    assert scores.any()
    expected = [
        (pile, action, score if player == game[0][1] else -score)
        for step in range(LARGEST_PILE)
        for game, score in zip(games, scores.flat, strict=True)
        for pile, player, action in game[step : step + 1]
    ]
    np.testing.assert_allclose(decisions(batch), expected, atol=1e-4)
    assert batch.returns.tolist() == first_mover_won.tolist()
    assert batch.lengths.tolist() == [len(game) for game in games]


def test_groups_share_a_fresh_start_even_on_a_used_env():
    envs = nim_envs()
    first, second = collect(envs), collect(envs)
    starts = second.observations[:32].argmax(dim=1).view(4, 8)
    assert (starts == starts[:, :1]).all() and len(starts.unique()) > 1
    torch.testing.assert_close(first, second)


def test_collection_depends_only_on_weights_and_seeds():
    policy = nim_policy(seed=1)
    with torch.no_grad():
        policy.weight *= 10
    elsewhere = Collector(nim_envs(), nim_policy(seed=2), GRPOConfig())
    sent_back = pickle.loads(pickle.dumps(elsewhere(policy.state_dict(), SEEDS)))
    torch.testing.assert_close(sent_back, collect(nim_envs(), policy))


def test_only_games_still_playing_are_forwarded():
    policy, rows = nim_policy(), []
    policy.register_forward_hook(lambda module, inputs, logits: rows.append(len(logits)))
    batch = collect(nim_envs(), policy)
    assert sum(rows) == batch.lengths.sum() < len(rows) * 32
    assert batch.observations.dtype == torch.uint8


def test_subsampling_keeps_a_share_of_the_same_games():
    whole, part = collect(nim_envs()), collect(nim_envs(), keep_fraction=0.3)
    assert torch.equal(whole.lengths, part.lengths)
    assert Counter(decisions(part)) < Counter(decisions(whole))
    assert 0.15 < len(part.actions) / len(whole.actions) < 0.45


def test_truncation_and_the_horizon_end_games():
    makers = [lambda: gym.make("CartPole-v1", max_episode_steps=5)] * 32
    envs, policy = gym.vector.SyncVectorEnv(makers), torch.nn.Linear(4, 2)
    assert collect(envs, policy).returns.tolist() == [5] * 32
    assert collect(envs, policy, horizon=3).returns.tolist() == [3] * 32


class DeviceArray:
    """Like a CuPy array, it offers DLPack and refuses to become a NumPy array."""

    __module__ = "device_arrays.core"

    def __init__(self, array):
        self.array = array
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    def __array__(self, *_, **__):
        raise TypeError("implicit conversion to NumPy")


class OnDevice(gym.vector.VectorWrapper):
    def reset(self, **options):
        return self._convert(self.env.reset(**options))

    def step(self, actions):
        return self._convert(self.env.step(actions.array))

    def _convert(self, result):
        *arrays, info = result
        return *map(DeviceArray, arrays), {key: DeviceArray(item) for key, item in info.items()}


def test_dlpack_arrays_give_the_same_batch_and_get_their_own_kind_of_actions(monkeypatch):
    library = SimpleNamespace(from_dlpack=lambda tensor: DeviceArray(np.from_dlpack(tensor)))
    monkeypatch.setitem(sys.modules, "device_arrays", library)
    torch.testing.assert_close(collect(OnDevice(nim_envs())), collect(nim_envs()))


def test_results_are_read_back_only_at_each_sync(monkeypatch):
    monkeypatch.setattr(rollouts, "_CPU_SYNC_PERIOD", 16)

    def reads(horizon):
        with torch.profiler.profile(acc_events=True) as profile:
            policy = fruit_grpo.make_policy(seed=0)
            collect(fruit_grpo.FruitCatch(32), policy, horizon=horizon, keep_fraction=0.5)
        return sum(event.name in ("aten::item", "aten::nonzero") for event in profile.events())

    assert reads(48) - reads(16) == 2


def test_sampling_follows_the_masked_probabilities():
    logits = torch.tensor([9.0, 0.0, 9.0, np.log(3), -np.inf]).expand(20_000, 5)
    log_probs = masked_log_probs(logits, torch.tensor([False, True, False, True, True]))
    counts = sample(log_probs, torch.Generator().manual_seed(0)).bincount(minlength=5)
    assert counts[[0, 2, 4]].sum() == 0
    assert counts[3] / 20_000 == pytest.approx(0.75, abs=0.015)


def test_the_clip_stops_the_gradient_and_the_norm_is_capped():
    policy = nim_policy()
    batch = collect(nim_envs(), policy)

    def distance_moved(batch, max_grad_norm):
        before = torch.nn.utils.parameters_to_vector(policy.parameters())
        optimizer = torch.optim.SGD(policy.parameters(), lr=1)
        grpo.update(policy, optimizer, batch, GRPOConfig(entropy_bonus=0), max_grad_norm)
        return (torch.nn.utils.parameters_to_vector(policy.parameters()) - before).norm().item()

    already_moved = batch._replace(log_probs=batch.log_probs - batch.advantages.sign())
    assert distance_moved(already_moved, 1) == 0
    assert distance_moved(batch, 0.01) == pytest.approx(0.01, rel=0.01)


def test_the_entropy_bonus_evens_out_a_policy_whose_groups_are_tied():
    policy = nim_policy()
    batch = collect(nim_envs(), policy)
    batch = batch._replace(advantages=torch.zeros_like(batch.advantages))
    optimizer = torch.optim.SGD(policy.parameters(), lr=10)
    first, second = (grpo.update(policy, optimizer, batch, GRPOConfig(), 1) for _ in range(2))
    assert second["train/entropy"] > first["train/entropy"]


@pytest.mark.parametrize("num_actions", [3, 512])
def test_self_play_finds_the_winning_moves_of_nim(num_actions):
    policy = nim_policy(num_actions)
    grpo.train(
        nim_envs(128, num_actions=num_actions), policy, RunConfig(steps=20_000, learning_rate=0.2)
    )
    taken = policy(torch.eye(LARGEST_PILE + 1))[:, :3].argmax(dim=1) + 1
    winning_piles = [3, 5, 6, 7, 9, 10]
    assert taken[winning_piles].tolist() == [pile % 4 for pile in winning_piles]


def test_the_fruit_example_learns_to_win():
    torch.set_num_threads(1)
    policy = fruit_grpo.make_policy(seed=0)
    assert fruit_grpo.win_rate(policy, seed=10_000) < 0.05
    fruit_grpo.learn(policy, steps=300_000, seed=0)
    assert fruit_grpo.win_rate(policy, seed=10_000) > 0.9


def test_index_observations_reach_the_policy_as_they_are():
    taxi = next(name for name in gym.registry if name.startswith("Taxi-"))  # its version varies
    envs = gym.make_vec(taxi, 32, vectorization_mode="sync")
    batch = collect(envs, torch.nn.Embedding(500, 6), horizon=20)
    assert not batch.masks.all()
    assert batch.masks.gather(1, batch.actions[:, None]).all()


def test_an_env_that_refuses_seed_lists_trains_with_a_warning():
    envs = gym.make_vec("CartPole-v1", 32, vectorization_mode="vector_entry_point")
    with pytest.warns(UserWarning, match="different positions"):
        batch = collect(envs, torch.nn.Linear(4, 2))
    assert torch.equal(batch.returns, batch.lengths.float())


def test_compiling_changes_neither_the_weights_nor_their_names(monkeypatch, tmp_path):
    real_compile, graphs = torch.compile, []

    def backend(graph, inputs):
        graphs.append(graph)
        return graph.forward

    # The default backend needs a C++ compiler and many seconds.
    monkeypatch.setattr(torch, "compile", lambda f, **kw: real_compile(f, backend=backend, **kw))
    plain, compiled = nim_policy(), nim_policy()
    grpo.train(nim_envs(), plain, RunConfig(steps=300))
    grpo.train(nim_envs(), compiled, RunConfig(steps=300, compile=True, folder=tmp_path))
    assert graphs
    torch.testing.assert_close(plain.state_dict(), compiled.state_dict())
    assert "weights/weight" in np.load(tmp_path / "last.npz")


def test_nan_from_the_env_stops_training_before_it_reaches_the_weights():
    policy = nim_policy()
    envs = gym.wrappers.vector.TransformReward(nim_envs(), lambda rewards: rewards * np.nan)
    with pytest.raises(NonFiniteError, match="the loss is nan"):
        grpo.train(envs, policy, RunConfig(steps=1000))
    assert policy.weight.isfinite().all()


def test_nan_logits_are_reported_rather_than_played():
    policy = nim_policy()
    policy.bias.data[0] = np.nan
    with pytest.raises(NonFiniteError, match="the loss is nan"):
        grpo.train(nim_envs(extra_turns=True), policy, RunConfig(steps=1000))


@pytest.mark.parametrize(
    ("make_envs", "message"),
    [
        (lambda: nim_envs(12), "multiple of group_size"),
        (lambda: nim_envs(8), "expected 1 seeds"),
        (lambda: nim_envs(num_actions=4), r"logits of shape \(32, 4\)"),
        (lambda: gym.make_vec("Pendulum-v1", 8), "Discrete action space"),
        (lambda: gym.make_vec("Blackjack-v1", 8), "FlattenObservation"),
        (lambda: gym.make("CartPole-v1"), "vector env"),
    ],
)
def test_an_env_that_does_not_fit_is_refused(make_envs, message):
    with pytest.raises((ValueError, TypeError), match=message):
        collect(make_envs())


def test_an_empty_mask_in_a_live_game_is_refused():
    envs = nim_envs()
    for env in envs.envs:
        env._info = lambda: {"action_mask": np.zeros(3, np.int8)}
    with pytest.raises(ValueError, match="no legal action"):
        collect(envs)

"""One network for every algorithm, modules of the user's own, and SB3 models as agents."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO

import llgym
import llgym.sb3
from examples import own_network
from llgym.agents.checkpoints import Checkpoint, CheckpointError
from llgym.agents.records import record_of
from llgym.cli import main
from llgym.engine.menu.layout import MENU, ROWS
from llgym.engine.policies.opinion import ONE
from llgym.game.game import last_page
from llgym.train.config import GameConfig, GRPOConfig, PPOConfig, RunConfig
from llgym.train.network import MenuNetwork
from llgym.train.torch_state import load_weights
from llgym.train.trainer import train
from tests.support.menus import Linear, long_menu
from tests.support.sampled_games import sampled_games

SMALL = {"num_envs": 16, "evaluation_games": 4}


def menus_of(games):
    return torch.from_numpy(llgym.GameBatch(games).observe(None, "menu"))


def wins(player, opponent, games=200):
    return llgym.arena("muse", [player, opponent], games=games, seed=0).pairing(0, 1).win_rate


def test_the_champion_in_torch_gives_the_engines_logits_from_the_public_observation():
    network, champion, errors = MenuNetwork.load("champion"), llgym.agent("champion"), []
    for game in [*sampled_games(8), long_menu(9)]:
        legal = np.flatnonzero(game.action_mask())
        pages = [
            game.observe(game.to_move, "menu", page=n) for n in range(last_page(len(legal)) + 1)
        ]
        with torch.no_grad():
            logits, values = network(torch.from_numpy(np.stack(pages)))
        ours = torch.cat([logits[:-1, :-1].flatten(), logits[-1]]).numpy()
        engines = champion._opinions(record_of(game).copy())["logits"][0, legal] / ONE
        assert (ours[len(legal) :] < -1e6).all()
        # Rounding shifts a decision's logits together, which changes no probability.
        errors.append(np.ptp(ours[: len(legal)] - engines) / (1 + np.ptp(engines)))
        assert (values[0].item() + 1) / 2 == pytest.approx(champion.win_chance(game), abs=0.03)
    assert max(errors) < 0.25 and np.mean(errors) < 0.03


def test_the_path_for_a_gpu_gives_the_same_outputs_and_gradients(monkeypatch):
    menus, results = menus_of([*sampled_games(2), long_menu(9)]), []
    for _ in range(2):
        network = MenuNetwork.load("champion")
        logits, values = network(menus)
        (logits.softmax(dim=1)[:, 0].sum() + values.sum()).backward()
        results.append([logits, values, *(weight.grad for weight in network.parameters())])
        monkeypatch.setattr(torch.compiler, "is_compiling", lambda: True)
    torch.testing.assert_close(*results, atol=2e-3, rtol=1e-3)


def test_off_the_cpu_no_shape_depends_on_a_value():
    logits, values = MenuNetwork().to("meta")(torch.empty(5, MENU.size, device="meta"))
    (logits.sum() + values.sum()).backward()
    assert (logits.shape, values.shape) == ((5, ROWS), (5,))


def test_a_network_plays_inside_the_engine_and_saves_as_a_checkpoint(tmp_path):
    network, game = MenuNetwork.load("champion"), long_menu(9)
    network.save(tmp_path / "own.npz")
    for given in (network, tmp_path / "own.npz"):
        assert llgym.agent(given).compiled
        assert llgym.agent(given).probabilities(game) == llgym.agent("champion").probabilities(game)


@pytest.mark.parametrize("menus", [torch.zeros(2, 512), torch.full((2, MENU.size), -0.3)])
def test_other_observations_are_refused(menus):
    with pytest.raises(ValueError, match=r"menu=True|normalised"):
        MenuNetwork()(menus)


@pytest.mark.parametrize("algorithm", ["ppo", "grpo", "native-ppo", "imitate", "league"])
def test_every_algorithm_goes_on_from_the_champion(algorithm, tmp_path):
    run = RunConfig(folder=tmp_path, steps=1, learning_rate=1e-5)
    network, _ = train(
        algorithm, run, GameConfig(start_from="champion", opponents=["pool"], **SMALL)
    )
    change = (network.option - MenuNetwork.load("champion").option).abs().max()
    assert type(network) is MenuNetwork and 0 < change < 0.01
    player = llgym.agent(tmp_path / "last.npz")
    assert player.compiled and (player.win_chance(llgym.Game()) is None) == (algorithm == "grpo")
    assert llgym.agent(pooled := next((tmp_path / "pool").iterdir())).compiled, pooled


@pytest.mark.parametrize(("algorithm", "steps"), [("native-ppo", 150_000), ("imitate", 20_000)])
def test_the_default_network_learns_from_nothing(algorithm, steps):
    run = RunConfig(steps=steps, learning_rate=3e-3, evaluate_every=1e9)
    network, _ = train(algorithm, run, GameConfig(num_envs=128, evaluation_games=2))
    assert wins(network, "heuristic") > 0.3


def test_the_pool_in_the_engine_plays_its_latest_member():
    from llgym.train.algorithms import Job, setup

    games = GameConfig(opponents=["pool"], pool_size=1, pool_every=1, **SMALL)
    job = Job("native-ppo", RunConfig(steps=1), games, PPOConfig(), None)
    network, options, (opponent,), pool, *_ = setup.set_up(job, "ppo")
    envs, rates = pool.joins(gym.make_vec("LoveLiveVec-v0", 64, opponent=opponent, **options)), []
    for steps in range(2):
        pool.before_iteration(llgym.train.run.Progress(steps))
        envs.reset(seed=0)
        for _ in range(200):
            envs.step(envs.sample_actions())
        rates.append(envs.log()["win_rate"])
        network.load_state_dict(MenuNetwork.load("champion").state_dict())
    assert rates[0] > 0.2 and rates[1] < 0.03


@pytest.mark.parametrize("network", ["menu", "cards"])
def test_imitate_copies_the_teacher_that_it_is_given(network):
    def passes(observations, masks):
        return masks.argmax(axis=1)

    run, games = RunConfig(steps=8000, learning_rate=5e-3), GameConfig(network=network, **SMALL)
    student, _ = train("imitate", run, games, PPOConfig(teacher=passes))
    seen = torch.from_numpy(llgym.Game(first_player=0).observe(0, *FORMS[network]))[None]
    logits = student(seen)[0] if network == "menu" else student(seen)
    assert logits.argmax() == 0


FORMS = {"menu": ("menu", "float32"), "cards": ("standard", "uint8")}


def test_a_module_of_ones_own_learns_in_self_play_and_then_plays_anywhere(tmp_path):
    torch.manual_seed(0)
    module, games = (
        Linear(),
        GameConfig(opponents=["self", "pool"], num_envs=128, evaluation_games=2),
    )
    run = RunConfig(folder=tmp_path, steps=100_000, learning_rate=3e-2)
    assert train("native-ppo", run, games, network=module)[0] is module
    assert wins(llgym.agent(module, greedy=True), "heuristic") > 0.3

    envs = gym.make_vec("LoveLiveVec-v0", 32, opponent=module, illegal_action="raise")
    envs.reset(seed=0)
    for _ in range(150):
        envs.step(envs.sample_actions())
    assert envs.log()["win_rate"] < 0.2 and module.training

    with pytest.raises(CheckpointError, match="your own Linear"):
        llgym.agent(tmp_path / "last.npz")
    load_weights(again := Linear(), Checkpoint.load(tmp_path / "last.npz").weights)
    assert torch.equal(again.row.weight, module.row.weight)


@pytest.mark.parametrize(("algorithm", "config"), [("ppo", None), ("grpo", GRPOConfig(horizon=60))])
def test_the_other_algorithms_take_a_module_too(algorithm, config):
    before = (module := Linear()).row.weight.clone()
    train(algorithm, RunConfig(steps=1), GameConfig(**SMALL), config, network=module)
    assert not torch.equal(module.row.weight, before)


def test_a_modules_draws_follow_its_probabilities_over_all_pages():
    torch.manual_seed(0)
    game, player = long_menu(5), llgym.agent(Linear())
    chances = player.probabilities(game)
    assert list(chances) == [action.id for action in game.legal_actions()]
    assert sum(chances.values()) == pytest.approx(1)
    records = np.repeat(np.frombuffer(bytes(game.state), np.uint8)[None], 20_000, axis=0)
    drawn = player._choose(records, np.random.default_rng(0).integers(2**63, size=len(records)))
    shares = [np.mean(drawn == action) for action in chances]
    assert shares == pytest.approx(list(chances.values()), rel=0.25)


def test_a_module_with_other_outputs_is_told_what_is_wanted():
    with pytest.raises(ValueError, match=rf"logits of shape \(1, {ROWS}\) .* not to \(1, 3\)"):
        llgym.agent(torch.nn.Linear(MENU.size, 3)).act(llgym.Game())


@pytest.mark.parametrize(
    "make",
    [
        lambda env: PPO("MlpPolicy", env),
        lambda env: PPO(llgym.sb3.MenuPolicy, env),
        lambda env: MaskablePPO("MlpPolicy", env),
        lambda env: DQN("MlpPolicy", env, buffer_size=1),
    ],
)
def test_an_sb3_model_is_an_agent_that_chooses_as_it_predicts(make, tmp_path):
    torch.manual_seed(0)
    env = gym.make("LoveLiveMenu-v0")
    make(env).save(tmp_path / "model")
    model = type(make(env)).load(tmp_path / "model")
    player, (obs, info) = llgym.agent(model, greedy=True), env.reset(seed=0)
    for _ in range(20):
        game, action = env.game(), -1
        while action < 0:
            masks = {"action_masks": info["action_mask"]} if type(model) is MaskablePPO else {}
            action = info["action_ids"][row := model.predict(obs, deterministic=True, **masks)[0]]
            obs, _, done, _, info = env.step(row)
        assert player.act(game).id == action
        obs, info = env.reset() if done else (obs, info)
    assert llgym.arena("muse", [model, "random"], games=2).overall(0).games == 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: PPO("MlpPolicy", gym.make("LoveLive-v0")), "menu=True"),
        (lambda: RecurrentPPO("MlpLstmPolicy", gym.make("LoveLiveMenu-v0")), "memory"),
        (lambda: PPO(llgym.sb3.MenuPolicy, gym.make("LoveLive-v0")), "menu=True"),
    ],
)
def test_an_sb3_model_that_cannot_play_says_why(make, message):
    with pytest.raises(ValueError, match=message):
        llgym.agent(make())


def test_plain_ppo_with_the_menu_policy_beats_the_heuristic():
    envs = llgym.sb3.make_vec_env(64, menu=True, num_threads=1)
    settings = {"n_steps": 32, "batch_size": 512, "n_epochs": 2, "learning_rate": 5e-3}
    model = PPO(llgym.sb3.MenuPolicy, envs, seed=0, **settings).learn(100_000)
    assert wins(llgym.agent(model, greedy=True), "heuristic") > 0.55


def test_the_command_takes_players_from_files_and_finds_them_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net.py").write_text(
        "class Player:\n    def act(self, game):\n"
        "        open('asked', 'w').close()\n        return game.legal_actions()[0]\n"
    )
    line = "train --algo imitate --num-envs 2 --evaluation-games 2 --rollout-steps 4 --steps 1"
    assert main([*line.split(), "--opponent", "net.py:Player", "--teacher", "net.py:Player"]) == 0
    (tmp_path / "asked").unlink()
    assert main(["train", "--algo", "imitate", "--resume", "--steps", "16"]) == 0
    assert (tmp_path / "asked").exists()


def test_a_run_keeps_the_decks_and_agents_that_it_was_given(tmp_path):
    games = GameConfig(decks=llgym.field(split="train")[:2], opponents=[Linear()], **SMALL)
    train("native-ppo", RunConfig(folder=tmp_path, steps=1), games)
    assert Checkpoint.load(tmp_path / "last.npz").config["game"]["opponents"] == ["linear"]


def test_a_size_for_another_network_is_not_ignored():
    with pytest.raises(ValueError, match="--network cards or mlp"):
        train("native-ppo", RunConfig(steps=1), GameConfig(network="menu", width=8, **SMALL))


def test_a_run_does_not_write_over_its_own_opponent(tmp_path):
    MenuNetwork().save(best := tmp_path / "best.npz")
    with pytest.raises(ValueError, match="would write over"):
        train(
            "grpo", RunConfig(folder=tmp_path, steps=1, resume=True), GameConfig(opponents=[best])
        )


def test_the_example_of_a_module_runs(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["own_network.py", "--steps", "1", "--games", "4"])
    own_network.main()
    assert "champion-2" in capsys.readouterr().out

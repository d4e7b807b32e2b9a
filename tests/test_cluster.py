"""The arena and GRPO on a two-node Ray cluster. The last test takes a node away."""

import ipaddress
import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym import cli
from llgym.agents.builtin import RandomAgent
from llgym.cards.catalogue import use_catalogue
from llgym.cluster import Cluster, ClusterError
from tests.support.loopback_cluster import LOOPBACK, loopback_cluster

DECKS = ["muse", "aqours_cup", "random"]


@pytest.fixture(scope="module")
def nodes():
    with loopback_cluster() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def ray(nodes):
    """One connection for the module, since each new one needs new worker processes."""
    with Cluster(nodes.address):
        yield sys.modules["ray"]


@pytest.fixture
def torch():
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    return torch


def on_each_node(ray, function):
    """Call `function` in a new worker process on each node."""
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as Pinned

    task = ray.remote(max_calls=1)(function)
    places = [Pinned(node["NodeID"], soft=False) for node in ray.nodes()]
    return ray.get([task.options(scheduling_strategy=place).remote() for place in places])


class Doomed(RandomAgent):
    """Plays as the random agent does, but kills the first worker to reach its tenth call."""

    def __init__(self, note, whole_node=None):
        super().__init__()
        self.note, self.whole_node, self.calls = note, whole_node, 0

    def act_batch(self, records):
        self.calls += 1
        here = sys.modules["ray"].get_runtime_context().get_node_id()
        node_id, raylet = self.whole_node or (here, None)
        if self.calls == 10 and here == node_id and not self.note.exists():
            self.note.write_text(here)
            if raylet:
                os.kill(raylet, signal.SIGKILL)
            os.kill(os.getpid(), signal.SIGKILL)
        return super().act_batch(records)


def test_a_worker_makes_the_env_without_importing_llgym_first(ray):
    def first_observation():
        imported = "llgym" in sys.modules
        return imported, gym.make("llgym:LoveLive-v0").reset(seed=3)[0]

    results = on_each_node(ray, first_observation)
    assert len(results) == 2
    for imported, observation in results:
        assert not imported
        assert np.array_equal(observation, first_observation()[1])


def test_the_arena_equals_the_local_one(ray, nodes):
    agents = ["heuristic", "random", lambda observations, masks: masks.argmax(axis=1)]
    options = {"agents": agents, "games": 4, "seed": 4, "max_turns": 8}
    assert llgym.arena(DECKS, ray=nodes.address, **options) == llgym.arena(DECKS, **options)
    assert ray.is_initialized()


def test_improve_equals_the_local_one_with_a_card_of_your_own(ray):
    own = Path(__file__).parent / "compat" / "release_0_1" / "own_cards.toml"
    try:
        added = llgym.add_cards(own)
        member = next(card.number for card in added if card.kind == "member")
        deck = llgym.Deck(llgym.Deck.load("muse").cards | {"PL!-sd1-010": 0, member: 4})
        options = {"games": 1500, "agent": "heuristic", "collection": added}
        assert llgym.improve(deck, ray="auto", **options) == llgym.improve(deck, **options)
        assert llgym.arena(deck, games=4, ray="auto") == llgym.arena(deck, games=4)
    finally:
        use_catalogue(None)
    assert llgym.arena("muse", games=4, ray="auto") == llgym.arena("muse", games=4)


def test_the_nodes_use_the_loopback_address_alone(ray, nodes):
    import psutil  # Ray brings its own

    assert [node["NodeManagerAddress"] for node in ray.nodes()] == [LOOPBACK] * 2
    assert nodes.address.startswith(f"{LOOPBACK}:")
    assert not nodes.head_node.webui_url
    addresses = set()
    for process in psutil.Process().children(recursive=True):
        try:
            connections = process.net_connections()
        except psutil.NoSuchProcess:
            continue
        addresses |= {end.ip for link in connections for end in (link.laddr, link.raddr) if end}
    assert addresses
    assert all(ipaddress.ip_address(ip.removeprefix("::ffff:")).is_loopback for ip in addresses)


def test_the_command_joins_the_cluster_and_prints_the_same(nodes):
    command = [sys.executable, "-m", "llgym", "arena", *DECKS, "--ray", nodes.address]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"{llgym.arena(DECKS)}\n"


def test_a_killed_worker_changes_nothing(ray, tmp_path):
    survived = llgym.arena(DECKS, Doomed(tmp_path / "killed"), games=20, ray="auto")
    assert (tmp_path / "killed").exists()
    assert survived.openings == llgym.arena(DECKS, "random", games=20).openings


def test_a_workers_error_is_one_line(ray):
    with Cluster("auto") as cluster, pytest.raises(ClusterError, match=r"^.*ZeroDivisionError.*\Z"):
        list(cluster.map(divmod, 1, [1, 0, 2]))


def test_a_worker_with_other_cards_is_refused(ray, monkeypatch):
    monkeypatch.setattr("llgym.cluster.record_version", lambda: "other")
    with pytest.raises(ClusterError, match=r"the driver has llgym .* with cards other"):
        llgym.arena("muse", games=2, ray="auto")


def test_the_joined_cluster_answers_to_any_name_of_its_host_and_to_no_other(
    ray, nodes, monkeypatch
):
    hosts = {"head": LOOPBACK, "localhost": "::1", "other": "192.0.2.1"}
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, port: [(0, 0, 0, "", (hosts.get(host, host), port))]
    )
    port = nodes.address.rpartition(":")[2]
    for name in ("head", "localhost"):
        with Cluster(f"{name}:{port}") as cluster:
            assert list(cluster.map(pow, 2, [3])) == [8]
    for address in (f"other:{port}", "head:1"):
        with pytest.raises(ClusterError, match="has joined"):
            llgym.arena("muse", games=2, ray=address)


def test_a_cluster_with_no_cpus_is_given_a_while_to_get_some(ray, monkeypatch, capsys):
    def slow_jobs(resources):
        monkeypatch.setattr(ray, "cluster_resources", lambda: next(resources, {"CPU": 2}))
        return list(cluster.map(lambda _, seconds: time.sleep(seconds), None, [0.5]))

    monkeypatch.setattr("llgym.cluster._POLL_SECONDS", 0.01)
    with Cluster("auto") as cluster:
        assert slow_jobs(iter([{}] * 3)) == [None]
        assert capsys.readouterr().err.count("has no CPUs; waiting") == 1
        monkeypatch.setattr("llgym.cluster._NO_CPU_SECONDS", 0)
        assert slow_jobs(iter([])) == [None]
        with pytest.raises(ClusterError, match="has no CPUs: add a node"):
            slow_jobs(iter([{}] * 3))


@pytest.mark.parametrize("form", ["{}", "ray://{}"])
def test_auto_follows_ray_address_and_a_given_address_does_not(nodes, form, monkeypatch):
    import ray

    joined, address = [], form.format(nodes.address)
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", lambda address, **options: joined.append(address))
    for given, variable in (("auto", address), (address, "local")):
        monkeypatch.setenv("RAY_ADDRESS", variable)
        Cluster(given).__enter__()
    assert joined == [address] * 2


@pytest.mark.parametrize(
    ("address", "variable", "message"),
    [
        (LOOPBACK + ":{port}", "", "cannot join a Ray cluster at"),
        ("auto", "", "cannot join a Ray cluster at auto"),
        ("auto", LOOPBACK + ":{port}", f"cannot join a Ray cluster at {LOOPBACK}"),
        ("auto", "local", "RAY_ADDRESS is HOST:PORT"),
        ("auto", "http://" + LOOPBACK + ":{port}", "RAY_ADDRESS is HOST:PORT"),
        ("local", "", "HOST:PORT"),
        ("", "", "HOST:PORT"),
    ],
)
def test_an_unreachable_cluster_is_one_line(nodes, address, variable, message, monkeypatch, capsys):
    import ray

    def find_none(address, **options):
        assert address == "auto"
        raise ConnectionError("Could not find any running Ray instance.\nPlease specify one.")

    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", find_none)
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        port = deaf.getsockname()[1]
        monkeypatch.setenv("RAY_ADDRESS", variable.format(port=port))
        assert cli.main(["arena", "muse", "--ray", address.format(port=port)]) == 1
    out, err = capsys.readouterr()
    assert message in err and err.count("\n") == 1 and not out


def test_rollouts_equal_local_ones_and_no_two_copies_share_a_deal(ray, torch):
    from llgym.train.cluster_rollouts import ClusterCollector
    from llgym.train.config import GRPOConfig
    from llgym.train.rollouts import Collector

    envs = gym.make_vec("LoveLiveVec-v0", num_envs=4, obs_mode="compressed", deck="random")
    policy, config = torch.nn.Linear(512, envs.single_action_space.n), GRPOConfig(group_size=2)
    with Cluster("auto") as cluster:
        collect = ClusterCollector(cluster, envs, policy, config, copies=3)
        torch.nn.init.normal_(policy.weight)  # An update, which the workers must follow.
        spread = collect(policy.state_dict(), range(6))
    local = Collector(envs, policy, config)
    parts = [local(policy.state_dict(), [seed, seed + 1]) for seed in (0, 2, 4)]
    for field, *pieces in zip(spread, *parts, strict=True):
        assert torch.equal(field, torch.cat(pieces))
    openings = torch.cat([part.observations[:4] for part in parts])
    assert len(openings.unique(dim=0)) == 6


def test_grpo_trains_on_the_cluster(ray, torch, tmp_path, monkeypatch):
    from llgym.agents.checkpoints import Checkpoint

    sent, spread = [], Cluster.map
    monkeypatch.setattr(Cluster, "map", lambda *call: sent.append(call[3]) or spread(*call))
    monkeypatch.setattr("llgym.train.cluster_rollouts._GAMES_PER_COPY", 8)
    options = "--algo grpo --ray auto --steps 1 --num-envs 12 --group-size 2 --evaluation-games 2"
    assert cli.main(["train", *options.split(), "--folder", str(tmp_path)]) == 0
    assert np.shape(sent) == (1, 2, 3)
    assert len(np.unique(sent)) == 6
    assert Checkpoint.load(tmp_path / "last.npz").progress["steps"] > 12

    agents = [tmp_path / "last.npz", "random"]
    on_cluster = llgym.arena("muse", agents, games=8, ray="auto")
    assert on_cluster == llgym.arena("muse", agents, games=8)


def test_the_league_learns_the_same_on_the_cluster(ray, torch, tmp_path):
    from llgym.agents.checkpoints import Checkpoint

    def trained(name, *options):
        command = "train --algo league --steps 1 --num-envs 130 --evaluation-games 2 --folder"
        assert cli.main([*command.split(), str(tmp_path / name), *options]) == 0
        return Checkpoint.load(tmp_path / name / "last.npz").weights["trunk"]

    assert (trained("spread", "--ray", "auto") == trained("local")).all()


@pytest.mark.parametrize("options", ["--algo ppo", "--algo grpo --opponent pool"])
def test_only_grpo_with_a_fixed_opponent_takes_a_cluster(options, capsys):
    assert cli.main(["train", "--ray", "local", *options.split()]) == 1
    assert "--ray is for --algo grpo" in capsys.readouterr().err


def test_a_lost_node_changes_nothing_and_nor_does_having_one_worker(ray, nodes, tmp_path):
    (node,) = nodes.worker_nodes
    raylet = node.all_processes["raylet"][0].process
    doomed = Doomed(tmp_path / "killed", (node.node_id, raylet.pid))
    play = partial(llgym.arena, DECKS, games=60)
    expected = play("random").openings
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "llgym.analysis.arena.playing._AGENT_CHUNK", 2
        )  # Enough jobs to reach both nodes.
        assert play(doomed, ray="auto").openings == expected
    assert raylet.poll() == -signal.SIGKILL
    assert play("random", ray="auto").openings == expected

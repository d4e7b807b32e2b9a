"""Writes a release's folder, by running that release from a checkout of it:

    PYTHONPATH=CHECKOUT python tests/compat/record.py FOLDER [PART...]

`release_0_1` is from commit 69e91c9, and `release_2df6bfa` from the commit that it names.
Never run it on later code. When a stored file stops opening, write a migration. When a corrected
rule or card changes a stored game, name that game in the test, with the correction.
"""

import argparse
import base64
import contextlib
import dataclasses
import functools
import gzip
import inspect
import io
import json
import lzma
import pkgutil
import random
import re
import shlex
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import gymnasium as gym
import numpy as np

import llgym

STORED = Path(__file__).resolve().parent / "release_0_1"
SECOND = STORED.with_name("release_2df6bfa")
PARTS = {
    STORED: "names commands train_lines cards_and_decks games envs replay arena training",
    SECOND: "names commands answers site champion specs league sb3_model",
}
MODES = ("standard", "compressed", "attention", "imax")

TRAIN_LINES = (
    "",
    "--algo grpo",
    "--algo imitate --steps 5",
    "--steps=7 --minutes 0.5 --learning-rate 1e-3 --schedule cosine --max-grad-norm 2 --seed 3",
    "--folder here --evaluate-every 9 --save-every 8 --patience 2 --compile --threads 1",
    "--algo native-ppo --opponent heuristic self pool --decks muse random --deck-weights 10 6",
    "--opponent random --live-reward -0.5 --num-envs 6 --network mlp --width 7 --obs-mode imax",
    "--start-from champion --pool-size 2 --pool-every 3 --evaluate-against random",
    "--evaluation-games 5 --backend python --device meta --epochs 2 --clip-range 0.3",
    "--algo native-ppo --entropy-bonus 0 --rollout-steps 3 --gamma 0.9 --gae-lambda 0.8",
    "--algo imitate --value-weight 1 --bfloat16",
    "--group-size 4 --algo=grpo --horizon 9 --keep-fraction 0.5 --minibatch-size 3 --epochs 4",
    "--algo grpo --clip-range 0.1 --entropy-bonus 0.5 --seed 1 --seed 2",
    "--learning 0.5 --num 4",
)
_TINY = "--num-envs 8 --evaluation-games 2 --evaluate-against random"
_MLP = f"{_TINY} --network mlp --width 2 --obs-mode compressed"
RUNS = {
    "ppo": f"--algo ppo {_MLP} --rollout-steps 2",
    "grpo": f"--algo grpo {_MLP} --group-size 2 --horizon 2",
    "imitate": f"--algo imitate {_MLP} --rollout-steps 2",
    "native-ppo": f"--algo native-ppo {_TINY} --width 2 --rollout-steps 2 --opponent self pool",
}
LEAGUE = "--algo league --num-envs 4 --evaluation-games 2 --evaluate-against random --threads 1"
ENV_OPTIONS = (
    {},
    {"deck": "aqours", "opponent": "random", "rewards": "shaped", "first_player": "opponent"},
    {"opponent": "self", "autoreset_mode": "same_step", "obs_mode": "attention", "max_steps": 40},
    {"opponent": "solitaire", "obs_mode": "compressed", "obs_dtype": "uint8", "max_turns": 4},
    {"deck": "random", "opponent_deck": ["random", "liella"], "illegal_action": "raise"},
    {"scenarios": "scenarios.jsonl", "scenario_share": 0.5, "scenario_reward_scale": 0.5},
    {"copy": False, "num_threads": 1, "thread_affinity_offset": None, "render_mode": "ansi"},
    {"backend": "numba", "audit": True, "obs_mode": "imax", "illegal_action": "forfeit"},
)
OWN_CARDS = """\
format = 1

[[card]]
id = 3900
number = "OLD-001"
kind = "member"
name = "Hana Old"
name_ja = "はな"
groups = ["Old Team"]
units = ["Old Pair"]
cost = 2
blades = 1
points = 1
hearts = { pink = 1 }
yell = { draw = 1 }
abilities = ["on enter: draw 1"]

[[card]]
id = 3901
number = "OLD-002"
kind = "live"
name = "Old Encore"
score = 2
needs = { pink = 2, any = 3 }
yell = { wild = 1 }
abilities = ["on live success: draw 1"]
"""


def read_bytes(name, folder=STORED):
    packed = folder / f"{name}.xz"
    return lzma.decompress(packed.read_bytes()) if packed.exists() else (folder / name).read_bytes()


@functools.cache
def read(name, folder=STORED):
    return json.loads(read_bytes(f"{name}.json", folder))


def parameters(function):
    """Each parameter's name, kind and default. A default that is not plain data shows its type."""
    found = []
    for p in inspect.signature(function).parameters.values():
        plain = isinstance(p.default, int | float | str | tuple | None)
        default = repr(p.default) if plain else type(p.default).__name__
        found.append([p.name, p.kind.name, None if p.default is p.empty else default])
    return found


def trained_with(line):
    """The algorithm and the settings that a `llgym train` command line asks for."""
    from llgym.cli import main
    from llgym.train.run import Progress

    result = None, Progress(score=0.0, best_score=0.0)
    with (
        mock.patch("llgym.train.trainer.train", return_value=result) as train,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        assert main(["train", *shlex.split(line)]) == 0
    algorithm, *configs = train.call_args.args
    settings = {type(config).__name__: dataclasses.asdict(config) for config in configs}
    return json.loads(json.dumps({"algorithm": algorithm, **settings}, default=str))


def played_in_env(options):
    """Sums of what two games return at each step, under random play."""
    if "scenarios" in options:
        options = options | {"scenarios": STORED / options["scenarios"]}
    if options.get("deck") == "random":
        options = options | {"card_pool": list(read("card_ids"))}
    envs = gym.make_vec("LoveLiveVec-v0", 2, **options)
    envs.reset(seed=5)
    steps = []
    for _ in range(150):
        actions = envs.sample_actions()
        obs, *ends, info = envs.step(actions)
        values = actions, obs, *ends, info["action_mask"], info["player"]
        steps.append([round(float(value.sum(dtype=np.float64)), 3) for value in values])
    return steps, sorted(info), envs.log()


def new_game(stored):
    return llgym.Game(*map(llgym.Deck, stored["decks"]), seed=stored["seed"])


def observations(game):
    return np.concatenate([game.observe(p, mode, "uint8") for p in (0, 1) for mode in MODES])


def legal_ids(game):
    return [action.id for action in game.legal_actions()]


def policy(agent, game):
    probabilities = agent.probabilities(game)
    return [round(float(probabilities[action]), 5) for action in legal_ids(game)]


def _write(name, value, packed=False):
    if not isinstance(value, bytes):
        entries = [json.dumps({key: item}, ensure_ascii=False)[1:-1] for key, item in value.items()]
        name, value = f"{name}.json", ("{\n" + ",\n".join(entries) + "\n}\n").encode()
    (WRITTEN / (name + ".xz" * packed)).write_bytes(lzma.compress(value) if packed else value)


def _members(cls):
    """The public members that llgym's own classes define."""
    for base in cls.__mro__:
        if base.__module__.startswith("llgym"):
            special = ("__call__", "__enter__", "__exit__", "__bytes__", "__index__", "__add__")
            yield from (name for name in vars(base) if name[0] != "_" or name in special)


def documented_names(page):
    """The names in the tables of a `docs/names.md`, as "module:name"."""
    for line in page.splitlines():
        if line.startswith("## "):
            package = line.strip("# `")
        elif line.startswith("| `"):
            for name in re.findall(r"`(.+?)`", line.split("|")[1]):
                yield ":".join(f"{package}.{name}".rsplit(".", 1))


def record_names():
    page = Path(llgym.__file__).parents[1] / "docs" / "names.md"
    paths = set(documented_names(page.read_text("utf-8")))
    for path in list(paths):
        # The docs describe `Batch` as a whole, and name none of its fields.
        if inspect.isclass(found := pkgutil.resolve_name(path)) and not path.endswith(":Batch"):
            paths |= {f"{path}.{name}" for name in _members(found)}
    names = {}
    for path in sorted(paths):
        names[path] = None
        with contextlib.suppress(TypeError, ValueError):  # a value, or a class without a signature
            names[path] = parameters(pkgutil.resolve_name(path))
    _write("names", names)


def record_commands():
    from llgym.cli import _parser

    (commands,) = (a for a in _parser()._actions if isinstance(a, argparse._SubParsersAction))
    flags = {
        name: [flag for action in parser._actions for flag in action.option_strings]
        for name, parser in commands.choices.items()
    }
    _write("flags", flags)


def record_train_lines():
    _write("train_lines", {line: trained_with(line) for line in TRAIN_LINES})


def record_cards_and_decks():
    _write("card_ids", {card.number: card.id for card in llgym.playable_cards()})
    _write("decks", {name: llgym.Deck.load(name).cards for name in llgym.Deck.built_in()})
    llgym.Deck(llgym.Deck.load("liella_cup").cards, "私の deck").save(STORED / "deck.txt")
    _write("own_cards.toml", OWN_CARDS.encode())


def _random_deck(rng):
    cards = llgym.playable_cards()
    members, lives = ([c.number for c in cards if c.kind == kind] for kind in ("member", "live"))
    return dict.fromkeys(rng.sample(members, 24) + rng.sample(lives, 6), 2)


def record_games():
    rng = random.Random(0)
    decks = [llgym.Deck.load(name).cards for name in llgym.Deck.built_in()]
    decks += [_random_deck(rng) for _ in range(8)]
    games, seen, positions = {}, [], {}
    for seed in range(len(decks) // 2):
        stored = games[seed] = {"seed": seed, "decks": decks[2 * seed : 2 * seed + 2], "steps": []}
        game, heuristic = new_game(stored), llgym.agent("heuristic")
        while not game.done and len(stored["steps"]) < 200:
            step = {"legal": legal_ids(game), "heuristic": heuristic.act(game).id}
            if len(stored["steps"]) % 5 == 0:
                step["observed"] = len(seen)
                seen.append(observations(game))
                step["champion"] = policy(llgym.agent("champion"), game)
                step["champion_samples"] = llgym.agent("champion", seed).act(game).id
            if len(stored["steps"]) % 40 == 20:
                step["search"] = llgym.agent("search", seed, rollouts=48).act(game).id
            kind = game.phase, game.state.prompt, game.to_move, seed % 2
            if kind not in positions or rng.random() < 0.1:
                positions[kind] = game.position(), seed, len(stored["steps"])
            step["action"] = step["heuristic"] if rng.random() < 0.7 else rng.choice(step["legal"])
            stored["steps"].append(step)
            game.step(step["action"])
        stored["end"] = [game.done, game.winner, game.turn]
    _write("games", games, packed=True)
    _write("observations.bin", np.stack(seen).tobytes(), packed=True)
    by_place = {f"{seed} {step}": position for position, seed, step in positions.values()}
    _write("positions", by_place, packed=True)


def record_envs():
    scenarios = llgym.collect_scenarios(2, seed=1, deck="hasunosora", opponent_deck="liella")
    llgym.save_scenarios(scenarios, STORED / "scenarios.jsonl")
    _write("envs", dict(enumerate(map(played_in_env, ENV_OPTIONS))), packed=True)
    _write("env_spec.json", gym.make("LoveLive-v0", deck="aqours").spec.to_json().encode())


def record_replay():
    game, agent = llgym.Game("muse", "aqours", seed=3), llgym.agent("champion")
    recorder = llgym.Recorder(game, names=("Ann", "Bo"), decks=("muse", "aqours"))
    while not game.done:
        recorder.annotate(agent.probabilities(game))
        game.step(agent.act(game))
    recorder.replay().save(STORED / "game.llreplay")
    assert json.loads(gzip.decompress(read_bytes("game.llreplay")))["version"] == 1


def record_arena():
    result = llgym.arena(["muse", "aqours"], ["heuristic", "random"], games=6, seed=4)
    result.save_csv(STORED / "arena.csv")
    result.save_json(STORED / "arena.json")


def answers():
    """The JSON of each answer."""
    quick = {"field": ["muse", "aqours"], "agent": "heuristic", "seed": 3}
    hand = [f"PL!-sd1-00{number}" for number in range(1, 7)]
    results = [
        llgym.compare("muse", "liella", games=8, **quick),
        llgym.deck_report("muse", games=8, **quick),
        llgym.improve("muse", games=1, max_swaps=0, **quick),
        llgym.hand_odds("muse", hand, games=1, **quick),
        llgym.live_odds("muse", ["sd1-010"], ["start dash"], trials=20, agent="heuristic"),
        llgym.review(STORED / "game.llreplay", "heuristic", rollouts=4, progress=lambda _: True),
    ]
    return {result.kind: result.to_dict() for result in results}


def record_answers():
    _write("answers.json", json.dumps(answers()).encode(), packed=True)


def record_site():
    """A folder with a deck, its report, a game in play and a reviewed one, and what was shown."""
    from starlette.testclient import TestClient

    from llgym.web import app, questions

    def work(subject, path, **asked):
        client.post(path, json=asked)
        while client.get(f"/jobs/{subject}").json()["running"]:
            time.sleep(0.05)

    def played():
        agents = {"opponent": "heuristic", "adviser": "heuristic", "seed": 1}
        new = client.post("/games", json={"deck": deck, "opponent_deck": "aqours"} | agents)
        state = client.get(path := f"/games/{new.json()['id']}").json()
        for _ in range(9):
            move = {"revision": state["revision"], "action": state["decision"]["options"][-1]["id"]}
            state = client.post(f"{path}/move", json=move).json()
        return path

    questions.deck_report = functools.partial(
        llgym.deck_report, field="muse", games=4, agent="heuristic"
    )
    with tempfile.TemporaryDirectory() as folder:
        client = TestClient(app.site(Path(folder)), base_url="http://127.0.0.1/api")
        listed = {"name": "私の deck", "cards": llgym.Deck.load("muse").cards}
        deck = client.post("/decks", json=listed).json()["id"]
        work(deck, f"/decks/{deck}/report")
        in_play, over = played(), played()
        client.post(f"{over}/concede", json={"revision": 9})
        work(over.split("/")[-1], f"{over}/review", agent="heuristic", rollouts=4)
        kept = {"name", "cards", "kind", "result", "revision", "board", "end"}
        shown = {
            path: {key: value for key, value in client.get(path).json().items() if key in kept}
            for path in (f"/decks/{deck}", f"/answers/{deck}", in_play, over)
        }
        shown[f"{over}/replay"] = {"review": client.get(f"{over}/replay").json()["review"]}
        files = {
            path.relative_to(folder).as_posix(): base64.b64encode(path.read_bytes()).decode()
            for path in Path(folder).rglob("*.*")
        }
    _write("site.json", json.dumps({"files": files, "shown": shown}).encode(), packed=True)


def record_training():
    from sb3_contrib import MaskablePPO

    from llgym.agents.networks import Architecture
    from llgym.cli import main
    from llgym.sb3 import make_vec_env
    from llgym.train.maskable import NetworkPolicy

    expected, game = {}, new_game(read("games")["0"])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, line in RUNS.items():
            assert main(["train", *line.split(), "--steps", "32"]) == 0
            _write(f"{name}.npz", Path(f"runs/{name}/last.npz").read_bytes(), packed=True)
            expected[name] = policy(llgym.agent(f"runs/{name}/last.npz"), game)
        settings = {"policy_kwargs": {"architecture": Architecture("mlp", 2, "compressed")}}
        envs = make_vec_env(2, obs_mode="compressed")
        model = MaskablePPO(NetworkPolicy, envs, n_steps=4, batch_size=8, seed=0, **settings)
        model.learn(8).save("model.zip")
        _write("sb3_model.zip", Path("model.zip").read_bytes(), packed=True)
    seen = model.policy.obs_to_tensor(game.observe(0, "compressed"))[0]
    expected["sb3_value"] = model.policy.predict_values(seen).item()
    _write("networks", expected)


def choices(agent):
    """The agent's policy and its move, at the first decisions of a game that it plays."""
    game, found = new_game(read("games")["0"]), []
    while not game.done and len(found) < 60:
        found.append({"policy": policy(agent, game), "action": agent.act(game).id})
        game.step(found[-1]["action"])
    return found


def record_champion():
    _write("champion", {"choices": choices(llgym.agent("champion", 1))}, packed=True)


def record_specs():
    specs = {name: gym.spec(name).to_json() for name in ("LoveLive-v0", "LoveLiveVec-v0")}
    _write("specs", specs)


def record_league():
    from llgym.cli import main

    with tempfile.TemporaryDirectory() as folder:
        assert main(["train", *LEAGUE.split(), "--steps", "1", "--folder", folder]) == 0
        last = Path(folder) / "last.npz"
        _write("league.npz", last.read_bytes(), packed=True)
        _write("league", {"choices": choices(llgym.agent(last, 1))}, packed=True)


def record_sb3_model():
    from sb3_contrib import MaskablePPO

    from llgym.agents.networks import Architecture
    from llgym.sb3 import make_vec_env
    from llgym.train.maskable import NetworkPolicy

    settings = {"policy_kwargs": {"architecture": Architecture("cards", 2)}}
    model = MaskablePPO(NetworkPolicy, make_vec_env(2), n_steps=4, batch_size=8, seed=0, **settings)
    model.learn(8).save(file := io.BytesIO())
    _write("sb3_model.zip", file.getvalue(), packed=True)
    seen = model.policy.obs_to_tensor(new_game(read("games")["0"]).observe(0))[0]
    _write("networks", {"sb3_value": model.policy.predict_values(seen).item()})


if __name__ == "__main__":
    assert not Path(llgym.__file__).is_relative_to(STORED.parents[2])
    WRITTEN = STORED.with_name(sys.argv[1])
    WRITTEN.mkdir(exist_ok=True)
    for part in sys.argv[2:] or PARTS[WRITTEN].split():
        globals()[f"record_{part}"]()

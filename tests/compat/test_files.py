"""What users stored with an earlier release opens whole."""

import base64
import csv
import gzip
import json
import subprocess
import sys

import gymnasium as gym
import pytest
from gymnasium.envs.registration import EnvSpec

import llgym
from llgym.agents.champion.weights import checked_weights
from llgym.agents.checkpoints import Checkpoint
from llgym.cards.catalogue import Catalogue, use_catalogue
from llgym.cli import main
from tests.compat.record import (
    LEAGUE,
    RUNS,
    SECOND,
    STORED,
    answers,
    choices,
    legal_ids,
    new_game,
    policy,
    read,
    read_bytes,
)
from tests.web.test_site import change, client_of, ok


def released_part(now, then):
    """`now` without the keys that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: released_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [released_part(*pair) for pair in zip(now, then, strict=True)]
    return now


def unpacked(name, path, folder=STORED):
    path.write_bytes(read_bytes(name, folder))
    return path


def test_a_deck_file_opens():
    deck = llgym.Deck.load(STORED / "deck.txt")
    assert (deck.name, deck.cards) == ("私の deck", read("decks")["liella_cup"])


def test_a_card_file_opens_and_its_cards_play():
    use_catalogue(Catalogue([]))  # so that only the file's cards are compiled
    try:
        member, live = llgym.add_cards(STORED / "own_cards.toml")
        assert (member.id, member.cost, member.name_ja, live.score) == (3900, 2, "はな", 2)
        side = {"hand": ["OLD-001"], "deck": ["OLD-002"] * 5, "energy": 4}
        game = llgym.Game.from_position({"players": [side, side]})
        game.step(game.legal_actions()[1])
        assert game.position()["players"][0]["hand"] == ["OLD-002"]
    finally:
        use_catalogue(None)


def test_positions_open_and_play_on_as_their_games_did():
    assert sum("in_progress" in position for position in read("positions").values()) > 20
    for place, position in read("positions").items():
        seed, at = place.split()
        game = llgym.Game.from_position(position)
        players = released_part(game.position()["players"], position["players"])
        assert players == position["players"], place
        for step in read("games")[seed]["steps"][int(at) :][:25]:
            assert legal_ids(game) == step["legal"], place
            game.step(step["action"])


def test_a_scenario_file_opens():
    then = [json.loads(line)["players"] for line in read_bytes("scenarios.jsonl").splitlines()[1:]]
    games = map(llgym.Game.from_position, llgym.load_scenarios(STORED / "scenarios.jsonl"))
    assert released_part([game.position()["players"] for game in games], then) == then


def test_a_replay_opens_with_every_word_and_plays_again(tmp_path, capsys):
    path = STORED / "game.llreplay"
    then, replay = json.loads(gzip.decompress(path.read_bytes())), llgym.Replay.load(path)
    assert (replay.names, replay.winner) == (("Ann", "Bo"), then["winner"])
    assert len(replay.frames) == len(then["frames"])
    assert replay.divergence() is None
    replay.save(tmp_path / "again.llreplay")
    assert llgym.Replay.load(tmp_path / "again.llreplay") == replay
    assert main(["replay", str(path), "--html", str(tmp_path / "page.html")]) == 0
    assert main(["replay", str(path), "--account"]) == 0
    printed = capsys.readouterr().out
    lines = [line["text"] for frame in then["frames"] for line in frame.get("account", ())]
    assert len(lines) > 50
    assert [line for line in lines if line not in printed] == []


def test_the_arena_writes_the_same_columns_and_figures(tmp_path):
    result = llgym.arena(["muse", "aqours"], ["heuristic", "random"], games=6, seed=4)
    result.save_csv(tmp_path / "arena.csv")
    result.save_json(tmp_path / "arena.json")
    now, then = (
        {
            "csv": list(csv.DictReader((folder / "arena.csv").read_text("utf-8-sig").splitlines())),
            "json": json.loads((folder / "arena.json").read_text()) | {"llgym_version": None},
        }
        for folder in (tmp_path, STORED)
    )
    assert released_part(now, then) == then


def shape(value):
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    return [shape(item) for item in value[:1]] if isinstance(value, list) else None


def test_the_answers_write_the_same_fields_and_figures():
    now = answers()
    for kind, then in json.loads(read_bytes("answers.json", SECOND)).items():
        assert released_part(shape(now[kind]), shape(then)) == shape(then), kind
        if kind not in ("review", "hand-odds"):  # whose intervals were corrected
            for table in then["tables"].values():
                del table["title"]
            del then["llgym_version"], then["summary"]
            assert released_part(now[kind], then) == then, kind


def test_the_sites_folder_opens_and_its_game_and_deck_go_on(tmp_path):
    stored = read("site", SECOND)
    for name, content in stored["files"].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(base64.b64decode(content))
    client = client_of(tmp_path)
    for path, then in stored["shown"].items():
        assert released_part(ok(client.get(path)), then) == then, path
    (deck,) = ok(client.get("/decks"))["own"]
    assert ok(client.put(f"/decks/{deck['id']}", json=deck | {"name": "new"}))["name"] == "new"
    (path,) = (f"/games/{game['id']}" for game in ok(client.get("/games")) if game["in_play"])
    ok(change(client, path, ok(client.get(path))))


def test_a_saved_gymnasium_spec_makes_its_env():
    env = gym.make(EnvSpec.from_json(read_bytes("env_spec.json").decode()))
    env.reset(seed=0)
    assert set(env.game().position()["players"][0]["deck"]) <= set(read("decks")["aqours"])


@pytest.mark.parametrize("name", read("specs", SECOND))
def test_a_saved_spec_of_each_id_makes_one_game_and_many(name):
    spec = EnvSpec.from_json(read("specs", SECOND)[name])
    assert gym.make(spec).reset(seed=0)[0].shape[-1] == 2304
    assert gym.make_vec(spec, 2).reset(seed=0)[0].shape == (2, 2304)


def test_the_entry_points_of_a_saved_spec_load_before_llgym_is_imported():
    spec = read("env_spec")
    load = "import gymnasium.envs.registration as r, sys; [*map(r.load_env_creator, sys.argv[1:])]"
    command = [sys.executable, "-c", load, spec["vector_entry_point"], spec["entry_point"]]
    subprocess.run(command, cwd=STORED.parents[2], check=True)


def test_a_league_checkpoint_plays_and_its_run_resumes(tmp_path):
    path = unpacked("league.npz", tmp_path / "last.npz", SECOND)
    assert choices(llgym.agent(path, 1)) == read("league", SECOND)["choices"]
    before = Checkpoint.load(path)
    steps = str(before.progress["steps"] + 1)
    options = ["--steps", steps, "--resume", "--folder", str(tmp_path)]
    assert main(["train", *LEAGUE.split(), *options]) == 0
    after = Checkpoint.load(path)
    assert after.progress["iterations"] == before.progress["iterations"] + 1
    grown = checked_weights(before, path)
    assert 0 < max(abs(after.weights[name] - old).max() for name, old in grown.items()) < 0.05


@pytest.mark.parametrize("name", RUNS)
def test_a_checkpoint_plays_and_its_run_resumes(name, tmp_path):
    path = unpacked(f"{name}.npz", tmp_path / "last.npz")
    played = policy(llgym.agent(path), new_game(read("games")["0"]))
    assert played == pytest.approx(read("networks")[name], abs=2e-5)
    before = Checkpoint.load(path)
    assert before.progress["steps"] == 32
    options = ["--steps", "48", "--resume", "--folder", str(tmp_path)]
    assert main(["train", *RUNS[name].split(), *options]) == 0
    after = Checkpoint.load(path)
    assert after.progress["steps"] == 48
    assert after.progress["iterations"] == before.progress["iterations"] + 1
    change = abs(after.weights["head_weight"] - before.weights["head_weight"]).max()
    assert change < 0.01


@pytest.mark.parametrize(("folder", "mode"), [(STORED, "compressed"), (SECOND, "standard")])
def test_an_sb3_model_opens(folder, mode, tmp_path):
    from sb3_contrib import MaskablePPO

    model = MaskablePPO.load(unpacked("sb3_model.zip", tmp_path / "model.zip", folder))
    seen = model.policy.obs_to_tensor(new_game(read("games")["0"]).observe(0, mode))[0]
    value = model.policy.predict_values(seen).item()
    assert value == pytest.approx(read("networks", folder)["sb3_value"], rel=1e-4)

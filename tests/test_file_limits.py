"""A file past its limit, or nonsense below it, is refused in little memory and a few words."""

import io
import json
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import llgym
from llgym.agents.card_network.agent import CHAMPION_1
from llgym.agents.checkpoints import FORMAT, Checkpoint, CheckpointError
from llgym.envs import scenarios

HEADER = {"format": FORMAT, "version": 1, "observation_shape": [1], "num_actions": 1}
HEADER |= {"config": {}, "progress": {}}
POSITION = '{"players": [{}, {}]}'


def refusal(load, path, kind=ValueError):
    llgym.playable_cards()
    tracemalloc.start()
    try:
        with pytest.raises(kind) as caught:
            load(path)
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()
    message = str(caught.value).replace(str(path), "")
    assert len(message) < 400
    return message


@pytest.mark.parametrize(
    ("start", "repeated", "cause"),
    [
        ("[", "[0],", "brackets"),
        ("", '{"a": 1}', "scenario 0: position: unknown key"),
        ('{"players": [', "[],", "in the 64 KB from"),
        ('"', "text", "Unterminated string"),
        ('{"turn":', '{"a":', "recursion"),
    ],
)
def test_a_large_file_of_other_json_is_no_scenario_file(start, repeated, cause, tmp_path):
    (tmp_path / "file").write_text(start + repeated * 4_000_000)
    assert cause in refusal(llgym.load_scenarios, tmp_path / "file")


def test_a_list_of_scenarios_is_read_in_pieces_up_to_the_limits(tmp_path, monkeypatch):
    path, positions = tmp_path / "file", [json.loads(POSITION)] * 30
    monkeypatch.setattr(scenarios, "LONGEST_POSITION", 100)
    path.write_text(json.dumps(positions, indent=2))
    assert llgym.load_scenarios(path) == positions
    path.write_text(f"[{POSITION}, {POSITION}")
    assert "brackets" in refusal(llgym.load_scenarios, path)
    for limit, cause in (("MOST_SCENARIOS", "more than 1 scenarios"), ("LARGEST_FILE", "is over")):
        monkeypatch.setattr(scenarios, limit, 1)
        assert cause in refusal(llgym.load_scenarios, path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = [" + "[]," * 200_000, "too large"),
        ("a." * 100_000 + "a = 1", "too large"),
        (f"format = 1\n[[card]]\nnumber = '{'x' * 9999}'", "kind must be"),
        (f"[{'x' * 9999}]\n" * 2, "Cannot declare"),
    ],
    ids=range(4),
)
def test_card_files(text, cause, tmp_path):
    (tmp_path / "file").write_text(text)
    assert cause in refusal(llgym.add_cards, tmp_path / "file", llgym.CardError)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def header(text):
    return {"header.npy": npy(np.frombuffer(text.encode(), np.uint8))}


MEMBERS = {
    "grows by more than": lambda: {"weights/w.npy": bytes(65 << 20)},
    "recursion": lambda: header("[" * 100_000),
    "damaged header": lambda: header(json.dumps(HEADER | {"num_actions": float("inf")})),
    "format version": lambda: header(json.dumps(HEADER | {"version": "9" * 9999})),
    "lacks the header": lambda: header(json.dumps(HEADER) + " " * (3 << 20)),
    "other things than numbers": lambda: {"weights/w.npy": npy(np.array(["text"]))},
    "damaged or not": lambda: {"weights/w.npy": npy(np.zeros(1)).replace(b"(1,)", b"((1,")},
}


@pytest.mark.parametrize("cause", MEMBERS)
def test_checkpoints(cause, tmp_path):
    with zipfile.ZipFile(tmp_path / "file", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in (header(json.dumps(HEADER)) | MEMBERS[cause]()).items():
            archive.writestr(name, data)
    assert cause in refusal(Checkpoint.load, tmp_path / "file", CheckpointError)


def test_what_a_checkpoint_says_is_cited_briefly_and_as_printable_text(tmp_path):
    sound = Checkpoint.load(CHAMPION_1)
    replace(sound, observation_shape=(9,) * 5000).save(tmp_path / "long")
    assert "shape (9, 9, " in refusal(llgym.agent, tmp_path / "long", CheckpointError)
    replace(sound, config={"network": {"\x1b\ud800": 1}}).save(tmp_path / "odd")
    assert r"\x1b\ud800" in refusal(llgym.agent, tmp_path / "odd", CheckpointError)


def test_huge_weights_are_refused(tmp_path):
    sound = Checkpoint.load(CHAMPION_1)
    huge = {"head_bias": np.full(sound.weights["head_bias"].shape, 1e300)}
    replace(sound, weights=sound.weights | huge).save(tmp_path / "file")
    with pytest.raises(CheckpointError, match="beyond"):
        llgym.agent(tmp_path / "file")

import os
import pickle
from dataclasses import replace

import numpy as np
import pytest

from llgym.agents import checkpoints
from llgym.agents.checkpoints import Checkpoint, CheckpointError

SAMPLE = Checkpoint(
    weights={"layer.weight": np.arange(600, dtype=np.float32).reshape(2, 300)},
    observation_shape=(300,),
    num_actions=2,
    config={"deck": "μ's", "run": {"seed": 3}},
    progress={"steps": 10},
    optimizer={"0/step": np.array(4.0)},
)


@pytest.fixture
def path(tmp_path):
    SAMPLE.save(tmp_path / "policy.npz")
    return tmp_path / "policy.npz"


def test_round_trip(path):
    np.testing.assert_equal(vars(Checkpoint.load(path)), vars(SAMPLE))


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    def interrupted(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupted)
    with pytest.raises(KeyboardInterrupt):
        replace(SAMPLE, num_actions=9).save(path)
    assert Checkpoint.load(path).num_actions == 2
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:1500] + b"flipped" + data[1507:],
        lambda data: pickle.dumps({"weights": 1}),
    ],
    ids=["empty", "cut short", "overwritten", "pickle"],
)
def test_a_damaged_file_is_named(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(CheckpointError, match=r"policy\.npz is damaged or not"):
        Checkpoint.load(path)


def test_missing_and_foreign_files_are_named(tmp_path):
    with pytest.raises(CheckpointError, match=r"cannot read the checkpoint .*other\.npz"):
        Checkpoint.load(tmp_path / "other.npz")
    np.savez(tmp_path / "other.npz", table=np.zeros(3))
    with pytest.raises(CheckpointError, match="not an llgym checkpoint"):
        Checkpoint.load(tmp_path / "other.npz")


def test_pickled_code_is_not_run(path, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with np.load(path) as archive:
        arrays = {**archive, "weights/extra": np.array([MakesAFolder()])}
    np.savez(path, **arrays)
    with pytest.raises(CheckpointError):
        Checkpoint.load(path)
    assert not (tmp_path / "ran").exists()


def test_another_format_version_is_refused(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "FORMAT_VERSION", 99)
        SAMPLE.save(path)
    with pytest.raises(CheckpointError, match="format version 99"):
        Checkpoint.load(path)


@pytest.mark.parametrize("sizes", [((512,), 2), ((300,), 3)])
def test_an_env_of_other_sizes_is_refused(sizes):
    SAMPLE.check_fits((300,), 2)
    with pytest.raises(CheckpointError, match=r"does not fit this env.*\(300,\)"):
        SAMPLE.check_fits(*sizes)

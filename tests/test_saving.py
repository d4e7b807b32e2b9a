"""A save that fails leaves the file that it would have replaced."""

import errno
import os

import numpy as np
import pytest

import llgym
from llgym.agents.checkpoints import Checkpoint
from llgym.saving import write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and file modes")


def replay():
    return llgym.Recorder(llgym.Game("muse", "muse")).replay()


SAVES = {
    "deck": lambda path: llgym.Deck.load("muse").save(path),
    "replay": lambda path: replay().save(path),
    "page": lambda path: replay().save_html(path),
    "scenarios": lambda path: llgym.save_scenarios([{}], path),
    "checkpoint": lambda path: Checkpoint({"w": np.zeros(3)}, (3,), 2).save(path),
}


@pytest.mark.parametrize("kind", SAVES)
def test_a_full_disk_destroys_nothing(kind, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "kept.png"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*kept\.png"):
        SAVES[kind](path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@posix
def test_links_modes_and_pipes_are_kept(tmp_path):
    target, link, pipe = tmp_path / ("x" * 250), tmp_path / "link", tmp_path / "pipe"
    target.touch(0o640)
    link.symlink_to(target)
    write_whole(link, "穂乃果")
    assert link.is_symlink() and target.read_text("utf-8") == "穂乃果"
    assert target.stat().st_mode & 0o777 == 0o640
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"through")
        assert reader.read() == b"through"

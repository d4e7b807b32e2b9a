"""A save that fails leaves the file that it would have replaced."""

import errno
import os
import subprocess
import sys

import numpy as np
import pytest

import llgym
from llgym.agents.checkpoints import Checkpoint
from llgym.utils.saving import write_whole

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


WRITER = """
import os, sys
from llgym.utils.saving import write_whole
os.fsync = lambda descriptor: print("writing", flush=True) or input()
write_whole(sys.argv[1], "half")
"""


@posix
def test_the_next_save_in_a_folder_clears_what_a_killed_writer_left_and_no_more(tmp_path):
    (tmp_path / "mine.partial").write_text("a download")
    command = [sys.executable, "-c", WRITER, tmp_path / "first"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"writing\n"
        write_whole(tmp_path / "second", "whole")
        assert len(list(tmp_path.glob("first.*.partial"))) == 1
        writer.kill()
    write_whole(tmp_path / "second", "whole")
    assert sorted(os.listdir(tmp_path)) == ["mine.partial", "second"]


def test_an_empty_partial_file_is_cleared_once_it_is_old(tmp_path):
    (partial := tmp_path / "first.0123456789abcdef.partial").touch()
    write_whole(tmp_path / "second", "whole")
    assert partial.exists()
    os.utime(partial, (0, 0))
    write_whole(tmp_path / "second", "whole")
    assert not partial.exists()


@posix
@pytest.mark.parametrize(("mode", "kept"), [("ab", "earlier\n"), ("wb", "")])
def test_redirected_output_is_written_to_in_order(mode, kept, tmp_path):
    script = (
        "from llgym.utils.saving import write_whole; import sys; print('one'); "
        "write_whole('/dev/stdout', 'two\\n'); write_whole(sys.argv[1], 'three\\n'); print('four')"
    )
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open(mode) as file:
        subprocess.run([sys.executable, "-c", script, log], stdout=file, check=True)
        write_whole(f"/dev/fd/{file.fileno()}", "five\n")
    assert log.read_text() == kept + "one\ntwo\nthree\nfour\nfive\n"

"""A damaged or unwritable cache is rebuilt or done without, and `llgym info` says which."""

import errno
import os

import pytest

from llgym.backends.cpu import compiled, units
from llgym.backends.jit import stored
from llgym.cli import main
from llgym.utils.cache import say_once


def stand_in(first, second):
    return first * second + 1


@pytest.fixture
def start(tmp_path, monkeypatch, capsys):
    """Does what a new process does, with a small unit, and returns what it says."""
    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiled, "RULE_FUNCTIONS", [])
    monkeypatch.setattr(units, "source_digest", str)

    def start():
        say_once.cache_clear()
        with units.global_compiler_lock:
            assert units._unit.__wrapped__(stand_in).entry_point(6, 7) == 43
        return capsys.readouterr().err

    return start


@pytest.fixture
def info(capsys):
    def info():
        assert main(["info"]) == 0
        return capsys.readouterr().out

    return info


@pytest.mark.parametrize("suffix", ["unit", "sha256"])
def test_a_damaged_file_is_reported_and_rebuilt(suffix, start, info, tmp_path):
    assert "compiling the stand_in" in start()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    data = file.read_bytes()
    half = len(data) // 2
    for damaged in (b"", data[:half], data[:half] + bytes(16) + data[half + 16 :]):
        file.write_bytes(damaged)
        assert "is damaged" in info()
        assert "compiling" in start()
    assert start() == "" and "damaged," not in info()


def test_a_networks_loop_is_kept_and_checked_too(info, tmp_path, monkeypatch):
    def compiles():
        loop = stored.compiled(stand_in)
        assert loop(6, 7) == 43
        return bool(loop.stats.cache_misses)

    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path))
    assert compiles() and not compiles()
    (file,) = tmp_path.rglob("*.unit")
    file.write_bytes(file.read_bytes()[:100])
    assert "is damaged" in info() and compiles() and not compiles()


def test_a_full_disk_is_done_without(start, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "not writable (No space left on device)" in start()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_info_says_that_the_folder_is_not_writable(info, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert "not writable" in info()

"""The real kernels, compiled without a GPU."""

import functools
import re

import pytest

from llgym.backends.cuda import build as cuda_build
from llgym.backends.cuda import ptx as cuda_ptx
from llgym.conformance import check_backend
from tests.backends.cuda import fake_cupy, host_kernels
from tests.backends.cuda.host_kernels import H100

ptx_of = functools.cache(cuda_ptx.kernel_ptx)


@pytest.mark.parametrize(("name", "parameters"), [("play", 7), ("observe", 6)])
def test_a_kernel_assembles_for_sm_90_without_spills(name, parameters, tmp_path):
    ptx = ptx_of(name, H100)
    report = cuda_build.assemble(ptx, H100, tmp_path / "kernel.cubin")

    assert (tmp_path / "kernel.cubin").read_bytes().startswith(b"\x7fELF")
    assert f"entry function '{name}' for 'sm_90'" in report
    assert len(re.findall(rf"\.param \.[ub]64 {name}_param_\d", ptx.decode())) == parameters
    spills = re.findall(r"for (\S+)\n.* (\d+) bytes spill stores, (\d+) bytes spill loads", report)
    assert name in [function for function, _, _ in spills]
    assert [entry for entry in spills if entry[1:] != ("0", "0")] == []


def test_rewards_are_rounded_as_on_the_cpu():
    """ptxas may fuse a multiplication and an addition unless they name their rounding."""
    operations = set(re.findall(rb"\b(?:fma|mad|mul|add|sub)(?:\.\w+)*\.f64", ptx_of("play", H100)))
    assert operations == {b"mul.rn.f64", b"add.rn.f64"}


def test_the_generated_code_passes_the_conformance_suite_on_the_cpu(monkeypatch):
    fake_cupy.install(monkeypatch, host_kernels.launch)
    check_backend("cuda")


@pytest.fixture
def compiles(monkeypatch, tmp_path):
    """The names that were compiled. `kernel_file` forgets, as it does between processes."""
    names = []
    empty = re.match(rb"(?s).*\.address_size 64", ptx_of("observe", H100))[0]
    monkeypatch.setattr(cuda_ptx, "kernel_ptx", lambda name, _: names.append(name) or empty)
    monkeypatch.setattr(cuda_build, "kernel_file", cuda_build.kernel_file.__wrapped__)
    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path / "cache"))
    return names


def test_a_kernel_is_compiled_once_for_each_source_and_gpu(compiles, monkeypatch):
    first = cuda_build.kernel_file("play", H100)
    assert cuda_build.kernel_file("play", H100) == first
    assert compiles == ["play"]
    assert list(first.parent.iterdir()) == [first]

    other_gpu = cuda_build.kernel_file("play", (10, 0))
    monkeypatch.setattr(cuda_build, "source_digest", lambda: "edited")
    assert len({first, other_gpu, cuda_build.kernel_file("play", H100)}) == len(compiles) == 3


def test_kernels_compile_without_a_writable_cache(compiles, tmp_path, capsys):
    (tmp_path / "cache").write_text("a file where the folder would be")
    assert cuda_build.kernel_file("play", H100).read_bytes().startswith(b"\x7fELF")
    assert "LLGYM_CACHE_DIR" in capsys.readouterr().err

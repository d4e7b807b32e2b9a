import sys

import pytest

from tools.emulated_gpu import device, stand_ins


@pytest.fixture
def compiler():
    pytest.importorskip("numba_cuda", reason="the kernels cannot be compiled without numba-cuda")


@pytest.fixture
def gpu(compiler, monkeypatch):
    """The log of transfers, waits and launches. With one multiprocessor, 9 games are grouped."""
    stand_ins.install(monkeypatch)
    device.log.clear()
    return device.log


@pytest.fixture
def torch(gpu, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", stand_ins.torch_module())
    return sys.modules["torch"]

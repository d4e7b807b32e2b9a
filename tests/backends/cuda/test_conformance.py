"""The whole suite on the optimised PTX. A misaligned or stray access fails it too."""

from types import SimpleNamespace

import pytest

from llgym.backends.registry import why_unavailable
from llgym.conformance import check_backend
from tools.emulated_gpu import stand_ins


def test_the_kernels_pass_the_conformance_suite(gpu):
    check_backend("cuda")
    assert "fill_order on stream 0" in gpu


def test_the_real_cupy_has_what_the_stand_in_offers():
    def compare(real, stand_in):
        for name, value in vars(stand_in).items():
            assert name.startswith("_") or hasattr(real, name), name
            if isinstance(value, SimpleNamespace):
                compare(getattr(real, name), value)

    cupy = pytest.importorskip("cupy")
    compare(cupy, stand_ins.cupy_module(1, load=None))
    used = "from_external null use record wait_event is_capturing begin_capture end_capture"
    assert [name for name in used.split() if not hasattr(cupy.cuda.Stream, name)] == []
    assert "no usable GPU" in (why_unavailable("cuda") or "no usable GPU")

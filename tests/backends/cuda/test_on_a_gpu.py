"""`pytest -m gpu` runs these on real hardware. Elsewhere they skip, and say why."""

import numpy as np
import pytest

from llgym.backends.registry import why_unavailable
from llgym.conformance import check_backend
from tests.backends.cuda.vector_checks import assert_same, make_pair

_missing = why_unavailable("cuda")
pytestmark = [pytest.mark.gpu, pytest.mark.skipif(bool(_missing), reason=str(_missing))]


def test_the_gpu_passes_the_conformance_suite():
    check_backend("cuda")


@pytest.mark.parametrize("autoreset_mode", ["next_step", "same_step"])
def test_the_vector_env_equals_the_python_backend(autoreset_mode):
    envs, reference = make_pair(70, autoreset_mode=autoreset_mode, max_steps=20)
    assert_same(envs.reset(seed=0), reference.reset(seed=0))
    for _ in range(50):
        assert_same(envs.step(envs.sample_actions()), reference.step(reference.sample_actions()))


def test_a_step_can_be_captured_in_a_graph_so_it_never_waits():
    import cupy

    envs, _ = make_pair(copy=False)
    envs.reset(seed=0)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        envs.step(envs.sample_actions())
        envs.log()
        stream.begin_capture()
        envs.step(envs.sample_actions())
        stream.end_capture().launch(stream)
        assert envs.log()["decisions"] >= envs.num_envs


def test_a_bad_action_is_raised_by_log():
    envs, _ = make_pair()
    envs.reset(seed=0)
    envs.step(np.array([0, 999, 0]))
    with pytest.raises(ValueError, match="game 1: action 999"):
        envs.log()


# Last, because once torch has used the GPU the backend follows its stream and not CuPy's.
def test_torch_on_a_side_stream_shares_memory_and_order():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("this build of torch has no CUDA")
    envs, reference = make_pair(64, copy=False, illegal_action="raise", max_steps=100)
    masks = envs.reset(seed=0)[1]["action_mask"]
    expected = reference.reset(seed=0)[1]["action_mask"]
    with torch.cuda.stream(torch.cuda.Stream()):
        shared = torch.from_dlpack(masks)
        assert shared.data_ptr() == masks.data.ptr
        for _ in range(20):
            torch.cuda._sleep(10_000_000)  # a kernel on another stream would run ahead of this
            envs.step(shared.argmax(1))
            reference.step(expected.argmax(1))
        np.testing.assert_array_equal(shared.cpu().numpy(), expected)
    assert envs.log()["decisions"] == reference.log()["decisions"]

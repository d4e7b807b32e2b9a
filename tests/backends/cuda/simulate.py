"""Run by test_simulator.py, in a process where Numba's CUDA simulator is switched on."""

import sys

import pytest
from numba import cuda

from llgym.backends import backend_class
from llgym.backends.cuda.kernels import KERNELS
from llgym.conformance.cases import cases
from llgym.conformance.lockstep import check_case
from tests.backends.cuda import fake_cupy
from tests.backends.cuda.vector_checks import check_steps_stay_on_the_device


def launch(name, blocks, threads, shared_bytes, arguments):
    cuda.jit(KERNELS[name])[blocks, threads, 0, shared_bytes](*arguments)


if __name__ == "__main__":
    # The simulator spins while it waits for its threads.
    sys.setswitchinterval(1e-5)
    fake_cupy.install(pytest.MonkeyPatch(), launch)
    if sys.argv[1] == "vector-env":
        check_steps_stay_on_the_device(steps=4, autoreset_mode="same_step")
    else:
        case = next(case for case in cases() if case.name == sys.argv[1])
        check_case(backend_class("cuda"), case._replace(steps=min(case.steps, 4)))
    print(sum("observe" in entry for entry in fake_cupy.log))

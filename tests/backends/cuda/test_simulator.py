"""The backend's own launches, with their threads, barriers and shared memory, simulated."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("check", ["odd-batch", "imax-float32", "vector-env"])
def test_the_simulated_backend_equals_the_python_backend(check):
    done = subprocess.run(
        [sys.executable, "-m", "tests.backends.cuda.simulate", check],
        env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1"},
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    observation_launches = int(done.stdout)
    assert observation_launches >= 4

"""Translates the named kernels, or all, so that tests find their PTX in the cache."""

import sys

from llgym.backends.cuda.build import ptx_file
from llgym.backends.cuda.kernels import KERNELS
from tools.emulated_gpu.stand_ins import H100

for name in sys.argv[1:] or KERNELS:
    print(ptx_file(name, H100))

"""What the host and the CUDA kernels agree on. It imports no CUDA package."""

from llgym.core.records import codes

WARP = 32
# `play` takes this as a command too: it deals again where `Due.FINAL` is marked.
NEXT_EPISODE = -1
OBSERVE_WARPS = 4
# Rows of shared memory start an odd number of words apart, so that they fall in different banks.
ROW_PADDING = 4
GROUPS = 8192
SORT_THREADS = 256


@codes
class Due:
    """Which observation of a game is still to be written."""

    NOTHING, CURRENT, FINAL = range(3)

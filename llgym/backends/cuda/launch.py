"""What the host and the CUDA kernels agree on. It imports no CUDA package."""

from llgym.core.records import codes

# `play` takes this as a command too: it deals again where `Due.FINAL` is marked.
NEXT_EPISODE = -1
# Rows of shared memory start an odd number of words apart, so that they fall in different banks.
ROW_PADDING = 4


@codes
class Due:
    """Which observation of a game is still to be written."""

    NOTHING, CURRENT, FINAL = range(3)

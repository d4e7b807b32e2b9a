"""When observations are too many for the processor's caches to be of use."""

import functools
from pathlib import Path

USUAL_CACHE = 32 << 20  # where the system does not say


@functools.cache
def streamed_bytes() -> int:
    """Half of the last cache, which the games and the caller's own data need too."""
    files = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    sizes = [int(file.read_text("utf-8").strip().removesuffix("K")) << 10 for file in files]
    return max(sizes, default=USUAL_CACHE) // 2

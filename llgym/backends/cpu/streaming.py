"""Whether float32 observations are written through the processor's caches or past them.

The bytes are the same either way. Too many for the last cache always go past it. For fewer, the
quicker way depends on the processor and on who shares it, so a batch times both in its own steps.
"""

import functools
import statistics
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from llgym.engine.batch import Batch

USUAL_CACHE = 32 << 20  # where the system does not say
FEWEST_BYTES = 4 << 20  # fewer stay close to the core
SETTLING_STEPS = 48  # until the games are at different stages, and so the steps are alike
ROUNDS, STEPS_A_TURN, STEPS_TIMED = 8, 4, 2  # a turn's first steps refill the caches


@functools.cache
def last_cache_bytes() -> int:
    files = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    sizes = [int(file.read_text("utf-8").strip().removesuffix("K")) << 10 for file in files]
    return max(sizes, default=USUAL_CACHE)


def choose_stores(batch: Batch, observation_bytes: int) -> Iterator[bool] | None:
    """Set `batch.streaming`, or return a trial: advance it before and after each step."""
    if not batch.floats or observation_bytes < FEWEST_BYTES:
        return None
    # The games and the caller's own data need the other half.
    batch.streaming = observation_bytes >= last_cache_bytes() // 2
    return None if batch.streaming else _trial(batch)


def _trial(batch: Batch) -> Iterator[bool]:
    yield from [True] * 2 * SETTLING_STEPS
    gains = []
    for _ in range(ROUNDS):
        seconds = [0.0, 0.0]
        for batch.streaming in range(2):
            for step in range(STEPS_A_TURN):
                started = perf_counter()
                yield True
                if step >= STEPS_A_TURN - STEPS_TIMED:
                    seconds[batch.streaming] += perf_counter() - started
                yield True
        gains.append(seconds[0] - seconds[1])
    batch.streaming = statistics.median(gains) > 0

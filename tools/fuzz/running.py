"""Runs each target's cases in another process, so that a crash or a hang is one more finding."""

import multiprocessing
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from tools.fuzz.cases import run_case
from tools.fuzz.targets import TARGETS

PATIENCE = 60  # seconds without a finished case, after which it has hung
CASE, ACCEPTED, FINDINGS, MILLISECONDS = range(4)
_STARTING = -1


def work(name: str, cases: range, counts: Any) -> None:
    seen: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        target, began = TARGETS[name](Path(folder)), time.process_time()
        for counts[CASE] in cases:
            accepted, finding = run_case(target, counts[CASE])
            counts[ACCEPTED] += accepted
            if finding:
                counts[FINDINGS] += 1
                seen[kind := finding.partition(": ")[0]] += 1
                if seen[kind] <= 3:
                    print(f"{name} {counts[CASE]}: {finding!r}", flush=True)
        counts[MILLISECONDS] += round(1000 * (time.process_time() - began))


def fuzz(name: str, cases: range) -> int:
    """Returns the number of findings."""
    context, left = multiprocessing.get_context("spawn"), cases
    counts: Any = context.RawArray("q", 4)
    while left:
        counts[CASE] = last = _STARTING
        worker = context.Process(target=work, args=(name, left, counts), daemon=True)
        worker.start()
        while worker.join(PATIENCE) or worker.is_alive():
            if counts[CASE] == last != _STARTING:
                worker.kill()
            last = counts[CASE]
        if not worker.exitcode:
            break
        if counts[CASE] == _STARTING:
            sys.exit(f"{name} could not start")
        print(f"{name} {counts[CASE]}: hung or crashed, exit code {worker.exitcode}", flush=True)
        counts[FINDINGS] += 1
        left = range(counts[CASE] + 1, cases.stop)
    print(
        f"{name}: {len(cases):,} cases from {cases.start}, {counts[ACCEPTED]:,} accepted, "
        f"{counts[FINDINGS]:,} findings, {counts[MILLISECONDS] / 1000:.1f} CPU seconds",
        flush=True,
    )
    return counts[FINDINGS]

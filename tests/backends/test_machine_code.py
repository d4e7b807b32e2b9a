"""What the CPU's compiler is given beside the rules: stand-ins for some, and counts of branches."""

import json
import zlib

import numpy as np

from llgym.backends.cpu.branch_weights import COUNTS_FILE
from llgym.backends.cpu.compiled import compile_unit
from llgym.backends.jit.sources import source_files
from llgym.core.codes import ALL_SLOTS, SLOTS
from llgym.core.primitives import bytes_at
from llgym.engine.state.card_sets import nth_bit
from llgym.engine.state.slot_bytes import copy_slots, slots_below


def test_the_stand_ins_agree_with_their_rules_and_keep_within_the_slots():
    def use(values, target, slots, bound, index):
        copy_slots(bytes_at(target), bytes_at(values), slots)
        return slots_below(bytes_at(values), slots, bound), nth_bit(slots, index)

    unit, rng = compile_unit(use, for_c=False), np.random.default_rng(0)
    compiled = unit.entry_point
    for slots in [ALL_SLOTS, 1, 1 << SLOTS - 1, *rng.integers(1, ALL_SLOTS, 300).tolist()]:
        values = rng.integers(0, 128, SLOTS, np.uint8)
        targets = np.zeros((2, SLOTS + 2), np.uint8)
        targets[:, [0, -1]] = 255
        rest = slots, int(rng.integers(128)), int(rng.integers(slots.bit_count()))
        got, wanted = (
            run(values.ctypes.data, target[1:].ctypes.data, *rest)
            for run, target in zip((compiled, use), targets, strict=True)
        )
        assert got == wanted and targets[0].tolist() == targets[1].tolist()


def test_most_branch_counts_still_find_their_lines():
    files = source_files("llgym.backends.cpu.compiled")
    lines = {line.strip() for path in files for line in path.read_text("utf-8").splitlines()}
    digests = {f"{zlib.crc32(line.encode()):08x}" for line in lines}
    found = [key.split()[1] in digests for key in json.loads(COUNTS_FILE.read_bytes())]
    assert np.mean(found) > 0.8, "run `python -m tools.branch_counts`"

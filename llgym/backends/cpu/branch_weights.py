"""Tells LLVM which way the engine's branches go in real games, as `tools.branch_counts` found.

Counts are filed under a function's name and the text of a line, so an edit loses only those of the
lines that it changes. They steer the layout of the machine code, and never its results.
"""

import functools
import json
import linecache
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba.core.ir import Branch

COUNTS_FILE = Path(__file__).with_name("branch_counts.json")


def branches_by_line(module: ir.Module, source: Any) -> dict[str, list[Any]]:
    """The LLVM branches that Numba made of a function's own, given its intermediate form."""
    lowered = {
        (block.terminator.operands[1].name, block.terminator.operands[2].name): block.terminator
        for function in module.functions
        for block in function.blocks
        if isinstance(block.terminator, ir.ConditionalBranch)
    }
    lines = defaultdict(list)
    for _, block in sorted(source.blocks.items()):
        end = block.terminator
        if isinstance(end, Branch) and (at := lowered.get((f"B{end.truebr}", f"B{end.falsebr}"))):
            text = linecache.getline(end.loc.filename, end.loc.line).strip()
            lines[f"{source.func_id.func_name} {zlib.crc32(text.encode()):08x}"].append(at)
    return lines


@functools.cache
def _counts() -> dict[str, list[list[int]]]:
    return json.loads(COUNTS_FILE.read_bytes())


def weigh(module: ir.Module, source: Any) -> None:
    for line, branches in branches_by_line(module, source).items():
        counts = _counts().get(line, [])
        if len(counts) == len(branches):  # another Python may branch otherwise
            for branch, (taken, not_taken) in zip(branches, counts, strict=True):
                if taken or not_taken:
                    branch.set_weights([1 + taken, 1 + not_taken])

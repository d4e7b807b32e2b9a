"""Launches the kernels of a PTX module on the CPU."""

import ctypes
import functools
import hashlib
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from llgym.utils.paths import cache_folder
from tools.emulated_gpu.ptx import SOURCE, Program, c_enum

UNSET = 0xA5A5A5A5A5A5A5A5
_FIELDS = """steps regions warp_counts lane_counts registers region_count entry local_bytes
    shared_bytes dynamic_bytes blocks threads longest_warp step block thread address"""


class KernelFault(AssertionError):
    """A kernel did something that would stop it on a GPU, or damage memory."""


class _Launch(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint64) for name in _FIELDS.split()]


@functools.cache
def _library() -> ctypes.CDLL:
    path = cache_folder() / f"warps-{hashlib.sha256(SOURCE.read_bytes()).hexdigest()[:16]}.so"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        built = path.with_suffix(f".{os.getpid()}")
        options = ["-O2", "-shared", "-fPIC", "-ffp-contract=off", "-fno-strict-aliasing"]
        subprocess.run(["cc", *options, SOURCE, "-lm", "-o", built], check=True)
        built.replace(path)
    return ctypes.CDLL(str(path))


class Kernel:
    """One kernel, and the count of all that it has run since `clear_counts`."""

    def __init__(self, ptx: str, name: str) -> None:
        self.name = name
        self._program = Program(ptx)
        self._entry, self._parameters = self._program.kernels[name]
        self._files = np.empty((0, 0, 32), np.uint64)
        self.clear_counts()

    def clear_counts(self) -> None:
        self.warp_counts, self.lane_counts = np.zeros((2, len(self._program.steps)), np.uint64)
        self.longest_warp = 0

    def launch(
        self,
        blocks: int,
        threads: int,
        shared_bytes: int,
        arguments: Sequence[int],
        memory: Iterable[tuple[int, int]],
    ) -> None:
        """Run to the end. The kernel may touch only `memory`: addresses, each with its size."""
        program = self._program
        if len(arguments) != len(self._parameters):
            raise KernelFault(f"{self.name} takes {len(self._parameters)} arguments")
        if not (blocks > 0 and 0 < threads <= 1024 and shared_bytes <= 48 * 1024):
            raise KernelFault(f"{self.name}: no GPU launches {blocks, threads, shared_bytes}")
        files = self._register_files(-(-threads // 32))
        files[:, self._parameters] = np.array(arguments, np.int64).view(np.uint64)[:, None]
        starts = [*memory, *((array.ctypes.data, array.nbytes) for array in program.variables)]
        regions = np.array(starts, np.uint64).reshape(-1, 2).cumsum(axis=1)
        arrays = program.steps, regions, self.warp_counts, self.lane_counts
        launch = _Launch(
            *(array.ctypes.data for array in arrays),
            registers=program.register_count,
            region_count=len(regions),
            entry=self._entry,
            local_bytes=program.bytes_in["local"],
            shared_bytes=program.bytes_in["shared"] + shared_bytes,
            dynamic_bytes=shared_bytes,
            blocks=blocks,
            threads=threads,
        )
        if error := _library().launch(ctypes.byref(launch), ctypes.c_void_p(files.ctypes.data)):
            function, _ = program.origins[launch.step]
            text = next(text for _, text in program.origins[launch.step :: -1] if text)
            raise KernelFault(
                f"{c_enum('Error')[error].lower().replace('_', ' ')}: `{text}` in "
                f"{_plain_name(function)}, thread {launch.thread} of block {launch.block} of "
                f"{self.name}, address {launch.address:#x}"
            )
        self.longest_warp = max(self.longest_warp, launch.longest_warp)

    def counts_by_function(self) -> dict[str, tuple[int, int]]:
        """Warp instructions, and the sum of their active lanes."""
        warps, lanes = Counter[str](), Counter[str]()
        for step in np.flatnonzero(self.warp_counts):
            function = self._program.origins[step][0]
            warps[function] += int(self.warp_counts[step])
            lanes[function] += int(self.lane_counts[step])
        return {_plain_name(name): (count, lanes[name]) for name, count in warps.most_common()}

    def _register_files(self, warps: int) -> np.ndarray:
        if len(self._files) < warps:
            constants = self._program.constants
            self._files = np.full((warps, self._program.register_count, 32), UNSET, np.uint64)
            self._files[:, list(constants)] = np.array([*constants.values()], np.uint64)[:, None]
        return self._files


def _plain_name(symbol: str) -> str:
    """The last part of a mangled name, which is the Python function's."""
    name, rest = symbol, symbol.removeprefix("_ZN")
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        name, rest = rest[length.end() : end], rest[end:]
    return name

"""Compiles the CUDA kernels to machine code, and keeps it on disk."""

import functools
import hashlib
import importlib.metadata
import subprocess
import sys
import tempfile
from pathlib import Path

from cuda.pathfinder import find_nvidia_binary_utility

from llgym.backends.jit.sources import source_digest
from llgym.paths import cache_folder


def assembler() -> str | None:
    return find_nvidia_binary_utility("ptxas")


def assemble(ptx: bytes, capability: tuple[int, int], target: Path) -> str:
    """Write the machine code to `target`, and return ptxas's account of registers and spills."""
    source = target.with_suffix(".ptx")
    source.write_bytes(ptx)
    options = ["--verbose", "--gpu-name=sm_{}{}".format(*capability), f"--output-file={target}"]
    done = subprocess.run([str(assembler()), *options, source], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"ptxas could not assemble the kernel: {done.stderr.strip()}")
    return done.stderr


@functools.cache
def kernel_file(name: str, capability: tuple[int, int]) -> Path:
    """The cubin of the kernel "play" or "observe". It is compiled if the cache lacks it."""
    path = cache_folder() / "cuda" / "{}-{}-sm_{}{}.cubin".format(name, _digest(), *capability)
    if path.is_file():
        return path
    from llgym.backends.cuda.ptx import kernel_ptx

    notice = f"llgym: compiling the {name} kernel. This takes up to a minute, and happens once."
    print(notice, file=sys.stderr, flush=True)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        workshop = tempfile.TemporaryDirectory(dir=path.parent)
    except OSError:
        print(f"llgym: {path.parent} is not writable: set LLGYM_CACHE_DIR.", file=sys.stderr)
        workshop, path = tempfile.TemporaryDirectory(), Path(_uncached().name, path.name)
    with workshop:
        built = Path(workshop.name, path.name)
        assemble(kernel_ptx(name, capability), capability, built)
        # Moved into place whole, so that another process never loads half a file.
        return built.replace(path)


@functools.cache
def _uncached() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts as long as the process."""
    return tempfile.TemporaryDirectory()


def _digest() -> str:
    digest = hashlib.sha256(source_digest(__name__).encode())
    digest.update(importlib.metadata.version("numba-cuda").encode())
    digest.update(subprocess.check_output([str(assembler()), "--version"]))
    return digest.hexdigest()[:16]

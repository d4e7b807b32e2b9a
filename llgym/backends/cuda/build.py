"""Finds a kernel's machine code: prebuilt, or in the cache, or by compiling it."""

import functools
import hashlib
import importlib.metadata
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from llgym.backends.cuda.kernels import KERNELS
from llgym.backends.jit.sources import source_digest
from llgym.paths import cache_folder

Capability = tuple[int, int]
PREBUILT = "LLGYM_KERNEL_DIR"


def missing_compiler() -> str | None:
    """The part of the compiler that is not installed, if any."""
    if not find_spec("numba_cuda"):
        return "numba-cuda"
    return None if assembler() else "NVIDIA's ptxas"


def assembler() -> str | None:
    from cuda.pathfinder import find_nvidia_binary_utility

    return find_nvidia_binary_utility("ptxas")


def assemble(ptx: bytes, capability: Capability, target: Path, registers: int = 255) -> str:
    """Write the machine code to `target`, and return ptxas's account of registers and spills."""
    source = target.with_suffix(".ptx")
    source.write_bytes(ptx)
    options = ["--verbose", "--gpu-name=sm_{}{}".format(*capability), f"--output-file={target}"]
    command = [str(assembler()), *options, f"--maxrregcount={registers}", str(source)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"ptxas could not assemble the kernel: {done.stderr.strip()}")
    return done.stderr


def kernel_file(name: str, capability: Capability) -> Path:
    """The cubin of one of `KERNELS`."""
    folder = os.environ.get(PREBUILT)
    if not folder:
        return compiled_file(name, capability)
    path = Path(folder, _file_name(name, capability)).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"{PREBUILT} has no {path.name}. Kernels fit one version of llgym and one kind of GPU: "
            "export them with `llgym kernels FOLDER --gpu sm_{}{}`".format(*capability)
        )
    return path


def export_kernel(name: str, capability: Capability, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / _file_name(name, capability)
    return Path(shutil.copyfile(compiled_file(name, capability), target))


def ptx_file(name: str, capability: Capability) -> Path:
    """The kernel as NVIDIA's optimiser leaves it."""

    def translate(target: Path) -> None:
        from llgym.backends.cuda.ptx import kernel_ptx

        _say_once("compiling the CUDA kernels. This takes a minute or two, and happens once.")
        target.write_bytes(kernel_ptx(name, capability))

    return _cached(Path(_file_name(name, capability)).with_suffix(".ptx").name, translate)


def compiled_file(name: str, capability: Capability) -> Path:
    """The cubin in the cache. Beside it, with the suffix .txt, is ptxas's account of it."""

    def build(target: Path) -> None:
        ptx = ptx_file(name, capability).read_bytes()
        account = assemble(ptx, capability, target, KERNELS[name].registers)
        (target.parent.parent / target.name).with_suffix(".txt").write_text(account, "utf-8")

    return _cached(_file_name(name, capability), build)


def _file_name(name: str, capability: Capability) -> str:
    """It depends on llgym's source alone, so a machine with no compiler can work it out."""
    sources = "llgym.backends.cuda.ptx", KERNELS[name].source, *KERNELS[name].optional_sources
    modules = [source.partition(":")[0] for source in sources]
    digest = hashlib.sha256("".join(map(source_digest, modules)).encode()).hexdigest()[:16]
    return "{}-{}-sm_{}{}.cubin".format(name, digest, *capability)


def _cached(file_name: str, make: Callable[[Path], None]) -> Path:
    folder = cache_folder() / "cuda" / _toolchain()
    if (folder / file_name).is_file():
        return folder / file_name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        workshop = tempfile.TemporaryDirectory(dir=folder)
    except OSError:
        _say_once(f"{folder} is not writable: set LLGYM_CACHE_DIR.")
        folder = Path(_uncached().name)
        workshop = tempfile.TemporaryDirectory(dir=folder)
    with workshop:
        if not (folder / file_name).is_file():
            make(built := Path(workshop.name, file_name))
            # Moved into place whole, so that another process never loads half a file.
            built.replace(folder / file_name)
    return folder / file_name


@functools.cache
def _uncached() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts as long as the process."""
    return tempfile.TemporaryDirectory()


@functools.cache
def _say_once(message: str) -> None:
    print(f"llgym: {message}", file=sys.stderr, flush=True)


@functools.cache
def _toolchain() -> str:
    versions = [importlib.metadata.version(name) for name in ("numba", "numba-cuda", "numpy")]
    versions.append(subprocess.check_output([str(assembler()), "--version"], text=True))
    digest = hashlib.sha256("".join(versions).encode()).hexdigest()[:16]
    return f"{sys.implementation.cache_tag}-{digest}"

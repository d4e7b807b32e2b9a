"""Finds a kernel's machine code: prebuilt, or in the cache, or by compiling it."""

import functools
import hashlib
import importlib.metadata
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from llgym.backends.cuda.kernels import KERNELS
from llgym.backends.jit.sources import source_digest
from llgym.utils.cache import read_cached, say_once, store_cached
from llgym.utils.paths import cache_folder
from llgym.utils.saving import write_whole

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
    write_whole(target, compiled_file(name, capability).read_bytes())
    return target


def ptx_file(name: str, capability: Capability) -> Path:
    """The kernel as NVIDIA's optimiser leaves it."""

    def translate(target: Path) -> None:
        from llgym.backends.cuda.ptx import kernel_ptx

        say_once("compiling the CUDA kernels. This takes a minute or two, and happens once.")
        target.write_bytes(kernel_ptx(name, capability))

    return _cached(Path(_file_name(name, capability)).with_suffix(".ptx").name, translate)


def compiled_file(name: str, capability: Capability) -> Path:
    """The cubin in the cache. Beside it, with the suffix .txt, is ptxas's account of it."""

    def build(target: Path) -> None:
        ptx = ptx_file(name, capability).read_bytes()
        account = assemble(ptx, capability, target, KERNELS[name].registers)
        store_cached(_cache_path(target.name).with_suffix(".txt"), account.encode())

    return _cached(_file_name(name, capability), build)


def _file_name(name: str, capability: Capability) -> str:
    """It depends on llgym's source alone, so a machine with no compiler can work it out."""
    sources = "llgym.backends.cuda.ptx", KERNELS[name].source, *KERNELS[name].optional_sources
    modules = [source.partition(":")[0] for source in sources]
    digest = hashlib.sha256("".join(map(source_digest, modules)).encode()).hexdigest()[:16]
    return "{}-{}-sm_{}{}.cubin".format(name, digest, *capability)


def _cache_path(file_name: str) -> Path:
    return cache_folder() / "cuda" / _toolchain() / file_name


def _cached(file_name: str, make: Callable[[Path], None]) -> Path:
    path = _cache_path(file_name)
    if path not in _unkept and read_cached(path) is None:
        make(built := Path(tempfile.mkdtemp(dir=_workshop().name), file_name))
        if not store_cached(path, built.read_bytes()):
            _unkept[path] = built
    return _unkept.get(path, path)


_unkept: dict[Path, Path] = {}  # where each file lies that the cache could not take


@functools.cache
def _workshop() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts as long as the process."""
    return tempfile.TemporaryDirectory()


@functools.cache
def _toolchain() -> str:
    versions = [importlib.metadata.version(name) for name in ("numba", "numba-cuda", "numpy")]
    versions.append(subprocess.check_output([str(assembler()), "--version"], text=True))
    digest = hashlib.sha256("".join(versions).encode()).hexdigest()[:16]
    return f"{sys.implementation.cache_tag}-{digest}"

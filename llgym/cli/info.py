"""`llgym info`: versions, and which backends work here."""

import argparse
import platform
from importlib import metadata

from llgym import __version__
from llgym.agents import agent_names
from llgym.cache import cache_troubles
from llgym.paths import cache_folder
from llgym.printable import printable

_PACKAGES: tuple[str, ...] = ("numpy", "numba", "gymnasium", "pettingzoo", "torch")
_PACKAGES += ("numba-cuda", "cuda-toolkit", "cupy-cuda12x", "cupy-cuda13x")


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    return subparsers.add_parser(
        "info",
        help="show versions, and which backends work here",
        description="Show versions, and which backends work here. It compiles nothing.",
        epilog="examples:\n  llgym info",
    )


def print_versions() -> None:
    from llgym.backends.cpu.workers import usable_cores

    print(f"llgym {__version__}, Python {platform.python_version()}, {platform.platform()}")
    print(f"usable cores: {len(usable_cores())}")
    print(printable(f"cache: {cache_folder()}"))
    for trouble in cache_troubles():
        print(f"  {printable(trouble)}")
    print("\npackages:")
    for package in _PACKAGES:
        found = next(iter(metadata.distributions(name=package)), None)
        print(f"  {package:<14}{found.version if found else 'not installed'}")


def run(args: argparse.Namespace) -> None:
    from llgym.backends.registry import backend_names, default_backend, why_unavailable

    print_versions()
    print(f"\nagents: {printable(', '.join(agent_names()))}")
    print(f"\nbackends (the default is {printable(default_backend())}):")
    for name in backend_names():
        reason = why_unavailable(name)
        status = f"unavailable: {printable(reason)}" if reason else "available"
        print(f"  {printable(name):<13} {status}")

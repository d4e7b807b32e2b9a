"""`llgym info`: versions, and which backends work here."""

import argparse
import platform
from importlib import metadata

from llgym import __version__
from llgym.agents import agent_names
from llgym.text.words import ENGLISH, Words
from llgym.utils.cache import cache_troubles
from llgym.utils.paths import cache_folder
from llgym.utils.printable import printable

_PACKAGES: tuple[str, ...] = ("numpy", "numba", "gymnasium", "pettingzoo", "torch")
_PACKAGES += ("numba-cuda", "cuda-toolkit", "cupy-cuda12x", "cupy-cuda13x")


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    return subparsers.add_parser(
        "info",
        help="show versions, and which backends work here",
        description="Show versions, and which backends work here. It compiles nothing.",
        epilog="examples:\n  llgym info",
    )


def print_versions(words: Words = ENGLISH) -> None:
    from llgym.backends.cpu.workers import usable_cores

    print(f"llgym {__version__}, Python {platform.python_version()}, {platform.platform()}")
    print(words.say("info", "cores", count=len(usable_cores())))
    print(printable(words.say("info", "cache", folder=cache_folder())))
    for trouble in cache_troubles():
        print(f"  {printable(trouble)}")
    print("\n" + words.say("info", "packages"))
    for package in _PACKAGES:
        found = next(iter(metadata.distributions(name=package)), None)
        version = found.version if found else words.say("info", "not_installed")
        print(f"  {package:<14}{version}")


def run(args: argparse.Namespace) -> None:
    from llgym.backends.registry import backend_names, default_backend, why_unavailable

    words = args.words
    print_versions(words)
    print("\n" + printable(words.say("info", "agents", names=", ".join(agent_names()))))
    print("\n" + printable(words.say("info", "backends", name=default_backend())))
    for name in backend_names():
        reason = why_unavailable(name)
        status = printable(
            words.say("info", "unavailable" if reason else "available", reason=reason)
        )
        print(f"  {printable(name):<13} {status}")

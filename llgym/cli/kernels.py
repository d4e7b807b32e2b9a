"""`llgym kernels`: build the CUDA kernels for a machine that has no compiler."""

import argparse
import re
from pathlib import Path

from llgym.utils.printable import printable

_EXAMPLES = """\
examples:
  llgym kernels cubins --gpu sm_90
  LLGYM_KERNEL_DIR=cubins llgym check --backend cuda    (on the other machine)"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "kernels",
        help="export the CUDA kernels, for a machine with no compiler",
        description="Compile the CUDA kernels into a folder. This needs no GPU. They serve the "
        "same version of llgym wherever LLGYM_KERNEL_DIR names that folder.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--gpu",
        type=_capability,
        nargs="+",
        default=[(9, 0)],
        metavar="sm_NN",
        help="compute capabilities: sm_80 for an A100, sm_89 for an L4 (default: sm_90, an H100)",
    )
    return parser


def run(args: argparse.Namespace) -> None:
    from llgym.backends.cuda.backend import INSTALL
    from llgym.backends.cuda.build import export_kernel, missing_compiler
    from llgym.backends.cuda.kernels import KERNELS

    if missing := missing_compiler():
        raise ImportError(f"compiling the kernels needs {missing}: {INSTALL}")
    for capability in args.gpu:
        for name in reversed(KERNELS):  # the small ones first, which tell soonest of a wrong GPU
            print(printable(str(export_kernel(name, capability, args.folder.expanduser()))))


def _capability(text: str) -> tuple[int, int]:
    """As ptxas or nvidia-smi writes it."""
    if not (match := re.fullmatch(r"(?:sm_)?(\d{1,2})\.?(\d)", text)):
        raise argparse.ArgumentTypeError(
            f"expected a capability such as sm_90 or 9.0, not {text!r}"
        )
    return int(match[1]), int(match[2])

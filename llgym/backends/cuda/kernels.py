"""The table of kernels. It only names their code, so that prebuilt ones need no compiler."""

from collections.abc import Iterable
from typing import NamedTuple

from llgym.engine.policies.seats import Policy

_DEVICE = "llgym.backends.cuda.device"


class Kernel(NamedTuple):
    source: str  # "module:function"
    registers: int = 255  # the most that a thread may use
    policies: frozenset[int] = frozenset()  # the optional ones that it has

    @property
    def optional_sources(self) -> list[str]:
        return [source for policy in sorted(self.policies) for source in OPTIONAL_POLICIES[policy]]


# The functions behind each `Policy` that would weigh on every batch's kernel. Each returns an
# integer, and is linked by its name. In a kernel without the policy, it is a trap.
OPTIONAL_POLICIES = {
    Policy.NETWORK: (f"{_DEVICE}.network:network", "llgym.engine.policies.search:searched_action")
}

KERNELS = {
    "play": Kernel(f"{_DEVICE}.playing:play"),
    "play_network": Kernel(f"{_DEVICE}.playing:play", policies=frozenset([Policy.NETWORK])),
    "sample": Kernel(f"{_DEVICE}.playing:sample"),
    # A multiprocessor has 65,536 registers: enough for 16 warps of this many a thread.
    "observe": Kernel(f"{_DEVICE}.observing:observe", registers=128),
    "observe_menu": Kernel(f"{_DEVICE}.menu:observe_menu"),
    "count_groups": Kernel(f"{_DEVICE}.grouping:count_groups"),
    "place_groups": Kernel(f"{_DEVICE}.grouping:place_groups"),
    "fill_order": Kernel(f"{_DEVICE}.grouping:fill_order"),
}


def kernels_for(policies: Iterable[int], menu: bool = False) -> dict[str, str]:
    """By function, the name of its first kernel to have these policies; else of its plain one."""
    needed = OPTIONAL_POLICIES.keys() & policies
    chosen: dict[str, str] = {}
    for name, kernel in sorted(KERNELS.items(), key=lambda item: not needed <= item[1].policies):
        chosen.setdefault(kernel.source.partition(":")[2], name)
    del chosen["observe" if menu else "observe_menu"]
    return chosen

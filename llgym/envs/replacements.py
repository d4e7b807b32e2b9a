"""Notices a learner that ignores the mask, which otherwise trains on without a word."""

import math
from typing import Any

import numpy as np

from llgym.backends import Backend
from llgym.engine.batch import Illegal
from llgym.utils.warning import warn_caller

SAMPLE = 200  # actions
REST = 1000  # steps between samples, so that watching costs nothing
_ADVICE = (
    "A learner learns little that way. With menu=True every action is legal, and plain "
    'PPO learns well. Or choose among those in info["action_mask"], as MaskablePPO '
    "does; mask_in_obs=True puts the mask in the observation."
)


class ReplacementWatch:
    def __init__(self, backend: Backend) -> None:
        # Reading a GPU's flags would make its steps wait.
        watched = backend.on_host and backend.settings.illegal_action == Illegal.SUBSTITUTE
        self._rest = 0 if watched else math.inf
        self._seen = self._replaced = 0
        self.advice = _ADVICE

    def note(self, illegal: Any) -> None:
        """Hear which of one step's actions were illegal."""
        if self._rest:
            self._rest -= 1
            return
        self._seen += len(illegal)
        self._replaced += int(np.count_nonzero(illegal))
        if self._seen < SAMPLE:
            return
        share = self._replaced / self._seen
        self._seen = self._replaced = 0
        self._rest = math.inf if share else REST
        if share:
            warn_caller(
                f"{share:.1%} of the latest actions were illegal, and were replaced by legal ones. "
                f'{self.advice} illegal_action="raise" stops at the first illegal action.',
            )

"""Warnings that point at the user's own line, however many of our calls lie between."""

import inspect
import warnings
from pathlib import Path

from llgym.utils.paths import PACKAGE


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).is_relative_to(PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)

"""Where the package finds its data and keeps its caches."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel holds the data inside the package; a checkout holds it beside the package.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent / "data"


def cache_folder() -> Path:
    """The folder for compiled cards and kernels. It may be missing or read-only."""
    chosen = os.environ.get("LLGYM_CACHE_DIR")
    if chosen:
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "llgym"

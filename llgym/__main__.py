"""`python -m llgym`."""

import sys

from llgym.cli import main

if __name__ == "__main__":
    sys.exit(main())

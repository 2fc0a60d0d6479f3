"""`python -m refdbscan`."""

import sys

from refdbscan.cli import main

if __name__ == "__main__":
    sys.exit(main())

"""Where an audit has got to, on a terminal."""

import sys


def show_progress(text: str) -> None:
    """Write over the last such line on standard error. An empty text wipes it."""
    if sys.stderr and sys.stderr.isatty():
        print(f"\r{text:60.60}\r", end="", file=sys.stderr, flush=True)

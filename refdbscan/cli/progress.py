"""What the command is doing and for how long, on a terminal."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

TICK = 0.5  # seconds


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Show the name and the time so far on one line of standard error, and wipe it at the end."""
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    ticker = threading.Thread(target=_tick, args=(name, done), daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def _tick(name: str, done: threading.Event) -> None:
    start, line = time.monotonic(), ""
    while not done.wait(TICK):
        line = f"{name}: {time.monotonic() - start:.1f} s"
        print(f"\r{line}", end="", file=sys.stderr, flush=True)
    if line:
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

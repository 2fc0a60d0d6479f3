"""A child process that is spoken to in lines, and is never trusted to behave."""

import os
import re
import selectors
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, cast

from refdbscan.testing.answers import Death, Timeout

MOST_IN_LINE = 2**22  # bytes
MOST_CHATTER = 2**28  # bytes, on both streams, for one reply
_QUOTED = 2000  # bytes of its last words


class Process:
    """It leads its own process group, so that its children can be ended with it."""

    def __init__(self, argv: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self._child = child = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
        )
        self._pipes = cast(tuple[IO[bytes], ...], (child.stdin, child.stdout, child.stderr))
        self._selector = selectors.DefaultSelector()
        for stream in self._pipes[1:]:
            self._selector.register(stream, selectors.EVENT_READ)
        os.set_blocking(self._pipes[0].fileno(), False)
        self._unsent, self._unread, self._last_words, self._heard = b"", b"", b"", 0

    def exchange(self, request: str, reply: re.Pattern[bytes], seconds: float) -> str:
        """Send the request, and wait for the reply's line. Raises Death or Timeout."""
        deadline = time.monotonic() + seconds
        self._send(request.encode())
        self._last_words, self._heard = b"", 0
        while not (found := reply.search(self._unread)):
            self._unread = self._unread[self._unread.rfind(b"\n") + 1 :]
            if len(self._unread) > MOST_IN_LINE:
                raise Death(f"it printed a line of more than {MOST_IN_LINE >> 20} MiB")
            if self._heard > MOST_CHATTER:
                raise Death(self._quoting(f"it printed {MOST_CHATTER >> 20} MiB and no reply"))
            if time.monotonic() > deadline:
                raise Timeout(self._quoting(f"no reply in {seconds:.3g} s"))
            status = self._child.poll()
            if not self._pump() and status is not None:
                raise Death(self._quoting(_ending(status)))
        self._unread = self._unread[found.end() :]
        return found[1].decode(errors="replace")

    def _send(self, data: bytes) -> None:
        if data and not self._unsent:
            self._selector.register(self._pipes[0], selectors.EVENT_WRITE)
        self._unsent += data

    def _pump(self) -> bool:
        """Move whatever bytes can move. Was there anything to do?"""
        stdin, stdout, _ = self._pipes
        ready = self._selector.select(0.01)
        for key, _events in ready:
            if key.fileobj is stdin:
                try:
                    self._unsent = self._unsent[os.write(key.fd, self._unsent) :]
                except BrokenPipeError:
                    self._unsent = b""
                done = not self._unsent
            else:
                data = os.read(key.fd, 2**16)
                self._unread += data if key.fileobj is stdout else b""
                self._last_words = (self._last_words + data)[-_QUOTED:]
                self._heard += len(data)
                done = not data
            if done:
                self._selector.unregister(key.fileobj)
        return bool(ready)

    def _quoting(self, cause: str) -> str:
        text = self._last_words.decode(errors="replace")
        lines = [printable(line) for line in text.splitlines() if line.strip()][-24:]
        return "\n  ".join([f"{cause}; its last output was:", *lines]) if lines else cause

    def end(self, grace: float = 0) -> None:
        """Close its input, give it time to leave, then end it and all that it started."""
        try:
            self._selector.close()
            self._pipes[0].close()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(grace)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            for stream in self._pipes:
                stream.close()


def printable(text: str) -> str:
    """The text with nothing in it that could steer a terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def _ending(status: int) -> str:
    if status < 0:
        return f"it was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"it exited with status {status} before it replied"

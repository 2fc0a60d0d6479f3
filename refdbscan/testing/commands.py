"""An implementation in another process, which speaks the protocol."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from refdbscan.testing import protocol
from refdbscan.testing.answers import Answer, Crash, Death, NotStarted, Timeout
from refdbscan.testing.callables import python_snippet
from refdbscan.testing.cases import Case
from refdbscan.testing.process import Process
from refdbscan.testing.scope import Scope

Argv: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_GRACE = 1.0  # seconds to leave in, once its input is closed


class Command:
    """One process serves the whole audit. After a crash or a hang, a new one takes over."""

    def __init__(self, command: Argv, startup: float) -> None:
        if isinstance(command, str):
            try:
                command = shlex.split(command)
            except ValueError as error:
                raise ValueError(f"the command {command!r} cannot be read: {error}") from None
        words = command if isinstance(command, Sequence) else [os.path.abspath(command)]
        self.argv, self.startup = [os.fspath(word) for word in words], startup
        if not self.argv:
            raise ValueError("the command is empty")
        self.name = shlex.join(self.argv)
        self._process: Process | None = None
        self._asked, self._hexadecimal = 0, False

    def start(self) -> None:
        self._running()

    def _running(self) -> Process:
        if self._process:
            return self._process
        try:
            self._process = Process(self.argv)
            pattern = protocol.reply_pattern(protocol.READY)
            greeting = self._process.exchange("", pattern, self.startup)
            self._hexadecimal = protocol.read_greeting(greeting)
        except (OSError, Death, Timeout) as error:
            self._end(0)
            raise NotStarted(self._not_started(error)) from None
        return self._process

    def _not_started(self, error: BaseException) -> str:
        if isinstance(error, OSError):
            return f"cannot start {self.name}: {error.strerror or error}"
        return (
            f"cannot start {self.name}: {error}\nAn adapter begins by printing and flushing the"
            f" line 'refdbscan ready {protocol.VERSION}' (spec/protocol.md)."
        )

    def ask(self, case: Case, seconds: float) -> Answer:
        self._asked += 1
        try:
            process = self._running()
            request = protocol.write_request(self._asked, case, self._hexadecimal)
            reply = process.exchange(request, protocol.reply_pattern(self._asked), seconds)
        except NotStarted as error:
            raise Death(str(error)) from None
        except Crash:
            self._end(0)
            raise
        except Timeout as error:
            self._end(0)
            wanted = f"The reply is a flushed line that begins 'refdbscan {self._asked} '."
            raise Timeout(f"{error}\n{wanted}") from None
        return protocol.read_reply(reply, len(case))

    def stop(self) -> None:
        self._end(_GRACE)

    def _end(self, grace: float) -> None:
        process, self._process = self._process, None
        if process:
            process.end(grace)

    def snippet(self, case: Case, options: dict[str, Any]) -> str:
        lines = protocol.write_request(1, case, self._hexadecimal).splitlines()
        return f"printf '%s\\n' {shlex.join(lines)} | {self.name}"


class Isolated(Command):
    """A Python implementation, named as `module:function`, in a process of its own."""

    def __init__(self, target: str, scope: Scope, startup: float) -> None:
        self.module, _, self.function = target.rpartition(":")
        if not self.module or not all(map(str.isidentifier, self.function.split("."))):
            raise ValueError(
                f"{target!r} is not of the form module:function or file.py:function;"
                " for a program, use --command"
            )
        code = (
            f"import sys; sys.path.append({str(Path(__file__).parents[2])!r});"
            " from refdbscan.testing.serve import main;"
            f" main({self.module!r}, {self.function!r}, {scope.metric!r}, {str(scope.p or '')!r},"
            f" {bool(scope.weights)})"
        )
        super().__init__([sys.executable, "-B", "-c", code], startup)
        self.name = target

    def _not_started(self, error: BaseException) -> str:
        return f"cannot load {self.name}: {error}"

    def snippet(self, case: Case, options: dict[str, Any]) -> str:
        module = Path(self.module).stem if self.module.endswith(".py") else self.module
        return python_snippet(module, self.function, case, options)

"""Asking the families in turn, and knowing when to stop."""

import math
from collections import Counter
from collections.abc import Iterable

from refdbscan.testing.attempts import Attempt, Examiner, Outcome
from refdbscan.testing.cases import Case
from refdbscan.testing.catalogue import LARGE_CASE
from refdbscan.testing.scorecard import Score

MOST_FAILURES = 8  # in one family
MOST_HANGS, MOST_DEATHS = 2, 10  # in one audit
SLOW = 0.2  # seconds, for a handful of points


class Rounds:
    """Goes on past a failure, for as long as there is more to learn at a fair price."""

    def __init__(self, examiner: Examiner, fail_fast: bool, startup: float) -> None:
        self.examiner, self.fail_fast, self.startup = examiner, fail_fast, startup
        self.attempts: list[Attempt] = []
        self.failed: list[Attempt] = []

    @property
    def halted(self) -> str:
        """Why no more families should be asked, if that is so."""
        fatal = Counter(each.outcome for each in self.failed if each.fatal)
        reasons = {
            "stopped at the first failure": self.fail_fast and self.failed,
            "no answer to the smoke test": any(
                each.family == "smoke" and each.fatal for each in self.failed[:1]
            ),
            f"stopped after {MOST_HANGS} time-outs": fatal[Outcome.TIMED_OUT] >= MOST_HANGS,
            f"stopped after {MOST_DEATHS} restarts": fatal[Outcome.CRASHED] >= MOST_DEATHS,
        }
        return next((reason for reason, applies in reasons.items() if applies), "")

    def play(self, family: str, cases: Iterable[Case | None]) -> Score:
        """Ask the cases of one family. None stands for one that is out of scope."""
        asked: list[Attempt] = []
        before, note, unfit = len(self.failed), "", 0
        for case in cases:
            if case is None:
                unfit += 1
                continue
            if self.failed and len(case) >= LARGE_CASE and family != "replay":
                note = f"cases of {LARGE_CASE} points or more wait until the rest pass"
                break
            asked.append(attempt := self._ask(family, case))
            if attempt.failed:
                self.failed.append(attempt)
                most = math.inf if family == "vectors" else MOST_FAILURES
                enough = attempt.fatal or len(self.failed) - before >= most
                if self.halted or (enough and family != "replay"):
                    break
            elif family == "dimensions" and attempt.seconds > SLOW + 10 * asked[0].seconds:
                note = f"too slow to go beyond {case.dims} dimensions"
                break
        counts = Counter(attempt.outcome for attempt in asked)
        if not note and (unfit or not asked):
            note = f"{unfit if asked else 'all'} outside the declared limits, or open to rounding"
        return Score(counts, note)

    def _ask(self, family: str, case: Case) -> Attempt:
        """The first case may have to wait for imports or a compiler, unless a limit was set."""
        warming = not self.attempts and self.examiner.timeout is None
        seconds = max(self.examiner.limit(case), self.startup if warming else 0)
        self.attempts.append(self.examiner.ask(family, case, seconds))
        return self.attempts[-1]

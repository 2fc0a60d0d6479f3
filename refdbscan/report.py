"""A verdict, with its reasons as data and as text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from textwrap import indent
from typing import Any

from refdbscan import pictures
from refdbscan.facts import Facts, Pair
from refdbscan.hints import Hint
from refdbscan.labels import Labelling
from refdbscan.problem import Problem
from refdbscan.witnesses import Violation, apart, located
from refdbscan.words import counted, listing

MOST_PAIRS_SHOWN = 5


class Verdict(StrEnum):
    """Proved right; wrong only through borderline pairs; or proved wrong."""

    VALID = "valid"
    BORDERLINE = "borderline"
    INVALID = "invalid"


def as_keywords(options: dict[str, Any]) -> str:
    """Options as they are written in Python."""
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """What `verify` found. It is true when the labelling passes."""

    verdict: Verdict
    problem: Problem
    labelling: Labelling
    facts: Facts
    violations: list[Violation] = field(default_factory=list)
    """A few witnesses for each broken rule. Only an invalid labelling has any."""
    counts: dict[str, int] = field(default_factory=dict)
    """How many times each rule is broken."""
    borderline: list[Pair] = field(default_factory=list)
    """The borderline pairs that bear on the clusters. Not looked for in a valid labelling."""
    borderline_sums: list[int] = field(default_factory=list)
    """Likewise, the points whose weights add up too close to min_pts."""
    diagnose: Callable[[], list[Hint]] = list

    @property
    def ok(self) -> bool:
        """Valid or borderline."""
        return self.verdict is not Verdict.INVALID

    def __bool__(self) -> bool:
        return self.ok

    @cached_property
    def hints(self) -> list[Hint]:
        """Other readings of DBSCAN that would accept the labelling. Worked out when first read."""
        return self.diagnose()

    def text(self, spell: Callable[[dict[str, Any]], str] = as_keywords) -> str:
        """The report in words. `spell` writes the options that a hint names."""
        parts = [f"{self.verdict}: {self.problem}"]
        for rule, total in self.counts.items():
            shown = [violation.message for violation in self.violations if violation.rule == rule]
            more = [f"… and {total - len(shown):,} more, {total:,} in all."] * (total > len(shown))
            body = indent("\n\n".join(shown + more), "  ")
            parts.append(f"{rule}  (spec/labellings.md#{rule})\n{body}")
        if self.verdict is Verdict.BORDERLINE:
            parts.append(self._doubts())
        elif self.borderline or self.borderline_sums:
            parts.append("Rounding could decide some points either way, but no way mends this.")
        if self.hints:
            parts.append("\n".join(f"hint: {hint} ({spell(hint.options)})" for hint in self.hints))
        return "\n\n".join(parts)

    def _doubts(self) -> str:
        problem, hidden = self.problem, len(self.borderline) - MOST_PAIRS_SHOWN
        lines = [
            f"Points {located(problem, p)} and {located(problem, q)}"
            f" are {apart(problem, p, q)} apart."
            for p, q in self.borderline[:MOST_PAIRS_SHOWN]
        ]
        if hidden > 0:
            lines.append(f"… and {counted(hidden, 'more pair')}.")
        if self.borderline_sums:
            lines.append(
                f"The weights add up to about min_pts around: {listing(self.borderline_sums)}."
            )
        return (
            "The labelling breaks the exact rules only where rounding may decide either way"
            "  (spec/numbers.md#borderline)\n" + indent("\n".join(lines), "  ")
        )

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data, ready for JSON."""
        return {
            "verdict": str(self.verdict),
            "ok": self.ok,
            "counts": self.counts,
            "violations": [vars(each) | {"points": list(each.points)} for each in self.violations],
            "borderline": list(map(list, self.borderline)),
            "borderline_sums": self.borderline_sums,
            "hints": list(map(str, self.hints)),
        }

    def svg(
        self,
        view: str | None = None,
        *,
        columns: Sequence[int] | None = None,
        names: Sequence[object] | None = None,
        ids: Sequence[object] | None = None,
        violation: int = 0,
        title: str | None = None,
    ) -> str:
        """A close-up of one of the violations, or of a borderline pair; or else the labelling.

        With a `view` it shows every point. That and the rest are as for `Clustering.svg`.
        """
        from refdbscan.pictures.scene import Scene
        from refdbscan.pictures.views import overview, witness

        scene = Scene(
            self.problem, self.facts, self.labelling.labels, columns, names, ids, judged=True
        )
        heading, caption, rows = self._case(violation)
        if view is None and rows:
            return witness(scene, rows, title or heading, caption)
        return overview(scene, view or "clusters", title or heading, caption)

    def _case(self, violation: int) -> tuple[str, str, Sequence[int]]:
        """What a picture is headed, what it says, and the points that it is about."""
        if self.verdict is Verdict.VALID:
            return "valid", "", ()
        if self.verdict is Verdict.BORDERLINE:
            rows = self.borderline[0] if self.borderline else self.borderline_sums[:1]
            return "borderline", self._doubts(), rows
        if violation not in range(len(self.violations)):
            last = len(self.violations) - 1
            raise ValueError(f"violation must be from 0 to {last}, not {violation!r}")
        case = self.violations[violation]
        return (
            f"invalid: {case.rule}",
            case.message,
            [p for p in case.points if p in self.problem.rows],
        )

    def _repr_svg_(self) -> str | None:
        return self.svg() if pictures.can_draw(self.problem) else None

    def __repr__(self) -> str:
        return self.text()

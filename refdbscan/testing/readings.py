"""Would other declarations account for the failures? They are suggested, never assumed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from refdbscan.problem import CONVENTIONS
from refdbscan.testing.attempts import Attempt, Outcome
from refdbscan.testing.scope import Scope

Options: TypeAlias = dict[str, Any]

_SMALL, _SAMPLE = 30, 300  # the points in a case, and the cases, that a reading is tried on


def fits(attempt: Attempt, reading: Options, noise: Any) -> bool:
    """Is the answer right under this convention, metric or noise label?"""
    if attempt.answer is None or attempt.error:
        return False
    case = attempt.case.but(**{key: value for key, value in reading.items() if key != "noise"})
    return attempt.answer.judge(case, reading.get("noise", noise)).ok


def best_reading(attempts: Sequence[Attempt], scope: Scope, noise: Any) -> Options:
    """The options that mend many wrong answers and spoil next to none of the right ones.

    One small wrong answer fits several conventions by chance, so the right ones are heard too.
    """
    small = [each for each in attempts if len(each.case) <= _SMALL]
    wrong = [each for each in small if each.report is not None]
    right = [each for each in small if not each.failed]
    right = right[:: len(right) // _SAMPLE + 1]
    reading: Options = {}
    while wrong:
        best, left = reading, wrong
        for option in _neighbours(reading, scope, wrong):
            still = [each for each in wrong if not fits(each, option, noise)]
            lenient = option.get("convention", scope.convention).border == "optional"
            if len(still) < len(left) and not (lenient and still):
                spoiled = sum(not fits(each, option, noise) for each in right)
                if 10 * spoiled < len(wrong) - len(still):
                    best, left = option, still
        if best is reading:
            break
        reading, wrong = best, left
    return reading


def _neighbours(reading: Options, scope: Scope, wrong: list[Attempt]) -> Iterator[Options]:
    """The readings that differ from this one in one thing, the stricter first."""
    convention = reading.get("convention", scope.convention)
    for name, choices in CONVENTIONS.items():
        for choice in reversed(choices):
            if choice != getattr(convention, name):
                yield reading | {"convention": replace(convention, **{name: choice})}
    labels = Counter(
        label
        for each in wrong
        if each.report is not None
        for label in dict.fromkeys(each.report.labelling.given)
    )
    yield from (reading | {"noise": label} for label, _ in labels.most_common(3))
    if scope.metric == "euclidean":
        yield from (
            reading | {"metric": name} for name in ("sqeuclidean", "chebyshev", "manhattan")
        )


def limit_for(failed: Sequence[Attempt], attempts: Sequence[Attempt], scope: Scope) -> Options:
    """A limit that would have kept all these cases from being asked, if there is a likely one."""
    limits: list[Options] = [{"float32": True}, {"ties": False}]
    if failed[0].outcome is not Outcome.WRONG:
        answered = [each.case for each in attempts if each.answer is not None]
        if not answered:
            return {}
        dims = sorted({case.dims for case in answered if case.points}) or scope.dims
        limits = [
            {"dims": range(min(dims), max(dims) + 1)},
            {"least_min_pts": min(case.min_pts for case in answered)},
            {"min_points": min(map(len, answered))},
            {"max_points": max(1, *map(len, answered))},
        ]
    narrowed = ((limit, replace(scope, **limit)) for limit in limits)
    return next(
        (limit for limit, new in narrowed if not any(new.admits(each.case) for each in failed)), {}
    )

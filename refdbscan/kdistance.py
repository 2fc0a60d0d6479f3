"""`kdist()`: the sorted k-distance graph, for choosing ε. See spec/guide/pictures.md."""

import math
import sys
from bisect import bisect_right
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from functools import cached_property
from typing import Any

from refdbscan.engine import collector_paused
from refdbscan.exact import Number
from refdbscan.metrics import Precomputed
from refdbscan.points import Points, Typed
from refdbscan.problem import PAPER, Convention, MetricLike, Problem
from refdbscan.words import counted, show

_THREE_DIGITS_UP = Context(prec=3, rounding=ROUND_CEILING)


@dataclass(frozen=True, repr=False, eq=False)
class KDistances:
    """For each point, the least ε that makes it a core point."""

    values: list[Number]
    """In row order. Infinity where no ε does."""
    summary: str

    @cached_property
    def floats(self) -> list[float]:
        """The values as floats. A decimal's float prints as that decimal."""
        return list(map(float, self.values))

    @cached_property
    def order(self) -> list[int]:
        """The rows, by ascending value."""
        return sorted(range(len(self.values)), key=self.floats.__getitem__)

    def cores(self, eps: Number) -> int:
        """How many points are core at this ε."""
        return bisect_right(self.order, read_eps(eps), key=self.values.__getitem__)

    @cached_property
    def knee(self) -> Number | None:
        """An ε to try first: where the curve bends upwards, if it does, rounded up.

        That is where it sags furthest below its chord, leaving out zeros and the top hundredth.
        """
        rows = self.order[self.cores(0) : len(self.order) - self.floats.count(math.inf)]
        curve = list(map(self.floats.__getitem__, rows[: len(rows) - len(rows) // 100]))
        if len(curve) < 3 or curve[0] == curve[-1]:
            return None
        first, rise, run = curve[0], curve[-1] - curve[0], len(curve) - 1
        sags = [place / run - (value - first) / rise for place, value in enumerate(curve)]
        if max(sags) < 0.05:
            return None
        value = self.values[rows[sags.index(max(sags))]]
        short = _THREE_DIGITS_UP.create_decimal(str(value))
        return float(short) if isinstance(value, float) else Decimal(show(float(short)))

    def svg(self, *, eps: Number | None = None) -> str:
        """A picture of the curve, with lines at the knee and at `eps`."""
        from refdbscan.pictures.curve import curve

        marked = {"knee: ε": self.knee, "ε": eps}
        levels = [
            (f"{name} = {show(read_eps(level))}", float(level), self.cores(level))
            for name, level in marked.items()
            if level is not None
        ]
        return curve([self.floats[p] for p in self.order], self.summary, levels)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        if self.knee is None:
            return f"k-distances of {self.summary}: the curve has no knee"
        return (
            f"k-distances of {self.summary}: the knee is at ε = {show(self.knee)},"
            f" with {counted(self.cores(self.knee), 'core point')}"
        )


def read_eps(eps: Any) -> Number:
    """ε, checked as a problem checks it."""
    return Problem([], eps, 1).eps


def kdist(
    points: Any,
    min_pts: int,
    *,
    metric: MetricLike = "euclidean",
    p: float | None = None,
    weights: Any = None,
    convention: Convention = PAPER,
    decimal: bool | None = None,
) -> KDistances:
    """Each point's k-distance, counted so that it is core exactly when its value is ≤ ε.

    The values are rounded up to floats, and that holds for every float ε. If the points hold
    decimals, or `decimal` is true, they are decimals, and it holds for every ε of up to 15 digits.

    >>> kdist([0, 0, 1, 2, 3, 4, 4, 9], min_pts=4).values
    [2.0, 2.0, 1.0, 2.0, 1.0, 2.0, 2.0, 6.0]
    """
    from refdbscan.engine.radii import DECIMALS, FLOATS, radii

    problem = Problem(
        points,
        sys.float_info.max,
        min_pts,
        metric=metric,
        p=p,
        weights=weights,
        convention=convention,
    )
    _refuse_what_has_no_answer(problem)
    data = problem.metric.matrix if isinstance(problem.metric, Precomputed) else problem.points
    if decimal is None:
        decimal = isinstance(data, Points) and _holds_decimals(data)
    with collector_paused():
        values = radii(problem, DECIMALS if decimal else FLOATS)
    result = KDistances(values, str(problem).replace(f"ε = {show(problem.eps)}, ", ""))
    if not isinstance(problem.points, Points):  # their checks need an ε, and now there is one
        finite = (value for value in values if value != math.inf and value)
        problem.metric.read(data, result.knee or max(finite, default=problem.eps))
    return result


def _holds_decimals(points: Points) -> bool:
    columns = (column.exact for column in points.columns if column.rounded)
    return any(isinstance(values, Typed) or Decimal in map(type, values) for values in columns)


def _refuse_what_has_no_answer(problem: Problem) -> None:
    if problem.convention.ball == "open":
        raise ValueError(
            "under an open ball no least ε makes a point core: take the closed ball's"
            " k-distances, and a point is core when its value is < ε"
        )
    for row, weight in enumerate(problem.weights.exact if problem.weights else ()):
        if weight < 0:
            raise ValueError(
                f"the weight of row {row} is negative, so a point may stop being core as ε grows,"
                " and has no k-distance"
            )

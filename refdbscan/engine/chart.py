"""A problem recast in floats that keep the order of all distances, whatever ε is."""

import copy
import math
from dataclasses import dataclass
from fractions import Fraction
from operator import sub

from refdbscan.engine.space import (
    ULP,
    Measure,
    Vector,
    float_error,
    magnitudes,
    norm,
    ranks,
    unit_sphere,
    unit_vectors,
)
from refdbscan.metrics import Cosine, Hamming, Minkowski, Sphere
from refdbscan.points import Column, Points
from refdbscan.problem import Problem

TINY = 1e-320  # covers rounding among the subnormal floats


@dataclass(frozen=True)
class Blur:
    """How far apart two float distances must be for their order to be certain."""

    share: float
    slack: float

    def around(self, distance: float) -> tuple[float, float]:
        """What is outside this range is truly less, or truly more, than this distance."""
        return distance * (1 - self.share) - self.slack, distance * (1 + self.share) + self.slack


class Chart:
    """Vectors whose distances grow with the metric's, to within a `blur`."""

    def __init__(
        self,
        columns: list[list[float]],
        power: float,
        slack: float,
        strays: frozenset[int] = frozenset(),
    ) -> None:
        self.columns, self.strays = columns, strays  # the distance between two strays is wrong
        self.vectors: list[Vector] = list(zip(*columns))
        self.measure: Measure = _powers(power) if 0 < power < 1 else norm(power, len(columns))
        self.bounds_axes = power >= 1  # a distance is at least the difference along each axis
        self.blur = Blur(8 * ULP * (len(columns) + 8), 4 * slack)


def _powers(power: float) -> Measure:
    """Below 1, only the sum without its root obeys the triangle inequality that bounds errors."""
    return lambda a, b: sum([math.pow(abs(gap), power) for gap in map(sub, a, b)])


def chart(problem: Problem) -> Chart | None:
    """The chart of a problem with at least one point, if floats can hold one."""
    points, metric = problem.points, problem.metric
    if not isinstance(points, Points):
        return None
    if isinstance(metric, Hamming):
        return Chart(list(map(ranks, points.columns)), 0, 0)
    if isinstance(metric, Sphere):
        return Chart(unit_sphere(points, metric), 2, 64 * ULP)
    if isinstance(metric, Cosine):
        return _directions(points)
    assert isinstance(metric, Minkowski)
    points = _centred(points)
    sizes = magnitudes(points)
    spread = len(sizes) ** (1 / max(metric.p, 1))
    if max(sizes) * spread > 1e307:
        return None
    slack = (float_error(points, sizes) + TINY) ** min(metric.p, 1) * spread
    return Chart([column.floats for column in points.columns], metric.p, slack)


def _centred(points: Points) -> Points:
    """The points, moved exactly to the origin if floats would lose most of their differences."""
    moved = copy.copy(points)
    moved.columns = [
        Column([Fraction(x) - Fraction(c.exact[0]) for x in c.exact], "")
        if c.rounded and (max(c.floats) - min(c.floats)) * 2**20 < abs(c.floats[0])
        else c
        for c in points.columns
    ]
    return moved


def _directions(points: Points) -> Chart | None:
    """Unit vectors. The zero vectors are strays, and lie on an axis of their own."""
    columns = unit_vectors(points, apart=True)
    if columns is None:
        return None
    strays = frozenset(p for p, x in enumerate(columns[0]) if x > 2)
    if strays:
        columns.append([0.0] * len(points))
        for p in strays:
            columns[0][p], columns[-1][p] = 0.0, 1.0
    return Chart(columns, 2, 64 * ULP, strays)

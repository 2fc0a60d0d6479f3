"""A problem recast in floats, with a proved band of error around ε.

Outside the band a float distance decides a pair, and inside it exact arithmetic must. The bounds
are argued in spec/guide/engine.md.
"""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import repeat
from operator import mul, ne, sub, truediv
from typing import Any, TypeAlias

from refdbscan.exact import root
from refdbscan.metrics import Cosine, Hamming, Minkowski, Sphere, SquaredEuclidean
from refdbscan.points import Column, Points
from refdbscan.problem import Problem
from refdbscan.rounding import Rounding

Vector: TypeAlias = tuple[float, ...]
Measure: TypeAlias = Callable[[Vector, Vector], float]

ULP = 2.0**-52
FARTHEST = 2.0**36  # in units of ε: out to here, a float places a point to within ε / 10⁵


@dataclass(frozen=True)
class Space:
    """Points closer than `inner` are neighbours, and points further than `outer` are not."""

    columns: list[list[float]]
    power: float
    """Of the norm that measures distance here; 0 counts the coordinates that differ."""
    inner: float
    outer: float

    @property
    def measure(self) -> Measure:
        """The distance function."""
        return norm(self.power, len(self.columns))

    def vectors(self, rows: Sequence[int]) -> list[Vector]:
        """The coordinates of these rows."""
        return list(zip(*(map(column.__getitem__, rows) for column in self.columns)))


def norm(power: float, dims: int) -> Measure:
    """The fastest function that gives this norm of the difference between two vectors."""
    if power == 0:
        return lambda a, b: sum(map(ne, a, b))
    if power == 2 or dims == 1:
        return math.dist
    if (power, dims) in _UNROLLED:
        return _UNROLLED[power, dims]
    if power == 1:
        return lambda a, b: sum(map(abs, map(sub, a, b)))
    if power == math.inf:
        return lambda a, b: max(map(abs, map(sub, a, b)))

    def minkowski(a: Vector, b: Vector) -> float:
        gaps = list(map(abs, map(sub, a, b)))
        widest = max(gaps)
        powers: float = sum([(gap / widest) ** power for gap in gaps]) if widest else 0
        return float(widest * math.pow(powers, 1 / power))

    return minkowski


_UNROLLED: dict[tuple[float, int], Measure] = {
    (1, 2): lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]),
    (1, 3): lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]),
    (math.inf, 2): lambda a, b: x if (x := abs(a[0] - b[0])) > (y := abs(a[1] - b[1])) else y,
    (math.inf, 3): lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2])),
}


def embed(problem: Problem, rounding: Rounding | None) -> Space | None:
    """The problem as a norm on floats, if it is one. The band covers the borderline pairs too."""
    points, metric = problem.points, problem.metric
    if not isinstance(points, Points):
        return None
    low = high = Fraction(problem.eps)
    if rounding:
        margin = rounding.margin(problem)
        low, high = max(low - margin, Fraction(0)), high + margin
    if isinstance(metric, SquaredEuclidean):
        low, high = Fraction(root(low, 2)), Fraction(root(high, 2))
    if isinstance(metric, Minkowski):
        return _flat(points, metric.p, low, high, rounding)
    if isinstance(metric, Hamming):
        dims = len(points.columns)
        columns = list(map(ranks, points.columns))
        return Space(
            columns,
            0,
            min(math.ceil(low * dims), dims + 1) - 0.5,
            min(int(high * dims), dims) + 0.25,
        )
    ulp = 2.0 ** (1 - rounding.bits) if rounding else ULP
    if isinstance(metric, Sphere):
        columns = unit_sphere(points, metric)
        arcs = (min(_capped(arc) / metric.radius, math.pi) for arc in (low, high))
        inner, outer = (2 * math.sin(arc / 2) for arc in arcs)
        error = 8 * ulp + 32 * ULP
    else:
        assert isinstance(metric, Cosine)
        directions = unit_vectors(points, apart=high < 1)
        if directions is None:
            return None
        columns = directions
        inner, outer = (math.sqrt(2 * min(_capped(distance), 3)) for distance in (low, high))
        error = 2 * ulp + 32 * ULP
    return Space(columns, 2, inner - error, max(outer + error, 4 / FARTHEST))


def _capped(value: Fraction) -> float:
    """The value as a float, or the largest float."""
    return float(min(value, Fraction(sys.float_info.max)))


def _flat(
    points: Points, power: float, low: Fraction, high: Fraction, rounding: Rounding | None
) -> Space:
    """A Minkowski space: the points' own floats where those are precise enough."""
    dims = len(points.columns)
    sizes = magnitudes(points)
    if rounding:
        drifts = map(_drift, points.columns, sizes, repeat(high), repeat(rounding))
        drift = _effect(2 * Fraction(max(drifts)), high, power, dims)
        low, high = low - drift, high + drift
    if 1e-290 < high < 1e290 and max(sizes) < FARTHEST * float(high):
        columns, inner, outer = [c.floats for c in points.columns], float(low), float(high)
        error = float_error(points, sizes)
    elif not high:  # only equal points are neighbours
        return Space(list(map(ranks, points.columns)), power, 0.5, 0.5)
    else:
        columns = [_close_gaps(column, high) for column in points.columns]
        inner, outer = float(low / high), 1.0
        error = max(map(max, columns)) * 4 * ULP
    if error:
        error = float(_effect(Fraction(error), Fraction(outer), power, dims))
    error += outer * ULP * (dims + 8) * 2 / min(power, 1)
    return Space(columns, power, inner - error, outer + error)


def magnitudes(points: Points) -> list[float]:
    """The largest absolute value in each column."""
    return [max(max(column.floats), -min(column.floats)) for column in points.columns]


def float_error(points: Points, sizes: list[float]) -> float:
    """The most that taking floats for the exact values changes a difference of coordinates."""
    columns = zip(sizes, points.columns)
    return max(size * ULP + 5e-324 if column.rounded else 0 for size, column in columns)


def _effect(error: Fraction, radius: Fraction, power: float, dims: int) -> Fraction:
    """The most that this error along every axis changes a distance near the radius."""
    if power >= 1 or not error:
        return error * Fraction(dims ** (1 / power))
    unit = max(error, radius)  # below 1, only the sum of powers obeys the triangle inequality
    powers = math.pow(radius / unit, power) + dims * math.pow(error / unit, power)
    return unit * Fraction(math.pow(powers, 1 / power)) - radius


def _drift(column: Column, size: float, radius: Fraction, rounding: Rounding) -> float:
    """The most that rounding to the implementation's type moves a coordinate that matters."""
    if rounding.bits == 53 and not column.rounded:
        return 0
    share = 2.0 ** (1 - rounding.bits)
    if not column.rounded and size < 2**rounding.bits and all(map(float.is_integer, column.floats)):
        return 0
    moves = True
    if size * share > radius / 1000:  # so coarse that it is worth leaving out isolated values
        values, reach = sorted(set(column.exact)), _capped(radius) * 1.01
        floats = list(map(float, values))
        crowded = [
            (a, b)
            for a, b, x, y in zip(values, values[1:], floats, floats[1:])
            if y - x <= reach + 2 * share * max(-x, y)
        ]
        moved = [value for pair in crowded for value in pair if rounding.round(value) != value]
        size, moves = max((abs(float(value)) for value in moved), default=0), bool(moved)
    return size * share + 5e-324 * moves


def _close_gaps(column: Column, radius: Fraction) -> list[float]:
    """The column in units of the radius, with every gap wider than 2 closed to 3 or 4.

    No neighbours are made or parted, and what is left is small enough for floats, at any scale.
    """
    values: list[Any] = sorted(set(column.exact))
    if not column.rounded and 1e-290 < radius < 1e290:
        numbers, unit = values, float(radius)
    else:
        numbers, unit = list(map(Fraction, values)), radius  # type: ignore[assignment]
    places = {}
    start = previous = numbers[0]
    base = place = 0.0
    for value, x in zip(values, numbers):
        if x - previous > 2 * unit:
            start, base = x, math.floor(place) + 4.0
        places[value] = place = base + float((x - start) / unit)
        previous = x
    return list(map(places.__getitem__, column.exact))


def ranks(column: Column) -> list[float]:
    """Floats that are equal exactly where the column's values are."""
    table = {value: float(rank) for rank, value in enumerate(dict.fromkeys(column.exact))}
    return list(map(table.__getitem__, column.exact))


def unit_sphere(points: Points, metric: Sphere) -> list[list[float]]:
    """Places as unit vectors, whose chords grow with their arcs."""
    lat, lon = ([x * metric.radians_per_unit for x in column.floats] for column in points.columns)
    ring = list(map(math.cos, lat))
    flat = [list(map(mul, ring, map(wave, lon))) for wave in (math.cos, math.sin)]
    return [*flat, list(map(math.sin, lat))]


def unit_vectors(points: Points, *, apart: bool) -> list[list[float]] | None:
    """Rows scaled to length 1, unless floats cannot do that. Zero vectors may be set `apart`."""
    lengths = list(map(math.hypot, *(column.floats for column in points.columns)))
    odd = [p for p, length in enumerate(lengths) if not 1e-305 < length < math.inf]
    if odd and (not apart or any(any(points[p]) for p in odd)):
        return None
    for p in odd:
        lengths[p] = 1.0
    columns = [list(map(truediv, column.floats, lengths)) for column in points.columns]
    for rank, p in enumerate(odd, 1):
        columns[0][p] = 4.0 * rank
    return columns

"""Distances, and how to compare one with ε exactly. See spec/metrics.md.

A distance is often irrational, so a metric gives a rational stand-in that grows with it:
d(a, b) ≤ ε exactly when `reduced(a, b) <= level(ε)`.
"""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from operator import mul, ne, sub
from typing import Any

from refdbscan.exact import Number, listed, number, root, wholes
from refdbscan.points import Point, Points, dense, read_points
from refdbscan.words import show

EARTH_RADIUS_KM = 6371.0088
ASYMMETRY = 1e-4  # the most that rounding may set d(a, b) apart from d(b, a), as a share


class Metric(ABC):
    """A symmetric distance between two points."""

    name: str

    @abstractmethod
    def reduced(self, a: Any, b: Any) -> Fraction:
        """The stand-in for the distance between two points."""

    def level(self, distance: Fraction) -> Fraction:
        """The stand-in for a given distance."""
        return distance

    def distance(self, reduced: Fraction) -> float:
        """The distance that a stand-in stands for, to a float's precision."""
        return root(reduced, 1)

    def read(self, data: Any, eps: Number) -> Points | list[Any]:
        """The caller's points, checked."""
        return read_points(data)


class Minkowski(Metric):
    """(Σ |aᵢ - bᵢ|ᵖ)^(1/p): Manhattan at p = 1, Euclidean at 2, Chebyshev at infinity."""

    def __init__(self, p: float, name: str = "") -> None:
        self.p = p
        self.name = name or f"minkowski (p = {show(p)})"
        self.degree = int(p) if p <= 64 and p == int(p) else 1

    def reduced(self, a: Point, b: Point) -> Fraction:
        both, unit = wholes(a + b)
        gaps = list(map(abs, map(sub, both, both[len(a) :])))
        if self.p == self.degree:
            return Fraction(sum([gap**self.degree for gap in gaps]), unit**self.degree)
        widest = max(gaps)
        if self.p == math.inf or widest == 0:
            return Fraction(widest, unit)
        powers = math.fsum(math.pow(gap / widest, self.p) for gap in gaps)
        return Fraction(widest, unit) * Fraction(powers ** (1 / self.p))

    def level(self, distance: Fraction) -> Fraction:
        return distance**self.degree

    def distance(self, reduced: Fraction) -> float:
        return root(reduced, self.degree)


class SquaredEuclidean(Minkowski):
    """Σ (aᵢ - bᵢ)², with no root taken."""

    def __init__(self) -> None:
        super().__init__(2, "sqeuclidean")

    level = Metric.level
    distance = Metric.distance


class Cosine(Metric):
    """1 - cos θ, with -cos θ · |cos θ| as its stand-in. A zero vector is at 1 from all others."""

    name = "cosine"

    def reduced(self, a: Point, b: Point) -> Fraction:
        (u, _), (v, _) = wholes(a), wholes(b)
        dot = sum(map(mul, u, v))
        return Fraction(-dot * abs(dot), sum(map(mul, u, u)) * sum(map(mul, v, v)) or 1)

    def level(self, distance: Fraction) -> Fraction:
        return (distance - 1) * abs(distance - 1)

    def distance(self, reduced: Fraction) -> float:
        cosine = root(abs(reduced), 2)
        return 1 + cosine if reduced > 0 else float(1 + reduced) / (1 + cosine)


class Hamming(Metric):
    """The share of the coordinates that differ."""

    name = "hamming"

    def reduced(self, a: Point, b: Point) -> Fraction:
        return Fraction(sum(map(ne, a, b)), len(a))


class Sphere(Metric):
    """The shortest arc between two places, each (latitude, longitude), computed in floats."""

    def __init__(self, name: str, *, radians_per_unit: float, radius: float, advice: str) -> None:
        self.name, self.radius, self.advice = name, radius, advice
        self.radians_per_unit = radians_per_unit

    def reduced(self, a: Point, b: Point) -> Fraction:
        lat_a, lon_a, lat_b, lon_b = (float(angle) * self.radians_per_unit for angle in a + b)
        north, east = math.sin((lat_a - lat_b) / 2), math.sin((lon_a - lon_b) / 2)
        haversine = north**2 + math.cos(lat_a) * math.cos(lat_b) * east**2
        return Fraction(2 * self.radius * math.asin(math.sqrt(min(max(haversine, 0), 1))))

    def read(self, data: Any, eps: Number) -> Points:
        points = read_points(data)
        if len(points) and len(points.columns) != 2:
            raise ValueError(
                f"{self.name} needs 2 columns, latitude and longitude, not {len(points.columns)}"
            )
        for axis, column in enumerate(points.columns):
            angle, radians = ("longitude", 2 * math.pi) if axis else ("latitude", math.pi / 2)
            limit = radians / self.radians_per_unit
            for row, value in enumerate(column.floats):
                if abs(value) > limit * 1.000001:  # float32 rounds π/2 upwards
                    raise ValueError(
                        f"row {row} has {angle} {show(value)}, beyond ±{limit:.4g}: {self.advice}"
                    )
        return points


class Precomputed(Metric):
    """Distances looked up in a square matrix. A point is its row number."""

    name = "precomputed"
    matrix: Points

    def reduced(self, a: int, b: int) -> Fraction:
        return Fraction(self.matrix.columns[b].exact[a])

    def read(self, data: Any, eps: Number) -> list[int]:
        self.matrix = read_points(_filled(data.tocoo()) if hasattr(data, "tocoo") else data)
        size, columns = len(self.matrix), [column.floats for column in self.matrix.columns]
        if size and size != len(columns):
            raise ValueError(f"a precomputed matrix must be square, not {size} by {len(columns)}")
        for b, row in enumerate(zip(*columns, strict=True)):
            column = tuple(columns[b])
            if min(column) < 0:
                raise ValueError(f"row {column.index(min(column))}, column {b} is negative")
            if self.reduced(b, b) > eps:
                raise ValueError(
                    f"row {b}, column {b} is {show(row[b])}, which puts a point further than ε"
                    " from itself: the matrix must hold distances, not similarities"
                )
            if row != column:
                for a in range(b):
                    _check_symmetry(a, b, column[a], row[a], float(eps))
        return list(range(size))


def _filled(graph: Any) -> list[list[float]]:
    """A sparse matrix in full. A pair that it leaves out is as far apart as floats go."""
    height, width = graph.shape
    rows = [[sys.float_info.max * (a != b) for b in range(width)] for a in range(height)]
    for entry, distance in enumerate(graph.data):
        rows[graph.row[entry]][graph.col[entry]] = distance
    return rows


class Custom(Metric):
    """The caller's function of two objects. The number that it returns is taken as exact."""

    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        self.function = function
        self.name = getattr(function, "__name__", "custom")

    def reduced(self, a: Any, b: Any) -> Fraction:
        distance = number(self.function(a, b), "the metric's result")
        if distance < 0:
            raise ValueError(f"the metric's result is negative: {show(distance)}")
        return Fraction(distance)

    def read(self, data: Any, eps: Number) -> list[Any]:
        data = dense(data)
        objects = list(data.copy()) if hasattr(data, "ndim") else listed(data, "points")
        for b in range(1, len(objects)):
            there = between(self, objects[b - 1], objects[b], b - 1, b)
            back = between(self, objects[b], objects[b - 1], b, b - 1)
            _check_symmetry(b - 1, b, float(there), float(back), float(eps))
        return objects


def between(metric: Metric, a: Any, b: Any, p: int, q: int) -> Fraction:
    """`metric.reduced(a, b)`, with the rows p and q named if it fails."""
    try:
        return metric.reduced(a, b)
    except (ValueError, TypeError) as error:
        raise ValueError(f"rows {p} and {q}: {error}") from error


def _check_symmetry(a: int, b: int, there: float, back: float, eps: float) -> None:
    if abs(there - back) > ASYMMETRY * max(there, back, eps):
        one, other = ("not stored" if d == sys.float_info.max else show(d) for d in (there, back))
        raise ValueError(
            f"the distance from row {a} to row {b} is {one}, but {other} the other"
            " way: DBSCAN is defined for symmetric distances only"
        )


METRICS: dict[str, Callable[[], Metric]] = {
    "euclidean": lambda: Minkowski(2, "euclidean"),
    "manhattan": lambda: Minkowski(1, "manhattan"),
    "chebyshev": lambda: Minkowski(math.inf, "chebyshev"),
    "minkowski": lambda: Minkowski(2, "euclidean"),
    "sqeuclidean": SquaredEuclidean,
    "cosine": Cosine,
    "hamming": Hamming,
    "haversine": lambda: Sphere(
        "haversine",
        radians_per_unit=1,
        radius=1,
        advice="haversine takes radians, latitude first; for degrees, use great-circle",
    ),
    "great-circle": lambda: Sphere(
        "great-circle",
        radians_per_unit=math.pi / 180,
        radius=EARTH_RADIUS_KM,
        advice="great-circle takes degrees, latitude first",
    ),
    "precomputed": Precomputed,
}
_ALIASES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean", "infinity": "chebyshev"}


def read_metric(metric: str | Callable[[Any, Any], Any], p: Any = None) -> Metric:
    """The metric with this name (and for Minkowski, this power), or this function as one."""
    if p is not None:
        if metric != "minkowski":
            raise ValueError("p is the power of the minkowski metric, and no other takes it")
        power = math.inf if p == math.inf else float(number(p, "p"))
        if power < 0.1:
            raise ValueError(f"p must be at least 0.1, not {show(power)}")
        return Minkowski(power)
    if callable(metric):
        return Custom(metric)
    name = str(metric).lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    if name not in METRICS:
        raise ValueError(f"unknown metric {metric!r}: choose from {', '.join(METRICS)}")
    return METRICS[name]()

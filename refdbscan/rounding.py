"""Which pairs correct floating-point code may decide either way. See spec/numbers.md."""

import math
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import sub
from typing import Any

from refdbscan.exact import Number, number, wholes
from refdbscan.metrics import (
    Cosine,
    Custom,
    Hamming,
    Minkowski,
    Precomputed,
    Sphere,
    SquaredEuclidean,
)
from refdbscan.points import Point, Points
from refdbscan.problem import Problem
from refdbscan.words import show

FLOAT64, FLOAT32, FLOAT16 = 1e-9, 1e-4, 1e-2  # the default tolerance for each type


@dataclass(frozen=True)
class Rounding:
    """The arithmetic that an implementation is allowed: a tolerance, and the type it implies."""

    tolerance: Fraction

    @cached_property
    def bits(self) -> int:
        """The significant bits of the type: float32 from a tolerance of 1e-6, else float64."""
        return 24 if float(self.tolerance) >= 1e-6 else 53

    def round(self, value: Number) -> float:
        """The value with only as many significant bits as the type has."""
        significand, exponent = math.frexp(value)
        kept = round(significand * 2**self.bits)
        if exponent == sys.float_info.max_exp:  # rounding up could overflow
            kept = int(significand * 2**self.bits)
        return math.ldexp(kept, exponent - self.bits)

    def margin(self, problem: Problem) -> Fraction:
        """How far a computed distance may be from ε and still fall on the other side."""
        ulps = 0.0  # angles come with an error that does not shrink with ε
        if isinstance(problem.metric, Cosine) and isinstance(problem.points, Points):
            ulps = 8 + 2 * math.sqrt(len(problem.points.columns))
        elif isinstance(problem.metric, Sphere):
            ulps = 8 * problem.metric.radius
        return self.tolerance * Fraction(problem.eps) + Fraction(ulps / 2**self.bits)

    def borderline(self, problem: Problem, p: int, q: int) -> bool:
        """May correct code decide this pair either way?"""
        if p == q or (problem.eps == 0 and problem.convention.ball == "open"):
            return False
        a, b = (problem.points[row] for row in sorted((p, q)))
        readings = [(a, b)]
        if isinstance(problem.metric, Precomputed):
            readings.append((b, a))
        elif not isinstance(problem.metric, Custom | Hamming):
            readings.append((self._rounded(a), self._rounded(b)))
        answers = {self._answer(problem, *reading) for reading in readings}
        return answers not in ({True}, {False})

    def lopsided(self, problem: Problem, p: int, q: int) -> bool:
        """May correct code decide this borderline pair one way from p, and the other from q?

        It may if it computes |a|² - 2a·b + |b|², whose rounding depends on which point is a.
        """
        metric, a, b = problem.metric, problem.points[p], problem.points[q]
        if isinstance(metric, Precomputed):
            return metric.reduced(p, q) != metric.reduced(q, p)
        if not (isinstance(metric, Minkowski) and metric.p == 2):
            return isinstance(metric, Cosine)
        a, b = self._rounded(a), self._rounded(b)
        lengths = math.hypot(*a, *b)
        radius = float(problem.eps) ** (0.5 if isinstance(metric, SquaredEuclidean) else 1)
        miss = abs(math.dist(a, b) - radius) * (math.dist(a, b) + radius)
        return not miss > lengths * lengths * (len(a) + 8) / 2**self.bits

    def _rounded(self, point: Point) -> tuple[float, ...]:
        return tuple(map(self.round, point))

    def _answer(self, problem: Problem, a: Any, b: Any) -> bool | None:
        """Is b within ε of a in this arithmetic? None if that could go either way."""
        metric, eps, margin = problem.metric, Fraction(problem.eps), self.margin(problem)
        distance = metric.reduced(a, b)
        if distance == metric.level(eps) and self._firm_tie(problem, a, b):
            return problem.convention.ball == "closed"
        if isinstance(metric, Sphere) and a == b:
            return True
        if metric.level(max(eps - margin, Fraction(0))) <= distance <= metric.level(eps + margin):
            return None
        return distance < metric.level(eps)

    def _firm_tie(self, problem: Problem, a: Any, b: Any) -> bool:
        """Does float arithmetic find this distance, which is exactly ε, with no error?"""
        metric = problem.metric
        if isinstance(metric, Precomputed):
            return True
        if isinstance(metric, Custom | Hamming):
            return self.small_multiples([problem.eps])
        if isinstance(metric, Minkowski) and metric.p in (1, 2, math.inf):
            gaps = map(sub, map(Fraction, a), map(Fraction, b))
            # Euclidean code may square the coordinates themselves, and not their differences.
            return self.small_multiples([problem.eps, *gaps], a + b if metric.p == 2 else ())
        return a == b and not isinstance(metric, Cosine)

    def small_multiples(self, values: Collection[Number], others: Iterable[Number] = ()) -> bool:
        """Are all multiples of one power of two, and the values so small that squares are exact?"""
        multiples, denominator = wholes([*values, *others])
        common = math.gcd(*multiples) or 1
        largest = max(map(abs, multiples[: len(values)]), default=0) // (common & -common)
        return not largest or (denominator.bit_count() == 1 and largest <= 2 ** (self.bits // 2))

    def for_sums(self, problem: Problem) -> "Rounding":
        """The arithmetic in which weights are added, which may be their own narrow type."""
        own = default_tolerance(problem.weight_dtypes)
        return Rounding(max(self.tolerance, Fraction(own))) if own > FLOAT64 else self

    def sum_is_firm(self, weights: set[Number]) -> bool:
        """Does float arithmetic add these weights with no error?"""
        return self.small_multiples(weights) or all(weight == int(weight) for weight in weights)


def default_tolerance(dtypes: set[str]) -> float:
    """The tolerance for the widest of these number types, which is what code computes in."""
    narrow = {"float32": FLOAT32, "float16": FLOAT16}
    return min((narrow.get(dtype, FLOAT64) for dtype in dtypes), default=FLOAT64)


def read_tolerance(tolerance: Any, problem: Problem) -> Rounding | None:
    """The rounding that the caller allows, or that the points' type calls for; None if strict."""
    if tolerance is None:
        tolerance = default_tolerance(problem.dtypes)
    share = number(tolerance, "tolerance")
    if not 0 <= share < 1:
        raise ValueError(f"tolerance is a share of ε, from 0 to below 1, not {show(share)}")
    return Rounding(Fraction(share)) if share else None

"""The least ε that makes each point core, among the floats or among the short decimals."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import cache, partial
from operator import sub
from typing import Any

from refdbscan.engine.nearest import Exact, deciders
from refdbscan.exact import Number, root, wholes
from refdbscan.metrics import Minkowski, SquaredEuclidean
from refdbscan.points import Points
from refdbscan.problem import Problem

DIGITS = 15  # a decimal this short comes back from a float as it was
LARGEST = 1e308
_SHORT = Context(prec=DIGITS, Emin=-300)


@dataclass(frozen=True)
class Scale:
    """The numbers that ε is chosen from."""

    nearest: Callable[[float], Any]
    above: Callable[[Any], Any]
    below: Callable[[Any], Any]

    def least(self, guess: float, enough: Callable[[Any], bool]) -> Number:
        """The least of them that is enough, from a close guess; infinity past LARGEST."""
        if guess > LARGEST:
            return math.inf
        eps: Number = self.nearest(guess)
        if enough(eps):
            while eps and enough(lower := self.below(eps)):
                eps = lower
        else:
            while not enough(eps := self.above(eps)):
                pass
        return eps


FLOATS = Scale(float, lambda x: math.nextafter(x, math.inf), lambda x: math.nextafter(x, 0))
DECIMALS = Scale(_SHORT.create_decimal_from_float, _SHORT.next_plus, _SHORT.next_minus)


def radii(problem: Problem, scale: Scale) -> list[Number]:
    """Each point's least ε, or infinity. The ball is closed, and no weight is negative."""
    exact, least = _whole_numbers(problem, scale) or (
        problem.reduced,
        partial(_least, problem, scale),
    )
    least = cache(least)
    found = enumerate(deciders(problem, exact))
    return [math.inf if q is None else least(exact(p, q)) for p, q in found]


def _least(problem: Problem, scale: Scale, reduced: Fraction) -> Number:
    metric = problem.metric
    return scale.least(metric.distance(reduced), lambda eps: reduced <= metric.level(Fraction(eps)))


def _whole_numbers(problem: Problem, scale: Scale) -> tuple[Exact, Callable[[Any], Number]] | None:
    """`reduced` and `_least` without fractions, where the metric is a sum of whole powers."""
    points, metric = problem.points, problem.metric
    if not (
        isinstance(points, Points)
        and isinstance(metric, Minkowski)
        and metric.p in (metric.degree, math.inf)
    ):
        return None
    flat, unit = wholes(x for column in points.columns for x in column.exact)
    size, power = len(points), metric.degree
    rows = list(
        zip(*(flat[axis * size : (axis + 1) * size] for axis in range(len(points.columns))))
    )
    planar = metric.p == len(points.columns) == 2
    combine: Any = max if metric.p == math.inf else sum
    degree, denominator = 1 if isinstance(metric, SquaredEuclidean) else power, unit**power

    def exact(p: int, q: int) -> Any:
        if planar:
            (x, y), (u, v) = rows[p], rows[q]
            return (x - u) * (x - u) + (y - v) * (y - v)
        return combine([abs(gap) ** power for gap in map(sub, rows[p], rows[q])])

    def least(numerator: int) -> Number:
        def enough(eps: Number) -> bool:
            top, bottom = eps.as_integer_ratio()
            return bool(top**degree * denominator >= numerator * bottom**degree)

        if abs(numerator.bit_length() - denominator.bit_length()) < 100:
            return scale.least((numerator / denominator) ** (1 / degree), enough)
        return scale.least(root(Fraction(numerator, denominator), degree), enough)

    return exact, least

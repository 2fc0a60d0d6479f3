"""The exact word on the pairs that floats cannot decide, and on weights."""

import math
from collections.abc import Callable, Hashable
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache

from refdbscan.engine.space import Space
from refdbscan.exact import Number, wholes
from refdbscan.facts import Pair
from refdbscan.metrics import Minkowski
from refdbscan.points import Points
from refdbscan.problem import Problem
from refdbscan.rounding import Rounding

_EXACTLY = Context(prec=MAX_PREC)
_REMEMBERED = 50_000  # rulings kept at a time


class Referee:
    """Asks the problem itself, and remembers: on a lattice, most pairs in doubt are alike."""

    def __init__(self, problem: Problem, rounding: Rounding | None, space: Space | None) -> None:
        self.problem, self.rounding, self.space = problem, rounding, space
        self.borderline: set[Pair] = set()
        self._rulings: dict[Hashable, bool | None] = {}

    def decide(self, p: int, q: int, distance: float) -> bool:
        """Are p and q neighbours? `distance` is what the space makes it."""
        key = distance if self._on_lattice else self._shape(p, q)
        try:
            ruling = self._rulings[key]
        except KeyError:
            if len(self._rulings) > _REMEMBERED:
                self._rulings.clear()
            doubtful = self.rounding and self.rounding.borderline(self.problem, p, q)
            ruling = self._rulings[key] = None if doubtful else self.problem.within(p, q)
        if ruling is None:
            self.borderline.add((p, q) if p < q else (q, p))
            return False
        return ruling

    @cached_property
    def _on_lattice(self) -> bool:
        """Small whole coordinates and a small ε: then equal float distances are equal distances."""
        points, metric = self.problem.points, self.problem.metric
        if not (isinstance(metric, Minkowski) and isinstance(points, Points) and self.space):
            return False
        largest = 2 ** (self.rounding.bits if self.rounding else 53)
        return (
            metric.p in (1, 2, math.inf)
            and self.problem.eps <= 2**11
            and all(
                column.floats is placed
                and not column.rounded
                and all(map(float.is_integer, placed))
                and -largest <= min(placed) <= max(placed) <= largest
                for column, placed in zip(points.columns, self.space.columns)
            )
        )

    @cached_property
    def _shape(self) -> Callable[[int, int], Hashable]:
        """A key that two pairs share only if they must get the same ruling."""
        points, rounding = self.problem.points, self.rounding
        if not isinstance(points, Points):
            return lambda p, q: (p, q)
        if not isinstance(self.problem.metric, Minkowski):
            return lambda p, q: (points[p], points[q])
        exact = [column.exact for column in points.columns]
        if not rounding:
            return lambda p, q: tuple([_difference(x[p], x[q]) for x in exact])
        rounded = lru_cache(_REMEMBERED)(rounding.round)
        moved = [c.floats for c in points.columns if c.rounded or rounding.bits < 53]
        eps = [self.problem.eps]  # a tie's firmness turns on the coordinates too
        on_grid = lru_cache(_REMEMBERED)(lambda x: rounding.small_multiples(eps, [x]))
        return lambda p, q: tuple(
            [(_difference(a := x[p], x[q]), on_grid(a)) for x in exact]
            + [(_difference(a := rounded(x[p]), rounded(x[q])), on_grid(a)) for x in moved]
        )


def _difference(a: Number, b: Number) -> Number:
    """a - b, exactly, without the cost of fractions where they are not needed."""
    if isinstance(a, float) and isinstance(b, float):
        gap = a - b
        if a - gap == b and b + gap == a:  # one of these two is computed exactly (Dekker)
            return gap
    elif isinstance(a, Decimal | int) and isinstance(b, Decimal | int):
        return _EXACTLY.subtract(a, b)
    return Fraction(a) - Fraction(b)


class Tally:
    """Weights and min_pts as whole numbers, so that their sums are exact."""

    def __init__(self, problem: Problem) -> None:
        self.weights: list[int]
        if problem.weights is None:
            self.weights, self.need = [1] * len(problem.rows), int(problem.min_pts)
        else:
            distinct = list(set(problem.weights.exact))
            (self.need, *scaled), _ = wholes([problem.min_pts, *distinct])
            table = dict(zip(distinct, scaled))
            self.weights = list(map(table.__getitem__, problem.weights.exact))
        self.weighted = problem.weights is not None
        self.counts_self = problem.convention.counts_self
        # A count may stop here: all the negative weights could not bring it below the need.
        self.enough = self.need - (sum(w for w in self.weights if w < 0) if self.weighted else 0)

    def in_order(self, rows: list[int]) -> list[int]:
        """The weights, in the order of these rows."""
        return list(map(self.weights.__getitem__, rows)) if self.weighted else self.weights

    def own(self, weights: list[int]) -> list[int]:
        """Each point's density before any other point is counted."""
        return weights.copy() if self.counts_self else [0] * len(weights)

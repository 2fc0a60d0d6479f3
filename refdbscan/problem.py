"""The question put to DBSCAN, checked, and its one primitive: is q within ε of p?"""

import copy
import functools
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Self, TypeAlias, TypeVar

from refdbscan.exact import Number, listed, number
from refdbscan.metrics import between, read_metric
from refdbscan.points import Column, Points, Typed, dtypes
from refdbscan.words import counted, show

MetricLike: TypeAlias = str | Callable[[Any, Any], Any]
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Convention:
    """The ways in which a correct implementation may depart from the 1996 paper.

    `ball="open"` compares with < ε. `counts_self=False` leaves a point out of its own density.
    `border` is "assigned" to a cluster, "optional" (OPTICS) or "noise" (DBSCAN*).
    """

    ball: Literal["closed", "open"] = "closed"
    counts_self: bool = True
    border: Literal["assigned", "optional", "noise"] = "assigned"

    def __post_init__(self) -> None:
        for name, choices in CONVENTIONS.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")


CONVENTIONS: dict[str, tuple[Any, ...]] = {
    "ball": ("closed", "open"),
    "counts_self": (True, False),
    "border": ("assigned", "optional", "noise"),
}
PAPER = Convention()


class Problem:
    """Points, ε and min_pts, with a metric, weights and a convention. A point is a row number."""

    min_pts: int | Fraction

    def __init__(
        self,
        points: Any,
        eps: Number,
        min_pts: int,
        *,
        metric: MetricLike = "euclidean",
        p: float | None = None,
        weights: Any = None,
        convention: Convention = PAPER,
    ) -> None:
        self.eps = number(eps, "ε")
        if self.eps < 0:
            raise ValueError(f"ε must not be negative, and is {show(self.eps)}")
        least = number(min_pts, "min_pts")
        if least < 1 or least != int(least):
            raise ValueError(f"min_pts must be a whole number from 1 up, not {show(least)}")
        if not isinstance(convention, Convention):
            raise TypeError(f"convention must be a Convention, not {convention!r}")
        self.min_pts, self.convention = int(least), convention
        self.metric = read_metric(metric, p)
        self.points: Points | list[Any] = self.metric.read(points, self.eps)
        self.dtypes, self.weight_dtypes = dtypes(points), dtypes(weights)
        self.rows = range(len(self.points))
        self.weights = None if weights is None else self._read_weights(weights)
        self.memo: dict[Any, Any] = {}

    def _read_weights(self, weights: Any) -> Column:
        values = weights if isinstance(weights, Typed) else listed(weights, "weights")
        self.check_length(len(values), "weight")
        return Column(values, "the weight of row {}")

    def check_length(self, length: int, noun: str) -> None:
        """Refuse anything but one of these for each point."""
        size = len(self.rows)
        if length != size:
            cause = f"row {length} has none" if length < size else f"there is no row {size}"
            raise ValueError(f"{counted(length, noun)} for {counted(size, 'point')}: {cause}")

    def check_row(self, p: Number) -> None:
        """Refuse a number that is no point."""
        if p != int(p) or int(p) not in self.rows:
            size = counted(len(self.rows), "point")
            raise ValueError(f"there is no row {show(p)}: the data has {size}, numbered from 0")

    def within(self, p: int, q: int) -> bool:
        """Is q within ε of p? Decided exactly."""
        distance, eps = self.reduced(p, q), self.metric.level(Fraction(self.eps))
        return distance <= eps if self.convention.ball == "closed" else distance < eps

    def reduced(self, p: int, q: int) -> Fraction:
        """The metric's exact stand-in for d(p, q). Under every metric, d(p, p) = 0."""
        if p == q:
            return self.metric.level(Fraction(0))
        p, q = sorted((p, q))
        return between(self.metric, self.points[p], self.points[q], p, q)

    def distance(self, p: int, q: int) -> float:
        """d(p, q) as a float, for people to read."""
        return self.metric.distance(self.reduced(p, q))

    def weight(self, q: int, *, around: int) -> int | Fraction:
        """What q adds to the density of a point that has it as a neighbour."""
        if q == around and not self.convention.counts_self:
            return 0
        return 1 if self.weights is None else Fraction(self.weights.exact[q])

    def but(self, **changes: Any) -> Self:
        """This problem with some attributes replaced by values that need no checking."""
        changed = copy.copy(self)
        vars(changed).update(changes, memo={})
        return changed

    def __str__(self) -> str:
        parts = {
            counted(len(self.rows), "point" if self.weights is None else "weighted point"): True,
            f"ε = {show(self.eps)}, min_pts = {self.min_pts}": True,
            f"{self.metric.name} metric": self.metric.name != "euclidean",
            "open ball": self.convention.ball == "open",
            "a point does not count itself": not self.convention.counts_self,
            f"border points {self.convention.border}": self.convention.border != "assigned",
        }
        return ", ".join(part for part, applies in parts.items() if applies)


def remembered(function: Callable[[Problem, int], T]) -> Callable[[Problem, int], T]:
    """Work out a function of a point once per problem. This changes no answer."""

    @functools.wraps(function)
    def recall(problem: Problem, p: int) -> T:
        if (function, p) not in problem.memo:
            problem.check_row(p)
            problem.memo[function, p] = function(problem, p)
        answer: T = problem.memo[function, p]
        return answer

    return recall

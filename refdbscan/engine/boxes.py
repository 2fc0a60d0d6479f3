"""A k-d tree that is built only where it is looked at, and the search for one close pair."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from operator import mul, sub
from typing import TypeAlias

from refdbscan.engine.referee import Referee
from refdbscan.engine.space import ULP, Measure, Space, Vector, norm
from refdbscan.facts import Pair
from refdbscan.problem import Problem

Member: TypeAlias = tuple[Vector, int]  # a point's coordinates and its row

FEW_PAIRS = 100  # this many are measured sooner than boxed


class Box:
    """Points, and the smallest axis-parallel box around them."""

    def __init__(self, members: list[Member]) -> None:
        self.members = members
        vectors = [vector for vector, _ in members]
        columns = [[vector[axis] for vector in vectors] for axis in range(len(vectors[0]))]
        self.low, self.high = tuple(map(min, columns)), tuple(map(max, columns))
        sides = list(map(sub, self.high, self.low))
        self.width = max(sides)
        self._axis = sides.index(self.width)

    @cached_property
    def halves(self) -> tuple["Box", "Box"]:
        """The points split at the median of the longest side."""
        axis, middle = self._axis, len(self.members) // 2
        ordered = sorted(self.members, key=lambda member: member[0][axis])
        return Box(ordered[:middle]), Box(ordered[middle:])

    def gap(self, other: "Box", measure: Measure) -> float:
        """A distance that no pair from the two boxes is closer than."""
        facing = tuple(map(min, map(max, self.low, other.low), self.high))
        return measure(facing, tuple(map(min, map(max, other.low, facing), other.high)))


def facing(
    problem: Problem,
    measure: Measure,
    sides: tuple[list[Member], list[Member]],
    too_far: Callable[[Box, Box], bool],
) -> Iterator[tuple[Member, Member]]:
    """Pairs from the two sides, the likeliest to be close first, except in boxes that are too far.

    Of points that are equal, one may stand for all.
    """
    if len(sides[0]) * len(sides[1]) <= FEW_PAIRS:
        yield from product(*sides)
        return
    pending = [(Box(sides[0]), Box(sides[1]))]
    while pending:
        left, right = pending.pop()
        if len(left.members) * len(right.members) <= FEW_PAIRS:
            yield from () if too_far(left, right) else product(left.members, right.members)
            continue
        yield left.members[0], right.members[0]  # one that is close may spare all the rest
        if too_far(left, right):
            continue
        if left.width == right.width == 0:
            piles = ({problem.points[m[1]]: m for m in box.members} for box in (left, right))
            yield from product(next(piles).values(), next(piles).values())
        else:
            wider = left.width >= right.width
            splits = product(left.halves, [right]) if wider else product([left], right.halves)
            pending += sorted(splits, key=lambda pair: -pair[0].gap(pair[1], measure))


def contact(
    space: Space, referee: Referee, these: list[Member], those: list[Member]
) -> Pair | None:
    """One of these and one of those that are neighbours, if there are any."""
    measure, inner, outer = space.measure, space.inner, space.outer

    def too_far(left: Box, right: Box) -> bool:
        apart = left.gap(right, measure) > outer
        return apart or (space.power >= 1 and _walled_off(left, right, space.power, outer))

    for (a, p), (b, q) in facing(referee.problem, measure, (these, those), too_far):
        d = measure(a, b)
        if d <= outer and (d < inner or referee.decide(p, q, d)):
            return p, q
    return None


def _walled_off(left: Box, right: Box, power: float, outer: float) -> bool:
    """Does a slab thicker than `outer` part the points? Boxes are slow to see a slanted one.

    A few steps of Gilbert's algorithm turn a line from one set to the other square to the slab.
    """
    if max(left.width, right.width) > 2 * outer:
        return False
    origin = left.members[0][0]
    these, those = (
        [[(x - o) / outer for x, o in zip(vector, origin)] for vector, _ in box.members]
        for box in (left, right)
    )
    error = 32 * ULP * (len(origin) + 2) ** 2
    dual = math.inf if power == 1 else 1 / (1 - 1 / power)  # this norm scales the slab's thickness
    length, scale = (partial(norm(each, len(origin)), (0,) * len(origin)) for each in (power, dual))
    line = tuple(those[0])
    for _ in range(3):
        if length(line) <= 1:
            break
        along = partial(_dot, line)
        shortest = list(map(sub, min(those, key=along), max(these, key=along)))
        if along(shortest) > scale(line) * (1 + error):
            return True
        step = list(map(sub, shortest, line))
        share = min(max(-along(step) / (_dot(step, step) or 1), 0), 1)
        line = tuple(x + share * dx for x, dx in zip(line, step))
    return False


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return math.fsum(map(mul, a, b))

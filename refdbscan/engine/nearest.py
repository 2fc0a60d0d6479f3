"""Nearest points: the one that makes each point core, and the closest pair of two sets.

Floats find the few rows that could be the answer, and exact arithmetic chooses among them.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, islice, product, repeat
from typing import TypeAlias

from refdbscan.engine.boxes import Box, facing
from refdbscan.engine.chart import TINY, Blur, Chart, chart
from refdbscan.engine.referee import Tally
from refdbscan.engine.space import ULP
from refdbscan.engine.tree import Node
from refdbscan.facts import Pair
from refdbscan.metrics import Precomputed
from refdbscan.problem import Problem

Exact: TypeAlias = Callable[[int, int], int | Fraction]  # grows with the distance between rows

LEAF = 96  # rows in a leaf, or more where min_pts is large
STRETCHES = 1.2, 2  # the radii that are tried, as multiples of the guess
AROUND = 40  # leaves near a leaf, from which on a sweep is not worth its cost


def deciders(problem: Problem, exact: Exact) -> list[int | None]:
    """For each point, a row that brings its density to min_pts, taking the nearest rows first.

    None where all the rows together fall short. No weight may be negative.
    """
    if not problem.rows:
        return []
    search, drawn = _Search(problem, exact), chart(problem)
    if min(search.needs) > search.total:
        return [None] * len(problem.rows)
    twins = search.merge_twins(drawn) if drawn else {}
    if drawn:
        search.by_tree(drawn, [p for p in problem.rows if p not in twins])
    for p in drawn.strays if drawn else problem.rows:
        search.by_scan(p)
    return [search.found.get(twins.get(p, p)) for p in problem.rows]


class _Search:
    def __init__(self, problem: Problem, exact: Exact) -> None:
        self.problem, self.exact, tally = problem, exact, Tally(problem)
        self.weighted, self.weights, self.total = tally.weighted, tally.weights, sum(tally.weights)
        own = repeat(0, len(self.weights)) if tally.counts_self else self.weights
        # What each point's neighbours must weigh, with itself among them.
        self.needs = [tally.need + weight for weight in own]
        self.copies: Counter[int] = Counter()
        self.found: dict[int, int] = {}

    def merge_twins(self, drawn: Chart) -> dict[int, int]:
        """Let one row stand for its equals, or each would search them all. Maps them to it."""
        counts, points = Counter(drawn.vectors), self.problem.points
        groups: defaultdict[Hashable, list[int]] = defaultdict(list)
        for p, vector in enumerate(drawn.vectors):
            if counts[vector] > 1 and p not in drawn.strays:
                groups[points[p], self.needs[p]].append(p)
        twins = {p: first for first, *others in groups.values() for p in others}
        for p, first in twins.items():
            if self.weighted:
                self.weights[first] += self.weights[p]
                self.weights[p] = 0
            elif self.copies[first] + 1 < self.needs[first]:
                self.copies[first] += 1
        return twins

    def by_scan(self, p: int) -> None:
        """Measure from p to every row."""
        rows, metric = self.problem.rows, self.problem.metric
        if isinstance(metric, Precomputed):
            columns = metric.matrix.columns
            distances = [*columns[p].floats[:p], 0.0, *(c.floats[p] for c in columns[p + 1 :])]
        else:
            distances = [self.problem.distance(p, q) for q in rows]
        self._settle(p, rows, distances, math.inf, Blur(64 * ULP, TINY))

    def by_tree(self, drawn: Chart, rows: list[int]) -> None:
        """Settle most of a leaf's points from the rows around it, and the rest one by one."""
        usual = self.needs[0] * len(self.needs) // (self.total or 1)  # the rows that a point needs
        root = Node(drawn, [*rows, *self.copies.elements()], max(LEAF, 4 * usual))
        for leaf in root.leaves(root.low, root.high):
            if drawn.bounds_axes:
                self._sweep(drawn, root, leaf)
            for p in leaf.rows:
                if p not in self.found and self.needs[p] <= self.total:
                    self._spiral(drawn, root, p)

    def _sweep(self, drawn: Chart, root: Node, leaf: Node) -> None:
        """Guess a radius for the leaf, and try each of its points on the rows within that."""
        measure, guesses = drawn.measure, []
        for i in range(len(leaf.rows) // 8, len(leaf.rows), len(leaf.rows) // 4 + 1):
            distances = list(map(measure, repeat(leaf.vectors[i]), leaf.vectors))
            guess = self._rough(leaf.rows[i], leaf.rows, distances, sorted(distances))
            guesses.append(math.inf if guess is None else guess)
        guess, pending = sorted(guesses)[len(guesses) // 2], leaf.rows
        for stretch in STRETCHES:
            if pending:
                self._within(drawn, root, leaf, pending, drawn.blur.around(stretch * guess)[1])
                pending = [p for p in pending if p not in self.found]

    def _within(
        self, drawn: Chart, root: Node, leaf: Node, pending: list[int], radius: float
    ) -> None:
        """Settle those of a leaf's pending points whose deciders are within the radius."""
        low, high = tuple(x - radius for x in leaf.low), tuple(x + radius for x in leaf.high)
        leaves = list(islice(root.leaves(low, high), AROUND))
        if len(leaves) == AROUND:
            return
        rows = leaf.rows.copy()
        for near in leaves:
            if near is not leaf:
                rows += near.rows_in(drawn, low, high)
        axis = leaf.longest
        along = drawn.columns[axis].__getitem__
        rows.sort(key=along)
        places, vectors = list(map(along, rows)), list(map(drawn.vectors.__getitem__, rows))
        measure, need, plain = drawn.measure, self.needs[0], not self.weighted
        inside = drawn.blur.around(radius)[0]
        doubt = radius - inside
        for p, a in zip(pending, map(drawn.vectors.__getitem__, pending)):
            first, last = (
                bisect_left(places, a[axis] - radius),
                bisect_right(places, a[axis] + radius),
            )
            distances = list(map(measure, repeat(a), vectors[first:last]))
            if plain and last - first > need:  # the usual cases of `_settle`, without its calls
                ordered = sorted(distances)
                rough = ordered[need - 1]
                if rough > inside:
                    continue
                if ordered[need - 2] + doubt < rough < ordered[need] - doubt:
                    self.found[p] = rows[first + distances.index(rough)]
                    continue
            self._settle(p, rows[first:last], distances, radius, drawn.blur)

    def _spiral(self, drawn: Chart, root: Node, p: int) -> None:
        """Take in one leaf after another, until the next is too far away to matter."""
        a, bound = drawn.vectors[p], math.inf
        rows: list[int] = []
        distances: list[float] = []
        for leaf, horizon in root.outwards(drawn, a):
            fresh = list(map(drawn.measure, repeat(a), leaf.vectors))
            if min(fresh) <= bound:
                rows += leaf.rows
                distances += fresh
                if (rough := self._rough(p, rows, distances, sorted(distances))) is not None:
                    bound = drawn.blur.around(rough)[1]
                    rows = [q for q, d in zip(rows, distances) if d <= bound]
                    distances = [d for d in distances if d <= bound]
            if bound < horizon:
                break
        self._settle(p, rows, distances, math.inf, drawn.blur)

    def _rough(
        self, p: int, rows: Sequence[int], distances: list[float], ordered: list[float]
    ) -> float | None:
        """The float distance at which these rows weigh enough for p, if they do."""
        place = self.needs[p] - 1
        if self.weighted:
            pairs = sorted(zip(distances, map(self.weights.__getitem__, rows)))
            place = bisect_right(list(accumulate(weight for _, weight in pairs)), place)
        return ordered[place] if place < len(ordered) else None

    def _settle(
        self, p: int, rows: Sequence[int], distances: list[float], horizon: float, blur: Blur
    ) -> None:
        """Find p's decider among these rows, unless it may be one of those beyond the horizon."""
        ordered = sorted(distances)
        rough = self._rough(p, rows, distances, ordered)
        if rough is None:
            return
        low, high = blur.around(rough)
        if high > horizon:
            return
        if bisect_right(ordered, high) - bisect_left(ordered, low) == 1:
            self.found[p] = rows[distances.index(rough)]
            return
        near = [(d, q) for d, q in zip(distances, rows) if d <= high]
        lacking = self.needs[p] - sum([self.weights[q] for d, q in near if d < low])
        tied = sorted([q for d, q in near if d >= low], key=lambda q: self.exact(p, q))
        sums = list(accumulate(map(self.weights.__getitem__, tied)))
        self.found[p] = tied[bisect_left(sums, lacking)]


def closest(problem: Problem, these: Sequence[int], those: Sequence[int]) -> Pair:
    """One of these and one of those that are as close as any."""
    drawn = chart(problem)
    pairs: Iterable[Pair] = product(these, those)
    if drawn and drawn.strays.isdisjoint(these):
        pairs = _contenders(problem, drawn, these, those)
    return min(pairs, key=lambda pair: (problem.reduced(*pair), pair))


def _contenders(
    problem: Problem, drawn: Chart, these: Sequence[int], those: Sequence[int]
) -> list[Pair]:
    """The pairs that floats cannot tell from the closest."""
    measure, bound = drawn.measure, math.inf
    found: list[tuple[float, int, int]] = []
    left, right = ([(drawn.vectors[p], p) for p in rows] for rows in (these, those))

    def too_far(one: Box, other: Box) -> bool:
        return one.gap(other, measure) > bound

    for (a, p), (b, q) in facing(problem, measure, (left, right), too_far):
        if (d := measure(a, b)) <= bound:
            found.append((d, p, q))
            bound = min(bound, drawn.blur.around(d)[1])
    return [(p, q) for d, p, q in found if d <= bound]

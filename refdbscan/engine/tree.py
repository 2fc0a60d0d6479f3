"""A k-d tree of rows, built whole, for searches from every point."""

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise
from operator import le, sub

from refdbscan.engine.chart import Chart
from refdbscan.engine.space import Vector


class Node:
    """A box around some rows, which are all in its leaves. A leaf has no `parts`."""

    low: Vector
    high: Vector

    def __init__(self, chart: Chart, rows: list[int], leaf_size: int) -> None:
        self.parts: list[Node] = []
        if len(rows) <= leaf_size:
            self.rows, self.vectors = rows, list(map(chart.vectors.__getitem__, rows))
            corners = self.vectors
        else:
            # The middle half of a sample shows the longest side, and is blind to outliers.
            sample = map(chart.vectors.__getitem__, rows[:: len(rows) // 16 + 1])
            axes = [sorted(axis) for axis in zip(*sample)]
            sides = [(x[-1 - len(x) // 8] - x[len(x) // 8], x[-1] - x[0]) for x in axes]
            rows = sorted(rows, key=chart.columns[sides.index(max(sides))].__getitem__)
            ways = 4 if len(rows) > 16 * leaf_size else 2  # sort less often near the root
            cuts = pairwise(len(rows) * part // ways for part in range(ways + 1))
            self.parts = [Node(chart, rows[start:stop], leaf_size) for start, stop in cuts]
            corners = [corner for part in self.parts for corner in (part.low, part.high)]
        axes_of_corners = list(zip(*corners))
        self.low, self.high = tuple(map(min, axes_of_corners)), tuple(map(max, axes_of_corners))

    def leaves(self, low: Vector, high: Vector) -> Iterator["Node"]:
        """The leaves that touch a box."""
        pending = [self]
        while pending:
            node = pending.pop()
            if not node.parts:
                yield node
            for part in node.parts:
                if all(map(le, low, part.high)) and all(map(le, part.low, high)):
                    pending.append(part)

    def rows_in(self, chart: Chart, low: Vector, high: Vector) -> list[int]:
        """The rows of this leaf that are in a box."""
        rows = self.rows
        for column, start, stop, least, most in zip(chart.columns, low, high, self.low, self.high):
            if least < start or stop < most:
                rows = [q for q in rows if start <= column[q] <= stop]
        return rows

    def outwards(self, chart: Chart, a: Vector) -> Iterator[tuple["Node", float]]:
        """The leaves, nearest to `a` first, each with a distance that no later leaf is within."""
        order, measure = count(), chart.measure
        pending = [(0.0, next(order), self)]
        while pending:
            node = heappop(pending)[2]
            for part in node.parts:
                gap = measure(a, tuple(map(min, map(max, a, part.low), part.high)))
                heappush(pending, (gap, next(order), part))
            if not node.parts:
                yield node, pending[0][0] if pending else math.inf

    @property
    def longest(self) -> int:
        """The axis along which the box is longest."""
        sides = list(map(sub, self.high, self.low))
        return sides.index(max(sides))

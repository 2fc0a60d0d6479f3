"""A filter for many dimensions: lower bounds on the distance to all points at once.

Each axis is cut into bins. A table gives, for each bin, the least that the axis adds to the
distance from that bin to every point, as the 16-bit lanes of one big integer. Adding one such
integer per axis bounds all the distances from a point.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import repeat
from operator import getitem

from refdbscan.engine.space import Space

TOP = 0x8000  # the top bit of a lane, which stands for its point in a set of points


def every_lane(size: int, value: int = TOP) -> int:
    """The value in each of `size` lanes; by default, the set of all points."""
    return int.from_bytes(value.to_bytes(2, "little") * size, "little")


def lane(p: int) -> int:
    """The set of one point."""
    return TOP << 16 * p


def members(points: int) -> Iterator[int]:
    """The rows in a set of points."""
    flags = points.to_bytes((points.bit_length() + 7) // 8, "little")
    at = -1
    while (at := flags.find(0x80, at + 1)) >= 0:
        yield at >> 1


class Lanes:
    """Rules out most of the points that are further than `outer` from a given one."""

    def __init__(self, space: Space) -> None:
        size, columns = len(space.columns[0]), space.columns[:2048]
        most = min(255, (TOP - 1) // len(columns))  # that one axis may add, so that no lane spills
        budget = max(most - 1, min(12 * len(columns), TOP - 2))  # what stands for `outer`
        if space.power == math.inf:
            budget = 0
        self._all = every_lane(size)
        self._bias = every_lane(size, TOP - 1 - budget)  # a sum over budget sets the top bit
        bin_count = min(32, math.isqrt(size))
        self._tables, binned = [], []
        for column in columns:
            ordered = sorted(column)
            lows = sorted(set(ordered[:: size // bin_count + 1]))
            highs = [ordered[bisect_left(ordered, low) - 1] for low in lows[1:]]
            bins = bytes(map(bisect_right, repeat(lows[1:]), column))
            wide = bytearray(b"\xff" * 2 * size)  # bin 255 does not exist, and costs nothing
            wide[::2] = bins
            costs = [[0] * len(lows) for _ in lows]
            for b, low in enumerate(lows):
                for a in range(b):
                    costs[a][b] = costs[b][a] = _cost(space, low - highs[a], budget, most)
            tables = (wide.translate(bytes(row).ljust(256, b"\0")) for row in costs)
            self._tables.append([int.from_bytes(table, "little") for table in tables])
            binned.append(bins)
        self._bins = list(map(bytes, zip(*binned)))

    def candidates(self, p: int) -> int:
        """A set of points that holds every neighbour of p."""
        return (sum(map(getitem, self._tables, self._bins[p]), self._bias) & self._all) ^ self._all


def _cost(space: Space, gap: float, budget: int, most: int) -> int:
    """The share of the budget that a gap along one axis uses up, rounded down."""
    if space.power == 0:
        return int(min(budget / space.outer, most))
    if gap > space.outer:
        return most
    return min(int(budget * math.pow(gap / space.outer, space.power) * 0.999), most)

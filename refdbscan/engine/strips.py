"""Points cut into strips of width ε and sorted along them, as one list.

Each point has a whole-number key: its strip, then its place along the strip. Its neighbours lie
in a few *windows* of the list, the keys within REACH of its own key plus a strip's *shift*.
"""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from operator import itemgetter
from typing import Any, TypeVar

from refdbscan.engine.referee import Referee
from refdbscan.engine.space import Space, Vector

T = TypeVar("T")

REACH = 64  # steps of the key in one ε
BATCH = 1024  # points whose pairs are found at a time


@dataclass(frozen=True)
class Strips:
    """Points in key order. `keys` ends with infinity, which stops a walk in either direction."""

    keys: list[Any]
    vectors: list[Vector]
    rows: list[int]
    shifts: list[int]
    """To the strips that touch a strip and come after it, the nearest first."""

    def only(self, chosen: Sequence[Any]) -> "Strips":
        """The points that a mask chooses."""
        keys = [*compress(self.keys, chosen), math.inf]
        vectors, rows = list(compress(self.vectors, chosen)), list(compress(self.rows, chosen))
        return Strips(keys, vectors, rows, self.shifts)

    def window(self, first: int, last: int) -> range:
        """The positions within reach of a stretch of keys."""
        start = bisect_left(self.keys, first - REACH)
        return range(start, bisect_right(self.keys, last + REACH, start))

    def starts(self, keys: list[int], shift: int) -> list[int]:
        """For each of these ascending keys, the position where its window begins."""
        own, offset = self.keys, shift - REACH
        starts, at = [], 0
        for key in keys:
            key += offset
            stop = at + 4
            while own[at] < key:
                at = at + 1 if at < stop else bisect_left(own, key, at)  # walk a little, then leap
            starts.append(at)
        return starts

    @property
    def around(self) -> list[int]:
        """The shifts to all the strips that touch a strip."""
        return [sign * shift for shift in self.shifts for sign in (1, -1)]

    def load(self) -> float:
        """The mean number of points in a point's own window, from a sample that sees any crowd."""
        sample = self.keys[: -1 : min(64, len(self.rows) // 8 + 1)]
        return sum(len(self.window(key, key)) for key in sample) / len(sample)


def lay_out(space: Space) -> tuple[Strips, list[int]]:
    """The strips, along the widest axis and across the next two; and each row's key."""
    scale, floor = 1 / (space.outer * 1.001), math.floor  # the spare width absorbs rounding
    spans = [(min(column) * scale, max(column) * scale, column) for column in space.columns]
    (low, high, column), *across = sorted(spans, key=lambda span: span[0] - span[1])[:3]
    fine = scale * REACH
    keys = [floor(x * fine) for x in column]
    stride = (floor(high - low) + 4) * REACH
    shifts: list[int] = []
    for low, high, column in across:
        if floor(low) < floor(high):
            keys = [key + floor(x * scale) * stride for key, x in zip(keys, column)]
            shifts += [stride, *(stride + sign * shift for shift in shifts for sign in (1, -1))]
            stride *= floor(high - low) + 4
    rows = sorted(range(len(keys)), key=keys.__getitem__)
    # Going through an array makes new floats, which then lie in memory in the order of use.
    columns = [permuted(array("d", column), rows) for column in space.columns]
    vectors = list(zip(*columns))
    return Strips([*permuted(keys, rows), math.inf], vectors, rows, shifts), keys


def permuted(values: Sequence[T], order: list[int]) -> Sequence[T]:
    """The values in this order. `itemgetter` is the quickest way, but needs two or more."""
    return itemgetter(*order)(values) if len(order) > 1 else values


def close_pairs(
    space: Space, referee: Referee, these: Strips, those: Strips, shift: int
) -> Iterator[tuple[list[int], list[int]]]:
    """Every pair of neighbours across a shift, in batches: positions in these, and in those."""
    measure, inner, outer = space.measure, space.inner, space.outer
    keys, vectors, reach = those.keys, those.vectors, shift + REACH
    own = these.keys[:-1]
    once = these is those and not shift  # or a pair would be met from both its ends
    starts = range(1, len(keys)) if once else those.starts(own, shift)
    points = zip(range(len(own)), own, these.vectors, starts)
    for _ in range(0, len(own), BATCH):
        left, right = [], []
        for i, key, a, j in islice(points, BATCH):
            key += reach
            while keys[j] <= key:
                d = measure(a, vectors[j])
                if d <= outer and (d < inner or referee.decide(these.rows[i], those.rows[j], d)):
                    left.append(i)
                    right.append(j)
                j += 1
        yield left, right

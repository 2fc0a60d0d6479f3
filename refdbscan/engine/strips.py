"""Points cut into strips of width ε and sorted along them, as one list.

Each point has a whole-number key: its strip, then its place along the strip. Its neighbours lie
in a few *windows* of the list, the keys within REACH of its own key plus a strip's *shift*.
"""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from refdbscan.engine.referee import Referee
from refdbscan.engine.space import Space, Vector

REACH = 64  # steps of the key in one ε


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

    def starts(self, keys: Iterable[int], shift: int) -> list[int]:
        """For each of these ascending keys, the position where its window begins."""
        own, offset, last = self.keys, shift - REACH, len(self.rows)
        starts, at = [], 0
        for key in keys:
            key += offset
            if own[at] < key:
                at += 1
                if own[at] < key:
                    ahead = at + 16
                    near = ahead < last and own[ahead] >= key
                    at = bisect_left(own, key, at, ahead if near else last)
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
            keys = [key + floor(x * scale) * stride for key, x in zip(keys, column, strict=True)]
            shifts += [stride, *(stride + sign * shift for shift in shifts for sign in (1, -1))]
            stride *= floor(high - low) + 4
    rows = sorted(range(len(keys)), key=keys.__getitem__)
    # Going through an array makes new floats, which then lie in memory in the order of use.
    columns = (map(array("d", column).__getitem__, rows) for column in space.columns)
    vectors = list(zip(*columns, strict=True))
    return Strips([*map(keys.__getitem__, rows), math.inf], vectors, rows, shifts), keys


def close_pairs(
    space: Space, referee: Referee, these: Strips, those: Strips, shift: int
) -> Iterator[tuple[int, int]]:
    """The positions of every pair of neighbours, one of these and one of those, across a shift."""
    measure, inner, outer = space.measure, space.inner, space.outer
    keys, vectors, reach = those.keys, those.vectors, shift + REACH
    own = these.keys[:-1]
    once = these is those and not shift  # then a pair would be met from both its ends
    starts = range(1, len(keys)) if once else those.starts(own, shift)
    for i, key, a, j in zip(range(len(own)), own, these.vectors, starts, strict=True):
        key += reach
        while keys[j] <= key:
            d = measure(a, vectors[j])
            if d <= outer and (d < inner or referee.decide(these.rows[i], those.rows[j], d)):
                yield i, j
            j += 1

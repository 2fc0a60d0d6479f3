"""Single questions about neighbours, as witnesses and explanations ask them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from refdbscan.engine.boxes import contact
from refdbscan.engine.referee import Referee
from refdbscan.engine.space import Space
from refdbscan.engine.strips import REACH, Strips, lay_out
from refdbscan.facts import Pair
from refdbscan.problem import Problem


class StripGraph:
    """Neighbours, looked up in strips."""

    def __init__(self, space: Space, referee: Referee) -> None:
        self._space, self._referee, self.borderline = space, referee, referee.borderline
        self.strips, self._keys = _layout(space, referee.problem)
        self._measure, self._shifts = space.measure, [0, *self.strips.around]

    def neighbours(self, p: int) -> list[int]:
        keys, vectors, rows = self.strips.keys, self.strips.vectors, self.strips.rows
        measure, inner, outer = self._measure, self._space.inner, self._space.outer
        a, found = tuple([column[p] for column in self._space.columns]), []
        for shift in self._shifts:
            middle = self._keys[p] + shift
            j = bisect_left(keys, middle - REACH)
            while keys[j] <= middle + REACH:
                d = measure(a, vectors[j])
                if d <= outer and (
                    d < inner or rows[j] == p or self._referee.decide(p, rows[j], d)
                ):
                    found.append(rows[j])
                j += 1
        return sorted(found)

    def link(self, these: Sequence[int], those: Sequence[int]) -> Pair | None:
        left, right = (list(zip(self._space.vectors(rows), rows)) for rows in (these, those))
        return contact(self._space, self._referee, left, right)


_layouts: WeakKeyDictionary[Any, tuple[Space, Strips, list[int]]] = WeakKeyDictionary()


def _layout(space: Space, problem: Problem) -> tuple[Strips, list[int]]:
    """The strips of a space. Surveys of the same points share them, if they are wide enough."""
    if problem.points not in _layouts:
        _layouts[problem.points] = space, *lay_out(space)
    first, strips, keys = _layouts[problem.points]
    if abs(space.outer / first.outer - 1) < 0.0005 and space.columns == first.columns:
        return strips, keys
    return lay_out(space)


class EmptyGraph:
    """No point has a neighbour, not even itself: the open ball of radius 0."""

    def __init__(self) -> None:
        self.borderline: set[Pair] = set()

    def neighbours(self, p: int) -> list[int]:
        return []

    def link(self, these: Sequence[int], those: Sequence[int]) -> Pair | None:
        return None

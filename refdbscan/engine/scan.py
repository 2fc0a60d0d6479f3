"""Where strips do not help: grow each cluster point by point, behind the best filter there is."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from operator import le

from refdbscan.engine.lanes import Lanes, every_lane, lane, members
from refdbscan.engine.referee import Referee, Tally
from refdbscan.engine.space import Space
from refdbscan.facts import NOT_CORE, Facts, Pair, gather
from refdbscan.metrics import ASYMMETRY, Precomputed


class ScanGraph:
    """Any problem at all, in quadratic time."""

    _candidates: Callable[[int], int]
    _near: Callable[[int, int], bool]

    def __init__(self, space: Space | None, referee: Referee) -> None:
        self.borderline = referee.borderline
        problem, rounding = referee.problem, referee.rounding
        self._rows = problem.rows
        everyone = every_lane(len(self._rows))
        self._candidates = lambda _: everyone
        self._near = lambda p, q: referee.decide(p, q, 0)
        if space:
            vectors, measure = space.vectors(self._rows), space.measure
            self._candidates = Lanes(space).candidates
            self._near = _banded(
                lambda p, q: measure(vectors[p], vectors[q]), space.inner, space.outer, referee
            )
        elif isinstance(problem.metric, Precomputed) and problem.eps > 1e-290:
            matrix = [column.floats for column in problem.metric.matrix.columns]
            share = float(rounding.tolerance if rounding else 0) + 5 * ASYMMETRY
            inner, outer = float(problem.eps) * (1 - share), float(problem.eps) * (1 + share)
            self._candidates = lambda p: _set_of(map(le, matrix[p], repeat(outer)))
            self._near = _banded(lambda p, q: matrix[p][q], inner, outer, referee)

    def neighbours(self, p: int) -> list[int]:
        return [q for q in members(self._candidates(p) | lane(p)) if q == p or self._near(p, q)]

    def link(self, these: Sequence[int], those: Sequence[int]) -> Pair | None:
        wanted = _set_of(map(set(those).__contains__, self._rows))
        pairs = ((p, q) for p in these for q in members(self._candidates(p) & wanted))
        return next((pair for pair in pairs if self._near(*pair)), None)

    def survey(self, tally: Tally) -> Facts:
        """The textbook algorithm, but it measures no pair whose answer would change nothing."""
        near, weights, own = self._near, tally.weights, tally.own(tally.weights)
        cluster = [NOT_CORE] * len(weights)
        fringe = {}  # the neighbours of each point that is not core
        unseen = every_lane(len(weights))
        while unseen:
            seed = unseen.bit_length() // 16 - 1
            unseen ^= lane(seed)
            pending = [seed]
            for p in pending:
                candidates = self._candidates(p)
                total, found = own[p], array("L")
                for q in members(candidates):
                    if total >= tally.enough:
                        break
                    if q != p and near(p, q):
                        total += weights[q]
                        found.append(q)
                if total < tally.need:
                    fringe[p] = found
                    continue
                cluster[p] = seed
                for q in members(candidates & unseen):
                    if near(p, q):
                        unseen ^= lane(q)
                        pending.append(q)
        holdings = ((p, cluster[q]) for p, found in fringe.items() for q in found)
        return Facts(cluster, gather(pair for pair in holdings if pair[1] != NOT_CORE), self)


def _banded(
    distance: Callable[[int, int], float], inner: float, outer: float, referee: Referee
) -> Callable[[int, int], bool]:
    def near(p: int, q: int) -> bool:
        d = distance(p, q)
        return d <= outer and (d < inner or referee.decide(p, q, d))

    return near


def _set_of(mask: Iterable[bool]) -> int:
    flags = bytes(mask)
    wide = bytearray(2 * len(flags))
    wide[::2] = flags
    return int.from_bytes(wide, "little") << 15

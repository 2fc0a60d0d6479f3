"""From a shape to a case that is fair to ask of one implementation."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from refdbscan.testing.cases import Case
from refdbscan.testing.dice import Dice
from refdbscan.testing.scope import WEIGHTS, Scope
from refdbscan.testing.shapes import moved, scaled
from refdbscan.testing.spaces import carry

Shape: TypeAlias = Callable[[Dice], Case]


def roll(below: Callable[[int], int], scope: Scope, most_dims: int = 5) -> Dice:
    """Dice for a scope. They draw in its fewest dimensions, most often the very fewest."""
    dims = list(scope.dims)
    if scope.metric == "hamming":  # few coordinates make few distances
        dims = [each for each in dims if each >= 4] or dims
    few = [each for each in dims if each <= max(dims[0], most_dims)]
    options = few[:3] * 2 + few
    return Dice(below, options[below(len(options))], scope.power, scope.float32)


def draw(shape: Shape, dice: Dice, scope: Scope) -> Case | None:
    """The shape in any position and row order; None if the scope has no room for it."""
    case = _reordered(dice, _placed(dice, shape(dice)))
    if scope.convention.ball == "open" and dice.flip():
        case = case.but(eps=case.eps * 1.03125)  # keep the clusters that hang on ties
    if scope.weights and dice.flip():
        case = _weighted(dice, case, WEIGHTS[str(scope.weights)])
    return fit(case, dice, scope)


def _placed(dice: Dice, case: Case) -> Case:
    turn, sign = dice.below(dice.dims), dice.pick((1, -1))
    shift, bulk = [0.0] * dice.dims, dice.bulk()
    if dice.flip():
        shift = [bulk.between(-24, 24) / 4 for _ in shift]
    points = (moved(shift, row[turn:] + row[:turn], sign) for row in case.points)
    if case.eps > 2**10 or case.eps < 2**-10:  # a shift would be lost, or would drown the shape
        return case
    return scaled(case.but(points), dice.pick((1, 1, 0.25, 4, 1 / 32, 16)))


def _reordered(dice: Dice, case: Case) -> Case:
    rows, order = list(range(len(case))), dice.below(5)
    if order == 1:
        rows.reverse()
    elif order == 2:
        rows.sort(key=case.points.__getitem__)
    elif order:
        dice.stream().shuffle(rows)
    return case.keep(rows)


def _weighted(dice: Dice, case: Case, palette: tuple[float, ...]) -> Case:
    bulk = dice.bulk()
    weights = [bulk.pick(palette) for _ in case.points]
    return replace(case, weights=tuple(weights), min_pts=case.min_pts + dice.below(3))


def fit(case: Case, dice: Dice, scope: Scope) -> Case | None:
    """The case, changed as little as will bring it into scope; None if nothing will."""
    if case.dims not in (0, dice.dims):
        case = case.but(map(dice.padded, case.points))
    if scope.weights and not case.weights:
        case = replace(case, weights=(1.0,) * len(case))
    own = not scope.convention.counts_self
    copies = -(-(scope.least_min_pts + own) // case.min_pts)  # k of each row: k times the density
    rows = [p for p in range(len(case)) for _ in range(copies)][: scope.most_points]
    case = replace(case.keep(rows), min_pts=case.min_pts * copies - own)
    case = carry(dice, _padded(dice, case, scope), scope)
    return settle(replace(case, convention=scope.convention), scope)


def _padded(dice: Dice, case: Case, scope: Scope) -> Case:
    """The case with enough noise added to make up the least number of points."""
    extra = range(1, scope.min_points - len(case) + 1)
    last, gap = max(case.points, default=dice.padded([])), dice.padded([3 * case.eps])
    points = [*case.points, *(moved(last, gap, times) for times in extra)]
    weights = None if case.weights is None else case.weights + (1.0,) * len(extra)
    return case.but(points, weights=weights) if extra else case


def settle(case: Case, scope: Scope) -> Case | None:
    """The case with no pair in doubt: as it is, or with ε nudged and then some points left out."""
    for attempt in range(3):
        if scope.float32:
            case = case.but((array("f", row) for row in case.points), eps=array("f", [case.eps])[0])
        if not scope.holds(case):
            break
        doubts = scope.doubts(case)
        if not doubts:
            return case
        if attempt == 0:
            case = case.but(eps=case.eps * 1.015625)
        else:
            case = case.keep(sorted(set(range(len(case))) - {q for _, q in doubts}))
    return None

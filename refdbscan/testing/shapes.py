"""Small shapes, each aimed at a kind of fault. A docstring here is the family's purpose.

A shape need not be exactly what it aims to be: the right answer is always worked out afresh.
`fitting` moves, turns, scales and reorders it.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, product

from refdbscan.testing.cases import Case
from refdbscan.testing.dice import Dice


def moved(point: Sequence[float], vector: Sequence[float], times: float = 1) -> list[float]:
    """point + times · vector."""
    return [x + times * v for x, v in zip(point, vector, strict=True)]


def line(dice: Dice, places: Iterable[float], eps: float, min_pts: int) -> Case:
    """Points on a straight line in any direction. Half of the time, no tie is left."""
    step, slack = dice.step(), dice.pick((1, 1.0625))
    points = [[place * x for x in step] for place in places]
    return Case.of(points, eps * slack * dice.norm(step), max(min_pts, 1))


def sizes(dice: Dice) -> Case:
    """One point, fewer points than min_pts, all noise, all alike, and an ε that spans all."""
    n, gap = dice.pick((1, 2, 3, 4, 5, 8, dice.dims, 0)), dice.pick((0, 1, 2))
    min_pts = dice.pick((1, n, n + 1, 2, n - 1, 257, 1000))
    return line(dice, [gap * p for p in range(n)], dice.pick((1, 0.5, 16, 1024)), min_pts)


def thresholds(dice: Dice) -> Case:
    """Densities of exactly min_pts and one less, at seeds and inside chains."""
    most = dice.pick((2, 3, 6, 2, 3, 16))
    piles = [dice.between(1, most) for _ in range(dice.between(2, 7))]
    densities = [sum(piles[max(at - 1, 0) : at + 2]) for at in range(len(piles))]
    places = [at for at, pile in enumerate(piles) for _ in range(pile)]
    return line(dice, places, 1, dice.pick(densities) + dice.below(2))


def ties(dice: Dice) -> Case:
    """Points exactly ε apart, along axes and diagonals."""
    step, points = dice.step(), [dice.padded([])]
    for _ in range(dice.between(1, 5)):
        turn = dice.below(dice.dims)
        points.append(moved(dice.pick(points), step[turn:] + step[:turn], dice.pick((1, -1))))
    return Case.of(points, dice.norm(step), dice.between(2, 4))


def near_misses(dice: Dice) -> Case:
    """Points just inside or just outside ε, by anything from a half to two parts in 10⁹."""
    eps, points = dice.pick((1, 0.75, 0.1, 2.5, 1 / 3)), [dice.padded([])]
    for _ in range(dice.between(1, 3)):
        miss = 2.0 ** -dice.pick((1, 2, 3, 5, 8, 11) + (() if dice.float32 else (17, 25, 27, 29)))
        points.append(moved(points[-1], dice.direction(), eps * (1 + dice.pick((miss, -miss)))))
    return Case.of(points, eps, dice.pick((2, 2, 3)))


def borders(dice: Dice) -> Case:
    """A core point with border points around it, before and after it in row order."""
    spokes = [dice.direction() for _ in range(dice.between(1, 3))]
    rim = [[sign * 0.875 * x for x in spoke] for spoke in spokes for sign in (1, -1)]
    hub = [dice.padded([])] * dice.between(1, 2)
    return Case.of(rim + hub, 1, len(rim + hub))


def bridges(dice: Dice) -> Case:
    """Clusters that share a border point, or whose border points touch."""
    arms = [(0, 1), (0, -1), (1, 1), (1, -1)][: min(dice.between(2, 4), 2 * dice.dims)]
    min_pts, span = len(arms) + dice.between(2, 4), dice.pick((0, 0, 1, 2))
    points = [dice.padded([-at]) for at in range(span + 1)]
    for axis, sign in arms:
        outwards = [sign * (at == axis) for at in range(dice.dims)]
        start = points[span if (axis, sign) == (0, -1) else 0]
        pile = [moved(start, outwards, dice.pick((2, 1.5)))] * (min_pts - 2 + dice.below(3))
        points += [moved(start, outwards), *pile]
    return Case.of(points, dice.pick((1, 1.125)), min_pts)


def thefts(dice: Dice) -> Case:
    """A cluster that can lose its border points to others, and end smaller than min_pts."""
    min_pts = dice.between(4, 6)
    thief = [2, *[3] * (min_pts - 2)]
    victim = [0, 1, -1, *[-0.5] * (min_pts - 3)]
    others = [-place for place in thief] * dice.below(2)
    return line(dice, thief + others + victim, 1, min_pts)


def tails(dice: Dice) -> Case:
    """A cluster with a trail of points that are not core, and noise close by."""
    min_pts = dice.between(4, 6)
    gaps = [dice.pick((1, 0.75, 1.25)) for _ in range(dice.between(2, 5))]
    return line(dice, [0] * (min_pts - 1) + list(accumulate(gaps)), 1, min_pts)


def duplicates(dice: Dice) -> Case:
    """Repeated rows, rows that are nearly equal, and rows that are each other's mirror image."""
    near = dice.pick((0, 0, 2**-10, 2**-20))
    row = [dice.pick((0, 1, -1, -2, 2, 11, 12)) for _ in range(dice.dims)]
    kinds: list[Sequence[float]] = [
        row,
        row[::-1],
        [-x for x in row],
        [x + 0.5 for x in row],
        [x + 1 for x in row],
    ]
    rows = [dice.pick(kinds) for _ in range(dice.between(1, 4))]
    points = [[x + near * k for x in row] for row in rows for k in range(dice.between(1, 5))]
    return Case.of(points, dice.pick((0.75, 0.125, 1.5)), dice.between(2, 6))


def lattices(dice: Dice) -> Case:
    """Some of the points of a whole-number grid."""
    side, bulk = dice.between(2, 7), dice.bulk()
    points = [[bulk.below(side) for _ in range(dice.dims)] for _ in range(dice.between(3, 24))]
    return Case.of(points, dice.pick((1, 1.5, 2, 2.5, 3)), dice.between(2, 7))


def scatter(dice: Dice, most: int = 16) -> Case:
    """Arbitrary floats, in a cloud that may be stretched or flat along any axis."""
    stream, n = dice.stream(), dice.between(most // 4, most)
    widths = [1, *(dice.pick((1, 1, 0, 0.1, 8)) for _ in range(min(dice.dims, 8) - 1))]
    widths += [1] * (dice.dims - len(widths))
    digits = dice.pick((17, 17, 1, 2))
    points = [[round(stream.uniform(0, 9 * width), digits) for width in widths] for _ in range(n)]
    min_pts = dice.between(2, 4 + most // 16)
    reaches = [sorted(dice.norm(moved(a, b, -1)) for b in points) for a in points[:5]]
    reach = sorted(each[min(min_pts, n) - 1] for each in reaches)[len(reaches) // 2]
    return Case.of(points, reach * dice.pick((1.01, 0.8, 1.3)) or 1, min_pts)


def clouds(dice: Dice) -> Case:
    """Scores of points: enough to split the leaves of a tree."""
    return scatter(dice, dice.pick((48, 96, 160)))


def cells(dice: Dice) -> Case:
    """Lone pairs about ε apart, which straddle the cells of a grid in every way."""
    bulk, points = dice.bulk(), [dice.padded([])]
    for _ in range(dice.between(1, 8)):
        start = [bulk.between(-96, 96) / 8 for _ in range(dice.dims)]
        offset = [bulk.pick((1, -1, 0, 0.5)) for _ in range(dice.dims)]
        length = bulk.pick((0.95, 0.99, 0.75, 1.05, 1.3)) / (dice.norm(offset) or 1)
        points += [start, moved(start, offset, length)]
    return Case.of(points, 1, 2)


def merges(dice: Dice) -> Case:
    """Chains, forks and rings, whose pieces are met apart and must be joined later."""
    bulk, points = dice.bulk(), [dice.padded([])]
    for _ in range(dice.between(3, 40)):
        start = points[-1] if bulk.below(5) else bulk.pick(points)
        axis, sign = bulk.below(dice.dims), bulk.pick((1, 1, 1, 1, 1, -1, 2))
        points.append([x + sign * (at == axis) for at, x in enumerate(start)])
    return Case.of(points, 1.25, dice.pick((2, 3, 1)))


def nests(dice: Dice) -> Case:
    """A ring with another cluster, or noise, inside it."""
    half = dice.between(2, 4)
    square = product(range(-half, half + 1), repeat=2)
    ring = [dice.padded(place) for place in square if half in map(abs, place)]
    inside = [dice.padded([])] * dice.between(1, 4)
    return Case.of([*dict.fromkeys(map(tuple, ring)), *inside], 1.25, dice.between(2, 3))


def _ordinary(dice: Dice) -> Case:
    return dice.pick((ties, thresholds, near_misses, tails, lattices))(dice)


def scales(dice: Dice) -> Case:
    """Tiny and huge units, from 10⁻³⁰ to 10³⁰."""
    exponents = (7, 14, 20, 31, 40) + (() if dice.float32 else (53, 64, 100))
    return scaled(_ordinary(dice), 2.0 ** (dice.pick((-1, 1)) * dice.pick(exponents)))


def scaled(case: Case, factor: float) -> Case:
    """The case in other units."""
    return case.but(([x * factor for x in row] for row in case.points), eps=case.eps * factor)


def _far(dice: Dice) -> float:
    wide = () if dice.float32 else (1e6, 2**24, 1e8, 1e9, 2**31, 2**32, 3e9, 1e10, 1e12)
    return dice.pick((1e3, 2**8, 2**15, 2**16, *wide)) * dice.pick((1, -1))


def _coarse(dice: Dice) -> Case:
    """A few points on a grid of quarters, none of them anywhere near ε apart."""
    gaps = [dice.pick((0.5, 1.5, 0.75, 3, 0.25)) for _ in range(dice.between(1, 6))]
    points = [dice.padded([place]) for place in accumulate(gaps, initial=0)]
    return Case.of(points, dice.pick((1.125, 0.875)), dice.between(2, 3))


def offsets(dice: Dice) -> Case:
    """Points far from the origin, like timestamps and map coordinates."""
    case, far = _coarse(dice), _far(dice)
    shift = [far, *(far * dice.pick((1, 0, -1)) for _ in range(dice.dims - 1))]
    return case.but(moved(row, shift) for row in case.points)


def extents(dice: Dice) -> Case:
    """Points up to 10¹² ε from each other, where the number of a grid cell overflows."""
    case, far = _coarse(dice), _far(dice)
    unit = dice.pick((1, case.eps, case.eps / math.sqrt(dice.dims)))
    shift = dice.padded([round(far * unit * 4) / 4] * dice.pick((1, dice.dims)))
    points = [list(row) for row in case.points]
    for times in dice.pick(((1,), (1, 2), (1, -1), (1, 1.5, 2))):
        points += [moved(row, shift, times) for row in case.points[: dice.between(1, 3)]]
    return case.but(points)


def dimensions(dice: Dice) -> Case:
    """Many dimensions, each of which must count, alone and added to the others."""
    axis, eps = dice.pick((dice.dims - 1, dice.below(dice.dims))), dice.pick((1, 1.0625))
    origin, along = dice.padded([]), [float(at == axis) for at in range(dice.dims)]
    last, diagonal = [*origin[1:], 1], [1 / dice.norm([1] * dice.dims)] * dice.dims
    points = [origin, moved(origin, last, 1.5), moved(origin, along, -0.75)]
    points += [moved(origin, diagonal, times) for times in (8, 8.96875, 10.0625)]
    return Case.of(points, eps, 2)

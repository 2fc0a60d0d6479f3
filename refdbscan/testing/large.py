"""Large shapes of about n points, built from a few choices.

None has more than a few hundred core points that all see each other, so that a right
implementation with a wasteful queue still finishes.
"""

from itertools import islice, product

from refdbscan.testing.cases import Case
from refdbscan.testing.dice import Dice
from refdbscan.testing.shapes import line, moved


def long_chains(dice: Dice, n: int) -> Case:
    """One cluster thousands of steps long: recursion, and merges between batches."""
    places = [*range(n - 6), n - 4, n - 3, n - 2, n, n + 2, n + 4]
    return line(dice, places[-n:], 1, 3)


def crowds(dice: Dice, n: int) -> Case:
    """Two piles of hundreds of rows, joined by a point that is among the nearest of neither."""
    spread, half = dice.pick((0, 2**-13)), (n - 3) // 2
    pile = [spread * at for at in range(half)]
    places = [*(-place for place in pile), *(1.75 + place for place in pile), 0.75, 2.625, 9]
    return line(dice, places, 1, dice.pick((5, 2, half)))


def hubs(dice: Dice, n: int) -> Case:
    """A point with hundreds of neighbours and a min_pts to match: narrow counters, capped lists."""
    spread, half = dice.pick((0, 2**-14)), (n - 2) // 2
    pile = [0.75 + spread * at for at in range(half)]
    return line(dice, [*pile, *(-place for place in pile), 0, 9], 1, 2 * half + 1)


def _corners(dice: Dice, count: int, gap: int) -> list[list[float]]:
    """So many points of a grid."""
    axes = min(dice.dims, 3)
    places = range(0, gap * (round(count ** (1 / axes)) + 1), gap)
    return list(map(dice.padded, islice(product(places, repeat=axes), count)))


def many_clusters(dice: Dice, n: int) -> Case:
    """Up to a thousand clusters: narrow labels, and tables of a fixed size."""
    size, gap = 2 if n < 1000 else 1, dice.padded([0.75])
    corners = _corners(dice, n // size, 3)
    return Case.of([moved(corner, gap, at) for corner in corners for at in range(size)], 1, size)


# On a line, at ε = 1 and min_pts = 4: shared borders, ties, tails, equal rows and near misses.
_PIECES = (
    (0, 0, 1, 2, 3, 4, 4),
    (0, 0, 0.875, 1.75, 2.625, 3.5, 3.5),
    (0, 0, 0, 0.75, 1.5, 2.25),
    (0, 0, 0, 1),
    (0, 0, 0),
    (0, 0.25, 0.5, 0.75),
    (0, 0, 0, 1 + 2**-10),
    (0, 0, 0, 1 - 2**-10),
)


def medleys(dice: Dice, n: int) -> Case:
    """The small traps side by side, for code that changes its method on large data."""
    bulk, points = dice.bulk(), []
    far = dice.padded([0 if dice.float32 else 2**28 + 0.5])
    for place, corner in enumerate(_corners(dice, n // 3, 12)):
        start = moved(corner, far, place % 8 == 7)
        along = dice.padded([1]) if bulk.flip() else bulk.direction()
        slack = 1 if 1 in along else 0.99  # only along an axis is a tie exact
        points += [moved(start, along, at * slack) for at in bulk.pick(_PIECES)]
    return Case.of(points[:n], 1, 4)


def pixels(dice: Dice, n: int) -> Case:
    """A large grid with holes: exact ties on the planes that split a tree."""
    axes, stream = min(dice.dims, 3), dice.stream()
    grid = list(product(range(int((1.7 * n) ** (1 / axes)) + 1), repeat=axes))
    points = map(dice.padded, sorted(stream.sample(grid, n)))
    return Case.of(points, dice.pick((1, 2)) if axes < 3 else 1, dice.between(3, 3 + axes // 2))


def blobs(dice: Dice, n: int) -> Case:
    """Clusters of different densities in a field of noise, as real data has."""
    stream, axes = dice.stream(), min(dice.dims, 6)
    side = (2 * n) ** (1 / axes)

    def anywhere() -> list[float]:
        return dice.padded([stream.uniform(-side / 2, side / 2) for _ in range(axes)])

    points = [anywhere() for _ in range(n // 4)]
    while len(points) < n:
        centre, size = anywhere(), stream.randint(5, 80)
        spread = stream.uniform(0.15, 0.45) * size ** (1 / axes) / axes**0.3
        for _ in range(size):
            offset = dice.padded([stream.gauss(0, spread) for _ in range(axes)])
            points.append(moved(centre, offset))
    return Case.of(points[:n], 1, dice.between(4, 12))

"""The engine's work grows with the points, not with the pairs. It is counted, never timed."""

import math
import random

import pytest

from refdbscan import Problem, engine
from refdbscan.engine import chart, nearest, radii, space

SIZE = 1000


def blobs(rng, dims):
    centres = [[rng.uniform(-9, 9) for _ in range(dims)] for _ in range(10)]
    return lambda p: [rng.gauss(x, 0.6 / dims**0.5) for x in centres[p % 10]]


def slanted(rng):
    return lambda p: [
        (t := rng.random()) * 0.8 + p % 2 * 0.6 * (1 + 1e-9),
        t * -0.6 + p % 2 * 0.8 * (1 + 1e-9),
    ]


def box(*sides):
    return lambda rng: lambda p: [rng.uniform(0, side) for side in sides]


# The point for a row; options; the distances measured; the exact decisions.
SHAPES = {
    "identical": (lambda rng: lambda p: [1, 1], {}, 3002, 0),
    "within one ε": (box(0.5, 0.5, 0.5), {}, 3002, 0),
    "a chain": (lambda rng: lambda p: [0, p * 0.4, 0], {}, 1997, 0),
    "sparse": (box(30, 30), {}, 3228, 0),
    "sparse in 3-D": (box(10, 10, 10), {}, 7299, 0),
    "sparse in 5-D": (box(1, 20, 20, 1, 20), {}, 1071, 0),
    "dense": (box(9, 9), {}, 3075, 0),
    "dense in 3-D": (box(4, 4, 4), {}, 5316, 0),
    "weighted": (box(4, 4), {"weights": [0.7] * SIZE}, 8010, 0),
    "two piles": (lambda rng: lambda p: [p % 2 * (1 + 2**-52), 0], {}, 4018, 1),
    "two slanted lines": (slanted, {}, 3016, 0),
    "slanted, manhattan": (slanted, {"metric": "manhattan", "eps": 1.25}, 3016, 0),
    "slanted, chebyshev": (slanted, {"metric": "chebyshev", "eps": 1 / 1.4}, 3023, 0),
    "one negative weight": (box(4, 4), {"weights": [-2] + [1] * (SIZE - 1)}, 7031, 0),
    "two rings": (
        lambda rng: lambda p: [(1 + p % 2 * 1.001) * f(p) for f in (math.cos, math.sin)],
        {},
        11295,
        0,
    ),
    "two crowds in a strip": (
        lambda rng: lambda p: [p % 2 * 0.6 + rng.random() / 99 for _ in "xyz"],
        {},
        4014,
        0,
    ),
    "a huge extent": (
        lambda rng: lambda p: [p // 10 * 1e15 + rng.random(), rng.random()],
        {},
        3815,
        0,
    ),
    "huge whole numbers": (lambda rng: lambda p: [10**19 + 2 * (p // 3)], {}, 999, 0),
    "a lattice": (lambda rng: lambda p: divmod(p, 30), {}, 3911, 1),
    "a lattice of tenths": (
        lambda rng: lambda p: [x / 10 for x in divmod(p, 30)],
        {"eps": 0.1},
        3911,
        12,
    ),
    "blobs in 8-D": (lambda rng: blobs(rng, 8), {}, 6573, 0),
    "blobs in 40-D": (lambda rng: blobs(rng, 40), {}, 5292, 0),
    "chebyshev": (lambda rng: blobs(rng, 8), {"metric": "chebyshev"}, 5024, 0),
    "cosine": (lambda rng: blobs(rng, 8), {"metric": "cosine", "eps": 0.01}, 4991, 0),
    "hamming": (
        lambda rng: lambda p: rng.choices(range(4), k=8),
        {"metric": "hamming", "eps": 0.25},
        4242,
        3217,
    ),
    "an outlier": (
        lambda rng: lambda p: [rng.gauss(9, 2) + 1e6 * (p == 0), rng.gauss(90, 9)],
        {},
        4475,
        0,
    ),
    "middling": (box(16, 16), {"min_pts": 8}, 10784, 0),
    "middling, min_pts 12": (box(16, 16), {"min_pts": 12}, 10784, 0),
    "min_pts 40": (box(8, 8), {"min_pts": 40}, 61663, 0),
    "a thin slab": (box(9, 0.1, 9), {}, 3071, 0),
    "blobs in 3-D": (lambda rng: blobs(rng, 3), {"eps": 0.4}, 10926, 0),
    "crowded in 4-D": (box(7, 7, 7, 7), {}, 19445, 0),
    "manhattan": (lambda rng: blobs(rng, 8), {"metric": "manhattan", "eps": 1.7}, 21310, 0),
    "great-circle": (box(9, 9), {"metric": "great-circle", "eps": 100}, 5052, 0),
}


# The same for the k-distances of a shape: its name, min_pts, and the distances measured.
K_DISTANCES = [
    ("identical", 5, 40),
    ("sparse", 5, 39327),
    ("sparse", 30, 153223),
    ("sparse in 5-D", 5, 93768),
    ("weighted", 5, 50350),
    ("two piles", 9, 234),
    ("a huge extent", 5, 19524),
    ("huge whole numbers", 5, 12987),
    ("a lattice", 5, 34953),
    ("cosine", 5, 110764),
    ("great-circle", 5, 41273),
    ("an outlier", 3, 52519),
]
# For the closest pair between the even rows and the odd rows.
CLOSEST = [
    ("two piles", 3),
    ("two rings", 25417),
    ("sparse", 11332),
    ("two crowds in a strip", 230),
]


def posed(shape, size=SIZE, **changes):
    make, options, *_ = SHAPES[shape]
    points = list(map(make(random.Random(0)), range(size)))
    return Problem(points, **{"eps": 1, "min_pts": 5} | options | changes)


def work(function, problem):
    """The float distances that a function measures, and the pairs that it decides exactly."""
    counts = {"distances": 0, "decisions": 0}

    def counting(kind, function):
        def counted(*arguments):
            counts[kind] += 1
            return function(*arguments)

        return counted

    norm = space.norm
    with pytest.MonkeyPatch.context() as patch:
        for module in (space, chart):
            patch.setattr(module, "norm", lambda *shape: counting("distances", norm(*shape)))
        function(problem.but(within=counting("decisions", problem.within)))
    return counts["distances"], counts["decisions"]


def k_distances(shape, min_pts):
    problem = posed(shape, 1700 if shape == "an outlier" else SIZE, min_pts=min_pts)
    return work(lambda problem: radii.radii(problem, radii.FLOATS), problem)[0]


def closest(shape):
    rows = range(0, SIZE, 2), range(1, SIZE, 2)
    return work(lambda problem: nearest.closest(problem, *rows), posed(shape))[0]


def about(count):
    """A change that saves work is welcome: lower the count with it, so that the saving stays."""
    return pytest.approx(count, rel=0.001)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_survey(shape):
    assert work(engine.survey, posed(shape)) == about(SHAPES[shape][2:])


@pytest.mark.parametrize(("shape", "min_pts", "distances"), K_DISTANCES)
def test_k_distances(shape, min_pts, distances):
    assert k_distances(shape, min_pts) == about(distances)


@pytest.mark.parametrize(("shape", "distances"), CLOSEST)
def test_the_closest_pair(shape, distances):
    assert closest(shape) == about(distances)


@pytest.mark.parametrize(
    "shape", ["identical", "two piles", "two slanted lines", "two crowds in a strip"]
)
def test_four_times_the_points_are_not_sixteen_times_the_work(shape):
    assert work(engine.survey, posed(shape, 4 * SIZE))[0] <= 5 * SHAPES[shape][2]

"""The engine's work grows with the points, not with the pairs. It is counted, never timed."""

import math
import random

import pytest

from refdbscan import Problem, engine
from refdbscan.engine import space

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


# The point for a row; options; the most distances for a point; the most exact decisions in all.
SHAPES = {
    "identical": (lambda rng: lambda p: [1, 1], {}, 3.2, 0),
    "within one ε": (box(0.5, 0.5, 0.5), {}, 3.2, 0),
    "a chain": (lambda rng: lambda p: [0, p * 0.4, 0], {}, 2.1, 0),
    "sparse": (box(30, 30), {}, 3.4, 0),
    "sparse in 3-D": (box(10, 10, 10), {}, 7.7, 0),
    "sparse in 5-D": (box(1, 20, 20, 1, 20), {}, 1.2, 0),
    "dense": (box(9, 9), {}, 3.3, 0),
    "dense in 3-D": (box(4, 4, 4), {}, 5.6, 0),
    "weighted": (box(4, 4), {"weights": [0.7] * SIZE}, 8.5, 0),
    "two piles": (lambda rng: lambda p: [p % 2 * (1 + 2**-52), 0], {}, 4.3, 1),
    "two slanted lines": (slanted, {}, 3.2, 0),
    "two rings": (
        lambda rng: lambda p: [(1 + p % 2 * 1.001) * f(p) for f in (math.cos, math.sin)],
        {},
        19.1,
        0,
    ),
    "two crowds in a strip": (
        lambda rng: lambda p: [p % 2 * 0.6 + rng.random() / 99 for _ in "xyz"],
        {},
        4.3,
        0,
    ),
    "a huge extent": (
        lambda rng: lambda p: [p // 10 * 1e15 + rng.random(), rng.random()],
        {},
        4.1,
        0,
    ),
    "huge whole numbers": (lambda rng: lambda p: [10**19 + 2 * (p // 3)], {}, 1.1, 0),
    "a lattice": (lambda rng: lambda p: divmod(p, 30), {}, 4.2, 1),
    "a lattice of tenths": (
        lambda rng: lambda p: [x / 10 for x in divmod(p, 30)],
        {"eps": 0.1},
        4.2,
        12,
    ),
    "blobs in 8-D": (lambda rng: blobs(rng, 8), {}, 7.0, 0),
    "blobs in 40-D": (lambda rng: blobs(rng, 40), {}, 5.6, 0),
    "chebyshev": (lambda rng: blobs(rng, 8), {"metric": "chebyshev"}, 5.3, 0),
    "cosine": (lambda rng: blobs(rng, 8), {"metric": "cosine", "eps": 0.01}, 5.3, 0),
    "hamming": (
        lambda rng: lambda p: rng.choices(range(4), k=8),
        {"metric": "hamming", "eps": 0.25},
        4.5,
        3217,
    ),
    "great-circle": (box(9, 9), {"metric": "great-circle", "eps": 100}, 5.4, 0),
}


def work(shape, monkeypatch):
    make, options, *_ = SHAPES[shape]
    points = list(map(make(random.Random(0)), range(SIZE)))
    problem = Problem(points, **{"eps": 1, "min_pts": 5} | options)
    counts = {"distances": 0, "decisions": 0}

    def counting(kind, function):
        def counted(*arguments):
            counts[kind] += 1
            return function(*arguments)

        return counted

    norm = space.norm
    monkeypatch.setattr(space, "norm", lambda *shape: counting("distances", norm(*shape)))
    engine.survey(problem.but(within=counting("decisions", problem.within)))
    return counts["distances"] / SIZE, counts["decisions"]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_work_stays_within_its_budget(shape, monkeypatch):
    distances, decisions = work(shape, monkeypatch)
    assert 0 < distances <= SHAPES[shape][2]
    assert decisions <= SHAPES[shape][3]

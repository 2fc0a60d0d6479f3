"""The closest pair of two sets is as close as the closest of all their pairs."""

import random
from itertools import product

import pytest

from refdbscan import Problem
from refdbscan.engine.nearest import closest
from tests.cases import random_problem


@pytest.mark.parametrize("seed", range(30))
def test_closest(seed):
    rng = random.Random(seed)
    problem = Problem(**random_problem(rng, 60))
    rows = sorted(problem.rows, key=lambda p: problem.reduced(0, p)) if seed % 2 else problem.rows
    these, those = rows[:25], rows[25:]
    p, q = closest(problem, these, those)
    assert p in these
    assert q in those
    assert problem.reduced(p, q) == min(problem.reduced(*pair) for pair in product(these, those))


def test_closest_among_many_equal_points():
    problem = Problem([0] * 3000 + [5] * 3000 + [4], 1, 1)
    assert closest(problem, range(3000), range(3000, 6001))[1] == 6000

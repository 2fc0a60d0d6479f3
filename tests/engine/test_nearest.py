"""The closest pair of two sets is as close as the closest of all their pairs."""

import random
from itertools import product

import pytest

from refdbscan import Problem, kdist
from refdbscan.engine.chart import chart
from refdbscan.engine.nearest import _Search, closest
from refdbscan.engine.space import norm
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


def test_twins_are_weighed_once_from_a_zero_vector():
    points, weights = [(0, 0), (1, 0), (1, 0)], [1, 1.5, 1.5]
    assert kdist(points, 4, metric="cosine", weights=weights).values == [1, 1, 1]
    search = _Search(Problem(points, 1, 4, metric="cosine", weights=weights), None)
    assert search.merge_twins(chart(search.problem)) == {2: 1}
    assert search.weights == [2, 6, 0]


def test_one_point_is_its_own_nearest():
    assert kdist([7], 1).values == [0]


@pytest.mark.parametrize(("p", "distance"), [(0.5, 5), (1.5, 35 ** (2 / 3))])
def test_a_chart_measures_with_what_obeys_the_triangle_inequality(p, distance):
    drawn = chart(Problem([(0, 0), (4, 9)], 1, 1, metric="minkowski", p=p))
    assert drawn.measure(*drawn.vectors) == pytest.approx(distance)


def test_a_chart_uses_the_unrolled_norms():
    assert chart(Problem([(0, 0)], 1, 1, metric="manhattan")).measure is norm(1, 2)
    assert chart(Problem([(0, 0), (0, 1)], 1, 1, metric="hamming")).measure((0, 0), (0, 1)) == 1

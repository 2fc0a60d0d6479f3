"""The band around ε is as spec/guide/engine.md gives it: no narrower, and no wider."""

import math
from decimal import Decimal as D
from fractions import Fraction

import pytest

from refdbscan import Problem
from refdbscan.engine.chart import chart
from refdbscan.engine.space import embed, norm
from refdbscan.rounding import read_tolerance

U = 2.0**-52
SINGLE = 2.0**-23
TWO_D = 2 * (2 + 8) * U  # the error of a norm in two dimensions, as a share


def space(points, eps, tolerance=0, **options):
    problem = Problem(points, eps, 1, **options)
    return embed(problem, read_tolerance(tolerance, problem))


def band(centre, width, rel=1e-4):
    return pytest.approx(width, rel=rel, abs=centre * U * 0.75)


@pytest.mark.parametrize(
    ("points", "eps", "options", "centre", "width"),
    [
        ([(0, 0)], 2, {}, 2, 2 * TWO_D),
        ([(0.1, 2.0**35)], 1, {"tolerance": 1e-9}, 1, 1e-9 + TWO_D),
        ([(0, 0)], 4, {"metric": "sqeuclidean"}, 2, 2 * TWO_D),
        ([(0, 0)], 1, {"metric": "minkowski", "p": 0.25}, 1, 4 * TWO_D),
        ([(D("1e6"), 1e9)], 1, {}, 1, 1e6 * U * 2**0.5 + TWO_D),
        ([(D(1), D("-1e6")), (0, 0)], 1, {"metric": "manhattan"}, 1, 2e6 * U + TWO_D),
        ([(D(4), 0)], 4, {"metric": "minkowski", "p": 0.5}, 4, 16 * U**0.5),
        ([(D("1e6"), 0)], 1, {"metric": "minkowski", "p": 1.5}, 1, 1e6 * U * 2 ** (2 / 3) + TWO_D),
        ([(2**24, 0), (2**24 + 1, 0)], 1e4, {"tolerance": 1e-4}, 1e4, 1 + 4 * 2**0.5),
        ([(1000, 0), (1001, 0)], 1, {"tolerance": 1e-4}, 1, 1e-4),
        ([(D("1e6"), 0)], 1, {"tolerance": 1e-9}, 1, 1e-9 + 3e6 * U * 2**0.5),
        ([(1000.1, 0)], 1, {"tolerance": 1e-4}, 1, 1e-4 + 2000.2 * SINGLE * 2**0.5),
        ([(2**24 - 1, 0), (2**24 - 2, 0)], 1, {"tolerance": 1e-4}, 1, 1e-4),
        ([(0.5, 0), (1e9 + 0.1, 0)], 1, {"tolerance": 1e-4}, 1, 1e-4),
        (
            [-9000.1, -9001.1, 9e4, 9e4 + 0.5, 1e6 + 0.1, 1e6 + 1.6],
            1,
            {"tolerance": 1e-4},
            1,
            1e-4 + 18002.2 * SINGLE,
        ),
        ([1e6 + 0.1, 1e6 + 1.3], 1, {"tolerance": 1e-4}, 1, 1e-4 + 2000002.6 * SINGLE),
        ([-1e6 - 0.1, -1e6 - 1.3], 1, {"tolerance": 1e-4}, 1, 1e-4 + 2000002.6 * SINGLE),
        ([(0, 0), (1e300, 0)], 2, {"metric": "chebyshev"}, 1, 16 * U + TWO_D),
        ([(0, 0), (1, 0)], 1e-300, {"metric": "chebyshev", "tolerance": 1e-9}, 1 - 1e-9, 1e-9),
        ([(1, 0)], 0.5, {"metric": "cosine"}, 1, 34 * U),
        ([(1, 0)], 9, {"metric": "cosine"}, 6**0.5, 34 * U),
        ([(1, 0)], math.pi / 3, {"metric": "haversine"}, 1, 40 * U),
        ([(1, 0)], 1e5, {"metric": "great-circle"}, 2, 40 * U),
        ([(1, 0)], 9, {"metric": "haversine", "tolerance": 1e-4}, 2, 8 * SINGLE),
        ([(1, 0)], 9, {"metric": "cosine", "tolerance": 1e-4}, 6**0.5, 2 * SINGLE),
    ],
)
def test_the_band(points, eps, options, centre, width):
    found = space(points, eps, **options)
    assert (found.outer + found.inner) / 2 == pytest.approx(centre, rel=4 * U)
    assert (found.outer - found.inner) / 2 == band(centre, width)


@pytest.mark.parametrize(
    ("eps", "tolerance", "inner", "outer"),
    [(0.3, 0, 1.5, 1.25), (0.5, 0, 1.5, 2.25), (0.5, 1e-9, 1.5, 2.25), (1e308, 0, 4.5, 4.25)],
)
def test_hamming_counts_coordinates(eps, tolerance, inner, outer):
    found = space(
        [(7, 1, 1, 1), (D("0.1"), 1, 1, 1), (7, 1, 1, 2)], eps, tolerance, metric="hamming"
    )
    assert (found.power, found.inner, found.outer) == (0, inner, outer)
    assert found.vectors([2, 1]) == [(0, 0, 0, 1), (1, 0, 0, 0)]


@pytest.mark.parametrize("unit", [2.0, 2.0**-1000, 2.0**970, Fraction(1, 3), D("0.2")])
def test_wide_gaps_are_closed(unit):
    half = unit / 2
    found = space([steps * half for steps in (2**40, 0, 1, 5, 10, 2**40 + 1, 1)], unit)
    assert found.columns == [[10, 0, 0.5, 2.5, 6, 10.5, 0.5]]


def test_the_points_own_floats_are_used_while_they_are_precise_enough():
    assert space([3, 2**36 - 1], 1).columns == [[3, 2**36 - 1]]
    assert space([3, 2**36], 1).columns == [[0, 4]]
    assert space([1e-289], 2e-290).columns == [[1e-289]]
    assert space([1e289], 5e289).columns == [[1e289]]


def test_directions():
    found = space([(0, 0), (3, 4), (0, 0), (0, -1e-300)], 0.9, metric="cosine")
    assert found.vectors(range(4)) == [(4, 0), (0.6, 0.8), (8, 0), (0, -1)]
    assert space([(0, 0), (3, 4)], 1, metric="cosine") is None
    assert space([(1, 0)], 0, metric="cosine").outer == 2**-34
    drawn = chart(Problem([(0, 0), (3, 4)], 1, 1, metric="cosine"))
    assert (drawn.vectors, drawn.strays) == ([(0, 0, 1), (0.6, 0.8, 0)], {0})


@pytest.mark.parametrize("dims", [1, 2, 3, 4])
@pytest.mark.parametrize("power", [0.5, 1, 2, 3, math.inf])
def test_norms(power, dims):
    for turn in range(dims):
        a, gaps = (1, 20, 300, 4000)[:dims], ((-9, 4, 1, 2)[:dims] * 2)[turn : turn + dims]
        b = tuple(x + gap for x, gap in zip(a, gaps, strict=True))
        expected = 9 if power == math.inf else sum(abs(x) ** power for x in gaps) ** (1 / power)
        assert norm(power, dims)(a, b) == pytest.approx(expected)
        assert norm(power, dims)(a, a) == 0
    assert (norm(power, dims) is math.dist) == (power == 2 or dims == 1)


@pytest.mark.parametrize(
    ("points", "options", "slack"),
    [
        ([(1e6, 0)], {}, 4e-320 * 2**0.5),
        ([(D("1e6"), 0), (10**6 - 1, 0)], {"metric": "manhattan"}, 8e6 * U),
        ([(D("1e7"), 0), (10**7 - 1, 0)], {"metric": "manhattan"}, 8 * U),
        ([(D(4), 0), (0, 0)], {"metric": "minkowski", "p": 0.5}, 16 * U**0.5),
        ([(1, 0)], {"metric": "hamming"}, 0),
        ([(1, 0)], {"metric": "haversine"}, 256 * U),
        ([(1, 0)], {"metric": "cosine"}, 256 * U),
    ],
)
def test_the_blur_of_a_chart(points, options, slack):
    drawn = chart(Problem(points, 1, 1, **options))
    share = 8 * U * (len(drawn.columns) + 8)
    assert drawn.blur.around(0) == pytest.approx((-slack, slack), rel=1e-3, abs=0)
    assert drawn.blur.around(2.0**100) == (2.0**100 * (1 - share), 2.0**100 * (1 + share))
    assert drawn.bounds_axes == (options.get("metric") not in ("minkowski", "hamming"))


def test_only_equal_points_are_near_at_eps_0():
    found = space([(0.1, 5), (0.1, 7)], 0, metric="manhattan")
    assert (found.vectors([0, 1]), found.inner, found.outer) == ([(0, 0), (0, 1)], 0.5, 0.5)
    assert found.measure is norm(1, 2)


def test_a_decimal_too_small_for_a_float_still_counts():
    found = space([(D("1e-400"), 0)], 1e-289, metric="minkowski", p=0.1)
    assert found.outer / 1e-289 == pytest.approx((1 + 2 * (5e-324 / 1e-289) ** 0.1) ** 10)
    assert space([D("1e-400"), 0], 0, 1e-9).outer > space([D("1e-400"), 0], 0).outer

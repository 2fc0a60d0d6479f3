"""The engine's parts, each on a case that can be followed by hand."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest

from refdbscan import Convention, Problem, engine
from refdbscan.engine import boxes, lanes, referee
from refdbscan.engine.chart import Chart
from refdbscan.engine.graphs import StripGraph
from refdbscan.engine.referee import Referee
from refdbscan.engine.scan import ScanGraph
from refdbscan.engine.space import Space, embed
from refdbscan.engine.strips import Strips, lay_out
from refdbscan.engine.tree import Node
from refdbscan.metrics import read_metric
from refdbscan.rounding import Rounding, read_tolerance


def box(*vectors):
    return boxes.Box([(vector, row) for row, vector in enumerate(vectors)])


def test_a_box():
    left, right = box((0, 0), (1, 1)), box((6, 9), (5, 5), (4, 8), (6, 6))
    assert (right.low, right.high, right.width) == ((4, 5), (6, 9), 4)
    assert [[row for _, row in half.members] for half in right.halves] == [[1, 3], [2, 0]]
    assert left.gap(right, math.dist) == right.gap(left, math.dist) == 5
    assert left.gap(left, math.dist) == 0


@pytest.mark.parametrize("scale", [1, 1e-200, 8])
@pytest.mark.parametrize(("gap", "walled"), [(1 + 1e-12, True), (1 + 1e-14, False), (0.9, False)])
def test_a_slanted_wall(scale, gap, walled):
    def line(offset, *steps):
        return box(
            *(
                (scale * (3 + offset * 0.6 + t * 0.8), scale * (offset * 0.8 - t * 0.6))
                for t in steps
            )
        )

    assert boxes._walled_off(line(0, 0.1, 0, 1.5), line(gap, 0.9, 0.2, 2), 2, scale) == walled


def test_strips():
    columns = [
        [0.5, 2.5, 0.5, 1.5],
        [10.01, 10.01, 14.014, 12.02],
        [7, 7, 7, 7.001],
        [0, 0, 1.5, 0],
    ]
    strips, keys = lay_out(Space(columns, 2, 1, 1))
    assert keys == [640, 640 + 2 * 512, 896 + 512 * 5, 768 + 512]
    assert (strips.rows, strips.shifts) == ([0, 3, 1, 2], [512, 2560, 3072, 2048])
    assert strips.around[:4] == [512, -512, 2560, -2560]
    assert lay_out(Space([[0, 9], [0.1, 0.9]], 2, 1, 1))[0].shifts == []


def test_windows():
    strips = Strips([*range(0, 6400, 16), math.inf], [], list(range(400)), [])
    assert strips.window(160, 176) == range(6, 16)
    assert strips.load() == (5 + 7 * 9) / 8
    for keys in ([0, 64, 65, 80, 320, 336, 337, 3000, 6400, 6448, 6449], list(range(0, 6600, 7))):
        starts = [min(max(math.ceil((key + 3 - 64) / 16), 0), 400) for key in keys]
        assert strips.starts(keys, 3) == starts


def test_surveys_share_strips_only_where_they_fit():
    def strips(problem, rounding=None):
        return engine.survey(problem, rounding).graph.strips

    problem = Problem([(3, 4), (4, 3), (9, 9)], 0.5, 2)
    assert strips(problem) is strips(problem, Rounding(Fraction(1, 10**4)))
    assert strips(problem) is not strips(problem, Rounding(Fraction(1, 10**3)))
    assert strips(problem) is not strips(problem.but(eps=0.25))
    assert strips(problem) is not strips(problem.but(eps=0.125, metric=read_metric("cosine")))


@pytest.mark.parametrize(
    ("dims", "side", "graph"), [(3, 1, StripGraph), (4, 1, ScanGraph), (4, 30, StripGraph)]
)
def test_strips_are_used_where_they_help(dims, side, graph):
    rng = random.Random(0)
    points = [[rng.uniform(0, side) for _ in range(dims)] for _ in range(80)]
    assert isinstance(engine.survey(Problem(points, 1, 3)).graph, graph)


def test_an_open_ball_of_radius_0_is_empty():
    graph = engine.survey(Problem([0, 0], 0, 1, convention=Convention(ball="open"))).graph
    assert (graph.neighbours(0), graph.link([0], [1]), graph.borderline) == ([], None, set())


def test_sets_of_lanes():
    assert list(lanes.members(lanes.every_lane(3))) == [0, 1, 2]
    assert list(lanes.members(lanes.lane(700) | lanes.lane(0))) == [0, 700]


@pytest.mark.parametrize(("dims", "counted"), [(4, 1772), (100, 2186), (300, 2282), (2100, 256)])
def test_lanes_keep_every_neighbour_and_few_others(dims, counted):
    rng, size = random.Random(0), 16 if dims > 300 else 50
    columns = [
        [rng.gauss(p % 2 * 40 * (p < 4), 1 + p / size) for p in range(size)] for _ in range(dims)
    ]
    space = Space(columns, 2, 0, (2.2 * dims) ** 0.5)
    vectors, sieve = space.vectors(range(size)), lanes.Lanes(space)
    kept = [set(lanes.members(sieve.candidates(p))) for p in range(size)]
    for p, a in enumerate(vectors):
        assert kept[p] >= {q for q, b in enumerate(vectors) if math.dist(a, b) <= space.outer}
    assert sum(map(len, kept)) == counted


def asked(problem, tolerance=0):
    """The pairs that a scan leaves to the exact comparison."""
    pairs = set()
    spy = problem.but(within=lambda p, q: pairs.add((min(p, q), max(p, q))) or problem.within(p, q))
    return pairs | engine.survey(spy, read_tolerance(tolerance, spy)).graph.borderline


def test_a_matrix_is_filtered_by_its_floats():
    row = [0, 1.998, 1.9992, 2.0008, 2.002, 2.1]
    rows = [row, *([d] + [9 * (p != q) for q in range(1, 6)] for p, d in enumerate(row) if p)]
    problem = Problem(rows, 2, 9, metric="precomputed")
    assert asked(problem) == {(0, 2), (0, 3)}
    assert asked(problem, 0.06) == {(0, q) for q in range(1, 6)}


@pytest.mark.parametrize(
    ("points", "eps", "options", "tolerance", "lattice"),
    [
        ([(0, 0), (3, 4)], 2048, {}, 0, True),
        ([(0, 0), (3, 4)], 2049, {}, 0, False),
        ([(0, 0), (3, 4)], 0.5, {"metric": "manhattan"}, 0, True),
        ([(0, 0), (3, 4)], 1, {"metric": "chebyshev"}, 0, True),
        ([(0, 0), (3, 4)], 1, {"metric": "minkowski", "p": 3}, 0, False),
        ([(0, 0), (3, 4)], 1, {"metric": "hamming"}, 0, False),
        ([(0, 0), (3, 4.5)], 1, {}, 0, False),
        ([Decimal("1.00000000000000000001")], 1, {}, 0, False),
        ([0, 2**40], 1, {}, 0, False),
        ([0, 2**30], 1, {}, 0, True),
        ([(0, 7), (3, 7)], 1, {}, 0, True),
        ([-(2**24), 2**24], 1, {}, 1e-4, True),
        ([0, 2**24 + 1], 1, {}, 1e-4, False),
        ([0, -(2**24) - 1], 1, {}, 1e-4, False),
    ],
)
def test_when_equal_float_distances_are_equal_distances(points, eps, options, tolerance, lattice):
    problem = Problem(points, eps, 1, **options)
    rounding = read_tolerance(tolerance, problem)
    assert Referee(problem, rounding, embed(problem, rounding))._on_lattice == lattice


@pytest.mark.parametrize(
    ("points", "tolerance"),
    [
        ([0.0, 1.0, -1e-20, 1.0], 0),
        ([1.0, 0.0, 1.0, -1e-20], 0),
        ([Fraction(1, 3), Fraction(4, 3), Fraction(-1, 3), Fraction(4, 3)], 0),
        (list(map(Decimal, ["0.5", "1.5", "0.1", "1.1"])), 1e-9),
        ([2.0, 3.0, 2.1, 3.1], 1e-9),
        ([2.0, 3.0, 2 + 2**-20, 3 + 2**-20], 1e-4),
        ([0.5, 1.5, 2**24 + 0.5, 2**24 + 1.5], 1e-4),
    ],
)
def test_pairs_that_only_look_alike_get_their_own_rulings(points, tolerance):
    problem = Problem(points, 1, 1)
    decide = Referee(problem, read_tolerance(tolerance, problem), None).decide
    assert [decide(0, 1, 1), decide(2, 3, 1)] == [True, False]


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        (0.75, 0.5, float),
        (1.0, 1e-20, Fraction),
        (1e-20, 1.0, Fraction),
        (Decimal("1e40"), 3, Decimal),
        (Fraction(1, 3), 0.5, Fraction),
        (0.5, Decimal("0.1"), Fraction),
    ],
)
def test_a_difference_is_exact_and_of_the_cheapest_type(a, b, kind):
    difference = referee._difference(a, b)
    assert (Fraction(difference), type(difference)) == (Fraction(a) - Fraction(b), kind)


def test_a_wall_is_sought_only_between_small_boxes():
    assert boxes._walled_off(box((0, 0), (0, 4)), box((3, 0)), 2, 2)
    assert not boxes._walled_off(box((0, 0), (0, 5)), box((3, 0)), 2, 2)


def test_a_tree_splits_the_side_that_is_longest_but_for_outliers():
    def first_half(*columns):
        return sorted(Node(Chart(columns, 2, 0), list(range(8)), 4).parts[0].rows)

    rising, falling = [float(p) for p in range(8)], [float(-2 * p) for p in range(8)]
    assert first_half(rising, falling) == [4, 5, 6, 7]
    assert first_half([-99.0, *rising[1:]], falling) == [4, 5, 6, 7]
    assert first_half([7.0] * 7 + [8.0], [-3.0] + [-5.0] * 7) == [1, 2, 3, 4]
    assert first_half([7.0] * 7 + [10.0], [-3.0] + [-5.0] * 7) == [0, 1, 2, 3]


def test_a_tree():
    columns = [[float(p % 8) for p in range(64)], [p // 8 * 1.5 for p in range(64)]]
    drawn = Chart(columns, 2, 0)
    root = Node(drawn, list(range(64)), 16)
    leaves = {(leaf.low, leaf.high): leaf for leaf in root.leaves(root.low, root.high)}
    assert set(leaves) == {((x, y), (x + 3, y + 4.5)) for x in (0, 4) for y in (0, 6)}
    corner = leaves[(0, 0), (3, 4.5)]
    assert list(root.leaves((3, 4.5), (3.5, 5))) == [corner]
    assert sorted(corner.rows_in(drawn, (2, -9), (9, 1.5))) == [2, 3, 10, 11]
    assert [gap for _, gap in root.outwards(drawn, (0, 3))] == [3, 4, 5, math.inf]


def test_on_a_lattice_each_distance_gets_its_own_ruling():
    problem, rounding = Problem([(0, 0), (1, 3), (0, 3)], 3, 1), Rounding(Fraction(1, 10))
    space = embed(problem, rounding)
    for graph in (StripGraph, ScanGraph):
        assert graph(space, Referee(problem, rounding, space)).link([0], [1, 2]) == (0, 2)


def test_a_lattice_that_is_too_fine_for_eps_has_no_firm_ties():
    problem = Problem([0.0, 4.0, 2**-11, 4 + 2**-11], 4, 1)
    decide = Referee(problem, read_tolerance(1e-4, problem), None).decide
    assert [decide(0, 1, 4), decide(2, 3, 4)] == [True, False]


@pytest.mark.parametrize(("ulps", "walled"), [(500, False), (524, True)])
def test_a_wall_must_be_thicker_than_its_rounding_error(ulps, walled):
    assert boxes._walled_off(box((0, 0)), box((1 + ulps * 2**-52, 0)), 2, 1) == walled

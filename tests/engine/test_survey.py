"""Every path through the engine gives the facts that the definitions give."""

import gc
import random
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refdbscan import Problem, engine, facts
from refdbscan.engine import dense, sparse
from refdbscan.engine.referee import Referee, Tally
from refdbscan.engine.scan import ScanGraph
from refdbscan.engine.space import embed
from refdbscan.facts import Facts
from refdbscan.points import Points
from refdbscan.rounding import read_tolerance
from tests.cases import problems

tolerances = st.sampled_from([0, 0, 1e-9, 1e-4, 0.2])


def essence(found):
    """The facts, with each cluster named by its first core point."""
    first = {}
    cores = [
        first.setdefault(c, p) if found.is_core(p) else None for p, c in enumerate(found.cluster)
    ]
    return cores, {p: sorted(first[c] for c in held) for p, held in found.claims.items()}


def every_path(problem, rounding):
    yield engine.survey(problem, rounding)
    if problem.rows and (problem.eps or problem.convention.ball == "closed"):
        space, tally = embed(problem, rounding), Tally(problem)
        yield ScanGraph(space, Referee(problem, rounding, space)).survey(tally)
        for method in (sparse, dense) if space and space.power else ():
            referee = Referee(problem, rounding, space)
            graph = engine.StripGraph(space, referee)
            yield Facts(*method.survey(space, referee, tally, graph.strips), graph)


def literal_survey(problem, rounding, known={}):  # noqa: B006
    """The definitions' facts. Mutation testing asks for the same ones thousands of times."""
    if settings.get_current_profile_name() != "mutation" or not isinstance(problem.points, Points):
        return facts.survey(problem, rounding)
    weights = problem.weights and problem.weights.exact
    key = repr((str(problem), list(problem.points), weights, rounding))
    if key not in known:
        known[key] = facts.survey(problem, rounding)
    return known[key]


def check(problem, tolerance=0):
    rounding = read_tolerance(tolerance, problem)
    literal = literal_survey(problem, rounding)
    these, those = problem.rows[::2], problem.rows[1::2]
    for found in every_path(problem, rounding):
        assert essence(found) == essence(literal)
        assert found.graph.borderline <= literal.graph.borderline
        assert bearing(found, found.graph.borderline) == bearing(found, literal.graph.borderline)
        for p in problem.rows[:8]:
            assert found.graph.neighbours(p) == literal.graph.neighbours(p)
        link = found.graph.link(these, those)
        assert (link is None) == (literal.graph.link(these, those) is None)
        assert link is None or (link[0] in these and link[1] in those)
        assert link is None or link[1] in literal.graph.neighbours(link[0])


def bearing(found, pairs):
    """What these pairs could join: clusters, or points that are not core."""
    ends = [{(found.cluster[p],) if found.is_core(p) else p for p in pair} for pair in pairs]
    return {frozenset(each) for each in ends if len(each) == 2}


@given(problems(), tolerances)
def test_small_problems(case, tolerance):
    check(Problem(**case), tolerance)


@given(problems(min_size=25, max_size=45), tolerances)
def test_larger_problems(case, tolerance):
    check(Problem(**case), tolerance)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("gap", [1 - 1e-3, 1, 1 + 2**-50, 1.02])
@pytest.mark.parametrize("slant", [(1, 0), (0.6, 0.8)])
def test_two_crowds_about_eps_apart(metric, gap, slant):
    rng, (x, y) = random.Random(1), slant
    gap /= Problem([[0, 0], slant], 1, 1, metric=metric).distance(0, 1)
    offsets = [rng.random() / 10 for _ in range(24)]
    points = [[side * gap * x - t * y, side * gap * y + t * x] for t in offsets for side in (0, 1)]
    check(Problem(points, 1, 4, metric=metric))


@pytest.mark.parametrize("tolerance", [0, 1e-9])
@pytest.mark.parametrize("last", ["1", "1.00000000000000000002"])
def test_piles_that_floats_cannot_tell_apart(last, tolerance):
    far = [Decimal("1.00000000000000000001")] * 15
    check(Problem([0] * 15 + [*far, Decimal(last), *far], 1, 3), tolerance)


@pytest.mark.parametrize("dims", [4, 8, 40, 200])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", "hamming"])
def test_many_dimensions(dims, metric):
    rng = random.Random(dims)
    centres = [[rng.randint(-4, 4) for _ in range(dims)] for _ in range(3)]
    points = [[x + rng.choice([-1, 0, 0, 1]) for x in rng.choice(centres)] for _ in range(30)]
    ruler = Problem(points, 1, 1, metric=metric)
    eps = sorted(ruler.distance(0, q) for q in ruler.rows)[3]
    check(Problem(points, eps, 4, metric=metric))


@pytest.mark.parametrize("dims", [1, 2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_the_paths_agree_on_a_thousand_points(dims, seed):
    rng = random.Random(seed)
    centres = [[rng.uniform(0, 90 / dims**2) for _ in range(dims)] for _ in range(12)]
    points = [[rng.gauss(x, 0.3 * (seed + 1)) for x in rng.choice(centres)] for _ in range(1000)]
    first, *others = every_path(Problem(points, dims**2 / 12, [3, 12, 8, 5][seed]), None)
    assert len(set(first.cluster)) > 2
    assert all(essence(other) == essence(first) for other in others)


def test_a_min_pts_larger_than_a_byte_counts():
    found = engine.survey(Problem([0] * 300 + [1] + [2] * 298 + [3], 1, 301))
    assert list(map(found.kind, (0, 300, 301, 599))) == ["core", "core", "border", "noise"]


@pytest.mark.parametrize(
    "points",
    [
        [[1e308, -1e308], [-1e308, 1e308], [1e308, -1e308]],
        [[1.7e308, 1.7e308], [1.7e308, 1.7e308], [5e-324, 0], [1e-320, 0]],
        [[0, 0], [0, 0], [1, 0], [Decimal("1e-390"), 0]],
    ],
)
@pytest.mark.parametrize("eps", [0, 5e-324, 0.5, 1, 1.7976931348623157e308])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "sqeuclidean", "cosine", "hamming"])
def test_the_ends_of_the_float_range(points, eps, metric):
    for tolerance in (0, 1e-9, 1e-4):
        check(Problem(points, eps, 2, metric=metric), tolerance)


@pytest.mark.parametrize("tolerance", [0, 1e-9, 1e-4])
@pytest.mark.parametrize("offset", [1, 10**20])
@pytest.mark.parametrize(("p", "eps"), [(0.5, "1.000000001"), (0.5, "1.00001"), (0.1, "1.1")])
def test_a_power_below_1_magnifies_the_smallest_gap(p, eps, offset, tolerance):
    for gap in ("1e-17", "1e-9"):
        points = [(offset, 1), (offset + 1, 1 + Decimal(gap))]
        check(Problem(points, Decimal(eps), 2, metric="minkowski", p=p), tolerance)


def test_a_wide_band_on_a_lattice_holds_firm_ties_and_borderline_pairs():
    points = [divmod(p * 7 % 81, 9) for p in range(50)]
    for min_pts in (3, 15):
        check(Problem(points, 3, min_pts), 0.1)


def test_the_referee_forgets_rather_than_grows(monkeypatch):
    monkeypatch.setattr("refdbscan.engine.referee._REMEMBERED", 3)
    check(Problem(range(9), 2, 4, metric=lambda a, b: abs(a - b)))


def test_the_garbage_collector_is_left_as_it_was():
    for switch in (gc.disable, gc.enable):
        switch()
        engine.survey(Problem([0, 1], 1, 1))
        assert gc.isenabled() == (switch is gc.enable)

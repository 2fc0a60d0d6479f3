"""Verdicts under rounding, against every way to decide the borderline pairs."""

import random
from itertools import combinations, product

import pytest

from refdbscan import Convention, Problem, verify
from tests.cases import (
    ALL_CONVENTIONS,
    every_labelling,
    matrix,
    renamed,
    spoil,
    subsets,
    valid_labellings,
)


def doubtful_graph(rng, sizes):
    """A small graph with a few borderline edges, and every labelling that some decision allows."""
    size = rng.choice(sizes)
    pairs = list(combinations(range(size), 2))
    doubtful = rng.sample(pairs, rng.randint(1, min(4, len(pairs))))
    share = rng.choice([0.15, 0.3, 0.45])
    firm = {pair for pair in pairs if pair not in doubtful and rng.random() < share}
    options = {"eps": 1, "min_pts": rng.randint(2, 4), "metric": "precomputed"}
    if rng.random() < 0.3:
        options["convention"] = rng.choice(ALL_CONVENTIONS)
        options["weights"] = rng.choice([None, [rng.choice([-1, 0, 1, 2, 2]) for _ in range(size)]])
    decided = (Problem(matrix(size, firm | kept), **options) for kept in subsets(doubtful))
    near = {pair: 1 + rng.choice([-1e-12, 1e-12]) for pair in doubtful}
    case = options | {"points": matrix(size, firm | set(doubtful), near)}
    return case, set().union(*map(valid_labellings, decided))


def refuted_share(graphs, sizes, candidates):
    rng, refuted = random.Random(0), []
    for _ in range(graphs):
        case, possible = doubtful_graph(rng, sizes)
        assert all(verify(labels=labels, **case).ok for labels in possible), case
        impossible = set(candidates(rng, sorted(possible))) - possible
        refuted += [not verify(labels=labels, **case).ok for labels in impossible]
    return sum(refuted) / len(refuted)


def any_labelling(rng, possible):
    return every_labelling(len(possible[0]))


def one_mistake(rng, possible):
    return [renamed(spoil(rng, rng.choice(possible))) for _ in range(15)]


@pytest.mark.parametrize(
    ("graphs", "sizes", "candidates"),
    [
        (20, [3, 4], any_labelling),
        (100, [4, 5, 6, 7], one_mistake),
        pytest.param(200, [3, 4, 5], any_labelling, marks=pytest.mark.long),
        pytest.param(2000, [4, 5, 6, 7], one_mistake, marks=pytest.mark.long),
    ],
)
def test_no_false_alarm_and_few_impossible_labellings_pass(graphs, sizes, candidates):
    share = refuted_share(graphs, sizes, candidates)
    print(f"refuted {share:.2%}")
    assert share >= 0.95


def test_code_may_decide_the_two_directions_of_a_pair_differently():
    """Point 3 sees 2 and so is core; 2 does not see 3. A dot-product distance can do that."""
    labels = [0, 0, 0, 1, 1]
    points = matrix(5, [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)], {(2, 3): 1 + 1e-12})
    assert verify(points, labels, 1, 3, metric="precomputed").verdict == "invalid"
    points[3][2] = 1
    assert verify(points, labels, 1, 3, metric="precomputed").verdict == "borderline"
    tenths = [2.0, 2.0, 2.1, 2.4, 2.6]
    assert verify(tenths, labels, 0.3, 3).verdict == "borderline"
    assert verify(tenths, labels, 0.3, 3, metric="manhattan").verdict == "invalid"
    assert verify(tenths, labels, 0.3 + 1e-12, 3).verdict == "invalid"


def test_two_core_points_that_need_each_other_are_in_one_cluster():
    assert verify([2.1, 2.4], [0, 1], 0.3, 2).verdict == "invalid"


@pytest.mark.parametrize("reference", [False, True])
def test_a_borderline_pair_excuses_no_fault_elsewhere(reference):
    points = [0.1, 0.4, 5, 5.1, 9]
    excused = verify(points, [0, 0, 1, 1, -1], 0.3, 2, reference=reference)
    assert (excused.verdict, excused.ok, excused.borderline) == ("borderline", True, [(0, 1)])
    assert excused.violations == excused.hints == []
    report = verify(points, [0, 0, 1, 1, 1], 0.3, 2, reference=reference)
    assert [(v.rule, v.points) for v in report.violations] == [("noise-is-unclustered", (4,))]
    assert "no way mends this" in str(report)
    report = verify(points, [0, 0, -1, -1, -1], 0.3, 2, reference=reference)
    assert report.counts == {"core-is-clustered": 2}


def test_a_merge_that_rounding_explains_is_not_blamed_with_one_that_it_does_not():
    points = [0.1, 0.4, 5, 9]
    report = verify(points, [0, 0, 1, 1], 0.3, 1)
    assert [(v.rule, set(v.points)) for v in report.violations] == [
        ("cluster-is-connected", {2, 3})
    ]


def test_a_merge_is_blamed_whichever_point_stands_for_it():
    report = verify([9, 0.1, 0.4, 0.41], [0, 0, 0, 0], 0.3, 1)
    assert report.counts == {"cluster-is-connected": 2}


def test_a_witness_rests_on_firm_pairs():
    """Point 0 is within ε of 1 as well, but only just."""
    report = verify([1e-12, 1, 0.5], [0, 1, 1], 1, 2)
    assert [set(violation.points) for violation in report.violations] == [{0, 2}]


def test_a_labelling_that_needs_a_pair_both_in_and_out_is_invalid():
    points = matrix(3, [(0, 1), (1, 2)], {(1, 2): 1 - 1e-12})
    report = verify(points, [0, 0, -1], 1, 3, metric="precomputed")
    assert report.counts == {"border-is-clustered": 1}


def test_the_pairs_at_the_fault_are_listed_first():
    points = [x + 10 * k for k in range(8) for x in (0, 1 + 1e-12)]
    report = verify(points, [-1] * 14 + [0, 0], 1, 2)
    assert report.borderline[0] == (14, 15)
    assert len(report.borderline) == 8
    assert "… and 3 more pairs." in str(report)


def test_claimed_core_points_narrow_the_doubt():
    assert verify([0.1, 0.4], [0, 0], 0.3, 2, core=[0, 1]).verdict == "borderline"
    assert verify([0.1, 0.4], [0, 0], 0.3, 2, core=[]).verdict == "invalid"
    assert verify([0.1, 0.4], [-1, -1], 0.3, 2, core=[0]).verdict == "invalid"


@pytest.mark.parametrize("reference", [False, True])
def test_a_fractional_weight_sum_next_to_min_pts_is_borderline(reference):
    def verdicts(weights, **options):
        points = [0] * (len(weights) - 1) + [9]
        answers = ([0] * (len(weights) - 1) + [-1], [-1] * len(weights))
        reports = [
            verify(points, each, 1, 1, weights=weights, reference=reference, **options)
            for each in answers
        ]
        assert all(("add up" in str(each)) == (each.verdict == "borderline") for each in reports)
        return [str(each.verdict) for each in reports]

    assert verdicts([0.1] * 10 + [0]) == ["valid", "borderline"]
    assert verdicts([0.7, 0.3, 0]) == ["borderline", "valid"]
    assert verdicts([0.7, 0.3, 0], tolerance=0) == ["invalid", "valid"]
    assert verdicts([0.7, 0.31, 0]) == ["valid", "invalid"]
    assert verdicts([0.7, 0.29, 0]) == ["invalid", "valid"]
    assert verdicts([0.75, 0.25, 0.1]) == ["valid", "invalid"]  # this sum is exact in floats


def test_a_negative_borderline_neighbour_may_unmake_a_core_point():
    for gap, labels in product((1 - 1e-12, 1 + 1e-12), ([0, -1], [-1, -1])):
        assert verify([0, gap], labels, 1, 2, weights=[2, -1]).ok
    assert not verify([0, 1 + 1e-12], [-1, -1], 1, 2, weights=[3, -1]).ok
    optional = Convention(border="optional")
    assert not verify([0, 1 + 1e-12], [0, 0], 1, 2, weights=[1, -1], convention=optional).ok


def test_float32_weights_are_added_in_float32():
    class Single(list):
        dtype = "float32"

    weights = [0.10000000149011612, 0.8999999761581421]
    assert verify([0, 0], [0, 0], 1, 1, weights=Single(weights)).verdict == "borderline"
    assert verify([0, 0], [0, 0], 1, 1, weights=weights).verdict == "invalid"

"""What an audit reports, and what it puts up with."""

import itertools
import json
import math
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from refdbscan import Convention, dbscan, verify
from refdbscan.testing import (
    Case,
    assert_conforms,
    assert_valid,
    audit,
    conformance_tests,
    rounds,
    shrinking,
)
from tests.testing import right, wrong
from tests.testing.right import first_come

QUICK = ["smoke", "vectors"]


@pytest.mark.parametrize(
    "implementation",
    [
        *right.RIGHT,
        right.GridEstimator(),
        partial(right.GridEstimator),
        dbscan,
        lambda *case: iter(first_come(*case)),
    ],
)
def test_every_form_of_right_answer_passes(implementation):
    card = audit(implementation, only=QUICK)
    assert card, card
    assert str(card).endswith("no fault in 37 cases, seed 0")
    assert card.svg() is None


def test_no_groups_is_all_noise_but_no_labels_is_wrong():
    def groups(*case):
        labels = first_come(*case)
        return [[p for p, at in enumerate(labels) if at == c] for c in range(max(labels) + 1)]

    assert audit(groups, only=QUICK).ok
    (failure,) = audit(wrong.no_labels_when_all_is_noise, only=QUICK).failures
    assert (failure.outcome, failure.report) == ("wrong", None)
    assert "0 labels for 1 point" in failure.error


def test_an_estimator_gets_its_parameters_by_any_name_and_the_weights():
    class Estimator:
        def __init__(self, radius, least, metric="euclidean"):
            self.terms = radius, least, metric

        def fit_predict(self, points, sample_weight):
            eps, min_pts, metric = self.terms
            return dbscan(points, eps, min_pts, metric=metric, weights=sample_weight).labels

    assert audit(Estimator, only="lattices", metric="l1", weights=True, max_points=8).ok


def test_a_column_of_labels_is_not_taken_for_groups():
    class Column:
        shape, ndim = (2, 1), 2

        def __getitem__(self, key):
            return [5, 5]

    assert audit(lambda *_: Column(), replay=[Case.of([[0], [1]], 1, 2)]).ok


def test_a_failure_is_told_in_full_and_once():
    card = audit(wrong.erases_small_clusters, only=["vectors", "thefts"])
    (failure,) = card.failures
    assert failure.families == ("vectors", "thefts")
    assert failure.first.case.points == tuple((x,) for x in (0, 0, 2, 4, 6, 8, 8))
    assert len(failure.case) <= 7
    for part in ("sent ", "returned ", "a valid answer", "core-is-clustered", "To ask it again"):
        assert part in str(card)
    assert card.families["thefts"].outcome == "wrong"
    assert card._repr_svg_().startswith("<svg")
    assert json.loads(json.dumps(card.to_dict()))["failures"][0]["report"]["verdict"] == "invalid"


@pytest.mark.parametrize(
    ("implementation", "options"),
    [
        (wrong.box, {}),
        (wrong.needs_one_fewer, {"convention": Convention(ball="open"), "noise": 7}),
    ],
)
def test_the_snippet_fails_in_the_same_way(implementation, options):
    (failure, *_) = audit(implementation, only=QUICK, **options).failures
    with pytest.raises(AssertionError, match=failure.symptom):
        exec(failure.snippet, {})


def test_the_audit_repeats_from_its_seed():
    first, again = (str(audit(wrong.two_axes_only, only="cells", seed=5)) for _ in range(2))
    assert first == again
    assert first.endswith("seed 5")


@pytest.mark.parametrize(
    ("implementation", "family", "points", "eps"),
    [
        (wrong.open_ball, "pixels", [[0], [1]], 1),
        (wrong.two_axes_only, "dimensions", [[0, 0, 0], [0, 0, 2]], 1),
        (wrong.drops_duplicates, "duplicates", [[0], [0]], 1),
    ],
)
def test_points_dimensions_and_numbers_all_shrink(implementation, family, points, eps):
    case = audit(implementation, only=family, fail_fast=True).failures[0].case
    assert (case.rows(), case.eps) == (points, eps)
    assert case.min_pts <= 2


def test_a_large_case_that_there_is_no_time_to_shrink():
    card = audit(wrong.labels_in_a_byte, only=["many-clusters"], shrink_time=0)
    assert len(card.failures[0].case) > 512
    for part in ("ran out of time", "too large to print", "wait until the rest pass"):
        assert part in str(card)


def test_a_large_case_is_only_cut_and_never_moved():
    case, offered = Case.of([[p, 1] for p in range(301)], 1, 1), []
    assert shrinking.shrink(case, offered.append, math.inf)
    assert {row for each in offered for row in each.points} == set(case.points)


def test_a_case_that_needs_many_points_keeps_just_enough():
    def crowded(points, eps, min_pts):
        return first_come(points, eps, min_pts) if len(points) < 44 else []

    card = audit(crowded, only=["smoke", "hubs"], max_points=70)
    assert len(card.failures[0].case) == 44


def _open_and_noise_zero(*case):
    return [label + 1 for label in wrong.open_ball(*case)]


@pytest.mark.parametrize(
    ("implementation", "options"),
    [
        (wrong.needs_one_more, {"convention": Convention(counts_self=False)}),
        (wrong.no_borders, {"convention": Convention(border="noise")}),
        (wrong.noise_stays_noise, {"convention": Convention(border="optional")}),
        (wrong.squared_distance, {"metric": "sqeuclidean"}),
        (_open_and_noise_zero, {"noise": 0, "convention": Convention(ball="open")}),
    ],
)
def test_another_convention_is_named_and_declaring_it_passes(implementation, options):
    card = audit(implementation, only=QUICK)
    assert card.declare == options
    assert len(card.failures) == 1
    assert "To declare it: " in str(card)
    assert audit(implementation, only=QUICK, **options).ok


def test_a_convention_that_fits_by_chance_is_not_named():
    card = audit(wrong.drops_duplicates, only=QUICK)
    case, answer = card.failures[0].case, card.failures[0].answer
    assert case.verify(answer.labels, convention=Convention(counts_self=False))
    assert card.declare == card.failures[0].declare == {}


def test_two_faults_are_two_failures():
    def both(points, eps, min_pts):
        found = right.near(points, eps, lambda a, b: math.dist(a, b) < eps)
        return right.cluster(found, min_pts, spreads=[True] * len(points))

    card = audit(both, only=["vectors", "ties", "tails"])
    assert sorted(failure.fits for failure in card.failures) == [False, True]
    assert card.declare == {}


def test_a_limit_is_not_suggested_when_it_would_not_help():
    card = audit(wrong.crashes_when_all_is_noise, only=QUICK)
    assert "declare" not in str(card)


def test_a_distance_that_errs_both_ways_is_one_fault():
    assert len(audit(wrong.whole_coordinates, only="near-misses").failures) == 1


def test_lost_precision_is_one_fault_and_float32_is_suggested():
    only = ["near-misses", "offsets"]
    (failure,) = audit(wrong.float32_coordinates, only=only).failures
    assert failure.declare == {"float32": True}
    assert audit(wrong.float32_coordinates, only=only, float32=True).ok


@pytest.mark.parametrize(
    ("allows", "limit"),
    [
        (lambda points, min_pts: len(points[0]) >= 2, {"dims": range(2, 4)}),
        (lambda points, min_pts: min_pts >= 2, {"least_min_pts": 2}),
        (lambda points, min_pts: len(points) >= 2, {"min_points": 2}),
        (lambda points, min_pts: len(points) <= 7, {"max_points": 7}),
    ],
)
def test_a_crash_at_a_limit_suggests_declaring_it(allows, limit):
    def limited(points, eps, min_pts):
        if not allows(points, min_pts):
            raise ValueError(f"cannot take {len(points)} points")
        return first_come(points, eps, min_pts)

    (failure,) = audit(limited, only=[*QUICK, "ties"], dims=[1, 2, 3]).failures
    assert (failure.outcome, failure.declare) == ("crashed", limit)
    assert failure.error.startswith("ValueError: cannot take")
    assert "(test_auditor.py:" in failure.error
    assert audit(limited, only=QUICK, **limit).ok


@pytest.mark.parametrize(
    ("implementation", "message"),
    [
        (lambda *_: sys.exit(4), "crashed: SystemExit: 4"),
        (lambda points: [], "crashed: TypeError"),
        (lambda *_: None, "labels must be a sequence, not NoneType"),
        (lambda *_: "oops", "returned        'oops'"),
        (lambda *_: itertools.count(), "labels for 1 point"),
        (lambda points, *_: [0.5] * len(points), "not a whole number"),
    ],
)
def test_no_answer_is_a_finding(implementation, message):
    card = audit(implementation, only=QUICK)
    assert message in str(card)
    assert len(card.failures) == 1


def test_the_first_wrong_answer_is_kept_when_it_never_comes_again():
    calls = itertools.count()

    def once(points, eps, min_pts):
        return [-1] * len(points) if next(calls) == 0 else first_come(points, eps, min_pts)

    card = audit(once, only=QUICK)
    (failure,) = card.failures
    assert (failure.repeats, failure.answer.labels) == (False, [-1] * 7)
    assert failure.case == failure.first.case
    assert "keeps state or is not deterministic" in str(card)


def test_a_hang_is_shrunk_and_ends_the_audit_early():
    def hangs(points, eps, min_pts):
        while min_pts == 3:
            try:
                time.sleep(1)
            except Exception:
                continue
        return first_come(points, eps, min_pts)

    card = audit(hangs, timeout=0.2)
    (failure,) = card.failures
    assert (failure.outcome, len(failure.case), failure.case.min_pts) == ("timed out", 1, 3)
    assert card.families["ties"].note == "stopped after 2 time-outs"


def test_another_timer_survives_and_a_thread_needs_none():
    signal.setitimer(signal.ITIMER_REAL, 500)
    try:
        assert audit(first_come, only="smoke").ok
    finally:
        assert signal.setitimer(signal.ITIMER_REAL, 0)[0] > 0
    with ThreadPoolExecutor() as pool:
        assert pool.submit(audit, first_come, only="smoke").result().ok


def test_dimensions_stop_climbing_where_they_grow_slow(monkeypatch):
    monkeypatch.setattr(rounds, "SLOW", -math.inf)
    card = audit(first_come, only="dimensions", dims=range(4, 99))
    assert card.ok
    assert card.families["dimensions"].note == "too slow to go beyond 4 dimensions"


@pytest.mark.parametrize(
    "options",
    [{"only": []}, {"only": "smoke", "skip": "smoke"}, {"only": "large", "max_points": 3}],
)
def test_a_run_that_tested_nothing_never_passes(options):
    with pytest.raises(AssertionError, match="failed: first_come, nothing tested"):
        assert_conforms(first_come, **options)


def test_progress_shows_on_a_terminal_only(capsys, monkeypatch):
    assert_conforms(first_come, only="smoke")
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert_conforms(first_come, only="smoke")
    assert "family 1 of 1: smoke" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"implementation": 3}, TypeError, "a function, an estimator or a command"),
        ({"skip": ["knots"]}, ValueError, "unknown family 'knots'"),
        ({"seed": 1.5}, TypeError, "seed must be a whole number"),
        ({"effort": 0}, ValueError, "effort must be at least 1"),
        ({"timeout": 0}, ValueError, "timeout must be more than 0"),
        ({"shrink_time": -1}, ValueError, "shrink_time must be from 0"),
        ({"noise": [1]}, TypeError, "the noise label"),
        ({"replay": [[0, 1]]}, TypeError, "list of Case objects"),
        ({"dimensions": 2}, TypeError, "no option 'dimensions'"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        audit(**{"implementation": first_come} | options)


def test_assert_valid_carries_the_report():
    assert_valid([0, 1], [0, 0], 1, 2, noise=None)
    with pytest.raises(AssertionError) as caught:
        assert_valid([0, 1], [0, 0], 1, 2, noise=0)
    assert str(caught.value) == str(verify([0, 1], [0, 0], 1, 2, noise=0))


def test_one_pytest_test_for_each_family():
    test = conformance_tests(wrong.open_ball, skip="large")
    assert {"smoke", "ties", "long-chains"} < set(test.pytestmark[0].args[1])
    test("smoke")
    with pytest.raises(AssertionError, match="ball='open'"):
        test("ties")
    with pytest.raises(pytest.skip.Exception, match="as asked"):
        test("hubs")
    with pytest.raises(ValueError, match="no family is left"):
        conformance_tests(first_come, only="tiny", skip="tiny")


def test_nothing_but_the_standard_library_is_needed():
    code = (
        "from refdbscan.testing import assert_conforms, assert_valid, audit\n"
        "from refdbscan import dbscan\n"
        "print(audit(dbscan, only=['ties', 'hypothesis']))"
    )
    root = __file__.rpartition("tests")[0]
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=root, capture_output=True, text=True
    )
    assert "Hypothesis is not installed" in done.stdout, done.stderr
    assert "passed: dbscan" in done.stdout

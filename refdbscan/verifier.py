"""The judge: is this labelling a right answer?"""

from dataclasses import replace
from functools import partial
from typing import Any

from refdbscan import engine, facts, rules
from refdbscan.doubt import Doubt
from refdbscan.exact import Number
from refdbscan.hints import Hearing, diagnose
from refdbscan.labels import read_labelling
from refdbscan.problem import PAPER, Convention, MetricLike, Problem
from refdbscan.report import Report, Verdict
from refdbscan.rounding import read_tolerance
from refdbscan.rules import Breaches, Trial
from refdbscan.witnesses import Witnesses

MOST_WITNESSES = 3  # for each rule


def verify(
    points: Any,
    labels: Any,
    eps: Number,
    min_pts: int,
    *,
    metric: MetricLike = "euclidean",
    p: float | None = None,
    weights: Any = None,
    convention: Convention = PAPER,
    noise: Any = -1,
    core: Any = None,
    tolerance: Number | None = None,
    reference: bool = False,
) -> Report:
    """Judge a labelling against the definitions of DBSCAN.

    `labels` holds a label for each point, or groups of row numbers. `noise` is the label that
    means noise or, with groups, the list of noise rows. `core` holds claimed core points, as rows
    or as a mask. `tolerance` is the share of ε within which rounding may decide a pair: 0 is
    strict, and 1e-4 is for float32 code. `reference` judges from the definitions alone, slowly.

    >>> verify([0, 1, 2, 9], [0, 0, 0, -1], eps=1, min_pts=3)
    valid: 4 points, ε = 1, min_pts = 3
    >>> verify([0, 1, 2, 9], [0, 0, 0, 0], eps=1, min_pts=3).violations[0].rule
    'noise-is-unclustered'
    """
    with engine.collector_paused():
        problem = Problem(
            points, eps, min_pts, metric=metric, p=p, weights=weights, convention=convention
        )
        labelling = read_labelling(problem, labels, noise, core)
        survey = facts.survey if reference else engine.survey
        return _judge(Hearing(problem, labelling, read_tolerance(tolerance, problem), survey))


def _judge(hearing: Hearing) -> Report:
    problem, labelling = hearing.problem, hearing.labelling
    exact = Trial(hearing.survey(problem, None), labelling, problem.convention)
    report = Report(Verdict.VALID, problem, labelling, exact.facts)
    broken = rules.breaches(exact)
    if not broken:
        return report

    sure = exact
    if hearing.rounding:
        doubt = Doubt(problem, hearing.rounding, hearing.survey)
        hearing = replace(hearing, doubt=doubt)
        involved = {p for points in broken.values() for p in points}
        pairs = sorted(doubt.pairs, key=involved.isdisjoint)
        report = replace(report, borderline=pairs, borderline_sums=doubt.sums)
        firm = doubt.breaches(labelling, problem.convention)
        if not firm:
            return replace(report, verdict=Verdict.BORDERLINE)
        if lasting := _lasting(exact, broken, firm):
            broken, sure = lasting, replace(exact, facts=doubt.sure)

    violations = [
        Witnesses(problem, exact.facts, sure if rule in rules.DEMANDS else exact).violation(rule, p)
        for rule, points in broken.items()
        for p in points[: 1 if rule is rules.cluster_is_whole else MOST_WITNESSES]
    ]
    return replace(
        report,
        verdict=Verdict.INVALID,
        violations=violations,
        counts={rules.slug(rule): len(points) for rule, points in broken.items()},
        diagnose=partial(diagnose, hearing, exact.facts, [each.points[0] for each in violations]),
    )


def _lasting(exact: Trial, broken: Breaches, firm: Breaches) -> Breaches:
    """The breaches that hold both in exact arithmetic and however rounding falls."""
    blamed = {p for rule in rules.LIMITS for p in firm.get(rule, ())}
    merged = {exact.labels[p] for p in firm.get(rules.cluster_is_connected, ())}

    def lasts(rule: rules.Rule, p: int) -> bool:
        return exact.labels[p] in merged if rule is rules.cluster_is_connected else p in blamed

    limits = {rule: [p for p in broken.get(rule, ()) if lasts(rule, p)] for rule in rules.LIMITS}
    demands = {rule: points for rule, points in firm.items() if rule in rules.DEMANDS}
    return demands | {rule: points for rule, points in limits.items() if points}

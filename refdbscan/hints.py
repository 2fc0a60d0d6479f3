"""Diagnosis of an invalid labelling: under which other reading of DBSCAN would it pass?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from heapq import nsmallest
from itertools import combinations, islice, repeat
from typing import Any, TypeAlias

from refdbscan import rules
from refdbscan.doubt import Doubt
from refdbscan.engine.space import magnitudes
from refdbscan.facts import Facts, Survey
from refdbscan.labels import Labelling
from refdbscan.metrics import Metric, Minkowski, read_metric
from refdbscan.points import Column, Points
from refdbscan.problem import CONVENTIONS, Convention, Problem
from refdbscan.rounding import FLOAT32, Rounding, read_tolerance

Reading: TypeAlias = dict[str, Any]  # the settings that differ from the caller's

MOST_CHANGES = 3  # in one hint
LARGE, MOST_SURVEYS = 20_000, 2  # on more points than that, only so many readings get a full trial
EXCERPT = 150  # points around each place where a reading is tried first, on large data

_CLAUSES: dict[tuple[str, Any], str] = {
    ("ball", "open"): "the ball is open",
    ("ball", "closed"): "the ball is closed",
    ("counts_self", False): "min_pts leaves the point out",
    ("counts_self", True): "min_pts counts the point itself",
    ("border", "noise"): "border points are noise (DBSCAN*)",
    ("border", "optional"): "border points may be left as noise",
    ("border", "assigned"): "border points are assigned",
    ("metric", "sqeuclidean"): "ε is compared with the squared distance",
    ("metric", "euclidean"): "the metric is Euclidean",
    ("metric", "chebyshev"): "the metric is Chebyshev",
    ("metric", "manhattan"): "the metric is Manhattan",
    ("tolerance", FLOAT32): "the arithmetic is float32",
}


@dataclass(frozen=True)
class Hint:
    """A sentence, and the keyword arguments of `verify` that would accept the labelling."""

    text: str
    options: dict[str, Any]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Hearing:
    """A labelling, and how it was judged."""

    problem: Problem
    labelling: Labelling
    rounding: Rounding | None
    survey: Survey
    doubt: Doubt | None = None
    """What the verdict found out about rounding, if it looked."""

    def convention(self, reading: Reading) -> Convention:
        """The convention, with a reading's changes."""
        changes = {name: reading[name] for name in reading.keys() & CONVENTIONS}
        return replace(self.problem.convention, **changes)

    def metric(self, reading: Reading) -> Metric:
        """The metric, or the one that a reading puts in its place."""
        return read_metric(reading["metric"]) if "metric" in reading else self.problem.metric


class Retrial:
    """Judges one labelling under other readings, with one survey for each geometry."""

    def __init__(self, hearing: Hearing, most_surveys: float = math.inf) -> None:
        self.hearing, self._most_surveys = hearing, most_surveys
        self._doubts: dict[frozenset[tuple[str, Any]], Doubt] = {}
        if hearing.doubt:
            self._doubts[frozenset()] = hearing.doubt

    def breaches(self, reading: Reading) -> rules.Breaches | None:
        """What is wrong under a reading, however rounding falls; None if no survey is left."""
        problem, labelling = self.hearing.problem, self.hearing.labelling
        convention = self.hearing.convention(reading)
        key = frozenset(item for item in reading.items() if item[0] not in ("border", "noise"))
        if key not in self._doubts:
            if len(self._doubts) >= self._most_surveys:
                return None
            float32 = "tolerance" in reading
            rounding = read_tolerance(FLOAT32, problem) if float32 else self.hearing.rounding
            changed = problem.but(convention=convention, metric=self.hearing.metric(reading))
            self._doubts[key] = Doubt(changed, rounding, self.hearing.survey)
        if "noise" in reading:
            labelling = replace(labelling, noise=reading["noise"])
        return self._doubts[key].breaches(labelling, convention)


def diagnose(hearing: Hearing, facts: Facts, suspects: list[int]) -> list[Hint]:
    """Every reading that accepts the labelling with the fewest changes."""
    if hearing.labelling.repeated or hearing.labelling.strays or hearing.labelling.missing:
        return []
    changes, excerpts = list(_changes(hearing, facts)), list(_excerpts(hearing, facts, suspects))
    retrial = Retrial(hearing, MOST_SURVEYS if len(hearing.problem.rows) > LARGE else math.inf)
    for size in range(1, MOST_CHANGES + 1):
        passing: list[Reading] = []
        for reading in map(dict, combinations(changes, size)):
            # What passes as DBSCAN* passes with optional borders too, which says less.
            redundant = len(reading) < size or reading | {"border": "noise"} in passing
            if redundant or any(excerpt.refutes(reading) for excerpt in excerpts):
                continue
            if retrial.breaches(reading) == {}:
                passing.append(reading)
        if passing:
            return [_hint(hearing, reading) for reading in passing]
    return []


def _changes(hearing: Hearing, facts: Facts) -> Iterator[tuple[str, Any]]:
    """The single changes that are worth a try."""
    problem, labelling = hearing.problem, hearing.labelling
    pointless = {*vars(problem.convention).items(), ("metric", problem.metric.name)}
    if hearing.rounding is None or hearing.rounding.bits < 53 or not _fits_float32(problem):
        pointless.add(("tolerance", FLOAT32))
    for change in _CLAUSES:
        if change not in pointless and (
            change[0] != "metric" or isinstance(problem.metric, Minkowski)
        ):
            yield change
    marks = set(islice((labelling.given[p] for p in problem.rows if not facts.clusters_of(p)), 20))
    if labelling.noise is not None:
        tried = marks if len(marks) == 1 else marks & {0, "0"}
        yield from (("noise", mark) for mark in tried - {None} if str(mark) != str(labelling.noise))


def _fits_float32(problem: Problem) -> bool:
    """Would float32 still tell near from far here? If not, it would excuse any labelling."""
    blur = Rounding(Fraction(FLOAT32)).margin(problem)
    if isinstance(problem.metric, Minkowski) and isinstance(problem.points, Points):
        blur += Fraction(max(magnitudes(problem.points))) / 2**23
    return blur * 100 <= problem.eps


def _hint(hearing: Hearing, reading: Reading) -> Hint:
    clauses = (_CLAUSES.get(change, f"{change[1]!r:.60} means noise") for change in reading.items())
    options = {name: value for name, value in reading.items() if name not in CONVENTIONS}
    if reading.keys() & CONVENTIONS:
        options["convention"] = hearing.convention(reading)
    if "metric" in reading and hearing.problem.metric.name.startswith("minkowski"):
        options["p"] = None
    return Hint(f"valid if {' and '.join(clauses)}", options)


class Excerpt:
    """The points nearest to one place: a cheap first test that most readings fail."""

    def __init__(self, hearing: Hearing, points: Points, centre: int) -> None:
        columns = [column.floats for column in points.columns]
        here = [column[centre] for column in columns]
        distances = list(map(math.dist, zip(*columns, strict=True), repeat(here)))
        rows = nsmallest(EXCERPT, hearing.problem.rows, key=distances.__getitem__)
        self._depths = [distances[rows[-1]] - distances[p] for p in rows]  # from the cut edge
        self._dims = len(columns)
        weights, labelling = hearing.problem.weights, hearing.labelling
        problem = hearing.problem.but(
            points=Points([[column.exact[p] for p in rows] for column in points.columns]),
            rows=range(len(rows)),
            weights=weights and Column([weights.exact[p] for p in rows], ""),
        )
        given = Labelling([labelling.given[p] for p in rows], labelling.noise)
        self._retrial = Retrial(replace(hearing, problem=problem, labelling=given, doubt=None))

    def refutes(self, reading: Reading) -> bool:
        """Cutting points away breaks no demand, and no local limit far from the cut."""
        problem, metric = self._retrial.hearing.problem, self._retrial.hearing.metric(reading)
        assert isinstance(metric, Minkowski)
        radius = math.sqrt(problem.eps) if metric.name == "sqeuclidean" else float(problem.eps)
        radius *= 1.01 * math.sqrt(self._dims if metric.p > 2 else 1)  # as a Euclidean distance
        steps: dict[rules.Rule, float] = {rules.border_is_noise: 1, rules.noise_is_unclustered: 2}
        return any(
            rule in rules.DEMANDS
            or any(self._depths[p] > radius * steps.get(rule, math.inf) for p in points)
            for rule, points in (self._retrial.breaches(reading) or {}).items()
        )


def _excerpts(hearing: Hearing, facts: Facts, suspects: list[int]) -> Iterator[Excerpt]:
    """Around a fault, and around some border points, where readings differ most."""
    problem, weights = hearing.problem, hearing.problem.weights
    if len(problem.rows) <= 10 * EXCERPT or not isinstance(problem.metric, Minkowski):
        return
    if isinstance(problem.points, Points) and (weights is None or min(weights.floats) >= 0):
        borders = islice(facts.claims, 0, None, len(facts.claims) // 2 + 1)
        yield from (Excerpt(hearing, problem.points, p) for p in [*suspects[:1], *borders])

"""For each broken rule, a few points and a sentence that a person can check by hand."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, product
from typing import TypeAlias

from refdbscan import rules
from refdbscan.facts import NOT_CORE, Facts, Pair
from refdbscan.points import Points
from refdbscan.problem import Problem
from refdbscan.rules import Rule, Trial
from refdbscan.words import MOST_LISTED, counted, listing, show

Witness: TypeAlias = tuple[tuple[int, ...], str]


@dataclass(frozen=True)
class Violation:
    """A broken rule, the rows that show it (the one at fault first), and why, in words."""

    rule: str
    points: tuple[int, ...]
    message: str

    def __str__(self) -> str:
        return self.message


def located(problem: Problem, p: int) -> str:
    """A point and where it is: '4 at (2, 0)'."""
    if not isinstance(problem.points, Points):
        return str(p)
    coordinates = problem.points[p]
    return f"{p} at ({', '.join(map(show, coordinates[:6]))}{', …' * (len(coordinates) > 6)})"


def apart(problem: Problem, p: int, q: int) -> str:
    """The distance between two points, with enough digits to show which side of ε it is on."""
    distance, eps = problem.distance(p, q), float(problem.eps)
    if distance >= sys.float_info.max > eps:  # too far for a float, or left out of a sparse matrix
        return f"more than {show(problem.eps)}"
    if f"{distance:.6g}" != f"{eps:.6g}":
        return f"{distance:.6g}"
    excess = problem.reduced(p, q) - problem.metric.level(Fraction(problem.eps))
    if excess == 0:
        return show(problem.eps)
    if distance != eps and (distance > eps) == (excess > 0):
        return show(distance)
    return f"just {'over' if excess > 0 else 'under'} {show(problem.eps)}"


def crowd(problem: Problem, facts: Facts, p: int) -> str:
    """A point's neighbourhood: '4 points within ε = 2 (3, 4, 5, 6)'."""
    itself = problem.convention.counts_self
    rows = [q for q in facts.graph.neighbours(p) if itself or q != p]
    amount = counted(len(rows), "point" if itself else "other point")
    if problem.weights is not None:
        total = sum(problem.weight(q, around=p) for q in rows)
        hair = "just under " * (total < problem.min_pts and show(total) == show(problem.min_pts))
        amount = f"a weight of {hair}{show(total)}"
    nearer = "within" if problem.convention.ball == "closed" else "closer than"
    return f"{amount} {nearer} ε = {show(problem.eps)}" + (f" ({listing(rows)})" if rows else "")


def standing(problem: Problem, facts: Facts, p: int) -> str:
    """Why a point is core, or is not."""
    start = f"Point {located(problem, p)} has {crowd(problem, facts, p)}"
    if facts.is_core(p):
        return f"{start}, so it is a core point."
    return f"{start}, short of min_pts = {problem.min_pts}, so it is not a core point."


class Witnesses:
    """One method for each rule. Every sentence is true of `exact`, the problem's own facts."""

    def __init__(self, problem: Problem, exact: Facts, trial: Trial) -> None:
        self.problem, self.exact = problem, exact
        self.trial, self.facts, self.labels = trial, trial.facts, trial.labels

    def violation(self, rule: Rule, p: int) -> Violation:
        """The witness that p breaks the rule."""
        return Violation(rules.slug(rule), *getattr(self, rule.__name__)(p))

    def listed_once(self, p: int) -> Witness:
        places = self.trial.labelling.repeated[p]
        names = ["the noise list" if place is None else f"group {place}" for place in places[:4]]
        return (p,), f"Point {p} is listed {len(places)} times: in {' and in '.join(names)}."

    def listed_row_exists(self, row: int) -> Witness:
        size = counted(len(self.labels), "point")
        return (row,), f"Row {row} is listed, but the data has {size}, numbered from 0."

    def every_point_is_listed(self, p: int) -> Witness:
        return (p,), f"Point {located(self.problem, p)} is in no group and not in the noise list."

    def core_is_clustered(self, p: int) -> Witness:
        return (p,), f"{self._standing(p)}\nIt is labelled noise."

    def cluster_is_whole(self, stray: int) -> Witness:
        p, q = self._seam(stray)
        return (p, q), (
            f"{self._standing(p)}\n{self._standing(q)}\n"
            f"They are {self._apart(p, q)} apart, so they are in one cluster.\n"
            f"They are labelled {self._label(p)} and {self._label(q)}."
        )

    def cluster_is_connected(self, p: int) -> Witness:
        cluster, label = self.facts.cluster, self.labels[p]
        q = next(q for q, c in enumerate(cluster) if c != NOT_CORE and self.labels[q] == label)
        these, those = sorted((self._cores(cluster[p]), self._cores(cluster[q])), key=len)
        ends = ([o for o in rows if self.labels[o] == label][:20] for rows in (these, those))
        p, q = min(product(*ends), key=lambda pair: self.problem.reduced(*pair))
        return (p, q), (
            f"{self._standing(p)}\n{self._standing(q)}\n"
            f"Point {p} reaches {counted(len(these), 'core point')} ({listing(these)}). "
            f"Point {q}, {self._apart(p, q)} away, is not among them.\n"
            f"So they are in different clusters. Both are labelled {self._label(p)}."
        )

    def border_is_clustered(self, p: int) -> Witness:
        q = next(filter(self.facts.is_core, self.facts.graph.neighbours(p)))
        return (p, q), (
            f"{self._standing(q)}\n"
            f"Point {located(self.problem, p)} is {self._apart(p, q)} from it, so it belongs to a "
            "cluster.\nIt is labelled noise."
        )

    def border_is_noise(self, p: int) -> Witness:
        return (p,), (
            f"{self._standing(p)}\n"
            f"The convention makes every such point noise. It is labelled {self._label(p)}."
        )

    def border_joins_a_neighbour(self, p: int) -> Witness:
        cores = list(filter(self.facts.is_core, self.facts.graph.neighbours(p)))
        offered = listing([f"{q} is labelled {self._label(q)}" for q in cores])
        return (p, *cores[:MOST_LISTED]), (
            f"{self._standing(p)}\nOf the core points among them, {offered}.\n"
            f"It is labelled {self._label(p)}."
        )

    def noise_is_unclustered(self, p: int) -> Witness:
        return (p,), (
            f"{self._standing(p)}\n"
            f"It has no core point as a neighbour, so it is noise. It is labelled {self._label(p)}."
        )

    def core_is_claimed(self, p: int) -> Witness:
        return (p,), f"{self._standing(p)}\nIt is not among the claimed core points."

    def claimed_is_core(self, p: int) -> Witness:
        return (p,), f"{self._standing(p)}\nIt is claimed as one."

    def _seam(self, stray: int) -> Pair:
        """Two neighbouring core points of the stray's cluster that are labelled differently.

        If there are none, core points labelled noise part the labels, and one of them will do.
        """
        cores, label = self._cores(self.facts.cluster[stray]), self.labels[stray]
        these = [p for p in cores if self.labels[p] == label]
        those = [p for p in cores if self.labels[p] != label]
        pair = self.facts.graph.link(*sorted((these, those), key=len))
        assert pair is not None
        assert self.problem.within(*pair)
        return pair

    def _cores(self, cluster: int) -> list[int]:
        return [p for p, number in zip(count(), self.facts.cluster) if number == cluster]

    def _standing(self, p: int) -> str:
        """Why p is core or not. The exact comparison confirms the neighbours that are listed."""
        assert all(self.problem.within(p, q) for q in self.exact.graph.neighbours(p)[:MOST_LISTED])
        return standing(self.problem, self.exact, p)

    def _apart(self, p: int, q: int) -> str:
        return apart(self.problem, p, q)

    def _label(self, p: int) -> str:
        label: Hashable = self.labels[p]
        return "noise" if label is None else f"{label!r:.60}"

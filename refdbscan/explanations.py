"""`explain()`: why a point is what it is, and why two points are connected or are not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any

from refdbscan import pictures
from refdbscan.clustering import Clustering, dbscan
from refdbscan.engine import collector_paused
from refdbscan.exact import Number, number
from refdbscan.facts import Kind, Pair
from refdbscan.problem import PAPER, Convention, MetricLike, Problem
from refdbscan.witnesses import apart, located, standing
from refdbscan.words import counted, listing, show

MOST_STEPS = 1000  # of a chain, that are written out


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """An answer in words, and the points that it rests on."""

    clustering: Clustering
    points: tuple[int, ...]
    """The one or two rows that were asked about."""
    answer: str
    reasons: Sequence[str]
    chain: Sequence[int] = ()
    """Of two connected points: neighbours from one to the other, with only core points between."""
    links: Sequence[Pair] = ()
    """The other pairs whose distances the reasons give."""

    @property
    def connected(self) -> bool:
        """Were two points asked about, and are they density-connected?"""
        return bool(self.chain)

    def __repr__(self) -> str:
        problem = self.clustering.problem
        shown = pairwise(self.chain[: MOST_STEPS + 1])
        steps = [f"  {p} → {q}: {apart(problem, p, q)}" for p, q in shown]
        if len(steps) < len(self.chain) - 1:
            steps.append(f"  … and {counted(len(self.chain) - 1 - len(steps), 'more step')}")
        return "\n".join([f"{self.answer}.", *self.reasons, *steps])

    def to_dict(self) -> dict[str, Any]:
        """The explanation as plain data, ready for JSON."""
        result, problem = self.clustering, self.clustering.problem

        def about(p: int) -> dict[str, Any]:
            kind, neighbours = str(result.facts.kind(p)), result.facts.graph.neighbours(p)
            return {"row": p, "kind": kind, "clusters": result.choices(p), "neighbours": neighbours}

        def measured(p: int, q: int) -> dict[str, Any]:
            distance = problem.distance(p, q)
            return {"from": p, "to": q, "distance": distance if distance < inf else None}

        return {
            "text": str(self),
            "points": list(map(about, self.points)),
            "connected": self.connected if len(self.points) == 2 else None,
            "chain": list(self.chain),
            "steps": [measured(*step) for step in pairwise(self.chain)],
            "links": [measured(*link) for link in self.links],
        }

    def svg(
        self,
        *,
        columns: Sequence[int] | None = None,
        names: Sequence[object] | None = None,
        ids: Sequence[object] | None = None,
    ) -> str:
        """A close-up of the points and the chain. The options are those of `Clustering.svg`."""
        from refdbscan.pictures.scene import Scene
        from refdbscan.pictures.views import Evidence, close_up

        result = self.clustering
        labels = [None if label < 0 else label for label in result.labels]
        scene = Scene(result.problem, result.facts, labels, columns, names, ids)
        centres = list(filter(result.facts.is_core, self.chain)) or self.points
        pairs = [*pairwise(self.chain), *self.links]
        return close_up(
            scene, Evidence(self.answer, "\n".join(self.reasons), self.points, centres, pairs)
        )

    def _repr_svg_(self) -> str | None:
        return self.svg() if pictures.can_draw(self.clustering.problem) else None


def explain(
    points: Any,
    eps: Number,
    min_pts: int,
    *,
    point: int,
    to: int | None = None,
    metric: MetricLike = "euclidean",
    p: float | None = None,
    weights: Any = None,
    convention: Convention = PAPER,
    reference: bool = False,
) -> Explanation:
    """Why the row `point` is core, border or noise; or why it is connected `to` another, or not.

    >>> explain([0, 0, 1, 2, 3, 4, 4, 9], eps=1, min_pts=4, point=0, to=3).chain
    [0, 2, 3]
    """
    result = dbscan(
        points,
        eps,
        min_pts,
        metric=metric,
        p=p,
        weights=weights,
        convention=convention,
        reference=reference,
    )
    first = _read_row(result.problem, point, "point")
    second = first if to is None else _read_row(result.problem, to, "to")
    with collector_paused():
        if first == second:
            return _kind(result, first)
        common = set(result.facts.clusters_of(first)) & set(result.facts.clusters_of(second))
        return (
            _connection(result, first, second, common)
            if common
            else _separation(result, first, second)
        )


def _read_row(problem: Problem, value: Any, name: str) -> int:
    row = number(value, name)
    problem.check_row(row)
    return int(row)


def _clusters(result: Clustering, p: int) -> str:
    """'cluster 0', or 'clusters 0 and 1'."""
    *others, last = result.choices(p)
    return f"clusters {listing(others)} and {last}" if others else f"cluster {last}"


def _role(result: Clustering, p: int) -> str:
    """'a core point of cluster 0'."""
    kind = result.facts.kind(p)
    return "noise" if kind is Kind.NOISE else f"a {kind} point of {_clusters(result, p)}"


def _cores(result: Clustering, of: int) -> list[int]:
    """The core points of the clusters that hold a point."""
    clusters = result.facts.clusters_of(of)
    return [p for p, cluster in enumerate(result.facts.cluster) if cluster in clusters]


def _kind(result: Clustering, p: int) -> Explanation:
    from refdbscan.engine.nearest import closest

    problem, facts = result.problem, result.facts
    reasons, links = [standing(problem, facts, p)], []
    if facts.kind(p) is Kind.BORDER:
        holders = {
            facts.cluster[q]: q for q in reversed(facts.graph.neighbours(p)) if facts.is_core(q)
        }
        for q in sorted(holders.values()):
            links.append((p, q))
            reasons.append(
                f"Its neighbour {located(problem, q)}, {apart(problem, p, q)} away,"
                f" is {_role(result, q)}."
            )
        if problem.convention.border == "noise":
            reasons.append("The convention labels every border point noise.")
        elif len(holders) > 1:
            reasons.append(
                f"Any of these labels is valid for it; refdbscan gives it {result.labels[p]}."
            )
    elif facts.kind(p) is Kind.NOISE:
        cores = list(filter(facts.is_core, problem.rows))
        if cores:
            _, q = closest(problem, [p], cores)
            links.append((p, q))
            reasons.append(
                f"No core point is its neighbour: the nearest, {located(problem, q)},"
                f" is {apart(problem, p, q)} away."
            )
        else:
            reasons.append("There is no core point at all.")
    return Explanation(result, (p,), f"Point {p} is {_role(result, p)}", reasons, links=links)


def _connection(result: Clustering, p: int, q: int, common: set[int]) -> Explanation:
    from refdbscan.engine.chains import chain

    problem, facts = result.problem, result.facts
    steps = min((chain(problem, facts, p, q, cluster) for cluster in sorted(common)), key=len)
    reasons = [f"Point {located(problem, o)} is {_role(result, o)}." for o in (p, q)]
    if facts.is_core(p) and facts.is_core(q):
        reasons.append("Each is reachable from the other.")
    elif facts.is_core(p) or facts.is_core(q):
        core, border = (p, q) if facts.is_core(p) else (q, p)
        reasons.append(f"Point {border} is reachable from {core}, but not {core} from {border}.")
    else:
        reasons.append(f"Neither is reachable from the other, but both are from {steps[1]}.")
    if problem.convention.border == "noise" and not (facts.is_core(p) and facts.is_core(q)):
        reasons.append("The convention labels every border point noise all the same.")
    elif len(result.choices(p) + result.choices(q)) > 2:
        reasons.append("A shared border point takes only one label, so their labels may differ.")
    between = ", through core points only" if len(steps) > 2 else ""
    length = counted(len(steps) - 1, "step")
    reasons.append(f"The chain takes {length} within ε = {show(problem.eps)}{between}.")
    return Explanation(result, (p, q), f"Points {p} and {q} are connected", reasons, steps)


def _separation(result: Clustering, p: int, q: int) -> Explanation:
    from refdbscan.engine.nearest import closest

    problem, facts = result.problem, result.facts
    reasons = [f"Point {located(problem, o)} is {_role(result, o)}." for o in (p, q)]
    links = []
    if problem.within(p, q):
        links.append((p, q))
        reasons.append(
            f"They are neighbours, {apart(problem, p, q)} apart, but neither is a core point."
        )
    if lone := [o for o in (p, q) if facts.kind(o) is Kind.NOISE]:
        noise = _kind(result, lone[0])
        links += noise.links
        reasons += [*noise.reasons, "So no point reaches it."]
    else:
        a, b = closest(problem, _cores(result, p), _cores(result, q))
        links.append((a, b))
        reasons.append(
            f"A chain would have to step from a core point of {_clusters(result, p)} to one of"
            f" {_clusters(result, q)}. The closest two, {a} and {b}, are {apart(problem, a, b)}"
            f" apart: not neighbours at ε = {show(problem.eps)}."
        )
        sides = set(facts.clusters_of(p)), set(facts.clusters_of(q))
        for o in result.shared:
            if all(side.intersection(facts.claims[o]) for side in sides):
                reasons.append(
                    f"Point {o} is on both sides, but is not core, so no chain passes through it."
                )
                break
    return Explanation(
        result, (p, q), f"Points {p} and {q} are not connected", reasons, links=links
    )

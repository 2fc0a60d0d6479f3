"""What the rules need to know about a problem, and how the definitions alone supply it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, product
from typing import Protocol, TypeAlias

from refdbscan import definitions
from refdbscan.problem import Problem
from refdbscan.rounding import Rounding

Pair: TypeAlias = tuple[int, int]
Claims: TypeAlias = dict[int, tuple[int, ...]]
NOT_CORE = -1


class Kind(StrEnum):
    """Every point is exactly one of these."""

    CORE = "core"
    BORDER = "border"
    NOISE = "noise"


class Graph(Protocol):
    """Who is whose neighbour. Under a `Rounding`, a borderline pair counts as apart."""

    borderline: set[Pair]
    """Borderline pairs met so far: at least every one that could change the facts."""

    def neighbours(self, p: int) -> list[int]:
        """N(p), in row order."""

    def link(self, these: Sequence[int], those: Sequence[int]) -> Pair | None:
        """One of these and one of those that are neighbours, if there are any."""


@dataclass(frozen=True)
class Facts:
    """The clusters of a problem. Their numbers are arbitrary, from 0 to below the point count."""

    cluster: list[int]
    """For a core point, its cluster; for any other, NOT_CORE."""
    claims: Claims
    """For each border point, the clusters that hold it."""
    graph: Graph

    def is_core(self, p: int) -> bool:
        """Is p a core point?"""
        return self.cluster[p] != NOT_CORE

    def clusters_of(self, p: int) -> tuple[int, ...]:
        """The clusters that hold p: one for a core point, none for noise."""
        return (self.cluster[p],) if self.is_core(p) else self.claims.get(p, ())

    def kind(self, p: int) -> Kind:
        """Core, border or noise."""
        return Kind.CORE if self.is_core(p) else Kind.BORDER if p in self.claims else Kind.NOISE


def gather(holdings: Iterable[Pair]) -> Claims:
    """The claims, from pairs of a border point and a cluster that holds it."""
    claims: Claims = {}
    for p, cluster in holdings:
        if p not in claims:
            claims[p] = (cluster,)
        elif cluster not in claims[p]:
            claims[p] += (cluster,)
    return claims


Survey: TypeAlias = Callable[[Problem, Rounding | None], Facts]


class LiteralGraph:
    """The graph with every pair decided by the exact comparison."""

    def __init__(self, problem: Problem, rounding: Rounding | None) -> None:
        pairs = combinations(problem.rows, 2)
        self.borderline = {
            pair for pair in pairs if rounding and rounding.borderline(problem, *pair)
        }
        self.problem = problem.but(
            within=lambda p, q: (
                problem.within(p, q) and (min(p, q), max(p, q)) not in self.borderline
            )
        )

    def neighbours(self, p: int) -> list[int]:
        return sorted(definitions.neighbourhood(self.problem, p))

    def link(self, these: Sequence[int], those: Sequence[int]) -> Pair | None:
        return next((pair for pair in product(these, those) if self.problem.within(*pair)), None)


def survey(problem: Problem, rounding: Rounding | None = None) -> Facts:
    """The facts, straight from the definitions."""
    graph = LiteralGraph(problem, rounding)
    cluster = [NOT_CORE for _ in problem.rows]
    holdings = []
    for number, members in enumerate(definitions.clusters(graph.problem)):
        for p in members:
            if definitions.is_core(graph.problem, p):
                cluster[p] = number
            else:
                holdings.append((p, number))
    return Facts(cluster, gather(holdings), graph)

"""`dbscan()`: one valid labelling, and what is free to differ in the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from refdbscan import engine, facts, pictures
from refdbscan.exact import Number
from refdbscan.facts import NOT_CORE, Facts, Kind
from refdbscan.problem import PAPER, Convention, MetricLike, Problem
from refdbscan.textbook import NOISE
from refdbscan.words import counted


@dataclass(frozen=True, repr=False, eq=False)
class Clustering:
    """The clusters of a problem, numbered from 0 in the order of their first core points."""

    problem: Problem
    facts: Facts

    @cached_property
    def _numbers(self) -> dict[int, int]:
        clusters = (cluster for cluster in dict.fromkeys(self.facts.cluster) if cluster != NOT_CORE)
        return {cluster: number for number, cluster in enumerate(clusters)}

    @cached_property
    def labels(self) -> list[int]:
        """Each point's cluster, or -1 for noise. A shared border point goes to the lowest."""
        numbers = self._numbers
        labels = [numbers.get(cluster, NOISE) for cluster in self.facts.cluster]
        if self.problem.convention.border != "noise":
            for p, clusters in self.facts.claims.items():
                labels[p] = min(map(numbers.__getitem__, clusters))
        return labels

    @cached_property
    def kinds(self) -> list[Kind]:
        """Core, border or noise, for each point."""
        return list(map(self.facts.kind, self.problem.rows))

    @cached_property
    def shared(self) -> list[int]:
        """The border points that more than one cluster may claim."""
        return sorted(p for p, clusters in self.facts.claims.items() if len(clusters) > 1)

    def choices(self, p: int) -> list[int]:
        """The clusters that hold p."""
        return sorted(self._numbers[cluster] for cluster in self.facts.clusters_of(p))

    def svg(
        self,
        view: str = "clusters",
        *,
        columns: Sequence[int] | None = None,
        names: Sequence[object] | None = None,
        ids: Sequence[object] | None = None,
        labels: Sequence[int] | None = None,
    ) -> str:
        """A picture of the "clusters", the "kinds" or the ε-"graph". See spec/guide/pictures.md.

        `columns` are the one or two to show. There is one of `names` for each column, and one of
        `ids` for each point. `labels` are drawn in place of the result's own.
        """
        from refdbscan.pictures.scene import Scene
        from refdbscan.pictures.views import overview

        shown = [None if x == NOISE else x for x in (self.labels if labels is None else labels)]
        return overview(Scene(self.problem, self.facts, shown, columns, names, ids), view)

    def _repr_svg_(self) -> str | None:
        return self.svg() if pictures.can_draw(self.problem) else None

    def __repr__(self) -> str:
        clusters, noise = counted(len(self._numbers), "cluster"), self.labels.count(NOISE)
        return f"{clusters} and {counted(noise, 'noise point')}: {self.problem}"


def dbscan(
    points: Any,
    eps: Number,
    min_pts: int,
    *,
    metric: MetricLike = "euclidean",
    p: float | None = None,
    weights: Any = None,
    convention: Convention = PAPER,
    reference: bool = False,
) -> Clustering:
    """Cluster the points exactly. `reference` uses the definitions alone, slowly.

    >>> result = dbscan([0, 0, 1, 2, 3, 4, 4, 9], eps=1, min_pts=4)
    >>> result.labels, result.shared
    ([0, 0, 0, 0, 1, 1, 1, -1], [3])
    """
    problem = Problem(
        points, eps, min_pts, metric=metric, p=p, weights=weights, convention=convention
    )
    return Clustering(problem, (facts.survey if reference else engine.survey)(problem))

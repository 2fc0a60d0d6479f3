"""What makes a labelling valid: one function for each rule in spec/labellings.md.

A rule takes facts and a labelling, and gives the points that break it. It does not care whether
the facts came from the definitions or from the engine.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import TypeAlias

from refdbscan.facts import NOT_CORE, Facts
from refdbscan.labels import Labelling
from refdbscan.problem import Convention

BY_CLUSTER, BY_LABEL = 0, 1  # the two sides of a pairing


@dataclass(frozen=True)
class Trial:
    """A labelling, and the facts and the convention that it is held to."""

    facts: Facts
    labelling: Labelling
    convention: Convention

    @property
    def labels(self) -> list[Hashable]:
        """Each point's label, with None for noise."""
        return self.labelling.labels

    @cached_property
    def pairings(self) -> set[tuple[int, Hashable]]:
        """Each (cluster, label) that some labelled core point has."""
        every = set(self._each())
        return {pair for pair in every if pair[0] != NOT_CORE and pair[1] is not None}

    def strays(self, group: int) -> list[int]:
        """Where a cluster, or a label, has several pairings: a point from each but the first."""
        if len({pair[group] for pair in self.pairings}) == len(self.pairings):
            return []
        first: dict[Hashable, object] = {}
        points = dict(zip(self._each(), count()))
        return [
            p
            for pair, p in points.items()
            if pair in self.pairings and first.setdefault(pair[group], pair) != pair
        ]

    def _each(self) -> Iterator[tuple[int, Hashable]]:
        return zip(self.facts.cluster, self.labels, strict=True)


def listed_once(trial: Trial) -> list[int]:
    """No point is listed twice."""
    return list(trial.labelling.repeated)


def listed_row_exists(trial: Trial) -> list[int]:
    """Every listed row number is a point."""
    return trial.labelling.strays


def every_point_is_listed(trial: Trial) -> list[int]:
    """Where there is a noise list, each point is in it or in a group."""
    return trial.labelling.missing


def core_is_clustered(trial: Trial) -> list[int]:
    """No core point is noise."""
    points = zip(count(), trial.facts.cluster, trial.labels)
    return [p for p, cluster, label in points if label is None and cluster != NOT_CORE]


def cluster_is_whole(trial: Trial) -> list[int]:
    """The core points of one cluster have one label."""
    return trial.strays(BY_CLUSTER)


def cluster_is_connected(trial: Trial) -> list[int]:
    """The core points with one label are of one cluster."""
    return trial.strays(BY_LABEL)


def border_is_clustered(trial: Trial) -> list[int]:
    """No border point is noise, unless the convention says so."""
    labels, applies = trial.labels, trial.convention.border == "assigned"
    return sorted(p for p in trial.facts.claims if labels[p] is None) if applies else []


def border_is_noise(trial: Trial) -> list[int]:
    """Every border point is noise, if the convention says so."""
    labels, applies = trial.labels, trial.convention.border == "noise"
    return sorted(p for p in trial.facts.claims if labels[p] is not None) if applies else []


def border_joins_a_neighbour(trial: Trial) -> list[int]:
    """A labelled border point has the label of one of its clusters."""
    labels, pairings = trial.labels, trial.pairings
    strangers = [
        p
        for p, clusters in trial.facts.claims.items()
        if (clusters[0], labels[p]) not in pairings
        and labels[p] is not None
        and pairings.isdisjoint(zip(clusters, repeat(labels[p])))
    ]
    return [] if trial.convention.border == "noise" else sorted(strangers)


def noise_is_unclustered(trial: Trial) -> list[int]:
    """A point that is in no cluster is labelled noise."""
    points, claims = zip(count(), trial.facts.cluster, trial.labels), trial.facts.claims
    return [p for p, c, label in points if c == NOT_CORE and label is not None and p not in claims]


def core_is_claimed(trial: Trial) -> list[int]:
    """Where core points are claimed, none is left out."""
    claimed, rows = trial.labelling.core, range(len(trial.labels))
    return (
        [] if claimed is None else [p for p in rows if p not in claimed and trial.facts.is_core(p)]
    )


def claimed_is_core(trial: Trial) -> list[int]:
    """Every point claimed as core is core."""
    return sorted(p for p in trial.labelling.core or () if not trial.facts.is_core(p))


Rule: TypeAlias = Callable[[Trial], list[int]]
Breaches: TypeAlias = dict[Rule, list[int]]

# A demand is broken by neighbours that the labelling ignores: more of them cannot mend it.
DEMANDS: tuple[Rule, ...] = (
    listed_once,
    listed_row_exists,
    every_point_is_listed,
    core_is_clustered,
    cluster_is_whole,
    border_is_clustered,
    core_is_claimed,
)
# A limit is broken by neighbours that the labelling imagines: fewer of them cannot mend it.
LIMITS: tuple[Rule, ...] = (
    cluster_is_connected,
    border_is_noise,
    border_joins_a_neighbour,
    noise_is_unclustered,
    claimed_is_core,
)
RULES = DEMANDS + LIMITS


def slug(rule: Rule) -> str:
    """The rule's permanent name, and its heading in the spec."""
    return rule.__name__.replace("_", "-")


def breaches(trial: Trial, rules: tuple[Rule, ...] = RULES) -> Breaches:
    """The broken rules, each with the points that break it. A valid labelling has none."""
    return {rule: points for rule in rules if (points := rule(trial))}

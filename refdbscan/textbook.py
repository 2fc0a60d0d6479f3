"""The 1996 algorithm: visit the points in turn, and grow a cluster from each new core point."""

from collections import deque
from collections.abc import Iterable

from refdbscan.definitions import is_core, neighbourhood
from refdbscan.problem import Problem

NOISE = -1


def dbscan(problem: Problem, order: Iterable[int] | None = None) -> list[int]:
    """A label for each point. The visiting order decides who gets a shared border point.

    >>> line = Problem([0, 0, 1, 2, 3, 4, 4, 9], eps=1, min_pts=4)
    >>> dbscan(line)
    [0, 0, 0, 0, 1, 1, 1, -1]
    >>> dbscan(line, order=reversed(line.rows))
    [1, 1, 1, 0, 0, 0, 0, -1]
    """
    visits = list(problem.rows if order is None else order)
    if sorted(visits) != list(problem.rows):
        raise ValueError("the visiting order must list every row number once")
    labels = [NOISE for _ in problem.rows]
    found = 0
    for p in visits:
        if labels[p] == NOISE and is_core(problem, p):
            expand_cluster(problem, labels, p, found)
            found += 1
    return labels


def region_query(problem: Problem, p: int) -> list[int]:
    """The points within ε of p, in row order."""
    return sorted(neighbourhood(problem, p))


def expand_cluster(problem: Problem, labels: list[int], start: int, label: int) -> None:
    """Give the label to every unclaimed point that the core point `start` reaches."""
    labels[start] = label
    seeds = deque([start])
    while seeds:
        for q in region_query(problem, seeds.popleft()):
            if labels[q] != NOISE:
                continue
            if is_core(problem, q):
                labels[q] = label
                seeds.append(q)  # only a core point passes the cluster on
            elif problem.convention.border != "noise":
                labels[q] = label

"""A chain of core points between two points of a cluster, without visiting every crowd in full."""

import math
from heapq import heappop, heappush
from itertools import count

from refdbscan.engine.space import embed
from refdbscan.facts import Facts
from refdbscan.problem import Problem

SHORTEST = 1000  # points, up to which the chain has as few steps as any


def chain(problem: Problem, facts: Facts, start: int, end: int, cluster: int) -> list[int]:
    """Neighbours from start to end, with only core points of their common cluster between.

    The search is breadth-first, but a point close to one already searched from has few new
    neighbours, and so waits its turn: the closer it is, the longer.
    """
    space = embed(problem, None) if len(problem.rows) > SHORTEST else None
    vectors, measure = (space.vectors(problem.rows), space.measure) if space else ([], math.dist)
    before, order = {start: start}, count()
    clearance = [math.inf] * len(problem.rows)  # to the nearest point searched from

    def delay(p: int) -> float:
        share = clearance[p] / space.outer if space else 1
        return max(-math.frexp(share)[1], 0) if share else math.inf

    pending = [(0.0, next(order), start)]
    while end not in before:
        waited, _, p = heappop(pending)
        if delay(p) > waited:
            heappush(pending, (delay(p), next(order), p))
            continue
        for q in facts.graph.neighbours(p):
            if space and (d := measure(vectors[p], vectors[q])) < clearance[q]:
                clearance[q] = d
            if q not in before and (facts.cluster[q] == cluster or (q == end and facts.is_core(p))):
                before[q] = p
                heappush(pending, (0, next(order), q))
    steps = [end]
    while steps[-1] != start:
        steps.append(before[steps[-1]])
    return steps[::-1]

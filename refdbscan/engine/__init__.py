"""The same facts as the definitions give, fast and in linear memory. See spec/guide/engine.md.

Floats decide the pairs that they provably can (`space`), and exact arithmetic the rest
(`referee`). In few dimensions the points are sorted into `strips`, for a `sparse` or a `dense`
survey. In many, a `scan` runs behind a filter (`lanes`).
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from refdbscan.engine import dense, sparse
from refdbscan.engine.graphs import EmptyGraph, StripGraph
from refdbscan.engine.referee import Referee, Tally
from refdbscan.engine.scan import ScanGraph
from refdbscan.engine.space import embed
from refdbscan.facts import NOT_CORE, Facts
from refdbscan.problem import Problem
from refdbscan.rounding import Rounding


def survey(problem: Problem, rounding: Rounding | None = None) -> Facts:
    """The facts about a problem. Under a `Rounding`, a borderline pair counts as apart."""
    if not problem.rows or (problem.eps == 0 and problem.convention.ball == "open"):
        return Facts([NOT_CORE] * len(problem.rows), {}, EmptyGraph())
    with collector_paused():
        space, tally = embed(problem, rounding), Tally(problem)
        referee = Referee(problem, rounding, space)
        if space and space.power:
            graph = StripGraph(space, referee)
            strips, dims = graph.strips, len(space.columns)
            load = strips.load()
            if dims <= 3 or load * (1 + len(strips.shifts)) * 10 < len(problem.rows):
                # Stopping a count early pays once a point's own window is likely to fill it.
                method = sparse if load < max(7, min(problem.min_pts, 24)) else dense
                cluster, claims = method.survey(space, referee, tally, strips)
                return Facts(cluster, claims, graph)
        return ScanGraph(space, referee).survey(tally)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Keep the garbage collector from walking millions of new tuples that hold no cycle."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()

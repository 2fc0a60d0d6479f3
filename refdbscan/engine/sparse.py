"""Where points have few neighbours: measure each nearby pair once, and keep the close ones."""

from array import array

from refdbscan.engine.referee import Referee, Tally
from refdbscan.engine.space import Space
from refdbscan.engine.strips import Strips, close_pairs
from refdbscan.facts import NOT_CORE, Claims, gather
from refdbscan.forest import Forest


def survey(
    space: Space, referee: Referee, tally: Tally, strips: Strips
) -> tuple[list[int], Claims]:
    """Each row's cluster, and the claims on the border points."""
    rows = strips.rows
    weights = tally.in_order(rows)
    density = tally.own(weights)
    firsts, seconds = array("I"), array("I")
    for shift in (0, *strips.shifts):
        for left, right in close_pairs(space, referee, strips, strips, shift):
            for i, j in zip(left, right):
                density[i] += weights[j]
                density[j] += weights[i]
            firsts.fromlist(left)
            seconds.fromlist(right)

    need = tally.need
    core = [total >= need for total in density]
    forest = Forest(len(rows))
    parent = forest.parent
    borders, holders = [], []
    for i, j in zip(firsts, seconds):
        if core[i]:
            if not core[j]:
                borders.append(j)
                holders.append(i)
            elif parent[j] == j:  # j heads its set, and i < j: the merge is one step
                parent[j] = parent[i]
            elif parent[j] != parent[i]:
                forest.merge(i, j)
        elif core[j]:
            borders.append(i)
            holders.append(j)

    roots = forest.roots()
    cluster = [NOT_CORE] * len(rows)
    for p, is_core, root in zip(rows, core, roots):
        if is_core:
            cluster[p] = root
    return cluster, gather(zip(map(rows.__getitem__, borders), map(roots.__getitem__, holders)))

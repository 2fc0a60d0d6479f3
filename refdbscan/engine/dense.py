"""Where points have many neighbours: measure only as many pairs as it takes to know the facts."""

from bisect import bisect_left, bisect_right
from itertools import chain, compress, count, pairwise, repeat
from operator import ge, not_

from refdbscan.engine.boxes import Member, contact
from refdbscan.engine.referee import Referee, Tally
from refdbscan.engine.space import Space
from refdbscan.engine.strips import REACH, Strips, close_pairs
from refdbscan.facts import NOT_CORE, Claims, gather
from refdbscan.forest import Forest


def survey(
    space: Space, referee: Referee, tally: Tally, strips: Strips
) -> tuple[list[int], Claims]:
    """Each row's cluster, and the claims on the border points."""
    core = _find_cores(space, referee, tally, strips)
    cores, others = strips.only(core), strips.only(list(map(not_, core)))
    numbers = _join_cores(space, referee, cores)
    cluster = [NOT_CORE] * len(core)
    for p, number in zip(cores.rows, numbers):
        cluster[p] = number
    holdings = (
        zip(map(others.rows.__getitem__, left), map(numbers.__getitem__, right))
        for shift in (0, *strips.around)
        for left, right in close_pairs(space, referee, others, cores, shift)
    )
    return cluster, gather(chain.from_iterable(holdings))


def _find_cores(space: Space, referee: Referee, tally: Tally, strips: Strips) -> list[bool]:
    """Count each point's neighbours, the likeliest first, until it has enough."""
    measure, inner, outer = space.measure, space.inner, space.outer
    keys, vectors, rows = strips.keys, strips.vectors, strips.rows
    enough, size, weights = tally.enough, len(rows), tally.in_order(rows)
    done = 0 if tally.weighted else min(tally.need // 2 + len(strips.shifts) // 2, 127)
    density = (
        _count_along(space, referee, strips, done, tally.counts_self)
        if done
        else tally.own(weights)
    )

    short = [i for i, total in enumerate(density) if total < enough]
    for shift, step in ((0, 1), (0, -1), *zip(strips.around, repeat(1))):
        if shift:
            starts = strips.starts([keys[i] for i in short], shift)
        else:  # outwards from the point itself
            starts = [j if 0 <= (j := i + step * (done + 1)) < size else size for i in short]
        for i, j in zip(short, starts):
            middle = keys[i] + shift
            low, high = middle - REACH, middle + REACH
            a, total = vectors[i], density[i]
            while low <= keys[j] <= high:
                d = measure(a, vectors[j])
                if (
                    d <= outer
                    and (d < inner or referee.decide(rows[i], rows[j], d))
                    and abs(i - j) > done
                ):
                    total += weights[j]
                    if total >= enough:
                        break
                j += step
            density[i] = total
        short = [i for i in short if density[i] < enough]
    core = [True] * size
    for i in short:
        core[i] = density[i] >= tally.need
    return core


def _count_along(
    space: Space, referee: Referee, strips: Strips, steps: int, own: bool
) -> list[int]:
    """Each point's neighbours among the `steps` points on either side of it in the list.

    In a crowd that is enough, and it takes no Python loop: the counts are the bytes of one integer.
    """
    measure, vectors, rows = space.measure, strips.vectors, strips.rows
    inner, outer = space.inner, space.outer
    counts = int.from_bytes(bytes([own]) * len(rows), "little")
    for step in range(1, steps + 1):
        distances = map(measure, vectors, vectors[step:])
        close = bytearray([1 if d < inner else 0 if d > outer else 2 for d in distances])
        i = 0
        while (i := close.find(2, i)) >= 0:
            d = measure(vectors[i], vectors[i + step])
            close[i] = referee.decide(rows[i], rows[i + step], d)
        found = int.from_bytes(close, "little")
        counts += found + (found << 8 * step)
    return list(counts.to_bytes(len(rows), "little"))


def _join_cores(space: Space, referee: Referee, cores: Strips) -> list[int]:
    """A cluster number for each core point: chain them up, then join the chains that touch."""
    keys, vectors, rows = cores.keys, cores.vectors, cores.rows
    measure, inner = space.measure, space.inner
    chains = _chains(space, cores)
    chain_of = [0] * len(rows)
    for number, positions in enumerate(chains):
        for i in positions:
            chain_of[i] = number

    def touch(these: list[int], those: list[int], shift: int) -> bool:
        these = facing(these, keys[those[0]] - shift, keys[those[-1]] - shift)
        if not these:
            return False
        for i in these[:: len(these) // 3 + 1]:  # most chains that touch do so all along
            at = bisect_left(those, keys[i] + shift, key=keys.__getitem__)
            for j in those[max(at - 2, 0) : at + 2]:
                if measure(vectors[i], vectors[j]) < inner:
                    return True
        those = facing(those, keys[these[0]] + shift, keys[these[-1]] + shift)
        return contact(space, referee, members(these), members(those)) is not None

    def facing(positions: list[int], first: int, last: int) -> list[int]:
        start = bisect_left(positions, first - REACH, key=keys.__getitem__)
        return positions[start : bisect_right(positions, last + REACH, key=keys.__getitem__)]

    def members(positions: list[int]) -> list[Member]:
        return [(vectors[i], rows[i]) for i in positions]

    forest = Forest(len(chains))
    find = forest.find
    for shift in (*cores.shifts, 0):
        for number, these in enumerate(chains):
            window = cores.window(keys[these[0]] + shift, keys[these[-1]] + shift)
            for other in set(chain_of[window.start if shift else these[0] : window.stop]):
                if find(other) != find(number) and touch(these, chains[other], shift):
                    forest.merge(number, other)
    return list(map(forest.roots().__getitem__, chain_of))


def _chains(space: Space, cores: Strips) -> list[list[int]]:
    """The positions, in ascending lists where each point is a neighbour of the one before."""
    keys, vectors, measure, inner = cores.keys, cores.vectors, space.measure, space.inner
    breaks = compress(count(1), map(ge, map(measure, vectors, vectors[1:]), repeat(inner)))
    chains: list[list[int]] = []
    growing: list[list[int]] = []
    for start, stop in pairwise([0, *breaks, len(vectors)] if vectors else []):
        growing = [positions for positions in growing if keys[positions[-1]] + REACH >= keys[start]]
        for positions in growing:
            if measure(vectors[positions[-1]], vectors[start]) < inner:
                positions.extend(range(start, stop))
                break
        else:
            chains.append(list(range(start, stop)))
            growing.append(chains[-1])
    return chains

"""The families of cases, in the order in which an audit runs them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from itertools import accumulate, product
from random import Random
from typing import TypeAlias

from refdbscan.testing import large, shapes
from refdbscan.testing.cases import Case
from refdbscan.testing.dice import Dice
from refdbscan.testing.fitting import Shape, draw, fit, roll, settle
from refdbscan.testing.named import SMOKE, VECTORS
from refdbscan.testing.scope import Scope

Source: TypeAlias = Callable[[Scope, Random, int], Iterable[Case | None]]

# Each small shape, and how many cases are drawn from it.
SHAPES: dict[Shape, int] = {
    shapes.sizes: 120,
    shapes.thresholds: 120,
    shapes.ties: 75,
    shapes.near_misses: 225,
    shapes.borders: 60,
    shapes.bridges: 120,
    shapes.thefts: 60,
    shapes.tails: 60,
    shapes.duplicates: 90,
    shapes.lattices: 120,
    shapes.scatter: 120,
    shapes.cells: 150,
    shapes.merges: 90,
    shapes.nests: 15,
    shapes.scales: 120,
    shapes.offsets: 120,
    shapes.extents: 150,
    shapes.clouds: 45,
}
# Each large shape, and its sizes: just past the powers of two and of ten where limits tend to lie.
LARGE: dict[Callable[[Dice, int], Case], tuple[int, ...]] = {
    large.pixels: (20, 33, 45, 50, 65, 80, 100, 130, 257, 300, 512),
    large.blobs: (64, 101, 128, 256, 300, 513, 1030),
    large.crowds: (40, 75, 140, 270, 530),
    large.hubs: (36, 70, 132, 258, 520, 1100),
    large.many_clusters: (70, 270, 530, 1040),
    large.medleys: (60, 96, 130, 200, 270, 530, 1024, 2060),
    large.long_chains: (70, 70, 140, 140, 270, 270, 520, 520, 3000),
}
LARGE_CASE = 600  # points, from which a plain implementation takes seconds
_RUNGS = (*range(1, 19), 20, 21, 24, 32, 33, 50, 64, 65, 100, 128)


@dataclass(frozen=True)
class Family:
    """Cases with one purpose. The `source` gives None for each that the scope has no room for."""

    name: str
    stage: str
    source: Source

    @property
    def missing(self) -> str:
        """What must be installed for this family to run, if anything."""
        try:
            if self.name == "hypothesis":
                import_module("hypothesis")
        except ImportError:
            return "Hypothesis is not installed: pip install hypothesis"
        return ""

    def cases(self, scope: Scope, seed: int, effort: int = 1) -> Iterable[Case | None]:
        """The cases, which depend on nothing but the arguments."""
        return self.source(scope, Random(f"{seed} {self.name}"), effort)


def name_of(function: Callable[..., object]) -> str:
    """The name of the family that a function makes."""
    return function.__name__.replace("_", "-")


def _fixed(cases: Iterable[Case], scope: Scope, random: Random) -> Iterator[Case | None]:
    """Each case in the fewest dimensions that hold it."""
    plain = roll(lambda _: 0, scope)
    for case in cases:
        dims = next((dims for dims in scope.dims if dims >= max(case.dims, plain.dims)), None)
        if case.points or not scope.min_points:
            dice = replace(plain, dims=dims or 0, below=random.randrange)
            yield fit(case, dice, scope) if dims else None


def smoke(scope: Scope, random: Random, effort: int) -> Iterator[Case | None]:
    """Two plain clusters and a noise point: does the implementation answer at all?"""
    return _fixed([SMOKE.but(row[: max(scope.dims)] for row in SMOKE.points)], scope, random)


def vectors(scope: Scope, random: Random, effort: int) -> Iterator[Case | None]:
    """The named cases of spec/vectors.json."""
    return _fixed((vector.case for vector in VECTORS), scope, random)


def tiny(scope: Scope, random: Random, effort: int) -> Iterator[Case | None]:
    """Every way to put up to 4 points on a short line, and up to 7 in sorted order."""
    lines = [row for n in range(1, 5) for row in product(range(4), repeat=n) if min(row) == 0]
    cases = [(row, m) for row in lines for m in range(1 + (len(row) > 3), len(row) + 1)]
    for n, gaps, min_pts in ((5, 3, (2, 3, 4)), (6, 2, (3, 4, 5)), (7, 2, (4, 5))):
        rows = (tuple(accumulate(each, initial=0)) for each in product(range(gaps), repeat=n - 1))
        cases += product(rows, min_pts)
    eps = 1.5 if scope.convention.ball == "open" or not scope.ties else 1
    return _fixed((Case.of(zip(row), eps, m) for row, m in cases), scope, random)


def _sampled(shape: Shape, scope: Scope, random: Random, effort: int) -> Iterator[Case | None]:
    for _ in range(SHAPES[shape] * effort):
        yield draw(shape, roll(random.randrange, scope), scope)


def reruns(scope: Scope, random: Random, effort: int) -> Iterator[Case | None]:
    """Nearly the same question again: nothing may be left over from the call before."""
    for _ in range(8 * effort):
        case = draw(shapes.scatter, roll(random.randrange, scope), scope)
        if case:
            *others, last = range(len(case))
            variants = [
                case.but(eps=case.eps * 0.5),
                case.but(min_pts=case.min_pts + 2),
                case.keep([last, *others]),
                case.keep([*others[:1] * len(others), last]),
                case.keep(others),
            ]
            for variant in variants:
                yield from (case, settle(variant, scope))


def _dimensions(scope: Scope, random: Random, effort: int) -> Iterator[Case | None]:
    """Climb one rung at a time, so that the audit can stop where a grid grows slow."""
    ends = min(scope.dims), max(scope.dims)
    for dims in (each for each in scope.dims if each in _RUNGS or each in ends):
        dice = replace(roll(random.randrange, scope), dims=dims)
        for shape in (shapes.dimensions, shapes.dimensions, shapes.scatter, shapes.cells) * effort:
            yield draw(shape, dice, scope)


def hypothesis(scope: Scope, random: Random, effort: int) -> Iterable[Case | None]:
    """Hypothesis steers every small shape, and favours the extremes of each choice."""
    from refdbscan.testing.search import search

    return search(scope, random.getrandbits(64), 200 * effort)


def _sized(
    shape: Callable[[Dice, int], Case], scope: Scope, random: Random, effort: int
) -> Iterator[Case | None]:
    sizes = [n for n in LARGE[shape] if n <= scope.most_points]
    if 16 <= scope.most_points < LARGE[shape][-1]:
        sizes.append(scope.most_points)
    for n in sorted(sizes * effort):
        dice = roll(random.randrange, scope, most_dims=5 if n < LARGE_CASE else 3)
        yield draw(partial(_at_size, shape, n), dice, scope)


def _at_size(shape: Callable[[Dice, int], Case], n: int, dice: Dice) -> Case:
    return shape(dice, n)


def _family(stage: str, named: Callable[..., object], source: Source) -> Family:
    return Family(name_of(named), stage, source)


FAMILIES = (
    _family("smoke", smoke, smoke),
    _family("vectors", vectors, vectors),
    _family("tiny", tiny, tiny),
    *(_family("search", shape, partial(_sampled, shape)) for shape in SHAPES),
    _family("search", reruns, reruns),
    _family("search", shapes.dimensions, _dimensions),
    _family("search", hypothesis, hypothesis),
    *(_family("large", shape, partial(_sized, shape)) for shape in LARGE),
)


def named(names: str | Iterable[str]) -> list[Family]:
    """The families with these names, or in the stages with these names."""
    wanted = [names] if isinstance(names, str) else list(names)
    known = dict.fromkeys(name for each in FAMILIES for name in (each.stage, each.name))
    for name in wanted:
        if name not in known:
            raise ValueError(f"unknown family {name!r}: choose from {', '.join(known)}")
    return [family for family in FAMILIES if family.name in wanted or family.stage in wanted]


def replayed(saved: Sequence[Case]) -> Family:
    """Saved cases as a family. They are asked as they are, or not at all."""

    def source(scope: Scope, random: Random, effort: int) -> Iterator[Case | None]:
        for case in saved:
            suits = case.metric in ("euclidean", scope.metric) and (
                scope.weights or not case.weights
            )
            weights = (case.weights or (1.0,) * len(case)) if scope.weights else None
            case = case.but(
                weights=weights, metric=scope.metric, p=scope.p, convention=scope.convention
            )
            yield case if suits and scope.admits(case) else None

    return Family("replay", "replay", source)

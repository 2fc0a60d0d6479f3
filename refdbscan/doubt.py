"""What holds however the borderline pairs are decided. See spec/numbers.md#refutation.

Every way to decide them gives facts that lie between two bounds: the *sure* facts, which need
no borderline pair, and the *possible* facts, which use every one that the labelling allows.
A labelling is refuted if it breaks a demand of the first or a limit of the second.
"""

from fractions import Fraction
from functools import cache
from itertools import filterfalse

from refdbscan import rules
from refdbscan.facts import NOT_CORE, Facts, Pair, Survey, gather
from refdbscan.forest import Forest
from refdbscan.labels import Labelling
from refdbscan.problem import Convention, Problem
from refdbscan.rounding import Rounding


class Doubt:
    """A problem's borderline pairs and weight sums, and the facts that hold in spite of them."""

    def __init__(self, problem: Problem, rounding: Rounding | None, survey: Survey) -> None:
        self.problem, self.rounding = problem, rounding
        slack = self.slack()
        firm = survey(problem.but(min_pts=problem.min_pts + slack), rounding)
        self.neighbours = cache(firm.graph.neighbours)  # the firm ones
        self.partners: dict[int, list[int]] = {}  # the borderline ones
        for p, q in firm.graph.borderline:
            self.partners.setdefault(p, []).append(q)
            self.partners.setdefault(q, []).append(p)

        # A partner of negative weight can unmake a core point, so ask for that much more at first.
        risk = -min(map(self._loss, self.partners if problem.weights else ()), default=0)
        if risk:
            firm = survey(problem.but(min_pts=problem.min_pts + slack + risk), rounding)
        close: list[int] = []
        if slack or risk:
            lax = survey(problem.but(min_pts=problem.min_pts - slack), rounding)
            close = [p for p in problem.rows if lax.is_core(p) and not firm.is_core(p)]
        cores = [p for p in close if self.least_density(p) >= problem.min_pts]
        self.sure = _grow(firm, cores, [(p, q) for p in cores for q in self.neighbours(p)])

        cluster = self.sure.cluster
        self.fragile = {p for p in (*close, *self.partners) if cluster[p] == NOT_CORE}
        self.sums = [p for p in close if p in self.fragile and self.slack(p)]
        pairs = ((p, q) for p, others in self.partners.items() for q in others if p < q)
        self.pairs = sorted((p, q) for p, q in pairs if not cluster[p] == cluster[q] != NOT_CORE)

    def breaches(self, labelling: Labelling, convention: Convention) -> rules.Breaches:
        """What is wrong with the labelling however the borderline pairs are decided."""
        labels, cores = labelling.labels, _Candidates(self, labelling, convention).narrowed()
        pairs = self.pairs + [(p, q) for p in cores for q in self.neighbours(p)]
        possible = _grow(self.sure, cores, [(p, q) for p, q in pairs if labels[p] == labels[q]])
        demands = rules.breaches(rules.Trial(self.sure, labelling, convention), rules.DEMANDS)
        return demands | rules.breaches(rules.Trial(possible, labelling, convention), rules.LIMITS)

    def around(self, p: int) -> list[int]:
        """Every point that may be p's neighbour."""
        return self.neighbours(p) + self.partners.get(p, [])

    def least_density(self, p: int) -> int | Fraction:
        """The least that correct code can make p's density."""
        firm = sum(self._weights(p, self.neighbours(p)))
        return firm + self._loss(p) - self.slack(p)

    def most_density(self, p: int, partners: list[int]) -> int | Fraction:
        """The most that correct code can make p's density, from these of its partners."""
        if not self.problem.weights:
            return (
                len(self.neighbours(p)) + len(partners) - (not self.problem.convention.counts_self)
            )
        gain = sum(max(weight, 0) for weight in self._weights(p, partners))
        return sum(self._weights(p, self.neighbours(p))) + gain + self.slack(p)

    def slack(self, p: int | None = None) -> int | Fraction:
        """How far float arithmetic may miss the sum of the weights around p, or any such sum."""
        weights = self.problem.weights
        if not weights or not self.rounding:
            return 0
        rounding = self.rounding.for_sums(self.problem)
        if rounding.sum_is_firm(
            set(weights.exact) if p is None else {weights.exact[q] for q in self.around(p)}
        ):
            return 0
        return rounding.tolerance * self.problem.min_pts

    def _loss(self, p: int) -> int | Fraction:
        return sum(min(weight, 0) for weight in self._weights(p, self.partners.get(p, [])))

    def _weights(self, p: int, rows: list[int]) -> list[int | Fraction]:
        return [self.problem.weight(q, around=p) for q in rows]


class _Candidates:
    """The points that rounding may have made core, if the labelling is to be valid."""

    def __init__(self, doubt: Doubt, labelling: Labelling, convention: Convention) -> None:
        self.doubt, self.labels, self.border = doubt, labelling.labels, convention.border
        claimed = doubt.fragile if labelling.core is None else doubt.fragile & labelling.core
        self.open = {p for p in claimed if self.labels[p] is not None}
        self.needed = set(labelling.core or ())  # those that cannot but be core

    def narrowed(self) -> list[int]:
        """Strike out candidates and mark the indispensable ones, until nothing changes."""
        doubt, labels, least = self.doubt, self.labels, self.doubt.problem.min_pts
        dense = (p for p in self.open if doubt.most_density(p, doubt.partners.get(p, [])) >= least)
        self.open = set(dense)
        pending = {p for p in self.open if any(labels[q] != labels[p] for q in doubt.around(p))}
        while pending:
            struck = {p for p in pending if not self._may_be_core(p)}
            self.open -= struck
            sponsors = map(self._sponsors, self._nearby(pending))
            needed = {each[0] for each in sponsors if len(each) == 1} - self.needed
            self.needed |= needed
            pending = self._nearby(struck | needed) & self.open
        return sorted(self.open)

    def _nearby(self, points: set[int]) -> set[int]:
        """What may lie around the fragile ones of these points, less the sure core points."""
        around = set().union(*map(self.doubt.around, points & self.doubt.fragile))
        return set(filterfalse(self.doubt.sure.is_core, around))

    def _sponsors(self, p: int) -> list[int]:
        """The possible core points that p may have its label from."""
        labels, sure = self.labels, self.doubt.sure.is_core
        around = [p] if self.border == "noise" else self.doubt.around(p)
        return [q for q in around if labels[q] == labels[p] and (q in self.open or sure(q))]

    def _may_be_core(self, p: int) -> bool:
        """A core point has enough neighbours, and every one of them has a label that it allows."""
        doubt = self.doubt
        if any(self._left_out(q) or self._rival(q, p) for q in doubt.neighbours(p)):
            return False
        partners = [q for q in doubt.partners.get(p, []) if self._may_count(q, p)]
        return doubt.most_density(p, partners) >= doubt.problem.min_pts

    def _may_count(self, q: int, p: int) -> bool:
        """May the core point p have its borderline partner q as a neighbour?"""
        doubt, problem = self.doubt, self.doubt.problem
        if self.labels[q] == self.labels[p] or self._left_out(q):
            return not self._left_out(q)
        if doubt.rounding and doubt.rounding.lopsided(problem, p, q):  # q need not see p in return
            if q not in self.needed or doubt.sure.is_core(q):
                return True
            others = [o for o in doubt.partners[q] if o != p and not self._left_out(o)]
            return doubt.most_density(q, others) >= problem.min_pts
        gain = max(problem.weight(p, around=q), 0)
        return not self._rival(q, p) and doubt.least_density(q) + gain < problem.min_pts

    def _left_out(self, q: int) -> bool:
        return self.labels[q] is None and self.border == "assigned"

    def _rival(self, q: int, p: int) -> bool:
        """Is q a core point with a label other than p's?"""
        return self.labels[q] != self.labels[p] and (q in self.needed or self.doubt.sure.is_core(q))


def _grow(facts: Facts, cores: list[int], pairs: list[Pair]) -> Facts:
    """The facts with more core points, and more pairs of neighbours."""
    if not cores and not pairs:
        return facts
    cluster = facts.cluster.copy()
    taken = set(cluster)
    unused = (number for number in range(len(cluster)) if number not in taken)
    for p, number in zip(cores, unused, strict=False):
        cluster[p] = number
    forest = Forest(len(cluster))
    holdings = [(p, number) for p, held in facts.claims.items() for number in held]
    for p, q in pairs:
        if cluster[p] != NOT_CORE != cluster[q]:
            forest.merge(cluster[p], cluster[q])
        elif cluster[p] != cluster[q]:
            holdings.append((p, cluster[q]) if cluster[p] == NOT_CORE else (q, cluster[p]))
    roots = forest.roots()
    return Facts(
        [NOT_CORE if number == NOT_CORE else roots[number] for number in cluster],
        gather((p, roots[number]) for p, number in holdings if cluster[p] == NOT_CORE),
        facts.graph,
    )

"""What holds however the borderline pairs are decided. See spec/numbers.md#refutation.

Every way to decide them gives facts that lie between two bounds: the `sure` facts, which need
no borderline pair, and the `possible` facts, which use every one that the labelling allows.
A labelling is refuted if it breaks a demand of the first or a limit of the second.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache

from refdbscan import rules
from refdbscan.exact import Number
from refdbscan.facts import NOT_CORE, Facts, Pair, Survey, gather
from refdbscan.forest import Forest
from refdbscan.labels import Labelling
from refdbscan.problem import Convention, Problem
from refdbscan.rounding import Rounding


class Doubt:
    """A problem's borderline pairs and weight sums, and the bounds that they set."""

    def __init__(self, problem: Problem, rounding: Rounding | None, survey: Survey) -> None:
        self.problem, self.rounding = problem, rounding
        self.sums: list[int] = []  # the points whose weight sum is borderline
        slack = self._slack()
        firm = survey(problem.but(min_pts=problem.min_pts + slack), rounding)
        self.partners: dict[int, list[int]] = {}
        for p, q in firm.graph.borderline:
            self.partners.setdefault(p, []).append(q)
            self.partners.setdefault(q, []).append(p)
        self.neighbours = cache(firm.graph.neighbours)

        # A borderline neighbour of negative weight can unmake a core point: ask for that much more.
        risk = -min((self._sum(p, self.partners[p], min) for p in self.partners), default=0)
        if risk:
            firm = survey(problem.but(min_pts=problem.min_pts + slack + risk), rounding)
        fragile = set(self.partners)
        if slack or risk:
            lax = survey(problem.but(min_pts=problem.min_pts - slack), rounding)
            fragile.update(filter(lax.is_core, problem.rows))
        self.fragile = sorted(p for p in fragile if not firm.is_core(p))
        promoted = [p for p in self.fragile if (slack or risk) and self._surely_core(p)]
        self.sure = _grow(firm, promoted, [(p, q) for p in promoted for q in self.neighbours(p)])
        cluster = self.sure.cluster  # a pair inside one sure cluster changes nothing
        self.pairs = sorted(
            (p, q)
            for p, others in self.partners.items()
            for q in others
            if p < q and not cluster[p] == cluster[q] != NOT_CORE
        )

    def breaches(self, labelling: Labelling, convention: Convention) -> rules.Breaches:
        """What is wrong with the labelling however the borderline pairs are decided."""
        sure = rules.Trial(self.sure, labelling, convention)
        possible = rules.Trial(self._possible(labelling, convention), labelling, convention)
        return rules.breaches(sure, rules.DEMANDS) | rules.breaches(possible, rules.LIMITS)

    def _possible(self, labelling: Labelling, convention: Convention) -> Facts:
        """The most that can be core and connected, if this labelling is to be valid."""
        labels = labelling.labels
        cores = [
            p
            for p in self.fragile
            if not self.sure.is_core(p) and self._may_be_core(p, labelling, convention)
        ]
        pairs = self.pairs + [(p, q) for p in cores for q in self.neighbours(p)]
        return _grow(self.sure, cores, [(p, q) for p, q in pairs if labels[p] == labels[q]])

    def _surely_core(self, p: int) -> bool:
        partners = self.partners.get(p, [])
        least = self._sum(p, self.neighbours(p)) + self._sum(p, partners, min)
        slack = self._slack(self.neighbours(p) + partners)
        if slack and abs(least - self.problem.min_pts) <= slack:
            self.sums.append(p)
            return False
        return least >= self.problem.min_pts

    def _may_be_core(self, p: int, labelling: Labelling, convention: Convention) -> bool:
        """A core point is labelled, and passes its label on to its neighbours."""
        labels = labelling.labels
        if labels[p] is None or (labelling.core is not None and p not in labelling.core):
            return False

        def left_out(q: int) -> bool:
            return labels[q] is None and convention.border == "assigned"

        firm = self.neighbours(p)
        if any(left_out(q) or (self.sure.is_core(q) and labels[q] != labels[p]) for q in firm):
            return False
        partners = [q for q in self.partners.get(p, []) if not left_out(q)]
        most = self._sum(p, firm) + self._sum(p, partners, max)
        return most >= self.problem.min_pts - self._slack(firm + partners)

    def _sum(
        self, p: int, rows: list[int], clip: Callable[..., int | Fraction] | None = None
    ) -> int | Fraction:
        """What these rows add to p's density; with `min` or `max`, the least or most they can."""
        weights = (self.problem.weight(q, around=p) for q in rows)
        return sum(clip(weight, 0) if clip else weight for weight in weights)

    def _slack(self, rows: Iterable[int] | None = None) -> int | Fraction:
        """How far float arithmetic may miss the sum of these rows' weights, or of any rows'."""
        column = self.problem.weights
        if column is None or self.rounding is None:
            return 0
        weights: set[Number] = (
            set(column.exact) if rows is None else {column.exact[q] for q in rows}
        )
        if self.rounding.sum_is_firm(list(weights)):
            return 0
        return self.rounding.tolerance * self.problem.min_pts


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
    for pair in pairs:
        p, q = sorted(pair, key=cluster.__getitem__)
        if cluster[p] != NOT_CORE:
            forest.merge(cluster[p], cluster[q])
        elif cluster[q] != NOT_CORE:
            holdings.append((p, cluster[q]))
    roots = forest.roots()
    return Facts(
        [NOT_CORE if number == NOT_CORE else roots[number] for number in cluster],
        gather((p, roots[number]) for p, number in holdings if cluster[p] == NOT_CORE),
        facts.graph,
    )

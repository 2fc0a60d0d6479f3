"""The executable specification of DBSCAN, and the judge of everyone else's."""

from refdbscan import definitions, textbook
from refdbscan.clustering import Clustering, dbscan
from refdbscan.explanations import Explanation, explain
from refdbscan.facts import Kind
from refdbscan.kdistance import KDistances, kdist
from refdbscan.problem import Convention, Problem
from refdbscan.report import Report, Verdict
from refdbscan.verifier import verify

__all__ = [
    "Clustering",
    "Convention",
    "Explanation",
    "KDistances",
    "Kind",
    "Problem",
    "Report",
    "Verdict",
    "dbscan",
    "definitions",
    "explain",
    "kdist",
    "textbook",
    "verify",
]

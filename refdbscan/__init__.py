"""The executable specification of DBSCAN, and the judge of everyone else's."""

from refdbscan import definitions, textbook
from refdbscan.clustering import Clustering, dbscan
from refdbscan.facts import Kind
from refdbscan.problem import Convention, Problem
from refdbscan.report import Report, Verdict
from refdbscan.verifier import verify

__all__ = [
    "Clustering",
    "Convention",
    "Kind",
    "Problem",
    "Report",
    "Verdict",
    "dbscan",
    "definitions",
    "textbook",
    "verify",
]

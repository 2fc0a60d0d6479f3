"""Test a DBSCAN, in any language. See spec/guide/audit.md.

Only `strategies` needs Hypothesis, and only `conformance_tests` needs pytest.
"""

from refdbscan.testing.answers import Answer, NotStarted
from refdbscan.testing.assertions import assert_conforms, assert_valid, conformance_tests
from refdbscan.testing.attempts import Outcome
from refdbscan.testing.auditor import audit
from refdbscan.testing.cases import Case
from refdbscan.testing.failures import Failure
from refdbscan.testing.scorecard import Scorecard

__all__ = [
    "Answer",
    "Case",
    "Failure",
    "NotStarted",
    "Outcome",
    "Scorecard",
    "assert_conforms",
    "assert_valid",
    "audit",
    "conformance_tests",
]

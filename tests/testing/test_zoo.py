"""Test the tester: every wrong DBSCAN is caught, and no right one is accused.

REFDBSCAN_SEEDS=10 runs the long tests on ten seeds; with -s they print their figures.
"""

import functools
import os
import statistics

import pytest

from refdbscan.testing import audit, catalogue
from tests.testing.right import RIGHT, quadratic
from tests.testing.wrong import WRONG

pytestmark = pytest.mark.long
each_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("REFDBSCAN_SEEDS", 1))))


@pytest.fixture(autouse=True)
def _draw_each_family_once(monkeypatch):
    cases = catalogue.Family.cases
    monkeypatch.setattr(catalogue.Family, "cases", functools.cache(lambda *key: list(cases(*key))))


@each_seed
def test_no_right_implementation_is_accused(seed):
    assert len(RIGHT) >= 6
    for implementation in RIGHT:
        card = audit(implementation, seed=seed)
        assert card.ok, card
        assert {score.outcome for score in card.families.values()} == {"passed"}


@each_seed
def test_every_wrong_implementation_is_caught_without_the_vectors(seed):
    assert len(WRONG) >= 40
    options = {"seed": seed, "skip": "vectors", "fail_fast": True, "shrink_time": 0.3}
    cards = [audit(implementation, **options) for implementation in WRONG]
    assert [card.name for card in cards if card.ok] == []
    sizes = [len(card.failures[0].case) for card in cards]
    print(f"seed {seed}: {len(sizes)} caught, median {statistics.median(sizes)} points")
    assert statistics.median(sizes) <= 5


def test_a_tutorial_implementation_finishes_and_passes():
    assert audit(quadratic).ok

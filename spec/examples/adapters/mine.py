"""A DBSCAN in Python needs no adapter. Here are two to try the auditor on."""

from collections import Counter

import refdbscan


def right(points, eps, min_pts):
    return refdbscan.dbscan(points, eps, min_pts).labels


def tidy(points, eps, min_pts):
    """Wrong: it erases a cluster that is left with fewer than min_pts points."""
    labels = right(points, eps, min_pts)
    sizes = Counter(labels)
    return [label if sizes[label] >= min_pts else -1 for label in labels]

"""`python -m tests.benchmarks [TABLE ...] [--seed N]`: the tables of spec/guide/speed.md."""

import argparse
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from itertools import repeat
from pathlib import Path

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.metrics import pairwise_distances

from refdbscan import dbscan, verify
from tests.benchmarks import workloads


def race(*runners):
    """The best time of each, taking turns: 3 rounds at least, and more within 2 seconds."""
    best, start, rounds = [math.inf] * len(runners), time.perf_counter(), 0
    while rounds < 3 or (time.perf_counter() - start < 2 and rounds < 200):
        rounds += 1
        for place, runner in enumerate(runners):
            before = time.perf_counter()
            runner()
            best[place] = min(best[place], time.perf_counter() - before)
    return best


def judging(points, eps, min_pts, **options):
    """A function that verifies a right answer."""
    labels = np.array(dbscan(points, eps, min_pts, **options).labels)
    assert verify(points, labels, eps, min_pts, **options).verdict == "valid"
    return lambda: verify(points, labels, eps, min_pts, **options)


def fitting(points, eps, min_pts, **options):
    return lambda: DBSCAN(eps=eps, min_samples=min_pts, **options).fit(points)


def against_scikit_learn(rng, catalogue):
    yield "Workload", "scikit-learn", "`verify`", "Speed"
    ratios = []
    for name, make in catalogue.items():
        workload = make(rng)
        theirs, ours = race(fitting(*workload), judging(*workload))
        ratios.append(theirs / ours)
        yield name, f"{theirs * 1e3:,.1f} ms", f"{ours * 1e3:,.1f} ms", f"{ratios[-1]:.2f}×"
    yield "Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}×"


def targets(rng):
    return against_scikit_learn(rng, workloads.TARGETS)


def others(rng):
    return against_scikit_learn(rng, workloads.OTHERS)


def scaling(rng):
    yield "Shape", "20,000 points", "200,000 points", "Ratio"
    for name, make in workloads.STRESSES.items():
        small, large = race(*(judging(make(rng, size), 1, 5) for size in (20_000, 200_000)))
        yield name, f"{small * 1e3:,.0f} ms", f"{large * 1e3:,.0f} ms", f"{large / small:.1f}"


def metrics(rng):
    yield "Time over Euclidean", "Manhattan", "Chebyshev", "Great-circle", "Weighted"
    for name in ("50,000 points, rings and a blob", "100,000 uniform points, 4 neighbours"):
        points, eps, min_pts = workloads.TARGETS[name](rng)
        base, *times = race(
            judging(points, eps, min_pts),
            judging(points, eps, min_pts, metric="manhattan"),
            judging(points, eps, min_pts, metric="chebyshev"),
            judging(points * [1, 1.5] + [48, 2], eps * 111.2, min_pts, metric="great-circle"),
            judging(points, eps, min_pts, weights=rng.uniform(0.5, 1.5, len(points))),
        )
        yield name, *(f"{each / base:.1f}" for each in times)


def half_scan(points):
    rows = list(map(tuple, points.tolist()))
    return lambda: [deque(map(math.dist, repeat(a), rows[:i]), 0) for i, a in enumerate(rows)]


def dimensions(rng):
    yield "2,000 points in 10 blobs", "Speed over a scan", "Speed over scikit-learn"
    for dims in (8, 32, 128, 384):
        points = workloads.blobs(rng, 2_000, dims, 10, spread=4)
        for metric in ("euclidean", "cosine"):
            tenth = np.sort(pairwise_distances(points, metric=metric))[:, 9]
            eps = float(np.quantile(tenth, 0.8)) * 1.0001  # four points in five are core
            ours, scan, theirs = race(
                judging(points, eps, 10, metric=metric),
                half_scan(points),
                fitting(points, eps, 10, metric=metric),
            )
            yield f"{dims}-D, {metric}", f"{scan / ours:.1f}×", f"{theirs / ours:.2f}×"


def failures(rng):
    yield "Time over a valid verdict", "Verdict", "With witnesses", "And hints"
    rings, tenths = workloads.rings(rng, 200_000, 0.01), workloads.tenths(rng)
    right = np.array(dbscan(*rings).labels)
    piles = [[9, 0]] * 5 + [[9, 0.01 + 1e-15]] * 5
    tied = np.vstack([rings[0], piles]), *rings[1:]
    cases = {
        "one point wrong": (rings, np.r_[999, right[1:]]),
        "clusters cut in two": (rings, np.where((right >= 0) & (rings[0][:, 0] > 0), 99, right)),
        "all clusters merged": (rings, np.minimum(right, 0)),
        "random labels": (rings, rng.integers(-1, 5, len(right))),
        "min_pts off by one": (rings, np.array(dbscan(rings[0], rings[1], 11).labels)),
        "one near tie decided wrongly": (tied, np.r_[right, 9999 + np.zeros(10, int)]),
        "near ties everywhere": (tenths, fitting(tenths[0] * 10, 2.01, 7)().labels_),
    }
    for name, ((points, eps, min_pts), labels) in cases.items():

        def judge(points=points, labels=labels, eps=eps, min_pts=min_pts):
            return verify(points, labels, eps, min_pts)

        base, bare, hinted = race(judging(points, eps, min_pts), judge, lambda: judge().hints)
        yield name, judge().verdict, f"{bare / base:.1f}", f"{hinted / base:.1f}"


SCRIPT = """
import sys, numpy, sklearn.cluster
sklearn.cluster.DBSCAN(eps=0.1, min_samples=10).fit(numpy.loadtxt(sys.argv[1], delimiter=","))
"""
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def command_line(rng):
    yield "`refdbscan verify`, as a whole process", "Result"
    with tempfile.TemporaryDirectory() as folder:
        table, labels = Path(folder, "points.csv"), Path(folder, "labels.txt")

        def saved(points, eps, min_pts):
            np.savetxt(table, points, "%.17g", ",")
            np.savetxt(labels, dbscan(points, eps, min_pts).labels, "%d")
            return "-m", "refdbscan", "verify", table, labels, "--eps", eps, "--min-pts", min_pts

        command = saved(*workloads.rings(rng, 2_500, 0.1))
        ours, theirs = race(lambda: python(*command), lambda: python("-c", SCRIPT, table))
        yield "2,500 points: speed over a scikit-learn script", f"{theirs / ours:.1f}×"
        million = workloads.rings(rng, 1_000_000, 0.004)
        command = saved(*million)
        whole, inner = race(lambda: python(*command), judging(*million))
        yield "1,000,000 points: time over `verify()`", f"{whole / inner:.2f}"
        for eps in (1e-15, 0.0012, 0.004, 10):
            peak = python("-c", PEAK, sys.executable, *saved(million[0], eps, 10))
            yield f"1,000,000 points, ε = {eps}: peak memory", f"{int(peak)} MiB"


def exploring(rng):
    yield "100,000 points, as a whole process", "Time over `cluster`"
    with tempfile.TemporaryDirectory() as folder:
        table, picture = Path(folder, "points.csv"), Path(folder, "picture.svg")
        np.savetxt(table, workloads.blobs(rng, 100_000, 2, 3, spread=3), "%.6f", ",")
        commands = [
            "cluster --eps 0.06 --min-pts 10",
            "cluster --eps 0.06 --min-pts 10 --svg",
            "explain --eps 0.06 --min-pts 10 --point 0 --to 1 --svg",
            "kdist --min-pts 10 --svg",
            "kdist --min-pts 50 --svg",
        ]

        def running(command):
            name, *options = command.split()
            options += [picture] * ("--svg" in options)
            return lambda: python("-m", "refdbscan", name, table, *options)

        base, *times = race(*map(running, commands))
        for command, taken in zip(commands[1:], times, strict=True):
            yield f"`{command}`", f"{taken / base:.1f}"


TABLES = {
    table.__name__: table
    for table in (targets, others, scaling, metrics, dimensions, failures, command_line, exploring)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; all by default")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for name in args.tables or TABLES:
        for place, row in enumerate(TABLES[name](np.random.default_rng(args.seed))):
            print("|", " | ".join(row), "|" + ("\n" + "|---" * len(row) + "|") * (place == 0))
        print(flush=True)

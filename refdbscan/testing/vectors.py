"""Cases with their whole sets of valid answers, as JSON. See spec/vectors.md."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

from refdbscan.facts import Kind
from refdbscan.problem import Convention, Problem
from refdbscan.testing.cases import Case
from refdbscan.testing.named import VECTORS, Vector
from refdbscan.testing.scope import Scope

FORMAT = 1


def dumps(vectors: Iterable[Vector] = VECTORS) -> str:
    """The text of a vectors file, with one vector on each line."""
    lines = ",\n".join(json.dumps(describe(vector), ensure_ascii=False) for vector in vectors)
    return f'{{"format": {FORMAT}, "vectors": [\n{lines}\n]}}\n'


def describe(vector: Vector) -> dict[str, Any]:
    """A vector and its answers as plain data."""
    case, result = vector.case, vector.case.solve()
    rows = {kind: [p for p, each in enumerate(result.kinds) if each is kind] for kind in Kind}
    clusters: dict[int, list[int]] = {}
    for p in rows[Kind.CORE]:
        clusters.setdefault(result.labels[p], []).append(p)
    terms = case.terms
    if "convention" in terms:
        terms["convention"] = asdict(case.convention)
    if "p" in terms:
        terms["p"] = str(case.p)  # JSON has no infinity
    scope = Scope(metric=case.metric, p=case.p, min_points=0, max_points=max(len(case), 1))
    return {
        "name": vector.name,
        "purpose": vector.purpose,
        "points": case.rows(),
        "eps": case.eps,
        "min_pts": case.min_pts,
        **terms,
        "ties": bool(replace(scope, ties=False).doubts(case)),
        "float32": replace(scope, float32=True, dims=(2, case.dims or 2)).admits(case),
        "clusters": list(clusters.values()),
        "borders": [{"point": p, "clusters": result.choices(p)} for p in rows[Kind.BORDER]],
        "noise": rows[Kind.NOISE],
        "labels": result.labels,
    }


def load(path: str | PathLike[str]) -> list[Vector]:
    """The vectors in a file. Its answers are not read: they are worked out afresh."""
    try:
        data = json.loads(Path(path).read_text(encoding="utf-8"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
    if not isinstance(data, dict) or not isinstance(data.get("vectors"), list):
        raise ValueError(f"{path} has no list of vectors")
    if data.get("format") != FORMAT:
        raise ValueError(f"{path} has format {data.get('format')!r}, and only {FORMAT} is known")
    vectors = []
    for place, entry in enumerate(data["vectors"]):
        try:
            vectors.append(_read(entry))
        except KeyError as error:
            raise ValueError(f"{path}: vector {place} has no {error}") from None
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path}: vector {place}: {error}") from None
    return vectors


def _read(entry: dict[str, Any]) -> Vector:
    terms: dict[str, Any] = {name: entry[name] for name in ("weights", "metric") if name in entry}
    terms["p"] = float(entry["p"]) if "p" in entry else None
    terms["convention"] = Convention(**entry.get("convention", {}))
    problem = Problem(entry["points"], entry["eps"], entry["min_pts"], **terms)
    case = Case.of(entry["points"], entry["eps"], int(problem.min_pts), **terms)
    return Vector(str(entry["name"]), str(entry.get("purpose", "")), case)

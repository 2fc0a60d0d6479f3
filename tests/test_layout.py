"""Imports run one way, in the order that spec/guide/contributing.md gives."""

import ast
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCES = sorted((ROOT / "refdbscan").rglob("*.py"))


def imports(source):
    for node in ast.walk(ast.parse(source.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def part(source):
    return source.relative_to(ROOT / "refdbscan").parts[0].removesuffix(".py")


def test_each_part_imports_only_from_those_before_it():
    table = re.findall(
        r"^\| (`.*?) \|", (ROOT / "spec/guide/contributing.md").read_text("utf-8"), re.M
    )
    order = [*re.findall(r"`(\w+)/?`", " ".join(table)), "__init__", "__main__"]
    for source in SOURCES:
        allowed = order[: order.index(part(source)) + 1]
        assert {name[1] for name in imports(source) if name[0] == "refdbscan"} <= set(allowed), (
            source
        )


def test_only_the_auditor_goes_beyond_the_standard_library():
    for source in SOURCES:
        extras = {"hypothesis", "pytest"} if part(source) == "testing" else set()
        foreign = {name[0] for name in imports(source)} - sys.stdlib_module_names - {"refdbscan"}
        assert foreign <= extras, source

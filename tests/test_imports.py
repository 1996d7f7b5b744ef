"""Each package imports only what the architecture allows it, and SQL stays in the packages that may hold it."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
NUMERIC = ["text", "graph", "lda", "aspects", "mentions", "themes", "stars", "transfer"]
# Beside these, every package may import `errors`, `rows` and `runtime`.
ALLOWED = {
    "runtime": set(),
    "readers": set(),
    **{name: set(NUMERIC[:place]) for place, name in enumerate(NUMERIC)},
    "store": {"sql"},
    "rank": {*NUMERIC, "store", "sql"},
    "insights": {*NUMERIC, "rank", "store", "sql"},
    "report": {*NUMERIC, "rank", "insights", "store", "sql"},
    "export": {"insights", "store"},
    "pipeline": {*NUMERIC, "readers", "rank", "insights", "store"},
    "api": {*NUMERIC, "readers", "rank", "insights", "report", "export", "pipeline", "store"},
    "cli": {"api"},
}
WITHOUT_SQL = [*NUMERIC, "pipeline", "api", "runtime"]


def modules(package):
    found = sorted((ROOT / ("cli" if package == "cli" else f"graphaspect/{package}")).rglob("*.py"))
    assert found
    return found


def imported(file):
    """The dotted names that a file imports from graphaspect, within functions too."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{file} has a relative import"
            names = [".".join(filter(None, [getattr(node, "module", ""), alias.name])) for alias in node.names]
            yield from (name.removeprefix("graphaspect.") for name in names if name.startswith("graphaspect."))


def test_every_package_has_a_rule_and_no_module_lies_loose():
    found = {path.name for path in (ROOT / "graphaspect").iterdir() if path.suffix == ".py" or any(path.glob("*.py"))}
    assert found == {*ALLOWED, "__init__.py", "errors.py", "rows.py"} - {"cli"}


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_what_lies_below_it(package):
    shared = (
        {"Rows", "GraphAspectError", "Store", "runtime.interrupts"}
        if package == "cli"
        else {"errors", "rows", "runtime"}
    )
    allowed = tuple(f"{name}." for name in {package, *shared, *ALLOWED[package]})
    strays = [
        (file.name, name) for file in modules(package) for name in imported(file) if not f"{name}.".startswith(allowed)
    ]
    assert not strays


@pytest.mark.parametrize("package", WITHOUT_SQL)
def test_a_package_that_computes_or_orders_steps_holds_no_sql(package):
    assert not [file.name for file in modules(package) if re.search(r"_internal\.|\bSELECT\b", file.read_text("utf-8"))]


def test_no_step_leaves_a_named_table_or_variable_for_another():
    files = [*ROOT.glob("sql/**/*.sql"), *ROOT.glob("graphaspect/**/*.py")]
    hidden = re.compile(r"getvariable|SET VARIABLE|TEMP (TABLE|VIEW) \w")
    assert not [file.name for file in files if hidden.search(file.read_text("utf-8"))]

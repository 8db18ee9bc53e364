"""The engines' plans for typical models grow in step with the rows."""

import re

import pytest
from tests.engines.marks import without_jvm
from tests.engines.workload import CHECKS, TABLE, load_rows

from assay.runtime.macros import render

pytestmark = [pytest.mark.engines, pytest.mark.only_on("postgres", "spark", "trino")]

ROWS = 20_000
SHARES = {"train": 0.75, "test": 0.25}
ACROSS_ROWS = [
    {"name": "one_code", "unique": ["code"]},
    {"name": "rising", "column": "reading", "increasing": True, "within": ["site"]},
    {"name": "listed", "column": "code", "in_table": TABLE},
]
OPERATIONS = {
    "sample": ("sample", {"share": 0.1, "by": ["site"], "key": "id"}),
    "sample_without_strata": ("sample", {"n": 100, "key": "id"}),
    "split": ("split", {"shares": SHARES, "by": ["site", "shift"], "key": "id"}),
    "split_by_bins": ("split", {"shares": SHARES, "bins": {"id": 4}, "key": "id"}),
    "split_by_group": ("split", {"shares": SHARES, "by": ["site"], "group": "code"}),
    "folds": ("folds", {"k": 5, "by": ["site"], "key": ["code", "id"]}),
    "check": ("check", {"checks": CHECKS + ACROSS_ROWS, "key": "id"}),
    "check_summary": ("check_summary", {"checks": CHECKS, "by": ["site"]}),
    "rollup": ("rollup", {"rates": ["ok"], "means": ["reading"], "by": ["site", "shift"]}),
    "rollup_by_unit": ("rollup", {"rates": ["ok"], "by": ["site"], "unit": "code"}),
}
ON_JVM = ["split", "split_by_bins", "check", "rollup_by_unit"]


@pytest.fixture(scope="module")
def loaded(engine):
    load_rows(engine, ROWS)
    return engine


def _postgres_constants(node):
    """The number of rows in each list of constants below a node."""
    if node["Node Type"] == "Values Scan":
        yield node["Actual Rows"]
    for child in node.get("Plans", []):
        yield from _postgres_constants(child)


def _postgres_pairs(node):
    """For each nested loop, how many times more rows it compared than its larger side holds."""
    children = node.get("Plans", [])
    if node["Node Type"] == "Nested Loop":
        outer, inner = (c for c in children if c["Parent Relationship"] in ("Outer", "Inner"))
        # A loop over a few constants only repeats each row.
        is_constant = inner["Actual Rows"] in _postgres_constants(inner)
        if not is_constant and max(outer["Actual Rows"], inner["Actual Rows"]) >= ROWS / 4:
            yield min(inner["Actual Loops"] / node["Actual Loops"], inner["Actual Rows"])
    for child in children:
        yield from _postgres_pairs(child)


def _spark_children(node):
    if node.nodeName() == "AdaptiveSparkPlan":
        return [node.executedPlan()]
    if "QueryStage" in node.nodeName():
        return [node.plan()]
    lists = node.children(), node.subqueries()
    return [items.apply(i) for items in lists for i in range(items.size())]


def _spark_gathered(node):
    """How many rows each shuffle to a single partition moved, unless a LIMIT bounds them."""
    if (
        node.nodeName() == "Exchange"
        and "SinglePartition" in node.outputPartitioning().toString()
        and "LocalLimit" not in node.child().treeString().splitlines()[0]
    ):
        yield node.metrics().apply("shuffleRecordsWritten").value()
    for child in _spark_children(node):
        yield from _spark_gathered(child)


def _trino_products(plan):
    """How many rows each join without an equality gave."""
    return map(int, re.findall(r"CrossJoin\[.*?Output: (\d+) row", plan, re.DOTALL))


def bottleneck(engine, sql):
    """Whether a query, when run, joins the rows by nested loop or brings them to one partition."""
    if engine.name == "postgres":
        [[[explained]]] = engine.query(f"explain (analyze, timing off, format json) {sql}")[1]
        # A loop against a single row, such as a total, is no more than a scan.
        return max(_postgres_pairs(explained["Plan"]), default=0) > 1
    if engine.name == "trino":
        [[explained]] = engine.query(f"explain analyze {sql}")[1]
        return max(_trino_products(explained), default=0) > 4 * ROWS
    execution = engine.session.sql(sql)._jdf.queryExecution()
    execution.toRdd().count()
    return max(_spark_gathered(execution.executedPlan()), default=0) >= ROWS / 4


def test_a_bottleneck_is_seen(loaded):
    sql = f"""
        select row_number() over (order by a.reading) from {TABLE} as a
        join (select distinct site from {TABLE}) as b on a.site is not distinct from b.site"""
    assert bottleneck(loaded, sql)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name in ON_JVM else [without_jvm]) for name in OPERATIONS],
)
def test_no_bottleneck(loaded, name):
    macro, arguments = OPERATIONS[name]
    assert not bottleneck(loaded, render(macro, TABLE, dialect=loaded.name, **arguments))

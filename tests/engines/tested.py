"""A project with dbt tests of every sort on dirtied rows, and the rows that each must flag.

Its dbt_utils and dbt_expectations only declare their tests. To run the real packages instead, and
hold the counts against theirs, set DBT_PACKAGES to a folder that has both.
"""

import os
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
from tests.engines.project import Project

DECLARATION = "{% test NAME(model) %}{% do kwargs %}select 1 where false{% endtest %}"
REAL_PACKAGES = os.environ.get("DBT_PACKAGES")


def order(i):
    return {
        "id": {40: 39, 41: None}.get(i, i),
        "line": i + (i > 30),
        "customer": None if i == 7 else 99 if i % 17 == 0 else i % 5,
        "code": None if i in (3, 4) else "x1" if i in (20, 21, 50) else f"c{i}",
        "status": {5: "lost", 6: None, 25: "lost", 9: " "}.get(i, ["new", "paid"][i % 2]),
        "amount": {8: None, 12: 500, 13: -1, 44: 100}.get(i, 10 + i % 7),
        "total": 11 + i % 7 - (i == 33),
        "raw_note": None if i % 19 == 0 else "fine",
    }


ROWS = [order(i) for i in range(1, 61)]


def repeated(*columns, among=lambda row: True):
    counts = Counter(tuple(row[c] for c in columns) for row in ROWS if among(row))
    return lambda row: among(row) and counts[tuple(row[c] for c in columns)] > 1


def known(column, fails):
    return lambda row: row[column] is not None and fails(row[column])


def after(fails, among=lambda row: True):
    seen = [row for row in ROWS if among(row)]
    failing = [new for old, new in pairwise(seen) if fails(old, new)]
    return lambda row: row in failing


U, X = "dbt_utils.", "dbt_expectations.expect_"
V = X + "column_values_to_"
# Each name has the test, its column, its arguments, and which rows fail it.
TESTS = {
    "has_amount": ("not_null", "AMOUNT", {}, lambda r: r["amount"] is None),
    "one_id": ("unique", "id", {}, repeated("id", among=known("id", bool))),
    "has_id": ("not_null", "id", {}, lambda r: r["id"] is None),
    "one_code": ("unique", "code", {}, repeated("code", among=known("code", bool))),
    "one_early_code": (
        "unique",
        "upper(code)",
        {"where": "line < {{ var('early') }}"},
        repeated("code", among=lambda r: r["code"] and r["line"] < 30),
    ),
    "status": (
        "accepted_values",
        "status",
        {"values": "{{ var('statuses') }}"},
        known("status", lambda s: s not in ("new", "paid")),
    ),
    "buyer": (
        "relationships",
        "customer",
        {"to": "ref('customers')", "field": "id"},
        known("customer", lambda c: c == 99),
    ),
    "range": (
        U + "accepted_range",
        "amount",
        {"min_value": 0, "max_value": "var('most')", "inclusive": False},
        known("amount", lambda a: not 0 < a < 100),
    ),
    "adds_up": (
        U + "expression_is_true",
        None,
        {"expression": "total = amount + {{ var('tax', 1) }}"},
        lambda r: r["amount"] is not None and r["total"] != r["amount"] + 1,
    ),
    "not_lost": (
        U + "not_accepted_values",
        "status",
        {"values": ["lost"]},
        lambda r: r["status"] == "lost",
    ),
    "not_blank": (U + "not_empty_string", "status", {}, lambda r: r["status"] == " "),
    "one_pair": (
        U + "unique_combination_of_columns",
        None,
        {"combination_of_columns": ["code", "status"]},
        repeated("code", "status"),
    ),
    "good_buyer": (
        U + "relationships_where",
        "customer",
        {"to": "ref('customers')", "field": "id", "from_condition": "line < 20"}
        | {"to_condition": "id <> 4"},
        lambda r: r["line"] < 20 and r["customer"] in (4, 99),
    ),
    "no_gap": (U + "sequential_values", "line", {}, lambda r: r["line"] == 32),
    "adjoining": (
        U + "mutually_exclusive_ranges",
        None,
        {"lower_bound_column": "line", "upper_bound_column": "line + 1", "gaps": "not_allowed"},
        lambda r: r["line"] == 30,
    ),
    "in_set": (
        V + "be_in_set",
        "status",
        {"value_set": ["new", "paid"], "row_condition": "line < 20"},
        lambda r: r["line"] < 20 and r["status"] not in ("new", "paid"),
    ),
    "not_in_set": (
        V + "not_be_in_set",
        "amount",
        {"value_set": [500, -1], "quote_values": False},
        lambda r: r["amount"] in (500, -1),
    ),
    "between": (V + "be_between", "amount", {"max_value": 100}, lambda r: r["amount"] == 500),
    "given": (V + "not_be_null", "code", {}, lambda r: r["code"] is None),
    "absent": (V + "be_null", "code", {"row_condition": "line < 5"}, lambda r: r["line"] < 3),
    "single": (V + "be_unique", "code", {}, repeated("code", among=known("code", bool))),
    "rising": (
        V + "be_increasing",
        "total",
        {"sort_column": "line", "row_condition": "line < 20"},
        after(lambda old, new: new["total"] <= old["total"], lambda r: r["line"] < 20),
    ),
    "pattern": (
        V + "match_regex",
        "code",
        {"regex": "^c[0-9]+", "row_condition": "code is not null"},
        known("code", lambda c: not re.match("c[0-9]+", c)),
    ),
    "unlike": (
        V + "not_match_like_pattern_list",
        "code",
        {"like_pattern_list": ["x%", "%9"], "match_on": "all"},
        known("code", lambda c: c[0] == "x" or c[-1] == "9"),
    ),
    "short": (
        X + "column_value_lengths_to_be_between",
        "status",
        {"min_value": 2, "max_value": 4},
        lambda r: r["status"] == " ",
    ),
    "greater": (
        X + "column_pair_values_A_to_be_greater_than_B",
        None,
        {"column_A": "total", "column_B": "amount"},
        lambda r: r["amount"] is not None and r["total"] <= r["amount"],
    ),
    "compound": (
        X + "compound_columns_to_be_unique",
        None,
        {"column_list": ["code", "status"], "ignore_row_if": "any_value_is_missing"},
        repeated("code", "status", among=lambda r: r["code"] and r["status"]),
    ),
    "different": (
        X + "select_column_values_to_be_unique_within_record",
        None,
        {"column_list": ["total", "amount"]},
        lambda r: r["amount"] in (None, r["total"]),
    ),
}
LEFT_OUT = {
    "varies": (U + "not_constant", "amount", {}, "not about single rows"),
    "small_sum": (
        U + "expression_is_true",
        None,
        {"expression": "(select 1) = 1 or random() < 2"},
        "no stable answer",
    ),
    "shipped": (
        "relationships",
        "line",
        {"to": "ref('later')", "field": "line"},
        "depends_on: [later]",
    ),
}
FAILS = {name: fails for name, (*_, fails) in TESTS.items()}
FAILS["source_not_null_raw_lines_raw_note"] = lambda row: row["raw_note"] is None
FAILS["not_null_lines_customer"] = lambda row: row["customer"] is None

STUDY = {"model": "orders", "key": "id"}
STUDY["dbt_tests"] = [
    "orders",
    {"model": "lines", True: "line"},
    {"source": ["raw", "lines"], "on": {"line": "line"}},
]
STUDIES = {
    "whole": STUDY | {"ablation": {"control": None, "repeats": 1}},
    "divided": STUDY
    | {"repairs": {"range": ["clip", "median"], "adds_up": {"column": "total", "repair": "mode"}}}
    | {"ablation": {"target": "total", "holdout": {"share": 0.4}, "repeats": 1, "by": "status"}},
}


def declared(name, test, column, arguments):
    config = {"where": arguments["where"]} if "where" in arguments else {}
    given = {key: value for key, value in arguments.items() if key != "where"}
    given |= {"column_name": column} if column else {}
    return {test: {"name": name, "arguments": given, "config": config}}


def install(project, package):
    if REAL_PACKAGES:
        (project.folder / "dbt_packages" / package).symlink_to(Path(REAL_PACKAGES, package))
        return
    names = {test for test, *_ in (TESTS | LEFT_OUT).values() if test.startswith(package)}
    tests = [DECLARATION.replace("NAME", name.split(".")[1]) for name in sorted(names)]
    tests.append("""{% macro regexp_instr(text, pattern, is_raw, flags) %}
        case when {{ assay._matches(text, pattern, false, '') }} then 1 else 0 end{% endmacro %}""")
    project.write(f"dbt_packages/{package}/dbt_project.yml", {"name": package})
    project.write(f"dbt_packages/{package}/macros/tests.sql", "\n".join(tests))


def build(engine, folder):
    project = Project(folder, engine)
    engine.load("raw", "lines", pa.Table.from_pylist(ROWS))
    for package in "dbt_utils", "dbt_expectations":
        install(project, package)
    columns = "id, line, customer, code, status, amount, total"
    project.write("models/lines.sql", f"select {columns} from {{{{ source('raw', 'lines') }}}}")
    project.write("models/customers.sql", " union all ".join(f"select {i} as id" for i in range(5)))
    project.write(
        "models/orders.sql", "-- {{ ref('customers') }}\nselect * from {{ ref('lines') }}"
    )
    project.write("models/later.sql", "select line from {{ ref('orders') }}")
    tests = [declared(name, *test[:3]) for name, test in (TESTS | LEFT_OUT).items()]
    lines = {"name": "lines", "columns": [{"name": "customer", "data_tests": ["not_null"]}]}
    raw = {"name": "lines", "columns": [{"name": "raw_note", "data_tests": ["not_null"]}]}
    models = [{"name": "orders", "data_tests": tests}, lines]
    project.write(
        "models/shop.yml", {"models": models, "sources": [{"name": "raw", "tables": [raw]}]}
    )
    project.configure(assay_studies=STUDIES, early=30, most=100, statuses=["new", "paid"])
    project.dbt("build", "--exclude-resource-type", "test")
    return project


class FlaggedRows:
    """A test class that inherits these supplies the fixture `tested`, the Project."""

    def test_each_check_flags_the_rows_that_fail_its_test(self, tested):
        flagged = {name: [] for name in FAILS}
        for row in tested.records("assay_removals", study="whole"):
            flagged[row["version"]].append(row["row_key"].split(" (copy")[0])
        expected = {
            name: sorted(str(row["id"] or "") for row in ROWS if fails(row))
            for name, fails in FAILS.items()
        }
        assert all(expected.values())
        assert {name: sorted(keys) for name, keys in flagged.items()} == expected

    def test_a_holdout_changes_no_count(self, tested):
        counts = Counter()
        for row in tested.records("assay_checks", study="divided", grain="overall"):
            counts[row["check_name"]] += row["failed"]
        assert counts == {name: sum(map(bool, map(fails, ROWS))) for name, fails in FAILS.items()}

    def test_rows_without_a_key_of_their_own_are_never_held_out(self, tested):
        held = {row["assay_row"] for row in tested.records("assay_held_out")}
        assert len(held) > 20
        assert held < {str(row["id"]) for row in ROWS} - {"39", "None"}

    def test_the_other_tests_are_listed(self, tested):
        rows = {row["test_name"]: row for row in tested.records("assay_tests", study="whole")}
        assert {name for name, row in rows.items() if row["status"] == "studied"} == set(FAILS)
        for name, (*_, reason) in LEFT_OUT.items():
            assert reason in rows[name]["reason"]
        assert "var tax" in rows["adds_up"]["reason"]

    def test_a_repair_is_attached_by_name(self, tested):
        plan = tested.records("assay_plan", study="divided", strategy="repair_each")
        assert {row["version"] for row in plan} == {"range[clip]", "range[median]", "adds_up[mode]"}

    def test_checks_have_cells(self, tested):
        cells = tested.records("assay_checks", study="divided", check_name="not_lost")
        failing = {row["stratum"] for row in cells if row["failed"]}
        assert failing == {"overall", "status=lost"}

    def test_dbt_counts_the_same_failures(self, tested):
        """Some tests count the failing values, not their rows."""
        values = {"one_id": 1, "one_code": 1, "one_early_code": 1, "status": 2, "not_lost": 1}
        values |= {"one_pair": 1, "single": 1, "compound": 1}
        names = [n for n in FAILS if REAL_PACKAGES or "." not in TESTS.get(n, [""])[0]]
        failures = {r.node.name: r.failures for r in tested.attempt("test", "--select", *names)}
        assert failures == {
            name: values.get(name, sum(map(bool, map(FAILS[name], ROWS)))) for name in names
        }

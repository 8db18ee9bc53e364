"""The summary's counts, intervals and statuses."""

import math
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, norm

import assay


def summary(table, checks, **options):
    return assay.check_summary(pa.table(table), checks, **options).to_arrow_table().to_pylist()


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_missing_values_are_counted_whether_or_not_they_fail():
    checks = [{"column": "x", "gt": 0}, {"name": "b", "column": "x", "gt": 0, "missing": "pass"}]
    assert picked(summary({"x": [5, -1, None]}, checks), "failed", "missing") == [(2, 1), (1, 1)]


def test_only_failed_counts_rows_that_fail_nothing_else():
    table = {"x": [-1, 1, -1, 1], "y": [1, None, None, 1]}
    checks = [{"column": "x", "gt": 0}, {"column": "y", "not_null": True}]
    assert picked(summary(table, checks), "failed", "only_failed") == [(2, 1), (2, 1)]
    assert len(assay.check(pa.table(table), checks).filter("is_valid")) == 1


def test_the_rate_has_wilsons_interval():
    (row,) = summary({"x": range(300)}, [{"name": "a", "column": "x", "ge": 13}])
    low, high = binomtest(13, 300).proportion_ci(2 * norm.cdf(1.96) - 1, "wilson")
    assert row == {
        **{"check_name": "a", "grain": "overall", "stratum": "overall", "n": 300},
        **{"failed": 13, "missing": 0, "only_failed": 13, "point": 13 / 300},
        **{"low": pytest.approx(low), "high": pytest.approx(high), "status": "error"},
    }


@pytest.mark.parametrize(
    ("failures", "thresholds", "status"),
    [
        (0, {}, "pass"),
        (1, {}, "error"),
        (0, {"warn": 0, "error": 0}, "pass"),
        (1, {"warn": 0}, "warn"),
        (100, {"warn": 0.5}, "warn"),
        (6, {"error": 0.07}, "pass"),
        (7, {"error": 0.07}, "error"),
        (1, {"error": 1}, "error"),
        (4, {"warn": 0.01, "error": 5}, "warn"),
        (5, {"warn": 0.01, "error": 5}, "error"),
    ],
)
def test_a_threshold_trips_when_the_failures_reach_it(failures, thresholds, status):
    (row,) = summary({"x": range(100)}, [{"column": "x", "ge": failures, **thresholds}])
    assert row["status"] == status


def test_cells_come_in_the_order_of_checks_grains_and_strata():
    table = {"n": ["b", None, "b"], "point": [1, 2, 3]}
    rows = summary(table, [{"column": "point", "gt": 1}], by=["n", {"big": "point > 2"}])
    assert picked(rows, "stratum", "n", "failed") == [
        *[("overall", 3, 1), ("n=(unset)", 1, 0), ("n=b", 2, 1)],
        *[("big=false", 2, 1), ("big=true", 1, 0)],
        *[("n=(unset), big=false", 1, 0), ("n=b, big=false", 1, 1), ("n=b, big=true", 1, 0)],
    ]


@pytest.mark.parametrize("by", [None, "x"])
def test_an_empty_table_passes(by):
    rows = summary({"x": pa.array([], pa.int64())}, [{"unique": "x"}], by=by)
    assert picked(rows, "n", "failed", "point", "low", "status") == [(0, 0, None, None, "pass")]


def test_as_many_checks_as_are_allowed():
    checks = [{"name": f"c{bound}", "column": "x", "gt": bound} for bound in range(500)]
    table = {"x": range(1, 501)}
    assert [row["failed"] for row in summary(table, checks)] == list(range(500))
    assert assay.check(pa.table(table), checks).filter("is_valid").select("x").fetchall() == [
        (500,)
    ]


def plain_results(rows):
    """For each row: True, False or None (missing) under each check of the test below."""
    seen, last, results = set(), {}, []
    for site, value in rows:
        x = None if value is None or math.isnan(value) else value
        results.append(
            {
                "range": None if x is None else -1 <= x < 2,
                "site": True if x is None or x <= 0 else None if site is None else site == "a'",
                "once": (site, x) not in seen,
                "rising": None if x is None else site not in last or x > last[site],
            }
        )
        seen.add((site, x))
        if x is not None:
            last[site] = x
    return results


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a'", "B", None]),
            st.sampled_from([-2.0, -1.0, 0.0, 1.0, 2.0, math.inf, math.nan, None]),
        ),
        max_size=25,
    ),
    st.sampled_from(["fail", "pass"]),
)
def test_the_mask_and_the_summary_equal_plain_python(rows, missing):
    table = pa.table(
        {
            "site": pa.array([site for site, _ in rows], pa.string()),
            "x": pa.array([x for _, x in rows], pa.float64()),
        }
    )
    checks = [
        {"name": "range", "column": "x", "between": [-1, 2], "inclusive": [True, False]},
        {"name": "site", "column": "site", "in_set": ["a'"], "where": "x > 0"},
        {"name": "once", "unique": ["site", "x"]},
        {"name": "rising", "column": "x", "increasing": True, "within": "site"},
    ]
    checks = [{**check, "missing": missing} for check in checks]
    failing = [False, None] if missing == "fail" else [False]
    marked = assay.check(table, checks).to_arrow_table().to_pylist()
    expected = Counter()
    for (site, x), results, mask in zip(rows, plain_results(rows), marked, strict=True):
        failed = [name for name, result in results.items() if result in failing]
        assert [name for name in results if mask[f"fails_{name}"]] == failed
        assert mask["is_valid"] == (not failed)
        for name, result in results.items():
            for stratum in ("overall", f"site={site or '(unset)'}"):
                expected[name, stratum, "n"] += name != "site" or (x or 0) > 0
                expected[name, stratum, "failed"] += name in failed
                expected[name, stratum, "missing"] += result is None
                expected[name, stratum, "only_failed"] += failed == [name]
    assert expected == Counter(
        {
            (row["check_name"], row["stratum"], count): row[count]
            for row in summary(table, checks, by="site")
            for count in ("n", "failed", "missing", "only_failed")
        }
    )


def test_strata_come_in_the_order_of_a_rollup():
    summary = assay.check_summary({"month": [10, 2, 1]}, [{"column": "month", "gt": 0}], "month")
    assert summary.select("stratum").fetchall()[1:] == [("month=1",), ("month=2",), ("month=10",)]


def test_a_share_is_of_the_rows_that_were_checked():
    checks = [{"column": "x", "ge": 2, "where": "x < 4", "error": 0.1}]
    rows = summary({"x": range(100)}, checks, by={"low": "x < 50"})
    assert picked(rows, "n", "failed", "point", "status") == [
        *[(4, 2, 0.5, "error"), (0, 0, None, "pass"), (4, 2, 0.5, "error")]
    ]

"""An impossible request gets an error with the numbers."""

import math

import duckdb
import pyarrow as pa
import pytest
from tests.sampling.tables import HALVES, strata

import assay
from assay.runtime.macros import render

TABLE = strata(a=6, b=3, c=1)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("split", {"shares": {"a": 0.7, "b": 0.2}}, r"0.7 \+ 0.2 = 0.9"),
        ("split", {"shares": {"a": 1.5, "b": -0.5}}, "share of 'b' must be a number above 0"),
        ("split", {"shares": [0.5, 0.5]}, "shares must map"),
        ("split", {"shares": HALVES, "seed": 1.5}, "seed must be a whole number"),
        ("split", {"shares": HALVES, "by": "site"}, "no column 'site'"),
        ("split", {"shares": HALVES, "key": "s"}, "key s=[ab] is repeated.*group"),
        ("split", {"shares": HALVES, "bins": {"s": 2}}, "'s' must hold numbers"),
        ("split", {"shares": HALVES, "bins": {"id": 1}}, "from 2 to 1000"),
        ("split", {"shares": HALVES, "bins": "id"}, "bins must map"),
        ("sample", {}, "either n"),
        ("sample", {"n": 2, "share": 0.5}, "either n"),
        ("sample", {"n": 11}, "cannot draw 11 rows from a table of 10"),
        ("sample", {"n": 11, "group": "s"}, "cannot draw 11 rows from a table of 10"),
        ("sample", {"n": 2**63 - 1, "by": "s"}, "from a table of 10"),
        ("sample", {"n": 11, "by": "s", "allocation": "equal"}, "from a table of 10"),
        ("sample", {"share": 20}, "at most 1, not 20"),
        ("sample", {"n": 4, "by": "s", "min_per_stratum": 2}, "needs 5 rows, but the sample has 4"),
        ("sample", {"n": 6, "by": "s", "max_per_stratum": 2}, "6 rows when .*=2 allows 5"),
        ("sample", {"n": 6, "min_per_stratum": 3, "max_per_stratum": 2}, r"\(3\) is above"),
        ("sample", {"n": 2, "allocation": "equl"}, "Did you mean 'equal'"),
        ("sample", {"by": "s", "allocation": {"b": 4}}, "4 rows of b, which has 3"),
        ("sample", {"by": "s", "allocation": {"z": 1}}, "stratum z, which has no rows"),
        ("sample", {"n": 1, "by": "s", "allocation": {"a": 1}}, "Leave out n"),
        ("quotas", {"n": 11}, "cannot draw 11 rows from a table of 10"),
        ("folds", {"k": 1}, "from 2 to 200"),
        ("folds", {"k": 11}, "11 folds from 10 rows"),
        ("folds", {"k": 4, "group": "s"}, "4 folds from 3 groups"),
    ],
)
def test_refused(function, options, message):
    with pytest.raises(assay.AssayError, match=message):
        getattr(assay, function)(TABLE, **options)


@pytest.mark.parametrize("options", [{}, {"key": "id"}, {"group": "s"}, {"bins": {"id": 2}}])
def test_an_empty_table_has_no_rows_to_give(options):
    assert assay.sample(strata(), share=0.5, **options).fetchall() == []
    with pytest.raises(assay.AssayError, match="3 rows from a table of 0"):
        assay.sample(strata(), n=3, **options)
    with pytest.raises(assay.AssayError, match="2 folds from 0"):
        assay.folds(strata(), 2, **options)


@pytest.mark.parametrize("gap", [None, math.nan])
@pytest.mark.parametrize("rows", [5, 150_000])
@pytest.mark.parametrize("argument", ["key", "group"])
def test_a_missing_key_or_group(gap, rows, argument):
    table = pa.table({"id": [*map(float, range(rows)), gap]})
    with pytest.raises(assay.AssayError, match=f"the {argument} id.* is missing"):
        assay.split(table, HALVES, **{argument: "id"})


def test_a_repeat_in_another_stratum_of_a_small_table():
    with pytest.raises(assay.AssayError, match="id=7 is repeated"):
        assay.sample(pa.table({"id": [7, 8, 7], "s": [1, 1, 2]}), share=1, by="s", key="id")


def test_a_large_table_that_was_loaded_twice():
    table = pa.concat_tables([strata(a=110_000)] * 2)
    with pytest.raises(assay.AssayError, match=r"id=\d+ is repeated"):
        assay.split(table, HALVES, key="id")


def test_an_output_column_that_the_table_has():
    table = pa.table({"id": [1, 2], "Split": [1, 2]})
    with pytest.raises(assay.AssayError, match="already has a column 'split'"):
        assay.split(table, HALVES)
    with pytest.raises(duckdb.Error, match="already has a column Split"):
        duckdb.from_arrow(table).query("t", render("split", "t", HALVES, key="id")).fetchall()


def test_a_database_table_needs_a_key():
    con = duckdb.connect()
    con.execute("create table t as select * from range(4)")
    with pytest.raises(assay.AssayError, match="key is needed"):
        assay.split("t", HALVES, con=con)


@pytest.mark.parametrize("convert", [int, str])
def test_a_few_keys_that_come_again_late_in_another_stratum(convert):
    keys = [*range(150_000), *range(120_000, 120_002)]
    table = pa.table({"id": list(map(convert, keys)), "s": [i % 4999 for i in range(len(keys))]})
    with pytest.raises(assay.AssayError, match=r"id=12000\d is repeated"):
        assay.split(table, HALVES, by="s", key="id")
    with pytest.raises(duckdb.Error, match=r"id=12000\d is repeated"):
        duckdb.from_arrow(table).query("t", render("sample", "t", n=1, key="id")).fetchall()


@pytest.mark.parametrize("last", [59_999, None])
def test_a_key_that_rises_until_its_last_row(last):
    with pytest.raises(assay.AssayError, match=r"is (repeated|missing)"):
        assay.split(pa.table({"id": [*range(60_000), last]}), HALVES, key="id")


@pytest.mark.parametrize("sql", ["unnest([id, id + 1])", "max(id)", "random() < 0.5"])
def test_a_stratum_must_be_one_stable_value_for_each_row(sql):
    for draw in (
        lambda: assay.split(TABLE, HALVES, by={"x": sql}),
        lambda: assay.split(TABLE, HALVES, order_by={"x": sql}),
        lambda: assay.folds(TABLE, 2, by={"x": sql}, group="id"),
        lambda: assay.sample(TABLE, n=2, by={"x": sql}),
        lambda: assay.quotas(TABLE, n=2, by={"x": sql}),
    ):
        with pytest.raises(assay.AssayError, match="by 'x'"):
            draw()


@pytest.mark.parametrize("last", [7, None])
def test_one_fault_among_dense_keys_in_no_order(last):
    with pytest.raises(assay.AssayError, match=r"is (repeated|missing)"):
        assay.split(pa.table({"id": [*range(60_000, 0, -1), last]}), HALVES, key="id")

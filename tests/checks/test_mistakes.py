"""Mistakes in checks are refused, with their cause, before any row is checked."""

import datetime as dt
import re

import pyarrow as pa
import pytest

import assay
from assay.runtime.macros import render

TABLE = pa.table({"price": [1], "site": ["NO"], "day": [dt.date(2024, 1, 1)], "ok": [True]})
PRICE, SITE = {"column": "price"}, {"column": "site"}


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("price > 0", "check 1 must be a mapping"),
        (PRICE, "nothing says what to check"),
        ({**PRICE, "betwen": [1, 2]}, "Did you mean 'between'?"),
        ({**PRICE, "gt": 0, "lt": 5}, "has gt and lt"),
        ({**PRICE, "gt": 0, "keep": "last"}, "keep does not go with gt"),
        ({"gt": 0}, "needs either `column`"),
        ({**PRICE, "columns": ["site"], "gt": 0}, "needs either `column`"),
        ({"name": "cheap", "column": "prise", "gt": 0}, "'cheap': there is no column 'prise'"),
        ({**PRICE, "gt": {"column": "prize"}}, "Did you mean 'price'?"),
        ({"unique": "site", "order_by": "days"}, "Did you mean 'day'?"),
        ({"expr": "prise > 0"}, "Did you mean 'price'?"),
        ({**PRICE, "gt": 0, "where": "sites = 'a'"}, "Did you mean 'site'?"),
        ({**PRICE, "between": [5, 1]}, "reversed. Write [1, 5]"),
        ({"column": "day", "outside": [dt.datetime(2025, 1, 1), dt.date(2024, 1, 1)]}, "reversed"),
        ({**PRICE, "between": ["1 hour", "5 minutes"]}, "reversed"),
        ({"column": "site.name", "gt": 0}, "there is no column 'site.name'"),
        ({"column": ["price", "site"], "in_table": {"table": TABLE, "column": "ok"}}, "2 items"),
        ({**PRICE, "gt": dt.timedelta(1)}, "a column of durations"),
        ({**PRICE, "gt": 0, "read_as": 5}, "must be a mapping"),
        ({**PRICE, "between": [0, None]}, "use ge or le"),
        ({**PRICE, "between": [0]}, "must hold 2 items"),
        ({**SITE, "length": [3, 2]}, "at least 3"),
        ({**PRICE, "eq": None}, "missing value"),
        ({**PRICE, "in_set": [1, float("nan")]}, "missing value"),
        ({**PRICE, "gt": [1]}, "must be a number, text"),
        ({**PRICE, "in_set": range(10_001)}, "use in_table"),
        ({**SITE, "in_set": "NO"}, "must be a list"),
        ({**SITE, "in_set": ["SE", False]}, "put each in quotes"),
        ({**SITE, "eq": False}, "put it in quotes"),
        ({**PRICE, "gt": "1.5"}, "without quotes"),
        ({**PRICE, "gt": "price"}, "write {column: price}"),
        ({**PRICE, "lt": {"column": "day"}}, "cannot be compared"),
        ({**SITE, "gt": 0}, "'NO'"),
        ({**SITE, "in_set": [1, 2]}, "put it in quotes"),
        ({"column": "day", "gt": 2024}, "holds dates"),
        ({"column": "day", "gt": "yesterday"}, "'day_gt'"),
        ({**SITE, "regex": "(a"}, "never closed"),
        ({**SITE, "regex": "a)"}, "stands alone"),
        ({**SITE, "regex": "[a"}, "stands alone"),
        ({**SITE, "regex": "*.csv"}, "nothing to repeat"),
        ({**SITE, "regex": "a(?!b)"}, "no lookaround"),
        ({**SITE, "regex": r"(a)\1"}, "backreference"),
        ({**SITE, "regex": "[z-a]"}, "the regex '[z-a]' is not valid"),
        ({"expr": "price > 0; drop table t"}, "one SQL expression"),
        ({"expr": "price > 0) or (true"}, "one SQL expression"),
        ({"expr": "price > 0, ok"}, "one SQL expression"),
        ({"expr": "price + 1"}, "true or false for each row"),
        ({"expr": "sum(price) > 0"}, "sums up the table"),
        ({**PRICE, "gt": 0, "where": ""}, "where must be a SQL expression"),
        ({**PRICE, "not_null": False}, "write `not_null: true`"),
        ({**PRICE, "not_null": True, "missing": "pass"}, "Remove that"),
        ({**PRICE, "gt": 0, "missing": "skip"}, "Choose from: fail, pass"),
        ({**PRICE, "unique": True}, "column does not go with unique"),
        ({"unique": "site", "keep": "any"}, "Choose from: first, last, none"),
        ({**PRICE, "gt": 0, "warn": "5%"}, "a share under 1"),
        ({**PRICE, "gt": 0, "error": 2.5}, "a whole number of rows"),
        ({**PRICE, "in_table": {"column": "a"}}, "needs the key 'table'"),
        ({**PRICE, "in_table": {"model": "a"}}, "only a study in dbt"),
        ({**PRICE, "in_table": "absent.csv"}, "absent.csv"),
        ({**PRICE, "in_table": pa.table({"prices": [1]})}, "in the other table"),
        ({**PRICE, "in_table": pa.table({"price": [True]})}, "cannot be compared"),
    ],
)
def test_a_mistake_is_named(check, message):
    with pytest.raises(assay.AssayError, match=re.escape(message)):
        assay.check(TABLE, [check])


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        ([], "from 1 to 500"),
        ({**PRICE, "gt": 0}, "must be a list"),
        ([{"name": "a", "expr": "ok"}, {"name": "A", "expr": "ok"}], "two checks are named 'A'"),
        ([{"columns": [f"c{i}" for i in range(501)], "gt": 0}], "more than 500 checks"),
    ],
)
def test_a_mistake_in_the_list_is_named(checks, message):
    with pytest.raises(assay.AssayError, match=message):
        assay.check_summary(TABLE, checks)


def test_a_column_that_the_mask_would_add_is_refused():
    checks = [{"name": "a", "expr": "ok"}]
    marked = assay.check(TABLE, checks).to_arrow_table()
    with pytest.raises(assay.AssayError, match="already has a column 'fails_a'"):
        assay.check(marked, checks)
    assert assay.check_summary(marked, checks).select("failed").fetchall() == [(0,)]


def test_a_sequence_in_a_macro_needs_an_order():
    with pytest.raises(assay.AssayError, match="order_by"):
        render("check", "t", [{**PRICE, "increasing": True}])


@pytest.mark.parametrize(
    ("dialect", "regex"),
    [("postgres", r"\p{L}"), ("postgres", "(?i)é"), ("spark", "a(?m)$"), ("spark", r"\Qa\E")],
)
def test_a_regex_that_would_mean_something_else_on_an_engine_is_refused_there(dialect, regex):
    checks = [{**SITE, "regex": regex}]
    assert len(assay.check(TABLE, checks)) == 1
    with pytest.raises(assay.AssayError, match=r"(?i)regex|PostgreSQL"):
        render("check", "t", checks, dialect=dialect)

"""A user's SQL gives one stable value per row, in which NaN is missing, or is refused."""

import datetime as dt

import duckdb
import pyarrow as pa
import pytest

import assay
from assay.runtime.macros import call, render, typed

NAN = float("nan")
TABLE = pa.table(
    {
        **{name: [2001.0, NAN] for name in ("x", "year", "a b")},
        **{"y": [1, 1], "hits": [1, 0], "tries": [1, 0], "d": [dt.date(2024, 1, 1)] * 2},
        **{"pos": [{"x": 1.0}, {"x": NAN}], "xs": [[1.0], [NAN]], "tags": [["a", "b"], []]},
    }
)


def results(expression, known):
    rows = duckdb.connect().from_arrow(TABLE)
    columns = dict(zip(rows.columns, map(str, rows.types), strict=True))
    types = call("_column_types", typed("t", columns)) if known else None
    sql = render("_condition", expression, "check", "expr", types)
    return [value for (value,) in rows.query("t", f"select {sql} from t order by -hits").fetchall()]


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    "expression",
    [
        "y in (select 1) and x > 0",
        "year >= 2000",
        "extract(year from d) > 0 and YEAR > 0",
        '"a b" > 0',
        "pos.x > 0",
        "pos['x'] > 0",
        "(pos).x > 0",
        "xs[1] > 0",
        "[x][1] > 0",
        "{'x': x}.x > 0",
        "struct_pack(x := x).x > 0",
        "list_transform([1], lambda v, i: v + x)[1] > 0",
        "[v + x for v in [1]][1] > 0",
        "cast(x as double precision) > 0",
        "x::decimal(9, 2) > 0",
        "x not between -1 and 0",
        "hits / tries > 0.5",
        "0.5 < round(hits / tries, 2) -- a share",
        "hits / tries not between -1 and 0",
        "0.5 between 0 and hits / tries",
        "case when y = 1 then hits / tries end > 0.5",
        "sqrt(hits - 0.5) > 0",
        "max(x) over (partition by hits order by y rows between 1 preceding and current row) > 0",
    ],
)
def test_nan_is_missing(expression, known):
    assert results(expression, known) == [True, None]


@pytest.mark.parametrize(
    "expression",
    [
        "x.abs() > 0",
        "(select x) > 0",
        "(select x > n from range(1) as r (n))",
        "(select max(n + x) from range(2) as r (n) where n < x) > 0",
    ],
)
def test_nan_is_missing_in_a_subquery_or_a_method_where_the_columns_are_known(expression):
    assert results(expression, known=True) == [True, None]


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    "expression",
    [
        "y in (select x from (select x from (values (1.0)) as v (x)) group by x order by x)",
        "exists (with x as (select 1 as year) select year from x join x as o using (year))",
        "y in (select x + 1 from (select 0.0::double x) group by x + 1)",
        "d + interval 1 year > date '2024-01-01' and d < current_date",
        "list_filter([1], lambda x: x > 0) = [1]",
        "y = any([y / y]) and y in (y / y, 2) and y is not distinct from y / y",
        "isnan(x) = (hits = 0) and (x is null) = (hits = 0)",
        "trim(both 'x' from 'x1') = '1' and 'sum(x)' <> ''",
        "list_sum([1]) = 1 and array_to_string([1], ',') = '1'",
        "count(*) filter (where y = 1) over () = 2 and geomean(y) over () = 1",
        "lag(y, 1, 1) over (order by hits) = 1",
        "(select count(*) from unnest(tags)) >= 0",
    ],
)
def test_the_meaning_is_otherwise_unchanged(expression, known):
    assert results(expression, known) == [True, True]


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("unnest(tags) = 'a'", "several values"),
        ("tags.UNNEST() = 'a'", "several values"),
        ("main.\"unnest\" /* c */ (tags) = 'a'", "several values"),
        ("generate_subscripts(tags, 1) = 1", "several values"),
        ("columns('hits|tries') > 0", "several values"),
        ("y > avg(y)", "sums up"),
        ("kahan_sum(y) > 0", "sums up"),
        ("sum(sum(y)) over () > 0", "sums up"),
        ("random() < 0.5", "another value"),
        ("y < (select random())", "another value"),
        ("current_query_id() > 0", "another value"),
        ("y in (from range(9) using sample 1)", "another value"),
        ("row_number() over (partition by y) = 1", "order by"),
    ],
)
def test_what_is_not_one_stable_value_per_row_is_refused(expression, reason):
    with pytest.raises(assay.AssayError, match=reason):
        assay.check(TABLE, [{"expr": expression}])
    with pytest.raises(assay.AssayError, match=reason):
        assay.split(TABLE, {"a": 0.5, "b": 0.5}, by={"tag": expression})


@pytest.mark.parametrize(
    ("dialect", "expression"),
    [("postgres", "regexp_matches(a, 'b')"), ("spark", "explode(a)"), ("spark", "randn()")],
)
def test_each_engine_has_such_functions_of_its_own(dialect, expression):
    with pytest.raises(assay.AssayError, match="one stable value"):
        render("_expression", expression, "split", "by", dialect=dialect)


def test_a_macro_on_the_users_connection_is_looked_into():
    con = duckdb.connect()
    con.execute("create macro coin() as random() < 0.5; create macro toss() as not coin()")
    con.execute("create macro big(v) as v > 0")
    with pytest.raises(assay.AssayError, match="toss gives another value"):
        assay.check(TABLE, [{"expr": "toss()"}], con=con)
    assert len(assay.check(TABLE, [{"expr": "big(hits)"}], con=con).filter("is_valid")) == 1

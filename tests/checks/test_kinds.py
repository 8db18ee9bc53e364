"""Each kind of check, on cases with known answers."""

import datetime as dt
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assay
from assay.runtime.macros import call, render

NAN, INF = float("nan"), float("inf")
DAYS = [dt.date(2024, 1, day) for day in (1, 2, 3)]
NOONS = [dt.datetime(2024, 1, day, 12) for day in (1, 2, 3)]
SPANS = [dt.timedelta(seconds=seconds) for seconds in (59, 60, 3600, 90_000)]


def marks(source, check, **options):
    """An X for each row that fails."""
    source = pa.table(source) if isinstance(source, dict) else source
    rows = assay.check(source, [check], **options).select("is_valid").fetchall()
    return "".join("." if valid else "X" for (valid,) in rows)


@pytest.mark.parametrize(
    ("values", "check", "expected"),
    [
        ([5, -1, None], {"gt": 0}, ".XX"),
        ([5, -1, None], {"gt": 0, "missing": "pass"}, ".X."),
        ([INF, -INF, NAN], {"gt": 0}, ".XX"),
        ([1.0, NAN], {"ne": 0}, ".X"),
        ([1, 2], {"lt": 1.5}, ".X"),
        ([1, 2_000_000], {"le": "1e6"}, ".X"),
        ([2**53, 2**53 + 1], {"eq": 2**53 + 1}, "X."),
        (pa.array([0.1, 0.2], pa.float32()), {"le": 0.1}, ".X"),
        (pa.array([0.1, 0.2], pa.float32()), {"in_set": [0.1]}, ".X"),
        ([Decimal("0.10"), Decimal("0.11")], {"le": 0.1}, ".X"),
        ([True, False, None], {"eq": True}, ".XX"),
        (["B", "a", "é"], {"between": ["a", "z"]}, "X.X"),
        ([0, 1, 2, 3], {"between": [1, 2], "inclusive": [True, False]}, "X.XX"),
        ([0, 1, 2, 3, None], {"outside": [1, 2]}, ".XX.X"),
        ([0, 1, 2, 3], {"outside": [1, 2], "inclusive": [True, False]}, ".X.."),
        (DAYS, {"ge": DAYS[1]}, "X.."),
        (DAYS, {"in_set": ["2024-01-02"]}, "X.X"),
        (NOONS, {"between": [DAYS[1], NOONS[1]]}, "X.X"),
        ([dt.time(9), dt.time(13)], {"lt": "12:30"}, ".X"),
        (
            [noon.replace(tzinfo=dt.UTC) for noon in NOONS],
            {"eq": dt.datetime.fromisoformat("2024-01-02T14:00+02:00")},
            "X.X",
        ),
        (["O'Brien", "a\\b", "${x}", "ab"], {"in_set": ["O'Brien", "a\\b", "${x}"]}, "...X"),
        (["a", "A", "", None], {"not_in_set": ["a", "", "a"]}, "X.XX"),
        (["a", "a.", "ab", "a\n", "\t|"], {"in_set": ["a", "a.", "\t|"]}, "..XX."),
        (["ab12", "12", "ab"], {"regex": r"\d+"}, "..X"),
        (["ab12", "12", "ab"], {"regex": r"\d+", "full": True}, "X.X"),
        (["a", "ab", "b\n"], {"regex": "a|b", "full": True}, ".XX"),
        (["", "a", None], {"regex": "^$"}, ".XX"),
        (["a", "-", ""], {"regex": r"\b"}, ".XX"),
        (["a", "b", ""], {"regex": "a*", "full": True}, ".X."),
        (["ABC", "x"], {"regex": "(?i)abc", "full": True}, ".X"),
        ([12345.0, 123.0, NAN], {"regex": r"^\d{5}$"}, ".XX"),
        (["", "é", "日本", "abc"], {"length": [1, 2]}, "X..X"),
        (["", "abc"], {"length": [1, None]}, "X."),
        (["ab", "abc"], {"length": 2}, ".X"),
        ([[], ["long text"], ["a", None], ["a"] * 3, None], {"length": [1, 2]}, "X..XX"),
        ([2**53, 2**53 + 1], {"in_set": [2**53 + 1, 0.5]}, "X."),
        ([2**53, 2**53 + 1], {"between": [0.5, 2**53]}, ".X"),
        ([2**53, 2**53 + 1], {"gt": 2.0**53}, "X."),
        (SPANS, {"between": ["1 minute", "1 hour"]}, "X..X"),
        (SPANS, {"between": ["59.5 s", "0:30:00"]}, "X.XX"),
        (SPANS, {"between": [SPANS[1], SPANS[2]]}, "X..X"),
        (SPANS, {"in_set": [SPANS[0], SPANS[3]]}, ".XX."),
        ([dt.time(8), dt.time(13)], {"between": ["9:00", "17:00"]}, "X."),
        ([1, 0, 2], {"eq": True}, ".XX"),
        ([1.0, 0.0, NAN], {"in_set": [False]}, "X.X"),
        (["9", "10", "-1", "soon", None], {"gt": 0, "missing": "pass"}, "..XX."),
        (["9", "10", "soon"], {"not_in_set": [10]}, ".XX"),
        (["2024-01-01T05:00", "2024-01-01 07:00:00Z"], {"ge": "2024-01-01 06:00"}, "X."),
        (["2024-01-01", "2024-01-02", None], {"ge": DAYS[1]}, "X.X"),
        ([1.0, NAN, None], {"not_null": True}, ".XX"),
        (["NaN", "", None], {"not_null": True}, "..X"),
        ([1.0, NAN, None], {"is_null": True}, "X.."),
        ([None, None], {"gt": 0}, "XX"),
        ([None, None], {"in_set": ["a"], "missing": "pass"}, ".."),
        ([1, 2, 2, None, 1, 3], {"increasing": True}, "..XXX."),
        ([1, 2, 2, None, 1], {"increasing": True, "strictly": False, "missing": "pass"}, "....X"),
        ([3.0, NAN, 2.0, 2.5], {"decreasing": True}, ".X.X"),
        ([1, 2, None], {"in_table": pa.table({"x": [1, 1, None]})}, ".XX"),
        (["b", "a"], {"in_table": {"table": pl.DataFrame({"y": ["a"]}), "column": "y"}}, "X."),
    ],
)
def test_one_column(values, check, expected):
    assert marks({"x": values}, {"column": "x", **check}) == expected


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ({"column": "x", "le": {"column": "y"}}, ".X.XX"),
        ({"column": "X", "between": [0, {"column": "Y"}]}, ".X.XX"),
        ({"columns": ["x", "y"], "gt": 0}, ".X.XX"),
        ({"complete": ["x", "y"]}, "...XX"),
        ({"expr": "x <= y"}, ".X.XX"),
        ({"expr": "x <= y -- a comment", "missing": "pass"}, ".X..."),
        ({"column": "x", "gt": 1, "where": "y > 0"}, "X.X.X"),
        ({"unique": "x"}, ".XX.X"),
        ({"unique": "x", "keep": "last"}, "XX..X"),
        ({"unique": "x", "keep": "none", "missing": "pass"}, "XXX.."),
        ({"unique": "x", "order_by": "y"}, "X.X.X"),
        ({"unique": "x", "where": "y < 2"}, "..X.."),
        ({"unique": ["x", "y"]}, "....."),
        ({"column": "y", "increasing": True, "within": "x"}, ".X.X."),
        ({"column": "y", "increasing": True, "where": "y > 0"}, "..X.."),
    ],
)
def test_several_columns(check, expected):
    assert marks({"x": [1, 1, 1, 2, None], "y": [3, 0, 1, NAN, 4]}, check) == expected


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        ("x > 0", ".X"),
        ("2 * abs(\"x\") between 0 and 'inf'::double", ".X"),
        ("x is null", "X."),
        ("isnan(x)", "X."),
        ("least(*columns('^d$')) = d", ".."),
        ("case when x > 0 then true else false end", ".X"),
        ("cast(x as decimal(5, 2)) > 0 and 'x > 0' = 'x ' || '> 0' /* x > 0 */", ".X"),
        ("extract(year from d) = 2024 and d + interval 1 day > d and d < current_date", ".."),
        ("s.a = 1 and s is not null and d::text not like '%x%'", ".."),
        ("list_filter([1], lambda v: v > 0) = [1]", ".."),
        ("x >= (select min(n) from range(2) as a (n), range(1))", ".X"),
        ("count(*) over (partition by d) = 2", ".."),
    ],
)
def test_an_expression_reads_nan_as_missing_and_is_otherwise_unchanged(expr, expected):
    table = {"x": [1.0, NAN], "d": [DAYS[0]] * 2, "s": [{"a": 1}] * 2}
    assert marks(table, {"expr": expr}) == expected


def test_the_key_comes_before_the_order_of_rows():
    assert marks({"id": [2, 1], "x": [7, 7]}, {"unique": "x"}, key="id") == "X."


@pytest.mark.parametrize("key", [None, "x"])
@pytest.mark.parametrize("rows", ["(1, 'a'), (1, 'b')", "(1, 'b'), (1, 'a')"])
def test_ties_in_a_database_table_do_not_follow_the_order_of_its_rows(rows, key):
    con = duckdb.connect()
    con.execute(f"create table t as from (values {rows}) as v (x, y)")
    kept = assay.check("t", [{"unique": "x"}], key, con=con).filter("is_valid")
    assert kept.select("y").fetchall() == [("a",)]


def test_the_mask_keeps_the_columns_and_adds_its_own():
    table = pa.table({"select": [1], "a b": [2], "n": [3]})
    checks = [{"name": "it's; {{ x }}", "columns": ["select", "a b"], "gt": 1}, {"unique": "n"}]
    assert assay.check(table, checks).to_arrow_table().to_pylist() == [
        {
            **{"select": 1, "a b": 2, "n": 3},
            **{"fails_it's; {{ x }}_select": True, "fails_it's; {{ x }}_a b": False},
            **{"fails_n_unique": False, "is_valid": False},
        }
    ]


PIECES = [*"'\"`\\;%é\n ", "{{ x }}", "${x}", "--", "/*", "$$", "\\1", "<b>", "\x1b[2J", "select"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(TEXT, TEXT, TEXT)
def test_any_text_stays_text(name, column, value):
    table = pa.table({column: [value, value + "x"]})
    quoted = '"' + column.replace('"', '""') + '"'
    checks = [
        {"name": name, "column": column, "in_set": [value]},
        {"name": "e", "expr": quoted + " = '" + value.replace("'", "''") + "'"},
    ]
    assert assay.check(table, checks).to_arrow_table().to_pydict() == {
        column: [value, value + "x"],
        f"fails_{name}": [False, True],
        "fails_e": [False, True],
        "is_valid": [True, False],
    }
    counted = assay.check_summary(table, checks).select("check_name, failed").fetchall()
    assert counted == [(name, 1), ("e", 1)]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_every_kind_of_frame_gives_one_answer(frame):
    assert marks(frame({"x": [1.0, NAN, -1.0]}), {"expr": "x > 0"}) == ".XX"


@pytest.mark.parametrize(
    "check",
    [
        {"column": "x", "gt": 5},
        {"column": "x", "in_set": list(range(50))},
        {"column": "x", "in_table": pa.table({"x": range(50)})},
        {"unique": "x", "keep": "none"},
        {"unique": "x"},
        {"expr": "x > avg(x) over (partition by x % 7)"},
    ],
)
def test_rows_keep_their_order(tmp_path, check):
    ids = pa.array(range(150_000))
    table = pa.table({"id": ids, "x": [i * 7919 % 1000 for i in range(len(ids))]})
    pq.write_table(table, tmp_path / "t.parquet", row_group_size=10_000)
    marked = assay.check(tmp_path / "t.parquet", [check]).to_arrow_table()
    assert marked["id"].combine_chunks().equals(ids)


def test_a_read_check_is_valid_input_and_its_description_follows_its_parameters():
    checks = call("_checks", [{"columns": ["a"], "between": [1, 2], "where": "b"}], "check")
    assert call("_checks", checks, "check") == checks
    (swept,) = call("_checks", [{**checks[0], "between": [0, 9]}], "check")
    assert swept["description"] == "a between 0 and 9, where b"


def test_the_macro_refuses_a_table_that_has_one_of_its_columns():
    sql = render("check", "(select 1 as x, false as Is_Valid)", [{"column": "x", "gt": 0}])
    with pytest.raises(duckdb.Error, match="already has a column Is_Valid"):
        duckdb.connect().sql(sql)


@pytest.mark.parametrize("missing", ["fail", "pass"])
@pytest.mark.parametrize("keep", ["first", "last", "none"])
def test_unique_over_several_columns_finds_what_pandas_does(keep, missing):
    table = pa.table({"a": [1, 1, 2, None, None, 1], "b": [None, NAN, None, None, None, 2.0]})
    repeated = table.to_pandas().duplicated(keep=keep != "none" and keep)
    expected = "".join(".X"[flag] for flag in repeated)
    assert marks(table, {"unique": ["a", "b"], "keep": keep, "missing": missing}) == expected


@pytest.mark.parametrize(
    ("expr", "where", "expected"),
    [
        ("count(*) over (partition by u) = 1", "live", "..XX"),
        ("count(*) over () = 3", "live", "...."),
        ("lag(u) over (order by id) is distinct from u", "live", "...X"),
        ("count(*) over (partition by u) = 1", "id > min(id) over ()", "..XX"),
    ],
)
def test_rows_outside_where_are_in_no_window(expr, where, expected):
    table = {"id": [1, 2, 3, 4], "u": [1, 1, 2, 2], "live": [False, True, True, True]}
    assert marks(table, {"expr": expr, "where": where}) == expected
    assert assay.check(table, [{"expr": expr, "where": where}]).columns[3] == "fails_expr"


@pytest.mark.parametrize("zone", ["America/New_York", "-05:00"])
@pytest.mark.parametrize(
    "check",
    [
        {"lt": dt.date(2024, 2, 1)},
        {"lt": "2024-02-01"},
        {"le": {"column": "due"}},
        {"between": [dt.datetime(2024, 1, 31, 23, tzinfo=dt.UTC), dt.datetime(2024, 1, 31, 23)]},
        {"le": "2024-02-01 04:00:00+00:00"},
    ],
)
def test_a_columns_own_zone_says_when_its_day_ends(tmp_path, zone, check):
    # From 18:00 on 31 January in New York, by the hour.
    hours = [dt.datetime(2024, 1, 31, 23) + dt.timedelta(hours=hour) for hour in range(7)]
    due = [dt.datetime(2024, 1, 31, 23, 30)] * 7
    table = pa.table({"at": pa.array(hours, pa.timestamp("us", zone)), "due": due})
    pq.write_table(table, tmp_path / "t.parquet")
    for source in (table, tmp_path / "t.parquet"):
        assert marks(source, {"column": "at", **check}) == "......X"


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ({"column": "Meta.Language", "in_set": ["ha"]}, "..X"),
        ({"column": "meta.pos.x", "gt": 0}, ".XX"),
        ({"column": "meta.id", "eq": {"column": "meta.pos.x"}}, ".XX"),
        ({"unique": ["meta.language"]}, ".XX"),
        ({"column": "meta.language", "in_table": pa.table({"meta": [{"language": "ha"}]})}, "..X"),
    ],
)
def test_a_field_of_a_struct_is_a_column_unless_a_column_has_that_name(check, expected):
    meta = [{"language": "ha", "id": 0, "pos": {"x": x}} for x in (1.0, NAN)]
    assert marks({"meta": [*meta, None], "meta.id": [1, 2, 3]}, check) == expected


PAIRS = pa.table({"a": [1, 1, 2, None], "b": ["x", "x", "y", "x"]})


@pytest.mark.parametrize(
    "check",
    [
        {"column": ["a", "b"], "in_table": PAIRS},
        {"column": ["b", "a"], "in_table": {"table": PAIRS, "column": ["B", "A"]}},
        {"columns": ["a", "b"], "in_table": {"table": PAIRS, "columns": ["a", "b"]}},
    ],
)
def test_several_columns_are_looked_up_as_one_key(check):
    table = {"a": [1, 1, 2, None], "b": ["x", "y", "y", "x"]}
    assert marks(table, check) == ".X.X"
    assert marks(table, check | {"missing": "pass"}) == ".X.."
    assert marks(table, {"columns": ["a", "b"], "in_table": PAIRS}) == "...X"


def test_a_repair_and_a_note_are_carried_through():
    given = [
        {"expr": "a > 0", "column": "a", "repair": ["median"], "description": "Why."},
        {"column": ["a", "b"], "in_table": "other"},
    ]
    checks = call("_checks", given, "check")
    assert call("_checks", checks, "check") == checks
    kept = [checks[0][key] for key in ("column", "repair", "note", "description")]
    assert kept == ["a", ["median"], "Why.", "a > 0"]

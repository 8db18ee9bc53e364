"""What each repair puts in a failing row, and what it refuses."""

import datetime as dt
import math
import statistics
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest

from assay import AssayError
from assay.runtime.macros import call, render

NAN = float("nan")
DAYS = [dt.date(2024, 1, day) for day in (1, 10, 20, 31)]
MONEY = pa.decimal128(9, 2)


def parsed(**written):
    repair = written.pop("repair")
    (check,) = call("_checks", [written], "test")
    return check, call("_repairs_of", check | {"repair": repair}, "test")


def repaired(values, kind=None, other=None, **written):
    """The column after the repair, and whether it kept its type."""
    check, (repair,) = parsed(column="x", **written)
    con = duckdb.connect()
    con.register("t", pa.table({"x": pa.array(values, kind), "y": other or [0] * len(values)}))
    before = str(con.sql("select x from t").types[0])
    failed = render(
        "_check_failed", check, call("_check_results", "t", [check], None, "test")["results"][0]
    )
    passing = f"(select * from t where not {failed}) as p"
    fill = f"({render('_fill_value', repair, passing, before)})" if repair["learned"] else None
    new = render("_repaired_value", repair, check, fill, before)
    result = con.sql(f"select case when {failed} then {new} else x end from t")
    return [value for (value,) in result.fetchall()], str(result.types[0]) == before


@pytest.mark.parametrize(
    ("values", "kind", "repair", "expected"),
    [
        ([1, 2, 5, 9], pa.int16(), "median", 2),
        ([2**60 + 1] * 2, None, "median", 2**60 + 1),
        (DAYS, None, "median", statistics.median_low(DAYS)),
        ([1, 2], pa.int8(), "mean", 2),
        ([1.0, 2.0, 4.0, math.inf], None, "mean", 2.333333333),
        ([1e30, 2e30], None, "mean", pytest.approx(1.5e30)),
        ([0.0, 0.0], None, "mean", 0),
        ([0.5, 1.0], pa.float32(), "mean", 0.75),
        ([Decimal("1.00"), Decimal("1.01")], MONEY, "mean", Decimal("1.01")),
        (["b", "a", "B", "b", "B"], None, "mode", "B"),
        ([True, False], None, "mode", False),
        ([], pa.float64(), "mode", None),
        ([], pa.float64(), "mean", None),
        ([1], pa.int8(), {"value": 7.0}, 7),
        ([Decimal("1.00")], MONEY, {"value": 0.35}, Decimal("0.35")),
        (DAYS, None, {"value": "2020-02-29"}, dt.date(2020, 2, 29)),
    ],
)
def test_a_fill_keeps_the_type(values, kind, repair, expected):
    assert repaired([*values, None], kind, not_null=True, repair=repair) == (
        [*values, expected],
        True,
    )


@pytest.mark.parametrize("repair", ["median", "mean", "mode", {"expr": "coalesce(x, 3)"}])
def test_nan_is_filled_and_never_learned(repair):
    assert repaired([NAN, NAN, 3.0], not_null=True, repair=repair)[0] == [3, 3, 3]


@pytest.mark.parametrize(
    ("repair", "expected"),
    [({"value": 2.5}, 2.5), ({"value": 999}, 999), ({"expr": "x / 2.0"}, -1.5)],
)
def test_a_column_widens_for_a_value_that_it_cannot_hold(repair, expected):
    assert repaired([-3, 1], pa.int8(), gt=0, repair=repair) == ([expected, 1], False)


@pytest.mark.parametrize(
    ("values", "kind", "check", "expected"),
    [
        ([-5, 3, 50, None], pa.int8(), {"between": [0, 10]}, [0, 3, 10, None]),
        ([0, 10], None, {"between": [0, 10], "inclusive": False}, [1, 9]),
        ([-9, 9], None, {"between": [-2.5, 2.5]}, [-2, 2]),
        ([-9, 9], None, {"between": [-math.inf, -2.5]}, [-9, -3]),
        ([2**60], None, {"gt": 2**60}, [2**60 + 1]),
        ([2, 4, 7], None, {"outside": [1, 7]}, [0, 0, 8]),
        ([Decimal(0)], MONEY, {"gt": 0.07}, [Decimal("0.08")]),
        ([Decimal(0)], MONEY, {"ge": 0.07}, [Decimal("0.07")]),
        ([2.0, math.inf], None, {"lt": 1}, [1 - 2**-52] * 2),
        ([2.0], pa.float32(), {"lt": 1}, [1 - 2**-23]),
        (DAYS[2:], None, {"lt": DAYS[3]}, [DAYS[2], dt.date(2024, 1, 30)]),
        (DAYS[:1], None, {"ge": dt.datetime(2024, 1, 9, 12)}, [DAYS[1]]),
        (DAYS[:1], None, {"gt": "2024-01-09"}, [DAYS[1]]),
        (
            [dt.datetime(2025, 1, 1)],
            None,
            {"lt": DAYS[0]},
            [dt.datetime(2023, 12, 31, 23, 59, 59, 999999)],
        ),
        ([1, 1, 1], None, {"gt": {"column": "y"}, "other": [2.7, 2.0, NAN]}, [3, 3, 1]),
    ],
)
def test_clip_gives_the_nearest_passing_value(values, kind, check, expected):
    assert repaired(values, kind, repair="clip", **check) == (expected, True)


def test_clip_leaves_nan():
    assert math.isnan(repaired([NAN], le=1, repair="clip")[0][0])


def test_repairs_of_one_kind_are_numbered():
    _, repairs = parsed(column="x", gt=0, repair=["median", {"value": 1}, {"value": 2}])
    assert [repair["name"] for repair in repairs] == ["median", "value", "value2"]


@pytest.mark.parametrize(
    ("values", "check", "message"),
    [
        ([1], {"gt": 0, "repair": "medain"}, "Did you mean 'median'"),
        ([1], {"gt": 0, "repair": 0}, "0 is no repair"),
        ([1], {"gt": 0, "repair": {"value": 1, "expr": "1"}}, "is no repair"),
        ([1], {"gt": 0, "repair": ["mean", "mean"]}, "twice"),
        ([1], {"gt": 0, "repair": {"value": None}}, "repair: missing"),
        ([1], {"gt": 0, "repair": {"value": "a"}}, "does not suit 'x'"),
        ([1], {"gt": 0, "repair": {"expr": "avg(x) over ()"}}, "its own row alone"),
        ([1], {"ne": 0, "repair": "clip"}, "clip needs the bounds"),
        ([1], {"not_null": True, "repair": "missing"}, "would change nothing"),
        (["a"], {"not_null": True, "repair": "median"}, "Use mode"),
        (["a"], {"not_null": True, "repair": {"value": 7}}, "in quotes"),
        (DAYS, {"not_null": True, "repair": "mean"}, "Use median"),
    ],
)
def test_a_repair_that_does_not_suit_is_refused(values, check, message):
    with pytest.raises(AssayError, match=message):
        repaired(values, **check)


@pytest.mark.parametrize(
    ("check", "message"),
    [({"unique": ["x"]}, "only be removed"), ({"expr": "x > 0"}, "Name it with `column`")],
)
def test_a_repair_needs_a_column(check, message):
    with pytest.raises(AssayError, match=message):
        parsed(**check, repair="missing")

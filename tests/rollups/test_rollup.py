import datetime
from fractions import Fraction
from statistics import mean

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.rollups import reference
from tests.rollups.reference import by_stratum, interval, rows

import assay

SKEWED = [1, 2, 2, 3, 3, 3, 4, 9, 12, 30]
SCHEMA = pa.schema(
    {"a": pa.string(), "b": pa.int8(), "unit": pa.int8(), "ok": pa.bool_(), "x": pa.float64()}
)
RECORDS = st.lists(
    st.fixed_dictionaries(
        {
            "a": st.sampled_from(["p", "it's", None]),
            "b": st.sampled_from([1, 2, None]),
            "unit": st.integers(0, 5),
            "ok": st.sampled_from([True, False, None]),
            "x": st.none() | st.just(float("nan")) | st.integers(-800, 800).map(lambda i: i / 8),
        }
    ),
    max_size=40,
)


def assert_near(found, expected):
    found, expected = (np.array(values, dtype=float) for values in (found, expected))
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-9, equal_nan=True)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(RECORDS, st.booleans(), st.sampled_from([0.95, 0.8]))
def test_random_tables_match_plain_python(records, by_unit, confidence):
    table = pa.Table.from_pylist(records, SCHEMA)
    result = rows(assay.rollup(table, "ok", "x", ["a", "b"], ["unit"] * by_unit, confidence))
    cells = reference.cells(records, ["a", "b"])
    assert sorted(row["stratum"] for row in result) == sorted([*cells, *cells])
    for row in result:
        units = list(reference.grouped(cells[row["stratum"]], "unit", row["metric"]).values())
        if not by_unit:
            units = [[value] for unit in units for value in unit]
        assert row["n"] == sum(map(len, units))
        if not units:
            expected = None, None, None
        elif row["metric"] == "x":
            expected = reference.skew_t([mean(map(Fraction, u)) for u in units], 1 - confidence)
        else:
            alpha = reference.ALPHA_OF_1_96 if confidence == 0.95 else 1 - confidence
            expected = reference.clustered(units, alpha)
            assert row["k"] == sum(map(sum, units))
            assert row["effective_n"] == pytest.approx(reference.effective_n(units))
        assert_near(interval(row), expected)


def test_the_rungs_example(rungs):
    cells = by_stratum(assay.rollup(rungs, by="rung"))
    assert [(name, row["k"], row["n"]) for name, row in cells.items()] == [
        ("overall", 242, 6772),
        ("rung=hybas_entry", 0, 3682),
        ("rung=real_gauge", 242, 3090),
    ]
    assert cells["rung=hybas_entry"]["low"] == 0
    assert interval(cells["rung=real_gauge"]) == pytest.approx(reference.wilson(242 / 3090, 3090))


def test_a_skewed_mean():
    (row,) = rows(assay.rollup(pa.table({"x": SKEWED}), means="x"))
    assert interval(row) == pytest.approx((6.9, 2.91665, 18.69863), abs=1e-5)
    assert (row["estimator"], row["k"], row["effective_n"]) == ("skew_t", None, 10)


@pytest.mark.parametrize("unit", [None, "id"])
def test_means_far_from_zero_stay_accurate_at_every_grain(unit):
    noise = np.random.default_rng(1).exponential(size=600)
    records = [
        {"id": i, "a": i % 3, "b": min(i, 590) // 59, "x": [0, 1e9, -1e12][i % 3] + value}
        for i, value in enumerate(noise)
    ] + [{"id": 600 + b, "a": 3, "b": b, "x": 1e9 + x} for b, x in enumerate(SKEWED)]
    table = pa.Table.from_pylist(records)
    result = by_stratum(assay.rollup(table, means="x", by=["a", "b"], unit=unit))
    for name, cell in reference.cells(records, ["a", "b"]).items():
        values = [record["x"] for record in cell]
        assert_near(interval(result[name]), reference.skew_t(values))
        if len(values) > 1:
            spread = np.std(np.subtract(values, values[0]), ddof=1) / len(values) ** 0.5
            assert result[name]["standard_error"] == pytest.approx(spread, rel=1e-9)
    assert result["a=3"]["high"] - 1e9 == pytest.approx(18.69863, abs=1e-5)


def test_a_constant_has_no_width():
    (row,) = rows(assay.rollup(pa.table({"x": [0.1] * 1000}), means="x"))
    assert interval(row) == pytest.approx((0.1, 0.1, 0.1), abs=1e-16)


def test_units_that_never_vary_count_once():
    table = pa.table({"item": [0, 1, 2, 3] * 10, "ok": [True, False] * 20})
    (row,) = rows(assay.rollup(table, unit="item"))
    assert (row["point"], row["n"], row["effective_n"]) == (0.5, 40, 4)
    assert row["estimator"] == "wilson_clustered"


def test_missing_is_a_cell_apart_from_the_text_unset():
    table = pa.table({"s": ["a", "a", None, "(unset)"], "ok": [True] * 4})
    assert {row["s"]: row["n"] for row in rows(assay.rollup(table, by="s"))} == {
        None: 4,
        '"(unset)"': 1,
        "(unset)": 1,
        "a": 2,
    }


def test_nan_and_null_keys_are_one_cell_and_numbers_come_in_order():
    table = pa.table({"s": [10.0, 9.0, None, float("nan")], "x": [1, 2, 3, 5]})
    result = assay.rollup(table, means="x", by="s", sets=[["s"]])
    assert result.select("s, point").fetchall() == [("9", 2), ("10", 1), ("(unset)", 4)]


def test_sets_name_the_groupings_once_each():
    table = pa.table({"a": [1, 1], "b": [1, 2], "c": [1, 1], "ok": [True, False]})
    result = assay.rollup(table, by=["a", "b", "c"], sets=[["b", "a"], [], ["a", "b"]])
    assert result.select("grain, stratum, c, n").fetchall() == [
        ("a, b", "a=1, b=1", None, 1),
        ("a, b", "a=1, b=2", None, 1),
        ("overall", "overall", None, 2),
    ]


def test_within_never_pools():
    table = pa.table({"run": [1, 1, None], "s": ["a", "b", "a"], "x": [1, 3, 8]})
    strata = [{"name": "s", "values": ["a", "b"]}]
    result = assay.rollup(table, means="x", by="s", within="run", strata=strata)
    assert result.select("run, s, point").fetchall() == [
        *[(1, None, 2), (1, "a", 1), (1, "b", 3)],
        *[(None, None, 8), (None, "a", 8), (None, "b", None)],
    ]


@pytest.mark.parametrize(
    ("seen", "unseen", "shown"),
    [
        ("en", "ha", "ha"),
        (1.0, 2.0, "2"),
        (True, False, "false"),
        (datetime.date(2024, 1, 1), datetime.date(2024, 1, 2), "2024-01-02"),
    ],
)
def test_a_declared_value_with_no_rows_is_a_cell(seen, unseen, shown):
    table = pa.table({"s": [seen], "t": ["x"], "ok": [True]})
    strata = [{"name": "s", "values": [seen, unseen]}]
    cells = by_stratum(assay.rollup(table, "ok", by=["s", "t"], strata=strata))
    empty = {name: interval(row) for name, row in cells.items() if row["n"] == 0}
    assert len(cells) == 6
    assert empty == dict.fromkeys([f"s={shown}", f"s={shown}, t=x"], (None, None, None))


@pytest.mark.parametrize("unit", [None, "unit"])
def test_an_empty_table_has_its_overall_and_declared_cells(unit):
    strata = [{"name": "a", "values": ["p"]}]
    result = assay.rollup(SCHEMA.empty_table(), "ok", "x", ["a", "b"], unit, strata=strata)
    assert (
        result.select("stratum, n, point").fetchall()
        == [
            ("overall", 0, None),
            ("a=p", 0, None),
        ]
        * 2
    )


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"ok": [1.0, 0.0, float("nan"), 1.0]}),
        pd.DataFrame({"ok": [True, False, None, True]}),
        pl.DataFrame({"ok": [1, 0, None, 1]}),
        pa.table({"ok": ["true", "0", None, "1.0"]}),
    ],
)
def test_rates_of_every_type(frame):
    assert assay.rollup(frame, "ok").select("k, n").fetchall() == [(2, 3)]


def test_awkward_names_and_expressions_on_a_connection():
    con = duckdb.connect()
    con.execute('create table t as select 1 "a b", 2 as n, true "it\'s ""ok""", 3 as point')
    result = assay.rollup("t", None, ["n", {"twice": "2 * point"}], "a b", con=con)
    assert result.filter("\"a b\" = '1'").select("metric, point").fetchall() == [
        ("n", 2),
        ("twice", 6),
    ]
    assert assay.rollup("t", con=con).select("metric").fetchall() == [('it\'s "ok"',)]


def test_a_boolean_key_is_not_taken_for_a_rate():
    table = pa.table({"paid": [True], "ok": [True]})
    assert {row["metric"] for row in rows(assay.rollup(table, by="paid"))} == {"ok"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rates": "half"}, "the rate 'half' holds the value 0.5"),
        ({"rates": "s"}, "the rate 's' holds the value a"),
        ({"means": "s"}, "'s' must hold numbers"),
        ({"means": "endless"}, "the mean 'endless' holds the value inf"),
        ({"rates": "ok", "means": "ok"}, "names 'ok' twice"),
        ({"rates": "okay"}, "no column 'okay'. Did you mean 'ok'"),
        ({"by": "ok"}, "there is no metric"),
        ({"by": "n"}, "own use for the name 'n'"),
        ({"by": "s", "within": "s"}, "names 's' twice"),
        ({"unit": "gap"}, "the unit 'gap' is missing"),
        ({"confidence": 95}, "confidence must be a number above 0 and below 1"),
        ({"by": "s", "sets": [["z"]]}, "sets names 'z', which is not in by"),
        ({"by": "s", "strata": [{"name": "s", "values": ["b"]}]}, "'a' of 's' is not declared"),
        ({"by": "s", "strata": [{"name": "ss", "values": ["b"]}]}, "no column 'ss'"),
        ({"by": "s", "strata": [{"name": "s", "value": ["a"]}]}, "unknown key 'value'"),
        ({"by": "s", "strata": [{"name": "s", "values": [None]}]}, "needs no declaring"),
        (
            {
                "by": ["s", "half"],
                "strata": [{"name": k, "values": range(9999)} for k in ("s", "half")],
            },
            "99,980,001 cells",
        ),
    ],
)
def test_bad_input_is_named(arguments, message):
    columns = {"ok": True, "s": "a", "half": 0.5, "endless": float("inf"), "n": 1, "gap": None}
    with pytest.raises(assay.AssayError, match=message):
        assay.rollup(pa.Table.from_pylist([columns]), **arguments)


def test_numbers_come_in_their_order_and_text_in_its_own():
    for values in (["-10", "-2", "1.5", "2", "10.5"], ["18-29", "30-64", "65+", "<18"]):
        result = assay.rollup({"s": values[::-1], "ok": [True] * len(values)}, by="s", sets=["s"])
        assert [row["s"] for row in rows(result)] == values


def test_units_of_one_size_give_exactly_k_over_n():
    table = {"u": [i // 10 for i in range(300)], "ok": [i % 10 < 7 for i in range(300)]}
    assert assay.rollup(table, unit="u").select("point").fetchall() == [(0.7,)]


def test_declared_values_bind_a_key_in_any_letter_case():
    with pytest.raises(assay.AssayError, match="'b' of 'S' is not declared"):
        assay.rollup({"s": ["b"], "ok": [True]}, by="S", strata=[{"name": "s", "values": ["a"]}])


def test_a_rate_may_be_text_in_any_letter_case():
    result = assay.rollup({"ok": ["True", "FALSE", "1"]}, "ok")
    assert result.select("k, n").fetchall() == [(2, 3)]


def test_nan_is_missing_in_an_expression_and_not_above_every_number():
    result = assay.rollup({"x": [float("nan"), 0.0, 1.0]}, {"ok": "x > 0.5"}, by={"big": "x > 0.5"})
    expected = [(None, 2, 1), ("(unset)", 0, 0), ("false", 1, 0), ("true", 1, 1)]
    assert result.select("big, n, k").fetchall() == expected


def test_an_expression_that_works_out_to_nan_is_missing():
    table = {"hits": [0, 0, 3, 1], "tries": [0, 0, 4, 4]}
    result = assay.rollup(table, {"most": "hits / tries > 0.5"}, {"share": "hits / tries"})
    assert result.select("n, k, point").fetchall() == [(2, 1, 0.5), (2, None, 0.5)]

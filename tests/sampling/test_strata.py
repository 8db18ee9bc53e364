"""Minimums, bins of dates, fields of structs, and strata that a sample lacks."""

import datetime

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from tests.sampling import reference
from tests.sampling.tables import EIGHTY, HALVES, column, counts, strata

import assay

THREE = {"train": 0.8, "valid": 0.1, "test": 0.1}


def test_every_part_gets_its_minimum_and_keeps_its_size():
    table = strata(a=170, b=19, c=6, d=3, e=2)
    result = assay.split(table, THREE, by="s", key="id", min_per_stratum=2)
    assert counts(result, "split") == {"train": 160, "valid": 20, "test": 20}
    cells = counts(result, "s", "split")
    assert [min(cells[s, part] for part in THREE) for s in "bcd"] == [2, 2, 1]


def test_a_minimum_that_is_met_anyway_changes_nothing():
    table = strata(a=61, b=37, c=23)
    drawn = column(assay.split(table, THREE, by="s", key="id", min_per_stratum=1), "split")
    assert drawn == reference.split(range(121), table["s"].to_pylist(), THREE, 0)


def test_a_minimum_that_a_part_has_no_room_for():
    with pytest.raises(assay.AssayError, match="needs 6 rows in each part, but test has 4"):
        assay.split(strata(a=10, b=10), EIGHTY, by="s", min_per_stratum=3)


@pytest.mark.parametrize(
    "kind", [pa.date32(), pa.timestamp("ms"), pa.timestamp("us", "Asia/Tokyo")]
)
def test_dates_fall_into_the_bins_of_their_day_numbers(kind):
    days = [i * i % 97 for i in range(60)]
    dates = [datetime.datetime(1969, 12, 1) + datetime.timedelta(day) for day in days]
    table = pa.table({"x": [*days, None], "d": pa.array([*dates, None]).cast(kind)})
    ours, theirs = (column(assay.split(table, HALVES, bins={c: 4}), "split") for c in "dx")
    assert ours == theirs


def test_a_field_of_a_struct_draws_like_a_column():
    flat = strata(a=20, b=9)
    nested = pa.table({"meta": flat.to_struct_array()})
    expected = assay.split(flat, EIGHTY, by="s", key="id", bins={"id": 2})
    drawn = assay.split(nested, EIGHTY, by="meta.s", key="meta.id", bins={"meta.id": 2})
    assert column(drawn, "split") == column(expected, "split")
    again = assay.split(nested, EIGHTY, key="meta.id", previous=drawn, seed=1)
    assert column(again, "split") == column(expected, "split")
    assert column(assay.quotas(nested, n=3, by="meta.s"), "stratum") == ["meta.s=a", "meta.s=b"]
    with pytest.raises(assay.AssayError, match="'meta' has no field 'z'"):
        assay.split(nested, EIGHTY, by="meta.z")


@pytest.mark.parametrize(("rows", "unit"), [(99, "key"), (60_000, "key"), (99, "group")])
def test_a_stratum_that_a_sample_lacks_is_pointed_out(capsys, rows, unit):
    assay.sample(strata(a=rows, b=1), n=10, by="s", **{unit: "id"})
    assert "Note: the sample has no rows of s=b (1 row)." in capsys.readouterr().err


def test_no_note_where_nothing_is_lacking_by_accident(capsys):
    assay.sample(strata(a=99, b=1), n=10, by="s", min_per_stratum=1)
    assay.sample(strata(a=99, b=1), by="s", allocation={"a": 3})
    assert capsys.readouterr().err == ""


def test_a_connection_that_does_not_keep_the_order_of_rows():
    table = pa.Table.from_batches(
        pa.table({"i": np.arange(300_000), "y": np.arange(300_000) % 7}).to_batches(10_000)
    )
    con = duckdb.connect(config={"preserve_insertion_order": False, "threads": 4})
    expected = assay.folds(table, 3, by="y").to_arrow_table()
    assert assay.folds(table, 3, by="y", con=con).order("i").to_arrow_table().equals(expected)
    _, test = next(assay.cv(table, 3, by="y", con=con).split(table))
    assert np.array_equal(test, np.flatnonzero(expected["fold"].to_numpy() == 1))

"""Many checks across rows share windows, which must change no result."""

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import assay


def frame(rows, columns):
    values = np.random.default_rng(0).integers(0, rows, (rows, columns)).astype(float)
    values[values % 11 == 0] = np.nan
    return pd.DataFrame(values).add_prefix("c")


@pytest.mark.parametrize("stored", [False, True])
def test_each_result_is_that_of_the_check_alone(stored):
    table = frame(60, 3).assign(id=range(60), text=list("abC") * 20)
    checks = [
        {**kind, "name": f"c{number}_{index}", **options}
        for number, kind in enumerate(
            [
                *({"unique": "c0", "keep": keep} for keep in ("first", "last", "none")),
                {"unique": ["text", "c1"], "order_by": "c2"},
                {"column": "c1", "increasing": True, "order_by": "id"},
                {"column": "c2", "increasing": True, "order_by": "id"},
                {"column": "text", "decreasing": True, "order_by": "c0", "within": "c1"},
            ]
        )
        for index, options in enumerate([{}, {"missing": "pass"}, {"where": "c2 > 20"}])
    ]
    con = duckdb.connect()
    con.from_df(table).create("stored")
    source = "stored" if stored else table
    together = assay.check(source, checks, con=con).order("id").df()
    assert list(together) == [*table, *(f"fails_{check['name']}" for check in checks), "is_valid"]
    for check in checks:
        alone, column = assay.check(source, [check], con=con).order("id"), f"fails_{check['name']}"
        assert together[column].tolist() == alone.df()[column].tolist()


def test_as_many_as_are_allowed_fit_in_little_memory():
    table = frame(2000, 250)
    checks = [{"columns": list(table), "increasing": True}, *({"unique": name} for name in table)]
    con = duckdb.connect(config={"memory_limit": "400MB", "temp_directory": "", "threads": 2})
    summary = assay.check_summary(pa.table(table), checks, con=con).df()
    falls = [(table[name].dropna().diff() <= 0).sum() for name in table]
    copies = [table[name].dropna().duplicated().sum() for name in table]
    assert (summary["failed"] - summary["missing"]).tolist() == falls + copies
    assert summary["missing"].tolist() == table.isna().sum().tolist() * 2

"""How often the test no_change trips, summed exactly over every pair of counts."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import binom

from assay.runtime.macros import render


def chance_of_tripping(sizes, rates):
    counts = [
        np.arange(binom.ppf(1e-7, n, rate), binom.isf(1e-7, n, rate) + 1).astype(int)
        for n, rate in zip(sizes, rates, strict=True)
    ]
    before, after = (grid.ravel() for grid in np.meshgrid(*counts))
    history = pa.concat_tables(
        pa.table({"check_name": np.arange(len(failed)), "failed": failed})
        .append_column("built_at", pa.repeat(day, len(failed)))
        .append_column("n", pa.repeat(n, len(failed)))
        for day, (n, failed) in enumerate(zip(sizes, (before, after), strict=True))
    )
    relation = "(select *, 'daily' as study, null as action from history)"
    # The level is divided among the checks, and here each pair of counts stands for a lone one.
    sql = render("_history_changes", relation, "daily", 0.99).replace("/ n_checks", "")
    con = duckdb.connect()
    con.register("history", history)
    tripped = con.sql(sql).fetchnumpy()["check_name"]
    return (binom.pmf(before, sizes[0], rates[0]) * binom.pmf(after, sizes[1], rates[1]))[
        tripped
    ].sum()


@pytest.mark.parametrize("sizes", [(30, 30), (1000, 1000), (100, 10_000), (10_000, 100)])
@pytest.mark.parametrize("rate", [0.001, 0.005, 0.03, 0.06, 0.5])
def test_a_steady_rate_rarely_trips_it(sizes, rate):
    assert chance_of_tripping(sizes, (rate, rate)) <= 0.01


@pytest.mark.parametrize("rates", [(0.01, 0.05), (0.05, 0.01), (0.0001, 0.015)])
def test_a_jump_trips_it(rates):
    assert chance_of_tripping((1000, 1000), rates) > 0.95

"""The distributions and adjustments in macros/stats, against SciPy and statsmodels."""

from itertools import product

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from tests.rollups import reference

from assay.runtime.macros import call, render

DEGREES = [1, 1.5, 2, 3, 4, 5, 7, 10, 19, 30, 100, 1e3, 1e5, 1e9, 1e18]


def evaluated(expression, pairs):
    x, df = zip(*pairs, strict=True)
    table = pa.table({"x": pa.array(x, pa.float64()), "df": pa.array(df, pa.float64())})
    return [row[0] for row in duckdb.from_arrow(table).select(expression).fetchall()]


def test_p_values_keep_their_relative_accuracy_in_far_tails():
    pairs = list(product([1e-8, 1e-3, 0.3, -1, 1.96, 3, -8, 20, 35, 1e3, 1e8, 1e40], DEGREES))
    expected = [2 * stats.t.sf(abs(t), df) for t, df in pairs]
    found = evaluated(render("_t_p_value", "x", "df"), pairs)
    assert found == pytest.approx(expected, rel=1e-7, abs=1e-299)


def test_p_values_at_the_edges():
    pairs = [(0, 4), (float("inf"), 4), (None, 4), (2, 0), (2, None)]
    assert evaluated(render("_t_p_value", "x", "df"), pairs) == [1, 0, None, None, None]


def test_quantiles():
    pairs = list(product([0.999, 0.9, 0.5, 0.2, 0.05, 0.01, 1e-4, 1e-8, 1e-15, 1e-30], DEGREES))
    expected = [stats.t.isf(alpha / 2, df) for alpha, df in pairs]
    assert evaluated(render("_t_quantile", "x", "df"), pairs) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("confidence", [0.5, 0.9, 0.95, 0.99, 1 - 1e-12])
def test_normal_quantile(confidence):
    expected = 1.96 if confidence == 0.95 else stats.norm.isf((1 - confidence) / 2)
    [(found,)] = duckdb.sql(f"select {render('_z', confidence)}").fetchall()
    assert found == pytest.approx(expected, rel=1e-8)


def test_wilson_keeps_its_relative_accuracy_and_its_exact_ends():
    pairs = [(k / n, n) for n in (1, 7, 71, 10**9) for k in (0, 1, n // 2, n)]
    limits = call("_wilson", "x", "df", "1.96e0")
    lows, highs = (evaluated(limits[name], pairs) for name in ("low", "high"))
    for (p, n), low, high in zip(pairs, lows, highs, strict=True):
        assert (p, low, high) == pytest.approx(reference.wilson(p, n), rel=1e-9, abs=1e-15)
        assert (low == 0, high == 1) == (p == 0, p == 1)


def test_holm_with_ties_families_and_nulls():
    p = np.random.default_rng(0).random(60).round(1) ** 6
    table = pa.table({"i": range(61), "family": [0, 1, 2] * 20 + [0], "p": [*p, None]})
    query = render("_with_holm", "t", "p", "adjusted", ["family"])
    result = duckdb.from_arrow(table).query("t", f"select adjusted from ({query}) order by i")
    *found, missing = (row[0] for row in result.fetchall())
    assert missing is None
    for family in range(3):
        assert found[family::3] == pytest.approx(multipletests(p[family::3], method="holm")[1])

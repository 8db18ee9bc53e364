import datetime

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.weightstats import DescrStatsW
from tests.rollups import reference
from tests.rollups.reference import by_stratum, interval, rows

import assay


@pytest.fixture
def table():
    random = np.random.default_rng(3)
    columns = {"site": random.choice(["a", "b"], 600), "item": random.integers(0, 90, 600)}
    columns |= {"ok": random.random(600) < 0.6, "x": random.normal(size=600)}
    return pd.DataFrame(columns | {"w": random.uniform(0.2, 3, 600)})


@pytest.mark.parametrize("offset", [0, 1e9])
def test_weighted_figures_stand_at_kishs_size(table, offset):
    table.x += offset
    for row in rows(assay.rollup(table, "ok", "x", "site", weight="w")):
        cell = table if row["site"] is None else table[table.site == row["site"]]
        kish = cell.w.sum() ** 2 / (cell.w**2).sum()
        assert (row["n"], row["effective_n"]) == (len(cell), pytest.approx(kish))
        if row["metric"] == "ok":
            assert row["k"] == cell.ok.sum()
            assert interval(row) == pytest.approx(
                reference.wilson(np.average(cell.ok, weights=cell.w), kish)
            )
        else:
            values = DescrStatsW(cell.x - offset, cell.w * kish / cell.w.sum())
            assert row["point"] - offset == pytest.approx(values.mean, abs=1e-5)
            assert row["standard_error"] == pytest.approx(values.std_mean)


@pytest.mark.parametrize("unit", [None, "item"])
def test_equal_weights_change_nothing(table, unit):
    plain = assay.rollup(table, "ok", "x", "site", unit).df()
    weighted = assay.rollup(table.assign(w=0.3), "ok", "x", "site", unit, weight="w").df()
    pd.testing.assert_frame_equal(weighted, plain, rtol=1e-9)


def test_a_unit_has_the_mean_weight_of_its_rows(table):
    units = (
        table.assign(x=table.x * table.w).groupby("item").agg({"x": "sum", "w": ["sum", "mean"]})
    )
    units = pd.DataFrame({"x": units.x["sum"] / units.w["sum"], "w": units.w["mean"]})
    (by_unit,) = rows(assay.rollup(table, means="x", unit="item", weight="w"))
    (by_row,) = rows(assay.rollup(units, means="x", weight="w"))
    assert interval(by_unit) == pytest.approx(interval(by_row))


def test_heavy_rows_that_vary_more_cut_the_size(table):
    table.x *= table.w**2
    (row,) = rows(assay.rollup(table, means="x", weight="w"))
    linearised = np.linalg.norm(table.w * (table.x - row["point"])) / table.w.sum()
    assert row["effective_n"] < 0.9 * table.w.sum() ** 2 / (table.w**2).sum()
    assert row["standard_error"] == pytest.approx(linearised, rel=0.05)


def test_a_cell_of_no_weight_has_no_figure_and_is_never_the_worst(table):
    table.loc[table.site == "a", "w"] = 0
    cells = assay.rollup(table, "ok", "x", "site", weight="w")
    assert [interval(row) for row in rows(cells) if row["site"] == "a"] == [(None,) * 3] * 2
    assert [row["role"] for row in rows(assay.worst_stratum(cells, "x", "site", 30, True))] == [
        "worst",
        "excluded",
    ]


@pytest.mark.parametrize("bad", [-1, None, float("nan"), float("inf")])
def test_a_bad_weight_is_refused(bad):
    with pytest.raises(assay.AssayError, match="the weight 'w' holds the value"):
        assay.rollup({"ok": [True, False], "w": [1.0, bad]}, weight="w")


def test_bins_are_keys_of_equal_size(table):
    cells = by_stratum(assay.rollup(table, means="w", by="site", bins={"x": 4}))
    quarters = table.groupby(pd.qcut(table.x, 4, labels=False) + 1).w.mean()
    assert len(cells) == 1 + 2 + 4 + 8
    for number, mean in quarters.items():
        assert (cells[f"x={number}"]["n"], cells[f"x={number}"]["point"]) == (
            150,
            pytest.approx(mean),
        )


def test_bins_of_dates():
    days = [datetime.date(2024, 1, day) for day in range(1, 7)]
    cells = assay.rollup(
        {"day": [*days, None], "x": range(7)}, means="x", bins={"day": 2}, sets=["day"]
    )
    assert cells.select("day, point").fetchall() == [("1", 1), ("2", 4), ("(unset)", 6)]

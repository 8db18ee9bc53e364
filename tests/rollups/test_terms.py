"""The row terms from which an ablation gets a metric and its noise."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from tests.rollups.predictions import METRICS, expected, predictions

from assay.runtime.macros import render

INPUTS = """(select site, id as assay_row, y::double as assay_actual,
    y::text as assay_actual_label, p as assay_predicted, null::text as assay_predicted_label,
    w as assay_weight from scored) as inputs"""


def terms_of(rows, metrics=METRICS, within=("site",)):
    with duckdb.connect() as con:
        con.register("scored", rows)
        return con.sql(render("_performance_terms", INPUTS, metrics, list(within), "'1'", 0.5)).df()


def test_the_mean_of_the_terms_is_the_metric():
    rows = predictions(300)
    means = terms_of(rows).groupby(["site", "metric"]).value.mean()
    assert len(means) == 2 * len(METRICS)
    for (site, metric), mean in means.items():
        cell = rows[rows.site == site]
        assert mean == pytest.approx(expected(metric, cell, cell.w), abs=1e-9)


def test_a_term_is_the_metric_plus_the_influence_of_its_row():
    rows = predictions(60)
    terms = terms_of(rows, within=[]).set_index(["metric", "assay_row"]).value
    for metric in METRICS:
        point = expected(metric, rows, rows.w)
        for row in range(6):
            moved = expected(metric, rows, rows.w * np.where(rows.id == row, 1 + 1e-6, 1))
            assert terms[metric, row] == pytest.approx(
                point + len(rows) * (moved - point) / 1e-6, abs=1e-3
            )


def test_a_metric_that_a_group_does_not_define_has_no_terms():
    rows = predictions(40).assign(y=0, p=0.1)
    assert set(METRICS) - set(terms_of(rows).metric) == {
        "precision",
        "recall",
        "f1",
        "auc",
        "average_precision",
        "r2",
    }


@pytest.mark.parametrize(
    ("labels", "given", "positive"),
    [
        (["false", "true"], None, "true"),
        (["0"], None, "1"),
        (["9", "10"], None, "10"),
        (["yes", "no"], None, "yes"),
        (["a", "b", "c"], None, None),
        (["0", "1"], False, "0"),
        (["a", "b", "c"], "b", "b"),
    ],
)
def test_the_positive_class(labels, given, positive):
    with duckdb.connect() as con:
        con.register("labels", pd.DataFrame({"assay_actual_label": labels}))
        assert con.sql(render("_positive_class", "labels", given)).fetchall() == [(positive,)]

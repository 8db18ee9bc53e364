import numpy as np
import pyarrow as pa
import pytest
from tests.evaluator.tables import rows

import assay


def results(target, scoring, estimator, **study):
    data = rows()
    data |= {"answer": np.where(data["label"], "yes", "no"), "weight": 1.0 + data["id"] % 3}
    return assay.Ablation(
        pa.table(data),
        [{"name": "small", "column": "x", "lt": 1.5}],
        key="id",
        evaluate=assay.sklearn_evaluator(target, "x", estimator, scoring),
        holdout={"folds": 2},
        by=["site"],
        repeats=1,
        **study,
    ).run()


@pytest.mark.parametrize(
    ("target", "estimator", "scoring"),
    [
        ("answer", "LogisticRegression", ["roc_auc", "f1", "log_loss"]),
        ("grade", "LogisticRegression", ["macro_f1"]),
        ("amount", "Ridge", ["rmse", "neg_root_mean_squared_error"]),
    ],
)
def test_weighted_predictions_over_folds_get_strata(target, estimator, scoring):
    result = results(target, scoring, estimator, weight="weight")
    cells = result.stratum_effects.filter("stratum = 'site=a' and delta is not null")
    assert sorted(metric for (metric,) in cells.select("metric").fetchall()) == sorted(scoring)


def test_one_metric_never_affects_another():
    alone, among = (
        results("answer", scoring, "LogisticRegression")
        .effects.filter("metric = 'log_loss'")
        .select("mean, delta")
        .fetchall()[0]
        for scoring in (["log_loss"], ["log_loss", "roc_auc", "matthews_corrcoef"])
    )
    assert alone == pytest.approx(among)

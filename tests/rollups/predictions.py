"""Seeded predictions, and what scikit-learn makes of them."""

import numpy as np
import pandas as pd
from sklearn import metrics

OF_CLASSES = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
    "macro_f1": lambda *columns, **weight: metrics.f1_score(*columns, average="macro", **weight),
}
OF_SCORES = {
    "auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "log_loss": metrics.log_loss,
    "brier": metrics.brier_score_loss,
    "mae": metrics.mean_absolute_error,
    "rmse": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
}
METRICS = [*OF_CLASSES, *OF_SCORES]


def predictions(n, seed=0):
    """Two classes with tied chances, some of them exactly 0, 0.5 and 1, and skewed weights."""
    rng = np.random.default_rng(seed)
    y = (rng.random(n) < 0.35).astype(int)
    chance = np.clip(rng.normal(0.35 + 0.3 * y, 0.25), 0, 1).round(1)
    keys = {"site": rng.choice(["a", "b"], n), "year": rng.integers(2023, 2025, n)}
    return pd.DataFrame(
        {"id": np.arange(n), **keys, "y": y, "p": chance, "w": rng.lognormal(0, 1, n)}
    )


def expected(metric, rows, weights=None):
    predicted = (rows.p >= 0.5).astype(int) if metric in OF_CLASSES else rows.p
    return (OF_CLASSES | OF_SCORES)[metric](rows.y, predicted, sample_weight=weights)

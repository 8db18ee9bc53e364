"""Ablations of a model that predicts the mean of each cell, with their scores made by hand."""

import numpy as np
import pyarrow as pa

from assay.runtime.macros import call, render, typed
from assay.runtime.session import Session

ROWS, CHECKS, REPEATS = 1500, 3, 5


def _versions():
    rows = [{"version": "full", "kind": "baseline"}]
    for i in range(CHECKS):
        name, control = f"check_{i}", f"control_{i}"
        roles = {"tested": name, "control": control, "reference": "full", "action": "remove"}
        rows.append({"version": name, "kind": "variant", "check_name": name, **roles})
        rows.append({"version": control, "kind": "control"})
    texts = "version kind tested control reference action check_name chance_from series decides"
    columns = {n: pa.array([row.get(n) for row in rows], pa.string()) for n in texts.split()}
    counts = dict.fromkeys(["n_removed", "n_drawn", "n_repaired"], [60] * len(rows))
    return pa.table(columns | counts | {"place": range(len(rows)), "scored_as": columns["version"]})


def harms(seed, metric, planted):
    """The rows of slice_effects, and the first variant's squared errors in the planted slice."""
    random = np.random.default_rng(seed)
    cell = random.integers(0, 12, 2 * ROWS)
    y = np.where(cell == 10, 3.0, 0) + random.normal(size=2 * ROWS)
    train, held = np.arange(ROWS), np.arange(ROWS, 2 * ROWS)
    versions, scores = _versions(), []
    for version in versions["version"].to_pylist():
        for repeat in range(REPEATS):
            if repeat == 0 or version.startswith("control"):
                kept = train if version == "full" else random.permutation(train)[60:]
            if planted and version == "check_0":
                kept = train[cell[train] != 10]
            means = np.bincount(cell[kept], y[kept], 12) / np.bincount(cell[kept], None, 12).clip(1)
            said = means[cell[held]]
            if version == "check_0":
                planted_errors = ((said - y[held]) ** 2)[cell[held] == 10]
            columns = {
                "version": [version] * ROWS,
                "repeat": [repeat] * ROWS,
                "fold": pa.nulls(ROWS, pa.int64()),
                "metric": ["prediction" if metric == "rmse" else metric] * ROWS,
                "assay_row": held,
                "value": said if metric == "rmse" else (said - y[held]) ** 2,
                "label": pa.nulls(ROWS, pa.string()),
            }
            scores.append(pa.table(columns))
    ablation = {"holdout": {"share": 0.5}, "repeats": REPEATS, "metric": metric}
    checks = [{"name": "has_y", "column": "y", "not_null": True}]
    ablation["higher_is_better"] = False
    study = call("_study", {"key": "id", "checks": checks, "ablation": ablation})
    measures = [{"name": "rmse", "measure": "rmse", "sign": 1}] if metric == "rmse" else []
    study["ablation"] |= {"slices": True, "target": "y", "metrics": measures}
    features = {"id": held, "region": cell[held] // 3, "device": cell[held] % 3, "y": y[held]}
    with Session() as session:
        holdout = session.register(pa.table(features | {"assay_row": held}))
        query = render(
            "_ablation_slice_effects",
            session.register(pa.concat_tables(scores)),
            session.register(versions),
            typed(holdout, session.columns(f"from {holdout}")),
            study,
        )
        return session.rows(query), planted_errors

"""The statistics of an ablation, on scores that are made by hand."""

import numpy as np
import pyarrow as pa
from tests.ablation.scored import bare, by_row, held, measures, plan, repair
from tests.ablation.worlds import version_row
from tests.engines.case import Query, spelled

RANDOM = np.random.default_rng(0)
N = 48
SICK, SITE = RANDOM.random(N) < 0.5, np.array(["x", "it's", "x"] * (N // 3))
# The skill of each version, and its repeats as `auto` might leave them.
TRAINED = {"full": (1, 5), "a": (6, 5), "not_a": (1, 5), "b": (1, 2), "fix": (5, 5)}


def _numbers(spread, most=5):
    return {
        name: 0.5 + skill / 20 + RANDOM.normal(0, spread, min(most, repeats))
        for name, (skill, repeats) in TRAINED.items()
    }


def _chances():
    by_rows = RANDOM.normal(size=N)
    logits = {
        name: skill * (SICK - 0.5) * np.where((SITE == "x") | (skill == 1), 1, -0.2)
        + by_rows
        + RANDOM.normal(0, 0.05, (repeats, N))
        for name, (skill, repeats) in TRAINED.items()
    }
    return {name: 1 / (1 + np.exp(-values)) for name, values in logits.items()}


TABLES = {
    "verdict_holdout": held(
        sick=SICK, site=SITE, home=np.arange(N) // 2, w=RANDOM.uniform(1, 2, N)
    ),
    "verdict_versions": plan(
        {"a": 50, "b": 8, "untried": 9},
        repair("fix", "a"),
        version_row("twin", 0, 50, "not_a", scored_as="a"),
    ),
    "verdict_scores": pa.concat_tables(
        [
            by_row(_chances()),
            by_row(_chances(), "confidence"),
            bare(_numbers(0.002), "Val Loss"),
            *(bare(_numbers(0.01, 1), "Val Loss", fold) for fold in range(1, 6)),
        ]
    ),
    "verdict_fold_scores": pa.concat_tables(
        [bare(_numbers(0.01), "accuracy", fold) for fold in range(1, 4)]
    ),
    "verdict_cells": pa.table(
        {
            "assay_row": [*range(30), *range(20, N)],
            "grain": ["id"] * 58,
            "stratum": ["low"] * 30 + ["high"] * 28,
        }
    ),
}
AUTO = {"auto": True, "repeats": 20, "tolerance": 0.01, "min_n": 15}
PREDICTIONS = AUTO | {
    "holdout_kind": "share",
    "holdout": {"group": "home"},
    "target": "sick",
    "weight": "w",
    "by": ["site"],
    "metric": "neg_brier",
    "metrics": measures("neg_brier", "auc", "accuracy"),
}
FOLDS = AUTO | {"holdout_kind": "folds", "folds": 3, "metric": "accuracy"}


def _query(name, call, ablation):
    checks = [{"name": check, "expr": "true"} for check in ("a", "b", "twin", "untried")]
    settings = spelled({"key": "id", "checks": checks, "ablation": {}})
    study = f"{{% set study = assay._study({settings}) %}}"
    update = f"{{% do study.ablation.update({spelled(ablation)}) %}}"
    return Query(f"verdict_{name}", f"{study}{update}{{{{ assay.{call} }}}}")


def _scored(macro, others="", scores="verdict_scores"):
    tables = [f"table('{name}')" for name in (scores, "verdict_versions", "verdict_holdout")]
    return f"{macro}({', '.join(tables)}, study{others})"


CASES = [
    _query("effects", _scored("_ablation_effects"), PREDICTIONS),
    _query("stratum_effects", _scored("_ablation_stratum_effects"), PREDICTIONS),
    _query(
        "listed_effects",
        _scored("_ablation_stratum_effects", ", table('verdict_cells')"),
        PREDICTIONS,
    ),
    _query("evaluations", _scored("_ablation_evaluations"), PREDICTIONS),
    _query("rollups", _scored("_ablation_rollups"), PREDICTIONS),
    _query("row_changes", _scored("_row_changes"), PREDICTIONS),
    _query(
        "wanted",
        _scored("_ablation_wanted"),
        PREDICTIONS | {"repeats": 40},
    ),
    _query("fold_effects", _scored("_ablation_effects", scores="verdict_fold_scores"), FOLDS),
    _query(
        "choices",
        "_ablation_choices(table('verdict_effects'), [table('verdict_stratum_effects')],"
        " table('verdict_versions'), study)",
        PREDICTIONS,
    ),
]

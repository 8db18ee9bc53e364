"""How much of a true repair's gain an audit's recipe wins back, on rows that it never saw.

`python -m benchmarks.recipes FILE [SEEDS]` adds a line to FILE for each study that it lacks, and
prints the tables of docs/audit.md. Even seeds predict a number, and odd ones a class.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mean_absolute_error, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import assay

ROWS, FRESH_ROWS = 2_000, 40_000
SLOPES = {"a": 1.0, "b": 1.0, "c": 1.0, "unused": 0.0}
CLEARLY = 0.02
"""A recipe is clearly worse if it adds this share to the error."""

Fault = Callable[[pd.DataFrame, pd.DataFrame, np.random.Generator], None]
"""Changes a table, and its twin that gets the true repair."""


def lost(column: str, share: float, value: Callable[[Any, int], Any]) -> Fault:
    """The true repair of a value that is lost is to mark it missing."""

    def plant(dirty: pd.DataFrame, repaired: pd.DataFrame, rng: np.random.Generator) -> None:
        rows = rng.choice(len(dirty), round(share * len(dirty)), replace=False)
        dirty.loc[rows, column] = value(rng, len(rows))
        repaired.loc[rows, column] = np.nan

    return plant


def placeholder(column: str) -> Fault:
    return lost(column, 0.05, lambda rng, n: 9999.0)


def outliers(column: str) -> Fault:
    return lost(column, 0.01, lambda rng, n: rng.uniform(130, 300, n).round(2))


def slip(column: str) -> Fault:
    def plant(dirty: pd.DataFrame, repaired: pd.DataFrame, rng: np.random.Generator) -> None:
        dirty.loc[rng.random(len(dirty)) < 0.08, column] *= 100

    return plant


FAULTS: dict[str, list[Fault]] = {
    "Placeholders": [placeholder("a")],
    "Unit slips": [slip("a")],
    "Outliers": [outliers("a")],
    "One huge value": [lost("a", 1 / ROWS, lambda rng, n: rng.uniform(2e4, 4e4, n).round(2))],
    "Slips and placeholders in one column": [slip("a"), placeholder("a")],
    "Three faults and copies": [placeholder("a"), slip("b"), outliers("c")],
    "Copies of the highest targets": [],
}
HARMLESS: dict[str, list[Fault]] = {
    "Faults in an unused column": [slip("unused"), placeholder("unused")],
    "True extremes and copies": [],
}


def tables(case: str, n: int, is_class: bool, rng: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """New rows with the case's faulty values, and the same rows with the true repair."""
    x = rng.normal(size=(n, len(SLOPES)))
    if case == "True extremes and copies":
        x[: n // 200, 0] = rng.uniform(8, 14, n // 200)
    signal = x @ list(SLOPES.values())
    y = signal + rng.logistic(size=n) / 1.5 > 0 if is_class else signal + rng.normal(size=n)
    dirty = pd.DataFrame((50 + 8 * x).round(2), columns=list(SLOPES)).assign(y=y)
    repaired = dirty.copy()
    for plant in (FAULTS | HARMLESS)[case]:
        plant(dirty, repaired, rng)
    return dirty, repaired


def with_copies(case: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Only the training table has copies, and their true repair is to remove them."""
    if case == "Copies of the highest targets":
        return pd.concat([rows, *[rows.nlargest(len(rows) // 10, "y")] * 3], ignore_index=True)
    if case.endswith("and copies"):
        return pd.concat([rows, rows[::5]], ignore_index=True)
    return rows


def study(case: str, seed: int) -> dict[str, Any]:
    """The error on fresh rows after each way of cleaning, and what the audit promised."""
    is_class = seed % 2 == 1
    rng = np.random.default_rng([seed, list(FAULTS | HARMLESS).index(case)])
    train, repaired = tables(case, ROWS, is_class, rng)
    train = with_copies(case, train)
    fresh, fresh_repaired = tables(case, FRESH_ROWS, is_class, rng)
    estimator = LogisticRegression() if is_class else Ridge()

    def error(seen: pd.DataFrame, new: pd.DataFrame) -> float:
        imputer = SimpleImputer(strategy="median", add_indicator=True)
        model = make_pipeline(imputer, StandardScaler(), clone(estimator))
        model.fit(seen[list(SLOPES)], seen["y"])
        if is_class:
            return float(1 - roc_auc_score(new["y"], model.decision_function(new[list(SLOPES)])))
        return float(mean_absolute_error(new["y"], model.predict(new[list(SLOPES)])))

    def error_by(checks: list[dict[str, Any]]) -> float:
        recipe = {"format": 1, "target": "y", "checks": checks}
        return error(assay.apply(train, recipe).df(), assay.apply(fresh, recipe, True).df())

    result = assay.audit(train, "y", estimator=estimator, seed=seed, workers=1)
    assert result.recipe is not None
    decided = result.recipe["checks"]
    checks = [{k: v for k, v in c.items() if k not in ("repair", "value")} for c in decided]
    imputed = [c for c in checks if c.get("column") in SLOPES]
    promised = result.recommended.select("low, high").fetchall() if result.recommended else []
    return {
        "case": case,
        "seed": seed,
        "checks": len(checks),
        "actions": [
            [c["name"], c.get("repair", "remove")]
            for c in decided
            if c["action"] in ("remove", "repair")
        ],
        "promised": sorted(end if is_class else -end for ends in promised for end in ends),
        "alone": error(train, fresh),
        "true": error(repaired, fresh_repaired),
        "recipe": error_by(decided),
        "drop": error_by([c | {"action": "remove"} for c in checks]),
        "impute": error_by([c | {"action": "repair", "repair": "missing"} for c in imputed]),
    }


def summary(studies: list[dict[str, Any]]) -> str:
    rows = pd.DataFrame(studies)
    ways = ["recipe", "drop", "impute"]
    gains = rows[["true", *ways]].rsub(rows["alone"], axis=0)
    shares = gains.div(rows["alone"], axis=0)
    lines = [
        "| Planted | Studies | True repair cuts the error by | Recipe wins back"
        " | In its worst study | Drop every failing row | Impute everything |",
        "|---" * 7 + "|",
    ]
    for case in FAULTS:
        if (own := rows["case"] == case).any():
            recipe, drop, impute = (
                shares[way][own].sum() / shares["true"][own].sum() for way in ways
            )
            worst = (gains["recipe"] / gains["true"])[own & (shares["true"] > CLEARLY)].min()
            figures = [shares["true"][own].mean(), recipe, worst, drop, impute]
            lines.append(f"| {case} | {own.sum()} | {' | '.join(f'{f:,.0%}' for f in figures)} |")

    lines += ["", "| Harmless | Studies | With checks | Recipe is empty |", "|---" * 4 + "|"]
    for case in HARMLESS:
        own = rows[rows["case"] == case]
        counts = len(own), sum(own["checks"] > 0), sum(not taken for taken in own["actions"])
        lines.append(f"| {case} | {' | '.join(map(str, counts))} |")

    lines += ["", f"| Of all {len(rows)} studies | Clearly worse than no cleaning | Worst error |"]
    lines.append("|---" * 3 + "|")
    for way, name in zip(
        ways, ["Recipe", "Drop every failing row", "Impute everything"], strict=True
    ):
        lines.append(f"| {name} | {sum(shares[way] < -CLEARLY)} | {0 - shares[way].min():+,.1%} |")
    kept = [
        ends[0] <= gain <= ends[1]
        for ends, gain in zip(rows["promised"], gains["recipe"], strict=True)
        if ends
    ]
    lines += ["", f"The gain fell inside the promised interval in {sum(kept)} of {len(kept)}."]
    return "\n".join(lines)


def main(path: Path, seeds: int) -> None:
    path.touch()
    studies = [json.loads(line) for line in path.read_text().splitlines()]
    done = {(one["case"], one["seed"]) for one in studies}
    for turn in range(seeds):
        # A rate of 95% takes more studies to show than a share of a gain does.
        harmless = [(case, 3 * turn + step) for case in HARMLESS for step in range(3)]
        for case, seed in [(case, turn) for case in FAULTS] + harmless:
            if (case, seed) not in done:
                studies.append(study(case, seed))
                with path.open("a") as file:
                    print(json.dumps(studies[-1]), file=file)
    print(summary(studies))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 20)

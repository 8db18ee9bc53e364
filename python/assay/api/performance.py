"""A model's metrics by stratum, from its predictions."""

from collections.abc import Sequence
from typing import Any

from assay.io.scored_table import Columns, Named, ScoredTable
from assay.io.sources import Source, Table, opened
from assay.runtime.macros import call
from assay.runtime.session import Connection, Relation


def performance(
    source: Source,
    actual: Named,
    predicted: Named,
    metrics: Columns,
    by: Named = None,
    threshold: float = 0.5,
    positive: str | float | None = None,
    weight: str | None = None,
    unit: Columns = None,
    confidence: float = 0.95,
    sets: Sequence[Columns] | None = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """One row per metric and cell, with its interval, in the columns of `rollup`.

    Args:
        source: A table with a row for each prediction.
        actual: The true class or number.
        predicted: A class, a number, or for two classes the chance or score of the positive one.
        metrics: From accuracy, balanced_accuracy, precision, recall, f1, macro_f1, auc,
            average_precision, log_loss, brier, mae, rmse and r2.
        by: The keys.
        threshold: The least chance or score that predicts the positive class.
        positive: The positive class. By default true, 1, or the greater of two.
        weight: A column of weights.
        unit: What is predicted more than once, so that its rows are not independent.
        confidence: The level of the intervals.
        sets: Other groupings, as lists of keys. An empty list is the overall cell.
        con: The connection on which `source` names a table.
    """
    with opened(source, con) as table:
        return table.session.result(
            performance_sql(
                table,
                actual=actual,
                predicted=predicted,
                metrics=metrics,
                by=by,
                threshold=threshold,
                positive=positive,
                weight=weight,
                unit=unit,
                confidence=confidence,
                sets=sets,
            )
        )


def performance_sql(table: Table, **given: Any) -> str:
    query = table.render("performance", **given)
    known = call("_performance_metrics")
    reads = {known[name]["of"] for name in call("_columns", given["metrics"], "", "metrics")}
    numbers = ["predicted"] * (reads != {"class"}) + ["actual"] * ("number" in reads)
    ScoredTable(table).require("performance", given, numbers=[*numbers, "weight"])
    return query

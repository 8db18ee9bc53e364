"""Calls a study's hook for dbt's Python model."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from assay.ablation.directions import directions
from assay.ablation.plan import Plan, Settings
from assay.ablation.pools import executing
from assay.ablation.runner import run_of
from assay.io.sources import open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import render
from assay.runtime.session import Session


def score_study(
    settings: Settings, table: pa.Table, folder: str | Path, holdout: pa.Table | None = None
) -> pa.Table:
    """Every score: version, repeat, metric, value, and the key as text in `assay_row`.

    The same macros draw the same rows here as in dbt's tables, which check the scores again.
    """
    ablation = dict(settings["ablation"])
    with Session() as session:
        if holdout is not None:
            ablation["holdout"] = {"table": holdout}
        plan = Plan(
            session,
            {**settings, "table": table, "rollup": None, "ablation": ablation},
            Path(folder),
            # A table in a database has no order, so a hook gets its rows in the order of the key.
            lambda rows: replace(open_table(session, rows), numbering=None),
        )
        with run_of(plan) as run, executing() as (executor, width):
            scores = session.register(run.evaluate(executor, width))
            _refuse_unstated_directions(plan, scores, run.hook.function)
        key = render("_key_text", plan.key)
        keys = f"(select assay_row, {key} as key from {plan.holdout or plan.rows})"
        return session.arrow(
            "select cast(version as text) as version, repeat, cast(metric as text) as metric,"
            f" key as assay_row, value from {scores} left join {keys} using (assay_row)"
        )


def _refuse_unstated_directions(plan: Plan, scores: str, hook: object) -> None:
    """The SQL that gives verdicts reads the study, and cannot ask the hook."""
    metrics = [row["metric"] for row in plan.session.rows(f"select distinct metric from {scores}")]
    assumed = directions(plan.session, plan.study, metrics)
    known = directions(plan.session, plan.study, metrics, hook)
    if assumed != known:
        stated = ", ".join(f"{name}: {str(higher).lower()}" for name, higher in known.items())
        raise AssayError(f"in dbt this study must say `higher_is_better: {{{stated}}}`. Add that.")

"""Calls the hooks of a dbt project's studies, on the rows that dbt chose."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml

from assay.ablation.directions import directions
from assay.ablation.plan import Plan
from assay.ablation.pools import executing
from assay.ablation.runner import Run, run_of
from assay.ablation.settings import Settings
from assay.io.sources import open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, literal, render
from assay.runtime.session import Connection, Relation, Session

_RESULTS = pa.schema(
    dict.fromkeys(["study", "plan_id", "version"], pa.string())
    | {"repeat": pa.int64(), "fold": pa.int64(), "metric": pa.string(), "assay_row": pa.string()}
    | {"value": pa.float64(), "label": pa.string()}
)


def hook_results(inputs: Relation, con: Connection) -> pa.Table:
    """The model assay_hook_results, from the view assay_hook_inputs on dbt's connection."""

    def rows(column: str) -> pa.Table:
        return inputs.filter(f"holds = '{column}'").select(f"unnest({column})").to_arrow_table()

    ((text,),) = inputs.filter("holds = 'studies'").select("studies").fetchall()
    ((time_zone,),) = con.sql("select current_setting('TimeZone')").fetchall()
    project = yaml.safe_load(text)
    results = [_RESULTS.empty_table()]
    for name, study in project["studies"].items():
        tables = {role: rows(column) for role, column in study["inputs"].items()}
        results.append(score_study(name, study["settings"], tables, project["folder"], time_zone))
    return pa.concat_tables(results)


def score_study(
    name: str, settings: Settings, built: Mapping[str, pa.Table], folder: str, time_zone: str
) -> pa.Table:
    """Every score, with the key as text in `assay_row`.

    `built` has the study's `table`, any `holdout_table`, and the steps of _chosen_row_steps.
    No check is run again. Injections and repairs are, in the time zone that dbt has.
    """
    ablation = dict(settings["ablation"])
    if "holdout_table" in built:
        ablation["holdout"] = {"table": built["holdout_table"]}
    steps = {s: built[s].drop_columns("study") for s in call("_chosen_row_steps") if s in built}
    with Session() as session:
        session.execute(f"set TimeZone = {literal(time_zone)}")
        plan = Plan(
            session,
            {**settings, "table": built["table"], "rollup": None, "ablation": ablation},
            Path(folder),
            # A table in a database has no order, so a hook gets its rows in the order of the key.
            lambda rows: replace(open_table(session, rows), numbering=None),
            steps,
        )
        with run_of(plan) as run, executing() as (executor, width):
            run.evaluate(executor, width)
        _refuse_what_only_the_hook_knows(run, call("_study", settings, name))
        key = render("_key_text", plan.key)
        return session.arrow(
            f"select {literal(name)} as study, {literal(plan.plan_id)} as plan_id, version, repeat,"
            " fold, metric, key as assay_row, value, label"
            f" from {session.register(run.trainer.all_scores())}"
            f" left join (select assay_row, {key} as key from {plan.holdout or plan.rows})"
            " using (assay_row)"
        ).cast(_RESULTS)


def _refuse_what_only_the_hook_knows(run: Run, study: dict[str, Any]) -> None:
    """The SQL that gives verdicts reads the study, and cannot ask the hook."""
    board = run.board
    if board.ablation["metrics"] != study["ablation"]["metrics"]:
        raise AssayError(
            "in dbt the study must name the metrics of its predictions: as `target` and `metrics`,"
            " or as the `scoring` of `evaluate: {sklearn: ...}`."
        )
    known = board.higher_is_better
    if directions(board.session, study, board.metrics) != known:
        stated = ", ".join(f"{name}: {str(higher).lower()}" for name, higher in known.items())
        raise AssayError(f"in dbt this study must say `higher_is_better: {{{stated}}}`. Add that.")

"""Calls the hooks of a dbt project's studies, on the rows that dbt chose."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import yaml

from assay.ablation.directions import directions
from assay.ablation.plan import Plan
from assay.ablation.pools import executing
from assay.ablation.runner import Run, run_of
from assay.ablation.settings import Settings
from assay.io import postgres
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, literal
from assay.runtime.session import Connection, Relation, Session

_RESULTS = pa.schema(
    dict.fromkeys(["study", "plan_id", "version"], pa.string())
    | {"repeat": pa.int64(), "fold": pa.int64(), "metric": pa.string(), "assay_row": pa.string()}
    | {"value": pa.float64(), "label": pa.string(), "fault": pa.string()}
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
        try:
            scores = score_study(name, study["settings"], tables, project["folder"], time_zone)
        except AssayError as error:
            if not study["fails_apart"]:
                raise AssayError(f"study {name!r}: {error}") from error
            scores = pa.Table.from_pylist([{"study": name, "fault": str(error)}], _RESULTS)
        results.append(scores)
    return pa.concat_tables(results)


def train_in_postgres(
    address: str, study: Mapping[str, str], folder: Path, workers: int | None
) -> tuple[str, int]:
    """Write the results of `study`, a row of assay_studies. Gives their table and their number."""
    name, training = study["study"], yaml.safe_load(study["training"])
    built = {role: postgres.read_query(address, sql) for role, sql in training["selects"].items()}
    current = postgres.read_query(address, training["current_plan"])["plan_id"].to_pylist()
    if current != built["plan_id"]["plan_id"].to_pylist():
        raise AssayError(
            f"study {name!r}: its table is not as it was when the plan was made."
            " Run `dbt build --exclude assay_scores+` again."
        )
    zone = postgres.read_query(address, "select current_setting('TimeZone') as zone")["zone"]
    settings = yaml.safe_load(study["settings"])
    scores = score_study(name, settings, built, folder, zone[0].as_py(), workers)
    postgres.replace_table(address, training["results"], scores.drop_columns(["study", "fault"]))
    return training["results"], len(scores)


def score_study(
    name: str,
    settings: Settings,
    built: Mapping[str, pa.Table],
    folder: str | Path,
    time_zone: str,
    workers: int | None = None,
) -> pa.Table:
    """Every score, with the key as text in `assay_row`.

    `built` has what the macro _hook_selects lists. No check is run again. Injections and repairs
    are, in the time zone that dbt has.
    """
    study = call("_study", settings, name)
    with Session() as session:
        session.execute(f"set TimeZone = {literal(time_zone)}")
        tables = [
            _in_order_of_key(session, built[role], study["key"])
            for role in ("rows", "holdout_rows")
            if role in built
        ]
        names = pa.concat_arrays([t["assay_row"].combine_chunks().cast("string") for t in tables])
        table, *holdout = (rows.drop_columns("assay_row") for rows in tables)
        ablation = dict(settings["ablation"])
        if holdout:
            ablation["holdout"] = {"table": holdout[0]}
        plan = Plan(
            session,
            {**settings, "table": table, "rollup": None, "ablation": ablation},
            Path(folder),
            built={
                s: _by_position(built[s], names) for s in call("_chosen_row_steps") if s in built
            },
        )
        with run_of(plan) as run, executing(workers) as (executor, width):
            run.evaluate(executor, width)
        _refuse_what_only_the_hook_knows(run, study)
        scores = session.arrow(
            f"select {literal(name)} as study, {literal(plan.plan_id)} as plan_id, version, repeat,"
            " fold, metric, assay_row, value, label, null::text as fault"
            f" from {session.register(run.trainer.all_scores())}"
        )
        return _with_rows(scores, names.take(scores["assay_row"])).cast(_RESULTS)


def _in_order_of_key(session: Session, rows: pa.Table, key: list[str]) -> pa.Table:
    """A table in a database has no order, so a hook gets its rows in this one."""
    order = ", ".join(map(identifier, [*key, "assay_row"]))
    return session.arrow(f"from {session.register(rows)} order by {order}")


def _by_position(step: pa.Table, names: pa.Array) -> pa.Table:
    """dbt knows a row by its key as text, and Python by its position among those `names`."""
    step = step.drop_columns("study")
    if "assay_row" not in step.column_names:
        return step
    return _with_rows(step, pc.index_in(step["assay_row"].cast("string"), names).cast("int64"))


def _with_rows(table: pa.Table, rows: pa.Array) -> pa.Table:
    return table.set_column(table.column_names.index("assay_row"), "assay_row", rows)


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

"""Hands a study to a training job elsewhere, and takes its results back."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from assay.ablation.plan import Plan
from assay.ablation.result import AblationResult
from assay.ablation.scoreboard import Scoreboard
from assay.ablation.steps import Steps
from assay.ablation.tasks import Tasks
from assay.io.formats import copy
from assay.io.outputs import whole_folder
from assay.io.sources import Source, Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, literal, render, typed
from assay.runtime.progress import counting

FORMAT = 1
MANIFEST = "manifest.json"
RESULTS = "results.csv"


def export_study(plan: Plan, folder: Path, keys_only: bool = False) -> dict[str, Any]:
    """Write each evaluation's training rows, its holdout and a template. Returns the manifest."""
    _refuse_to_lose_results(folder)
    tasks, ablation = Tasks(plan, "keys" if keys_only else "arrow"), plan.ablation
    has_one_holdout = plan.holdout and not ablation["folds"] and not ablation["repairs"]
    manifest: dict[str, Any] = {
        "format": FORMAT,
        "plan_id": plan.plan_id,
        "key": plan.key,
        "keys_only": keys_only,
        "metric": "prediction" if ablation["metrics"] else ablation["metric"] or "score",
        "holdout": "holdout.parquet" if has_one_holdout else None,
        "evaluations": [],
    }
    evaluations = tasks.whole_plan()
    with (
        whole_folder(folder, plan.session.inputs, kind="export", last=MANIFEST) as scratch,
        counting(len(evaluations), "Exporting") as advance,
    ):
        files: dict[str, dict[str, str]] = {"train": {}, "holdout": {}}

        def file_of(part: str, id: str, frame: Callable[[], pa.Table]) -> str:
            if id not in files[part]:
                files[part][id] = f"{part}/{len(files[part]) + 1:04}.parquet"
                _write(frame(), scratch / files[part][id])
            return files[part][id]

        for task in tasks.of(evaluations):
            (version, repeat, fold), rows = task.evaluation, task.rows
            entry = {"version": version, "repeat": repeat, "fold": fold, "seed": task.seed}
            entry["file"] = file_of("train", rows.id, rows.train)
            if plan.holdout and not has_one_holdout:
                entry["holdout"] = file_of("holdout", rows.holdout_id, rows.holdout)
            manifest["evaluations"].append({k: v for k, v in entry.items() if v is not None})
            advance()
        if has_one_holdout:
            _write(tasks.sides()[1], scratch / manifest["holdout"])
        listed = plan.session.register(pa.Table.from_pylist(manifest["evaluations"]))
        template = (
            f"select {literal(plan.plan_id)} as plan_id, *,"
            f" {literal(manifest['metric'])} as metric, null as value from {listed}"
        )
        copy(plan.session, template, scratch / RESULTS, "csv", report=True)
        manifest["template_sha256"] = _digest(scratch / RESULTS)
        (scratch / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return manifest


def load_results(plan: Plan, results: Source, opener: Callable[[Source], Table]) -> AblationResult:
    """`results` is an export's folder, or any table with the template's columns."""
    if isinstance(results, str | os.PathLike) and Path(results, MANIFEST).is_file():
        _manifest(Path(results))
        results = Path(results, RESULTS)
    steps, session = plan.steps, plan.session
    given = session.store(_given_results(plan, opener(results)))
    plan_id = steps["plan_id"]
    if plan.key and not session.rows(f"from {given} semi join {plan_id} using (plan_id) limit 1"):
        plan_id = f"(from {plan_id} union all from {_plan_id_in_dbt(plan)})"
    inputs = given, plan.versions, plan_id, plan.holdout, steps.get("held_out")
    scores = steps.render("_ablation_scores", *inputs)
    board = Scoreboard(plan, plan.study)
    board.add(session.arrow(f"from ({scores}) order by metric, version, repeat, fold, assay_row"))
    return AblationResult(plan, board)


def _given_results(plan: Plan, table: Table) -> str:
    found = [name.lower() for name in table.columns]
    try:
        needed = [table.column(name) for name in call("_result_columns", found, plan.study)]
        table.require_numbers(*table.among({"repeat", "value"} & set(map(str.lower, needed))))
    except AssayError as error:
        raise AssayError(f"in the results, {error}") from None
    row, join = "cast(null as bigint)", ""
    has_key = plan.key and len(table.among(plan.key)) == len(plan.key)
    if plan.holdout and plan.key and (has_key or "assay_row" in found):
        ours = render("_key_text", plan.key, "held")
        theirs = render("_key_text", plan.key if has_key else ["assay_row"], "assay_results")
        # A key that is not in the holdout gets a position that no row has.
        row = f"coalesce(held.assay_row, if({theirs} is null, null, -row_number() over ()))"
        join = f"left join {plan.holdout} as held on {ours} = {theirs}"
    columns = call("_column_types", typed(table.sql, table.columns))
    given = plan.steps.render(
        "_given_results", f"{table.sql} as assay_results {join}", columns, row
    )
    # The template puts an apostrophe before a name that a spreadsheet would take for a formula.
    metric = literal(plan.ablation["metric"] or "")
    known = f"(select version from {plan.versions} union select {metric})"
    unquoted = ", ".join(
        f"if({name}[1] = '''' and {name}[2:] in {known}, {name}[2:], {name}) as {name}"
        for name in ("version", "metric")
    )
    return f"select * replace ({unquoted}) from ({given})"


def _plan_id_in_dbt(plan: Plan) -> str:
    """The id that dbt gives the plan on DuckDB, where it knows a row by its key."""
    tables = {"table": plan.table.sql}
    if plan.holdout_table:
        tables["holdout_table"] = plan.holdout_table.sql
    return Steps(plan.session, plan.study, tables | {"versions": plan.versions})["plan_id"]


def _manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        newer = manifest["format"] > FORMAT
    except (OSError, ValueError, KeyError, TypeError):
        raise AssayError(f"{path} is not the manifest of an export. Name another folder.") from None
    if newer:
        raise AssayError(
            f"{path} has format {manifest['format']}, and this release reads up to {FORMAT}."
            " Upgrade assay."
        )
    return manifest


def _refuse_to_lose_results(folder: Path) -> None:
    exported = (folder / MANIFEST).is_file() and (folder / RESULTS).is_file()
    if exported and _manifest(folder).get("template_sha256") != _digest(folder / RESULTS):
        raise AssayError(
            f"{folder / RESULTS} has been filled in, and a new export would replace it."
            " Export to another folder."
        )


def _write(rows: pa.Table, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        pq.write_table(rows, file)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

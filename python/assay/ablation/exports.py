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
from assay.ablation.tasks import Tasks
from assay.io.formats import copy
from assay.io.outputs import whole_folder
from assay.io.sources import Source, Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal, render
from assay.runtime.progress import counting

FORMAT = 1
MANIFEST = "manifest.json"
RESULTS = "results.csv"


def export_study(plan: Plan, folder: Path, keys_only: bool = False) -> dict[str, Any]:
    """Write each evaluation's training rows, the holdout and a template. Returns the manifest."""
    _refuse_to_lose_results(folder)
    tasks = Tasks(plan, "keys" if keys_only else "arrow")
    manifest: dict[str, Any] = {
        "format": FORMAT,
        "plan_id": plan.plan_id,
        "key": plan.key,
        "keys_only": keys_only,
        "metric": plan.ablation["metric"] or "score",
        "holdout": "holdout.parquet" if plan.holdout else None,
        "evaluations": [],
    }
    with (
        whole_folder(folder, plan.session.inputs, kind="export", last=MANIFEST) as scratch,
        counting(len(tasks), "Exporting") as advance,
    ):
        (scratch / "train").mkdir()
        files: dict[str, str] = {}
        for task in tasks:
            if task.rows_id not in files:
                files[task.rows_id] = f"train/{len(files) + 1:04}.parquet"
                _write(task.train(), scratch / files[task.rows_id])
            which = {"version": task.version, "repeat": task.repeat, "seed": task.seed}
            manifest["evaluations"].append({**which, "file": files[task.rows_id]})
            advance()
        if plan.holdout:
            _write(tasks.holdout, scratch / manifest["holdout"])
        evaluations = plan.session.register(pa.Table.from_pylist(manifest["evaluations"]))
        template = (
            f"select {literal(plan.plan_id)} as plan_id, *,"
            f" {literal(manifest['metric'])} as metric, null as value from {evaluations}"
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
    table = opener(results)
    try:
        names = {n: table.column(n) for n in ("plan_id", "version", "repeat", "metric", "value")}
        table.require_numbers("repeat", "value")
    except AssayError as error:
        raise AssayError(f"in the results, {error}") from None
    column = {name: f"given.{identifier(spelled)}" for name, spelled in names.items()}
    metric = literal(plan.ablation["metric"] or "")
    known = f"(select version from {plan.versions} union select {metric})"
    for name in ("version", "metric"):
        # The template puts an apostrophe before a name that a spreadsheet would take for a formula.
        text = f"cast({column[name]} as varchar)"
        column[name] = f"if({text}[1] = '''' and {text}[2:] in {known}, {text}[2:], {text})"
    row, join = "cast(null as bigint)", ""
    if plan.key and len(table.among(plan.key)) == len(plan.key) and plan.holdout:
        ours, theirs = (render("_key_text", plan.key, alias) for alias in ("held", "given"))
        # A key that is not in the holdout gets a position that no row has.
        row = f"coalesce(held.assay_row, if({theirs} is null, null, -row_number() over ()))"
        join = f"left join {plan.holdout} as held on {ours} = {theirs}"
    selected = ", ".join(f"{sql} as {name}" for name, sql in column.items())
    given = plan.session.store(
        f"select {selected}, {row} as assay_row from {table.sql} as given {join}"
    )
    plan_id = f"(select {literal(plan.plan_id)} as plan_id)"
    scores = plan.render("_ablation_scores", given, plan.versions, plan_id, plan.holdout)
    rows = plan.session.arrow(f"from ({scores}) order by metric, version, repeat, assay_row")
    return AblationResult(plan, plan.summaries(), rows)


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
    with path.open("wb") as file:
        pq.write_table(rows, file)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

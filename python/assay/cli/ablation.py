"""The commands that run a study file."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assay.cli.invocation import Invocation, Rows, table_command
from assay.cli.terminal import print_rows, say
from assay.io.formats import format_of
from assay.io.outputs import refuse_to_replace, refuse_unwritable
from assay.io.sources import Source, Table, open_table
from assay.runtime.errors import AssayError

if TYPE_CHECKING:
    from assay.ablation.plan import Plan
    from assay.ablation.result import AblationResult

_study = click.argument("study", type=click.Path(dir_okay=False, path_type=Path))
_folder = click.Path(file_okay=False, path_type=Path)


def _outputs(command: Callable[..., None]) -> Callable[..., None]:
    out = click.option(
        "--out", "folder", type=_folder, help="Write the tables as Parquet, and report.html, here."
    )
    report = click.option(
        "--report", type=click.Path(dir_okay=False, path_type=Path), help="Write the HTML report."
    )
    return out(report(command))


@table_command(without=["out"])
@_study
@click.option("--plan", "plan_only", is_flag=True, help="Show the versions, and train nothing.")
@_outputs
@click.option("--workers", type=click.IntRange(1), help="Run so many evaluations at once.")
@click.option(
    "--pool",
    type=click.Choice(["processes", "threads"]),
    default="processes",
    show_default=True,
    help="What the workers are.",
)
@click.option("--resume", is_flag=True, help="Reuse stored results for the same data and hook.")
@click.option(
    "--cache", type=_folder, help="Where results are stored.  [default: .assay, beside STUDY]"
)
def ablate(
    run: Invocation,
    study: Path,
    plan_only: bool,
    folder: Path | None,
    report: Path | None,
    workers: int | None,
    pool: str,
    resume: bool,
    cache: Path | None,
) -> None:
    """Train without the rows that fail checks, beside a random control.

    STUDY is a YAML file. Its data and its hook are found from its folder.
    """
    if run.sql:
        run.print_sql(_script(run, study))
        return
    if plan_only and (folder or report):
        raise AssayError("--plan gives no results to write. Use --format csv or json, or drop it.")
    plan = _lay_out(run, study)
    if plan_only:
        run.emit(f"from {plan.steps['plan']}", show=_show_plan, report=True)
        for note in plan.notes:
            say(note, err=run.format != "text")
        return

    from assay.ablation.runner import run_study

    cache = cache or _default_cache(study)
    for place in filter(None, [cache, folder, report and report.parent]):
        refuse_unwritable(place)
    if report:
        refuse_to_replace(report, run.inputs)
    began = time.time() - 1
    try:
        result = run_study(plan, workers, pool, cache=cache, reuse=resume)
    except (AssayError, KeyboardInterrupt):
        if any(file.stat().st_mtime >= began for file in cache.glob("*/*/*.parquet")):
            say(f"Finished evaluations are kept in {cache}, for --resume.", err=True)
        raise
    if resume:
        say(f"Reused {result.reused:,} stored evaluations.", err=True)
    give_result(run, result, folder, report)


@table_command(without=["out", "sql"])
@_study
def check_determinism(run: Invocation, study: Path) -> None:
    """Train on the full table twice with one seed, and once with another.

    Exits 1 if one seed gives two scores.
    """
    import pyarrow as pa

    from assay.ablation.runner import run_of

    with run_of(_lay_out(run, study)) as study_run:
        found = study_run.repeatability()
    run.emit(f"from {run.session.register(pa.Table.from_pylist(found))}", report=True)
    if not all(row["deterministic"] for row in found):
        say("One seed gave two scores. Pass `seed` to all that is random in the hook.", err=True)
        raise click.exceptions.Exit(1)


@table_command(without=["format", "out", "sql"])
@_study
@click.argument("folder", type=_folder)
@click.option("--keys-only", is_flag=True, help="Write the keys, and not whole rows.")
def export(run: Invocation, study: Path, folder: Path, keys_only: bool) -> None:
    """Write a study's training sets, to be trained on elsewhere.

    FOLDER also gets the holdout, manifest.json, and results.csv to fill in.
    """
    from assay.ablation.exports import RESULTS, export_study

    plan = _lay_out(run, study)
    evaluations = export_study(plan, folder, keys_only)["evaluations"]
    for note in plan.notes:
        say(note)
    say(f"Wrote {len(evaluations):,} evaluations. Fill in `value` in {folder / RESULTS}.")


@table_command(without=["out", "sql"])
@_study
@click.argument("results")
@_outputs
def load_results(
    run: Invocation, study: Path, results: str, folder: Path | None, report: Path | None
) -> None:
    """Give a study's effects from scores that were made elsewhere.

    RESULTS is the folder of an export, or a file with the columns of its results.csv.
    """
    from assay.ablation import exports

    result = exports.load_results(_lay_out(run, study), results, _opener(run))
    give_result(run, result, folder, report)


def _lay_out(run: Invocation, study: Path) -> "Plan":
    from assay.ablation.plan import Plan

    return Plan(run.session, run.read_yaml(study), study.parent, _opener(run))


def _script(run: Invocation, path: Path) -> str:
    """The SQL of every step. It reads the study's table, and the scores from `results`."""
    from assay.ablation.settings import validated
    from assay.ablation.steps import script

    settings = run.read_yaml(path)
    study = validated(settings, dialect=run.dialect)
    if not settings.get("key"):
        raise AssayError("a table in a database has no order of rows, so --sql needs `key`.")
    named = {"table": settings.get("table") or "data"}
    if study["ablation"]["holdout_kind"] == "table":
        named["holdout_table"] = settings["ablation"]["holdout"].get("table") or "holdout"
    tables = {
        role: run.open(name.get("path", role) if isinstance(name, Mapping) else name).sql
        for role, name in named.items()
    }
    return script(study, tables | {"results": "results"}, run.dialect)


def _opener(run: Invocation) -> Callable[[Source], Table]:
    """The command's options for reading apply to text files for which the study gives none."""

    def open_source(source: Source) -> Table:
        if isinstance(source, str | Path) and format_of(Path(source)) != "parquet":
            return run.open(source)
        return open_table(run.session, source)

    return open_source


def _default_cache(study: Path) -> Path:
    folder = study.parent / ".assay"
    try:
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    except OSError as error:
        raise AssayError(
            f"cannot store results in {folder}: {error.strerror}. Name a folder with --cache."
        ) from None
    return folder


def _show_plan(rows: Rows) -> None:
    shown = ("version", "kind", "n_removed", "share_removed", "evaluations", "description")
    print_rows([{name: row[name] for name in shown} for row in rows])
    say(f"{sum(row['evaluations'] for row in rows):,} evaluations in all.")


def give_result(
    run: Invocation,
    result: "AblationResult",
    folder: Path | None,
    report: Path | None,
    files: Mapping[str, Any] | None = None,
) -> None:
    """Write a result where it was asked for, with any further `files`, and print it."""
    if folder:
        result.write(folder, files)
    if report:
        result.report(report)
    if run.format == "text":
        from assay.cli.findings import show_findings

        show_findings(result.findings())
    else:
        run.emit(f"from {run.session.register(result.effects.to_arrow_table())}", report=True)
    for note in result.notes:
        say(note, err=run.format != "text")
    for path in filter(None, [folder, report]):
        say(f"Wrote {path}", err=True)

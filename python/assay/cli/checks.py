"""`assay check`."""

from pathlib import Path
from typing import Any

import click

from assay.api.checks import Check, Key, mask_sql, prepare_checks, refuse_clash, summary_sql
from assay.cli.invocation import Invocation, Rows, by_option, table_command
from assay.cli.terminal import print_rows, rate, say
from assay.io.sources import Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, render

_FILE = click.Path(path_type=Path, dir_okay=False)


@table_command(without=["out"])
@click.argument("data")
@click.option(
    "--checks", "file", type=_FILE, required=True, help="YAML with a `checks:` list, or a study."
)
@by_option
@click.option(
    "--key",
    multiple=True,
    metavar="COLUMN",
    help="Orders the rows for unique, increasing and decreasing. Repeatable.",
)
@click.option("--out", "mask", type=_FILE, help="Write every row, with fails_<name> and is_valid.")
@click.option("--valid", type=_FILE, help="Write the rows that pass every check.")
@click.option("--failing", type=_FILE, help="Write the other rows, with failed_checks.")
@click.option("--summary", type=_FILE, help="Write the summary.")
def check(
    run: Invocation,
    data: str,
    file: Path,
    by: list[Any],
    key: tuple[str, ...],
    mask: Path | None,
    valid: Path | None,
    failing: Path | None,
    summary: Path | None,
) -> None:
    """Count the rows that fail checks.

    Exits with 1 when a check's error threshold trips for the table as a whole. For a check with
    no thresholds, that is at its first failure. A table with no rows exits with 1 too.
    """
    settings = _settings(run.read_yaml(file), file)
    table = run.open(data)
    if settings["checks"] == [] and not run.sql:
        _pass_unchecked(run, table, mask, valid, failing, summary)
        say(f"{file} lists no checks, so every row passes.", err=run.format != "text")
        return
    checks = prepare_checks(table, settings["checks"], folder=file.parent)
    order = key or settings.get("key")
    if run.sql:
        rows_wanted = mask or valid or failing
        run.emit(
            mask_sql(table, checks, order) if rows_wanted else summary_sql(table, checks, by, order)
        )
        return

    run.check_outputs(mask, valid, failing, summary)
    outputs = _row_outputs(run, table, checks, order, mask, valid, failing)
    counted = f"from {run.session.store(summary_sql(table, checks, by, order))}"
    overall = run.session.rows(f"{counted} where stratum = 'overall'")
    with run.together():
        for path, query in outputs.items():
            run.write(query, path)
        if summary:
            run.write(counted, summary, report=True)
    if not any(row["n"] for row in overall) and not run.session.rows(f"from {table.sql} limit 1"):
        if run.format != "text":
            run.emit(counted, report=True)
        say(f"error: nothing was checked, because {data} has no rows.", err=run.format != "text")
        raise click.exceptions.Exit(1)
    run.emit(counted, show=lambda rows: _show(checks, overall, rows), report=True)
    if any(row["status"] == "error" for row in overall):
        raise click.exceptions.Exit(1)


def _settings(document: object, file: Path) -> dict[str, Any]:
    if isinstance(document, list):
        return {"checks": document}
    if not isinstance(document, dict) or "checks" not in document:
        raise AssayError(f"{file} has no checks. List them under the key `checks:`.")
    return document


def _pass_unchecked(run: Invocation, table: Table, *paths: Path | None) -> None:
    """Write each output for an empty list of checks, which `suggest` gives for a clean table."""
    run.check_outputs(*paths)
    mask, valid, failing, summary = paths
    any_check = prepare_checks(table, [{"name": "any", "expr": "true"}])
    no_summary = f"from ({summary_sql(table, any_check, [], None)}) where false"
    rows = run.pass_on(table, mask, valid, failing).sql
    queries = {
        mask: f"select *, true as is_valid from {rows}",
        valid: f"from {rows}",
        failing: f"select *, '' as failed_checks from {rows} where false",
        summary: no_summary,
    }
    with run.together():
        for path, query in queries.items():
            if path:
                run.write(query, path, report=path == summary)
    if run.format != "text":
        run.emit(no_summary, report=True)


def _row_outputs(
    run: Invocation,
    table: Table,
    checks: list[Check],
    key: Key,
    mask: Path | None,
    valid: Path | None,
    failing: Path | None,
) -> dict[Path, str]:
    """The query for each file of rows that was asked for."""
    if not (mask or valid or failing):
        return {}
    if failing:
        refuse_clash(table, ["failed_checks"])
    table = run.pass_on(table, mask, valid, failing)
    marked = mask_sql(table, checks, key)
    own = ", ".join(map(identifier, table.columns))
    names = render("_failed_checks", checks)
    queries = {
        mask: marked,
        valid: f"select {own} from ({marked}) where is_valid",
        failing: f"select {own}, {names} as failed_checks from ({marked}) where not is_valid",
    }
    return {path: query for path, query in queries.items() if path}


def _show(checks: list[Check], overall: Rows, rows: Rows) -> None:
    """A table of the checks, a table of the strata for each that has failures, and the outcome."""
    print_rows([{"check": row["check_name"], **_figures(row)} for row in overall])
    for check, whole in zip(checks, overall, strict=True):
        cells = [row for row in rows if row["check_name"] == check["name"]][1:]
        if cells and whole["failed"]:
            say("")
            print_rows(
                [{"stratum": row["stratum"], **_figures(row)} for row in cells],
                f"{check['name']}: {check['description']}",
            )
    say("")
    for check, row in zip(checks, overall, strict=True):
        if row["status"] != "pass":
            failed = "1 row fails" if row["failed"] == 1 else f"{row['failed']:,} rows fail"
            say(f"{row['status']}: {failed} {check['name']} ({check['description']})")
        elif not row["n"]:
            say(f"no row is inside the `where` of {check['name']}, so it checked nothing")
    passed = sum(row["status"] == "pass" for row in overall)
    say(f"{passed} of {len(checks)} checks passed.")


def _figures(row: dict[str, Any]) -> dict[str, Any]:
    return {
        **{name: row[name] for name in ("status", "failed", "missing", "only_failed")},
        "failure rate": rate(row["point"], row["low"], row["high"], row["n"]),
    }

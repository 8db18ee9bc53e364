"""`assay audit`."""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from assay.cli.ablation import give_result
from assay.cli.invocation import Invocation, table_command
from assay.cli.terminal import say
from assay.io.outputs import refuse_to_replace, refuse_unwritable
from assay.runtime.errors import AssayError

_ROWS = "rows.parquet"
_HEADING = (
    "The study that assay audit ran. Edit it as you see fit, then run: assay ablate study.yml"
)


@table_command(without=["out", "sql"])
@click.argument("data")
@click.option("--target", required=True, metavar="COLUMN", help="What the model predicts.")
@click.option("--key", multiple=True, metavar="COLUMN", help="Identifies a row. Repeatable.")
@click.option(
    "--feature",
    "features",
    multiple=True,
    metavar="COLUMN",
    help="What the model reads. Repeatable.  [default: every column that suits]",
)
@click.option(
    "--estimator",
    metavar="NAME",
    help="A scikit-learn estimator, such as Ridge.  [default: gradient boosting]",
)
@click.option("--metric", metavar="NAME", help="Such as auc or rmse.  [default: by the target]")
@click.option(
    "--checks",
    "checks_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A YAML file of checks to test, in place of suggested ones.",
)
@click.option("--by", multiple=True, metavar="COLUMN", help="Also look for harms in its values.")
@click.option(
    "--group", multiple=True, metavar="COLUMN", help="Rows that share it are held out together."
)
@click.option("--order-by", metavar="COLUMN", help="Score on the latest quarter of the rows.")
@click.option("--tolerance", type=float, help="A change in the metric that does not matter.")
@click.option(
    "--seed", type=int, default=0, show_default=True, help="Draws the holdout and controls."
)
@click.option("--workers", type=click.IntRange(1), help="Trainings at once.  [default: the cores]")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep each training's scores here, and reuse them.",
)
@click.option(
    "--out",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="audit",
    show_default=True,
    help="Write the report, recipe.yml, study.yml and the tables here.",
)
def audit(
    run: Invocation,
    data: str,
    checks_file: Path | None,
    workers: int | None,
    cache: Path | None,
    folder: Path,
    **given: Any,
) -> None:
    """Find a table's faults, and test which removals and repairs help a model."""
    from assay.ablation.audit import design
    from assay.api.audit import run_audit
    from assay.io.yaml_files import to_yaml

    table = run.open(data)
    given = {name: list(v) or None if isinstance(v, tuple) else v for name, v in given.items()}
    if checks_file:
        checks = run.read_yaml(checks_file)
        given["checks"] = checks.get("checks") if isinstance(checks, dict) else checks
        given["folder"] = checks_file.parent
        if not given["checks"]:
            raise AssayError(f"{checks_file} has no checks. List some under `checks`.")
    for place in filter(None, [folder, cache]):
        refuse_unwritable(place)
    for name in ("study.yml", "recipe.yml", "checks.parquet", _ROWS):
        refuse_to_replace(folder / name, run.inputs)
    designed = design(table, **given)
    result = run_audit(designed, workers, cache)

    path = Path(data)
    is_file = bool(path.suffix) and path.is_file()
    files: dict[str, Any] = {}
    source: object = _ROWS
    if is_file and not designed.is_sample and not run.table:
        relative = os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
        source = {"path": relative, **run.csv_options} if run.csv_options else relative
    else:
        files[_ROWS] = run.session.arrow(f"from {designed.table.sql}")
    files["study.yml"] = to_yaml({"table": source} | designed.settings, _HEADING)
    give_result(run, result, folder, None, files)
    if result.recommended is not None and result.recommended.fetchall():
        # An address may hold a password.
        words = [data if is_file else "DATA", "--recipe", str(folder / "recipe.yml")]
        reading = ", with the same options for reading" if run.csv_options or run.table else ""
        say(f"Next{reading}: assay apply {shlex.join(words)} --out clean.parquet", err=True)

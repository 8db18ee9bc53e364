"""`assay audit`."""

import os
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assay.cli.ablation import give_result
from assay.cli.invocation import Invocation, table_command
from assay.cli.terminal import say
from assay.io.outputs import refuse_unwritable
from assay.io.sources import Csv, Table
from assay.runtime.errors import AssayError

if TYPE_CHECKING:
    from assay.ablation.audit import Audit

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
@click.option("--seed", type=int, default=0, show_default=True)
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
    group: tuple[str, ...],
    order_by: str | None,
    workers: int | None,
    cache: Path | None,
    folder: Path,
    **given: Any,
) -> None:
    """Find a table's faults, and test which removals and repairs help a model."""
    from assay.ablation.audit import design
    from assay.ablation.recipe import written_checks
    from assay.api.audit import run_audit
    from assay.io.yaml_files import to_yaml

    if group and order_by:
        raise AssayError("the latest rows cannot be held out by group. Give --group or --order-by.")
    for place in filter(None, [folder, cache]):
        refuse_unwritable(place)
    table = run.open(data)
    given = {name: list(v) or None if isinstance(v, tuple) else v for name, v in given.items()}
    checks = None
    if checks_file:
        checks = run.read_yaml(checks_file)
        checks = checks.get("checks") if isinstance(checks, dict) else checks
        checks = written_checks(checks or [], checks_file.parent)
    designed = design(table, checks=checks, **given)
    ablation = designed.settings["ablation"]
    if order_by:
        ablation["holdout"] = {"share": 0.25, "order_by": order_by}
    elif group:
        ablation["holdout"]["group"] = list(group)
    model = ablation["evaluate"]["sklearn"]
    say(
        f"Testing {len(designed.settings['checks'])} checks on a model of {model['target']} from"
        f" {len(model['features'])} columns, by {model['scoring']}.",
        err=True,
    )
    title = f"Audit of {table.files[0].name}" if table.files else "Audit"
    result = run_audit(designed, title, workers, cache)

    source = _source(run, data, table, designed, folder)
    files = {"study.yml": to_yaml({"table": source or _ROWS} | designed.settings, _HEADING)}
    if source is None:
        files[_ROWS] = run.session.arrow(f"from {designed.table.sql}")
    give_result(run, result, folder, None, files)
    if result.recommended is not None and result.recommended.fetchall():
        say(
            f"Next: assay apply {data} --recipe {folder / 'recipe.yml'} --out clean.parquet",
            err=True,
        )


def _source(run: Invocation, data: str, table: Table, designed: "Audit", folder: Path) -> object:
    """How a study file in `folder` names the rows that were studied, or None if it cannot."""
    if designed.sample is not None or run.table or not table.files:
        return None
    path = os.path.relpath(Path(data).absolute(), folder.resolve())
    known = {option.name for option in fields(Csv)}
    options = {name: value for name, value in run.csv_options.items() if name in known}
    return {"path": path, **options} if options else path

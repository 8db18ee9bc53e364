"""`assay performance`."""

from typing import Any

import click

from assay.api.performance import performance_sql
from assay.cli.invocation import Invocation, Rows, by_option, table_command
from assay.cli.options import named_expressions
from assay.cli.rollup_page import (
    marked_cells,
    out_option,
    page_min_n_option,
    wants_page,
    write_page,
)
from assay.cli.scored_table import (
    cell_line,
    confidence_option,
    distinctly,
    sets_option,
    unit_option,
    weight_option,
)
from assay.cli.terminal import say
from assay.runtime.macros import call


def _named(ctx: click.Context, param: click.Parameter, value: str) -> list[Any]:
    return named_expressions(ctx, param, (value,))


@table_command(without=["out"])
@click.argument("data")
@click.option(
    "--actual",
    required=True,
    callback=_named,
    metavar="COLUMN|NAME=SQL",
    help="The true class or number.",
)
@click.option(
    "--predicted",
    required=True,
    callback=_named,
    metavar="COLUMN|NAME=SQL",
    help="A class, a number, or the chance of the positive class.",
)
@click.option(
    "--metric",
    "metrics",
    required=True,
    multiple=True,
    metavar="NAME",
    help="accuracy, balanced_accuracy, precision, recall, f1, macro_f1, auc, average_precision,"
    " log_loss, brier, mae, rmse or r2. Repeatable.",
)
@by_option
@click.option(
    "--threshold",
    default=0.5,
    show_default=True,
    help="The least chance that predicts the positive class.",
)
@click.option(
    "--positive",
    metavar="CLASS",
    help="The positive class.  [default: true, 1, or the greater of two]",
)
@weight_option
@unit_option
@confidence_option
@sets_option
@out_option
@page_min_n_option
def performance(run: Invocation, data: str, min_n: int, **given: Any) -> None:
    """AUC, F1, RMSE and other metrics of predictions, by stratum, with intervals.

    --out report.html draws the intervals, and marks the worst cells.
    """
    run.out = given.pop("out")
    query = performance_sql(run.open(data), **given)

    def show(rows: Rows) -> None:
        for row in distinctly(rows):
            say(cell_line(row))

    if wants_page(run):
        known = call("_performance_metrics")
        directions = {name: known[name]["higher_is_better"] for name in given["metrics"]}
        cells = run.session.store(query)
        marked = marked_cells(run, cells, given["by"], given["sets"], directions, min_n)
        write_page(run, data, cells, marked, given["confidence"], min_n)
    else:
        run.emit(query, show=show, report=True)

"""`assay weak-slices`."""

from collections.abc import Callable
from typing import Any

import click

from assay.api.slices import metric_names, slice_arguments, slices_sql
from assay.cli.invocation import Invocation, Rows, table_command
from assay.cli.options import named_expressions
from assay.cli.scored_table import (
    alike,
    heading,
    mean_option,
    rate_option,
    read_scores,
    unit_option,
)
from assay.cli.terminal import rate, say
from assay.runtime.errors import AssayError


def _direction_option(way: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        f"--{way}-is-better",
        way,
        multiple=True,
        is_flag=False,
        flag_value="",
        metavar="[METRIC]",
        help="For every metric, or for one. Repeatable.",
    )


@table_command
@click.argument("data")
@rate_option
@mean_option
@click.option(
    "--over",
    multiple=True,
    callback=named_expressions,
    metavar="COLUMN[=values|ranges]",
    help="A column to search. Repeatable. By default, all that suit.",
)
@click.option("--depth", default=2, show_default=True, help="Columns that a slice may combine.")
@click.option("--min-n", default=30, show_default=True, help="The fewest rows in a slice.")
@_direction_option("higher")
@_direction_option("lower")
@click.option("--top", default=10, show_default=True, help="Slices to list for each metric.")
@unit_option
def weak_slices(
    run: Invocation, data: str, higher: tuple[str, ...], lower: tuple[str, ...], **given: Any
) -> None:
    """Search the columns, alone and in pairs, for the rows that do worst.

    DATA is a table of scores, an evaluation's logs, or a folder with items.jsonl. Only slices
    that chance does not explain are listed.
    """
    if set(higher) & set(lower):
        raise AssayError("--higher-is-better and --lower-is-better clash. Name a metric for each.")
    scores = read_scores(run, data)
    arguments = slice_arguments(scores, **given)
    rates, means = metric_names(arguments, "rates"), metric_names(arguments, "means")
    stated = dict.fromkeys(higher, True) | dict.fromkeys(lower, False)
    directions = dict.fromkeys(rates + means, stated.pop("", None)) | stated

    def show(rows: Rows) -> None:
        for row in rows:
            if row["metric"] in rates:
                figure = rate(row["point"], row["low"], row["high"], row["n"])
                rest = f"{row['rest']:.1%}"
            else:
                point, low, high, rest = alike(*(row[n] for n in ("point", "low", "high", "rest")))
                figure = f"{point} (95% CI {low} to {high}, n={row['n']})"
            p = "p<0.001" if row["p_adjusted"] < 0.001 else f"p={row['p_adjusted']:.3f}"
            say(f"{heading(row)}: {figure}, against {rest} in the other rows, {p}")
        if not rows:
            say("No slice does worse than the other rows by more than chance.")

    run.emit(slices_sql(scores, directions, **arguments), show=show, report=True)

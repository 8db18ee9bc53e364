"""`assay compare`, `calibration`, `replicate-spread` and `changed-items`."""

from typing import Any

import click

from assay.api.comparisons import calibration_sql, compare_sql, items_sql, noting_replicates
from assay.cli.invocation import Invocation, Rows, by_option, table_command
from assay.cli.scored_table import (
    Row,
    alike,
    confidence_option,
    distinctly,
    heading,
    key_option,
    mean_option,
    rate_option,
    read_scores,
    sets_option,
    unit_option,
    with_interval,
)
from assay.cli.terminal import number, rate, say


@table_command
@click.argument("before")
@click.argument("after")
@key_option
@rate_option
@mean_option
@by_option
@confidence_option
@sets_option
def compare(run: Invocation, before: str, after: str, **given: Any) -> None:
    """The change between two runs over the same items, by stratum.

    BEFORE and AFTER are tables of scores, evaluation logs, or folders with items.jsonl.
    """

    def show(rows: Rows) -> None:
        for row in distinctly(rows):
            say(f"{heading(row)}: {_change(row, given['confidence'])}")

    old = read_scores(run, before)
    query = compare_sql(old, read_scores(run, after), **given)
    run.emit(query if run.sql else noting_replicates(old, query), show=show, report=True)


@table_command
@click.argument("data")
@click.option("--outcome", metavar="COLUMN", help="True for a right answer.")
@click.option(
    "--confidence",
    default="confidence",
    show_default=True,
    metavar="COLUMN",
    help="The stated confidence, from 0 to 1.",
)
@by_option
@unit_option
def calibration(run: Invocation, data: str, **given: Any) -> None:
    """How often answers are right at each stated confidence.

    The bins are printed for the overall cell; --format and --out give them for every cell.
    """
    run.emit(calibration_sql(read_scores(run, data), **given), show=_show_calibration, report=True)


@table_command
@click.argument("data")
@click.option(
    "--replicate",
    multiple=True,
    default=["replicate"],
    show_default=True,
    metavar="COLUMN",
    help="What tells the replicates apart. Repeatable.",
)
@key_option
@rate_option
@mean_option
@by_option
def replicate_spread(run: Invocation, data: str, **given: Any) -> None:
    """How far each metric moves between replicates."""

    def show(rows: Rows) -> None:
        for row in distinctly(rows):
            say(f"{heading(row)}: {_spread(row)}")

    run.emit(items_sql("replicate_spread", read_scores(run, data), **given), show=show, report=True)


@table_command
@click.argument("data")
@key_option
@rate_option
@mean_option
def changed_items(run: Invocation, data: str, **given: Any) -> None:
    """The items whose answer changes between replicates."""
    run.emit(items_sql("changed_items", read_scores(run, data), **given), report=True)


def _change(row: Row, confidence: float) -> str:
    scale = 100 if row["estimator"] == "bonett_price" else 1
    parts = [with_interval(row["delta"], row, confidence, sign="+", scale=scale)]
    if row["n"]:
        parts.append(f"{row['increased']} up, {row['decreased']} down")
    if row["p"] is not None:
        parts.append(f"adjusted p={row['p_adjusted']:.2g}")
    if row["only_before"] or row["only_after"]:
        parts.append(f"unpaired: {row['only_before']} before, {row['only_after']} after")
    return ", ".join(parts)


def _show_calibration(rows: Rows) -> None:
    for row in distinctly(rows):
        if row["bin"] is None:
            point, low, high = (row[f"confident_wrong_{x}"] for x in ("rate", "low", "high"))
            wrong = rate(point, low, high, row["n"])
            unscored = f", {row['unscored']} with no confidence" if row["unscored"] else ""
            say(f"{heading(row)}: ECE {number(row['ece'])}, confident and wrong {wrong}{unscored}")
        elif row["stratum"] == "overall":
            right = rate(row["point"], row["low"], row["high"], row["n"])
            say(f"  confidence {row['bin_low']:.1f}-{row['bin_high']:.1f}: {right}")


def _spread(row: Row) -> str:
    if row["replicates"] < 2:
        return f"{'one replicate' if row['replicates'] else 'no data'}, so no spread (n={row['n']})"
    mean, least, most = alike(row["mean"], row["minimum"], row["maximum"])
    span = f"{least} to {most} over {row['replicates']} replicates"
    text = f"{mean} ({span}, SD {row['sd']:.2g}, n={row['n']})"
    if row["repeated_items"] is None:
        return text
    return f"{text}, {row['changed_items']} of {row['repeated_items']} items changed"

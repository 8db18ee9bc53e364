"""What the commands over scores share: options, opening the data, and wording."""

import math
from typing import Any

import click

from assay.cli.invocation import Invocation
from assay.cli.options import named_expressions
from assay.cli.terminal import number, rate, told_apart
from assay.io.scored_table import ScoredTable, open_items

Row = dict[str, Any]

rate_option = click.option(
    "--rate",
    "rates",
    multiple=True,
    callback=named_expressions,
    metavar="COLUMN|NAME=SQL",
    help="Booleans, or 0 and 1. Repeatable. With no metric named, every boolean column.",
)
mean_option = click.option(
    "--mean",
    "means",
    multiple=True,
    callback=named_expressions,
    metavar="COLUMN|NAME=SQL",
    help="Numbers to average. Repeatable.",
)
unit_option = click.option(
    "--unit",
    multiple=True,
    metavar="COLUMN",
    help="What is scored more than once, such as an item's id. Repeatable.",
)
key_option = click.option(
    "--key",
    multiple=True,
    metavar="COLUMN",
    help="What names an item. Repeatable. Item records and logs need none.",
)
weight_option = click.option("--weight", metavar="COLUMN", help="How much each row counts.")
sets_option = click.option(
    "--set",
    "sets",
    multiple=True,
    callback=lambda ctx, param, sets: [_keys(keys) for keys in sets] or None,
    metavar="KEY,KEY",
    help="A grouping of keys, in place of the usual ones; '' is overall. Repeatable.",
)
confidence_option = click.option(
    "--confidence", default=0.95, show_default=True, help="The level of the intervals."
)


def read_scores(run: Invocation, data: str) -> ScoredTable:
    items = None if run.sql else open_items(run.session, data)
    return items or ScoredTable(run.open(data))


def distinctly(rows: list[Row]) -> list[Row]:
    """The rows, with any strata that look alike spelled out."""
    strata = told_apart([row["stratum"] for row in rows])
    return [row | {"stratum": stratum} for row, stratum in zip(rows, strata, strict=True)]


def heading(row: Row) -> str:
    return f"{row['metric']} [{row['stratum']}]"


def cell_line(row: Row) -> str:
    """A row with a rollup's columns, in words."""
    level = row["confidence_level"]
    if row["estimator"] in ("wilson", "wilson_clustered"):
        estimate = rate(row["point"], row["low"], row["high"], row["n"], level)
    else:
        estimate = with_interval(row["point"], row, level)
    # The effective size of a model's metric is a step towards its interval, and says little alone.
    of_rollup = row["estimator"] not in ("wilson_corrected", "tail_t")
    fewer = of_rollup and round(row["effective_n"]) < row["n"]
    size = f", effective n={row['effective_n']:.0f}" if fewer else ""
    return f"{heading(row)}: {estimate}{size}"


def alike(*values: float, sign: str = "") -> list[str]:
    """Numbers with as many decimals as it takes to tell them apart."""
    span = max(values) - min(values)
    if span < 1e-9 or max(map(abs, values)) > 1e15:
        return [(sign if value > 0 else "") + number(value) for value in values]
    decimals = max(0, 2 - math.floor(math.log10(span)))
    return [f"{value:{sign}.{decimals}f}" for value in values]


def with_interval(
    point: float | None, row: Row, confidence: float, *, sign: str = "", scale: int = 1
) -> str:
    """`6.9 (95% CI 2.9 to 18.7, n=10)`, from a row's low, high and n."""
    if point is None:
        return f"{'not defined' if row['n'] else 'no data'} (n={row['n']})"
    if row["low"] is None:
        return f"{number(point)} (no interval, n={row['n']})"
    shown, low, high = alike(point * scale, row["low"] * scale, row["high"] * scale, sign=sign)
    unit = " points" if scale == 100 else ""
    return f"{shown}{unit} ({confidence * 100:g}% CI {low} to {high}, n={row['n']})"


def _keys(listed: str) -> list[str]:
    return [key.strip() for key in listed.split(",") if key.strip()]

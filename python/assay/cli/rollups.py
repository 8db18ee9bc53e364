"""`assay rollup` and `assay worst`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from assay.api.rollups import rollup_arguments
from assay.cli.invocation import Invocation, Rows, by_option, table_command
from assay.cli.scored_table import (
    Row,
    confidence_option,
    heading,
    mean_option,
    rate_option,
    read_scores,
    unit_option,
    with_interval,
)
from assay.cli.terminal import rate, say
from assay.io.outputs import whole_file
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, render

_FIGURES = ["n", "k", "point", "low", "high", "effective_n", "estimator"]

_strata_option = click.option(
    "--strata",
    type=click.Path(path_type=Path),
    help="A YAML file that declares the keys' values: a list of name and values, or a manifest.",
)

_out_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="Write a table (.parquet, .csv, .json...) or a report (.html).",
)


def _min_n_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--min-n", default=30, show_default=True, help=help)


@table_command(without=["out"])
@click.argument("data")
@rate_option
@mean_option
@by_option
@unit_option
@confidence_option
@_strata_option
@_out_option
@click.option(
    "--set",
    "sets",
    multiple=True,
    metavar="KEY,KEY",
    help="A grouping of keys, in place of the usual ones; '' is overall. Repeatable.",
)
@click.option("--within", multiple=True, metavar="COLUMN", help="Roll up apart. Repeatable.")
@_min_n_option("In an HTML report, a cell with fewer rows is thin.")
@click.option(
    "--lower-is-better",
    multiple=True,
    metavar="METRIC",
    help="In an HTML report, a metric whose highest cell is the worst. Repeatable.",
)
def rollup(
    run: Invocation,
    data: str,
    strata: Path | None,
    sets: tuple[str, ...],
    min_n: int,
    lower_is_better: tuple[str, ...],
    **given: Any,
) -> None:
    """Rates and means by stratum, with intervals.

    DATA is a table of scores, or a folder with items.jsonl. --out report.html draws the intervals.
    """
    run.out = given.pop("out")
    if _wants_page(run) and given["within"]:
        raise AssayError("a report cannot show --within. Use --by, or write a table.")
    declared = _read_strata(run, strata)
    groupings = [[key.strip() for key in keys.split(",") if key.strip()] for keys in sets]
    scores = read_scores(run, data)
    arguments = rollup_arguments(scores, strata=declared, sets=groupings or None, **given)
    query = scores.table.render("rollup", **arguments)

    def show(rows: Rows) -> None:
        for row in rows:
            say("".join(f"{name}={row[name]}: " for name in given["within"]) + _line(row))

    if _wants_page(run):
        cells = run.session.store(query)
        worst = _worst_of_each_grain(run, cells, arguments, min_n, lower_is_better)
        _write_page(run, data, cells, worst, given["confidence"], min_n)
    else:
        run.emit(query, show=show, report=True)


@table_command(without=["out"])
@click.argument("data")
@rate_option
@mean_option
@by_option
@unit_option
@confidence_option
@_strata_option
@_out_option
@_min_n_option("A cell with fewer rows is excluded.")
@click.option("--lower-is-better", is_flag=True, help="The highest cell is the worst.")
def worst(
    run: Invocation, data: str, strata: Path | None, min_n: int, lower_is_better: bool, **given: Any
) -> None:
    """The worst stratum of one metric, with an interval widened for the choice.

    DATA is a table of scores, or a folder with items.jsonl. Several --by keys are crossed.
    """
    run.out = given.pop("out")
    keys = _names(given["by"])
    if not keys:
        raise AssayError("worst needs strata to choose from. Name a column with --by.")
    declared = _read_strata(run, strata)
    scores = read_scores(run, data)
    arguments = rollup_arguments(scores, strata=declared, sets=[keys], **given)
    # Packs are pooled, unless the pack is one of the keys.
    cells = scores.table.render("rollup", **arguments | {"by": given["by"], "sets": [keys]})
    metrics = _names(arguments["rates"]) + _names(arguments["means"])
    if len(metrics) > 1:
        raise AssayError(f"worst takes one --rate or --mean. Choose from: {', '.join(metrics)}.")

    def ranking(source: str) -> str:
        return render(
            "worst_stratum", source, None, keys, min_n, not lower_is_better, dialect=run.dialect
        )

    query = (
        f"with assay_cells as (\n{cells}\n)\nselect * from (\n{ranking('assay_cells')}\n) ranked"
    )
    wants_json = run.out.suffix.lower() == ".json" if run.out else run.format == "json"
    if _wants_page(run):
        stored = run.session.store(cells)
        rows = run.session.rows(ranking(stored))
        _write_page(run, data, stored, rows, given["confidence"], min_n)
    elif wants_json and not run.sql:
        settings = {"metric": metrics[0], "min_n": min_n, "higher_is_better": not lower_is_better}
        found = _finding(run.session.rows(query), keys)
        run.emit_json(settings | found | {"keys": keys, "confidence": given["confidence"]})
    else:
        end = "highest" if lower_is_better else "lowest"
        run.emit(query, show=lambda rows: _show_worst(rows, metrics[0], min_n, end), report=True)


def _names(named: object) -> list[str]:
    return [item["name"] for item in call("_strata", named, "rollup", most=1000)]


def _read_strata(run: Invocation, path: Path | None) -> Any:
    if path is None:
        return None
    content = run.read_yaml(path)
    return content.get("strata", content) if isinstance(content, dict) else content


def _line(row: Row) -> str:
    level = row["confidence_level"]
    if row["estimator"] == "skew_t":
        estimate = with_interval(row["point"], row, level)
    else:
        estimate = rate(row["point"], row["low"], row["high"], row["n"], level)
    clustered = f", effective n={row['effective_n']:.0f}" if row["effective_n"] < row["n"] else ""
    return f"{heading(row)}: {estimate}{clustered}"


def _show_worst(rows: Rows, metric: str, min_n: int, end: str) -> None:
    if rows and rows[0]["role"] == "worst":
        count = rows[0]["selected_from"]
        chosen = f"Worst ({end}) of {count} eligible, widened for the choice:"
        say(chosen if count > 1 else "One eligible:")
        say(f"  {_line(rows[0])}")
    else:
        say(f"No worst stratum of {metric}: no cell has {min_n} rows or more.")
    for role, title in [("eligible", "The others:"), ("excluded", f"Excluded, with n < {min_n}:")]:
        if cells := [row for row in rows if row["role"] == role]:
            say(title)
            for row in cells:
                say(f"  {_line(row)}")


def _finding(rows: Rows, keys: list[str]) -> dict[str, Any]:
    cells: dict[str, Rows] = {"worst": [], "eligible": [], "excluded": []}
    for row in rows:
        stratum = {key: row[key] for key in keys}
        cells[row["role"]].append({"stratum": stratum} | {name: row[name] for name in _FIGURES})
    selected_from = rows[0]["selected_from"] if rows else 0
    return {**cells, "worst": next(iter(cells["worst"]), None), "selected_from": selected_from}


def _wants_page(run: Invocation) -> bool:
    return not run.sql and run.out is not None and run.out.suffix.lower() in (".html", ".htm")


def _worst_of_each_grain(
    run: Invocation, cells: str, arguments: Row, min_n: int, lower_is_better: tuple[str, ...]
) -> Rows:
    metrics = _names(arguments["rates"]) + _names(arguments["means"])
    for metric in lower_is_better:
        call("_one_of", metric, metrics, "rollup", "--lower-is-better")
    by = call("_strata", arguments["by"], "rollup")
    return [
        row
        for keys in call("_grouping_sets", arguments["sets"], by, "rollup")
        for higher in {metric not in lower_is_better for metric in metrics}
        for row in run.session.rows(
            f"from ({render('worst_stratum', cells, None, keys, min_n, higher)})"
            " where role = 'worst' and stratum <> 'overall'"
        )
        if higher == (row["metric"] not in lower_is_better)
    ]


def _write_page(
    run: Invocation, title: str, cells: str, worst: Rows, confidence: float, min_n: int
) -> None:
    from assay.reports.rollup import rollup_page

    assert run.out is not None
    rows = run.session.rows(f"from {cells}")
    page = rollup_page(rows, title=title, confidence=confidence, min_n=min_n, worst=worst)
    with whole_file(run.out, run.inputs) as scratch:
        scratch.write_text(page, encoding="utf-8")
    say(f"Wrote {run.out}", err=True)

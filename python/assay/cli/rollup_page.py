"""`--out report.html` for the commands that give a rollup's columns."""

from collections.abc import Mapping
from pathlib import Path

import click

from assay.cli.invocation import Invocation, Rows
from assay.cli.terminal import say
from assay.io.outputs import whole_file
from assay.runtime.macros import render

out_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="Write a table (.parquet, .csv, .json...) or a report (.html).",
)
page_min_n_option = click.option(
    "--min-n",
    default=30,
    show_default=True,
    help="In an HTML report, a cell with fewer rows is thin.",
)


def wants_page(run: Invocation) -> bool:
    return not run.sql and run.out is not None and run.out.suffix.lower() in (".html", ".htm")


def marked_cells(
    run: Invocation,
    cells: str,
    by: object,
    sets: object,
    directions: Mapping[str, bool | None],
    min_n: int,
) -> Rows:
    """The worst cell of each metric and grain, or both ends where a metric has no direction.

    `directions` says for each metric whether higher is better. A row gains `end` and `is_worst`.
    """
    return [
        row | {"end": end, "is_worst": directions[row["metric"]] is not None}
        for end, higher in [("lowest", True), ("highest", False)]
        if {higher, None} & set(directions.values())
        for row in run.session.rows(
            f"from ({render('_worst_of_each_grain', cells, by, sets, min_n, higher)})"
            " where role = 'worst' and grain <> 'overall'"
        )
        if directions[row["metric"]] in (higher, None)
    ]


def write_page(
    run: Invocation, title: str, cells: str, marked: Rows, confidence: float, min_n: int
) -> None:
    from assay.reports.rollup import rollup_page

    assert run.out is not None
    rows = run.session.rows(f"from {cells}")
    page = rollup_page(rows, title=title, confidence=confidence, min_n=min_n, marked=marked)
    with whole_file(run.out, run.inputs) as scratch:
        scratch.write_text(page, encoding="utf-8")
    say(f"Wrote {run.out}", err=True)

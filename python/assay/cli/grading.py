"""The `grade` command."""

from pathlib import Path

import click

from assay.api.grading import grade_sql
from assay.cli.invocation import Invocation, Rows, table_command
from assay.cli.scored_table import read_scores, with_interval
from assay.cli.terminal import rate, say
from assay.runtime.macros import call

_FILE = click.Path(path_type=Path)


@table_command
@click.argument("data")
@click.option("--scorecard", type=_FILE, required=True, help="The score card, in YAML.")
@click.option("--manifest", type=_FILE, help="YAML whose strata the card must keep to.")
@click.option(
    "--mean",
    "means",
    multiple=True,
    metavar="METRIC",
    help="A metric that is a mean, not a rate. Repeatable.",
)
@click.option(
    "--unit", multiple=True, metavar="COLUMN", help="Names an item that is scored more than once."
)
@click.option(
    "--require", metavar="LEVEL", help="Exit with 1 unless every indicator is sure to reach it."
)
def grade(
    run: Invocation,
    data: str,
    scorecard: Path,
    manifest: Path | None,
    means: tuple[str, ...],
    unit: tuple[str, ...],
    require: str | None,
) -> None:
    """Grade results against a score card.

    DATA is a table of results, an evaluation's logs, or a folder with an items.jsonl.
    """
    settings = run.read_yaml(scorecard), None if manifest is None else run.read_yaml(manifest)
    card = call("_scorecard", *settings, require)
    query = grade_sql(read_scores(run, data), *settings, means, unit, require)
    if run.sql:
        run.emit(query)
        return

    grades = f"from {run.session.store(query)}"
    run.emit(grades, show=lambda rows: _show(card["name"], rows), report=True)
    short = [row["indicator"] for row in run.session.rows(grades) if not row.get("passes", True)]
    if short:
        say(f"Not sure to reach {require}: {', '.join(short)}", err=True)
        raise click.exceptions.Exit(1)


def _show(title: str, rows: Rows) -> None:
    say(title)
    for row in rows:
        outcome = row["level"] or row["verdict"]
        if row["verdict"] == "indeterminate":
            outcome += f" between {row['at_best']} and {row['at_least'] or 'no level'}"
        say("")
        say(f"{row['indicator']}{f' ({name})' if (name := row['name']) else ''}: {outcome}")
        if row["n"] is not None:
            rank = f", the worst of {row['selected_from']}" if row["selected_from"] else ""
            if row["is_rate"]:
                shown = rate(row["point"], row["low"], row["high"], row["n"])
            else:
                shown = with_interval(row["point"], row, 0.95)
            say(f"  {row['metric']} [{row['stratum']}]: {shown}{rank}")
        if row["reason"]:
            say(f"  {row['reason']}")

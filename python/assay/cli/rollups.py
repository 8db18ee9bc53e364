"""`assay rollup` and `assay worst`."""

from pathlib import Path
from typing import Any

import click

from assay.api.rollups import crossed_keys, rollup_arguments, rollup_sql
from assay.cli.invocation import Invocation, Rows, by_option, table_command
from assay.cli.rollup_page import (
    marked_cells,
    out_option,
    page_min_n_option,
    wants_page,
    write_page,
)
from assay.cli.sampling import bins_option
from assay.cli.scored_table import (
    cell_line,
    confidence_option,
    distinctly,
    mean_option,
    rate_option,
    read_scores,
    sets_option,
    unit_option,
    weight_option,
)
from assay.cli.terminal import say
from assay.io.scored_table import ScoredTable
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, render

_FIGURES = ["n", "k", "point", "low", "high", "effective_n", "estimator"]

_strata_option = click.option(
    "--strata",
    type=click.Path(path_type=Path),
    help="A YAML file that declares the keys' values: a list of name and values, or a manifest.",
)


@table_command(without=["out"])
@click.argument("data")
@rate_option
@mean_option
@by_option
@bins_option
@weight_option
@unit_option
@confidence_option
@_strata_option
@out_option
@sets_option
@click.option("--within", multiple=True, metavar="COLUMN", help="Roll up apart. Repeatable.")
@page_min_n_option
@click.option(
    "--higher-is-better",
    multiple=True,
    metavar="METRIC",
    help="In an HTML report, a metric whose lowest cell is the worst. Repeatable.",
)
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
    min_n: int,
    higher_is_better: tuple[str, ...],
    lower_is_better: tuple[str, ...],
    **given: Any,
) -> None:
    """Rates and means by stratum, with intervals.

    DATA is a table of scores, an evaluation's logs, or a folder with items.jsonl.
    --out report.html draws the intervals.
    """
    run.out = given.pop("out")
    if wants_page(run) and given["within"]:
        raise AssayError("a report cannot show --within. Use --by, or write a table.")
    declared = _read_strata(run, strata)
    scores = read_scores(run, data)
    arguments = rollup_arguments(scores, strata=declared, **given)
    query = rollup_sql(scores, arguments)

    def show(rows: Rows) -> None:
        for row in distinctly(rows):
            say("".join(f"{name}={row[name]}: " for name in given["within"]) + cell_line(row))

    if not wants_page(run):
        run.emit(query, show=show, report=True)
        return
    metrics = _names(arguments["rates"]) + _names(arguments["means"])
    for option, named in [("higher", higher_is_better), ("lower", lower_is_better)]:
        for metric in named:
            call("_one_of", metric, metrics, "rollup", f"--{option}-is-better")
    directions = {
        name: _direction(scores, name, name in higher_is_better, name in lower_is_better)
        for name in metrics
    }
    cells = run.session.store(query)
    keys = _names(arguments["by"]) + list(given["bins"] or ())
    marked = marked_cells(run, cells, keys, arguments["sets"], directions, min_n)
    write_page(run, data, cells, marked, given["confidence"], min_n)


@table_command(without=["out"])
@click.argument("data")
@rate_option
@mean_option
@by_option
@bins_option
@weight_option
@unit_option
@confidence_option
@_strata_option
@out_option
@click.option("--min-n", default=30, show_default=True, help="A cell with fewer rows is excluded.")
@click.option("--higher-is-better", is_flag=True, help="The lowest cell is the worst.")
@click.option("--lower-is-better", is_flag=True, help="The highest cell is the worst.")
def worst(
    run: Invocation,
    data: str,
    strata: Path | None,
    min_n: int,
    higher_is_better: bool,
    lower_is_better: bool,
    **given: Any,
) -> None:
    """The worst stratum of one metric, with an interval widened for the choice.

    DATA is a table of scores, an evaluation's logs, or a folder with items.jsonl. Several --by
    keys are crossed. With no direction, the lowest and the highest are shown.
    """
    run.out = given.pop("out")
    declared = _read_strata(run, strata)
    scores = read_scores(run, data)
    is_text = run.format == "text" and not (run.out or run.sql)
    for number, search in enumerate(_searches(scores, given, is_text)):
        by = crossed_keys(scores, search["by"])
        keys = _names(by) + list(given["bins"] or ())
        if not keys:
            raise AssayError("worst needs strata to choose from. Name a column with --by.")
        arguments = rollup_arguments(scores, strata=declared, sets=[keys], **search | {"by": by})
        # Packs are pooled, unless the pack is one of the keys.
        cells = rollup_sql(scores, arguments | {"by": by, "sets": [keys]})
        metric, *others = _names(arguments["rates"]) + _names(arguments["means"])
        if others:
            choices = ", ".join([metric, *others])
            raise AssayError(f"worst takes one --rate or --mean. Choose from: {choices}.")
        higher = _direction(scores, metric, higher_is_better, lower_is_better)
        if number:
            say("")
        if wants_page(run):
            stored = run.session.store(cells)
            marked = marked_cells(run, stored, keys, [keys], {metric: higher}, min_n)
            write_page(run, data, stored, marked, given["confidence"], min_n)
        else:
            settings = {"metric": metric, "min_n": min_n, "higher_is_better": higher}
            _emit_ranking(run, cells, settings | {"keys": keys, "confidence": given["confidence"]})


def _searches(scores: ScoredTable, given: dict[str, Any], is_text: bool) -> list[dict[str, Any]]:
    """The options of each ranking. A log's metrics and keys are taken in turn, unless named."""
    log = scores.records
    if log is None or log.is_touchstone:
        return [given]
    metrics: list[dict[str, Any]] = [{}]
    if is_text and not (given["rates"] or given["means"]):
        metrics = [{"rates": name} for name in log.rates] + [{"means": name} for name in log.means]
    keys = [given["by"]]
    if not (given["by"] or given["bins"]) and not log.apart and (is_text or len(log.keys) == 1):
        keys = log.keys or keys
    return [given | metric | {"by": by} for metric in metrics for by in keys]


def _emit_ranking(run: Invocation, cells: str, settings: dict[str, Any]) -> None:
    metric, keys, min_n, higher = (
        settings[name] for name in ("metric", "keys", "min_n", "higher_is_better")
    )
    ranked = render("worst_stratum", "assay_cells", None, keys, min_n, higher, dialect=run.dialect)
    query = f"with assay_cells as (\n{cells}\n)\nselect * from (\n{ranked}\n) ranked"
    wants_json = run.out.suffix.lower() == ".json" if run.out else run.format == "json"
    if wants_json and not run.sql:
        run.emit_json(settings | _finding(run.session.rows(query), keys, higher))
    else:
        run.emit(query, show=lambda rows: _show_ranking(rows, higher, metric, min_n), report=True)


def _direction(
    scores: ScoredTable, metric: str, higher_is_better: bool, lower_is_better: bool
) -> bool | None:
    """Whether higher is better, as an option, a log or the name says. None if none does."""
    if higher_is_better and lower_is_better:
        raise AssayError(f"higher and lower cannot both be better for {metric!r}. Keep one.")
    if higher_is_better or lower_is_better:
        return higher_is_better
    known: bool | None = call("_known_direction", metric)
    return scores.directions.get(metric, known)


def _names(named: object) -> list[str]:
    return [item["name"] for item in call("_strata", named, "rollup", most=1000)]


def _read_strata(run: Invocation, path: Path | None) -> Any:
    if path is None:
        return None
    content = run.read_yaml(path)
    return content.get("strata", content) if isinstance(content, dict) else content


def _show_ranking(rows: Rows, direction: bool | None, metric: str, min_n: int) -> None:
    rows = distinctly(rows)
    ends = [row for row in rows if row["role"] not in ("eligible", "excluded")]
    titles = {None: ["Lowest", "Highest"], True: ["Worst (lowest)"], False: ["Worst (highest)"]}
    if not ends:
        say(f"No worst stratum of {metric}: no cell has {min_n} rows or more.")
    elif (count := ends[0]["selected_from"]) == 1:
        say("One eligible:")
        say(f"  {cell_line(ends[0])}")
    else:
        for title, row in zip(titles[direction], ends, strict=True):
            say(f"{title} of {count} eligible, widened for the choice:")
            say(f"  {cell_line(row)}")
    for role, title in [("eligible", "The others:"), ("excluded", f"Excluded, with n < {min_n}:")]:
        if cells := [row for row in rows if row["role"] == role]:
            say(title)
            for row in cells:
                say(f"  {cell_line(row)}")


def _finding(rows: Rows, keys: list[str], direction: bool | None) -> dict[str, Any]:
    ends = ["lowest", "highest"] if direction is None else ["worst"]
    found: dict[str, Any] = dict.fromkeys(ends) | {"eligible": [], "excluded": []}
    for row in rows:
        cell = {"stratum": {key: row[key] for key in keys}} | {name: row[name] for name in _FIGURES}
        found[row["role"]] = cell if row["role"] in ends else [*found[row["role"]], cell]
    return found | {"selected_from": rows[0]["selected_from"] if rows else 0}

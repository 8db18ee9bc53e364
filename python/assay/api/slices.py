"""The search for the rows that do worst."""

from collections.abc import Mapping
from typing import Any

from assay.io.scored_table import Columns, Named, ScoredTable, opened_scores
from assay.io.sources import Source
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, literal
from assay.runtime.session import Connection, Relation


def weak_slices(
    source: Source,
    rates: Named = None,
    means: Named = None,
    over: Named = None,
    depth: int = 2,
    min_n: int = 30,
    higher_is_better: bool | Mapping[str, bool] | None = None,
    top: int = 10,
    unit: Columns = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """The slices that do worse than the other rows by more than chance, the surest first.

    Args:
        source: A table of scores, an evaluation's logs, or a folder of item records.
        rates: Booleans, or 0 and 1. With no metric named, every boolean column.
        means: Numbers.
        over: The columns to search, by default all that suit. A mapping says how to cut each:
            `{"zip": "values", "age": "ranges"}`.
        depth: How many columns a slice may combine, from 1 to 3.
        min_n: A slice with fewer rows is not searched.
        higher_is_better: For all metrics, or by name. It is needed unless a log or the name tells.
        top: How many slices to list for each metric.
        unit: What is scored more than once, so that its rows are not independent.
        con: The connection on which `source` names a table.
    """
    with opened_scores(source, con) as scores:
        arguments = slice_arguments(scores, rates=rates, means=means, over=over, unit=unit)
        query = slices_sql(scores, higher_is_better, depth=depth, min_n=min_n, top=top, **arguments)
        return scores.table.session.result(query)


def slice_arguments(scores: ScoredTable, **given: Any) -> dict[str, Any]:
    """The arguments of the macro, with what the data itself can say filled in."""
    arguments = scores.with_metrics("weak_slices", **given)
    if scores.records is None:
        return arguments
    keys = scores.records.keys + (["pack_id"] if len(scores.records.packs) > 1 else [])
    if not (given["over"] or keys or scores.records.is_touchstone):
        raise AssayError("weak_slices: no metadata of the log has groups. Name a column in over.")
    unit = scores.key if scores.unit else None
    return arguments | {"over": given["over"] or keys, "unit": given["unit"] or unit}


def slices_sql(scores: ScoredTable, higher_is_better: Any, **arguments: Any) -> str:
    """The search. Each task and model of a log is searched alone, against its own other rows."""
    metrics = metric_names(arguments, "rates") + metric_names(arguments, "means")
    if higher_is_better is None or isinstance(higher_is_better, Mapping):
        stated = {name: way for name, way in (higher_is_better or {}).items() if way is not None}
        higher_is_better = {name: scores.directions.get(name) for name in metrics} | stated
    arguments["higher_is_better"] = higher_is_better
    over = [
        key["name"].lower()
        for key in call("_strata", arguments["over"], "weak_slices", "over", 100)
    ]
    apart = [key for key in scores.apart if key not in over]
    if not apart:
        return scores.table.render("weak_slices", **arguments)

    session, found = scores.table.session, []
    for part in session.rows(
        f"select distinct {', '.join(apart)} from {scores.table.sql} order by all"
    ):
        rows = " and ".join(f"{identifier(key)} = {literal(value)}" for key, value in part.items())
        label = "".join(f"{key}={value}, " for key, value in part.items())
        search = session.store(scores.where(rows).table.render("weak_slices", **arguments))
        found.append(
            f"select * replace ({literal(label)} || stratum as stratum,"
            f" {literal(f'{rows} and ')} || condition as condition) from {search}"
        )
    return " union all ".join(found)


def metric_names(arguments: Mapping[str, Any], kind: str) -> list[str]:
    return [metric["name"] for metric in call("_strata", arguments[kind], "weak_slices", kind, 200)]

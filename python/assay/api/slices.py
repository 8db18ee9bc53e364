"""The search for the rows that do worst."""

from collections.abc import Mapping
from typing import Any

from assay.io.scored_table import Columns, Named, ScoredTable, opened_scores
from assay.io.sources import Source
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
        source: A table of scores, or a folder of item records.
        rates: Booleans, or 0 and 1. With no metric named, every boolean column.
        means: Numbers.
        over: The columns to search, by default all that suit. A mapping says how to cut each:
            `{"zip": "values", "age": "ranges"}`.
        depth: How many columns a slice may combine, from 1 to 3.
        min_n: A slice with fewer rows is not searched.
        higher_is_better: For all metrics, or by name. A mean needs it, unless its name tells.
        top: How many slices to list for each metric.
        unit: What is scored more than once, so that its rows are not independent.
        con: The connection on which `source` names a table.
    """
    with opened_scores(source, con) as scores:
        arguments = slice_arguments(scores, rates=rates, means=means, over=over, unit=unit)
        query = scores.table.render(
            "weak_slices",
            depth=depth,
            min_n=min_n,
            higher_is_better=higher_is_better,
            top=top,
            **arguments,
        )
        return scores.table.session.result(query)


def slice_arguments(scores: ScoredTable, **given: Any) -> dict[str, Any]:
    """The arguments of the macro, with what the data itself can say filled in."""
    arguments = scores.with_metrics("weak_slices", **given)
    if scores.records is None:
        return arguments
    keys = scores.records.keys + (["pack_id"] if len(scores.records.packs) > 1 else [])
    unit = scores.key if scores.unit else None
    return arguments | {"over": given["over"] or keys, "unit": given["unit"] or unit}

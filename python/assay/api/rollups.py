"""Rates and means by stratum, with intervals, and the worst stratum."""

from collections.abc import Mapping, Sequence
from typing import Any

from assay.io.records import listed
from assay.io.scored_table import Columns, Named, ScoredTable, opened_scores
from assay.io.sources import Source
from assay.runtime.macros import call, render
from assay.runtime.session import Connection, Relation


def rollup(
    source: Source,
    rates: Named = None,
    means: Named = None,
    by: Named = None,
    unit: Columns = None,
    confidence: float = 0.95,
    strata: Sequence[Mapping[str, Any]] | None = None,
    sets: Sequence[Columns] | None = None,
    within: Columns = None,
    weight: str | None = None,
    bins: Mapping[str, int] | None = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """One row per metric and cell, with its interval: overall, by each key, and by all keys.

    Args:
        source: A table of scores, an evaluation's logs, or a folder of item records.
        rates: Booleans, or 0 and 1. With no metric named, every boolean column.
        means: Numbers.
        by: The keys.
        unit: What is scored more than once, so that its rows are not independent.
        confidence: The level of the intervals.
        strata: Declared values of keys, as `[{"name": "language", "values": ["en", "ha"]}]`.
        sets: Other groupings, as lists of keys. An empty list is the overall cell.
        within: Columns whose values are rolled up apart, and never pooled.
        weight: A column that says how much each row counts.
        bins: Columns of numbers or dates to use as keys, each cut into so many quantile bins.
        con: The connection on which `source` names a table.
    """
    with opened_scores(source, con) as scores:
        arguments = rollup_arguments(
            scores,
            rates=rates,
            means=means,
            by=by,
            unit=unit,
            confidence=confidence,
            strata=strata,
            sets=sets,
            within=within,
            weight=weight,
            bins=bins,
        )
        return scores.table.session.result(rollup_sql(scores, arguments))


def worst_stratum(
    rollup: Source,
    metric: str | None,
    keys: Named,
    min_n: int = 30,
    higher_is_better: bool | Mapping[str, bool] | None = None,
    within: Columns = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """The cells of one grain of a rollup, worst first, each with its `role`.

    The worst cell's interval is widened for having been picked from several.

    Args:
        rollup: A result of `rollup` or `performance`, or a file or a table that holds one.
            Logs and item records are rolled up first.
        metric: A metric of the rollup. None takes each in turn.
        keys: The keys of the grain, in any order.
        min_n: A cell with fewer rows is excluded.
        higher_is_better: For all metrics, or by name. A named `metric` needs it, unless the name
            settles it. Any other metric without it has a `lowest` and a `highest` cell.
        within: As given to `rollup`.
        con: The connection on which `rollup` names a table.
    """
    with opened_scores(rollup, con) as scores:
        session, cells = scores.table.session, scores.table.sql
        if scores.records:
            keys = crossed_keys(scores, keys)
            names = [key["name"] for key in call("_strata", keys, "worst_stratum", "keys")]
            given = {"by": keys, "sets": [names], "within": within, "unit": scores.unit}
            arguments = scores.with_metrics("worst_stratum", **given)
            cells = session.store(rollup_sql(scores, arguments))
            if higher_is_better is None or isinstance(higher_is_better, Mapping):
                higher_is_better = {**scores.directions, **(higher_is_better or {})} or None
        query = render("worst_stratum", cells, metric, keys, min_n, higher_is_better, within)
        return session.result(query)


def crossed_keys(scores: ScoredTable, by: Named) -> list[Any]:
    """The keys of a search for the worst cell, in which no cell pools tasks or models."""
    named = [key["name"].lower() for key in call("_strata", by, "worst_stratum", "keys")]
    return [*(key for key in scores.apart if key not in named), *listed(by)]


def rollup_sql(scores: ScoredTable, arguments: dict[str, Any]) -> str:
    query = scores.table.render("rollup", **arguments)
    # Each task has its own metrics, and needs no row to say that it lacks those of the others.
    return f"from ({query}) where n > 0" if scores.apart and not arguments.get("strata") else query


def rollup_arguments(scores: ScoredTable, **given: Any) -> dict[str, Any]:
    """The arguments of the macro, with what the data itself can say filled in."""
    arguments = scores.with_metrics("rollup", **given)
    binned = [key["name"] for key in call("_bins", given["bins"], "rollup")]
    scores.table.require_numbers(*scores.table.among(binned))
    if scores.records:
        # The records add a grouping by pack to each of the others, which must include the bins.
        by = [*listed(given["by"]), *binned]
        arguments = scores.records.rollup_arguments(arguments | {"by": by})
        return arguments | {"by": arguments["by"][: len(arguments["by"]) - len(binned)]}
    # The macro passes over a declared key that is not in use, so it would not see a misspelt one.
    keys = [key["name"] for key in call("_strata", given["by"], "rollup")]
    for name in call("_declared_strata", given["strata"], "rollup").keys() - set(keys):
        scores.table.column(name)
    return arguments

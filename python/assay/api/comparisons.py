"""Scores against other scores: another run, the stated confidence, or other replicates."""

from collections.abc import Sequence
from typing import Any

from assay.io.notes import note
from assay.io.records import kept_apart
from assay.io.scored_table import Columns, Named, ScoredTable, open_scores, opened_scores
from assay.io.sources import Source
from assay.runtime.errors import AssayError
from assay.runtime.macros import typed
from assay.runtime.session import Connection, Relation


def compare(
    before: Source,
    after: Source,
    key: Columns = None,
    rates: Named = None,
    means: Named = None,
    by: Named = None,
    confidence: float = 0.95,
    sets: Sequence[Columns] | None = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """The change between two runs over the same items, for each metric and cell.

    With no metric named, those that both runs have are compared.

    Args:
        before: The earlier run: a table of scores, or a folder of item records.
        after: The later run.
        key: The columns that identify an item. Item records need none.
        rates: Columns of booleans, or of 0 and 1.
        means: Columns of numbers.
        by: The strata: columns, or a mapping from names to SQL.
        confidence: The level of the intervals.
        sets: Other groupings, as lists of keys. An empty list is the overall cell.
        con: The connection on which the runs name tables.
    """
    with opened_scores(before, con) as old:
        session = old.table.session
        new = open_scores(session, after)
        query = compare_sql(
            old, new, key=key, rates=rates, means=means, by=by, confidence=confidence, sets=sets
        )
        return session.result(noting_replicates(old, query))


def calibration(
    source: Source,
    outcome: str | None = None,
    confidence: str = "confidence",
    by: Named = None,
    unit: Columns = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """How often `outcome` is true at each stated `confidence`: a row per cell, and one per bin.

    Args:
        source: A table of scores, or a folder of item records.
        outcome: The column that says whether an answer is right. It may be left out if the data has
            only one.
        confidence: The column of stated confidences, from 0 to 1.
        by: The strata: columns, or a mapping from names to SQL.
        unit: What is scored more than once, so that its rows are not independent.
        con: The connection on which `source` names a table.
    """
    with opened_scores(source, con) as scores:
        return scores.table.session.result(calibration_sql(scores, outcome, confidence, by, unit))


def replicate_spread(
    source: Source,
    replicate: Columns = "replicate",
    rates: Named = None,
    means: Named = None,
    by: Named = None,
    key: Columns = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """How far each metric moves when the same items are scored again.

    Args:
        source: A table of scores, or a folder of item records.
        replicate: The columns that tell the replicates apart.
        rates: Columns of booleans, or of 0 and 1.
        means: Columns of numbers.
        by: The strata: columns, or a mapping from names to SQL.
        key: The columns that identify an item. With it, the items that change are counted.
        con: The connection on which `source` names a table.
    """
    with opened_scores(source, con) as scores:
        return scores.table.session.result(
            items_sql(
                "replicate_spread",
                scores,
                key,
                replicate=replicate,
                rates=rates,
                means=means,
                by=by,
            )
        )


def changed_items(
    source: Source,
    key: Columns = None,
    rates: Named = None,
    means: Named = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """A row for each item and metric whose value is not the same in all of the item's rows.

    Args:
        source: A table of scores, or a folder of item records.
        key: The columns that identify an item. Item records need none.
        rates: Columns of booleans, or of 0 and 1.
        means: Columns of numbers.
        con: The connection on which `source` names a table.
    """
    with opened_scores(source, con) as scores:
        return scores.table.session.result(
            items_sql("changed_items", scores, key, rates=rates, means=means)
        )


def compare_sql(before: ScoredTable, after: ScoredTable, key: Columns, **given: Any) -> str:
    key = key or max(before.key or [], after.key or [], key=len)
    arguments = before.with_metrics("compare", key=key, **given)
    try:
        other = after.with_metrics("compare", key=key, **given)
    except AssayError as error:
        raise AssayError(f"in the second run, {error}") from None
    if (arguments["rates"], arguments["means"]) != (other["rates"], other["means"]):
        rates = before.table.among(other["rates"] or [])
        shared = rates + before.table.among(other["means"] or [])
        own = [*(arguments["rates"] or []), *(arguments["means"] or [])]
        # A score that happens to be 0 or 1 throughout one run is still a mean.
        arguments["rates"] = [name for name in arguments["rates"] or [] if name in rates]
        arguments["means"] = [n for n in own if n in shared and n not in arguments["rates"]]
    apart = list(dict.fromkeys(before.apart + after.apart))
    arguments |= kept_apart(apart, given["by"], given["sets"])
    query = before.table.render("compare", typed(after.table.sql, after.table.columns), **arguments)
    return f"from ({query}) where n + only_before + only_after > 0" if apart else query


def noting_replicates(before: ScoredTable, comparison: str) -> str:
    """Runs a comparison, and returns a query of its rows.

    Ids that start again in each file look just like replicates, so a person is told of any.
    """
    if before.records and not before.records.is_touchstone:
        return comparison  # A log says which of its rows are epochs.
    session = before.table.session
    stored = session.store(comparison)
    averaged = f"from {stored} where greatest(rows_before, rows_after) > n order by n desc limit 1"
    for row in session.rows(averaged):
        note(
            f"{row['rows_before']:,} rows before and {row['rows_after']:,} after were averaged as"
            f" replicates of {row['n']:,} items. If rows with one key are different items, add to"
            " the key what tells them apart."
        )
    return f"from {stored}"


def calibration_sql(
    scores: ScoredTable, outcome: str | None, confidence: str, by: Named, unit: Columns
) -> str:
    if scores.records and confidence == "confidence":
        scores, outcome = _with_confidence(scores, outcome)
    outcomes = scores.with_metrics("calibration", rates=outcome, by=by, unit=unit)["rates"]
    if outcome is None and len(outcomes) != 1:
        raise AssayError(
            f"calibration: name the outcome. Columns of booleans: {', '.join(outcomes) or 'none'}."
        )
    scores.table.require_numbers(confidence)
    arguments = {"outcome": outcome or outcomes[0], "confidence": confidence, "by": by}
    return _unpooled("calibration", scores, **arguments, unit=unit or scores.unit)


def _with_confidence(scores: ScoredTable, outcome: str | None) -> tuple[ScoredTable, str | None]:
    """The tasks of a log that state a confidence, and the outcome that it is about."""
    assert scores.records is not None
    if scores.records.is_touchstone:
        return scores, outcome
    stated = f"select task from {scores.table.sql} where confidence is not null"
    if not scores.table.session.rows(f"{stated} limit 1"):
        raise AssayError(
            "calibration: no answer in the log states a confidence. Put one in a score's metadata"
            " as `confidence`, or name the column that holds it."
        )
    own = scores.records.calibrates if scores.records.calibrates in scores.records.rates else None
    if own and outcome and scores.table.column(outcome) != own:
        raise AssayError(f"calibration: the log's confidence is about {own!r}. Name that outcome.")
    return scores.where(f"task in ({stated})"), outcome or own


def items_sql(macro: str, scores: ScoredTable, key: Columns, **given: Any) -> str:
    """The SQL of a macro that follows items across replicates."""
    return _unpooled(macro, scores, **scores.with_metrics(macro, key=key or scores.key, **given))


def _unpooled(macro: str, scores: ScoredTable, **arguments: Any) -> str:
    """The SQL of a macro that takes no `sets`, without the cells that pool tasks or models."""
    if not scores.apart or "by" not in arguments:
        return scores.table.render(macro, **arguments)
    by = kept_apart(scores.apart, arguments["by"], None)["by"]
    query = scores.table.render(macro, **arguments | {"by": by})
    return f"from ({query}) where {' and '.join(f'{key} is not null' for key in scores.apart)}"

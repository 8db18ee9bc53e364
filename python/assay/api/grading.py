"""Grades results against a score card."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from assay.io.records import PACK, Records, listed
from assay.io.scored_table import ScoredTable, opened_scores
from assay.io.sources import Source, Table
from assay.io.yaml_files import read_yaml
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render
from assay.runtime.session import Connection, Relation

Settings: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]


def grade(
    source: Source,
    scorecard: Settings,
    manifest: Settings | None = None,
    *,
    means: Sequence[str] | None = None,
    unit: str | Sequence[str] | None = None,
    require: str | None = None,
    con: Connection | None = None,
) -> Relation:
    """A row per indicator of the score card, with its estimate, verdict and level.

    Args:
        source: A table of scores, or a folder of item records.
        scorecard: A mapping, or the path of a YAML file.
        manifest: The declared strata, as a mapping or a path.
        means: The metrics that are means. By default, a metric is a rate if it holds only booleans
            or 0 and 1.
        unit: What is scored more than once, so that its rows are not independent.
        require: A level. It adds the column `passes`: whether that level is sure to be reached.
        con: The connection on which `source` names a table.
    """
    card, declared = (
        read_yaml(Path(given)) if isinstance(given, str | os.PathLike) else given
        for given in (scorecard, manifest)
    )
    call("_scorecard", card, declared, require)
    with opened_scores(source, con) as scores:
        return scores.table.session.result(grade_sql(scores, card, declared, means, unit, require))


def grade_sql(
    scores: ScoredTable,
    scorecard: Any,
    manifest: Any,
    means: Sequence[str] | None,
    unit: str | Sequence[str] | None,
    require: str | None,
) -> str:
    """The query, with what the data can say of its means and its unit filled in."""
    table, records = scores.table, scores.records
    indicators = call("_scorecard", scorecard, manifest)["indicators"]
    if records:
        written = [
            each | {"metric": _in_records(records, each["id"], each["metric"], parsed["metric"])}
            for each, parsed in zip(map(dict, scorecard["indicators"]), indicators, strict=True)
        ]
        scorecard = {**scorecard, "indicators": written}
        indicators = call("_scorecard", scorecard, manifest)["indicators"]
    metrics = [each["metric"] for each in indicators]
    names = list(dict.fromkeys(metric["name"] for metric in metrics))
    if records:
        unit = unit or records.unit
        means = [records.metrics.get(name, name) for name in listed(means)]
        means = means or [name for name in names if name not in records.rates]
    elif table.columns:
        table.require_numbers(*names)
        table.require_labels(*(key for metric in metrics for key in metric["grain"]))
        means = means or [name for name in names if not _is_rate(table, name)]
    return table.render("grade", scorecard, manifest, means, unit, require)


def _in_records(
    records: Records, indicator: str, written: Mapping[str, Any], metric: dict[str, Any]
) -> dict[str, Any]:
    """An indicator's metric as `written`, with its column and direction in these records."""
    name = records.metrics.get(metric["name"], metric["name"])
    pack = metric["fixed"].get(PACK)
    if pack is not None and pack not in records.packs:
        raise AssayError(f"no item is of the pack {pack!r}. {_choices(pack, records.packs)}")
    if name not in [*records.rates, *records.means, "confidence"]:
        choices = _choices(name, records.rates + records.means)
        raise AssayError(f"no item has the outcome or score {name!r}. {choices}")
    records.require_keys(metric["grain"])

    place = f"grade: indicator {indicator!r}"
    for key in records.apart + ([PACK] if len(records.packs) > 1 else []):
        scored = "true" if key == PACK else f"{identifier(name)} is not null"
        query = f"select distinct {key} as value from {records.table.sql} where {scored} order by 1"
        values = [row["value"] for row in records.table.session.rows(query) if row["value"]]
        if len(values) > 1 and key not in metric["grain"]:
            remedy = f"{PACK}: {values[0]}" if key == PACK else f"stratum: {{{key}: {values[0]}}}"
            raise AssayError(
                f"{place} would pool {len(values)} values of {key}. Name one in its metric,"
                f" as in `{remedy}`."
            )
    if records.is_touchstone:
        _refuse_other_readings(records, place, written, metric)
    return {"higher_is_better": records.directions.get(name, True), **written, "name": name}


def _refuse_other_readings(
    records: Records, place: str, written: Mapping[str, Any], metric: dict[str, Any]
) -> None:
    """Refuse what Touchstone would read in another way, and so give another grade."""
    if metric["searched"] and written.get("stratum"):
        raise AssayError(
            f"{place} has a stratum beside worst_stratum, which Touchstone passes over. Remove it,"
            " or add its key to keys."
        )
    if not metric["searched"] and metric["min_n"] > 1:
        raise AssayError(
            f"{place} has min_n on an estimate, which Touchstone passes over. Remove it, or use a"
            " condition on the interval."
        )
    for key in metric["grain"]:
        if key not in records.keys and f"stratum.{key}" in records.keys:
            raise AssayError(f"{place}: the name {key!r} has two uses. Write 'stratum.{key}'.")


def _choices(name: str, known: list[str]) -> str:
    return render("_choices", name, known)


def _is_rate(table: Table, name: str) -> bool:
    """As a mean, a column of nothing but ones would get an interval with no width."""
    if table.columns[table.column(name)] == "BOOLEAN":
        return True
    column = identifier(name)
    other = f"try_cast({column} as double) not in (0, 1) and not {render('_is_missing', column)}"
    return not table.session.rows(f"select 1 from {table.sql} where {other} limit 1")

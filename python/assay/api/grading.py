"""Grades results against a score card."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from assay.io.records import PACK, Records, open_records
from assay.io.sources import Source, Table, open_table
from assay.io.sources.databases import connection_of
from assay.io.yaml_files import read_yaml
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render
from assay.runtime.session import Connection, Relation, Session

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
    with Session(connection_of(source) if con is None else con) as session:
        data = open_records(session, source) or open_table(session, source)
        return session.result(grade_sql(data, card, declared, means, unit, require))


def grade_sql(
    data: Records | Table,
    scorecard: Any,
    manifest: Any,
    means: Sequence[str] | None,
    unit: str | Sequence[str] | None,
    require: str | None,
) -> str:
    """The query, with what the data can say of its means and its unit filled in."""
    table = data.table if isinstance(data, Records) else data
    metrics = [each["metric"] for each in call("_scorecard", scorecard, manifest)["indicators"]]
    names = list(dict.fromkeys(metric["name"] for metric in metrics))
    if isinstance(data, Records):
        _require_in_records(data, metrics)
        unit = unit or data.unit
        means = means or [name for name in names if name not in data.rates]
    elif table.columns:
        table.require_numbers(*names)
        table.require_labels(*(key for metric in metrics for key in metric["grain"]))
        means = means or [name for name in names if not _is_rate(table, name)]
    return table.render("grade", scorecard, manifest, means, unit, require)


def _require_in_records(records: Records, metrics: list[dict[str, Any]]) -> None:
    for metric in metrics:
        pack = metric["fixed"].get(PACK)
        if pack is not None and pack not in records.packs:
            raise AssayError(f"no item is of the pack {pack!r}. {_choices(pack, records.packs)}")
        if metric["name"] not in [*records.rates, *records.means, "confidence"]:
            choices = _choices(metric["name"], records.rates + records.means)
            raise AssayError(f"no item has the outcome or score {metric['name']!r}. {choices}")
        records.require_keys(metric["grain"])


def _choices(name: str, known: list[str]) -> str:
    return render("_choices", name, known)


def _is_rate(table: Table, name: str) -> bool:
    """As a mean, a column of nothing but ones would get an interval with no width."""
    if table.columns[table.column(name)] == "BOOLEAN":
        return True
    column = identifier(name)
    other = f"try_cast({column} as double) not in (0, 1) and not {render('_is_missing', column)}"
    return not table.session.rows(f"select 1 from {table.sql} where {other} limit 1")

"""Marks the rows that fail checks, and counts them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from assay.api.check_readings import Check, beside_written
from assay.api.check_types import prepare_checks, text_kinds
from assay.api.fields import column_or_field
from assay.io.sources import POSITION, Source, Table, opened
from assay.io.sources.dictionaries import with_dictionaries
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, render, typed
from assay.runtime.session import Connection, Relation

__all__ = [
    "Check",
    "Key",
    "check",
    "check_summary",
    "mask_sql",
    "prepare_checks",
    "refuse_clash",
    "summary_sql",
]

Key = str | Sequence[str] | None

_MATCHING = ("regex", "in_set", "not_in_set")
# Operators of a plan that may hand rows on in another order than they came.
_REORDERING = re.compile(r'"name": "[^"]*(JOIN|WINDOW|PRODUCT)', re.IGNORECASE)


def check(
    source: Source,
    checks: Sequence[Mapping[str, Any]],
    key: Key = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """The source's rows, with a boolean `fails_<name>` for each check and `is_valid`.

    Args:
        source: The table.
        checks: A list such as `[{"name": "has_price", "column": "price", "gt": 0}]`.
        key: Orders the rows for `unique`, `increasing` and `decreasing`. A file or a frame has its
            own order to fall back on.
        con: The connection on which `source` names a table.
    """
    with opened(source, con) as table:
        return table.session.result(mask_sql(table, prepare_checks(table, checks), key))


def check_summary(
    source: Source,
    checks: Sequence[Mapping[str, Any]],
    by: Any = None,
    key: Key = None,
    *,
    con: Connection | None = None,
) -> Relation:
    """A row for each check, overall and in each stratum of `by`: its failures, rate and status.

    Args:
        source: The table.
        checks: A list such as `[{"name": "has_price", "column": "price", "gt": 0}]`.
        by: The strata: columns, or a mapping from names to SQL.
        key: Orders the rows for `unique`, `increasing` and `decreasing`. A file or a frame has its
            own order to fall back on.
        con: The connection on which `source` names a table.
    """
    with opened(source, con) as table:
        prepared = prepare_checks(table, checks, "check_summary")
        return table.session.result(summary_sql(table, prepared, by, key))


def summary_sql(table: Table, checks: list[Check], by: Any, key: Key) -> str:
    """The SQL of `check_summary`, for prepared checks."""
    order = _key(table, key, "check_summary")
    strata = call("_strata", by, "check_summary")
    table.require_distinct(*(stratum["name"] for stratum in strata if stratum.get("is_column")))
    table, checks = beside_written(table, checks, text_kinds())
    if _need_order(checks) and table.positioned:
        source = typed(table.positioned, table.columns | {POSITION: "BIGINT"})
        order.append(POSITION)
    else:
        matched = table.among(check["column"] for check in checks if check["kind"] in _MATCHING)
        source = typed(with_dictionaries(table, matched), table.columns)
    return render("check_summary", source, checks, by, order, dialect=table.dialect)


def mask_sql(table: Table, checks: list[Check], key: Key) -> str:
    """The SQL of `check`, for prepared checks. It sorts only if the rows would lose their order."""
    refuse_clash(table, ["is_valid", *(f"fails_{check['name']}" for check in checks)])
    order = _key(table, key, "check")
    widened, checks = beside_written(table, checks, text_kinds())
    if _need_order(checks) and widened.positioned:
        order.append(POSITION)
    elif widened is table:
        sql = table.render("check", checks, order)
        if not (table.columns and _reorders(table, sql)):
            return sql
    sql = widened.in_order(lambda rows: render("check", rows, checks, order))
    added = ", ".join(name for name in widened.columns if name not in table.columns)
    return f"select * exclude ({added}) from ({sql})" if added else sql


def refuse_clash(table: Table, added: list[str]) -> None:
    """The macro refuses too, but only in the words of a failed cast."""
    for name in table.among(added):
        raise AssayError(f"check: the table already has a column {name!r}. Rename or drop it.")


def _key(table: Table, key: Key, macro: str) -> list[str]:
    return [column_or_field(table, name)[0] for name in call("_columns", key, macro, "key")]


def _need_order(checks: list[Check]) -> bool:
    return any("order_by" in check and check.get("keep") != "none" for check in checks)


def _reorders(table: Table, sql: str) -> bool:
    """Only the plan can tell: a long `in` becomes a join, and an `expr` may hold anything."""
    (plan,) = table.session.rows(f"explain (format json) {sql}")
    return bool(_REORDERING.search(plan["explain_value"]))

"""Suggests checks, with their likely repairs, from a profile of the table."""

from collections.abc import Sequence
from typing import Any

from assay.api.checks import Check, Key
from assay.io.sources import Source, Table, opened
from assay.runtime.macros import call, render, typed
from assay.runtime.session import Connection

__all__ = ["suggest", "suggested_checks"]


def suggest(
    source: Source, target: str | None = None, key: Key = None, *, con: Connection | None = None
) -> list[dict[str, Any]]:
    """Checks that some rows fail, the surest first, each with repairs and a `description`.

    Args:
        source: The table.
        target: The column to predict. It gets checks, but no repairs.
        key: The columns that identify a row. They get no checks.
        con: The connection on which `source` names a table.
    """
    with opened(source, con) as table:
        return suggested_checks(table, target, key)


def suggested_checks(
    table: Table, target: str | None = None, key: Key = None, features: Sequence[str] | None = None
) -> list[Check]:
    """`suggest` for an opened table. With `features`, no other column but the target counts."""
    source = typed(table.sql, table.columns)
    if features is not None:
        wanted = {*map(table.column, features)}
        key = [name for name in table.columns if name not in wanted]
    # Arguments are refused here, under the name that the user called.
    call("_profiled", source, target, key, "suggest")
    findings = table.session.rows(render("profile", source, target, key))
    checks: list[Check] = call("_suggestions", findings, source, target, key)
    return checks

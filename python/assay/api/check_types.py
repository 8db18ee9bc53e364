"""Holds checks against a table's columns and types, which a macro cannot see."""

import datetime
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Number
from pathlib import Path
from typing import Any

from assay.io.formats import format_of
from assay.io.sources import Table, open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, literal, render

Check = dict[str, Any]

_NUMBERS, _DATES, _TEXT, _BOOLEANS = "numbers", "dates", "text", "booleans"
_COMPARISONS = ("gt", "ge", "lt", "le", "eq", "ne")
_EQUALITIES = ("eq", "ne", "in_set", "not_in_set")
_LISTS = ("between", "outside", "in_set", "not_in_set")


def prepare_checks(
    table: Table, checks: object, macro: str = "check", folder: Path | None = None
) -> list[Check]:
    """Checks as the macros take them, once all that can be told without running them is right.

    Each `in_table` is opened in the table's session. A relative path starts from `folder`.
    """
    checks, lookups = _set_lookups_aside(checks)
    prepared: list[Check] = call("_checks", checks, macro, dialect=table.dialect)
    others = {name: _open_lookup(table, source, folder) for name, source in lookups.items()}
    for check in prepared:
        with _naming(f"{macro}: {check['name']!r}"):
            _respell(table, check)
            if check["kind"] == "in_table":
                _resolve_lookup(table, check, others)
            if table.columns:
                _hold_against(table, check)
    return prepared


def _hold_against(table: Table, check: Check) -> None:
    _match_values(table, check)
    for argument in ("where", "expr"):
        if check.get(argument):
            _bind_condition(table, check[argument], argument)
    if check["kind"] == "regex":
        _bind_regex(table, check["regex"])


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except AssayError as error:
        raise AssayError(f"{place}: {error}") from None


def _set_lookups_aside(checks: object) -> tuple[object, dict[str, object]]:
    """The checks with a name in place of each table to look values up in, which may be a frame."""
    if not isinstance(checks, list | tuple):
        return checks, {}
    plain, lookups = list(checks), dict[str, object]()
    for index, check in enumerate(checks):
        if isinstance(check, Mapping) and (given := check.get("in_table")) is not None:
            lookup = given if isinstance(given, Mapping) else {"table": given}
            if lookup.get("table") is not None:
                lookups[str(index)] = lookup["table"]
                plain[index] = {**check, "in_table": {**lookup, "table": str(index)}}
    return plain, lookups


def _open_lookup(table: Table, source: object, folder: Path | None) -> Table:
    if not table.columns:
        return Table.unread(table.session, Path(str(source)).name.split(".")[0], table.dialect)
    if folder and isinstance(source, str):
        path = folder / Path(source).expanduser()
        source = path if format_of(path) or path.is_dir() or "*" in source else source
    with _naming("in_table"):
        return open_table(table.session, source)


def _resolve_lookup(table: Table, check: Check, others: dict[str, Table]) -> None:
    lookup = check["in_table"]
    if lookup["table"] is None:
        raise AssayError("only a study in dbt can name a model or a source. Give in_table `table`.")
    other = others[lookup["table"]]
    with _naming("in the other table"):
        lookup.update(table=other.sql, column=other.column(lookup["column"]))
    if table.columns:
        _match_columns(table, check["column"], other, lookup["column"])


def _operands(check: Check) -> list[Any]:
    kind = check["kind"]
    return check[kind] if kind in _LISTS else [check[kind]] if kind in _COMPARISONS else []


def _respell(table: Table, check: Check) -> None:
    """Write each column as the table does, which also finds those that it lacks."""
    for holder in [check, *_operands(check)[:2]]:
        if isinstance(holder, dict) and "column" in holder:
            holder["column"] = table.column(holder["column"])
    for option in check.keys() & {"complete", "unique", "order_by", "within"}:
        check[option] = [table.column(name) for name in check[option]]


def _holds(table: Table, column: str) -> str | None:
    """The sort of value in a column. None where it has only NULLs, which match any sort."""
    name = table.columns[column]
    if name == '"NULL"':
        return None
    if name.endswith(("INT", "INTEGER", "FLOAT", "DOUBLE")) or name.startswith("DECIMAL"):
        return _NUMBERS
    if name.startswith(("DATE", "TIMESTAMP")):
        return _DATES
    if name == "VARCHAR" or name.startswith("ENUM"):
        return _TEXT
    return _BOOLEANS if name == "BOOLEAN" else f"values of type {name}"


def _sort(value: object) -> str:
    sorts = {bool: _BOOLEANS, Number: _NUMBERS, datetime.date: _DATES}
    return next((sort for kind, sort in sorts.items() if isinstance(value, kind)), _TEXT)


def _require(table: Table, column: str, sort: str | None) -> None:
    """Show the value that made a column text, if it was to hold numbers or dates."""
    if sort == _NUMBERS:
        table.require_numbers(column)
    elif sort == _DATES:
        table.require_dates(column)


def _match_columns(table: Table, column: str, other: Table, other_column: str) -> None:
    sort, other_sort = _holds(table, column), _holds(other, other_column)
    if sort and other_sort and sort != other_sort:
        _require(table, column, other_sort)
        _require(other, other_column, sort)
        raise AssayError(
            f"{column!r} holds {sort} and {other_column!r} holds {other_sort}, so they cannot be "
            "compared. Give them one type, or cast one in an expr."
        )


def _match_values(table: Table, check: Check) -> None:
    """Refuse what DuckDB would settle by a silent cast, such as rounding '1.5' to an integer."""
    operands = _operands(check)
    for other in (operand["column"] for operand in operands if isinstance(operand, dict)):
        _match_columns(table, check["column"], table, other)
    values = [operand for operand in operands if not isinstance(operand, dict)]
    if not values:
        return
    # The macro has seen that the values are all of one sort.
    column, value = check["column"], values[0]
    sort, wanted = _holds(table, column), _sort(value)
    if sort in (None, wanted):
        return
    if wanted == _TEXT and sort not in (_NUMBERS, _BOOLEANS):
        # Text is also how a date, a time or a UUID is written.
        casts = (f"cast({literal(text)} as {table.columns[column]})" for text in values)
        table.session.rows(f"select len([{', '.join(casts)}])")
        return
    shown = render("_check_value_text", value)
    if wanted != _TEXT:
        remedy = f"If {shown} is meant as text, put it in quotes."
    elif value in table.columns:
        remedy = f"To compare with that column, write {{column: {value}}}."
    else:
        remedy = f"Write {sort} without quotes."
    try:
        _require(table, column, wanted)
    except AssayError as error:
        raise AssayError(f"{error} {remedy}" if check["kind"] in _EQUALITIES else error) from None
    raise AssayError(f"{column!r} holds {sort}, and cannot be compared with {shown}. {remedy}")


def _bind_regex(table: Table, pattern: str) -> None:
    with _naming(f"the regex {pattern!r} is not valid"):
        table.session.rows(f"select regexp_matches('', {literal(pattern)})")


def _bind_condition(table: Table, condition: str, argument: str) -> None:
    """Have DuckDB read a check's own SQL over no rows, while a fault can still be laid to it."""
    sql = render("_expression", condition, "check", argument)
    try:
        result = table.session.result(f"select {sql} from {table.sql} where false")
    except AssayError as error:
        if "VARCHAR" in str(error):
            _blame_text(table, condition)
        raise
    if result.types[0] != "BOOLEAN":
        raise AssayError(
            f"{argument} must be true or false for each row, but {condition!r} gives"
            f" {result.types[0]}. Compare it with something."
        )
    if result.fetchall():
        raise AssayError(
            f"{argument} must be true or false for each row, but {condition!r} sums up the table."
            " Write `over ()` after the aggregate."
        )


def _blame_text(table: Table, condition: str) -> None:
    """Refuse a column in the condition that is text although some of its values are numbers."""
    words = re.findall(r'"([^"]+)"|(\w+)', condition)
    for column in table.among(quoted or bare for quoted, bare in words):
        if table.columns[column] == "VARCHAR" and table.first_text(
            column, "regexp_full_match(assay_value, '[-+]?[0-9][0-9.,]*')"
        ):
            table.require_numbers(column)

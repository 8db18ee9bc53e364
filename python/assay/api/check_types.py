"""Holds checks against a table's columns and values, before any row is checked."""

import datetime
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from numbers import Number
from pathlib import Path
from typing import Any

from assay.api import check_readings as readings
from assay.api.check_readings import Check
from assay.api.fields import column_or_field, with_fields
from assay.io.formats import format_of
from assay.io.sources import Table, open_table
from assay.io.sources.options import option
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, literal, render, typed

_NUMBERS, _DATES, _TEXT, _BOOLEANS, _DURATIONS = "numbers", "dates", "text", "booleans", "durations"
_SORT_OF_KIND = {
    **dict.fromkeys(["integer", "float", "decimal"], _NUMBERS),
    **dict.fromkeys(["date", "timestamp", "timestamptz"], _DATES),
    **{"text": _TEXT, "boolean": _BOOLEANS, "interval": _DURATIONS},
}
_SORT_OF_VALUE = {
    bool: _BOOLEANS,
    Number: _NUMBERS,
    datetime.date: _DATES,
    datetime.timedelta: _DURATIONS,
}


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
        check["read_as"] = {}
        with _naming(f"{macro}: {check['name']!r}"):
            flat = with_fields(table, _respell(table, check))
            if check["kind"] == "in_table":
                _resolve_lookup(flat, check, others)
            if table.columns:
                _hold_against(flat, check)
            if macro not in ("check", "check_summary"):
                _refuse_other_text(table, check)
    return prepared


@cache
def declarations() -> dict[str, dict[str, Any]]:
    """What each kind of check declares in its macros."""
    return dict(call("_check_declarations"))


def text_kinds() -> set[str]:
    return {kind for kind, declared in declarations().items() if declared["reads_text"]}


def _hold_against(table: Table, check: Check) -> None:
    compares = declarations()[check["kind"]]["compares"]
    operands = _operands(check)
    others = [operand["column"] for operand in operands if isinstance(operand, dict)]
    values = [operand for operand in operands if not isinstance(operand, dict)]
    compared = [check["column"], *others] if compares else []
    conditions = {name: check[name] for name in ("where", "expr") if check.get(name)}
    table.require_settled(*compared, *check.get("order_by", []), *conditions.values())
    if len(check.get("unique", [])) == 1:
        table.require_distinct(*check["unique"])

    for column in compared if operands else []:
        if zone := readings.in_own_zone(table, column):
            check["read_as"][column] = zone
    if values:
        _match_values(table, check, values)
    for column in [*check.get("order_by", []), *(compared if compares == "order" else [])]:
        if not (values and column == check["column"]):
            _read_ordered_text(table, check, column)
    for other in others:
        _match_columns(table, check, check["column"], table, other)
    for argument, condition in conditions.items():
        _bind_condition(table, check, condition, argument)
    if check["kind"] == "regex":
        with _naming(f"the regex {check['regex']!r} is not valid"):
            table.session.rows(f"select regexp_matches('', {literal(check['regex'])})")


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
    lookup = check["in_table"] = dict(check["in_table"])
    if lookup["table"] is None:
        raise AssayError("only a study in dbt can name a model or a source. Give in_table `table`.")
    other = others[lookup["table"]]
    ours, theirs = zip(*call("_lookup_key", check), strict=True)
    with _naming("in the other table"):
        names = [column_or_field(other, name)[0] for name in theirs]
    lookup["table"] = typed(other.sql, other.columns)
    if "columns" in check:
        lookup["columns"] = names
    else:
        lookup["column"] = names[0]
    for column, name in zip(ours, names, strict=True) if table.columns else []:
        _match_columns(table, check, column, with_fields(other, names), name)


def _operands(check: Check) -> list[Any]:
    """The check's own objects, so that a column among them can be respelled."""
    declared, given = declarations()[check["kind"]], check[check["kind"]]
    count = len(call("_check_operands", check, declared))
    return (given if isinstance(given, list) else [given])[:count]


def _respell(table: Table, check: Check) -> list[str]:
    """Write each column as the table does, which also finds those that it lacks. Returns them."""
    names = []
    for holder in [check, *_operands(check)[:2]]:
        if isinstance(holder, dict) and "column" in holder:
            holder["column"] = column_or_field(table, holder["column"])[0]
            names.append(holder["column"])
    for key in declarations()[check["kind"]]["column_lists"]:
        if key in check:
            check[key] = [column_or_field(table, name)[0] for name in check[key]]
            names += check[key]
    return names


def _holds(table: Table, column: str) -> str | None:
    """The sort of value in a column. None where it has only NULLs, which match any sort."""
    name = table.columns[column]
    if name == '"NULL"':
        return None
    return _SORT_OF_KIND.get(render("_kind_of", name), f"values of type {name}")


def _read_text(table: Table, check: Check, column: str, sort: str | None) -> bool:
    """Have a column of text read as numbers or dates, or show the value that keeps it from that."""
    if sort == _NUMBERS:
        if reading := readings.as_numbers(table, column):
            check["read_as"][column] = reading
            return True
        table.require_numbers(column)
    elif sort == _DATES and table.columns[column] == "VARCHAR":
        check["read_as"][column] = readings.as_timestamps(table, column)
        return True
    return False


def _read_ordered_text(table: Table, check: Check, column: str) -> None:
    """By their bytes, 9 would come after 10, and 31 January after 1 February."""
    if readings.holds_dates(table, column):
        check["read_as"][column] = readings.as_timestamps(table, column)
    elif table.csv and (reading := readings.as_numbers(table, column, with_words=True)):
        check["read_as"][column] = reading


def _match_columns(table: Table, check: Check, column: str, other: Table, name: str) -> None:
    sort, other_sort = _holds(table, column), _holds(other, name)
    if not sort or not other_sort or sort == other_sort:
        return
    if _read_text(table, check, column, other_sort):
        return
    # A check reads only its own table in another way than it is stored.
    if other is table and _read_text(table, check, name, sort):
        return
    if sort in (_NUMBERS, _DATES):
        (other.require_numbers if sort == _NUMBERS else other.require_dates)(name)
    raise AssayError(
        f"{column!r} holds {sort} and {name!r} holds {other_sort}, so they cannot be "
        "compared. Give them one type, or cast one in an expr."
    )


def _match_values(table: Table, check: Check, values: list[Any]) -> None:
    """Refuse what DuckDB would settle by a silent cast, such as rounding '1.5' to an integer."""
    # The macro has seen that the values are all of one sort.
    column, value = check["column"], values[0]
    ordered = declarations()[check["kind"]]["compares"] == "order"
    sort = _holds(table, column)
    wanted = next((name for kind, name in _SORT_OF_VALUE.items() if isinstance(value, kind)), _TEXT)
    by_bytes = ordered and sort == wanted == _TEXT
    if by_bytes and (readings.DATE_LIKE.match(value) or readings.holds_dates(table, column)):
        readings.as_timestamps(table, column)
    if sort in (None, wanted) or (sort, wanted) == (_NUMBERS, _BOOLEANS):
        return
    if wanted == _TEXT and sort not in (_NUMBERS, _BOOLEANS):
        # Text is also how a date, a time, a duration or a UUID is written.
        casts = (f"cast({literal(text)} as {table.columns[column]})" for text in values)
        table.session.rows(f"select len([{', '.join(casts)}])")
        return
    shown = render("_check_value_text", value)
    if _DURATIONS in (sort, wanted):
        remedy = "Compare a column of durations with a duration, such as '90 seconds'."
    elif wanted != _TEXT:
        remedy = f"If {shown} is meant as text, put it in quotes."
    elif value in table.columns:
        remedy = f"To compare with that column, write {{column: {value}}}."
    else:
        remedy = f"Write {sort} without quotes."
    try:
        if _read_text(table, check, column, wanted):
            return
    except AssayError as error:
        raise AssayError(error if ordered else f"{error} {remedy}") from None
    raise AssayError(f"{column!r} holds {sort}, and cannot be compared with {shown}. {remedy}")


def _bind_condition(table: Table, check: Check, condition: str, argument: str) -> None:
    """Have DuckDB read a check's own SQL over no rows, while a fault can still be laid to it."""
    tokens = call("_sql_tokens", condition)
    named = table.among(render("_unquoted", token["root"]) for token in tokens if token["root"])
    texts = [column for column in named if table.columns[column] == "VARCHAR"]
    if any(token["word"] in ("<", "<=", ">", ">=", "between") for token in tokens) and any(
        token["text"][:1] == "'" and readings.DATE_LIKE.match(token["text"][1:]) for token in tokens
    ):
        _refuse_bare_dates(table, tokens, texts)
    try:
        _bind(table, render("_expression", condition, "check", argument), condition, argument)
    except AssayError as error:
        if "VARCHAR" not in str(error):
            raise
        numeric = "regexp_full_match(assay_value, '[-+]?[0-9][0-9.,]*')"
        for column in (name for name in texts if table.first_text(name, numeric)):
            if argument == "where" or not _read_text(table, check, column, _NUMBERS):
                table.require_numbers(column)
        if not check["read_as"]:
            raise
        query = call("_check_results", typed(table.sql, table.columns), [check], None, "check")
        _bind(table, query["results"][0], condition, argument)


def _refuse_bare_dates(table: Table, tokens: list[dict[str, Any]], texts: list[str]) -> None:
    """Refuse dates as text that a condition compares as they are, unless their bytes sort right."""
    for token, following in pairwise(tokens):
        if token["root"] and following["word"] not in (",", "::", "as"):
            for column in table.among([render("_unquoted", token["root"])]):
                if column in texts and readings.holds_dates(table, column):
                    readings.as_timestamps(table, column)


def _bind(table: Table, sql: str, condition: str, argument: str) -> None:
    result = table.session.result(f"select {sql} from {table.sql} where false")
    if result.types[0] != "BOOLEAN":
        fault = f"gives {result.types[0]}. Compare it with something."
    elif result.fetchall():
        fault = "sums up the table. Write `over ()` after the aggregate."
    else:
        return
    raise AssayError(f"{argument} must be true or false for each row, but {condition!r} {fault}")


def _refuse_other_text(table: Table, check: Check) -> None:
    """Studies and recipes check the values that were read, so the file's text must agree."""
    widened, (written,) = readings.beside_written(table, [check], text_kinds())
    if widened is table:
        return
    both = widened.render("check", [check | {"name": "read"}, written | {"name": "written"}])
    text = written["read_as"][check["column"]][1]
    for row in table.session.rows(f"from ({both}) where fails_read <> fails_written limit 1"):
        raise AssayError(
            f"the file holds {row[text]!r} in {check['column']!r}, which is read as"
            f" {row[check['column']]}, and the check tells the two apart. Read that column as text,"
            f" with {option('text', check['column'])}."
        )

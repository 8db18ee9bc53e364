"""Gives the macro `_expression` what Jinja lacks: DuckDB's parser and its list of functions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import duckdb

from assay.runtime.errors import AssayError

_Functions = dict[str, list[dict[str, Any]]]
_Run = Callable[[str], list[dict[str, Any]]]

# error() is marked volatile only so that it is not run early.
_UNSTABLE_OR_DEFINED = """
    select distinct lower(function_name) as name, macro_definition as definition,
        case when stability = 'VOLATILE' then 'volatile' else function_type end as sort
    from duckdb_functions()
    where function_type in ('aggregate', 'macro')
        or (stability = 'VOLATILE' and function_name <> 'error')"""
_of_connection: ContextVar[Callable[[], _Functions] | None] = ContextVar("functions", default=None)


def parsing_first(quote: Callable[..., str], sql: str, macro: str, argument: str) -> str:
    """The macro `_expression`, given as `quote`, after refusing SQL that is not one expression."""
    quoted = quote(sql, macro, argument, _catalogue)
    try:
        # Alone, `a) or (b` does not parse; in brackets, `a from t` and `a; b` do not.
        duckdb.SQLExpression(sql)
        duckdb.SQLExpression(quoted)
    except duckdb.Error as error:
        reason = str(error).splitlines()[0].partition("Error: ")[2]
        raise AssayError(
            f"{macro}: {argument} must be one SQL expression, but {sql!r} is not ({reason})."
        ) from None
    return quoted


@contextmanager
def functions_of(run: _Run) -> Iterator[None]:
    """Judge expressions by the functions of a user's connection, on which `run` runs a query."""
    earlier = _of_connection.get()
    _of_connection.set(cache(lambda: _by_name(run(_UNSTABLE_OR_DEFINED))))
    try:
        yield
    finally:
        _of_connection.set(earlier)


def _catalogue(name: str) -> dict[str, list[str]]:
    """What sorts of function have this name, and the SQL of those that are macros."""
    found = (_of_connection.get() or _built_in)().get(name, [])
    return {
        "sorts": [function["sort"] for function in found],
        "definitions": [function["definition"] for function in found if function["definition"]],
    }


@cache
def _built_in() -> _Functions:
    with duckdb.connect() as con:
        result = con.sql(_UNSTABLE_OR_DEFINED)
        return _by_name([dict(zip(result.columns, row, strict=True)) for row in result.fetchall()])


def _by_name(functions: list[dict[str, Any]]) -> _Functions:
    named: _Functions = defaultdict(list)
    for function in functions:
        named[function["name"]].append(function)
    return named

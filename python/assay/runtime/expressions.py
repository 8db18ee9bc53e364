"""Checks a user's SQL expression with a parser, which a macro does not have."""

from collections.abc import Callable

import duckdb

from assay.runtime.errors import AssayError


def parsing_first(quote: Callable[..., str], sql: str, macro: str, argument: str) -> str:
    """The macro `_expression`, given as `quote`, after refusing SQL that is not one expression."""
    quoted = quote(sql, macro, argument)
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

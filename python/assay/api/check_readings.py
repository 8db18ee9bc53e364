"""Learns from the data how a check must read a column, which the macros take as `read_as`."""

import re
from dataclasses import replace
from typing import Any

from assay.io.formats import format_of
from assay.io.sources import Table
from assay.runtime.macros import identifier, literal, render

Check = dict[str, Any]

# A decimal mark, and the signs that group thousands beside it.
_SPELLINGS = (".,", ",. \u00a0\u202f")
DATE_LIKE = re.compile(
    r"\s*(\d{4}[-./]\d\d?[-./]\d|\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d\b"
    r"|(\d\d?[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ,]+\d)",
    re.IGNORECASE,
)


def as_numbers(table: Table, column: str, *, with_words: bool = False) -> list[str] | None:
    """The reading for text of which at least half is numbers, and the rest is words.

    A code such as 007, or a number in another spelling than the column's, is neither.
    """
    # A JSON field that holds both numbers and text is a union.
    if not re.fullmatch(r"VARCHAR|UNION\(.*\)", table.columns[column]):
        return None
    known = table.csv and table.csv.decimal
    if _fits(table, column, known or ".", with_words):
        return ["number", known or "."]
    if not table.csv:
        return None
    # As when a file is read, the column must settle the mark, and 1,5 among commas may be a list.
    spellings = [marks for marks in _SPELLINGS if marks[0] == (known or marks[0])]
    fitting = [marks for marks in spellings if _fits(table, column, marks, with_words)]
    if len(fitting) != 1 or (not known and fitting[0][0] == table.csv.delimiter == ","):
        return None
    return ["number", fitting[0]]


def _fits(table: Table, column: str, marks: str, with_words: bool) -> bool:
    text = identifier(column)
    (found,) = table.session.rows(
        "select count(number) as numbers, count(*) filter (word) as words, count(*) filter"
        " (regexp_matches(text, '^ *[-+]?0[0-9]')"
        " or (number is null and regexp_full_match(text, '[-+ .,'']*[0-9][0-9 .,'']*'))) as others"
        f" from (select {text}::text as text, {render('_number_in_text', text, marks)} as number,"
        f" {render('_is_word', text, marks)} as word from {table.sql})"
    )
    return bool(found["numbers"] >= found["words"] >= with_words and not found["others"])


def as_timestamps(table: Table, column: str) -> list[str | None]:
    """The reading for text that holds dates. They are refused unless spelled as 2024-01-31 is."""
    pattern = literal(render("_timestamp_pattern"))
    readable = "try_cast(assay_value as timestamp) is not null"
    misfit = f"not (regexp_full_match(assay_value, {pattern}) and {readable})"
    if table.first_text(column, misfit) is not None:
        table.require_dates(column)
    return ["timestamp", None]


def holds_dates(table: Table, column: str) -> bool:
    """Whether a column is text that begins with a date in some spelling."""
    is_text = table.columns[column] == "VARCHAR"
    return is_text and bool(DATE_LIKE.match(table.first_text(column) or ""))


def in_own_zone(table: Table, column: str) -> list[str] | None:
    """The reading for timestamps whose frame or Parquet file names a zone, which DuckDB drops."""
    if not re.fullmatch("TIMESTAMP WITH TIME ZONE|TIMESTAMPTZ_NS", table.columns[column]):
        return None
    if table.frame is not None:
        schema = table.frame.schema
    elif table.files and format_of(table.files[0]) == "parquet":
        import pyarrow.parquet as pq

        schema = pq.read_schema(table.files[0])
    else:
        return None
    zone = getattr(schema.field(column).type, "tz", None) if column in schema.names else None
    if not zone or zone == "UTC":
        return None
    return ["zone", f"GMT{zone}" if zone[0] in "+-" else zone]


def beside_written(table: Table, checks: list[Check], kinds: set[str]) -> tuple[Table, list[Check]]:
    """The table with its file's own text for some columns, and checks of `kinds` set to read it."""
    columns = {
        check["column"]: f"assay_written_{number}"
        for number, check in enumerate(checks)
        if check["kind"] in kinds and table.columns.get(check["column"], "VARCHAR") != "VARCHAR"
    }
    if not (columns and table.as_written):
        return table, checks
    texts = ", ".join(f"{identifier(column)} as {name}" for column, name in columns.items())

    def joined(rows: str | None) -> str:
        return f"(from (from {rows}) positional join (select {texts} from {table.as_written}))"

    widened = replace(
        table,
        sql=joined(table.sql),
        columns=table.columns | dict.fromkeys(columns.values(), "VARCHAR"),
        numbering=lambda: joined(table.positioned),
    )
    return widened, [
        check | {"read_as": {check["column"]: ["written", columns[check["column"]]]}}
        if check["kind"] in kinds and check["column"] in columns
        else check
        for check in checks
    ]

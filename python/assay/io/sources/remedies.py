"""Says why a column does not hold what is needed, and which option would read it otherwise."""

import re
from typing import TYPE_CHECKING

from assay.io.formats import format_of
from assay.io.sources.date_kinds import ISO_TIMESTAMP, ZONE
from assay.io.sources.kinds import BOOLEAN
from assay.io.sources.number_kinds import number_pattern
from assay.io.sources.options import option
from assay.runtime.macros import identifier, literal, render
from assay.runtime.session import Session

if TYPE_CHECKING:
    from assay.io.sources.table import Table


def why_not_numbers(table: "Table", column: str) -> str | None:
    """None for a column with no values, which may as well be numbers."""
    mark = (table.csv and table.csv.decimal) or "."
    # Among true, false and NA, it is the NA that made the column text.
    patterns = [f"{number_pattern(each)}|{BOOLEAN.pattern}" for each in (mark, ".", ",")]
    # A word is more to blame than the 1,5 above it, which would have been read but for the word.
    value = _misfit(table, column, "|".join(patterns), patterns[0])
    if value is None:
        return None
    found = f"it holds {value[:80]!r}."
    if not table.csv:
        is_json = {"json", "jsonl"} & set(map(format_of, table.files))
        if is_json and re.fullmatch(number_pattern(mark), value):
            return f"{found} To read numbers in quotes, pass {option('number', column)}."
        return f"{found} Cast the column to a number first."
    bare = value.strip()
    if bare.lower() in ("yes", "no", "y", "n", "t", "f", "true", "false"):
        return f"{found} Write true and false, or 1 and 0, in every row."
    if not re.search(r"\d", bare) or bare.startswith("#"):
        return f"{found} If that means missing, pass {option('null', value)}."
    if re.fullmatch(number_pattern(mark), bare):
        if pair := two_spellings(table.session, table.sql, column):
            return _both(pair, column)
        return f"{found} It was kept as text on request, or because a value is too long or large."
    if re.fullmatch(number_pattern(mark, codes=True), bare):
        return f"{found} That looks like a code. If it is not, pass {option('number', column)}."
    other = "," if mark == "." else "."
    if re.fullmatch(number_pattern(other), bare):
        return f"{found} If {other!r} is the decimal mark, pass {option('decimal', other)}."
    return f"{found} Save plain numbers, with no words, units, currency signs or brackets."


def why_not_rates(table: "Table", column: str) -> str | None:
    """None where no option of a CSV file would help: the macro then has the word."""
    if not table.csv:
        return None
    value = table.first_text(column, f"{render('_as_bit', 'assay_value')} is null")
    if value is None:
        return None
    if re.fullmatch(r"[01],0+", value):
        return why_not_numbers(table, column)
    return (
        f"it holds {value[:80]!r}. If that means missing, pass {option('null', value)}."
        " If it is an answer, give the rate as a SQL condition, such as \"ok=answer = 'yes'\"."
    )


def why_not_labels(table: "Table", column: str) -> str | None:
    """None unless a fraction is spelled in two ways, as versions and question numbers are."""
    if not table.csv or column in table.among(table.csv.number):
        return None
    pair = two_spellings(table.session, str(table.as_written), column)
    return _both(pair, column) if pair else None


def two_spellings(session: Session, text: str, column: str) -> tuple[str, str] | None:
    """Two values of a column of text that are one fraction, such as 3.1 and 3.10."""
    rows = session.rows(
        "select min(text) as short, max(text) as long"
        f" from (select distinct trim({identifier(column)}) as text from {text})"
        " where regexp_matches(text, '[.,]0*[1-9][0-9]*$')"
        " group by rtrim(text, '0') having short <> long order by short limit 1"
    )
    return (rows[0]["short"], rows[0]["long"]) if rows else None


def _both(pair: tuple[str, str], column: str) -> str:
    return (
        f"it holds both {pair[0]!r} and {pair[1]!r}. If they differ, pass"
        f" {option('text', column)}. If they are one number, pass {option('number', column)}."
    )


def why_not_dates(table: "Table", column: str) -> str | None:
    iso = _misfit(table, column, f"{ISO_TIMESTAMP}({ZONE})?")
    value = table.first_text(column, "try_cast(assay_value as timestamp) is null") or iso
    if value is None:
        return None
    found = f"it holds {value[:80]!r}."
    if not table.csv and not {"json", "jsonl"} & set(map(format_of, table.files)):
        return f"{found} Cast the column to a date or a timestamp first."
    if table.csv and not re.search(r"\d", value):
        return f"{found} If that means missing, pass {option('null', value)}."
    return (
        f"{found} Every value must be a real date, and for each other spelling than"
        f" 2024-01-31, pass for example {option('date_format', '%d/%m/%Y')}."
    )


def _misfit(table: "Table", column: str, *patterns: str) -> str | None:
    """The first value that fails one of the patterns, tried in turn, or else the first of all."""
    for pattern in patterns:
        condition = f"not regexp_full_match(trim(assay_value), {literal(pattern)})"
        if (value := table.first_text(column, condition)) is not None:
            return value
    return table.first_text(column)

"""Deals with what a spreadsheet saves around a table: empty columns, empty rows and totals."""

import math
import re
from contextlib import suppress
from dataclasses import replace

from assay.io.notes import note
from assay.io.sources.header import Header
from assay.io.sources.options import Csv, option
from assay.io.sources.paths import FILE, Files, folder_columns
from assay.io.sources.table import POSITION, Table, numbered
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal
from assay.runtime.session import Session

_TOTAL = re.compile(
    r"(?i)\W*((grand |sub)?tota+l(s|e|es)?|sum(me|ma|a)?|somme|gesamt\w*|razem|итого|合[计計])\b"
)
# What to remove from a number, and its decimal mark, in the two ways of writing one.
_SPELLINGS = (("[^-0-9.eE]", "."), ("[^-0-9,eE]", ","))


def without_padding(
    session: Session, stored: str, files: Files, header: Header, options: Csv
) -> Table:
    """The stored text of some files, as a table of their own rows and columns."""
    text = Table(session, stored, session.columns(f"from {stored}"), files=files.paths)
    blank = [name for name in header.unnamed if text.first_text(name) is None]
    names = [name for name in header.names if name not in blank]
    text = replace(text, columns=dict.fromkeys(names, "VARCHAR"))
    text = _without_totals(_without_empty_rows(text, options), options)
    folders = folder_columns(session, files, text.sql, text.columns)
    listed = ", ".join([*map(identifier, names), *folders])
    sql = f"(select {listed} from {text.sql})"
    return replace(text, sql=sql, columns=session.columns(f"from {sql}"), as_written=text.sql)


def _without_empty_rows(text: Table, options: Csv) -> Table:
    names = list(map(identifier, text.columns))
    empty = " and ".join(f"{name} is null" for name in names)
    # In a file of one column, an empty row is the only way to write a missing value.
    if options.empty_rows == "keep" or not (names[1:] or options.empty_rows):
        return text
    (found,) = text.session.rows(
        f"select count(*) as n, min({POSITION}) as first, (select count(*) from {text.sql}) as rows"
        f" from {numbered(text.sql)} where {empty}"
    )
    if not found["n"]:
        return text
    if not options.empty_rows:
        kept = found["rows"] - found["n"]
        (counts,) = text.session.rows(f"select count(columns(* exclude {FILE})) from {text.sql}")
        # Two columns that are otherwise always filled are not both missing by chance.
        is_gap = len(names) > 2 and list(counts.values()).count(kept) >= 2
        if found["first"] < kept and not is_gap:
            raise AssayError(
                f"{text.files[0]} has rows whose fields are all empty, with more below them. If"
                " notes follow the table, remove them. If the rows are gaps, pass"
                f" {option('empty_rows', 'skip')}. For rows of missing values, pass keep."
            )
        rows = "1 row" if found["n"] == 1 else f"{found['n']:,} rows"
        note(f"{text.files[0]}: skipped {rows} of empty fields. --empty-rows keep reads them.")
    text.session.execute(f"delete from {text.sql} where {empty}")
    return text


def _without_totals(text: Table, options: Csv) -> Table:
    if options.totals == "keep":
        return text
    rows = numbered(text.sql)
    ends = text.session.rows(f"select max({POSITION}) as last from {rows} group by {FILE}")
    lasts = [end["last"] for end in ends]
    totals = []
    for last in text.session.rows(f"from {rows} where {POSITION} in (select unnest({lasts}))"):
        above = f"(from {rows} where {FILE} = {last[FILE]} and {POSITION} < {last[POSITION]})"
        cells = {name: last[name] and last[name].strip() for name in text.columns}
        if column := _summed_column(text.session, above, cells):
            if not options.totals:
                raise AssayError(
                    f"{text.files[last[FILE] - 1]}: the last row looks like a total, since its"
                    f" {cells[column]} in {column!r} is the sum of the rows above. Pass"
                    f" {option('totals', 'skip')} to leave it out, or keep if it is data."
                )
            totals.append(last[POSITION])
    if not totals:
        return text
    kept = (
        f"select * exclude ({POSITION}) from {rows} where not list_contains({totals}, {POSITION})"
    )
    return replace(text, sql=text.session.store(kept))


def _summed_column(session: Session, above: str, cells: dict[str, str | None]) -> str | None:
    """A column in which a last row holds the sum of those above, if that is no coincidence."""
    figures = [name for name, cell in cells.items() if re.fullmatch(r"\W*\d[\d\W]*", cell or "")]

    def is_sum(name: str, fewest: int) -> bool:
        return _is_sum(session, above, name, str(cells[name]), fewest)

    if any(_TOTAL.match(cell or "") for cell in cells.values()):
        return next((name for name in figures if is_sum(name, 0)), None)
    # With no label, 1, 2, 3 would pass for a sum, and so would 1, 1, 2, 4, 8.
    fewest = 3 if None in cells.values() or figures[1:] else 10
    return figures[0] if figures and all(is_sum(name, fewest) for name in figures) else None


def _is_sum(session: Session, above: str, name: str, cell: str, fewest: int) -> bool:
    """With `fewest`, that many of the values above must be positive, and none negative."""
    for noise, mark in _SPELLINGS:
        with suppress(ValueError):
            digits = re.sub(noise, "", cell).replace(mark, ".")
            total = float(digits)
            number = (
                f"try_cast(replace(regexp_replace({identifier(name)}, {literal(noise)}, '', 'g'),"
                f" '{mark}', '.') as double)"
            )
            # The first rows of a long file rule out most totals, and spare a scan.
            for rows in (f"(from {above} limit 10000)", above):
                (found,) = session.rows(
                    "select coalesce(sum(x), 0) as sum, count(*) filter (x > 0) as positive,"
                    f" coalesce(min(x), 0) as least from (select {number} as x from {rows})"
                )
                if fewest and (found["least"] < 0 or found["sum"] > total + 1):
                    break
            else:
                rounding = 0.51 * 10 ** -len(digits.partition(".")[2]) if not fewest else 0
                is_close = math.isclose(found["sum"], total, abs_tol=rounding)
                if is_close and found["sum"] and found["positive"] >= fewest:
                    return True
    return False

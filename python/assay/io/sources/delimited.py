"""Opens CSV and TSV files: one strict DuckDB scan as text, to which types are then given."""

import itertools
import re
from dataclasses import replace
from pathlib import Path

from assay.io.sources.header import Header, plain_copy, read_header, wrong_encoding
from assay.io.sources.inference import typed
from assay.io.sources.kinds import csv_kinds
from assay.io.sources.options import Csv, option
from assay.io.sources.paths import Files, file_list
from assay.io.sources.table import Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal
from assay.runtime.session import Session

MAX_ROW_BYTES = 8_000_000


def open_delimited(session: Session, files: Files, options: Csv) -> Table:
    headers = {path: read_header(path, options) for path in files.paths}
    first = headers[files.paths[0]]
    for path, header in headers.items():
        if odd := set(map(str.lower, header.names)) ^ set(map(str.lower, first.names)):
            raise AssayError(
                f"{files.paths[0]} and {path} have different columns: only one has {min(odd)!r}."
                " Narrow the pattern, or give them one header."
            )
    readable = {
        path: path if header.plain else plain_copy(path, header, options.encoding, session.scratch)
        for path, header in headers.items()
    }
    scans = " union all by name ".join(
        _scan([readable[path] for path in paths], header, options, files.partitioned)
        for header, paths in itertools.groupby(files.paths, headers.get)
        if header
    )
    try:
        stored = session.store(scans)
    except AssayError as error:
        # Only the engine's own message tells which file and line are at fault.
        original = str(error.__context__)
        faulty = next((p for p in headers if f"= {readable[p].absolute()}\n" in original), None)
        reason = faulty and _explain(original, faulty, headers[faulty], options)
        raise AssayError(reason or f"cannot read {files.name}: {error}") from None
    text = Table(session, stored, session.columns(f"from {stored}"), files=files.paths)
    text = _without_padding(text, first, options)
    options = replace(options, delimiter=first.delimiter[0])
    candidates = dict.fromkeys(text.columns, csv_kinds(options))
    candidates |= {
        name: csv_kinds(options, codes=True) for name in map(text.column, options.number)
    }
    candidates |= {name: [] for name in map(text.column, options.text)}
    return typed(text, candidates, options)


def _scan(paths: list[Path], header: Header, options: Csv, partitioned: bool) -> str:
    columns = ", ".join(f"{identifier(name)}: 'varchar'" for name in header.names)
    return f"""select * from read_csv(
        {file_list(paths)}, auto_detect = false, strict_mode = true, columns = {{{columns}}},
        header = true, delim = {literal(header.delimiter)}, quote = '"', escape = '"',
        max_line_size = {MAX_ROW_BYTES}, buffer_size = {MAX_ROW_BYTES},
        hive_partitioning = {partitioned}, hive_types_autocast = false)"""


def _without_padding(text: Table, header: Header, options: Csv) -> Table:
    """Deal with the empty rows and columns that a spreadsheet saves around a table."""
    session, sql = text.session, text.sql
    blank = [name for name in header.unnamed if text.first_text(name) is None]
    if blank:
        session.execute("; ".join(f"alter table {sql} drop {identifier(name)}" for name in blank))
    names = [identifier(name) for name in header.names if name not in blank]
    # In a file of one column, an empty row is the only way to write a missing value.
    empty = " and ".join(f"{name} is null" for name in names)
    if options.empty_rows == "skip":
        session.execute(f"delete from {sql} where {empty}")
    elif names[1:] and not options.empty_rows and session.rows(f"from {sql} where {empty} limit 1"):
        raise AssayError(
            f"{text.files[0]} has rows whose fields are all empty. If a spreadsheet added them,"
            f" pass {option('empty_rows', 'skip')}. For rows of missing values, pass keep."
        )
    if options.null:
        words = ", ".join(map(literal, options.null))
        nulls = (f"if(trim({n}) in ({words}) or {n} in ({words}), null, {n}) as {n}" for n in names)
        sql = f"(select * replace ({', '.join(nulls)}) from {sql})"
    return replace(text, sql=sql, columns=session.columns(f"from {sql}"))


def _explain(original: str, path: Path, header: Header, options: Csv) -> str | None:
    line = re.search(r"CSV Error on Line: (\d+)", original)
    place = f"{path}, line {int(line[1]) + header.line - 1}" if line else str(path)
    if re.search(r"^Original Line: *\s*\nExpected Number", original, re.MULTILINE):
        return f"{place}: the line holds only spaces. Remove it."
    if counts := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", original):
        more = "more" if int(counts[2]) > int(counts[1]) else counts[2]
        return (
            f"{place}: the header has {counts[1]} fields, but this row has {more}. Mend the row, or"
            " put quotes round a value that holds the delimiter. If the header was misread, pass"
            " --delimiter, or --skip for a title above it."
        )
    if "Invalid unicode" in original:
        return wrong_encoding(path, options.encoding)
    if "unterminated quote" in original:
        return f'{place}: a quote is not closed where its field ends. Inside quotes, write " as "".'
    if "Maximum line size" in original:
        return f"{place}: a row is over the limit of {MAX_ROW_BYTES:,} bytes, or a quote is open."
    if "invalid state" in original:
        return f"{place}: lines end in more than one way (LF and CRLF). Save it with one."
    return None

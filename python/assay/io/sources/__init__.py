"""Opens whatever a user passes as data."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from assay.io.formats import format_of
from assay.io.notes import note
from assay.io.postgres import is_address
from assay.io.sources.databases import (
    Postgres,
    connection_of,
    open_database,
    open_name,
    open_postgres,
    open_relation,
)
from assay.io.sources.delimited import open_delimited
from assay.io.sources.frames import open_frame
from assay.io.sources.json_lines import open_json
from assay.io.sources.options import Csv, Workbook
from assay.io.sources.parquet import open_parquet
from assay.io.sources.paths import find_files
from assay.io.sources.table import POSITION, Table
from assay.runtime.errors import AssayError
from assay.runtime.session import Connection, Relation, Session

__all__ = ["POSITION", "Csv", "Postgres", "Source", "Table", "Workbook", "open_table", "opened"]

Source: TypeAlias = Any
"""A path or glob, a `Csv`, a `Workbook`, a `Postgres`, a frame, a relation or a table's name."""


@contextmanager
def opened(source: Source, con: Connection | None = None) -> Iterator[Table]:
    """A source in a session of its own: on `con`, a relation's connection, or a private one."""
    with Session(connection_of(source) if con is None else con) as session:
        yield open_table(session, source)


def open_table(session: Session, source: Source, table: str | None = None) -> Table:
    """`table` names one in a DuckDB file, or at a PostgreSQL address."""
    if isinstance(source, Postgres):
        return open_postgres(session, source.address, source.table)
    if is_address(source):
        return open_postgres(session, source, table)
    if isinstance(source, Relation):
        return open_relation(session, source)
    if isinstance(source, Csv):
        return _open_files(session, source.path, source, table)
    if isinstance(source, str) and not table and (named := open_name(session, source)):
        return named
    paths = source if isinstance(source, list | tuple) and source else [source]
    if all(isinstance(path, str | os.PathLike) for path in paths):
        return _open_files(session, paths, None, table)
    return open_frame(session, source)


def _open_files(session: Session, paths: Any, options: Csv | None, table: str | None) -> Table:
    files = find_files(paths)
    session.inputs += files.paths
    first = files.paths[0]
    format = _format(first, options, table)
    for path in files.paths:
        if _format(path, options, table) != format:
            raise AssayError(f"{first} and {path} are not of one format. Narrow the pattern.")
    if files.skipped:
        more = f", and {len(files.skipped) - 3} more" if files.skipped[3:] else ""
        note(f"not read with the folder: {', '.join(map(str, files.skipped[:3]))}{more}.")
    if options and options.sheet is not None and format != "workbook":
        raise AssayError(f"--sheet is for a workbook, which {first} is not. Leave it out.")
    if format == "duckdb":
        return open_database(session, files.paths, table)
    if table:
        raise AssayError(f"--table is for a DuckDB file, which {first} is not. Leave it out.")
    if format == "parquet":
        return open_parquet(session, files)
    if format == "workbook":
        from assay.io.sources.workbooks import open_workbooks

        return open_workbooks(session, files, options or Csv(first))
    reader = open_json if format == "json" else open_delimited
    return reader(session, files, options or Csv(first))


def _format(path: Path, options: Csv | None, table: str | None) -> str:
    format = format_of(path) or ("csv" if options else "duckdb" if table else None)
    if format is None:
        raise AssayError(
            f"cannot tell the format of {path} from its name. assay reads .parquet, .xlsx,"
            " .duckdb, and .csv, .tsv, .jsonl or .json, also as .gz or .zst. To read it as CSV,"
            " pass --delimiter (in Python, assay.Csv(path))."
        )
    return {"tsv": "csv", "jsonl": "json"}.get(format, format)

"""Finds the tables that a study stored: in a DuckDB file, in PostgreSQL, or in a folder."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from assay.io import postgres
from assay.io.sources import Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, literal
from assay.runtime.session import Session

Rows = list[dict[str, Any]]
Readers = dict[str, Callable[[], Rows]]
"""What reads each table, by its name."""

_LISTING = (
    "select cast(table_schema as text) as schema, cast(table_name as text) as name"
    " from information_schema.tables where substr(table_name, 1, 6) = 'assay_'"
)


def in_postgres(address: str, schema: str | None) -> Readers:
    def query(sql: str) -> Rows:
        rows: Rows = postgres.read_query(address, sql).to_pylist()
        return rows

    return _in_database(query, query(_LISTING), "", schema, postgres.without_password(address))


def in_duckdb(session: Session, path: Path, schema: str | None) -> Readers:
    session.inputs.append(path)
    try:
        catalog = session.attach(path)
    except AssayError as error:
        raise AssayError(f"cannot open {path} as a DuckDB file: {error}") from None
    listed = session.rows(f"{_LISTING} and table_catalog = {literal(catalog)}")
    return _in_database(session.rows, listed, f"{identifier(catalog)}.", schema, str(path))


def in_folder(session: Session, folder: Path, opener: Callable[[Path], Table]) -> Readers:
    """A table is a file, or a folder of Parquet files as Spark writes it."""

    def read(path: Path) -> Rows:
        return session.rows(f"from {opener(path / '*.parquet' if path.is_dir() else path).sql}")

    readers: Readers = {}
    for path in sorted(folder.iterdir()):
        name, _, suffix = path.name.lower().partition(".")
        if path.is_dir() or suffix.partition(".")[0] in ("parquet", "csv", "tsv", "json", "jsonl"):
            if name in readers:
                raise AssayError(f"{folder} has the table {name} twice. Keep one.")
            readers[name] = partial(read, path)
    return readers


def one_study(names: Iterable[str], wanted: str | None) -> str:
    known = sorted(set(names))
    if wanted is not None:
        return str(call("_one_of", wanted, known, "", "--study"))
    if len(known) != 1:
        raise AssayError(f"say which study, with --study: {', '.join(map(repr, known))}.")
    return known[0]


def _in_database(
    query: Callable[[str], Rows],
    listed: Iterable[Mapping[str, str]],
    prefix: str,
    schema: str | None,
    place: str,
) -> Readers:
    schemas: dict[str, list[str]] = {}
    for table in listed:
        schemas.setdefault(table["schema"], []).append(table["name"])
    if not schemas:
        raise AssayError(f"{place} has none of assay's tables. Run `dbt build` first.")
    if schema is None and len(schemas) > 1:
        raise AssayError(f"say which schema, with --schema: {', '.join(sorted(schemas))}.")
    chosen = call("_one_of", schema or next(iter(schemas)), sorted(schemas), "", "--schema")
    return {
        name: partial(query, f"select * from {prefix}{identifier(chosen)}.{identifier(name)}")
        for name in schemas[chosen]
    }

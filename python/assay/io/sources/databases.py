"""Opens a DuckDB relation, a table's name, a table in a DuckDB file, or one in PostgreSQL."""

import os
from dataclasses import dataclass
from pathlib import Path

from assay.io.formats import format_of
from assay.io.postgres import read_table, without_password
from assay.io.sources.table import Table, check_names, numbered
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, render
from assay.runtime.session import Connection, Relation, Session

Name = tuple[str, str, str]
"""A catalog, a schema and a table."""


@dataclass(frozen=True)
class Postgres:
    """A table or a view in PostgreSQL, by an address such as `postgresql://user@host/database`."""

    address: str
    table: str

    def __repr__(self) -> str:
        return f"Postgres({without_password(self.address)!r}, {self.table!r})"


def open_postgres(session: Session, address: str, table: str | None) -> Table:
    if not table:
        raise AssayError(
            f"say which table of {without_password(address)} to read, with --table (in Python,"
            " assay.Postgres(address, table))."
        )
    rows = read_table(address, table)
    check_names(rows.column_names, f"the table {table!r}")
    return Table.of(session, session.register(rows), None)


def connection_of(source: object) -> Connection | None:
    """A relation's connection. DuckDB has no public way to ask; without it the rows are copied."""
    con = getattr(source, "_con", None) if isinstance(source, Relation) else None
    return con if isinstance(con, Connection) else None


def open_relation(session: Session, relation: Relation) -> Table:
    with session.running(connection_of(relation)):
        check_names(relation.columns, "the relation")
    sql = _readable(session, relation)
    # Stored, since a query may give its rows in another order each time that it runs.
    return Table.of(session, sql, lambda: numbered(session.store(f"from {sql}")))


def open_name(session: Session, name: str) -> Table | None:
    """The table of this name, or None where the name should be taken for a path."""
    if not session.has_tables or (format_of(Path(name)) and os.path.lexists(name)):
        return None
    tables = _tables(session, session.home)
    if found := _matching(tables, name):
        # Qualified no further than the user did, so that DuckDB's own search path decides.
        return _open(session, ".".join(map(identifier, _spelled(found[0], name))))
    if format_of(Path(name)) or any(sign in name for sign in "/\\*") or Path(name).exists():
        return None
    raise AssayError(f"there is no table or file {name!r}. {_choices(name, tables)}")


def open_database(session: Session, paths: list[Path], name: str | None) -> Table:
    path, *others = paths
    if others:
        raise AssayError(f"{path} and {others[0]} are both DuckDB files. Name one.")
    try:
        catalog = session.attach(path)
    except AssayError as error:
        raise AssayError(
            f"cannot open {path} as a DuckDB file: {error} If a program has it open for writing,"
            " close it there, or in Python pass that connection as con= with the table's name."
        ) from None
    tables = [table for table in _tables(session, session.con) if table[0] == catalog]
    found = tables if name is None else _matching(tables, name)
    if name is not None and len(found) > 1:
        found = [table for table in found if table[1] == "main"] or found
    if not found and name is not None:
        raise AssayError(f"{path} has no table {name!r}. {_choices(name, tables)}")
    if len(found) != 1:
        raise AssayError(
            f"say which table of {path} to read, with --table (in Python, pass its name and con=)."
            f" {_choices('', found)}"
        )
    return Table.of(session, ".".join(map(identifier, found[0])), None, paths)


def _open(session: Session, sql: str) -> Table:
    if session.home is not session.con:
        with session.running(session.home):
            relation = session.home.sql(f"from {sql}")
        sql = _readable(session, relation)
    return Table.of(session, sql, None)


def _readable(session: Session, relation: Relation) -> str:
    """A name under which the session can read a relation of any connection."""
    con = connection_of(relation)
    if con is session.con:
        return session.register(relation)
    with session.running(con):
        rows = relation.to_arrow_table()
    return session.register(rows)


def _tables(session: Session, con: Connection) -> list[Name]:
    with session.running(con):
        return con.execute(
            "select database_name, schema_name, table_name from duckdb_tables() union all"
            " select database_name, schema_name, view_name from duckdb_views() where not internal"
            " order by all"
        ).fetchall()


def _matching(tables: list[Name], name: str) -> list[Name]:
    return [table for table in tables if _spelled(table, name)]


def _spelled(table: Name, name: str) -> tuple[str, ...]:
    """The parts of a table's full name that `name` gives, with or without quotes."""
    for parts in (table[2:], table[1:], table[::2], table):
        written = ".".join(parts).lower()
        if name.lower() == written or name.lower().replace('"', "") == written.replace('"', ""):
            return parts
    return ()


def _choices(name: str, tables: list[Name]) -> str:
    names = [table if schema == "main" else f"{schema}.{table}" for _, schema, table in tables]
    return render("_choices", name, names)

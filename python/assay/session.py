"""The one place that runs SQL."""

import re
import secrets
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakKeyDictionary

import duckdb

from assay.errors import AssayError
from assay.macros import render

if TYPE_CHECKING:
    import pyarrow as pa

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation

# A connection runs one query at a time, and a second would cancel the first one's result.
_LOCKS: WeakKeyDictionary[Connection, threading.RLock] = WeakKeyDictionary()
_UNKNOWN_COLUMN = re.compile(
    r'(?:Referenced column|does not have a column named) "(.*?)"(?: not found|$)', re.MULTILINE
)


class Session:
    """Work on a private connection, or on the user's, which is left as it was found."""

    def __init__(self, con: Connection | None = None, **settings: str) -> None:
        """`settings` are DuckDB's, and apply to a private connection only."""
        if con is not None and not isinstance(con, Connection):
            raise AssayError(f"con must be a DuckDB connection, not {type(con).__name__}.")
        self.known_columns: list[str] = []
        self._temporary: list[str] = []
        self.con = con or duckdb.connect()
        self._lock = _LOCKS.setdefault(self.con, threading.RLock())
        if con is None:
            spill = str(Path(tempfile.gettempdir(), _unique_name()))
            for name, value in {"TimeZone": "UTC", "temp_directory": spill, **settings}.items():
                self.execute(f"set {name} = {render('_literal', value)}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Drop what was stored. The connection stays open for as long as a result refers to it."""
        with self._lock:
            while self._temporary:
                self.con.execute(f"drop {self._temporary.pop()}")

    def execute(self, sql: str) -> None:
        with self._running():
            self.con.execute(sql)

    def result(self, sql: str) -> Relation:
        """Run a query now, so that errors are raised here and the rows outlive the session."""
        with self._running():
            return self.con.sql(sql).materialize()

    def arrow(self, sql: str) -> "pa.Table":
        with self._running():
            return self.con.sql(sql).to_arrow_table()

    def rows(self, sql: str) -> list[dict[str, Any]]:
        with self._running():
            relation = self.con.sql(sql)
            return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]

    def columns(self, sql: str) -> dict[str, str]:
        """The names and types of a query's columns, without running it."""
        with self._running():
            relation = self.con.sql(sql)
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def store(self, sql: str) -> str:
        """Keep a query's rows, in their order, until the session ends. Returns the table's name."""
        name = _unique_name()
        self.execute(f"create temp table {name} as {sql}")
        self._temporary.append(f"table {name}")
        return name

    def register(self, frame: object) -> str:
        """Make an Arrow table or a frame readable until the session ends. Returns its name."""
        name = _unique_name()
        with self._running():
            self.con.register(name, frame)
        self._temporary.append(f"view {name}")
        return name

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except duckdb.Error as error:
            raise AssayError(self._explain(str(error))) from None

    def _explain(self, message: str) -> str:
        if unknown := _UNKNOWN_COLUMN.search(message):
            choices = render("_choices", unknown[1], list(dict.fromkeys(self.known_columns)))
            return f"there is no column {unknown[1]!r}. {choices}"
        reason = message.split("\n\nLINE ")[0].partition("Error: ")[2] or message
        return reason.removeprefix("assay: ")


def _unique_name() -> str:
    return f"assay_{secrets.token_hex(8)}"

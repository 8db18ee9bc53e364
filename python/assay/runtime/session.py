"""The one place that runs SQL."""

import secrets
import shutil
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from assay.runtime.connections import Connection, connect, inspect, needed_settings, private_folder
from assay.runtime.engine_errors import explain
from assay.runtime.errors import AssayError
from assay.runtime.expressions import functions_of
from assay.runtime.macros import identifier, literal
from assay.runtime.progress import watching

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["Connection", "Relation", "Session"]

Relation = duckdb.DuckDBPyRelation

# A connection runs one query at a time, and a second would cancel the first one's result.
_LOCKS: weakref.WeakKeyDictionary[Connection, threading.RLock] = weakref.WeakKeyDictionary()


class Session:
    """Work on a private connection, or on the user's, which is left as it was found.

    A failed query would abort a transaction that the user has open, and lose their work. Settings
    such as default_order change what assay's SQL means, and resetting them would change what the
    user's views mean. In both cases the queries run on a private connection, over a copy of the
    rows.
    """

    def __init__(
        self, con: Connection | None = None, *, progress: bool = False, **settings: str
    ) -> None:
        """`settings` are DuckDB's, and apply to a private connection only."""
        if con is not None and not isinstance(con, Connection):
            raise AssayError(f"con must be a DuckDB connection, not {type(con).__name__}.")
        self.known_columns: list[str] = []
        self.inputs: list[Path] = []
        """Files that were read, which no output may replace."""
        self._attached: dict[Path, str] = {}
        self._cleanup = ExitStack()
        self._progress = progress
        self.settings = settings
        self._given = con
        self._found = None
        if con is not None:
            with self._alone(con):
                self._found = inspect(con)
        self.con = con if con and self._found and not self._found.obstacle else self._private()
        self.home = con or self.con
        """Where names are looked up, and where results are given."""

    def __enter__(self) -> Self:
        if self.con is self._given:
            self._cleanup.enter_context(functions_of(self.rows))
        return self

    def __exit__(self, *exception: object) -> None:
        """Drop what was stored. The connection stays open for as long as a result refers to it."""
        self._cleanup.close()

    @cached_property
    def scratch(self) -> Path:
        """A folder that only this user can read, which lasts until the session ends."""
        folder = private_folder()
        self._cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    @property
    def has_tables(self) -> bool:
        """Whether a name may be that of a table."""
        return self._given is not None or bool(self._attached)

    def execute(self, sql: str) -> None:
        with self.running():
            self.con.execute(sql)

    def result(self, sql: str) -> Relation:
        """Run a query now, so that errors are raised here and the rows outlive the session."""
        if self._found and not self._found.keeps_order:
            # The rows are fetched under the user's settings, which then keep only a stated order.
            numbered = self._result(f"select *, row_number() over () as assay_order from ({sql}\n)")
            return numbered.order("assay_order").project("* exclude (assay_order)")
        return self._result(sql)

    def _result(self, sql: str) -> Relation:
        if self.home is not self.con:
            rows = self.arrow(sql)
            with self.running(self.home):
                return self.home.from_arrow(rows).materialize()
        with self.running():
            # CALL runs at once and keeps its rows. A lazy relation would be bound a second time.
            return self.con.sql(f"call query({literal(sql)})")

    def arrow(self, sql: str) -> "pa.Table":
        with self.running():
            return self.con.sql(sql).to_arrow_table()

    def rows(self, sql: str) -> list[dict[str, Any]]:
        with self.running():
            result = self.con.execute(sql)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def columns(self, sql: str) -> dict[str, str]:
        """The names and types of a query's columns, without running it."""
        with self._alone(self.con):
            relation = self.con.sql(sql)
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def store(self, sql: str) -> str:
        """Keep a query's rows, in their order, until the session ends. Returns the table's name."""
        name = _unique_name()
        self._at_end(f"drop table if exists {name}")
        with self.running():
            self.con.execute(f"create temp table {name} as {sql}")
        return name

    def register(self, frame: object) -> str:
        """Make an Arrow table or a frame readable until the session ends. Returns its name."""
        name = _unique_name()
        self._cleanup.callback(self._unregister, name)
        with self._alone(self.con):
            self.con.register(name, frame)
        return name

    def attach(self, path: Path) -> str:
        """Open a DuckDB file, read-only, until the session ends. Returns its catalog's name."""
        path = path.resolve()
        if path not in self._attached:
            # Views that dbt makes name their own catalog, which is called after the file.
            taken = {row["database_name"].lower() for row in self.rows("show databases")}
            name = path.name.split(".")[0]
            if name.lower() in {*taken, "", "main", "system", "temp"}:
                name = _unique_name()
            quoted = identifier(name)
            self.execute(f"attach {literal(str(path))} as {quoted} (type duckdb, read_only)")
            self._at_end(f"detach {quoted}")
            if self._given is None and not self._attached:
                self.execute(f"use {quoted}")
                self._at_end("use memory")
            self._attached[path] = name
        return self._attached[path]

    @contextmanager
    def running(self, con: Connection | None = None) -> Iterator[None]:
        """Use a connection, by default the session's, with the settings that assay needs."""
        con = con or self.con
        with self._alone(con):
            found = self._found if con is self._given else None if con is self.con else inspect(con)
            with needed_settings(con, found) if found else nullcontext():
                yield

    @contextmanager
    def _alone(self, con: Connection) -> Iterator[None]:
        """Have a connection alone, and explain the engine's errors."""
        try:
            with _lock(con), watching(con) if self._progress else nullcontext():
                yield
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except RuntimeError as error:
            # This is how DuckDB reports Ctrl-C, and the query would go on running.
            if str(error) != "Query interrupted":
                raise
            con.interrupt()
            raise KeyboardInterrupt from None
        except (duckdb.Error, UnicodeError) as error:
            message = explain(error, self.known_columns)
            obstacle = self._found and con is not self._given and self._found.obstacle
            if obstacle and isinstance(error, duckdb.CatalogException):
                limit = "an expression cannot use the connection's other tables and functions"
                message += f" {obstacle.format(limit)}"
            raise AssayError(message) from None

    def _private(self) -> Connection:
        con = connect(self.settings, self._progress)
        if self._found:
            con.execute(f"set session TimeZone = {literal(self._found.time_zone)}")
        return con

    # A connection that was closed meanwhile has nothing left to drop.
    def _at_end(self, sql: str) -> None:
        @self._cleanup.callback
        def run() -> None:
            with _lock(self.con), suppress(duckdb.Error):
                self.con.execute(sql)

    def _unregister(self, name: str) -> None:
        with _lock(self.con), suppress(duckdb.Error):
            self.con.unregister(name)


def _lock(con: Connection) -> threading.RLock:
    return _LOCKS.setdefault(con, threading.RLock())


def _unique_name() -> str:
    return f"assay_{secrets.token_hex(8)}"

"""The one place that runs SQL."""

import secrets
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from assay.runtime.engine_errors import explain
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal
from assay.runtime.progress import watching

if TYPE_CHECKING:
    import pyarrow as pa

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation

# A connection runs one query at a time, and a second would cancel the first one's result.
_LOCKS: weakref.WeakKeyDictionary[Connection, threading.RLock] = weakref.WeakKeyDictionary()
# Unless this is set, DuckDB plans as if a Parquet file held no NaN, and it then passes every check.
_NAN_SETTING = "parquet_can_have_nan"


class Session:
    """Work on a private connection, or on the user's, which is left as it was found.

    A failed query would abort a transaction that the user has open, and lose their work. So there
    the queries run on a private connection, over a copy of the rows.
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
        self._given = con
        self.con = con if con and not self._in_transaction(con) else _connect(settings, progress)
        self.home = con or self.con
        """Where names are looked up, and where results are given."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Drop what was stored. The connection stays open for as long as a result refers to it."""
        self._cleanup.close()

    @cached_property
    def scratch(self) -> Path:
        """A folder that only this user can read, which lasts until the session ends."""
        folder = _private_folder()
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
        if self.home is not self.con:
            rows = self.arrow(sql)
            with self.running(self.home):
                return self.home.from_arrow(rows).materialize()
        with self.running(), self._minding_nan():
            # CALL runs at once and keeps its rows. A lazy relation would be bound a second time.
            return self.con.sql(f"call query({literal(sql)})")

    def arrow(self, sql: str) -> "pa.Table":
        with self.running(), self._minding_nan():
            return self.con.sql(sql).to_arrow_table()

    def rows(self, sql: str) -> list[dict[str, Any]]:
        with self.running():
            result = self.con.execute(sql)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def columns(self, sql: str) -> dict[str, str]:
        """The names and types of a query's columns, without running it."""
        with self.running():
            relation = self.con.sql(sql)
            return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def store(self, sql: str) -> str:
        """Keep a query's rows, in their order, until the session ends. Returns the table's name."""
        name = _unique_name()
        self._at_end(f"drop table if exists {name}")
        with self.running(), self._minding_nan():
            self.con.execute(f"create temp table {name} as {sql}")
        return name

    def register(self, frame: object) -> str:
        """Make an Arrow table or a frame readable until the session ends. Returns its name."""
        name = _unique_name()
        self._cleanup.callback(self._unregister, name)
        with self.running():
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
        """Have a connection alone, by default the session's, and explain the engine's errors."""
        con = con or self.con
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
            if isinstance(error, duckdb.CatalogException) and self._given not in (None, con):
                message += (
                    " While a transaction is open, an expression cannot use the connection's other"
                    " tables and functions. Commit first."
                )
            raise AssayError(message) from None

    @contextmanager
    def _minding_nan(self) -> Iterator[None]:
        """For one query on the user's connection, have their views of Parquet files show NaN."""
        with ExitStack() as undo:
            unset = f"select not current_setting('{_NAN_SETTING}')"
            if self.con is self._given and self.con.execute(unset).fetchall() == [(True,)]:
                with suppress(duckdb.InvalidInputException):  # Its settings may be locked.
                    self.con.execute(f"set session {_NAN_SETTING} = true")
                    undo.callback(self.con.execute, f"reset session {_NAN_SETTING}")
            yield

    def _in_transaction(self, con: Connection) -> bool:
        with self.running(con):
            first, second = (con.execute("select txid_current()").fetchall() for _ in range(2))
        return first == second

    # A connection that was closed meanwhile has nothing left to drop.
    def _at_end(self, sql: str) -> None:
        @self._cleanup.callback
        def run() -> None:
            with _lock(self.con), suppress(duckdb.Error):
                self.con.execute(sql)

    def _unregister(self, name: str) -> None:
        with _lock(self.con), suppress(duckdb.Error):
            self.con.unregister(name)


def _connect(settings: dict[str, str], progress: bool) -> Connection:
    # DuckDB would spill rows into the working folder, where other users may read them.
    spill = _private_folder()
    config = {"temp_directory": spill, "autoinstall_known_extensions": "false", **settings}
    try:
        con = duckdb.connect(config={**config})
    except duckdb.Error as error:
        shutil.rmtree(spill)
        raise AssayError(explain(error, [])) from None
    weakref.finalize(con, shutil.rmtree, spill, ignore_errors=True)
    con.execute(f"set TimeZone = 'UTC'; set {_NAN_SETTING} = true")
    # DuckDB's own bar would go to standard output, among the results. In a notebook without
    # ipywidgets it is off already, and DuckDB refuses these settings.
    with suppress(duckdb.InvalidInputException):
        con.execute(f"set enable_progress_bar = {progress}; set enable_progress_bar_print = false")
    return con


def _private_folder() -> str:
    try:
        return tempfile.mkdtemp(prefix="assay_")
    except OSError as error:
        raise AssayError(
            f"cannot make a temporary folder: {error.strerror}. Set TMPDIR to one with room."
        ) from None


def _lock(con: Connection) -> threading.RLock:
    return _LOCKS.setdefault(con, threading.RLock())


def _unique_name() -> str:
    return f"assay_{secrets.token_hex(8)}"

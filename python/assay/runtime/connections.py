"""Private DuckDB connections, and the settings of a user's own."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from assay.runtime.engine_errors import explain
from assay.runtime.errors import AssayError
from assay.runtime.macros import literal, render

Connection = duckdb.DuckDBPyConnection

# Settings that assay's queries need, and that leave the meaning of a user's views alone.
_NEEDED = {
    # Otherwise DuckDB plans as if a Parquet file held no NaN, which then passes every check.
    "parquet_can_have_nan": True,
    "preserve_insertion_order": True,
    "errors_as_json": False,
    "arrow_lossless_conversion": False,
}
# What an earlier call, or the user of its result, could have left in a database.
_STATE = """
    select (select count(*) from duckdb_tables()), (select count(*) from duckdb_databases()),
        (select count(*) from duckdb_views() where not internal), current_setting('threads'),
        current_setting('memory_limit'), current_setting('preserve_insertion_order')"""


class _Database:
    """An empty database in memory, which one connection at a time uses."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        # DuckDB would spill rows into the working folder, where other users may read them.
        self._spill = Path(private_folder())
        weakref.finalize(self, _remove, self._spill, os.getpid())
        config = {"temp_directory": str(self._spill), "autoinstall_known_extensions": "false"}
        try:
            self.root = duckdb.connect(config={**config, **settings})
        except duckdb.Error as error:
            raise AssayError(explain(error, [])) from None
        self.root.execute("set global TimeZone = 'UTC'; set global parquet_can_have_nan = true")
        self.settings = settings
        self.process = os.getpid()
        self._when_new = self.root.execute(_STATE).fetchall()

    def is_as_new(self) -> bool:
        try:
            unchanged = self.root.execute(_STATE).fetchall() == self._when_new
        except duckdb.Error:
            return False
        return unchanged and self._spill.is_dir() and self._spill.parent == _temporary_folder()


# Opening a database takes longer than a small query does, so one that is free is kept. A forked
# process has none of its parent's threads, and so can neither use nor close the parent's.
_FREE: dict[int, list[_Database]] = {}


def connect(settings: Mapping[str, str], progress: bool) -> Connection:
    """A connection to an empty database, which nothing else uses for as long as it lives."""
    database = None
    with suppress(KeyError, IndexError):
        database = None if settings else _FREE[os.getpid()].pop()
    if database is None or not database.is_as_new():
        database = _Database(settings)
    con = database.root.cursor()
    weakref.finalize(con, _release, database)
    # DuckDB's own bar would go to standard output, among the results. In a notebook without
    # ipywidgets it is off already, and DuckDB refuses these settings.
    with suppress(duckdb.InvalidInputException):
        con.execute(f"set enable_progress_bar = {progress}; set enable_progress_bar_print = false")
    return con


def _release(database: _Database) -> None:
    free = _FREE.setdefault(database.process, [])
    if database.process != os.getpid() or not (free or database.settings):
        free.append(database)


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def _temporary_folder() -> Path:
    return Path(tempfile.gettempdir())


def private_folder() -> str:
    try:
        return tempfile.mkdtemp(prefix="assay_")
    except OSError as error:
        raise AssayError(
            f"cannot make a temporary folder: {error.strerror}. Set TMPDIR to one with room."
        ) from None


@dataclass(frozen=True)
class Found:
    """The state of a user's connection."""

    time_zone: str
    to_change: dict[str, Any]
    """The settings that differ from those that assay needs, with the user's values."""
    obstacle: str | None
    """Why assay's queries cannot run there, and the remedy, as a sentence's two ends."""
    keeps_order: bool
    """Whether a plain scan gives rows in the order in which they were stored."""


def inspect(con: Connection) -> Found:
    [(first, odd, locked, time_zone, *values)] = con.execute(_inspection()).fetchall()
    differing = {n: value for n, value in zip(_NEEDED, values, strict=True) if value != _NEEDED[n]}
    obstacle = None
    if con.execute("select txid_current()").fetchall() == [(first,)]:
        obstacle = "While a transaction is open, {}. Commit first."
    elif odd:
        obstacle = f"While {odd} is set, {{}}. Reset it first."
    elif locked and differing.keys() - {"parquet_can_have_nan"}:
        obstacle = "While its settings are locked, {}. Pass a connection that is not."
    keeps_order = "preserve_insertion_order" not in differing
    return Found(time_zone, {} if locked else differing, obstacle, keeps_order)


@cache
def _inspection() -> str:
    values = ", ".join(
        f"current_setting('{n}')" for n in ["lock_configuration", "TimeZone", *_NEEDED]
    )
    return f"select txid_current(), {render('_duckdb_odd_setting')}, {values}"


@contextmanager
def needed_settings(con: Connection, found: Found) -> Iterator[None]:
    """Give a user's connection the settings that assay needs, and then its own again."""
    with ExitStack() as undo:
        for name, value in found.to_change.items():
            con.execute(f"set session {name} = {_NEEDED[name]}")
            undo.callback(_restore, con, name, value)
        yield


def _restore(con: Connection, name: str, value: object) -> None:
    # A reset uncovers the database's value, which the user may have overridden for this session.
    reset = con.execute(f"reset session {name}; select current_setting('{name}')")
    if reset.fetchall() != [(value,)]:
        con.execute(f"set session {name} = {literal(value)}")

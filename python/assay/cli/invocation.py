"""One run of a table command: opening its data, and giving its result."""

import functools
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, overload

import click

from assay.cli.options import by_option, shared_options
from assay.cli.terminal import print_rows, say, say_lines, to_json
from assay.io.formats import copy, format_of, output_format
from assay.io.outputs import Batch, refuse_to_replace, together, whole_file, write_table
from assay.io.postgres import is_address
from assay.io.sources import Csv, Table, open_table
from assay.io.sources.spellings import keeps_spellings, respelled, with_spellings
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier
from assay.runtime.progress import on_terminal
from assay.runtime.session import Session

__all__ = ["Invocation", "Rows", "by_option", "table_command"]

Rows = list[dict[str, Any]]
Function = Callable[..., None]

SHOWN_ROWS = 20
SHOWN_REPORT_ROWS = 2000


@dataclass
class Invocation:
    """One run of a command, with the options that all commands take."""

    session: Session
    format: str = "text"
    out: Path | None = None
    sql: bool = False
    dialect: str = "duckdb"
    table: str | None = None
    csv_options: dict[str, Any] = field(default_factory=dict)
    _passed_on: Table | None = None
    _batch: Batch | None = None
    _written: list[str] = field(default_factory=list)

    @property
    def inputs(self) -> list[Path]:
        """Files that were read, which no output may replace."""
        return self.session.inputs

    def open(self, data: str | Path, table: str | None = None) -> Table:
        """The table that an argument names. Under --sql nothing is read, and it has no columns."""
        first = not self.session.known_columns
        format = format_of(Path(data))
        if first or format == "duckdb" or is_address(data):
            table = table or self.table
        if self.sql:
            return Table.unread(self.session, table or Path(data).name.split(".")[0], self.dialect)
        options = dict(self.csv_options)
        if not first and format != "workbook":
            options.pop("sheet", None)
        source = Csv(data, **options) if options and not (table or is_address(data)) else data
        return open_table(self.session, source, table)

    def pass_on(self, table: Table, *paths: Path | None, changed: Collection[str] = ()) -> Table:
        """The table to select from for outputs that repeat its rows, each cell as the file has it.

        The outputs are `paths`, or by default --out or the terminal.
        """
        formats = [output_format(path) for path in paths or [self.out] if path] or [self.format]
        if any(keeps_spellings(table, format) for format in formats):
            table = with_spellings(table, changed)
        self._passed_on = table
        return table

    def open_output(self, data: str | Path) -> Table:
        """A table that assay wrote earlier, which needs none of its input's options but --text."""
        options = {name: value for name, value in self.csv_options.items() if name == "text"}
        return replace(self, csv_options=options).open(data)

    def read_yaml(self, path: str | Path) -> Any:
        from assay.io.yaml_files import read_yaml

        self.inputs.append(Path(path))
        return read_yaml(Path(path))

    def check_outputs(self, *paths: Path | None) -> None:
        """Refuse any of several outputs, --out among them, before the first is written."""
        outputs = [path for path in (self.out, *paths) if path]
        for path in outputs:
            output_format(path)
            refuse_to_replace(path, self.inputs)
            if [other.resolve() for other in outputs].count(path.resolve()) > 1:
                raise AssayError(f"{path} is named for two outputs. Give each its own name.")

    def emit(
        self, query: str, *, show: Callable[[Rows], None] = print_rows, report: bool = False
    ) -> None:
        """Print the SQL, write --out, or print the rows in --format, which by default is `show`.

        A `report` is a summary meant for people; otherwise the rows are the user's own data.
        """
        if self.sql:
            self.print_sql(query)
        elif self.out:
            self.write(query, self.out, report=report)
        elif self.format == "text":
            most = SHOWN_REPORT_ROWS if report else SHOWN_ROWS
            # A limit could end the query before it reaches the row that it must refuse.
            stored = self.session.store(query)
            show(self.session.rows(f"from {stored} limit {most}"))
            total = self.session.rows(f"select count(*) as n from {stored}")[0]["n"]
            if total > most:
                say(f"The first {most:,} of {total:,} rows. --out or --format gives them all.")
        else:
            # By way of a file, so that a query which fails late prints nothing.
            scratch = self.session.scratch / "output"
            if not report:
                query = self._as_given(query, self.format)
            copy(self.session, query, scratch, self.format, report=report)
            _print_file(scratch)

    def print_sql(self, query: str) -> None:
        from assay.cli.sql_layout import laid_out

        _print(laid_out(query, self.dialect))

    def emit_json(self, document: object) -> None:
        """Print one JSON document, or write it to --out."""
        if self.out:
            if self.out.suffix.lower() != ".json":
                raise AssayError(f"this result is a JSON document. End {self.out} with .json.")
            self.write_text(to_json(document) + "\n", self.out)
        else:
            click.echo(to_json(document))

    def write(self, query: str, path: Path, *, report: bool = False) -> None:
        if not report:
            query = self._as_given(query, output_format(path))
        with self.together():
            rows = write_table(self.session, query, path, report=report, batch=self._batch)
            self._written.append(f"Wrote {rows:,} row{'' if rows == 1 else 's'} to {path}")

    def _as_given(self, query: str, format: str) -> str:
        """The user's rows, with the spellings and the mixed JSON types that the input had."""
        if not (table := self._passed_on):
            return query
        query = respelled(self.session, query, table, format)
        if not table.as_json or format not in ("json", "jsonl"):
            return query
        columns = self.session.columns(query)
        fields = [name for name in table.as_json if columns.get(name) == "VARCHAR"]
        listed = ", ".join(f"{table.as_json[name]} as {identifier(name)}" for name in fields)
        return f"select * replace ({listed}) from ({query}\n)" if fields else query

    def write_text(self, text: str, path: Path) -> None:
        with whole_file(path, self.inputs, batch=self._batch) as scratch:
            scratch.write_text(text, encoding="utf-8")

    @contextmanager
    def together(self) -> Iterator[None]:
        """The files that are written inside, --out among them, all appear at the end, or none."""
        if self._batch:
            yield
            return
        try:
            with together() as self._batch:
                yield
            for line in self._written:
                say(line, err=True)
        finally:
            self._batch, self._written = None, []


@overload
def table_command(function: Function, /) -> click.Command: ...
@overload
def table_command(*, without: Collection[str]) -> Callable[[Function], click.Command]: ...
def table_command(function: Function | None = None, /, *, without: Collection[str] = ()) -> Any:
    """Make a command of `function(run: Invocation, ...)`. Put it above the command's own options.

    It takes the groups of `shared_options`, except those named in `without`.
    """
    if function is None:
        return functools.partial(_command, without=without)
    return _command(function, without)


def _command(function: Function, without: Collection[str]) -> click.Command:
    groups = [options for group, options in shared_options().items() if group not in without]
    shared = [option for options in groups for option in options]

    @click.command()
    @functools.wraps(function)
    def command(**options: Any) -> None:
        values = {str(option.name): options.pop(str(option.name)) for option in shared}
        given = {name: value for name, value in values.items() if value not in (None, ())}
        settings = {name: str(given.pop(name)) for name in given.keys() & _SETTINGS}
        csv_options = {name: given.pop(name) for name in given.keys() & _CSV_OPTIONS}
        if "dialect" in given and not given["sql"]:
            raise AssayError("--dialect is for printing SQL. Add --sql, or leave it out.")
        if "out" in given:
            output_format(given["out"])
        with Session(None, progress=on_terminal(), **settings) as session:
            function(Invocation(session, csv_options=csv_options, **given), **options)

    command.params += shared
    return command


_SETTINGS = {"memory_limit", "threads"}
_CSV_OPTIONS = {option.name for option in fields(Csv)}


def _print(text: str) -> None:
    """Exact for a program, and harmless for a terminal."""
    if sys.stdout.isatty():
        say_lines(text)
    else:
        sys.stdout.write(text + "\n")


def _print_file(path: Path) -> None:
    with path.open("rb") as file:
        if sys.stdout.isatty():
            for line in file:
                say(line.decode().removesuffix("\n"))
        else:
            while chunk := file.read(1 << 20):
                click.echo(chunk, nl=False)

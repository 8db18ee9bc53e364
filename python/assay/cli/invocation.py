"""What every table command shares: its options, opening its data, and giving its result."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from assay.cli.terminal import print_rows
from assay.files import write_table
from assay.macros import DIALECTS
from assay.session import Session
from assay.sources import Table, open_table

Rows = list[dict[str, Any]]


@dataclass
class Invocation:
    """One run of a command, with the options that all commands take."""

    session: Session
    format: str
    out: Path | None
    sql: bool
    dialect: str
    inputs: list[Path] = field(default_factory=list)
    """Files that were read, which no output may replace."""

    def open(self, data: str) -> Table:
        """The table that an argument names. Under --sql nothing is read, and it has no columns."""
        if self.sql:
            return Table(self.session, Path(data).stem, {}, dialect=self.dialect)
        table = open_table(self.session, data)
        self.inputs += table.files
        return table

    def emit(
        self, query: str, *, show: Callable[[Rows], None] = print_rows, report: bool = False
    ) -> None:
        """Print the SQL, write --out, or print the rows in --format, which by default is `show`.

        A `report` is a summary meant for people; otherwise the rows are the user's own data.
        """
        if self.sql:
            click.echo(query)
        elif self.out:
            write_table(self.session, query, self.out, self.inputs, report=report)
        elif self.format == "json":
            click.echo(json.dumps(self.session.rows(query), default=str))
        else:
            show(self.session.rows(query))


def table_command(function: Callable[..., None]) -> click.Command:
    """Make a command of `function(run: Invocation, ...)`. Put it above the command's own options."""

    @click.command()
    @click.option("--format", type=click.Choice(["text", "json", "csv"]), default="text")
    @click.option("--out", type=click.Path(path_type=Path))
    @click.option("--sql", is_flag=True)
    @click.option("--dialect", type=click.Choice(DIALECTS), default="duckdb")
    @functools.wraps(function)
    def command(format: str, out: Path | None, sql: bool, dialect: str, **options: Any) -> None:
        with Session() as session:
            function(Invocation(session, format, out, sql, dialect), **options)

    return command


def _by(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[Any]:
    return [dict([value.split("=", 1)]) if "=" in value else value for value in values]


by_option = click.option(
    "--by",
    multiple=True,
    callback=_by,
    metavar="COLUMN|NAME=SQL",
    help="A stratum key. Repeatable.",
)

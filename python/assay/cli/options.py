"""The options that commands share."""

import re
from pathlib import Path
from typing import Any

import click

from assay.runtime.macros import DIALECTS


def shared_options() -> dict[str, list[click.Option]]:
    """By group, in the order that --help shows."""
    return {
        "format": [
            _option(
                "--format",
                "How to print.  [default: text]",
                type=click.Choice(["text", "json", "csv"]),
            )
        ],
        "out": [
            _option(
                "--out",
                "Write a .parquet, .csv, .tsv, .jsonl or .json file instead of printing.",
                type=click.Path(path_type=Path, readable=False),
                metavar="FILE",
            )
        ],
        "sql": [
            _option("--sql", "Print the SQL, and read no data.", is_flag=True),
            _option("--dialect", "The engine for --sql.", type=click.Choice(DIALECTS)),
        ],
        "input": [
            _option("--table", "The table in a DuckDB file or in PostgreSQL.", metavar="NAME"),
            _option("--sheet", "The sheet to read from a workbook.", metavar="NAME"),
            _option("--delimiter", "CSV: what separates the fields.", metavar="CHAR"),
            _option("--decimal", "CSV: the decimal mark, . or ,", metavar="CHAR"),
            _option("--null", "CSV: text that means missing. Repeatable.", multiple=True),
            _option("--encoding", "CSV: such as cp1252.", metavar="NAME"),
            _option(
                "--date-format",
                "CSV, JSON: such as %d/%m/%Y. Repeatable.",
                multiple=True,
                metavar="FORMAT",
            ),
            _option(
                "--text",
                "CSV, JSON: keep a column as text. Repeatable.",
                multiple=True,
                metavar="COLUMN",
            ),
            _option(
                "--number",
                "CSV: read 007 in a column as 7. Repeatable.",
                multiple=True,
                metavar="COLUMN",
            ),
            _option("--skip", "CSV: rows above the header.", type=int, metavar="N"),
            _option(
                "--empty-rows",
                "CSV: what to do with rows of empty fields.",
                type=click.Choice(["skip", "keep"]),
            ),
            _option(
                "--totals",
                "CSV: what to do with a last row that sums the others.",
                type=click.Choice(["skip", "keep"]),
            ),
        ],
        "resources": [
            _option(
                "--memory-limit",
                "Such as 2GB. Larger work goes through the temporary folder.",
                callback=_size,
                metavar="SIZE",
            ),
            _option(
                "--threads",
                "Threads for DuckDB, by default one a core.",
                type=click.IntRange(1, 1024),
                metavar="N",
            ),
        ],
    }


def _option(name: str, help: str, **settings: Any) -> click.Option:
    return click.Option([name], help=help, **settings)


def _size(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch(r"\d+(\.\d+)? ?[KMGT]i?B", value, re.IGNORECASE):
        raise click.BadParameter(f"{value!r} is not a size such as 500MB or 2GB.")
    return value


def named_expressions(
    ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
) -> list[Any]:
    """The callback of an option whose values are each COLUMN or NAME=SQL."""
    return [dict([value.split("=", 1)]) if "=" in value else value for value in values]


by_option = click.option(
    "--by",
    multiple=True,
    callback=named_expressions,
    metavar="COLUMN|NAME=SQL",
    help="A stratum key. Repeatable.",
)

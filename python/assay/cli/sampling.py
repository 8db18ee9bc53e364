"""The commands sample, split, folds and quotas."""

from collections.abc import Callable
from typing import Any

import click

from assay.api.draws import draw, quotas_sql
from assay.cli.invocation import Invocation, by_option, table_command
from assay.cli.mix import print_mix
from assay.runtime.macros import render, typed

Command = Callable[..., None]


def _pairs(
    kind: "click.ParamType[Any]",
) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], dict[str, Any] | None]:
    """A callback that reads a repeated NAME=NUMBER option. The name may itself hold `=`."""

    def read(
        ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
    ) -> dict[str, Any] | None:
        pairs = {}
        for value in values:
            name, equals, number = value.rpartition("=")
            if not equals:
                raise click.BadParameter(f"write {param.metavar}, not {value!r}.")
            if name in pairs:
                raise click.BadParameter(f"{name!r} is given twice. Keep one.")
            pairs[name] = kind.convert(number, param, ctx)
        return pairs or None

    return read


bins_option = click.option(
    "--bins",
    multiple=True,
    callback=_pairs(click.INT),
    metavar="COLUMN=COUNT",
    help="Quantile bins of numbers or dates, as strata. Repeatable.",
)


def _options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


_strata_options = _options(
    click.argument("data"),
    by_option,
    bins_option,
    click.option("--seed", default=0, show_default=True, help="Another seed draws other rows."),
)
_key_options = _options(
    click.option(
        "--key",
        multiple=True,
        metavar="COLUMN",
        help="What tells rows apart. Repeatable.  [default: the row's position]",
    ),
    click.option(
        "--group",
        multiple=True,
        metavar="COLUMN",
        help="Rows that share this value stay together. Repeatable.",
    ),
)
_size_options = _options(
    click.option("--n", "-n", type=int, help="The number of rows to draw."),
    click.option("--share", type=float, help="The share of the rows to draw, such as 0.1."),
    click.option(
        "--allocation",
        type=click.Choice(["proportional", "equal"]),
        help="How the strata share the sample.  [default: proportional]",
    ),
    click.option(
        "--quota",
        multiple=True,
        callback=_pairs(click.INT),
        metavar="STRATUM=ROWS",
        help="Draw so many rows from a stratum, and none from those not named. Repeatable.",
    ),
    click.option("--min-per-stratum", type=int, help="The fewest rows from a stratum."),
    click.option("--max-per-stratum", type=int, help="The most rows from a stratum."),
)
_dealing_options = _options(
    click.option(
        "--previous", metavar="FILE", help="An earlier result, whose rows stay where they are."
    ),
    click.option(
        "--label",
        "--labels",
        "labels",
        multiple=True,
        metavar="COLUMN",
        help="A boolean column of a multilabel target, to share out. Repeatable.",
    ),
)


def _allocation(allocation: str | None, quota: dict[str, int] | None) -> str | dict[str, int]:
    if allocation and quota:
        raise click.UsageError("give either --allocation or --quota.")
    return quota or allocation or "proportional"


@table_command
@_size_options
@_strata_options
@_key_options
def sample(
    run: Invocation, data: str, allocation: str | None, quota: dict[str, int] | None, **options: Any
) -> None:
    """Draw an exact stratified sample."""
    table = run.pass_on(run.open(data))
    drawn = draw(table, "sample", allocation=_allocation(allocation, quota), **options)
    run.emit(drawn.sql)


@table_command
@_size_options
@_strata_options
def quotas(
    run: Invocation, data: str, allocation: str | None, quota: dict[str, int] | None, **options: Any
) -> None:
    """Show how many rows a sample would take from each stratum."""
    query = quotas_sql(run.open(data), allocation=_allocation(allocation, quota), **options)
    run.emit(query, report=True)


@table_command
@click.option(
    "--share",
    "shares",
    multiple=True,
    required=True,
    callback=_pairs(click.FLOAT),
    metavar="NAME=SHARE",
    help="A part and its share, such as test=0.2. Give one for each part.",
)
@_strata_options
@_key_options
@_dealing_options
@click.option(
    "--order-by",
    multiple=True,
    metavar="COLUMN",
    help="The parts follow one another in this order, as --share lists them. Repeatable.",
)
@click.option("--min-per-stratum", type=int, help="The fewest rows of a stratum in each part.")
def split(run: Invocation, **options: Any) -> None:
    """Split a table into parts that keep its mix."""
    _deal(run, "split", "split", list(options["shares"]), **options)


@table_command
@click.option("--k", "-k", type=int, required=True, help="The number of folds.")
@_strata_options
@_key_options
@_dealing_options
def folds(run: Invocation, **options: Any) -> None:
    """Deal a table into folds that keep its mix."""
    _deal(run, "folds", "fold", range(1, options["k"] + 1), **options)


def _deal(
    run: Invocation,
    macro: str,
    column: str,
    parts: list[str] | range,
    data: str,
    previous: str | None,
    **options: Any,
) -> None:
    """Give the rows with their part, then print the mix that they reached."""
    table = run.pass_on(run.open(data))
    drawn = draw(table, macro, run.open_output(previous) if previous else None, **options)
    if run.sql:
        run.emit(drawn.sql)
        return
    rows = f"({drawn.sql})" if drawn.streams else run.session.store(drawn.sql)
    run.emit(f"from {rows}")
    source = typed(rows, run.session.columns(f"from {rows}"))
    mix = render("_mix", source, column, options["by"], options["bins"], column, options["labels"])
    print_mix(run, run.session.store(mix), column, list(map(str, parts)))

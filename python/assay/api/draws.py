"""Draws from an opened table, whose rows come back in their input order."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Any

from assay.api.absent_strata import note_absent_strata, wants_every_stratum
from assay.api.draw_stages import Request, place, store_plan, with_steps
from assay.api.fields import column_or_field
from assay.io.sources import POSITION, Source, Table, open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render, typed


@dataclass(frozen=True)
class Drawn:
    """The query that gives a draw's rows."""

    sql: str
    streams: bool = False
    """It is one pass over the source, and cheaper to run again than to store."""


def draw(table: Table, macro: str, previous: Source = None, **options: Any) -> Drawn:
    """Draw by the macro sample, split or folds."""
    if not table.columns:
        return Drawn(
            table.render(macro, **options, **({"previous": previous.sql} if previous else {}))
        )
    request = _request(table, macro, previous, options)
    if table.numbering is None:
        # A view may give other rows each time that it is read, so its draw is a single query.
        if wants_every_stratum(request):
            note_absent_strata(table.session, request, store_plan(table.session, request))
        return Drawn(render("_draw", request))
    placed = place(table, request)
    if placed.in_order:
        kept = ", ".join(f"assay_whole_row.{identifier(column)}" for column in table.columns)
        return Drawn(with_steps(placed.steps, render("_drawn", request, kept)), streams=True)
    # Only the parts are sorted back into the order of the rows, however wide the table is.
    parts = table.session.store(placed.select("assay_part"))
    step = (
        "assay_draw_placed as (select assay_rows as assay_whole_row, assay_parts.assay_part"
        f" from {table.sql} as assay_rows positional join {parts} as assay_parts)"
    )
    return Drawn(with_steps([step], render("_drawn", request, "assay_whole_row.*")), streams=True)


def part_numbers(
    table: Table, macro: str, previous: Source = None, **options: Any
) -> tuple[list[Any], Any]:
    """The names of the parts, and an Arrow array with each row's place among them, from 0."""
    request = _request(table, macro, previous, options) | {"adds_column": False}
    query = place(table, request, keeps_rows=False).select("cast(assay_part - 1 as utinyint)")
    return request["parts"], table.session.arrow(query).column(0)


def quotas_sql(table: Table, **options: Any) -> str:
    query = table.render("quotas", **options)
    _check_bins(table, options["bins"])
    return query


def _request(table: Table, macro: str, previous: Source, options: dict[str, Any]) -> Request:
    given = [options.get(name) for name in ("key", "group", "order_by")]
    keyless = all(
        value is None or (isinstance(value, Sized) and len(value) == 0) for value in given
    )
    source = typed(table.sql, table.columns)
    if keyless and table.positioned:
        if previous is not None:
            raise AssayError(f"{macro}: previous needs key or group, to know each row again.")
        options = options | {"key": POSITION}
        source = typed(table.positioned, table.columns | {POSITION: "BIGINT"})
    if previous is not None:
        earlier = previous if isinstance(previous, Table) else open_table(table.session, previous)
        options = options | {"previous": typed(earlier.sql, earlier.columns)}
    request: Request = call(f"_{macro}_request", source, **options)
    _check_bins(table, options["bins"])
    terms = request["strata"] + request["order_by"]
    plain = [term["name"] for term in terms if term.get("is_column")]
    # A plain stratum or key is only told apart, for which its text will do.
    read = [term for term in request["strata"] if not term.get("is_column")] + request["order_by"]
    table.require_settled(*(term["sql"] for term in read))
    table.require_distinct(*request["key"], *plain)
    for name in [*request["key"], *request["labels"], *plain]:
        if name != POSITION:
            column_or_field(table, name)
    if previous is not None:
        for name in [*request["key"], request["output"]]:
            if not call("_find_column", name, request["previous_types"]):
                raise AssayError(
                    f"{macro}: previous has no column {name!r}. Pass an earlier result of {macro}."
                )
    return request


def _check_bins(table: Table, bins: Any) -> None:
    for name in bins or ():
        table.require_numbers(*table.among([column_or_field(table, name)[0]]))

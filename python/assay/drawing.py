"""Runs a draw's macros so that rows come back in their input order.

A macro ends in a join, after which DuckDB would have to sort the rows back. So where it can, this
module asks the macro for its cuts first, and applies them in a projection, which keeps the order.
"""

from dataclasses import dataclass, replace
from typing import Any

from assay.errors import AssayError
from assay.macros import call, identifier, render
from assay.sources import POSITION, Source, Table, open_table
from assay.sources.table import numbered

# Past this many cuts, a join and a sort cost less than searching a list for each row.
_MOST_LISTED_CUTS = 1000
_NUMBER = "assay_stored_number"
_WHOLE_TYPES = {"BIGINT", "INTEGER", "SMALLINT", "TINYINT", "UINTEGER", "USMALLINT", "UTINYINT"}


@dataclass(frozen=True)
class Drawn:
    """The query that gives a draw's rows."""

    sql: str
    streams: bool = False
    """It is one pass over the source, and cheaper to run again than to store."""


def draw(table: Table, macro: str, previous: Source = None, **options: Any) -> Drawn:
    """Draw by the macro sample, split or folds."""
    if not table.columns:
        return Drawn(table.render(macro, **options, **({"previous": previous} if previous else {})))
    by_position = not options["key"] and not options["group"] and table.numbering is not None
    if previous is not None:
        if by_position:
            raise AssayError(f"{macro}: previous needs key or group, to know each row again.")
        earlier = previous if isinstance(previous, Table) else open_table(table.session, previous)
        options["previous"] = earlier.sql
    if by_position:
        options["key"] = POSITION
    request = call(f"_{macro}_request", table.sql, **options)
    table.require_numbers(*options["bins"] or ())
    if previous is not None:
        _check_previous(earlier, request)
    if table.numbering is None or request["grouped"] or previous is not None or options["bins"]:
        return Drawn(table.in_order(lambda source: render(macro, source, **options)))
    return _by_cuts(table, request)


def quotas_sql(table: Table, **options: Any) -> str:
    query = table.render("quotas", **options)
    table.require_numbers(*options["bins"] or ())
    return query


def _check_previous(previous: Table, request: dict[str, Any]) -> None:
    for column in [*request["key"], request["output"]]:
        if not previous.among([column]):
            raise AssayError(
                f"{request['macro']}: previous has no column {column!r}."
                f" Pass an earlier result of {request['macro']}."
            )


def _by_cuts(table: Table, request: dict[str, Any]) -> Drawn:
    session, key = table.session, request["key"]
    if key != [POSITION] and not (len(key) == 1 and _is_whole(table, key[0])):
        table, request = _with_numbers(table, request)
    source = table.positioned if key == [POSITION] else table.sql
    request = {**request, "source": source}
    cuts = session.store(render("_draw_cuts", request))
    names = [name for name in session.columns(f"from {cuts}") if name.startswith("assay_cut_")]
    # hash() only tells the strata apart while this query runs. It has no part in the draw.
    stratum = f"hash({', '.join(request['columns'])})"
    most = max(_MOST_LISTED_CUTS * 2 // len(names), 1)
    listed = session.rows(
        f"select {stratum} as stratum, {', '.join(names)} from {cuts}"
        f" order by assay_size desc limit {most + 1}"
    )
    kept = ", ".join(f"assay_whole_row.{identifier(c)}" for c in table.columns if c != _NUMBER)
    if 0 < len({row["stratum"] for row in listed}) == len(listed) <= most:
        return Drawn(render("_draw_by_cuts", request, kept, _looked_up(stratum, listed)), True)
    joined = (
        f"select * from assay_draw_rows left join {cuts}"
        f" on {render('_same', list(request['columns']), 'assay_draw_rows', cuts)}"
    )
    query = render("_draw_by_cuts", {**request, "source": table.positioned}, kept, joined)
    return Drawn(f"{query}\norder by assay_whole_row.{POSITION}")


def _is_whole(table: Table, column: str) -> bool:
    return table.columns[table.column(column)] in _WHOLE_TYPES


def _with_numbers(table: Table, request: dict[str, Any]) -> tuple[Table, dict[str, Any]]:
    """Store the rows with their keys' numbers, since md5 costs more than all else in a draw."""
    stored = table.session.store(f"select *, {request['number']} as {_NUMBER} from {table.sql}")
    table = replace(table, sql=stored, numbering=lambda: numbered(stored))
    return table, {**request, "number": _NUMBER}


def _looked_up(stratum: str, cuts: list[dict[str, int]]) -> str:
    """The rows with their stratum's cuts, taken from lists."""
    lists = {name: [row[name] for row in cuts] for name in cuts[0]}
    strata = lists.pop("stratum")
    near = " or ".join(
        f"assay_hash between {min(hashes)} and {max(hashes)}"
        for name, hashes in lists.items()
        if name.startswith("assay_cut_hash")
    )
    # Far from every cut, any stratum's cuts give the same part, which saves most rows the search.
    place = f"case when {near} then list_position({strata}::ubigint[], {stratum}) else 1 end"
    columns = ", ".join(f"({v}::bigint[])[assay_place] as {name}" for name, v in lists.items())
    return f"select *, {columns} from (select *, {place} as assay_place from assay_draw_rows)"
